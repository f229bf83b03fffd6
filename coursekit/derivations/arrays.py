"""The arrays that the derivations work on."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coursekit.errors import CoursekitError

Array = NDArray[np.float64]
Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]


def as_numbers(values: ArrayLike, what: str) -> Array:
    """A number, list, array or table as floats, with at least one axis."""
    try:
        return np.atleast_1d(np.asarray(values, dtype=float))
    except (TypeError, ValueError) as error:
        raise CoursekitError(f"The {what} must be numbers, in rows of equal length.") from error
