"""Marks that many explorers need, drawn in the way that is quickest to repaint."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from coursekit.display import style


def bars(ax: Axes, heights: ArrayLike, colours: Sequence[str], decimals: int | None = 2) -> None:
    """Bars at 0, 1, 2, …, each with its value at its tip unless `decimals` is None."""
    tips = list(enumerate(np.asarray(heights, dtype=float)))
    boxes = [[(x - 0.38, 0), (x - 0.38, y), (x + 0.38, y), (x + 0.38, 0)] for x, y in tips]
    ax.add_collection(PolyCollection(boxes, facecolors=colours), autolim=False)
    if decimals is None:
        return
    gap = 0.012 * np.ptp(ax.get_ylim())
    for x, y in tips:
        at, side = (y + gap, "bottom") if y >= 0 else (y - gap, "top")
        ax.text(x, at, style.number(y, decimals), ha="center", va=side, fontsize=11)


def points(
    ax: Axes, x: ArrayLike, y: ArrayLike, codes: ArrayLike, labels: Sequence[str], size: float = 6
) -> None:
    """A scatter plot in each category's colour and marker. `codes` are positions in `labels`."""
    looks = zip(labels, style.colours(len(labels)), style.markers(len(labels)), strict=True)
    for k, (label, colour, marker) in enumerate(looks):
        own = np.asarray(codes) == k
        ax.plot(
            np.asarray(x)[own],
            np.asarray(y)[own],
            marker,
            color=colour,
            markersize=size,
            markeredgecolor="white",
            markeredgewidth=0.5,
            label=style.plain(label),
        )


def spot(ax: Axes, x: float, y: float) -> None:
    """The point that the controls move."""
    ax.plot(x, y, "o", color=style.INK, ms=13, mec="white", mew=2, clip_on=False, zorder=5)
