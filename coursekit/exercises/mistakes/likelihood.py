"""Mistakes with likelihoods, Newton's method and tests."""

from collections.abc import Callable

import numpy as np
from scipy.special import chdtrc, chdtri, gammaln, xlogy

from coursekit.exercises.mistakes import Mistake

LARGEST_PROBABILITY = Mistake(
    "The predicted category's probability in the likelihood",
    "You took each row's largest probability. The likelihood takes the probability of the "
    "category that was observed, however unlikely the model thought it.",
)
PROBABILITIES_ADDED = Mistake(
    "Probabilities added, not multiplied",
    "You added the probabilities. Those of independent rows multiply; it is their logs that add.",
)
MEAN_FOR_SUM = Mistake(
    "A mean for a sum", "That is the average over the rows. The log-likelihood is their sum."
)
STEP_DOWNHILL = Mistake(
    "Newton's step taken downhill",
    "That step lowers the log-likelihood. The score is its gradient, and the information is "
    "positive, so add U / I.",
)
STEP_WITHOUT_INFORMATION = Mistake(
    "Newton's step without the information",
    "You stepped by the score alone. Newton's method divides it by the information.",
)
VARIANCE_FOR_SE = Mistake(
    "A variance for a standard error", "That is the variance. Take its square root."
)
INFORMATION_NOT_INVERTED = Mistake(
    "The information not inverted",
    "More information means a smaller standard error. Invert it before you take the square root.",
)
DIAGONAL_INVERTED = Mistake(
    "The information inverted entry by entry",
    "You inverted the diagonal entries one by one, as if the other parameter were known. Invert "
    "the whole matrix, and then take its diagonal.",
)
ALL_CATEGORIES_COUNTED = Mistake(
    "K logits counted, not K − 1",
    "That counts coefficients for every category. The baseline has none: there are K − 1 logits.",
)
INTERCEPTS_NOT_COUNTED = Mistake(
    "Intercepts not counted", "Each logit has an intercept too, and those are parameters."
)
PREDICTORS_FOR_PARAMETERS = Mistake(
    "Predictors counted, not parameters",
    "That counts predictors. Count parameters: each predictor has a slope in every logit.",
)
FACTOR_AS_ONE = Mistake(
    "A factor counted as one column",
    "A factor is not one column. It has a dummy for every level but the first, each with its own "
    "coefficients.",
)
FULL_MODEL_DF = Mistake(
    "The full model's parameters for the degrees of freedom",
    "That is the full model's number of parameters. The test counts only those that the reduced "
    "model sets to 0.",
)
STATISTICS_SWAPPED = Mistake(
    "G² and X² confused", "That is the other statistic. G² uses logs, and X² uses squares."
)
FACTOR_TWO_LOST = Mistake(
    "The factor 2 lost",
    "That is half of it. G² is twice the difference between the log-likelihoods, or the whole "
    "difference between the deviances.",
)
DEVIANCES_DOUBLED = Mistake(
    "Deviances doubled",
    "That is twice too large. A deviance already has the factor 2 in it, so G² is the plain "
    "difference between two deviances.",
)
AIC_FOR_DEVIANCE = Mistake(
    "AIC used for the deviance",
    "You used the AICs, which include a penalty of 2 for each parameter. The test compares "
    "deviances.",
)
WRONG_TAIL = Mistake(
    "The wrong tail",
    "That matches the area to the left of the statistic. Large statistics are the evidence, so p "
    "is the area to the right. In code it is `chi2.sf(statistic, df)`: check that you have `sf`, "
    "and that the statistic comes first.",
)
ONE_TAIL = Mistake(
    "One tail of a two-sided test",
    "That is one tail. A z as far from 0 on the other side would count too, so double it.",
)
P_OF_THE_NULL = Mistake(
    "p read as the probability of the null hypothesis",
    "A p-value is worked out by assuming the null hypothesis, so it cannot be the probability "
    "that the hypothesis is true.",
)
NULL_PROVED = Mistake(
    "A large p taken as proof of no effect",
    "Failing to reject is not proof. An effect may be there, and this sample too small to show it.",
)
COUNTS_LEFT_OUT = Mistake(
    "Each category counted once in the likelihood",
    "You took each category's log-probability once. It comes in once for every row that is in "
    "that category.",
)
ONE_LOGIT_COUNTED = Mistake(
    "Only one logit counted",
    "That is the count for one logit. There are K − 1 logits, each with coefficients of its own.",
)
DUMMY_FOR_EVERY_LEVEL = Mistake(
    "A dummy counted for every level",
    "That counts a dummy for every level of the factor. Its first level has none.",
)
P_DOUBLED = Mistake(
    "A χ² p-value doubled",
    "That is twice the p-value. The right tail of χ² already counts departures in every "
    "direction, so it is not doubled.",
)
DENSITY_FOR_TAIL = Mistake(
    "A density for a tail area",
    "That is the height of the χ² curve at the statistic. p is the area to its right: `sf`, not "
    "`pdf`.",
)
MODELS_REVERSED = Mistake(
    "The two models subtracted the wrong way round",
    "You subtracted the wrong way round. The larger model always fits at least as well, so G² is "
    "never negative.",
)
SMALLER_MODEL_DF = Mistake(
    "The smaller model's parameters for the degrees of freedom",
    "That is the smaller model's number of parameters. The test counts those that it lacks.",
)
ONE_COLUMN_COUNTED = Mistake(
    "Only one column counted",
    "That is the count for one column of the design. The test involves more than one.",
)
LEVELS_COUNTED = Mistake(
    "A factor's levels counted, not its coefficients",
    "That is the number of levels. Count their dummies, in every logit.",
)
ARGUMENTS_SWAPPED = Mistake(
    "The statistic and its df swapped",
    "That is `chi2.sf(df, statistic)`. The statistic comes first, and its df second.",
)
MIDDLE_AREA = Mistake(
    "The area between the tails", "That is the area between −z and z. p is the area outside them."
)
Z_UPSIDE_DOWN = Mistake(
    "Wald's z upside down", "That is the standard error over the estimate. Turn it over."
)
Z_OVER_VARIANCE = Mistake(
    "A variance used in place of a standard error",
    "You divided by the variance. Divide by the standard error, which is its square root.",
)
LIKELIHOOD_FOR_LOG = Mistake(
    "The likelihood for its log", "That is the likelihood itself. The question asks for its log."
)
DECISION_REVERSED = Mistake(
    "The decision reversed",
    "The numbers lead to the other decision. Reject the null hypothesis when p is below the "
    "significance level, which is when the size of the statistic is above its critical value.",
)
LEVEL_HALVED = Mistake(
    "The significance level halved for χ²",
    "That leaves 2.5% to its right. A χ² test puts the whole 5% in that one tail.",
)
AT_THE_SAMPLE = Mistake(
    "The information at the sample's proportion",
    "You used y / n for π. Use π = σ(α) at the starting value.",
)
START_LEFT_OUT = Mistake(
    "The start left out of Newton's step", "That is the step. Add it to the starting value."
)
MAXIMUM_GIVEN = Mistake(
    "The maximum given for one step",
    "That is the maximum, which takes several steps. One step is U / I.",
)
WALD_FOR_LRT = Mistake(
    "Wald statistics summed for G²",
    "You added the squares of the two z's. G² needs a second fit, without the predictor.",
)
OBSERVED_IN_SE = Mistake(
    "The observed proportion in the standard error",
    "The test assumes that the model is right, so the standard error uses the predicted π.",
)


def upper_tail(statistic: float, df: float) -> float:
    """`chi2.sf`, which gives 1 for a negative statistic, without importing scipy.stats."""
    return float(chdtrc(df, max(statistic, 0)))


def _density(statistic: float, df: float) -> float:
    half = df / 2
    return float(np.exp(xlogy(half - 1, statistic / 2) - statistic / 2 - gammaln(half)) / 2)


# For a p-value that follows parts called `statistic` and `df`.
TAIL_SLIPS: dict[Mistake, Callable[[float, float], float]] = {
    WRONG_TAIL: lambda statistic, df: 1 - upper_tail(statistic, df),
    P_DOUBLED: lambda statistic, df: 2 * upper_tail(statistic, df),
    DENSITY_FOR_TAIL: _density,
}


def swapped_tail(statistic: float, df: float) -> float:
    """`chi2.sf(df, statistic)`; or NaN where that is the wrong tail, whose advice covers both.

    >>> round(swapped_tail(4, df=2), 3)
    0.736
    """
    swapped = float(chdtrc(statistic, df))
    return np.nan if abs(swapped - (1 - upper_tail(statistic, df))) < 0.001 else swapped


# Apart from those above, since it is so often near the wrong tail that few draws would be fair.
SWAPPED_TAIL = {ARGUMENTS_SWAPPED: swapped_tail}


def exceeds_critical(statistic: float, df: float) -> bool:
    """Whether a `statistic` is beyond the 5% critical value of χ² on `df` degrees of freedom.

    >>> exceeds_critical(4.0, df=1)
    True
    """
    return bool(statistic > chdtri(df, 0.05))
