"""Magics are passed over wherever a notebook's code is read or run."""

import pytest

from coursekit.exercises.questions.cell_code import python_of
from coursekit.exercises.questions.data_files import names_read


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\nx = 1",
        "if True:\n    %matplotlib inline\nx = 1",
        "here = %pwd\nx = 1\nx?",
        "%%time\n%precision 3\nx = 1",
        "x = (7\n% 2\n!= 0)",
        "x = len('''\n%''') - 1",
    ],
)
def test_the_python_in_a_cell_runs(cell):
    names = {}
    exec(compile(python_of(cell), "cell", "exec"), names)
    assert names["x"] == 1


def test_a_file_is_found_under_a_cell_magic():
    assert "votes.csv" in names_read(["%%time\nvotes = pd.read_csv('votes.csv')"])
