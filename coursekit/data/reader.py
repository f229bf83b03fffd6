"""Read a user's own table, as people really save them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from coursekit.data import files, labelled, totals
from coursekit.data.cells import DECIMAL_MARKS, label
from coursekit.data.columns import CellColumn
from coursekit.data.labelled import ValueLabels
from coursekit.data.layout import Layout, NamedCells, find_table
from coursekit.data.refusals import NoSuchColumn
from coursekit.errors import CoursekitError

Several = str | float | Iterable[str | float]

MOST_QUESTIONS = 5
MANY_COLUMNS = 8


@dataclass(frozen=True)
class Meanings:
    """What the user has said of the columns' cells. See `read`."""

    missing: Mapping[str, Several]
    decimal: Mapping[str, str | None]
    text: list[str]
    numbers: list[str]
    merge: list[str]


def read(
    path: str | PathLike[str],
    *,
    columns: Several | None = None,
    missing: Several | Mapping[str, Several] = (),
    text: Several = (),
    numbers: Several = (),
    merge: Several = (),
    decimal: str | Mapping[str, str] | None = None,
    header: int | None = None,
    skip: Several = (),
    keep: Several = (),
    row_names: bool | str = False,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    r"""Read a CSV, TSV, Excel, Stata or SPSS file of up to 100 MB, ready to fit.

    Start with no options. Where a file could mean two things, the error names the cell and the
    option that settles it. Lines are counted from 1.

    Args:
        path: The file, which is never changed.
        columns: The only columns to read, in the order wanted.
        missing: More marks for a gap, as a list for every column or a dictionary by column.
        text: Columns whose cells are labels, exactly as they are written.
        numbers: Columns that hold numbers, though they look like codes or have value labels.
        merge: Columns in which labels that differ in case, spacing or a final stop are one.
        decimal: "." or ",", for every column or as a dictionary by column.
        header: The line that holds the names.
        skip: Lines to leave out.
        keep: Lines and columns that look like totals, but are data.
        row_names: True if the first column names the rows, or a name to make it a column.
        sheet: The name of a workbook's sheet.
        separator: The character between cells.
        encoding: The text's encoding, such as "cp1250".

    Returns:
        A DataFrame.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("pain.csv").write_text("dose;pain\n0,5;Mild\n1,5;None\n", encoding="utf-8")
        >>> ck.data.read("pain.csv")
           dose  pain
        0   0.5  Mild
        1   1.5  None

    Notes:
        It reads text tables, .xlsx, .xlsm, .xlsb, .xls, .ods, .dta, .sav and .zsav. It finds the
        separator, the decimal mark and the usual encodings, and leaves out titles, footnotes and
        empty rows. An unnamed first column, as R and pandas write, becomes the index.

        - A column holds numbers if at least half of its filled cells do, or if it has more distinct
          numbers than distinct words. Throughout a column, 12% is 0.12 and £12 is 12.
        - An empty cell, NA, n/a, NaN, NULL, ?, a full stop, a dash or an error such as #DIV/0! is
          missing. None is a label, and so is a dash beside test results such as + or trace.
        - Dates, IDs of 16 digits or more, and codes such as 007 beside 7 stay text.
        - A cell that is merged across rows gives its value to each of them.
        - From Qualtrics, the names are the short ones, such as Q1. SurveyMonkey's two headings
          become one, such as "Rate these: Cost", and a box that was not ticked is missing. From
          Google Forms, several ticked boxes are one label, such as "Bus;Car".
        - Stata's and SPSS's value labels become categories, listed by code, and their declared
          missing values are missing. Since 9 may be "don't know", the categories are ordered only
          if SPSS declares them ordinal and the codes rise in even steps.
    """
    if not isinstance(path, str | PathLike):
        raise CoursekitError(f"read takes the path of a file, not a {type(path).__name__}.")
    file = Path(path).expanduser()
    wanted = None if columns is None else _listed(columns)
    layout = Layout(header, _listed(skip), _listed(keep), row_names, wanted)
    try:
        files.check(file)
        if file.suffix.lower() in labelled.SUFFIXES:
            cells, value_labels = labelled.read_labelled(file, encoding)
            found = NamedCells(cells)
        else:
            rows, separator, quoted = files.rows(file, sheet, encoding, separator)
            found, value_labels = find_table(rows, layout, quoted), {}

        names = found.cells.columns.tolist()
        meanings = Meanings(
            missing if isinstance(missing, Mapping) else dict.fromkeys(names, _listed(missing)),
            decimal if isinstance(decimal, Mapping) else dict.fromkeys(names, decimal),
            _listed(text),
            _listed(numbers),
            _listed(merge),
        )
        _check_options(names, wanted, meanings)
        table = _convert(found.cells, wanted or names, meanings, value_labels, separator)
        if wanted is None:
            totals.check_columns(table, layout.keep)
    except CoursekitError as refusal:
        refusal.args = (f"{file.name}: {refusal}",)  # It keeps its class and its fields.
        raise refusal.with_traceback(None) from None
    except (OSError, BadZipFile) as error:
        raise CoursekitError(f"{file.name}: {error}") from None
    return table.set_axis(found.row_names or pd.RangeIndex(len(table)))


def _check_options(names: list[str], wanted: list[str] | None, meanings: Meanings) -> None:
    if wanted == []:
        raise CoursekitError("columns= names no column. Leave it out to read them all.")
    mentioned = [*meanings.text, *meanings.numbers, *meanings.merge]
    mentioned += [*meanings.missing, *meanings.decimal, *(wanted or [])]
    for name in mentioned:
        if name not in names:
            raise NoSuchColumn(name, names)
    for mark in meanings.decimal.values():
        if mark not in (None, *DECIMAL_MARKS):
            raise CoursekitError(f"The decimal mark is '.' or ',', not {mark!r}.")


def _convert(
    cells: pd.DataFrame,
    names: list[str],
    meanings: Meanings,
    value_labels: dict[str, ValueLabels],
    separator: str | None,
) -> pd.DataFrame:
    """The named columns, or the questions about them all in one refusal."""
    table = {}
    questions = []
    for name in names:
        labels = value_labels.get(name, ValueLabels())
        try:
            table[name] = _convert_column(cells[name], meanings, labels, separator)
        except CoursekitError as question:
            questions.append(str(question))
    if not questions:
        return pd.DataFrame(table)
    shown = questions[:MOST_QUESTIONS]
    if len(names) >= MANY_COLUMNS:
        shown.append("To read only the columns that you need, list them in `columns`.")
    raise CoursekitError("\n".join(shown))


def _convert_column(
    cells: pd.Series, meanings: Meanings, labels: ValueLabels, separator: str | None
) -> pd.Series:
    name = str(cells.name)
    gaps = _listed(meanings.missing.get(name, ()))
    gaps += [label(code) for code, words in labels.by_code.items() if words in gaps]
    column = CellColumn(cells, gaps)
    is_text, is_numbers = name in meanings.text, name in meanings.numbers
    if not is_numbers and column.counts.keys() & labels.by_code:
        return column.as_categories(labels, sure=is_text)
    if is_text:
        return column.as_text()
    if is_numbers or column.is_numeric():
        return column.as_numbers(meanings.decimal.get(name), separator, sure=is_numbers)
    return column.as_labels(merge=name in meanings.merge)


def _listed(values: Several) -> list[str]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return [str(value) for value in values]
    return [str(values)]
