"""A ridge or a lasso on all nine glass measurements, as its penalty grows."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import log_softmax

from coursekit import data
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.explorers.controls import Choice, Handle, Settings
from coursekit.explorers.frame import Explorer
from coursekit.explorers.glass import COLOURS, NAMES
from coursekit.explorers.marks import areas
from coursekit.models.fit import standardised_path
from coursekit.models.multinomial import multinomial

METHODS = ["ridge", "lasso"]
STRENGTHS = [0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5]
BAR_WIDTH = 0.38


class Path(NamedTuple):
    """Each array has an entry for each of `STRENGTHS`."""

    slopes: Array  # then by logit, and by measurement
    training: Array
    held_out: Array


def shrinkage() -> Explorer:
    """Turn up a ridge or a lasso on the glass, and watch the slopes and the held-out loss.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.shrinkage()
    """
    glass = data.glass()
    paths = {method: path_of(glass, method) for method in METHODS}
    return Explorer(
        description=(
            "Bars show the 18 slopes of the glass model, which shrink towards 0 as the penalty "
            "grows. A second plot shows the log loss against the penalty's strength. The training "
            "loss only rises, while the held-out loss first falls and then rises."
        ),
        controls={
            "method": Choice("Penalty", METHODS, default="ridge"),
            "strength": Choice("Strength, λ", STRENGTHS, default=STRENGTHS[0], slider=True),
        },
        backdrop=partial(backdrop, glass.columns.drop("Type").tolist(), paths),
        draw=partial(draw, paths),
        handles=[Handle(1, x="strength", place=partial(held_out_dot, paths))],
    )


def path_of(glass: pd.DataFrame, method: str) -> Path:
    fit = multinomial("Type ~ .", glass, method=method, strength=STRENGTHS)
    assert fit.path is not None
    table = fit.path.loc[STRENGTHS]
    X = np.column_stack([np.ones(len(glass)), glass[list(fit.terms)]])
    true_type = glass["Type"].cat.codes.to_numpy()
    training = []
    for coef in table[list(fit.others)].to_numpy().reshape(len(STRENGTHS), 2, -1):
        logits = np.column_stack([np.zeros(len(X)), X @ coef.T])
        log_pi = log_softmax(logits, axis=1)
        training.append(-log_pi[np.arange(len(X)), true_type].mean())
    slopes = standardised_path(fit).loc[STRENGTHS].to_numpy().reshape(len(STRENGTHS), 2, -1)
    return Path(slopes, np.array(training), table["log_loss"].to_numpy())


def held_out_dot(paths: dict[str, Path], settings: Settings) -> tuple[float, float]:
    strength = settings["strength"]
    return strength, paths[settings["method"]].held_out[STRENGTHS.index(strength)]


def backdrop(measurements: list[str], paths: dict[str, Path], figure: Figure, method: str) -> None:
    slopes, losses = figure.subplots(1, 2, width_ratios=[1.25, 1])
    slopes.set(title="Slopes, against type 1", ylabel="slope for one standard deviation")
    slopes.set(xlim=(-0.6, len(measurements) - 0.4), ylim=(-12, 12))
    slopes.set_xticks(range(len(measurements)), measurements)
    slopes.axhline(0, color=style.MUTED, linewidth=1)
    for name, colour in zip(NAMES[1:], COLOURS[1:], strict=True):
        slopes.plot([], [], "s", color=colour, markersize=9, label=name)
    slopes.legend(loc="upper right", ncols=2, handlelength=1, columnspacing=1, borderaxespad=0)

    losses.plot(STRENGTHS, paths[method].held_out, color=style.ACCENT, label="held out")
    losses.plot(STRENGTHS, paths[method].training, "--", color=style.MUTED, label="training")
    losses.set(title="Log loss", xlabel="strength, λ", ylabel="log loss (lower is better)")
    losses.set(xscale="log", xlim=(0.00006, 8), ylim=(0.35, 1.1))
    losses.set_xticks([0.0001, 0.01, 1], ["0.0001", "0.01", "1"])
    losses.minorticks_off()
    losses.legend(loc="upper left", handlelength=1.6, borderaxespad=0)


def draw(paths: dict[str, Path], slopes: Axes, losses: Axes, method: str, strength: float) -> str:
    path, at = paths[method], STRENGTHS.index(strength)
    for heights, colour, shift in zip(path.slopes[at], COLOURS[1:], (-BAR_WIDTH, 0), strict=True):
        areas(slopes, [bar(x + shift, y) for x, y in enumerate(heights)], [colour])
        gone = np.flatnonzero(heights == 0) + shift + BAR_WIDTH / 2
        slopes.plot(gone, np.zeros(len(gone)), "o", color=colour, mfc="white", ms=6, mew=1.5)
    losses.plot(strength, path.training[at], "o", color=style.MUTED, ms=10, mec="white")
    losses.plot(strength, path.held_out[at], "o", color=style.ACCENT, ms=10, mec="white")

    count = (path.slopes[at] == 0).sum()
    zeros = f"Circles mark {count} slopes of exactly 0." if count else "No slope is exactly 0."
    least = ", the least at any λ here" if at == path.held_out.argmin() else ""
    return (
        f"The log loss is {path.training[at]:.3f} on the training fragments, and "
        f"{path.held_out[at]:.3f} held out{least}. {zeros}"
    )


def bar(left: float, height: float) -> list[tuple[float, float]]:
    right = left + BAR_WIDTH
    return [(left, 0), (left, height), (right, height), (right, 0)]
