"""Read a user's own table, as people really save them."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pandas as pd

from coursekit.errors import CoursekitError, suggestion

if TYPE_CHECKING:
    from coursekit.data.columns import Column


def read(
    path: str | PathLike[str],
    *,
    missing: str | float | Iterable[str | float] = (),
    text: str | Iterable[str] = (),
    merge: str | Iterable[str] = (),
    decimal: Literal[".", ","] | None = None,
    header: int | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV or Excel file of up to 100 MB, as a DataFrame that is ready to fit.

    Most files need no options. Where a file could mean two things, the error names the cell
    and the option that settles it.

    missing:    more marks for a gap, such as ["refused", -99]
    text:       columns to keep as they are written
    merge:      columns in which "Mild" and "mild" are one label
    decimal:    the decimal mark
    header:     the line of column names, counted from 1
    sheet:      the name of a spreadsheet's sheet
    separator:  the character between cells
    encoding:   needed for those other than UTF-8, UTF-16 and Windows-1252
    """
    # The libraries for files load here, so that `import coursekit` doesn't wait for them.
    from coursekit.data.columns import Column
    from coursekit.data.grid import read_grid
    from coursekit.data.layout import find_table

    if not isinstance(path, str | PathLike):
        raise CoursekitError(f"read takes the path of a file, not a {type(path).__name__}.")
    if decimal not in (None, ".", ","):
        raise CoursekitError(f"The decimal mark is '.' or ',', not {decimal!r}.")
    file, marks = Path(path).expanduser(), _listed(missing)
    try:
        grid = read_grid(file, sheet, encoding, separator)
        table = find_table(grid, header)
        columns = [Column(name, cells, table.lines, marks) for name, cells in table.columns.items()]
        frame = _convert(columns, _listed(text), _listed(merge), decimal, grid.separator)
    except FileNotFoundError:
        raise CoursekitError(_not_found(file)) from None
    except OSError as error:
        raise CoursekitError(f"Cannot read {file}: {error.strerror or error}.") from None
    except CoursekitError as refusal:
        raise CoursekitError(f"{file.name}: {refusal}") from None
    return frame.set_axis(table.row_names) if table.row_names else frame


def _listed(values: str | float | Iterable[str | float]) -> list[str]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return [str(value) for value in values]
    return [str(values)]


def _convert(
    columns: "list[Column]",
    text: list[str],
    merge: list[str],
    decimal: str | None,
    separator: str | None,
) -> pd.DataFrame:
    names = [column.name for column in columns]
    for name in [*text, *merge]:
        if name not in names:
            raise CoursekitError(f"It has no column {name!r}. {suggestion(name, names)}")
    numeric = [column for column in columns if column.is_numeric and column.name not in text]
    converted: dict[str, object] = {}
    problems = []
    for column in columns:
        try:
            if column in numeric:
                mark = decimal or _decimal_mark(column, numeric, separator)
                converted[column.name] = column.numbers(mark)
            elif column.name in text:
                converted[column.name] = column.text()
            else:
                converted[column.name] = column.labels(merge=column.name in merge)
        except CoursekitError as problem:
            problems.append(str(problem))
    if problems:
        raise CoursekitError("\n".join(problems[:5]))
    return pd.DataFrame(converted)


def _decimal_mark(column: "Column", numeric: "list[Column]", separator: str | None) -> str | None:
    """The mark that this column shows, or else the one that all the others show."""
    marks = set(column.decimal_marks) or {mark for other in numeric for mark in other.decimal_marks}
    if len(marks) == 1:
        return marks.pop()
    # Between commas, 1.234 is what it seems, though "1,234" may not be.
    plain = separator == "," and not any("," in str(cell) for cell in column.readings)
    return "." if plain else None


def _not_found(file: Path) -> str:
    neighbours = [path.name for path in file.parent.glob("[!.]*") if path.is_file()]
    hint = suggestion(file.name, neighbours) if neighbours else "Check the folder's name."
    return f"There is no file {file.name!r} in {file.resolve().parent}. {hint}"
