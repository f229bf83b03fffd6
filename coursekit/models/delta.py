"""The delta method: near the estimate, any smooth function of θ is about linear."""

from collections.abc import Callable

import numpy as np

from coursekit.derivations.arrays import Array

STEP = 1e-5  # of a finite difference, in the solver's units


def delta_method(f: Callable[[Array], Array], theta: Array, covariance: Array) -> Array:
    """The standard error of f(θ), from its slope along each of the covariance's own axes."""
    lengths, axes = np.linalg.eigh(covariance)
    varies = lengths > 1e-15 * lengths[-1]
    with np.errstate(invalid="ignore"):  # an infinite value has no slope
        variance = 0 * f(theta)
        for length, step in zip(lengths[varies], STEP * axes.T[varies], strict=True):
            variance += length * ((f(theta + step) - f(theta - step)) / (2 * STEP)) ** 2
    return np.sqrt(variance)
