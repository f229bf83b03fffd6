"""A student's working copies of the lessons and exercises. Their work is never overwritten."""

import hashlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from nbformat.sign import NotebookNotary

from coursekit.course.files import read_notebook, write_whole
from coursekit.errors import CoursekitError, listing

FOLDERS = ("notebooks", "exercises")
# The digest of each file as it was handed out. It tells a student's changes from a new release's.
RECORD = Path(".coursekit", "copies.json")


def hand_out(course: Path, folder: Path) -> list[str]:
    """Copy what is missing and bring untouched copies up to date. Returns news for the student.

    Where a new release changes a file that the student has worked in, it goes beside theirs.
    """
    record = _read_record(folder)
    news = []
    for name in _files(course):
        original, copy = course / name, folder / name
        released = _digest(original)
        handed_out = record.get(name, released)
        if not copy.exists():
            _copy(original, copy)
        elif released != handed_out and _digest(copy) == handed_out:
            _copy(original, copy)
            news.append(f"{name} is now the new release's. You had not changed it.")
        elif released != handed_out:
            beside = _clean_copy(original, copy)
            news.append(f"{name} keeps your work. The new release's is {beside.name}.")
        record[name] = released
    write_whole(folder / RECORD, json.dumps(record, indent=1).encode("utf-8"))
    return news


def fresh_copies(course: Path, folder: Path, lesson: str) -> list[Path]:
    """Clean copies of one lesson and its exercises, beside the student's own."""
    notebooks = [Path(name) for name in _files(course) if name.endswith(".ipynb")]
    wanted = Path(lesson).stem.zfill(2)
    chosen = [name for name in notebooks if wanted in (name.stem, name.stem.partition("-")[0])]
    if not chosen:
        stems = sorted({name.stem for name in notebooks})
        raise CoursekitError(
            f"There is no lesson {lesson!r}. Give the number of one of {listing(stems, most=20)}."
        )
    return [_clean_copy(course / name, folder / name) for name in chosen]


def _files(course: Path) -> Iterator[str]:
    for folder in FOLDERS:
        for path in sorted((course / folder).rglob("*")):
            name = path.relative_to(course)
            if path.is_file() and not any(part.startswith((".", "__")) for part in name.parts):
                yield name.as_posix()


def _clean_copy(original: Path, theirs: Path) -> Path:
    """A file that equals the original: theirs if it does, or else one under a spare name."""
    copy, number = theirs, itertools.count(1)
    while copy.exists() and _digest(copy) != _digest(original):
        copy = theirs.with_stem(f"{theirs.stem}-fresh-{next(number)}")
    if not copy.exists():
        _copy(original, copy)
    return copy


def _copy(original: Path, copy: Path) -> None:
    write_whole(copy, original.read_bytes())
    if original.suffix == ".ipynb":
        # As `jupyter trust` does. JupyterLab strips the styling from a stranger's saved tables.
        NotebookNotary().sign(read_notebook(original))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_text(encoding="utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        return {}  # With no record, every file that is there counts as the student's work.
