"""Comparing models by their likelihoods: the test (lesson 5), and AIC and BIC (lesson 8)."""

from math import inf, log
from typing import NamedTuple

from scipy.special import chdtrc

from coursekit.derivations.arrays import as_numbers
from coursekit.errors import CoursekitError


class ChiSquaredTest(NamedTuple):
    statistic: float
    df: int
    p_value: float


def likelihood_ratio_test(reduced_loglik: float, full_loglik: float, df: int) -> ChiSquaredTest:
    """Test a reduced model against a full one that has `df` more parameters.

    Args:
        reduced_loglik, full_loglik: The two models' log-likelihoods, on the same cases.
        df: How many more parameters the full model has.

    Returns:
        The test's `.statistic` (G²), `.df` and `.p_value`.

    Example:
        >>> test = ck.likelihood_ratio_test(reduced_loglik=-105, full_loglik=-102, df=2)
        >>> test.statistic, test.df, round(test.p_value, 4)
        (6.0, 2, 0.0498)
    """
    reduced, full, extra = as_numbers([reduced_loglik, full_loglik, df], "arguments").tolist()
    _check(reduced, full, extra)
    # G² = -2 (ℓ_reduced - ℓ_full)
    statistic = max(0.0, 2 * (full - reduced))
    # p = P(χ²_df ≥ G²): only a large gain in fit counts against the reduced model.
    return ChiSquaredTest(statistic, int(extra), float(chdtrc(extra, statistic)))


def aic(deviance: float, parameters: int) -> float:
    """Akaike's criterion, D + 2m. On new data the deviance is about 2m higher."""
    return deviance + 2 * parameters


def bic(deviance: float, parameters: int, cases: float) -> float:
    """The Bayesian criterion, D + m log n. From eight cases on, its penalty is the larger."""
    return deviance + log(cases) * parameters


def _check(reduced: float, full: float, df: float) -> None:
    if not isinstance(df, float):
        raise CoursekitError("Give one number for each log-likelihood, and one for df.")
    if not (df >= 1 and df.is_integer()):
        raise CoursekitError(
            f"df is {df:g}, but it counts the full model's extra parameters: 1, 2, 3, …"
        )
    if not (-inf < reduced <= 0 and -inf < full <= 0):
        raise CoursekitError(
            f"The log-likelihood of a categorical outcome is finite and at most 0, but these are "
            f"{reduced:g} and {full:g}. If they are deviances, divide each by -2."
        )
    if reduced - full > 1e-9 * (1 - full):
        raise CoursekitError(
            f"The reduced model ({reduced:g}) cannot fit better than the full one ({full:g}). "
            "Give the reduced model first, and check that both were fitted to the same rows."
        )
