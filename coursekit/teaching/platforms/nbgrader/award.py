"""What a test cell calls. Exported assignments hold that call, so it must keep working."""

import sys
from contextlib import redirect_stderr
from functools import cache
from io import StringIO
from pathlib import Path

from traitlets.log import get_logger

from coursekit.exercises.feedback import marking_guide
from coursekit.exercises.marking import Marked, Verdict, mark_set
from coursekit.exercises.notebook.attempt import Attempt
from coursekit.exercises.sets import QuestionSet, load_set
from coursekit.teaching.grading.batch import grade_all
from coursekit.teaching.grading.intake.download import collect

ONLY_WHEN_SAVED = "It was right when the student saved it, but not when it was run again."


class HeldForMarking(AssertionError):
    """coursekit_held.py knows a test cell that needs a person by this error's name."""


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
    out_of = sum(part.marks for part in marked.problem.parts if not part.by_hand)
    if marked.score:
        sys.displayhook(marked.score)
    earned = f"{marked.score} of {out_of} for question {number}."
    if held:
        get_logger().warning("Question %s is held for you to mark, in %s", number, Path.cwd())
        raise HeldForMarking("\n".join([earned, *held]))
    if marked.score < out_of:
        raise AssertionError(earned)


def _held(marked: Marked, questions: QuestionSet) -> list[str]:
    """A line for each part that has earned nothing here, but may deserve its marks."""
    lines = []
    for place, part in enumerate(marked.problem.parts):
        verdict = marked.verdicts[place]
        if part.by_hand or verdict.score:
            continue
        saved = _as_saved(questions, Path.cwd())
        doubt = verdict.doubt
        if saved and not doubt:
            doubt = _doubt_from(saved[marked.number - 1], place, verdict)
        if doubt:
            lines.append(f"`{part.name}`, out of {part.marks}, is held for a person. {doubt}")
    return lines


def _doubt_from(saved: Marked, place: int, now: Verdict) -> str:
    """A run cannot show that a question has changed, or that a cell is no longer code."""
    then = saved.verdicts[place]
    if then.score:
        return ONLY_WHEN_SAVED
    return then.doubt if saved.stale or now.status == "blank" else ""


@cache
def _as_saved(questions: QuestionSet, folder: Path) -> list[Marked]:
    """The marks for the answers that were saved in the hand-in, if it is being autograded."""
    course = _course_around(folder)
    if course is None:
        return []
    path = course / "submitted" / folder.parent.name / folder.name / questions.notebook.name
    return grade_all(collect(path), [questions])[0].marked if path.is_file() else []


def _course_around(folder: Path) -> Path | None:
    """nbgrader runs a hand-in in COURSE/autograded/STUDENT/SET."""
    step = folder.parent.parent
    return step.parent if step.name == "autograded" else None
