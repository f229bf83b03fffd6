"""A file read as a hand-in: which set it is, whose, and what it holds."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from textwrap import shorten

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.questions.places import NOTICE, WITHDRAWN
from coursekit.exercises.saved.cells import ASK, OPEN, Cell, answer_number, code_of, with_student
from coursekit.exercises.saved.notebook import Saved, read_saved
from coursekit.exercises.sets import QuestionSet, load_set, shipped_sets
from coursekit.teaching.grading.intake.download import Upload
from coursekit.teaching.grading.intake.unrecorded import (
    Notes,
    notes_by_question,
    printed_by,
    text_of,
    with_code_restored,
)
from coursekit.teaching.grading.status import Status, Ungradable
from coursekit.teaching.grading.stored.codes import work_digest

MOST_CELLS = 2000
LONGEST_ID = 200
LONGEST_ERROR = 200
SET_UP = re.compile(r"(?:#.*\n|\s)*(?:[%!]pip .*(?:\n\s*|\Z))+")  # as in a hosted notebook


@dataclass(frozen=True)
class HandIn:
    """A notebook of a known set."""

    questions: QuestionSet
    saved: Saved
    cells: list[Cell]
    notes: dict[int, Notes]
    """By question. They are read only in a set that a person marks."""
    digest: str

    @cached_property
    def code(self) -> list[str]:
        return _code(self.cells)

    def unrun_code(self) -> list[str]:
        """The student's own cells, outside the answer cells, that were never run."""
        given = set(map(_without_id, set_code(self.questions)))
        unrun = [cell for cell in self.cells if cell.get("execution_count") is None]
        outside = _code([cell for cell in unrun if not answer_number(cell)])
        return [code for code in outside if _without_id(code) not in given]

    def answer_code(self, number: int) -> str:
        cells = self.saved.answer_cells
        return "\n\n".join(cell.code for cell in cells if cell.question == number)

    def error_in(self, number: int) -> str:
        """The error that a question's answer cell was saved with, if any."""
        for cell in self.cells:
            if answer_number(cell) == number:
                match cell:
                    case {"outputs": [*_, {"ename": str(kind), "evalue": str(message)}]}:
                        return shorten(f"{kind}: {message}", LONGEST_ERROR)
        return ""

    def has_question(self, number: int) -> bool:
        """Whether there is any sign that their copy had a question of this number, and set it."""
        if NOTICE in self.as_asked(number):
            return False
        if number in self.saved.records or self.answer_code(number):
            return True
        texts = [text_of(cell).strip() for cell in self.cells]
        if f"## {number}. {WITHDRAWN}" in texts:
            return False
        return any(str(number) in ASK.findall(text) for text in texts)

    def output_of(self, work: str) -> str:
        """The text that was printed by the scratch cells whose code is in some work."""
        scratch = [cell for cell in self.cells if code_of(cell).strip() and not answer_number(cell)]
        texts = [printed_by(cell) for cell in scratch if code_of(cell).strip() in work]
        return "\n".join(filter(None, texts))

    def as_asked(self, number: int) -> str:
        """What the notebook showed as a question's numbers, if that was saved."""
        for cell in self.cells:
            if ASK.findall(code_of(cell)) == [str(number)]:
                match cell:
                    case {"outputs": [*_, {"data": {"text/plain": str() | list() as lines}}]}:
                        return "".join(map(str, lines))
        return ""


def read_hand_in(upload: Upload, sets: Sequence[QuestionSet]) -> HandIn:
    """The hand-in in a file, or `Ungradable`. With no `sets`, any of the course's will do."""
    notebook, cells = _notebook(upload)
    saved = saved_in(notebook)
    questions = _set_called(saved.set_name, sets)
    notes = notes_by_question(cells, questions) if _needs_a_marker(questions) else {}
    digest = work_digest(_code(cells), saved.records, [each.texts for each in notes.values()])
    restored = with_code_restored(cells, questions)
    if restored != cells:
        saved = saved_in(notebook | {"cells": restored})
    return HandIn(questions, saved, restored, notes, digest)


def saved_in(notebook: dict[str, object]) -> Saved:
    """The notebook's records, or `Ungradable`."""
    try:
        saved = read_saved(notebook)
    except CoursekitError as refusal:
        raise Ungradable(Status.NEWER_FORMAT, str(refusal)) from refusal
    if len(saved.student) > LONGEST_ID:
        raise Ungradable(Status.TOO_LARGE, f"The limit is {LONGEST_ID} characters for an ID.")
    return saved


def set_code(questions: QuestionSet) -> list[str]:
    """The code cells of the solved notebook."""
    return list(filter(None, map(code_of, questions.solved_cells)))


def _code(cells: Sequence[Cell]) -> list[str]:
    """The source of each code cell that has any, but for installing packages."""
    return [code for code in map(code_of, cells) if code.strip() and not SET_UP.fullmatch(code)]


def _notebook(upload: Upload) -> tuple[dict[str, object], list[Cell]]:
    """A notebook is known by what it holds, since platforms and browsers rename files."""
    try:
        notebook = json.loads(upload.read())
    except (ValueError, RecursionError):
        notebook = None
    match notebook:
        case {"cells": list(cells)} if len(cells) > MOST_CELLS:
            raise Ungradable(Status.TOO_LARGE, f"The limit is {MOST_CELLS:,} cells a notebook.")
        case {"cells": list(cells)}:
            return notebook, [cell for cell in cells if isinstance(cell, dict)]
    if upload.name.lower().endswith(".ipynb"):
        raise Ungradable(Status.UNREADABLE, "It is cut short, or is not really a notebook.")
    raise Ungradable(Status.NOT_A_NOTEBOOK, "Only Jupyter notebooks can be graded.")


def _set_called(name: str | None, sets: Sequence[QuestionSet]) -> QuestionSet:
    if name is None:
        raise Ungradable(Status.UNKNOWN_SET, "This notebook is not an exercise set.")
    for questions in sets:
        if questions.name == name:
            return questions
    shipped = None if sets else _shipped_set(name)
    if shipped:
        return shipped
    known = listing(each.name for each in sets) or "one of the course's; give its key with --set"
    raise Ungradable(Status.UNKNOWN_SET, f"Its set is {name[:80]!r}, not {known}.")


@cache  # A whole class names the same set.
def _shipped_set(name: str) -> QuestionSet | None:
    return load_set(name) if name in shipped_sets() else None


@cache
def _needs_a_marker(questions: QuestionSet) -> bool:
    problems = [question.variant(0) for question in questions.questions]
    return any(part.by_hand for problem in problems for part in problem.parts)


def _without_id(code: str) -> str:
    return (with_student(code, "") if OPEN.search(code) else code).strip()
