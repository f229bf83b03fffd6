"""How each category's probability changes along one predictor (lesson 4)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp

from coursekit.analysis.checks import check_has_predictors
from coursekit.analysis.typical import check_predictor, held_values, is_value
from coursekit.derivations.arrays import Array
from coursekit.derivations.wald import normal_quantile
from coursekit.errors import CoursekitError
from coursekit.models.design.columns import numbers_in
from coursekit.models.design.levels import levels_of
from coursekit.models.fit import Fit, inference_of, sample_of, solution_of
from coursekit.page import Shown

POINTS = 101
MOST_GROUPS = 12


@dataclass(frozen=True, repr=False, eq=False)
class Curves(Shown):
    fit: Fit
    predictor: str
    by: str | None
    held: dict[str, object]
    level: float
    probability: pd.DataFrame  # a row for each group and value, and a column for each category
    lower: pd.DataFrame
    upper: pd.DataFrame


def probability_curves(
    fit: Fit,
    predictor: str,
    at: Mapping[str, object] | None = None,
    values: Iterable[object] | None = None,
    level: float = 0.95,
    by: str | Mapping[str, Iterable[object]] | None = None,
) -> Curves:
    """The probabilities over a predictor's range or levels, with pointwise confidence bands.

    Args:
        fit: A fitted model.
        predictor: The name of the column that moves.
        at: Values for other predictors. The rest are held at their mean or commonest level. A
            number that a term cuts up, as `I(x > 0)` does, is at the median of its commonest part.
        values: The predictor's values, in place of all its levels or 101 points of its range.
        level: The confidence level of the bands.
        by: A second predictor, for a set of curves at each of up to 12 values. For a number, list
            some, as in `by={"age": [30, 60]}`.

    Returns:
        A result whose `.probability`, `.lower` and `.upper` have a row for each value and a column
        for each category. `.held` says where the other predictors were. A band is NaN where
        separation leaves any logit without a finite estimate.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ck.probability_curves(fit, "Al", at={"Ba": 0}, values=[1, 2])
        Probabilities along Al: Type ~ Ba + Mg + Al
        <BLANKLINE>
        Al                  P(1)                  P(2)                  P(7)
        1   0.600 (0.424, 0.754)  0.394 (0.243, 0.569)  0.006 (0.001, 0.029)
        2   0.021 (0.005, 0.087)  0.785 (0.517, 0.926)  0.194 (0.059, 0.480)
        <BLANKLINE>
        In brackets are pointwise 95% confidence intervals. The other predictors are held at Ba
        = 0, Mg = 2.814.
    """
    check_has_predictors(fit)
    second, groups = _groups(fit, predictor, by)
    z, held = normal_quantile(level), held_values(fit, [predictor, *filter(None, [second])], at)
    index = pd.Index(_values(fit, predictor, values), name=predictor)
    if second:
        index = pd.MultiIndex.from_tuples(product(groups, index), names=[second, predictor])
    varied = {str(name): index.get_level_values(j) for j, name in enumerate(index.names)}
    grid, solution = pd.DataFrame({**varied, **held}), solution_of(fit)
    Z = solution.scaling.apply(sample_of(fit).design.matrix(grid))
    probability = pd.DataFrame(solution.probabilities(Z), index, pd.Index(fit.categories))

    lower, upper = np.full((2, *probability.shape), np.nan)
    finite = ~solution.runs_away(Z) & ~solution.curves_meet(Z).any(axis=1)
    if finite.any() and inference_of(fit).has_standard_errors:
        # An interval for log(π / (1 - π)) stays between 0 and 1 when it is turned back.
        centre = _log_odds(fit, Z[finite])
        reach = z * fit.delta_se(lambda moved: _log_odds(moved, Z[finite]))
        lower[finite], upper[finite] = expit(centre - reach), expit(centre + reach)
    bands = (pd.DataFrame(band, index, probability.columns) for band in (lower, upper))
    return Curves(fit, predictor, second, held, level, probability, *bands)


def _log_odds(fit: Fit, Z: Array) -> Array:
    log_pi = solution_of(fit).log_probabilities(Z)
    rest = [logsumexp(np.delete(log_pi, k, axis=1), axis=1) for k in range(log_pi.shape[1])]
    return log_pi - np.column_stack(rest)


def _groups(fit: Fit, predictor: str, by: object) -> tuple[str | None, list[object]]:
    if by is None:
        return None, []
    name, values = str(by), None
    if isinstance(by, Mapping) and len(by) == 1:
        ((name, values),) = by.items()
    check_predictor(fit, name)
    if name == predictor:
        raise CoursekitError(f"The curves run along {name!r}, so by= needs another predictor.")
    if values is None and name not in sample_of(fit).design.levels:
        values = levels_of(sample_of(fit).data[name]).labels
    if len(groups := list(dict.fromkeys(_values(fit, name, values)))) > MOST_GROUPS:
        raise CoursekitError(
            f"{name!r} takes {len(groups):,} values, and the limit for by= is {MOST_GROUPS}. "
            f"Choose some, as in by={{{name!r}: {[groups[0], groups[-1]]}}}."
        )
    return name, groups


def _values(fit: Fit, predictor: str, values: Iterable[object] | None) -> list[object]:
    if values is not None:
        listed = list(values) if pd.api.types.is_list_like(values) else []
        if not listed or not all(map(is_value, listed)):
            raise CoursekitError(f"values= takes a list of values of {predictor!r}, none missing.")
        return listed
    if levels := sample_of(fit).design.levels.get(predictor):
        return list(levels)
    x = numbers_in(sample_of(fit).data[predictor])
    return list(np.linspace(x.min(), x.max(), POINTS))
