"""Students, and finding one by an ID or a name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from coursekit.errors import CoursekitError
from coursekit.exercises.saved.draw import normal_id


@dataclass(frozen=True)
class Student:
    """One row of a roster."""

    id: str
    name: str = ""
    ids: tuple[str, ...] = ()  # All that they might type: a number, a login, an email.
    line: int = 0
    number: str = ""  # What the platform calls them in the names of their files.
    late: bool = False
    title: str = ""  # What the platform calls everyone when it hides their names.
    submitted_at: datetime | None = None  # By the platform's clock, where it can be read.
    has_draft: bool = False  # They uploaded their files, but did not submit them.
    extension: str = ""  # In the platform's words, with its date.
    is_locked: bool = False  # The platform would take no new mark for them.

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id


class Directory:
    """Finds everyone who answers to an ID or a name. That may be nobody, or several."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._ids: dict[str, set[Student]] = defaultdict(set)
        self._names: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            for each in (student.id, *student.ids):
                for form in {id_key(each), id_key(each.partition("@")[0])} - {""}:
                    self._ids[form].add(student)
            # Platforms and people differ on whether the family name comes first.
            parts = words(student.name)
            for first in range(len(parts)):
                self._names["".join(parts[first:] + parts[:first])].add(student)

    def with_id(self, text: str) -> set[Student]:
        return self._ids.get(id_key(text), set())

    def called(self, name: str) -> set[Student]:
        return self._names.get("".join(words(name)), set())

    def answering_to(self, text: str) -> set[Student]:
        return self.with_id(text) or self.called(text)


def id_key(text: str) -> str:
    """Case and leading zeros don't change a student's numbers, so they don't make a new ID."""
    return normal_id(text).lstrip("0")


def words(text: str) -> list[str]:
    """In lower case, without accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", re.sub("['’]", "", text.casefold()))
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def told_apart(students: Sequence[Student]) -> list[Student]:
    """Give each student, as their `id`, the first of their IDs that is theirs alone."""
    if not students:
        raise CoursekitError("It lists no students.")
    choices = [list(filter(None, (*student.ids, student.id))) for student in students]
    lines = defaultdict(list)
    for student, own in zip(students, choices, strict=True):
        for key in set(map(id_key, own)):
            lines[key].append(student.line)
    named = []
    for student, own in zip(students, choices, strict=True):
        if not own:
            raise CoursekitError(f"Line {student.line} has no ID. Add one, or delete the line.")
        alone = [each for each in own if len(lines[id_key(each)]) == 1]
        if not alone:
            first, second, *_ = lines[id_key(own[0])]
            raise CoursekitError(
                f"Lines {first} and {second} are both {own[0]!r}. Delete one, or give each an ID "
                "of its own."
            )
        named.append(replace(student, id=alone[0], ids=tuple(filter(None, student.ids))))
    return named
