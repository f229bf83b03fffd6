"""Change many files in a folder: all of them, or none."""

import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from uuid import uuid4

from coursekit.publish.assets import Files


def swap(folder: Path, new: Files, unwanted: Iterable[str]) -> None:
    """The slow part, which can fill a disk, is done first. Then come renames, which are undone."""
    # Not a temporary directory: on Windows its files would stay readable by their owner alone.
    scratch = folder / f".coursekit-{uuid4().hex}"
    scratch.mkdir(parents=True)
    targets = [folder / name for name in [*new, *unwanted]]
    with ExitStack() as always, ExitStack() as undo:
        always.callback(shutil.rmtree, scratch, ignore_errors=True)
        for at, content in enumerate(new.values()):
            Path(scratch, f"new-{at}").write_bytes(content)
        for at, target in enumerate(targets):
            if target.exists():
                undo.callback(target.rename(Path(scratch, f"old-{at}")).rename, target)
            if at < len(new):
                target.parent.mkdir(parents=True, exist_ok=True)
                undo.callback(Path(scratch, f"new-{at}").rename(target).unlink)
        undo.pop_all()
    for target in targets[len(new) :]:
        with suppress(OSError):  # unless it is now empty
            target.parent.rmdir()
