"""ℓ_i and u_i alone, in as few passes over the cases as possible.

Profiles and penalised paths need thousands of scores and few informations. The plain forms are
`multinomial_derivatives` and `cumulative_derivatives`, and a test holds these to them.
"""

import numpy as np

from coursekit.derivations.arrays import Array, Codes


def multinomial_scores(logits: Array, y: Codes) -> tuple[Array, Array]:
    """From the K - 1 logits against the baseline."""
    n = len(y)
    shifted, own = np.empty((logits.shape[1] + 1, n)), y * n + np.arange(n)
    shifted[0] = -logits.T.max(axis=0, initial=0.0)
    np.add(logits.T, shifted[0], out=shifted[1:])
    loglik = shifted.take(own)
    u = np.exp(shifted, out=shifted)
    total = u.sum(axis=0)
    u *= -1 / total
    u.ravel()[own] += 1  # y - π
    return loglik - np.log(total), u[1:].T


def cumulative_scores(logits: Array, y: Codes) -> tuple[Array, Array]:
    """From the K - 1 cumulative logits. A case whose two are out of order has ℓ_i = -∞."""
    n = len(y)
    ends, lower = np.empty((logits.shape[1] + 2, n)), y * n + np.arange(n)
    ends[0], ends[1:-1], ends[-1] = -np.inf, logits.T, np.inf
    places = np.array([lower, lower + n])
    wrong_side = ends.take(places)  # l and -u, which the case would like to be far below 0
    wrong_side[1] *= -1
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        opening = np.maximum(-np.expm1(wrong_side[0] + wrong_side[1]), 0.0)  # 1 - exp(l - u)
        excess, small = np.maximum(wrong_side, 0.0), np.exp(-np.abs(wrong_side))
        scale = 1 + small
        loglik = np.log(opening / (scale[0] * scale[1])) - excess[0] - excess[1]
        pull = np.where(excess > 0, 1.0, small) / scale + (1 / opening - 1)  # σ + g
    pull[0] *= -1
    ends[:] = 0.0
    ends.ravel()[places] = pull
    return loglik, ends[1:-1].T
