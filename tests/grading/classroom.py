"""A lecturer's folder with a set of their own, and ways to hand work in and grade it."""

import csv
import json
import shutil
from pathlib import Path

import nbformat
from nbformat import v4
from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.exercises.saved.cells import answer_number, with_student
from coursekit.exercises.sets import load_set
from coursekit.teaching.homework.student_copy import blank_notebook
from tests.exercises.solved_copy import solved_copy

OPENING = 'from coursekit.exercises import open_set\n\nsheet = open_set("quiz", student="")'
SOLUTIONS = {
    1: "twice = 2 * q1.x\nq1.check(twice=twice)",
    2: "q2.check(more=q2.x + 1)",
    3: "def square(x):\n    return x**2\n\n\nq3.check(square)",
}


def coursekit(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def read_grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def marks(row):
    return [row[column] for column in ("score", "q1", "q2", "q3")]


def answer_cell(notebook, number):
    return next(cell for cell in notebook.cells if answer_number(cell) == number)


def without_outputs(notebook):
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


class Classroom:
    def __init__(self, folder):
        self.folder = folder / "my cours é"
        self.hand_ins, self.out = self.folder / "hand ins", self.folder / "marks"
        self.hand_ins.mkdir(parents=True)
        self.key = Path(shutil.copy(Path(__file__).with_name("quiz.key.py"), self.folder))
        cells = [v4.new_code_cell(OPENING)]
        for number, solution in SOLUTIONS.items():
            cells.append(v4.new_markdown_cell(f"## Question {number}"))
            cells += map(v4.new_code_cell, [f"q{number} = sheet.ask({number})", solution])
        nbformat.write(v4.new_notebook(cells=cells), self.folder / "quiz.ipynb")
        self.quiz = load_set(self.key)

    def blank(self, student=""):
        notebook = blank_notebook(self.quiz)
        notebook.cells[0].source = with_student(notebook.cells[0].source, student)
        return notebook

    def solved(self, student, answers=None):
        return solved_copy(self.quiz, student, answers)

    def halved(self, student):
        """Solved, but for the known mistake in question 1."""
        return self.solved(student, {1: {"twice": self.quiz.problem(1, student).given["x"] / 2}})

    def hand_in(self, name, content):
        path = self.hand_ins / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def grade(self, *options):
        """The rows of grades.csv, by file."""
        coursekit("grade", self.hand_ins, "--out", self.out, "--set", self.key, *options)
        return {row["file"]: row for row in read_grades(self.out)}

    def grade_one(self, notebook, *options):
        self.hand_in("one.ipynb", notebook)
        return self.grade(*options)["one.ipynb"]

    def page(self, student):
        (path,) = self.out.glob(f"feedback/quiz-{student}-*.html")
        return path.read_text(encoding="utf-8")
