"""How the explorers of the heart data name and colour its five severities."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.explorers.marks import areas, band, lines

SUBSCRIPTS = "₀₁₂₃₄"
COLOURS = style.colours(5, ordered=True)
LABEL = 0.028  # how far the middle of a cutpoint's label is above its line
SLICE_POINTS = (50, 16, 16, 20, 50)  # the same at every setting, so that a slice can glide
SPLITS = [f"Y ≤ {j}" for j in range(4)]  # each takes the colour of the severity that it ends at


def by_severity(*axes: Axes) -> None:
    """Make ready for one bar a severity."""
    for ax in axes:
        ax.set(xlim=(-0.6, 4.6), xticks=range(5), xlabel="severity, j")


def cut_density(
    ax: Axes, density: Callable[[Array], Array], alpha: Array, tops: tuple[float, float]
) -> None:
    """A latent variable's five areas. The cutpoints take turns at `tops`, to keep labels apart."""
    left, right = ax.get_xlim()
    edges = pairwise([left, *alpha, right])
    slices = [np.linspace(*ends, count) for ends, count in zip(edges, SLICE_POINTS, strict=True)]
    areas(ax, [band(y, density(y)) for y in slices], COLOURS)
    cuts = [[(cut, 0), (cut, tops[j % 2])] for j, cut in enumerate(alpha)]
    lines(ax, cuts, [style.INK], linewidths=1.2)
    for j, (_, (cut, top)) in enumerate(cuts):
        ax.text(cut, top + LABEL, f"α{SUBSCRIPTS[j]}", ha="center", va="center")
