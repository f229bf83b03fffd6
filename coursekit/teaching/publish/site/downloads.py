"""The notebooks that the site offers, and the solutions that it must not."""

import copy
import json
from base64 import b64encode
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from coursekit.course.files import read_notebook
from coursekit.course.refresh import tidy
from coursekit.course.shipped import shipped_course
from coursekit.exercises.saved.cells import answer_number
from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.exercises.sets import KEY, is_homework
from coursekit.folders import Files
from coursekit.folders.privacy import HAND_OUT_RECORD
from coursekit.folders.record import read_record
from coursekit.teaching.homework.student_copy import holds_work
from coursekit.teaching.publish.lessons.kernel_extension import FILM, LABELS

DOWNLOADS = ("notebooks/", "exercises/", "files/")


def saving_script(name: str, content: bytes) -> Files:
    """The twin of a download, by which download.js saves it from a site on disk."""
    script = f'saveFile({json.dumps(Path(name).name)}, "{b64encode(content).decode()}");\n'
    return {f"assets/downloads/{name}.js": script.encode()}


def lesson_download(path: Path, notebook: NotebookNode) -> Files:
    """The lesson with the outputs that it has just given, less the frames and any warnings."""
    notebook = tidy(copy.deepcopy(notebook))
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            for kind in (FILM, LABELS):
                output.get("data", {}).pop(kind, None)
            output.get("traceback", []).clear()
            if output.get("name") == "stderr":
                cell.outputs.remove(output)
    return {f"notebooks/{path.name}": nbformat.writes(notebook).encode()}


def unpublished_data(path: Path, notebook: NotebookNode, files: Files) -> list[str]:
    """Remarks on files that a lesson's code names. They may be private, so none goes unasked."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return [
        f"{path.name} uses {beside.name}, which is not published. To offer it, link to it."
        for beside in sorted(path.parent.glob("[!.]*.*"))
        if beside.name in code and f"notebooks/{beside.name}" not in files
    ]


def exercise_download(course: Path, stem: str) -> tuple[Files, list[str]]:
    """A set, blank and with all that it needs except a key; and remarks on what was left out."""
    name = f"exercises/{stem}.ipynb"
    source, remarks = course / name, []
    if not source.is_file():
        return {}, []
    if _may_hold_answers(source):
        source = shipped_course() / name
        if not source.is_file() or _may_hold_answers(source):
            return {}, [f"{name} has been worked in, so it is not published."]
        remarks.append(f"{name} has been worked in, so the course's blank copy is published.")
    files = {name: source.read_bytes()}
    closed = course / "exercises" / (stem + QUESTIONS)
    if closed.is_file():
        files[f"exercises/{stem}{QUESTIONS}"] = closed.read_bytes()
    elif (course / "exercises" / (stem + KEY)).is_file():
        remarks.append(
            f"{name} needs {stem}{KEY}, which holds the answers and is not published. "
            "Give it out yourself, or make the set with `coursekit exercises --closed`."
        )
        return files, remarks  # The key's data may hold answers too.
    for data in files_handed_out(source):
        if not data.endswith((".ipynb", QUESTIONS, KEY)):
            files[f"{name.rpartition('/')[0]}/{data}"] = (source.parent / data).read_bytes()
    return files, remarks


def files_handed_out(blank: Path) -> list[str]:
    """What `coursekit exercises` wrote, and listed, along with a set's blank copy."""
    names = read_record(blank.parent, HAND_OUT_RECORD).written.get(blank.stem, {})
    return sorted(name for name in names if (blank.parent / name).is_file())


def is_copy_of_answers(path: Path) -> bool:
    """Whether a file is a key or a worked set, whatever it has been called."""
    if path.suffix == ".py":
        return b"@question(" in path.read_bytes()
    if path.suffix == ".toml":
        return is_homework(path)
    is_a_set = path.suffix == ".ipynb" and any(map(answer_number, read_notebook(path).cells))
    return is_a_set and holds_work(path)


def _may_hold_answers(path: Path) -> bool:
    cells = read_notebook(path).cells
    is_a_set = any(answer_number(cell) for cell in cells)
    return holds_work(path) if is_a_set else any(cell.get("outputs") for cell in cells)


def solutions(course: Path, stem: str) -> Files:
    """The solved set and its key: the course folder's own, or else those that were shipped."""
    for folder in (course / "solutions", shipped_course() / "solutions"):
        pair = list(filter(Path.is_file, [folder / f"{stem}.ipynb", folder / f"{stem}{KEY}"]))
        if pair:
            return {f"solutions/{path.name}": path.read_bytes() for path in pair}
    return {}
