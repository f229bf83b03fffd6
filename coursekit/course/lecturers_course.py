"""A working folder that follows a lecturer's site. It keeps the last whole course that it saw."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from coursekit.course import sites
from coursekit.course.catalogue import (
    CATALOGUE,
    MOST_CATALOGUE_BYTES,
    Catalogue,
    Entry,
    read_catalogue,
)
from coursekit.course.copies import ADVICE, WorkingCopies
from coursekit.course.corrections import stamped
from coursekit.course.files import notebook_bytes, parse_notebook, without_editor_state
from coursekit.errors import CoursekitError
from coursekit.folders import SHARED, Files, Folder
from coursekit.folders.record import digest

KEPT = ".coursekit/site"  # the site's catalogue, each of its files under its digest, and SOURCE
SOURCE = "source.json"  # where the site is, and the name that each of its files was last given
NAMED_SECONDS, REMEMBERED_SECONDS = 600, 60


def has_lecturers_course(folder: Path) -> bool:
    return (folder / KEPT).is_dir()


@contextmanager
def lecturers_copies(folder: Path, named: str | None) -> Iterator[tuple[WorkingCopies, list[str]]]:
    """The copies to make from the site that is `named`, or else remembered; and the news.

    Save them inside the block. If that fails, the folder forgets that it saw this course.
    """
    if (folder / "course.toml").exists():
        raise CoursekitError(f"{folder} holds a course's sources. Name another folder.")
    kept = Folder(folder / KEPT, "record.json", advice=ADVICE)
    remembered, names, last = _remembered(kept)
    source = sites.located(named) if named else remembered
    if not source:
        raise CoursekitError(f"{folder} has lost the address of its course. Give --from again.")
    news = []
    try:
        catalogue, contents = _fetch(source, kept, NAMED_SECONDS if named else REMEMBERED_SECONDS)
        if last and source != remembered:
            _require_sequel(last, catalogue, folder)
        originals = _originals(catalogue, contents)
    except CoursekitError as fault:
        if not last or source != remembered:
            raise CoursekitError(f"Cannot get the course from {source}. {fault}") from fault
        news.append(f"Cannot look for updates at {source}. {fault} You have the course as it was.")
        catalogue = last
        contents = {it.sha256: kept.read(it.sha256) for it in last.files if kept.is_ours(it.sha256)}
        originals = _originals(catalogue, contents)

    work = WorkingCopies(originals, folder, "lecturer's new version")
    now = {entry.source: entry.name for entry in catalogue.files}
    # A folder that began with the shipped course has its files under the lecturer's names.
    names |= {own: own for own in now if own not in names and own not in names.values()}
    state = json.dumps({"source": source, "names": names | now}, indent=1).encode()
    files = contents | {CATALOGUE: catalogue.saved(), SOURCE: state}
    for name in filter(kept.has, files):
        kept.claim(name, kept.read(name))  # Nothing here is the student's.
    news += work.rename({names[own]: name for own, name in now.items() if own in names})
    news += work.withdraw(but={*now.values(), *(names.get(own, "") for own in catalogue.to_come)})
    with kept.writing({SHARED: files}):
        yield work, news


def _remembered(kept: Folder) -> tuple[str, dict[str, str], Catalogue | None]:
    source, names, last = "", {}, None
    with suppress(OSError, ValueError, LookupError, TypeError):
        state = json.loads(kept.read(SOURCE))
        source, names = state["source"], dict(state["names"])
        last = read_catalogue(kept.read(CATALOGUE))
    return source, names, last


def _fetch(source: str, kept: Folder, seconds: float) -> tuple[Catalogue, Files]:
    """The site's catalogue, and its files by digest. Only those that have changed are read."""
    with sites.opened(source, seconds) as read:
        catalogue = read_catalogue(read(CATALOGUE, MOST_CATALOGUE_BYTES))

        def content_of(entry: Entry) -> bytes:
            is_kept = kept.is_ours(entry.sha256)
            content = kept.read(entry.sha256) if is_kept else read(entry.path, entry.size)
            if (len(content), digest(content)) != (entry.size, entry.sha256):
                raise CoursekitError(
                    f"Its {entry.path} is not the one that was published. "
                    "If the site is being uploaded, try again in a few minutes."
                )
            return content

        return catalogue, {entry.sha256: content_of(entry) for entry in catalogue.files}


def _require_sequel(last: Catalogue, new: Catalogue, folder: Path) -> None:
    """A course may move, as it does with each week's zip. It may not become another, or go back."""
    if new.title != last.title:
        raise CoursekitError(
            f"It is {new.title!r}, and {folder} holds {last.title!r}. Name another folder. "
            f"If it is the same course under a new name, first delete {folder / KEPT / CATALOGUE}."
        )
    if new.published < last.published:
        raise CoursekitError("It is older than the course that you have. Give the newest.")


def _originals(catalogue: Catalogue, contents: Mapping[str, bytes]) -> Files:
    files = {it.name: contents[it.sha256] for it in catalogue.files if it.sha256 in contents}
    for name, content in files.items():
        if name.endswith(".ipynb"):
            try:
                notebook = without_editor_state(parse_notebook(content, name))
                files[name] = notebook_bytes(stamped(notebook))
            except (ValueError, AttributeError, LookupError, TypeError) as error:
                raise CoursekitError(f"Its {name} is not a whole Jupyter notebook.") from error
    return files
