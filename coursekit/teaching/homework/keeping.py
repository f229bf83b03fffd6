"""Keep each question as it goes out, and tell its author what an edit has done to it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from coursekit.course.public import is_released
from coursekit.errors import CoursekitError, listing
from coursekit.exercises.questions.places import Withdrawn
from coursekit.exercises.questions.problems import Question
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.saved.draws_file import Kept, draws_file, draws_path, read_draws
from coursekit.exercises.sets import QuestionSet
from coursekit.folders.transaction import transaction


def draws_of(questions: Sequence[Question]) -> dict[str, Kept]:
    """The draws that these questions set, by the names of their functions."""
    return {question.name: question.draws() for question in questions}


def keep_draws(key: Path, questions: Sequence[Question]) -> str:
    """Note the draws beside their key. Returns a remark for its author."""
    path, before = draws_path(key), _kept_draws(key)
    draws = draws_of(questions)
    # Those that are set come first, so that the file says what number each went out with.
    draws |= {name: kept for name, kept in before.items() if name not in draws}
    remark = f"{path} records the students' numbers. Keep it beside {key.name}."
    if list(draws.items()) == list(before.items()):
        return remark
    try:
        with transaction(path.parent, {path.name: draws_file(draws)}):
            return remark
    except OSError as error:
        return f"Editing the key may change the numbers: cannot write {path} ({error.strerror})."


def refuse_renumbered_notebook(questions: QuestionSet) -> None:
    """A solved notebook has the numbers written in it, so they cannot be kept for its author."""
    key, notebook = questions.key, questions.notebook
    if questions.is_rearranged and questions.as_written().has_notebook:
        raise CoursekitError(
            f"Nothing was handed out: a question of {key.name} has been moved, inserted or deleted "
            f"since it went out, and students' notebooks go by the old numbers. Put it back, there "
            f"and in {notebook.name}, and add any new question at the end. To stop one counting, "
            f"delete it from the key when you grade. {_afresh(key)}"
        )


def remarks_on_withdrawn(questions: QuestionSet) -> Iterator[str]:
    for question in questions.questions:
        if isinstance(question, Withdrawn):
            yield (
                f"Question {question.number} does not count: {question.name} has been deleted from "
                f"{questions.key.name} since it went out."
            )


def remarks_on_places(questions: QuestionSet) -> Iterator[str]:
    """Where the questions' numbers are not those that their key would give them."""
    yield from remarks_on_withdrawn(questions)
    if questions.is_rearranged:
        yield (
            "The questions keep the numbers that they went out with, and a new one comes last. "
            f"{_afresh(questions.key)}"
        )


def remarks_on_edits(key: Path, questions: Sequence[Question]) -> Iterator[str]:
    """What has become of each question since it last went out."""
    afresh = _afresh(key)
    changed = [question.number for question in questions if question.has_changed]
    if changed:
        which = "Question" if len(changed) == 1 else "Each of questions"
        yield (
            f"{which} {listing(changed)} has other numbers, letters or right answers than when "
            "it last went out. A student who has answered it, and takes the new copy, must "
            f"answer it again. Older answers will be held for you to mark. {afresh}"
        )
    for question in questions:
        if question.has_added_options():
            yield (
                f"Question {question.number} keeps its right letters, so its new options always "
                f"come last. {afresh}"
            )
        flaws = [question.variant(variant).flaw() for variant in range(VARIANTS)]
        unfair = [flaw for flaw in flaws if flaw]
        if unfair:
            yield (
                f"Question {question.number} keeps the numbers that it was handed out with, though "
                f"for {len(unfair)} of its {VARIANTS} variants they are unfair: {unfair[0]}. "
                f"{afresh}"
            )


def _afresh(key: Path) -> str:
    if is_released(key):
        return "Students have these numbers, so they must stay."
    return f"If no student has them yet, delete {draws_path(key)} and run this again."


def _kept_draws(key: Path) -> dict[str, Kept]:
    path = draws_path(key)
    return read_draws(key, path.read_bytes() if path.is_file() else b"")
