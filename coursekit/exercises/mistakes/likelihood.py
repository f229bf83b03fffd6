"""Mistakes with likelihoods, Newton's method and tests."""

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
    "That step goes downhill. The score points uphill and the information is positive, so add "
    "U / I.",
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
    "You counted coefficients for every category. The baseline has none: there are K − 1 logits.",
)
INTERCEPTS_NOT_COUNTED = Mistake(
    "Intercepts not counted", "Each logit has an intercept too, and those are parameters."
)
PREDICTORS_FOR_PARAMETERS = Mistake(
    "Predictors counted, not parameters",
    "You counted predictors. Count parameters: each predictor has a slope in every logit.",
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
FACTOR_TWO_LOST = Mistake(
    "The factor 2 lost",
    "That is half of it. G² is twice the difference between the log-likelihoods.",
)
DEVIANCES_DOUBLED = Mistake(
    "Deviances doubled",
    "That is twice too large. A deviance is already −2ℓ, so G² is the plain difference.",
)
AIC_FOR_DEVIANCE = Mistake(
    "AIC used for the deviance",
    "You used the AICs, which include a penalty of 2 for each parameter. The test compares "
    "deviances.",
)
WRONG_TAIL = Mistake(
    "The wrong tail",
    "That is the area to the left. Large statistics are the evidence against the null hypothesis, "
    "so p is the area to the right: `sf`, not `cdf`.",
)
ONE_TAIL = Mistake(
    "One tail of a two-sided test",
    "That is one tail. A z as far out on the other side would count too, so double it.",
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
