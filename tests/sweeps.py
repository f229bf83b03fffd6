"""A long sweep runs whole only with --weekly. Other runs take the same seeded sample of it."""

import random

import pytest


def seeded_sample(cases, count, seed):
    """So many of the cases, in their own order."""
    places = random.Random(seed).sample(range(len(cases)), min(count, len(cases)))
    return [cases[at] for at in sorted(places)]


def sampled(cases, count, seed=0):
    """Cases for `parametrize`, with all but `count` of them marked as weekly."""
    cases = list(cases)
    chosen = seeded_sample(range(len(cases)), count, seed)
    return [
        pytest.param(case, marks=[] if at in chosen else pytest.mark.weekly)
        for at, case in enumerate(cases)
    ]
