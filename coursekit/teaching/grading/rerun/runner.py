"""Get a hand-in's code ready to run, and run it beside its own questions and data."""

import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import cache_from_source, find_spec
from pathlib import Path

from coursekit.exercises.saved.cells import ASK, CHECK, OPEN, with_student
from coursekit.exercises.saved.closed_set import QUESTIONS, closed_questions
from coursekit.exercises.saved.notebook import read_saved
from coursekit.exercises.saved.records import MIME
from coursekit.exercises.sets import QuestionSet
from coursekit.folders.record import digest, file_digest
from coursekit.teaching.grading.intake.hand_in import HandIn, set_code
from coursekit.teaching.grading.rerun.limits import Limits, run_cells
from coursekit.teaching.grading.rerun.sandbox import Sandbox
from coursekit.teaching.grading.stored.codes import fingerprint
from coursekit.teaching.grading.stored.reruns import CellRun, Run

PLAIN_ID = re.compile(r"""\bstudent\s*=\s*(["'])[^"'\\]*\1\s*[,)]""")


@dataclass(frozen=True)
class Runner:
    sandbox: Sandbox
    limits: Limits

    def __post_init__(self) -> None:
        self.sandbox.require_working()
        _compile_kernel()

    def run(self, hand_in: HandIn, code: list[str], earlier: Run | None) -> Run:
        """The earlier run of this code will do, if it finished and nothing else has changed."""
        questions, prompts = hand_in.questions, _prompts(hand_in, code)
        data = {**questions.students_data, **self.sandbox.shared}
        files = {questions.name + QUESTIONS: prompts.encode("utf-8")}
        for question in questions.questions:
            files |= {name: file for name, file in question.files.items() if name not in data}
        versions = {name: file_digest(path.resolve()) for name, path in data.items()}
        versions |= {name: digest(content) for name, content in files.items()}
        conditions = fingerprint([versions, self.limits.cell_seconds, self.limits.memory])
        if earlier and earlier.conditions == conditions and len(earlier.cells) == len(code):
            return earlier
        slots = [slot for each in questions.questions for slot in each.variant(0).prompt.slots]
        limits = replace(self.limits, by_hand=sum(slot.most_bytes for slot in slots))
        sandbox = replace(self.sandbox, shared=data)
        cells = run_cells(code, files, MIME, sandbox, limits)
        return Run(cells, conditions)


def runnable(hand_in: HandIn) -> list[str]:
    """The student's cells, with the set's own put back wherever one is needed and has gone."""
    given = set_code(hand_in.questions)
    opening = next(filter(OPEN.search, hand_in.code), None)
    if opening is None:
        opening = with_student(next(filter(OPEN.search, given)), hand_in.saved.student)
    asks = {number: source for source in given for number in ASK.findall(source)}
    code: list[str] = []
    asked: set[str] = set()
    for source in hand_in.code:
        needs_sheet = ASK.search(source) or CHECK.search(source)
        if needs_sheet and opening not in (*code, source):
            code.append(opening)
        asked.update(ASK.findall(source))
        for number in sorted(set(CHECK.findall(source)) & set(asks) - asked):
            code.append(asks[number])
            asked.add(number)
        if source != opening or opening not in code:
            code.append(source)
    return code


def as_notebook(code: Sequence[str], runs: Sequence[CellRun]) -> dict[str, object]:
    """The notebook that the run would have saved."""
    cells = []
    for count, source in enumerate(code):
        records = runs[count].records if count < len(runs) else []
        outputs = [{"data": {MIME: record}} for record in records]
        cells.append(
            {"cell_type": "code", "source": source, "execution_count": count, "outputs": outputs}
        )
    return {"cells": cells}


def _prompts(hand_in: HandIn, code: list[str]) -> str:
    """This student's numbers, or everyone's if only running the code will tell their ID."""
    openings = list(filter(OPEN.search, code))
    if len(openings) == 1 and PLAIN_ID.search(openings[0]):
        student = read_saved(as_notebook(openings, [])).student
        records = hand_in.saved.records if student == hand_in.saved.student else None
        return closed_questions(hand_in.questions, student, records)
    return _all_prompts(hand_in.questions)


@cache
def _all_prompts(questions: QuestionSet) -> str:
    return closed_questions(questions)


def _compile_kernel() -> None:
    """The sandbox can't save bytecode, so without this every hand-in would compile it again."""
    spec = find_spec("ipykernel_launcher")
    if spec and spec.origin and not Path(cache_from_source(spec.origin)).exists():
        imports = "import ipykernel_launcher, ipykernel.kernelapp"
        subprocess.run([sys.executable, "-P", "-c", imports], capture_output=True)
