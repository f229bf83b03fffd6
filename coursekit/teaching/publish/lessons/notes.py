"""Speaker's notes are the lecturer's own, so no notebook that students get has any."""

from nbformat import NotebookNode

from coursekit.course.files import notebook_bytes, parse_notebook
from coursekit.folders import Files


def is_note(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("slideshow", {}).get("slide_type") == "notes")


def without_notes(files: Files) -> Files:
    """The same files. A notebook that has no notes keeps its bytes."""
    return {
        name: _stripped(content, name) if name.endswith(".ipynb") else content
        for name, content in files.items()
    }


def _stripped(content: bytes, name: str) -> bytes:
    if b'"notes"' not in content:
        return content
    notebook = parse_notebook(content, name)
    notebook.cells = [cell for cell in notebook.cells if not is_note(cell)]
    for cell in notebook.cells:
        cell.metadata.pop("notes", None)
    return notebook_bytes(notebook)
