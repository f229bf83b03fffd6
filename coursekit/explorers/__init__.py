"""The explorers, as `ck.explore.<name>()`. docs/explorers.md says how to write one."""

from coursekit.explorers.baseline import baseline as baseline
from coursekit.explorers.beat_the_optimiser import beat_the_optimiser as beat_the_optimiser
from coursekit.explorers.chi_squared_tail import chi_squared_tail as chi_squared_tail
from coursekit.explorers.collinearity import collinearity as collinearity
from coursekit.explorers.costs import costs as costs
from coursekit.explorers.decision_regions import decision_regions as decision_regions
from coursekit.explorers.empirical_logits import empirical_logits as empirical_logits
from coursekit.explorers.fragment import fragment as fragment
from coursekit.explorers.held_out import held_out as held_out
from coursekit.explorers.intercept_and_slope import intercept_and_slope as intercept_and_slope
from coursekit.explorers.latent_score import latent_score as latent_score
from coursekit.explorers.model import model as model
from coursekit.explorers.newton_steps import newton_steps as newton_steps
from coursekit.explorers.null_distribution import null_distribution as null_distribution
from coursekit.explorers.parallel_lines import parallel_lines as parallel_lines
from coursekit.explorers.patient import patient as patient
from coursekit.explorers.penalty import penalty as penalty
from coursekit.explorers.pick_predictors import pick_predictors as pick_predictors
from coursekit.explorers.probability_curves import probability_curves as probability_curves
from coursekit.explorers.runaway import runaway as runaway
from coursekit.explorers.selection_path import selection_path as selection_path
from coursekit.explorers.softmax import softmax as softmax
from coursekit.explorers.threshold import threshold as threshold
from coursekit.explorers.tick_the_terms import tick_the_terms as tick_the_terms
