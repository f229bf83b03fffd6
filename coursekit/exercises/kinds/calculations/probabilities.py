"""From counts to logits, and from logits to probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from coursekit.derivations.arrays import Array
from coursekit.exercises import Label, Mistake, Number
from coursekit.exercises.kinds.calculations.inputs import (
    Formula,
    Input,
    applied,
    number,
    with_mistakes,
)
from coursekit.exercises.mistakes.cumulative import (
    CATEGORY_FOR_CUMULATIVE,
    CUMULATIVE_FOR_CATEGORY,
    LAST_LEFT_OUT,
    LOGIT_FOR_PROBABILITY,
    OTHER_CONVENTION,
    UPPER_TAIL,
    differences,
)
from coursekit.exercises.mistakes.logits import (
    LOG_BASE_TEN,
    LOG_FOR_LOGIT,
    LOG_NOT_TAKEN,
    ODDS_FOR_PROBABILITY,
    ODDS_UPSIDE_DOWN,
    ONE_AGAINST_REST,
    OTHER_EVENT,
    SOFTMAX_SLIPS,
)

PROBABILITY = {"between": (0, 1)}


def log_odds(name: str, asks: str, odds: Input, **options: Any) -> Number:
    """The natural log of some odds, or of an odds ratio.

    >>> log_odds("slope", "The slope, β.", "odds_ratio", places=2)
    """
    slips: dict[Mistake, Formula] = {
        LOG_NOT_TAKEN: lambda odds: odds,
        LOG_BASE_TEN: np.log10,
        ODDS_UPSIDE_DOWN: lambda odds: -np.log(odds),
    }
    return number(name, asks, (odds,), np.log, slips, options)


def baseline_logits(name: str, asks: str, counts: Input, **options: Any) -> Number:
    """log(πₖ / π₁) for each later category, from counts or shares that start with the baseline's.

    >>> baseline_logits("logits", "The two logits.", [40, 25, 35])
    """
    slips: dict[Mistake, Formula] = {
        LOG_BASE_TEN: lambda n: np.log10(n[1:] / n[0]).squeeze(),
        LOG_FOR_LOGIT: lambda n: np.log(n[1:] / n.sum()).squeeze(),
        LOG_NOT_TAKEN: lambda n: (n[1:] / n[0]).squeeze(),
        ODDS_UPSIDE_DOWN: lambda n: np.log(n[0] / n[1:]).squeeze(),
    }
    if np.size(counts) != 2:
        slips[ONE_AGAINST_REST] = lambda n: special.logit(n[1:] / n.sum())
    return number(name, asks, (counts,), lambda n: np.log(n[1:] / n[0]).squeeze(), slips, options)


def empirical_cumulative_logits(name: str, asks: str, counts: Input, **options: Any) -> Number:
    """logit P(Y ≤ j) for every category but the last, from counts or shares, lowest first.

    >>> empirical_cumulative_logits("logits", "The two cumulative logits.", [40, 25, 35])
    """

    def gamma(n: Array) -> Array:
        return np.asarray(np.cumsum(n)[:-1] / n.sum())

    slips: dict[Mistake, Formula] = {
        CATEGORY_FOR_CUMULATIVE: lambda n: special.logit(n[:-1] / n.sum()),
        UPPER_TAIL: lambda n: -special.logit(gamma(n)),
        LOG_BASE_TEN: lambda n: special.logit(gamma(n)) / np.log(10),
        LOG_FOR_LOGIT: lambda n: np.log(gamma(n)),
        LOG_NOT_TAKEN: lambda n: gamma(n) / (1 - gamma(n)),
    }
    return number(name, asks, (counts,), lambda n: special.logit(gamma(n)), slips, options)


def sigmoid(name: str, asks: str, logit: Input, **options: Any) -> Number:
    """The probability of an event, from its logit.

    >>> sigmoid("probability", "Their probability of admission.", "logit")
    """
    slips: dict[Mistake, Formula] = {
        ODDS_FOR_PROBABILITY: np.exp,
        OTHER_EVENT: lambda z: special.expit(-z),
    }
    return number(name, asks, (logit,), special.expit, slips, PROBABILITY | options)


def softmax(name: str, asks: str, logits: Input, **options: Any) -> Number:
    """All K probabilities, the baseline's first, from the K − 1 baseline logits.

    >>> softmax("probabilities", "π₁, π₂ and π₃.", "logits", marks=2)
    """
    return number(name, asks, (logits,), _with_baseline, SOFTMAX_SLIPS, PROBABILITY | options)


def likeliest(
    name: str, asks: str, probabilities: Input, among: Sequence[object], **options: Any
) -> Label:
    """The category, of those in `among`, that has the largest probability.

    >>> likeliest("predicted", "The predicted type.", "probabilities", among=[1, 2, 7])
    """
    answer = applied(lambda pi: among[int(np.argmax(pi))], probabilities)
    return Label(name, asks, answer, among=among, **with_mistakes({}, options))


def cumulative_logits(
    name: str, asks: str, cutpoints: Input, x_beta: Input, **options: Any
) -> Number:
    """αⱼ − xβ for each cutpoint.

    >>> cumulative_logits("logits", "The cumulative logits.", [-0.4, 1.2], "x_beta")
    """
    return number(name, asks, (cutpoints, x_beta), np.subtract, {OTHER_CONVENTION: np.add}, options)


def cumulative_probabilities(name: str, asks: str, logits: Input, **options: Any) -> Number:
    """P(Y ≤ j), from the cumulative logits.

    >>> cumulative_probabilities("cumulative", "The cumulative probabilities.", "logits")
    """
    slips: dict[Mistake, Formula] = {
        UPPER_TAIL: lambda z: special.expit(-z),
        ODDS_FOR_PROBABILITY: np.exp,
        LOGIT_FOR_PROBABILITY: lambda z: z,
    }
    return number(name, asks, (logits,), special.expit, slips, PROBABILITY | options)


def category_probabilities(name: str, asks: str, cumulative: Input, **options: Any) -> Number:
    """All K probabilities, lowest category first, from the K − 1 cumulative ones.

    >>> category_probabilities("probabilities", "Each grade's probability.", "cumulative")
    """
    slips: dict[Mistake, Formula] = {
        CUMULATIVE_FOR_CATEGORY: lambda gamma: np.r_[gamma, 1],
        LAST_LEFT_OUT: lambda gamma: gamma,
    }
    return number(name, asks, (cumulative,), differences, slips, PROBABILITY | options)


def _with_baseline(logits: Array) -> Array:
    return np.asarray(special.softmax(np.r_[0, logits]))
