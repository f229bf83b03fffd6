"""Keeping cumulative curves in order, when their slopes differ from one cutpoint to the next.

Such curves can cross, which makes a probability negative. The likelihood does not object unless the
case is in that very category: it even gains, since the other probabilities then add up to more than
1. So the maximum is sought among the θ that keep every fitted row's η_j ≤ η_(j+1). A logarithmic
barrier holds each gap open, and is then lowered until it makes no difference.
"""

from dataclasses import dataclass, replace

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.derivations.likelihood import CaseDerivatives, diagonals
from coursekit.models.families.family import Family
from coursekit.models.solver.likelihood import Layout, Likelihood, Objective

BARRIERS = (1e-3, 1e-5, 1e-7, 1e-9)
MEETING = 1e-4  # a gap this small is one that only the barrier holds open


def can_cross(family: Family, layout: Layout) -> bool:
    return family.increasing and layout.own > 1 and layout.logits > 1


def gaps(likelihood: Likelihood, theta: Array) -> Array:
    return np.diff(likelihood.layout.linear_predictors(likelihood.Z, theta), axis=1)


def in_order(likelihood: Likelihood, barrier: float = 0.1) -> Likelihood:
    """The likelihood with its barrier, if it needs one."""
    if not can_cross(likelihood.family, likelihood.layout):
        return likelihood
    Z, y, w = likelihood.Z, likelihood.y, likelihood.w
    return InOrder(likelihood.family, likelihood.layout, Z, y, w, barrier=barrier)


@dataclass(frozen=True)
class InOrder(Likelihood):
    """Each gap adds barrier × log(1 - exp(-gap)) to a case's ℓ, and so is one more margin."""

    barrier: float = 0.1

    def stages(self) -> list[Objective]:
        return [replace(self, barrier=barrier) for barrier in BARRIERS]

    def covariance(self, theta: Array, basis: Array) -> Array:
        """Within the span of `basis`, with the barrier at its lowest.

        Where curves meet it bends so sharply that rounding hides a slight curvature elsewhere, and
        may turn it negative. A ridge just above that rounding gives every processor one answer.
        """
        lowest = replace(self, barrier=BARRIERS[-1])
        information = basis.T @ lowest.derivatives(theta).information @ basis
        ridge = 1e-15 * np.trace(information) * np.eye(len(information))
        return np.asarray(basis @ np.linalg.solve(information + ridge, basis.T))

    def case_derivatives(self, eta: Array, rows: slice) -> CaseDerivatives:
        gap, plain = np.diff(eta, axis=1), self
        if self.infinite is not None:
            gap[self.infinite[rows, -gap.shape[1] :]] = np.inf
            plain = replace(self, infinite=self.infinite[:, : -gap.shape[1]])
        loglik, u, W = Likelihood.case_derivatives(plain, eta, rows)
        if (gap <= 0).any():
            return CaseDerivatives(np.full(len(eta), -np.inf), u, W)
        opening, j = -np.expm1(-gap), np.arange(gap.shape[1])
        push = self.barrier * np.exp(-gap) / opening
        bend = push / opening
        u[:, 1:] += push
        u[:, :-1] -= push
        diagonals(W)[:, 1:] += bend
        diagonals(W)[:, :-1] += bend
        W[:, j, j + 1] -= bend
        W[:, j + 1, j] -= bend
        return CaseDerivatives(loglik + self.barrier * np.log(opening).sum(axis=1), u, W)

    def case_scores(self, eta: Array, rows: slice) -> tuple[Array, Array]:
        return self.case_derivatives(eta, rows)[:2]

    def margins(self, theta: Array) -> Array:
        return np.hstack([super().margins(theta), gaps(self, theta)])

    @property
    def _margin_slopes(self) -> Array:
        own, differences = self.family.margin_gradients, np.diff(np.eye(self.layout.logits), axis=0)
        return np.hstack([own, np.tile(differences, (len(own), 1, 1))])
