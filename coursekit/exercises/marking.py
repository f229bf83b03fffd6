"""Mark recorded answers. The notebook's checks and the grader both come here."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from coursekit.exercises.mistakes import ROUNDED_EARLY, Mistake
from coursekit.exercises.parts.part import Part, Values
from coursekit.exercises.questions.changes import OTHER_NUMBERS, Change, change_since
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.saved.answers import Json, Unusable, in_brief
from coursekit.exercises.saved.records import Record
from coursekit.exercises.sets import QuestionSet

Status = Literal["right", "followed", "wrong", "blank", "unreadable", "recorded"]
FOLLOWED = "Right method: this follows from your earlier answer, so it counts."
NOT_FOLLOWED = "This follows from your answer to `{}`, but that {}. So it earns no follow-through."
IMPOSSIBLE = "This follows from your earlier answer, but it {}. That is a sign of a slip before it."
SEVERAL_SLIPS = "That is not it. More than one slip leads to that answer, so check each step."
UNCLEAR = "The answer could not be read, and may be right."
AFTER_UNCLEAR = "It may follow from an earlier answer that could not be read."
FEWER_FIGURES = "The answer is close, and the part asked for another precision when it was given."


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
    doubt: str = ""  # Why the grader cannot be sure what was asked or answered, if it cannot.

    @property
    def score(self) -> float:
        """Unless a person has marked it, a part earns all its marks or none."""
        if self.waiting or self.awarded is not None:
            return self.awarded or 0
        return self.out_of if self.is_right else 0

    @property
    def is_right(self) -> bool:
        return self.status in ("right", "followed")


@dataclass(frozen=True)
class Marked:
    """The judgement of one question."""

    number: int
    title: str
    verdicts: tuple[Verdict, ...]
    problem: Problem = field(compare=False, repr=False)  # The one that it was marked against.
    stale: bool = False  # It may not be the question that the student answered.
    unrecorded: str = ""  # What else the student typed under the question, for a person to read.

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
    """Every question of a set, for a grade. A part that is in doubt waits for a person."""
    marks = []
    for question in questions.questions:
        record = records.get(question.number)
        problem = questions.problem(question.number, student, record)
        marked = mark(question.number, problem, record)
        if record and not record.blank and problem.parts:
            change = change_since(record, question, problem, questions.data_digest)
            marked = _after(change, marked, record) if change else marked
        verdicts = [replace(v, waiting=True) if v.doubt else v for v in marked.verdicts]
        marks.append(replace(marked, verdicts=tuple(verdicts)))
    return marks


def _after(change: Change, marked: Marked, record: Record) -> Marked:
    """A question with each part in doubt whose mark the change may have altered."""
    verdicts = []
    for part, verdict in zip(marked.problem.parts, marked.verdicts, strict=True):
        was_left_blank = verdict.status == "blank" and part.name in record.answers
        stands = change.spares_right_answers and (verdict.is_right or part.by_hand)
        in_doubt = not (was_left_blank or stands)
        verdicts.append(replace(verdict, doubt=change.reason) if in_doubt else verdict)
    is_held = any(verdict.doubt == change.reason for verdict in verdicts)
    stale = is_held or change.reason == OTHER_NUMBERS
    return replace(marked, verdicts=tuple(verdicts), stale=stale)


def mark(number: int, problem: Problem, record: Record | None) -> Marked:
    """One question. Each part is also tried on the student's own answers to the earlier ones."""
    working = Working(problem.answers, own=dict(problem.answers))
    verdicts = tuple(_verdict(part, record, working) for part in problem.parts)
    return Marked(number, problem.title, verdicts, problem)


@dataclass
class Working:
    """A student's way through a question, as far as it has been marked."""

    right: Values
    own: dict[str, object]  # Their answer to each part, or what it would have been.
    has_slipped: bool = False
    has_wrong_zero: bool = False
    is_unclear: bool = False  # Whether an answer that a later one may follow from is unread.
    # For each part that rests on an impossible answer: which that is, and why.
    impossible: dict[str, tuple[str, str]] = field(default_factory=dict)


def _verdict(part: Part, record: Record | None, working: Working) -> Verdict:
    recorded = record.answers.get(part.name) if record else None
    saved, precision = recorded, None
    if record and recorded is not None:
        precision = record.precision_of(part.name)
        part = part.as_asked(precision)
        if record.shown and part.name in record.shown.options:
            saved = part.relettered(recorded, record.shown.options[part.name])
    doubt = ""
    try:
        status, said = _judge(part, saved, working)
    except Unusable as problem:
        mistake = _of_another_shape(part, saved, working.right)
        status, said = ("wrong", mistake) if mistake else ("unreadable", str(problem))
        if problem.unclear and not (mistake or part.by_hand):
            doubt, working.is_unclear = UNCLEAR, True
    if status == "wrong":
        working.has_slipped = True
        working.has_wrong_zero |= part.is_zero(working.own[part.name])
        if working.is_unclear and part.inputs:
            doubt = AFTER_UNCLEAR
        elif said == ROUNDED_EARLY and precision not in (None, part.slot(None).precision):
            doubt = FEWER_FIGURES
    return Verdict(
        part=part.name,
        asks=part.asks,
        out_of=part.marks,
        answer=in_brief(saved),
        status=status,
        message=said.advice if isinstance(said, Mistake) else said,
        mistake=said if isinstance(said, Mistake) else None,
        saved=recorded,
        waiting=part.by_hand and saved is not None,
        doubt=doubt,
    )


def _judge(part: Part, saved: Json, working: Working) -> tuple[Status, Mistake | str]:
    """The status of one answer, and what to say. Raises Unusable."""
    right, own = working.right[part.name], working.own
    carried = _worked(part, part.answer, own)
    own[part.name] = right if carried is None else carried
    sources = [working.impossible[name] for name in part.inputs if name in working.impossible]
    if sources:
        working.impossible[part.name] = sources[0]
    if saved is None:
        return "blank", "Not answered yet."
    value = own[part.name] = part.read(saved, right)
    if part.by_hand:
        return "recorded", "Recorded, for a person to mark."
    is_also = part.also is not None and part.agrees(value, part.worked(part.also, working.right))
    if is_also or part.agrees(value, right):
        working.impossible.pop(part.name, None)
        return "right", "Right."
    impossibility = part.impossibility(value)
    if impossibility:
        working.impossible[part.name] = (part.name, impossibility)
    # Zeros typed into every blank would often follow from one another.
    if working.has_wrong_zero and part.is_zero(value):
        return "wrong", part.fault(value, right)
    if carried is None or not part.agrees(value, carried):
        return "wrong", _diagnosis(part, value, right, own)
    if sources:
        return "wrong", NOT_FOLLOWED.format(*sources[0])
    if impossibility:
        return "wrong", IMPOSSIBLE.format(impossibility)
    return ("followed", FOLLOWED) if working.has_slipped else ("right", "Right.")


def _diagnosis(part: Part, value: object, right: object, own: Values) -> Mistake | str:
    """A mistake is worked from the student's own earlier answers, since those are what they had."""
    found = []
    for mistake, formula in part.mistakes.items():
        slip = _worked(part, formula, own)
        leads_there = slip is not None and part.matches_slip(value, slip)
        if leads_there and not part.matches_slip(right, slip):
            found.append(mistake)
    if len(found) > 1:
        return SEVERAL_SLIPS
    return found[0] if found else part.fault(value, right)


def _of_another_shape(part: Part, saved: Json, right: Values) -> Mistake | None:
    """The mistake behind an answer of the wrong shape, such as K - 1 probabilities for K."""
    for mistake, target in part.slips(right):
        with suppress(Unusable):
            if part.matches_slip(part.read(saved, target), target):
                return mistake
    return None


def _worked(part: Part, formula: object, earlier: Values) -> object:
    """Where the right method, or a mistake, leads from these earlier answers."""
    try:
        return part.worked(formula, earlier)
    except (ArithmeticError, LookupError, ValueError):
        return None  # Their earlier answer leads nowhere: the log of a negative number, say.
