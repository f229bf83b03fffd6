"""One student's outcome on one assignment: a mark, or the reason that there is none yet."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from coursekit.errors import listing
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.grading.by_hand.rulings import TWO_RULINGS
from coursekit.teaching.grading.grades import Grade, Place
from coursekit.teaching.grading.roster.joining import (
    Work,
    answered_elsewhere,
    disagree,
    joined,
    newest_first,
)
from coursekit.teaching.grading.roster.lateness import LatePolicy, extension, how_late
from coursekit.teaching.grading.status import UNREAD, State, Status
from coursekit.teaching.grading.stored.decisions_csv import Decision, Row
from coursekit.teaching.platforms.platform import Sender
from coursekit.teaching.platforms.rosters.people import Student


class Topic(StrEnum):
    """What the lecturer is told, in this order."""

    UNSETTLED = "to settle"
    WAITING = "not fully marked"
    MISSING = "missing"
    EXCUSED = "excused"
    LATE = "late"
    EXTENSION = "has an extension"
    TWICE = "handed in twice"
    JOINED = "handed in two parts"
    OTHER_ID = "typed someone else's ID"
    UNKNOWN_ID = "typed no ID of theirs"
    KEPT = "kept the roster's mark"
    REPLACED = "replaced the roster's mark"
    LOCKED = "locked on the platform, so no mark is sent"
    NO_FEEDBACK = "to send feedback by hand"


@dataclass
class Outcome:
    student: Student
    works: list[Work]  # Every file that is, or may be, theirs.
    rulings: Sequence[Row] = ()  # On the student, and not on any one file.
    state: State = State.MISSING
    counted: list[Work] = field(default_factory=list)
    so_far: Grade | None = None  # The counted files, joined.
    grade: Grade | None = None  # The same, once it is final.
    mark: float | None = None  # On the platform's scale, after any penalty.
    doubt: str = ""  # About the student. One about a file is on its claim.
    notes: dict[Topic, str] = field(default_factory=dict)

    @property
    def ruling(self) -> Decision:
        return self.rulings[0].decision if len(self.rulings) == 1 else Decision()

    @property
    def senders(self) -> list[Sender]:
        return [claim.sender for claim, _ in self.counted or self.works if claim.sender]

    @property
    def is_hand_marked(self) -> bool:
        """Whether a person gave any of the marks that count."""
        grades = [work.grade for work in self.counted]
        return bool(_marked_by_hand(grades)) or any(not grade.marked for grade in grades)

    @property
    def may_yet_hand_in(self) -> bool:
        extended = extension(self.ruling)
        if extended:
            return datetime.now() < extended
        return bool(self.student.extension) and not self.student.late

    def hold_if_in_doubt(self) -> None:
        doubts = [self.doubt, *(work.claim.doubt for work in self.works)]
        if any(doubts):
            self.state, self.grade, self.mark = State.UNSETTLED, None, None
            self.notes[Topic.UNSETTLED] = " ".join(dict.fromkeys(filter(None, doubts)))


def outcome_of(
    student: Student, works: list[Work], rulings: Sequence[Row], due: QuestionSet, late: LatePolicy
) -> Outcome:
    """Any doubt that comes to light about a file is put on its claim."""
    outcome = Outcome(student, works, rulings)
    borrowed = [work.claim.typed for work in works if work.claim.other_id]
    if borrowed:
        outcome.notes[Topic.OTHER_ID] = f"They typed {listing(dict.fromkeys(borrowed))}."
    marked_whole = [work for work in works if Status.MARKED_WHOLE in work.grade.flags]
    own = [work for work in works if work.grade.questions is due]
    _doubt_other_files(works, due, has_own=bool(own))
    if student.has_draft and not any(work.claim.counted for work in works):
        for claim, _ in own:
            claim.doubt = f"{claim.doubt} It is a draft, which they never submitted.".lstrip()
    if own and not any(work.claim.doubt for work in works):
        _mark(outcome, marked_whole or own)
    _apply_deadline(outcome, late, due.out_of)
    if len(rulings) > 1:
        outcome.doubt = TWO_RULINGS
    outcome.hold_if_in_doubt()
    return outcome


def _doubt_other_files(works: Sequence[Work], due: QuestionSet, has_own: bool) -> None:
    for claim, grade in works:
        if grade.questions is due:
            continue
        if has_own and not (UNREAD & grade.flags.keys() or claim.counted):
            claim.doubt = ""  # Whoever sent it, it changes no mark.
            continue
        fault = " ".join(grade.flags.values())
        if grade.questions:
            fault = f"It is {grade.set_name}, not {due.name}."
        claim.doubt = f"{fault} Read it and give it a mark, ask for it again, or ignore it."


def _mark(outcome: Outcome, works: list[Work]) -> None:
    ordered = newest_first(works)
    if ordered is None:
        outcome.notes[Topic.TWICE] = "Neither counts until you choose."
        for work in works:
            work.claim.doubt = "They handed in different answers, and none is known to be newer."
        return
    grade, outcome.counted = joined(ordered)
    outcome.so_far = grade
    if len(works) > 1:
        _note_several_files(outcome, ordered, grade)
    if grade.waiting:
        outcome.state = State.WAITING
        outcome.notes[Topic.WAITING] = " ".join(grade.flags.values())
    else:
        outcome.state, outcome.grade = State.MARKED, grade


def _note_several_files(outcome: Outcome, ordered: list[Work], whole: Grade) -> None:
    for work in ordered:
        work.grade.elsewhere = answered_elsewhere(work.grade, whole)
    newest, *older = [work.grade for work in ordered]
    all_count = len(outcome.counted) == len(ordered)
    is_split = all_count and not any(disagree(newest, grade) for grade in older)
    note = f"Marked from {listing(work.claim.file for work in outcome.counted)}."
    if len(outcome.counted) > 1 and whole.score is not None:
        note += f" Together they earn {whole.score} of {whole.out_of}."
    if _marked_by_hand([newest, *older]) > _marked_by_hand([whole]):
        note += " Some of your marks are on answers that a newer one has replaced."
    outcome.notes[Topic.JOINED if is_split else Topic.TWICE] = note


def _marked_by_hand(grades: Sequence[Grade]) -> set[Place]:
    places = set()
    for grade in grades:
        places |= {(q.number, v.part) for q, v in grade.parts() if v.awarded is not None}
    return places


def _apply_deadline(outcome: Outcome, policy: LatePolicy, out_of: int) -> None:
    student, ruling, grade = outcome.student, outcome.ruling, outcome.grade
    if ruling.extended_to or student.extension:
        outcome.notes[Topic.EXTENSION] = ruling.extended_to.replace("T", " ") or student.extension
    if not outcome.works:
        return
    lateness = policy.lateness(student, outcome.senders, ruling)
    outcome.doubt = lateness.doubt
    if lateness.is_late:
        outcome.notes[Topic.LATE] = f"It came {how_late(lateness)}."
    if grade and not lateness.doubt:
        grade.penalty = policy.penalty(lateness, grade.so_far, out_of)
        grade.deadline_note = policy.note(student, ruling, lateness, grade.penalty)
