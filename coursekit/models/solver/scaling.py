"""The solver's own units: predictors that are centred, uncorrelated and of variance 1.

In them, no tolerance depends on the user's units or offsets. Aliased columns show up on the way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from coursekit.derivations.arrays import Array, Mask
from coursekit.errors import CoursekitError, listing

BLOCK = 4096  # rows at a time: working arrays stay in the cache, whatever the table's length
ALIASED = 1e-12  # the share of a column's variance that the earlier columns must leave unexplained


def blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, rows, BLOCK))


@dataclass(frozen=True)
class Scaling:
    """Z = (X - centre) · rotation. The intercept's column of ones stays as it is."""

    centre: Array
    rotation: Array

    def apply(self, X: Array) -> Array:
        Z = np.empty(X.shape, order="F")
        for rows in blocks(len(X)):
            Z[rows] = (self.rotation.T @ (X[rows] - self.centre).T).T
        return Z

    @property
    def to_user_units(self) -> Array:
        """The matrix that turns coefficients of Z into coefficients of X."""
        matrix = self.rotation.copy()
        matrix[0] -= self.centre @ self.rotation
        return matrix


def learn_scaling(
    X: Array, w: Array, columns: Sequence[str], intercept: bool, shared: Mask
) -> Scaling:
    """The shared columns go last, so that the others are mixed only with one another."""
    share = w / w.sum()
    centre = share @ X if intercept else np.zeros(X.shape[1])
    centre[0] = 0.0
    moments = np.zeros((X.shape[1], X.shape[1]))
    with np.errstate(over="ignore", invalid="ignore"):
        for rows in blocks(len(X)):
            deviations = (X[rows] - centre) * np.sqrt(share[rows, np.newaxis])
            moments += deviations.T @ deviations
    spread = np.sqrt(moments.diagonal())
    if np.isinf(spread).any():
        name = columns[int(spread.argmax())]
        raise CoursekitError(f"{name!r} holds numbers too large to square. Use larger units.")
    if (constant := spread <= 1e-14 * np.abs(centre)).any():
        raise _aliased(columns[int(constant.argmax())], [])

    order = np.argsort(shared, kind="stable")
    columns = [columns[j] for j in order]
    correlation = (moments / np.outer(spread, spread))[order][:, order]
    root, failed_at = lapack.dpotrf(correlation)
    unexplained = root.diagonal() ** 2
    if failed_at:
        unexplained[failed_at - 1 :] = 0.0
    if (aliased := unexplained < ALIASED).any():
        j = int(aliased.argmax())
        recipe = np.linalg.solve(correlation[:j, :j], correlation[:j, j])
        raise _aliased(columns[j], [columns[int(k)] for k in np.flatnonzero(np.abs(recipe) > 1e-6)])
    return Scaling(centre, lapack.dtrtri(root)[0][np.argsort(order)] / spread[:, np.newaxis])


def standardise(X: Array, w: Array, shared: Mask) -> Scaling:
    """The units of a penalty: each column has variance 1, and a constant one becomes 0s."""
    share = w / w.sum()
    centre, varies = share @ X, np.ptp(X, axis=0) > 1e-14 * np.abs(X[0])
    centre[0] = 0.0
    with np.errstate(over="ignore"):
        spread = np.sqrt(share @ (X - centre) ** 2)
    if np.isinf(spread).any():
        raise CoursekitError("A predictor holds numbers too large to square. Use larger units.")
    scale = np.divide(1.0, spread, out=np.zeros(len(spread)), where=varies & (spread > 0))
    scale[0] = 1.0
    return Scaling(centre, np.diag(scale)[:, np.argsort(shared, kind="stable")])


def _aliased(column: str, others: list[str]) -> CoursekitError:
    if others in ([], ["Intercept"]):
        return CoursekitError(
            f"{column!r} is constant in the rows used, so its effect cannot be estimated. Leave "
            "it out of the formula; if it belongs to an interaction, merge the rare levels."
        )
    offset = " If it is a power or a product of a number far from 0, use center() on that number."
    return CoursekitError(
        f"{column!r} is aliased with {listing(others)}: in the rows used it can be worked out "
        "from them to six figures or more, so their effects cannot be told apart. Leave one out "
        "of the formula." + offset * any(sign in column for sign in ":*")
    )
