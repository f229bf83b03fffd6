"""The rows that a model is fitted to, as arrays, with a note of all that was left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array, Codes
from coursekit.errors import CoursekitError, suggestion
from coursekit.models.design.columns import check_table, numbers_in, own_copy, with_own_type
from coursekit.models.design.counts import frequencies
from coursekit.models.design.expressions import walk
from coursekit.models.design.formula import Formula, read_formula
from coursekit.models.design.functions import factor_column
from coursekit.models.design.levels import (
    Label,
    Levels,
    check_text,
    codes_among,
    is_number,
    levels_of,
)
from coursekit.models.design.limits import check_size
from coursekit.models.design.matrix import Design, as_value, check_varies, learn_design
from coursekit.models.design.outcome import check_not_proportions, default_event, read_outcome


@dataclass(frozen=True)
class Sample:
    X: Array  # n × p
    y: Codes  # n positions in `categories`
    w: Array  # n frequencies, all above 0
    categories: list[Label]
    design: Design
    data: pd.DataFrame  # n rows; for a table of counts, one for each cell that has cases
    weights: str | None
    fractional: bool  # whether counts that are not whole were asked for
    missing: dict[str, int]  # for each column, the rows with a gap in it
    rows_dropped: int
    unused: dict[str, list[Label]]  # for each column, the levels that no row has
    cluster: str | None  # the column that says which cases belong together
    clusters: Codes | None  # n codes, from 0 to G - 1

    @property
    def n_clusters(self) -> int:
        return 0 if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def event(self) -> Label:
        """Of two categories, the one that is modelled unless the user names the other."""
        if counts := self.design.formula.counts:
            return next(label for label in counts.labels if label in self.categories)
        return default_event(self.categories)

    @property
    def table_rows(self) -> Codes | slice:
        """One of these rows for each row of the user's table, whose cells lie side by side."""
        if (counts := self.design.formula.counts) is None:
            return slice(None)
        labels = pd.factorize(self.data.index)[0]
        cells = self.data[counts.outcome].cat.codes.to_numpy()
        goes_on = (labels[1:] == labels[:-1]) & (cells[1:] > cells[:-1])
        goes_on &= np.isclose(self.X[1:], self.X[:-1], rtol=1e-12, atol=0).all(axis=1)
        return np.flatnonzero(np.append(True, ~goes_on))

    def take_like(
        self,
        text: str,
        data: pd.DataFrame,
        order: Sequence[Label] | None = None,
        shared_slopes: bool = False,
    ) -> "Sample":
        """A sample for another formula or table, whose rows are counted as these were."""
        return take_sample(
            text, data, self.weights, order, shared_slopes, self.fractional, self.cluster
        )

    def held_out(self, data: pd.DataFrame) -> tuple[pd.DataFrame, Codes, Array]:
        """The usable rows of another table of the same form, with their categories and weights."""
        formula = self.design.formula
        check_table(data, formula.predictors)
        if formula.counts:
            formula = _formula_for(str(formula), data, self.weights, None)
        rows = _usable_rows(formula, data, self.weights, None, fractional=True, purpose="judge")
        return rows.data, codes_among(rows.data[formula.outcome], self.categories), rows.w


class UsableRows(NamedTuple):
    data: pd.DataFrame
    columns: dict[str, pd.Series]  # those of the outcome and the predictors
    w: Array
    missing: dict[str, int]
    dropped: int


def take_sample(
    text: str,
    data: pd.DataFrame,
    weights: str | None,
    order: Sequence[Label] | None = None,
    shared_slopes: bool = False,
    fractional: bool = False,
    cluster: str | None = None,
) -> Sample:
    """Keep the rows that have all the formula's columns and a weight above 0, and code them."""
    formula = _formula_for(text, data, weights, cluster)
    rows, own, w, missing, dropped = _usable_rows(
        formula, data, weights, cluster, fractional, "fit"
    )
    observed = with_own_type(own[formula.outcome])
    if weights is not None:
        check_not_proportions(observed, weights)
    outcome = read_outcome(observed, max(w.sum(), len(w)), order)

    columns = {name: with_own_type(own[name]) for name in formula.predictors}
    parts = (part for variable in formula.variables for part in walk(variable))
    declared = {column.name for part in parts if (column := factor_column(part))}
    numeric = {name for name, column in columns.items() if is_number(column)}
    factors = {
        name: _factor(column, name in declared)
        for name, column in columns.items()
        if name not in numeric or name in declared
    }
    values = {
        name: as_value(factors[name], name in numeric) if name in factors else numbers_in(column)
        for name, column in columns.items()
    }

    def check_width(width: int, levels: dict[str, int]) -> None:
        logits = len(outcome.labels) - 1
        check_size(len(w), width, width + logits - 1 if shared_slopes else width * logits, levels)

    design, variables = learn_design(formula, values, factors, w, check_width)
    coded = {formula.outcome: outcome, **factors}
    return Sample(
        X=design.multiply_out(variables, rows.index),
        y=outcome.codes,
        w=w,
        categories=outcome.labels,
        design=design,
        data=rows,
        weights=weights,
        fractional=fractional,
        missing=missing,
        rows_dropped=dropped,
        unused={name: levels.unused for name, levels in coded.items() if levels.unused},
        cluster=cluster,
        clusters=None if cluster is None else pd.factorize(rows[cluster])[0],
    )


def _usable_rows(
    formula: Formula,
    data: pd.DataFrame,
    weights: str | None,
    cluster: str | None,
    fractional: bool,
    purpose: str,
) -> UsableRows:
    counts = formula.counts
    left = counts.needed if counts else [formula.outcome]
    needed = [*left, *formula.predictors, *filter(None, [weights, cluster])]
    check_table(data, needed)
    if counts and weights in counts.own_columns:
        raise CoursekitError(f"{weights!r} is one of the counts, so it cannot be the weights too.")
    columns = {name: data[name] for name in needed}
    gaps = {name: np.asarray(column.array.isna()) for name, column in columns.items()}
    missing = {name: int(gap.sum()) for name, gap in gaps.items() if gap.any()}
    whole = ~np.logical_or.reduce(list(gaps.values()))
    rows = data[whole] if missing else own_copy(data)
    if counts:
        rows = counts.unfold(rows, fractional)
    w = frequencies(rows[counts.count], fractional) if counts else np.ones(len(rows))
    if weights:
        w = w * frequencies(rows[weights], fractional)
    kept = w > 0
    if not kept.any():
        causes = [f"{name!r} is missing in {count} rows" for name, count in missing.items()]
        empty = f"every {'count' if counts else 'weight'} is 0" if len(data) else None
        raise CoursekitError(
            f"No rows are left to {purpose}: {'; '.join(causes) or empty or 'the table is empty'}. "
            "Check the table and the formula."
        )
    rows = rows if kept.all() else rows[kept]
    if counts or len(rows) < len(data):
        columns = {name: rows[name] for name in (formula.outcome, *formula.predictors)}
    return UsableRows(rows, columns, w[kept], missing, int((~whole).sum()))


def _formula_for(
    text: str, data: pd.DataFrame, weights: str | None, cluster: str | None
) -> Formula:
    if not isinstance(text, str):
        raise CoursekitError("Give the formula first, as text such as 'y ~ x', and then the table.")
    check_table(data, [])
    names = data.columns.tolist()
    if weights is not None and not isinstance(weights, str):
        raise CoursekitError("weights= takes the name of a column of frequencies in the table.")
    if weights is not None and weights not in names:
        raise CoursekitError(
            f"There is no weights column {weights!r}. {suggestion(weights, names)}"
        )
    if cluster is not None and not isinstance(cluster, str):
        raise CoursekitError("cluster= takes the name of one column, such as each person's ID.")
    if cluster is not None and cluster not in names:
        raise CoursekitError(
            f"There is no cluster column {cluster!r}. {suggestion(cluster, names)}"
        )
    formula = read_formula(text, tuple(map(str, names)), tuple(filter(None, [weights, cluster])))
    left = formula.counts.needed if formula.counts else [formula.outcome]
    if cluster is not None and cluster in (*left, weights):
        raise CoursekitError(
            f"{cluster!r} holds the outcome or the weights, so it cannot name the clusters too."
        )
    if unnamed := [name for name in (*left, *formula.predictors) if name not in names]:
        raise CoursekitError(
            f"A formula needs columns named with text, unlike {', '.join(unnamed)}. "
            "Use data.rename(columns=str)."
        )
    return formula


def _factor(column: pd.Series, declared: bool) -> Levels:
    if column.dtype.kind in "mM" and not declared:
        raise CoursekitError(
            f"Column {column.name!r} holds dates or times. Turn it into a number, such as the "
            "days since a start, or into a factor, such as the month."
        )
    levels = levels_of(column)
    check_varies(levels, f"Column {column.name!r}")
    if not declared:
        check_text(column, levels.labels)
    return levels
