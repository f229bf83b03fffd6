"""Whether a question is still the one that a student answered, after its key has been edited."""

from typing import NamedTuple

from coursekit.exercises.questions.problems import Problem, Question
from coursekit.exercises.saved.draw import variant_of
from coursekit.exercises.saved.records import Record

OTHER_NUMBERS = "The question had other numbers or other parts when this was answered."
OTHER_ANSWERS = "The question's right answers have changed since it was handed out."
OTHER_DATA = "The data file has changed since this was answered."
OTHER_WORDS = "The question had other words when this was answered, and perhaps other answers."


class Change(NamedTuple):
    reason: str
    spares_right_answers: bool  # Whether an answer that is right now can be taken to be so.


def change_since(record: Record, question: Question, problem: Problem, data: str) -> Change | None:
    """How a problem may differ from the one that a record answers. Rewording is no change."""
    alike = record.likeness(problem.prompt)
    if not alike.numbers:
        return Change(OTHER_NUMBERS, spares_right_answers=alike.words)
    if _is_another_edition(record, question, problem):
        is_excused = question.answer_corrected and alike.words
        if not is_excused:
            return Change(OTHER_ANSWERS, spares_right_answers=alike.words)
    if record.data not in ("", data):
        return Change(OTHER_DATA, spares_right_answers=True)
    edition = question.kept_edition
    is_vouched_for = edition.pinned or (edition.name and record.edition == edition.name)
    if not (alike.words or is_vouched_for):
        return Change(OTHER_WORDS, spares_right_answers=True)
    return None


def _is_another_edition(record: Record, question: Question, problem: Problem) -> bool:
    edition = question.kept_edition
    # Running old code on a corrected question saves a new record, but in the old cell.
    if edition.corrected and record.edition != edition.name:
        return True
    return not question.still_has_answers(variant_of(record.student, question.seed), problem)
