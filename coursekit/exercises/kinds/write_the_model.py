"""From a printout to one of the model's equations."""

import math
from dataclasses import dataclass

from coursekit.exercises import Choice, Draw, Mistake, Number, Problem, listed
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.samples import Estimates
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


@dataclass
class Multiplier:
    """The constant in an equation, or the multiple of one numeric term, and what adds up to it."""

    term: str  # Empty for the constant.
    pieces: list[float]
    places: int

    @property
    def total(self) -> float:
        return math.fsum(self.pieces)

    @property
    def written(self) -> str:
        figure = listed(self.total, self.places)
        return f"{figure} × {code(self.term)}" if self.term else figure

    @property
    def working(self) -> str:
        subject = f"The multiplier of {code(self.term)}" if self.term else "The constant"
        pieces = wording.added([listed(piece, self.places) for piece in self.pieces])
        return f"{subject} is {pieces} = {listed(self.total, self.places)}."


@kind("Write down the fitted model", is_read_off=True)
def write_the_model(study: Study, draw: Draw) -> Problem:
    samples.require_small_table(study)
    fit = samples.estimates(study, draw)
    k = draw.integer(0, len(study.categories) - 2)
    levels = {name: draw.choice(known[1:]) for name, known in study.levels.items()}
    constant, *numeric = right_side = _right_side(fit, k, levels)
    left_side = _left_side(study, k)

    given = fit.given | {"equation": k + 1, "levels": list(levels.values())}
    parts = [left_side, _constant(fit, k, constant)]
    form = "a single constant"
    if numeric:
        chosen = draw.choice(numeric)
        given["variable"] = chosen.term
        parts.append(_slope(study, chosen))
        form = "a constant plus a multiple of each numeric term"

    hints = ["The left is a logit: the log of one probability over another. Which two?"]
    working = [each.working for each in right_side if len(each.pieces) > 1]
    if study.is_ordinal:
        task = f"Write out the equation for the cut just above {quoted(study.categories[k])}"
        hints.append(
            "The right starts from that cutpoint, and subtracts each slope times its term."
        )
        working.insert(0, "xβ is subtracted, so every slope changes its sign.")
    else:
        which = f"equation for {quoted(study.categories[k + 1])}"
        task = f"Write out the {'fitted equation' if study.model == 'binary' else which}"
        hints.append("The right starts from its intercept, and adds each slope times its term.")
    if levels:
        task += f", for {study.cases} {wording.whose(levels)}"
        hints.append("A level's dummy is 1, so its coefficient joins the constant.")
    written = wording.added([each.written for each in right_side])
    return Problem(
        given=given,
        shown=[*fit.shown(), f"{task}. Simplify its right-hand side to {form}."],
        parts=parts,
        hints=hints,
        working=[*working, f"The equation is {left_side.answer} = {written}."],
    )


def _right_side(fit: Estimates, k: int, levels: dict[str, str]) -> list[Multiplier]:
    """With the factors fixed, each column that is not 0 adds to the constant or to one slope."""
    slopes = -fit.slopes[0] if fit.study.is_ordinal else fit.slopes[k]
    by_term = {"": Multiplier("", [fit.intercepts[k]], 3)}
    for column, slope in zip(fit.study.columns, slopes, strict=True):
        if column.levels.items() <= levels.items():
            multiplier = by_term.setdefault(column.numeric, Multiplier(column.numeric, [], 1))
            multiplier.pieces.append(slope)
            multiplier.places = max(multiplier.places, column.places)
    return list(by_term.values())


def _constant(fit: Estimates, k: int, constant: Multiplier) -> Number:
    intercept, *dummies = constant.pieces
    slips: dict[Mistake, object] = {}
    if dummies:
        slips = {DUMMY_LEFT_OUT: intercept, INTERCEPT_LEFT_OUT: sum(dummies)}
        if fit.study.is_ordinal:
            slips[OTHER_CONVENTION] = intercept - sum(dummies)
    elif len(fit.intercepts) > 1:
        slips = {OTHER_CATEGORY: fit.intercepts[k - 1]}
    return Number("constant", "The constant on its right.", constant.total, mistakes=slips)


def _slope(study: Study, slope: Multiplier) -> Number:
    slips: dict[Mistake, object] = {}
    if study.is_ordinal:
        slips[OTHER_CONVENTION] = -slope.total
    if len(slope.pieces) > 1:
        slips[MAIN_EFFECT_ALONE] = slope.pieces[0]
    asks = f"The number that multiplies {code(slope.term)} on its right, with its sign."
    return Number("slope", asks, slope.total, places=slope.places, mistakes=slips)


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
