"""From cumulative logits to the probability of each ordered category (lesson 6).

The last axis runs over the categories, so each function takes one row or many.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit

from coursekit.derivations.arrays import Array, as_numbers
from coursekit.errors import CoursekitError


def cumulative_logits(cutpoints: Array, score: Array) -> Array:
    """logit P(Y ≤ j) = α_j - xβ, for each row's score xβ and each cutpoint α_j."""
    return cutpoints - score[..., np.newaxis]


def category_probabilities(cumulative: ArrayLike) -> Array:
    """K probabilities from the K - 1 cumulative probabilities γ_j = P(Y ≤ j)."""
    # π_j = γ_j - γ_(j-1), with nothing below the first category and everything up to the last.
    probabilities = np.diff(as_numbers(cumulative, "probabilities"), prepend=0.0, append=1.0)
    if (probabilities < -1e-12).any():
        raise CoursekitError(
            "Cumulative probabilities must lie between 0 and 1, and never fall. Give P(Y ≤ j) "
            "from the lowest category up; if these are logits, apply the sigmoid first."
        )
    return np.maximum(probabilities, 0.0)


def log_probability_between(lower: Array, upper: Array) -> Array:
    """log(σ(upper) - σ(lower)): the same subtraction for one category, from its two logits.

    Far out in a tail both sigmoids round to 1, so the difference is taken as a product.
    """
    # σ(u) - σ(l) = σ(u) · σ(-l) · (1 - exp(l - u))
    result: Array = log_expit(upper) + log_expit(-lower) + np.log(-np.expm1(lower - upper))
    return result
