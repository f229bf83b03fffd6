"""The sets that a syllabus names, as students get them: blank, renumbered, and with no key."""

from collections.abc import Collection, Mapping
from pathlib import Path

from coursekit.course.files import notebook_bytes, parse_notebook, read_notebook
from coursekit.errors import CoursekitError
from coursekit.exercises.questions.data_files import files_mentioned, files_needed
from coursekit.exercises.saved.cells import answer_number
from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.exercises.sets import KEY, load_set
from coursekit.folders import Files, Folder
from coursekit.teaching.homework.student_copy import (
    after_handing_out,
    holds_work,
    not_handed_out,
    student_files,
)
from coursekit.teaching.publish.practice.page import practice_page
from coursekit.teaching.publish.site.downloads import exercise_download, files_handed_out
from coursekit.teaching.publish.syllabus.renumbering import References


def set_download(references: References) -> tuple[Files, list[str]]:
    """The files of the set that `references` is for, by their sources; and remarks."""
    course, path = references.course, references.path
    is_closed_here = path.stem in course.homework and path.with_name(path.stem + KEY).is_file()
    if path.parent == course.folder / "exercises" and not is_closed_here:
        files, remarks = exercise_download(course.folder, path.stem)
    else:
        beside, remarks = _own_set(path)
        files = {f"exercises/{name}": content for name, content in beside.items()}
    worded = dict(files)
    if course.syllabus and references.source in files:
        blank = references.notebook(parse_notebook(files[references.source], references.source))
        worded[references.source] = notebook_bytes(blank)
        files[references.source] = notebook_bytes(references.relinked(blank))
    if path.stem in course.homework and f"exercises/{path.stem}{QUESTIONS}" not in files:
        return files, remarks  # Only a closed set's page is sure to hold no answer.
    page, said = practice_page(course.folder, path.stem, worded)
    return files | page, remarks + said


def require_distinct_data(built: Mapping[str, Files], site: Folder, kept: Collection[str]) -> None:
    """Sets share one folder, so two may not have different files of one name."""
    seen = {name: site.read(name) for name in site.files_of(kept) if name.startswith("exercises/")}
    for owner, files in built.items():
        for name, content in files.items():
            is_data = name.startswith("exercises/") and not name.endswith((".ipynb", QUESTIONS))
            if (
                is_data
                and seen.setdefault(name, content) != content
                and owner.startswith("exercises/")
            ):
                raise CoursekitError(
                    f"Nothing was written: {owner} and another set have different files called "
                    f"{Path(name).name}. Rename one or, if they share the file, publish both."
                )


def _own_set(path: Path) -> tuple[Files, list[str]]:
    """A solved set goes out closed. A closed hand-out or a plain notebook goes as it is."""
    has_key, is_closed = (path.with_name(path.stem + end).is_file() for end in (KEY, QUESTIONS))
    if has_key and holds_work(path):
        questions = load_set(path)
        return student_files(questions, closed=True), after_handing_out(questions)
    cells, remarks = read_notebook(path).cells, []
    if is_closed and not holds_work(path):
        recorded = files_handed_out(path)
        names = {path.stem + QUESTIONS, *(name for name in recorded if not name.endswith(KEY))}
    elif is_closed or any(cell.get("outputs") for cell in cells):
        raise CoursekitError(
            f"{path} has been run or worked in, so it may hold answers. Name a blank copy."
        )
    elif has_key or any(answer_number(cell) or "open_set(" in cell.source for cell in cells):
        raise CoursekitError(
            f"{path} would not work without its key, which is never published. "
            "Name the solved set, beside its key, and students get a closed copy."
        )
    else:
        names = set(files_needed(cells, path.parent))
        withheld = files_mentioned(cells, "", path.parent).keys() - names
        remarks = [not_handed_out(path.stem, name) for name in sorted(withheld)]
    files = {name: (path.parent / name).read_bytes() for name in (path.name, *sorted(names))}
    return files, remarks
