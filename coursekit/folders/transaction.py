"""Change many files, all or none, even if the process is killed.

1. A journal lists the files to change, and what each will hold.
2. Each new file is drafted beside its place, and each old one is copied. This can fill a disk.
3. Renames put the drafts in place, so no file is ever seen in part.
4. The journal is renamed as done. Then the copies go, and the journal last.

A failure before step 4 is undone at once. After a kill, the next run undoes it from the journal.
"""

import json
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from coursekit.folders.record import digest, file_digest, is_inside

PREFIX = ".coursekit-draft-"


@contextmanager
def transaction(folder: Path, changes: Mapping[str, bytes | None]) -> Iterator[None]:
    """Write the files, and remove those given as None. If the block fails, that is undone."""
    journal = folder / f"{PREFIX}{_process_name(os.getpid())}.journal"
    plan = {name: None if new is None else digest(new) for name, new in changes.items()}
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        journal.write_text(json.dumps(plan), encoding="utf-8")
        steps = [(*_paths(journal, n, name), changes[name]) for n, name in enumerate(plan)]
        for target, draft, backup, new in steps:
            if new is not None:
                target.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(new)
                if target.exists():
                    shutil.copymode(target, draft)
                    shutil.copy2(target, backup)
        for target, draft, backup, new in steps:
            if new is None:
                target.replace(backup)
            else:
                draft.replace(target)
        yield
        journal.replace(journal.with_suffix(".done"))
    finally:
        with suppress(OSError):  # The journal then stays, for the next run.
            recover(folder)
        _remove_if_empty(made)


def recover(folder: Path) -> None:
    """Undo any write that was cut short, and clear away its drafts."""
    for journal in [*folder.glob(f"{PREFIX}*.journal"), *folder.glob(f"{PREFIX}*.done")]:
        if _is_in_use(journal):
            continue
        for n, (name, new) in enumerate(_plan(journal).items()):
            target, draft, backup = _paths(journal, n, name)
            # A file that the user has changed in the meantime is left as it is.
            if journal.suffix == ".journal" and file_digest(target) == new:
                if backup.exists():
                    backup.replace(target)
                else:
                    target.unlink(missing_ok=True)
            for spare in filter(os.path.lexists, (draft, backup)):
                _remove(spare)
            _remove_if_empty(folder / parent for parent in Path(name).parents[:-1])
        journal.unlink()


def _remove(spare: Path) -> None:
    try:
        spare.unlink()
    except PermissionError:  # Windows will not delete the copy of a read-only file.
        spare.chmod(stat.S_IREAD | stat.S_IWRITE)
        spare.unlink()


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def _paths(journal: Path, n: int, name: str) -> tuple[Path, Path, Path]:
    """A file, its draft and its backup. They lie together, since a rename can't cross disks."""
    target, spare = journal.parent / name, f"{journal.stem}-{n}"
    return target, target.with_name(f"{spare}.new"), target.with_name(f"{spare}.old")


def _plan(journal: Path) -> dict[str, str | None]:
    try:
        plan = dict(json.loads(journal.read_bytes()))
    except (ValueError, TypeError):
        return {}  # It was cut short itself, before any other file was touched.
    return plan if all(map(is_inside, plan)) else {}


def _is_in_use(journal: Path) -> bool:
    """Whether the process that wrote it is another one, and still running."""
    name = journal.stem.removeprefix(PREFIX)
    try:
        pid = int(name.partition("-")[0])
        running = psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        return running and pid != os.getpid() and _process_name(pid) == name
    except (ValueError, psutil.Error):
        return False


def _process_name(pid: int) -> str:
    return f"{pid}-{psutil.Process(pid).create_time():.0f}"  # An ID alone gets used again.
