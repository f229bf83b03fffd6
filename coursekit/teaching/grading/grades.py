"""One file's result: its marks, worked out afresh, and the parts that are held for a person.

A mark is final only when the grader is sure what was asked and what was answered. Whatever is not
sure goes through `Grade.hold`. A held part has no mark until a person gives it one, and until then
its hand-in has no score, so nothing can upload it or add it up.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from coursekit.errors import listing
from coursekit.exercises.marking import Marked, Verdict, mark_set, total
from coursekit.exercises.saved.answers import Json
from coursekit.exercises.saved.notebook import Saved
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.grading.status import Status
from coursekit.teaching.grading.stored.decisions_csv import Decision, Row
from coursekit.teaching.platforms.rosters.people import id_key

Place = tuple[int, str]  # A question's number, and the name of one of its parts.


class Review(NamedTuple):
    """How far a person has got with one part."""

    status: Status | None  # Why it needs them still.
    automatic: Verdict  # As it was before any decision.
    decisions: Sequence[Decision]  # These may not count, as the status says.


@dataclass
class Grade:
    """The result for one file. A file that is no hand-in has only flags."""

    file: str
    student: str = ""
    questions: QuestionSet | None = None
    marked: list[Marked] = field(default_factory=list)
    flags: dict[Status, str] = field(default_factory=dict)
    """Each with its reason, which the student may read, so it names nobody else."""
    held: dict[Status, set[Place]] = field(default_factory=dict)
    """The parts that each flag stands for. It goes once they all have marks."""
    evidence: dict[int, str] = field(default_factory=dict)
    """For a question that is held, what the notebook has there."""
    output: dict[int, str] = field(default_factory=dict)
    """What the scratch cells in that evidence printed. No decision is tied to it."""
    checked_at: float = 0
    """The time of the file's newest check, by its student's clock."""
    work: str = ""
    """A digest of the code and the answers in the file, or of its bytes if it is no hand-in."""

    # From a rerun.
    errors: list[str] = field(default_factory=list)
    redrawn: dict[Place, Json] = field(default_factory=dict)
    """What each plot is known by, since its pixels differ from run to run."""

    # From a person's decisions.
    identity: str = ""
    """How the codes start that its decisions are filed under."""
    reviews: dict[Place, Review] = field(default_factory=dict)
    ruling_code: str = ""
    rulings: Sequence[Row] = ()
    """On the whole file. If there are two, they disagree, and neither counts."""

    # From a roster.
    person: str = ""
    elsewhere: set[Place] = field(default_factory=set)
    """The parts for which another of their files counts."""
    deadline_note: str = ""
    penalty: float = 0
    """The marks that lateness costs. `score` is before it."""

    @property
    def status(self) -> str:
        return "; ".join(status for status in Status if status in self.flags) or Status.OK

    @property
    def ruling(self) -> Decision:
        return self.rulings[0].decision if len(self.rulings) == 1 else Decision()

    @property
    def set_name(self) -> str:
        return self.questions.name if self.questions else ""

    @property
    def answered(self) -> int:
        """How many questions have an answer of any kind."""
        return sum(map(attempted, self.marked))

    @property
    def waiting(self) -> bool:
        """Whether a person has yet to mark some of it, or to look again at what has changed."""
        return any(verdict.waiting for _, verdict in self.parts())

    @property
    def out_of(self) -> int | None:
        return self.questions.out_of if self.questions else None

    @property
    def so_far(self) -> float:
        """The marks for the parts that have one."""
        if self.ruling.mark is not None:
            return self.ruling.mark
        return total(question.score for question in self.marked)

    @property
    def score(self) -> float | None:
        """The total, or None where it would count unmarked work as 0."""
        return self.so_far if self.questions and not self.waiting else None

    @property
    def after_penalty(self) -> float:
        return total([self.so_far, -self.penalty])

    def parts(self) -> Iterator[tuple[Marked, Verdict]]:
        for question in self.marked:
            for verdict in question.verdicts:
                yield question, verdict

    def revise(self, question: Marked, verdict: Verdict) -> None:
        """Put a verdict in the place of the one that its part has."""
        current = self.marked[question.number - 1]
        verdicts = [verdict if each.part == verdict.part else each for each in current.verdicts]
        self.marked[question.number - 1] = replace(current, verdicts=tuple(verdicts))

    def hold(
        self,
        status: Status,
        reason: str,
        numbers: Collection[int],
        only: Callable[[Verdict], object] = lambda _: True,
    ) -> None:
        """Leave these questions' parts to a person, or `only` some of them."""
        for question, verdict in self.parts():
            if question.number in numbers and only(verdict):
                self.hold_part(status, reason, question, verdict)

    def hold_part(self, status: Status, reason: str, question: Marked, verdict: Verdict) -> None:
        """A part keeps the first reason that it is given."""
        place = question.number, verdict.part
        if self.held_as(place):
            return
        self.revise(question, replace(verdict, waiting=True, doubt=reason))
        self.held.setdefault(status, set()).add(place)
        reasons = self.flags.get(status, "")
        self.flags[status] = reasons if reason in reasons else f"{reasons} {reason}".strip()
        self.flags.pop(Status.NO_ANSWERS, None)

    def held_as(self, place: Place) -> Status | None:
        return next((status for status, places in self.held.items() if place in places), None)

    def questions_held(self, status: Status) -> set[int]:
        return {number for number, _ in self.held.get(status, ())}

    def drop_settled_flags(self) -> None:
        waiting = {(q.number, verdict.part) for q, verdict in self.parts() if verdict.waiting}
        for status, places in self.held.items():
            if not places & waiting:
                self.flags.pop(status, None)

    def has_work(self, question: Marked, verdict: Verdict) -> bool:
        """Whether a part has an answer, or work that no check recorded but that a person marks."""
        is_for_a_person = verdict.waiting or verdict.awarded is not None
        has_more = bool(question.unrecorded or self.evidence.get(question.number))
        return not is_blank(verdict) or (is_for_a_person and has_more)


def is_blank(verdict: Verdict) -> bool:
    return verdict.status == "blank"


def loses_marks(verdict: Verdict) -> bool:
    """Whether a part would get 0 without a person seeing it."""
    return not (verdict.is_right or verdict.waiting)


def attempted(question: Marked) -> bool:
    """Whether any part has an answer."""
    return not all(map(is_blank, question.verdicts))


def named(numbers: Iterable[int]) -> str:
    """Such as `questions 2 and 5`."""
    distinct = sorted(set(numbers))
    return f"{'questions' if len(distinct) > 1 else 'question'} {listing(distinct)}"


def score_answers(file: str, questions: QuestionSet, saved: Saved) -> Grade:
    """Mark recorded answers against this student's numbers."""
    grade = Grade(file, saved.student, questions, mark_set(questions, saved.student, saved.records))
    if not grade.answered:
        grade.flags[Status.NO_ANSWERS] = "No question has been answered and checked."
    if not saved.student:
        grade.flags[Status.MISSING_ID] = "The opening cell was not run with a student ID in it."
    for question, verdict in grade.parts():
        if verdict.doubt:
            status = Status.OTHER_NUMBERS if question.stale else Status.AWAITS_MARKING
            grade.hold_part(status, verdict.doubt, question, verdict)
    if saved.other_ids:
        reason = "The ID was changed part of the way through, and each ID has its own numbers."
        grade.flags[Status.MIXED_IDS] = reason
        begun = [question.number for question in grade.marked if attempted(question)]
        grade.hold(Status.MIXED_IDS, reason, begun, only=loses_marks)
    return grade


def flag_duplicates(grades: Sequence[Grade]) -> None:
    """Flag every file that shares its ID and set with another. All of them keep their marks."""
    by_student = defaultdict(list)
    for grade in grades:
        grade.flags.pop(Status.DUPLICATE_ID, None)
        if grade.student and grade.questions and Status.IGNORED not in grade.flags:
            by_student[id_key(grade.student), grade.set_name].append(grade)
    for same in by_student.values():
        if len(same) > 1:
            for grade in same:
                grade.flags[Status.DUPLICATE_ID] = "Another file for this set has the same ID."


def main_sets(work: Iterable[tuple[str, str]]) -> list[str]:
    """Of each set and who did it, the sets that were due. A few people hand in the wrong one."""
    people = defaultdict(set)
    for name, who in work:
        people[name].add(who)
    most = max(map(len, people.values()), default=0)
    return sorted(name for name, who in people.items() if 2 * len(who) > most)


def sets_due(grades: Sequence[Grade], chosen: Sequence[QuestionSet]) -> list[QuestionSet]:
    """The sets that a download is for."""
    sets = {questions.name: questions for questions in chosen}
    work = []
    for grade in grades:
        if grade.questions:
            sets[grade.set_name] = grade.questions
            work.append((grade.set_name, id_key(grade.student) or grade.file))
    return [sets[name] for name in main_sets(work) or sets]
