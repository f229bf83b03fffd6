"""Sort the cells of a solved notebook into what students get and what they must not.

A cell passes only if a rule here lets it, so an answer cannot leak for want of a tag. A cell that
could be either question or answer is a doubt, which its author settles with a tag.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from coursekit.exercises.saved.cells import (
    ASK,
    CHECK,
    PROGRESS,
    Cell,
    code_of,
    markdown_of,
    tags_of,
)

Role = Literal["given", "text", "ask", "answer", "progress"]

HEADING = re.compile(
    r"^(?P<level>#+) *(?P<number>(?:(?:q|question|exercise|problem|task) *)?[1-9]\d*\b)?",
    re.IGNORECASE | re.MULTILINE,
)
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
CODE_OR_COMMENT = re.compile(r"(?P<code>```.*?```|`[^`\n]*`)|<!--.*?-->", re.DOTALL)
SOLUTION_LABEL = re.compile(
    r"[#*_\s]*(?:worked |model )?(?:solutions?|answers?|working|why)"
    r"(?: to| for)?(?: q| question)? ?\d* *(?:[.:*_\n]|\Z)",
    re.IGNORECASE,
)


class KeptCell(NamedTuple):
    """A cell that students get. An answer cell is given to them blank."""

    role: Role
    cell: Cell
    question: int = 0


@dataclass
class SortedCells:
    """What becomes of a solved notebook's cells."""

    kept: list[KeptCell] = field(default_factory=list)
    left_out: list[Cell] = field(default_factory=list)  # Text that is not labelled as a solution.
    doubts: list[str] = field(default_factory=list)

    def text_of(self, question: int) -> str:
        """The Markdown that states a question."""
        own = (each for each in self.kept if (each.role, each.question) == ("text", question))
        return "\n\n".join(markdown_of(each.cell) for each in own)


def sort_cells(solved: Sequence[Cell]) -> SortedCells:
    """Go through a notebook one question at a time."""
    cells = [cell for cell in solved if "solution" not in tags_of(cell) or _asks_or_checks(cell)]
    cells = [*map(_without_comments, cells)]
    asks = [i for i, cell in enumerate(cells) if ASK.search(code_of(cell))]
    found, done, level = SortedCells(), 0, 0
    for number, (ask, end) in enumerate(zip(asks, [*asks[1:], len(cells)], strict=False), start=1):
        start = done + _start_of_text(cells[done:ask])
        if start == ask:
            found.doubts.append(f"{opening_words(cells[ask])} needs a Markdown heading before it.")
        else:
            level = _headings(cells[start])[0][0]
        if number == 1:
            _introduction(found, cells[:start], level)
        else:
            _after_solution(found, cells[done:start], level, last=False)
        check = next((i for i in range(ask + 1, end) if CHECK.search(code_of(cells[i]))), ask)
        _question(found, number, cells[start:ask], cells[ask], cells[ask + 1 : check])
        done = check + 1
    _after_solution(found, cells[done:], level, last=True)
    return found


def opening_words(cell: Cell) -> str:
    """A way for its author to find a cell."""
    lines = (markdown_of(cell) or code_of(cell)).strip().splitlines()
    return f"“{''.join(lines[:1])[:60]}”"


def _without_comments(cell: Cell) -> Cell:
    """Its author cannot see a comment in the rendered cell, but a student could read it."""
    text = CODE_OR_COMMENT.sub(lambda found: found["code"] or "", markdown_of(cell))
    return cell if text == markdown_of(cell) else {**cell, "source": text}


def _introduction(found: SortedCells, cells: Sequence[Cell], level: int) -> None:
    for cell in cells:
        if (level, True) in _headings(cell):
            _doubt(found, cell, "is numbered like a question, but has no `ask` cell")
        found.kept.append(KeptCell("given", cell))


def _question(
    found: SortedCells, number: int, text: Sequence[Cell], ask: Cell, after: Sequence[Cell]
) -> None:
    for cell in text:
        if code_of(cell).strip():
            _doubt(found, cell, "is code between a question's heading and its `ask` cell")
        elif _labelled_solution(cell):
            _doubt(found, cell, "reads like a solution, but comes before the `ask` cell")
        found.kept.append(KeptCell("text" if markdown_of(cell) else "given", cell, number))
    if not ASK.fullmatch(code_of(ask).strip()):
        _doubt(found, ask, "has more in it than the `ask`. Give each solution a cell of its own")
    found.kept.append(KeptCell("ask", ask, number))
    for cell in after:
        if "question" in tags_of(cell):
            found.kept.append(KeptCell("text" if markdown_of(cell) else "given", cell, number))
        elif markdown_of(cell).strip() and not _labelled_solution(cell):
            _doubt(found, cell, "lies between a question's `ask` cell and its solution")
    found.kept.append(KeptCell("answer", ask, number))


def _after_solution(found: SortedCells, cells: Sequence[Cell], level: int, last: bool) -> None:
    """These cells are the worked answer, unless one has a heading as high as a question's."""
    for cell in cells:
        numbered = [numbered for depth, numbered in _headings(cell) if depth <= level]
        if "question" in tags_of(cell):
            found.kept.append(KeptCell("given", cell))
        elif last and PROGRESS.search(code_of(cell)):
            found.kept.append(KeptCell("progress", cell))
        elif any(numbered):
            _doubt(found, cell, "is numbered like a question, but has no `ask` cell")
        elif _labelled_solution(cell):
            continue
        elif numbered and not last:
            _doubt(found, cell, "could end one worked answer or begin the next question")
        elif markdown_of(cell).strip() not in ("", "## Your progress"):
            found.left_out.append(cell)


def _start_of_text(cells: Sequence[Cell]) -> int:
    """The last heading cell, or the numbered one that it is a subheading of."""
    headed = [
        index
        for index, cell in enumerate(cells)
        if markdown_of(cell).lstrip().startswith("#") and not _labelled_solution(cell)
    ]
    if not headed:
        return len(cells)
    highest, numbered = _headings(cells[headed[-1]])[0]
    for index in reversed([] if numbered else headed[:-1]):
        depth, numbered = _headings(cells[index])[0]
        if any(map(code_of, cells[index : headed[-1]])):
            break
        if numbered and depth < highest:
            return index
        highest = min(highest, depth)
    return headed[-1]


def _headings(cell: Cell) -> list[tuple[int, bool]]:
    """The level of each heading in a cell, and whether it is numbered."""
    text = FENCED.sub("", markdown_of(cell).lstrip())
    return [(len(found["level"]), bool(found["number"])) for found in HEADING.finditer(text)]


def _asks_or_checks(cell: Cell) -> bool:
    return bool(ASK.search(code_of(cell)) or CHECK.search(code_of(cell)))


def _labelled_solution(cell: Cell) -> bool:
    return "question" not in tags_of(cell) and bool(SOLUTION_LABEL.match(markdown_of(cell)))


def _doubt(found: SortedCells, cell: Cell, what: str) -> None:
    if "question" not in tags_of(cell):
        found.doubts.append(f"The cell that starts {opening_words(cell)} {what}.")
