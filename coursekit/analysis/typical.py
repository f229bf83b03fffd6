"""New rows in which some predictors vary, and the others are held at typical values."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.models.design.columns import numbers_in
from coursekit.models.design.expressions import columns_in
from coursekit.models.design.factors import as_levels
from coursekit.models.design.levels import codes_among
from coursekit.models.fit import Fit, sample_of


def is_value(value: object) -> bool:
    """One number or label, such as an interval or a date, and not a gap."""
    return pd.api.types.is_scalar(value) and pd.Series([value]).notna().item()


def check_predictor(fit: Fit, name: object) -> None:
    predictors = sample_of(fit).design.predictors
    if not isinstance(name, str) or name not in predictors:
        raise CoursekitError(
            f"{name!r} is not a predictor in '{fit.formula}'. {suggestion(name, predictors)}"
        )


def stated_values(
    fit: Fit, varied: list[str], at: Mapping[str, object] | None
) -> dict[str, object]:
    """The values in `at`, once they are checked."""
    if not isinstance(at, Mapping | pd.Series | None):
        raise CoursekitError("at= takes a dictionary of predictors and their values.")
    chosen = {} if at is None else dict(at)
    for name in [*varied, *chosen]:
        check_predictor(fit, name)
    for name, value in chosen.items():
        if name in varied:
            raise CoursekitError(f"{listing([name])} varies here, so leave it out of at=.")
        if not is_value(value):
            raise CoursekitError(f"at= needs one value for {name!r}, not {value!r}.")
    return chosen


def held_values(fit: Fit, varied: list[str], at: Mapping[str, object] | None) -> dict[str, object]:
    """Each other predictor's value in `at`, or else a typical one."""
    chosen = stated_values(fit, varied, at)
    others = [name for name in sample_of(fit).design.predictors if name not in varied]
    return {name: chosen[name] if name in chosen else _typical(fit, name) for name in others}


def quantiles(x: Array, w: Array, shares: list[float]) -> list[float]:
    """Values that some case has."""
    return list(map(float, np.quantile(x, shares, weights=w, method="inverted_cdf")))


def _typical(fit: Fit, name: str) -> object:
    """The commonest level or the mean; or where a term cuts a number up, its commonest part."""
    sample = sample_of(fit)
    column, design, w = sample.data[name], sample.design, sample.w
    if name in design.levels:
        levels = design.levels[name]
        return levels[int(np.bincount(codes_among(column, levels), w).argmax())]
    x = numbers_in(column)
    cuts = [variable for variable in design.factors if columns_in(variable) == [name]]
    if not cuts:
        return float(np.average(x, weights=w))
    variables = design.variables(sample.data)
    codes = [as_levels(variables[cut]).codes for cut in cuts]
    parts = np.unique(codes, axis=1, return_inverse=True)[1].ravel()
    commonest = parts == np.bincount(parts, w).argmax()
    return quantiles(x[commonest], w[commonest], [0.5])[0]
