"""Work that is in a notebook, but that no check recorded. It must not pass for a blank.

Students answer in Markdown or in a scratch cell, forget to hand in a plot, or press the key that
turns a cell of code into text.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from coursekit.exercises.parts.part import Slot
from coursekit.exercises.parts.plot import picture_in
from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.saved.answers import Json, Unusable
from coursekit.exercises.saved.cells import (
    ASK,
    CHECK,
    OPEN,
    PROGRESS,
    Cell,
    answer_number,
    blank_answer,
    code_of,
    is_unedited,
    markdown_of,
)
from coursekit.exercises.sets import QuestionSet

SENTENCE = re.compile(r"#.{20}")  # in a comment
HANDED_OUT = re.compile(r"(cell|task|test)-[\d-]+")
CHECK_LINE = re.compile(rf"^\s*{CHECK.pattern}", re.MULTILINE)
QUESTION_USED = re.compile(r"\bq(\d{1,3})\.")
NOT_WORK = re.compile(
    r"(import|from|def) .*|[%!].*|\w+ *= *(\.\.\.|None)|q\d+(\.(hint|solution)\(\))?"
)


@dataclass
class Notes:
    """The Markdown that a student added under a question, and the last picture shown there."""

    texts: list[str] = field(default_factory=list)
    picture: Json = None


def with_code_restored(cells: Sequence[Cell], questions: QuestionSet) -> list[Cell]:
    """The cells, where an answer or the opening that was turned into text is unrun code again.

    One that has been replaced by another cell is left, since it was put aside on purpose.
    """
    restored = list(cells)
    for place, cell in enumerate(cells):
        text = "" if cell.get("cell_type") == "code" else text_of(cell)
        if ("check" not in text and "open_set" not in text) or "```" in text:
            continue
        if text.strip() not in _given_text(questions) and _is_missed(text, cells):
            restored[place] = {**cell, "cell_type": "code", "execution_count": None}
    return restored


def notes_by_question(cells: Sequence[Cell], questions: QuestionSet) -> dict[int, Notes]:
    """Only for the questions that have any. Those above the first are under 0."""
    notes: dict[int, Notes] = defaultdict(Notes)
    for number, cell, added in _under_questions(cells, questions):
        picture = _picture(cell)
        if added:
            notes[number].texts.append(added)
        elif picture:
            notes[number].picture = picture
    return dict(notes)


def stray_answers(
    cells: Sequence[Cell], questions: QuestionSet, blanks: Mapping[int, Sequence[Slot]]
) -> dict[int, str]:
    """For each question with blank parts, whatever lies under it that may answer them."""
    with_answer_cell = {answer_number(cell) for cell in cells if code_of(cell)}
    found = defaultdict(list)
    for above, cell, added in _under_questions(cells, questions):
        text = text_of(cell).strip()
        answered = answer_number({**cell, "cell_type": "code"})
        number = answered or above
        if number not in blanks or text in _given_text(questions) or OPEN.search(text):
            continue
        if added:
            found[number].append(added)
        elif any(_fills(slot, text) for slot in blanks[number]):
            found[number].append(text)
        elif text and not ASK.search(text):
            is_lost = number not in with_answer_cell and not text.startswith("## ")
            is_text = not code_of(cell) and (answered or not markdown_of(cell))
            if is_lost or is_text:
                found[number].append(text)
    return {number: "\n\n".join(texts) for number, texts in found.items()}


def tries_in_text(cells: Sequence[Cell], questions: QuestionSet) -> dict[int, str]:
    """For each question, a cell of text in which the student has filled in its answer cell."""
    found = {}
    for cell in cells:
        text = "" if code_of(cell) else text_of(cell).strip()
        check = CHECK_LINE.search(text)
        if check and text not in _given_text(questions):
            lines = {squeezed(line) for line in text.splitlines() if not line.startswith("```")}
            if not lines <= _given_lines(questions):
                found[int(check[1])] = text
    return found


def scratch_work(
    cells: Sequence[Cell], questions: QuestionSet, unanswered: Collection[int]
) -> dict[int, str]:
    """For each question, its scratch cells, and any work in its own cell if it is `unanswered`.

    A scratch cell goes with the questions whose numbers it uses, or else the one that it is under.
    """
    given = _given_lines(questions)
    found = defaultdict(list)
    for above, cell, _ in _under_questions(cells, questions):
        code, answered = code_of(cell), answer_number(cell)
        is_set_up = _was_handed_out(cell) and not (answered or ASK.search(code))
        if is_set_up or OPEN.search(code) or (answered and answered not in unanswered):
            continue
        lines = [line.strip() for line in code.splitlines() if squeezed(line) not in given]
        if not all(map(NOT_WORK.fullmatch, lines)):
            used = set(map(int, QUESTION_USED.findall(code))) or {above}
            for number in {answered} if answered else used:
                found[number].append(code.strip())
    return {number: "\n\n".join(texts) for number, texts in found.items()}


def is_begun(slot: Slot, code: str) -> bool:
    """Whether a part's blank has been typed over, or its words may be in a comment."""
    is_typed_over = bool(code) and squeezed(slot.blank) not in squeezed(code)
    return is_typed_over or bool(not slot.is_drawn and SENTENCE.search(code))


def text_of(cell: Cell) -> str:
    """A cell's source, whatever its type."""
    return code_of({"cell_type": "code", "source": cell.get("source")})


def printed_by(cell: Cell) -> str:
    """A cell's saved output as text, without its pictures."""
    outputs, texts = cell.get("outputs"), []
    for output in outputs if isinstance(outputs, list) else []:
        match output:
            case {"text": str() | list() as lines} | {
                "data": {"text/plain": str() | list() as lines}
            }:
                texts.append("".join(map(str, lines)).rstrip())
            case {"ename": str(kind), "evalue": str(message)}:
                texts.append(f"{kind}: {message}")
    return "\n".join(texts)


def squeezed(code: str) -> str:
    return "".join(code.split())


def _is_missed(text: str, cells: Sequence[Cell]) -> bool:
    check = CHECK_LINE.search(text)
    if check:
        return not any(answer_number(c) == int(check[1]) and c.get("outputs") for c in cells)
    return bool(OPEN.search(text)) and not any(OPEN.search(code_of(cell)) for cell in cells)


def _fills(slot: Slot, code: str) -> bool:
    """Whether some code has an answer for a part: in place of its blank, or beside it."""
    if squeezed(slot.blank) in squeezed(code):
        is_in_comment = re.search(rf"(?m)^{re.escape(slot.blank)}[ \t]*#", code)
        after_check = code.partition(".check(")[2]
        return bool(is_in_comment or re.search(rf"\n{slot.name}\s*=(?!=)", after_check))
    is_assigned = re.search(rf"(?m)^\s*{slot.name}\s*=(?!=|\s*None)", code)
    is_defined = re.search(rf"(?m)^def {slot.name}\(.*\n(?!\s*return \.\.\.)", code)
    return bool(is_assigned or is_defined)


def _under_questions(
    cells: Sequence[Cell], questions: QuestionSet
) -> Iterator[tuple[int, Cell, str]]:
    """Each cell, after the question that it is under, and before any Markdown that was added."""
    given = _given_text(questions)
    number = 0
    for cell in cells:
        text, code = markdown_of(cell).strip(), code_of(cell)
        start = max(filter(text.startswith, given), key=len, default="") if text else ""
        ask = ASK.search(code)
        if start:
            number = given[start] or number
            # The set's own words may have been cut short since this copy was made.
            yield number, cell, "" if is_unedited(cell) else text.removeprefix(start).strip()
        elif text:
            # One that was handed out is the set's own, which has been reworded since.
            yield number, cell, "" if _was_handed_out(cell) else text
        elif not PROGRESS.search(code):
            number = int(ask[1]) if ask else answer_number(cell) or number
            yield number, cell, ""


@cache
def _given_text(questions: QuestionSet) -> dict[str, int]:
    """The set's own Markdown cells, each with the question that it states, or 0."""
    kept = sort_cells(questions.solved_cells).kept
    stating = {markdown_of(each.cell): each.question for each in kept}
    texts = ["## Your progress", *stating, *map(markdown_of, questions.solved_cells)]
    return {text.strip(): stating.get(text, 0) for text in texts if text.strip()}


@cache
def _given_lines(questions: QuestionSet) -> set[str]:
    """Each line of code in the students' copy, without its spaces."""
    codes = [code_of(each.cell) for each in sort_cells(questions.solved_cells).kept]
    codes += [blank_answer(each.number, each.variant(0).prompt) for each in questions.questions]
    return {"", *map(squeezed, "\n".join(codes).splitlines())}


def _was_handed_out(cell: Cell) -> bool:
    match cell:
        case {"id": str(name)} | {"metadata": {"id": str(name)}}:  # the second is Colab's way
            return bool(HANDED_OUT.fullmatch(name))
    return False


def _picture(cell: Cell) -> Json:
    outputs = cell.get("outputs")
    for output in reversed(outputs if isinstance(outputs, list) else []):
        match output:
            case {"data": {"image/png": str() | list() as lines}}:
                with suppress(Unusable):
                    return picture_in({"png": "".join(map(str, lines))}).as_json()
    return None
