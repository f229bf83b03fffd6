"""Whether a number needs a curve: let its line bend, and test the bends.

A cubic spline joins cubics at knots t_1 < … < t_m, by adding multiples of (x - t_j)₊³. A natural
one is also straight beyond the outer knots, where there are few cases to hold it. That uses up two
of the m multiples, and leaves the line and m - 2 bends:

    η = α + βx + γ_1 s_1(x) + … + γ_(m-2) s_(m-2)(x).

The line is the case γ = 0, so the likelihood-ratio test of lesson 5 compares the two. Four knots
give two bends, which can follow a U, a plateau or an S.
"""

import numpy as np

from coursekit.derivations.arrays import Array


def spline_knots(x: Array) -> Array:
    """Four knots, spread over the different values, so that ties cannot merge two of them."""
    return np.quantile(np.unique(x), [0.05, 0.35, 0.65, 0.95])


def spline_bends(x: Array, knots: Array) -> Array:
    """A column for each s_j."""
    # (x - t_j)₊³, in units of the knots' range
    cubes = np.maximum((x[:, np.newaxis] - knots) / np.ptp(knots), 0) ** 3
    # d_j = ((x - t_j)₊³ - (x - t_m)₊³) / (t_m - t_j) has no x³ beyond t_m, and its x² is 3x²
    d = (cubes[:, :-1] - cubes[:, -1:]) * np.ptp(knots) / (knots[-1] - knots[:-1])
    # s_j = d_j - d_(m-1) has no x² there either
    return np.asarray(d[:, :-1] - d[:, -1:])
