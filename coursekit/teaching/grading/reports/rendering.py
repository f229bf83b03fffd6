"""The templates, and the pieces of a problem that many students' pages share."""

from functools import cache
from statistics import mean, median

from jinja2 import Environment, PackageLoader, StrictUndefined

from coursekit.exercises.feedback import blocks_html, model_answer, scheme
from coursekit.exercises.marking import Verdict
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.parts.part import LETTERS
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.saved.answers import Unusable
from coursekit.teaching.grading.reports.question_text import question_html


@cache  # Most of what a page says in a line, such as an option or a verdict, is on every page.
def line_html(text: str) -> str:
    return blocks_html([text])


@cache
def shown_html(problem: Problem) -> str:
    return blocks_html(problem.prompt.shown)


@cache
def working_html(problem: Problem) -> str:
    return blocks_html(problem.worked_solution)


def scheme_html(part: ByHand) -> str:
    return scheme(part).html()


def model_html(part: ByHand) -> str:
    return model_answer(part).html()


def work_html(verdict: Verdict, part: ByHand) -> str:
    """A written answer or a plot, or why it cannot be shown."""
    try:
        return "" if verdict.saved is None else part.slot(None).work(verdict.saved).html()
    except Unusable as problem:
        return line_html(str(problem)[:1000])


TEMPLATES = Environment(
    loader=PackageLoader("coursekit.teaching.grading"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(line=line_html, shown=shown_html, working=working_html, work=work_html)
TEMPLATES.filters.update(scheme=scheme_html, model=model_html, mean=mean, median=median)
TEMPLATES.globals.update(question_html=question_html, letters=LETTERS)
