"""From baseline logits to probabilities (lesson 2).

The last axis runs over the categories, so each function takes one row or many.
"""

import numpy as np
from numpy.typing import ArrayLike

from coursekit.derivations.arrays import Array, Codes, as_numbers
from coursekit.errors import CoursekitError

TIE = 1e-10  # fitted probabilities this close differ only by rounding


def with_baseline(logits: Array) -> Array:
    """Put the baseline's own logit, log(π_1 / π_1) = 0, in front of the other K - 1."""
    full = np.zeros((*logits.shape[:-1], logits.shape[-1] + 1), order="F")
    full[..., 1:] = logits
    return full


def log_softmax(logits: Array) -> Array:
    """K log-probabilities from all K logits. A logit of -∞ gives a probability of 0."""
    # Taking one number from every logit changes no probability, and keeps exp() finite.
    shifted: Array = logits - logits.max(axis=-1, keepdims=True)
    # log π_k = η_k - log Σ_j exp(η_j)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


def softmax_from_logits(logits: ArrayLike) -> Array:
    """K probabilities, baseline first, from the K - 1 logits η_k = log(π_k / π_1).

    Args:
        logits: One case's logits against the baseline, or a row of them for each case.

    Returns:
        An array with one more column, whose rows add up to 1.

    Example:
        >>> ck.softmax_from_logits([0, 1]).round(3)
        array([0.212, 0.212, 0.576])
    """
    logits = as_numbers(logits, "logits")
    if (np.isposinf(logits).sum(axis=-1) > 1).any():
        raise CoursekitError(
            "Two logits of +inf do not say how their categories share the probability. "
            "For a separated fit, use fit.probabilities()."
        )
    # π_k = exp(η_k) / (1 + exp(η_2) + … + exp(η_K))
    return np.exp(log_softmax(with_baseline(np.minimum(logits, 1e300))))


def likeliest(pi: Array) -> Codes:
    """The first of each row's most probable categories, or -1 for a row with a gap."""
    top = pi >= pi.max(axis=1, keepdims=True) - TIE
    return np.where(top.any(axis=1), top.argmax(axis=1), -1)
