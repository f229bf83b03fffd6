"""The grouped test of fit for sparse cells: Hosmer and Lemeshow's idea, for every model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.analysis.cases import as_counts, settle_ties
from coursekit.derivations import goodness
from coursekit.derivations.arrays import Array, Codes
from coursekit.models.solver.solution import Solution

LEAST_EXPECTED = 5  # in a cell


@dataclass(frozen=True, eq=False)
class GroupedTest:
    statistic: float  # Pearson's X² over the cells
    mean: float  # of the statistic, if the model is true
    sd: float
    p_value: float
    table: pd.DataFrame  # a row for each cell


def grouped_test(
    solution: Solution, Z: Array, observed: Array, pi: Array, covariance: Array, groups: int
) -> GroupedTest:
    """Pool each category's cells in order of its fitted probability, as Hosmer and Lemeshow do.

    Pooled cells overlap, and the fit has used the same data, so their X² is not χ². It is referred
    to a distribution with its own mean and variance.
    """
    n, settled = observed.sum(axis=1), settle_ties(pi)
    expected = n[:, np.newaxis] * pi
    bins = np.column_stack([_bins(p, n * p, groups) for p in settled.T])
    sizes = bins.max(axis=0) + 1
    cell, count = bins + np.cumsum(sizes) - sizes, int(sizes.sum())

    def pooled(values: Array) -> Array:
        return np.bincount(cell.ravel(), values.ravel(), count).astype(float)

    # Cov(O) = Σ n (diag π - ππ') over the patterns, gathered into the cells. Then take off Cov(E).
    total, seen = pooled(expected), pooled(observed)
    V, slopes = np.diag(total), np.zeros((count, len(covariance)))
    for k, column in enumerate(expected.T):
        np.subtract.at(V, (cell[:, [k]], cell), column[:, np.newaxis] * pi)
    fitted_variance = 0.0  # Σ n Var(π̂)
    for rows, k, gradients in solution.log_probability_gradients(Z):
        of_log = ((gradients @ covariance) * gradients).sum(axis=1)
        fitted_variance += (expected[rows, k] * pi[rows, k]) @ of_log
        np.add.at(slopes, cell[rows, k], expected[rows, k, np.newaxis] * gradients)
    V -= slopes @ covariance @ slopes.T

    statistic = goodness.pearson_statistic(seen, total)
    mean, variance = goodness.pearson_moments(total, V)
    # With almost no room to vary, the statistic rests on a few cases, and there is no test.
    has_room = mean > 0.5
    if has_room:
        # Fitted probabilities lean towards their own cases, so π̂(1 - π̂) falls short of π(1 - π)
        # by the share h. Allowing for that once leaves the test a little too keen; twice does not.
        # That power of 2 was chosen by simulation.
        h = fitted_variance / (expected * (1 - pi)).sum()
        mean, variance = mean / (1 - h) ** 2, variance / (1 - h) ** 4
    p_value = goodness.matched_p_value(statistic, mean, variance) if has_room else np.nan
    cases = pooled(np.broadcast_to(n[:, np.newaxis], pi.shape))
    labels = [
        (category, b + 1)
        for category, size in zip(solution.family.categories, sizes, strict=True)
        for b in range(size)
    ]
    table = {
        "cases": as_counts(cases),
        "probability": total / cases,
        "observed": as_counts(seen),
        "expected": total,
        "residual": goodness.standardised_residuals(seen, total, V.diagonal()),
    }
    index = pd.MultiIndex.from_tuples(labels, names=["category", "group"])
    return GroupedTest(statistic, mean, variance**0.5, p_value, pd.DataFrame(table, index))


def _bins(probability: Array, expected: Array, most: int) -> Codes:
    """Runs of rising probability with about equal expected counts. Equal values stay together."""
    places = np.unique(probability, return_inverse=True)[1]
    running, ends = np.cumsum(np.bincount(places, expected)), []
    done, hair = 0.0, 1 - 1e-9  # a sum that is exactly on the mark reaches it, however it rounds
    for left in range(most, 1, -1):
        share = max(LEAST_EXPECTED, (running[-1] - done) / left)
        end = int(np.searchsorted(running, (done + share) * hair))
        if end >= len(running) or running[-1] - running[end] < LEAST_EXPECTED * hair:
            break
        ends.append(end)
        done = running[end]
    return np.searchsorted(ends, places)
