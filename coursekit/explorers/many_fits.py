"""Newton's method on a thousand simulated outcomes at once, where only the deviances are wanted."""

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.derivations.softmax import log_softmax, with_baseline

SETTLED = 1e-4  # a step that promises less deviance than this is not worth taking


def deviances(X: Array, counts: Array, start: Array) -> Array:
    """The multinomial deviance for each data set in `counts`, which is sets × rows × categories.

    `start` holds first guesses of the K - 1 logits of each row. Where a set is separated, its
    deviance settles on its limit while the coefficients, which are not kept, run away.
    """
    Z = np.linalg.qr(X).Q
    theta = np.tile(start.T @ Z, (len(counts), 1, 1))  # sets × (K - 1) × p
    best, step = np.full(len(counts), np.inf), np.zeros_like(theta)
    moving = np.arange(len(counts))
    while len(moving):
        trial = theta[moving] + step[moving]
        log_pi = log_softmax(with_baseline((trial @ Z.T).mT))
        deviance = -2 * (counts[moving] * log_pi).sum(axis=(1, 2))
        better = deviance <= best[moving]
        taken, overshot = moving[better], moving[~better]
        theta[taken], best[taken] = trial[better], deviance[better]
        step[taken], promise = _newton_steps(Z, counts[taken].mT, np.exp(log_pi[better].mT[:, 1:]))
        step[overshot] /= 2
        moving = np.append(taken[promise > SETTLED], overshot)
    return best


def _newton_steps(Z: Array, counts: Array, pi: Array) -> tuple[Array, Array]:
    """I⁻¹U for each set, and the fall in deviance that it promises."""
    (sets, logits, n), p = pi.shape, Z.shape[1]
    m = logits * p
    expected = counts.sum(axis=1, keepdims=True) * pi
    score = ((counts[:, 1:] - expected) @ Z).reshape(sets, m, 1)
    # I_jk = Σ_i n_i π_ij (δ_jk - π_ik) z_i z_i'
    weights = expected[:, :, None] * (np.eye(logits)[..., None] - pi[:, None])
    blocks = weights.reshape(-1, n) @ (Z[:, :, None] * Z[:, None]).reshape(n, -1)
    information = blocks.reshape(sets, logits, logits, p, p).swapaxes(2, 3).reshape(sets, m, m)
    step = np.linalg.solve(information + 1e-12 * np.eye(m), score)
    return step.reshape(sets, logits, p), (step * score).sum(axis=(1, 2))
