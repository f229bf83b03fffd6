"""An explorer as a widget: controls, picture and caption."""

from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path

import ipywidgets as widgets
from PIL.Image import Image

from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Control
from coursekit.explorers.inputs import input_for
from coursekit.explorers.quick_png import quick_png

STYLE = Path(__file__).with_name("live.css").read_text(encoding="utf-8")
SCRIPT = Path(__file__).with_name("live.js").read_text(encoding="utf-8")


class Live:
    def __init__(
        self,
        controls: Mapping[str, Control],
        render: Callable[..., tuple[Image, Caption]],
        description: str,
    ) -> None:
        self._render = render
        self._defaults = {name: control.default for name, control in controls.items()}
        self._moving_together = False
        self.inputs = {name: input_for(control) for name, control in controls.items()}
        self.picture = widgets.Image(format="png")
        self.caption = widgets.HTML().add_class("ck-caption")
        self.reset = widgets.Button(description="Reset", icon="undo").add_class("ck-reset")

        views = [each.view for each in self.inputs.values()]
        bar = widgets.HBox([*views, self.reset]).add_class("ck-controls")
        tag = f'<style data-alt="{escape(description)}" onload="{escape(SCRIPT)}">{STYLE}</style>'
        sheet = widgets.HTML(tag, layout={"display": "none"})
        self.box = widgets.VBox([sheet, bar, self.picture, self.caption]).add_class("ck-explorer")

        self.reset.on_click(lambda _: self.move(**self._defaults))
        for each in self.inputs.values():
            for part in each.parts:
                part.observe(lambda _: self._redraw(), "value")
        self._redraw()

    def move(self, **settings: object) -> None:
        """Set several controls, and redraw once."""
        self._moving_together = True
        try:
            for name, value in settings.items():
                self.inputs[name].write(value)
        finally:
            self._moving_together = False
        self._redraw()

    def _redraw(self) -> None:
        # Drawing here, and not in a thread, is what keeps a fast drag from queueing frames: the
        # browser holds back while the kernel is busy, and then sends only the latest value.
        if self._moving_together:
            return
        picture, caption = self._render(**{name: each.read() for name, each in self.inputs.items()})
        self.picture.value = quick_png(picture)
        self.caption.value = caption.html()
