"""An interaction turns one group's logit line. The probabilities differ unevenly without it too."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit import data
from coursekit.derivations.arrays import Array
from coursekit.derivations.softmax import softmax_from_logits
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.controls import Handle, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.voters import VIEWS
from coursekit.models.multinomial import multinomial

GRID = np.linspace(1, 7, 61)
MIDDLE = 4
COLOUR = style.colours(3)[2]
GROUPS = {"no degree": "-", "degree": "--"}


def interaction() -> Explorer:
    """Turn the voters' interaction of views and degree up or down, and watch both scales.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.interaction()
    """
    fit = multinomial(f"party ~ I(views - {MIDDLE}) * degree", data.voters())
    return Explorer(
        description=(
            "Two panels compare voters with and without a degree along the scale of views. In the "
            "first, their logits of Republican against Democrat are straight lines, parallel when "
            "there is no interaction. In the second, their probabilities of Republican are "
            "S-shaped curves, whose distance apart changes even then."
        ),
        controls={
            "strength": Slider("Interaction (1 = as fitted)", -1, 2, 0.1, default=1.0, frames=7),
            "views": Slider("Compare at views", 1, 7, step=1, default=5, frames=7),
        },
        backdrop=backdrop,
        draw=partial(draw, fit.coef.to_numpy()),
        handles=[Handle(0, x="views", y=-7)],
    )


def logits(coef: Array, strength: float, views: Array, degree: int) -> Array:
    """Both baseline logits, with each interaction coefficient multiplied by `strength`."""
    alpha, beta, gamma, delta = coef.T
    eta: Array = alpha + gamma * degree + np.outer(views - MIDDLE, beta + strength * delta * degree)
    return eta


def backdrop(figure: Figure) -> None:
    lines, curves = figure.subplots(1, 2)
    lines.set(title="Logit scale", ylabel="logit, Republican against Democrat", ylim=(-8.5, 7.5))
    curves.set(title="Probability scale", ylabel="P(Republican)", ylim=(-0.03, 1.03))
    for ax in (lines, curves):
        ax.set(xlabel=VIEWS, xlim=(0.8, 7.2), xticks=range(1, 8))
    for group, dashes in GROUPS.items():
        lines.plot([], [], dashes, color=COLOUR, label=group)
    lines.legend(loc="upper left")


def draw(coef: Array, lines: Axes, curves: Axes, strength: float, views: int) -> str:
    for degree, dashes in enumerate(GROUPS.values()):
        eta = logits(coef, strength, GRID, degree)
        lines.plot(GRID, eta[:, 1], dashes, color=COLOUR)
        curves.plot(GRID, softmax_from_logits(eta)[:, 2], dashes, color=COLOUR)
    here = np.vstack([logits(coef, strength, np.array([views]), degree) for degree in (0, 1)])
    logit, pi = here[:, 1], softmax_from_logits(here)[:, 2]
    for ax, ends in [(lines, logit), (curves, pi)]:
        ax.plot([views, views], ax.get_ylim(), color=style.MUTED, linewidth=1, zorder=1)
        ax.plot([views, views], ends, "o-", color=style.ACCENT, markersize=5)
    odds_ratio = f"{np.exp(logit[1] - logit[0]):#.3g}".removesuffix(".")
    return (
        f"At views = {views}, degree against no degree: the odds ratio is "
        f"{odds_ratio}, and the difference in P(Republican) is "
        f"{number(pi[1] - pi[0], 3)}."
    )
