"""A text file or a spreadsheet, as rows of cells."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chardet
import clevercsv
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from coursekit.errors import CoursekitError, listing, suggestion

MOST_MEGABYTES = 100
MOST_SHEET_CELLS = 20_000_000
SPREADSHEETS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
# A few accents are too little to tell one legacy code page from another, so only one is offered.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
SEPARATORS = [",", ";", "|"]

Cell = str | float  # a float only where a spreadsheet says that it is one


@dataclass
class Grid:
    """The rows that are not empty, by line number. A spreadsheet has no separator."""

    rows: dict[int, list[Cell]]
    separator: str | None = None


def read_grid(path: Path, sheet: str | None, encoding: str | None, separator: str | None) -> Grid:
    """The cells of a file, with their padding removed."""
    _check_size(path.stat().st_size)
    if path.suffix.lower() in SPREADSHEETS:
        rows = _sheet_rows(path, sheet)
        return Grid({line: row for line, row in rows if row.count("") < len(row)})
    text = _decode(path.read_bytes(), encoding)
    separator = separator or _separator(text)
    rows = _text_rows(text, separator)
    return Grid({line: row for line, row in rows if any(row)}, separator)


def _check_size(size: int) -> None:
    if size > MOST_MEGABYTES * 10**6:
        raise CoursekitError(
            f"It holds {size / 10**6:,.0f} MB, and the limit is {MOST_MEGABYTES} MB. "
            "Read it with pandas instead: the models take any DataFrame."
        )


def _decode(raw: bytes, encoding: str | None) -> str:
    if encoding is None:
        found = chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=len(raw) + 1)
        encoding = found["encoding"]
    if encoding is None:
        raise CoursekitError("It is not text. Save it as CSV, or as Excel with the ending .xlsx.")
    try:
        text = raw.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise CoursekitError(
            f"It cannot be read as {encoding}. Save it as 'CSV UTF-8', or name its encoding, "
            "as in encoding='cp1250'."
        ) from error
    # Byte-order marks, the padding of fixed-width exports, and DOS's end of file.
    return re.sub("[\ufeff\0\x1a]", "", text)


def _separator(text: str) -> str:
    lines = [line.strip(" ") for line in text[:20_000].splitlines() if line.strip()]
    sample = re.sub(" +", " ", "\n".join(lines[:100]))
    choices = [*SEPARATORS, "\t" if "\t" in sample else " "]  # beside tabs, spaces are in labels
    dialect = clevercsv.Detector().detect(sample, delimiters=choices) if sample else None
    if sample and dialect is None:
        raise CoursekitError("It is not clear what divides its cells. Say so, as in separator=';'.")
    return (dialect and dialect.delimiter) or ","


def _text_rows(text: str, separator: str) -> Iterator[tuple[int, list[Cell]]]:
    if len(separator) != 1 or separator in '"\r\n':
        raise CoursekitError(f"The separator is one character, such as ';', not {separator!r}.")
    lines = (line.strip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line and _swallows_rows(row, separator):
                raise csv.Error
            yield line, [cell.strip() for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise CoursekitError(
            f'A cell on line {line} runs on and on. Look for a " there that is not closed.'
        ) from error


def _swallows_rows(row: list[str], separator: str) -> bool:
    """Whether a cell of several lines has one that looks like a row of the table."""
    later_lines = (line for cell in row for line in cell.splitlines()[1:])
    return any(line.count(separator) >= max(len(row) - 1, 1) for line in later_lines)


def _sheet_rows(path: Path, name: str | None) -> Iterator[tuple[int, list[Cell]]]:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                _check_size(sum(part.file_size for part in archive.infolist()))
        with CalamineWorkbook.from_path(path) as book:
            sheet = book.get_sheet_by_name(_sheet_name(book, name), load_merged_cells=True)
            if (sheet.total_height + 1) * (sheet.total_width + 1) > MOST_SHEET_CELLS:
                raise CoursekitError(
                    f"Its sheet spans more than the limit of {MOST_SHEET_CELLS:,} cells. "
                    "Delete any stray cell far from the table, or save it as CSV."
                )
            rows = sheet.to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise CoursekitError(
            f"It is damaged, locked, or not a spreadsheet ({error}). Open it and save it again."
        ) from error
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:  # a cell that spans rows belongs to each of them
            row[left : left + 1] = rows[top][left : left + 1]
    for line, row in enumerate(rows, start=1):
        yield line, [_sheet_cell(value) for value in row]


def _sheet_cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return str(value).strip()


def _sheet_name(book: CalamineWorkbook, name: str | None) -> str:
    if name is not None:
        if name not in book.sheet_names:
            raise CoursekitError(f"It has no sheet {name!r}. {suggestion(name, book.sheet_names)}")
        return name
    shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    tables = [n for n in shown if book.get_sheet_by_name(n, load_merged_cells=False).width > 1]
    if len(tables) > 1:
        raise CoursekitError(
            f"It has the sheets {listing(tables)}. Choose one, as in sheet={tables[0]!r}."
        )
    return (tables or book.sheet_names)[0]
