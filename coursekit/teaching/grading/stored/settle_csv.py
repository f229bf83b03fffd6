"""settle.csv, where release 0.2 had a lecturer rule on files. It is read, and never written."""

from hashlib import sha256
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.page import as_cell
from coursekit.teaching.grading.stored.decisions_csv import RULINGS, Decision, Row
from coursekit.teaching.platforms.rosters.cells import read_cells
from coursekit.teaching.platforms.rosters.reader import faults_in

SETTLE = "settle.csv"
COLUMNS = ("decision", "student", "file", "why", "version")


class SettleFile:
    """Its rulings, as the rows that decisions.csv would have for them."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / SETTLE
        self.excused: list[Row] = []
        self._files: dict[tuple[str, str], Row] = {}
        if self.path.exists():
            with faults_in(self.path):
                self._read()

    def on_file(self, file: str, typed: str, content: object) -> list[Row]:
        """`content` is what its version was made from. A row with no version is for any."""
        name = as_cell(file).strip().removeprefix("'")
        version = "v" + sha256(ascii((typed, content)).encode()).hexdigest()[:8]
        row = self._files.get((name, version)) or self._files.get((name, ""))
        return [row] if row else []

    def _read(self) -> None:
        (_, headings), *lines = read_cells(self.path).rows.items()
        headings = [heading.casefold() for heading in headings]
        if "decision" not in headings or "student" not in headings:
            raise CoursekitError(f"Its first line should name the columns {listing(COLUMNS)}.")
        for line, texts in lines:
            cells = dict.fromkeys(COLUMNS, "") | dict(zip(headings, texts, strict=True))
            ruling = cells["decision"].casefold()
            if ruling and ruling not in RULINGS:
                raise CoursekitError(
                    f"Line {line} has the decision {ruling!r}. The choices are {listing(RULINGS)}."
                )
            student = cells["student"].removeprefix("'") if ruling == "count" else ""
            row = Row(decision=Decision(ruling=ruling, student=student), cells=cells)
            row.where = f"{self.path}, line {line}"
            file = cells["file"].removeprefix("'"), cells["version"]
            if ruling == "excuse":
                self.excused.append(row)
            elif ruling and file in self._files:
                raise CoursekitError(f"Line {line} decides on {file[0]!r} again. Delete one.")
            elif ruling:
                self._files[file] = row
