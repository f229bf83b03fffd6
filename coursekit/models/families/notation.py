"""The course's symbols, and the sums that every model's working is built from."""

from collections.abc import Iterable, Sequence

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.derivations.links import Link
from coursekit.maths import (
    NOTHING,
    TIMES,
    Maths,
    bracketed,
    fraction,
    join,
    label,
    number,
    subscript,
)
from coursekit.page import Equations

Line = tuple[Maths, Maths]

ONE = NOTHING + "1"
X_BETA = Maths(r"x\beta", "xβ")
TENDS_TO = Maths(r"\to ", "→ ")
WIDEST = 72  # characters of a sum on one line


def pi(category: object) -> Maths:
    return subscript(Maths(r"\pi", "π"), label(category))


def eta(category: object) -> Maths:
    return subscript(Maths(r"\eta", "η"), label(category))


def gamma(category: object) -> Maths:
    return subscript(Maths(r"\gamma", "γ"), label(category))


def inverse(link: Link, eta: Maths) -> Maths:
    """F(η), with something in the place of η."""
    return Maths(link.inverse_tex.replace("η", eta.tex), link.inverse_text.replace("η", eta.text))


def compared(outcome: str, sign: str, category: object) -> Maths:
    tex = {"≤": r"\le", "≥": r"\ge"}.get(sign, sign)
    return label(outcome) + Maths(f" {tex} ", f" {sign} ") + label(category)


def datum(value: float) -> Maths:
    """A value from the table, as it was typed there."""
    text = f"{value:.10g}"
    return number(value, figures=7) if "e" in text else NOTHING + text


def named_terms(
    coefficients: Iterable[float], columns: Iterable[str], largest: Iterable[float]
) -> list[Maths]:
    """β_1 x_1, β_2 x_2, … with the estimates put in."""
    terms = []
    for beta, name, x in zip(coefficients, columns, largest, strict=True):
        shown = _multiplier(beta, x / 10)
        terms.append(shown if name == "Intercept" else shown + Maths(r"\,", " ") + label(name))
    return terms


def numeric_terms(
    coefficients: Iterable[float], x: Iterable[float], intercept: bool
) -> list[Maths]:
    """β_1 × x_1, β_2 × x_2, … with one case's values put in as well."""
    terms = []
    for position, (beta, value) in enumerate(zip(coefficients, x, strict=True)):
        shown = _multiplier(beta, value)
        terms.append(
            shown if intercept and not position else shown + TIMES + bracketed(datum(value))
        )
    return terms


def _multiplier(beta: float, x: float) -> Maths:
    """A large x magnifies the rounding of its slope, so that slope gets more digits."""
    decimals = 4 + int(np.log10(max(abs(x), 1)))
    figures = decimals + 1 + int(np.floor(np.log10(abs(beta)))) if 0 < abs(beta) < 1e-5 else 3
    return number(beta, min(15, decimals), max(3, figures))


def sum_lines(left: Maths, terms: list[Maths], total: float | None = None) -> list[Line]:
    """left = a + b - c … = total, over as many lines as it needs."""
    first, *rest = terms or [NOTHING + "0"]
    lines = [(left, "= " + first)]
    for term in rest:
        negative = term.text.startswith("-")
        signed = "- " + Maths(term.tex[1:], term.text[1:]) if negative else "+ " + term
        if len(lines[-1][1].text + signed.text) <= WIDEST:
            lines[-1] = (lines[-1][0], join(" ", [lines[-1][1], signed]))
        else:
            lines.append((NOTHING, Maths(r"\quad ", "  ") + signed))
    if total is not None:
        lines[-1] = (lines[-1][0], lines[-1][1] + " = " + number(total))
    return lines


def shares_of_total(
    categories: Sequence[object], odds: Array, reference: int, probabilities: Array
) -> tuple[list[Line], list[Line]]:
    """The sum of 1 and the odds against one category, and each probability as a share of it."""
    total, shown = 1 + odds.sum(), [*map(number, odds)]
    tops = [*shown[:reference], ONE, *shown[reference:]]
    shares = [
        (pi(category), "= " + fraction(top, number(total)) + " = " + number(p))
        for category, top, p in zip(categories, tops, probabilities, strict=True)
    ]
    return sum_lines(label("total"), [ONE, *shown], total), shares


def limits(categories: Sequence[object], probabilities: Array) -> Equations:
    """The probabilities alone, where there is no arithmetic to show."""
    pairs = zip(categories, probabilities, strict=True)
    return Equations([(pi(category), "= " + number(p)) for category, p in pairs])
