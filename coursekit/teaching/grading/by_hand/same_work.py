"""Which files of a download are the work that an earlier decision was made on.

Neither the ID nor the file's name can say: two students may type one ID, and platforms rename
files. So both are weighed with a digest of the work itself, and what is left in doubt is asked.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum, auto

from coursekit.exercises.marking import Marked, Verdict
from coursekit.teaching.grading.grades import Grade, is_blank
from coursekit.teaching.grading.stored.codes import (
    ALONE,
    NO_SENDER,
    SAME_WORK,
    SHARED_ID,
    Identity,
    answer_digest,
    fingerprint,
    sender_digest,
    student_digest,
)

MOST_IDS_OF_A_SENDER = 2


class Match(Enum):
    SURE = auto()
    LIKELY = auto()  # Enough for the very same writing or plot to keep its mark.
    BESIDE = auto()  # The same, but the marked file is here too, from the same sender.
    DOUBTFUL = auto()


def identities(grades: Sequence[Grade]) -> list[Identity]:
    """One for each hand-in."""
    found = []
    ids_of_sender = defaultdict(set)
    for grade in grades:
        student, sender = student_digest(grade.set_name, grade.student), sender_digest(grade.file)
        shares = ALONE if grade.student else SHARED_ID
        found.append(Identity(shares, student, fingerprint(grade.file, 8), sender, grade.work))
        if grade.student:
            ids_of_sender[sender].add(student)
    with_id = Counter(each.student for each in found)
    with_work = Counter((each.student, each.work) for each in found)
    for place, each in enumerate(found):
        # Names such as stat_101_2026_ann only look like a platform's: they come with many IDs.
        if len(ids_of_sender[each.sender]) > MOST_IDS_OF_A_SENDER:
            each = each._replace(sender=NO_SENDER)
        if with_work[each.student, each.work] > 1:
            each = each._replace(shares=SAME_WORK)
        elif with_id[each.student] > 1:
            each = each._replace(shares=SHARED_ID)
        found[place] = each
    return found


def answer_digests(grade: Grade, question: Marked, verdict: Verdict) -> list[str]:
    """Of what a person sees when they mark a part. Any more are of the less that was once shown."""
    answer = grade.redrawn.get((question.number, verdict.part), verdict.saved)
    beside = [question.unrecorded if verdict.status in ("blank", "recorded", "unreadable") else ""]
    if is_blank(verdict) and verdict.doubt:
        beside = [beside[0] + grade.evidence.get(question.number, ""), beside[0], ""]
    return [answer_digest(question.number, verdict.part, answer, text) for text in beside]


def matches(old: Identity, same_id: Sequence[Identity], has_id: bool) -> dict[Identity, Match]:
    """Which of today's files with its ID could be an earlier hand-in, and how surely."""
    same_work = [each for each in same_id if each.work == old.work]
    same_sender = [each for each in same_id if each.sender == old.sender != NO_SENDER]
    if same_sender:
        itself = [each for each in same_sender if each in same_work] or same_sender
        return {each: Match.SURE if each in itself else Match.BESIDE for each in same_sender}

    possible = [each for each in same_id if not _names_another_sender(each, old)]
    same_name = [each for each in possible if each.file == old.file]
    unchanged = [each for each in same_name if each in same_work]
    if unchanged:
        return dict.fromkeys(unchanged, Match.SURE)
    if same_work:
        is_renamed = len(same_work) == 1 and same_work[0] in possible and old.shares != SAME_WORK
        return dict.fromkeys(same_work, Match.SURE if is_renamed else Match.DOUBTFUL)

    is_alone = all(each.shares == ALONE for each in (old, *same_id))
    if same_name:
        return dict.fromkeys(same_name, Match.SURE if is_alone else Match.LIKELY)
    if not has_id:
        return {}
    return dict.fromkeys(possible, Match.LIKELY if is_alone else Match.DOUBTFUL)


def _names_another_sender(new: Identity, old: Identity) -> bool:
    """Their senders differ, so this holds if one platform named both."""
    return new.sender != NO_SENDER and new.sender[0] == old.sender[0]
