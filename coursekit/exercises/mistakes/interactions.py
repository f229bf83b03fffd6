"""Mistakes in reading an interaction."""

import numpy as np

from coursekit.exercises.mistakes import Mistake

MAIN_EFFECT_ALONE = Mistake(
    "A main effect read without its interaction",
    "A main effect applies only where the other predictor is 0. Add the interaction's part.",
)
INTERACTION_ALONE = Mistake(
    "An interaction read without its main effect",
    "The interaction gives only a difference from the main effect. Add the main effect to it.",
)
PRODUCT_WITHOUT_X = Mistake(
    "An interaction not multiplied by the predictor",
    "The interaction's column is the dummy times the number. Multiply its coefficient by that "
    "number's value.",
)
COEFFICIENT_ALONE = Mistake(
    "The interaction's coefficient alone",
    "That is exp of the interaction's coefficient, which is a ratio of two odds ratios. Multiply "
    "the coefficient by the number's value, and add the dummy's main effect.",
)
BOTH_MAIN_EFFECTS = Mistake(
    "The other main effect added to a slope",
    "The dummy's own coefficient moves the line up or down. It is no part of the slope.",
)


def dummy_ratio_slips(main: float, interaction: float, at: float) -> dict[Mistake, object]:
    """The mistakes in a dummy's odds ratio, where the number that it interacts with is `at`.

    `main` is the dummy's coefficient, and `interaction` is that of the product.

    >>> float(dummy_ratio_slips(0.0, 0.5, at=3)[MAIN_EFFECT_ALONE])
    1.0
    """
    return {
        MAIN_EFFECT_ALONE: np.exp(main),
        INTERACTION_ALONE: np.exp(at * interaction),
        COEFFICIENT_ALONE: np.exp(interaction),
        PRODUCT_WITHOUT_X: np.exp(main + interaction),
    }
