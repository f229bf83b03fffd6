"""A part whose answer is in words. It is saved whole, or not at all."""

import re
from dataclasses import dataclass
from textwrap import dedent
from typing import ClassVar

from coursekit.exercises.panels import Quoted
from coursekit.exercises.parts.by_hand import ByHand, ByHandSlot
from coursekit.exercises.parts.part import Field
from coursekit.exercises.saved.answers import Json, Unusable

LONGEST_WRITING = 20_000  # characters
# What Python makes of \alpha, \beta, \frac, \times and the like, in quotes that have lost their r.
ESCAPED = re.compile(r"[\a\b\f\v]|\r(?=[a-z])|\t(?=heta|imes|ext|ilde|au\b)")
TYPED = dict(zip("\a\b\f\v\r\t", "abfvrt", strict=True))


@dataclass(frozen=True, kw_only=True)
class WrittenSlot(ByHandSlot):
    most_bytes: ClassVar[int] = 12 * LONGEST_WRITING  # In JSON, a character may take 12.

    @property
    def instruction(self) -> str:
        return "in words, between the triple quotes"

    @property
    def blank(self) -> str:
        # Raw, so that a backslash stays one; and closed on a new line, so a quote may end it.
        return f'{self.name} = r"""\n\n"""'

    @property
    def field(self) -> Field:
        return Field("lines")

    def whole(self, value: object) -> Json:
        return {"text": _writing_of(value)}

    def read(self, saved: Json) -> str:
        match saved:
            case {"unusable": str(reason)}:
                raise Unusable(reason)
            case {"text": text}:
                return _writing_of(text)
        return _writing_of(saved)

    def work(self, saved: Json) -> Quoted:
        return Quoted(self.read(saved))


@dataclass(kw_only=True)
class Written(ByHand):
    """A part that is answered in words, and that a person marks.

    Args:
        name: The variable that the student hands in.
        asks: What is asked, in plain text.
        answer: A model answer. An empty line begins a new paragraph.
        scheme: The marks for each point that an answer may make.
        marks: What it is worth, if less than the scheme offers, as for "any two of these".
        mistakes, also: Not used, since a person marks it.

    Example:
        >>> from coursekit.exercises import Written
        >>> scheme = {"Compares yes with no": 1, "Gets the direction right": 1}
        >>> model = "For each voter who said no, three said yes."
        >>> Written("meaning", "Say what these odds mean.", model, scheme=scheme).marks
        2
    """

    def slot(self, right: object) -> WrittenSlot:
        return WrittenSlot(self.name, self.asks, self.marks)


def _writing_of(value: object) -> str:
    """The text that a student typed, less the space around it. Raises Unusable."""
    if not isinstance(value, str):
        raise Unusable(
            f"That is a Python {type(value).__name__}, not writing. Put your answer between "
            '`r"""` and `"""`.'
        )
    text = ESCAPED.sub(lambda found: "\\" + TYPED[found[0]], value)
    text = dedent(re.sub(r"\r\n?", "\n", text)).strip()
    if len(text) > LONGEST_WRITING:
        raise Unusable(
            f"That has {len(text):,} characters, and the limit is {LONGEST_WRITING:,}, so it was "
            "not recorded. Shorten it, and run the cell again."
        )
    return text.encode("utf-8", "replace").decode("utf-8")  # Half an emoji cannot be saved.
