"""A fitted model as arrays: from a design matrix to the top of its likelihood, and predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.likelihood import CaseDerivatives
from coursekit.derivations.links import logits_for, through_link
from coursekit.errors import CoursekitError
from coursekit.models.families.family import TIED, Family, limit
from coursekit.models.solver.cone import TIE, too_close_to_call
from coursekit.models.solver.crossing import MEETING, can_cross
from coursekit.models.solver.likelihood import Layout, Likelihood, scores_in_eta
from coursekit.models.solver.maximum import Maximum, maximise
from coursekit.models.solver.scaling import Scaling, learn_scaling

FARTHEST = 1e5  # standard deviations, which only a row with almost no weight can be from the mean


Strength = float | tuple[float, ...] | None  # one; several to choose from; or the usual ones


class Path(NamedTuple):
    """A penalised fit at each strength, from the strongest down, and how well each predicts."""

    strengths: Array
    thetas: Array
    log_loss: Array  # of held-out cases
    se: Array  # of that mean, from its spread between the folds
    folds: int


class Shrinkage(NamedTuple):
    asked: Strength
    strength: float
    path: Path | None  # if the strength was chosen


@dataclass(frozen=True)
class Solution:
    """Its methods take Z, a design matrix in the solver's units, from `scaling.apply(X)`."""

    family: Family
    shared: Mask  # the design's columns that have one slope for all the linear predictors
    scaling: Scaling
    maximum: Maximum
    method: str
    shrinkage: Shrinkage | None = None  # for a ridge or a lasso

    @property
    def asked_strength(self) -> Strength:
        return None if self.shrinkage is None else self.shrinkage.asked

    @property
    def layout(self) -> Layout:
        return layout_for(self.family, self.shared)

    @property
    def deviance(self) -> float:
        return abs(2 * self.maximum.loglik)

    @property
    def separated(self) -> bool:
        return self.maximum.separation is not None

    @property
    def can_cross(self) -> bool:
        return can_cross(self.family, self.layout)

    @property
    def determined(self) -> Array:
        """A basis for the part of θ that has a finite estimate."""
        separation = self.maximum.separation
        return separation.remaining.basis if separation else np.eye(self.layout.size)

    def likelihood(self, X: Array, y: Codes, w: Array) -> Likelihood:
        return Likelihood(self.family, self.layout, self.scaling.apply(X), y, w)

    def at(self, theta: Array) -> Self:
        return replace(self, maximum=replace(self.maximum, theta=theta))

    def contrasts(self, logits: Array, columns: Codes) -> Array:
        """The c for which c·θ is a column of X's coefficient, in a combination of the η."""
        return self.layout.gradients(self.scaling.to_user_units[columns], logits)

    def drift(self, Z: Array) -> Array | None:
        """How fast each η moves along the separating direction, if there is one."""
        if (separation := self.maximum.separation) is None:
            return None
        return self.layout.linear_predictors(Z, separation.direction)

    def linear_predictors(self, Z: Array) -> Array:
        """As the user asked for them, with ±∞ for those that run away."""
        reported, drift = self.family.reported.T, self.drift(Z)
        return limit(self._eta(Z) @ reported, None if drift is None else drift @ reported)

    def log_probabilities(self, Z: Array) -> Array:
        """Limits, under separation. A row is NaN if it has a gap, or if its curves have crossed."""
        logits = logits_for(self.family.link, self._eta(Z))
        log_pi = self.family.log_probabilities(logits, self.drift(Z))
        log_pi[np.isnan(Z).any(axis=1)] = np.nan
        return log_pi

    def probabilities(self, Z: Array) -> Array:
        return np.exp(self.log_probabilities(Z))

    def case_derivatives(self, Z: Array, y: Codes) -> CaseDerivatives:
        """At the estimate, for cases in categories whose probability is not 0."""
        drift = self.drift(Z)
        infinite = None if drift is None else self.family.margins(drift, y) > TIED
        derivatives = partial(self.family.derivatives, y=y, infinite=infinite)
        return through_link(self.family.link, self._eta(Z), derivatives)

    def log_probability_gradients(self, Z: Array) -> Iterator[tuple[slice, int, Array]]:
        """∂ log π_k/∂θ, for a block of rows and one category k at a time."""
        for rows, k, _, u in self._scores(Z):
            yield rows, k, self.layout.gradients(Z[rows], u)

    def expected_covariance(self, Z: Array, n: Array) -> Array:
        """The inverse of the expected information, for n cases at each row."""
        information = np.zeros_like(self.maximum.covariance)
        for rows, _, pi, u in self._scores(Z):
            gradients = self.layout.gradients(Z[rows], u)
            information += (gradients.T * (n[rows] * pi)) @ gradients
        basis = self.determined
        return np.asarray(basis @ np.linalg.solve(basis.T @ information @ basis, basis.T))

    def total_probabilities(self, Z: Array, w: Array) -> tuple[Array, Array]:
        """Σ_i w_i π_ik for each category k, and its gradient with respect to θ."""
        totals = np.zeros(len(self.family.categories))
        gradients = np.zeros((len(totals), self.layout.size))
        for rows, k, pi, u in self._scores(Z):
            totals[k] += w[rows] @ pi
            gradients[k] += self.layout.total_gradient(Z[rows], u, w[rows] * pi)
        return totals, gradients

    def total_slopes(self, Z: Array, weights: Array) -> tuple[Array, Array]:
        """Σ_i v_i ∂π_ik/∂η_j, and its gradient in θ, for each column v of `weights`.

        The axes are v, k, j, and then θ.
        """
        K, logits = len(self.family.categories), self.layout.logits
        totals = np.zeros((weights.shape[1], K, logits))
        bends = np.zeros((weights.shape[1], K, logits * logits, Z.shape[1]))
        for rows in self.layout.blocks(len(Z)):
            weighted = [v[:, np.newaxis] * Z[rows] for v in weights[rows].T]
            for k, pi in enumerate(self.probabilities(Z[rows]).T):
                _, u, W = self._as_if(Z[rows], k, pi > 0)
                # ∂π/∂η = π u, and ∂²π/∂η∂η' = π (u u' - W)
                slope = pi * u.T
                bend = slope * u.T[:, np.newaxis] - pi * W.T
                totals[:, k] += (slope @ weights[rows]).T
                for total, vZ in zip(bends[:, k], weighted, strict=True):
                    total += bend.reshape(logits * logits, -1) @ vZ
        by_column = bends.reshape(*totals.shape, logits, Z.shape[1])
        own = by_column[..., : self.layout.own].reshape(*totals.shape, -1)
        shared = -by_column[..., self.layout.own :].sum(axis=-2)
        return totals, np.concatenate([own, shared], axis=-1)

    def runs_away(self, Z: Array) -> Mask:
        """The rows, or differences of rows, at which some η has no finite estimate."""
        loose = np.zeros(len(Z), dtype=bool)
        if self.maximum.separation is not None:
            for direction in self.maximum.separation.cone.basis.T:
                loose |= np.abs(self.layout.linear_predictors(Z, direction)).max(axis=1) > TIED
        return loose

    def curves_meet(self, Z: Array) -> Mask:
        """For each row and each category but the two ends, whether its two curves meet or cross."""
        if not self.can_cross:
            return np.zeros((len(Z), self.layout.logits - 1), dtype=bool)
        with np.errstate(invalid="ignore"):  # two curves that both run away do not meet
            return np.diff(self.linear_predictors(Z), axis=1) < MEETING

    def _scores(self, Z: Array) -> Iterator[tuple[slice, int, Array, Array]]:
        """π_k and ∂ log π_k/∂η, which is the score of a case in category k, or 0 where π_k is."""
        for rows in self.layout.blocks(len(Z)):
            if self.separated or self.can_cross:  # some π may be 0, or have no value
                for k, pi in enumerate(self.probabilities(Z[rows]).T):
                    yield rows, k, pi, self._as_if(Z[rows], k, pi > 0).score
            else:
                eta = self._eta(Z[rows])
                for k in range(len(self.family.categories)):
                    log_pi, u = scores_in_eta(self.family, eta, np.full(len(eta), k))
                    yield rows, k, np.exp(log_pi), u

    def _as_if(self, Z: Array, k: int, possible: Mask) -> CaseDerivatives:
        """The derivatives if every case were in category k, and 0 where that is not possible."""
        y = np.full(possible.sum(), k)
        if possible.all():
            return self.case_derivatives(Z, y)
        found = self.case_derivatives(Z[possible], y)
        cases = CaseDerivatives(*(np.zeros((len(Z), *part.shape[1:])) for part in found))
        for whole, part in zip(cases, found, strict=True):
            whole[possible] = part
        return cases

    def _eta(self, Z: Array) -> Array:
        return self.layout.linear_predictors(Z, self.maximum.theta)


def layout_for(family: Family, shared: Mask) -> Layout:
    count = int(shared.sum())
    return Layout(len(family.categories) - 1, len(shared) - count, count)


def solve(
    family: Family,
    X: Array,
    y: Codes,
    w: Array,
    columns: Sequence[str],
    shared: Mask,
    intercept: bool = True,
    method: str = "ml",
) -> Solution:
    scaling = learn_scaling(X, w, columns, intercept, shared)
    Z = scaling.apply(X)
    try:
        top = maximise(Likelihood(family, layout_for(family, shared), Z, y, w), method)
    except CoursekitError:
        _check_resolution(X, Z, columns)
        raise
    return Solution(family, shared, scaling, top, method)


def check_estimates(solution: Solution, X: Array, columns: Sequence[str]) -> None:
    """Refuse a fit whose estimates rounding, and not the data, would decide."""
    if solution.separated:
        _check_resolution(X, solution.scaling.apply(X), columns)
    variances = solution.maximum.covariance.diagonal()
    if variances.min() < -1e-9 * variances.max():  # the top is so flat that rounding has dented it
        raise too_close_to_call()


def _check_resolution(X: Array, Z: Array, columns: Sequence[str]) -> None:
    """Refuse a range so wide that its small end looks like ties, and might pass for separation."""
    if max(Z.max(), -Z.min()) > FARTHEST:
        raise CoursekitError(
            "Part of the model rests on rows with under a billionth of the total weight, so "
            "rounding decides the fit. Leave those rows out, or merge their level with another."
        )
    for name, column in zip(columns, X.T, strict=True):
        values = np.unique(column)
        middle = values[len(values) // 2]
        distances = np.abs(values - middle)
        usual = np.sort(distances)[len(values) // 2]
        if 1e-12 * abs(middle) < usual < TIE * distances.max():
            raise CoursekitError(
                f"{name!r} reaches {values[distances.argmax()]:g}, so far from its other values "
                "that rounding decides the fit. If that is a code for a missing value, make it "
                "NaN. Otherwise take the logarithm."
            )
