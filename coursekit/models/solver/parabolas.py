"""The steps of `derivations/penalty.py`, tuned for the hundreds of fits along a path.

The curvature H costs far more than a gradient. So it is borrowed from a fit nearby, and corrected
after each step by the change in the gradient, as in the method of Broyden, Fletcher, Goldfarb and
Shanno (BFGS). That changes the route, and not the point where the gradient says to stop.
"""

from abc import ABC, abstractmethod
from copy import copy
from typing import Self

import numpy as np
from scipy.linalg import blas, lapack

from coursekit.derivations.arrays import Array
from coursekit.derivations.penalty import lasso_penalty, ridge_penalty


class Parabola(ABC):
    """The loss near one point, with the penalty added."""

    matrix: Array  # symmetric; only its upper triangle is kept up to date

    def __init__(self, H: Array, strength: Array) -> None:
        self.strength = strength
        self.bend(H)

    def borrowed(self, strength: Array) -> Self:
        """A copy for a fit to much the same rows."""
        other = copy(self)
        other.matrix, other.strength = self.matrix.copy(order="F"), strength
        return other

    @abstractmethod
    def bend(self, H: Array) -> None:
        """Take H as the loss's curvature."""

    @abstractmethod
    def penalty(self, beta: Array) -> float: ...

    @abstractmethod
    def step(self, beta: Array, g: Array) -> Array:
        """The move from β to the bottom, where the loss has the gradient g at β."""

    @abstractmethod
    def learn(self, step: Array, change: Array) -> None:
        """Correct the curvature, so that this step would give this change in the gradient."""


class Ridge(Parabola):
    """Its matrix is (H + λ)⁻¹."""

    def bend(self, H: Array) -> None:
        self.matrix = lapack.dpotri(
            _cholesky(_lifted(H + np.diag(self.strength))), overwrite_c=True
        )[0]

    def penalty(self, beta: Array) -> float:
        return ridge_penalty(beta, self.strength)

    def step(self, beta: Array, g: Array) -> Array:
        return np.asarray(blas.dsymv(-1.0, self.matrix, g + self.strength * beta))

    def learn(self, step: Array, change: Array) -> None:
        change = change + self.strength * step
        curvature = step @ change
        if curvature > 0:
            expected = blas.dsymv(1.0, self.matrix, change)
            correction = (1 + change @ expected / curvature) / 2 * step - expected
            blas.dsyr2(1 / curvature, step, correction, a=self.matrix, overwrite_a=True)


class Lasso(Parabola):
    """Its matrix is H. Once each slope's sign is known, |β| is linear and one solve is enough."""

    def bend(self, H: Array) -> None:
        self.matrix = _lifted(H)

    def penalty(self, beta: Array) -> float:
        return lasso_penalty(beta, self.strength)

    def step(self, beta: Array, g: Array) -> Array:
        """Let in the slopes that the gradient pulls from 0, and drop those that come back to it."""
        point, gradient = beta, g
        for turn in range(len(beta) + 1):
            pulled = (point == 0) & (np.abs(gradient) > self.strength * (1 + 1e-9))
            if turn and not pulled.any():
                break
            signs = np.where(pulled, -np.sign(gradient), np.sign(point))
            move = self._bottom_with(signs, point, gradient) - point
            if not move.any():
                break
            point, gradient = point + move, gradient + blas.dsymv(1.0, self.matrix, move)
        return point - beta

    def learn(self, step: Array, change: Array) -> None:
        expected = blas.dsymv(1.0, self.matrix, step)
        found, assumed = step @ change, step @ expected
        if min(found, assumed) > 1e-7 * (step @ step):  # below that, rounding would spoil H
            # That is H + aa' - bb', in one pass over H.
            a, b = change / np.sqrt(found), expected / np.sqrt(assumed)
            blas.dsyr2(0.5, a + b, a - b, a=self.matrix, overwrite_a=True)

    def _bottom_with(self, signs: Array, point: Array, g: Array) -> Array:
        """A point at which each slope is either 0, or at its best with the sign that it has."""
        free = self.strength == 0
        moving = np.flatnonzero(free | (signs != 0))
        sign, b = np.where(free, 0.0, signs)[moving], point[moving]
        downhill = -(g[moving] + self.strength[moving] * sign)
        while True:
            H = self.matrix.T.take(moving, axis=0).take(moving, axis=1).T
            d = lapack.dpotrs(_cholesky(H), downhill)[0]
            dropped = sign * (b + d) < 0
            if not dropped.any():
                break
            shares = -b[dropped] / d[dropped]  # of the step, at which each reaches 0
            share, kept = shares.min(), ~dropped
            kept[dropped] = shares > share
            b, downhill = b + share * d, (1 - share) * downhill
            moving, sign, b, downhill = moving[kept], sign[kept], b[kept], downhill[kept]
        bottom = np.zeros(len(point))
        bottom[moving] = b + d
        return bottom


PARABOLAS: dict[str, type[Parabola]] = {"ridge": Ridge, "lasso": Lasso}


def _lifted(H: Array) -> Array:
    """H, with just enough on its diagonal to give a flat direction a bottom."""
    lifted, largest = np.array(H, order="F"), H.diagonal().max()
    lifted.flat[:: len(H) + 1] += 1e-10 * min(largest, 1.0) + 1e-14 * max(largest, 1.0)
    return lifted


def _cholesky(H: Array) -> Array:
    """The factor of H, in its place."""
    root, failed = lapack.dpotrf(H, overwrite_a=True, clean=False)
    if failed:
        raise np.linalg.LinAlgError("The curvature is not positive definite.")
    return np.asarray(root)
