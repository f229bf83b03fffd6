"""Mistakes with cumulative logits."""

import numpy as np

from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.mistakes.logits import Array

CUMULATIVE_FOR_CATEGORY = Mistake(
    "A cumulative probability for a category's",
    "Those are cumulative: P(Y ≤ j). A category's own probability is P(Y ≤ j) − P(Y ≤ j − 1).",
)
CATEGORY_FOR_CUMULATIVE = Mistake(
    "A category's probability for a cumulative one",
    "You used each category on its own. P(Y ≤ j) includes category j and all those below it.",
)
OTHER_CONVENTION = Mistake(
    "An ordinal slope read in the other convention",
    "You added xβ. In this model logit P(Y ≤ j) = αⱼ − xβ, so it is subtracted.",
)
UPPER_TAIL = Mistake(
    "P(Y > j) for P(Y ≤ j)", "That is for Y > j. The cumulative probability is for Y ≤ j."
)
BOUNDARY_OFF_BY_ONE = Mistake(
    "The neighbouring cutpoint used",
    "You used the cutpoint next to the right one. Check on which side of the cut the category "
    "itself falls.",
)
LOGITS_SUBTRACTED = Mistake(
    "Logits subtracted before the sigmoid",
    "You subtracted the logits and then took the sigmoid. Turn each into a probability first, and "
    "subtract those.",
)
ODDS_FOR_ODDS_RATIO = Mistake(
    "Odds called an odds ratio",
    "P(Y ≤ j) / P(Y > j) is an odds, for one kind of patient. An odds ratio compares the odds of "
    "two kinds.",
)
GAPS_IGNORED = Mistake(
    "Dropped rows miscounted",
    "That is the whole table. A row with a missing value in one of the model's columns is left "
    "out.",
)
LOWER_TAIL = Mistake(
    "“At most” for “at least”", "That counts from the bottom. “At least” counts from the top."
)
LOGIT_FOR_PROBABILITY = Mistake(
    "A logit given for a probability", "You stopped at the logit. Take its sigmoid."
)
LAST_LEFT_OUT = Mistake(
    "The K − 1 cumulative probabilities for the K categories'",
    "Those are the cumulative probabilities. Subtract each from the next, and end with 1 minus the "
    "last, so that every category has its own.",
)
NOISE_LEFT_OUT = Mistake(
    "The noise left out of the latent variable", "That is where xβ alone falls. Y* is xβ + ε."
)
NOISE_SUBTRACTED = Mistake("The noise subtracted", "That is where xβ − ε falls. Y* is xβ + ε.")
NOISE_KEPT = Mistake(
    "A known noise used for a probability",
    "You added ε to xβ. Here it is unknown, and the sigmoid allows for all its values.",
)
EVERY_GAP_DROPPED = Mistake(
    "Rows dropped for a column that the model does not use",
    "You dropped every patient with a missing value anywhere. Only the model's columns count.",
)
ONE_GROUPS_ODDS = ODDS_FOR_ODDS_RATIO.saying(
    "That is one group's odds. An odds ratio divides it by the other group's."
)


def differences(cumulative: Array) -> Array:
    """The K categories' probabilities, from the K − 1 `cumulative` ones.

    >>> differences(np.array([0.25, 0.75])).tolist()
    [0.25, 0.5, 0.25]
    """
    return np.diff(cumulative, prepend=0, append=1)
