"""Find the lessons and sets that a folder, its course.toml and the command's arguments name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from coursekit.course.files import read_notebook
from coursekit.course.shipped import shipped_course
from coursekit.errors import CoursekitError, listing
from coursekit.exercises.sets import sets_in
from coursekit.teaching.publish.syllabus.course import (
    CONTENTS,
    KEY_ENDINGS,
    Course,
    in_order,
    key_beside,
    matching,
    only_lesson,
    stem_of,
)
from coursekit.teaching.publish.syllabus.course_toml import SYLLABUS, Syllabus, read_syllabus
from coursekit.teaching.publish.syllabus.renumbering import References

# Drafts, the spare copies that `coursekit lab` makes, and those that Jupyter makes.
NOT_A_LESSON = re.compile(r"_.*|.*-fresh-\d+|.*-Copy\d+|Untitled\d*")


def find_course(
    here: Path, names: Sequence[str] = (), is_open: bool = False, may_be_empty: bool = False
) -> Course:
    """The course in a folder, or around it if it is the course's notebooks/.

    Any of the `names` that is the path of some other set adds that set, closed unless `is_open`.
    """
    folder = here.parent if here.name == "notebooks" and not (here / "notebooks").is_dir() else here
    pages = _notebooks(folder / "notebooks")
    others = sorted(set((folder / "notebooks").glob("[!.]*.ipynb")) - set(pages))
    course = Course(folder, pages, others)
    syllabus = read_syllabus(folder)
    if syllabus:
        try:
            course = _with_sets(_with_lessons(course, syllabus), syllabus)
        except CoursekitError as fault:
            raise CoursekitError(f"In {SYLLABUS}: {fault}") from fault
    course = _with_extras(course, _extra_sets(course, here, names), is_open)
    if is_open:
        _require_one_set(course, names)
    if not (course.lessons or course.sets or may_be_empty):
        raise CoursekitError(
            f"There are no lessons in {folder / 'notebooks'}. Change to the course's folder: "
            "a clone, or the one that `coursekit lab` made. Or name a set, as in quiz/hw1.toml."
        )
    return course


def _extra_sets(course: Course, here: Path, names: Sequence[str]) -> list[Path]:
    lessons = [page.stem for page in (*course.pages, *course.omitted)]
    extras = []
    for name in names:
        notebook = _notebook_for(here, name)
        stem, is_key = notebook.stem, name.endswith(KEY_ENDINGS)
        is_known = stem in lessons or stem in course.sets
        if is_key and not (here / Path(name).expanduser()).is_file():
            raise CoursekitError(f"There is no {name}.")
        if is_key and not key_beside(notebook):
            raise CoursekitError(f"{name} is not a set. `coursekit homework` writes one.")
        if is_key and is_known and course.sets.get(stem) != notebook:
            raise CoursekitError(f"The course has another {stem} already. Rename {name}.")
        is_among_lessons = notebook.parent == course.folder / "notebooks" and not is_key
        if _is_set(notebook) and not (is_known or is_among_lessons):
            extras.append(notebook)
    return list(dict.fromkeys(extras))


def _with_extras(course: Course, extras: list[Path], is_open: bool) -> Course:
    if is_open and not extras:
        raise CoursekitError(
            f"--open is for a set that you name by its path. For one that is in {SYLLABUS}, "
            'add a line there such as: open = ["quiz/hw1"]'
        )
    _refuse_repeats([*course.sets.values(), *extras])
    names = [path.stem for path in extras]
    return replace(
        course,
        sets=course.sets | dict(zip(names, extras, strict=True)),
        homework=course.homework + ([] if is_open else names),
        open_sets=course.open_sets + (names if is_open else []),
        extras=names,
    )


def _require_one_set(course: Course, names: Sequence[str]) -> None:
    """Last week's answers often go out with this week's homework, whose key must stay behind."""
    own = [*course.homework, *course.extras]
    named = list(dict.fromkeys(stem for stem in map(stem_of, names) if stem in own))
    if len(named) > 1:
        raise CoursekitError(
            f"Nothing was published: --open gives away a set's answers, and you named "
            f"{listing(named)}. Open one set at a time, and publish the rest without --open."
        )


def _with_lessons(course: Course, syllabus: Syllabus) -> Course:
    chosen = there = course.lessons
    if syllabus.lessons is not None:
        chosen = [only_lesson(name, matching(name, there), there) for name in syllabus.lessons]
    if there and not chosen:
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
    homework = [_find_set(course.folder, name) for name in syllabus.homework]
    opened = [_find_set(course.folder, name) for name in syllabus.open]
    unchosen: list[str] = []
    if syllabus.sets is None:
        practice, unchosen = _usual_sets(course, but=[path.stem for path in homework + opened])
    else:
        practice = [_find_set(course.folder, name) for name in syllabus.sets]
    chosen = homework + practice
    chosen += [path for path in opened if path not in chosen]
    _refuse_repeats(chosen)
    return replace(
        course,
        sets={path.stem: path for path in chosen},
        homework=[path.stem for path in homework],
        open_sets=[path.stem for path in opened],
        unchosen_sets=unchosen,
    )


def _usual_sets(course: Course, but: list[str]) -> tuple[list[Path], list[str]]:
    """The lessons' own sets and the revision sets that suit them; and the other revision sets."""
    stems = [lesson.stem for lesson in course.lessons]
    text = "\n".join(cell.source for it in course.lessons for cell in read_notebook(it).cells)
    chosen, unchosen = [], []
    for path in _notebooks(course.folder / "exercises"):
        lesson = course.lesson_of(path.stem)
        if path.stem in but or (lesson and lesson not in stems):
            continue
        is_linked = f"/{path.name}" in text or f"/{quote(path.name)}" in text
        if lesson or (is_linked and not _draws_on_omitted_lesson(course, path)):
            chosen.append(path)
        else:
            unchosen.append(path.stem)
    return chosen, unchosen


def _draws_on_omitted_lesson(course: Course, path: Path) -> bool:
    references = References(course, path)
    for cell in read_notebook(path).cells:
        references.markdown(cell.source)
    return any(f"notebooks/{it.name}" in references.referred_to for it in course.omitted)


def _find_set(folder: Path, name: str) -> Path:
    """By its path in the course folder, or by its name or number in exercises/ or homework/."""
    path = _notebook_for(folder, name)
    is_beside_syllabus = name.endswith(KEY_ENDINGS) and (folder / name).is_file()
    if "/" in name or "\\" in name or is_beside_syllabus:
        if not _is_set(path):
            raise CoursekitError(f"There is no {path}, and no key or TOML file of that name.")
        return path
    there = [*_notebooks(folder / "exercises"), *_notebooks(folder / "homework")]
    keys = sets_in(folder / "homework")
    there = list(dict.fromkeys([*there, *(_notebook_for(key.parent, key.name) for key in keys)]))
    found = matching(name, there)
    if len(found) > 1:
        paths = listing(path.relative_to(folder).with_suffix("").as_posix() for path in found)
        raise CoursekitError(f"Several sets are called {name!r}. Name one of {paths}.")
    if not found:
        raise CoursekitError(
            f"There is no set {name!r} in exercises/ or homework/. "
            f'For one elsewhere, give its folder too, as in "quiz/{stem_of(name)}".'
        )
    return found[0]


def _notebook_for(folder: Path, name: str) -> Path:
    written = Path(name.replace("\\", "/")).expanduser()
    return (folder / written.parent).resolve() / f"{stem_of(written.name)}.ipynb"


def _is_set(notebook: Path) -> bool:
    return notebook.is_file() or key_beside(notebook) is not None


def _notebooks(folder: Path) -> list[Path]:
    paths = sorted(folder.glob("[!.]*.ipynb"), key=lambda path: in_order(path.stem))
    return [path for path in paths if not NOT_A_LESSON.fullmatch(path.stem)]


def _refuse_repeats(paths: list[Path]) -> None:
    stems = [path.stem.casefold() for path in paths]
    for path in paths:
        if stems.count(path.stem.casefold()) > 1:
            raise CoursekitError(f"{path.stem!r} is listed twice.")
