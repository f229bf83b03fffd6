"""Newton's method, with step halving (lesson 3)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from coursekit.derivations.arrays import Array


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


def newton(
    derivatives: Callable[[Array], Derivatives], theta: Array, most_steps: int, noise: float = 1e-13
) -> Climb:
    """Climb from θ until a step promises nothing more, or the steps run out.

    `noise` is the share of the log-likelihood that rounding may blur.
    """
    here = derivatives(theta)
    for _ in range(most_steps):
        step = _solve(here.information, here.score)  # I⁻¹ U
        promise = step @ here.score
        if promise <= 1e-4 * noise * abs(here.loglik):
            return Climb(theta + step, here, converged=True)
        for _ in range(80):
            there = derivatives(theta + step)
            uphill = there.loglik >= here.loglik - noise * abs(here.loglik)
            # Near the top, rounding hides a fall, but the slope still shows an overshoot.
            if uphill and step @ there.score >= -0.75 * promise:
                break
            step, promise = step / 2, promise / 2
        else:
            break
        theta, here = theta + step, there
    return Climb(theta, here, converged=False)


def measuring_curvature(
    derivatives: Callable[[Array], Derivatives],
) -> Callable[[Array], Derivatives]:
    """The same function, with its information replaced by differences of the score."""

    def measured(theta: Array) -> Derivatives:
        here, h = derivatives(theta), 1e-5
        if not np.isfinite(here.loglik):
            return here
        bend = np.array([here.score - derivatives(theta + s).score for s in h * np.eye(len(theta))])
        # Where the surface curves upwards, turning the sign round keeps the step uphill.
        curvature, axes = np.linalg.eigh((bend + bend.T) / (2 * h))
        return here._replace(information=(axes * np.abs(curvature)) @ axes.T)

    return measured


def _solve(information: Array, score: Array) -> Array:
    if not len(score):
        return score
    _, step, singular = lapack.dposv(information, score)
    if singular:
        # Far from the top a direction can be flat to rounding. A little ridge still points uphill.
        ridge = 1e-10 * (1 + information.diagonal().max())
        step = np.linalg.solve(information + ridge * np.eye(len(score)), score)
    return np.asarray(step)
