"""Save a notebook's outputs so that the same source always gives the same file."""

import hashlib
import sys
import tempfile
from collections import Counter
from html import escape
from pathlib import Path

from nbformat import NotebookNode

from coursekit.course.execute import cell_name, execute
from coursekit.course.files import notebook_bytes, read_notebook, without_editor_state
from coursekit.errors import CoursekitError
from coursekit.folders import SHARED, Folder
from coursekit_jupyter import STILL, WIDGET_VIEW


def refresh_notebook(path: Path) -> bool:
    """Run a notebook and save its outputs; say whether it changed. On failure it is untouched."""
    file = path.resolve()
    folder = Folder(file.parent, advice="refresh a copy")
    saved = read_notebook(path)
    before = path.read_bytes()
    notebook = execute(saved, path)
    _refuse_local_outputs(notebook, path)
    after = notebook_bytes(tidy(notebook))
    if not folder.holds(file.name, before):
        raise CoursekitError(f"{path} was edited while it ran, so it is left alone. Try again.")
    folder.claim(file.name, before)
    folder.write({SHARED: {file.name: after}})
    return after != before


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Strip, in place, whatever depends on the run, the editor or the machine."""
    notebook.nbformat_minor = 5  # the first to have cell ids
    without_editor_state(notebook).metadata.pop("jupytext", None)
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]
        if cell.metadata.get("slideshow", {}).get("slide_type") == "-":
            cell.metadata.slideshow.slide_type = ""  # jupyterlab-deck never shows a "-" cell
        for output in cell.get("outputs", []):
            _tidy_output(output, cell.metadata.get("alt"))
    return notebook


def _tidy_output(output: NotebookNode, alt: str | None) -> None:
    shown = output.get("data", {})
    output.get("metadata", {}).pop("coursekit", None)  # when an exercise's answer was checked
    # Without its kernel, a widget's view shows "model not found" and hides the picture.
    shown.pop(WIDGET_VIEW, None)
    if alt and "image/png" in shown:
        output.metadata.setdefault("image/png", {})
        output.metadata["image/png"]["alt"] = alt
        if shown.get("text/html", "").startswith(STILL):
            rest = shown["text/html"].removeprefix(STILL).partition('"')[2]
            shown["text/html"] = f'{STILL}{escape(alt)}"{rest}'


def _refuse_local_outputs(notebook: NotebookNode, path: Path) -> None:
    folders = [path.resolve().parent, Path.home(), Path(sys.prefix), Path(tempfile.gettempdir())]
    for index, cell in enumerate(notebook.cells):
        for output in cell.get("outputs", []):
            text = output.get("text") or output.get("data", {}).get("text/plain", "")
            if output.get("name") == "stderr":
                problem = "gave a warning. Mend its cause"
            elif any(form in text for f in folders if f.name for form in (str(f), f.as_posix())):
                problem = "shows a path on this machine. Show only the file's name"
            else:
                continue
            raise CoursekitError(f"{cell_name(path, notebook, index)} {problem}:\n{text.strip()}")
