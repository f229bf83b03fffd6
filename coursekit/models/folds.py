"""Dealing cases into folds, for cross-validation."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array, Codes
from coursekit.errors import CoursekitError

MOST_CASES = 20_000_000


class Deal(NamedTuple):
    """An entry for each row in each fold. A weighted row's cases may go to several folds."""

    rows: Codes
    fold: Codes
    cases: Array

    def held_out(self, fold: int, rows: int) -> Array:
        """For each of the table's rows, how many of its cases are in this fold."""
        held = self.fold == fold
        return np.bincount(self.rows[held], self.cases[held], rows).astype(float)


def check_can_deal(w: Array, advice: str) -> None:
    if (w % 1).any():
        raise CoursekitError(
            f"Folds are made of whole cases, so the weights must be whole numbers. {advice}"
        )
    if w.sum() > MOST_CASES:
        raise CoursekitError(
            f"There are {w.sum():,.0f} cases, and the limit for cross-validation is "
            f"{MOST_CASES:,}. {advice}"
        )


def deal(y: Codes, w: Array, clusters: Codes | None, folds: int, seed: int) -> Deal:
    # RandomState, because numpy promises that its stream will never change.
    random = np.random.RandomState(seed)
    if clusters is None:
        return _deal_cases(y, w, folds, random)
    return _deal_clusters(y, w, clusters, folds, random)


def _deal_cases(y: Codes, w: Array, folds: int, random: np.random.RandomState) -> Deal:
    """Shuffle each category's cases, and deal them round like cards."""
    cases = random.permutation(np.arange(len(y)).repeat(w.astype(int)))
    # Categories go by first appearance, so that models which order them differently share folds.
    cases = cases[np.argsort(pd.factorize(y)[0][cases], kind="stable")]
    places, counts = np.unique(cases * folds + np.arange(len(cases)) % folds, return_counts=True)
    return Deal(places // folds, places % folds, counts.astype(float))


def _deal_clusters(
    y: Codes, w: Array, clusters: Codes, folds: int, random: np.random.RandomState
) -> Deal:
    """Deal whole clusters, in an order that spreads the rare categories and the large clusters."""
    clusters = pd.factorize(clusters)[0]
    sizes = np.bincount(clusters, w)
    rarest = np.full(len(sizes), np.inf)
    np.minimum.at(rarest, clusters, np.bincount(y, w)[y])
    order = np.lexsort((random.permutation(len(sizes)), -sizes, rarest))
    fold_of_cluster = np.argsort(order) % folds
    return Deal(np.arange(len(y)), fold_of_cluster[clusters], w)
