"""What every class list can do, whether it is a platform's or a plain one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from coursekit.teaching.platforms.platform import Platform
from coursekit.teaching.platforms.rosters.cells import Cells, Changes
from coursekit.teaching.platforms.rosters.people import Student, told_apart

WITH_DECIMALS = re.compile(r"[\d.,]*\d(?P<point>[.,])\d\d?")


class Column(NamedTuple):
    """Where an assignment's marks go, and on what scale."""

    place: int
    heading: str
    out_of: float


class Roster(ABC):
    """The students in a file whose headings are on line `header`."""

    def __init__(self, cells: Cells, header: int, platform: Platform | None = None) -> None:
        self.cells, self.header, self.platform = cells, header, platform
        self.headings = cells.rows.get(header, [])
        self.rows = cells.below(header)
        self.students = told_apart(self.listed())

    @abstractmethod
    def listed(self) -> list[Student]:
        """Each student, with as `id` what to call them if none of their `ids` will do."""

    @abstractmethod
    def column(self, wanted: str | None, set_name: str, out_of: int) -> Column:
        """The one that `--column` asked for, or else the one that is certainly this set's."""

    @abstractmethod
    def filled(self, column: Column, marks: Mapping[Student, float]) -> bytes:
        """The file to upload, with these marks in it."""

    def cell(self, student: Student, column: Column) -> str:
        row = self.rows[student.line]
        return row[column.place] if column.place < len(row) else ""

    def _written(self, column: Column, marks: Mapping[Student, float], point: str) -> Changes:
        """The marks as cells. `point` is the decimal mark, unless the file shows another."""
        point = self._decimal_mark(column) or point
        changes = {}
        for student, mark in marks.items():
            text = f"{mark:.2f}".rstrip("0").rstrip(".")
            changes[student.line, column.place] = text.replace(".", point)
        return changes

    def _decimal_mark(self, column: Column) -> str | None:
        """That of the scale, or of any mark from there on."""
        for row in self.rows.values():
            for cell in row[column.place :]:
                found = WITH_DECIMALS.fullmatch(cell)
                if found:
                    return found["point"]
        return None


class PlatformRoster(Roster):
    """A roster that will be imported. An importer takes each cell for the lecturer's wish, even
    an empty or an old one, so only the rows and columns that the new marks need go back.
    """

    encoding: str

    @abstractmethod
    def places_to_send(self, column: Column) -> list[int]:
        """The columns that the importer needs for these marks."""

    def heading_lines(self) -> list[int]:
        return [self.header]

    def filled(self, column: Column, marks: Mapping[Student, float]) -> bytes:
        lines = [*self.heading_lines(), *sorted(student.line for student in marks)]
        changes = self._written(column, marks, ".")
        text = self.cells.excerpt(lines, self.places_to_send(column), changes)
        return text.encode(self.encoding)
