"""A cell gives the same result when it is run again, whatever a student has tried in a task."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tests.lessons.course import LESSONS, for_each
from tests.lessons.second_run import run_again
from tests.sweeps import sampled


@for_each(sampled(LESSONS, 2, seed=5))
def test_every_cell_gives_the_same_result_again(path, second_run):
    assert second_run == "same"


@pytest.mark.parametrize(
    ("later", "tags", "said"),
    [
        ("other = 2", [], "same"),
        ("pi = 2", [], "cell 2, run again, gives: 2"),
        ("def mine(pi): ...", ["task"], "cell 2, run again, gives: the student's own"),
    ],
)
def test_a_name_that_is_reused_or_invited_is_noticed(tmp_path, capsys, later, tags, said):
    printing = new_code_cell("print(pi)", outputs=[new_output("stream", text="1\n")])
    cells = [new_code_cell("pi = 1"), printing, new_code_cell(later, metadata={"tags": tags})]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    run_again(tmp_path / "lesson.ipynb", {"pi": 1})
    assert capsys.readouterr().out.strip() == said
