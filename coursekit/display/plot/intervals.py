"""Estimates with their intervals, one under another. An infinite end is an arrow."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from coursekit.analysis import effects, profile
from coursekit.analysis.checks import check_fit
from coursekit.analysis.effects import MarginalEffects
from coursekit.analysis.predictors import predictors_for_report, read_omit, without
from coursekit.analysis.ratios import ratios_of
from coursekit.analysis.simulation import curves_meet
from coursekit.derivations.arrays import Array
from coursekit.derivations.contrast import odds_ratio_interval
from coursekit.derivations.wald import normal_quantile
from coursekit.display import style
from coursekit.display.formatting import held_text, percent
from coursekit.display.labels import Labels
from coursekit.display.plot.canvas import (
    canvas,
    legend,
    looks,
    name_rows,
    note,
    result_of,
    table_of,
    tall,
    wrapped,
)
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, family_of, inference_of

WIDEST = 100.0  # powers of ten that a logarithmic axis can reach


@style.look()
def odds_ratios(
    table: pd.DataFrame | Fit,
    ax: Axes | None = None,
    per: Mapping[str, float] | None = None,
    *,
    at: Mapping[str, Iterable[float] | float] | None = None,
    labels: Mapping[str, str] | None = None,
    omit: Iterable[str] | str = (),
) -> Axes:
    """Odds ratios with Wald intervals, on a logarithmic axis. An infinite end is an arrow.

    Args:
        table: A fit, for the odds ratios of `ck.table`, or the result of `fit.odds_ratios()`. That
            does not name its baseline, so it is drawn in black.
        per, at, labels, omit: With a fit, as in `ck.table`.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
        >>> ax = ck.plot.odds_ratios(fit, per={"gre": 100})
    """
    if not isinstance(table, Fit):
        if per or at or labels or omit:
            check_fit(table)
        table = table_of(table, Fit.odds_ratios, "odds_ratio", "lower", "upper")
        ends = table[["odds_ratio", "lower", "upper"]]
        return _forest(ax, ends, "Odds ratio, with its interval", None, ratio=True)

    fit, words = table, Labels(labels, [table])
    table_of(fit, Fit.odds_ratios)  # refuses a fit that has none
    (predictors,) = predictors_for_report([fit], per, at)
    shown = without(predictors, read_omit(omit, [fit], [predictors]))
    ratios = [ratio for each in shown for ratio in ratios_of(fit, each, predictors)]
    if not ratios:
        raise CoursekitError("omit= leaves nothing to plot.")
    family, level = words.family(fit), "{}: {}" if labels else "{}[{}]"
    index = pd.Index([words.ratio(ratio, family, level) for ratio in ratios])
    if fit.parameters.nlevels > 1:
        others = list(family_of(fit).logit_names)
        index = pd.MultiIndex.from_arrays([[others[r.logit or 0] for r in ratios], index])
    estimates, errors = np.transpose([(ratio.estimate, ratio.se) for ratio in ratios])
    values = odds_ratio_interval(estimates, errors, normal_quantile(0.95))
    label = "Odds ratio" + ", with 95% Wald interval" * inference_of(fit).has_standard_errors
    return _forest(ax, pd.DataFrame(np.transpose(values), index), label, fit, True, labels=words)


@style.look()
def profile_intervals(table: pd.DataFrame | Fit, ax: Axes | None = None) -> Axes:
    """The slopes with their profile-likelihood intervals. It also draws `fit.intervals()`.

    Args:
        table: The result of `ck.profile_intervals`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.ordinal("output ~ sex + ca", ck.data.heart())
        >>> ax = ck.plot.profile_intervals(fit)
    """
    fit = table if isinstance(table, Fit) else None
    table = table_of(table, profile.profile_intervals, "estimate", "lower", "upper")
    if (slopes := table.index.get_level_values(-1) != "Intercept").any():
        table = table[slopes]
    label = "Coefficient" + (", with 95% profile interval" if fit else ", with its interval")
    return _forest(ax, table[["estimate", "lower", "upper"]], label, fit)


@style.look()
def marginal_effects(result: MarginalEffects | Fit, ax: Axes | None = None) -> Axes:
    """Average marginal effects with their intervals; with two categories, only the event's.

    Args:
        result: The result of `ck.marginal_effects`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.ordinal("output ~ sex + ca", ck.data.heart())
        >>> ax = ck.plot.marginal_effects(fit)
    """
    result = result_of(result, effects.marginal_effects, MarginalEffects)
    fit, table = result.fit, result.table[["effect", "lower", "upper"]]
    terms = table.index.get_level_values(-2)
    order = np.argsort(pd.factorize(terms)[0], kind="stable")  # a term's groups go together
    if by := result.by:
        terms += [f", {held_text({by: group})}" for group in table.index.get_level_values(0)]
    table = table.set_axis(pd.MultiIndex.from_arrays([table.index.get_level_values(-1), terms]))
    table = table.iloc[order]
    what = "probability"
    if (event := family_of(fit).event) is not None:
        table = table[table.index.get_level_values(0) == event].droplevel(0)
        what = f"P({fit.outcome} = {event})"
    label = f"Mean change in {what}"
    if inference_of(fit).has_standard_errors:
        label += f", with {percent(result.level)} interval"
    return _forest(ax, table, label, fit, against=False)


def _forest(
    ax: Axes | None,
    table: pd.DataFrame,
    label: str,
    fit: Fit | None,
    ratio: bool = False,
    against: bool = True,
    labels: Labels | None = None,
) -> Axes:
    """The table's rows are terms or (category, term), and its columns an estimate and two ends."""
    rows, terms = pd.factorize(table.index.get_level_values(-1))
    grouped = table.index.nlevels > 1
    places, groups = pd.factorize(table.index.get_level_values(0) if grouped else 0 * rows)
    ax = canvas(ax, label, "Term", size=tall(len(terms) * (0.6 + 0.55 * len(groups))))
    values, edges = _within_view(table.to_numpy(dtype=float), ratio)
    pens = looks(
        fit.categories if fit and grouped else list(groups), bool(fit and family_of(fit).ordered)
    )
    family = fit and (labels.family(fit) if labels else family_of(fit))
    if fit and family and grouped:
        for pen, name in zip(pens.values(), wrapped(family.categories, 18), strict=True):
            pen["label"] = name
    for place, group in enumerate(groups):
        # A bare table does not say where its baseline stood, so its colours are unknown.
        colour = pens[group]["color"] if fit and grouped else style.INK
        marker = pens[group]["marker"]
        ax.plot(
            [],
            [],
            color=colour,
            marker=marker,
            lw=1.6,
            label=pens[group]["label"] if grouped else None,
        )
        shift = 0.8 * ((place + 0.5) / len(groups) - 0.5)
        for row, numbers in zip(rows[places == place], values[places == place], strict=True):
            _interval(ax, row + shift, numbers, edges, colour, marker)
    if ratio:
        _logarithmic(ax, edges)
    ax.axvline(float(ratio), color=style.MUTED, lw=1, ls=":", zorder=1)
    for row in range(1, len(terms)):
        ax.axhline(row - 0.5, color=style.FAINT, lw=0.8, zorder=0)
    ax.set_xlim(edges)
    name_rows(ax, list(terms))
    if grouped:
        baseline = family.against if against and family else ""
        legend(ax, (family.outcome if family else "Category") + baseline)
    bare = np.isfinite(values[:, 0]) & np.isnan(values[:, 1])
    notes = {
        "An arrow runs on without end.": np.isinf(values),
        "A point with no bar has no standard error.": bare,
        "Two curves meet, so the intervals are unsure.": np.array(bool(fit and curves_meet(fit))),
    }
    note(ax, " ".join(words for words, where in notes.items() if where.any()))
    return ax


def _within_view(values: Array, ratio: bool) -> tuple[Array, tuple[float, float]]:
    """The axis's ends, and the values with ±∞ for any that lie beyond every axis."""
    with np.errstate(divide="ignore"):
        scaled = np.log10(values) if ratio else values
    if ratio:
        scaled = np.where(np.abs(scaled) > WIDEST, np.copysign(np.inf, scaled), scaled)
    finite = np.append(scaled[np.isfinite(scaled)], 0.0)
    margin = (0.15 if np.isinf(scaled).any() else 0.06) * np.ptp(finite) or 1.0
    left, right = finite.min() - margin, finite.max() + margin
    values = np.where(np.isinf(scaled), scaled, values)
    return values, (10**left, 10**right) if ratio else (left, right)


def _interval(
    ax: Axes, y: float, numbers: Array, edges: tuple[float, float], colour: str, marker: str
) -> None:
    estimate, lower, upper = numbers
    ax.plot(np.clip([lower, upper], *edges), [y, y], color=colour, lw=1.6)
    for edge, head, end in zip(edges, "<>", (-np.inf, np.inf), strict=True):
        if end in numbers:
            ax.plot(edge, y, marker=head, color=colour, ms=8, clip_on=False, zorder=3)
    if np.isfinite(estimate):
        ax.plot(estimate, y, marker=marker, color=colour, zorder=3)
    elif np.isnan(lower):
        words = "undetermined" if np.isnan(estimate) else "no finite estimate"
        x, side = (0.97, "right") if estimate > 0 else (0.03, "left")
        where = ax.get_yaxis_transform()
        ax.text(x, y, words, transform=where, ha=side, va="center", color=colour, fontsize=9)


def _logarithmic(ax: Axes, edges: tuple[float, float]) -> None:
    ax.set_xscale("log")
    decades = np.log10(edges[1] / edges[0])
    if decades < 5:
        steps = (1.0,) if decades > 2.7 else (1.0, 2.0, 5.0)
        evenly = MaxNLocator(7, steps=[1, 2, 5, 10])  # so that 1 is among the ticks
        ax.xaxis.set_major_locator(LogLocator(subs=steps) if decades > 0.8 else evenly)
        ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.10g}"))
    ax.xaxis.set_minor_locator(NullLocator())
