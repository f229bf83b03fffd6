"""Mistakes with expected counts, residuals and tests of fit."""

from coursekit.exercises.mistakes import Mistake

PROBABILITIES_FOR_COUNTS = Mistake(
    "Probabilities given for expected counts",
    "Those are the probabilities. Multiply each by the number of cases in its group.",
)
EQUAL_CATEGORIES = Mistake(
    "Every category given the same probability",
    "The model gives the two groups the same probabilities, but the categories can differ. "
    "Estimate their probabilities from the column totals.",
)
DIVIDED_BY_OBSERVED = Mistake(
    "X² divided by the observed counts", "Divide each squared difference by E, and not by O."
)
ALL_CELLS_FREE = Mistake(
    "Every cell counted as free",
    "A row's counts add up to its total, so each row has K − 1 free counts, and not K.",
)
ONE_COUNT_A_ROW = Mistake(
    "One free count for each row", "That holds for two categories. Each row has K − 1 free counts."
)
PARAMETERS_NOT_SUBTRACTED = Mistake(
    "The model's parameters not subtracted",
    "That is the saturated model's number of parameters. Subtract the fitted model's.",
)
ORDINAL_PARAMETERS = Mistake(
    "A multinomial model given shared slopes",
    "That is for proportional odds. A multinomial model has its own slopes in each logit.",
)
EVENTS_ONLY = Mistake(
    "Only the events in the likelihood",
    "That is the sum over the events. Each of the other cases adds log(1 − π) to ℓ.",
)
RESIDUAL_OVER_EXPECTED = Mistake(
    "A residual divided by E, not its square root",
    "You divided by E. The Pearson residual is (O − E) / √E.",
)
RESIDUAL_OVER_OBSERVED = Mistake(
    "A residual scaled by the observed counts", "Divide by the square root of E, and not of O."
)
ONE_ROW_SUMMED = Mistake(
    "Only one row's cells summed",
    "That is one row's part. The sum is over every cell of the table.",
)
INDEPENDENCE_DF = Mistake(
    "The df of a test of independence",
    "That is (rows − 1)(K − 1), which is for a model with no slopes. Subtract the slopes too.",
)
SLOPE_FOR_EACH_SPLIT = Mistake(
    "A slope counted for each split",
    "That gives each split slopes of its own. With proportional odds, the splits share them.",
)
MEAN_FOR_VARIANCE = Mistake(
    "A count's mean taken for its variance",
    "That is the mean, nπ. The variance of a binomial count is nπ(1 − π).",
)
SD_FOR_VARIANCE = Mistake(
    "A standard deviation for a variance", "That is the standard deviation. Do not take the root."
)
CASES_DEVIANCE = Mistake(
    "−2ℓ of the cases taken for G²",
    "That is −2ℓ of the single cases. For G², subtract the saturated model's −2ℓ from it.",
)
DEVIANCE_KINDS_MIXED = Mistake(
    "G² and −2ℓ subtracted from each other",
    "You used G² for one model and −2ℓ for the other. Use the same kind for both.",
)
RESIDUAL_NOT_ROOTED = Mistake(
    "A residual divided by a variance", "Divide O − E by the square root of that number."
)
FIT_NOT_ALLOWED_FOR = Mistake(
    "The variance of E left out",
    "E was fitted to these counts, so O − E varies less than O. Subtract Var(E) under the root.",
)
VARIANCES_ADDED = Mistake(
    "The variance of E added",
    "Variances add for independent quantities. But E moves with O, so here Var(E) is subtracted.",
)
SQUARED_RESIDUAL = Mistake(
    "A term of X² for a residual",
    "That is the cell's part of X². The residual is its square root, with the sign of O − E.",
)
