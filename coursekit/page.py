"""A page of prose, tables and maths, which shows as HTML in a notebook and as text elsewhere."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch
from html import escape
from typing import Protocol

from coursekit.maths import Maths


def as_html(text: object) -> str:
    """Text that stays text: neither the browser nor MathJax finds any markup in it."""
    # MathJax does not pair delimiters that sit in different elements.
    return escape(str(text)).replace("\\", "<span>\\</span>").replace("$", "<span>$</span>")


def as_cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula, on one line."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
    return re.sub(r"""(^|;)(?=[\s"]*[-=+@＝＋－＠])""", r"\1'", text)


class Block(Protocol):
    def html(self) -> str: ...
    def text(self) -> str: ...


@dataclass(frozen=True)
class Heading:
    words: str

    def html(self) -> str:
        return f"<p><strong>{as_html(self.words)}</strong></p>"

    def text(self) -> str:
        return self.words


@dataclass(frozen=True)
class Paragraph:
    words: str

    def html(self) -> str:
        return f"<p>{as_html(self.words)}</p>"

    def text(self) -> str:
        return textwrap.fill(self.words, width=88, break_long_words=False, break_on_hyphens=False)


@dataclass(frozen=True)
class Table:
    """Cells that are already formatted. The first `labels` columns name the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1

    def html(self) -> str:
        def line(cells: Sequence[str], tag: str) -> str:
            named = [f'<th style="text-align:left">{as_html(c)}</th>' for c in cells[: self.labels]]
            rest = [f"<{tag}>{as_html(cell)}</{tag}>" for cell in cells[self.labels :]]
            return f"<tr>{''.join(named + rest)}</tr>"

        body = "\n".join(line(row, "td") for row in self.rows)
        return f"<table><thead>{line(self.header, 'th')}</thead>\n<tbody>{body}</tbody></table>"

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join(
                cell.ljust(width) if position < self.labels else cell.rjust(width)
                for position, (cell, width) in enumerate(zip(line, widths, strict=True))
            ).rstrip()
            for line in lines
        )


@dataclass(frozen=True)
class Equations:
    """Lines of (left side, right side), aligned between the two. Each right side brings its `=`."""

    lines: Sequence[tuple[Maths, Maths]]

    def html(self) -> str:
        rows = " \\\\[0.4em]\n".join(f"{left.tex} &{right.tex}" for left, right in self.lines)
        return f"<div>$$\\begin{{aligned}}\n{escape(rows, quote=False)}\n\\end{{aligned}}$$</div>"

    def text(self) -> str:
        width = max(len(left.text) for left, _ in self.lines)
        return "\n".join(f"  {left.text:>{width}} {right.text}" for left, right in self.lines)


class Page:
    """Blocks, one under another. A plain string is a paragraph."""

    def __init__(self, *blocks: Block | str) -> None:
        self.blocks = [Paragraph(block) if isinstance(block, str) else block for block in blocks]

    def html(self) -> str:
        return "\n".join(block.html() for block in self.blocks)

    def text(self) -> str:
        return "\n\n".join(block.text() for block in self.blocks)

    def _repr_html_(self) -> str:
        return f'<div class="coursekit">\n{self.html()}\n</div>'

    def __repr__(self) -> str:
        return self.text()


@singledispatch
def summary(result: object) -> Page:
    """The page that a result shows. `coursekit.display` registers one for each kind of result."""
    raise TypeError(
        f"{type(result).__name__} has no summary. Give it one with @summary.register, in a file "
        "that coursekit/display/__init__.py imports."
    )


class Shown:
    """A result that shows its summary. As a dataclass, it needs `repr=False`."""

    def _repr_html_(self) -> str:
        return summary(self)._repr_html_()

    def __repr__(self) -> str:
        return summary(self).text()
