"""What a saved notebook says: whose it is, and their newest answers. No code is run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from coursekit.exercises.cells import OPEN, STUDENT, answer_number, blank_answer, code_of
from coursekit.exercises.draw import normal_id
from coursekit.exercises.prompts import Prompt, digest
from coursekit.exercises.records import MIME, Record, read_record
from coursekit.exercises.sets import QuestionSet

Cell = Mapping[str, object]


class Found(NamedTuple):
    """A record in a notebook."""

    record: Record
    age: tuple[float, int]  # The time of the check, then its cell's execution count.
    edited_since: bool


@dataclass(frozen=True)
class Saved:
    """The work in one hand-in."""

    set_name: str | None
    student: str
    records: dict[int, Record]  # The newest for each question, under this student's ID alone.
    other_ids: list[str]
    edited_since: set[int]  # Questions whose cell was changed after its record was saved.
    answer_cells: list[tuple[int, str]]

    def unrun(self, questions: QuestionSet) -> list[int]:
        """The questions with work in their cell that the saved answers do not reflect."""
        prompts = {q.number: q.variant(0).prompt for q in questions.questions}
        unsaved = {
            number
            for number, code in self.answer_cells
            if number in prompts and self._unsaved(number, code, prompts[number])
        }
        return sorted(unsaved | self.edited_since & set(prompts))

    def _unsaved(self, number: int, code: str, prompt: Prompt) -> bool:
        code = _squeezed(code)
        if number not in self.records:
            return code not in ("", _squeezed(blank_answer(number, prompt)))
        blank = self.records[number].blank
        return blank and any(_squeezed(slot.blank) not in code for slot in prompt.slots)


def read_saved(notebook: Mapping[str, object]) -> Saved:
    """Read a notebook's JSON, however damaged. Cells may be missing, copied or in any order."""
    cells = _dicts(notebook.get("cells"))
    found = sorted((each for cell in cells for each in _records(cell)), key=lambda each: each.age)
    opening = next((code for cell in cells if OPEN.search(code := code_of(cell))), "")
    typed = STUDENT.search(opening)
    typed_id = normal_id(typed["text"] or typed["digits"]) if typed else ""

    set_name = found[-1].record.set_name if found else _named_set(notebook, opening)
    found = [each for each in found if each.record.set_name == set_name]
    student = found[-1].record.student if found else typed_id
    # A blank cell that ran after the student's own copy of it must not wipe out their answer.
    blanks_first = sorted(found, key=lambda each: not each.record.blank)
    newest = {each.record.question: each for each in blanks_first if each.record.student == student}
    newest.pop(0, None)
    others = {each.record.student for each in found if not each.record.blank}
    return Saved(
        set_name,
        student,
        records={number: each.record for number, each in newest.items()},
        other_ids=sorted((others | {typed_id or student}) - {student}),
        edited_since={number for number, each in newest.items() if each.edited_since},
        answer_cells=[(n, code_of(cell)) for cell in cells if (n := answer_number(cell))],
    )


def _records(cell: Cell) -> Iterator[Found]:
    count = cell.get("execution_count")
    for output in _dicts(cell.get("outputs")):
        data = output.get("data")
        if not isinstance(data, dict) or not (record := read_record(data.get(MIME))):
            continue
        time, edited = 0.0, False
        match output:
            case {"metadata": {"coursekit": {"time": int(time) | float(time), "code": str(ran)}}}:
                edited = ran not in ("", digest(code_of(cell)))
        yield Found(record, (time, count if isinstance(count, int) else 0), edited)


def _named_set(notebook: Mapping[str, object], opening: str) -> str | None:
    if call := OPEN.search(opening):
        return call["name"]
    match notebook:
        case {"metadata": {"coursekit": {"set": str(name)}}}:
            return name
    return None


def _dicts(items: object) -> list[Cell]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _squeezed(code: str) -> str:
    return "".join(code.split())
