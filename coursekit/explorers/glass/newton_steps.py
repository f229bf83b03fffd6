"""Newton's method climbing the log-likelihood of the glass model with no predictors."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.path import Path

from coursekit import data
from coursekit.derivations.likelihood import Derivatives, chain_rule, multinomial_derivatives
from coursekit.derivations.newton import newton, newton_step
from coursekit.derivations.softmax import log_softmax, with_baseline
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.controls import Handle, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.marks import spot

MOST_STEPS = 6
NOTHING = 1e-12  # a gap this small is rounding
LEVELS = [-500, -400, -320, -260, -220, -195, -183]
CIRCLE = Path.unit_circle()


def newton_steps() -> Explorer:
    """Choose a start, and follow Newton's steps to the maximum of the log-likelihood.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.newton_steps()
    """
    counts = np.bincount(data.glass()["Type"].cat.codes)
    return Explorer(
        description=(
            "A contour map of the log-likelihood over two intercepts, with the path of Newton's "
            "method to the maximum and the ellipses of its latest quadratic approximation. Beside "
            "it, the distance below the maximum falls with each step, at the end very quickly."
        ),
        controls={
            "steps": Slider("Steps", 0, MOST_STEPS, step=1, default=1, frames=MOST_STEPS + 1),
            "alpha_2": Slider("Start at α₂", -2, 2, step=0.1, default=1.5, frames=[-2, -1, 0]),
            "alpha_7": Slider("Start at α₇", -3, 1, step=0.1, default=1.0, frames=[-3, -1, 0]),
        },
        backdrop=partial(backdrop, counts),
        draw=partial(draw, counts),
        handles=[Handle(0, x="alpha_2", y="alpha_7")],
        most_frames=850,  # so that the start moves finely after any number of steps
    )


def loglik(counts: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    return np.asarray(log_softmax(with_baseline(alpha)) @ counts)


def summit(counts: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(counts[1:] / counts[0]))


def derivatives(counts: np.ndarray, alpha: np.ndarray) -> Derivatives:
    """Of a table with a row for each type, weighted by its count, and no column but the 1s."""
    ones, types = np.ones((len(counts), 1)), np.arange(len(counts))
    return chain_rule(ones, multinomial_derivatives(with_baseline(ones * alpha), types), counts)


def climb(counts: np.ndarray, start: np.ndarray, steps: int) -> tuple[np.ndarray, int]:
    """The points visited, and how often the last step had to be halved."""
    iterations = newton(partial(derivatives, counts), start, steps).iterations
    # Once at the top, a further step stays there.
    iterations += [iterations[-1]._replace(halvings=0)] * (steps + 1 - len(iterations))
    return np.array([iteration.theta for iteration in iterations]), iterations[-1].halvings


def backdrop(counts: np.ndarray, figure: Figure) -> None:
    hill, gaps = figure.subplots(1, 2, width_ratios=[1.7, 1])
    across, up = np.meshgrid(np.linspace(-3.5, 3.5, 120), np.linspace(-4, 2.5, 120))
    heights = loglik(counts, np.stack([across, up], axis=-1))
    hill.contour(across, up, heights, LEVELS, colors="#aab2ba", linewidths=1, linestyles="-")
    hill.plot(*summit(counts), "+", color=style.INK, markersize=14, markeredgewidth=2)
    hill.set(title="Contours of ℓ, with its maximum at +", xlabel="α₂", ylabel="α₇")
    gaps.set(title="Below the maximum", xlabel="steps", ylabel="maximum − ℓ", yscale="log")
    gaps.set(xlim=(-0.4, MOST_STEPS + 0.4), ylim=(NOTHING / 5, 2e3), xticks=range(MOST_STEPS + 1))
    gaps.set_yticks(
        [100, 1, 1e-3, 1e-6, 1e-9, NOTHING], ["100", "1", "10⁻³", "10⁻⁶", "10⁻⁹", "≤ 10⁻¹²"]
    )
    gaps.grid(axis="y")


def draw(
    counts: np.ndarray, hill: Axes, gaps: Axes, steps: int, alpha_2: float, alpha_7: float
) -> str:
    path, halvings = climb(counts, np.array([alpha_2, alpha_7]), steps)
    if steps:
        quadratic(hill, path[-2], derivatives(counts, path[-2]))
    hill.plot(*path.T, "o-", color=style.INK, linewidth=2)
    spot(hill, *path[-1])
    heights = loglik(counts, path)
    left = np.maximum(loglik(counts, summit(counts)) - heights, NOTHING)
    gaps.plot(left, "o-", color=style.INK, linewidth=2)

    where = f"α₂ = {number(path[-1, 0], 4)}, α₇ = {number(path[-1, 1], 4)}"
    state = f"{where} and ℓ = {number(heights[-1], 4)}"
    if not steps:
        return f"At the start, {state}."
    times = {1: "once", 2: "twice"}.get(halvings, f"{halvings} times")
    halved = f" The full step would have lowered ℓ, so it was halved {times}." if halvings else ""
    return f"After step {steps}, {state}.{halved}"


def quadratic(hill: Axes, start: np.ndarray, at: Derivatives) -> None:
    """The approximation made at `start`: its contours, at the heights of ℓ's inner three."""
    step = newton_step(at)
    unit = CIRCLE.vertices @ np.linalg.inv(np.linalg.cholesky(at.information))
    top = at.loglik + step @ at.score / 2
    radii = [np.sqrt(2 * (top - level)) for level in LEVELS[-3:] if level < top]
    ellipses = [Path(start + step + radius * unit, CIRCLE.codes) for radius in radii]
    rings = PathCollection(ellipses, facecolors="none", edgecolors=style.ACCENT, linewidths=1.5)
    rings.set(gid="runs-off", zorder=2)
    hill.add_collection(rings, autolim=False)
    full = np.array([start, start + step]).T
    hill.plot(*full, "x:", color=style.ACCENT, markevery=[1], markersize=9, gid="runs-off")
