"""The folder that a hand-out or an export is written in. Several sets may share one."""

from collections.abc import Mapping
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.exercises.sets import KEY
from coursekit.folders import SHARED, Files, Folder, Stale
from coursekit.teaching.homework.student_copy import holds_work


def out_folder(path: Path, platform: str = "exercises") -> Folder:
    """Each platform has its own record, so that its files are never stale to another."""
    return Folder(path, f".coursekit/{platform}.json")


def write_copies(folder: Folder, sets: Mapping[str, Files]) -> Stale:
    """Write each set's files, unless that would lose work, give a key away or spoil another set."""
    others = [owner for owner in folder.written if owner not in (SHARED, *sets)]
    needed = folder.files_of(others)
    built = {}
    for owner, files in sets.items():
        for name, content in files.items():
            _refuse_twin(folder, name)
            if name in needed and not folder.holds(name, content):
                raise _refusal(f"another set uses a different {folder.path / name}")
        _claim_blank_copy(folder, owner, files)
        # A data file that is there already may be the lecturer's only copy, so it stays theirs.
        built[owner] = {
            name: content
            for name, content in files.items()
            if folder.is_ours(name) or not folder.holds(name, content)
        }
    return folder.write(built, kept=others)


def _refuse_twin(folder: Folder, name: str) -> None:
    """An open set's key must not stay beside a closed copy, nor the other way round."""
    for own, other, kind in [(KEY, QUESTIONS, "a closed"), (QUESTIONS, KEY, "an open")]:
        if name.endswith(own) and folder.has(twin := name.removesuffix(own) + other):
            raise _refusal(f"{folder.path / twin} is there, from {kind} copy")


def _claim_blank_copy(folder: Folder, stem: str, files: Files) -> None:
    """A blank notebook vouches for itself, as it must in a fresh clone or from release 0.1."""
    name = next(name for name in files if Path(name).name == f"{stem}.ipynb")
    if not folder.has(name) or folder.is_ours(name):
        return
    if not folder.holds(name, files[name]) and not _is_blank(folder.path / name):
        raise _refusal(f"{folder.path / name} has work in it, or is not a blank copy")
    folder.claim(name, folder.read(name))
    for companion in (name.removesuffix(".ipynb") + end for end in (KEY, QUESTIONS)):
        if stem not in folder.written and companion in files and folder.has(companion):
            folder.claim(companion, folder.read(companion))


def _is_blank(notebook: Path) -> bool:
    try:
        return not holds_work(notebook)
    except CoursekitError:  # It is no notebook at all.
        return False


def _refusal(problem: str) -> CoursekitError:
    return CoursekitError(f"Nothing was written: {problem}. Move it, or choose another --out.")
