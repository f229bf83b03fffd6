"""Separation: directions along which the likelihood rises for ever (lesson 11).

Along such a direction some margins grow without end and none falls, so some fitted probabilities
tend to 0. Without those, the model that is left has an ordinary maximum.

The directions along which no margin falls form a cone, and the data are separated when it holds
more than 0. A coefficient is ∞ or -∞ if it has that sign all over the cone, and otherwise NaN.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coursekit.derivations.arrays import Array, Mask
from coursekit.models.solver.cone import TIE, Cone, too_close_to_call
from coursekit.models.solver.likelihood import Likelihood, Restricted

GROWTH = 0.01  # in one Newton step. A margin that runs away gains about 1, and a settled one 0
CLEAR = 1e-6  # a part of one direction along another that is no rounding error


@dataclass(frozen=True)
class Separation:
    infinite: Mask  # the margins that grow without end
    cone: Cone  # the directions that make them grow; its basis spans all that the data leave free
    remaining: Restricted  # the model that is left, on the parameters that it determines

    @cached_property
    def direction(self) -> Array:
        """The one direction that predictions follow: the one with the widest margin.

        Categories that fall behind along it get probability 0, and those that keep up share the
        rest by the finite part of θ. Its length is in the solver's units, with the K logits taken
        from their mean, so no prediction depends on the baseline, the units or a factor's coding.
        """
        return self.cone.basis @ self._widest

    def finite(self, theta: Array) -> Array:
        """The part of θ that has not run away, in the remaining model's own coordinates."""
        determined = self.remaining.basis
        parts = np.linalg.solve(np.hstack([determined, self.cone.basis]), theta)
        return np.asarray(parts[: determined.shape[1]])

    def limits(self, C: Array) -> dict[int, float]:
        """For each row c of C that the data leave undetermined, where c·θ goes."""
        found, rest, known = {}, C.copy(), list[Array]()
        for row in reversed(range(len(C))):
            c, along = rest[row], rest[row] @ self.cone.basis
            length, rounding = np.linalg.norm(c), 1e-14 * np.linalg.norm(C[row])
            if np.linalg.norm(along) > TIE * length + rounding:
                found[row] = self._limit(along, known)
            elif length > rounding:
                # Far from x = 0 an intercept is nearly all slope, which would hide the rest of it.
                rest[:row] -= np.outer(rest[:row] @ c, c) / length**2
        return found

    def _limit(self, along: Array, known: list[Array]) -> float:
        """∞, -∞, or NaN if it can go either way. One of the `known` directions may show that."""
        along /= np.linalg.norm(along)
        lean = along @ self._widest / np.linalg.norm(self._widest)
        against = -np.sign(lean) * along
        if abs(lean) < TIE or any(against @ direction > CLEAR for direction in known):
            return np.nan
        known.append(self.cone.nearest(against))
        return np.nan if known[-1].any() else float(np.sign(lean) * np.inf)

    @cached_property
    def _widest(self) -> Array:
        return self.cone.widest()


def find_separation(likelihood: Likelihood, within: Restricted, hint: Array) -> Separation | None:
    """Look for separation in the plane `within`, which is all of θ's space but for a profile.

    `hint` is as far as Newton's method has got.
    """
    uniform, w = likelihood.uniform(), _equalising_weights(likelihood)
    infinite = np.zeros(likelihood.margins(uniform).shape, dtype=bool)
    cone = Cone(likelihood, within.basis, ~infinite, hint)
    while True:
        score = replace(likelihood, w=w, infinite=infinite).derivatives(uniform).score
        # The score is a sum of the remaining margins' gradients, all with positive weights. So a
        # direction in the cone is uphill exactly when it makes one of those margins grow.
        growing = cone.margins(cone.steepest(score @ within.basis)) > TIE
        if not (growing & ~infinite).any():
            break
        infinite |= growing
        cone.release(infinite)
    if not infinite.any():
        return None
    if separation := _without(likelihood, infinite, within, hint):
        return separation
    raise too_close_to_call()


def separation_along(likelihood: Likelihood, step: Array, hint: Array) -> Separation | None:
    """The margins that a step lengthens, if they can be shown to grow while no other moves."""
    margins = likelihood.margins(step)
    if margins.min() < -GROWTH or not (growing := margins > GROWTH).any():
        return None
    everywhere = Restricted(likelihood, np.zeros_like(step), likelihood.neutral_basis())
    if separation := _without(likelihood, growing, everywhere, hint):
        free = separation.cone.basis
        direction = np.linalg.lstsq(free, step)[0]
        margins = likelihood.margins(free @ direction) / np.linalg.norm(direction)
        if margins[growing].min() > 100 * TIE and np.abs(margins[~growing]).max(initial=0) < 1e-10:
            return separation
    return None


def _without(
    likelihood: Likelihood, infinite: Mask, within: Restricted, hint: Array
) -> Separation | None:
    """Split the plane into the directions that the other margins determine, and the free ones."""
    rest = replace(likelihood, infinite=infinite)
    level = replace(rest, w=_equalising_weights(likelihood) ** 2)
    information = level.derivatives(likelihood.uniform()).information
    curvature, axes = np.linalg.eigh(within.basis.T @ information @ within.basis)
    flat = curvature <= 1e-12 * max(curvature[-1], 1.0)
    if not flat.any():
        return None
    return Separation(
        infinite,
        Cone(likelihood, within.basis @ axes[:, flat], infinite, hint),
        Restricted(rest, within.origin, within.basis @ axes[:, ~flat]),
    )


def _equalising_weights(likelihood: Likelihood) -> Array:
    """Weights change how fast ℓ rises, but not whether it does. With these no row dominates."""
    return np.asarray(1 / np.sqrt(1 + np.einsum("ij,ij->i", likelihood.Z, likelihood.Z)))
