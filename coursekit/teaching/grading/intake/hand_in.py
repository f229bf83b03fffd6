"""A file read as a hand-in: which set it is, whose, and what it holds. No code is run."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.saved.cells import OPEN, answer_number, code_of, with_student
from coursekit.exercises.saved.notebook import Saved, read_saved
from coursekit.exercises.sets import QuestionSet, load_set, shipped_sets
from coursekit.teaching.grading.collect import Upload
from coursekit.teaching.grading.intake.unrecorded import Aside, read_asides
from coursekit.teaching.grading.status import Status, Ungradable

MOST_CELLS = 2000
LONGEST_ID = 200
SET_UP = re.compile(r"(?:#.*\n|\s)*(?:[%!]pip .*(?:\n\s*|\Z))+")  # as in a hosted notebook


@dataclass(frozen=True)
class HandIn:
    """A notebook of a known set."""

    questions: QuestionSet
    saved: Saved
    code: list[str]
    """The source of each code cell that has any, but for installing packages."""
    unrun_extras: bool
    """Whether it has code of the student's own, outside the answer cells, that was never run."""
    asides: dict[int, Aside]


def read_hand_in(upload: Upload, sets: Sequence[QuestionSet]) -> HandIn:
    """The hand-in in a file, or `Ungradable`. With no `sets`, any of the course's will do."""
    notebook, cells = _notebook(upload)
    saved = saved_in(notebook)
    questions = _set_called(saved.set_name, sets)
    given = {"", *map(_without_id, set_code(questions))}
    extras = [
        cell
        for cell in cells
        if _without_id(code_of(cell)) not in given
        and not answer_number(cell)
        and not SET_UP.fullmatch(code_of(cell))
    ]
    return HandIn(
        questions,
        saved,
        code=[c for c in map(code_of, cells) if c.strip() and not SET_UP.fullmatch(c)],
        unrun_extras=any(cell.get("execution_count") is None for cell in extras),
        asides=read_asides(cells, questions),
    )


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
    return [code for cell in questions.solved_cells if (code := code_of(cell))]


def _notebook(upload: Upload) -> tuple[dict[str, object], list[dict[str, object]]]:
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
    if not sets and (shipped := _shipped_set(name)):
        return shipped
    known = listing(each.name for each in sets) or "one of the course's; give its key with --set"
    raise Ungradable(Status.UNKNOWN_SET, f"Its set is {name[:80]!r}, not {known}.")


@cache  # A whole class names the same set.
def _shipped_set(name: str) -> QuestionSet | None:
    return load_set(name) if name in shipped_sets() else None


def _without_id(code: str) -> str:
    return (with_student(code, "") if OPEN.search(code) else code).strip()
