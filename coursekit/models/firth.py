"""Firth's penalised likelihood, ℓ + ½ log det I, whose maximum is always finite (lesson 11)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from coursekit.derivations.arrays import Array
from coursekit.derivations.softmax import log_softmax
from coursekit.models.baseline_logits import logits
from coursekit.models.likelihood import Likelihood
from coursekit.models.newton import Derivatives
from coursekit.models.scaling import blocks


@dataclass(frozen=True)
class Firth:
    """A baseline-logit likelihood with its penalty. Steps are scaled by the unpenalised I."""

    plain: Likelihood
    penalised = True

    def derivatives(self, theta: Array) -> Derivatives:
        loglik, score, information = plain = self.plain.derivatives(theta)
        root, singular = lapack.dpotrf(information)
        if singular:
            return Derivatives(-np.inf, score, information)
        penalty = np.log(root.diagonal()).sum()
        covariance = plain.covariance
        for rows in blocks(len(self.plain.y)):
            score += self._penalty_score(theta, covariance, rows)
        return Derivatives(loglik + penalty, score, information)

    def _penalty_score(self, theta: Array, covariance: Array, rows: slice) -> Array:
        """½ trace(I⁻¹ ∂I/∂θ), from H_i, the covariance of row i's own K - 1 logits."""
        Z, w = self.plain.Z[rows], self.plain.w[rows]
        n, p, others = *Z.shape, self.plain.K - 1
        pi = np.exp(log_softmax(logits(Z, theta)))[:, 1:]
        H = np.stack(
            [
                np.einsum("ikb,ib->ik", (Z @ band).reshape(n, others, p), Z)
                for band in covariance.reshape(others, p, -1)
            ],
            axis=1,
        )
        # ∂/∂η_k trace(H (diag π - ππ')) = π_k (h_k - Σ_j π_j h_j), where h_k = H_kk - 2 (Hπ)_k
        h = np.einsum("ikk->ik", H) - 2 * np.einsum("ijk,ik->ij", H, pi)
        slope = pi * (h - (pi * h).sum(axis=1, keepdims=True))
        return np.ravel(0.5 * (w * slope.T) @ Z)
