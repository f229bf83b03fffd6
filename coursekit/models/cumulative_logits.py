"""The likelihood of the proportional-odds model.

θ is the K - 1 cutpoints α, then the p slopes β. A row in category j lies between the cumulative
logits l = α_(j-1) - zβ and u = α_j - zβ, where the outermost cutpoints are -∞ and ∞. With
f = σ(1 - σ) and g = 1 / (exp(u - l) - 1), its log-likelihood has these derivatives:

    ∂/∂u =  σ(-u) + g      -∂²/∂u² = f(u) + g(1 + g)      ∂²/∂u∂l = g(1 + g)
    ∂/∂l = -σ(l)  - g      -∂²/∂l² = f(l) + g(1 + g)
"""

import numpy as np
from scipy.special import expit, logit

from coursekit.derivations.arrays import Array, Codes
from coursekit.derivations.cumulative import log_probability_between
from coursekit.models.likelihood import Likelihood
from coursekit.models.newton import Derivatives

BELOW, ABOVE = 0, 1  # a row's two margins: from the cutpoint below it, and to the one above


class CumulativeLogits(Likelihood):
    def start(self) -> Array:
        shares = np.cumsum(np.bincount(self.y, self.w, self.K)) / self.w.sum()
        return np.concatenate([logit(shares[:-1]), np.zeros(self.Z.shape[1])])

    def indifferent(self) -> Array:
        return np.concatenate([logit(np.arange(1, self.K) / self.K), np.zeros(self.Z.shape[1])])

    def block_derivatives(self, theta: Array, rows: slice) -> Derivatives:
        Z, y, w, cuts = self.Z[rows], self.y[rows], self.w[rows], self.K - 1
        lower, upper = self._bounds(theta, rows)
        if self.vanished is not None:
            lower[self.vanished[rows, BELOW]] = -np.inf
            upper[self.vanished[rows, ABOVE]] = np.inf
        score, information = np.zeros(len(theta)), np.zeros((len(theta), len(theta)))
        if (lower >= upper).any():  # a step has carried one cutpoint past the next
            return Derivatives(-np.inf, score, information)
        loglik = w @ log_probability_between(lower, upper)

        above, below = expit(-upper), expit(lower)
        g = np.exp(lower - upper) / -np.expm1(lower - upper)
        f_upper, f_lower = w * above * (1 - above), w * below * (1 - below)
        # Cutpoint j is the u of the rows in category j, and the l of those in category j + 1.
        member = np.eye(self.K)[:, y]
        as_upper, as_lower = member[:-1], member[1:]
        score[:cuts] = as_upper @ (w * (above + g)) - as_lower @ (w * (below + g))
        score[cuts:] = (w * (below - above)) @ Z

        bend = as_upper * f_upper + as_lower * f_lower
        tie = member @ (w * g * (1 + g))
        j = np.arange(cuts)
        information[j, j] = bend.sum(axis=1) + tie[:-1] + tie[1:]
        information[j[1:], j[:-1]] = information[j[:-1], j[1:]] = -tie[1:-1]
        information[:cuts, cuts:] = -bend @ Z
        information[cuts:, :cuts] = information[:cuts, cuts:].T
        information[cuts:, cuts:] = (Z.T * (f_upper + f_lower)) @ Z
        return Derivatives(float(loglik), score, information)

    def margins(self, theta: Array) -> Array:
        lower, upper = self._bounds(theta, slice(None))
        margins = np.column_stack([-lower, upper])
        margins[np.isinf(margins)] = 0.0
        return margins

    def margin_gradients(self, rows: Codes, places: Codes) -> Array:
        cutpoint = np.eye(self.K + 1)[self.y[rows] + places, 1:-1]
        sign = np.where(places == ABOVE, 1.0, -1.0) * cutpoint.any(axis=1)
        gradients: Array = sign[:, np.newaxis] * np.hstack([cutpoint, -self.Z[rows]])
        return gradients

    def neutral_basis(self) -> Array:
        return np.eye(self.K - 1 + self.Z.shape[1])

    def _bounds(self, theta: Array, rows: slice) -> tuple[Array, Array]:
        cutpoints = np.concatenate([[-np.inf], theta[: self.K - 1], [np.inf]])
        score, y = self.Z[rows] @ theta[self.K - 1 :], self.y[rows]
        return cutpoints[y] - score, cutpoints[y + 1] - score
