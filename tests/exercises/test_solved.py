"""Which cells of a solved notebook students get. No question is lost and no answer leaks."""

import re

import pytest
from nbformat import v4

from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.sets import load_set, shipped_sets


def text(source, *tags):
    return v4.new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags):
    return v4.new_code_cell(source, metadata={"tags": list(tags)})


OPENING = code('sheet = open_set("quiz", student="")')
FIRST = [text("## 1. Odds"), code("q1 = sheet.ask(1)"), code("q1.check('SECRET')")]
HEADING, ASK, SOLUTION = text("## 2. Logits"), code("q2 = sheet.ask(2)"), code("q2.check('SECRET')")


def second(*cells):
    return sort_cells([OPENING, *FIRST, *cells])


@pytest.mark.parametrize(
    "cells",
    [
        [HEADING, text("NEEDED"), ASK, SOLUTION],
        [text("## 2. Logits\nNEEDED"), text("### The data"), ASK, SOLUTION],
        [text("### 1. SECRET step"), text("## Question 2\nNEEDED"), text("More"), ASK, SOLUTION],
        [text("## Solution\nSECRET"), text("## Logits\nNEEDED"), ASK, SOLUTION],
        [text("## SECRET", "solution"), text("# NEEDED", "question"), HEADING, ASK, SOLUTION],
        [HEADING, ASK, text("NEEDED", "question"), text("**Answer.** SECRET"), SOLUTION],
        [HEADING, code("NEEDED", "question"), code("SECRET", "solution"), ASK, SOLUTION],
        [HEADING, ASK, SOLUTION, text("## 3. NEEDED", "question"), text("SECRET")],
        [text("```\n# 1. SECRET\n```"), text("## 2. NEEDED"), ASK, SOLUTION],
    ],
)
def test_all_of_a_question_is_kept_and_none_of_its_answer(cells):
    found = second(*cells)
    kept = " ".join(each.cell.source for each in found.kept)
    assert not found.doubts and "NEEDED" in kept and "SECRET" not in kept


@pytest.mark.parametrize(
    ("cells", "doubt"),
    [
        (
            [text("## 2. Discuss"), text("An answer"), text("## 3. Logits"), ASK],
            "Discuss.*no `ask`",
        ),
        ([HEADING, ASK, SOLUTION, text("## 3. Discuss")], "Discuss.*no `ask`"),
        ([text("**Why.** So.\n## 2. Logits"), text("## Data"), ASK], "Why.*no `ask`"),
        ([text("## Logits"), text("### Data"), ASK], "Logits.*could end"),
        ([text("# Part B"), HEADING, ASK], "Part B.*could end"),
        ([HEADING, code("q2 = sheet.ask(2)\nlogit = 0.4"), SOLUTION], "more in it"),
        ([HEADING, code("q2 = sheet.ask(2)  # 0.4"), SOLUTION], "more in it"),
        ([HEADING, code("logit = 0.4"), ASK], "logit.*is code"),
        ([HEADING, text("Solution: 0.4"), ASK], "reads like a solution"),
        ([HEADING, ASK, text("Answer to three places."), SOLUTION], "three places.*between"),
        ([text("## Solution\n0.4"), ASK], "needs a Markdown heading"),
    ],
)
def test_a_cell_that_could_be_question_or_answer_is_a_doubt(cells, doubt):
    assert re.search(doubt, " ".join(second(*cells).doubts))


def test_a_numbered_question_before_the_first_ask_is_a_doubt():
    (doubt,) = sort_cells([OPENING, text("## 1. Discuss"), text("An answer"), *FIRST]).doubts
    assert "Discuss" in doubt


def test_unlabelled_text_after_a_solution_is_listed_as_left_out():
    found = second(text("**Why.** So."), text("Or is this a story?"), HEADING, ASK, SOLUTION)
    assert [cell.source for cell in found.left_out] == ["Or is this a story?"]


def test_the_courses_own_sets_leave_nothing_in_doubt():
    for name in shipped_sets():
        found = sort_cells(load_set(name).solved_cells)
        assert not found.doubts and not found.left_out, name
