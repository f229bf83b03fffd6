"""Ready-made questions for any data and model. In a key, each is one line.

>>> votes = kinds.study(ck.multinomial("party ~ age + degree", ck.data.voters()))
>>> prediction = kinds.predict(votes, marks=5)
"""

from coursekit.exercises.kinds.aic_and_bic import aic_and_bic
from coursekit.exercises.kinds.change_baseline import change_baseline
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.kinds.common.summarise import study
from coursekit.exercises.kinds.confusion_matrix import confusion_matrix
from coursekit.exercises.kinds.cumulative_to_categories import cumulative_to_categories
from coursekit.exercises.kinds.fit_in_code import fit_in_code
from coursekit.exercises.kinds.goodness_of_fit import goodness_of_fit
from coursekit.exercises.kinds.interpret import interpret
from coursekit.exercises.kinds.likelihood_ratio_test import likelihood_ratio_test
from coursekit.exercises.kinds.logits_from_table import logits_from_table
from coursekit.exercises.kinds.odds_ratio import odds_ratio
from coursekit.exercises.kinds.predict import predict
from coursekit.exercises.kinds.wald_test import wald_test
from coursekit.exercises.kinds.write_the_model import write_the_model

# In the order of the course, by the names that a homework file uses. No name may change.
KINDS = {
    "logits_from_table": logits_from_table,
    "write_the_model": write_the_model,
    "predict": predict,
    "cumulative_to_categories": cumulative_to_categories,
    "odds_ratio": odds_ratio,
    "interpret": interpret,
    "change_baseline": change_baseline,
    "wald_test": wald_test,
    "likelihood_ratio_test": likelihood_ratio_test,
    "aic_and_bic": aic_and_bic,
    "confusion_matrix": confusion_matrix,
    "goodness_of_fit": goodness_of_fit,
    "fit_in_code": fit_in_code,
}

__all__ = [
    "KINDS",
    "Study",
    "aic_and_bic",
    "change_baseline",
    "confusion_matrix",
    "cumulative_to_categories",
    "fit_in_code",
    "goodness_of_fit",
    "interpret",
    "likelihood_ratio_test",
    "logits_from_table",
    "odds_ratio",
    "predict",
    "study",
    "wald_test",
    "write_the_model",
]
