"""From probabilities to one predicted category."""

import numpy as np

from coursekit.derivations.arrays import Array, Codes

TIE = 1e-10  # fitted probabilities this close differ only by rounding


def likeliest(pi: Array) -> Codes:
    """The first of each row's most probable categories, or -1 for a row with a gap."""
    top = pi >= pi.max(axis=1, keepdims=True) - TIE
    return np.where(top.any(axis=1), top.argmax(axis=1), -1)
