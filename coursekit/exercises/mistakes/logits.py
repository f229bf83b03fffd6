"""Mistakes with odds, logits and softmax, and in reading their coefficients."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from coursekit.exercises.mistakes import Mistake

Array = NDArray[np.float64]

ODDS_FOR_PROBABILITY = Mistake(
    "Odds taken for a probability",
    "Those are odds, not a probability. A probability is odds / (1 + odds).",
)
PROBABILITY_FOR_ODDS = Mistake(
    "A probability taken for odds",
    "That is a probability. Odds set the event against its opposite, not against the total: "
    "π / (1 − π).",
)
ODDS_UPSIDE_DOWN = Mistake(
    "Odds upside down",
    "That is upside down. Check what goes on top of the fraction, and the sign of its log.",
)
OTHER_EVENT = Mistake(
    "The probability of the opposite event",
    "That is the probability that it does not happen. If you used the sigmoid, it is "
    "1 / (1 + exp(−z)), with a minus sign.",
)
LOG_BASE_TEN = Mistake(
    "Logarithms to base 10",
    "That is a logarithm to base 10. Here log is always the natural one: `np.log`, or ln on a "
    "calculator.",
)
NOT_EXPONENTIATED = Mistake(
    "Left on the log scale", "That is still on the log scale. Take exp of it."
)
INTERCEPT_LEFT_OUT = Mistake("The intercept left out", "The intercept is missing from your sum.")
DUMMY_TIMES_LEVEL = Mistake(
    "A dummy multiplied by its level's code",
    "You multiplied a level's coefficient by the level's number. A dummy is 1 or 0, so its "
    "coefficient is added once, as it stands.",
)
RISK_RATIO = Mistake(
    "A ratio of probabilities for an odds ratio",
    "That is a ratio of two probabilities. An odds ratio divides one odds by another.",
)
PROBABILITY_MULTIPLIED = Mistake(
    "exp(β) applied to a probability",
    "exp(β) multiplies the odds, not the probability. Go to odds, multiply, and come back.",
)
RATIO_SCALED = Mistake(
    "An odds ratio scaled, not raised to a power",
    "You multiplied exp(β) by the size of the change. The change goes inside: exp(change × β).",
)
ONE_UNIT = Mistake(
    "One unit, not the change asked for",
    "That is for a change of one whole unit. Multiply β by the change in the question first.",
)
BASELINE_LEFT_OUT = Mistake(
    "The baseline's 1 left out of the denominator",
    "Your denominator has no 1 in it. The baseline has odds exp(0) = 1 against itself, and belongs "
    "in the sum like any other category.",
)
SEPARATE_SIGMOIDS = Mistake(
    "Each logit through its own sigmoid",
    "You put each logit through its own sigmoid. That gives a category's chance if it and the "
    "baseline were the only two. All the categories must share one denominator.",
)
ONE_AGAINST_REST = Mistake(
    "Against the rest, not against the baseline",
    "You set each category against all the others. A baseline logit sets it against the baseline "
    "alone: log(πₖ / π₁).",
)
BASELINE_CANNOT_WIN = Mistake(
    "The baseline overlooked in classifying",
    "That category has the largest of the logits listed, but the baseline competes too, with a "
    "logit of 0.",
)
SLOPE_AS_TREND = Mistake(
    "A slope's sign taken for the probability's trend",
    "A slope compares a category with the baseline only. Its odds against the baseline can rise "
    "while its probability falls, if a third category rises faster.",
)
BASELINE_MATTERS = Mistake(
    "The baseline thought to change the fit",
    "The baseline only decides how the model is written down. Every choice gives the same "
    "probabilities, and so the same predictions and likelihood.",
)
PAIR_REVERSED = Mistake(
    "A pair's logit the wrong way round",
    "That is the logit of the same pair, the other way round. log(πa / πb) is a's logit minus b's.",
)
BASELINE_UNCHANGED = Mistake(
    "The old baseline kept",
    "That is still measured against the old baseline. Subtract the new baseline's coefficients.",
)
ONE_STANDARD_ERROR = Mistake(
    "An interval of one standard error",
    "That reaches only one standard error each way. A 95% interval reaches 1.96 of them.",
)
INTERVAL_AFTER_EXP = Mistake(
    "An interval built after exponentiating",
    "The standard error belongs to β, not to exp(β). Build the interval for β, and then take exp "
    "of both ends.",
)
COVARIANCE_LEFT_OUT = Mistake(
    "The covariance left out of a difference",
    "The two estimates come from the same rows, so they are correlated. The variance of their "
    "difference is Var + Var − 2 Cov.",
)
ALL_ROWS = Mistake(
    "Fitted to all the rows",
    "That comes from the whole table. Drop the rows that the question lists, and fit again.",
)
TRUE_COUNTS = Mistake(
    "True categories counted, not predicted ones",
    "Those are the counts of the true categories. The question asks what the model predicts.",
)
LOG_FOR_LOGIT = Mistake(
    "The log of a probability for its logit",
    "That is the log of the probability itself. A logit is the log of an odds, so divide first.",
)
LOG_NOT_TAKEN = Mistake(
    "Odds for a logit", "You stopped before the logarithm. Take the natural log."
)
OTHER_CATEGORY = Mistake(
    "Another category's numbers used",
    "That is the answer for another category. Check the labels of the numbers that you used.",
)
OTHER_GROUP = Mistake(
    "The other group's numbers used", "That is for the other group. Check which one is asked about."
)
OTHER_FIT = Mistake("One fit's answer given for another's", "That comes from the other fit.")
DUMMY_LEFT_OUT = Mistake(
    "A dummy left out", "That is for the reference level. Add the coefficient of this case's own."
)
LOGIT_FOR_SLOPE = Mistake(
    "The intercept left in a slope",
    "That is the logit where x = 1, which is α + β. Subtract the logit where x = 0.",
)
LOGITS_ADDED = Mistake(
    "A pair's logits added", "You added the two. log(πa / πb) is a's logit minus b's."
)
NINETY_PER_CENT = Mistake(
    "A 90% interval",
    "That reaches 1.645 standard errors each way. A 95% interval reaches 1.96 of them.",
)
SE_FOR_ONE_UNIT = Mistake(
    "The standard error not multiplied by the step",
    "You used the standard error for one unit. Multiply it by the step too.",
)


NO_BASELINE_SHARE = Mistake(
    "The baseline's 1 left out altogether",
    "You shared everything among the other categories. The baseline has odds exp(0) = 1 against "
    "itself, and that 1 belongs in the denominator.",
)
BASELINE_NOT_LISTED = Mistake(
    "The softmax of the K − 1 logits alone",
    "That is the softmax of the K − 1 logits alone. Put the baseline's logit, 0, in front of them.",
)
SIGMOID_OF_ODDS = Mistake(
    "Odds put through the sigmoid",
    "You put the odds through the sigmoid, which takes a logit. Use odds / (1 + odds).",
)
LOGIT_FROM_ONE = Mistake(
    "A logit subtracted from 1",
    "That is how probabilities work. Turn the odds upside down, and take their log.",
)
READ_DOWN = Mistake(
    "A table read down its columns",
    "You compared the two rows. Each row's odds come from that row alone.",
)
ODDS_SUBTRACTED = Mistake(
    "Odds subtracted, not divided",
    "That is the difference between the odds. An odds ratio divides one by the other.",
)
EVERY_DUMMY = Mistake(
    "Every dummy's coefficient added",
    "Only one dummy is 1 for this case. The others are 0, and add nothing.",
)
LOGIT_SET_TO_ONE = Mistake(
    "A logit set to 1 for a tie",
    "In a tie the odds are 1, so it is their log, the logit, that is 0.",
)
LOGIT_AS_PROBABILITY = Mistake(
    "A logit used as a probability", "You used α itself for π. Take its sigmoid first."
)
COVARIANCE_ADDED = Mistake(
    "The covariance added for a difference",
    "That is for a sum. For a difference, subtract twice the covariance.",
)
COVARIANCE_ONCE = Mistake(
    "The covariance subtracted once", "The covariance comes in twice: Var + Var − 2 Cov."
)
DIVISION_REVERSED = Mistake(
    "A fraction upside down",
    "That is upside down. When you solve for x, what multiplies x goes underneath.",
)
RATIO_FROM_ONE = Mistake(
    "An odds ratio subtracted from 1",
    "That is how probabilities work. The odds of the opposite event are upside down, and so is "
    "their ratio.",
)
RELATIVE_INTERVAL = Mistake(
    "An interval made symmetric about the odds ratio",
    "Build the interval for the slope, and then take exp of both ends.",
)
ODDS_NOT_DIVIDED = ODDS_FOR_PROBABILITY.saying("Those are odds. Divide each by their total.")

# For the K probabilities, baseline first, that follow a part called `logits`.
SOFTMAX_SLIPS: dict[Mistake, Callable[[Array], Array]] = {
    BASELINE_LEFT_OUT: lambda logits: np.exp(np.r_[0, logits]) / np.exp(logits).sum(),
    NO_BASELINE_SHARE: lambda logits: np.r_[0, softmax(logits)],
    BASELINE_NOT_LISTED: lambda logits: softmax(logits),
    SEPARATE_SIGMOIDS: lambda logits: np.r_[1 - expit(logits).sum(), expit(logits)],
    ODDS_NOT_DIVIDED: lambda logits: np.exp(np.r_[0, logits]),
}
