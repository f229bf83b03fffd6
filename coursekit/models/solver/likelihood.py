"""A family's likelihood on a table of cases, as a function of the coefficients θ.

θ holds each linear predictor's own coefficients, one predictor after another, and then the slopes
that they all share. A *margin* is a linear function of θ whose growth raises one case's likelihood,
such as the lead of its own logit over a rival's.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.firth import firth_penalty, firth_residuals
from coursekit.derivations.likelihood import (
    CaseDerivatives,
    Derivatives,
    chain_rule,
    chain_rule_with_shared_slopes,
    linear_predictors,
    score,
)
from coursekit.derivations.links import LOGIT, through_link
from coursekit.models.families.family import Family
from coursekit.models.solver.scaling import blocks


@dataclass(frozen=True)
class Layout:
    """Which entry of θ is which. Of the columns of Z, the last `shared` have one slope each."""

    logits: int
    own: int
    shared: int

    @property
    def size(self) -> int:
        return self.logits * self.own + self.shared

    def linear_predictors(self, Z: Array, theta: Array) -> Array:
        own = theta[: self.logits * self.own].reshape(self.logits, self.own)
        if not self.shared:
            return linear_predictors(Z, own)
        coefficients = np.empty((self.logits, Z.shape[1]))
        coefficients[:, : self.own], coefficients[:, self.own :] = own, -theta[own.size :]
        return linear_predictors(Z, coefficients)

    def gradients(self, Z: Array, slopes: Array) -> Array:
        """For each row, the gradient in θ of something whose gradient in η is `slopes`."""
        own = slopes[:, :, np.newaxis] * Z[:, np.newaxis, : self.own]
        shared = -slopes.sum(axis=1, keepdims=True) * Z[:, self.own :]
        return np.hstack([own.reshape(len(Z), self.logits * self.own), shared])

    def total_gradient(self, Z: Array, slopes: Array, w: Array) -> Array:
        """The weighted sum of those gradients."""
        if not self.shared:
            return score(Z, slopes, w)
        shared = -(w * slopes.sum(axis=1)) @ Z[:, self.own :]
        return np.concatenate([score(Z[:, : self.own], slopes, w), shared])

    def covariance_of_logits(self, Z: Array, covariance: Array) -> Array:
        """For each row, the covariance matrix of its K - 1 linear predictors."""
        split, own, shared = self.logits * self.own, Z[:, : self.own], Z[:, self.own :]
        # Cov(η_j, θ) for each row, and then the same step again from θ to η.
        half = own @ covariance[:split].reshape(self.logits, self.own, -1)
        half -= shared @ covariance[split:]
        bands = half[..., :split].reshape(self.logits, len(Z), self.logits, self.own)
        through_shared = np.einsum("jib,ib->ij", half[..., split:], shared)
        return np.asarray(np.einsum("jika,ia->ijk", bands, own) - through_shared[..., np.newaxis])

    def blocks(self, rows: int) -> Iterator[slice]:
        """So many rows at a time that the working arrays stay in the cache."""
        step = max(64, 2**19 // (self.logits * self.size))
        return (slice(start, start + step) for start in range(0, rows, step))


def scores_in_eta(family: Family, eta: Array, y: Codes) -> tuple[Array, Array]:
    """Each case's ℓ and ∂ℓ/∂η, through the family's link."""
    if family.link is LOGIT:
        return family.scores(eta, y)
    logits, slope, _ = family.link.to_logit(eta)
    loglik, u = family.scores(logits, y)
    return loglik, u * slope


class Objective(ABC):
    """Something to maximise."""

    @abstractmethod
    def derivatives(self, theta: Array, /) -> Derivatives: ...

    @property
    def has_exact_curvature(self) -> bool:
        return True

    def stages(self) -> "list[Objective]":
        """The objectives to climb in turn, each from the top of the last."""
        return [self]


@dataclass(frozen=True)
class Likelihood(Objective):
    family: Family
    layout: Layout
    Z: Array  # n × p, in the solver's units
    y: Codes  # n codes, from 0 to K - 1
    w: Array  # n frequencies
    infinite: Mask | None = None  # the margins that are taken as ∞

    def derivatives(self, theta: Array, /) -> Derivatives:
        """ℓ, U and I, which are sums over the cases."""
        first, *rest = self._blocks
        loglik, U, information = self._derivatives(theta, first)
        for rows in rest:
            part = self._derivatives(theta, rows)
            loglik += part.loglik
            U += part.score
            information += part.information
        return Derivatives(loglik, U, information)

    def with_score(self, theta: Array) -> tuple[float, Array]:
        """ℓ and U alone, which spares the costly sums of I."""
        loglik, U = 0.0, np.zeros(len(theta))
        for rows in blocks(len(self.y)):
            Z, w = self.Z[rows], self.w[rows]
            logliks, u = self.case_scores(self.layout.linear_predictors(Z, theta), rows)
            loglik += float(w @ logliks)
            if loglik == -np.inf:
                break
            U += self.layout.total_gradient(Z, u, w)
        return loglik, U

    def case_scores(self, eta: Array, rows: slice) -> tuple[Array, Array]:
        if self.infinite is not None:
            return self.case_derivatives(eta, rows)[:2]
        return scores_in_eta(self.family, eta, self.y[rows])

    def case_derivatives(self, eta: Array, rows: slice) -> CaseDerivatives:
        y, infinite = self.y[rows], None if self.infinite is None else self.infinite[rows]
        family = self.family
        return through_link(family.link, eta, lambda logit: family.derivatives(logit, y, infinite))

    @property
    def has_even_weights(self) -> bool:
        """Very light rows can run away without moving the likelihood enough to be noticed."""
        return bool(self.w.min() >= 1e-6 * self.w.max())

    def start(self) -> Array:
        """The fit with no predictors."""
        return self._constant(np.bincount(self.y, self.w).astype(float))

    def uniform(self) -> Array:
        """The θ that makes every category equally likely."""
        return self._constant(np.ones(len(self.family.categories)))

    def every(self, stride: int) -> Self:
        """The likelihood of every so-manyth row."""
        rows = slice(None, None, stride)
        return replace(self, Z=np.asfortranarray(self.Z[rows]), y=self.y[rows], w=self.w[rows])

    def margins(self, theta: Array) -> Array:
        """Every margin at θ, with a row for each case and 0 in the places that have none."""
        return self.family.margins(self.layout.linear_predictors(self.Z, theta), self.y)

    def margin_gradients(self, rows: Codes, places: Codes) -> Array:
        """For each chosen margin, the vector a for which the margin is a·θ."""
        return self.layout.gradients(self.Z[rows], self._margin_slopes[self.y[rows], places])

    def neutral_basis(self) -> Array:
        """Axes for θ in which lengths and angles favour no category."""
        basis, own = np.eye(self.layout.size), self.layout.size - self.layout.shared
        basis[:own, :own] = np.kron(self.family.neutral_axes, np.eye(self.layout.own))
        return basis

    @cached_property
    def _blocks(self) -> list[slice]:
        return list(self.layout.blocks(len(self.y)))

    @property
    def _margin_slopes(self) -> Array:
        return self.family.margin_gradients

    def _derivatives(self, theta: Array, rows: slice) -> Derivatives:
        Z, w, own = self.Z[rows], self.w[rows], self.layout.own
        cases = self.case_derivatives(self.layout.linear_predictors(Z, theta), rows)
        if self.layout.shared:
            return chain_rule_with_shared_slopes(Z[:, :own], Z[:, own:], cases, w)
        return chain_rule(Z, cases, w)

    def _constant(self, counts: Array) -> Array:
        top, bottom = self.family.odds(counts[np.newaxis])
        logits = np.linalg.solve(self.family.reported, np.log(top / bottom)[0])
        # Z's columns are orthonormal, so its means are the coefficients that best imitate a 1.
        ones = self.w @ self.Z[:, : self.layout.own] / self.w.sum()
        own = np.outer(self.family.link.from_logit(logits), ones)
        return np.concatenate([own.ravel(), np.zeros(self.layout.shared)])


@dataclass(frozen=True)
class Firth(Objective):
    """A multinomial likelihood with Firth's penalty. Steps are scaled by the unpenalised I."""

    plain: Likelihood

    @property
    def has_exact_curvature(self) -> bool:
        return False

    def derivatives(self, theta: Array, /) -> Derivatives:
        layout, at = self.plain.layout, self.plain.derivatives(theta)
        if (penalty := firth_penalty(at.information)) == -np.inf:
            return at._replace(loglik=penalty)
        U, covariance = at.score, at.covariance
        for rows in layout.blocks(len(self.plain.y)):
            Z = self.plain.Z[rows]
            log_pi = self.plain.family.log_probabilities(layout.linear_predictors(Z, theta), None)
            H = layout.covariance_of_logits(Z, covariance)
            U += score(Z, firth_residuals(np.exp(log_pi[:, 1:]), H), self.plain.w[rows])
        return Derivatives(at.loglik + penalty, U, at.information)


@dataclass(frozen=True)
class Restricted(Objective):
    """An objective on the plane θ = origin + basis · u, as a function of u."""

    whole: Objective
    origin: Array
    basis: Array

    @property
    def has_exact_curvature(self) -> bool:
        return self.whole.has_exact_curvature

    def stages(self) -> list[Objective]:
        return [replace(self, whole=stage) for stage in self.whole.stages()]

    def theta(self, u: Array) -> Array:
        return self.origin + self.basis @ u

    def derivatives(self, u: Array, /) -> Derivatives:
        loglik, U, information = self.whole.derivatives(self.theta(u))
        return Derivatives(loglik, U @ self.basis, self.basis.T @ information @ self.basis)
