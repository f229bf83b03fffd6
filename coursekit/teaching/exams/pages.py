"""Papers and mark schemes as HTML. A script in the page deals their blocks out onto sheets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import takewhile
from math import prod

from coursekit.exercises.parts.part import Field, Part
from coursekit.exercises.questions.problems import Problem, Question
from coursekit.exercises.questions.prompts import as_block
from coursekit.teaching.exams.papers import Paper
from coursekit.teaching.exams.scheme import entries, letter
from coursekit.teaching.exams.selection import Section
from coursekit.teaching.exams.tables import Bracketed, tables_for
from coursekit.teaching.exams.typesetting import Typeset
from coursekit.teaching.exams.wording import for_paper, slot_to_show
from coursekit.teaching.writers import templates

SIZES = {"a4": (210, 297), "letter": (215.9, 279.4)}  # In millimetres.
MOST_TICKS = 8  # With more labels than this, the answer is written in.
TEMPLATES = templates("coursekit.teaching.exams")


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
    is_ruled: bool = False  # For an answer in words.
    is_several: bool = False  # Whether more than one option may be ticked.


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


def _space(question: Question, problem: Problem, part: Part, text: Sequence[str]) -> Space:
    field = part.slot(problem.answers[part.name]).field
    assert field, "A paper sets no question that needs the notebook."
    if field.control == "lines":
        return Space(min(16 + 24 * part.marks, 160), is_ruled=True)
    if field.control == "options":
        if field.lettered:
            return Space(0, is_several=field.several)
        if len(field.options) > MOST_TICKS:
            return Space(9 * part.marks, boxes=[[""]])
        return Space(9 * part.marks, ticks=field.options)
    shape = field.shape or []
    said = " ".join([*text, problem.prompt.words])
    field = slot_to_show(question, problem, part, said).field or field
    room = min(8 + 9 * part.marks + 3 * prod(shape), 120)
    return Space(room, boxes=_captions(field, shape), is_range=isinstance(part, Bracketed))


def _captions(field: Field, shape: list[int]) -> list[list[str]]:
    if not shape:
        return [[""]]
    rows = list(field.labels) or [""] * shape[0]
    if len(shape) == 1:
        return [rows]
    columns = list(field.columns) or [""] * prod(shape[1:])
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
