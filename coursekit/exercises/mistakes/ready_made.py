"""Mistakes that the ready-made questions and their calculations look for, beyond the others."""

from coursekit.exercises.mistakes import Mistake

NINETY_PERCENT = Mistake(
    "A 90% interval for a 95% one",
    "That reaches 1.645 standard errors each way, which covers 90%. For 95%, use 1.96.",
)
SE_NOT_SCALED = Mistake(
    "The standard error not scaled with the slope",
    "You multiplied the slope by the size of the change, but not its standard error. Both scale.",
)
Z_UPSIDE_DOWN = Mistake("z upside down", "z is the estimate divided by its standard error.")
Z_OVER_VARIANCE = Mistake(
    "An estimate divided by its variance", "Divide by the standard error, and not by its square."
)
REDUCED_MODEL_DF = Mistake(
    "The reduced model's parameters for the degrees of freedom",
    "That is the number of parameters that the smaller model keeps. Count those that it loses.",
)
DECISION_REVERSED = Mistake(
    "A test's decision reversed",
    "It is a small p-value, or a large statistic, that counts against the null hypothesis.",
)
PENALTY_SUBTRACTED = Mistake(
    "The penalty subtracted", "The penalty is added to the deviance, so that parameters cost."
)
AIC_FOR_BIC = Mistake("AIC for BIC", "That is AIC. BIC adds log n for each parameter, not 2.")
MISSES_FOR_HITS = Mistake(
    "FNR for TPR", "That is the share of the class that is missed. TPR is the share that is found."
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
