"""Ridge and lasso: a price on large slopes, which trades a little bias for much less variance.

In place of the loss -ℓ/n alone, the fit minimises

    ridge:  -ℓ/n + λ Σ_j β_j² / 2            lasso:  -ℓ/n + λ Σ_j |β_j|

The columns are standardised first, so that a slope's price does not depend on its units. Here
`strength` has one entry for each parameter: λ for a slope, and 0 for an intercept, which is free.
Where columns are aliased, the lasso's predictions are unique, but its slopes need not be.

The method is still Newton's. Near β the loss is a parabola, with the gradient g = -U/n and the
curvature H = I/n. Each step goes to the bottom of that parabola plus the penalty.
"""

import numpy as np

from coursekit.derivations.arrays import Array


def ridge_penalty(beta: Array, strength: Array) -> float:
    return float(strength @ beta**2 / 2)


def lasso_penalty(beta: Array, strength: Array) -> float:
    return float(strength @ np.abs(beta))


def ridge_step(beta: Array, g: Array, H: Array, strength: Array) -> Array:
    """The penalty adds λβ to the gradient, and λ to the curvature's diagonal.

    So H + λ has an inverse even where H has none: under separation, or with aliased columns.
    """
    # (H + λ) d = -(g + λβ)
    return np.asarray(np.linalg.solve(H + np.diag(strength), -(g + strength * beta)))


def soft_threshold(z: float, threshold: float) -> float:
    """The b that minimises (b - z)² / 2 + threshold |b|: z, moved towards 0 but never past it.

    The slope of |b| stays 1 all the way to 0, which is why the lasso gives slopes of exactly 0.
    """
    return float(np.sign(z) * max(abs(z) - threshold, 0.0))


def lasso_step(beta: Array, g: Array, H: Array, strength: Array, sweeps: int = 1000) -> Array:
    """|β| has a corner, so no one equation gives the step. Settle each slope in turn, and repeat.

    This is coordinate descent. `models/solver/parabolas.py` reaches the same point sooner.
    """
    d = np.zeros(len(beta))
    for _ in range(sweeps):
        for j in range(len(beta)):
            # With the others held and no penalty, β_j would go to z.
            z = beta[j] + d[j] - (g[j] + H[j] @ d) / H[j, j]
            d[j] = soft_threshold(z, strength[j] / H[j, j]) - beta[j]
    return d


def strength_that_empties(g: Array) -> float:
    """The least λ at which the lasso keeps no slope, from their gradient when all of them are 0."""
    # A slope leaves 0 only if the loss falls faster than the penalty rises: |g_j| > λ.
    return float(np.abs(g).max(initial=0.0))
