"""A probability rises only where its category's slope is above the weighted average slope."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit, logit, ndtri

from coursekit import data
from coursekit.derivations.softmax import softmax_from_logits
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.controls import Handle, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.glass import COLOURS, NAMES, by_type, key, percent
from coursekit.explorers.marks import areas, band, bars, plot_columns, points, rug
from coursekit.models.multinomial import multinomial

GRID = np.linspace(0.3, 2.1, 37)  # the range of Al among the fragments with no barium
NEAR = 0.5  # fragments whose Mg is this close to the slider's are marked
Z = ndtri(0.975)


def probability_curves() -> Explorer:
    """Follow the glass types' probabilities along Al, with Ba at 0 and Mg where you put it.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.probability_curves()
    """
    glass = data.glass()
    fit = multinomial("Type ~ Ba + Mg + Al", glass)
    coef, no_barium = fit.coef.to_numpy(), glass.query("Ba == 0")[["Mg", "Al"]].to_numpy()
    return Explorer(
        description=(
            "Three probability curves against aluminium, with 95% bands: type 1 falls, type 7 "
            "rises, and type 2 rises and then falls. Ticks mark the real fragments nearby. A bar "
            "chart compares each type's slope for Al with the average slope at the chosen point."
        ),
        controls={
            "al": Slider("Al (%)", 0.3, 2.1, step=0.05, default=0.6, frames=19),
            "mg": Slider("Mg held at (%)", 0, 4, step=0.1, default=0.0, frames=[1, 2, 3.5]),
        },
        backdrop=partial(backdrop, coef),
        draw=partial(draw, no_barium, coef, fit.covariance.to_numpy()),
        handles=[Handle(0, x="al")],
    )


def with_bands(
    coef: np.ndarray, covariance: np.ndarray, X: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Probabilities with 95% limits, by the delta method on each probability's own logit."""
    pi = softmax_from_logits(X @ coef.T)
    # ∂ logit π_k / ∂η_j = (δ_jk - π_j) / (1 - π_k)
    by_logit = (np.eye(3)[:, 1:] - pi[:, None, 1:]) / (1 - pi[:, :, None])
    gradient = (by_logit[..., None] * X[:, None, None]).reshape(len(X), 3, -1)
    margin = Z * np.sqrt((gradient @ covariance * gradient).sum(axis=-1))
    return pi, expit(logit(pi) - margin), expit(logit(pi) + margin)


def backdrop(coef: np.ndarray, figure: Figure) -> None:
    curves, slopes = figure.subplots(1, 2, width_ratios=[2.4, 1])
    curves.set(title="At Ba = 0, with 95% bands")
    curves.set(xlabel=f"{percent('Al')}, with a tick for each similar fragment")
    curves.set(xlim=(0.25, 2.15), ylim=(-0.1, 1.16), ylabel="probability")
    points(curves, [], [], [], NAMES)
    key(curves)
    slopes.set(title="Slopes for Al", ylabel="β, per unit of Al", ylim=(-0.2, 8))
    by_type(slopes)
    bars(slopes, [0, *coef[:, 3]], COLOURS, decimals=None)


def draw(
    no_barium: np.ndarray,
    coef: np.ndarray,
    covariance: np.ndarray,
    curves: Axes,
    slopes: Axes,
    al: float,
    mg: float,
) -> str:
    X = np.column_stack(np.broadcast_arrays(1, 0, mg, GRID))
    pi, lower, upper = with_bands(coef, covariance, X)
    similar = no_barium[np.abs(no_barium[:, 0] - mg) <= NEAR, 1]
    within = (similar.min() <= GRID) & (similar.max() >= GRID)
    areas(curves, [band(GRID, upper[:, k], lower[:, k]) for k in range(3)], COLOURS, alpha=0.15)
    plot_columns(curves, GRID, pi, COLOURS, alpha=0.35)
    plot_columns(curves, GRID[within], pi[within], COLOURS)
    rug(curves, similar, -0.08, -0.03)
    here = softmax_from_logits(coef @ [1, 0, mg, al])
    curves.plot([al, al], [0, 1], color=style.INK, linewidth=1)
    points(curves, [al] * 3, here, range(3), NAMES, size=10)

    beta = np.array([0, *coef[:, 3]])
    average = here @ beta
    slopes.axhline(average, color=style.INK, linestyle="--", linewidth=2)
    slopes.text(-0.52, average + 0.12, "average", va="bottom", fontsize=11)
    side, way = ("above", "rising") if beta[1] > average else ("below", "falling")
    if number(beta[1]) == number(average):
        side, way = "equal to", "at its highest"
    return (
        f"At Mg = {mg:g} and this Al, the weighted average slope is {number(average)}. Type 2's "
        f"slope of {number(beta[1])} is {side} it, so its probability of {here[1]:.3f} is {way}."
    )
