"""A multiple-choice part."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts.forms import letter_in
from coursekit.exercises.parts.part import Part, Values
from coursekit.exercises.questions.prompts import LETTERS, Slot
from coursekit.exercises.saved.answers import Json, Unusable
from coursekit.exercises.saved.draw import Draw

GONE = "The key no longer has that option."


@dataclass(kw_only=True)
class Choice(Part):
    """The answer is the right option's text. Each wrong option has its own explanation."""

    wrong: Mapping[str, Mistake | str]
    options: dict[str, str] = field(init=False, default_factory=dict)  # By letter.

    def shuffle(self, draw: Draw, count: int | None = None) -> None:
        """Give the options their letters. If only `count` were handed out, the rest come last."""
        texts = [str(self.answer), *self.wrong]
        if self.also is not None and self.also not in texts:
            texts.append(str(self.also))
        first = texts[:count]
        shuffled = draw.sample(first, len(first)) + texts[len(first) :]
        self.options = dict(zip(LETTERS, shuffled, strict=False))

    def slot(self, right: object) -> Slot:
        return Slot(self.name, self.asks, self.marks, options=list(self.options.values()))

    def worked(self, formula: object, earlier: Values) -> object:
        return next(letter for letter, text in self.options.items() if text == formula)

    def read(self, saved: Json, right: object) -> object:
        return letter_in(saved, list(self.options.values()))

    def relettered(self, saved: Json, shown: Sequence[str]) -> Json:
        """An answer to the options that a student was shown, as the letter that it has here."""
        try:
            letter = letter_in(saved, shown)
        except Unusable:
            return saved
        here = {" ".join(text.split()): own for own, text in self.options.items()}
        chosen = " ".join(shown[LETTERS.index(letter)].split())
        if chosen in here or len(shown) == len(here):  # An option that was reworded stays put.
            return here.get(chosen, letter)
        return {"unusable": GONE, "typed": chosen}

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        return value == target

    def slips(self, earlier: Values) -> Iterator[tuple[Mistake, object]]:
        for text, explanation in self.wrong.items():
            if isinstance(explanation, Mistake):
                yield explanation, self.worked(text, earlier)

    def fault(self, value: object, right: object) -> Mistake | str:
        return self.wrong[self.options[str(value)]]
