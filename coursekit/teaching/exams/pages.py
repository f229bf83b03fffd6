"""Papers and mark schemes as HTML. A script in the page deals their blocks out onto sheets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import takewhile

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from coursekit.exercises.parts.part import Label, Number, Part
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.questions.prompts import as_block
from coursekit.teaching.exams.papers import Paper
from coursekit.teaching.exams.scheme import entries, letter
from coursekit.teaching.exams.selection import Section
from coursekit.teaching.exams.tables import Bracketed, tables_for
from coursekit.teaching.exams.typesetting import Typeset
from coursekit.teaching.exams.wording import for_paper

SIZES = {"a4": (210, 297), "letter": (215.9, 279.4)}  # In millimetres.
MOST_TICKS = 8  # With more labels than this, the answer is written in.
TEMPLATES = Environment(
    loader=PackageLoader("coursekit.teaching.exams"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class Cover:
    """What the lecturer says of the exam."""

    title: str
    sitting: str
    time: str
    rubric: Sequence[str]
    size: str


@dataclass(frozen=True)
class Space:
    """Where a part is answered."""

    room: int  # The least height for working, in millimetres.
    ticks: Sequence[str] = ()
    boxes: Sequence[Sequence[str]] = ()  # Rows of captions.
    is_range: bool = False


def page(
    template: str, papers: Sequence[Paper], cover: Cover, sections: Sequence[Section], text: Typeset
) -> bytes:
    """One file with these papers, or with their schemes."""
    html = TEMPLATES.get_template(template).render(
        papers=papers,
        cover=cover,
        sections=sections,
        text=text,
        size=SIZES[cover.size],
        entries=entries,
        letter=letter,
        space=_space,
        tables_for=tables_for,
        as_block=as_block,
        asks=_asks,
        words=_words,
        cell=_cell,
    )
    return html.encode("utf-8", "replace")


def _space(problem: Problem, part: Part, text: Sequence[str]) -> Space:
    if isinstance(part, Number):
        values = np.asarray(problem.answers[part.name])
        room = min(8 + 9 * part.marks + 3 * values.size, 120)
        said = str([text, problem.prompt.shown, [each.asks for each in problem.parts]]).casefold()
        # A name that the question does not use may be part of its answer.
        is_named = all(str(name).casefold() in said for name in (*part.labels, *part.columns))
        boxes = _captions(part if is_named else replace(part, labels=(), columns=()), values.shape)
        return Space(room, boxes=boxes, is_range=isinstance(part, Bracketed))
    if isinstance(part, Label):
        among, room = part.slot(part.answer).form.among, 9 * part.marks
        return Space(room, boxes=[[""]]) if len(among) > MOST_TICKS else Space(room, ticks=among)
    return Space(0)


def _captions(part: Number, shape: tuple[int, ...]) -> list[list[str]]:
    if not shape:
        return [[""]]
    rows = list(map(str, part.labels)) or [""] * shape[0]
    if len(shape) == 1:
        return [rows]
    columns = list(map(str, part.columns)) or [""] * int(np.prod(shape[1:]))
    return [[", ".join(filter(None, [row, column])) for column in columns] for row in rows]


def _asks(problem: Problem, part: Part, text: Sequence[str]) -> str:
    """What a part asks, with any earlier part called by its letter and not by its variable."""
    asks, stated = part.asks, str([text, problem.prompt.shown])
    for index, earlier in enumerate(takewhile(lambda each: each is not part, problem.parts)):
        if not re.search(rf"\b{earlier.name}\b(?:`|</code>|')", stated):  # It may be a predictor.
            asks = asks.replace(f"`{earlier.name}`", letter(index))
    return _words(asks)


def _words(text: str) -> str:
    """A key's plain text, in which backticks mark code, as HTML."""
    quoted = re.sub(
        r'(`[^`]+`)|"([^"`]+)"', lambda found: found[1] or f"“{found[2]}”", for_paper(text)
    )
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(quoted))


def _cell(text: str) -> str:
    return re.sub(r"^-(?=[\d.]+$)", "−", text)
