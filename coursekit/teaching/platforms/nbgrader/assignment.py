"""A set as the source of an nbgrader assignment."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from coursekit.exercises.questions.problems import Question
from coursekit.exercises.saved.cells import answer_number
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.sets import KEY, QuestionSet
from coursekit.folders import Files
from coursekit.teaching.homework.student_copy import blank_notebook, student_files

TEST = """\
from coursekit.teaching.platforms.nbgrader.award import award

award(globals().get("sheet"), {number}, {key!r}, closed={closed})"""
OPEN_TEST = f"# Your marks for question {{number}}.\n{TEST}"
CLOSED_TEST = f"""\
# Question {{number}} is marked here after you hand in.
### BEGIN HIDDEN TESTS
{TEST}
### END HIDDEN TESTS"""

TASK = """\
**`{name}`** is marked by a person, out of {marks}.

=== BEGIN MARK SCHEME ===

{scheme}

=== END MARK SCHEME ==="""

CONFIG = {
    # nbgrader gives full marks to a test cell that was skipped, and by default a student can tag
    # one to be. No notebook may have a tag with a comma.
    "Execute": {"skip_cells_with_tag": "no,tag"},
    "Autograde": {"exporter_class": "coursekit_held.Exporter"},
}
PLUGIN = Path(__file__).with_name("coursekit_held.py")
SETTINGS = {
    "nbgrader_config.json": json.dumps(CONFIG),  # It is read beside nbgrader_config.py.
    PLUGIN.name: PLUGIN.read_text(encoding="utf-8"),
}


def assignment(questions: QuestionSet, closed: bool, data: Mapping[str, bytes]) -> Files:
    """The files, by their names in an nbgrader course's folder."""
    files = student_files(questions, closed, data)
    if closed:
        key = str(questions.key)
    else:
        key = questions.name + KEY if questions.name + KEY in files else questions.name
    notebook = blank_notebook(questions)
    cells = []
    for cell in notebook.cells:
        cells.append(_protected(cell))
        number = answer_number(cell)
        if number:
            cells += _marking_cells(questions.questions[number - 1], key, closed)
    notebook.cells = cells
    files[questions.notebook.name] = nbformat.writes(notebook).encode("utf-8")
    source = {f"source/{questions.name}/{name}": content for name, content in files.items()}
    return source | {name: text.encode() for name, text in SETTINGS.items()}


def _protected(cell: NotebookNode) -> NotebookNode:
    """An answer is in no solution cell, into which nbgrader would put a `raise`."""
    if "ask" in cell.metadata.get("tags", []):
        cell.metadata["nbgrader"] = _role(cell.id, locked=True)
    elif answer_number(cell):
        cell.metadata["deletable"] = False
    return cell


def _marking_cells(question: Question, key: str, closed: bool) -> Iterator[NotebookNode]:
    """A test for the parts that mark themselves, and a task for each that a person marks."""
    number = question.number
    by_hand = [part for part in question.variant(0).parts if part.by_hand]
    points = question.marks - sum(part.marks for part in by_hand)
    if points or closed:
        code = (CLOSED_TEST if closed else OPEN_TEST).format(number=number, key=key, closed=closed)
        role = _role(f"q{number}", grade=True, locked=True) | {"points": points}
        yield v4.new_code_cell(code, id=f"test-{number}", metadata={"nbgrader": role})
    for place, part in enumerate(by_hand):
        text = TASK.format(name=part.name, marks=part.marks, scheme=_scheme(question, part.name))
        role = _role(f"q{number}-{place + 1}-by-hand", task=True, locked=True)
        metadata = {"nbgrader": role | {"points": part.marks}}
        yield v4.new_markdown_cell(text, id=f"task-{number}-{place}", metadata=metadata)


def _scheme(question: Question, name: str) -> str:
    """A task cell is the same for everyone, so it cannot hold one student's numbers."""
    schemes = set()
    for problem in map(question.variant, range(VARIANTS)):
        (part,) = (each for each in problem.parts if each.name == name)
        schemes.add("\n".join(f"- {point}" for point in part.accepted(problem.answers[name], ())))
    if len(schemes) > 1:
        return "This student's mark scheme and model answer are in the output above."
    return f"{schemes.pop()}\n\nThis student's model answer is in the output above."


def _role(name: str, **role: bool) -> dict[str, object]:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"schema_version": 3, "grade_id": name, **plain, **role}
