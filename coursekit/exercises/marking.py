"""Mark recorded answers. The notebook's checks and the grader both come here."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts.choice import GONE, Choice
from coursekit.exercises.parts.part import Number, Part, Values
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.saved.answers import Json, Unusable, in_brief
from coursekit.exercises.saved.records import Record
from coursekit.exercises.sets import QuestionSet

Status = Literal["right", "followed", "wrong", "blank", "unreadable", "recorded"]
SEVERAL_SLIPS = "That is not it. More than one slip leads to that answer, so check each step."


@dataclass(frozen=True)
class Verdict:
    """The judgement of one part."""

    part: str
    asks: str
    out_of: int
    answer: str
    status: Status
    message: str
    mistake: Mistake | None = None
    saved: Json = field(default=None, repr=False)  # The answer as it was recorded.
    waiting: bool = False  # A person has yet to mark it, so its score means nothing.
    awarded: float | None = None  # A person's mark, which stands in place of any other.
    comment: str = ""

    @property
    def score(self) -> float:
        """Unless a person has marked it, a part earns all its marks or none."""
        if self.waiting or self.awarded is not None:
            return self.awarded or 0
        return self.out_of if self.status in ("right", "followed") else 0


@dataclass(frozen=True)
class Marked:
    """The judgement of one question."""

    number: int
    title: str
    verdicts: tuple[Verdict, ...]
    problem: Problem = field(compare=False, repr=False)  # The one that it was marked against.
    stale: bool = False  # The student was shown numbers that the key does not draw.
    aside: str = ""  # What else the student typed under the question, for a person to read.

    @property
    def score(self) -> float:
        """The marks earned so far."""
        return total(verdict.score for verdict in self.verdicts)

    @property
    def waiting(self) -> int:
        """The marks on offer for the parts that a person has yet to mark."""
        return sum(verdict.out_of for verdict in self.verdicts if verdict.waiting)

    @property
    def solved(self) -> bool:
        """Whether every part is right, or is ready for a person to mark."""
        return all(v.score == v.out_of or v.status == "recorded" for v in self.verdicts)

    @property
    def out_of(self) -> int:
        """The marks on offer."""
        return sum(verdict.out_of for verdict in self.verdicts)


def total(marks: Iterable[float]) -> float:
    """A sum that prints as a person would write it: 0.3 for 0.1 + 0.2, and 2 for 1.5 + 0.5."""
    summed = round(sum(marks), 6)
    return int(summed) if summed == int(summed) else summed


def mark_set(questions: QuestionSet, student: str, records: Mapping[int, Record]) -> list[Marked]:
    """Every question of a set, marked against this student's numbers."""
    marks = []
    for question in questions.questions:
        record = records.get(question.number)
        marked = mark(question.number, questions.problem(question.number, student, record), record)
        # An answer that is wrong now may have been right for the file that the student had.
        other_data = record and record.data not in ("", questions.data_digest)
        doubt = other_data and any(verdict.status == "wrong" for verdict in marked.verdicts)
        marks.append(replace(marked, stale=True) if doubt else marked)
    return marks


def mark(number: int, problem: Problem, record: Record | None) -> Marked:
    """One question. Each part is also tried on the student's own answers to the earlier ones."""
    own = dict(problem.answers)
    slips: list[object] = []
    verdicts: list[Verdict] = []
    for part in problem.parts:
        saved = given = record.answers.get(part.name) if record else None
        if record and record.seen and isinstance(part, Choice) and part.name in record.seen.options:
            saved = part.relettered(saved, record.seen.options[part.name])
        status, said = _judge(part, saved, problem.answers, own, slips)
        if status == "wrong":
            slips.append(own[part.name])
        message, mistake = (said.advice, said) if isinstance(said, Mistake) else (said, None)
        brief, waiting = in_brief(saved), part.by_hand and saved is not None
        verdicts.append(
            Verdict(
                part.name, part.asks, part.marks, brief, status, message, mistake, given, waiting
            )
        )
    stale = record is not None and not record.blank and not record.likeness(problem.prompt).numbers
    stale |= any(verdict.message == GONE for verdict in verdicts)
    return Marked(number, problem.title, tuple(verdicts), problem, stale)


def _judge(
    part: Part, saved: Json, right: Values, own: dict[str, object], slips: list[object]
) -> tuple[Status, Mistake | str]:
    """The status of one answer, and what to say. `own` gains it, or what it would have been."""
    wanted = right[part.name]
    following = _worked(part, part.answer, own)
    own[part.name] = wanted if following is None else following
    if saved is None:
        return "blank", "Not answered yet."
    try:
        value = own[part.name] = part.read(saved, wanted)
    except Unusable as problem:
        mistake = _of_another_shape(part, saved, right)
        return ("wrong", mistake) if mistake else ("unreadable", str(problem))
    if part.by_hand:
        return "recorded", "Recorded, for a person to mark."
    if part.agrees(value, wanted):
        return "right", "Right."
    if part.also is not None and part.agrees(value, part.worked(part.also, right)):
        return "right", "Right."
    # Zeros typed into every blank would often follow from one another.
    padding = isinstance(part, Number) and _zeros(value) and any(map(_zeros, slips))
    if following is not None and part.agrees(value, following) and not padding:
        if slips:
            return "followed", "Right method: this follows from your earlier answer, so it counts."
        return "right", "Right."
    # A mistake is worked from their own earlier answers, since those are what they had.
    leads = {mistake: _worked(part, formula, own) for mistake, formula in part.mistakes.items()}
    found = [
        mistake
        for mistake, slip in leads.items()
        if slip is not None and part.betrays(value, slip) and not part.betrays(wanted, slip)
    ]
    if found and not padding:
        return "wrong", found[0] if len(found) == 1 else SEVERAL_SLIPS
    return "wrong", part.fault(value, wanted)


def _of_another_shape(part: Part, saved: Json, right: Values) -> Mistake | None:
    """The mistake behind an answer of the wrong shape, such as K - 1 probabilities for K."""
    for mistake, target in part.slips(right):
        with suppress(Unusable):
            if part.betrays(part.read(saved, target), target):
                return mistake
    return None


def _worked(part: Part, formula: object, earlier: Values) -> object:
    """Where the right method, or a mistake, leads from these earlier answers."""
    try:
        return part.worked(formula, earlier)
    except (ArithmeticError, LookupError, ValueError):
        return None  # Their earlier answer leads nowhere: the log of a negative number, say.


def _zeros(value: object) -> bool:
    return isinstance(value, np.ndarray | np.floating) and not value.any()
