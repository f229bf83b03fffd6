"""As two predictors grow alike, their slopes become uncertain together."""

from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit

from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Handle, Settings, Slider
from coursekit.explorers.frame import Explorer
from coursekit.models.families.baseline import Binary
from coursekit.models.solver.likelihood import Layout, Likelihood
from coursekit.models.solver.maximum import maximise

STUDIES, CASES = 200, 150
HIGHEST = 0.99


class Studies(NamedTuple):
    """Fits on two unrelated predictors, u and v. Those on correlated ones follow by algebra."""

    predictors: Array  # the first study's u and v
    slopes: Array
    covariances: Array


def collinearity() -> Explorer:
    """Raise the correlation between a predictor that matters and one that does not.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.collinearity()
    """
    stops = [0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.87, 0.9, 0.93, 0.96, 0.98, HIGHEST]
    studies = simulate()
    return Explorer(
        description=(
            "Three panels: a scatter of two predictors; the two estimated slopes from each of 200 "
            "simulated studies, which spread along a line as the predictors correlate; and the "
            "standard error against the correlation, flat at first and then steep."
        ),
        controls={"r": Slider("Correlation, r", 0, HIGHEST, 0.01, default=0.5, frames=stops)},
        backdrop=partial(backdrop, studies),
        draw=partial(draw, studies),
        handles=[Handle(2, x="r", place=partial(on_the_curve, studies))],
    )


def simulate() -> Studies:
    rng = np.random.default_rng(11)
    predictors = rng.normal(size=(STUDIES, CASES, 2))
    outcomes = rng.random((STUDIES, CASES)) < expit(predictors[..., 0])
    family, layout, ones = Binary("y", [0, 1]), Layout(logits=1, own=3, shared=0), np.ones(CASES)
    tops = [
        maximise(Likelihood(family, layout, np.column_stack([ones, uv]), y.astype(np.intp), ones))
        for uv, y in zip(predictors, outcomes, strict=True)
    ]
    slopes = np.array([top.theta[1:] for top in tops])
    return Studies(predictors[0], slopes, np.array([top.covariance[1:, 1:] for top in tops]))


def refit(studies: Studies, r: float) -> tuple[Array, Array]:
    """Every study's slopes and standard errors for x₁ = u and x₂ = r·u + √(1 - r²)·v."""
    change = np.linalg.inv(mixing(r))
    variances = np.einsum("ij,sjk,ik->si", change, studies.covariances, change)
    return studies.slopes @ change.T, np.sqrt(variances)


def mixing(r: float) -> Array:
    return np.array([[1, r], [0, np.sqrt(1 - r**2)]])


def on_the_curve(studies: Studies, settings: Settings) -> tuple[float, float]:
    return settings["r"], refit(studies, settings["r"])[1][:, 0].mean()


def backdrop(studies: Studies, figure: Figure) -> None:
    cloud, estimates, growth = figure.subplots(1, 3)
    cloud.set(title="One study's cases", xlabel="x₁", ylabel="x₂", xlim=(-4, 4), ylim=(-4, 4))
    estimates.set(title=f"{STUDIES} studies' slopes", xlabel="slope of x₁", ylabel="slope of x₂")
    estimates.set(xlim=(-4.5, 6.5), ylim=(-5.5, 5.5))
    estimates.axhline(0, color=style.MUTED, linewidth=1)
    estimates.axvline(1, color=style.MUTED, linewidth=1)
    growth.set(title="Standard error", xlabel="correlation, r", ylabel="mean SE of x₁'s slope")
    growth.set(xlim=(-0.04, 1.04), ylim=(0, 1.5))
    r = np.linspace(0, HIGHEST, 100)
    growth.plot(r, [refit(studies, value)[1][:, 0].mean() for value in r], color=style.MUTED)


def draw(studies: Studies, cloud: Axes, estimates: Axes, growth: Axes, r: float) -> Caption:
    slopes, se = refit(studies, r)
    cloud.plot(*(studies.predictors @ mixing(r)).T, "o", color=style.MUTED, ms=3.5)
    estimates.plot(*slopes.T, "o", color=style.ACCENT, ms=3.5, alpha=0.6)
    growth.plot(r, se[:, 0].mean(), "o", color=style.ACCENT, ms=11)
    found = (np.abs(slopes[:, 0] / se[:, 0]) > 1.96).sum()
    vif = round(1 / (1 - r**2), 2)  # so that its root is right as shown
    return Caption(
        f"The true slopes are 1 and 0. Wald's test detects x₁ in {found} of the {STUDIES} studies.",
        [[f"VIF = 1 ÷ (1 − {r:.2f}²) = {vif:.2f}", f"√VIF = {np.sqrt(vif):.2f}"]],
    )
