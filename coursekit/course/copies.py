"""A student's working copies of the lessons and exercises. Their work is never overwritten."""

import itertools
import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from coursekit.course.corrections import is_stamped, is_taken_into, with_work
from coursekit.course.files import (
    notebook_bytes,
    parse_notebook,
    read_notebook,
    without_editor_state,
)
from coursekit.course.working_folder import RECORD
from coursekit.errors import CoursekitError, listing
from coursekit.folders import SHARED, Files, Folder
from coursekit.folders.record import digest

FOLDERS = ("notebooks", "exercises")
ADVICE = "name another: coursekit lab FOLDER"
SPARE = re.compile(r"-(fresh|corrected|earlier)-\d+(?=\.ipynb$)")  # in a copy beside another


class WorkingCopies:
    """`rename`, `withdraw`, `update` and `fresh` choose changes, and `save` writes them all."""

    def __init__(self, originals: Files, path: Path, newer: str = "new release's") -> None:
        self.folder = Folder(path, RECORD, advice=ADVICE)
        self.originals = originals
        self.newer = newer  # what the news calls a file that has changed
        self.copies: Files = {}
        self.corrected: list[str] = []  # the copies that have both corrections and work

    @property
    def as_copied(self) -> dict[str, str]:
        return self.folder.written.get(SHARED, {})

    def rename(self, names: Mapping[str, str]) -> list[str]:
        """Give notebooks their new numbers, work and all. Returns news for the student."""
        moves = {}
        for name in self.as_copied:
            original, spare = SPARE.sub("", name), SPARE.search(name)
            new = names.get(original, original)
            if new != original:
                moves[name] = f"{new.removesuffix('.ipynb')}{spare[0]}.ipynb" if spare else new
        for name in [new for new in moves.values() if self.folder.has(new) and new not in moves]:
            moves[name] = self._spare_name(name, "earlier")
        there = [old for old in moves if self.folder.has(old)]
        news = [f"{old} is now called {PurePosixPath(moves[old]).name}." for old in there]
        if moves:
            self.folder.rename(moves)
        return news

    def withdraw(self, but: Collection[str]) -> list[str]:
        """Remove the notebooks that have left the course, unless they hold work."""
        gone = [
            name
            for name in self.as_copied
            if name.endswith(".ipynb") and not SPARE.search(name)
            if name not in self.originals and name not in but and self._is_untouched(name)
        ]
        replaced = [
            name
            for name in self.as_copied
            if name not in self.originals and _other_form(name) in self.originals
        ]
        for name in gone + list(filter(self.folder.is_ours, replaced)):
            self.folder.claim(name, self.folder.read(name))
            self.folder.give_up(name)
        return [f"Not in the course, and unchanged, so removed: {listing(gone, 4)}."] * bool(gone)

    def update(self) -> list[str]:
        """Copy what is new and bring untouched copies up to date. Returns news for the student.

        Where a file that the student has worked in has changed, the new one goes beside theirs.
        """
        news, added, is_first_time = [], [], not self.as_copied
        for name, original in self.originals.items():
            as_copied, is_there = self.as_copied.get(name), self.folder.has(name)
            if not is_there and not (as_copied and name.endswith(".ipynb")):
                self.copies[name] = original
                added.append(name)
            elif as_copied == digest(original) or self.folder.holds(name, original):
                self.folder.claim(name, original)
            elif self._is_untouched(name) and not self._corrected_copies(name):
                self.folder.claim(name, self.folder.read(name))
                self.copies[name] = original
                news.append(f"{name} is now the {self.newer}. {_after_replacing(name)}")
            else:
                news += self._offer(name)
                self.folder.claim(name, original)  # so that it is offered only once
        return news + [f"New: {listing(added, 6)}."] * bool(added and not is_first_time)

    def fresh(self, lesson: str) -> list[str]:
        """Clean copies of one lesson and its exercises, beside the student's own."""
        stems = {name: Path(name).stem for name in self.originals if name.endswith(".ipynb")}
        wanted = Path(lesson).stem.lstrip("0")
        chosen = [name for name, stem in stems.items() if wanted in _short_names(stem)]
        if not chosen:
            known = listing(sorted(set(stems.values())), most=30)
            raise CoursekitError(
                f"There is no lesson {lesson!r}. Give the number or name of one of {known}."
            )
        return [self._clean_copy(name) for name in chosen]

    def trust(self) -> None:
        try:
            _trust(content for name, content in self.copies.items() if name.endswith(".ipynb"))
        except (OSError, sqlite3.Error) as error:
            raise CoursekitError(
                f"Nothing was written, since Jupyter can't write to its own data folder "
                f"({error}). Make room there, or set JUPYTER_DATA_DIR to another folder."
            ) from error

    def save(self) -> None:
        self.folder.write({SHARED: self.copies}, kept=[SHARED])

    def _offer(self, name: str) -> list[str]:
        """Bring a change to a file that the student has worked in, renamed or deleted."""
        theirs = [*filter(self.folder.has, [name]), *self._corrected_copies(name)]
        if not theirs:
            return [
                f"{name} has changed since you deleted or renamed it. "
                f"For the {self.newer}, add --fresh {PurePosixPath(name).stem}"
            ]
        *others, latest = self._in_use(theirs)
        worked = self._notebook(latest)
        new = parse_notebook(self.originals[name], name) if worked else None
        if not (worked and new and is_stamped(worked) and is_stamped(new)):
            beside = PurePosixPath(self._clean_copy(name))
            return [f"{name} keeps your work. The {self.newer} is {beside.name}."]
        both = with_work(new, worked, PurePosixPath(latest).name)
        if both is None:  # Only the saved outputs differ.
            return []
        copy = self._spare_name(name, "corrected")
        self.copies[copy] = notebook_bytes(both)
        self.corrected.append(copy)
        return [
            f"{name} has been corrected. Carry on in {PurePosixPath(copy).name}, which has the "
            f"corrections and your work. {PurePosixPath(latest).name} is as you left it."
            + "".join(
                f" You have also worked in {PurePosixPath(each).name}: copy that across yourself."
                for each in others
                if not self._is_untouched(each)
            )
        ]

    def _in_use(self, names: list[str]) -> list[str]:
        """The copies whose work no other has taken over. The one last worked in is last."""
        read = {name: self._notebook(name) for name in names}
        notebooks = {name: notebook for name, notebook in read.items() if notebook}
        taken = {
            a
            for a, b in itertools.permutations(notebooks, 2)
            if is_taken_into(notebooks[a], notebooks[b])
        }
        return sorted(
            [name for name in names if name not in taken] or names,
            key=lambda name: (
                not self._is_untouched(name),
                self.folder.place_of(name).lstat().st_mtime,
            ),
        )

    def _corrected_copies(self, name: str) -> list[str]:
        copies = (each for each in self.as_copied if "-corrected-" in each and each != name)
        return [each for each in copies if SPARE.sub("", each) == name and self.folder.has(each)]

    def _notebook(self, name: str) -> NotebookNode | None:
        try:
            return read_notebook(self.folder.place_of(name)) if name.endswith(".ipynb") else None
        except CoursekitError:
            return None

    def _is_untouched(self, name: str) -> bool:
        """JupyterLab saves a notebook that was only opened, and that is not work."""
        if self.folder.is_ours(name):
            return True
        saved = self._notebook(name)
        if saved is None:
            return False
        return digest(notebook_bytes(without_editor_state(saved))) == self.as_copied.get(name)

    def _clean_copy(self, name: str) -> str:
        """A file that equals the release's: theirs if it does, or else one under a spare name."""
        original = self.originals[name]
        for copy in itertools.chain([name], _spare_names(name, "fresh")):
            if not self.folder.has(copy):
                self.copies[copy] = original
            if copy in self.copies or self.folder.holds(copy, original):
                break
        return copy

    def _spare_name(self, name: str, kind: str) -> str:
        """Never one that has been used, so that the highest number is the newest."""
        unused = (each for each in _spare_names(name, kind) if each not in self.as_copied)
        return next(each for each in unused if not self.folder.has(each))


def _other_form(name: str) -> str | None:
    """A set's questions come in its key while it is open, and in a file of their own if not."""
    for own, other in itertools.permutations([".key.py", ".questions.json"]):
        if name.endswith(own):
            return name.removesuffix(own) + other
    return None


def _after_replacing(name: str) -> str:
    if name.startswith("exercises/") and not name.endswith(".ipynb"):
        return (
            "A question's numbers or options may have changed, so check any answers that you have."
        )
    return "You had not changed it."


def _spare_names(name: str, kind: str) -> Iterator[str]:
    path = PurePosixPath(name)
    return (str(path.with_stem(f"{path.stem}-{kind}-{n}")) for n in itertools.count(1))


def _short_names(stem: str) -> set[str]:
    """What a notebook may be called. `04b-regions` is also "4b", and goes with lesson "4"."""
    start, _, words = stem.partition("-")
    names = {name.lstrip("0") for name in (stem, start, re.sub(r"(?<=\d)[a-z]$", "", start))}
    return names | {words} if words and start[:1].isdigit() else names


def _trust(notebooks: Iterable[bytes]) -> None:
    """As `jupyter trust` does. JupyterLab strips the styling from a stranger's saved tables."""
    notary = NotebookNotary()
    for content in notebooks:
        notary.sign(nbformat.reads(content.decode("utf-8"), as_version=4))


def shipped_files(course: Path) -> Files:
    paths = (path for folder in FOLDERS for path in sorted((course / folder).rglob("*")))
    names = (path.relative_to(course) for path in paths if path.is_file())
    return {
        name.as_posix(): (course / name).read_bytes()
        for name in names
        if not any(part.startswith((".", "__")) for part in name.parts)
    }
