"""Move one patient, and see how far the heart model's estimates follow."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit

from coursekit import data
from coursekit.derivations.arrays import Array
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Choice, Handle, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.heart import COLOURS
from coursekit.explorers.marks import plot_columns, spot
from coursekit.models.fit import sample_of, solution_of
from coursekit.models.ordinal import OrdinalFit, ordinal
from coursekit.models.solver.likelihood import Likelihood
from coursekit.models.solver.maximum import maximise

FORMULA = "output ~ oldpeak"
GRID = pd.DataFrame({"oldpeak": np.linspace(0, 8, 41)})
SIZES = [60, 303]


def one_case() -> Explorer:
    """Change patient 1's oldpeak and severity, and compare the fits with and without him.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.one_case()
    """
    heart = data.heart()[["oldpeak", "output"]].astype({"output": int})
    return Explorer(
        description=(
            "One panel has the patients' severity against oldpeak, with one patient marked by a "
            "large dot. The other has the probabilities of being above each split, with and "
            "without him. They differ most when his oldpeak is high and his severity is low."
        ),
        controls={
            "oldpeak": Slider("His oldpeak", 0, 8, step=0.1, default=2.3, frames=9),
            "severity": Slider("His severity", 0, 4, step=1, default=0, frames=5),
            "patients": Choice("Patients", SIZES, default=SIZES[0]),
        },
        backdrop=partial(backdrop, heart),
        draw=partial(draw, {n: ordinal(FORMULA, heart[1:n]) for n in SIZES}),
        handles=[Handle(0, x="oldpeak", y="severity")],
    )


def backdrop(heart: pd.DataFrame, figure: Figure, patients: int) -> None:
    cases, curves = figure.subplots(1, 2)
    cases.set(title="The patients", ylabel="severity", ylim=(-0.5, 4.5), yticks=range(5))
    curves.set(title="With him, and without (dashed)", ylabel="P(Y > j)", ylim=(-0.03, 1.03))
    others = heart[1:patients]
    heights = others["output"] + np.random.default_rng(0).uniform(-0.22, 0.22, len(others))
    cases.scatter(others["oldpeak"], heights, s=18, c=[COLOURS[j] for j in others["output"]])
    above = 1 - ordinal(FORMULA, others).cumulative(GRID).to_numpy()
    for j in range(4):
        curves.plot(GRID["oldpeak"], above[:, j], "--", color=COLOURS[j], linewidth=1.4)
        curves.plot([], [], color=COLOURS[j], linewidth=4, label=str(j))
    figure.legend(loc="outside right center", title="j", handlelength=1)
    for ax in (cases, curves):
        ax.set(xlabel="oldpeak", xlim=(-0.4, 8.4))


def with_him(without: OrdinalFit, oldpeak: float, severity: int) -> tuple[Array, float, float]:
    """The cutpoints and slope, his probability, and his Cook's distance, by refitting.

    These are what `ordinal` and `influence` give, found on arrays to keep up with a drag.
    """
    sample, solution = sample_of(without), solution_of(without)
    X, y = np.vstack([[1, oldpeak], sample.X]), np.append(severity, sample.y)
    everyone, he = (
        Likelihood(solution.family, solution.layout, X[:n], y[:n], np.ones(n)) for n in (len(y), 1)
    )
    theta = maximise(everyone).theta
    shift = theta - np.r_[without.cutpoints, without.coef]
    distance = float(shift @ everyone.derivatives(theta).information @ shift) / len(theta)
    return theta, float(np.exp(he.derivatives(theta).loglik)), distance


def draw(
    without: dict[int, OrdinalFit],
    cases: Axes,
    curves: Axes,
    oldpeak: float,
    severity: int,
    patients: int,
) -> Caption:
    theta, probability, distance = with_him(without[patients], oldpeak, severity)
    cutpoints, slope, x = theta[:4], theta[4], GRID["oldpeak"].to_numpy()
    spot(cases, oldpeak, severity)
    plot_columns(curves, x, expit(slope * x[:, np.newaxis] - cutpoints), COLOURS[:4])
    return Caption(
        f"The slope is {slope:.2f} with this patient, and "
        f"{without[patients].coef['oldpeak']:.2f} without him.",
        [[f"probability of his severity: {probability:.3f}", f"Cook's distance: {distance:.3f}"]],
    )
