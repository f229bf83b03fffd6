"""settle.csv: the files that are in doubt, and what the lecturer has decided about them.

It is the lecturer's file. Rows with a decision are kept for good, and the rest are renewed.
"""

import csv
import io
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.folders import Folder
from coursekit.page import as_cell
from coursekit.teaching.grading.roster.matching import Claim
from coursekit.teaching.platforms.rosters.cells import read_cells
from coursekit.teaching.platforms.rosters.people import Directory, Student
from coursekit.teaching.platforms.rosters.reader import faults_in

SETTLE = "settle.csv"
COLUMNS = ("decision", "student", "file", "why", "version")
DECISIONS = ("count", "ignore", "excuse")


class Settlements:
    def __init__(self, folder: Path) -> None:
        self.path = folder / SETTLE
        self.headings: list[str] = list(COLUMNS)
        self.rows: dict[int, dict[str, str]] = {}
        self._as_read = b""
        if self.path.exists():
            with faults_in(self.path):
                self._read()

    def _read(self) -> None:
        table = read_cells(self.path)
        (_, headings), *rows = table.rows.items()
        spelt = {heading.casefold(): heading for heading in COLUMNS}
        headings = [spelt.get(heading.casefold(), heading) for heading in headings]
        if not {"decision", "student"} <= {*headings}:
            raise CoursekitError(f"Its first line should name the columns {listing(COLUMNS)}.")
        self.headings, self._as_read = [*dict.fromkeys([*headings, *COLUMNS])], table.raw
        for line, cells in rows:
            row = dict.fromkeys(COLUMNS, "") | dict(zip(headings, cells, strict=True))
            row["decision"] = row["decision"].casefold()
            if row["decision"] not in ("", *DECISIONS):
                raise CoursekitError(
                    f"Line {line} has the decision {row['decision']!r}. The choices are "
                    f"{listing(DECISIONS)}."
                )
            self.rows[line] = row

    def excused(self, students: Sequence[Student]) -> set[Student]:
        directory = Directory(students)
        lines = [line for line, row in self.rows.items() if row["decision"] == "excuse"]
        return {self._student(line, directory) for line in lines}

    def apply(self, claims: Sequence[Claim], students: Sequence[Student]) -> list[Claim]:
        """The claims that are not ignored, with the doubt gone from any that are to count.

        A decision is for one version of a file, so it can't pass to a new one of that name.
        """
        directory = Directory({*students, *(claim.student for claim in claims if claim.student)})
        lines: dict[tuple[str, str], int] = {}
        for line, row in self.rows.items():
            if (
                row["decision"] in ("count", "ignore")
                and lines.setdefault(_about(row), line) != line
            ):
                raise CoursekitError(
                    f"{self.path}: Lines {lines[_about(row)]} and {line} both decide on "
                    f"{row['file']!r}. Delete one."
                )
        kept = []
        for claim in claims:
            file, version = _about(_row(claim))
            line = lines.get((file, version)) or lines.get((file, ""), 0)
            if line and self.rows[line]["decision"] == "ignore":
                continue
            if line:
                is_plain = claim.student and not claim.doubt and not self.rows[line]["student"]
                claim.give_to((is_plain and claim.student) or self._student(line, directory))
            kept.append(claim)
        return kept

    def amend(self, folder: Folder, doubtful: Sequence[Claim]) -> None:
        """The folder's next write has the decisions again, and under them the open questions."""
        begun = {_about(row): row for row in self.rows.values() if not row["decision"]}
        rows = [row for row in self.rows.values() if row["decision"]]
        for row in map(_row, doubtful):
            old = begun.get(_about(row), {})
            rows.append(old | row | {"student": old.get("student") or row["student"]})
        if self._as_read and rows == list(self.rows.values()):
            return  # It may be open in a spreadsheet.
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(self.headings)
        writer.writerows([as_cell(row.get(each, "")) for each in self.headings] for row in rows)
        folder.amend(SETTLE, self._as_read, text.getvalue().encode("utf-8-sig", "replace"))

    def _student(self, line: int, directory: Directory) -> Student:
        """Given by an ID, a name, or both, as in `Ann Lee (ab123)`."""
        text = self.rows[line]["student"].removeprefix("'")
        found = directory.answering_to(text)
        if not found and text.endswith(")"):
            found = directory.with_id(text[:-1].rpartition("(")[2])
        if len(found) != 1:
            fault = (
                f"could be {listing(sorted(map(str, found)))}" if found else "is not on the roster"
            )
            raise CoursekitError(
                f"{self.path}: On line {line}, the student {text!r} {fault}. Give their ID, or "
                "delete the line."
            )
        return next(iter(found))


def _row(claim: Claim) -> dict[str, str]:
    version = sha256(ascii((claim.typed, claim.content)).encode()).hexdigest()[:8]
    # Without the v, a spreadsheet would take some for numbers.
    cells = ("", str(claim.student or ""), claim.file, claim.doubt, f"v{version}")
    return {heading: as_cell(cell).strip() for heading, cell in zip(COLUMNS, cells, strict=True)}


def _about(row: dict[str, str]) -> tuple[str, str]:
    return row["file"].removeprefix("'"), row["version"]
