"""Profile-likelihood intervals: every value that a likelihood-ratio test would not reject."""

import numpy as np
import pandas as pd
import scipy

from coursekit.analysis.checks import check_fit
from coursekit.derivations.arrays import Array
from coursekit.derivations.wald import normal_quantile
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, contrasts_of, inference_of, sample_of, solution_of
from coursekit.models.solver.bounds import Bounds
from coursekit.models.solver.cone import too_close_to_call
from coursekit.models.solver.profile import Profile
from coursekit.progress import progress

MOST_DEVIANCE = 1e12  # beyond it, rounding blurs the rise of a few units that marks a bound


def profile_intervals(fit: Fit, level: float = 0.95) -> pd.DataFrame:
    """For each coefficient, the values that a likelihood-ratio test would not reject.

    Args:
        fit: A fitted model. A Firth fit's intervals come from its penalised likelihood.
        level: The confidence level of the intervals.

    Returns:
        A row for each coefficient. An interval is one-sided where the estimate is infinite, and the
        whole line where even the sign is free.

    Example:
        >>> ck.profile_intervals(ck.ordinal("output ~ sex + ca", ck.data.heart())).round(4)
                estimate   lower   upper
        term
        sex[1]    1.0787  0.5455  1.6394
        ca        1.1506  0.8890  1.4224
    """
    check_fit(fit)
    inference_of(fit).check_likelihood_tests("A profile interval")
    if fit.deviance > MOST_DEVIANCE:
        raise CoursekitError(
            f"The deviance is {fit.deviance:.3g}, and the limit for profiling is "
            f"{MOST_DEVIANCE:g}. With so many cases, use fit.intervals()."
        )
    z = normal_quantile(level)
    table, sample, solution = fit.wald(), sample_of(fit), solution_of(fit)
    likelihood = solution.likelihood(sample.X, sample.y, sample.w)
    contrasts = contrasts_of(fit)[fit.n_params - len(table) :]
    regular = fit.method == "ml" and not fit.separated
    short_cut = Bounds(likelihood, solution.maximum, z**2) if regular else None

    def bound(c: Array, estimate: float, se: float, side: int) -> float:
        if np.isnan(estimate) or estimate == side * np.inf:
            return side * np.inf
        farthest = None if short_cut is None else short_cut.farthest(side * c)
        if farthest is not None:
            return side * farthest
        profile = Profile(likelihood, solution.maximum, c, fit.method)
        unit = float(np.linalg.norm(c))  # about one logit for a standard deviation of the predictor
        if np.isfinite(estimate):
            step = float(np.clip(z * se, 1e-6 * unit, 4 * unit))
            return _crossing(profile, z**2, estimate, side * step)
        outwards = -side if profile(0.0) > z**2 else side
        return _crossing(profile, z**2, 0.0, outwards * unit)

    coefficients = list(zip(contrasts, table["estimate"], table["se"], strict=True))
    bounds = [[bound(*each, -1), bound(*each, 1)] for each in progress(coefficients, "Profiling")]
    return table[["estimate"]].join(pd.DataFrame(bounds, table.index, ["lower", "upper"], float))


def _crossing(profile: Profile, height: float, start: float, step: float) -> float:
    """Walk from `start` in growing steps until the profile passes the height, then close in."""
    starts_above = profile(start) > height
    for _ in range(100):
        if (profile(start + step) > height) != starts_above:
            return scipy.optimize.brentq(
                lambda v: profile(v) - height, start, start + step, xtol=1e-9 * abs(step)
            )
        start, step = start + step, 1.5 * step
    raise too_close_to_call()
