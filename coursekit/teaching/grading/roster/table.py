"""A roster's file as cells, and the same file again with some of them changed."""

import codecs
import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from coursekit.data import files
from coursekit.data.columns import label
from coursekit.errors import CoursekitError

LARGEST_TABLE = 20 * 10**6

Changes = Mapping[tuple[int, int], str]  # New cells, by line and column.


@dataclass(frozen=True)
class Table:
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

    def edited(self, changes: Changes) -> bytes:
        """The file with these cells changed, and every other byte as it was."""
        mark = re.escape(self.separator or ",").encode()
        cell = re.compile(rb'(?: *"(?:[^"]|"")*+")?[^%s\r\n]*' % mark)
        starts = [len(codecs.BOM_UTF8) * self.raw.startswith(codecs.BOM_UTF8)]
        starts += [ending.end() for ending in re.finditer(rb"\r\n?|\n", self.raw)]
        out, done = bytearray(), 0
        for line in sorted({line for line, _ in changes}):
            place = starts[line - 1]
            out += self.raw[done:place]
            cells = []
            while found := cell.match(self.raw, place):
                cells.append(found[0])
                done, place = found.end(), found.end() + 1
                if self.raw[done:place] != (self.separator or ",").encode():
                    break
            for column in range(len(self.rows[line]) + 1):
                if (line, column) in changes:
                    cells += [b""] * (column + 1 - len(cells))
                    cells[column] = self._quoted(changes[line, column]).encode()
            out += (self.separator or ",").encode().join(cells)
        return bytes(out + self.raw[done:])

    def rewritten(self, changes: Changes, header: int) -> bytes:
        """From the header down, as UTF-8 with commas, which every platform reads."""
        width = max([len(self.rows[header]), *(column + 1 for _, column in changes)])
        text = io.StringIO()
        csv.writer(text).writerows(
            [changes.get((line, n), "".join(row[n : n + 1])) for n in range(width)]
            for line, row in self.rows.items()
            if line >= header
        )
        return text.getvalue().encode("utf-8-sig")

    def _quoted(self, text: str) -> str:
        plain = '"' not in text and (self.separator or ",") not in text
        return text if plain else '"' + text.replace('"', '""') + '"'


def read_table(path: Path, encoding: str | None = None) -> Table:
    files.check(path)
    if path.stat().st_size > LARGEST_TABLE:
        raise CoursekitError(f"It is past the limit of {LARGEST_TABLE // 10**6} MB.")
    found, separator, _ = files.rows(path, None, encoding, None)
    if separator == " ":  # Those are the spaces in people's names.
        found, separator, _ = files.rows(path, None, encoding, "\t")
    rows = {
        line: [cell if isinstance(cell, str) else label(cell) for cell in row]
        for line, row in found.items()
        if row
    }
    if not rows:
        raise CoursekitError("It is empty.")
    width = max(n for row in rows.values() for n, cell in enumerate(row, start=1) if cell)
    rows = {line: (row + [""] * width)[:width] for line, row in rows.items()}
    return Table(rows, separator, path.read_bytes())


def number(cell: str) -> float | None:
    """A mark as the platforms read one: the last point or comma is the decimal mark."""
    if found := re.fullmatch(r"(-?\d[\d.,]*?)(?:[.,](\d+))?", re.sub(r"\s", "", cell)):
        return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}")
    return None
