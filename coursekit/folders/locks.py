"""One command at a time writes a folder. Two would each take the other's files for the user's."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

from filelock import FileLock, Timeout

from coursekit.errors import CoursekitError
from coursekit.folders.record import digest

WAIT_SECONDS = 10

_held: ContextVar[ExitStack | None] = ContextVar("held", default=None)


@contextmanager
def locking_folders() -> Iterator[None]:
    """Keep other commands out of each `Folder` that this block opens, until it ends."""
    with ExitStack() as locks:
        outer = _held.set(locks)
        try:
            yield
        finally:
            _held.reset(outer)


def lock(folder: Path, record: str) -> None:
    """Wait for any other command that keeps this record. A lock ends with its process."""
    locks = _held.get()
    if locks is None:
        return
    # It lies elsewhere, since the folder may not exist yet, and may be uploaded as it is.
    name = digest(os.fsencode(f"{Path.home()} {os.path.normcase(folder.resolve() / record)}"))
    file = Path(tempfile.gettempdir(), f"coursekit-{name[:16]}.lock")
    try:
        locks.enter_context(FileLock(file, is_singleton=True).acquire(WAIT_SECONDS))
    except Timeout as error:
        raise CoursekitError(
            f"Another coursekit command is working in {folder}. Try again when it has finished."
        ) from error
