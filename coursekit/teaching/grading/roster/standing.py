"""Where each student stands on one assignment: a mark, or the reason that there is none yet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.grading.roster.joining import (
    Work,
    answered_elsewhere,
    disagree,
    joined,
    newest_first,
)
from coursekit.teaching.grading.status import Status
from coursekit.teaching.platforms.rosters.people import Student, id_key

UNREAD = {Status.UNREADABLE, Status.TOO_LARGE, Status.NEWER_FORMAT}
# With either of these the score may be short of what the work deserves.
SUSPECT = (Status.MIXED_IDS, Status.OTHER_NUMBERS)


class State(StrEnum):
    MARKED = "marked"
    WAITING = "waiting"  # for a marker, a rerun, or the end of an extension
    UNSETTLED = "unsettled"
    MISSING = "missing"
    EXCUSED = "excused"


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
class Standing:
    student: Student
    works: list[Work]  # Every file that is, or may be, theirs.
    state: State = State.MISSING
    counted: list[Work] = field(default_factory=list)
    so_far: Grade | None = None  # The counted files, joined.
    grade: Grade | None = None  # The same, once it is final.
    mark: float | None = None  # On the platform's scale.
    notes: dict[Topic, str] = field(default_factory=dict)


def main_sets(work: Sequence[tuple[str, str]]) -> list[str]:
    """Of each set and who did it, the sets that were due. A few people hand in the wrong one."""
    people = defaultdict(set)
    for name, who in work:
        people[name].add(who)
    most = max(map(len, people.values()), default=0)
    return sorted(name for name, who in people.items() if 2 * len(who) > most)


def set_due(grades: Sequence[Grade], chosen: Sequence[QuestionSet]) -> QuestionSet:
    """The one set that the download is for, since it has one column on the platform."""
    found = [(g.questions, id_key(g.student) or g.file) for g in grades if g.questions]
    sets = {each.name: each for each in (*chosen, *(questions for questions, _ in found))}
    names = main_sets([(questions.name, who) for questions, who in found]) or list(sets)
    if not names:
        raise CoursekitError("No file is a hand-in of a known set. If it is yours, give --set.")
    if names[1:]:
        raise CoursekitError(
            f"The hand-ins are of {listing(names)}, but a roster takes one mark for each student. "
            "Grade each set by itself, with --set and an --out of its own."
        )
    return sets[names[0]]


def standing_of(student: Student, works: list[Work], due: QuestionSet) -> Standing:
    """Any doubt that comes to light is put on its file's claim."""
    standing = Standing(student, works)
    if any(student.late or (claim.sender and claim.sender.late) for claim, _ in works):
        standing.notes[Topic.LATE] = ""
    if student.extension:
        standing.notes[Topic.EXTENSION] = student.extension
    if borrowed := [work.claim.typed for work in works if work.claim.other_id]:
        standing.notes[Topic.OTHER_ID] = f"They typed {listing(dict.fromkeys(borrowed))}."
    if not works:
        return standing
    own = [work for work in works if work.grade.questions is due]
    for claim, grade in works:
        if grade.questions is not due and (not own or UNREAD & grade.flags.keys()):
            wrong = f"It is {grade.questions.name}, not {due.name}." if grade.questions else ""
            claim.doubt = (
                f"{wrong or ' '.join(grade.flags.values())} Ask for it again, or ignore it."
            )
        elif grade.questions is not due:
            claim.doubt = ""  # Whoever sent it, it changes no mark.
    if student.has_draft and not any(work.claim.counted for work in works):
        for claim, _ in own:
            claim.doubt = f"{claim.doubt} It is a draft, which they never submitted.".lstrip()
    if not any(work.claim.doubt for work in works):
        _mark(standing, own)
    if doubts := [work.claim.doubt for work in works if work.claim.doubt]:
        standing.state, standing.grade = State.UNSETTLED, None
        standing.notes[Topic.UNSETTLED] = " ".join(dict.fromkeys(doubts))
    return standing


def _mark(standing: Standing, works: list[Work]) -> None:
    ordered = newest_first(works)
    if ordered is None:
        standing.notes[Topic.TWICE] = "Neither counts until you choose."
        for work in works:
            work.claim.doubt = "They handed in different answers, and none is known to be newer."
        return
    grade, standing.counted = joined(ordered)
    standing.so_far = grade
    if works[1:]:
        for work in works:
            work.grade.elsewhere = answered_elsewhere(work.grade, grade)
        files = listing(work.claim.file for work in standing.counted)
        is_split = len(standing.counted) == len(works) and not any(
            disagree(ordered[0].grade, work.grade) for work in ordered[1:]
        )
        note = f"Marked from {files}."
        if standing.counted[1:] and grade.score is not None:
            note += f" Together they earn {grade.score} of {grade.out_of}."
        if _decisions([work.grade for work in works]) > _decisions([grade]):
            note += " Some of your marks are on answers that a newer one has replaced."
        standing.notes[Topic.JOINED if is_split else Topic.TWICE] = note
    if grade.unsettled:
        standing.state = State.WAITING
        standing.notes[Topic.WAITING] = " ".join(grade.flags.values())
        return
    standing.state, standing.grade = State.MARKED, grade
    for claim, each in standing.counted:
        if not claim.counted:
            claim.doubt = " ".join(each.flags[flag] for flag in SUSPECT if flag in each.flags)


def _decisions(grades: Sequence[Grade]) -> set[tuple[int, str]]:
    """The parts that a person has given a mark."""
    questions = [question for grade in grades for question in grade.marked]
    return {(q.number, v.part) for q in questions for v in q.verdicts if v.awarded is not None}
