"""Work that takes more than one sitting. The screen and the grader must agree throughout."""

import gc
import re
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat import v4
from traitlets.config import Config

from coursekit.exercises.marking import mark_set
from coursekit.exercises.notebook.kernel import KERNEL
from coursekit.exercises.saved.cells import answer_number
from coursekit.exercises.saved.notebook import read_saved
from coursekit.exercises.sets import load_set
from tests.exercises.solved_copy import solved_copy

SOFTMAX = load_set("02-softmax")


class Desk:
    """A notebook with the solutions typed in, run in this process as JupyterLab would run it."""

    def __init__(self):
        self.notebook = solved_copy(SOFTMAX, "ab1234")
        self.cells = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        self.answers = {answer_number(cell): cell for cell in self.cells}
        for cell in self.cells:
            cell.outputs = []
        self.shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        self.restart()

    def restart(self):
        KERNEL.__init__()
        self.shell.reset()
        self.run(self.cells[0])

    def run(self, cell, source=None):
        cell.source = source or cell.source
        with capture_output() as captured:
            self.went_on = self.shell.run_cell(cell.source, True, cell_id=cell.id).success
        cell.outputs = [{"data": each.data, "metadata": each.metadata} for each in captured.outputs]
        return " ".join(" ".join(each.data["text/plain"] for each in captured.outputs).split())

    def run_new(self, source):
        self.notebook.cells.append(v4.new_code_cell(source))
        return self.run(self.notebook.cells[-1])

    def run_all(self):
        for cell in self.cells:
            self.run(cell)
            assert self.went_on

    def graded(self):
        saved = read_saved(self.notebook)
        return sum(marked.score for marked in mark_set(SOFTMAX, saved.student, saved.records))

    def totals(self):
        """The total on the screen, if there is one, and the grader's."""
        shown = re.search(r"(\d+) of 25", self.run(self.cells[-1]))
        return shown and int(shown[1]), self.graded()


@pytest.fixture
def desk(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it.
    gc.freeze()  # Each restart collects garbage, and need not look through all that came before.
    desk = Desk()
    yield desk
    desk.shell.cleanup()
    InteractiveShell.clear_instance()


def test_a_set_done_in_two_sittings_has_no_total_until_all_of_it_has_run(desk):
    for number in range(1, 9):
        if number == 5:
            desk.restart()
        desk.run(desk.answers[number])
    assert "questions 1, 2, 3 and 4" in desk.run(desk.cells[-1])
    assert desk.totals() == (None, 25)
    assert "3 of 3 for this question" in desk.run(desk.answers[2])
    desk.run_all()
    assert desk.totals() == (25, 25)


@pytest.mark.parametrize(
    "unfinished", ["np.log(...)", "np.log(", "raise KeyboardInterrupt", "never_defined"]
)
def test_an_unfinished_cell_costs_only_its_own_answers(desk, unfinished):
    desk.run_all()
    cell = desk.answers[2]
    assert "holds no answer to question 2" in desk.run(cell, f"{unfinished}\n{cell.source}")
    assert desk.totals() == (22, 22)
    desk.restart()
    desk.run_all()
    assert desk.totals() == (22, 22)
    assert read_saved(desk.notebook).unrun(SOFTMAX) == [2]


def test_run_all_leaves_no_outdated_total_above_a_cell_that_fails(desk):
    desk.run_all()
    desk.answers[2].source = f"np.log(...)\n{desk.answers[2].source}"
    desk.run_all()
    assert set(re.findall(r"(\d+) of 25", str(desk.notebook))) == {"22"}


def test_checking_one_part_keeps_the_others(desk):
    desk.run_all()
    shown = desk.run_new("q1.check(probabilities=[0.9, 0.05, 0.05])")
    assert "✓ odds" in shown and "2 of 3 for this question" in shown
    assert desk.totals() == (24, 24)
    desk.run_new("q1.check()")
    assert desk.totals() == (24, 24)


def test_checking_one_part_after_a_restart_says_nothing_of_the_others(desk):
    desk.run_all()
    desk.restart()
    shown = desk.run_new("q1.check(odds=np.exp(q1.logits))")
    assert "saved for 'total' and 'probabilities' is kept" in shown
    assert "Not answered" not in shown and "of 3" not in shown
    assert desk.totals() == (None, 25)


def test_a_check_goes_with_the_output_that_held_it(desk):
    desk.run_all()
    desk.run_new("q1.check(probabilities=[0.9, 0.05, 0.05])")
    desk.run(desk.notebook.cells[-1], "q1.hint()")
    assert desk.totals() == (25, 25)
    desk.notebook.cells.remove(desk.answers[2])
    desk.shell.parent_header = {"metadata": {"deletedCells": [desk.answers[2].id]}}
    assert desk.totals() == (None, 22)


def test_a_failed_cell_is_flagged_though_another_answers_part_of_its_question(desk):
    desk.run_all()
    desk.run_new("q1.check(odds=np.exp(q1.logits))")
    desk.run(desk.answers[1], f"np.log(...)\n{desk.answers[1].source}")
    assert desk.totals() == (23, 23)
    assert read_saved(desk.notebook).unrun(SOFTMAX) == [1]


def test_an_id_changed_and_changed_back_keeps_its_answers(desk):
    desk.run_all()
    opening = desk.cells[0].source
    desk.run(desk.cells[0], opening.replace("ab1234", "cd5678"))
    assert desk.totals() == (None, 0)
    desk.run(desk.cells[0], opening)
    assert desk.totals() == (25, 25)


def test_an_error_still_stops_a_notebook_that_nobody_is_watching(desk):
    with capture_output():
        assert not desk.shell.run_cell("np.log(...)").success


@pytest.mark.parametrize(("sent", "total"), [({}, None), ({"deletedCells": []}, 25)])
def test_after_a_pause_only_an_editor_that_reports_deleted_cells_gets_a_total(desk, sent, total):
    desk.shell.parent_header = {"metadata": sent}
    desk.run_all()
    KERNEL.idle_since -= 60
    assert desk.totals() == (total, 25)


def test_a_cell_deleted_in_vs_code_gives_no_total_that_the_grader_would_not(desk):
    desk.run_all()
    desk.notebook.cells.remove(desk.answers[2])
    desk.cells.remove(desk.answers[2])
    KERNEL.idle_since -= 60
    shown, graded = desk.totals()
    assert shown is None and graded < 25
