"""Try a set before it goes out: its solution against its key, and its key against guesses."""

import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.exercises.marking import Marked, mark
from coursekit.exercises.notebook.kernel import KERNEL
from coursekit.exercises.questions.cell_code import python_of
from coursekit.exercises.questions.data_files import working_in
from coursekit.exercises.questions.problems import Question
from coursekit.exercises.questions.solved_notebook import opening_words, sort_cells
from coursekit.exercises.saved.cells import OPEN, answer_number, code_of, with_student
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.sets import QuestionSet

TRIAL_IDS = ("ab1001", "20270042", "s-77", "zoë")
FEW_VERSIONS = 20
NUMBERING = re.compile(r"^#+(?:[ .]*(?:q|question|exercise|problem|task)? *\d+)*", re.IGNORECASE)


def refuse_other_titles(questions: QuestionSet) -> None:
    """A heading that is not its question's title is a sign that the two are out of step."""
    cells = sort_cells(questions.solved_cells)
    for question in questions.questions if questions.has_notebook else ():
        heading = cells.text_of(question.number).strip().partition("\n")[0]
        written, title = _letters(NUMBERING.sub("", heading)), _letters(question.title)
        if written not in title and title not in written:
            raise CoursekitError(
                f"Question {question.number} is “{question.title}” in {questions.key.name}, but "
                f"“{heading.lstrip('# ')}” in {questions.notebook.name}. Check that the two have "
                "their questions in one order, and give it one title."
            )


def refuse_wrong_solution(questions: QuestionSet, files: Mapping[str, bytes]) -> None:
    """Run the solution for a few IDs, as a student would who had these files."""
    if not (questions.has_notebook or any(each.solution for each in questions.questions)):
        return
    with in_a_folder_of(files), _quietly():
        for student in TRIAL_IDS:
            for marked in _run_solution(questions, student):
                _refuse_disagreement(questions, student, marked)


def weaknesses(questions: QuestionSet) -> Iterator[str]:
    """Remarks on questions with few versions, and on slips and guesses that would pass."""
    for question in questions.questions:
        prompts = [question.variant(variant).prompt for variant in range(VARIANTS)]
        versions = len({repr([prompt.shown, prompt.given]) for prompt in prompts})
        is_by_hand = all(slot.by_hand for slot in prompts[0].slots)
        if versions < FEW_VERSIONS and not is_by_hand:
            has = f"has only {versions} versions" if versions > 1 else "is the same for everyone"
            yield f"Question {question.number} {has}, so students can share its answers."
        for part, passing in _passing_guesses(question).items():
            counts = [f"{guess} in {count}" for guess, count in passing.most_common()]
            yield (
                f"Question {question.number}: `{part}` would accept {', '.join(counts)} of "
                f"{VARIANTS} variants. Ask for more places, or give a smaller `within`."
            )


@contextmanager
def in_a_folder_of(files: Mapping[str, bytes]) -> Iterator[None]:
    """Work where a student would: in a folder that has only these files."""
    with TemporaryDirectory() as folder, working_in(Path(folder)):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        yield


def _passing_guesses(question: Question) -> dict[str, Counter[str]]:
    passing: dict[str, Counter[str]] = {}
    for problem in map(question.variant, range(VARIANTS)):
        for part in problem.parts:
            right = problem.answers[part.name]
            for guess in part.lucky_guesses(right, problem.prompt.given):
                passing.setdefault(part.name, Counter())[guess] += 1
    return passing


def _run_solution(questions: QuestionSet, student: str) -> list[Marked]:
    names: dict[str, Any] = {"__name__": "__main__", "display": print}
    names["get_ipython"] = lambda: SimpleNamespace(system=print, getoutput=print)  # No shell runs.
    for cell in questions.solved_cells:
        code = code_of(cell)
        if OPEN.search(code):
            code = with_student(code, student)
        try:
            exec(compile(python_of(code), "<solution>", "exec"), names)
        except (Exception, SystemExit) as error:
            number = answer_number(cell)
            where = f"question {number}" if number else f"the cell {opening_words(cell)}"
            raise CoursekitError(
                f"Nothing was handed out: for the ID {student}, the solution of {questions.name} "
                f"stops in {where}, with {type(error).__name__}: {error}"
            ) from error
    records = names["sheet"].records
    return [mark(n, questions.problem(n, student), record) for n, record in records.items()]


def _refuse_disagreement(questions: QuestionSet, student: str, marked: Marked) -> None:
    for part, verdict in zip(marked.problem.parts, marked.verdicts, strict=True):
        if verdict.status in ("wrong", "unreadable") and not part.by_hand:
            right = part.described(marked.problem.answers[part.name])
            raise CoursekitError(
                f"Nothing was handed out: the solution of {questions.name} and its key disagree. "
                f"For the ID {student}, question {marked.number}'s `{part.name}` is "
                f"{verdict.answer or 'unusable'} in the solution, and {right} in the key. "
                f"A student would be told: {verdict.message}"
            )


@contextmanager
def _quietly() -> Iterator[None]:
    """A solution prints and draws for its reader, and its checks are no student's."""
    checks, students = list(KERNEL.checks), dict(KERNEL.students)
    KERNEL.checks = []
    try:
        with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        KERNEL.checks, KERNEL.students = checks, students
        if "matplotlib.pyplot" in sys.modules:
            sys.modules["matplotlib.pyplot"].close("all")


def _letters(text: str) -> str:
    return "".join(re.findall(r"[^\W_]", text.casefold()))
