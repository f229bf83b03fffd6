"""The nbgrader export, put through nbgrader itself."""

import csv
import os
import shutil
import subprocess
import sys
import sysconfig
from functools import partial
from types import SimpleNamespace

import nbformat
import pytest
from nbgrader.api import Gradebook

from coursekit.errors import CoursekitError
from coursekit.exercises.saved.cells import with_student
from coursekit.teaching.platforms.nbgrader import OPEN_TEST
from tests.grading.classroom import SOLUTIONS, answer_cell, coursekit
from tests.grading.seminar import SECRETS
from tests.jupyterlab import jupyter_folders


def run_nbgrader(course, *arguments):
    # nbgrader looks for its helper programs on the PATH, as in an activated environment.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | jupyter_folders(course.parent) | {"PATH": path}
    command = [sys.executable, "-m", "nbgrader", *arguments]
    subprocess.run(command, cwd=course, env=environment, check=True, timeout=600)


@pytest.mark.parametrize("options", [[], ["--closed"]], ids=["open", "closed"])
def test_nbgrader_generates_autogrades_and_awards_the_same_marks(room, options):
    course = room.folder / "course"
    coursekit("export", room.key, "--to", "nbgrader", "--out", course, *options)
    nbgrader = partial(run_nbgrader, course)
    nbgrader("generate_assignment", "quiz")
    release = course / "release/quiz"
    companion = "quiz.questions.json" if options else "quiz.key.py"
    assert {path.name for path in release.iterdir()} == {"quiz.ipynb", companion}
    text = (release / "quiz.ipynb").read_text(encoding="utf-8")
    assert "twice = ..." in text
    assert not any(secret in text for secret in ("2 * q1.x", "x**2", "quiz.key.py"))

    # Question 2 is left blank, and a silent or skipped test must earn nothing.
    silence = '%config InteractiveShell.ast_node_interactivity = "none"'
    work = {"slip": {1: f"{silence}\nq1.check(q1.x / 2)", 3: SOLUTIONS[3]}, "model": {}}
    for student, answers in work.items():
        folder = shutil.copytree(release, course / "submitted" / student / "quiz")
        start = course / "source/quiz" if student == "model" else release
        notebook = nbformat.read(start / "quiz.ipynb", 4)
        notebook.cells[0].source = with_student(notebook.cells[0].source, student)
        for number, code in answers.items():
            answer_cell(notebook, number).source = code
        next(cell for cell in notebook.cells if cell.id == "test-2").metadata["tags"] = [
            "skip-execution"
        ]
        nbformat.write(notebook, folder / "quiz.ipynb")
    nbgrader("autograde", "quiz", "--Execute.timeout=300", "--Execute.skip_cells_with_tag=mine")
    nbgrader("export")
    with (course / "grades.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    scores = {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in rows}
    assert scores == {"slip": (3, 6), "model": (6, 6)}


def test_writing_and_plots_are_left_to_nbgraders_manual_grading(seminar):
    course = seminar.folder / "course"
    coursekit("export", seminar.key, "--to", "nbgrader", "--out", course, "--closed")
    run_nbgrader(course, "generate_assignment", "essay")
    folder = shutil.copytree(course / "release/essay", course / "submitted/ann/essay")
    released = "".join(path.read_text(encoding="utf-8") for path in folder.iterdir())
    assert not any(secret in released for secret in SECRETS)
    notebook, typed = nbformat.read(folder / "essay.ipynb", 4), seminar.typed("ann", "My words.")
    notebook.cells[0].source = typed.cells[0].source
    for number in (1, 2):
        answer_cell(notebook, number).source = answer_cell(typed, number).source
    nbformat.write(notebook, folder / "essay.ipynb")

    run_nbgrader(course, "autograde", "essay", "--Execute.timeout=300")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        grades = book.find_submission_notebook("essay", "essay", "ann").grades
        found = {(g.auto_score, g.max_score, g.needs_manual_grade) for g in grades if g.max_score}
    assert found == {(1, 1, False), (None, 3, True), (None, 2, True)}
    marker_sees = (course / "autograded/ann/essay/essay.ipynb").read_text(encoding="utf-8")
    own = f"echidna at {seminar.quiz.problem(2, 'ann').given['x']}"
    assert all(words in marker_sees for words in ("My words.", "- [2] Mentions the platypus", own))


def test_a_test_cell_shows_part_marks_before_it_fails(monkeypatch):
    shown = []
    monkeypatch.setattr(sys, "displayhook", shown.append)
    question = SimpleNamespace(marked=SimpleNamespace(score=2))
    with pytest.raises(AssertionError, match="2 of 3"):
        exec(OPEN_TEST.format(number=1, out_of=3), {"q1": question})
    assert shown == [2]


def test_an_export_can_be_repeated_but_replaces_no_edit(room):
    export = ("export", room.key, "--to", "nbgrader", "--out", room.out)
    assert coursekit(*export) == coursekit(*export)
    edited = room.out / "source/quiz/quiz.ipynb"
    edited.write_text("amended", encoding="utf-8")
    with pytest.raises(CoursekitError, match="Nothing was written"):
        coursekit(*export)
    assert edited.read_text(encoding="utf-8") == "amended"


def test_a_closed_export_never_lands_beside_an_open_ones_key(room):
    export = ("export", room.key, "--to", "nbgrader", "--out", room.out)
    coursekit(*export)
    (room.out / "source/quiz/quiz.ipynb").unlink()
    with pytest.raises(CoursekitError, match=r"quiz\.key\.py"):
        coursekit(*export, "--closed")
