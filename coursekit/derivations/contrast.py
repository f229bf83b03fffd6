"""A contrast: what the model says at one value of a predictor, less what it says at another.

Let f(θ) be a probability or a log odds, and g = ∂f/∂θ. Near the estimate f is nearly straight, so
its variance is g'Vg, where V is the covariance of θ. The values at a and at b come from the same
estimates, so their variances do not simply add. The difference has a gradient of its own:

    d = f_b - f_a,    Var(d) = (g_b - g_a)' V (g_b - g_a).
"""

from typing import NamedTuple

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.derivations.wald import standard_errors


class Prediction(NamedTuple):
    value: Array  # f, for each category or each logit
    gradient: Array  # a row g for each


def difference(at_a: Prediction, at_b: Prediction, covariance: Array) -> tuple[Array, Array]:
    """d, and its standard error."""
    d = at_b.value - at_a.value
    return d, standard_errors(at_b.gradient - at_a.gradient, covariance)


def odds_ratio_interval(d: Array, se: Array, z: float) -> tuple[Array, Array, Array]:
    """A difference of log odds is the log of an odds ratio: exp(d), from exp(d ± z SE)."""
    with np.errstate(over="ignore"):
        return np.exp(d), np.exp(d - z * se), np.exp(d + z * se)
