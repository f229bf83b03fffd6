"""A table as journals set it, with three rules and headings that span: in HTML, text and LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from coursekit.display.latex import as_latex
from coursekit.page import as_html

GAP = "  "
# About how many characters fit across a LaTeX article, in ordinary type and in small.
PAGE, SMALL_TYPE_PAGE = 62, 78


class Span(NamedTuple):
    words: str
    columns: int = 1


class Line(NamedTuple):
    name: str
    cells: list[str]
    indented: bool = False


@dataclass(frozen=True)
class Ruled:
    headings: Sequence[Sequence[Span]]  # over the cells, and not over the lines' names
    body: Sequence[Line]
    foot: Sequence[Line]

    def html(self) -> str:
        def heading(spans: Sequence[Span]) -> str:
            cells = [
                f'<th colspan="{columns}" style="text-align:center">{as_html(words)}</th>'
                for words, columns in spans
            ]
            return f'<tr style="background:none"><th></th>{"".join(cells)}</tr>'

        def row(line: Line) -> str:
            look = "text-align:left;font-weight:normal"
            if line.indented:
                look += ";padding-left:2em;white-space:nowrap"
            cells = [
                f'<td style="text-align:center;white-space:nowrap">{as_html(cell)}</td>'
                for cell in line.cells
            ]
            name = f'<th scope="row" style="{look}">{as_html(line.name)}</th>'
            return f'<tr style="background:none">{name}{"".join(cells)}</tr>'

        parts = [
            ("thead", map(heading, self.headings)),
            *(("tbody", map(row, lines)) for lines in (self.body, self.foot) if lines),
        ]
        rule = 'style="border-top:1px solid;border-bottom:1px solid"'
        groups = "\n".join(f"<{tag} {rule}>{''.join(rows)}</{tag}>" for tag, rows in parts)
        return f'<table style="border-collapse:collapse">{groups}</table>'

    def text(self) -> str:
        lines = [*self.body, *self.foot]
        names = [GAP * line.indented + line.name for line in lines]
        rows = [*self.headings, *([*map(Span, line.cells)] for line in lines)]
        widths = self._widths(rows)
        margin = max(map(len, names), default=0)
        printed = []
        for name, spans in zip([""] * len(self.headings) + names, rows, strict=True):
            cells, start = [name.ljust(margin)], 0
            for words, columns in spans:
                width = sum(widths[start : start + columns]) + len(GAP) * (columns - 1)
                cells.append(words.rjust(width) if columns == 1 else words.center(width))
                start += columns
            printed.append(GAP.join(cells).rstrip())
        return "\n".join(printed)

    def latex(self) -> str:
        """A wide table gets small type, and a wider one puts each interval under its estimate."""
        width = max(map(len, self.text().splitlines()))
        cell = _stacked if width > SMALL_TYPE_PAGE else as_latex

        def heading(spans: Sequence[Span]) -> str:
            cells = []
            for words, columns in spans:
                text = cell(words) if columns == 1 else as_latex(words)
                cells.append(rf"\multicolumn{{{columns}}}{{c}}{{{text}}}")
            return " & ".join(["", *cells]) + r" \\"

        def row(line: Line) -> str:
            cells = [as_latex(line.name), *map(cell, line.cells)]
            return r"\quad " * line.indented + " & ".join(cells) + r" \\"

        lines = [rf"\begin{{tabular}}{{l{'c' * self._count}}}", r"\hline"]
        for part in (map(heading, self.headings), map(row, self.body), map(row, self.foot)):
            rows = list(part)
            lines += [*rows, r"\hline"] if rows else []
        tabular = "\n".join([*lines, r"\end{tabular}"])
        if width > PAGE:
            tabular = r"{\footnotesize\setlength{\tabcolsep}{3pt}" + tabular + "}"
        return "\\noindent\n" + tabular

    @property
    def _count(self) -> int:
        return sum(span.columns for span in self.headings[0])

    def _widths(self, rows: Sequence[Sequence[Span]]) -> list[int]:
        """Each column's width. The first under a heading grows if the heading needs more room."""
        widths = [0] * self._count
        for spans in reversed(rows):
            start = 0
            for words, columns in spans:
                room = sum(widths[start : start + columns]) + len(GAP) * (columns - 1)
                widths[start] += max(0, len(words) - room)
                start += columns
        return widths


def _stacked(words: str) -> str:
    """A cell in two lines: "2.1" over "(1.3 to 3.4)", or "Mild" over "against None"."""
    lines = [as_latex(line) for line in re.split(r" (?=\(.+ to |against )", words)]
    if len(lines) == 1:
        return lines[0]
    return r"\begin{tabular}[t]{@{}c@{}}" + r"\\".join(lines) + r"\end{tabular}"
