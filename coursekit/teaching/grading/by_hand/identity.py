"""Whose work a decision was made on, and which files of a later download are that work.

Neither the ID nor the file's name can say: two students may type one ID, and platforms rename
files. So both are weighed with a digest of the work itself, and what is left in doubt is asked.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from hashlib import sha256
from typing import NamedTuple

from coursekit.exercises.marking import Marked, Verdict
from coursekit.exercises.saved.draw import normal_id
from coursekit.teaching.grading.grades import Grade

# The part of a file's name that a platform keeps through all of one student's tries.
SENDER = re.compile(
    r"""
    _(?P<blackboard>[^_/]+)_attempt_\d{4}(?:-\d\d){5}
    | _(?P<moodle>\d+)_assignsubmission_
    | (?:^|/)[^/_]+_(?:LATE_)?(?P<canvas>\d+)_\d{3,}_
    """,
    re.VERBOSE | re.IGNORECASE,
)
NO_SENDER = "x"
ALONE, SHARED_ID, SAME_WORK = "a", "s", "t"


class Owner(NamedTuple):
    """A hand-in, in digests, which no spreadsheet will reformat."""

    company: str  # What it has in common with any other file of its download.
    who: str  # The set and the ID.
    file: str
    sender: str  # The platform's initial, then its name for the student.
    work: str

    def code(self, answer: str) -> str:
        """What a decision on one of its answers is filed under."""
        return "-".join([*self, answer])


class Match(Enum):
    SURE = auto()
    LIKELY = auto()  # Enough for the very same writing or plot to keep its mark.
    BESIDE = auto()  # The same, but the marked file is here too, from the same sender.
    DOUBTFUL = auto()


def fingerprint(value: object, length: int = 12) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode("ascii")).hexdigest()[:length]


def who(set_name: str, student: str) -> str:
    return fingerprint([set_name, normal_id(student).lstrip("0")])


def owners_of(grades: Sequence[Grade]) -> list[Owner]:
    """One for each hand-in."""
    ids = [who(grade.questions.name if grade.questions else "", grade.student) for grade in grades]
    works = [(each, grade.work) for each, grade in zip(ids, grades, strict=True)]
    same_id, same_work = Counter(ids), Counter(works)
    senders = [_sender(grade.file) for grade in grades]
    # Names such as stat_101_2026_ann only look like a platform's: they come with many IDs.
    named = {
        pair for pair, g in zip(zip(senders, ids, strict=True), grades, strict=True) if g.student
    }
    spread = Counter(sender for sender, _ in named)
    owners = []
    for grade, (each, work), sender in zip(grades, works, senders, strict=True):
        sender = sender if spread[sender] <= 2 else NO_SENDER
        shared = SHARED_ID if same_id[each] > 1 or not grade.student else ALONE
        company = SAME_WORK if same_work[each, work] > 1 else shared
        owners.append(Owner(company, each, fingerprint(grade.file, 8), sender, work))
    return owners


def answer_print(grade: Grade, question: Marked, verdict: Verdict) -> str:
    """A digest of what a person sees when they mark one part."""
    answer = grade.redrawn.get((question.number, verdict.part), verdict.saved)
    aside = question.aside if verdict.status in ("blank", "recorded", "unreadable") else ""
    return fingerprint([question.number, verdict.part, answer, aside])


def heirs(old: Owner, same_id: Sequence[Owner], anonymous: bool) -> dict[Owner, Match]:
    """Which of today's files with its ID could be an earlier hand-in, and how surely."""
    same_work = [each for each in same_id if each.work == old.work]
    if sent := [each for each in same_id if each.sender == old.sender != NO_SENDER]:
        itself = [each for each in sent if each in same_work] or sent
        return {each: Match.SURE if each in itself else Match.BESIDE for each in sent}
    # A platform that names another sender rules a file out.
    possible = [e for e in same_id if e.sender[0] != old.sender[0] or e.sender == NO_SENDER]
    same_name = [each for each in possible if each.file == old.file]
    if unchanged := [each for each in same_name if each in same_work]:
        return dict.fromkeys(unchanged, Match.SURE)
    if same_work:
        renamed = len(same_work) == 1 and same_work[0] in possible and old.company != SAME_WORK
        return dict.fromkeys(same_work, Match.SURE if renamed else Match.DOUBTFUL)
    alone = all(each.company == ALONE for each in (old, *same_id))
    if same_name:
        return dict.fromkeys(same_name, Match.SURE if alone else Match.LIKELY)
    return {} if anonymous else dict.fromkeys(possible, Match.LIKELY if alone else Match.DOUBTFUL)


def _sender(file: str) -> str:
    found = SENDER.search(file)
    if not (found and found.lastgroup):
        return NO_SENDER
    return found.lastgroup[0] + fingerprint(found[found.lastgroup], 8)
