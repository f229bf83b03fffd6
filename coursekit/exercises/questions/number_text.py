"""Numbers as they are written in a prompt or a worked solution."""

import numpy as np
from numpy.typing import ArrayLike

from coursekit.maths import number_text


def listed(values: ArrayLike, places: int = 3) -> str:
    """One number or several, with real minus signs: `0.896, −0.103`.

    Sums of rounded figures often end in an exact half, which a float misses on one side or the
    other according to the processor. So the last bits are rounded off first.
    """
    steady = (round(float(value), places + 6) for value in np.ravel(values))
    return ", ".join(number_text(value, places, minus="−", missing="nan") for value in steady)


def summed(terms: ArrayLike, places: int = 3, times: ArrayLike | None = None) -> str:
    """A sum, `−0.863 − 1.281 + 4.046`. With `times`, each term after the first has a factor."""
    values = np.ravel(terms)
    factors = [""] * (len(values) - 1) if times is None else map(_factor, np.ravel(times))
    rest = (
        f" {'−' if value < 0 else '+'} {listed(abs(value), places)}{factor}"
        for value, factor in zip(values[1:], factors, strict=True)
    )
    return listed(values[0], places) + "".join(rest)


def _factor(value: float) -> str:
    return f" × (−{-value:g})" if value < 0 else f" × {value:g}"
