"""What the parts that a person marks have in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from coursekit.errors import CoursekitError
from coursekit.exercises.panels import Picture
from coursekit.exercises.parts.part import Part, Slot
from coursekit.exercises.saved.answers import Json, Unusable


@dataclass(frozen=True, kw_only=True)
class ByHandSlot(Slot):
    by_hand: ClassVar[bool] = True

    def record(self, value: object) -> Json:
        is_empty_text = isinstance(value, str) and value.strip() in ("", "...")
        if value is None or value is ... or is_empty_text:
            return None
        try:
            return self.whole(value)
        except Unusable as problem:
            return {"unusable": str(problem)}

    @abstractmethod
    def whole(self, value: object) -> Json:
        """An answer as it is saved, with nothing cut from it. Raises Unusable."""


@dataclass(kw_only=True)
class ByHand(Part):
    """The answer is a model answer, in words. The scheme gives the marks for each point made."""

    scheme: Mapping[str, float]
    marks: int = 0  # All that the scheme offers, unless it is fewer: "any two of these".

    by_hand: ClassVar[bool] = True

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

    def fingerprint(self, right: object) -> float:
        return 0  # A model answer may be reworded, and a person reads the student's in any case.

    def accepted(self, right: object, drift: Sequence[float]) -> list[str]:
        return [f"[{marks:g}] {point.removesuffix('.')}" for point, marks in self.scheme.items()]

    def page_rules(self) -> dict[str, Json]:
        return {"model": self.paragraphs, "scheme": list(self.scheme.items())}
