"""Checks on the arguments that several analyses share."""

from numbers import Integral, Real

from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit


def check_fit(fit: object, for_numbers: str = "") -> None:
    if isinstance(fit, Fit):
        return
    advice = for_numbers if isinstance(fit, Real) else ""
    if isinstance(getattr(fit, "fit", None), Fit):
        advice = "The model is its .fit."
    raise CoursekitError(
        "This needs a model from ck.multinomial, ck.ordinal or ck.logistic, not a "
        f"{type(fit).__name__}. {advice}".strip()
    )


def check_has_predictors(fit: Fit) -> None:
    check_fit(fit)
    if not fit.terms:
        raise CoursekitError(f"'{fit.formula}' has no predictors. Fit a model with at least one.")


def check_whole(name: str, value: object, least: int, most: int) -> None:
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not (whole and isinstance(value, Real) and least <= float(value) <= most):
        raise CoursekitError(
            f"{name}= takes a whole number from {least} to {most:,}, not {value!r}."
        )


def check_between(name: str, value: object, least: float, most: float) -> None:
    if not (isinstance(value, Real) and least <= float(value) <= most):
        raise CoursekitError(f"{name}= takes a number from {least:g} to {most:g}, not {value!r}.")
