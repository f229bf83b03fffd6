"""Find the table in a grid: its header, its rows, and R's column of row names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile, zip_longest
from statistics import median_high

from coursekit.data.cells import GAPS, is_number, label
from coursekit.data.grid import Cell, Grid
from coursekit.errors import CoursekitError

TOP = 100  # how many rows are looked at to find the header
TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|mean|average):?", re.IGNORECASE)

Rows = dict[int, list[Cell]]


@dataclass
class Table:
    """Named columns of cells, and the line of the file that each row came from."""

    columns: dict[str, Sequence[Cell]]
    lines: list[int]
    row_names: list[str] | None


def find_table(grid: Grid, header: int | None) -> Table:
    """The table under the header, which is on line `header` if that is given."""
    if not grid.rows:
        raise CoursekitError("It is empty.")
    header = _header_line(grid.rows) if header is None else header
    if header not in grid.rows:
        raise CoursekitError(f"Line {header} is empty. Lines are counted from 1.")
    heading = grid.rows[header]
    # Files that were joined end to end repeat their header.
    body = {line: row for line, row in grid.rows.items() if line > header and row != heading}
    body = _without_footnotes(body)
    if not body:
        raise CoursekitError(f"It has no rows under the column names on line {header}.")
    names = [re.sub(r"^Unnamed: \d+$", "", label(cell)) for cell in heading]
    if _has_unheaded_row_names(names, body, grid.separator):
        names.insert(0, "")
    _check_widths(names, body)
    _check_for_totals(body)
    return _name_columns(names, body)


def _filled(row: Sequence[Cell]) -> int:
    return sum(cell not in GAPS for cell in row)


def _header_line(rows: Rows) -> int:
    """The fullest row of words above the data. Anything higher is a title."""
    top = dict(islice(rows.items(), TOP))
    width = median_high(_filled(top[line]) for line in list(top)[len(top) // 2 :])

    def has_number(line: int) -> bool:
        return any(map(is_number, top[line]))

    above_data = list(takewhile(lambda n: not (has_number(n) and _filled(top[n]) >= width), top))
    words = [line for line in above_data if not has_number(line)]
    header = max(words, key=lambda line: _filled(top[line]), default=None)
    if header is not None and 2 * _filled(top[header]) > width:
        # With no numbers to mark where the data start, a row of labels could pass for a header.
        rivals = [line for line in words if line < header and 2 * _filled(top[line]) > width]
        if len(above_data) < len(top) or not rivals:
            return header
    raise CoursekitError(
        "No line clearly holds the column names. Add a line of names above the data or, "
        "if there is one, say which it is, as in header=1."
    )


def _without_footnotes(body: Rows) -> Rows:
    """Leave out lone remarks that an empty line sets apart from the end of the table."""
    lines = list(body)
    remarks = takewhile(
        lambda n: _filled(body[n]) <= 1 and not any(map(is_number, body[n])), reversed(lines)
    )
    set_apart = [line for line in remarks if line - 1 not in body]
    end = min(set_apart, default=None)
    return body if end is None or end == lines[0] else {n: body[n] for n in lines if n < end}


def _has_unheaded_row_names(names: list[str], body: Rows, separator: str | None) -> bool:
    """R's write.table starts each row with its name, and leaves the header one cell short."""
    rows = body.values()
    if any(len(row) != len(names) + 1 for row in rows) or not any(row[-1] for row in rows):
        return False
    first = [row[0] for row in rows]
    if separator == "," and is_number(first[0]):  # or it may be a decimal comma that split a cell
        return first == [str(count + 1) for count in range(len(first))]
    return _are_row_names(first)


def _are_row_names(cells: Sequence[Cell]) -> bool:
    texts = {label(cell) for cell in cells} - {""}
    return len(texts) == len(cells) and all(text.isdigit() or not is_number(text) for text in texts)


def _check_widths(names: list[str], body: Rows) -> None:
    width = max((place for place, name in enumerate(names, start=1) if name), default=0)
    for line, row in body.items():
        if len(row) < width:
            raise CoursekitError(
                f"Line {line} has only {len(row)} of the {width} cells. Mark each missing one "
                "with NA, or delete the line if it is not data."
            )
        if extra := [label(cell) for cell in row[width:] if cell != ""]:
            raise CoursekitError(
                f"Line {line} has {extra[0]!r} beyond the last named column. Name that column or "
                "delete the cell. If a cell has been split in two, put it in double quotes."
            )


def _check_for_totals(body: Rows) -> None:
    *others, last = body
    place, first = next((place, cell) for place, cell in enumerate(body[last]) if cell != "")
    if TOTAL.fullmatch(label(first)) and all(body[line][place] != first for line in others):
        raise CoursekitError(
            f"The last row (line {last}) starts with {first!r}, so it looks like a summary of the "
            "others. Delete it or, if it is a case, move it up."
        )


def _name_columns(names: list[str], body: Rows) -> Table:
    table = Table({}, list(body), None)
    columns = zip_longest(*body.values(), fillvalue="")
    for place, (name, cells) in enumerate(zip(names, columns, strict=False), start=1):
        if name in table.columns:
            raise CoursekitError(f"Two columns are called {name!r}. Rename one.")
        if name:
            table.columns[name] = cells
        elif cells.count("") == len(cells):
            continue
        elif table.columns or not _are_row_names(cells):
            raise CoursekitError(f"Column {place} has no name. Give it one, or delete it.")
        elif not all(map(is_number, cells)):  # mere row numbers are dropped
            table.row_names = [label(cell) for cell in cells]
    return table
