"""Loaded by the kernels that build a course, so that explorers and figures tell what they hold."""

from IPython.core.interactiveshell import InteractiveShell
from matplotlib.axis import Tick
from matplotlib.colors import same_color
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.text import Text

from coursekit.display import style
from coursekit.display.figure import Figure as CourseFigure
from coursekit.display.figure import drawing, narrow_drawing
from coursekit.explorers.frame import Explorer

FILM = "application/vnd.coursekit.film+json"  # SVG, wide and narrow, and an explorer's frames
LABELS = "application/vnd.coursekit.labels"  # the words and numbers in a picture
FAULT = "application/vnd.coursekit.fault"


def load_ipython_extension(shell: InteractiveShell) -> None:
    shell.config.InlineBackend.figure_formats = {"retina"}  # for a figure that cannot be SVG
    assert shell.display_formatter
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type(Explorer, _filmed)
    formatter.for_type(Figure, _drawn)


def labels_of(figure: Figure) -> str:
    """All the text in a figure, apart from the scales of its axes."""
    scales = {text for tick in figure.findobj(Tick) for text in tick.findobj(Text)}
    texts = (text for text in figure.findobj(Text) if text not in scales)
    return "; ".join(filter(None, (text.get_text() for text in texts)))


def _drawn(figure: Figure) -> dict[str, object]:
    """A lecturer's own figure keeps its layout, and is a bitmap if a dark theme might spoil it."""
    is_ours = isinstance(figure, CourseFigure)
    is_plain = same_color(figure.get_facecolor(), "white") and not figure.findobj(AxesImage)
    if not ((is_ours or is_plain) and (wide := drawing(figure))):
        return {LABELS: labels_of(figure)}
    with style.look():
        narrow = narrow_drawing(figure) if is_ours else None
    return {LABELS: labels_of(figure), FILM: {"wide": wide, "narrow": narrow}}


def _filmed(explorer: Explorer) -> tuple[dict[str, object], dict[str, object]]:
    try:
        film = explorer.film()
        stage = explorer.stage(explorer.defaults)
        with stage.scene():
            explorer.draw(*stage.panels, **explorer.defaults)
            labels = labels_of(stage.figure)
    except Exception as error:  # The kernel would report it as "NoneType: None".
        return {FAULT: f"{type(error).__name__}: {error}"}, {}
    start = tuple(int(track.start) for track in film.tracks)
    wide, narrow = film.frames[start], film.narrow_frames[start]
    reel = {
        "description": explorer.description,
        "caption": wide.caption.html(),
        "settings": [(t.label, t.stops[at]) for t, at in zip(film.tracks, start, strict=True)],
        "wide": wide.svg(),
        "narrow": narrow.svg(),
        "script": film.script(),
    }
    return {FILM: reel, LABELS: labels, **explorer.saved(wide)}, {}
