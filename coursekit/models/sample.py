"""The rows that a model is fitted to, as arrays, with a note of all that was left out."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array, Codes
from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.models.design import Design, Values, check_table, learn_design, numbers_in
from coursekit.models.formula import Formula, quote, read_formula
from coursekit.models.levels import Label, Levels, check_text, is_number, levels_of
from coursekit.models.limits import check_size
from coursekit.models.outcome import read_outcome


@dataclass(frozen=True)
class Sample:
    X: Array  # n × p
    y: Codes  # n positions in `categories`
    w: Array  # n frequencies, all above 0
    categories: list[Label]
    design: Design
    data: pd.DataFrame
    weights: str | None
    missing: dict[str, int]  # for each column, the rows with a gap in it
    rows_dropped: int
    unused: dict[str, list[Label]]  # for each column, the levels that no row has


def take_sample(
    text: str,
    data: pd.DataFrame,
    weights: str | None,
    order: Sequence[Label] | None = None,
    shared_slopes: bool = False,
) -> Sample:
    """Keep the rows that have all the formula's columns and a weight above 0, and code them."""
    formula = _formula_for(text, data, weights)
    needed = [formula.outcome, *formula.predictors, *([weights] if weights else [])]
    check_table(data, needed)
    columns = {name: data[name] for name in needed}
    gaps = {name: np.asarray(column.array.isna()) for name, column in columns.items()}
    missing = {name: int(gap.sum()) for name, gap in gaps.items() if gap.any()}
    whole = ~np.logical_or.reduce(list(gaps.values()))
    w = np.ones(len(data)) if weights is None else _frequencies(columns[weights])
    kept = whole & (w > 0)
    if not kept.any():
        causes = [f"{name!r} is missing in {count} rows" for name, count in missing.items()]
        cause = "; ".join(causes) or ("every weight is 0" if len(data) else "the table is empty")
        raise CoursekitError(f"No rows are left to fit: {cause}. Check the table and the formula.")
    # pandas copies on write, so later edits to the user's table never reach this one.
    rows, w = data.copy(deep=False), w[kept]
    if not kept.all():
        rows = data[kept]
        columns = {name: rows[name] for name in needed}
    columns = {name: c.infer_objects() if c.dtype == object else c for name, c in columns.items()}

    outcome = read_outcome(columns[formula.outcome], max(w.sum(), len(w)), order)
    factors = {
        name: _factor(columns[name], declared=_is_declared_factor(name, formula))
        for name in formula.predictors
        if not is_number(columns[name]) or _is_declared_factor(name, formula)
    }
    values: Values = {
        name: factors[name].codes if name in factors else numbers_in(columns[name])
        for name in formula.predictors
    }

    counts = {name: len(factor.labels) for name, factor in factors.items()}

    def check_width(width: int) -> None:
        logits = len(outcome.labels) - 1
        check_size(len(w), width, width + logits - 1 if shared_slopes else width * logits, counts)

    check_width(_least_width(formula, counts))
    design = learn_design(formula, {name: f.labels for name, f in factors.items()}, values, w)
    check_width(len(design.columns))
    coded = {formula.outcome: outcome, **factors}
    return Sample(
        X=design.code(values, rows.index),
        y=outcome.codes,
        w=w,
        categories=outcome.labels,
        design=design,
        data=rows,
        weights=weights,
        missing=missing,
        rows_dropped=int((~whole).sum()),
        unused={name: levels.unused for name, levels in coded.items() if levels.unused},
    )


def _formula_for(text: str, data: pd.DataFrame, weights: str | None) -> Formula:
    if not isinstance(text, str):
        raise CoursekitError("Give the formula first, as text such as 'y ~ x', and then the table.")
    check_table(data, [])
    names = data.columns.tolist()
    if unnamed := [name for name in names if not isinstance(name, str)]:
        raise CoursekitError(
            f"A formula needs columns named with text, unlike {listing(unnamed)}. "
            "Use data.rename(columns=str)."
        )
    if weights is not None and not isinstance(weights, str):
        raise CoursekitError("weights= takes the name of a column of frequencies in the table.")
    if weights is not None and weights not in names:
        raise CoursekitError(
            f"There is no weights column {weights!r}. {suggestion(weights, names)}"
        )
    return read_formula(text, tuple(names), weights)


def _frequencies(column: pd.Series) -> Array:
    w = numbers_in(column)
    if (bad := (w < 0) | np.isinf(w)).any():
        raise CoursekitError(
            f"Weights count rows, so they are finite and at least 0. In column {column.name!r}, "
            f"the row labelled {listing(column.index[bad][:1])} holds {w[bad][0]:g}."
        )
    return w


def _as_factor(name: str) -> re.Pattern[str]:
    return re.compile(rf"(C|factor)\(`?{re.escape(name)}`?[,)].*")


def _is_declared_factor(name: str, formula: Formula) -> bool:
    """Whether the formula says `C(name)`."""
    calls = [factor for term in formula.terms for factor in term if factor.endswith(")")]
    return any(_as_factor(name).fullmatch(call) for call in calls)


def _factor(column: pd.Series, declared: bool) -> Levels:
    if column.dtype.kind in "mM" and not declared:
        raise CoursekitError(
            f"Column {column.name!r} holds dates or times. Turn it into a number, such as the "
            "days since a start, or into a factor, such as the month."
        )
    levels = levels_of(column)
    if len(levels.labels) == 1:
        raise CoursekitError(
            f"Column {column.name!r} is constant: it is {listing(levels.labels)} in every row "
            "used, so its effect cannot be estimated. Leave it out of the formula."
        )
    if not declared:
        check_text(column, levels.labels)
    return levels


def _least_width(formula: Formula, levels: dict[str, int]) -> int:
    """A floor on the design matrix's width, known before the matrix is built."""

    def dummies(factor: str) -> int:
        for name, count in levels.items():
            if factor == quote(name) or (factor.endswith(")") and _as_factor(name).match(factor)):
                return count - 1
        return 1

    return formula.intercept + sum(math.prod(map(dummies, term)) for term in formula.terms)
