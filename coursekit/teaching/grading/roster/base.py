"""What Canvas's gradebook, Moodle's worksheet and a plain list have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from coursekit.teaching.grading.roster.people import Student, told_apart
from coursekit.teaching.grading.roster.table import Changes, Table


class Column(NamedTuple):
    """Where an assignment's marks go, and on what scale."""

    place: int
    heading: str
    out_of: float


class Roster(ABC):
    """The students in a table whose headings are on line `header`."""

    platform: str
    separators: str  # Those that the platform's importer reads.

    def __init__(self, table: Table, header: int) -> None:
        self.table, self.header = table, header
        self.headings = table.rows.get(header, [])
        self.rows = {n: row for n, row in table.rows.items() if n > header and row != self.headings}
        self.students = told_apart(self.listed())

    @abstractmethod
    def listed(self) -> list[Student]:
        """Each student, with as `id` what to call them if none of their `ids` will do."""

    @abstractmethod
    def column(self, wanted: str | None, set_name: str, out_of: int) -> Column:
        """The one that `--column` asked for, or else the one that is certainly this set's."""

    def cell(self, student: Student, column: Column) -> str:
        return "".join(self.rows[student.line][column.place : column.place + 1])

    @property
    def is_importable(self) -> bool:
        """Whether the platform would read it. A spreadsheet program may have saved it otherwise."""
        table = self.table
        return table.is_utf8 and str(table.separator) in self.separators and self.header == 1

    def filled(self, column: Column, marks: Mapping[Student, float]) -> bytes:
        """The file, with these marks in it."""
        point = self._decimal_mark(column)
        changes = self.extras(column) | {
            (student.line, column.place): f"{mark:.2f}".rstrip("0").rstrip(".").replace(".", point)
            for student, mark in marks.items()
        }
        return self.saved(changes)

    def extras(self, column: Column) -> dict[tuple[int, int], str]:
        """Any cells to change besides the marks."""
        return {}

    def saved(self, changes: Changes) -> bytes:
        if self.is_importable:
            return self.table.edited(changes)
        return self.table.rewritten(changes, self.header)

    def _decimal_mark(self, column: Column) -> str:
        """That of the scale, or of any mark from there on, or else what goes with the separator."""
        for row in self.rows.values():
            for cell in row[column.place :]:
                if found := re.fullmatch(r"[\d.,]*\d([.,])\d\d?", cell):
                    return found[1]
        return "," if self.table.separator == ";" and self.is_importable else "."
