"""Five probabilities have three kinds of logit, and a shared slope suits one kind at a time."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit, softmax

from coursekit import data
from coursekit.derivations.adjacent import baseline_logits
from coursekit.derivations.arrays import Array
from coursekit.derivations.continuation import continuation_log_probabilities
from coursekit.derivations.cumulative import category_probabilities
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Choice, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.heart import COLOURS
from coursekit.explorers.marks import areas

GAP = 0.004  # between neighbouring colours
# For each j, the categories that a logit uses. Those up to j go on top, and the rest below.
USED = {
    "cumulative": [range(5)] * 4,
    "adjacent": [range(j, j + 2) for j in range(4)],
    "continuation": [range(j, 5) for j in range(4)],
}


def ordinal_logits() -> Explorer:
    """Subtract xβ from one kind of ordinal logit, and see what the other two kinds do.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.ordinal_logits()
    """
    start: Array = np.asarray(data.heart()["output"].value_counts(normalize=True, sort=False))
    return Explorer(
        description=(
            "Three panels show the same five probabilities as a strip, four times each. A line "
            "cuts each strip, and the categories that the logit does not use are grey. Cumulative "
            "logits use all five, adjacent ones use two, and continuation ratios use j and above."
        ),
        controls={
            "family": Choice("Model", list(USED), default="cumulative"),
            "xb": Slider("Linear predictor, xβ", -0.5, 1, step=0.05, default=0.0, frames=7),
        },
        backdrop=backdrop,
        draw=partial(draw, start),
    )


def logits(family: str, pi: Array) -> Array:
    sides = [(pi[used.start : j + 1], pi[j + 1 : used.stop]) for j, used in enumerate(USED[family])]
    return np.array([np.log(left.sum() / right.sum()) for left, right in sides])


def probabilities(family: str, eta: Array) -> Array:
    if family == "cumulative":
        return category_probabilities(expit(eta))
    if family == "adjacent":
        return np.asarray(softmax(baseline_logits(eta)))
    return np.asarray(np.exp(continuation_log_probabilities(eta[np.newaxis])[0]))


def strips(left: float, right: float, rows: Iterable[int]) -> list[tuple[float, float]]:
    """A box in each of these rows, joined down their left sides into one polygon."""
    box = [(left, -0.28), (right, -0.28), (right, 0.28), (left, 0.28)]
    return [(x, j + y) for j in rows for x, y in box]


def backdrop(figure: Figure) -> None:
    for ax, family in zip(figure.subplots(1, 3, sharey=True), USED, strict=True):
        ax.set(title=family.capitalize(), xlabel="probability", xlim=(0, 1.46), ylim=(3.5, -0.95))
        ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        ax.set_yticks(range(4), [f"j = {j}" for j in range(4)])
        areas(ax, [strips(0, 1, range(4))], [style.FAINT])
        ax.spines["bottom"].set_bounds(0, 1)
        ax.text(1.44, -0.6, "logit", ha="right", va="center", color=style.MUTED)
    for j, colour in enumerate(COLOURS):
        figure.axes[0].plot([], [], color=colour, linewidth=8, label=str(j))
    figure.legend(loc="outside right center", title="severity", handlelength=1)


def draw(start: Array, *axes: Axes, family: str, xb: float) -> Caption:
    pi = probabilities(family, logits(family, start) - xb)
    edges = np.concatenate([[0], pi.cumsum()])
    cuts = [(x, j + end) for j, x in enumerate(edges[1:-1]) for end in (-0.42, 0.42, np.nan)]
    working = []
    for ax, kind in zip(axes, USED, strict=True):
        eta = logits(kind, pi)
        ink = style.ACCENT if kind == family else style.INK
        rows = [[j for j, used in enumerate(USED[kind]) if k in used] for k in range(5)]
        areas(ax, map(strips, edges, edges[1:] - GAP, rows), COLOURS)
        ax.plot(*np.transpose(cuts), color=style.INK, linewidth=2)
        for j, logit in enumerate(eta):
            ax.text(1.44, j, number(logit), ha="right", va="center", color=ink)
        working.append([kind, *map(number, eta - logits(kind, start))])
    return Caption(
        f"Each logit is log(colour left of the line ÷ colour right of it). The model subtracts "
        f"xβ = {number(xb)} from the four {family} logits. The changes are:",
        working,
    )
