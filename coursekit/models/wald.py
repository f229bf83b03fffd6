"""Wald tests and intervals, which treat an estimate as normal around the truth."""

from numbers import Real

import pandas as pd
from scipy.special import ndtr, ndtri

from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError


def wald_table(estimate: Array, se: Array, names: pd.Index) -> pd.DataFrame:
    z = estimate / se
    columns = {"estimate": estimate, "se": se, "z": z, "p_value": 2 * ndtr(-abs(z))}
    return pd.DataFrame(columns, names)


def wald_intervals(table: pd.DataFrame, level: float) -> pd.DataFrame:
    estimate, reach = table["estimate"], normal_quantile(level) * table["se"]
    return pd.DataFrame(
        {"estimate": estimate, "lower": estimate - reach, "upper": estimate + reach}
    )


def normal_quantile(level: float) -> float:
    """The z that a two-sided interval reaches to: 1.96 for a level of 0.95."""
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise CoursekitError(f"The level is a share between 0 and 1, such as 0.95, not {level!r}.")
    return float(ndtri((1 + level) / 2))
