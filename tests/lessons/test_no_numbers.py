"""A lecturer's course renumbers the lessons, but only in notebooks. Elsewhere, name the subject."""

import ast
import re

from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.sets import load_set, shipped_sets
from tests.lessons.course import ROOT

BY_NUMBER = re.compile(r"(?i)\b(?:lessons?|exercises)\s+\d+")


def words_shown(path):
    """A module's strings and docstrings, but for its own, which `ck.source` never prints."""
    module = ast.parse(path.read_text(encoding="utf-8"))
    for statement in module.body[1:] if ast.get_docstring(module) else module.body:
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def test_no_message_hint_or_diagnosis_numbers_a_lesson():
    files = [*ROOT.glob("coursekit/**/*.py"), *ROOT.glob("solutions/*.key.py")]
    renumbering = ROOT / "coursekit/teaching/publish/syllabus"
    found = [
        (path.name, words)
        for path in files
        if path.parent != renumbering
        for words in words_shown(path)
        if BY_NUMBER.search(words)
    ]
    assert found == []


def test_no_question_does_since_papers_and_feedback_quote_it():
    found = []
    for questions in map(load_set, shipped_sets()):
        cells = sort_cells(questions.solved_cells)
        for question in questions.questions:
            found += BY_NUMBER.findall(cells.text_of(question.number))
    assert found == []
