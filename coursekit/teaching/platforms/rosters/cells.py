"""A roster's file as cells, and the same file again with some of them changed."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.data import files
from coursekit.data.cells import label
from coursekit.errors import CoursekitError

LARGEST_FILE = 20 * 10**6
MARK = re.compile(r"(?P<whole>-?\d[\d.,]*?)(?:[.,](?P<decimals>\d+))?")

Changes = Mapping[tuple[int, int], str]  # New cells, by line and column.


@dataclass(frozen=True)
class Cells:
    """Every row is as wide as the widest, and empty ones are left out."""

    rows: dict[int, list[str]]  # By the line that each starts on.
    separator: str | None  # None for a spreadsheet.
    raw: bytes

    @property
    def is_bytewise(self) -> bool:
        """Whether it is text whose separators and digits are a byte each, unlike UTF-16."""
        return self.separator is not None and b"\0" not in self.raw

    @property
    def is_utf8(self) -> bool:
        return self.is_bytewise and self.raw.decode("utf-8", "replace").encode() == self.raw

    def below(self, header: int) -> dict[int, list[str]]:
        """The rows under the headings on that line, less any that repeat them."""
        headings = self.rows.get(header)
        return {line: row for line, row in self.rows.items() if line > header and row != headings}

    def edited(self, changes: Changes) -> bytes:
        """The file with these cells changed, and every other byte as it was."""
        separator = (self.separator or ",").encode()
        starts = [len(codecs.BOM_UTF8) if self.raw.startswith(codecs.BOM_UTF8) else 0]
        starts += [ending.end() for ending in re.finditer(rb"\r\n?|\n", self.raw)]
        edited, copied_to = bytearray(), 0
        for line in sorted({line for line, _ in changes}):
            start = starts[line - 1]
            edited += self.raw[copied_to:start]
            cells = self._raw_row(start, separator)
            copied_to = start + len(separator.join(cells))
            for place in range(len(self.rows[line]) + 1):
                if (line, place) in changes:
                    cells += [b""] * (place + 1 - len(cells))
                    cells[place] = self._quoted(changes[line, place]).encode()
            edited += separator.join(cells)
        return bytes(edited + self.raw[copied_to:])

    def excerpt(self, lines: Iterable[int], places: Sequence[int], changes: Changes) -> str:
        """These rows and columns with these cells changed, as text with commas."""
        text = io.StringIO()
        writer = csv.writer(text)
        for line in lines:
            old = dict(enumerate(self.rows[line]))
            writer.writerow(changes.get((line, place), old.get(place, "")) for place in places)
        return text.getvalue()

    def _raw_row(self, start: int, separator: bytes) -> list[bytes]:
        """The cells of the row that starts at this byte, with their quotes and spaces."""
        cell = re.compile(rb'(?: *"(?:[^"]|"")*+")?[^%s\r\n]*' % re.escape(separator))
        cells = []
        for found in cell.finditer(self.raw, start):
            if found.start() == start:  # The others are empty, just before a separator.
                cells.append(found[0])
                if not self.raw.startswith(separator, found.end()):
                    break
                start = found.end() + len(separator)
        return cells

    def _quoted(self, text: str) -> str:
        is_plain = '"' not in text and (self.separator or ",") not in text
        return text if is_plain else '"' + text.replace('"', '""') + '"'


def read_cells(path: Path, encoding: str | None = None) -> Cells:
    """The cells of a text file or a spreadsheet, all as text."""
    files.check(path)
    if path.stat().st_size > LARGEST_FILE:
        raise CoursekitError(f"It is past the limit of {LARGEST_FILE // 10**6} MB.")
    found, separator, _ = files.rows(path, None, encoding, None)
    if separator == " ":  # Those are the spaces in people's names.
        found, separator, _ = files.rows(path, None, encoding, "\t")
    rows = {line: list(map(_as_text, row)) for line, row in found.items() if row}
    if not rows:
        raise CoursekitError("It is empty.")
    width = max(map(_filled_width, rows.values()))
    rows = {line: (row + [""] * width)[:width] for line, row in rows.items()}
    return Cells(rows, separator, path.read_bytes())


def number(cell: str) -> float | None:
    """A mark as the platforms read one: the last point or comma is the decimal mark."""
    found = MARK.fullmatch(re.sub(r"\s", "", cell))
    if not found:
        return None
    whole = re.sub("[.,]", "", found["whole"])
    return float(f"{whole}.{found['decimals'] or 0}")


def _as_text(cell: str | float) -> str:
    return cell if isinstance(cell, str) else label(cell)


def _filled_width(row: list[str]) -> int:
    return max((count for count, cell in enumerate(row, start=1) if cell), default=0)
