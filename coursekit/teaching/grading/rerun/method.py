"""Grade a hand-in by running it again. Only its answers leave the sandbox; the key never enters."""

import re
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import cache_from_source, find_spec
from pathlib import Path

from coursekit.exercises.parts.part import Slot
from coursekit.exercises.saved.answers import Json
from coursekit.exercises.saved.cells import ASK, CHECK, OPEN, with_student
from coursekit.exercises.saved.closed_set import QUESTIONS, closed_questions
from coursekit.exercises.saved.notebook import Saved, read_saved
from coursekit.exercises.saved.records import MIME
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.grading.grades import Grade, named, score_answers
from coursekit.teaching.grading.intake.hand_in import HandIn, saved_in, set_code
from coursekit.teaching.grading.rerun.limits import CellRun, Limits, run_cells
from coursekit.teaching.grading.rerun.sandbox import Sandbox
from coursekit.teaching.grading.status import Status

PLAIN_ID = re.compile(r"""\bstudent\s*=\s*(["'])[^"'\\]*\1\s*[,)]""")


@dataclass(frozen=True)
class Rerun:
    """The grading method of `--rerun`."""

    sandbox: Sandbox
    limits: Limits

    def __post_init__(self) -> None:
        self.sandbox.require_working()
        _compile_kernel()

    def __call__(self, file: str, hand_in: HandIn) -> Grade:
        questions, code = hand_in.questions, runnable(hand_in)
        prompts = _prompts(hand_in, code)
        data = {
            **questions.mentioned_files(prompts),
            **questions.students_data,
            **self.sandbox.shared,
        }
        sandbox = replace(self.sandbox, shared=data)
        limits = replace(
            self.limits, by_hand=sum(slot.most_bytes for *_, slot in _by_hand(questions))
        )
        runs = run_cells(code, {questions.name + QUESTIONS: prompts}, MIME, sandbox, limits)
        fresh = saved_in(_notebook(code, runs))
        if fresh.set_name != questions.name:
            fresh = replace(fresh, records={})
        fresh, restored = _with_saved_writing(fresh, hand_in)
        grade = score_answers(file, questions, fresh)
        grade.redrawn = _redrawn(fresh, hand_in)
        if restored:
            grade.flags[Status.NOT_REPRODUCED] = (
                f"The rerun did not give the writing or the plot for {named(restored)}, so the "
                "saved one is marked."
            )
        grade.errors = [
            f"{_cell_name(source)}: {run.error}"
            for source, run in zip(code, runs, strict=False)
            if run.error
        ]
        if len(runs) < len(code):
            left = [int(n) for source in code[len(runs) :] for n in CHECK.findall(source)]
            reason = f"The rerun passed its limits after {len(runs)} of {len(code)} code cells."
            grade.leave_open(left, Status.STOPPED, reason)
        _compare(grade, score_answers(file, questions, hand_in.saved))
        return grade


def runnable(hand_in: HandIn) -> list[str]:
    """The student's cells, with the set's own put back wherever one is needed and has gone."""
    given = set_code(hand_in.questions)
    opening = next(filter(OPEN.search, hand_in.code), None) or with_student(
        next(filter(OPEN.search, given)), hand_in.saved.student
    )
    asks = {number: source for source in given for number in ASK.findall(source)}
    code: list[str] = []
    asked: set[str] = set()
    for source in hand_in.code:
        if (ASK.search(source) or CHECK.search(source)) and opening not in (*code, source):
            code.append(opening)
        asked.update(ASK.findall(source))
        for number in sorted(set(CHECK.findall(source)) & set(asks) - asked):
            code.append(asks[number])
            asked.add(number)
        if source != opening or opening not in code:
            code.append(source)
    return code


def _by_hand(questions: QuestionSet) -> list[tuple[int, str, Slot]]:
    """The question, name and kind of each part that a person marks."""
    slots = ((q.number, slot) for q in questions.questions for slot in q.variant(0).prompt.slots)
    return [(number, slot.name, slot) for number, slot in slots if slot.by_hand]


def _answer(saved: Saved, number: int, part: str) -> Json:
    return saved.records[number].answers.get(part) if number in saved.records else None


def _with_saved_writing(fresh: Saved, hand_in: HandIn) -> tuple[Saved, list[int]]:
    """An error in its cell must not turn a paragraph or a plot into a blank, and so into a 0."""
    saved, records, restored = hand_in.saved, dict(fresh.records), set()
    for number, part, _ in _by_hand(hand_in.questions) if fresh.student == saved.student else ():
        if (answer := _answer(saved, number, part)) and not _answer(fresh, number, part):
            record = records.get(number) or replace(saved.records[number], answers={})
            records[number] = replace(record, answers={**record.answers, part: answer})
            restored.add(number)
    return replace(fresh, records=records), sorted(restored)


def _redrawn(fresh: Saved, hand_in: HandIn) -> dict[tuple[int, str], Json]:
    """A plot is known by its saved picture if that is up to date, and otherwise by the code."""
    saved, known = hand_in.saved, dict[tuple[int, str], Json]()
    for number, part, slot in _by_hand(hand_in.questions):
        if slot.is_drawn and _answer(fresh, number, part):
            picture = None if number in saved.edited_since else _answer(saved, number, part)
            known[number, part] = picture or hand_in.code
    return known


def _prompts(hand_in: HandIn, code: list[str]) -> str:
    """This student's numbers, or everyone's if only running the code will tell their ID."""
    openings = list(filter(OPEN.search, code))
    if len(openings) == 1 and PLAIN_ID.search(openings[0]):
        student = read_saved(_notebook(openings, [])).student
        records = hand_in.saved.records if student == hand_in.saved.student else None
        return closed_questions(hand_in.questions, student, records)
    return _all_prompts(hand_in.questions)


@cache
def _all_prompts(questions: QuestionSet) -> str:
    return closed_questions(questions)


def _notebook(code: list[str], runs: list[CellRun]) -> dict[str, object]:
    cells = []
    for count, source in enumerate(code):
        records = runs[count].records if count < len(runs) else []
        outputs = [{"data": {MIME: record}} for record in records]
        cells.append(
            {"cell_type": "code", "source": source, "execution_count": count, "outputs": outputs}
        )
    return {"cells": cells}


def _cell_name(source: str) -> str:
    if check := CHECK.search(source):
        return f"Question {check[1]}"
    return f"The cell that starts “{source.strip().splitlines()[0][:40]}”"


def _compare(grade: Grade, as_saved: Grade) -> None:
    """A rerun can't mend work done by hand on other numbers, so those flags stay."""
    for status in (Status.MIXED_IDS, Status.OTHER_NUMBERS):
        if status in as_saved.flags:
            grade.flags[status] = as_saved.flags[status]
    if as_saved.so_far > grade.so_far:
        grade.flags[Status.LOWER_ON_RERUN] = (
            f"The saved answers earn {as_saved.so_far}, but the code earns less when it is run "
            "from top to bottom."
        )


def _compile_kernel() -> None:
    """The sandbox can't save bytecode, so without this every hand-in would compile it again."""
    spec = find_spec("ipykernel_launcher")
    if spec and spec.origin and not Path(cache_from_source(spec.origin)).exists():
        imports = "import ipykernel_launcher, ipykernel.kernelapp"
        subprocess.run([sys.executable, "-P", "-c", imports], capture_output=True)
