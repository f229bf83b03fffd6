"""A plot for each analysis: `ck.plot.roc(fit)`, or `ck.plot.roc(ck.roc(fit, held_out))`.

Each takes `ax=` and returns its axes, and leaves matplotlib's settings as it found them.
"""

from coursekit.display.plot.assumptions import brant, empirical_logits
from coursekit.display.plot.checking import goodness_of_fit, influence
from coursekit.display.plot.curves import probability_curves
from coursekit.display.plot.intervals import marginal_effects, odds_ratios, profile_intervals
from coursekit.display.plot.judging import (
    calibration,
    cross_validation,
    one_vs_rest,
    roc,
    threshold_table,
)
from coursekit.display.plot.path import path
from coursekit.display.plot.regions import decision_regions
from coursekit.display.plot.squares import class_rates, confusion, correlations
from coursekit.display.plot.terms import drop1, selection, vif

__all__ = [
    "brant",
    "calibration",
    "class_rates",
    "confusion",
    "correlations",
    "cross_validation",
    "decision_regions",
    "drop1",
    "empirical_logits",
    "goodness_of_fit",
    "influence",
    "marginal_effects",
    "odds_ratios",
    "one_vs_rest",
    "path",
    "probability_curves",
    "profile_intervals",
    "roc",
    "selection",
    "threshold_table",
    "vif",
]
