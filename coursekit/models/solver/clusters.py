"""The sandwich covariance of a fit to clustered cases, and how many clusters it rests on."""

from dataclasses import replace

import numpy as np

from coursekit.derivations.arrays import Array, Codes
from coursekit.derivations.sandwich import cluster_totals, effective_clusters, sandwich
from coursekit.models.solver.solution import Solution


def with_sandwich(solution: Solution, X: Array, y: Codes, w: Array, clusters: Codes) -> Solution:
    Z, layout, G = solution.scaling.apply(X), solution.layout, int(clusters.max()) + 1
    scores = np.zeros((G, layout.size))
    for rows in layout.blocks(len(Z)):
        u = solution.case_derivatives(Z[rows], y[rows]).score
        present, codes = np.unique(clusters[rows], return_inverse=True)
        case_scores = layout.gradients(Z[rows], w[rows, np.newaxis] * u)
        scores[present] += cluster_totals(case_scores, codes, len(present))
    covariance = sandwich(solution.maximum.inverse_information, scores)
    return replace(solution, maximum=replace(solution.maximum, sandwich=covariance))


def clusters_behind(
    solution: Solution, X: Array, y: Codes, w: Array, clusters: Codes, C: Array
) -> Array:
    """The effective number of clusters behind c·θ, for each row c of C."""
    Z, G = solution.scaling.apply(X), int(clusters.max()) + 1
    directions = C @ solution.maximum.inverse_information
    shares = np.zeros((G, len(C)))
    for rows in solution.layout.blocks(len(Z)):
        W = solution.case_derivatives(Z[rows], y[rows]).information
        for share, direction in zip(shares.T, directions, strict=True):
            # The variance c'I⁻¹c is d'Id, where d = I⁻¹c, and I is a sum over the cases.
            moved = solution.layout.linear_predictors(Z[rows], direction)
            parts = w[rows] * np.einsum("ij,ijk,ik->i", moved, W, moved)
            share += np.bincount(clusters[rows], parts, G)
    # That is if the cases are independent. At worst, a cluster of m cases varies m times as much.
    shares *= np.bincount(clusters, w)[:, np.newaxis]
    with np.errstate(invalid="ignore"):  # an infinite estimate has no variance to share
        return effective_clusters(shares)
