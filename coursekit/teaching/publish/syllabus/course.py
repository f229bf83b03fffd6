"""The lessons and sets that are being published, and the numbers that students know them by."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.sets import KEY, is_homework, shipped_sets
from coursekit.teaching.publish.syllabus.course_toml import SYLLABUS, Syllabus

CONTENTS = "00-contents"
HOMEWORK, PRACTICE = "Homework", "More practice"
KEY_ENDINGS = (".toml", KEY)
NUMBER = re.compile(r"0*(\d+[a-z]?)(?![^\W_])[-_. ]*")


@dataclass(frozen=True)
class Course:
    """Without a syllabus, every lesson has its own number, and the only `sets` are `extras`."""

    folder: Path
    pages: list[Path]  # the lessons, and the contents if there is one
    passed_over: list[Path]
    syllabus: Syllabus | None = None
    omitted: list[Path] = field(default_factory=list)  # lessons, the shipped ones included
    # Each one's notebook, by its name. A set that is only a key has none on disk.
    sets: dict[str, Path] = field(default_factory=dict)
    homework: list[str] = field(default_factory=list)  # These are among the sets,
    open_sets: list[str] = field(default_factory=list)  # as are those that go out with their keys,
    extras: list[str] = field(default_factory=list)  # and those that only the command has named.
    unchosen_sets: list[str] = field(default_factory=list)  # revision sets that were left out

    @property
    def lessons(self) -> list[Path]:
        return [page for page in self.pages if page.stem != CONTENTS]

    @property
    def cores_only(self) -> bool:
        return bool(self.syllabus and self.syllabus.cores_only)

    @property
    def loose_sets(self) -> list[str]:
        """Those that do not go out with a lesson of their own."""
        tied = {name for lesson in self.lessons for name in self.sets_of(lesson.stem)}
        return [name for name in self.sets if name not in tied]

    def heading_of(self, name: str) -> str:
        """What a set is listed under."""
        return HOMEWORK if name in self.homework else PRACTICE

    def sets_of(self, stem: str) -> list[str]:
        """The sets that go out with a lesson, whether or not it links to them."""
        if not self.syllabus:
            return [stem]
        practice = (name for name in self.sets if name not in self.homework)
        return [name for name in practice if self.lesson_of(name) == stem]

    def lesson_of(self, name: str) -> str | None:
        """The lesson, perhaps omitted, whose name or number a set has. Set 4b is lesson 4's."""
        stems = [page.stem for page in (*self.lessons, *self.omitted)]
        number = number_of(name)
        if name in self.extras:
            return None
        if name in stems:
            return name
        is_own = name in (*self.homework, *self.open_sets) and name not in shipped_sets()
        if is_own or not number:
            return None
        numbers = (number, re.sub(r"\D", "", number))
        return next((stem for each in numbers for stem in stems if number_of(stem) == each), None)

    def set_path(self, name: str) -> Path:
        return self.sets.get(name, self.folder / "exercises" / f"{name}.ipynb")

    def set_at(self, path: Path) -> str | None:
        """The set that a link to this file leads to."""
        name = path.stem
        if name not in self.sets:
            return None
        notebook = self.sets[name]
        places = (
            notebook,
            notebook.with_suffix(".toml"),
            self.folder / "exercises" / notebook.name,
        )
        return name if path in places else None

    def leaves_out(self, path: Path) -> bool:
        """Whether this is a lesson or a set that the syllabus does not choose."""
        if not self.syllabus or path.suffix != ".ipynb" or self.set_at(path):
            return False
        return path in self.omitted or path.parent == self.folder / "exercises"

    def number(self, stem: str) -> str:
        """A lesson's number in this course; "" if it has none."""
        if not self.syllabus or stem == CONTENTS:
            return number_of(stem)
        return next((str(n) for n, page in enumerate(self.lessons, 1) if page.stem == stem), "")

    def set_number(self, name: str) -> str:
        lesson = self.lesson_of(name) or ""
        number = self.number(lesson)
        return number and number + number_of(name).removeprefix(number_of(lesson))

    def given_as(self, source: str) -> str:
        """The path that students get a file under. A notebook's starts with its number here."""
        folder, _, stem = source.removesuffix(".ipynb").partition("/")
        if not (self.syllabus and source.endswith(".ipynb")):
            return source
        if folder == "notebooks" and stem in (lesson.stem for lesson in self.lessons):
            number = self.number(stem)
        elif folder == "exercises" and stem in self.sets and self.lesson_of(stem):
            number = self.set_number(stem)
        else:
            return source
        start = re.sub(r"\d+", lambda digits: digits[0].zfill(2), number)
        return f"{folder}/{'-'.join(filter(None, [start, words_in(stem)])) or stem}.ipynb"

    def choose(self, names: list[str]) -> list[Path]:
        """The lessons with these numbers or names, and the contents. With no names, all."""
        if names and all(stem_of(name) in self.extras for name in names):
            return []
        chosen = {self._find(name) for name in names if stem_of(name) not in self.loose_sets}
        chosen |= {page for page in self.pages if page.stem in (CONTENTS, *map(stem_of, names))}
        return [page for page in self.pages if not names or page in chosen]

    def choose_sets(self, names: list[str], out: Collection[str]) -> list[str]:
        """The sets with these names. With no names, all but the homework that is not yet `out`."""
        if names:
            return [name for name in self.loose_sets if name in map(stem_of, names)]
        return [name for name in self.loose_sets if name in out or name not in self.homework]

    def _find(self, name: str) -> Path:
        """A number may be the one in a file's name, or the one that students see."""
        placed = [page for page in self.lessons if self.number(page.stem) == name.lstrip("0") != ""]
        found = list(dict.fromkeys([*placed, *matching(name, self.pages)]))
        if self.syllabus and placed and len(found) > 1:
            raise CoursekitError(
                f"Lesson {name} of your course is {placed[0].stem}, and {found[1].stem} has that "
                f"number too. Give its name, as in `publish {words_in(placed[0].stem)}`."
            )
        if not found and matching(name, self.omitted):
            raise CoursekitError(f"Lesson {name!r} is not among the lessons in {SYLLABUS}.")
        known = [*self.pages, *(self.sets[each] for each in self.loose_sets)]
        return only_lesson(name, found, known)


def number_of(stem: str) -> str:
    """The number that a lesson's name starts with, such as "2" or "6b"; "" if it has none."""
    start = NUMBER.match(stem)
    return start[1] if start else ""


def words_in(stem: str) -> str:
    """A lesson's name without its number."""
    start = NUMBER.match(stem)
    return stem[start.end() :] if start else stem


def in_order(stem: str) -> list[str]:
    """A sort key under which 9-… comes before 10-…."""
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", stem)]


def stem_of(name: str) -> str:
    """A lesson's or a set's name, from the path of any of its files."""
    return Path(name).name.removesuffix(".ipynb").removesuffix(".toml").removesuffix(KEY)


def key_beside(notebook: Path) -> Path | None:
    """A set's TOML file, or else its key in Python."""
    homework, key = notebook.with_suffix(".toml"), notebook.with_name(notebook.stem + KEY)
    if is_homework(homework):
        return homework
    return key if key.is_file() else None


def matching(name: str, paths: Sequence[Path]) -> list[Path]:
    stem = stem_of(name)
    return [path for path in paths if path.stem == stem] or [
        path
        for path in paths
        if number_of(path.stem) == stem.lstrip("0") != "" or words_in(path.stem) == stem != ""
    ]


def only_lesson(name: str, found: Sequence[Path], known: Sequence[Path]) -> Path:
    if len(found) != 1:
        stems = listing((path.stem for path in found or known), most=30)
        problem = "Several lessons are numbered" if found else "There is no lesson"
        raise CoursekitError(f"{problem} {name!r}. Name one of {stems}.")
    return found[0]
