"""Open a text table or a spreadsheet as rows of cells."""

import csv
import io
import re
import zipfile
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from coursekit.data.cells import Rows, as_cell, is_number
from coursekit.data.encoding import decode
from coursekit.data.optional import needing
from coursekit.data.refusals import SeveralSheets
from coursekit.errors import CoursekitError, suggestion

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MOST_BYTES = 100 * 10**6
MOST_CELLS = 20 * 10**6
QUOTED_CELL = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"')


def check(path: Path) -> None:
    """Refuse a file that is absent or too large."""
    if not path.exists():
        others = [other.name for other in path.parent.glob("[!.]*") if other.is_file()]
        hint = suggestion(path.name, others) if others else "Check the folder's name."
        raise CoursekitError(f"There is no such file in {path.resolve().parent}. {hint}")
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
    if size > MOST_BYTES:
        raise CoursekitError(f"It holds {size // 10**6} MB. Past the limit of 100, use pandas.")


def rows(
    path: Path, sheet: str | None, encoding: str | None, separator: str | None
) -> tuple[Rows, str | None, bool]:
    """The cells, what divides them, and whether each line starts with a quote, as R's do."""
    if path.suffix.lower() in SPREADSHEETS:
        return _sheet_rows(path, sheet), None, False
    text = decode(path.read_bytes(), encoding)
    text = re.sub("[\ufeff\0\x1a]", "", text)  # byte-order marks, padding and DOS's end of file
    lines = [line.strip(" \n") + "\n" for line in io.StringIO(text, newline=None)]
    separator = separator or _separator(lines)
    if separator == " ":
        lines = [line.replace("\t", " ").strip(" \n") + "\n" for line in lines]
    quoted = all(line[0] in '"\n' for line in lines)
    return _text_rows(lines, separator), separator, quoted


def _text_rows(lines: list[str], separator: str) -> Rows:
    if len(separator) != 1 or separator in '"\r\n':
        raise CoursekitError(f"The separator is one character, such as ';', not {separator!r}.")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: Rows = {}
    line = 1
    try:
        for row in reader:
            if reader.line_num > line:  # a cell of several lines must be closed properly
                list(csv.reader(lines[line - 1 : reader.line_num], reader.dialect, strict=True))
            rows[line] = [cell.strip() for cell in row] if "".join(row).strip() else []
            line = reader.line_num + 1
    except csv.Error:
        raise CoursekitError(f'A " on line {line} is not closed. Close it, or delete it.') from None
    return rows


def _separator(lines: list[str]) -> str:
    """The one that divides the most lines running. Under a title, the run starts at the header."""
    unquoted = QUOTED_CELL.sub('"', "".join(lines[:1000]))
    top = [line for line in unquoted.split("\n") if line][:100]
    runs = {mark: _run_with(mark, top) for mark in "\t;|,"}
    best = max(runs, key=lambda mark: len(runs[mark]))
    divided = runs[best]
    spaced = _longest_run(top, lambda line: len(line.split()) - 1)
    is_mostly_spaced = 2 * len(spaced) > len(top)

    if best == "\t" and _mixes_tabs_and_spaces(unquoted.split("\n")[:100]):
        return " "
    has_header = len(divided) > 1 and best in re.sub(r"\d,\d", "", divided[0])  # not by decimals
    if len(divided) == len(top) or (has_header and 2 * len(divided) >= len(spaced)):
        return best
    if len(spaced) == len(top) or (is_mostly_spaced and re.search(r'[\d"]', spaced[-1])):
        return " "
    return "\t"  # there is one column


def _mixes_tabs_and_spaces(lines: list[str]) -> bool:
    """Whether most lines have equally many words, which tabs alone do not part."""
    spaced = _longest_run(lines, lambda line: len(line.split()) - 1)
    if 2 * len(spaced) <= len(lines) - lines.count("") or "\t" not in "".join(spaced):
        return False
    if len(spaced) <= len(_longest_run(lines, lambda line: line.count("\t"))):
        return False
    may_have_title = len(spaced) > 1 and not any(map(is_number, spaced[1].split()))
    table = spaced[1:] if may_have_title and "\t" not in spaced[0] else spaced
    return any(line.count("\t") < len(line.split()) - 1 for line in table)


def _run_with(mark: str, lines: list[str]) -> list[str]:
    return _longest_run(lines, lambda line: mark in line)


def _longest_run(lines: list[str], divisions: Callable[[str], int]) -> list[str]:
    """The most lines running that are divided, and equally often."""
    runs = [list(run) for count, run in groupby(lines, divisions) if count > 0]
    return max(runs, key=len, default=[])


def _sheet_rows(path: Path, name: str | None) -> Rows:
    with needing("python-calamine"):
        from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

    knows_merged = path.suffix.lower() != ".ods"  # calamine refuses to look for them there

    def load(name: str, merged: bool) -> CalamineSheet:
        try:
            return book.get_sheet_by_name(name, load_merged_cells=merged)
        except TypeError:  # Pyodide's release has no such option, and always loads them.
            return book.get_sheet_by_name(name)

    try:
        with CalamineWorkbook.from_path(path) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            if not name:
                tables = [each for each in shown if load(each, merged=False).width > 1]
                if len(tables) > 1:
                    raise SeveralSheets(tables)
                name = (tables or book.sheet_names)[0]
            if str(name) not in book.sheet_names:
                raise CoursekitError(f"It has no sheet {str(name)!r}. {suggestion(name, shown)}")
            sheet = load(str(name), merged=knows_merged)
            if (sheet.total_height + 1) * (sheet.total_width + 1) > MOST_CELLS:
                raise CoursekitError("Its sheet is past the limit of 20 million cells. Trim it.")
            rows = [list(map(as_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    except CalamineError as error:
        raise CoursekitError(f"It is not a spreadsheet, or is locked or damaged: {error}") from None

    merged = sheet.merged_cell_ranges if knows_merged else None
    for (top, left), (bottom, _) in merged or []:
        for row in rows[top + 1 : bottom + 1]:  # a cell that spans rows belongs to each of them
            row[left : left + 1] = rows[top][left : left + 1]
    return {line: row if row.count("") < len(row) else [] for line, row in enumerate(rows, start=1)}
