"""Bend the scale of the miners' exposure, and compare the observed counts with the expected."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import boxcox

from coursekit import data
from coursekit.analysis.goodness import goodness_of_fit
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.marks import lines, plot_columns
from coursekit.models.ordinal import ordinal

GRADES = ["normal", "mild", "severe"]
COLOURS, MARKERS = style.colours(3, ordered=True), style.markers(3)
YEARS = np.linspace(4, 54, 51)
NAMES = {0: "log(years)", 0.5: "the square root of years", 1: "years", 2: "the square of years"}


class Outcome(NamedTuple):
    curves: Array
    residuals: Array
    caption: Caption


def exposure_scale() -> Explorer:
    """Raise the miners' years of exposure to a power, and compare the fit with the counts.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.exposure_scale()
    """
    miners = data.miners()
    slider = Slider("Exponent of years (0 is log)", -1, 2.5, 0.25, default=1.0, frames=15)
    for power in slider.stops:  # They are all of its values, so no move waits for a fit.
        outcome(power)
    return Explorer(
        description=(
            "One panel has the observed proportions of normal, mild and severe miners by years "
            "of exposure, with the model's three curves. The other has the standardised residual "
            "of each count. The residuals form a wave at high exponents, and are small near 0."
        ),
        controls={"power": slider},
        backdrop=partial(backdrop, miners),
        draw=partial(draw, miners["years"].to_numpy()),
    )


def backdrop(miners: pd.DataFrame, figure: Figure) -> None:
    curves, residuals = figure.subplots(1, 2)
    curves.set(title="Observed (points), fitted (lines)", ylabel="proportion", ylim=(-0.04, 1.04))
    residuals.set(title="Observed minus expected", ylabel="standardised residual", ylim=(-4.4, 4.4))
    residuals.axhspan(-2, 2, color=style.tint(style.MUTED, 0.12), linewidth=0)
    residuals.axhline(0, color=style.MUTED, linewidth=1)
    men = miners[GRADES].sum(axis="columns")
    for grade, colour, marker in zip(GRADES, COLOURS, MARKERS, strict=True):
        proportion = miners[grade] / men
        curves.plot(miners["years"], proportion, marker, color=colour, ms=8, label=grade)
    curves.legend(loc="center left", edgecolor=style.MUTED)
    for ax in (curves, residuals):
        ax.set(xlabel="years of exposure", xlim=(0, 56))


@cache
def outcome(power: float) -> Outcome:
    miners = data.miners()
    # (years^power - 1) / power fits as years^power does, and tends to the log at power 0.
    fit = ordinal("cbind(normal, mild, severe) ~ x", miners.assign(x=boxcox(miners.years, power)))
    test = goodness_of_fit(fit)
    fitted = fit.probabilities(pd.DataFrame({"x": boxcox(YEARS, power)}))
    predictor = NAMES.get(power, f"years to the power {style.number(power)}")
    observed, expected = test.observed["normal"].iloc[0], test.expected["normal"].iloc[0]
    caption = Caption(
        f"The predictor is {predictor}. In the first group, {observed:g} men are normal, and "
        f"the model expects {expected:.1f}.",
        [[f"G² = {test.deviance:.2f} on {test.df} df", f"p = {test.deviance_p_value:.3f}"]],
    )
    return Outcome(fitted[GRADES].to_numpy(), test.residuals[GRADES].to_numpy(), caption)


def draw(years: Array, curves: Axes, residuals: Axes, power: float) -> Caption:
    fitted, heights, caption = outcome(power)
    plot_columns(curves, YEARS, fitted, COLOURS)
    places = years[:, np.newaxis] + [-1.3, 0, 1.3]
    stems = [[(x, 0), (x, y)] for x, y in zip(places.flat, heights.flat, strict=True)]
    lines(residuals, stems, COLOURS * len(years), linewidths=1.5)
    for k, (colour, marker) in enumerate(zip(COLOURS, MARKERS, strict=True)):
        residuals.plot(places[:, k], heights[:, k], marker, color=colour, ms=7)
    return caption
