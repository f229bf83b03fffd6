"""A lesson's core and sections, and what each section says that it teaches.

Cells are plain JSON here, so that a student's notebook need not load nbformat.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

GOING_FURTHER = "## Going further"
KINDS = ("questions", "mistakes", "terms")
CUT = "cut_sections"  # In a lone core's first cell: each cut heading, and what it taught.
Cells = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Section:
    """A `##` section, with the lists in its `teaches` mark."""

    lesson: str  # The name of its notebook, such as "02-softmax".
    heading: str
    is_core: bool
    questions: tuple[str, ...] = ()
    mistakes: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    cell_id: str = ""  # Of its first cell.
    is_cut: bool = False  # It has been left out of a course of cores.

    @property
    def title(self) -> str:
        """The heading, less its number and its minutes."""
        return re.sub(r"^\d+\. | \(\d+ min\)$", "", self.heading)

    @property
    def anchor(self) -> str:
        """The id that JupyterLab gives the heading."""
        return re.sub(r"[`*]", "", self.heading).replace(" ", "-")

    @property
    def fragment(self) -> str:
        """The same, for an address. JupyterLab decodes nothing, so punctuation stays as it is."""
        return quote(self.anchor, safe="'(),:;?&/+")


def source_of(cell: Mapping[str, Any]) -> str:
    """A cell's text, which a file holds as a list of lines."""
    return "".join(cell["source"])


def core_length(cells: Cells) -> int:
    """How many cells come before "Going further": all of them, if there is no such heading."""
    for index, cell in enumerate(cells):
        first_line = source_of(cell).partition("\n")[0].strip()
        if cell["cell_type"] == "markdown" and first_line == GOING_FURTHER:
            return index
    return len(cells)


def sections_of(lesson: str, cells: Cells) -> list[Section]:
    """The sections whose first cells have a `teaches` mark."""
    end_of_core = core_length(cells)
    sections = []
    for index, cell in enumerate(cells):
        taught = cell.get("metadata", {}).get("teaches")
        heading = re.search(r"(?m)^## +(.+)", source_of(cell))
        if isinstance(taught, Mapping) and heading:
            section = _section(lesson, heading[1].strip(), index < end_of_core, taught)
            sections.append(replace(section, cell_id=cell.get("id", "")))
        for cut, taught in cell.get("metadata", {}).get(CUT, {}).items():
            sections.append(replace(_section(lesson, cut, False, taught), is_cut=True))
    return sections


def _section(lesson: str, heading: str, is_core: bool, taught: Mapping[str, Any]) -> Section:
    questions, mistakes, terms = (tuple(taught.get(kind, ())) for kind in KINDS)
    return Section(lesson, heading, is_core, questions, mistakes, terms)


def read_sections(lesson: Path) -> list[Section]:
    """Those of a lesson's file."""
    return sections_of(lesson.stem, json.loads(lesson.read_bytes())["cells"])
