"""The explorers, as `ck.explore.<name>()`. docs/explorers.md says how to write one."""

from coursekit.explorers.baseline import baseline as baseline
from coursekit.explorers.beat_the_optimiser import beat_the_optimiser as beat_the_optimiser
from coursekit.explorers.decision_regions import decision_regions as decision_regions
from coursekit.explorers.fragment import fragment as fragment
from coursekit.explorers.intercept_and_slope import intercept_and_slope as intercept_and_slope
from coursekit.explorers.newton_steps import newton_steps as newton_steps
from coursekit.explorers.probability_curves import probability_curves as probability_curves
from coursekit.explorers.softmax import softmax as softmax
