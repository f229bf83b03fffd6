"""One class against the rest: which cases belong to it, and the score that each was given."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from coursekit.analysis.cases import Cases, Source, Values, cases_of, is_model, positive_code
from coursekit.analysis.labels import categories_in, line_up
from coursekit.derivations.arrays import Array, Codes, Mask, as_numbers
from coursekit.models.design.levels import Label, codes_among
from coursekit.models.design.outcome import usual_event


class Scores(NamedTuple):
    positive: Label
    is_positive: Mask
    score: Array
    w: Array
    clusters: Codes | None = None


def scores_for(cases: Cases, k: int) -> Scores:
    return Scores(cases.categories[k], cases.y == k, cases.pi[:, k], cases.w, cases.clusters)


def gives_probabilities(source: Source, second: Values) -> bool:
    """Whether every category has a probability, rather than one class a score."""
    wide = isinstance(second, pd.DataFrame | np.ndarray) and second.shape[1:] > (1,)
    return wide or is_model(source)


def scores_of(source: Source, second: Values, weights: Values, positive: Label | None) -> Scores:
    if gives_probabilities(source, second):
        cases = cases_of(source, second, weights)
        return scores_for(cases, positive_code(cases, positive))
    truth, table, w = line_up(source, second, weights, "scores")
    categories, scores = categories_in(truth), as_numbers(table, "scores")
    cases = Cases(
        categories,
        codes_among(truth, categories),
        w,
        scores,
        usual_event(categories),
        ordered=False,
    )
    k = positive_code(cases, positive)
    return Scores(categories[k], cases.y == k, scores[:, 0], w)
