"""The lessons and sets that are being published, and the numbers that students know them by."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from coursekit.course.files import read_notebook
from coursekit.course.shipped import shipped_course
from coursekit.errors import CoursekitError, listing
from coursekit.exercises.sets import KEY, shipped_sets
from coursekit.teaching.publish.syllabus.course_toml import SYLLABUS, Syllabus, read_syllabus

CONTENTS = "00-contents"
# Drafts, the spare copies that `coursekit lab` makes, and those that Jupyter makes.
NOT_A_LESSON = re.compile(r"_.*|.*-fresh-\d+|.*-Copy\d+|Untitled\d*")
NUMBER = re.compile(r"0*(\d+[a-z]?)(?![^\W_])[-_. ]*")


@dataclass(frozen=True)
class Course:
    """Without a syllabus, every lesson has its own number, and the later fields are empty."""

    folder: Path
    pages: list[Path]  # the lessons, and the contents if there is one
    passed_over: list[Path]
    syllabus: Syllabus | None = None
    omitted: list[Path] = field(default_factory=list)  # lessons, the shipped ones included
    sets: dict[str, Path] = field(default_factory=dict)  # each one's notebook, by its name
    homework: list[str] = field(default_factory=list)  # These are among the sets.

    @property
    def lessons(self) -> list[Path]:
        return [page for page in self.pages if page.stem != CONTENTS]

    @property
    def loose_sets(self) -> list[str]:
        """Those that do not go out with a lesson of their own."""
        tied = {name for lesson in self.lessons for name in self.sets_of(lesson.stem)}
        return [name for name in self.sets if name not in tied]

    def sets_of(self, stem: str) -> list[str]:
        """The sets that go out with a lesson, whether or not it links to them."""
        if not self.syllabus:
            return [stem]
        practice = (name for name in self.sets if name not in self.homework)
        return [name for name in practice if self.lesson_of(name) == stem]

    def lesson_of(self, name: str) -> str | None:
        """The lesson, perhaps omitted, whose name or number a set has. Set 4b is lesson 4's."""
        stems, number = [page.stem for page in (*self.lessons, *self.omitted)], number_of(name)
        if name in stems:
            return name
        if not number or (name in self.homework and name not in shipped_sets()):
            return None
        numbers = (number, re.sub(r"\D", "", number))
        return next((stem for each in numbers for stem in stems if number_of(stem) == each), None)

    def set_path(self, name: str) -> Path:
        return self.sets.get(name, self.folder / "exercises" / f"{name}.ipynb")

    def set_at(self, path: Path) -> str | None:
        """The set that a link to this file leads to."""
        in_exercises = self.folder / "exercises" / f"{path.stem}.ipynb"
        is_set = path.stem in self.sets and path in (self.sets[path.stem], in_exercises)
        return path.stem if is_set else None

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
        chosen = {self._find(name) for name in names if _stem(name) not in self.loose_sets}
        chosen |= {page for page in self.pages if page.stem in (CONTENTS, *map(_stem, names))}
        return [page for page in self.pages if not names or page in chosen]

    def choose_sets(self, names: list[str]) -> list[str]:
        return [name for name in self.loose_sets if not names or name in map(_stem, names)]

    def _find(self, name: str) -> Path:
        """A number may be the one in a file's name, or the one that students see."""
        placed = [page for page in self.lessons if self.number(page.stem) == name.lstrip("0") != ""]
        found = list(dict.fromkeys([*placed, *_matching(name, self.pages)]))
        if self.syllabus and placed and len(found) > 1:
            raise CoursekitError(
                f"Lesson {name} of your course is {placed[0].stem}, and {found[1].stem} has that "
                f"number too. Give its name, as in `publish {words_in(placed[0].stem)}`."
            )
        if not found and _matching(name, self.omitted):
            raise CoursekitError(f"Lesson {name!r} is not among the lessons in {SYLLABUS}.")
        known = [*self.pages, *(self.sets[each] for each in self.loose_sets)]
        return _only(name, found, known)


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


def find_course(here: Path) -> Course:
    """The course in a folder, or around it if it is the course's notebooks/."""
    folder = here.parent if here.name == "notebooks" and not (here / "notebooks").is_dir() else here
    pages = _notebooks(folder / "notebooks")
    if all(page.stem == CONTENTS for page in pages):
        raise CoursekitError(
            f"There are no lessons in {folder / 'notebooks'}. Change to the course's folder: "
            "a clone, or the one that `coursekit lab` made."
        )
    others = sorted(set((folder / "notebooks").glob("[!.]*.ipynb")) - set(pages))
    course, syllabus = Course(folder, pages, others), read_syllabus(folder)
    try:
        return _with_sets(_with_lessons(course, syllabus), syllabus) if syllabus else course
    except CoursekitError as fault:
        raise CoursekitError(f"In {SYLLABUS}: {fault}") from fault


def _with_lessons(course: Course, syllabus: Syllabus) -> Course:
    chosen = there = course.lessons
    if syllabus.lessons is not None:
        chosen = [_only(name, _matching(name, there), there) for name in syllabus.lessons]
    if not chosen:
        raise CoursekitError("The list of lessons is empty.")
    _refuse_repeats(chosen)
    shipped = [
        course.folder / "notebooks" / path.name
        for path in _notebooks(shipped_course() / "notebooks")
        if path.stem != CONTENTS
    ]
    # A shipped lesson may refer to another that the lecturer has deleted.
    known = dict.fromkeys([*there, *shipped] if set(there) & set(shipped) else there)
    contents = [page for page in course.pages if page.stem == CONTENTS]
    omitted = [path for path in known if path not in chosen]
    return Course(course.folder, [*contents, *chosen], [], syllabus, omitted)


def _with_sets(course: Course, syllabus: Syllabus) -> Course:
    there = _notebooks(course.folder / "exercises")
    homework = [_find_set(course.folder, name) for name in syllabus.homework]
    if syllabus.sets is not None:
        practice = [_find_set(course.folder, name) for name in syllabus.sets]
    else:
        stems = [lesson.stem for lesson in course.lessons]
        text = "\n".join(cell.source for it in course.lessons for cell in read_notebook(it).cells)
        practice = [
            path
            for path in there
            if path.stem not in (each.stem for each in homework)
            if (lesson := course.lesson_of(path.stem)) in stems
            or (not lesson and any(f"/{name}" in text for name in (path.name, quote(path.name))))
        ]
    _refuse_repeats([*homework, *practice])
    sets = {path.stem: path for path in (*homework, *practice)}
    return replace(course, sets=sets, homework=[path.stem for path in homework])


def _find_set(folder: Path, name: str) -> Path:
    """By its path in the course folder, or by its name or number in exercises/ or homework/."""
    written = Path(name.replace("\\", "/"))
    if len(written.parts) > 1:
        path = (folder / written.parent / f"{_stem(written.name)}.ipynb").resolve()
        if not path.is_file():
            raise CoursekitError(f"There is no {path}.")
        return path
    there = [*_notebooks(folder / "exercises"), *_notebooks(folder / "homework")]
    found = _matching(name, there)
    if len(found) > 1:
        paths = listing(path.relative_to(folder).with_suffix("").as_posix() for path in found)
        raise CoursekitError(f"Several sets are called {name!r}. Name one of {paths}.")
    if not found:
        raise CoursekitError(
            f"There is no set {name!r} in exercises/ or homework/. "
            f'For one elsewhere, give its folder too, as in "quiz/{_stem(name)}".'
        )
    return found[0]


def _notebooks(folder: Path) -> list[Path]:
    paths = sorted(folder.glob("[!.]*.ipynb"), key=lambda path: in_order(path.stem))
    return [path for path in paths if not NOT_A_LESSON.fullmatch(path.stem)]


def _stem(name: str) -> str:
    return Path(name).name.removesuffix(".ipynb").removesuffix(KEY)


def _matching(name: str, paths: Sequence[Path]) -> list[Path]:
    stem = _stem(name)
    return [path for path in paths if path.stem == stem] or [
        path
        for path in paths
        if number_of(path.stem) == stem.lstrip("0") != "" or words_in(path.stem) == stem != ""
    ]


def _only(name: str, found: Sequence[Path], known: Sequence[Path]) -> Path:
    if len(found) != 1:
        stems = listing((path.stem for path in found or known), most=30)
        problem = "Several lessons are numbered" if found else "There is no lesson"
        raise CoursekitError(f"{problem} {name!r}. Name one of {stems}.")
    return found[0]


def _refuse_repeats(paths: list[Path]) -> None:
    stems = [path.stem.casefold() for path in paths]
    for path in paths:
        if stems.count(path.stem.casefold()) > 1:
            raise CoursekitError(f"{path.stem!r} is listed twice.")
