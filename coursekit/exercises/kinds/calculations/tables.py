"""Calculations on a table of counts: a classifier's rates, and goodness of fit."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from coursekit.exercises import Mistake, Number
from coursekit.exercises.kinds.calculations.inputs import (
    Formula,
    Input,
    count,
    number,
    with_mistakes,
)
from coursekit.exercises.mistakes.classifiers import (
    COLUMN_TOTALS,
    ERROR_FOR_ACCURACY,
    FNR_GIVEN,
    SHARE_OF_EVERYONE,
    SPECIFICITY_FOR_FPR,
    TRANSPOSED,
    UNWEIGHTED_MEAN,
)
from coursekit.exercises.mistakes.goodness_of_fit import (
    ALL_CELLS_FREE,
    DIVIDED_BY_OBSERVED,
    ONE_COUNT_A_ROW,
    PARAMETERS_NOT_SUBTRACTED,
)
from coursekit.exercises.mistakes.likelihood import FACTOR_TWO_LOST, STATISTICS_SWAPPED
from coursekit.exercises.mistakes.logits import LOG_BASE_TEN

PROPORTION = {"between": (0, 1)}


def accuracy(name: str, asks: str, confusion: ArrayLike, **options: Any) -> Number:
    """The share of cases on the diagonal. The true classes are the rows of `confusion`.

    >>> accuracy("accuracy", "The accuracy.", [[50, 10], [15, 25]])
    """
    counts = np.asarray(confusion)
    right = np.trace(counts) / counts.sum()
    slips = {
        ERROR_FOR_ACCURACY: 1 - right,
        UNWEIGHTED_MEAN: np.mean(np.diag(counts) / counts.sum(axis=1)),
    }
    return Number(name, asks, right, **with_mistakes(slips, PROPORTION | options))


def true_positive_rate(
    name: str, asks: str, confusion: ArrayLike, k: int, **options: Any
) -> Number:
    """The share of class k, counted from 0, that is predicted to be in it.

    >>> true_positive_rate("tpr", "The TPR of the second class.", [[50, 10], [15, 25]], 1)
    """
    tp, fn, fp, tn = against_the_rest(confusion, k)
    slips = {
        TRANSPOSED: tp / max(tp + fp, 1),
        SHARE_OF_EVERYONE: tp / (tp + fn + fp + tn),
        FNR_GIVEN: fn / (tp + fn),
    }
    return Number(name, asks, tp / (tp + fn), **with_mistakes(slips, PROPORTION | options))


def false_positive_rate(
    name: str, asks: str, confusion: ArrayLike, k: int, **options: Any
) -> Number:
    """The share of the other classes that is predicted to be in class k, counted from 0.

    >>> false_positive_rate("fpr", "The FPR of the second class.", [[50, 10], [15, 25]], 1)
    """
    tp, fn, fp, tn = against_the_rest(confusion, k)
    over_column = COLUMN_TOTALS.saying(
        "You divided by the number predicted to be in the class. FPR is a proportion of the cases "
        "that are truly in the other classes."
    )
    row_for_column = TRANSPOSED.saying(
        "You counted the rest of its row, which are its false negatives. Its false positives are "
        "the rest of its column."
    )
    slips = {
        over_column: fp / max(tp + fp, 1),
        row_for_column: fn / max(fn + tn, 1),
        SPECIFICITY_FOR_FPR: tn / (fp + tn),
        SHARE_OF_EVERYONE: fp / (tp + fn + fp + tn),
    }
    return Number(name, asks, fp / (fp + tn), **with_mistakes(slips, PROPORTION | options))


def against_the_rest(confusion: ArrayLike, k: int) -> tuple[int, int, int, int]:
    """TP, FN, FP and TN, with class k, counted from 0, as the positive one.

    >>> against_the_rest([[50, 10], [15, 25]], 1)
    (25, 15, 10, 50)
    """
    counts = np.asarray(confusion)
    tp = int(counts[k, k])
    fn = int(counts[k].sum()) - tp
    fp = int(counts[:, k].sum()) - tp
    return tp, fn, fp, int(counts.sum()) - tp - fn - fp


def g_squared(name: str, asks: str, observed: Input, expected: Input, **options: Any) -> Number:
    """2 Σ O log(O / E), over the cells given.

    >>> g_squared("g2", "G².", [31, 19], "expected", places=2)
    """
    slips: dict[Mistake, Formula] = {
        FACTOR_TWO_LOST.saying("Multiply the sum by 2."): lambda o, e: _g_squared(o, e) / 2,
        LOG_BASE_TEN: lambda o, e: _g_squared(o, e) / np.log(10),
        STATISTICS_SWAPPED: _x_squared,
    }
    return number(name, asks, (observed, expected), _g_squared, slips, options)


def x_squared(name: str, asks: str, observed: Input, expected: Input, **options: Any) -> Number:
    """Σ (O − E)² / E, over the cells given.

    >>> x_squared("x2", "X².", [31, 19], "expected", places=2)
    """
    slips: dict[Mistake, Formula] = {
        DIVIDED_BY_OBSERVED: lambda o, e: _x_squared(e, o),
        STATISTICS_SWAPPED: _g_squared,
    }
    return number(name, asks, (observed, expected), _x_squared, slips, options)


def residual_df(name: str, asks: str, rows: int, categories: int, m: int, **options: Any) -> Number:
    """The degrees of freedom of G² or X², for a table with so many `rows` and m parameters.

    >>> residual_df("df", "Its degrees of freedom.", rows=8, categories=3, m=4)
    """
    free = rows * (categories - 1)
    slips = {ALL_CELLS_FREE: rows * categories - m, PARAMETERS_NOT_SUBTRACTED: free}
    if categories > 2:
        slips[ONE_COUNT_A_ROW] = rows - m
    return count(name, asks, free - m, slips, options)


def _g_squared(observed: ArrayLike, expected: ArrayLike) -> float:
    return 2 * float(np.sum(xlogy(np.asarray(observed), np.divide(observed, expected))))


def _x_squared(observed: ArrayLike, expected: ArrayLike) -> float:
    return float(np.sum(np.subtract(observed, expected) ** 2 / np.asarray(expected)))
