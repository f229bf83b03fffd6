"""From a student's keyboard to the lecturer's table."""

import json

import pytest

from coursekit.exercises.cells import OPEN, answer_number, code_of, with_student
from tests.grading.classroom import coursekit, read_grades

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
    assert graded() == ("ab123", "3", "3", "needs rerun")
