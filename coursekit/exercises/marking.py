"""Mark recorded answers. The notebook's checks and the grader both come here."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from coursekit.exercises.answers import Json, Unusable, in_brief
from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts import Part, Values
from coursekit.exercises.problems import Problem
from coursekit.exercises.records import Record
from coursekit.exercises.sets import QuestionSet

Status = Literal["right", "followed", "wrong", "blank", "unreadable"]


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

    @property
    def score(self) -> int:
        """A part earns all its marks or none."""
        return self.out_of if self.status in ("right", "followed") else 0


@dataclass(frozen=True)
class Marked:
    """The judgement of one question."""

    number: int
    title: str
    verdicts: tuple[Verdict, ...]
    stale: bool = False  # The student was shown other numbers than the key now draws.

    @property
    def score(self) -> int:
        """The marks earned."""
        return sum(verdict.score for verdict in self.verdicts)

    @property
    def out_of(self) -> int:
        """The marks on offer."""
        return sum(verdict.out_of for verdict in self.verdicts)


def mark_set(questions: QuestionSet, student: str, records: Mapping[int, Record]) -> list[Marked]:
    """Every question of a set, marked against this student's numbers."""
    numbers = [question.number for question in questions.questions]
    return [mark(n, questions.problem(n, student), records.get(n)) for n in numbers]


def mark(number: int, problem: Problem, record: Record | None) -> Marked:
    """One question. Each part is also tried on the student's own answers to the earlier ones."""
    own = dict(problem.answers)
    verdicts: list[Verdict] = []
    for part in problem.parts:
        saved = record.answers.get(part.name) if record else None
        slipped = any(verdict.status == "wrong" for verdict in verdicts)
        status, said = _judge(part, saved, problem.answers, own, slipped)
        message, mistake = (said.advice, said) if isinstance(said, Mistake) else (said, None)
        verdicts.append(
            Verdict(part.name, part.asks, part.marks, in_brief(saved), status, message, mistake)
        )
    stale = record is not None and not record.blank and record.numbers != problem.prompt.numbers
    return Marked(number, problem.title, tuple(verdicts), stale)


def _judge(
    part: Part, saved: Json, right: Values, own: dict[str, object], slipped: bool
) -> tuple[Status, Mistake | str]:
    """The status of one answer, and what to say. `own` gains it, or what it would have been."""
    wanted = right[part.name]
    following = own[part.name] = _following(part, own, wanted)
    if saved is None:
        return "blank", "Not answered yet."
    try:
        value = own[part.name] = part.read(saved, wanted)
    except Unusable as problem:
        mistake = _of_another_shape(part, saved, right)
        return ("wrong", mistake) if mistake else ("unreadable", str(problem))
    if part.agrees(value, wanted):
        return "right", "Right."
    if part.also is not None and part.agrees(value, part.worked(part.also, right)):
        return "right", "Right."
    if part.agrees(value, following):
        if slipped:
            return "followed", "Right method: this follows from your earlier answer, so it counts."
        return "right", "Right."
    for earlier in (right, own):
        for mistake, formula in part.mistakes.items():
            if part.agrees(value, _following(part, earlier, wanted, formula)):
                return "wrong", mistake
    return "wrong", part.fault(value, wanted)


def _of_another_shape(part: Part, saved: Json, right: Values) -> Mistake | None:
    """The mistake behind an answer of the wrong shape, such as K - 1 probabilities for K."""
    for mistake, target in part.slips(right):
        with suppress(Unusable):
            if part.agrees(part.read(saved, target), target):
                return mistake
    return None


def _following(part: Part, earlier: Values, wanted: object, mistake: object = None) -> object:
    """Where the right method, or a mistake, leads from these earlier answers."""
    try:
        return part.worked(part.answer if mistake is None else mistake, earlier)
    except (ArithmeticError, LookupError, ValueError):
        return wanted  # Their earlier answer leads nowhere: the log of a negative number, say.
