"""Moodle's grading worksheet. Its headings are in the site's language, so columns are known by
their order and contents:

    identifier, [name, email…,] status, [group, marker,] grade, maximum, …, last modified, …
"""

import re
from functools import cached_property

from coursekit.errors import CoursekitError, listing
from coursekit.teaching.grading.roster.base import Column, Roster
from coursekit.teaching.grading.roster.people import Student, words
from coursekit.teaching.grading.roster.table import number

PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<number>\d+)")
MODIFIED = re.compile(r".+[(（]\D+[)）]")  # As in `Last modified (grade)`.


def is_worksheet(headings: list[str], rows: list[list[str]]) -> bool:
    found = {each["word"] for row in rows if (each := PARTICIPANT.fullmatch(row[0]))}
    return len(found) == 1 and bool(_dates(headings, rows))


def _dates(headings: list[str], rows: list[list[str]]) -> list[int]:
    """The columns that say when something was last modified, or `-` if it never was."""
    return [
        place
        for place, heading in enumerate(headings)
        if heading == "Last modified (grade)"
        or (
            place >= 4
            and MODIFIED.fullmatch(heading)
            and any(re.fullmatch(r"'?-|.*\d:\d\d.*", row[place]) for row in rows)
        )
    ]


class Worksheet(Roster):
    platform = "Moodle"
    separators = ","

    def listed(self) -> list[Student]:
        about = range(1, self._grade or self._first_date)
        status = min(about, key=self._unlike_status)
        named = status > 1  # Under anonymous marking, the status is where the names would be.
        places = [n for n in range(2, status) if self._holds_ids(n)]
        places.sort(key=lambda n: any("@" in row[n] for row in self.rows.values()))
        students = []
        for line, row in self.rows.items():
            if not (found := PARTICIPANT.fullmatch(row[0])):
                raise CoursekitError(f"Line {line} is not a participant's. Delete it.")
            late = _is_late(row[status])
            ids = tuple(row[n] for n in places)
            name, title = row[1] * named, "".join(words(found["word"]))
            students.append(Student(row[0], name, ids, line, found["number"], late, title))
        return students

    def column(self, wanted: str | None, set_name: str, out_of: int) -> Column:
        if wanted is not None and wanted not in self.headings[:-1]:
            raise CoursekitError(f"It has no column {wanted!r}, only {listing(self.headings, 40)}.")
        place = self._grade if wanted is None else self.headings.index(wanted)
        if place is None or not (maximum := self._maximum(place + 1)):
            raise CoursekitError(
                "No column of grades is followed by a maximum grade. In Moodle, give the "
                "assignment a grade in points, not a scale, and download the worksheet again."
            )
        return Column(place, self.headings[place], maximum)

    @cached_property
    def _first_date(self) -> int:
        return _dates(self.headings, [*self.rows.values()])[0]

    @cached_property
    def _grade(self) -> int | None:
        """The column before the maximum grade, which is the same number in every row."""
        return max((n - 1 for n in range(3, self._first_date) if self._maximum(n)), default=None)

    def _maximum(self, place: int) -> float | None:
        found = {number(row[place]) for row in self.rows.values()}
        return found.pop() if len(found) == 1 else None

    def _holds_ids(self, place: int) -> bool:
        cells = [row[place] for row in self.rows.values() if row[place]]
        return len(set(cells)) == len(cells) and not any(" " in cell for cell in cells)

    def _unlike_status(self, place: int) -> tuple[bool, bool, int]:
        """The status is known by its heading, or by being in parts. Only groups come after it."""
        headed = re.fullmatch(r"(?i)stat(us|ut|o)|e?stado|état", self.headings[place])
        return not headed, not any(" - " in row[place] for row in self.rows.values()), -place


def _is_late(status: str) -> bool:
    """As in `Submitted - 2 days late`. An extension has digits too, but with a time of day."""
    parts = status.split(" - ")[1:]
    return any(re.search(r"\d", part) and not re.search(r"\d[:.]\d\d", part) for part in parts)
