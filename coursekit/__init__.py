"""A course on multiclass logistic regression, and the small exact library behind it."""

from importlib import import_module
from types import ModuleType

from coursekit import data, display
from coursekit.analysis.comparison import drop1, lrt
from coursekit.analysis.profile import profile_intervals
from coursekit.analysis.selection import select
from coursekit.derivations.cumulative import category_probabilities
from coursekit.derivations.likelihood_ratio import likelihood_ratio_test
from coursekit.derivations.softmax import softmax_from_logits
from coursekit.errors import CoursekitError
from coursekit.models.multinomial import logistic, multinomial
from coursekit.models.ordinal import ordinal

__all__ = [
    "CoursekitError",
    "category_probabilities",
    "data",
    "display",
    "drop1",
    "likelihood_ratio_test",
    "logistic",
    "lrt",
    "multinomial",
    "ordinal",
    "profile_intervals",
    "select",
    "softmax_from_logits",
]

# These load matplotlib or ipywidgets, so they are imported on first use.
_LAZY = {"plot": "display.plot", "explore": "explorers", "exercises": "exercises"}


def __getattr__(name: str) -> ModuleType:
    if name not in _LAZY:
        raise AttributeError(f"module 'coursekit' has no attribute {name!r}")
    return import_module(f"coursekit.{_LAZY[name]}")


def __dir__() -> list[str]:
    return [*__all__, *_LAZY]
