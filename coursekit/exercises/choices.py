"""A multiple-choice part."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from coursekit.errors import listing
from coursekit.exercises.answers import Json, Unusable, label_text
from coursekit.exercises.draw import Draw
from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts import Part, Values
from coursekit.exercises.prompts import LETTERS, Slot


@dataclass(kw_only=True)
class Choice(Part):
    """The answer is the right option's text. Each wrong option has its own explanation."""

    wrong: Mapping[str, Mistake | str]
    options: dict[str, str] = field(init=False, default_factory=dict)  # By letter.

    def shuffle(self, draw: Draw) -> None:
        """Give the options their letters."""
        texts = [str(self.answer), *self.wrong]
        self.options = dict(zip(LETTERS, draw.sample(texts, len(texts)), strict=False))

    def slot(self) -> Slot:
        return Slot(self.name, self.asks, self.marks, options=list(self.options.values()))

    def worked(self, formula: object, earlier: Values) -> object:
        return next(letter for letter, text in self.options.items() if text == formula)

    def read(self, saved: Json, right: object) -> object:
        for letter, text in self.options.items():
            if label_text(saved).strip("().") in (letter, label_text(text).strip("().")):
                return letter
        raise Unusable(f"Give one letter, in quotes. The letters are {listing(self.options)}.")

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        return value == target

    def slips(self, earlier: Values) -> Iterator[tuple[Mistake, object]]:
        for text, explanation in self.wrong.items():
            if isinstance(explanation, Mistake):
                yield explanation, self.worked(text, earlier)

    def fault(self, value: object, right: object) -> Mistake | str:
        return self.wrong[self.options[str(value)]]
