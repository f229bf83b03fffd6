"""Slide one flower out of the other species' range, and the slope's estimate becomes ∞."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit, log_expit

from coursekit import data
from coursekit.derivations.arrays import Array, Mask
from coursekit.display import style
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Handle, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.marks import points
from coursekit.models.multinomial import logistic

# The curve is steep, or a step, only where the species meet.
LENGTHS = np.r_[0.8:1.7:0.05, 1.7:2.3:0.005, 2.3:3.5:0.05, 5.3].round(3)
SLOPES = np.linspace(0, 30, 61)
VERSICOLOR = style.colours(3)[1]


class Outcome(NamedTuple):
    curve: Array
    profile: Array
    slope: float
    se: float
    loglik: float
    gain: float  # G², against the model with no slope


def runaway() -> Explorer:
    """Move one versicolor's petal length from among the setosas to beyond them.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.runaway()
    """
    flowers = data.iris().head(100)
    lengths = flowers["Petal.Length"].to_numpy()
    versicolor = (flowers["Species"] == "versicolor").to_numpy()
    mover = int(np.where(versicolor, lengths, np.inf).argmin())
    slider = Slider("Circled petal (cm)", 1.2, 2.2, 0.02, default=1.5, frames=51)

    def outcome(length: float) -> Outcome:
        x = np.where(np.arange(len(lengths)) == mover, length, lengths)
        fit = logistic("y ~ x", pd.DataFrame({"x": x, "y": versicolor}))
        curve = fit.probabilities(pd.DataFrame({"x": LENGTHS}))
        slope, se, gain = fit.coef["x"], fit.se["x"], fit.null_deviance - fit.deviance
        return Outcome(curve.to_numpy()[:, 1], profile(x, versicolor), slope, se, fit.loglik, gain)

    positions = map(slider.snap, np.arange(slider.low, slider.high + 0.01, slider.step))
    return Explorer(
        description=(
            "One panel has setosa and versicolor flowers by petal length, with the fitted "
            "probability of versicolor. The other has the log-likelihood against the slope. It has "
            "a maximum while one versicolor lies among the setosas, and none once it has left."
        ),
        controls={"length": slider},
        backdrop=partial(backdrop, np.delete(lengths, mover), np.delete(versicolor, mover)),
        draw=partial(draw, {length: outcome(length) for length in positions}),
        handles=[Handle(0, x="length", y=1)],
    )


def profile(x: Array, y: Mask) -> Array:
    """The log-likelihood at each slope, with the best intercept for that slope."""
    low, high = np.full(len(SLOPES), -200.0), np.full(len(SLOPES), 200.0)
    for _ in range(25):  # bisect for the intercept at which the fitted total is the observed one
        middle = (low + high) / 2
        logits = middle[:, np.newaxis] + np.outer(SLOPES, x)
        too_high = expit(logits).sum(axis=1) > y.sum()
        low, high = np.where(too_high, low, middle), np.where(too_high, middle, high)
    return np.asarray(log_expit(np.where(y, logits, -logits)).sum(axis=1))


def backdrop(lengths: Array, versicolor: Mask, figure: Figure) -> None:
    flowers, hill = figure.subplots(1, 2)
    flowers.set(title="The fit", xlabel="petal length (cm)", ylabel="probability of versicolor")
    flowers.set(xlim=(0.8, 5.3), ylim=(-0.1, 1.1))
    points(flowers, lengths, versicolor, versicolor, ["setosa", "versicolor"], size=7)
    flowers.legend(loc="center right")
    hill.set(title="The likelihood", xlabel="slope, β (per cm)", ylabel="log-likelihood, ℓ")
    hill.set(xlim=(0, 30), ylim=(-14, 1.5))


def draw(outcomes: dict[float, Outcome], flowers: Axes, hill: Axes, length: float) -> Caption:
    fit = outcomes[round(length, 2)]
    flowers.plot(LENGTHS, fit.curve, color=style.ACCENT)
    flowers.plot(length, 1, "s", color=VERSICOLOR)
    flowers.plot(length, 1, "o", ms=15, mfc="none", mec=style.INK, mew=1.5)
    hill.plot(SLOPES, fit.profile, color=style.ACCENT, gid="runs-off")
    lrt = f"G² = {fit.gain:.1f}"
    if np.isfinite(fit.slope):
        hill.plot(fit.slope, fit.loglik, "o", color=style.INK)
        slope, se = round(fit.slope, 2), round(fit.se, 2)  # so that the division is right as shown
        wald = f"Wald's z = {slope:.2f} ÷ {se:.2f} = {slope / se:.2f}"
        sentence = f"The species overlap, so ℓ has a maximum, at a slope of {slope:.2f}."
        return Caption(sentence, [[wald, lrt]])
    hill.plot(SLOPES[[0, -1]], [fit.loglik] * 2, "--", color=style.MUTED, linewidth=1)
    sentence = (
        f"No setosa is longer than any versicolor. ℓ keeps rising towards "
        f"{style.number(fit.loglik)}, so the slope's estimate is ∞."
    )
    return Caption(sentence, [["Wald's z does not exist", lrt]])
