"""Read a class list, whichever platform it came from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

from coursekit.errors import CoursekitError
from coursekit.teaching.grading.roster.base import Roster
from coursekit.teaching.grading.roster.canvas import Gradebook, is_gradebook
from coursekit.teaching.grading.roster.moodle import Worksheet, is_worksheet
from coursekit.teaching.grading.roster.plain import PlainList, heading_line
from coursekit.teaching.grading.roster.table import read_table

SIGNS = ("Points Possible", "Last modified (grade)")


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    """Canvas's gradebook, Moodle's worksheet or a plain list, as text or as a spreadsheet."""
    with faults_in(path):
        table = read_table(path, encoding)
        rows = list(table.rows.values())
        for count, line in enumerate(list(table.rows)[:10]):  # A title may have been put on top.
            headings = rows[count]
            if is_gradebook(headings):
                return Gradebook(table, line)
            if is_worksheet(headings, [row for row in rows[count:] if row != headings]):
                return Worksheet(table, line)
        if any(cell in SIGNS for row in rows[:10] for cell in row):
            raise CoursekitError(
                "It is a platform's file, but its columns or rows are not as the platform gave "
                "them, so it could not be imported. Export it again."
            )
        return PlainList(table, heading_line(table))


@contextmanager
def faults_in(path: Path) -> Iterator[None]:
    """Name the file in any refusal, and give the data reader's advice in a command's terms."""
    try:
        yield
    except (OSError, BadZipFile, CoursekitError) as refusal:
        advice = str(refusal).replace("encoding=", "--encoding ")
        if "sheet=" in advice:
            advice = f"{advice.partition(' Choose one')[0]} Save the one that you mean as CSV."
        raise CoursekitError(f"{path}: {advice}") from None
