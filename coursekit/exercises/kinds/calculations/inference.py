"""Tests, and the criteria that compare models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import chdtri, ndtr

from coursekit.exercises import Label, Mistake, Number
from coursekit.exercises.kinds.calculations.inputs import (
    Formula,
    Input,
    applied,
    count,
    number,
    with_mistakes,
)
from coursekit.exercises.mistakes.likelihood import (
    ALL_CATEGORIES_COUNTED,
    DECISION_REVERSED,
    DEVIANCES_DOUBLED,
    DUMMY_FOR_EVERY_LEVEL,
    FACTOR_AS_ONE,
    FACTOR_TWO_LOST,
    FULL_MODEL_DF,
    INTERCEPTS_NOT_COUNTED,
    LEVEL_HALVED,
    LEVELS_COUNTED,
    MIDDLE_AREA,
    MODELS_REVERSED,
    ONE_COLUMN_COUNTED,
    ONE_LOGIT_COUNTED,
    ONE_TAIL,
    PREDICTORS_FOR_PARAMETERS,
    SMALLER_MODEL_DF,
    TAIL_SLIPS,
    WRONG_TAIL,
    Z_OVER_VARIANCE,
    Z_UPSIDE_DOWN,
    upper_tail,
)
from coursekit.exercises.mistakes.logits import LOG_BASE_TEN
from coursekit.exercises.mistakes.models import (
    AIC_FOR_BIC,
    CUTPOINTS_NOT_COUNTED,
    LOGLIK_FOR_DEVIANCE,
    PENALTY_HALVED,
    PENALTY_SUBTRACTED,
)

POSITIVE = {"between": (0, np.inf)}
PROBABILITY = {"between": (0, 1)}
LEFT_CRITICAL = WRONG_TAIL.saying("That leaves 5% to its left. It should leave 5% to its right.")
ONE_TAIL_LEFT_OUT = WRONG_TAIL.saying(
    "That is all but one tail. p is the area beyond |z|, and as much again on the other side."
)


def wald_z(name: str, asks: str, estimate: Input, se: Input, **options: Any) -> Number:
    """An estimate over its standard error.

    >>> wald_z("z", "Wald's z.", 0.42, 0.19, places=2)
    """
    slips: dict[Mistake, Formula] = {
        Z_UPSIDE_DOWN: lambda b, se: se / b,
        Z_OVER_VARIANCE: lambda b, se: b / se**2,
    }
    return number(name, asks, (estimate, se), np.divide, slips, options)


def normal_p_value(name: str, asks: str, z: Input, **options: Any) -> Number:
    """The two-sided p-value of a z.

    >>> normal_p_value("p_value", "Its two-sided p-value.", "z")
    """
    slips: dict[Mistake, Formula] = {
        ONE_TAIL: lambda z: ndtr(-abs(z)),
        MIDDLE_AREA: lambda z: 1 - 2 * ndtr(-abs(z)),
        ONE_TAIL_LEFT_OUT: lambda z: ndtr(abs(z)),
    }
    return number(name, asks, (z,), lambda z: 2 * ndtr(-abs(z)), slips, PROBABILITY | options)


def likelihood_ratio(name: str, asks: str, reduced: Input, full: Input, **options: Any) -> Number:
    """G², from the deviances of two nested models. For log-likelihoods, give −2 times each.

    >>> likelihood_ratio("statistic", "G².", 212.4, 203.1, places=2)
    """
    slips: dict[Mistake, Formula] = {
        FACTOR_TWO_LOST: lambda d0, d1: (d0 - d1) / 2,
        DEVIANCES_DOUBLED: lambda d0, d1: 2 * (d0 - d1),
        MODELS_REVERSED: lambda d0, d1: d1 - d0,
    }
    return number(name, asks, (reduced, full), np.subtract, slips, POSITIVE | options)


def dropped_parameters(
    name: str, asks: str, columns: Sequence[int], logits: int, full: int, **options: Any
) -> Number:
    """The degrees of freedom for dropping terms that have so many `columns` each.

    Each column has a slope in so many `logits`: 1 in a binary or a proportional-odds model.
    `full` is the larger model's number of parameters.

    >>> dropped_parameters("df", "Its degrees of freedom.", [1, 3], logits=2, full=12)
    """
    width = sum(columns)
    factors = sum(each > 1 for each in columns)
    slips = {FULL_MODEL_DF: full, SMALLER_MODEL_DF: full - logits * width}
    if factors:
        slips[FACTOR_AS_ONE] = logits * len(columns)
        slips[DUMMY_FOR_EVERY_LEVEL] = logits * (width + factors)
    if logits > 1:
        slips[PREDICTORS_FOR_PARAMETERS] = len(columns)
        slips[ALL_CATEGORIES_COUNTED] = (logits + 1) * width
    if logits > 1 and factors:
        slips[ONE_LOGIT_COUNTED] = width
    if len(columns) > 1 and not factors:
        slips[ONE_COLUMN_COUNTED] = logits
    if len(columns) == factors == 1:
        slips[LEVELS_COUNTED] = width + 1
    return count(name, asks, logits * width, slips, options)


def chi_squared_p_value(
    name: str, asks: str, statistic: Input, df: Input, **options: Any
) -> Number:
    """The area to the right of a statistic, under χ² with `df` degrees of freedom.

    >>> chi_squared_p_value("p_value", "Its p-value.", "statistic", "df", digits=2)
    """
    return number(name, asks, (statistic, df), upper_tail, TAIL_SLIPS, PROBABILITY | options)


def decision(name: str, asks: str, p_value: Input, level: float = 0.05, **options: Any) -> Label:
    """Whether to "reject" the null hypothesis at this level, or "keep" it.

    >>> decision("decision", 'Do you "reject" it, or "keep" it?', "p_value", null=["no effect"])
    """
    return decision_if(name, asks, lambda p: p < level, p_value, **options)


def critical_value(name: str, asks: str, df: Input, **options: Any) -> Number:
    """The value that leaves 5% to its right, under χ² with `df` degrees of freedom.

    >>> critical_value("critical", "Its critical value.", "df", places=2)
    """
    slips: dict[Mistake, Formula] = {
        LEFT_CRITICAL: lambda df: chdtri(df, 0.95),
        LEVEL_HALVED: lambda df: chdtri(df, 0.025),
    }
    return number(name, asks, (df,), lambda df: chdtri(df, 0.05), slips, POSITIVE | options)


def decision_if(name: str, asks: str, rejects: Formula, *inputs: Input, **options: Any) -> Label:
    """Whether to "reject" the null hypothesis or "keep" it, by whether `rejects(*inputs)` holds.

    >>> decision_if("decision", 'Do you "reject" it, or "keep" it?', np.greater, "statistic", 5.99)
    """
    answer = applied(lambda *values: "reject" if rejects(*values) else "keep", *inputs)
    reverse = applied(lambda *values: "keep" if rejects(*values) else "reject", *inputs)
    settings = with_mistakes({DECISION_REVERSED: reverse}, options)
    return Label(name, asks, answer, among=["reject", "keep"], **settings)


def parameters(
    name: str, asks: str, columns: Sequence[int], categories: int, ordinal: bool, **options: Any
) -> Number:
    """The number of parameters in a model whose terms have so many `columns` each.

    An `ordinal` model has proportional odds. Any other has K − 1 baseline logits.

    >>> parameters("m", "Its number of parameters.", [1, 3], categories=3, ordinal=False)
    """
    width, cuts = sum(columns), categories - 1
    logits = 1 if ordinal else cuts
    factors = sum(each > 1 for each in columns)
    slips = {CUTPOINTS_NOT_COUNTED if ordinal else INTERCEPTS_NOT_COUNTED: logits * width}
    if factors:
        slips[FACTOR_AS_ONE] = cuts + logits * len(columns)
        slips[DUMMY_FOR_EVERY_LEVEL] = cuts + logits * (width + factors)
    if not ordinal:
        slips[ALL_CATEGORIES_COUNTED] = categories * (1 + width)
    if logits > 1:
        slips[ONE_LOGIT_COUNTED] = 1 + width
    return count(name, asks, cuts + logits * width, slips, options)


def aic(name: str, asks: str, deviance: Input, m: Input, **options: Any) -> Number:
    """D + 2m, for one model or several, with m parameters each.

    >>> aic("aic", "Their AICs.", [212.4, 203.1], "parameters", places=1)
    """
    slips: dict[Mistake, Formula] = {
        PENALTY_HALVED: lambda d, m: d + m,
        PENALTY_SUBTRACTED: lambda d, m: d - 2 * m,
        LOGLIK_FOR_DEVIANCE: lambda d, m: d / 2 + 2 * m,
    }
    return number(name, asks, (deviance, m), lambda d, m: d + 2 * m, slips, POSITIVE | options)


def bic(name: str, asks: str, deviance: Input, m: Input, n: float, **options: Any) -> Number:
    """D + m log n, for one model or several, fitted to n cases with m parameters each.

    >>> bic("bic", "Their BICs.", [212.4, 203.1], "parameters", n=175, places=1)
    """
    slips: dict[Mistake, Formula] = {
        AIC_FOR_BIC: lambda d, m: d + 2 * m,
        LOG_BASE_TEN: lambda d, m: d + m * np.log10(n),
        PENALTY_SUBTRACTED: lambda d, m: d - m * np.log(n),
        LOGLIK_FOR_DEVIANCE: lambda d, m: d / 2 + m * np.log(n),
    }
    return number(
        name, asks, (deviance, m), lambda d, m: d + m * np.log(n), slips, POSITIVE | options
    )
