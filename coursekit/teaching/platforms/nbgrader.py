"""A set as the source of an nbgrader assignment."""

import ast
from collections.abc import Iterator, Mapping

import nbformat
from nbformat import NotebookNode, v4

from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.questions.problems import Question
from coursekit.exercises.saved.cells import CHECK, answer_number
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.grading.intake.hand_in import set_code
from coursekit.teaching.homework.student_copy import blank_notebook, student_files

# nbgrader takes a test cell's first result as the marks earned, but gives full marks to a cell that
# shows nothing, and a notebook can turn results off. So anything less than full marks also fails.
AWARD = """\
if _marks:
    sys.displayhook(_marks)
assert _marks == {out_of}, f"{{_marks}} of {out_of} for question {number}.\""""

OPEN_TEST = f"""\
# Your marks for question {{number}}.
import sys

_marks = q{{number}}.marked.score if q{{number}}.marked else 0
{AWARD}"""

CLOSED_TEST = f"""\
# Question {{number}} is marked here after you hand in.
### BEGIN HIDDEN TESTS
import sys
from pathlib import Path

from coursekit.exercises.marking import mark_set
from coursekit.exercises.sets import load_set

_marked = mark_set(load_set(Path({{key!r}})), sheet.student, sheet.records)[{{number}} - 1]
{{guide}}_marks = _marked.score
{AWARD}
### END HIDDEN TESTS"""


# A closed hand-out has no scheme, so the hidden test shows the marker this student's own.
FOR_THE_MARKER = """\
from coursekit.exercises.feedback import marking_guide

marking_guide(_marked).show()
"""

TASK = """\
**`{name}`** is marked by a person, out of {marks}.

=== BEGIN MARK SCHEME ===

{scheme}

=== END MARK SCHEME ==="""


def nbgrader_files(
    questions: QuestionSet, closed: bool, data: Mapping[str, bytes]
) -> dict[str, bytes]:
    """The assignment's files, by their names in an nbgrader course's folder."""
    notebook = blank_notebook(questions)
    notebook.cells = [new for cell in notebook.cells for new in _cells(cell, questions, closed)]
    source = {questions.notebook.name: nbformat.writes(notebook).encode("utf-8")}
    files = student_files(questions, closed, data) | source
    return {f"source/{questions.name}/{name}": content for name, content in files.items()}


def _cells(cell: NotebookNode, questions: QuestionSet, closed: bool) -> Iterator[NotebookNode]:
    if "ask" in cell.metadata.get("tags", []):
        cell.metadata["nbgrader"] = _role(cell.id, locked=True)
    yield cell
    if number := answer_number(cell):
        question = questions.questions[number - 1]
        blanks, check, call = cell.source.rpartition(f"q{number}.check(")
        solution = _solution(questions, question)
        cell.source = f"{blanks}### BEGIN SOLUTION\n{solution}\n### END SOLUTION\n\n{check}{call}"
        cell.metadata["nbgrader"] = _role(f"q{number}-answer", solution=True)
        by_hand = [part for part in question.variant(0).parts if isinstance(part, ByHand)]
        points = question.marks - sum(part.marks for part in by_hand)
        if points or closed:
            test, guide = CLOSED_TEST if closed else OPEN_TEST, FOR_THE_MARKER * bool(by_hand)
            code = test.format(number=number, out_of=points, key=str(questions.key), guide=guide)
            role = _role(f"q{number}", grade=True, locked=True) | {"points": points}
            yield v4.new_code_cell(code, id=f"test-{number}", metadata={"nbgrader": role})
        for place, part in enumerate(by_hand):
            role = _role(f"q{number}-{place + 1}-by-hand", task=True, locked=True)
            yield v4.new_markdown_cell(
                TASK.format(name=part.name, marks=part.marks, scheme=_scheme(question, part)),
                id=f"task-{number}-{place}",
                metadata={"nbgrader": role | {"points": part.marks}},
            )


def _scheme(question: Question, part: ByHand) -> str:
    """A task cell is the same for everyone, so it cannot hold one student's numbers."""
    others = (each for variant in range(VARIANTS) for each in question.variant(variant).parts)
    if any(
        isinstance(e, ByHand) and e.name == part.name and e.scheme != part.scheme for e in others
    ):
        return "This student's mark scheme and model answer are in the output above."
    points = (f"- [{marks:g}] {point}" for point, marks in part.scheme.items())
    return "\n".join([*points, "", "This student's model answer is in the output above."])


def _role(name: str, **role: bool) -> dict[str, object]:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"schema_version": 3, "grade_id": name, **plain, **role}


def _solution(questions: QuestionSet, question: Question) -> str:
    """The solved cell up to its check, with each answer under the name that the blank uses."""
    for code in set_code(questions):
        if (check := CHECK.search(code)) and int(check[1]) == question.number:
            statement = ast.parse(code[check.start() :]).body[0]
            call = next(node for node in ast.walk(statement) if isinstance(node, ast.Call))
            names = [part.name for part in question.variant(0).parts]
            given = [
                *zip(names, call.args, strict=False),
                *((k.arg, k.value) for k in call.keywords),
            ]
            renamed = [f"{name} = {text}" for name, v in given if (text := ast.unparse(v)) != name]
            return "\n".join([code[: check.start()].rstrip(), *renamed]).strip()
    return ""
