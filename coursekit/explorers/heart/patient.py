"""One patient goes through the fitted heart model, with each subtraction shown."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit

from coursekit import data
from coursekit.derivations.arrays import Array
from coursekit.derivations.cumulative import category_probabilities
from coursekit.display import style
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Choice, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.heart import COLOURS, SUBSCRIPTS, by_severity
from coursekit.explorers.marks import bars
from coursekit.models.ordinal import ordinal

SEXES = ("female", "male")  # in the order of their codes


def patient() -> Explorer:
    """Change a patient's sex and vessel count, and follow the arithmetic to five probabilities.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.patient()
    """
    fit = ordinal("output ~ sex + ca", data.heart())
    return Explorer(
        description=(
            "Three bar charts show a patient's four cumulative logits, the cumulative "
            "probabilities with each one's increase coloured, and those five increases side "
            "by side as the probabilities of severities 0 to 4."
        ),
        controls={
            "sex": Choice("Sex", SEXES, default="female"),
            "ca": Slider("Vessels, ca", 0, 3, step=1, default=2, frames=4),
        },
        backdrop=backdrop,
        draw=partial(draw, fit.cutpoints.to_numpy(), fit.coef.to_numpy()),
    )


def backdrop(figure: Figure) -> None:
    logits, stairs, shares = figure.subplots(1, 3, width_ratios=[4, 5, 5])
    by_severity(logits, stairs, shares)
    logits.set(xticks=range(4), xlim=(-0.6, 3.6), ylim=(-3.7, 6.1))
    logits.set(title="Logits", ylabel="cutpoint − xβ")
    logits.axhline(0, color=style.MUTED, linewidth=1)
    stairs.set(title="Cumulative", ylabel="γ = P(Y ≤ j)", ylim=(0, 1.1))
    shares.set(title="Differences", ylabel="π = P(Y = j)", ylim=(0, 1.1))


def draw(
    alpha: Array, beta: Array, logits: Axes, stairs: Axes, shares: Axes, sex: str, ca: int
) -> Caption:
    male = SEXES.index(sex)
    # The sums and differences use the rounded numbers that they show, so that they add up.
    x_beta = beta.round(4) @ [male, ca]
    gamma = expit(alpha - beta @ [male, ca]).round(4)
    pi, tops, bottoms = category_probabilities(gamma), np.append(gamma, 1), np.append(0, gamma)
    bars(logits, alpha - x_beta, COLOURS[:4], decimals=1)
    bars(stairs, tops, COLOURS)
    bars(stairs, bottoms, [style.FAINT] * 5, decimals=None)
    bars(shares, pi, COLOURS)

    differences = [
        f"π{j} = {tops[at]:.4f} − {bottoms[at]:.4f} = {pi[at]:.4f}"
        for at, j in enumerate(SUBSCRIPTS)
    ]
    working = [
        [f"γ{SUBSCRIPTS[j]} = σ({cut:.4f} − {x_beta:.4f}) = {gamma[j]:.4f}", differences[j]]
        for j, cut in enumerate(alpha)
    ]
    working[-1].append(differences[-1])  # the last γ serves twice
    return Caption(
        f"The linear predictor is xβ = {beta[0]:.4f}×{male} + {beta[1]:.4f}×{ca} = {x_beta:.4f}. "
        f"Severity {pi.argmax()} is the most probable, at {pi.max():.4f}.",
        working,
    )
