"""Mistakes in choosing and checking a model, and in carrying one between tools."""

from coursekit.exercises.mistakes import Mistake

CUTPOINTS_NOT_COUNTED = Mistake(
    "Cutpoints not counted", "The cutpoints are estimated too, so they count as parameters."
)
PENALTY_HALVED = Mistake(
    "AIC's penalty halved", "AIC adds 2 for each parameter, not 1: AIC = D + 2m."
)
LOGLIK_FOR_DEVIANCE = Mistake(
    "The log-likelihood used for the deviance",
    "The criteria start from the deviance, D = −2ℓ, and not from ℓ or −ℓ.",
)
PENALTY_IGNORED = Mistake(
    "The lowest deviance chosen",
    "That one has the lowest deviance, but it takes more parameters to get there. Add the penalty "
    "before you compare.",
)
ROWS_NOT_FIXED = Mistake(
    "Models compared on different rows",
    "Deviances, AICs and BICs are sums over rows, so they can be compared only on the same rows. "
    "Keep only the rows with no missing value, and fit again.",
)
REJECTED_SO_USELESS = Mistake(
    "A rejected assumption taken to make the model useless",
    "With enough rows, a test detects even a very small departure. Look at how far apart the "
    "slopes are before you abandon the model.",
)
HUGE_SE_AS_NO_EFFECT = Mistake(
    "Separation read as no effect",
    "A huge estimate with an even larger standard error is a sign of separation. These data put no "
    "limit on the size of the effect, and Wald's test does not work.",
)
TOUCHING_MISSED = Mistake(
    "Quasi-complete separation missed",
    "Groups that only touch, at one value of x, are still separated: the estimate of the slope "
    "still grows without limit.",
)
ONE_DIRECTION = Mistake(
    "Separation looked for in one direction",
    "The events may lie below the other cases, as well as above them.",
)
R_NOT_SQUARED = Mistake("r used for R² in a VIF", "Square the correlation: VIF = 1 / (1 − r²).")
HALF_FOR_ONE_CELL = Mistake(
    "A half added to the empty cell alone",
    "Firth's method adds a half to all four cells of this table, not only to the empty one.",
)
ROWS_TAKEN_AS_LOGITS = Mistake(
    "scikit-learn's rows taken for baseline logits",
    "scikit-learn gives every class a row, and none is a baseline. Subtract the baseline's row to "
    "get R's kind of coefficient.",
)
INCREMENTS_AS_CUTPOINTS = Mistake(
    "statsmodels' thresholds taken for cutpoints",
    "Only the first is a cutpoint. Each of the others is the log of the step up from the cutpoint "
    "before.",
)
INCREMENTS_NOT_EXPONENTIATED = Mistake(
    "Log steps added without exp", "The steps are on the log scale. Take exp of each, then add."
)
ALPHABETICAL_ORDER = Mistake(
    "An outcome in alphabetical order",
    "That is the fit with the categories in alphabetical order. Give their real order, lowest "
    "first.",
)
WEIGHTS_IGNORED = Mistake(
    "Frequencies ignored",
    "You counted each line of the table once. A line stands for as many people as its count: "
    "name that column in `weights=`.",
)
LEVEL_READ_AS_MISSING = Mistake(
    "The level None read as missing",
    "`None` is an answer here, and not a missing value. A reader that drops it loses a whole "
    "category.",
)
CAUSE_CLAIMED = Mistake(
    "An association reported as a cause",
    "Nobody was assigned to a group, so the groups may differ in other ways. The model shows an "
    "association.",
)
PENALTY_SUBTRACTED = Mistake(
    "The penalty subtracted",
    "The penalty is added to the deviance, so that it makes a model worse.",
)
WRONG_END = Mistake(
    "The wrong end of a ranking chosen",
    "That one is at the other end. Ask whether a high value is the good one here, or a low value.",
)
AIC_FOR_BIC = Mistake("AIC for BIC", "That is AIC. BIC adds log n for each parameter, not 2.")
TWO_KEPT_IN_BIC = Mistake(
    "AIC's 2 kept in BIC", "log n takes the place of AIC's 2: BIC = D + m log n."
)
VIF_NOT_INVERTED = Mistake("1 − R² not inverted", "That is 1 − R². The VIF is 1 over it.")
FIRST_EXPONENTIATED = Mistake(
    "The first threshold exponentiated too",
    "The first threshold is the first cutpoint as it stands. Only the later ones are logs.",
)
