"""A p-value is the area under a χ² curve to the right of the statistic."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import chdtrc, chdtri, gamma

from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.display.formatting import p_text, verdict
from coursekit.explorers.controls import Handle, Settings, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.marks import areas, band, spot

EDGE = 62
STOPS = [0, 2, 4, 6, 8, 10, 16, 21, 26, 32.9, 40, 50, 58.5]
CLEAR = {"facecolor": "white", "linewidth": 0, "pad": 1}  # for a label that G² may pass behind
GRID = EDGE * np.linspace(0.01, 1, 100) ** 2  # closest together where the curves are steep


def chi_squared_tail() -> Explorer:
    """Move G² and its degrees of freedom, and read the p-value as an area.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.chi_squared_tail()
    """
    return Explorer(
        description=(
            "A chi-squared density, with the area to the right of the statistic shaded. A second "
            "panel shows that area on a logarithmic scale, where it stays visible when tiny."
        ),
        controls={
            "statistic": Slider("Statistic, G²", 0, 60, 0.1, default=12.0, frames=STOPS),
            "df": Slider("Degrees of freedom", 1, 20, 1, default=6, frames=[1, 2, 4, 12, 20]),
        },
        backdrop=backdrop,
        draw=draw,
        handles=[Handle(0, x="statistic"), Handle(1, x="statistic", place=on_the_curve)],
    )


def chi_squared(x: Array, df: int) -> Array:
    """The density, without the overhead of scipy.stats."""
    return np.asarray((x / 2) ** (df / 2 - 1) * np.exp(-x / 2) / (2 * gamma(df / 2)))


def on_the_curve(settings: Settings) -> tuple[float, float]:
    return settings["statistic"], np.log10(chdtrc(settings["df"], settings["statistic"]))


def backdrop(figure: Figure) -> None:
    density, tail = figure.subplots(1, 2, width_ratios=[1.9, 1])
    density.set(title="G² when the null hypothesis is true", xlabel="G²", ylabel="χ² density")
    density.set(xlim=(0, EDGE), ylim=(0, 0.25))
    tail.set(title="The area to the right", xlabel="G²", ylabel="p-value (log scale)")
    tail.set(xlim=(0, EDGE), ylim=(-15, 0.6))
    tail.set_yticks([0, -3, -6, -9, -12], ["1", "10⁻³", "10⁻⁶", "10⁻⁹", "10⁻¹²"])
    tail.axhline(np.log10(0.05), color=style.MUTED, linestyle="--", linewidth=1.2)
    tail.text(EDGE, -1.15, "0.05", ha="right", va="bottom", color=style.MUTED, fontsize=11)


def draw(density: Axes, tail: Axes, statistic: float, df: int) -> str:
    beyond = np.maximum(GRID, statistic)
    shaded = band(beyond, chi_squared(beyond, df))
    areas(density, [shaded], [style.tint(style.ACCENT, 0.55)], gid="runs-off")
    density.plot(GRID, chi_squared(GRID, df), color=style.INK, gid="runs-off")
    critical, p = float(chdtri(df, 0.05)), float(chdtrc(df, statistic))
    density.plot([critical] * 2, [0, 0.17], "--", color=style.MUTED, linewidth=1.2)
    density.text(
        critical + 0.7, 0.155, "5% critical value", color=style.MUTED, fontsize=11, bbox=CLEAR
    )
    density.plot([statistic] * 2, [0, 0.21], color=style.ACCENT)
    density.text(max(statistic, 2), 0.215, "G²", color=style.ACCENT, ha="center", weight="bold")

    tail.plot(GRID[::3], np.log10(chdtrc(df, GRID[::3])), color=style.ACCENT)
    spot(tail, statistic, np.log10(p))
    return (
        f"On {df} df, χ² has a mean of {df}, and its 5% critical value is {critical:.2f}. "
        f"The area to the right of {statistic:.1f} is {p_text(p)}, so {verdict(p)}."
    )
