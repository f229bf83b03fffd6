"""A short cut to a profile interval's bound, after Venzon and Moolgavkar (1988).

The bound is the farthest that c·θ can go while ℓ stays above a floor. If ℓ were a parabola, that
region would be an ellipse, whose farthest point is known. So go to that point, fit the parabola
again, and repeat. Since ℓ is concave, a point that no longer moves is the bound.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from coursekit.derivations.arrays import Array
from coursekit.models.solver.cone import nonnegative_fit
from coursekit.models.solver.crossing import can_cross
from coursekit.models.solver.likelihood import Likelihood
from coursekit.models.solver.maximum import Maximum

SETTLED = 1e-4  # a last step, in standard errors. The bound's own error is about its square
MOST_STEPS = 30


class Axes(NamedTuple):
    """θ = to_theta · x, where a unit of x is one standard error in every direction."""

    to_theta: Array
    to_x: Array


class Bounds:
    """For a fit by maximum likelihood that is not separated."""

    def __init__(self, likelihood: Likelihood, top: Maximum, drop: float) -> None:
        self.likelihood, self.top, self.floor = likelihood, top, top.loglik - drop / 2
        self.at_top = likelihood.derivatives(top.theta)
        self.axes = _axes(self.at_top.information)
        self.can_cross = can_cross(likelihood.family, likelihood.layout)
        self.walls = np.zeros((0, len(top.theta)))  # each a keeps two curves in order: a·θ ≥ 0

    def farthest(self, c: Array) -> float | None:
        """The greatest c·θ, or None if the parabolas do not lead to it."""
        theta, axes, last = self.top.theta, self.axes, np.inf
        loglik, U, _ = self.at_top
        for _ in range(MOST_STEPS):
            if axes is None:
                return None
            target = self._target(theta, loglik, U, axes, c)
            if target is None:
                return None
            step = target - theta
            moved = axes.to_x @ step
            length = float(np.sqrt(moved @ moved))
            if length < SETTLED:
                return float(c @ target)
            loglik, U = self.likelihood.with_score(target)
            slow = length > 0.3 * last
            while not loglik > self.floor - 10:
                step, slow = step / 2, True
                loglik, U = self.likelihood.with_score(theta + step)
            theta, last = theta + step, length
            if slow:  # the curvature at the top no longer serves
                axes = _axes(self.likelihood.derivatives(theta).information)
        return None

    def _target(self, theta: Array, loglik: float, U: Array, axes: Axes, c: Array) -> Array | None:
        """The ellipse's farthest point. On these axes the ellipse is a ball."""
        slope, along = U @ axes.to_theta, c @ axes.to_theta
        centre = theta + axes.to_theta @ slope
        radius_squared = 2 * (loglik - self.floor) + slope @ slope
        if radius_squared <= 0:
            return centre
        x = np.sqrt(radius_squared / (along @ along)) * along
        target = centre + axes.to_theta @ x
        if not self.can_cross:
            return target
        for _ in range(MOST_STEPS):
            if (self.walls @ target).min(initial=0.0) < -1e-9:
                inside = _within_walls(x, self.walls @ axes.to_theta, -self.walls @ centre)
                if inside is None:
                    return None
                target = centre + axes.to_theta @ inside
            if not self._add_walls(target):
                return target
            target = centre + axes.to_theta @ x
        return None

    def _add_walls(self, theta: Array) -> bool:
        """Learn where two curves cross most at θ, if they do. Few rows ever need a wall."""
        layout, Z = self.likelihood.layout, self.likelihood.Z
        eta = layout.linear_predictors(Z, theta).T
        gaps = eta[1:] - eta[:-1]
        if gaps.min() > -1e-8:
            return False
        crossed = np.flatnonzero(gaps.min(axis=1) <= -1e-8)
        differences = np.diff(np.eye(layout.logits), axis=0)[crossed]
        walls = layout.gradients(Z[gaps[crossed].argmin(axis=1)], differences)
        self.walls = np.vstack([self.walls, walls])
        return True


def _axes(information: Array) -> Axes | None:
    """None where ℓ is too flat in some direction for an ellipse."""
    root, singular = lapack.dpotrf(information)
    if singular or root.diagonal().min() < 1e-4 * root.diagonal().max():
        return None
    return Axes(lapack.dtrtri(root)[0], root)


def _within_walls(free: Array, A: Array, b: Array) -> Array | None:
    """The x with Ax ≥ b that goes farthest towards `free`, and is no longer than it.

    It is the allowed point nearest to some multiple of `free`. The walls that this point touches
    give the multiple, and the multiple gives the walls, until they agree.
    """
    multiple, low, high = 1.0, 0.0, 64.0
    last = np.eye(len(free) + 1)[-1]
    for _ in range(MOST_STEPS):
        # Lawson and Hanson's least-distance programme.
        touching = nonnegative_fit(np.column_stack([A, b - multiple * (A @ free)]), last) > 0
        T = A[touching]
        sides = np.column_stack([b[touching], T @ free])
        _, weights, singular = lapack.dposv(T @ T.T, sides) if len(T) else (None, sides, False)
        if singular:
            return None
        corner, blocked = weights.T @ T
        along = free - blocked
        # Along these walls x = corner + multiple × along, and those two are at right angles.
        room = max(free @ free - corner @ corner, 0.0)
        filling = np.sqrt(room / max(along @ along, 1e-30))
        x, pressure = corner + filling * along, weights @ [1.0, -filling]
        if 0 < filling < 1e6 and min((A @ x - b).min(), pressure.min(initial=0.0)) > -1e-9:
            return np.asarray(x)
        low, high = (multiple, high) if filling > multiple else (low, multiple)
        multiple = filling if low < filling < high else (low + high) / 2
    return None
