"""A straight line for the logit of admission, and the curve that it makes of the probability."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy
from scipy.special import expit, logit

from coursekit import data
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.controls import Handle, Settings, Slider
from coursekit.explorers.frame import Explorer

GPA = np.linspace(0, 4.1, 83)
BANDS = [2, 3, 3.25, 3.5, 3.75, 4]
ALPHAS = [-8, -7, -5.9, -5, -4.2, -2.5, -1, 0, 2]  # -5.9, -4.2 and -2.5 can all fit well


def intercept_and_slope() -> Explorer:
    """Fit `admit ~ gpa` by eye.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.intercept_and_slope()
    """
    applicants = data.admissions()
    return Explorer(
        description=(
            "Two plots against grade point average. In the first the logit of admission is a "
            "straight line, and in the second its probability is an S-shaped curve. Five dots "
            "in each show what happened to five bands of applicants."
        ),
        controls={
            "alpha": Slider("Intercept, α", -8, 2, 0.1, -4.0, frames=ALPHAS),
            "beta": Slider("Slope, β", -1, 3, 0.05, 2.0, frames=9),
        },
        backdrop=partial(backdrop, applicants),
        draw=partial(draw, applicants),
        handles=[Handle(0, x=0, y="alpha"), Handle(0, x=1, place=at_one, move=slope_to)],
    )


def at_one(settings: Settings) -> tuple[float, float]:
    return 1, settings["alpha"] + settings["beta"]


def slope_to(_: float, y: float, settings: Settings) -> dict[str, float]:
    return {"beta": y - settings["alpha"]}


def backdrop(applicants: pd.DataFrame, figure: Figure) -> None:
    line, curve = figure.subplots(1, 2)
    line.set(title="The logit is a line", ylabel="logit of admission, α + βx", ylim=(-9.6, 6.4))
    curve.set(title="The probability is a curve", ylabel="probability of admission, π")
    curve.set(ylim=(-0.2, 1.2), yticks=np.linspace(0, 1, 5))

    band = pd.cut(applicants["gpa"], BANDS)
    bands = applicants.groupby(band, observed=True)[["gpa", "admit"]].mean()
    for ax, heights, even in [(line, logit(bands["admit"]), 0), (curve, bands["admit"], 0.5)]:
        ax.set(xlabel="grade point average, x", xlim=(-0.3, 4.15))
        ax.axhline(even, color=style.MUTED, linewidth=1, linestyle=":")
        ax.plot(bands["gpa"], heights, "o", color=style.INK, ms=8, label="a band of applicants")
    line.legend(loc="lower right", handletextpad=0)
    for outcome, colour in enumerate(style.colours(2)):
        grades = applicants["gpa"][applicants["admit"] == outcome]
        curve.plot(grades, np.full(len(grades), outcome), "|", color=colour, ms=11, alpha=0.5)
        name, height = ("admitted", 1.12) if outcome else ("rejected", -0.12)
        curve.text(4, height, name, color=colour, ha="right", va="center", fontsize=11)


def draw(applicants: pd.DataFrame, line: Axes, curve: Axes, alpha: float, beta: float) -> str:
    line.plot(GPA[[0, -1]], alpha + beta * GPA[[0, -1]], color=style.ACCENT, gid="runs-off")
    line.plot([0, 1], [alpha, alpha + beta], "D", color=style.ACCENT, markersize=8)
    for x, name in enumerate(["α", "α + β"]):
        y = alpha + beta * x
        clear = offset_copy(line.transData, y=26 if y < 0 else -26, units="dots")  # of its ring
        line.text(x, y, name, transform=clear, color=style.ACCENT, ha="center", va="center")
    curve.plot(GPA, expit(alpha + beta * GPA), color=style.ACCENT)

    expected = expit(alpha + beta * applicants["gpa"].to_numpy()).sum()
    return (
        f"At a GPA of 3 the logit is {number(alpha + 3 * beta)}, so π ≈ "
        f"{expit(alpha + 3 * beta):.3f}. One more point multiplies the odds by {np.exp(beta):.2f}. "
        f"This curve expects about {expected:.0f} of the {len(applicants)} to be admitted; "
        f"{applicants['admit'].sum()} were."
    )
