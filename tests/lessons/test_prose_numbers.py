"""Every decimal and percentage that a lesson quotes is held to a computed one."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from coursekit.course.execute import cell_name
from coursekit.course.files import read_notebook
from tests.lessons.course import PAGES, for_each, report
from tests.lessons.numbers import numbers_in, unheld_numbers
from tests.lessons.runs import quotations, run_once

ADVICE = """
No code cell in the same ## section prints a number that rounds to these. Correct the text, or
  print the number in that section (then run `coursekit refresh`), or
  compute it in the cell's metadata: "quoted": {"0.897": "python expression"}, or,
  if it is an input or another tool's printout, list it there: "given": ["0.05", "95%"]."""


def misquotations(path, run):
    """Yield each quoted number that disagrees with its expression, worked out after the run."""
    notebook = run.notebook
    for (index, text, expression), printed in zip(quotations(notebook), run.quoted, strict=True):
        assert printed, f"{expression} failed:\n{run.failures}"
        value = float(printed.split()[-1])
        wrong_sign = text.startswith(("-", "−")) and value > 0
        if wrong_sign or not next(numbers_in(text)).rounds(value):
            yield f"{cell_name(path, notebook, index)} says {text}, but {expression} is {value}"


@for_each(PAGES)
def test_numbers_in_prose_are_printed_or_listed(path):
    notebook = read_notebook(path)
    problems = [
        f"{cell_name(path, notebook, index)}: {', '.join(numbers)}"
        for index, numbers in unheld_numbers(notebook.cells)
    ]
    report(problems and [*problems, ADVICE])


@for_each([path for path in PAGES if quotations(read_notebook(path))])
def test_quoted_numbers_are_the_computed_ones(path, run):
    report(misquotations(path, run))


def printing(text):
    return new_code_cell(outputs=[new_output("stream", text=text)])


@pytest.mark.parametrize(
    ("prose", "printed", "unheld"),
    [
        ("It is 0.90.", "0.8971", []),
        ("It is 0.89.", "0.8971", ["0.89"]),
        ("It is 0.8971.", "0.897", ["0.8971"]),
        (r"about 90%, or $89.7\%$, not 80 per cent", "0.8971", ["80%"]),
        (r"$3.2 \times 10^{-5}$ or 3.2 × 10⁻⁵, not 3.2e-4", "3.21e-05", ["3.2e-4"]),
        ("$e^{-1.25}$ of 1,234.5", "[-1.2478 1234.54]", []),
        (r"175 rows, [a link](#2.5-x), version 4.2.1, \\[0.5em]", "", []),
    ],
)
def test_what_counts_as_a_rounding(prose, printed, unheld):
    found = dict(unheld_numbers([printing(printed), new_markdown_cell(prose)]))
    assert found.get(1, []) == unheld


def test_only_its_own_section_or_metadata_vouches_for_a_number():
    metadata = {"given": ["0.05"], "quoted": {"-0.7": "x"}, "notes": "Say 0.3."}
    cells = [printing("0.25"), new_markdown_cell("## Next\n0.25, 0.05, -0.7", metadata=metadata)]
    assert list(unheld_numbers(cells)) == [(1, ["0.25", "0.3"])]


def test_quotations_keep_their_order_when_a_notebook_is_saved():
    cell = new_markdown_cell(metadata={"quoted": {"28.6%": "wrong", "0.73": "largest"}})
    typed = new_notebook(cells=[cell])
    assert quotations(typed) == quotations(nbformat.reads(nbformat.writes(typed), as_version=4))


def test_a_misquotation_and_a_stale_output_are_noticed(tmp_path):
    quoted = {"0.33": "x", "33%": "x", "0.34": "x", "-0.3": "x"}
    stale = printing("0.25\n")
    stale.update(source="x = 1 / 3\nprint(round(x, 2))", execution_count=1)
    path = tmp_path / "drafts" / "lesson.ipynb"
    path.parent.mkdir()
    nbformat.write(
        new_notebook(cells=[stale, new_markdown_cell(metadata={"quoted": quoted})]), path
    )
    run = run_once(path, tmp_path)
    wrong = list(misquotations(path, run))
    assert [line.split(" says ")[1].split(",")[0] for line in wrong] == ["-0.3", "0.34"]
    assert "Cell outputs differ" in run.failures
    assert run.notebook.cells[0].outputs[0].text == "0.33\n"
