"""A saved explorer is its still picture.

An explorer's output holds a widget and a picture. JupyterLab always prefers the widget, and once
its kernel has gone, shows "model not found" in place of both. So no file keeps the widget.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from coursekit.course.files import read_notebook
from coursekit.course.refresh import STILL, WIDGET_VIEW
from coursekit.course.saved_answers import keep_saved_answers
from coursekit.errors import CoursekitError

Model = dict[str, Any]  # Jupyter's description of a file, with its content if that was asked for


class StillPictures(AsyncLargeFileManager):
    """Drops explorers' widgets as a notebook is saved, and as one saved elsewhere is opened.

    It also keeps the saved answers of an exercise set.
    """

    async def get(self, *arguments: Any, **options: Any) -> Model:
        return _with_stills(await super().get(*arguments, **options))  # type: ignore[no-untyped-call]

    async def save(self, model: Model, path: str = "") -> Model:
        if model.get("type") == "notebook" and model.get("content"):
            with suppress(CoursekitError, LookupError):  # There is no whole notebook to keep.
                on_disk = read_notebook(Path(self.root_dir, path.strip("/")))
                keep_saved_answers(model["content"], on_disk)
        saved: Model = await super().save(_with_stills(model), path)  # type: ignore[no-untyped-call]
        return saved


def _with_stills(model: Model) -> Model:
    if model.get("type") == "notebook" and model.get("content"):
        for cell in model["content"].get("cells", []):
            for output in cell.get("outputs", []):
                shown = output.get("data", {})
                if "image/png" in shown or STILL in "".join(shown.get("text/html", "")):
                    shown.pop(WIDGET_VIEW, None)
    return model
