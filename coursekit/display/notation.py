"""The course's symbols, and the sums that every model's working is built from."""

from collections.abc import Iterable

import numpy as np

from coursekit.maths import NOTHING, TIMES, Maths, bracketed, join, label, number, subscript

Line = tuple[Maths, Maths]

SCORE = Maths(r"x\beta", "xβ")
WIDEST = 72  # characters of a sum on one line


def pi(category: object) -> Maths:
    return subscript(Maths(r"\pi", "π"), label(category))


def eta(category: object) -> Maths:
    return subscript(Maths(r"\eta", "η"), label(category))


def gamma(category: object) -> Maths:
    return subscript(Maths(r"\gamma", "γ"), label(category))


def sigmoid(argument: Maths) -> Maths:
    return Maths(r"\sigma", "σ") + "(" + argument + ")"


def at_most(outcome: str, category: object) -> Maths:
    return "P(" + label(outcome) + Maths(r" \le ", " ≤ ") + label(category) + ")"


def datum(value: float) -> Maths:
    """A value from the table, as it was typed there."""
    text = f"{value:.10g}"
    return number(value, figures=7) if "e" in text else NOTHING + text


def named_terms(coefficients: Iterable[float], columns: Iterable[str]) -> list[Maths]:
    """β_1 x_1, β_2 x_2, … with the estimates put in."""
    return [
        number(beta) if name == "Intercept" else number(beta) + Maths(r"\,", " ") + label(name)
        for beta, name in zip(coefficients, columns, strict=True)
    ]


def numeric_terms(
    coefficients: Iterable[float], x: Iterable[float], intercept: bool
) -> list[Maths]:
    """β_1 × x_1, β_2 × x_2, … with one case's values put in as well."""
    terms = []
    for position, (beta, value) in enumerate(zip(coefficients, x, strict=True)):
        # A large x magnifies the rounding of its slope, so that slope gets more decimals.
        shown = number(beta, decimals=min(15, 4 + int(np.log10(max(abs(value), 1)))))
        terms.append(
            shown if intercept and not position else shown + TIMES + bracketed(datum(value))
        )
    return terms


def sum_lines(left: Maths, terms: list[Maths]) -> list[Line]:
    """left = a + b - c …, over as many lines as it needs."""
    first, *rest = terms or [NOTHING + "0"]
    lines = [(left, "= " + first)]
    for term in rest:
        negative = term.text.startswith("-")
        signed = "- " + Maths(term.tex[1:], term.text[1:]) if negative else "+ " + term
        if len(lines[-1][1].text + signed.text) <= WIDEST:
            lines[-1] = (lines[-1][0], join(" ", [lines[-1][1], signed]))
        else:
            lines.append((NOTHING, Maths(r"\quad ", "  ") + signed))
    return lines


def with_total(lines: list[Line], total: float) -> list[Line]:
    *earlier, (left, right) = lines
    return [*earlier, (left, right + " = " + number(total))]
