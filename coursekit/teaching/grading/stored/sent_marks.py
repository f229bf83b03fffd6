"""The marks that a folder has put in its upload, so that it knows them in a later roster."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from coursekit.errors import CoursekitError
from coursekit.folders import Files
from coursekit.teaching.grading.stored.marks_folder import STUDENTS
from coursekit.teaching.grading.stored.tables import read_students
from coursekit.teaching.platforms.rosters.cells import number

SENT = ".coursekit-sent"
FORMAT = 1


class Sent(NamedTuple):
    """One student's marks in earlier runs, on the platform's scale."""

    earned: float | None  # When their mark was last settled. None if an earlier release did that.
    replaceable: list[float]  # Our own marks, and any that the lecturer has said to replace.


def read_sent(folder: Path, column: str) -> dict[str, Sent]:
    """By the students' IDs. What went in another of the roster's columns is no guide."""
    path = folder / SENT
    if not path.is_file():
        return _from_students(folder / STUDENTS)
    with suppress(ValueError, TypeError, LookupError, AttributeError):
        saved = json.loads(path.read_bytes())
        if saved["format"] == FORMAT:
            students = saved["students"] if saved["column"] == column else {}
            return {student: Sent(**marks) for student, marks in students.items()}
    raise CoursekitError(f"{path} is damaged, or from a later coursekit. Delete it.")


def sent_file(column: str, sent: dict[str, Sent]) -> Files:
    students = {student: marks._asdict() for student, marks in sent.items()}
    saved = {"format": FORMAT, "column": column, "students": students}
    return {SENT: json.dumps(saved, indent=1).encode()}


def _from_students(path: Path) -> dict[str, Sent]:
    """Until release 0.3, this table of the last run was all that a folder kept."""
    sent = {}
    for row in read_students(path) if path.is_file() else []:
        mark = number(row["mark"])
        if "kept the roster's mark" in row.get("notes", ""):
            sent[row["student"]] = Sent(None, [])
        elif mark is not None:
            sent[row["student"]] = Sent(mark, [mark])
    return sent
