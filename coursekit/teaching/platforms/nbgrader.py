"""nbgrader: a set as the source of an assignment, and what its test cells call."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr
from functools import cache
from io import StringIO
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4
from traitlets.log import get_logger

from coursekit.exercises.feedback import marking_guide
from coursekit.exercises.marking import Marked, Verdict, mark_set
from coursekit.exercises.notebook.attempt import Attempt
from coursekit.exercises.questions.problems import Question
from coursekit.exercises.saved.cells import answer_number
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.sets import KEY, QuestionSet, load_set
from coursekit.folders import Files, Folder
from coursekit.teaching.grading.batch import grade_all
from coursekit.teaching.grading.collect import collect
from coursekit.teaching.homework.student_copy import blank_notebook, student_files
from coursekit.teaching.platforms.platform import Platform

# Exported assignments hold this call, so it must keep working.
TEST = """\
from coursekit.teaching.platforms.nbgrader import award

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

# nbgrader gives full marks to a test cell that was skipped, and by default a student can tag one
# to be. No notebook may have a tag with a comma. This file is read beside nbgrader_config.py.
SETTINGS = {"nbgrader_config.json": json.dumps({"Execute": {"skip_cells_with_tag": "no,tag"}})}
HELD = "held"
ONLY_WHEN_SAVED = "It was right when the student saved it, but not when it was run again."


class Nbgrader(Platform):
    name = "nbgrader"
    takes = "assignment"

    def assignment_files(
        self, questions: QuestionSet, closed: bool, data: Mapping[str, bytes], folder: Folder
    ) -> Files:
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

    def import_directions(self) -> list[str]:
        return [
            f"After autograding, look in the course's folder for {HELD}/, which lists any answers "
            "that you must mark yourself."
        ]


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


def award(sheet: Attempt | None, number: int, key: str, closed: bool) -> None:
    """Give nbgrader the marks for one question. `sheet` is None if the opening cell failed.

    nbgrader takes a test cell's first result as its marks, but gives full marks to a cell that
    shows nothing, and a notebook can turn results off. So anything less than full marks also fails.
    """
    with redirect_stderr(StringIO()):  # It gives 0 to a cell that shows a warning.
        questions = load_set(Path(key) if Path(key).is_file() or closed else key)
        student, records = (sheet.student, sheet.records) if sheet else ("", {})
        marked = mark_set(questions, student, records)[number - 1]
        held = _held(marked, questions)
    if closed and sheet and any(part.by_hand for part in marked.problem.parts):
        marking_guide(marked).show()  # A closed hand-out has no scheme, so the marker needs this.
    _note_held(number, held)
    out_of = sum(part.marks for part in marked.problem.parts if not part.by_hand)
    if marked.score:
        sys.displayhook(marked.score)
    if marked.score < out_of:
        raise AssertionError(
            "\n".join([f"{marked.score} of {out_of} for question {number}.", *held])
        )


def _held(marked: Marked, questions: QuestionSet) -> list[str]:
    """A line for each part that has earned nothing here, but may deserve its marks."""
    lines = []
    for place, (part, verdict) in enumerate(
        zip(marked.problem.parts, marked.verdicts, strict=True)
    ):
        if part.by_hand or verdict.score:
            continue
        saved = _as_saved(questions, Path.cwd())
        question = saved[marked.number - 1] if saved else None
        doubt = verdict.doubt or (question and _doubt_from(question, place, verdict))
        if doubt:
            lines.append(f"`{part.name}`, out of {part.marks}, is held for a person. {doubt}")
    return lines


def _doubt_from(saved: Marked, place: int, now: Verdict) -> str:
    """A run cannot show that a question has changed, or that a cell is no longer code."""
    then = saved.verdicts[place]
    if saved.stale or now.status == "blank":
        return then.doubt or (ONLY_WHEN_SAVED if then.score else "")
    return ONLY_WHEN_SAVED if then.score else ""


@cache
def _as_saved(questions: QuestionSet, folder: Path) -> list[Marked]:
    """The marks for the answers that were saved in the hand-in, if it is being autograded."""
    course = _course_around(folder)
    if course is None:
        return []
    path = course / "submitted" / folder.parent.name / folder.name / questions.notebook.name
    return grade_all(collect(path), [questions])[0].marked if path.is_file() else []


def _note_held(number: int, held: list[str]) -> None:
    """A test cell cannot ask nbgrader for a manual grade, so the lecturer is told in a file."""
    folder = Path.cwd()
    course = _course_around(folder)
    if course is None:
        return
    note = course / HELD / folder.name / f"{folder.parent.name}-q{number}.txt"
    if held:
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text("\n".join([*held, ""]), encoding="utf-8")
        get_logger().warning("An answer is held for you to mark: see %s", note)
    else:
        note.unlink(missing_ok=True)


def _course_around(folder: Path) -> Path | None:
    """nbgrader runs a hand-in in COURSE/autograded/STUDENT/SET."""
    step = folder.parent.parent
    return step.parent if step.name == "autograded" else None
