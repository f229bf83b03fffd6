"""Work that a check did not record, but that a person who marks should see.

Students answer in a Markdown cell of their own, or draw a plot and forget to hand it in. That
work must not pass for a blank.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from coursekit.exercises.marking import Marked, Status
from coursekit.exercises.parts.part import Slot
from coursekit.exercises.parts.plot import picture_in
from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.saved.answers import Json, Unusable
from coursekit.exercises.saved.cells import ASK, PROGRESS, Cell, answer_number, code_of, markdown_of
from coursekit.exercises.saved.notebook import AnswerCell
from coursekit.exercises.sets import QuestionSet

SENTENCE = re.compile(r"#.{20}")  # in a comment


@dataclass
class Aside:
    """What lies under one question."""

    notes: list[str] = field(default_factory=list)
    picture: Json = None  # The last that a cell showed.


def read_asides(cells: Sequence[Cell], questions: QuestionSet) -> dict[int, Aside]:
    """By question. A set that no person marks has none."""
    if not any(part.by_hand for q in questions.questions for part in q.variant(0).parts):
        return {}
    given = _given_text(questions)
    asides: dict[int, Aside] = {}
    number = 0
    for cell in cells:
        if text := markdown_of(cell).strip():
            if start := max(filter(text.startswith, given), key=len, default=""):
                number, text = given[start] or number, text.removeprefix(start).strip()
            elif _was_handed_out(cell):
                continue  # The set has been reworded since.
            if text:
                asides.setdefault(number, Aside()).notes.append(text)
        elif not PROGRESS.search(code := code_of(cell)):
            number = int(ask[1]) if (ask := ASK.search(code)) else answer_number(cell) or number
            if picture := _picture(cell):
                asides.setdefault(number, Aside()).picture = picture
    return asides


def with_aside(question: Marked, aside: Aside, cells: Sequence[AnswerCell], unrun: bool) -> Marked:
    """A question with its notes, and with its code if that holds more than the record does."""
    slots = question.problem.prompt.slots
    by_hand = any(slot.by_hand for slot in slots)
    if not (unrun or by_hand):
        return question
    code = "\n\n".join(cell.code for cell in cells if cell.question == question.number)
    verdicts, shows_code = list(question.verdicts), unrun
    for place, (verdict, slot) in enumerate(zip(question.verdicts, slots, strict=True)):
        if not slot.by_hand:
            continue
        shows_code |= verdict.status == "unreadable"
        if verdict.status == "blank":
            begun = _begun(slot, code)
            picture = aside.picture if slot.is_drawn else None
            status: Status = "recorded" if picture or aside.notes else "blank"
            waiting = bool(picture or aside.notes or begun or unrun)
            verdicts[place] = replace(verdict, status=status, saved=picture, waiting=waiting)
            shows_code |= begun
    texts = [*(aside.notes if by_hand else []), *([code] if shows_code else [])]
    return replace(question, verdicts=tuple(verdicts), aside="\n\n".join(texts))


def _begun(slot: Slot, code: str) -> bool:
    """Whether a part's blank has been typed over, or its answer may be in a comment."""
    typed_over = code and "".join(slot.blank.split()) not in "".join(code.split())
    return bool(typed_over or (not slot.is_drawn and SENTENCE.search(code)))


@cache
def _given_text(questions: QuestionSet) -> dict[str, int]:
    """The set's own Markdown cells, each with the question that it states, or 0."""
    stating = {markdown_of(e.cell): e.question for e in sort_cells(questions.solved_cells).kept}
    texts = ["## Your progress", *stating, *map(markdown_of, questions.solved_cells)]
    return {text.strip(): stating.get(text, 0) for text in texts if text.strip()}


def _was_handed_out(cell: Cell) -> bool:
    metadata = found if isinstance(found := cell.get("metadata"), Mapping) else {}
    name = cell.get("id") or metadata.get("id")  # Colab keeps it in the metadata.
    return bool(re.fullmatch(r"(cell|task)-[\d-]+", str(name)))


def _picture(cell: Cell) -> Json:
    outputs = cell.get("outputs")
    for output in reversed(outputs if isinstance(outputs, list) else []):
        match output:
            case {"data": {"image/png": str() | list() as lines}}:
                with suppress(Unusable):
                    return picture_in({"png": "".join(map(str, lines))}).as_json()
    return None
