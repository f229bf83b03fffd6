"""The explorers, as `ck.explore.<name>()`. docs/contributing/explorers.md says how to write one."""

from coursekit.explorers.admissions.costs import costs as costs
from coursekit.explorers.admissions.intercept_and_slope import (
    intercept_and_slope as intercept_and_slope,
)
from coursekit.explorers.admissions.threshold import threshold as threshold
from coursekit.explorers.digits.digit_weights import digit_weights as digit_weights
from coursekit.explorers.glass.baseline import baseline as baseline
from coursekit.explorers.glass.beat_the_optimiser import beat_the_optimiser as beat_the_optimiser
from coursekit.explorers.glass.chi_squared_tail import chi_squared_tail as chi_squared_tail
from coursekit.explorers.glass.decision_regions import decision_regions as decision_regions
from coursekit.explorers.glass.fragment import fragment as fragment
from coursekit.explorers.glass.newton_steps import newton_steps as newton_steps
from coursekit.explorers.glass.null_distribution import null_distribution as null_distribution
from coursekit.explorers.glass.probability_curves import probability_curves as probability_curves
from coursekit.explorers.glass.shrinkage import shrinkage as shrinkage
from coursekit.explorers.glass.softmax import softmax as softmax
from coursekit.explorers.glass.tick_the_terms import tick_the_terms as tick_the_terms
from coursekit.explorers.heart.empirical_logits import empirical_logits as empirical_logits
from coursekit.explorers.heart.latent_score import latent_score as latent_score
from coursekit.explorers.heart.links import links as links
from coursekit.explorers.heart.one_case import one_case as one_case
from coursekit.explorers.heart.ordinal_logits import ordinal_logits as ordinal_logits
from coursekit.explorers.heart.parallel_lines import parallel_lines as parallel_lines
from coursekit.explorers.heart.patient import patient as patient
from coursekit.explorers.heart.penalty import penalty as penalty
from coursekit.explorers.heart.selection_path import selection_path as selection_path
from coursekit.explorers.iris.collinearity import collinearity as collinearity
from coursekit.explorers.iris.held_out import held_out as held_out
from coursekit.explorers.iris.pick_predictors import pick_predictors as pick_predictors
from coursekit.explorers.iris.runaway import runaway as runaway
from coursekit.explorers.miners.exposure_scale import exposure_scale as exposure_scale
from coursekit.explorers.model import model as model
from coursekit.explorers.voters.interaction import interaction as interaction
from coursekit.explorers.voters.near_twin import near_twin as near_twin
