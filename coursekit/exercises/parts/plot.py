"""A part whose answer is a plot. It is saved as a PNG, which can hold no script and no link."""

import struct
import warnings
from base64 import b64decode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from io import BytesIO
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from coursekit.exercises.panels import Picture
from coursekit.exercises.parts.by_hand import ByHand, ByHandSlot
from coursekit.exercises.questions.problems import faults_of
from coursekit.exercises.saved.answers import Json, Unusable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LARGEST_PICTURE = 500_000  # bytes
USUAL_PIXELS, MOST_PIXELS = 1400, 4000  # along a side
PNG_START, PNG_END = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"IEND\xaeB`\x82"


@dataclass(frozen=True, kw_only=True)
class PlotSlot(ByHandSlot):
    is_drawn: ClassVar[bool] = True
    most_bytes: ClassVar[int] = LARGEST_PICTURE * 4 // 3 + 4  # In JSON, it grows by a third.

    @property
    def instruction(self) -> str:
        return "a figure, or its axes"

    def whole(self, value: object) -> Json:
        return picture_of(value).as_json()

    def read(self, saved: Json) -> Picture:
        return picture_in(saved)

    def work(self, saved: Json) -> Picture:
        return picture_in(saved)


@dataclass(kw_only=True)
class Plot(ByHand):
    """A part that is answered with a matplotlib figure, and that a person marks.

    Args:
        name: The variable that the student hands in.
        asks: What is asked, in plain text.
        answer: What a good plot shows, in words.
        scheme: The marks for each point that an answer may make.
        marks: What it is worth, if less than the scheme offers, as for "any two of these".
        mistakes, also: Not used, since a person marks it.
        figure: A function with no arguments that draws the model plot, and returns it or its axes.

    Example:
        >>> from coursekit.exercises import Plot
        >>> scheme = {"An S-shaped curve": 2, "Labelled axes": 1}
        >>> Plot("curve", "Plot the probability.", "It rises from 0 to 1.", scheme=scheme).marks
        3
    """

    figure: Callable[[], object] | None = None

    def slot(self, right: object) -> PlotSlot:
        return PlotSlot(self.name, self.asks, self.marks)

    @cached_property
    def picture(self) -> Picture | None:
        if self.figure is None:
            return None
        from matplotlib import pyplot

        # A key may draw on the current figure, which would otherwise be the student's.
        spare = pyplot.figure()
        try:
            with faults_of(f"The figure for {self.name}"):
                figure = figure_of(self.figure())
                pyplot.close(figure)  # or a notebook would show it a second time
                return _shared_picture(figure)
        finally:
            pyplot.close(spare)


def picture_of(plot: object) -> Picture:
    """A matplotlib figure, or the figure that some axes or lines are in. Raises Unusable."""
    if isinstance(plot, Picture):
        return plot
    figure, file = figure_of(plot), BytesIO()
    if not any(ax.has_data() or ax.texts or ax.tables for ax in figure.axes):
        raise Unusable(
            "That figure is empty. Start with `fig, ax = plt.subplots()`, draw on `ax`, "
            "and hand in `fig`."
        )
    dpi = min(100, USUAL_PIXELS / max(figure.get_size_inches()))
    try:
        with warnings.catch_warnings(action="ignore"):
            figure.savefig(
                file, format="png", dpi=dpi, bbox_inches="tight", metadata={"Software": None}
            )
    except (ValueError, RuntimeError, TypeError, OverflowError, MemoryError) as error:
        raise Unusable(f"That figure cannot be drawn: {str(error).strip()[:200]}") from None
    return _checked(file.getvalue())


_shared_picture = lru_cache(maxsize=64)(picture_of)  # Variants may have one figure between them.


def picture_in(saved: Json) -> Picture:
    """The picture in a saved answer, which anyone may have written. Raises Unusable."""
    match saved:
        case {"png": str(encoded)}:
            try:
                return _checked(b64decode(encoded))
            except ValueError:
                pass
        case {"unusable": str(reason)}:
            raise Unusable(reason)
    raise Unusable("That is not a picture.")


def figure_of(plot: object) -> "Figure":
    """Whatever a plotting call returned, as the one figure that it drew in. Raises Unusable."""
    from matplotlib.figure import Figure

    figures = {each for each in _figures_behind(plot) if isinstance(each, Figure)}
    if len(figures) > 1:
        raise Unusable("That is several figures. Draw them as panels of one: `plt.subplots(1, 2)`.")
    if not figures:
        raise Unusable(
            f"That is a Python {type(plot).__name__}, not a plot. Hand in a matplotlib figure or "
            "its axes, such as `ck.plot` returns."
        )
    return figures.pop()


def _figures_behind(plot: object) -> list[object]:
    if isinstance(plot, np.ndarray):
        plot = list(plot.flat) if plot.dtype == object else []
    if isinstance(plot, list | tuple):
        return [owner for each in plot for owner in _figures_behind(each)]
    # The second step leads from a subfigure to the whole.
    return [getattr(getattr(plot, "figure", None), "figure", None)]


def _checked(png: bytes) -> Picture:
    if not (png.startswith(PNG_START) and png.endswith(PNG_END)):
        raise Unusable("That is not a picture.")
    if len(png) > LARGEST_PICTURE:
        raise Unusable(
            f"That plot takes {len(png) // 1000:,} kB, and the limit is {LARGEST_PICTURE // 1000}, "
            "so it was not recorded. Make the figure smaller, or draw fewer points."
        )
    if max(struct.unpack(">II", png[16:24])) > MOST_PIXELS:
        raise Unusable(
            f"That plot is over {MOST_PIXELS:,} pixels across, so it was not recorded. "
            "Is there a label far outside its axes?"
        )
    return Picture(png)
