"""Turn a column of cells into numbers or labels, and refuse to guess."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import pandas as pd

from coursekit.data.cells import (
    DASHES,
    GAPS,
    GAPS_AMONG_NUMBERS,
    is_number,
    label,
    likeness,
    number,
    unit,
)
from coursekit.data.grid import Cell
from coursekit.errors import CoursekitError

# A number with no sign of thousands. One with three decimals, such as 1.234, may have them.
PLAIN = re.compile(r"-?[0-9]+(?:(?P<mark>[.,])(?:[0-9]{1,2}|[0-9]{4,}))?")
LARGEST_EXACT = 2**53  # above this, a float cannot hold every whole number


class Column:
    """One column. Each distinct cell is read once, with each decimal mark."""

    def __init__(
        self, name: str, cells: Sequence[Cell], lines: Sequence[int], missing: Collection[str]
    ) -> None:
        self.name, self.cells, self.lines = name, cells, lines
        self.counts = Counter(cells)
        if missing:
            codes = {number(mark, ".") for mark in missing} - {None}
            for cell in list(self.counts):
                if label(cell) in missing or codes & {number(cell, "."), number(cell, ",")}:
                    del self.counts[cell]
        self.words: list[Cell] = []
        self.readings: dict[Cell, dict[str, float]] = {}
        # Most numbers are plain. After the first of each form, they tell us nothing new.
        self.routine: dict[Cell, float] = {}
        forms = set()
        for cell in self.counts:
            plain = PLAIN.fullmatch(cell) if isinstance(cell, str) else None
            if plain and plain["mark"] in forms:
                self.routine[cell] = float(plain[0].replace(",", "."))
            elif values := {m: value for m in ".," if (value := number(cell, m)) is not None}:
                self.readings[cell] = values
                forms.update([plain["mark"]] if plain else [])
            elif label(cell).lower() not in GAPS_AMONG_NUMBERS:
                self.words.append(cell)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether numbers are the rule here, and words, if any, the exception."""
        if not (self.readings and self.words):
            return not self.words
        numbers = [*self.readings, *self.routine]
        # Cells such as <0.5 and (1.2) are no sign that the column holds labels.
        words = [cell for cell in self.words if not is_number(str(cell).strip("()<>≤≥~*- "))]
        count = self.counts.__getitem__
        return sum(map(count, numbers)) >= sum(map(count, words)) or len(numbers) > len(words)

    @cached_property
    def decimal_marks(self) -> dict[str, Cell]:
        """The marks that are certainly used as decimal marks, each with a cell that shows it."""
        first: dict[str, Cell] = {}
        for cell, values in self.readings.items():
            if len(values) == 1:
                first.setdefault(next(iter(values)), cell)
        return first

    def numbers(self, decimal: str | None) -> "pd.Series[float] | pd.Series[int]":
        """The values. With no `decimal`, only if both decimal marks would give the same."""
        self._check_numbers(decimal)
        value = {cell: values[decimal or "."] for cell, values in self.readings.items()}
        numbers = pd.Series(list(map((value | self.routine).get, self.cells)), dtype=float)
        whole = numbers.abs().lt(LARGEST_EXACT).all() and numbers.eq(numbers.round()).all()
        return numbers.astype("int64") if whole else numbers

    def labels(self, merge: bool) -> "pd.Series[str] | pd.Series[bool]":
        """The labels. With `merge`, those that differ in case or spacing take the usual form."""
        texts = {cell: label(cell) for cell, _ in self.counts.most_common()}
        gaps = GAPS if "+" in texts.values() else GAPS | DASHES  # + and - are test results
        texts = {cell: text for cell, text in texts.items() if text not in gaps}
        keys = {cell: likeness(text) for cell, text in texts.items()}
        if set(keys.values()) <= {"true", "false"}:
            truths = [keys[cell] == "true" if cell in keys else None for cell in self.cells]
            return pd.Series(truths, dtype="boolean" if None in truths else "bool")
        commonest: dict[str, Cell] = {}
        for cell, key in keys.items():
            usual = commonest.setdefault(key, cell)
            if texts[cell] != texts[usual] and not merge:
                raise CoursekitError(
                    f"Column {self.name!r} has both {self._find(usual)} and {self._find(cell)}. "
                    f"If they are one label, pass merge=[{self.name!r}]. "
                    f"If they are two, pass text=[{self.name!r}]."
                )
        return self._spelt({cell: texts[commonest[key]] for cell, key in keys.items()})

    def text(self) -> "pd.Series[str]":
        """The cells as they are written."""
        return self._spelt({cell: label(cell) for cell in self.counts if cell != ""})

    def _spelt(self, spelling: Mapping[Cell, str]) -> "pd.Series[str]":
        return pd.Series([spelling.get(cell) for cell in self.cells], dtype="str")

    def _find(self, cell: Cell) -> str:
        return f"{label(cell)!r} (line {self.lines[self.cells.index(cell)]})"

    def _check_numbers(self, decimal: str | None) -> None:
        has = f"Column {self.name!r} has"
        if self.words:
            raise CoursekitError(
                f"{has} {self._find(self.words[0])} among its numbers. Correct the cell, or pass "
                f"missing=[{label(self.words[0])!r}] if it marks a gap, or text=[{self.name!r}] if "
                "the column holds labels."
            )
        units = {unit(cell): cell for cell in self.readings if isinstance(cell, str)}
        for kinds in (list(units.values()), list(self.decimal_marks.values())):
            if len(kinds) > 1:
                raise CoursekitError(
                    f"{has} both {self._find(kinds[0])} and {self._find(kinds[1])}. "
                    "Write all its numbers in one way."
                )
        for cell, values in self.readings.items():
            if decimal is None and values["."] != values[","]:
                raise CoursekitError(
                    f"{has} {self._find(cell)}, which may be {label(values['.'])} or "
                    f"{label(values[','])}. Pass decimal='.' for the first, or decimal=',' for "
                    "the second."
                )
            if decimal is not None and decimal not in values:
                raise CoursekitError(
                    f"{has} {self._find(cell)}, which is not a number with decimal={decimal!r}."
                )
