"""Find the table among a file's rows: its header, its cases and its columns."""

import re
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from statistics import median_high

import pandas as pd

from coursekit.data import totals
from coursekit.data.cells import GAPS, Cell, Rows, is_number, label
from coursekit.data.surveys import flatten_headings
from coursekit.errors import CoursekitError, listing

LONGEST_TABLE_OF_COUNTS = 30


@dataclass(frozen=True)
class Layout:
    """What the user has said of the file's rows and columns. See `read`."""

    header: int | None
    skip: list[str]
    keep: list[str]
    row_names: bool | str
    columns: list[str] | None


@dataclass(frozen=True)
class NamedCells:
    """The cases' cells under their columns' names, indexed by line, and any names of rows."""

    cells: pd.DataFrame
    row_names: list[str] | list[int] | None = None


def find_table(rows: Rows, layout: Layout, quoted: bool) -> NamedCells:
    """`quoted` says that each line starts with a quote, as R's do."""
    rows = {line: row for line, row in rows.items() if str(line) not in layout.skip}
    if not any(rows.values()):
        raise CoursekitError("It is empty.")
    header = layout.header
    if header is None:
        is_survey = flatten_headings(rows)
        header = min(filter(rows.get, rows)) if is_survey else _header_line(rows)
    if not rows.get(header):
        raise CoursekitError(f"Line {header} is empty. Lines are counted from 1.")

    names = [re.sub(r"^Unnamed: \d+$", "", label(cell)) for cell in rows[header]]
    cases = _cases(rows, header)
    is_one_short = all(len(row) == len(names) + 1 for row in cases.values())
    if is_one_short and (layout.row_names or quoted):  # as R's write.table leaves its header
        names.insert(0, "")
    _check_widths(names, cases, header)
    columns = dict(enumerate(zip_longest(*cases.values(), fillvalue="")))
    cells = pd.DataFrame(columns, index=list(cases), dtype=object)
    totals.check_rows(cells, rows, layout.keep)
    return _name_columns(cells, names, header, layout, quoted)


def _header_line(rows: Rows) -> int:
    """The first of the widest rows of words above the data. Anything higher is a title."""
    top = [line for line in rows if rows[line]][:100]
    filled = {line: _filled(rows[line]) for line in top}
    width = median_high(len(filled[line]) for line in top[len(top) // 2 :])
    numeric = {line for line in top if any(map(is_number, rows[line]))}
    above = list(takewhile(lambda line: line not in numeric or len(filled[line]) < width, top))
    words = [line for line in above if line not in numeric and 2 * len(filled[line]) > width]
    if words:
        reach = max(filled[line][-1] for line in words)
        header, *as_wide = [line for line in words if filled[line][-1] == reach]
        may_be_case = above == top and header != words[0]
        may_be_title = as_wide and rows.get(header + 1) == [] and rows.get(as_wide[0] + 1)
        if not (may_be_case or may_be_title):
            return header
    shown = [f"\n  Line {line}: {listing(map(label, rows[line]), most=4)}" for line in top[:5]]
    raise CoursekitError(
        "No line clearly holds the column names. Add a line of names above the data or, if there "
        "is one, say which it is: header=1 for line 1, and so on." + "".join(shown)
    )


def _cases(rows: Rows, header: int) -> Rows:
    """The rows under the header that are not footnotes."""
    # Files that were joined end to end repeat their header.
    lines = [line for line, row in rows.items() if line > header and row not in ([], rows[header])]
    if not lines:
        raise CoursekitError(f"It has no rows under the column names on line {header}.")
    first_named = _filled(rows[header])[:1]

    def is_remark(line: int) -> bool:
        fills_first_only = _filled(rows[line]) in ([0], first_named)
        return fills_first_only and not any(map(is_number, rows[line]))

    end = lines[-1] + 1
    if first_named and len(rows[header]) > 1:
        for line in takewhile(is_remark, reversed(lines[1:])):
            if rows.get(line - 1) == []:
                end = line
    return {line: rows[line] for line in lines if line < end}


def _check_widths(names: list[str], cases: Rows, header: int) -> None:
    width = max((place for place, name in enumerate(names, start=1) if name), default=0)
    for line, row in cases.items():
        if len(row) < width:
            or_header = f" If it holds the names, pass header={line}." if line == min(cases) else ""
            raise CoursekitError(
                f"Line {line} has only {len(row)} of the {width} cells that line {header} names. "
                f"Mark each missing one with NA, or pass skip=[{line}] if it is not a case."
                + or_header
            )
        extra = [label(cell) for cell in row[width:] if cell != ""]
        if extra:
            raise CoursekitError(
                f"Line {line} has {extra[0]!r} beyond the last named column. Add its name to line "
                f"{header}, or put a cell that was split in two in double quotes. If each row "
                "starts with its own name, as from R, pass row_names=True."
            )


def _name_columns(
    cells: pd.DataFrame, names: list[str], header: int, layout: Layout, quoted: bool
) -> NamedCells:
    named = {place: name for place, name in enumerate(names) if name}
    leading = min(named, default=0) - 1  # where R and pandas put the rows' names
    if isinstance(layout.row_names, str):
        if leading < 0:
            raise CoursekitError("Its first column has a name already. Leave out row_names=.")
        named = {leading: layout.row_names} | named
    wanted = [name for name in named.values() if layout.columns is None or name in layout.columns]
    for name in wanted:
        if wanted.count(name) > 1:
            raise CoursekitError(f"Two columns are called {name!r}. Rename one.")
    table = cells[list(named)].rename(columns=named)

    row_names = None
    for place in range(cells.shape[1]):
        if place in named or not any(map(label, cells[place])):
            continue
        texts = [label(cell) for cell in cells[place]]
        if place == leading and _may_name_rows(texts, sure=bool(layout.row_names)):
            row_names = _row_names(texts, table, layout, quoted)
        elif layout.columns is None:
            advice = "Add one, or pass row_names='group'" if place == leading else "Add one"
            raise CoursekitError(f"Column {place + 1} has no name on line {header}. {advice}.")
    return NamedCells(table, row_names)


def _may_name_rows(texts: list[str], sure: bool) -> bool:
    are_distinct = len(set(texts) - {""}) == len(texts)
    are_whole = all(text.isdecimal() for text in texts if is_number(text))
    return are_distinct and (are_whole or sure)


def _row_names(
    texts: list[str], table: pd.DataFrame, layout: Layout, quoted: bool
) -> list[str] | list[int] | None:
    """Names and numbers become the index, unless they only count the rows."""
    if not all(text.isdecimal() and text == label(float(text)) for text in texts):
        return texts
    numbers = [int(text) for text in texts]
    only_count = numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    is_settled = layout.row_names or layout.columns is not None or (only_count and not quoted)
    if not is_settled and _may_be_counts(table):  # as from R's write.csv(table(dose, y))
        raise CoursekitError(
            f"Its first column has no name, and holds {listing(numbers, 4)}. If they are data, "
            "name it, as in row_names='dose'. If they only number the rows, pass row_names=True."
        )
    return None if only_count else numbers


def _may_be_counts(table: pd.DataFrame) -> bool:
    is_short = len(table) <= LONGEST_TABLE_OF_COUNTS
    return is_short and all(label(cell).isdecimal() for cell in table.to_numpy().flat)


def _filled(row: list[Cell]) -> list[int]:
    return [place for place, cell in enumerate(row) if cell not in GAPS and cell != "-"]
