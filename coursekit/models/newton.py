"""Newton's method, with step halving (lesson 3)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from coursekit.derivations.arrays import Array

TOLERANCE = 1e-17  # on the gain that a further step promises, as a share of the log-likelihood
ROUNDING = 1e-13  # a fall in the log-likelihood that is this small a share of it may be noise


class Derivatives(NamedTuple):
    loglik: float  # ℓ
    score: Array  # U = ∂ℓ/∂θ
    information: Array  # I = -∂²ℓ/∂θ∂θ'

    @property
    def covariance(self) -> Array:
        return np.asarray(np.linalg.inv(self.information))


class Climb(NamedTuple):
    theta: Array
    at: Derivatives
    converged: bool


def newton(derivatives: Callable[[Array], Derivatives], theta: Array, most_steps: int) -> Climb:
    """Climb from θ until a step promises nothing more, or the steps run out."""
    here = derivatives(theta)
    for _ in range(most_steps):
        step = _solve(here.information, here.score)  # I⁻¹ U
        promise = step @ here.score
        if promise <= TOLERANCE * abs(here.loglik):
            return Climb(theta + step, here, converged=True)
        for _ in range(80):
            there = derivatives(theta + step)
            uphill = there.loglik >= here.loglik - ROUNDING * abs(here.loglik)
            # Near the top, rounding hides a fall, but the slope still shows an overshoot.
            if uphill and step @ there.score >= -0.75 * (step @ here.score):
                break
            step = step / 2
        else:
            break
        theta, here = theta + step, there
    return Climb(theta, here, converged=False)


def _solve(information: Array, score: Array) -> Array:
    if not len(score):
        return score
    _, step, singular = lapack.dposv(information, score)
    if singular:
        # Far from the top a direction can be flat to rounding. A little ridge still points uphill.
        ridge = 1e-10 * (1 + information.diagonal().max())
        step = np.linalg.solve(information + ridge * np.eye(len(score)), score)
    return np.asarray(step)
