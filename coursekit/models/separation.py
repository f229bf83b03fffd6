"""Separation: directions along which the likelihood rises for ever (lesson 11).

Along such a direction some margins grow without end and none falls, so some fitted probabilities
tend to 0. Without those, the model that is left has an ordinary maximum.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coursekit.derivations.arrays import Array, Mask
from coursekit.models.cone import TIE, Cone, too_close_to_call
from coursekit.models.likelihood import Likelihood, Restricted


@dataclass(frozen=True)
class Separation:
    vanished: Mask  # the margins that grow without end
    cone: Cone  # the directions that make them grow; its basis spans all that the data leave free
    remaining: Restricted  # the model that is left, on the parameters that it determines

    @cached_property
    def direction(self) -> Array:
        """The one direction that predictions follow: the one with the widest margin."""
        return self.cone.basis @ self._widest

    def limits(self, C: Array) -> dict[int, float]:
        """For each row c of C that the data leave undetermined, where c·θ goes."""
        found, rest = {}, C.copy()
        for row in reversed(range(len(C))):
            c, along = rest[row], rest[row] @ self.cone.basis
            length, rounding = np.linalg.norm(c), 1e-14 * np.linalg.norm(C[row])
            if np.linalg.norm(along) > TIE * length + rounding:
                found[row] = self._limit(along)
            elif length > rounding:
                # Far from x = 0 an intercept is nearly all slope, which would hide the rest of it.
                rest[:row] -= np.outer(rest[:row] @ c, c) / length**2
        return found

    def _limit(self, along: Array) -> float:
        """∞, -∞, or NaN if it can go either way."""
        along /= np.linalg.norm(along)
        lean = along @ self._widest / np.linalg.norm(self._widest)
        if abs(lean) < TIE or self.cone.nearest(-np.sign(lean) * along).any():
            return np.nan
        return float(np.sign(lean) * np.inf)

    @cached_property
    def _widest(self) -> Array:
        return self.cone.widest()


def find_separation(likelihood: Likelihood, within: Restricted, hint: Array) -> Separation | None:
    """Look for separation in the plane `within`, which is all of θ's space but for a profile.

    `hint` is as far as Newton's method has got.
    """
    # Weights change how fast the likelihood rises, but not whether it does. So each row gets the
    # weight that gives it an equal say, however far out it lies.
    say = 1 / np.sqrt(1 + np.einsum("ij,ij->i", likelihood.Z, likelihood.Z))
    start = likelihood.indifferent()
    vanished = np.zeros(likelihood.margins(start).shape, dtype=bool)
    cone = Cone(likelihood, within.basis, ~vanished, hint)
    while True:
        score = replace(likelihood, w=say, vanished=vanished).derivatives(start).score
        # The score is a sum of the remaining margins' gradients, all with positive weights. So a
        # direction in the cone is uphill exactly when it makes one of those margins grow.
        growing = cone.margins(cone.steepest(score @ within.basis)) > TIE
        if not (growing & ~vanished).any():
            break
        vanished |= growing
        cone.release(vanished)
    if not vanished.any():
        return None

    information = replace(likelihood, w=say**2, vanished=vanished).derivatives(start).information
    curvature, axes = np.linalg.eigh(within.basis.T @ information @ within.basis)
    flat = curvature <= 1e-12 * max(curvature[-1], 1.0)
    if not flat.any():
        raise too_close_to_call()
    rest = replace(likelihood, vanished=vanished)
    return Separation(
        vanished,
        Cone(likelihood, within.basis @ axes[:, flat], vanished, hint),
        Restricted(rest, within.origin, within.basis @ axes[:, ~flat]),
    )
