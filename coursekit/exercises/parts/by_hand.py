"""The parts that a person marks: a written answer, and a plot."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar

from coursekit.errors import CoursekitError
from coursekit.exercises.parts.part import Part
from coursekit.exercises.parts.plot import Picture, figure_of, picture_in, picture_of
from coursekit.exercises.parts.written import writing_in
from coursekit.exercises.questions.problems import faults_of
from coursekit.exercises.questions.prompts import Form, Slot
from coursekit.exercises.saved.answers import Json


@dataclass(kw_only=True)
class ByHand(Part):
    """The answer is a model answer, in words. The scheme gives the marks for each point made."""

    scheme: Mapping[str, float]
    marks: int = 0  # All that the scheme offers, unless it is fewer: "any two of these".

    by_hand: ClassVar[bool] = True
    kind: ClassVar[str]

    def __post_init__(self) -> None:
        if not (isinstance(self.answer, str) and self.answer.strip()):
            raise CoursekitError(f"The model answer to {self.name} must be text.")
        if not (isinstance(self.scheme, Mapping) and self.scheme):
            raise CoursekitError(f'{self.name} needs a scheme such as {{"Names the units": 1}}.')
        offered = round(sum(self.scheme.values()), 6)
        marks = self.marks or offered
        if not 0 < marks <= offered or marks != int(marks):
            raise CoursekitError(
                f"{self.name} is out of {marks:g}, and its scheme offers {offered:g}. It must be "
                "out of a whole number of marks, which the scheme can reach."
            )
        self.marks = int(marks)

    @property
    def paragraphs(self) -> list[str]:
        """The model answer's."""
        return str(self.answer).split("\n\n")

    @cached_property
    def picture(self) -> Picture | None:
        """The model plot, if there is one."""
        return None

    def slot(self, right: object) -> Slot:
        return Slot(self.name, self.asks, self.marks, form=Form(kind=self.kind))

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        return value == target


@dataclass(kw_only=True)
class Written(ByHand):
    """A sentence, or several paragraphs."""

    kind = "written"

    def read(self, saved: Json, right: object) -> str:
        return writing_in(saved)


@dataclass(kw_only=True)
class Plot(ByHand):
    """A matplotlib figure. The model answer says what it shows, and `figure` may draw it."""

    figure: Callable[[], object] | None = None

    kind = "plot"

    @cached_property
    def picture(self) -> Picture | None:
        if self.figure is None:
            return None
        from matplotlib import pyplot

        # A key may draw on the current figure, which would otherwise be the student's.
        spare = pyplot.figure()
        try:
            with faults_of(f"The figure for {self.name}"):
                figure = figure_of(self.figure())
                pyplot.close(figure)  # or a notebook would show it a second time
                return _shared_picture(figure)
        finally:
            pyplot.close(spare)

    def read(self, saved: Json, right: object) -> Picture:
        return picture_in(saved)


_shared_picture = lru_cache(maxsize=64)(picture_of)  # Variants may have one figure between them.
