"""Each lesson's coding tasks wait to be filled, and their solutions pass and disturb nothing."""

import ast
import re

from coursekit.course.execute import cell_name
from coursekit.course.files import read_notebook
from tests.lessons.course import LESSONS, for_each, report, tagged, tasks_in


def names(source, context):
    tree = ast.parse(re.sub(r"(?m)^%.*", "", source))
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


@for_each(LESSONS)
def test_a_lesson_has_tasks_with_a_hint_and_a_solution(path):
    notebook = read_notebook(path)

    def faults(index, solution):
        task, *later = notebook.cells[index:]
        defined = {n.name for n in ast.parse(task.source).body if isinstance(n, ast.FunctionDef)}
        if not "".join(output.get("text", "") for output in task.outputs).startswith("To do"):
            yield "unfilled, it must end with a ck.check that says there is something to do"
        if "<summary>Hint</summary>" not in later[0].source or not tagged(later[1], "solution"):
            yield "a folded hint comes next, and then a cell tagged `solution`"
        if not tagged(task, "raises-exception"):
            yield "tag it raises-exception, so that a half-written line does not stop Run All"
        if not defined or not defined <= set(re.findall(r"(?m)^def (\w+)", solution)):
            yield "it defines a function, and the solution defines the same one"
        code = [cell for cell in later if cell.cell_type == "code"]
        if used := defined & {name for cell in code for name in names(cell.source, ast.Load)}:
            yield f"later cells use {used}, which the student may not have written"

    tasks = tasks_in(notebook)
    assert len(tasks) >= 2
    report(
        f"{cell_name(path, notebook, index)}: {fault}"
        for index, solution in tasks.items()
        for fault in faults(index, solution)
    )


@for_each(LESSONS)
def test_the_solutions_pass_their_checks(path, run):
    assert len(run.solved) == 2 * len(tasks_in(run.notebook))
    report(
        f"{cell_name(path, run.notebook, index)}, solved, says: {said or run.failures}"
        for index, said in run.solved
        if not said.startswith("Right")
    )


@for_each(LESSONS)
def test_hand_calculations_fold_away_and_the_lesson_leads_to_its_code(path):
    notebook = read_notebook(path)
    report(
        f"{cell_name(path, notebook, index)}: put the working inside <details>"
        for index, cell in enumerate(notebook.cells)
        if tagged(cell, "by-hand") and cell.cell_type == "markdown"
        if not cell.source.startswith("<details>")
    )
    assert any(cell.source.startswith("ck.source(") for cell in notebook.cells)
