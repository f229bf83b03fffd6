"""A fitted model written out, with its estimates put in."""

from coursekit.derivations.arrays import Array
from coursekit.display.notation import (
    SCORE,
    Line,
    at_most,
    named_terms,
    pi,
    sum_lines,
)
from coursekit.maths import Maths, fraction, log, number
from coursekit.models.fit import Fit, written_out
from coursekit.models.multinomial import BaselineFit
from coursekit.models.ordinal import OrdinalFit
from coursekit.page import Equations, Page

RUNAWAY = (
    "The data are separated, so some coefficients have no finite value. Logits that depend on "
    "them are given as their limits."
)


@written_out.register
def _baseline_equations(fit: BaselineFit) -> Page:
    lines: list[Line] = []
    for category, coefficients in zip(fit.others, coefficients_by_logit(fit), strict=True):
        left = log(fraction(pi(category), pi(fit.baseline)))
        lines += sum_lines(left, named_terms(coefficients, fit.sample.design.columns))
    key = f"Each π is the probability of one category of {fit.outcome}."
    return Page(Equations(lines), key + _dummies(fit), *[RUNAWAY] * fit.separated)


@written_out.register
def _ordinal_equations(fit: OrdinalFit) -> Page:
    logit = Maths(r"\operatorname{logit} ", "logit ")
    lines = [
        (logit + at_most(fit.outcome, category), "= " + number(cutpoint) + " - " + SCORE)
        for category, cutpoint in zip(fit.categories, fit.cutpoints, strict=False)
    ]
    lines += sum_lines(SCORE, named_terms(fit.coef, fit.coef.index))
    key = "The score xβ is subtracted, so a positive slope favours the higher categories."
    return Page(Equations(lines), key + _dummies(fit), *[RUNAWAY] * fit.separated)


def coefficients_by_logit(fit: BaselineFit) -> Array:
    return fit.wald()["estimate"].to_numpy().reshape(len(fit.others), -1)


def _dummies(fit: Fit) -> str:
    for name, levels in fit.sample.design.levels.items():
        if (dummy := f"{name}[{levels[1]}]") in fit.sample.design.columns:
            return f" A dummy such as {dummy} is 1 where {name} = {levels[1]}, and 0 elsewhere."
    return ""
