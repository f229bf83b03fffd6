"""The likelihood of the multinomial model. The binary model is the case K = 2.

Code 0 is the baseline, and θ is the other K - 1 rows of p coefficients, laid end to end.
With y_ik = 1 where row i is in category k, and δ_jk = 1 where j = k:

    ℓ    = Σ_i w_i log π_i,y_i
    U_k  = Σ_i w_i (y_ik - π_ik) z_i
    I_jk = Σ_i w_i π_ij (δ_jk - π_ik) z_i z_i'
"""

import numpy as np

from coursekit.derivations.arrays import Array, Codes
from coursekit.derivations.softmax import log_softmax, with_baseline
from coursekit.models.likelihood import Likelihood
from coursekit.models.newton import Derivatives


def logits(Z: Array, theta: Array) -> Array:
    """All K logits of each row, the baseline's 0 first."""
    return with_baseline((theta.reshape(-1, Z.shape[1]) @ Z.T).T)


class BaselineLogits(Likelihood):
    def start(self) -> Array:
        counts = np.bincount(self.y, self.w, self.K)
        # Z's columns are orthonormal, so its means are the coefficients that best imitate a 1.
        ones = self.w @ self.Z / counts.sum()
        return np.outer(np.log(counts[1:] / counts[0]), ones).ravel()

    def indifferent(self) -> Array:
        return np.zeros((self.K - 1) * self.Z.shape[1])

    def block_derivatives(self, theta: Array, rows: slice) -> Derivatives:
        Z, y, w = self.Z[rows], self.y[rows], self.w[rows]
        eta = logits(Z, theta)
        if self.vanished is not None:
            eta[self.vanished[rows]] = -np.inf
        log_pi = log_softmax(eta)
        loglik = w @ log_pi[np.arange(len(y)), y]

        pi = np.exp(log_pi.T[1:])  # (K - 1) × n
        observed = y == np.arange(1, self.K)[:, np.newaxis]
        score = (w * (observed - pi)) @ Z

        root_w, p = np.sqrt(w), Z.shape[1]
        spread = ((root_w * pi)[:, np.newaxis] * Z.T).reshape(-1, len(y))  # √w π_k z, for each k
        information = -(spread @ spread.T)
        own = spread @ (root_w[:, np.newaxis] * Z)  # the terms in δ_jk
        for k in range(0, len(theta), p):
            information[k : k + p, k : k + p] += own[k : k + p]
        return Derivatives(float(loglik), score.ravel(), information)

    def margins(self, theta: Array) -> Array:
        """The lead of each row's own logit over every category's."""
        eta = logits(self.Z, theta)
        return eta[np.arange(len(eta)), self.y][:, np.newaxis] - eta

    def margin_gradients(self, rows: Codes, places: Codes) -> Array:
        indicator = np.eye(self.K)[:, 1:]
        signs = indicator[self.y[rows]] - indicator[places]
        gradients = signs[:, :, np.newaxis] * self.Z[rows, np.newaxis]
        return gradients.reshape(len(rows), (self.K - 1) * self.Z.shape[1])

    def neutral_basis(self) -> Array:
        # Measure the K logits from their mean, which is the same whichever is the baseline.
        root = np.linalg.cholesky(np.eye(self.K - 1) + 1)
        return np.kron(root, np.eye(self.Z.shape[1])).astype(float, copy=False)
