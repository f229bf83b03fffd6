"""The solved notebook of a set that has only a key."""

import re
from collections.abc import Sequence

from coursekit.exercises.questions.problems import Question
from coursekit.exercises.saved.cells import Cell, blank_answer, check_call

OPENING = """\
import numpy as np

import coursekit as ck
from coursekit.exercises import open_set

sheet = open_set("{name}", student="")"""
HOW_TO_START = (
    "Type your student ID between the quotes in the next cell, and run it with Shift+Enter. Then "
    "replace each `...` with your answer, such as `0.25` or `[0.2, 0.8]`, and run that cell."
)


def solved_cells(name: str, title: str, introduction: str, asked: Sequence[Question]) -> list[Cell]:
    """The cells that its author would otherwise have written."""
    paragraphs = [f"# {as_markdown(title)}", introduction, HOW_TO_START]
    cells = [_text(paragraphs), _code(OPENING.format(name=name))]
    for question in asked:
        number = question.number
        cells.append(_text([f"## {number}. {as_markdown(question.title)}", question.text]))
        cells.append(_code(f"q{number} = sheet.ask({number})"))
        cells.append(_code(_solution(question)))
    return [*cells, _code("sheet.progress()")]


def as_markdown(text: str) -> str:
    """Plain text on one line, with nothing in it that Markdown or MathJax would read."""
    escaped = re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", " ".join(text.split()))
    # MathJax does not pair dollars that sit in different elements.
    return escaped.replace("$", r"<span>\$</span>")


def _solution(question: Question) -> str:
    number, prompt = question.number, question.variant(0).prompt
    if not question.solution:
        return blank_answer(number, prompt)
    code = re.sub(r"(?<![\w.])q\.", f"q{number}.", question.solution.strip())
    if f"q{number}.check(" in code:
        return code
    return f"{code}\n\n{check_call(number, prompt)}"


def _text(paragraphs: list[str]) -> Cell:
    source = "\n\n".join(filter(None, paragraphs))
    return {"cell_type": "markdown", "metadata": {"tags": ["question"]}, "source": source}


def _code(source: str) -> Cell:
    return {"cell_type": "code", "metadata": {}, "source": source}
