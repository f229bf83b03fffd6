"""A fit's terms and columns, as questions speak of them, and cases invented to suit them."""

import math

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array
from coursekit.exercises import Draw
from coursekit.exercises.kinds.common.study import Case, Column, Term
from coursekit.models.design import expressions
from coursekit.models.design.functions import factor_column
from coursekit.models.design.matrix import Design, Multiplicand
from coursekit.models.fit import Fit, sample_of

CANDIDATES, CASES = 300, 60


def as_text(value: object) -> str:
    """A label or a number, spelt the same whatever type pandas gave its column."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def levels_of(design: Design) -> dict[str, list[str]]:
    """The levels of each factor that is coded by plain dummies, with its reference level first."""
    levels = {}
    for variable, factor in design.factors.items():
        if name := _factor_name(design, variable):
            levels[name] = list(map(as_text, factor.labels))
    return levels


def terms_of(design: Design) -> list[Term]:
    """The formula's terms."""
    variables = design.formula.term_variables
    terms = []
    for name, product in zip(design.formula.term_names, design.formula.terms, strict=True):
        width = len(design.term_columns[name])
        factors = [_factor_name(design, variable) for variable in product]
        spelt = [expressions.spell(variable, str) for variable in product]
        shown = ":".join(factor or text for factor, text in zip(factors, spelt, strict=True))
        droppable = not any(variables[name] < other for other in variables.values())
        if len(product) == 1 and factors[0]:
            terms.append(Term(shown, width, "factor", droppable))
        elif len(product) == 1 and width == 1:
            terms.append(Term(shown, width, "number", droppable))
        else:
            terms.append(Term(shown, width, "other", droppable))
    return terms


def columns_of(fit: Fit) -> list[Column]:
    """The design matrix's columns, after the intercept's."""
    sample = sample_of(fit)
    design = sample.design
    columns = []
    for pieces, values in zip(design.products[1:], sample.X.T[1:], strict=True):
        levels, numeric, names = {}, [], []
        for piece in pieces:
            if factor := _factor_name(design, piece.variable):
                assert isinstance(piece.which, int)
                levels[factor] = as_text(design.factors[piece.variable].labels[piece.which])
                names.append(f"{factor}[{levels[factor]}]")
            else:
                numeric.append(piece.name)
                names.append(piece.name)
        among = _factors_to_fix(design, pieces)
        places = max(1, 3 + math.floor(math.log10(np.abs(values).max())))
        steps = [] if among is None else _steps(values)
        name = ":".join(names)
        columns.append(Column(name, levels, " × ".join(numeric), places, steps, among or []))
    return columns


def invented_cases(fit: Fit, columns: list[Column], categories: list[str]) -> list[Case]:
    """Cases whose values are drawn one predictor at a time, so that none is anybody's row."""
    sample = sample_of(fit)
    design = sample.design
    draw = Draw("invented cases")
    drawn: dict[str, object] = {}
    for name in design.predictors:
        if name in design.levels:
            drawn[name] = [draw.choice(design.levels[name]) for _ in range(CANDIDATES)]
        else:
            drawn[name] = _ordinary_values(sample.data[name].to_numpy(float), draw)
    table = pd.DataFrame(drawn).drop_duplicates()

    probabilities = fit.probabilities(table)
    is_sure = probabilities.max(axis=1).to_numpy() > 0.97  # Such a case makes a poor question.
    likeliest = [categories.index(as_text(label)) for label in probabilities.idxmax(axis=1)]
    matrix = design.matrix(table)[:, 1:]
    records = table.to_dict("records")

    cases = []
    for i in np.argsort(is_sure, kind="stable")[:CASES]:
        values = {str(name): value for name, value in records[i].items()}
        levels = {name: as_text(values[name]) for name in values if name in design.levels}
        numbers = {name: float(values[name]) for name in values if name not in levels}
        row = []
        for column, value in zip(columns, matrix[i], strict=True):
            if not column.levels.items() <= levels.items():
                row.append(0.0)
            elif column.numeric:
                row.append(numbers.setdefault(column.numeric, float(f"{value:.7g}")))
            else:
                row.append(1.0)
        cases.append(Case(numbers, levels, row, likeliest[i]))
    return cases


def _factor_name(design: Design, variable: expressions.Expression) -> str:
    """The column's name, if the variable is that column as plain dummies."""
    factor = design.factors.get(variable)
    column = variable if isinstance(variable, expressions.Column) else factor_column(variable)
    return column.name if factor and column and factor.contrasts is None else ""


def _factors_to_fix(design: Design, pieces: tuple[Multiplicand, ...]) -> list[str] | None:
    """The factors that a column interacts with, or None if it can never change on its own."""
    variable = pieces[0].variable
    own = [product for product in design.products if [p.variable for p in product] == [variable]]
    if len(pieces) > 1 or (len(own) > 1 and not _factor_name(design, variable)):
        return None
    sources = set(expressions.columns_in(variable))
    factors = []
    for term in design.formula.terms:
        if sources.isdisjoint(expressions.columns_in(*term)):
            continue
        partners = [_factor_name(design, other) for other in term if other != variable]
        if variable not in term or not all(partners):
            return None
        factors += partners
    return list(dict.fromkeys(factors))


def _steps(values: Array) -> list[float]:
    """Round numbers that are a fair part of the column's range."""
    distinct = np.unique(values)
    if len(distinct) == 2:
        return [float(f"{distinct[1] - distinct[0]:.7g}")]
    width = _width(values)
    power = math.floor(math.log10(width))
    steps = [float(f"{first}e{p}") for p in (power - 1, power) for first in (1, 2, 3, 4, 5, 6, 8)]
    is_whole = bool((distinct % 1 == 0).all())
    fitting = [step for step in steps if width / 8 <= step <= width]
    return [step for step in fitting if step >= 1 or not is_whole]


def _ordinary_values(values: Array, draw: Draw) -> Array:
    """Values from the middle nine tenths of a column, rounded to suit its spread."""
    rising = np.sort(values)
    edge = len(rising) // 20
    drawn = rising[[draw.integer(edge, len(rising) - 1 - edge) for _ in range(CANDIDATES)]]
    places = 1 - math.floor(math.log10(_width(values)))
    rounded = np.array([round(float(value), places) for value in drawn])
    # Rounding must not leave the range, where a log or a spline may have no value.
    return np.where((rising[0] <= rounded) & (rounded <= rising[-1]), rounded, drawn)


def _width(values: Array) -> float:
    low, high = np.quantile(values, [0.1, 0.9], method="lower")
    return float(f"{(high - low) or np.ptp(values) or 1:.7g}")
