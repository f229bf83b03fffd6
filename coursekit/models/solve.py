"""From a design matrix to the top of its likelihood, by way of the solver's units."""

from collections.abc import Callable, Sequence

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError
from coursekit.models.cone import TIE, too_close_to_call
from coursekit.models.likelihood import Likelihood
from coursekit.models.maximum import Maximum, maximise
from coursekit.models.scaling import Scaling, learn_scaling

FARTHEST = 1e5  # standard deviations, which only a row with almost no weight can be from the mean


def solve(
    likelihood: Callable[[Array], Likelihood],
    X: Array,
    w: Array,
    columns: Sequence[str],
    intercept: bool = True,
    method: str = "ml",
) -> tuple[Scaling, Maximum]:
    """The fit that a user is given: refused wherever rounding, not the data, would decide it."""
    scaling = learn_scaling(X, w, columns, intercept)
    Z = scaling.apply(X)
    try:
        top = maximise(likelihood(Z), method)
    except CoursekitError:
        _check_resolution(X, Z, columns)
        raise
    if top.separation is not None:
        _check_resolution(X, Z, columns)
    variances = top.covariance.diagonal()
    if variances.min() < -1e-9 * variances.max():  # the top is so flat that rounding has dented it
        raise too_close_to_call()
    return scaling, top


def _check_resolution(X: Array, Z: Array, columns: Sequence[str]) -> None:
    """Refuse a range so wide that its small end looks like ties, and might pass for separation."""
    if max(Z.max(), -Z.min()) > FARTHEST:
        raise CoursekitError(
            "Part of the model rests on rows with under a billionth of the total weight, so "
            "rounding decides the fit. Leave those rows out, or merge their level with another."
        )
    for name, column in zip(columns, X.T, strict=True):
        values = np.unique(column)
        middle = values[len(values) // 2]
        distances = np.abs(values - middle)
        usual = np.sort(distances)[len(values) // 2]
        if 1e-12 * abs(middle) < usual < TIE * distances.max():
            raise CoursekitError(
                f"{name!r} reaches {values[distances.argmax()]:g}, so far from its other values "
                "that rounding decides the fit. If that is a code for a missing value, make it a "
                "gap. Otherwise take the logarithm."
            )
