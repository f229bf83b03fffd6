"""The design matrix: a column of ones, then each term's numbers and dummies, multiplied out."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array, Mask
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.columns import check_table, numbers_in
from coursekit.models.design.expressions import Call, Column, Expression, columns_in, spell
from coursekit.models.design.factors import Factor, Value, as_levels
from coursekit.models.design.formula import Formula, Product
from coursekit.models.design.functions import FACTORS, Learned, evaluate, factor_column
from coursekit.models.design.levels import Label, Levels, codes_among, recode

Variables = dict[Expression, Array | Levels]


class Multiplicand(NamedTuple):
    """One column of one variable. A column of the matrix is a product of these."""

    variable: Expression
    name: str
    which: int | Array | None  # a level or a basis function; a contrast; or the number itself

    def of(self, variables: Variables) -> Array | Mask:
        x = variables[self.variable]
        if isinstance(x, Levels):
            is_contrast = isinstance(self.which, np.ndarray)
            return np.asarray(self.which)[x.codes] if is_contrast else x.codes == self.which
        return x if self.which is None else x[:, int(self.which)]


@dataclass(frozen=True)
class Design:
    """How a table becomes a matrix. It is learned from the fitted rows, and reused on new ones."""

    formula: Formula
    levels: dict[str, list[Label]]  # for each column that some term takes as a factor
    columns: list[str]
    term_columns: dict[str, list[int]]
    numeric: frozenset[str]  # the columns of numbers, which may have levels too, as in C(k) + k:x
    learned: Learned
    factors: dict[Expression, Factor]
    products: list[tuple[Multiplicand, ...]]  # one for each column

    @property
    def predictors(self) -> list[str]:
        return list(self.formula.predictors)

    @property
    def multiplicands(self) -> dict[str, Expression]:
        """The name of everything that the columns are products of, with its variable."""
        return {piece.name: piece.variable for pieces in self.products for piece in pieces}

    @property
    def is_additive(self) -> bool:
        """Whether each term keeps its columns when others go. With interactions it may not."""
        return self.formula.intercept and all(len(term) == 1 for term in self.formula.terms)

    @property
    def is_plain(self) -> bool:
        """Whether the formula is a sum of columns as they stand."""
        return self.is_additive and all(isinstance(v, Column) for v in self.formula.variables)

    def matrix(self, data: pd.DataFrame) -> Array:
        """A row for each row of the table, with columns matched by name. A gap gives NaN."""
        check_table(data, self.predictors)
        whole = np.ones(len(data), dtype=bool)
        for name in self.predictors:
            whole &= ~np.asarray(data[name].array.isna())
        matrix = np.full((len(data), len(self.columns)), np.nan, order="F")
        if whole.any():
            rows = data if whole.all() else data[whole]
            matrix[whole] = self.multiply_out(self.variables(rows), rows.index)
        return matrix

    def using(self, name: str) -> tuple[list[int], "Design"]:
        """The columns that a predictor enters: their places, and a design of them alone."""
        terms = tuple(term for term in self.formula.terms if name in columns_in(*term))
        formula = replace(self.formula, terms=terms, intercept=False)
        places = [place for term in formula.term_names for place in self.term_columns[term]]
        return places, replace(
            self,
            formula=formula,
            columns=[self.columns[place] for place in places],
            term_columns={},
            factors={v: factor for v, factor in self.factors.items() if v in formula.variables},
            products=[self.products[place] for place in places],
        )

    def variables(self, rows: pd.DataFrame) -> Variables:
        """The formula's variables, such as `g` and `log(x)`, in rows that have no gaps."""
        columns = {name: self._read(rows[name]) for name in self.predictors}
        variables = _evaluate(self.formula, columns, self.learned, None)
        for variable, factor in self.factors.items():
            codes = recode(as_levels(variables[variable]), factor.labels, spell(variable))
            variables[variable] = Levels(factor.labels, codes, [])
        return variables

    def multiply_out(self, variables: Variables, index: pd.Index) -> Array:
        matrix = np.ones((len(index), len(self.columns)), order="F")
        with np.errstate(all="ignore"):
            for column, pieces in zip(matrix.T, self.products, strict=True):
                for piece in pieces:
                    column *= piece.of(variables)
        if not np.isfinite(matrix).all():
            row, place = np.argwhere(~np.isfinite(matrix))[0]
            raise CoursekitError(
                f"{self.columns[place]!r} is {matrix[row, place]} in the row labelled "
                f"{listing([index[row]])}, but must be finite. Correct that row, or leave it out."
            )
        return matrix

    def _read(self, column: pd.Series) -> Value:
        name = str(column.name)
        if name not in self.levels:
            return numbers_in(column)
        levels = Levels(self.levels[name], codes_among(column, self.levels[name]), [])
        return as_value(levels, name in self.numeric)


def as_value(levels: Levels, numeric: bool) -> Value:
    """A column with levels as terms see it: numbers and truth values still do arithmetic."""
    if numeric or (levels.labels == [False, True] and levels.labels[0] is False):
        return np.array(levels.labels, dtype=float if numeric else bool)[levels.codes]
    return levels


def learn_design(
    formula: Formula,
    columns: Mapping[str, Value],
    levels: dict[str, Levels],
    w: Array,
    check_width: Callable[[int, dict[str, int]], None],
) -> tuple[Design, Variables]:
    """The design, and its variables in the fitted rows. The width is checked before it is built."""
    learned: Learned = {}
    variables = _evaluate(formula, columns, learned, w)
    factors = {}
    for variable, x in variables.items():
        if not _is_numeric(x):
            variables[variable] = found = as_levels(x)
            check_varies(found, repr(spell(variable)))
            made = learned.get(variable)
            factors[variable] = made if isinstance(made, Factor) else Factor(found.labels)

    in_full = _coded_in_full(formula, factors)
    sizes = {spell(factor_column(v) or v, str): len(f.labels) for v, f in factors.items()}
    widths = {v: x.size // len(w) for v, x in variables.items() if not isinstance(x, Levels)}
    widths |= {variable: len(factor.labels) - 1 for variable, factor in factors.items()}
    products: list[tuple[Multiplicand, ...]] = [()] * formula.intercept
    spanned = {frozenset[Expression]()} if formula.intercept else set()
    term_columns = {}
    for name, term, full in zip(formula.term_names, formula.terms, in_full, strict=True):
        if len(term) > 1 or term[0] in factors:
            least = math.prod(widths[variable] for variable in term)
            check_width(len(products) + max(least, 2 ** len(full) - len(spanned)), sizes)
        pieces = [_pieces(v, variables[v], factors.get(v), v in full) for v in term]
        start = len(products)
        for column in _columns_of(pieces, full, spanned, factors):
            products.append(column)
            if len(products) % 1024 == 0:
                check_width(len(products), sizes)
        term_columns[name] = list(range(start, len(products)))
    check_width(len(products), sizes)

    design = Design(
        formula=formula,
        levels={name: found.labels for name, found in levels.items()},
        columns=_names(products),
        term_columns=term_columns,
        numeric=frozenset(name for name, x in columns.items() if _is_numeric(x)),
        learned=learned,
        factors=factors,
        products=products,
    )
    return design, variables


def check_varies(levels: Levels, subject: str) -> None:
    if len(levels.labels) == 1:
        raise CoursekitError(
            f"{subject} is constant: it is {listing(levels.labels)} in every row used, so its "
            "effect cannot be estimated. Leave it out of the formula."
        )


def _is_numeric(x: Value) -> bool:
    """R takes a truth value for a factor, and so does its rule for interactions."""
    return isinstance(x, np.ndarray) and x.dtype.kind == "f"


def _evaluate(
    formula: Formula, columns: Mapping[str, Value], learned: Learned, w: Array | None
) -> Variables:
    variables: Variables = {}
    for variable in formula.variables:
        x = evaluate(variable, columns, learned, w)
        if not isinstance(x, Levels | np.ndarray):
            raise CoursekitError(f"The term {spell(variable)} must have one value in each row.")
        variables[variable] = x  # type: ignore[assignment]
    return variables


def _coded_in_full(formula: Formula, factors: Mapping[Expression, Factor]) -> list[Product]:
    """For each term, the factors that get a dummy for every level, by R's rule.

    A factor loses its first level where the rest of its term lies within an earlier term. With no
    intercept, the very first factor keeps all its levels.
    """
    terms = [frozenset(term) for term in formula.terms]
    needs_intercept, in_full = not formula.intercept, []
    for j, term in enumerate(formula.terms):
        full = []
        for variable in filter(factors.__contains__, term):
            rest = terms[j] - {variable}
            if needs_intercept or (rest and not any(rest <= earlier for earlier in terms[:j])):
                full.append(variable)
            needs_intercept = False
        in_full.append(tuple(full))
    return in_full


def _pieces(
    variable: Expression, x: Array | Levels, factor: Factor | None, full: bool
) -> list[Multiplicand]:
    name = spell(variable, str)
    if factor is None:
        if isinstance(x, np.ndarray) and x.ndim == 2:
            return [Multiplicand(variable, f"{name}[{j + 1}]", j) for j in range(x.shape[1])]
        return [Multiplicand(variable, name, None)]
    if (coding := factor.coding(full)) is not None:
        return [Multiplicand(variable, f"{name}[{c}]", coding[c].to_numpy(float)) for c in coding]
    is_computed = isinstance(variable, Call) and variable.function not in FACTORS
    if is_computed and factor.labels[0] is False and not full:
        return [Multiplicand(variable, name, 1)]  # I(x > 3) says which level it means
    pieces = [
        Multiplicand(variable, f"{name}[{label}]", j) for j, label in enumerate(factor.labels)
    ]
    return pieces if full else pieces[1:]


def _columns_of(
    pieces: list[list[Multiplicand]],
    full: Product,
    spanned: set[frozenset[Expression]],
    factors: Mapping[Expression, Factor],
) -> Iterator[tuple[Multiplicand, ...]]:
    """A term's columns, less those that R would give NA whatever the data. It adds to `spanned`.

    A factor coded in full brings the margin without it: the cells of `g:h` hold the effects of g,
    of h and of the intercept. For a margin that is in the model already, last levels are left out.
    """

    def same(variable: Expression) -> Expression:  # C(g) spans what the factor g does
        is_bare = isinstance(variable, Call) and len(variable.parts) == 1
        column = factor_column(variable) if is_bare else None
        return column if column is not None and column in factors else variable

    rest = frozenset(same(some[0].variable) for some in pieces if some[0].variable not in full)

    def margins(kept: Product) -> set[frozenset[Expression]]:
        subsets = (s for size in range(len(kept) + 1) for s in combinations(kept, size))
        return {rest.union(map(same, subset)) for subset in subsets}

    for backwards in product(*reversed(pieces)):  # the first variable's levels turn fastest
        column = backwards[::-1]
        not_last = tuple(
            piece.variable
            for piece, some in zip(column, pieces, strict=True)
            if piece.variable in full and piece is not some[-1]
        )
        if len(not_last) == len(full) or not margins(not_last) <= spanned:
            yield column
    spanned |= margins(full)


def _names(products: list[tuple[Multiplicand, ...]]) -> list[str]:
    """A name for each coefficient that nothing else has. Only the intercept is `Intercept`."""
    joined = (":".join(piece.name for piece in pieces) for pieces in products)
    names = [{"": "Intercept", "Intercept": "`Intercept`"}.get(name, name) for name in joined]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise CoursekitError(
            f"Two coefficients would be called {repeated[0]!r}. Rename the column or the level."
        )
    return names
