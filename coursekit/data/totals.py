"""Ask about rows and columns that may be totals, and so would count every case twice."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from coursekit.data.cells import DECIMAL_MARKS, Cell, Rows, is_number, label, number
from coursekit.errors import CoursekitError, listing

SUMMARY = re.compile(
    r"(?i)((grand|sub|overall)[ -]?)?(tota+l[es]?|sum(me)?|gesamt|mean|average|median|n|count|sd|se"
    r"|std|st\w*\.? ?dev\w*\.?|min(imum)?|max(imum)?) ?(\(.*\))?:?|(source|notes?):.*"
)
# These may be answers too, so they count only where the numbers add up.
MARGIN = re.compile(r"(?i)all|overall|combined|both|total|sum")


def check_rows(cells: pd.DataFrame, rows: Rows, keep: list[str]) -> None:
    """`cells` are the cases among the file's `rows`, and `keep` the lines that are no totals."""
    starts = pd.Series({line: _first_cell(rows, line) for line in cells.index}, dtype=object)
    lines = {*_named_as_summaries(starts), *_units(cells, rows)}
    for values in _values_by_each_mark(cells):
        lines.update(_closing_sums(cells, values, rows))
        lines.update(_sums_of_the_rest(cells, values))
        lines.update(_margins(cells, values))
    doubtful = sorted(line for line in lines if str(line) not in keep)
    if doubtful:
        shown = ", ".join(f"{label(starts[line])!r} (line {line})" for line in doubtful[:5])
        raise CoursekitError(
            f"It may have totals, units or notes, starting {shown}. To leave them out, pass "
            f"skip={doubtful}. If they are cases, pass keep={doubtful}."
        )


def check_columns(table: pd.DataFrame, keep: list[str]) -> None:
    """Ask about a column that is the sum of the others. The first may hold the rows' labels."""
    for candidates in (table, table.iloc[:, 1:]):
        values = candidates.select_dtypes("number").replace([np.inf, -np.inf], 0).fillna(0)
        values = values[values.columns[values.ne(0).any()]]
        if len(values) < 2 or len(values.columns) < 3:
            continue
        sums = values.sum(axis="columns")
        for name in values:
            if name not in keep and np.allclose(sums, 2 * values[name], rtol=1e-9, atol=0):
                others = [other for other in table if other != name]
                raise CoursekitError(
                    f"Column {name!r} is the sum of {listing(values.columns.drop([name]), 4)}. "
                    f"To leave it out, pass columns={others}. If you want it, pass "
                    + (f"{[name]} in keep too." if keep else f"keep={[name]}.")
                )


def _first_cell(rows: Rows, line: int) -> Cell:
    return next(cell for cell in rows[line] if cell != "")


def _values_by_each_mark(cells: pd.DataFrame) -> list[pd.DataFrame]:
    """The cells' numbers with a decimal point and with a comma. Any other cell is NaN."""
    by_mark: dict[str, dict[object, object]] = {mark: {} for mark in DECIMAL_MARKS}
    for place in cells:
        codes, distinct = pd.factorize(cells[place].to_numpy())
        for mark, columns in by_mark.items():
            values = np.array([number(cell, mark) for cell in distinct], dtype=float)
            columns[place] = np.where(np.isinf(values), np.nan, values)[codes]
    return [pd.DataFrame(columns, cells.index) for columns in by_mark.values()]


def _named_as_summaries(starts: pd.Series) -> list[int]:
    """Closing rows such as Total or Mean and, if there are any, the subtotals above them."""
    once = starts.drop_duplicates(keep=False)
    upwards = starts.index[:0:-1]
    closing = list(takewhile(lambda line: SUMMARY.fullmatch(str(once.get(line))), upwards))
    if not closing:
        return []
    return closing + [line for line in starts.index if "total" in str(starts[line]).lower()]


def _units(cells: pd.DataFrame, rows: Rows) -> list[int]:
    """A row of units, where no column has one."""
    if len(cells) < 2:
        return []
    first, second = cells.index[:2].tolist()
    is_dashes = set(rows[first]) <= {"", "-"}
    return [first] if is_dashes and any(map(is_number, rows[second])) else []


def _closing_sums(cells: pd.DataFrame, values: pd.DataFrame, rows: Rows) -> list[int]:
    """The rows from one near the end that is two of these: set apart, unlabelled and a sum."""
    lines = cells.index.tolist()
    for line in lines[2:][-3:]:
        numeric = cells.loc[line].map(is_number)
        empty = cells.loc[line].eq("")
        lacks_a_label = cells.loc[: line - 1, empty].ne("").all().any()
        is_unlabelled = (numeric | empty).all() and lacks_a_label
        is_set_apart = rows.get(line - 1) == []
        is_sum = np.allclose(values.loc[:line, numeric].sum(), 2 * values.loc[line, numeric])
        if numeric.any() and sum(map(bool, [is_set_apart, is_unlabelled, is_sum])) >= 2:
            return lines[lines.index(line) :]
    return []


def _sums_of_the_rest(cells: pd.DataFrame, values: pd.DataFrame) -> list[int]:
    """Rows, wherever they stand and whatever they are called, that add up all the others."""
    counts = values.loc[:, values.fillna(0).ne(0).sum() >= 3]
    if counts.empty:
        return []
    is_sum = np.isclose(2 * counts, counts.sum(), rtol=1e-9, atol=0) & counts.ne(0).to_numpy()
    found = []
    for place in np.flatnonzero(is_sum.any(axis=1)).tolist():
        line = int(cells.index[place])
        summed = counts.columns[is_sum[place]]
        row = cells.iloc[place]
        words = row[~row.map(is_number)]
        has_own_label = cells[words.index].eq(words).all(axis="columns").sum() == 1
        if len(summed) > 1:  # The row may hold means or percentages too.
            is_total = 2 * len(summed) >= counts.loc[line].count()
        else:  # One sum can be chance, as in the IDs 1, 2 and 3.
            is_evenly_stepped = counts[summed[0]].diff().nunique() == 1
            is_total = has_own_label and not is_evenly_stepped and counts.loc[line].count() <= 2
        if is_total:
            found.append(line)
    return found


def _margins(cells: pd.DataFrame, values: pd.DataFrame) -> list[int]:
    """In a long table of counts, the rows under a label such as All that add up their fellows."""
    found = []
    for place in cells:
        distinct = cells[place].unique()
        names = [cell for cell in distinct if MARGIN.fullmatch(str(cell))]
        for name in names if len(distinct) > 2 else []:
            is_named = cells[place].eq(name)
            # Where the named rows are the sums, the others cancel them.
            signed = values.mul(np.where(is_named, -1, 1), axis="index")
            summed = values.columns[np.isclose(signed.sum(), 0) & (values.sum() != 0)]
            if summed.empty:
                continue
            keys = [cells[other] for other in cells if other != place and other not in summed]
            if keys:
                is_margin = np.allclose(signed[summed].groupby(keys, sort=False).sum(), 0)
            else:
                is_margin = is_named.sum() == 1
            if is_margin:
                found += cells.index[is_named].tolist()
    return found
