"""An explorer is declared once; the live widget, the still and the slides' frames follow."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from inspect import signature

from PIL.Image import Image

from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Control
from coursekit.explorers.film import Film, record
from coursekit.explorers.live import Live
from coursekit.explorers.stage import Stage, png

Settings = Mapping[str, object]


class Explorer:
    """A figure with controls. It shows itself as the last line of a cell.

    `backdrop(figure)` adds the axes, and draws what stays still. If that depends on some of the
    controls, it names them as further parameters. `draw(*axes, **settings)` draws what moves, and
    returns the caption. `description` stands in for the picture, for those who cannot see it.
    """

    def __init__(
        self,
        *,
        description: str,
        controls: Mapping[str, Control],
        backdrop: Callable[..., object],
        draw: Callable[..., str | Caption],
    ) -> None:
        self.description = description
        self.controls = dict(controls)
        self.backdrop = backdrop
        self.draw = draw
        self._scenery = [name for name in signature(backdrop).parameters if name in controls]
        self._stages = lru_cache(maxsize=32)(lambda **chosen: Stage(partial(backdrop, **chosen)))

    @property
    def defaults(self) -> dict[str, object]:
        return {name: control.default for name, control in self.controls.items()}

    def scenery(self, settings: Settings) -> dict[str, object]:
        """Those of the settings that the backdrop depends on."""
        return {name: settings[name] for name in self._scenery}

    def stage(self, settings: Settings) -> Stage:
        return self._stages(**self.scenery(settings))

    def render(self, **changes: object) -> tuple[Image, Caption]:
        """The picture and its caption, with any controls moved from their defaults."""
        settings = self.defaults | changes
        stage = self.stage(settings)
        with stage.scene():
            said = self.draw(*stage.figure.axes, **settings)
            return stage.paint(), Caption(said) if isinstance(said, str) else said

    def live(self) -> Live:
        """A new widget, with a state of its own."""
        return Live(self.controls, self.render, self.description)

    def film(self) -> Film:
        """A frame for every combination of the controls' stops, for pages with no kernel."""
        return record(self.controls, self.render, lambda settings: self.stage(settings).backdrop)

    def __repr__(self) -> str:
        return f"Explorer: {self.description}"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, object], dict[str, object]]:
        # A front end with a kernel picks the widget. A saved notebook keeps the other two.
        still = b64encode(png(self.render()[0])).decode("ascii")
        bundle = {**self.live().box._repr_mimebundle_(), "image/png": still}
        return bundle | {"text/plain": repr(self)}, {"image/png": {"alt": self.description}}
