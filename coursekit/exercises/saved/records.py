"""The record that a check saves in its cell's output: the answers as data, and never a mark.

Hand-ins outlive releases. A field may be added if a reader can do without it. Any other change
needs a new FORMAT, and the old one must still be read.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from coursekit.errors import CoursekitError
from coursekit.exercises.parts.forms import as_understood
from coursekit.exercises.parts.plot import picture_of
from coursekit.exercises.parts.written import writing_of
from coursekit.exercises.questions.prompts import Prompt, Slot
from coursekit.exercises.saved.answers import Json, Unusable, as_saved, tried
from coursekit.exercises.saved.as_shown import Seen, read_seen, seen_in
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
    seen: Seen | None = None
    data: str = ""  # A digest of the data files that the key had, if any.

    @property
    def blank(self) -> bool:
        """Whether nothing at all was answered."""
        return all(answer is None for answer in self.answers.values())

    def likeness(self, prompt: Prompt) -> Likeness:
        """How well a prompt matches the one that the student had."""
        if self.seen is None:
            same = self.numbers == prompt.numbers
            return Likeness(same, same, same, same)
        now, given = seen_in(prompt), self.numbers == self.seen.with_options(prompt).numbers
        figures = sorted(now.figures.split()) == sorted(self.seen.figures.split())
        words = figures and now.wording == self.seen.wording
        return Likeness(given and self.seen.fits(now), given, figures, words)

    def as_json(self) -> dict[str, Json]:
        """The record as it is saved."""
        opened: dict[str, Json] = {"format": FORMAT, "set": self.set_name, "student": self.student}
        if not self.question:
            return opened
        asked: dict[str, Json] = {"question": self.question, "numbers": self.numbers}
        saved = opened | asked | {"answers": dict(self.answers)}
        saved |= {"data": self.data} if self.data else {}
        return saved | {"seen": self.seen.as_json()} if self.seen else saved


def recorded(
    set_name: str, student: str, question: int, prompt: Prompt, values: Mapping[str, object]
) -> Record:
    """The record of these values. Any function among them is run now, on its trials."""
    answers = {slot.name: _answer(values.get(slot.name), slot) for slot in prompt.slots}
    return Record(set_name, student, question, prompt.numbers, answers, seen_in(prompt))


def _answer(value: object, slot: Slot) -> Json:
    if not slot.form.kind:
        return as_understood(tried(value, slot.trials) if slot.trials else as_saved(value), slot)
    if value is None or value is ... or (isinstance(value, str) and value.strip() in ("", "...")):
        return None
    try:
        if slot.form.kind == "plot":
            return picture_of(value).as_json()
        return {"text": writing_of(value)}
    except Unusable as problem:
        return {"unusable": str(problem)}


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
            seen, data = read_seen(rest.get("seen")), str(rest.get("data", ""))
            return Record(name, normal_id(student), question, numbers, answers, seen, data)
        case {"format": 1, "set": str(name), "student": str(student)}:
            return Record(name, normal_id(student))
    return None
