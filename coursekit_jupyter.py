"""Keeps answers and explorers' pictures in the notebooks that any Jupyter server saves.

Installing coursekit enables this extension. It lies outside the package, so that a server need
not load numpy and pandas, and it changes only a notebook that has coursekit's own outputs.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import nbformat

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

ANSWERS = "application/vnd.coursekit.answers+json"  # as in exercises/saved/records.py
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STILL = '<img class="ck-still" alt="'  # how display/svg.py starts a saved picture

Json = Mapping[str, Any]


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: "ServerApp") -> None:
    server.contents_manager.register_pre_save_hook(before_saving)


def before_saving(model: Json, path: str, contents_manager: Any, **_: object) -> None:
    """Change, in place, a notebook that is about to be written."""
    if model.get("type") != "notebook" or not model.get("content"):
        return
    notebook = model["content"]
    _keep_saved_answers(notebook, Path(contents_manager.root_dir, path.strip("/")))
    # Jupyter prefers an explorer's widget to its picture. Once the kernel has gone, it would show
    # "model not found" in place of both.
    for shown in displays(notebook):
        if STILL in "".join(shown.get("text/html", "")):
            shown.pop(WIDGET_VIEW, None)


def displays(notebook: Json) -> Iterator[dict[str, Any]]:
    """What each output shows, by its media types."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            yield output.get("data", {})


def _keep_saved_answers(notebook: Json, file: Path) -> None:
    """Give each blanked cell of a set its saved outputs again, if its code is the same.

    With no kernel, Run All blanks every output and runs one cell at most. Autosave would then
    store a set with no answers in it.
    """
    blanked = list(filter(_is_blanked, notebook.get("cells", [])))
    if not blanked:
        return
    earlier = {_identity(cell): cell for cell in _cells_of_set(file) if cell.get("outputs")}
    for cell in blanked:
        if _identity(cell) in earlier:
            as_saved = earlier[_identity(cell)]
            cell.update(outputs=as_saved["outputs"], execution_count=as_saved["execution_count"])


def _cells_of_set(file: Path) -> list[Json]:
    """A file's cells, if it is a whole notebook with answers in it."""
    try:
        text = file.read_text(encoding="utf-8")
        if ANSWERS not in text:
            return []
        saved = nbformat.reads(text, as_version=4)
    except (OSError, ValueError):
        return []
    return saved.cells if any(ANSWERS in shown for shown in displays(saved)) else []


def _is_blanked(cell: Json) -> bool:
    """Whether this is code that shows nothing, and has not run."""
    is_code = cell.get("cell_type") == "code"
    return is_code and not cell.get("outputs") and cell.get("execution_count") is None


def _identity(cell: Json) -> tuple[str | None, str]:
    return cell.get("id"), "".join(cell["source"])
