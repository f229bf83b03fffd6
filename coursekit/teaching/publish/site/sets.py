"""A course's sets as students get them: blank, renumbered, and closed unless declared open."""

from collections.abc import Collection, Mapping
from pathlib import Path

from coursekit.course.files import notebook_bytes, parse_notebook, read_notebook
from coursekit.errors import CoursekitError
from coursekit.exercises.questions.data_files import files_mentioned, files_needed
from coursekit.exercises.saved.cells import answer_number
from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.exercises.sets import KEY, QuestionSet, load_set
from coursekit.folders import Files, Folder
from coursekit.teaching.homework.student_copy import (
    after_handing_out,
    holds_work,
    not_handed_out,
    student_files,
)
from coursekit.teaching.publish.practice.page import practice_page
from coursekit.teaching.publish.site.downloads import exercise_download, files_handed_out
from coursekit.teaching.publish.syllabus.course import Course, key_beside
from coursekit.teaching.publish.syllabus.renumbering import References


def set_download(references: References) -> tuple[Files, list[str]]:
    """The files of the set that `references` is for, by their sources; and remarks."""
    course, path = references.course, references.path
    questions = _own_questions(course, path)
    is_open = path.stem in course.open_sets
    if questions:
        beside = student_files(questions, closed=not is_open)
        remarks = after_handing_out(questions, beside)
        if is_open:
            remarks.append(f"{path.stem} is open: students can read its key.")
    elif is_open:
        raise CoursekitError(f"{path.stem} cannot be open without its key. Name the solved set.")
    elif path.parent != course.folder / "exercises":
        beside, remarks = _as_it_is(path)
    else:
        files, remarks = exercise_download(course.folder, path.stem)
        beside = {name.removeprefix("exercises/"): content for name, content in files.items()}
    files = {f"exercises/{name}": content for name, content in beside.items()}
    worded = dict(files)
    if course.syllabus and references.source in files:
        blank = references.notebook(parse_notebook(files[references.source], references.source))
        worded[references.source] = notebook_bytes(blank)
        files[references.source] = notebook_bytes(references.relinked(blank))
    is_closed = f"exercises/{path.stem}{QUESTIONS}" in files
    if path.stem in course.homework and not (is_closed or is_open):
        return files, remarks  # Its page would hold the answers.
    page, said = practice_page(course.folder, path.stem, worded, questions if is_open else None)
    return files | page, remarks + said


def require_distinct_data(built: Mapping[str, Files], site: Folder, kept: Collection[str]) -> None:
    """Sets share one folder, so two may not have different files of one name."""
    taken = {name: site.read(name) for name in filter(_is_data, site.files_of(kept))}
    for owner, files in built.items():
        for name in filter(_is_data, files):
            differs = taken.setdefault(name, files[name]) != files[name]
            if differs and owner.startswith("exercises/"):
                raise CoursekitError(
                    f"Nothing was written: {owner} and another set have different files called "
                    f"{Path(name).name}. Rename one or, if they share the file, publish both."
                )


def _is_data(name: str) -> bool:
    return name.startswith("exercises/") and not name.endswith((".ipynb", QUESTIONS))


def _own_questions(course: Course, path: Path) -> QuestionSet | None:
    """The lecturer's set, if this is its source and not a copy that was made for students."""
    key = key_beside(path)
    is_declared = path.stem in (*course.homework, *course.open_sets)
    if not key or (path.parent == course.folder / "exercises" and not is_declared):
        return None
    is_copy = key.name.endswith(KEY) and path.is_file() and not holds_work(path)
    if is_copy:
        raise _keyless(path)
    return load_set(key)


def _keyless(path: Path) -> CoursekitError:
    return CoursekitError(
        f"{path} would not work without its key. "
        "Name the solved set, beside its key, and students get a closed copy."
    )


def _as_it_is(path: Path) -> tuple[Files, list[str]]:
    """A closed hand-out, or a plain notebook such as a project's brief."""
    is_closed = path.with_name(path.stem + QUESTIONS).is_file()
    cells, remarks = read_notebook(path).cells, []
    if is_closed and not holds_work(path):
        recorded = files_handed_out(path)
        names = {path.stem + QUESTIONS, *(name for name in recorded if not name.endswith(KEY))}
    elif is_closed or any(cell.get("outputs") for cell in cells):
        raise CoursekitError(
            f"{path} has been run or worked in, so it may hold answers. Name a blank copy."
        )
    elif any(answer_number(cell) or "open_set(" in cell.source for cell in cells):
        raise _keyless(path)
    else:
        names = set(files_needed(cells, path.parent))
        withheld = files_mentioned(cells, "", path.parent).keys() - names
        remarks = [not_handed_out(path.stem, name) for name in sorted(withheld)]
    files = {name: (path.parent / name).read_bytes() for name in (path.name, *sorted(names))}
    return files, remarks
