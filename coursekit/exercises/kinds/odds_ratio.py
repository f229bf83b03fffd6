"""An odds ratio, and its interval."""

import numpy as np
import pandas as pd

from coursekit.exercises import Choice, Draw, Problem, listed
from coursekit.exercises.kinds.calculations import odds_ratios
from coursekit.exercises.kinds.common import wording
from coursekit.exercises.kinds.common.effects import effect
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.mistakes.cumulative import ODDS_FOR_ODDS_RATIO
from coursekit.exercises.mistakes.logits import ODDS_UPSIDE_DOWN, PROBABILITY_MULTIPLIED

EXACT_QUANTILE = 1.959963985
WRONG_SIDE = ODDS_UPSIDE_DOWN.saying(
    "That is for the odds of being at or below the cut. With αⱼ − xβ, exp(β) is for being above it."
)


@kind("An odds ratio and its interval")
def odds_ratio(study: Study, draw: Draw) -> Problem:
    one = effect(study, draw)
    slope, se = (wording.slope(value, one.column) for value in (one.slope, one.se))
    times = "" if one.step == 1 else f"{wording.figure(one.step)} × "
    ends = one.log_interval
    scaling = " Multiply the standard error by the same change as the slope." if times else ""
    reversed_odds = {WRONG_SIDE: 1 / one.ratio} if study.is_ordinal else {}
    # Software does not round the quantile to 1.96, and in a wide interval that shows.
    exact = one.ratio * np.exp(odds_ratios.BOTH_WAYS * EXACT_QUANTILE * one.step * one.se)
    differs = np.abs(exact - one.interval).max() > 0.0005
    return Problem(
        given=one.given,
        shown=[
            wording.model(study),
            wording.given_slope(study, one.k),
            pd.DataFrame([[slope, se]], [one.column.name], ["estimate", "standard error"]),
            wording.compare(study, one.column, one.step),
        ],
        parts=[
            odds_ratios.odds_ratio(
                "odds_ratio",
                f"The odds ratio that compares {wording.odds(study, one.k)}.",
                one.slope,
                one.step,
                mistakes=reversed_odds,
            ),
            odds_ratios.odds_ratio_interval(
                "interval",
                "Its 95% Wald interval: the lower end, and then the upper.",
                "odds_ratio",
                one.se,
                one.step,
                marks=2,
                labels=["lower", "upper"],
                also=exact if differs else None,
            ),
            Choice(
                "meaning",
                "To go from one group to the other, what do you multiply by the odds ratio?",
                "The odds, whatever they are to begin with",
                wrong={
                    "The probability, whatever it is to begin with": PROBABILITY_MULTIPLIED,
                    "The logit, whatever it is to begin with": "The slope is added to the logit. "
                    "To add to a logarithm is to multiply what it is the logarithm of.",
                    "Nothing: it is the second group's own odds": ODDS_FOR_ODDS_RATIO.saying(
                        "It is one group's odds over the other's, and tells you neither."
                    ),
                },
            ),
        ],
        hints=[
            "How far apart are the two groups' logits? exp of that is the odds ratio.",
            f"Build the interval for that gap first: 1.96 standard errors each way.{scaling}",
            "Then take exp of both ends.",
        ],
        working=[
            f"The odds ratio is exp({times}{wording.factor(slope) if times else slope}) = "
            f"{listed(one.ratio)}.",
            f"On the log scale the interval is {times}({slope} ± 1.96 × {se}), which runs from "
            f"{listed(ends[0], 4)} to {listed(ends[1], 4)}.",
            f"exp of each end gives {listed(one.interval[0])} and {listed(one.interval[1])}.",
            "The odds ratio multiplies the odds. What that does to the probability depends on "
            "where it starts.",
        ],
    )
