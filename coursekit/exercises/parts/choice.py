"""A multiple-choice part."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts.label_reading import named
from coursekit.exercises.parts.part import LETTERS, Field, Part, Slot, Values, fingerprint_of
from coursekit.exercises.saved.answers import Json, Unusable, as_saved, label_text, one_word
from coursekit.exercises.saved.draw import Draw

GONE = "The key no longer has that option."


@dataclass(frozen=True, kw_only=True)
class ChoiceSlot(Slot):
    @property
    def instruction(self) -> str:
        return "one letter, in quotes"

    @property
    def field(self) -> Field:
        return Field("options", options=self.options, lettered=True)

    def record(self, value: object) -> Json:
        """An option's text is saved as its letter, so that rewording a key cannot alter it."""
        saved = as_saved(value)
        try:
            letter = self.read(saved)
        except Unusable:
            return saved
        return saved if letter == label_text(saved) else letter

    def read(self, saved: Json) -> str:
        return letter_in(saved, self.options)


@dataclass(kw_only=True)
class Choice(Part):
    """A multiple-choice part, with up to eight options in an order of each student's own.

    Args:
        name: The variable that the student hands in.
        asks: What is asked, in plain text.
        answer: The right option's text.
        marks: What it is worth. It earns all of them or none.
        wrong: Each other option's text, with the explanation or `Mistake` for whoever picks it.
        also: The text of a second option that is right too.
        mistakes: Not needed, since `wrong` holds them.

    Example:
        >>> from coursekit.exercises import Choice
        >>> wrong = {"One": "Those are the odds.", "A half": "That is the probability."}
        >>> tie = Choice("tie", "What is the logit in a tie?", "Zero", wrong=wrong)
    """

    wrong: Mapping[str, Mistake | str]

    def shuffle(self, draw: Draw, count: int | None = None) -> None:
        texts = [str(self.answer), *self.wrong]
        if self.also is not None and self.also not in texts:
            texts.append(str(self.also))
        self.options = lettered(texts, draw, count)

    def slot(self, right: object) -> ChoiceSlot:
        return ChoiceSlot(self.name, self.asks, self.marks, options=list(self.options.values()))

    def relettered(self, saved: Json, shown: Sequence[str]) -> Json:
        try:
            letter = letter_in(saved, shown)
        except Unusable:
            return saved
        chosen = shown[LETTERS.index(letter)]
        return letter_now(letter, shown, self.options) or {"unusable": GONE, "typed": chosen}

    def fingerprint(self, right: object) -> float:
        return fingerprint_of(str(self.answer))

    def still_has(self, fingerprint: float, right: object) -> bool:
        """The right option may be reworded, but may not have become a wrong one."""
        return all(fingerprint_of(text) != fingerprint for text in self.wrong if text != self.also)

    def worked(self, formula: object, earlier: Values) -> object:
        return next(letter for letter, text in self.options.items() if text == formula)

    def slips(self, earlier: Values) -> Iterator[tuple[Mistake, object]]:
        for text, explanation in self.wrong.items():
            if isinstance(explanation, Mistake):
                yield explanation, self.worked(text, earlier)

    def fault(self, value: object, right: object) -> Mistake | str:
        return self.wrong[self.options[str(value)]]

    def text(self, value: object) -> str:
        return str(value).upper()

    def described(self, value: object) -> str:
        return f"({value}) {self.options[str(value)]}"

    def accepted(self, right: object, drift: Sequence[float]) -> list[str]:
        return [str(self.answer).removesuffix(".")]

    def entries(self, value: object) -> list[Any]:
        return [LETTERS.index(str(value))]

    def from_entries(self, entry: Callable[[int], Any], right: object) -> object:
        *others, last = self.options
        return next((letter for at, letter in enumerate(others) if entry(0) == at), last)

    def page_rules(self) -> dict[str, Json]:
        return {"whys": explanations(self.options, self.wrong)}


def lettered(texts: list[str], draw: Draw, count: int | None) -> dict[str, str]:
    """The first `count` of the texts in a drawn order, and then the rest, by letter."""
    if len(texts) > len(LETTERS):
        raise CoursekitError(f"A part can have {len(LETTERS)} options at most.")
    first = texts[:count]
    shuffled = draw.sample(first, len(first)) + texts[len(first) :]
    return dict(zip(LETTERS, shuffled, strict=False))


def explanations(options: Mapping[str, str], wrong: Mapping[str, Mistake | str]) -> list[str]:
    """What is said of each option. Of a right one, nothing."""
    said = [wrong.get(text, "") for text in options.values()]
    return [each.advice if isinstance(each, Mistake) else each for each in said]


def letter_in(saved: Json, options: Sequence[str]) -> str:
    """The letter of the option that a saved answer names: by its letter, its text, or both."""
    text, letters = one_word(saved), LETTERS[: len(options)]
    if found := named(text, letters):
        return found
    for letter, option in zip(letters, options, strict=False):
        spellings = (option, f"({letter}) {option}", f"{letter}) {option}", f"{letter}. {option}")
        if _squeezed(text) in map(_squeezed, spellings):
            return letter
    raise Unusable(f"Give one letter, in quotes. The letters are {listing(letters)}.")


def letter_now(letter: str, shown: Sequence[str], options: Mapping[str, str]) -> str | None:
    """The letter that an option has now, if it is still there. One that was reworded stays put."""
    letters = {" ".join(text.split()): own for own, text in options.items()}
    chosen = " ".join(shown[LETTERS.index(letter)].split())
    return letters.get(chosen, letter if len(shown) == len(letters) else None)


def _squeezed(text: str) -> str:
    return " ".join(label_text(text).replace("`", "").split()).strip("().")
