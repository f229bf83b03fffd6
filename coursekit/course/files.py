"""The course's notebooks, as files."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode, ValidationError

from coursekit.course.kernel import KERNELSPEC
from coursekit.errors import CoursekitError

OWN_PROGRESS = "own-progress"  # Tags a cell whose output is its reader's, and is no work.
EDITOR_STATE = {
    *("execution", "collapsed", "scrolled", "trusted", "lines_to_next_cell"),
    "jp-MarkdownHeadingCollapsed",
}


def read_notebook(path: Path) -> NotebookNode:
    """The notebook in a file."""
    try:
        return parse_notebook(path.read_bytes(), str(path))
    except OSError as error:
        raise CoursekitError(f"Cannot read {path}: {error.strerror}.") from error


def parse_notebook(content: bytes, name: str) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.reads(content.decode("utf-8"), as_version=4)
    except (ValueError, AttributeError, TypeError, RecursionError, ValidationError) as error:
        raise CoursekitError(f"{name} is not a whole Jupyter notebook. Save it again.") from error
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def without_editor_state(notebook: NotebookNode) -> NotebookNode:
    """Strip, in place, what an editor adds to a notebook that nobody has changed."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(kernelspec=KERNELSPEC, language_info={"name": "python"})
    for cell in notebook.cells:
        for key in EDITOR_STATE:
            cell.metadata.pop(key, None)
        if OWN_PROGRESS in cell.metadata.get("tags", []):
            cell.update(outputs=[], execution_count=None)
    return notebook
