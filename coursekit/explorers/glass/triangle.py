"""Three probabilities as one point in a triangle, whose corners are the three certainties."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from coursekit.display import style
from coursekit.explorers.marks import lines, spot

CORNERS = np.array([[0.5, np.sqrt(3) / 2], [0, 0], [1, 0]])
COLOURS = style.colours(3)


def outline(ax: Axes, labels: Sequence[str]) -> None:
    """The triangle, tinted by which category is the most probable."""
    ax.set(xlim=(-0.08, 1.08), ylim=(-0.14, 1.0), aspect="equal")
    ax.set_axis_off()
    for k, (label, colour) in enumerate(zip(labels, COLOURS, strict=True)):
        corner, left, right = np.roll(CORNERS, -k, axis=0)
        kite = np.array([corner, (corner + left) / 2, CORNERS.mean(axis=0), (corner + right) / 2])
        ax.fill(*kite.T, facecolor=style.tint(colour), edgecolor="white", linewidth=1.5)
        x, y = corner + np.array([(0, 0.07), (0.07, -0.08), (-0.07, -0.08)][k])
        ax.text(x, y, style.plain(label), color=colour, weight="bold", ha="center", va="center")
    ax.fill(*CORNERS.T, fill=False, edgecolor=style.MUTED, linewidth=1)


def probabilities_at(x: float, y: float) -> np.ndarray:
    """Outside the triangle, one or two of them are negative."""
    return np.linalg.solve([*CORNERS.T, np.ones(3)], [x, y, 1])


def mark(ax: Axes, probabilities: ArrayLike) -> None:
    """The point. Each probability is its distance from the side that faces that corner."""
    pi = np.asarray(probabilities)
    point = pi @ CORNERS
    altitudes = 1.5 * (CORNERS - CORNERS.mean(axis=0))
    feet = point - pi[:, np.newaxis] * altitudes
    lines(ax, [[point, foot] for foot in feet], COLOURS, linewidths=3.5, capstyle="projecting")
    spot(ax, *point)
