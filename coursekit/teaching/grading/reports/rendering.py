"""The templates, and the pieces of a problem that many students' pages share."""

from functools import cache
from statistics import mean, median
from string import ascii_lowercase

from coursekit.exercises.feedback import blocks_html, model_answer
from coursekit.exercises.marking import Verdict
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.parts.part import Slot
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.saved.answers import Unusable
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.markdown import standalone_html
from coursekit.teaching.writers import templates


@cache
def question_html(questions: QuestionSet, number: int) -> str:
    """What the notebook says above a question's numbers, less its heading."""
    _, _, text = sort_cells(questions.solved_cells).text_of(number).lstrip().partition("\n")
    return standalone_html(text)


@cache  # Most of what a page says in a line, such as an option or a verdict, is on every page.
def line_html(text: str) -> str:
    return blocks_html([text])


@cache
def shown_html(problem: Problem) -> str:
    return blocks_html(problem.prompt.shown)


@cache
def working_html(problem: Problem) -> str:
    return blocks_html(problem.working)


@cache
def right_html(problem: Problem, name: str) -> str:
    """The right answer to a part that is marked automatically."""
    part = next(part for part in problem.parts if part.name == name)
    return line_html(f"The right answer: {part.described(problem.answers[name])}")


def model_html(part: ByHand) -> str:
    return model_answer(part).html()


def work_html(verdict: Verdict, slot: Slot) -> str:
    """A written answer or a plot, or why it cannot be shown."""
    try:
        return slot.work(verdict.saved).html()
    except Unusable as problem:
        return line_html(str(problem)[:1000])


def points_made(grade: Grade, number: int, verdict: Verdict, part: ByHand) -> list[bool] | None:
    """Which of the scheme's points were ticked. None unless those still give the mark."""
    review = grade.reviews.get((number, verdict.part))
    if verdict.waiting or not (review and review.decisions and review.decisions[0].ticked):
        return None
    ticked = review.decisions[0].ticked
    made = [letter in ticked for letter in ascii_lowercase[: len(part.scheme)]]
    earned = sum(
        marks for marks, is_made in zip(part.scheme.values(), made, strict=False) if is_made
    )
    return made if min(round(earned, 6), part.marks) == verdict.awarded else None


TEMPLATES = templates("coursekit.teaching.grading")
TEMPLATES.filters.update(line=line_html, shown=shown_html, working=working_html, work=work_html)
TEMPLATES.filters.update(right=right_html, model=model_html, mean=mean, median=median)
TEMPLATES.globals.update(question_html=question_html, points_made=points_made)
TEMPLATES.globals.update(letters=ascii_lowercase, zip=zip)
