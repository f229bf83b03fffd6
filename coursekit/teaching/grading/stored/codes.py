"""The digests that decisions are filed under. No spreadsheet will reformat them."""

import json
import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from coursekit.exercises.saved.answers import Json
from coursekit.exercises.saved.records import Record
from coursekit.teaching.platforms.rosters.people import id_key
from coursekit.teaching.platforms.senders import sender_of

ANSWER_CODE = re.compile(r"[ast](?:-\w+){5}")
RULING_CODE = re.compile(r"[fp]-\w+")
NO_SENDER = "x"
ALONE, SHARED_ID, SAME_WORK = "a", "s", "t"


class Identity(NamedTuple):
    """A hand-in. With the digest of one of its answers, it makes a decision's code."""

    shares: str  # What it has in common with any other file of its download.
    student: str
    file: str
    sender: str
    work: str

    def __str__(self) -> str:
        return "-".join(self)


def split_code(code: str) -> tuple[Identity, str]:
    """The hand-in, and the digest of the answer."""
    *identity, answer = code.split("-")
    return Identity(*identity), answer


def fingerprint(value: object, length: int = 12) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode("ascii")).hexdigest()[:length]


def student_digest(set_name: str, student: str) -> str:
    return fingerprint([set_name, id_key(student)])


def sender_digest(file: str) -> str:
    """The platform's initial, then what it calls the student through all their tries."""
    sender = sender_of(file)
    if sender is None:
        return NO_SENDER
    return sender.platform.name[0].lower() + fingerprint(sender.number, 8)


def work_digest(code: list[str], records: Mapping[int, Record], notes: Sequence[list[str]]) -> str:
    answers = {number: record.answers for number, record in sorted(records.items())}
    return fingerprint([code, answers, notes])


def answer_digest(question: int, part: str, answer: Json, beside: str) -> str:
    """`beside` is whatever else the marker read."""
    return fingerprint([question, part, answer, beside])


def file_code(file: str, typed: str, work: str) -> str:
    """For a ruling on one version of a file, so that it can't pass to a new one of that name."""
    return f"f-{fingerprint([file, typed, work])}"


def person_code(set_name: str, student: str) -> str:
    return f"p-{student_digest(set_name, student)}"
