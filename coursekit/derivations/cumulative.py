"""Cumulative logits, logit P(Y ≤ j) = α_j - xβ (lesson 6): probabilities and derivatives."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from coursekit.derivations.arrays import Array, Codes, as_numbers
from coursekit.derivations.likelihood import CaseDerivatives, diagonals, indicators
from coursekit.errors import CoursekitError


def category_probabilities(cumulative: ArrayLike) -> Array:
    """K probabilities from the K - 1 cumulative ones, γ_j = P(Y ≤ j), in each row.

    Args:
        cumulative: One case's, from the lowest category up, or a row of them for each case.

    Returns:
        An array with one more column, whose rows add up to 1.

    Example:
        >>> ck.category_probabilities([0.2, 0.7]).round(3)
        array([0.2, 0.5, 0.3])
    """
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


def with_ends(logits: Array) -> Array:
    """Put -∞ before each case's K - 1 cumulative logits, and ∞ after them."""
    ends = np.empty((len(logits), logits.shape[1] + 2), order="F")
    ends[:, 0], ends[:, 1:-1], ends[:, -1] = -np.inf, logits, np.inf
    return ends


def own_logits(logits: Array, y: Codes) -> tuple[Array, Array]:
    """The two cumulative logits that each case's own category lies between."""
    ends, cases = with_ends(logits), np.arange(len(y))
    return ends[cases, y], ends[cases, y + 1]


def cumulative_derivatives(lower: Array, upper: Array, y: Codes, K: int) -> CaseDerivatives:
    """For cases whose term of ℓ is log(σ(upper) - σ(lower)). No other logit enters it.

    With l and u for the two logits, f = σ(1 - σ) and g = 1 / (exp(u - l) - 1):

        ∂ℓ/∂u =  σ(-u) + g      -∂²ℓ/∂u² = f(u) + g(1 + g)      -∂²ℓ/∂u∂l = -g(1 + g)
        ∂ℓ/∂l = -σ(l)  - g      -∂²ℓ/∂l² = f(l) + g(1 + g)
    """
    above, below = expit(-upper), expit(lower)
    g = np.exp(lower - upper) / -np.expm1(lower - upper)
    both = g * (1 + g)
    # Logit j is the upper one of the cases in category j, and the lower one of those in j + 1.
    Y = indicators(y, K).T.astype(float)
    is_upper, is_lower = Y[:-1], Y[1:]
    u = is_upper * (above + g) - is_lower * (below + g)
    W, j = np.zeros((len(y), K - 1, K - 1), order="F"), np.arange(K - 2)
    f_upper, f_lower = above * (1 - above), below * (1 - below)
    diagonals(W).T[:] = is_upper * (f_upper + both) + is_lower * (f_lower + both)
    W.T[j, j + 1] = W.T[j + 1, j] = Y[1:-1] * -both
    return CaseDerivatives(log_probability_between(lower, upper), u.T, W)
