"""A prediction, worked by hand from a printout."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from coursekit.derivations.arrays import Array
from coursekit.exercises import Draw, Mistake, Number, Problem, listed, summed
from coursekit.exercises.kinds.calculations import probabilities
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.samples import Estimates
from coursekit.exercises.kinds.common.study import Case, Study
from coursekit.exercises.kinds.common.wording import labels, quoted
from coursekit.exercises.mistakes.logits import (
    BASELINE_CANNOT_WIN,
    DUMMY_LEFT_OUT,
    INTERCEPT_LEFT_OUT,
)
from coursekit.exercises.parts.part import Part

CUTPOINT_IN_X_BETA = Mistake("A cutpoint added to xβ", "xβ has no cutpoint or intercept in it.")


class Steps(NamedTuple):
    parts: Sequence[Part]
    hints: list[str]
    working: list[str]


@kind("Predict by hand")
def predict(study: Study, draw: Draw) -> Problem:
    samples.require_small_table(study)
    fit = samples.estimates(study, draw)
    likeliest = draw.choice(_ever_likeliest(study))  # So that no one category is a good guess.
    case = draw.choice(case for case in study.invented if case.likeliest == likeliest)
    draw.require(any(case.row))
    solve = {"binary": _binary, "multinomial": _multinomial, "ordinal": _ordinal}[study.model]
    parts, hints, working = solve(fit, case, draw)
    if study.levels:
        hints[0] += " A dummy is 1 at its own level, and 0 at any other."
    return Problem(
        given=fit.given | {"x": case.row},
        shown=[*fit.shown(), wording.case(study, case)],
        parts=parts,
        hints=hints,
        working=working,
    )


def _binary(fit: Estimates, case: Case, draw: Draw) -> Steps:
    study = fit.study
    places = samples.probability_places(study)
    (logit,) = fit.intercepts + fit.x_beta(case.row)
    draw.require(abs(logit) < 6)
    event = f"{wording.code(study.outcome)} is {quoted(study.categories[1])}"
    slips = {slip: value.item() for slip, value in _logit_slips(fit, case).items()}
    return Steps(
        [
            Number("logit", f"This {study.case}'s logit.", logit, marks=2, mistakes=slips),
            probabilities.sigmoid(
                "probability", f"The probability that {event}.", "logit", places=places
            ),
        ],
        [
            "The logit is the intercept, plus each slope times its value.",
            "The sigmoid turns a logit z into a probability: 1 / (1 + exp(−z)).",
        ],
        [
            f"The logit is {_sum(fit, case, 0)} = {listed(logit)}.",
            f"The probability is 1 / (1 + exp({listed(-logit)})) = {listed(expit(logit), places)}.",
        ],
    )


def _multinomial(fit: Estimates, case: Case, draw: Draw) -> Steps:
    study = fit.study
    places = samples.probability_places(study)
    names = study.categories
    logits = fit.intercepts + fit.x_beta(case.row)
    shares = softmax(np.r_[0, logits])
    best = int(shares.argmax())
    draw.require(shares.max() < 0.99 and np.diff(np.sort(shares))[-1] > 0.02)
    parts: list[Part] = [
        Number(
            "logits",
            f"This {study.case}'s logits for {labels(names[1:])}, in that order.",
            logits,
            marks=2,
            labels=names[1:],
            mistakes=_logit_slips(fit, case),
        ),
        probabilities.softmax(
            "probabilities",
            f"The probabilities of {labels(names)}, in that order.",
            "logits",
            marks=2,
            places=places,
            labels=names,
        ),
    ]
    if len(_ever_likeliest(study)) > 1:
        overlooked = {BASELINE_CANNOT_WIN: names[1 + logits.argmax()]} if best == 0 else {}
        asks = "The category that the model predicts."
        parts.append(
            probabilities.likeliest("predicted", asks, "probabilities", names, mistakes=overlooked)
        )
    odds = np.exp(np.r_[0, logits])
    return Steps(
        parts,
        [
            "Each column is an equation: the intercept, plus each slope times its value.",
            "exp of a logit is that category's odds against the baseline, whose own odds are 1.",
            "Each probability is its category's odds, divided by the total of all the odds.",
        ],
        [
            *(
                f"For {quoted(names[k + 1])}, the logit is {_sum(fit, case, k)} = {listed(logit)}."
                for k, logit in enumerate(logits)
            ),
            f"With the baseline's 1 first, the odds total {summed(odds)} ≈ {listed(odds.sum())}.",
            f"Dividing each by the total gives {listed(shares, places)}, so {quoted(names[best])} "
            "is the most probable.",
        ],
    )


def _ordinal(fit: Estimates, case: Case, draw: Draw) -> Steps:
    study = fit.study
    places = samples.probability_places(study)
    names = study.categories
    (x_beta,) = fit.x_beta(case.row)
    logits = fit.intercepts - x_beta
    gamma = expit(logits)
    shares = np.diff(gamma, prepend=0, append=1)
    draw.require(shares.max() < 0.97)
    slips: dict[Mistake, object] = {CUTPOINT_IN_X_BETA: fit.intercepts[0] + x_beta}
    if (without := _without_dummies(study, case)) != case.row and any(without):
        slips[DUMMY_LEFT_OUT] = fit.x_beta(without).item()
    cuts = f"for j = {labels(names[:-1])}"
    return Steps(
        [
            Number("x_beta", f"This {study.case}'s xβ.", x_beta, mistakes=slips),
            probabilities.cumulative_logits(
                "logits", f"logit P(Y ≤ j), {cuts}.", fit.intercepts, "x_beta", labels=names[:-1]
            ),
            probabilities.cumulative_probabilities(
                "cumulative",
                "P(Y ≤ j), for the same j.",
                "logits",
                places=places,
                labels=names[:-1],
            ),
            probabilities.category_probabilities(
                "probabilities",
                f"The probabilities of all {len(names)} categories, lowest first.",
                "cumulative",
                places=places,
                labels=names,
            ),
        ],
        [
            "xβ is the sum of each slope times its value, with no cutpoint in it.",
            "Subtract xβ from each cutpoint. The sigmoid, 1 / (1 + exp(−z)), then gives P(Y ≤ j).",
            "Each category has what its cumulative probability adds to the one before. The highest "
            "has all that is left.",
        ],
        [
            f"xβ = {wording.added(_products(fit, case, 0))} = {listed(x_beta)}.",
            f"Subtracting that from each cutpoint gives the logits {listed(logits)}.",
            f"Their sigmoids are {listed(gamma, places)}.",
            f"The steps from 0, through those, to 1 are {listed(shares, places)}.",
        ],
    )


def _ever_likeliest(study: Study) -> list[int]:
    return sorted({case.likeliest for case in study.invented})


def _logit_slips(fit: Estimates, case: Case) -> dict[Mistake, Array]:
    slips = {INTERCEPT_LEFT_OUT: fit.x_beta(case.row)}
    if (without := _without_dummies(fit.study, case)) != case.row:
        slips[DUMMY_LEFT_OUT] = fit.intercepts + fit.x_beta(without)
    return slips


def _without_dummies(study: Study, case: Case) -> list[float]:
    pairs = zip(study.columns, case.row, strict=True)
    return [0.0 if column.levels else value for column, value in pairs]


def _sum(fit: Estimates, case: Case, k: int) -> str:
    return wording.added([listed(fit.intercepts[k]), *_products(fit, case, k)])


def _products(fit: Estimates, case: Case, k: int) -> list[str]:
    """Each slope of logit k times its value, leaving out the dummies that are 0."""
    products = []
    for column, slope, value in zip(fit.study.columns, fit.slopes[k], case.row, strict=True):
        if column.levels.items() <= case.levels.items():
            times = f" × {wording.factor(wording.figure(value))}" if column.numeric else ""
            products.append(wording.slope(slope, column) + times)
    return products
