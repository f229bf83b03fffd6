"""Cutting a column of numbers into groups of about equal size."""

import numpy as np

from coursekit.derivations.arrays import Array, Codes


def equal_groups(values: Array, w: Array, count: int) -> Codes:
    """Each row's group, counted from 0. Equal values stay together, so there may be fewer."""
    _, places = np.unique(values, return_inverse=True)
    cases = np.bincount(places, w)
    middle_rank = (np.cumsum(cases) - cases / 2) / cases.sum()
    groups = np.unique(np.floor(middle_rank * count), return_inverse=True)[1]
    return groups[places]
