"""A student's steps on a Jupyter server that `coursekit lab` did not start."""

import socket

import nbformat
from playwright.sync_api import expect

from coursekit.exercises.saved.cells import OPEN, answer_number, code_of, with_student
from tests.grading.classroom import coursekit, read_grades
from tests.jupyterlab import CURRENT, PATIENCE, READY

expect.set_options(timeout=PATIENCE * 1000)

OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
ANSWER = """\
odds = np.exp(q1.logits)
total = 1 + odds.sum()
q1.check(odds=odds, total=total, probabilities=np.append(1, odds) / total)"""
FULL_MARKS = "3 of 3 for this question"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def visit(lab, route, name):
    # Without `reset`, JupyterLab restores the last visit's tab, and may put it in front.
    lab.page.goto(f"{lab.server.url}{route}/{name}?reset")
    lab.page.wait_for_function("window.jupyterapp")
    lab.page.evaluate("async () => { await window.jupyterapp.restored }")
    lab.page.wait_for_function(READY, arg=name)


def cells_of(lab):
    return nbformat.from_dict(lab.page.evaluate(f"{CURRENT}.context.model.toJSON().cells"))


def move_the_explorer(lab):
    """In lesson 2."""
    sources = list(map(code_of, cells_of(lab)))
    lab.run_cell(next(i for i, source in enumerate(sources) if "import coursekit" in source))
    cell = lab.run_cell(sources.index("ck.explore.softmax()"))
    caption = cell.locator(".ck-caption")
    expect(caption).to_contain_text("π₂ = 2.718 ÷ 4.086 = 0.665")
    cell.get_by_role("slider", name="Logit of type 2").press("ArrowRight")
    expect(caption).to_contain_text("π₂ = 3.004 ÷ 4.372 = 0.687")


def answer_a_question(lab):
    """In set 2."""
    cells = cells_of(lab)
    opening = next(i for i, cell in enumerate(cells) if OPEN.search(code_of(cell)))
    answer = next(i for i, cell in enumerate(cells) if answer_number(cell) == 1)
    lab.run_cell(opening, with_student(cells[opening].source, "AB123"))
    lab.run_cell(answer - 1)
    expect(lab.run_cell(answer, ANSWER)).to_contain_text(FULL_MARKS)


def run_all_with_no_kernel(lab):
    """Which blanks every output on the screen."""
    lab.page.evaluate(f"{CURRENT}.sessionContext.shutdown()")
    lab.page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
    expect(lab.notebook).not_to_contain_text(FULL_MARKS)


def expect_its_marks(hand_in, marks):
    coursekit("grade", hand_in, "--out", marks)
    (row,) = read_grades(marks)
    assert (row["student"], row["score"], row["status"]) == ("ab123", "3", "ok")
