"""An explorer that was saved with its widget opens as its still picture.

Release 0.1 saved the widget, and so does an editor with no Jupyter server. Without its kernel it
would show "model not found". A server extension can act on saving, but not on opening.
"""

from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from coursekit_jupyter import STILL, WIDGET_VIEW, displays


class StillPictures(AsyncLargeFileManager):
    """Users name this class on Jupyter's command line, so it must keep its name and place."""

    async def get(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        model: dict[str, Any] = await super().get(*arguments, **options)  # type: ignore[no-untyped-call]
        if model.get("type") == "notebook" and model.get("content"):
            for shown in displays(model["content"]):
                if "image/png" in shown or STILL in "".join(shown.get("text/html", "")):
                    shown.pop(WIDGET_VIEW, None)
        return model
