"""G² in simulated data where the extra predictors are known to be useless, against the χ² curve."""

from functools import cache, partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import chdtri

from coursekit import data
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.explorers.controls import Choice
from coursekit.explorers.frame import Explorer
from coursekit.explorers.glass.chi_squared_tail import GRID, chi_squared
from coursekit.explorers.marks import areas, histogram, rug
from coursekit.models.fit import Fit, sample_of, solution_of
from coursekit.models.multinomial import multinomial
from coursekit.models.solver.refits import deviances

EXTRAS = ["RI", "Na", "Si", "K", "Ca", "Fe"]
ADDED, SIZES, SETS = (2, 4, 6), (175, 1750), (1, 3, 10, 30, 100, 250, 500)
EDGE, TOP = 50, 0.24
Statistics = dict[tuple[int, int], Array]


def null_distribution() -> Explorer:
    """Simulate glass types from Ba, Mg and Al alone, and test predictors that play no part.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.null_distribution()
    """
    return Explorer(
        description=(
            "A histogram of G² from data sets simulated under the reduced model, with the "
            "chi-squared curve over it and the values above its 5% critical value coloured."
        ),
        controls={
            "added": Choice("Useless predictors", ADDED, default=2),
            "size": Choice("Fragments", SIZES, default=1750),
            "sets": Choice("Data sets", SETS, default=500, slider=True),
        },
        backdrop=backdrop,
        draw=partial(draw, simulated()),
    )


@cache
def simulated() -> Statistics:
    """G² in each data set, by extra predictors and size. A larger set repeats each composition."""
    glass, rng = data.glass(), np.random.default_rng(5)
    truth = multinomial("Type ~ Ba + Mg + Al", glass)
    fulls = {added: truth.refit([*truth.terms, *EXTRAS[:added]]) for added in ADDED}
    pi, found = truth.probabilities().to_numpy(), {}
    for size in SIZES:
        each = size // len(glass)
        tables = rng.multinomial(each, pi, (max(SETS), len(glass))).astype(float)
        reduced = refitted(truth, each * pi, tables)
        for added, full in fulls.items():
            found[added, size] = np.maximum(reduced - refitted(full, each * pi, tables), 0)
    return found


def refitted(fit: Fit, expected: Array, tables: Array) -> Array:
    solution = solution_of(fit)
    Z = solution.scaling.apply(sample_of(fit).X)
    return np.fromiter(deviances(solution, Z, expected, tables), float)


def backdrop(figure: Figure) -> None:
    ax = figure.subplots()
    ax.set(title="G² when the null hypothesis is true", xlabel="G²", ylabel="density")
    ax.set(xlim=(0, EDGE), ylim=(-0.016, TOP))
    ax.plot([], [], color=style.INK, label="the χ² curve")
    ax.fill_between([], [], color=style.tint(style.MUTED, 0.4), label="simulated")
    ax.fill_between([], [], color=style.ACCENT, label="simulated, and rejected by χ²")
    ax.plot([], [], "|", color=style.INK, markersize=10, label="one data set")
    ax.legend(loc="upper right")


def draw(found: Statistics, ax: Axes, added: int, size: int, sets: int) -> str:
    statistics, df = found[added, size][:sets], 2 * added
    critical = float(chdtri(df, 0.05))
    # One bin starts at the critical value, so that each bar is wholly on one side of it.
    before = round(critical)
    edges = np.arange(EDGE + 2) * critical / before
    if sets >= 30:
        heights = np.histogram(statistics, edges)[0] / (sets * edges[1])
        kept = histogram(edges[: before + 1], heights[:before])
        rejected = histogram(edges[before:], heights[before:])
        areas(ax, [kept, rejected], [style.tint(style.MUTED, 0.4), style.ACCENT], gid="runs-off")
    rug(ax, statistics.round(1), -0.013, -0.003, gid="runs-off")
    ax.plot(GRID, chi_squared(GRID, df), color=style.INK, gid="runs-off")
    ax.plot([critical] * 2, [0, 0.14], "--", color=style.ACCENT, linewidth=1.2)
    ax.text(
        critical + 0.3, 0.13, f"critical value, {critical:.2f}", color=style.ACCENT, fontsize=11
    )

    errors = int((statistics > critical).sum())
    return (
        f"The simulated G² has a mean of {statistics.mean():.1f}, and χ² on {df} df has {df}. "
        f"Type I errors: {errors} in {sets}, or {errors / sets:.1%}. The significance level is 5%."
    )
