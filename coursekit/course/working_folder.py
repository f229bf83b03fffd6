"""Find a folder that `coursekit lab` made, for a student who has not named it."""

from contextlib import suppress
from pathlib import Path

# It lists each file as it was handed out, which tells a student's changes from a new release's.
RECORD = ".coursekit/copies.json"


def is_working_folder(folder: Path) -> bool:
    with suppress(PermissionError):
        return (folder / RECORD).is_file()
    return False


def working_folder_around(place: Path) -> Path | None:
    """The nearest one that is this place, or holds it."""
    return next(filter(is_working_folder, [place, *place.parents]), None)
