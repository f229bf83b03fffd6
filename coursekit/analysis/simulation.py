"""The null distribution of G², from tables that are simulated under the reduced model."""

from collections.abc import Iterator
from itertools import tee

import numpy as np

from coursekit.analysis.checks import check_whole
from coursekit.derivations.arrays import Array, Codes
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, inference_of, sample_of, solution_of
from coursekit.models.solver.refits import deviances
from coursekit.progress import progress

USUAL_TABLES = 1000
FEWER_TABLES = 200  # where curves can cross, since a table in which they do is slow to fit
MOST_TABLES = 1_000_000
QUICK = 5.0  # times the work of simulating one test on a small table, which takes about a second


def chi_squared_fails(fit: Fit) -> bool:
    """Whether the estimate lies at infinity, or at an edge where two curves meet."""
    return fit.separated or curves_meet(fit)


def curves_meet(fit: Fit) -> bool:
    solution = solution_of(fit)
    return solution.can_cross and bool(
        solution.curves_meet(solution.scaling.apply(sample_of(fit).X)).any()
    )


def tables_to_simulate(
    simulate: int | None, seed: int, full: Fit, unsafe: bool, tests: float
) -> int:
    """How many tables to draw for each test, given the user's `simulate=`."""
    check_whole("seed", seed, 0, 2**32 - 1)
    has_whole_cases = not (sample_of(full).w % 1).any()
    if simulate is None:
        is_possible = has_whole_cases and inference_of(full).has_likelihood_tests
        if not (unsafe and is_possible and _is_quick(full, tests)):
            return 0
        return FEWER_TABLES if solution_of(full).can_cross else USUAL_TABLES
    check_whole("simulate", simulate, 0, MOST_TABLES)
    if simulate:
        inference_of(full).check_likelihood_tests("A simulation of independent cases")
    if simulate and not has_whole_cases:
        raise CoursekitError(
            "A simulation draws whole cases, so the weights must be whole numbers."
        )
    return simulate


def _is_quick(full: Fit, tests: float) -> bool:
    """Judged by size and not by the clock, so that every machine shows the same thing."""
    X = sample_of(full).X
    rows = len(np.unique(X @ np.sqrt(np.arange(2, 2 + X.shape[1]))))
    slowness = 3 if solution_of(full).can_cross else 1
    return slowness * tests * (1 + rows * full.n_params**2 / 200_000) <= QUICK


def simulated_statistics(reduced: Fit, full: Fit, rows: Codes, count: int, seed: int) -> Array:
    """G² in each table. `rows` finds each of the full model's rows among the reduced model's."""
    small, large = solution_of(reduced), solution_of(full)
    X, w = sample_of(full).X, sample_of(full).w
    # Cases with equal predictors are drawn together, so that counts, weights and single cases
    # give the same tables, in whatever order the rows come.
    _, first, pattern = np.unique(X, axis=0, return_index=True, return_inverse=True)
    n = np.bincount(pattern, w)
    Z_small, Z_large = (
        small.scaling.apply(sample_of(reduced).X[rows][first]),
        large.scaling.apply(X[first]),
    )
    pi = small.probabilities(Z_small)
    # The two models may list the categories in different orders.
    order = [reduced.categories.index(category) for category in full.categories]
    ours, theirs = tee(_tables(n.astype(np.int64), pi, count, seed))
    expected = n[:, np.newaxis] * pi
    pairs = zip(
        deviances(small, Z_small, expected, ours),
        deviances(large, Z_large, expected[:, order], (table[:, order] for table in theirs)),
        strict=True,
    )
    gains = (first - second for first, second in progress(pairs, "Simulating", count))
    return np.fromiter((max(gain, 0.0) for gain in gains), float)


def simulated_p_value(statistic: float, simulated: Array) -> float:
    """The share that reach the statistic, counting the real data as one more table."""
    # Each simulated deviance is found only to about four decimals, and a tie must count.
    return (1 + int((simulated >= statistic - 1e-3).sum())) / (1 + len(simulated))


def _tables(n: Codes, pi: Array, count: int, seed: int) -> Iterator[Array]:
    """Multinomial counts, drawn one category at a time from the cases that are left."""
    random = np.random.RandomState(seed)  # numpy promises that its stream will never change
    remaining = np.cumsum(pi[:, ::-1], axis=1)[:, ::-1]
    shares = (pi / np.where(remaining > 0, remaining, 1.0)).round(9)  # no draw hangs on a last bit
    for _ in range(count):
        table, left = np.empty(pi.shape), n
        for k, share in enumerate(shares.T[:-1]):
            table[:, k] = drawn = random.binomial(left, share)
            left = left - drawn
        table[:, -1] = left
        yield table
