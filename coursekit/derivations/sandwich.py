"""Standard errors for cases that come in clusters, such as several ratings by each person.

One Newton step from the truth reaches the estimate, θ̂ - θ ≈ I⁻¹ U, and so

    Var(θ̂) ≈ I⁻¹ Var(U) I⁻¹.

For independent cases Var(U) = I, which leaves the usual I⁻¹. Cases in one cluster are not
independent, but the G clusters are. So U = Σ_g U_g is a sum of independent parts, and their own
spread measures Var(U), whatever goes on within each.
"""

import numpy as np
from scipy.special import fdtrc

from coursekit.derivations.arrays import Array, Codes
from coursekit.derivations.likelihood_ratio import ChiSquaredTest
from coursekit.derivations.wald import wald_test


def cluster_totals(values: Array, clusters: Codes, G: int) -> Array:
    """Add up the rows of each cluster. From the cases' scores, this gives each U_g."""
    return np.column_stack([np.bincount(clusters, column, G) for column in values.T])


def sandwich(inverse_information: Array, cluster_scores: Array) -> Array:
    """The covariance of the estimates, from I⁻¹ and a row U_g for each cluster."""
    G = len(cluster_scores)
    # Var(U) ≈ G/(G - 1) Σ_g U_g U_g'. The U_g add up to 0, which costs one degree of freedom.
    filling = G / (G - 1) * cluster_scores.T @ cluster_scores
    return np.asarray(inverse_information @ filling @ inverse_information)


def effective_clusters(shares: Array) -> Array:
    """How many equal clusters an estimate rests on, from each one's share v_g of its variance.

    It is G if all share alike, and 1 if one cluster has it all. Each column is one estimate.
    """
    # (Σ_g v_g)² / Σ_g v_g²
    return np.asarray(shares.sum(axis=0) ** 2 / (shares**2).sum(axis=0))


def clustered_wald_test(estimates: Array, covariance: Array, G: float) -> ChiSquaredTest:
    """Test that q quantities are all 0. The p-value allows for a covariance from only G clusters.

    With many clusters it is the p-value from χ². With no more than q, there is none.
    """
    q = len(estimates)
    if q >= G:
        return ChiSquaredTest(np.nan, q, np.nan)
    W = wald_test(estimates, covariance).statistic
    # As for Hotelling's T², W (G - q) / (q (G - 1)) follows F on q and G - q degrees of freedom.
    F = W * (G - q) / (q * (G - 1))
    return ChiSquaredTest(W, q, float(fdtrc(q, G - q, F)))
