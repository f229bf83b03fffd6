"""The odds ratios that a reader can use, and one test for each predictor.

exp(β) is an odds ratio only if its column can move alone. So each ratio here compares two whole
rows of the design: two levels, a step, or two points on a curve, at stated values of whatever the
predictor interacts with.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from coursekit.analysis.predictors import Predictor, Setting, design_rows
from coursekit.analysis.simulation import chi_squared_fails, curves_meet
from coursekit.analysis.submodels import submodel
from coursekit.derivations.likelihood_ratio import likelihood_ratio_test
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, inference_of, joint_wald_test, sample_of, solution_of

MOST_RATIOS = 2000  # for one predictor


class Ratio(NamedTuple):
    predictor: Predictor
    value: object  # the level or point that is compared with the first; for a slope, the step
    where: tuple[tuple[str, object], ...]  # the predictors that it interacts with, and their values
    logit: int | None  # None if it holds for all of them
    estimate: float  # of its logarithm
    se: float


class TermTest(NamedTuple):
    p_value: float
    by_likelihood: bool


def ratios_of(fit: Fit, predictor: Predictor, predictors: Sequence[Predictor]) -> Iterator[Ratio]:
    solution = solution_of(fit)
    family, layout = solution.family, solution.layout
    partners = [p for p in predictors if p is not predictor and {*p.terms} & {*predictor.terms}]
    first, *others = predictor.step or predictor.settings
    count = len(others) * np.prod([len(partner.settings) for partner in partners], dtype=float)
    if count > MOST_RATIOS:
        raise CoursekitError(
            f"{predictor.name!r} would need {count:,.0f} rows, one for each value of all that it "
            f"interacts with. Leave it out with omit=, and use ck.contrast for those you need."
        )
    pairs = list(product(product(*(partner.settings for partner in partners)), others))
    after = design_rows(fit, [[*where, other] for where, other in pairs])
    before = design_rows(fit, [[*where, first] for where, _ in pairs])
    unsafe = curves_meet(fit)
    for (where, other), change in zip(pairs, after - before, strict=True):
        Z = np.tile(change @ solution.scaling.rotation, (layout.logits, 1))
        C = layout.gradients(Z, family.slope_sign * family.reported)
        estimates, errors = solution.maximum.combinations(C)
        is_shared = family.ordered and not (change[~solution.shared].any() and layout.logits > 1)
        for j in range(1 if is_shared else layout.logits):
            logit, se = None if is_shared else j, np.nan if unsafe else errors[j]
            yield Ratio(predictor, other.value, _named(partners, where), logit, estimates[j], se)


def interactions_of(predictors: Sequence[Predictor]) -> list[list[Predictor]]:
    """The sets of predictors that share a term, but for those that a larger one contains."""
    groups = _groups(predictors)
    largest = [a for a in groups if len(a) > 1 and not any(a < b for b in groups)]
    return [[predictor for predictor in predictors if predictor in group] for group in largest]


def term_test(fit: Fit, tested: Sequence[Predictor], predictors: Sequence[Predictor]) -> TermTest:
    """Of all the terms that hold all these predictors. No such test depends on an origin."""
    design, solution, inference = sample_of(fit).design, solution_of(fit), inference_of(fit)
    terms = [term for term in fit.terms if all(term in each.terms for each in tested)]
    groups = _groups(predictors)
    # Without its margins, as in g + g:x, dropping a term would test something else as well.
    margins = [group - {each} for group in groups if group >= {*tested} for each in tested]
    has_margins = all(margin in groups or not margin for margin in margins)
    has_factor = any(each.kind == "factor" for each in tested)
    if not (has_margins and (design.formula.intercept or not has_factor)):
        return TermTest(np.nan, by_likelihood=False)
    if not inference.has_standard_errors or curves_meet(fit):
        return TermTest(np.nan, by_likelihood=False)

    columns = [column for term in terms for column in design.term_columns[term]]
    logits = solution.layout.logits
    places = [(j, a) for a in columns for j in range(1 if solution.shared[a] else logits)]
    is_regular = (
        inference.has_likelihood_tests and fit.method == "ml" and not chi_squared_fails(fit)
    )
    if len(places) > 1 and is_regular and design.formula.intercept:
        deviance, n_params = submodel(fit, [term for term in fit.terms if term not in terms])
        test = likelihood_ratio_test(-deviance / 2, fit.loglik, fit.n_params - n_params)
        return TermTest(test.p_value, by_likelihood=True)
    j, a = np.transpose(places)
    C = solution.contrasts(solution.family.reported[j], a)
    return TermTest(joint_wald_test(fit, C).p_value, by_likelihood=False)


def _groups(predictors: Sequence[Predictor]) -> list[frozenset[Predictor]]:
    terms = dict.fromkeys(term for predictor in predictors for term in predictor.terms)
    groups = (frozenset(each for each in predictors if term in each.terms) for term in terms)
    return list(dict.fromkeys(groups))


def _named(
    predictors: Sequence[Predictor], settings: Sequence[Setting]
) -> tuple[tuple[str, object], ...]:
    return tuple(sorted((p.name, s.value) for p, s in zip(predictors, settings, strict=True)))
