"""What a saved notebook says: whose it is, and their newest answers. No code is run."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from coursekit.exercises.questions.prompts import Prompt, digest
from coursekit.exercises.saved.as_shown import AsShown, shown_on_screen
from coursekit.exercises.saved.cells import (
    ASK,
    OPEN,
    STUDENT,
    Cell,
    answer_number,
    blank_answer,
    code_of,
    edition_of,
)
from coursekit.exercises.saved.draw import normal_id
from coursekit.exercises.saved.records import MIME, Record, combined, read_record
from coursekit.exercises.sets import QuestionSet


class SavedCheck(NamedTuple):
    """A record, and what its place in the notebook says of it."""

    record: Record
    age: tuple[float, int]  # The time of the check, then its cell's execution count.
    edited_since: bool


class AnswerCell(NamedTuple):
    """A cell that answers a question, or was made to."""

    question: int
    code: str
    checked: bool  # Whether its output holds a record.
    edition: str  # Of the question that it was made for, if it says.


@dataclass(frozen=True)
class Saved:
    """The work in one hand-in."""

    set_name: str | None
    student: str
    records: dict[int, Record]  # For each question, under this student's ID alone.
    other_ids: list[str]
    edited_since: set[int]  # Questions whose cell was changed after its record was saved.
    answer_cells: list[AnswerCell]
    checked_at: float  # The time of the newest check.

    def unrun(self, questions: QuestionSet) -> list[int]:
        """The questions with work in their cell that the saved answers do not reflect."""
        prompts = {q.number: q.variant(0).prompt for q in questions.questions}
        unsaved = {
            cell.question
            for cell in self.answer_cells
            if cell.question in prompts and self._unsaved(cell, prompts[cell.question])
        }
        return sorted(unsaved | self.edited_since & set(prompts))

    def _unsaved(self, cell: AnswerCell, prompt: Prompt) -> bool:
        code, record = _squeezed(cell.code), self.records.get(cell.question)
        if record is None:
            return code not in ("", _squeezed(blank_answer(cell.question, prompt)))
        if cell.checked and not record.blank:
            return False
        return any(
            record.answers.get(slot.name) is None and _squeezed(slot.blank) not in code
            for slot in prompt.slots
        )


def read_saved(notebook: Mapping[str, object]) -> Saved:
    """Read a notebook's JSON, however damaged. Cells may be missing, copied or in any order."""
    cells = _dicts(notebook.get("cells"))
    found: list[SavedCheck] = []
    answer_cells: list[AnswerCell] = []
    for cell in cells:
        own, number = list(_records(cell)), answer_number(cell)
        found += own
        if number:
            answer_cells.append(AnswerCell(number, code_of(cell), bool(own), edition_of(cell)))
    found.sort(key=lambda each: each.age)

    opening = next(filter(OPEN.search, map(code_of, cells)), "")
    typed_id = _typed_id(opening)
    set_name = found[-1].record.set_name if found else _named_set(notebook, opening)
    found = [each for each in found if each.record.set_name == set_name]
    student = found[-1].record.student if found else typed_id
    ids = {each.record.student for each in found if not each.record.blank} | {typed_id or student}

    checks: dict[int, list[SavedCheck]] = {}
    for each in found:
        if each.record.question and each.record.student == student:
            checks.setdefault(each.record.question, []).append(each)
    records = {}
    for number, own in checks.items():
        record = combined([each.record for each in own])
        shown = record.shown or _asked(cells, number)
        records[number] = replace(record, shown=shown, edition=edition_in(answer_cells, number))
    return Saved(
        set_name,
        student,
        records,
        other_ids=sorted(ids - {student}),
        edited_since={number for number, own in checks.items() if _edited_since(own)},
        answer_cells=answer_cells,
        checked_at=max((each.age[0] for each in found if each.record.question), default=0),
    )


def edition_in(cells: list[AnswerCell], number: int) -> str:
    """The edition of a question that its student had, if its cells agree on one."""
    editions = {cell.edition for cell in cells if cell.question == number} - {""}
    return editions.pop() if len(editions) == 1 else ""


def _typed_id(opening: str) -> str:
    typed = STUDENT.search(opening)
    if not typed:
        return ""
    quoted = typed["text"] or typed["digits"] or ""
    return normal_id(re.sub(r"""\\([\\"'])""", r"\1", quoted))


def _asked(cells: list[Cell], number: int) -> AsShown | None:
    """What the output of a question's `ask` cell shows, if there is just one such."""
    asks = [cell for cell in cells if ASK.findall(code_of(cell)) == [str(number)]]
    shown = [output.get("data") for cell in asks for output in _dicts(cell.get("outputs"))]
    texts = [data.get("text/plain") for data in _dicts(shown)]
    printed = ["".join(map(str, text)) for text in texts if isinstance(text, str | list)]
    found = list(filter(None, map(shown_on_screen, printed)))
    return found[0] if len(found) == 1 else None


def _edited_since(checks: list[SavedCheck]) -> bool:
    """Whether a cell that counts was changed after it ran. One that is outdated does not matter."""
    answered: set[str] = set()
    for check in reversed(checks):
        parts = {name for name, answer in check.record.answers.items() if answer is not None}
        if check.edited_since and parts - answered:
            return True
        answered |= parts
    return not answered and checks[-1].edited_since


def _records(cell: Cell) -> Iterator[SavedCheck]:
    count = cell.get("execution_count")
    for output in _dicts(cell.get("outputs")):
        data = output.get("data")
        record = read_record(data.get(MIME)) if isinstance(data, dict) else None
        if not record:
            continue
        time, edited = 0.0, False
        match output:
            case {"metadata": {"coursekit": {"time": int(time) | float(time), "code": str(ran)}}}:
                edited = ran not in ("", digest(code_of(cell)))
        yield SavedCheck(record, (time, count if isinstance(count, int) else 0), edited)


def _named_set(notebook: Mapping[str, object], opening: str) -> str | None:
    call = OPEN.search(opening)
    if call:
        return call["name"]
    match notebook:
        case {"metadata": {"coursekit": {"set": str(name)}}}:
            return name
    return None


def _dicts(items: object) -> list[Cell]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _squeezed(code: str) -> str:
    """Without spaces, or the names of a function's arguments, which a key is free to reword."""
    return re.sub(r"(def\w+)\([\w,]*\):", r"\1():", "".join(code.split()))
