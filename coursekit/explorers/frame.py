"""An explorer is declared once; the live widget, the still and the slides' frames follow."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from html import escape
from inspect import signature

from PIL.Image import Image

from coursekit.display import svg
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Control, Handle, Settings
from coursekit.explorers.film import Film, record
from coursekit.explorers.handles import check, dragged, grip
from coursekit.explorers.live import Live
from coursekit.explorers.picture import Picture
from coursekit.explorers.stage import Stage


class Explorer:
    """A figure with controls. It shows itself as the last line of a cell.

    Args:
        description: What the picture shows, for those who cannot see it.
        controls: Each `Slider`, `Choice` or `Ticks`, by the name under which `draw` gets its value.
        backdrop: `backdrop(figure)` adds the axes, and draws what stays still. If that depends on
            some of the controls, it names them as further parameters.
        draw: `draw(*axes, **settings)` draws what moves, and returns a sentence or a `Caption`.
        handles: A `Handle` for each place in the picture that can be dragged.
        most_frames: A limit on the frames that are added between the controls' stops, for slides
            and the site.

    Example:
        >>> from coursekit.explorers.controls import Slider
        >>> from coursekit.explorers.frame import Explorer
        >>> def backdrop(figure):
        ...     figure.subplots().set(xlabel="probability", xlim=(0, 1))
        >>> def draw(ax, p):
        ...     ax.axvline(p)
        ...     return f"The odds are {p / (1 - p):.2f}."
        >>> odds = Explorer(
        ...     description="A line at a probability.",
        ...     controls={"p": Slider("Probability", 0.1, 0.9, step=0.1, default=0.5)},
        ...     backdrop=backdrop,
        ...     draw=draw,
        ... )
        >>> odds.picture(p=0.8).caption.sentence
        'The odds are 4.00.'
    """

    def __init__(
        self,
        *,
        description: str,
        controls: Mapping[str, Control],
        backdrop: Callable[..., object],
        draw: Callable[..., str | Caption],
        handles: Sequence[Handle] = (),
        most_frames: int = 600,
    ) -> None:
        self.description = description
        self.controls = dict(controls)
        self.backdrop = backdrop
        self.draw = draw
        self.handles = list(handles)
        self.most_frames = most_frames
        for handle in handles:
            check(handle, controls)
        self._scenery = [name for name in signature(backdrop).parameters if name in controls]
        self._stages = lru_cache(maxsize=64)(
            lambda narrow, /, **chosen: Stage(partial(backdrop, **chosen), narrow)
        )

    @property
    def defaults(self) -> dict[str, object]:
        return {name: control.default for name, control in self.controls.items()}

    def scenery(self, settings: Settings) -> dict[str, object]:
        """Those of the settings that the backdrop depends on."""
        return {name: settings[name] for name in self._scenery}

    def stage(self, settings: Settings, narrow: bool = False) -> Stage:
        return self._stages(narrow, **self.scenery(settings))

    def picture(self, narrow: bool = False, /, **changes: object) -> Picture:
        """The picture, with any controls moved from their defaults. A phone gets it `narrow`."""
        settings = self.defaults | changes
        stage = self.stage(settings, narrow)
        with stage.scene():
            caption = self._draw_on(stage, settings)
            marks = stage.marks()
        grips = [grip(handle, stage.panels, settings) for handle in self.handles]
        return Picture(stage.size, stage.backdrop, marks, grips, caption)

    def render(self, /, **changes: object) -> tuple[Image, Caption]:
        """The picture as a bitmap, and its caption."""
        settings = self.defaults | changes
        stage = self.stage(settings)
        with stage.scene():
            caption = self._draw_on(stage, settings)
            return stage.bitmap(), caption

    def drag(
        self, handle: int, to: Sequence[float], settings: Settings, narrow: bool = False
    ) -> dict[str, object]:
        """What changes when a handle is taken to a place, given as a `Grip` gives it."""
        panels = self.stage(settings, narrow).panels
        return dragged(self.handles[handle], panels, self.controls, settings, to)

    def live(self) -> Live:
        """A new widget, with a state of its own."""
        return Live(self)

    def film(self) -> Film:
        """Frames for pages with no kernel. shots.py chooses their settings."""
        return record(self)

    def saved(self, picture: Picture) -> dict[str, str]:
        """What a notebook keeps of the first picture, by MIME type: also its settings and words."""
        settings = (f"{it.label}: {it.reading(it.default)}" for it in self.controls.values())
        cue = f"<p><b>Run this cell to get the controls.</b> {escape(' · '.join(settings))}</p>"
        # Jupyter typesets what lies between two dollar signs, unless they are in elements apart.
        words = (cue + picture.caption.html()).replace("$", "<span>$</span>")
        html = svg.still(picture.svg(), self.description) + words
        return {"text/html": html, "text/plain": repr(self)}

    def _draw_on(self, stage: Stage, settings: Settings) -> Caption:
        said = self.draw(*stage.panels, **settings)
        return Caption(said) if isinstance(said, str) else said

    def __repr__(self) -> str:
        return f"Explorer: {self.description}"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, object], dict[str, object]]:
        # A front end with a kernel picks the widget. A saved notebook keeps the other two.
        live = self.live()
        widget, metadata = live._repr_mimebundle_() or ({}, {})
        return {**widget, **self.saved(live.picture)}, metadata
