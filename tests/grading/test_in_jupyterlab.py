"""From a student's keyboard to the lecturer's table."""

import json

import pytest
from nbformat import v4

from coursekit.exercises.saved.cells import OPEN, answer_number, code_of, with_student
from coursekit.exercises.sets import load_set
from tests.exercises.solved_copy import solved_copy
from tests.grading.classroom import coursekit, read_grades, without_outputs
from tests.jupyterlab import CURRENT

SET = "exercises/02-softmax.ipynb"
ANSWER = """\
odds = np.exp(q1.logits)
total = {total}
q1.check(odds=odds, total=total, probabilities=np.append(1, odds) / total)"""


@pytest.mark.browser
def test_answer_wrongly_read_the_diagnosis_answer_rightly_save_and_grade(lab, tmp_path):
    def graded():
        coursekit("grade", lab.save(), "--out", tmp_path / "marks")
        (row,) = read_grades(tmp_path / "marks")
        return row["student"], row["q1"], row["score"], row["status"]

    cells = json.loads((lab.folder / SET).read_bytes())["cells"]
    opening = next(i for i, cell in enumerate(cells) if OPEN.search(code_of(cell)))
    answer = next(i for i, cell in enumerate(cells) if answer_number(cell) == 1)
    lab.open(SET)
    lab.run_cell(opening, with_student(code_of(cells[opening]), "AB123"))
    lab.run_cell(answer - 1)

    cell = lab.run_cell(answer, ANSWER.format(total="odds.sum()"))
    verdict = cell.locator(".jp-OutputArea p", has_text="✗ total")
    assert "baseline" in verdict.inner_text()
    assert graded() == ("ab123", "2", "2", "ok")  # The slip costs its mark once.

    cell = lab.run_cell(answer, ANSWER.format(total="1 + odds.sum()"))
    cell.get_by_text("3 of 3 for this question").wait_for()
    assert graded() == ("ab123", "3", "3", "ok")

    cell.locator(".cm-content").click()
    lab.page.keyboard.press("Control+Home")
    lab.page.keyboard.type("second_thoughts = ")
    assert graded() == ("ab123", "", "", "needs rerun")  # Held: the code is newer than its answer.


@pytest.mark.browser
@pytest.mark.weekly
def test_resume_a_half_done_set_and_run_all_over_an_unfinished_cell(lab, tmp_path):
    def graded():
        coursekit("grade", lab.save(), "--out", tmp_path / "marks")
        (row,) = read_grades(tmp_path / "marks")
        return row["score"], row["status"]

    def shown(index):
        cells = lab.page.evaluate(f"{CURRENT}.context.model.toJSON().cells")
        return " ".join(cells[index]["outputs"][-1]["data"]["text/plain"].split())

    notebook = without_outputs(solved_copy(load_set("06-cumulative-logits"), "ab1234"))
    for cell in notebook.cells:
        cell.metadata.pop("tags", None)  # As in a copy that a student began on an older release.
    notebook.cells.insert(2, v4.new_code_cell("notes = 'a cell of my own'"))
    cells = notebook.cells
    answers = {answer_number(cell): index for index, cell in enumerate(cells)}
    lab.open(lab.add(notebook, "exercises/mine.ipynb"))
    for numbers in ([1, 2, 3, 4], [5, 6, 7, 8]):
        if numbers[0] > 1:
            lab.save()
            lab.page.evaluate(f"{CURRENT}.sessionContext.shutdown()")
            lab.open("exercises/mine.ipynb")
        lab.run_cell(1)
        assert "when you come back" in shown(1)
        for number in numbers:
            lab.run_cell(answers[number] - 1)
            lab.run_cell(answers[number])
    lab.run_cell(answers[2])
    assert "2 of 2 for this question" in shown(answers[2])
    lab.run_cell(len(cells) - 1)
    assert "questions 1, 3 and 4" in shown(-1) and "of 25" not in shown(-1)
    assert graded() == ("25", "ok")

    for index in (2, answers[2]):
        cell = f"{CURRENT}.content.model.cells.get({index}).sharedModel"
        lab.page.evaluate(f"code => {cell}.setSource(code)", f"np.log(...)\n{cells[index].source}")
    lab.command("notebook:run-all-cells")
    assert "23 of 25" in shown(-1)
    assert graded() == ("", "needs rerun")

    lab.page.evaluate(f"{CURRENT}.content.activeCellIndex = {answers[8]}")
    lab.command("notebook:delete-cell")
    lab.command("notebook:run-all-below")
    assert "started: question 8." in shown(-1) and "of 25" not in shown(-1)
