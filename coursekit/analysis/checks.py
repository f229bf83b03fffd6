"""Checks on the arguments that several analyses share."""

from numbers import Integral, Real

import pandas as pd

from coursekit.errors import CoursekitError, suggestion
from coursekit.models.design.columns import check_table, with_own_type
from coursekit.models.fit import Fit, inference_of, sample_of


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


def check_maximum_likelihood(fit: Fit, what: str) -> None:
    """Refuse `what`, such as "A test of fit", unless the fit's likelihood can be relied on."""
    check_fit(fit)
    inference_of(fit).check_likelihood_tests(what)
    if fit.method != "ml":
        raise CoursekitError(
            "A Firth fit does not maximise the likelihood, and this analysis needs a fit that "
            'does. Use the fit with method="ml", which works under separation too.'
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


def column_of(fit: Fit, name: object, whole: bool = False) -> pd.Series:
    """Any column of the fitted rows but the outcome. If `whole`, it may have no gaps."""
    data = sample_of(fit).data
    others = [column for column in data.columns if column != fit.outcome]
    if not isinstance(name, str) or name not in others:
        raise CoursekitError(f"There is no predictor {name!r}. {suggestion(name, others)}")
    check_table(data, [name])
    if whole and data[name].isna().any():
        raise CoursekitError(
            f"Column {name!r} is missing in some fitted rows, so it cannot divide them into "
            "groups. Fill it in, or fit the model to the rows that have it."
        )
    return with_own_type(data[name])
