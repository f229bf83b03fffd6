"""Give one cumulative logit a slope of its own: where lines cross, a probability is negative."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit

from coursekit import data
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.controls import Choice, Handle, Settings, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.heart import COLOURS, SPLITS, SUBSCRIPTS
from coursekit.explorers.marks import plot_columns
from coursekit.models.ordinal import ordinal

CA = np.linspace(0, 3, 31)


def parallel_lines() -> Explorer:
    """Tilt one of the heart model's four lines for men, and watch the five probabilities.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.parallel_lines()
    """
    fit = ordinal("output ~ sex + ca", data.heart())
    sex, ca = fit.coef
    heights = fit.cutpoints.to_numpy() - sex
    return Explorer(
        description=(
            "Four parallel lines show the cumulative logits falling with the number of vessels. "
            "Beside them are the five probabilities, above a shaded region of negative values "
            "that one of them enters when two lines cross."
        ),
        controls={
            "split": Choice("Line", SPLITS, default=SPLITS[1]),
            "extra": Slider("Added to its β", -0.8, 0.8, step=0.05, default=0.0, frames=17),
        },
        backdrop=backdrop,
        draw=partial(draw, heights, ca),
        handles=[
            Handle(0, x=CA[-1], place=partial(end, heights, ca), move=partial(tilt_to, heights, ca))
        ],
    )


def end(heights: Array, beta: float, settings: Settings) -> tuple[float, float]:
    """Where the chosen line ends, at the most vessels."""
    return CA[-1], heights[SPLITS.index(settings["split"])] - (beta + settings["extra"]) * CA[-1]


def tilt_to(
    heights: Array, beta: float, _: float, y: float, settings: Settings
) -> dict[str, float]:
    return {"extra": (heights[SPLITS.index(settings["split"])] - y) / CA[-1] - beta}


def backdrop(figure: Figure) -> None:
    lines, shares = figure.subplots(1, 2)
    lines.set(title="Cumulative logits, for men", ylabel="logit P(Y ≤ j)", ylim=(-5.6, 4.6))
    shares.set(title="Probabilities, by subtraction", ylabel="P(Y = j)", ylim=(-0.45, 0.87))
    shares.axhspan(-0.45, 0, color=style.tint(style.ACCENT, 0.15), linewidth=0)
    shares.text(0.08, -0.41, "impossible", color=style.ACCENT)
    for ax in (lines, shares):
        ax.set(xlabel="vessels coloured, ca", xlim=(0, 3.2), xticks=range(4))
    for j, colour in enumerate(COLOURS):
        shares.plot([], [], color=colour, linewidth=4, label=str(j))
    figure.legend(loc="outside right center", title="j", handlelength=1)


def draw(heights: Array, beta: float, lines: Axes, shares: Axes, split: str, extra: float) -> str:
    tilted = SPLITS.index(split)
    slopes = beta + extra * np.eye(4)[tilted]
    logits = heights - np.outer(CA, slopes)
    # Not category_probabilities, which would rightly refuse lines that have crossed.
    pi = np.diff(expit(logits), prepend=0, append=1)
    ends = [0, -1]
    lines.plot(CA[ends], heights[tilted] - beta * CA[ends], ":", color=style.MUTED, linewidth=1.2)
    widths = np.where(np.arange(4) == tilted, 4.5, 2.4)
    plot_columns(lines, CA[ends], logits[ends], COLOURS[:4], linewidths=widths)
    plot_columns(shares, CA, pi, COLOURS)
    if extra == 0:
        return (
            f"The line for {split} has β = {beta:.2f}, like the other three. "
            "They never meet, so no probability is negative."
        )

    said = f"The line for {split} has β = {slopes[tilted]:.2f}, and the others {beta:.2f}."
    upper = tilted if extra > 0 else tilted + 1  # the higher line of the pair that is closing
    if upper in (0, 4):
        return f"{said} It moves away from them, and would meet one only at a negative ca."
    meet = (heights[upper] - heights[upper - 1]) / abs(extra)
    if meet >= CA[-1]:
        return f"{said} It would meet its neighbour at ca = {meet:.1f}, outside the data."
    ring = {"mfc": "none", "mec": style.ACCENT, "ms": 15, "mew": 2.5, "clip_on": False}
    lines.plot(meet, heights[upper] - slopes[upper] * meet, "o")[0].update(ring)
    shares.plot(meet, 0, "o")[0].update(ring)
    return (
        f"{said} It crosses its neighbour at ca = {meet:.2f}, so at ca = 3 the model gives "
        f"π{SUBSCRIPTS[upper]} = {number(pi[-1, upper], 3)}."
    )
