"""Tick all that apply."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts import choice
from coursekit.exercises.parts.part import LETTERS, Field, Part, Slot, Values, fingerprint_of
from coursekit.exercises.saved.answers import Json, Unusable, as_saved, unlabelled
from coursekit.exercises.saved.draw import Draw

MORE = "Those are right, but they are not all that apply."
RUN_OF_LETTERS = re.compile(rf"[{LETTERS}\W]+")


@dataclass(frozen=True, kw_only=True)
class TicksSlot(Slot):
    @property
    def instruction(self) -> str:
        return 'the letters of all that apply, such as `"a, c"`'

    @property
    def field(self) -> Field:
        return Field("options", options=self.options, lettered=True, several=True)

    def record(self, value: object) -> Json:
        return as_saved(sorted(map(str, value)) if isinstance(value, set) else value)

    def read(self, saved: Json) -> str:
        """The letters that are ticked, in order, as in "ac"."""
        picked = unlabelled(saved)
        if isinstance(picked, str):
            letters = re.sub(r"\band\b", "", picked.lower())
            picked = re.findall(r"\w", letters) if RUN_OF_LETTERS.fullmatch(letters) else [picked]
        try:
            if isinstance(picked, list) and picked:
                return _joined([choice.letter_in(each, self.options) for each in picked])
        except Unusable:
            pass
        known = listing(LETTERS[: len(self.options)])
        raise Unusable(f"Give {self.instruction}. The letters are {known}.")


@dataclass
class Ticks(Part):
    """A part in which the student ticks all the options that apply, of up to eight.

    Args:
        name: The variable that the student hands in.
        asks: What is asked, in plain text.
        answer: The right options' texts.
        marks: What it is worth. It earns all of them or none.
        wrong: Each other option's text, with the explanation or `Mistake` for whoever ticks it.
        also: A second list of options that is right too.
        mistakes: The list of options that each `Mistake` leads to.

    Example:
        >>> from coursekit.exercises import Ticks
        >>> wrong = {"−2": "Odds are never negative."}
        >>> odds = Ticks("odds", "Which could be odds?", ["0.5", "12"], wrong=wrong)
    """

    answer: Sequence[str]
    _: KW_ONLY
    wrong: Mapping[str, Mistake | str]

    def __post_init__(self) -> None:
        if isinstance(self.answer, str) or not self.answer:
            raise CoursekitError(f"The answer to {self.name} must be a list of its right options.")

    def shuffle(self, draw: Draw, count: int | None = None) -> None:
        self.options = choice.lettered([*self.answer, *self.wrong], draw, count)

    def slot(self, right: object) -> TicksSlot:
        return TicksSlot(self.name, self.asks, self.marks, options=list(self.options.values()))

    def relettered(self, saved: Json, shown: Sequence[str]) -> Json:
        try:
            ticked = TicksSlot(self.name, self.asks, self.marks, options=list(shown)).read(saved)
        except Unusable:
            return saved
        if len(shown) != len(self.options):  # An option that they never saw may be a right one.
            return {"unusable": choice.GONE, "typed": saved}
        return [choice.letter_now(letter, shown, self.options) for letter in ticked]

    def fingerprint(self, right: object) -> float:
        return sum(map(fingerprint_of, self.answer))

    def worked(self, formula: Any, earlier: Values) -> str:
        return _joined([letter for letter, text in self.options.items() if text in formula])

    def fault(self, value: object, right: object) -> Mistake | str:
        ticked = [self.options[letter] for letter in str(value)]
        return next((self.wrong[text] for text in ticked if text in self.wrong), MORE)

    def text(self, value: object) -> str:
        return ", ".join(str(value).upper())

    def described(self, value: object) -> str:
        return " ".join(f"({letter}) {self.options[letter]}" for letter in str(value))

    def accepted(self, right: object, drift: Sequence[float]) -> list[str]:
        return ["All of these, and no other"]

    def entries(self, value: object) -> list[Any]:
        return [LETTERS.index(letter) for letter in str(value)]

    def page_rules(self) -> dict[str, Json]:
        return {"whys": choice.explanations(self.options, self.wrong), "otherwise": MORE}


def _joined(letters: list[str]) -> str:
    return "".join(sorted(set(letters)))
