"""The nbgrader export, put through nbgrader itself."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from coursekit.errors import CoursekitError
from coursekit.exercises import open_set
from coursekit.exercises.notebook.kernel import KERNEL
from coursekit.exercises.saved.cells import with_student
from coursekit.teaching.platforms.nbgrader.assignment import SETTINGS
from coursekit.teaching.platforms.nbgrader.award import HeldForMarking, award
from tests.grading.classroom import SOLUTIONS, answer_cell, coursekit
from tests.grading.seminar import SECRETS
from tests.grading.test_gradescope import change_question_2
from tests.jupyterlab import jupyter_folders
from tests.sweeps import sampled


def run_nbgrader(course, *arguments):
    # nbgrader looks for its helper programs on the PATH, as in an activated environment.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | jupyter_folders(course.parent) | {"PATH": path}
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=course, env=environment, capture_output=True, timeout=600)
    said = done.stderr.decode(errors="replace")
    assert done.returncode == 0, said
    return said


def hand_in(course, student, notebook):
    folder = shutil.copytree(course / "release/quiz", course / "submitted" / student / "quiz")
    notebook.cells[0].source = with_student(notebook.cells[0].source, student)
    nbformat.write(notebook, folder / "quiz.ipynb")


def scores(course):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        return {each.student_id: each.score for each in book.assignment_submissions("quiz")}


@pytest.mark.parametrize("options", sampled([[], ["--closed"]], 1), ids=["open", "closed"])
def test_nbgrader_generates_autogrades_and_awards_the_same_marks(room, options):
    course = room.folder / "course"
    coursekit("export", room.key, "--to", "nbgrader", "--out", course, *options)
    (course / "nbgrader_config.py").write_text("c.Execute.timeout = 300", encoding="utf-8")
    run_nbgrader(course, "generate_assignment", "quiz")
    release = course / "release/quiz"
    companion = "quiz.questions.json" if options else "quiz.key.py"
    assert {path.name for path in release.iterdir()} == {"quiz.ipynb", companion}
    text = (release / "quiz.ipynb").read_text(encoding="utf-8")
    assert not any(secret in text for secret in ("2 * q1.x", "x**2", str(room.folder.name)))

    # One student only fills in the blanks.
    notebook = nbformat.read(release / "quiz.ipynb", 4)
    for number, answer in {1: "2 * q1.x", 2: "q2.x + 1", 3: "x * x"}.items():
        cell = answer_cell(notebook, number)
        cell.source = cell.source.replace("...", answer)
    hand_in(course, "model", notebook)

    # The other leaves question 2 blank, and a silent or skipped test must earn nothing.
    notebook = nbformat.read(release / "quiz.ipynb", 4)
    silence = '%config InteractiveShell.ast_node_interactivity = "none"'
    answer_cell(notebook, 1).source = f'{silence}\nq1.check("about double")'
    answer_cell(notebook, 3).source = SOLUTIONS[3]
    (test,) = (cell for cell in notebook.cells if cell.id == "test-2")
    test.metadata["tags"] = ["skip-execution"]
    hand_in(course, "slip", notebook)

    said = run_nbgrader(course, "autograde", "quiz")
    assert scores(course) == {"slip": 3, "model": 6}
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert not book.find_submission("quiz", "model").needs_manual_grade
        grades = book.find_submission_notebook("quiz", "quiz", "slip").grades
        assert [grade.name for grade in grades if grade.needs_manual_grade] == ["q1"]
    marker_sees = (course / "autograded/slip/quiz/quiz.ipynb").read_text(encoding="utf-8")
    assert "`twice`, out of 2, is held" in marker_sees and "Question 1 is held" in said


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


@pytest.fixture
def shown(room, monkeypatch):
    """The results that test cells show, while Ann's hand-in is being autograded."""
    folder = room.folder / "autograded/ann/quiz"
    folder.mkdir(parents=True)
    shutil.copy(room.key, folder)
    monkeypatch.chdir(folder)
    monkeypatch.setattr(KERNEL, "checks", [])
    results = []
    monkeypatch.setattr(sys, "displayhook", results.append)
    return results


def submit(room, notebook):
    room.hand_ins = room.folder / "submitted/ann/quiz"
    room.hand_in("quiz.ipynb", notebook)


def assert_only_question_2_is_held(sheet):
    for number, error in [(1, AssertionError), (2, HeldForMarking)]:
        with pytest.raises(AssertionError, match="0 of") as raised:
            award(sheet, number, "quiz.key.py", closed=False)
        assert raised.type is error


def test_a_test_cell_shows_part_marks_before_it_fails(shown):
    sheet = open_set("02-softmax", "ann")
    sheet.ask(1).check(odds=sheet.problems[0].answers["odds"])
    with pytest.raises(AssertionError, match=r"1 of . for question 1"):
        award(sheet, 1, "02-softmax", closed=False)
    assert shown == [1]


@pytest.mark.parametrize("opens", [True, False], ids=["a cell fails", "the opening cell fails"])
def test_an_answer_that_was_right_only_when_saved_is_held(room, shown, opens):
    submit(room, room.halved("ann"))
    sheet = open_set("quiz", "ann") if opens else None
    assert_only_question_2_is_held(sheet)

    sheet = open_set("quiz", "ann")
    question = sheet.ask(2)
    question.check(question.x + 1)
    award(sheet, 2, "quiz.key.py", closed=False)
    assert shown == [1]


def test_an_answer_in_a_cell_that_is_no_longer_code_is_held(room, shown):
    notebook = room.blank("ann")
    cell = answer_cell(notebook, 2)
    cell.update(cell_type="markdown", source=cell.source.replace("...", "q2.x + 1"))
    del cell["outputs"], cell["execution_count"]
    submit(room, notebook)
    assert_only_question_2_is_held(open_set("quiz", "ann"))


def test_an_answer_to_a_question_that_has_since_changed_is_held(room, shown):
    export = ("export", room.key, "--to", "nbgrader", "--out", room.out, "--closed")
    coursekit(*export)
    submit(room, room.solved("ann"))
    change_question_2(room)
    coursekit(*export)
    Path("quiz.key.py").unlink()
    shutil.copy(room.out / "source/quiz/quiz.questions.json", ".")
    sheet = open_set("quiz", "ann")
    question = sheet.ask(2)
    question.check(question.x + 1)
    with pytest.raises(AssertionError, match="is held"):
        award(sheet, 2, str(room.key), closed=True)


def test_the_test_cells_that_release_0_2_exported_still_work(room, shown):
    cells = json.loads(Path(__file__).with_name("nbgrader-0.2.json").read_text("utf-8"))
    sheet = open_set("quiz", "ann")
    names = {"sheet": sheet, "q1": sheet.ask(1)}
    names["q1"].check(2 * names["q1"].x)
    for code in cells:
        exec(code, names)
    assert shown == [2, 2]


def test_a_set_needs_no_solved_notebook(room):
    (room.folder / "quiz.ipynb").unlink()
    coursekit("export", room.key, "--to", "nbgrader", "--out", room.out)
    cells = nbformat.read(room.out / "source/quiz/quiz.ipynb", 4).cells
    points = [cell.metadata.nbgrader.points for cell in cells if cell.id.startswith("test-")]
    assert points == [2, 1, 3]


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


def test_a_course_that_an_earlier_release_exported_gets_the_new_settings(room, monkeypatch):
    export = ("--to", "nbgrader", "--out", room.out)
    with monkeypatch.context() as earlier:
        earlier.setitem(SETTINGS, "nbgrader_config.json", "{}")
        coursekit("export", "02-softmax", *export)
    coursekit("export", room.key, *export)
    assert "coursekit_held" in (room.out / "nbgrader_config.json").read_text(encoding="utf-8")
