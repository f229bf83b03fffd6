"""Keep each question as it goes out, and tell its author what an edit has done to it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from coursekit.errors import listing
from coursekit.exercises.questions.problems import Question
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.saved.draws_file import Kept, draws_file, draws_path, read_draws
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


def remarks_on_moves(key: Path, questions: Sequence[Question]) -> list[str]:
    """Which questions have another number than when they last went out. Ask before keeping them."""
    before = {name: number for number, name in enumerate(_kept_draws(key), start=1)}
    moves = [
        f"{before[question.name]} is now {question.number}"
        for question in questions
        if before.get(question.name, question.number) != question.number
    ]
    if not moves:
        return []
    return [
        f"Since {key.name} last went out, question {', '.join(moves)}. Answers are saved by their "
        "question's number, so earlier answers to these will be held for you to mark. If students "
        "have begun, put the questions back in their places, and add any new one at the end."
    ]


def remarks_on_edits(key: Path, questions: Sequence[Question]) -> Iterator[str]:
    """What has become of each question since it last went out."""
    afresh = f"If no student has them yet, delete {draws_path(key)} and run this again."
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


def _kept_draws(key: Path) -> dict[str, Kept]:
    path = draws_path(key)
    return read_draws(key, path.read_bytes() if path.is_file() else b"")
