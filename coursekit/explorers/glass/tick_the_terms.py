"""Any subset of the nine glass predictors, tested against all nine."""

from functools import cache, partial
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import chdtri

from coursekit import data
from coursekit.analysis.submodels import Submodel, submodel
from coursekit.derivations.likelihood_ratio import likelihood_ratio_test
from coursekit.display import style
from coursekit.display.formatting import p_text, verdict
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Ticks
from coursekit.explorers.frame import Explorer
from coursekit.explorers.glass import COLOURS, NAMES
from coursekit.explorers.marks import spot
from coursekit.models.multinomial import multinomial

TERMS = ("RI", "Na", "Mg", "Al", "Si", "K", "Ca", "Ba", "Fe")
Models = dict[tuple[str, ...], Submodel]


def tick_the_terms() -> Explorer:
    """Choose the reduced model's predictors, and test it against the full model.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.tick_the_terms()
    """
    models = every_subset()
    return Explorer(
        description=(
            "A grid shows which of the 18 slopes are estimated and which are held at zero. A plot "
            "of deviance against parameters joins the ticked model to the full one: the height "
            "between them is G², and the width is its degrees of freedom."
        ),
        controls={"terms": Ticks("Reduced model", TERMS, ("Mg", "Al", "Ba"))},
        backdrop=partial(backdrop, models),
        draw=partial(draw, models),
    )


@cache
def every_subset() -> Models:
    full = multinomial("Type ~ .", data.glass())
    subsets = (terms for size in range(len(TERMS) + 1) for terms in combinations(TERMS, size))
    return {terms: submodel(full, terms) for terms in subsets}


def backdrop(models: Models, figure: Figure) -> None:
    grid, plane = figure.subplots(1, 2, width_ratios=[1, 3.6])
    grid.set(title="Slopes", xlim=(-0.6, 1.6), ylim=(8.6, -0.6), xlabel="● estimated")
    grid.set_xticks([0, 1], NAMES[1:])
    grid.set_yticks(range(len(TERMS)), TERMS)
    grid.tick_params(length=0)
    grid.spines[:].set_visible(False)
    for row, column in np.ndindex(len(TERMS), 2):
        grid.text(column, row, "0", ha="center", va="center", color=style.MUTED)

    plane.set(title="All 512 models", xlabel="parameters, m", ylabel="deviance, D")
    plane.set(xlim=(-0.8, 21.4), ylim=(118, 372), xticks=range(2, 21, 2))
    full, m = models[TERMS], np.linspace(2, 19.99, 100)
    limit = full.deviance + chdtri(full.n_params - m, 0.05)
    pale = style.tint(style.ACCENT)
    plane.fill_between(m, full.deviance, limit, color=pale, label="not rejected by χ² at 5%")
    deviances, sizes = np.transpose(list(models.values()))
    plane.plot(sizes, deviances, "_", color=style.MUTED, ms=11, alpha=0.5, label="one model")
    plane.plot(20, full.deviance, "*", color=style.INK, ms=15, label="the full model")
    plane.legend(loc="upper right")


def draw(models: Models, grid: Axes, plane: Axes, terms: tuple[str, ...]) -> Caption:
    rows = [TERMS.index(term) for term in terms]
    for column, colour in enumerate(COLOURS[1:]):
        grid.plot([column] * len(rows), rows, "o", color=colour, markersize=17)
    (deviance, m), (least, most) = models[tuple(TERMS[row] for row in sorted(rows))], models[TERMS]
    # Rounded first, so that the subtraction is right as it is shown.
    deviance, least = round(deviance, 3), round(least, 3)
    statistic, df = deviance - least, most - m
    spot(plane, m, deviance)
    working = [
        [f"G² = {deviance:.3f} − {least:.3f} = {statistic:.3f}", f"df = {most} − {m} = {df}"]
    ]
    if df == 0:
        return Caption(
            "This is the full model. No slope is held at 0, so nothing is tested.", working
        )

    plane.plot([m, m, most], [deviance, least, least], color=style.ACCENT)
    look = {"color": style.ACCENT, "weight": "bold"}
    plane.text(m - 0.35, (deviance + least) / 2, "G²", look, ha="right", va="center")
    plane.text((m + most) / 2, least - 6, f"{df} df", look, ha="center", va="top")
    p = likelihood_ratio_test(-deviance / 2, -least / 2, df).p_value
    return Caption(
        f"Holding {df} slopes at 0 raises the deviance by {statistic:.3f}. "
        f"The χ² curve gives {p_text(p)}, so {verdict(p)}.",
        working,
    )
