"""What a fit predicts over two predictors."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from coursekit.analysis.checks import check_fit
from coursekit.analysis.typical import held_values
from coursekit.derivations.arrays import Array
from coursekit.derivations.softmax import likeliest
from coursekit.display import style
from coursekit.display.labels import Labels
from coursekit.display.plot.canvas import (
    canvas,
    held_note,
    legend,
    looks,
    note,
)
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.columns import numbers_in
from coursekit.models.fit import Fit, family_of, sample_of, solution_of

PIXELS = 400  # along each side of the decision regions
MOST_POINTS = 5000


@style.look()
def decision_regions(
    fit: Fit,
    x: str | None = None,
    y: str | None = None,
    at: Mapping[str, object] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The predicted category over two numeric predictors, under at most 5,000 fitted rows.

    Args:
        fit: A fitted model.
        x, y: The two predictors. By default, the first two numbers.
        at: Values for the others, which are otherwise held as in `ck.probability_curves`.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ax = ck.plot.decision_regions(fit, "Mg", "Al", at={"Ba": 0})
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
    others = held_note(held, Labels(None, []))
    note(
        ax,
        f"Shading is the prediction, and points the truth.{thinned} {others}".strip(),
    )
    return ax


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
