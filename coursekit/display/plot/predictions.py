"""What a fit predicts, along one predictor or over two."""

import math
from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from coursekit.analysis import curves as curving
from coursekit.analysis.checks import check_fit
from coursekit.analysis.curves import Curves
from coursekit.analysis.typical import held_values
from coursekit.derivations.arrays import Array
from coursekit.derivations.softmax import likeliest
from coursekit.display import style
from coursekit.display.formatting import held_text, percent
from coursekit.display.plot.canvas import (
    canvas,
    legend,
    looks,
    name_columns,
    note,
    result_of,
    wrapped,
)
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.columns import numbers_in
from coursekit.models.fit import Fit, family_of, sample_of, solution_of

PIXELS = 400  # along each side of the decision regions
MOST_POINTS = 5000
DASHES = ("-", "--", ":", "-.", (0, (6, 1, 1, 1, 1, 1)), (0, (1, 3)))


@style.look()
def probability_curves(
    curves: Curves | Fit, predictor: str = "", ax: Axes | None = None, *, by: str | None = None
) -> Axes:
    """Each category's probability with its confidence band; for a factor, points with bars.

    Colours tell the categories apart, and line styles the groups.
    """
    if isinstance(curves, Fit):
        curves = curving.probability_curves(curves, predictor, by=by)
    curves = result_of(curves, curving.probability_curves, Curves)
    fit, index = curves.fit, curves.probability.index
    groups = list(index.unique(0)) if curves.by else [None]
    if len(groups) > len(DASHES):
        raise CoursekitError(
            f"One plot can tell {len(DASHES)} groups apart, and {curves.by!r} has {len(groups)}. "
            f"Choose some, as in ck.probability_curves(…, by={{{curves.by!r}: {groups[:2]}}})."
        )
    ax = canvas(ax, curves.predictor, "Probability")
    values = index.get_level_values(-1)[: len(index) // len(groups)]
    points = curves.predictor in sample_of(fit).design.levels or len(values) == 1
    order = np.arange(len(values)) if points else values.argsort()
    tables = [t.to_numpy() for t in (curves.probability, curves.lower, curves.upper)]
    pens = list(looks(fit.categories, family_of(fit).ordered).values())
    for (k, pen), g in product(enumerate(pens), range(len(groups))):
        p, low, high = (table[g * len(values) + order, k] for table in tables)
        look = {**pen, "marker": style.MARKERS[g], "label": None} if curves.by else pen
        if points:
            x = order + 0.7 * ((k * len(groups) + g + 0.5) / (len(pens) * len(groups)) - 0.5)
            ax.plot(x, p, ls="none", ms=7, clip_on=False)[0].set(**look)
            ax.vlines(x, low, high, color=pen["color"], lw=1.6)
        else:
            x, every = values.to_numpy(dtype=float)[order], max(1, len(values) // 5)
            ax.plot(x, p, ls=DASHES[g], markevery=every, clip_on=False)[0].set(**look)
            ax.fill_between(x, low, high, color=pen["color"], alpha=0.16 / len(groups) ** 0.5, lw=0)
    if points:
        name_columns(ax, list(values))
    if curves.by:
        for pen in pens:
            ax.fill_between([], [], color=pen["color"], label=pen["label"])
        for group, dashes, marker in zip(groups, DASHES, style.MARKERS, strict=False):
            (label,) = wrapped([held_text({curves.by: group})], 18)
            ax.plot(
                [], [], ls="none" if points else dashes, marker=marker, color=style.INK, label=label
            )
    ax.set_ylim(-0.02, 1.02)
    legend(ax, fit.outcome, long_lines=bool(curves.by) and not points)
    note(ax, f"{_bands(curves)} {_held(curves.held)}".strip())
    return ax


def _bands(curves: Curves) -> str:
    words, missing = f"Pointwise {percent(curves.level)} intervals", curves.lower.isna().to_numpy()
    if curves.probability.isna().any(axis=None):
        return f"{words}. The curves stop where a probability would turn negative."
    if not missing.any():
        return f"{words}."
    if not curves.fit.separated:
        return f"{words}; none where two cumulative curves meet."
    return "No intervals: separated fit." if missing.all() else f"{words}; none where separated."


@style.look()
def decision_regions(
    fit: Fit,
    x: str | None = None,
    y: str | None = None,
    at: Mapping[str, object] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The predicted category over two numeric predictors, under the fitted rows.

    They are by default the first two. Any others are held as in `ck.probability_curves`.
    """
    x, y = _two_numbers(fit, x, y)
    held = held_values(fit, [x, y], at)
    xs, ys = (numbers_in(sample_of(fit).data[name]) for name in (x, y))
    across, up = _span(fit, xs), _span(fit, ys)
    grid = pd.DataFrame({x: np.tile(across, PIXELS), y: up.repeat(PIXELS), **held})
    solution = solution_of(fit)
    pi = solution.probabilities(solution.scaling.apply(sample_of(fit).design.matrix(grid)))
    regions = likeliest(pi).reshape(PIXELS, PIXELS)

    ax = canvas(ax, x, y)
    pens = list(looks(fit.categories, family_of(fit).ordered).values())
    shades = ListedColormap([style.tint(pen["color"], 0.25) for pen in pens])
    picture = shades.with_extremes(under="white")(regions)  # -1 is no prediction
    extent = (across[0], across[-1], up[0], up[-1])
    ax.imshow(picture, extent=extent, origin="lower", aspect="auto")
    for k in np.unique(regions)[1:]:
        ax.contour(across, up, regions == k, levels=[0.5], colors="white", linewidths=2, zorder=1)
    stride = math.ceil(len(xs) / MOST_POINTS)
    drawn = np.arange(len(xs)) % stride == 0
    for k, pen in enumerate(pens):
        rows = drawn & (sample_of(fit).y == k)
        ax.plot(xs[rows], ys[rows], ls="none", mec="white", mew=0.5, clip_on=False)[0].set(**pen)
    legend(ax, fit.outcome)
    thinned = f" One row in {stride} is drawn." * (stride > 1)
    thinned += " White is where the curves have crossed." * bool((regions < 0).any())
    note(ax, f"Shading is the prediction, and points the truth.{thinned} {_held(held)}".strip())
    return ax


def _held(held: Mapping[str, object]) -> str:
    unbroken = held_text(held).replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
    return f"Held at {unbroken}." if held else ""


def _two_numbers(fit: Fit, x: str | None, y: str | None) -> tuple[str, str]:
    check_fit(fit)
    design = sample_of(fit).design
    numeric = [name for name in design.predictors if name not in design.levels]
    spare = iter(name for name in numeric if name not in (x, y))
    x, y = x or next(spare, ""), y or next(spare, "")
    if x == y or x not in numeric or y not in numeric:
        raise CoursekitError(
            "Decision regions need x= and y= to be two different numeric predictors. "
            f"'{fit.formula}' has {listing(numeric) or 'none'}."
        )
    return x, y


def _span(fit: Fit, values: Array) -> Array:
    # A transform such as log(x) may have no value beyond the data, so it gets no margin.
    margin = 0.04 * np.ptp(values) * sample_of(fit).design.is_plain
    return np.linspace(values.min() - margin, values.max() + margin, PIXELS)
