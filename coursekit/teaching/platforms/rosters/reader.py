"""Read a class list, whichever platform it came from."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from zipfile import BadZipFile

from coursekit.data.refusals import SeveralSheets, UnclearEncoding
from coursekit.errors import CoursekitError
from coursekit.teaching.platforms import known_platforms
from coursekit.teaching.platforms.rosters.cells import read_cells
from coursekit.teaching.platforms.rosters.plain import PlainList, heading_line
from coursekit.teaching.platforms.rosters.roster import Roster

TOP = 10  # How far down the headings may be, since a title may have been put above them.


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    """A platform's class list or a plain one, as text or as a spreadsheet."""
    with faults_in(path):
        cells = read_cells(path, encoding)
        top = list(cells.rows)[:TOP]
        for line, platform in product(top, known_platforms()):
            roster = platform.roster(cells, line)
            if roster:
                return roster
        for line, platform in product(top, known_platforms()):
            if platform.roster_sign and platform.roster_sign in cells.rows[line]:
                raise CoursekitError(
                    f"It is {platform.name}'s file, but its columns or rows are not as "
                    f"{platform.name} gave them, so it could not be imported. Export it again."
                )
        return PlainList(cells, heading_line(cells))


@contextmanager
def faults_in(path: Path) -> Iterator[None]:
    """Name the file in any refusal, and give the data reader's advice in a command's terms."""
    try:
        yield
    except UnclearEncoding as refusal:
        advice = "Add the option that reads right or, if none does, save it as 'CSV UTF-8'."
        choices = [f"  {words}: --encoding {name!r}" for name, words in refusal.readings.items()]
        raise CoursekitError("\n".join([f"{path}: {refusal.cause} {advice}", *choices])) from None
    except SeveralSheets as refusal:
        advice = "Save the one that you mean as CSV."
        raise CoursekitError(f"{path}: {refusal.cause} {advice}") from None
    except (OSError, BadZipFile, CoursekitError) as refusal:
        raise CoursekitError(f"{path}: {refusal}") from None
