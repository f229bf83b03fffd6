"""Four coefficients set by hand, and their log-likelihood beside its maximum."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit import data
from coursekit.derivations.softmax import softmax_from_logits
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.controls import Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.glass import COLOURS, NAMES, key, percent
from coursekit.explorers.marks import areas, plot_columns, points
from coursekit.models.multinomial import multinomial

CENTRE = 1.5  # with Al measured from here, an intercept's best value depends less on its slope
GRID = np.linspace(0.2, 3.0, 57)
FLOOR = -220.0


def beat_the_optimiser() -> Explorer:
    """Tune the two logits of `Type ~ Al` by hand, and try to reach the maximum likelihood.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.beat_the_optimiser()
    """
    glass = data.glass()
    in_order = glass.sort_values("Al")  # Neighbours move alike, which makes the film lighter.
    al, y = in_order["Al"].to_numpy(), in_order["Type"].cat.codes.to_numpy()
    best = multinomial("Type ~ Al", glass).loglik
    return Explorer(
        description=(
            "Three curves give each glass type's probability against aluminium, and every "
            "fragment is a point on its own type's curve. A gauge shows their log-likelihood, "
            "under a line that marks the maximum."
        ),
        controls={
            "alpha_2": Slider("Intercept, α₂", -3, 3, step=0.1, default=0.0, frames=[-0.7, 0.7]),
            "beta_2": Slider("Slope, β₂", -2, 12, step=0.1, default=1.0, frames=[2.8, 4.6]),
            "alpha_7": Slider("Intercept, α₇", -3, 3, step=0.1, default=0.0, frames=[-3, -1.5]),
            "beta_7": Slider("Slope, β₇", -2, 12, step=0.1, default=3.0, frames=[5.7, 8.5, 11.2]),
        },
        backdrop=partial(backdrop, best),
        draw=partial(draw, al, y, best),
    )


def backdrop(best: float, figure: Figure) -> None:
    curves, gauge = figure.subplots(1, 2, width_ratios=[4, 1])
    curves.set(title="Each fragment, at the probability given to its true type")
    curves.set(xlabel=percent("Al"), ylabel="probability", xlim=(0.2, 3.0), ylim=(-0.03, 1.17))
    points(curves, [], [], [], NAMES)
    key(curves)
    gauge.set(
        title="Your fit", ylabel="log-likelihood, ℓ", xlim=(0, 1), ylim=(FLOOR, -105), xticks=[]
    )
    gauge.axhline(best, color=style.INK, linestyle="--", linewidth=1.5)
    gauge.text(0.5, best + 2, f"maximum\n{number(best)}", ha="center", va="bottom")


def draw(
    al: np.ndarray, y: np.ndarray, best: float, curves: Axes, gauge: Axes, **theta: float
) -> str:
    def probabilities(x: np.ndarray) -> np.ndarray:
        logits = [theta[f"alpha_{k}"] + theta[f"beta_{k}"] * (x - CENTRE) for k in (2, 7)]
        return softmax_from_logits(np.column_stack(logits))

    plot_columns(curves, GRID, probabilities(GRID), [style.tint(each, 0.5) for each in COLOURS])
    own = probabilities(al)[np.arange(len(y)), y]
    points(curves, al, own, y, NAMES)

    loglik = np.log(own).sum()
    level = max(loglik, FLOOR)
    column = [(0.15, FLOOR), (0.15, level), (0.85, level), (0.85, FLOOR)]
    areas(gauge, [column], [style.tint(style.ACCENT, 0.5)])
    gauge.text(0.5, FLOOR + 3, number(loglik), ha="center", va="bottom", weight="bold")

    shortfall = round(best, 2) - round(loglik, 2)  # the difference of the two numbers on show
    praise = " You have almost reached it." if shortfall < 0.05 else ""
    return f"Here ℓ = {number(loglik)}, which is {number(shortfall)} below the maximum.{praise}"
