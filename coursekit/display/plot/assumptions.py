"""Two looks at proportional odds."""

import numpy as np
from matplotlib.axes import Axes

from coursekit.analysis import brant as brant_test
from coursekit.analysis import empirical
from coursekit.analysis.brant import Brant
from coursekit.analysis.empirical import EmpiricalLogits
from coursekit.derivations.wald import normal_quantile
from coursekit.display import style
from coursekit.display.formatting import p_text
from coursekit.display.plot.canvas import canvas, legend, looks, name_columns, note, result_of
from coursekit.errors import listing
from coursekit.models.fit import Fit, family_of, sample_of


@style.look()
def empirical_logits(
    result: EmpiricalLogits | Fit, predictor: str = "", ax: Axes | None = None
) -> Axes:
    """The empirical logits, each ± one standard error. Proportional odds makes them parallel.

    Args:
        result: The result of `ck.empirical_logits`, or a fit.
        predictor: With a fit, any column of its data.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> ax = ck.plot.empirical_logits(ck.ordinal("output ~ ca", ck.data.heart()), "sex")
    """
    if isinstance(result, Fit):
        result = empirical.empirical_logits(result, predictor)
    result = result_of(result, empirical.empirical_logits, EmpiricalLogits)
    fit, logits = result.fit, result.logits
    family = family_of(fit)
    ax = canvas(ax, result.predictor, f"Empirical {family.scale}")
    x = logits.index.to_numpy(dtype=float) if result.numeric else np.arange(len(logits))
    pens, nudge = looks(fit.categories, family.ordered), 0.008 * np.ptp(x)
    for j, (category, name) in enumerate(
        zip(logits.columns, family.logit_names.values(), strict=True)
    ):
        y, se = (t[category].replace([-np.inf, np.inf], np.nan) for t in (logits, result.se))
        place = x + nudge * (j - (logits.shape[1] - 1) / 2)
        ax.plot(place, y, lw=1.8)[0].set(**{**pens[category], "label": style.plain(name)})
        ax.vlines(place, y - se, y + se, color=pens[category]["color"], lw=1.2)
    if not result.numeric:
        name_columns(ax, list(logits.index))
    elif (x % 1 == 0).all():
        ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    legend(ax)
    note(ax, "Bars reach one standard error each way.")
    return ax


@style.look()
def brant(test: Brant | Fit, ax: Axes | None = None) -> Axes:
    """Each binary fit's slopes, as distances from the common slope in their own standard errors.

    Slopes come in different units, so this is what lets them share an axis.

    Args:
        test: The result of `ck.brant`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.ordinal("output ~ sex + ca", ck.data.heart())
        >>> ax = ck.plot.brant(fit)
    """
    test = result_of(test, brant_test.brant, Brant)
    fit, title = test.fit, f"Slopes at each split (Brant: {p_text(test.p_to_report)})"
    ax = canvas(ax, "Coefficient", "SEs from the common slope", title)
    distances = test.slopes.sub(fit.wald()["estimate"], axis="index") / test.slope_se
    design = sample_of(fit).design
    tested = [place - 1 for term in test.table.index for place in design.term_columns[term]]
    distances = distances.iloc[tested]
    pens, x = looks(fit.categories, ordered=True), np.arange(len(distances))
    for j, (split, column) in enumerate(distances.items()):
        shift = 0.6 * ((j + 0.5) / distances.shape[1] - 0.5)
        pen = {**pens[fit.categories[j]], "label": style.plain(split)}
        ax.plot(x + shift, column, ls="none", ms=7)[0].set(**pen)
        ax.vlines(x + shift, 0, column.fillna(0), color=pen["color"], lw=1.2)
    ax.axhline(0, color=style.MUTED, lw=1, zorder=1)
    ax.set_xlim(-0.5, len(x) - 0.5)
    reach = 1.1 * max(normal_quantile(0.95), distances.abs().fillna(0).to_numpy().max())
    ax.set_ylim(-reach, reach)
    name_columns(ax, list(distances.index))
    legend(ax, "Split")
    if test.separated:
        note(ax, f"Separated at {listing(test.separated)}: infinite slopes are not drawn.")
    return ax
