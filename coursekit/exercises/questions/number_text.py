"""Numbers as they are written in a prompt or a worked solution."""

import numpy as np
from numpy.typing import ArrayLike

from coursekit.maths import number_text


def listed(values: ArrayLike, places: int = 3) -> str:
    """Write one number or several for a question's text, with real minus signs.

    Args:
        values: A number, or a list of them.
        places: The decimals to show.

    Returns:
        The numbers, with commas between.

    Example:
        >>> ck.exercises.listed([0.8964, -0.103])
        '0.896, −0.103'
    """
    # Sums of rounded figures often end in an exact half, which a float misses on one side or the
    # other according to the processor. So the last bits are rounded off first.
    steady = (round(float(value), places + 6) for value in np.ravel(values))
    return ", ".join(number_text(value, places, minus="−", missing="nan") for value in steady)


def summed(terms: ArrayLike, places: int = 3, times: ArrayLike | None = None) -> str:
    """Write a sum for a worked solution.

    Args:
        terms: The numbers that are added.
        places: The decimals to show.
        times: A factor for each term after the first, as in a linear predictor.

    Returns:
        The sum, with each term's sign before it.

    Example:
        >>> ck.exercises.summed([-0.86, 0.04, -1.28], places=2, times=[45, 1])
        '−0.86 + 0.04 × 45 − 1.28 × 1'
    """
    values = np.ravel(terms)
    factors = [""] * (len(values) - 1) if times is None else map(_factor, np.ravel(times))
    rest = (
        f" {'−' if value < 0 else '+'} {listed(abs(value), places)}{factor}"
        for value, factor in zip(values[1:], factors, strict=True)
    )
    return listed(values[0], places) + "".join(rest)


def _factor(value: float) -> str:
    return f" × (−{-value:g})" if value < 0 else f" × {value:g}"
