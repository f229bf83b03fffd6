"""The log-likelihood ℓ, the score U and the information I (lesson 3), in two stages.

First: how one case's term of ℓ depends on its K - 1 logits η. That is particular to the model, and
is here for the multinomial one. Second: the chain rule, from the logits to the coefficients θ. That
is the same for every model.

Case i has the predictors x_i, the category y_i (a code from 0 to K - 1) and the frequency w_i.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.softmax import log_softmax


class CaseDerivatives(NamedTuple):
    """Each case's term of ℓ, and its derivatives with respect to that case's logits."""

    loglik: Array  # n
    score: Array  # n × (K - 1): u_ik = ∂ℓ_i/∂η_k
    information: Array  # n × (K - 1) × (K - 1): W_ikj = -∂²ℓ_i/∂η_k∂η_j


class Derivatives(NamedTuple):
    loglik: float  # ℓ
    score: Array  # U = ∂ℓ/∂θ, the gradient
    information: Array  # I = -∂²ℓ/∂θ∂θ', which is minus the Hessian

    @property
    def covariance(self) -> Array:
        """At the maximum, I⁻¹ estimates the covariance of the estimates."""
        return np.asarray(np.linalg.inv(self.information))


def indicators(y: Codes, K: int) -> Mask:
    """y_ik, which is 1 where case i is in category k."""
    return np.asarray(y == np.arange(K)[:, np.newaxis]).T


def diagonals(W: Array) -> Array:
    """The entries W_ikk of every case, as a view that can be written to."""
    return np.asarray(np.einsum("ikk->ik", W))


def multinomial_derivatives(logits: Array, y: Codes) -> CaseDerivatives:
    """From all K logits of each case, the baseline's first."""
    log_pi = log_softmax(logits)
    pi, Y = np.exp(log_pi[:, 1:]), indicators(y, logits.shape[1])[:, 1:]
    # ℓ_i = Σ_k y_ik log π_ik, which is log π of the case's own category
    loglik = log_pi[np.arange(len(y)), y]
    # u_ik = y_ik - π_ik: observed minus expected
    u: Array = Y - pi
    # W_ikj = -π_ik π_ij, and W_ikk = π_ik (1 - π_ik)
    W = -pi[:, :, np.newaxis] * pi[:, np.newaxis, :]
    diagonals(W)[:] += pi
    return CaseDerivatives(loglik, u, W)


def linear_predictors(X: Array, coefficients: Array) -> Array:
    """η_ik = Σ_a β_ka x_ia. The coefficients have a row for each logit, as in `fit.coef`."""
    # X @ coefficients.T, but stored column by column, which makes sums across categories quick.
    return (coefficients @ X.T).T


def score(X: Array, u: Array, w: Array) -> Array:
    """U(β_ka) = Σ_i w_i u_ik x_ia: residuals times predictors, one logit after another."""
    return ((w * u.T) @ X).ravel()


def information(X: Array, W: Array, w: Array) -> Array:
    """I(β_ka, β_jb) = Σ_i w_i W_ikj x_ia x_ib: a block of p × p for each pair of logits."""
    logits, p = W.shape[1], X.shape[1]
    k, j = _pairs(logits)
    weighted = (w * W.T[k, j])[:, np.newaxis] * X.T  # w_i W_ikj x_ia, for each pair and each a
    blocks = (weighted.reshape(-1, len(X)) @ X).reshape(-1, p, p)
    matrix = np.empty((logits, p, logits, p))
    matrix[k, :, j] = matrix[j, :, k] = blocks
    return matrix.reshape(logits * p, logits * p)


def chain_rule(X: Array, cases: CaseDerivatives, w: Array) -> Derivatives:
    """ℓ, U and I, where each logit has its own coefficient for every column of X."""
    loglik = float(w @ cases.loglik)
    return Derivatives(loglik, score(X, cases.score, w), information(X, cases.information, w))


def chain_rule_with_shared_slopes(
    X: Array, S: Array, cases: CaseDerivatives, w: Array
) -> Derivatives:
    """The same for an ordinal model, where η_ij = Σ_a α_ja x_ia - Σ_b β_b s_ib.

    X is usually the column of ones alone, whose coefficients are the cutpoints. Each β_b lowers
    all of a case's logits at once, so the case's derivatives are summed over them.
    """
    own = chain_rule(X, cases, w)
    u, W = w * cases.score.sum(axis=1), w * cases.information.sum(axis=2).T
    # U(β_b) = -Σ_i w_i (Σ_j u_ij) s_ib
    U = np.concatenate([own.score, -u @ S])
    m, matrix = len(own.score), np.empty((len(U), len(U)))
    matrix[:m, :m] = own.information
    # I(α_ka, β_b) = -Σ_i w_i (Σ_j W_ikj) x_ia s_ib
    matrix[:m, m:] = -(W[:, np.newaxis] * X.T).reshape(m, -1) @ S
    matrix[m:, :m] = matrix[:m, m:].T
    # I(β_b, β_c) = Σ_i w_i (Σ_k Σ_j W_ikj) s_ib s_ic
    matrix[m:, m:] = (W.sum(axis=0) * S.T) @ S
    return Derivatives(own.loglik, U, matrix)


@cache
def _pairs(logits: int) -> tuple[Codes, Codes]:
    """Each k ≤ j. The information is symmetric, so the other blocks are copies."""
    k, j = np.triu_indices(logits)
    return k, j
