"""The record that a check saves in its cell's output: the answers as data, and never a mark.

Hand-ins outlive releases. A field may be added if a reader can do without it. Any other change
needs a new FORMAT, and the old one must still be read.

    A blank                          null
    A number                         Itself to eight figures, or "nan", "inf" or "-inf"
    A Series, dict or DataFrame      {"labels": [...], "values": [...]}, row by row
    Words or ticks                   The label or the letters
    A function                       {"results": [...]}, one for each trial
    Writing                          {"text": "..."}
    A plot                           {"png": "..."}, in base 64
    Anything else, or too much       {"unusable": "the reason"}, with any words as "typed"

A record from before release 0.3 has no "precision". It is marked by `formerly=` and without
`between=`, and labels that fit nothing are read by position. One from 0.1 has no "seen", which is
read from the `ask` cell's output. Its words are as typed, and a sentence counts if it ends in the
label with no denial or hedge.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from coursekit.errors import CoursekitError
from coursekit.exercises.questions.prompts import Prompt
from coursekit.exercises.saved.answers import Json
from coursekit.exercises.saved.as_shown import AsShown, as_shown, read_as_shown
from coursekit.exercises.saved.draw import normal_id

MIME = "application/vnd.coursekit.answers+json"
FORMAT = 1


class Likeness(NamedTuple):
    """What a prompt shares with the one that a student had. A better match sorts higher."""

    numbers: bool  # All of them, whether given in code or only shown.
    given: bool
    figures: bool
    words: bool


@dataclass(frozen=True)
class Record:
    """One student's answers to one question. Opening a set saves a record of question 0."""

    set_name: str
    student: str
    question: int = 0
    numbers: str = ""
    answers: Mapping[str, Json] = field(default_factory=dict)
    shown: AsShown | None = None
    data: str = ""  # A digest of the data files that the key had, if any.
    edition: str = ""  # Of the question, by the cell that it was answered in.

    @property
    def blank(self) -> bool:
        """Whether nothing at all was answered."""
        return all(answer is None for answer in self.answers.values())

    def likeness(self, prompt: Prompt) -> Likeness:
        """How well a prompt matches the one that the student had."""
        if self.shown is None:
            same = self.numbers == prompt.numbers
            return Likeness(same, same, same, same)
        if self.numbers == prompt.numbers and self.shown.has_words(prompt.words):
            return Likeness(True, True, True, True)
        now = as_shown(prompt, like=self.shown)
        given = self.numbers == prompt.numbers
        given = given or self.numbers == prompt.numbers_with(self.shown.options)
        figures = sorted(now.figures.split()) == sorted(self.shown.figures.split())
        words = figures and now.wording == self.shown.wording
        return Likeness(given and self.shown.fits(now), given, figures, words)

    def precision_of(self, part: str) -> str | None:
        """The precision that a part asked for. None if an earlier release saved this."""
        if self.shown is None or self.shown.precision is None:
            return None
        return self.shown.precision.get(part, "")

    def as_json(self) -> dict[str, Json]:
        """The record as it is saved."""
        saved: dict[str, Json] = {"format": FORMAT, "set": self.set_name, "student": self.student}
        if not self.question:
            return saved
        saved |= {"question": self.question, "numbers": self.numbers, "answers": dict(self.answers)}
        if self.data:
            saved["data"] = self.data
        if self.shown:
            saved["seen"] = self.shown.as_json()
        return saved


def recorded(
    set_name: str, student: str, question: int, prompt: Prompt, values: Mapping[str, object]
) -> Record:
    """The record of these values. Any function among them is run now, on its trials."""
    answers = {slot.name: slot.record(values.get(slot.name)) for slot in prompt.slots}
    return Record(set_name, student, question, prompt.numbers, answers, as_shown(prompt))


def combined(records: Sequence[Record]) -> Record:
    """Several checks of one question, oldest first, as one. Each part has its newest answer.

    A blank never wipes out an answer, and answers to different numbers are never mixed.
    """
    newest = next((record for record in reversed(records) if not record.blank), records[-1])
    answers = dict(newest.answers)
    for record in records:
        if record.numbers == newest.numbers:
            answers |= {name: each for name, each in record.answers.items() if each is not None}
    return replace(newest, answers=answers)


def read_record(saved: object) -> Record | None:
    """The record in some saved JSON, or None if it is not one."""
    match saved:
        case {"format": int(version)} if version > FORMAT:
            raise CoursekitError(
                f"The answers were saved in format {version}, by a newer coursekit. Upgrade yours."
            )
        case {
            "format": 1,
            "set": str(name),
            "student": str(student),
            "question": int(question),
            "numbers": str(numbers),
            "answers": dict(answers),
            **rest,
        }:
            shown, data = read_as_shown(rest.get("seen")), str(rest.get("data", ""))
            return Record(name, normal_id(student), question, numbers, answers, shown, data)
        case {"format": 1, "set": str(name), "student": str(student)}:
            return Record(name, normal_id(student))
    return None
