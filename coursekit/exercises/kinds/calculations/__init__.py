"""The course's usual calculations, each as one part of a question with its usual mistakes.

Every function takes the part's name, what it asks, and then its inputs. An input is a number, or
the name of an earlier part, whose answer it then follows. Other options, such as `marks=` and
`places=`, go to the part. `mistakes=` adds to the usual ones, and replaces any of the same title.
"""

from coursekit.exercises.kinds.calculations.inference import (
    aic,
    bic,
    chi_squared_p_value,
    critical_value,
    decision,
    decision_if,
    dropped_parameters,
    likelihood_ratio,
    normal_p_value,
    parameters,
    wald_z,
)
from coursekit.exercises.kinds.calculations.odds_ratios import odds_ratio, odds_ratio_interval
from coursekit.exercises.kinds.calculations.probabilities import (
    baseline_logits,
    category_probabilities,
    cumulative_logits,
    cumulative_probabilities,
    empirical_cumulative_logits,
    likeliest,
    log_odds,
    sigmoid,
    softmax,
)
from coursekit.exercises.kinds.calculations.tables import (
    accuracy,
    against_the_rest,
    false_positive_rate,
    g_squared,
    residual_df,
    true_positive_rate,
    x_squared,
)

__all__ = [
    "accuracy",
    "against_the_rest",
    "aic",
    "baseline_logits",
    "bic",
    "category_probabilities",
    "chi_squared_p_value",
    "critical_value",
    "cumulative_logits",
    "cumulative_probabilities",
    "decision",
    "decision_if",
    "dropped_parameters",
    "empirical_cumulative_logits",
    "false_positive_rate",
    "g_squared",
    "likeliest",
    "likelihood_ratio",
    "log_odds",
    "normal_p_value",
    "odds_ratio",
    "odds_ratio_interval",
    "parameters",
    "residual_df",
    "sigmoid",
    "softmax",
    "true_positive_rate",
    "wald_z",
    "x_squared",
]
