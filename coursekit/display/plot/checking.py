"""Where a model fits badly, and which cases it leans on."""

import numpy as np
from matplotlib.axes import Axes

from coursekit.analysis import goodness
from coursekit.analysis import influence as influencing
from coursekit.analysis.goodness import GoodnessOfFit
from coursekit.analysis.influence import Influence
from coursekit.display import style
from coursekit.display.formatting import p_text, short
from coursekit.display.plot.canvas import canvas, legend, looks, name_columns, note, result_of
from coursekit.errors import listing
from coursekit.models.fit import Fit, family_of

MOST_NAMED = 20  # rows of a table that get a label on the axis
MOST_POINTS = 5000


@style.look()
def goodness_of_fit(result: GoodnessOfFit | Fit, ax: Axes | None = None) -> Axes:
    """The standardised residuals: of each cell, or of the grouped test's where cells are sparse.

    Args:
        result: The result of `ck.goodness_of_fit`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.ordinal("output ~ sex + ca", ck.data.heart())
        >>> ax = ck.plot.goodness_of_fit(fit)
    """
    result = result_of(result, goodness.goodness_of_fit, GoodnessOfFit)
    fit, index = result.fit, result.residuals.index
    test = "Grouped test" if result.sparse else f"G² = {result.deviance:.2f} on {result.df} df"
    by_probability = result.sparse or len(index) > MOST_NAMED
    along = "Fitted probability" if by_probability else ", ".join(map(str, index.names))
    p = result.grouped.p_value if result.sparse else result.p_value
    ax = canvas(ax, along, "Standardised residual", f"{test}: {p_text(p)}")
    for k, (category, pen) in enumerate(looks(fit.categories, family_of(fit).ordered).items()):
        y = result.residuals.iloc[:, k]
        if result.sparse:
            cells = result.grouped.table.loc[[category]]
            x, y = cells["probability"].to_numpy(), cells["residual"]
        elif by_probability:
            x = (result.expected.iloc[:, k] / result.observed.sum(axis="columns")).to_numpy()
        else:
            x = np.arange(len(index)) + 0.5 * ((k + 0.5) / len(fit.categories) - 0.5)
        ax.plot(x, y, ls="none", ms=7)[0].set(**pen)
        ax.vlines(x, 0, y.fillna(0), color=pen["color"], lw=1.2)
    if not by_probability:
        rows = index.to_frame().itertuples(index=False)
        name_columns(ax, [", ".join(map(short, row)) for row in rows])
    ax.axhline(0, color=style.MUTED, lw=1, zorder=1)
    for edge in (-2, 2):
        ax.axhline(edge, color=style.MUTED, lw=1, ls=":", zorder=1)
    reach = max(3.0, *np.abs(ax.get_ylim()))
    ax.set_ylim(-reach, reach)
    legend(ax, fit.outcome)
    note(ax, "If the model is true, about 1 in 20 lies beyond the dotted lines.")
    return ax


@style.look()
def influence(result: Influence | Fit, ax: Axes | None = None) -> Axes:
    """Each case's Cook's distance against its leverage. The three largest are labelled.

    Args:
        result: The result of `ck.influence`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
        >>> ax = ck.plot.influence(fit)
    """
    result = result_of(result, influencing.influence, Influence)
    fit, distances = result.fit, result.table["cooks_distance"]
    table, beyond = result.table[np.isfinite(distances)], distances.index[~np.isfinite(distances)]
    ax = canvas(ax, "Leverage", "Cook's distance")
    table = table.iloc[np.argsort(-table["cooks_distance"].round(10).to_numpy(), kind="stable")]
    drawn = table.head(MOST_POINTS)
    for category, pen in looks(fit.categories, family_of(fit).ordered).items():
        own = drawn[drawn["observed"] == category]
        ax.plot(own["leverage"], own["cooks_distance"], ls="none", mec="white", mew=0.5)[0].set(
            **pen
        )
    for name, case in table.drop_duplicates(["leverage", "cooks_distance"]).head(3).iterrows():
        place = (case["leverage"], case["cooks_distance"])
        ax.annotate(style.plain(name), place, (5, 4), textcoords="offset points", fontsize=11)
    ax.margins(0.08)
    legend(ax, fit.outcome)
    notes = {
        "The labels are those of the rows.": True,
        f"Only the {MOST_POINTS:,} most influential are drawn.": len(table) > MOST_POINTS,
        f"Not drawn, as an estimate rests on each: {listing(beyond, 5)}.": len(beyond) > 0,
    }
    note(ax, " ".join(words for words, true in notes.items() if true))
    return ax
