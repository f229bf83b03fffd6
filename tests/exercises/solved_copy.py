"""A solved hand-in for any ID, made without a kernel: for trying out the grader."""

from collections.abc import Mapping

from nbformat import NotebookNode, v4

from coursekit.exercises.feedback import verdicts_message
from coursekit.exercises.marking import mark
from coursekit.exercises.parts.plot import Plot
from coursekit.exercises.saved import cells
from coursekit.exercises.saved.draw import normal_id
from coursekit.exercises.saved.records import MIME, Record, recorded
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.homework.student_copy import blank_notebook, solved_notebook


def solved_copy(
    questions: QuestionSet,
    student: str,
    answers: Mapping[int, Mapping[str, object]] | None = None,
) -> NotebookNode:
    """The set with the solutions' code and this student's saved answers.

    The answers are the right ones, but for any in `answers`, such as {3: {"odds": 0.5}}. There a
    written answer is text, and a plot is a figure. A plot with no model figure is otherwise blank.
    """
    solved = solved_notebook(questions).cells
    solutions = {cells.answer_number(cell): cell.source for cell in solved}
    notebook = blank_notebook(questions)
    for count, cell in enumerate(notebook.cells, start=1):
        if cells.OPEN.search(cells.code_of(cell)):
            cell.source = cells.with_student(cell.source, student)
            shown: dict[str, object] = {MIME: Record(questions.name, normal_id(student)).as_json()}
        elif number := cells.answer_number(cell):
            problem = questions.problem(number, student)
            plots = {part.name: part.picture for part in problem.parts if isinstance(part, Plot)}
            values = {**problem.answers, **plots, **(answers or {}).get(number, {})}
            record = recorded(questions.name, normal_id(student), number, problem.prompt, values)
            cell.source = solutions[number]
            # Were its blank gone, a part that was left out would be put to a person.
            left = [s.blank for s in problem.prompt.slots if record.answers[s.name] is None]
            cell.source = "\n".join([*left, cell.source])
            if record.blank:
                cell.source = cells.blank_answer(number, problem.prompt)
            shown = verdicts_message(mark(number, problem, record), record).bundle()
        else:
            continue
        cell.execution_count = count
        cell.outputs = [v4.new_output("display_data", shown)]
    return notebook
