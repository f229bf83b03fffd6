"""Mistakes with other links, other ordinal logits, and slopes that differ between the splits."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from coursekit.exercises.mistakes import Mistake, miscounts
from coursekit.exercises.mistakes.cumulative import ONE_GROUPS_ODDS, OTHER_CONVENTION, differences
from coursekit.exercises.mistakes.likelihood import (
    DUMMY_FOR_EVERY_LEVEL,
    FULL_MODEL_DF,
    ONE_COLUMN_COUNTED,
)
from coursekit.exercises.mistakes.logits import (
    BASELINE_LEFT_OUT,
    ODDS_FOR_PROBABILITY,
    ODDS_UPSIDE_DOWN,
    RATIO_SCALED,
    RISK_RATIO,
    Array,
)

WRONG_LINK = Mistake(
    "The sigmoid used with another link",
    "You used the sigmoid, which undoes only the logit. Each link has its own F.",
)
COMPLEMENT_LEFT_OUT = Mistake(
    "The complement left out of the cloglog",
    "exp(−exp(z)) is the probability of being above the split. Subtract it from 1.",
)
SLOPE_AS_ODDS_RATIO = Mistake(
    "exp(β) read as an odds ratio under another link",
    "exp(β) is an odds ratio only when the link is the logit.",
)
STEPS_NOT_CHAINED = Mistake(
    "Adjacent logits taken for baseline logits",
    "You compared every category with the lowest. An adjacent logit compares neighbours, so each "
    "step multiplies the one before it.",
)
HAZARD_FOR_PROBABILITY = Mistake(
    "A hazard taken for a category's probability",
    "A hazard is the probability of stopping, among those who reached the stage. Multiply it by "
    "the probability of reaching the stage.",
)
ONE_STAGE_PASSED = Mistake(
    "Only the previous stage counted",
    "To reach a stage, a case must go on at every earlier one, and not only at the one before.",
)
AS_CUMULATIVE = Mistake(
    "A cumulative logit for another kind",
    "That is for cumulative logits, which set all the categories up to j against the rest.",
)
AS_ADJACENT = Mistake(
    "An adjacent-category logit for another kind",
    "That is for adjacent-category logits, which set j against the next category alone.",
)
AS_CONTINUATION = Mistake(
    "A continuation-ratio logit for another kind",
    "That is for continuation-ratio logits, which set j alone against all the higher categories.",
)
XB_ADDED = OTHER_CONVENTION.saying("You added xβ. This model subtracts it.")
ONE_STEP = Mistake(
    "One step between neighbours, not all of them",
    "That is for one step between neighbours. Count the steps between these two categories.",
)
GOING_ON = Mistake(
    "The chance of going on for the hazard",
    "You have swapped h and 1 − h. The hazard h is the chance of stopping at a stage.",
)
LAST_HAZARD_LEFT = Mistake(
    "A hazard taken for a category's probability, with the rest given to the last",
    HAZARD_FOR_PROBABILITY.advice,
)
ALL_SLOPES_COUNTED = Mistake(
    "All the separate slopes counted",
    "That is the number of separate slopes. The smaller model keeps one for each column, and the "
    "test counts only the rest.",
)
ONE_SPLIT_COUNTED = Mistake(
    "Only one split counted",
    "That is one for each column. Each column gains a slope for every split but the first.",
)


def freed_df_slips(splits: int, columns: int, factor: bool = False) -> dict[Mistake, int]:
    """The mistakes in the df of giving some `columns` a slope at each of so many `splits`.

    With `factor`, the columns are one factor's dummies.

    >>> freed_df_slips(splits=4, columns=2)[ALL_SLOPES_COUNTED]
    8
    """
    slips = {
        ALL_SLOPES_COUNTED: splits * columns,
        ONE_SPLIT_COUNTED: columns,
        ONE_COLUMN_COUNTED: splits - 1,
        FULL_MODEL_DF: splits * (1 + columns),
    }
    if factor:
        slips[DUMMY_FOR_EVERY_LEVEL] = (splits - 1) * (columns + 1)
    return miscounts((splits - 1) * columns, slips)


def above(counts: Array) -> Array:
    """How much of these `counts`, lowest category first, lies above each split.

    >>> above(np.array([5, 3, 2])).tolist()
    [5, 2]
    """
    return np.cumsum(counts[::-1])[::-1][1:]


def odds_above(counts: Array) -> Array:
    """The odds of being above each split, from `counts` with the lowest category first.

    >>> odds_above(np.array([5, 3, 2])).tolist()
    [1.0, 0.25]
    """
    return above(counts) / np.cumsum(counts)[:-1]


# For the odds ratios of being above each split, from a first and a second group's counts.
SPLIT_RATIO_SLIPS: dict[Mistake, Callable[[Array, Array], Array]] = {
    ODDS_UPSIDE_DOWN.saying(
        "Those are upside down. Put those above the split on top, and the first-named group on top."
    ): lambda a, b: odds_above(b) / odds_above(a),
    RISK_RATIO: lambda a, b: (above(a) / a.sum()) / (above(b) / b.sum()),
    AS_ADJACENT.saying(
        "You compared neighbouring categories. A split sets all the categories above it against "
        "all those below."
    ): lambda a, b: (a[1:] / a[:-1]) / (b[1:] / b[:-1]),
    ONE_GROUPS_ODDS: lambda a, b: odds_above(a),
}


def cloglog_slips(cutpoints: Array, xb: float) -> dict[Mistake, object]:
    """The mistakes in P(Y ≤ j) with the cloglog link, for `cutpoints` and a linear predictor `xb`.

    >>> cloglog_slips(np.array([1.0]), xb=1.0)[WRONG_LINK].tolist()
    [0.5]
    """
    return {
        WRONG_LINK: expit(cutpoints - xb),
        COMPLEMENT_LEFT_OUT: np.exp(-np.exp(cutpoints - xb)),
        XB_ADDED: 1 - np.exp(-np.exp(cutpoints + xb)),
    }


def from_steps(steps: Array) -> Array:
    """The K probabilities, from the K − 1 `steps`: each category's odds against the one below.

    >>> from_steps(np.array([2, 0.5])).tolist()
    [0.25, 0.5, 0.25]
    """
    weights: Array = np.cumprod(np.append(1, steps))
    return weights / float(weights.sum())


# For the K probabilities that follow a part called `steps`.
STEP_SLIPS: dict[Mistake, Callable[[Array], Array]] = {
    STEPS_NOT_CHAINED: lambda steps: np.r_[1, steps] / (1 + steps.sum()),
    ODDS_UPSIDE_DOWN.saying(
        "Each logit has the lower category on top. One step up multiplies by exp(−logit)."
    ): lambda steps: from_steps(1 / steps),
    AS_CUMULATIVE: lambda steps: differences(1 / (1 + steps)),
    BASELINE_LEFT_OUT: lambda steps: np.cumprod(np.r_[1, steps]) / np.cumprod(steps).sum(),
}


def end_to_end_slips(slope: float, steps: int) -> dict[Mistake, object]:
    """The mistakes in the odds ratio of categories some `steps` apart, with an adjacent `slope`.

    >>> float(end_to_end_slips(0.0, steps=3)[ONE_STEP])
    1.0
    """
    scaled = RATIO_SCALED.saying("The steps multiply. Raise exp(β) to the power of their number.")
    return {ONE_STEP: np.exp(slope), scaled: steps * np.exp(slope)}


def hazard_slips(intercepts: Array, xb: float) -> dict[Mistake, object]:
    """The mistakes in the hazards, for these `intercepts` and the linear predictor `xb`.

    >>> hazard_slips(np.array([1.0]), xb=-1.0)[XB_ADDED].tolist()
    [0.5]
    """
    return {
        XB_ADDED: expit(intercepts + xb),
        GOING_ON: expit(xb - intercepts),
        ODDS_FOR_PROBABILITY: np.exp(intercepts - xb),
    }


def from_hazards(hazards: Array) -> Array:
    """The K probabilities, from the K − 1 `hazards` of stopping.

    >>> from_hazards(np.array([0.5, 0.5])).tolist()
    [0.5, 0.25, 0.25]
    """
    reached: Array = np.cumprod(np.append(1, 1 - hazards))
    stopping: Array = np.append(hazards, 1)
    return reached * stopping


# For the K probabilities that follow a part called `hazards`.
STAGE_SLIPS: dict[Mistake, Callable[[Array], Array]] = {
    HAZARD_FOR_PROBABILITY: lambda hazards: np.r_[hazards, 1 - hazards[-1]],
    LAST_HAZARD_LEFT: lambda hazards: np.r_[hazards, 1 - hazards.sum()],
    ONE_STAGE_PASSED: lambda hazards: np.r_[1, 1 - hazards] * np.r_[hazards, 1],
    GOING_ON: lambda hazards: from_hazards(1 - hazards),
    AS_CUMULATIVE.saying(
        "You subtracted, as for cumulative probabilities. Hazards are multiplied."
    ): lambda hazards: differences(hazards),
}
