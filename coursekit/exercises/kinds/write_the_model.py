"""From a printout to one of the model's equations."""

import math

from coursekit.exercises import Choice, Draw, Mistake, Number, Problem, listed
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.kinds.common.wording import code, quoted
from coursekit.exercises.mistakes.cumulative import (
    CATEGORY_FOR_CUMULATIVE,
    OTHER_CONVENTION,
    UPPER_TAIL,
)
from coursekit.exercises.mistakes.interactions import MAIN_EFFECT_ALONE
from coursekit.exercises.mistakes.logits import (
    DUMMY_LEFT_OUT,
    INTERCEPT_LEFT_OUT,
    LOG_FOR_LOGIT,
    ODDS_UPSIDE_DOWN,
    ONE_AGAINST_REST,
    OTHER_CATEGORY,
)

NOT_A_PROBABILITY = (
    "A straight line would leave the range from 0 to 1. It is a log odds that is linear in the "
    "predictors."
)


@kind("Write down the fitted model", is_read_off=True)
def write_the_model(study: Study, draw: Draw) -> Problem:
    samples.require_small_table(study)
    fit = samples.estimates(study, draw)
    k = draw.integer(0, len(study.categories) - 2)
    levels = {name: draw.choice(known[1:]) for name, known in study.levels.items()}
    sign = -1 if study.is_ordinal else 1
    slopes = fit.slopes[0 if study.is_ordinal else k]

    # With the factors fixed, each column that is not 0 adds to the constant or to one slope.
    pieces = {"": [fit.intercepts[k]]}
    places = {"": 3}
    for column, slope in zip(study.columns, slopes, strict=True):
        if column.levels.items() <= levels.items():
            pieces.setdefault(column.numeric, []).append(sign * slope)
            places[column.numeric] = max(places.get(column.numeric, 1), column.places)
    totals = {name: math.fsum(values) for name, values in pieces.items()}
    numeric = list(pieces)[1:]

    intercept, dummies = fit.intercepts[k], totals[""] - fit.intercepts[k]
    slips: dict[Mistake, object] = {}
    if len(pieces[""]) > 1:
        slips = {DUMMY_LEFT_OUT: intercept, INTERCEPT_LEFT_OUT: dummies}
        slips |= {OTHER_CONVENTION: intercept - dummies} if study.is_ordinal else {}
    elif len(fit.intercepts) > 1:
        slips = {OTHER_CATEGORY: fit.intercepts[k - 1]}
    left_side = _left_side(study, k)
    parts = [
        left_side,
        Number("constant", "The constant on its right.", totals[""], mistakes=slips),
    ]

    given = fit.given | {"equation": k + 1, "levels": list(levels.values())}
    summed = {"": "The constant"}
    if numeric:
        given["variable"] = variable = draw.choice(numeric)
        summed[variable] = f"The multiplier of {code(variable)}"
        slips = {OTHER_CONVENTION: -totals[variable]} if study.is_ordinal else {}
        if len(pieces[variable]) > 1:
            slips[MAIN_EFFECT_ALONE] = pieces[variable][0]
        asks = f"The number that multiplies {code(variable)} on its right, with its sign."
        parts.append(
            Number("slope", asks, totals[variable], places=places[variable], mistakes=slips)
        )

    if study.model == "binary":
        equation = "the fitted equation"
    elif study.is_ordinal:
        equation = f"the equation for the cut just above {quoted(study.categories[k])}"
    else:
        equation = f"the equation for {quoted(study.categories[k + 1])}"
    task = f"Write out {equation}"
    if levels:
        task += f", for {study.cases} {wording.whose(levels)}"
    form = "a constant plus a multiple of each numeric term" if numeric else "a single constant"

    right = [
        listed(totals[name], places[name]) + (f" × {code(name)}" if name else "") for name in totals
    ]
    sums = [
        f"{lead} is {wording.added([listed(value, places[name]) for value in pieces[name]])} = "
        f"{listed(totals[name], places[name])}."
        for name, lead in summed.items()
        if len(pieces[name]) > 1
    ]
    subtracted = ["xβ is subtracted, so every slope changes its sign."] * study.is_ordinal
    dummies_hint = ["A level's dummy is 1, so its coefficient joins the constant."] * bool(levels)
    return Problem(
        given=given,
        shown=[*fit.shown(), f"{task}. Simplify its right-hand side to {form}."],
        parts=parts,
        hints=[
            "The left is a logit: the log of one probability over another. Which two?",
            "The right starts from that logit's own "
            + ("cutpoint, and subtracts" if study.is_ordinal else "intercept, and adds")
            + " each slope times its variable.",
            *dummies_hint,
        ],
        working=[
            *subtracted,
            *sums,
            f"The equation is {left_side.answer} = {wording.added(right)}.",
        ],
    )


def _left_side(study: Study, k: int) -> Choice:
    wrong: dict[str, Mistake | str]
    if study.is_ordinal:
        label = quoted(study.categories[k])
        top, bottom = f"P(Y ≤ {label})", f"P(Y > {label})"
        wrong = {
            f"log[{bottom} / {top}]": UPPER_TAIL,
            f"log[P(Y = {label}) / P(Y ≠ {label})]": CATEGORY_FOR_CUMULATIVE,
        }
        if k == 0:  # The lowest category's own probability is a cumulative one.
            wrong = {f"log[{bottom} / {top}]": UPPER_TAIL, f"log {top}": LOG_FOR_LOGIT}
    else:
        top, bottom = (f"P({quoted(study.categories[j])})" for j in (k + 1, 0))
        wrong = {f"log[{bottom} / {top}]": ODDS_UPSIDE_DOWN}
        if study.model == "binary":
            wrong[f"log {top}"] = LOG_FOR_LOGIT
        else:
            wrong[f"log[{top} / (1 − {top})]"] = ONE_AGAINST_REST
    wrong[f"{top} / {bottom}"] = "Those are the odds. It is their log that is linear."
    wrong[top] = NOT_A_PROBABILITY
    asks = "What stands on the left of the equation?"
    return Choice("left_side", asks, f"log[{top} / {bottom}]", wrong=wrong)
