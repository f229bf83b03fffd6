"""The course's one look, for every figure.

Figures are drawn on white. A dark theme turns their lightness over, and keeps their hues.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb

from coursekit.display.figure import Figure
from coursekit.maths import number_text

INK = "#1f2933"  # text, and marks that belong to no category
MUTED = "#66707a"  # reference lines and asides
FAINT = "#e1e5e9"  # grids and empty tracks
ACCENT = "#7b3294"  # the one thing to look at, when it is not a category

# Okabe and Ito's colours, which stay apart under every common colour blindness; darkest first.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")

WIDE = (9.2, 4.0)  # inches: leaves room on a slide for controls and a caption
SINGLE = (7.2, 4.0)

# Matplotlib types its keys as a private list of literals, hence Any.
LOOK: dict[Any, Any] = {
    "figure.figsize": SINGLE,
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "font.family": "DejaVu Sans",
    "font.size": 12,
    "mathtext.fontset": "dejavusans",
    "text.color": INK,
    "axes.facecolor": "white",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titlepad": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "grid.color": FAINT,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "lines.linewidth": 2.4,
    "lines.markersize": 6,
    "legend.fontsize": 11,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.85,
}


@contextmanager
def look() -> Iterator[None]:
    """Draw in the course's look, then restore the user's settings. Also a decorator: `@look()`."""
    # Not rc_context, which would also undo what a notebook's backend sets on its first figure.
    before = {key: mpl.rcParams[key] for key in LOOK}
    mpl.rcParams.update(LOOK)
    try:
        yield
    finally:
        mpl.rcParams.update(before)


def axes(x: str = "", y: str = "", title: str = "") -> Axes:
    """Labelled axes for a lesson's own figure. The look stays on for what is drawn next."""
    (ax,) = panels(title, x=x, y=y)
    return ax


def panels(*titles: str, x: str = "", y: str = "", sharey: bool = False) -> list[Axes]:
    """Like `axes`, but side by side, one for each title."""
    import matplotlib.pyplot as plt

    mpl.rcParams.update(LOOK)
    figure = plt.figure(figsize=WIDE if len(titles) > 1 else SINGLE, FigureClass=Figure)
    figure.subplots(1, len(titles), sharey=sharey)
    for ax, title in zip(figure.axes, titles, strict=True):
        ax.set(title=title, xlabel=x)
    figure.axes[0].set_ylabel(y)
    return figure.axes


def colours(count: int, ordered: bool = False) -> list[str]:
    """A colour for each category, by its place in the natural order; light to dark if ordered."""
    if ordered or count > len(PALETTE):
        return [to_hex(mpl.colormaps["viridis"](at)) for at in np.linspace(0.72, 0.0, count)]
    return list(PALETTE[:count])


def markers(count: int) -> list[str]:
    """A marker for each category, so that colour is never the only cue."""
    return [MARKERS[k % len(MARKERS)] for k in range(count)]


def tint(colour: str, strength: float = 0.2) -> str:
    """A pale, opaque version of a colour, for a region or band behind other marks."""
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour))
    return to_hex((red, green, blue))


def plain(label: object) -> str:
    """A user's label, made safe: `$` starts no maths, and `_a` is not dropped from a legend."""
    text = str(label).replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" + text if text.startswith("_") else text


def number(value: float, decimals: int = 2) -> str:
    """A number for a label or a caption, with a real minus sign and never `−0.00`."""
    return number_text(value, decimals, minus="−")
