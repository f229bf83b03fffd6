"""One file's row of the results: its marks, worked out afresh, and anything amiss."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from coursekit.errors import listing
from coursekit.exercises.marking import Marked, Verdict, mark_set, total
from coursekit.exercises.saved.answers import Json
from coursekit.exercises.saved.notebook import Saved
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.grading.status import Status


class Reading(NamedTuple):
    """Where a person's marking of one part stands."""

    status: Status | None  # Why it needs a person still.
    automatic: Verdict  # As it was before any decision.
    decisions: Sequence[tuple[float | None, str]]  # Marks and comments, which may not count.


@dataclass
class Grade:
    """The result for one file. A file that is no hand-in has only flags."""

    file: str
    student: str = ""
    questions: QuestionSet | None = None
    marked: list[Marked] = field(default_factory=list)
    flags: dict[Status, str] = field(default_factory=dict)
    """Each with its reason, which the student may read, so it names nobody else."""
    unknown: set[int] = field(default_factory=set)
    """Questions with work in them but no answer to mark. They get a gap, not a 0."""
    errors: list[str] = field(default_factory=list)
    """What went wrong in a rerun."""
    unrun: set[int] = field(default_factory=set)
    """Questions whose answers, if any, are older than the work in them."""
    checked_at: float = 0
    """The time of the file's newest check, by its student's clock."""
    work: str = ""
    """A digest of the code and the answers in the file."""
    redrawn: dict[tuple[int, str], Json] = field(default_factory=dict)
    """For each plot of a rerun, what it is known by: its pixels differ from run to run."""
    readings: dict[tuple[int, str], Reading] = field(default_factory=dict)
    saves: set[str] = field(default_factory=set)
    """The marking page's edits for this ID that decisions.csv has taken in."""
    person: str = ""
    """Whose it is, by a roster."""
    elsewhere: set[tuple[int, str]] = field(default_factory=set)
    """The parts for which another of their files counts."""

    @property
    def status(self) -> str:
        return "; ".join(status for status in Status if status in self.flags) or Status.OK

    @property
    def answered(self) -> int:
        """How many questions have an answer of any kind."""
        return sum(map(attempted, self.marked))

    @property
    def waiting(self) -> bool:
        """Whether a person has yet to mark some of it, or to look again at what has changed."""
        return any(verdict.waiting for question in self.marked for verdict in question.verdicts)

    @property
    def unsettled(self) -> set[int]:
        """The questions that await a person or a rerun. With none, the score is final."""
        return self.unrun | {q.number for q in self.marked if any(v.waiting for v in q.verdicts)}

    @property
    def out_of(self) -> int | None:
        return self.questions.out_of if self.questions else None

    @property
    def so_far(self) -> float:
        """The marks for the parts that have one."""
        return total(question.score for question in self.marked)

    @property
    def score(self) -> float | None:
        """The total, or None where it would count unmarked work as 0."""
        if not self.marked or self.waiting or (self.unknown and not (self.answered or self.so_far)):
            return None
        return self.so_far

    def mark_for(self, question: Marked) -> float | None:
        return None if question.waiting or question.number in self.unknown else question.score

    def leave_open(self, numbers: Sequence[int], status: Status, reason: str) -> None:
        """Flag questions whose work the marks don't reflect."""
        self.flags[status] = reason
        self.unknown = {q.number for q in self.marked if q.number in numbers and not attempted(q)}
        self.unrun = set(numbers)
        self.flags.pop(Status.NO_ANSWERS, None)

    def settle(self) -> None:
        """A question needs no rerun once a person has marked every part of it."""
        done = {q.number for q in self.marked if all(v.awarded is not None for v in q.verdicts)}
        if self.unrun and self.unrun <= done:
            self.flags.pop(Status.NEEDS_RERUN, None)
            self.flags.pop(Status.STOPPED, None)
        self.unrun -= done
        self.unknown -= done


def attempted(question: Marked) -> bool:
    """Whether any part has an answer."""
    return any(verdict.status != "blank" for verdict in question.verdicts)


def named(numbers: Sequence[int]) -> str:
    """Such as `questions 2 and 5`."""
    return f"question{'s' * (len(numbers) > 1)} {listing(numbers)}"


def score_answers(file: str, questions: QuestionSet, saved: Saved) -> Grade:
    """Mark recorded answers against this student's numbers."""
    grade = Grade(file, saved.student, questions, mark_set(questions, saved.student, saved.records))
    if not grade.answered:
        grade.flags[Status.NO_ANSWERS] = "No question has been answered and checked."
    if not saved.student:
        grade.flags[Status.MISSING_ID] = "The opening cell was not run with a student ID in it."
    if saved.other_ids:
        grade.flags[Status.MIXED_IDS] = (
            "The ID was changed part of the way through. Only the answers that were checked "
            "under the last one used are marked."
        )
    if stale := [question.number for question in grade.marked if question.stale]:
        grade.flags[Status.OTHER_NUMBERS] = (
            f"The numbers or data for {named(stale)} were not the ones that this key has, so the "
            "marks may be wrong. The set needs grading with the key that was handed out."
        )
    return grade


def flag_duplicates(grades: Sequence[Grade]) -> None:
    """Flag every file that shares its ID and set with another. All of them keep their marks."""
    owners = defaultdict(list)
    for grade in grades:
        if grade.student and grade.questions:
            # Leading zeros don't change a student's numbers, so they don't make a new student.
            owners[grade.student.lstrip("0"), grade.questions.name].append(grade)
    for same in owners.values():
        for grade in same if len(same) > 1 else ():
            grade.flags[Status.DUPLICATE_ID] = "Another file for this set has the same ID."
