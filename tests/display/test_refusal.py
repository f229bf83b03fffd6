"""A refusal in a notebook."""

import nbformat
from nbclient import NotebookClient

CELLS = ["import coursekit as ck", 'x = 1\nck.logistic("y ~ x", ck.data.iris())', "1 / 0"]


def test_it_shows_the_advice_and_then_the_users_own_line():
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(notebook, allow_errors=True, kernel_name="python3").execute()
    (refusal,), (other,) = (cell.outputs for cell in notebook.cells[1:])
    assert (refusal.output_type, refusal.ename) == ("error", "CoursekitError")
    assert refusal.traceback == [
        f"CoursekitError: {refusal.evalue}",
        '  at line 2: ck.logistic("y ~ x", ck.data.iris())',
    ]
    assert "Traceback" in "".join(other.traceback)
