"""Which questions can be answered away from the notebook."""

import nbformat
import pytest
from nbformat import v4

from coursekit.exercises.questions.calculator import introduction, needs, text_of
from coursekit.exercises.sets import load_set

KEY = """
from coursekit.exercises import Function, Number, Problem, question

@question("Odds")
def odds(draw):
    yes, no, hidden = draw.integer(20, 40), draw.integer(50, 70), draw.number(1, 2, 3)
    return Problem(
        given=dict(yes=yes, no=no, hidden=hidden, share=yes / 100, rounded=yes / 7 + 0.001),
        shown=[f"{yes}% said yes, and {no} said no. That is {yes / 7:.2f} a day."],
        parts=[PART],
        hints=[],
        working=[],
    )
"""
NUMBER = 'Number("odds", "The odds.", yes / no)'
SETUP = """
%matplotlib inline
import numpy as np, pandas as pd, coursekit as ck
from scipy import stats
sheet = open_set("one", student="")
votes = pd.read_csv("votes.csv")
"""


def one_question(folder, solution, text="A vote.", tags=(), part=NUMBER):
    (folder / "one.key.py").write_text(KEY.replace("PART", part))
    (folder / "votes.csv").write_text("vote\nyes\n")
    cells = [
        v4.new_markdown_cell("# Votes\n\nUse natural logs.\n\nType your ID, and run the cell."),
        v4.new_code_cell(SETUP),
        v4.new_markdown_cell(f"## 1. Odds\n\n{text}"),
        v4.new_code_cell("q1 = sheet.ask(1)", metadata={"tags": list(tags)}),
        v4.new_code_cell(solution),
        v4.new_code_cell("q1.check(odds=odds)"),
    ]
    nbformat.write(v4.new_notebook(cells=cells), folder / "one.ipynb")
    return load_set(folder / "one.ipynb")


@pytest.mark.parametrize(
    ("solution", "need"),
    [
        ("odds = np.exp(np.log(q1.yes) - np.log(q1.no))", "calculator"),
        ("from math import log\nodds = sum(log(x) for x in [q1.share])", "calculator"),
        ("odds = stats.chi2.sf(q1.yes, 2)", "distributions"),
        ("odds = stats.t.sf(q1.yes, 2)", "notebook"),
        ("odds = q1.hidden", "notebook"),
        ("odds = q1.rounded", "notebook"),
        ("odds = len(votes)", "notebook"),
        ("odds = len(ck.data.glass())", "notebook"),
        ("odds = np.loadtxt(name)", "notebook"),
        ("odds = len(open('other.txt').read())", "notebook"),
        ("odds = made_by_another_cell", "notebook"),
        ("odds = ...", "notebook"),
        ("!ls\nodds = 1", "notebook"),
    ],
)
def test_the_solution_shows_what_a_question_needs(tmp_path, solution, need):
    assert needs(one_question(tmp_path, solution)) == {1: need}


@pytest.mark.parametrize("text", ["Look at `votes`.", "Open votes.csv.", "Square `q1.hidden`."])
def test_text_that_points_to_data_needs_the_notebook(tmp_path, text):
    assert needs(one_question(tmp_path, "odds = 1", text)) == {1: "notebook"}


def test_a_picture_is_no_data_file(tmp_path):
    (tmp_path / "map.png").touch()
    assert needs(one_question(tmp_path, "odds = 1", "![A map](map.png)")) == {1: "calculator"}


def test_a_tag_settles_it_but_a_function_always_needs_the_notebook(tmp_path):
    assert needs(one_question(tmp_path, "odds = q1.hidden", tags=["calculator"]))[1] == "calculator"
    assert needs(one_question(tmp_path, "odds = q1.yes", tags=["notebook"]))[1] == "notebook"
    part = 'Function("odds", "The odds.", lambda p: p / (1 - p), trials=[(0.2,)])'
    assert (
        needs(one_question(tmp_path, "odds = 1", tags=["calculator"], part=part))[1] == "notebook"
    )


def test_words_about_the_notebook_are_left_out(tmp_path):
    questions = one_question(tmp_path, "odds = 1", "A vote. In code, it is `q1.hidden`. Go on.")
    assert text_of(questions, 1) == "## 1. Odds\n\nA vote. Go on."
    assert introduction(questions) == "# Votes\n\nUse natural logs."
    assert needs(questions) == {1: "calculator"}


@pytest.mark.parametrize(
    ("name", "initials"),
    [
        ("02-softmax", "ccncnccn"),
        ("05-likelihood-ratio-tests", "ccddnnnc"),
        ("revision-ordinal", "cccccc"),
    ],
)
def test_the_courses_own_sets(name, initials):
    found = "".join(need[0] for need in needs(load_set(name)).values())
    assert found.startswith(initials), "Each letter is the initial of what one question needs."
