"""A fit's logits as linear functions of θ, from which come bands and marginal effects."""

import numpy as np

from coursekit.derivations.arrays import Array, Mask
from coursekit.derivations.cumulative import log_probability_between
from coursekit.derivations.softmax import log_softmax
from coursekit.models.fit import TIED, Fit


def log_probabilities(fit: Fit, Z: Array) -> Array:
    """log π, which stays exact far out in the tails. It is for rows whose logits are finite."""
    eta = fit.linear_logits(Z, fit.maximum.theta)
    if fit.kind != "ordinal":
        return log_softmax(eta)
    ends = np.full((len(Z), 1), np.inf)
    return log_probability_between(np.hstack([-ends, eta]), np.hstack([eta, ends]))


def runs_away(fit: Fit, Z: Array, since: Array | None = None) -> Mask:
    """The rows at which some logit, or its change since other rows, has no finite estimate."""
    loose = np.zeros(len(Z), dtype=bool)
    if fit.maximum.separation is not None:
        for direction in fit.maximum.separation.cone.basis.T:
            drift = fit.linear_logits(Z, direction)
            drift -= 0.0 if since is None else fit.linear_logits(since, direction)
            loose |= np.abs(drift).max(axis=1) > TIED
    return loose


def total_probabilities(fit: Fit, Z: Array, w: Array) -> tuple[Array, Array]:
    """Σ_i w_i π_ik for each category k, and its K × m gradient with respect to θ."""
    pi = fit.probabilities_at(Z)
    K = pi.shape[1]
    if fit.kind == "ordinal":
        # ∂γ_j/∂α_j = γ_j (1 - γ_j), and ∂γ_j/∂β is that times -z. Then π_j = γ_j - γ_(j-1).
        gamma = np.cumsum(pi, axis=1)[:, :-1]
        density = w * (gamma * (1 - gamma)).T
        cumulative = np.hstack([np.diag(density.sum(axis=1)), -density @ Z[:, 1:]])
        return w @ pi, np.diff(cumulative, axis=0, prepend=0.0, append=0.0)
    # ∂π_k/∂β_j = π_k (δ_jk - π_j) z
    parts = [(w * (pi * (np.eye(K)[j] - pi[:, [j]])).T) @ Z for j in range(1, K)]
    return w @ pi, np.hstack(parts)
