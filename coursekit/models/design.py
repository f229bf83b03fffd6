"""The design matrix: a column of ones, the numbers as they are, and dummies for each factor."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import formulaic
import numpy as np
import pandas as pd
from formulaic.errors import DataMismatchWarning, FormulaicError

from coursekit.derivations.arrays import Array, Codes
from coursekit.errors import CoursekitError, listing
from coursekit.models.formula import ALIAS, FUNCTIONS, Formula, alias, quote, with_aliases
from coursekit.models.levels import Label, codes_among

# The predictors of rows with no gaps: floats for a number, and codes for a factor.
Values = dict[str, Array | Codes]


@dataclass(frozen=True)
class Design:
    """How a table becomes a matrix. It is learned from the fitted rows, and reused on new ones."""

    formula: Formula
    levels: dict[str, list[Label]]
    columns: list[str]
    term_columns: dict[str, list[int]]
    spec: formulaic.ModelSpec | None  # only for formulas that go beyond a sum of columns

    @property
    def predictors(self) -> list[str]:
        return list(self.formula.predictors)

    def matrix(self, data: pd.DataFrame) -> Array:
        """A row for each row of the table, with columns matched by name. A gap gives NaN."""
        check_table(data, self.predictors)
        whole = data[self.predictors].notna().all(axis="columns").to_numpy()
        matrix = np.full((len(data), len(self.columns)), np.nan, order="F")
        if whole.any():
            rows = data[whole]
            values: Values = {
                name: codes_among(rows[name], self.levels[name])
                if name in self.levels
                else numbers_in(rows[name])
                for name in self.predictors
            }
            matrix[whole] = self.code(values, rows.index)
        return matrix

    def code(self, values: Values, index: pd.Index) -> Array:
        if self.spec is None:
            matrix = np.ones((len(index), len(self.columns)), order="F")
            for name, places in zip(self.predictors, self.term_columns.values(), strict=True):
                for level, place in enumerate(places, start=1):
                    matrix[:, place] = (
                        values[name] == level if name in self.levels else values[name]
                    )
        else:
            matrix = np.asfortranarray(_expand(self.spec, self.formula, self.levels, values), float)
        if not np.isfinite(matrix).all():
            row, column = np.argwhere(~np.isfinite(matrix))[0]
            raise CoursekitError(
                f"{self.columns[column]!r} is {matrix[row, column]} in the row labelled "
                f"{listing([index[row]])}, but must be finite. Correct that row, or leave it out."
            )
        return matrix


def learn_design(
    formula: Formula, levels: dict[str, list[Label]], values: Values, weights: Array
) -> Design:
    # A plain sum of columns is coded here: on a small table formulaic takes longer than the fit.
    if formula.intercept and formula.term_names == [quote(name) for name in formula.predictors]:
        columns, term_columns = ["Intercept"], {}
        for name in formula.predictors:
            new = [f"{name}[{level}]" for level in levels[name][1:]] if name in levels else [name]
            term_columns[quote(name)] = list(range(len(columns), len(columns) + len(new)))
            columns += new
        return Design(formula, levels, columns, term_columns, spec=None)

    terms = [with_aliases(name, formula.predictors) for name in formula.term_names]
    text = " + ".join([str(int(formula.intercept)), *terms])
    spec = _expand(text, formula, levels, values).model_spec
    if spec.transform_state and (weights % 1 == 0).all() and len(weights) < weights.sum() <= 1e7:
        # center(), scale(), poly() and splines learn from the data, where a weight is a repeat.
        repeated = {name: column.repeat(weights.astype(int)) for name, column in values.items()}
        spec = _expand(text, formula, levels, repeated).model_spec
    columns = [_with_names(column.replace("[T.", "["), formula) for column in spec.column_names]
    places = list(spec.term_indices.values())[int(formula.intercept) :]
    return Design(
        formula, levels, columns, dict(zip(formula.term_names, places, strict=True)), spec
    )


def check_table(data: pd.DataFrame, needed: Iterable[str]) -> None:
    if not isinstance(data, pd.DataFrame):
        raise CoursekitError(f"The data must be a pandas DataFrame, not a {type(data).__name__}.")
    columns = data.columns.tolist()
    for name in needed:
        if name not in columns:
            raise CoursekitError(
                f"The model needs the column {name!r}, but the table has {listing(columns)}."
            )
        if columns.count(name) > 1:
            raise CoursekitError(f"The table has two columns called {name!r}. Rename one.")


def numbers_in(column: pd.Series) -> Array:
    try:
        return column.to_numpy(dtype=float)
    except (TypeError, ValueError) as error:
        stray = column[pd.to_numeric(column, errors="coerce").isna()].head(1)
        raise CoursekitError(
            f"Column {column.name!r} must hold numbers, but the row labelled "
            f"{listing(stray.index)} holds {listing(stray)}. Correct that cell."
        ) from error


def _with_names(text: str, formula: Formula) -> str:
    return ALIAS.sub(lambda stand_in: formula.predictors[int(stand_in[1])], text)


def _expand(
    spec: str | formulaic.ModelSpec,
    formula: Formula,
    levels: dict[str, list[Label]],
    values: Values,
) -> formulaic.ModelMatrix[Array]:
    table = pd.DataFrame(
        {
            alias(name, formula.predictors): pd.Categorical.from_codes(
                values[name], pd.Index(levels[name])
            )  # type: ignore[arg-type]
            if name in levels
            else values[name]
            for name in formula.predictors
        },
        copy=False,
    )
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("error", DataMismatchWarning)
            return formulaic.model_matrix(
                spec, table, context=FUNCTIONS, output="numpy", na_action="ignore"
            )
    except (FormulaicError, DataMismatchWarning, TypeError, ValueError) as error:
        cause = _with_names(str(error), formula)
        raise CoursekitError(f"Cannot work out the terms of '{formula}'. {cause}") from error
