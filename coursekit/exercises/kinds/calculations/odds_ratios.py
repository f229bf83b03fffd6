"""An odds ratio, and its Wald interval."""

from typing import Any

import numpy as np

from coursekit.exercises import Mistake, Number
from coursekit.exercises.kinds.calculations.inputs import Formula, Input, number
from coursekit.exercises.mistakes.logits import (
    INTERVAL_AFTER_EXP,
    NINETY_PER_CENT,
    NOT_EXPONENTIATED,
    ODDS_UPSIDE_DOWN,
    ONE_STANDARD_ERROR,
    ONE_UNIT,
    RATIO_SCALED,
    SE_FOR_ONE_UNIT,
)

BOTH_WAYS = np.array([-1, 1])
POSITIVE = {"between": (0, np.inf)}


def odds_ratio(name: str, asks: str, slope: Input, step: float = 1, **options: Any) -> Number:
    """exp(step × β): the odds ratio for a rise of `step` in a predictor whose slope is β.

    >>> odds_ratio("odds_ratio", "The odds ratio for ten more years.", 0.042, step=10)
    """
    slips: dict[Mistake, Formula] = {
        NOT_EXPONENTIATED: lambda b: step * b,
        ODDS_UPSIDE_DOWN: lambda b: np.exp(-step * b),
    }
    if step != 1:
        slips |= {ONE_UNIT: np.exp, RATIO_SCALED: lambda b: step * np.exp(b)}
    return number(name, asks, (slope,), lambda b: np.exp(step * b), slips, POSITIVE | options)


def odds_ratio_interval(
    name: str, asks: str, ratio: Input, se: float, step: float = 1, **options: Any
) -> Number:
    """The 95% Wald interval around an odds ratio for `step` units. `se` is that of the slope.

    >>> odds_ratio_interval("interval", "Its 95% Wald interval.", "odds_ratio", 0.011, step=10)
    """
    one_se = BOTH_WAYS * abs(step) * se
    slips: dict[Mistake, Formula] = {
        NOT_EXPONENTIATED: lambda r: np.log(r) + 1.96 * one_se,
        ONE_STANDARD_ERROR: lambda r: r * np.exp(one_se),
        NINETY_PER_CENT: lambda r: r * np.exp(1.645 * one_se),
        INTERVAL_AFTER_EXP: lambda r: r + 1.96 * one_se,
    }
    if abs(step) != 1:
        slips[ONE_UNIT] = lambda r: r ** (1 / step) * np.exp(BOTH_WAYS * 1.96 * se)
        slips[SE_FOR_ONE_UNIT] = lambda r: r * np.exp(BOTH_WAYS * 1.96 * se)
    settings = {**POSITIVE, "labels": ["lower", "upper"], **options}
    return number(name, asks, (ratio,), lambda r: r * np.exp(1.96 * one_se), slips, settings)
