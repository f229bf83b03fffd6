"""A course on multiclass logistic regression, and the small exact library behind it."""

from importlib import import_module
from types import ModuleType

from coursekit import data, display
from coursekit.analysis.brant import brant
from coursekit.analysis.calibration import calibration
from coursekit.analysis.classification import accuracy, class_rates, confusion, log_loss
from coursekit.analysis.collinearity import correlations, vif
from coursekit.analysis.comparison import drop1, lrt
from coursekit.analysis.contrast import contrast
from coursekit.analysis.cross_validation import cross_validate
from coursekit.analysis.curvature import curvature
from coursekit.analysis.curves import probability_curves
from coursekit.analysis.effects import marginal_effects
from coursekit.analysis.empirical import empirical_logits
from coursekit.analysis.goodness import goodness_of_fit
from coursekit.analysis.influence import influence
from coursekit.analysis.multiclass_auc import hand_till_auc, one_vs_rest
from coursekit.analysis.profile import profile_intervals
from coursekit.analysis.selection import select
from coursekit.analysis.thresholds import roc, threshold_table
from coursekit.derivations.cumulative import category_probabilities
from coursekit.derivations.likelihood_ratio import likelihood_ratio_test
from coursekit.derivations.softmax import softmax_from_logits
from coursekit.display.report import table
from coursekit.display.source import source
from coursekit.errors import CoursekitError
from coursekit.models.multinomial import logistic, multinomial
from coursekit.models.ordinal import ordinal
from coursekit.tasks import check

__all__ = [
    "CoursekitError",
    "accuracy",
    "brant",
    "calibration",
    "category_probabilities",
    "check",
    "class_rates",
    "confusion",
    "contrast",
    "correlations",
    "cross_validate",
    "curvature",
    "data",
    "display",
    "drop1",
    "empirical_logits",
    "goodness_of_fit",
    "hand_till_auc",
    "influence",
    "likelihood_ratio_test",
    "log_loss",
    "logistic",
    "lrt",
    "marginal_effects",
    "multinomial",
    "one_vs_rest",
    "ordinal",
    "probability_curves",
    "profile_intervals",
    "roc",
    "select",
    "softmax_from_logits",
    "source",
    "table",
    "threshold_table",
    "vif",
]

# These load matplotlib or ipywidgets, so they are imported on first use.
_LAZY = {"plot": "display.plot", "explore": "explorers", "exercises": "exercises"}
_ELSEWHERE = {
    ("hosmer", "hoslem"): "The test that follows Hosmer and Lemeshow's is ck.goodness_of_fit(fit).",
    (
        "nagelkerke",
        "mcfadden",
        "pseudo",
    ): 'It is in ck.table(fit, pseudo_r2="Nagelkerke").',
}


def __getattr__(name: str) -> ModuleType:
    if name not in _LAZY:
        advice = [words for start, words in _ELSEWHERE.items() if name.lower().startswith(start)]
        raise AttributeError(". ".join([f"module 'coursekit' has no attribute {name!r}", *advice]))
    return import_module(f"coursekit.{_LAZY[name]}")


def __dir__() -> list[str]:
    return [*__all__, *_LAZY]
