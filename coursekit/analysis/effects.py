"""Average marginal effects: what a predictor does to the probabilities, averaged over the cases."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from coursekit.analysis.checks import check_has_predictors, column_of
from coursekit.derivations.arrays import Array, Mask
from coursekit.derivations.wald import standard_errors, wald_intervals, wald_table
from coursekit.errors import CoursekitError
from coursekit.models.design.columns import numbers_in
from coursekit.models.design.expressions import Column
from coursekit.models.design.levels import levels_of
from coursekit.models.fit import Fit, sample_of, solution_of
from coursekit.models.solver.solution import Solution
from coursekit.page import Shown
from coursekit.progress import progress

Effect = tuple[object, str, Array, Array]  # a group, a name, and each category's estimate and SE
STEP = 1e-5  # of a finite difference, in standard deviations
MOST_GROUPS = 12


@dataclass(frozen=True, repr=False, eq=False)
class MarginalEffects(Shown):
    fit: Fit
    level: float
    by: str | None
    effect: pd.DataFrame  # a row for each number or level, and a column for each category
    se: pd.DataFrame
    table: pd.DataFrame  # the same, with tests and intervals, by term and category


def marginal_effects(fit: Fit, level: float = 0.95, by: str | None = None) -> MarginalEffects:
    """Average marginal effects: how each predictor moves each probability, over the fitted cases.

    A number gets the mean slope ∂π/∂x. A factor gets the mean change from its first level, and a
    column of 0s and 1s the change from 0 to 1. A predictor moves in every term that uses it.

    Args:
        fit: A fitted model.
        level: The confidence level of the intervals.
        by: A column with up to 12 values, for a mean over each group's own cases.

    Returns:
        A result whose `.effect` and `.se` have a column for each category, and whose `.table` adds
        Wald tests and intervals. Where a predictor moves an infinite logit, a change has no
        standard error and a slope is NaN. So is the slope of a step, such as `I(x > 3)`.

    Example:
        >>> ck.marginal_effects(ck.ordinal("output ~ sex + ca", ck.data.heart())).effect.round(3)
                    0      1      2      3      4
        term
        sex[1] -0.205  0.055  0.051  0.065  0.034
        ca     -0.219  0.048  0.053  0.073  0.044
    """
    check_has_predictors(fit)
    groups, design = _groups(fit, by), sample_of(fit).design
    moving = [name for name in design.predictors if name != by]
    if not moving:
        raise CoursekitError(f"by={by!r} leaves no other predictor to find the effect of.")
    Z = solution_of(fit).scaling.apply(sample_of(fit).X)
    numbers = [name for name in moving if not _levels(fit, name)]
    slopes, found = _slopes(fit, Z, numbers, groups), list[Effect]()
    for name in progress(moving, "Averaging"):
        found += slopes[name] if name in numbers else _changes(fit, Z, name, groups)
    found.sort(key=lambda effect: list(groups).index(effect[0]))
    labels, names, estimates, spreads = zip(*found, strict=True)
    certain = _never_in_doubt(fit, Z, groups)
    errors = np.where([certain[label] for label in labels], np.nan, spreads)
    terms, categories = pd.Index(names, name="term"), pd.Index(fit.categories)
    if by is not None:
        terms = pd.MultiIndex.from_arrays([list(labels), terms], names=[by, "term"])
    effect, se = (pd.DataFrame(np.array(rows), terms, categories) for rows in (estimates, errors))
    with np.errstate(invalid="ignore", divide="ignore"):
        pairs = effect.isna().rename_axis(columns="category").stack().index  # pandas 2 drops NaN
        table = wald_table(np.ravel(estimates), np.ravel(errors), pairs)
    table[["lower", "upper"]] = wald_intervals(table, level)[["lower", "upper"]].to_numpy()
    return MarginalEffects(fit, level, by, effect, se, table.rename(columns={"estimate": "effect"}))


def _groups(fit: Fit, by: str | None) -> dict[object, Mask]:
    """The rows that each mean is over."""
    if by is None:
        return {None: np.ones(len(sample_of(fit).y), dtype=bool)}
    levels = levels_of(column_of(fit, by, whole=True))
    if len(levels.labels) > MOST_GROUPS:
        raise CoursekitError(
            f"{by!r} takes {len(levels.labels):,} values, and the limit for by= is {MOST_GROUPS}. "
            "Add a column of groups to the table, with pd.cut, and name that."
        )
    return {label: levels.codes == code for code, label in enumerate(levels.labels)}


def _never_in_doubt(fit: Fit, Z: Array, groups: dict[object, Mask]) -> dict[object, Mask]:
    """In each group, the categories whose every probability is 0 or 1. Their SE would be 0."""
    pi = solution_of(fit).probabilities(Z)
    certain = pi * (1 - pi) < 1e-12
    return {group: np.asarray(certain[rows].all(axis=0)) for group, rows in groups.items()}


def _levels(fit: Fit, name: str) -> dict[str, object]:
    """A factor's levels, or a column's 0 and 1, by their terms' names. A number has none."""
    levels = sample_of(fit).design.levels.get(name)
    if levels:
        return {f"{name}[{level}]": level for level in levels}
    x = numbers_in(sample_of(fit).data[name])
    is_dummy = ((x == 0) | (x == 1)).all() and x.min() < x.max()
    return {"": 0, name: 1} if is_dummy else {}


def _changes(fit: Fit, Z: Array, name: str, groups: dict[object, Mask]) -> Iterator[Effect]:
    """Give every case another level, then the first level, and compare."""
    solution, sample = solution_of(fit), sample_of(fit)
    places, _ = sample.design.using(name)

    def at(level: object) -> Array:
        change = _columns_with(fit, name, level) - sample.X[:, places]
        return np.asarray(Z + (solution.scaling.rotation[places].T @ change.T).T)

    def mean(Z: Array, rows: Mask) -> tuple[Array, Array]:
        return solution.total_probabilities(_among(Z, rows), sample.w[rows] / sample.w[rows].sum())

    (_, first), *others = _levels(fit, name).items()
    before = at(first)
    means_before = {group: mean(before, rows) for group, rows in groups.items()}
    for term, level in others:
        after = at(level)
        loose = solution.runs_away(after - before)
        for group, rows in groups.items():
            (high, rise), (low, fall) = mean(after, rows), means_before[group]
            se = standard_errors(rise - fall, solution.maximum.covariance)
            yield group, term, high - low, se * (np.nan if loose[rows].any() else 1)


class Movement(NamedTuple):
    """How the design moves with one predictor."""

    places: list[int]  # the columns that it enters
    rates: Array | None  # ∂X/∂x in those columns, or None for a plain column, where it is 1
    lacking: Mask  # the rows in which π has no slope


def _slopes(
    fit: Fit, Z: Array, names: list[str], groups: dict[object, Mask]
) -> dict[str, list[Effect]]:
    """By the chain rule: ∂π/∂x is the sum of ∂π/∂η · ∂η/∂X · ∂X/∂x over the columns of X."""
    if not names:
        return {}
    solution, w = solution_of(fit), sample_of(fit).w
    movements = {name: _movement(fit, name) for name in names}
    # Only ∂π/∂η and ∂X/∂x differ between rows, and the plain columns share one sum of them.
    rates, sums = [np.ones(len(w))], {}
    for name, movement in movements.items():
        own = [] if movement.rates is None else list(movement.rates.T)
        sums[name] = list(range(len(rates), len(rates) + len(own))) or [0]
        rates += own
    weights, nothing = (np.array(rates) * w).T, np.full(len(fit.categories), np.nan)
    found: dict[str, list[Effect]] = {name: [] for name in names}
    for group, rows in groups.items():
        shares = _among(weights, rows) / w[rows].sum()
        totals, gradients = solution.total_slopes(_among(Z, rows), shares)
        for name, movement in movements.items():
            own = sums[name]
            effect, se = _chain(solution, movement.places, totals[own], gradients[own])
            if movement.lacking[rows].any():
                effect, se = nothing, nothing
            found[name].append((group, name, effect, se))
    return found


def _chain(
    solution: Solution, places: list[int], totals: Array, gradients: Array
) -> tuple[Array, Array]:
    """Each category's mean slope and its standard error, from each column's mean ∂π/∂η."""
    layout, moves = solution.layout, solution.scaling.rotation[places]
    coefficients = layout.linear_predictors(moves, solution.maximum.theta)  # ∂η/∂X
    # θ is in both factors, so the product rule gives two parts.
    gradient = np.einsum("aj,akjt->kt", coefficients, gradients)
    for k, slopes in enumerate(totals.swapaxes(0, 1)):
        gradient[k] += layout.gradients(moves, slopes).sum(axis=0)
    effect = np.einsum("aj,akj->k", coefficients, totals)
    return effect, standard_errors(gradient, solution.maximum.covariance)


def _movement(fit: Fit, name: str) -> Movement:
    solution, sample = solution_of(fit), sample_of(fit)
    places, part = sample.design.using(name)
    rotation, is_plain = solution.scaling.rotation[places], part.formula.terms == ((Column(name),),)
    rates = np.ones((1, 1)) if is_plain else _column_slopes(fit, name)
    lacking = np.isnan(rates).any(axis=1) | ~rates.any()
    rates = np.nan_to_num(rates)
    if solution.separated:
        dZ = rates @ rotation
        steepness = np.abs(dZ).max(axis=1, keepdims=True)
        lacking |= solution.runs_away(dZ / np.where(steepness > 0, steepness, 1.0))
    return Movement(places, None if is_plain else rates, np.broadcast_to(lacking, len(sample.w)))


def _column_slopes(fit: Fit, name: str) -> Array:
    """∂X/∂x in the columns that x enters: NaN where it has no value, as at the jump of I(x > 3)."""
    sample = sample_of(fit)
    x, (places, _) = numbers_in(sample.data[name]), sample.design.using(name)
    per_sd = np.linalg.norm(solution_of(fit).scaling.rotation[places], axis=1)

    def secant(h: float) -> Array:
        # Within the observed range, where a logarithm or a spline is sure to be defined.
        low, high = np.maximum(x - h, x.min()), np.minimum(x + h, x.max())
        rise = _columns_with(fit, name, high) - _columns_with(fit, name, low)
        with np.errstate(invalid="ignore"):
            return np.asarray(rise / (high - low)[:, np.newaxis])

    slope = np.full((len(x), len(places)), np.nan, order="F")
    # Shorten the step until halving it changes nothing: log(x) needs that close to 0.
    for h in x.std() * STEP * np.logspace(0, -9, 4):
        coarse, fine = secant(h), secant(h / 2)
        error = np.abs(coarse - fine) @ per_sd
        settled = error <= 1e-4 * np.abs(fine) @ per_sd + 1e-7 / (x.std() or np.inf)
        settled &= np.isnan(slope[:, 0])
        np.copyto(slope, fine, where=settled[:, np.newaxis])
        if not np.isnan(slope).any():
            break
    return slope


def _columns_with(fit: Fit, name: str, value: object) -> Array:
    """The columns that a predictor enters, if it had this value."""
    rows = sample_of(fit).data.copy(deep=False)
    rows[name] = value  # type: ignore[call-overload]
    return sample_of(fit).design.using(name)[1].matrix(rows)


def _among(values: Array, rows: Mask) -> Array:
    """These rows, stored column by column as the sums over cases like them."""
    return values if rows.all() else values.T[:, rows].T
