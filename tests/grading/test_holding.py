"""A mark is final only when the grader is sure. Anything else is held, and that is rare."""

import random
from types import SimpleNamespace

import nbformat
import pytest
from nbformat import v4

from coursekit.exercises.saved.cells import answer_number, with_student
from coursekit.exercises.sets import load_set
from coursekit.teaching.grading.batch import grade_all
from tests.exercises.solved_copy import solved_copy
from tests.grading.classroom import answer_cell, coursekit, marks, without_outputs
from tests.grading.damage import (
    as_if_run,
    as_upload,
    damaged,
    fence_an_answer,
    leave_an_earlier_wrong_try,
    strip_metadata,
    wrongly_final,
)
from tests.grading.roster.module import ANN, CLASS, Module, table
from tests.grading.roster.platforms import Canvas
from tests.grading.sandboxed import needs_sandbox

ADDED = """
@question("Add two")
def add_two(draw):
    x = draw.integer(1000, 9999)
    return Problem(given={"x": x}, parts=[Number("further", "Two more than x.", x + 2)])


"""
SECOND = '@question("Add one")'
EDITS = {
    "another answer": ('"One more than x.", x + 1', '"One less than x.", x - 1'),
    "another answer, in the same words": ("x + 1)]", "x + 10)]"),
    "other numbers": ("1000, 9999", "10, 99"),
    "other words": ("Twice x.", "Two times x."),
    "other marks": ("marks=2", "marks=5"),
    "a part renamed": ('"more"', '"next"'),
    "a part added": ("x + 1)]", 'x + 1), Number("less", "One less.", x - 1)]'),
    "a function renamed": ("def double", "def twice"),
    "a question inserted": (SECOND, ADDED + SECOND),
    "a question added": ('by itself."])\n', f'by itself."])\n\n{ADDED}'),
}


def hand_out(room):
    coursekit("exercises", room.key, "--closed", "--out", room.folder / "out")
    room.quiz = load_set(room.key)


def edit_key(room, old, new):
    code = room.key.read_text("utf-8")
    assert old in code
    room.key.write_text(code.replace(old, new), "utf-8")
    if ADDED in new:
        solved = nbformat.read(room.quiz.notebook, as_version=4)
        solved.cells.append(v4.new_markdown_cell("## Question 4"))
        solved.cells += map(v4.new_code_cell, ["q4 = sheet.ask(4)", "q4.check(q4.x + 2)"])
        nbformat.write(solved, room.quiz.notebook)


def held(room):
    return {row["part"]: row["held_because"] for row in table(room.out / "decisions.csv")}


def assert_right_or_held(work, questions):
    uploads = [as_upload(str(n), notebook) for n, (notebook, _) in enumerate(work)]
    grades = grade_all(uploads, [questions])
    for grade, (_, damage) in zip(grades, work, strict=True):
        assert wrongly_final(grade) == [], damage
        assert grade.score in (None, questions.out_of), damage
    return [grade.score for grade in grades]


@pytest.mark.parametrize("name", ["quiz", "02-softmax"])
def test_damaged_work_has_its_full_marks_or_is_held(room, name, pytestconfig):
    questions, chance = room.quiz if name == "quiz" else load_set(name), random.Random(name)
    finished = as_if_run(solved_copy(questions, "ann"))
    count = 5000 if pytestconfig.getoption("weekly") else 100
    scores = assert_right_or_held([damaged(finished, chance) for _ in range(count)], questions)
    assert set(scores) == {None, questions.out_of}


def test_a_wrong_first_try_is_not_final_beside_a_whole_answer_in_text():
    questions = load_set("02-softmax")
    notebook = as_if_run(solved_copy(questions, "ann"))
    for damage in (leave_an_earlier_wrong_try, fence_an_answer, strip_metadata):
        damage(notebook, SimpleNamespace(choice=answer_to_question_7, randint=max))
    assert assert_right_or_held([(notebook, [])], questions) == [None]


def answer_to_question_7(cells):
    return next(cell for cell in cells if answer_number(cell) == 7)


@pytest.mark.parametrize("edit", EDITS)
def test_work_has_its_full_marks_or_is_held_after_the_key_is_edited(room, edit):
    hand_out(room)
    finished, chance = as_if_run(room.solved("ann")), random.Random(edit)
    edit_key(room, *EDITS[edit])
    work = [(finished, []), *(damaged(finished, chance, most=2) for _ in range(20))]
    undamaged, *_ = assert_right_or_held(work, load_set(room.key))
    assert (undamaged is not None) == (edit in ("other words", "other marks"))


def test_nothing_is_held_in_ordinary_work_with_slips_blanks_and_scratch_cells():
    questions, chance, uploads = load_set("02-softmax"), random.Random(1), []
    for student in map(str, range(20)):
        answers = {}
        for question in questions.questions:
            problem = questions.problem(question.number, student)
            slips = [{part: value} for part, _, value in problem.mistaken()]
            answers[question.number] = chance.choice([{}, dict.fromkeys(problem.answers), *slips])
        notebook = as_if_run(solved_copy(questions, student, answers))
        for number, given in answers.items():
            is_blank = any(value is None for value in given.values())
            code = f"import math\nq{number}.hint()" if is_blank else "np.exp(2)"
            place = notebook.cells.index(answer_cell(notebook, number))
            notebook.cells.insert(place, v4.new_code_cell(code, execution_count=3))
        uploads.append(as_upload(student, notebook))
    grades = grade_all(uploads, [questions])
    assert {grade.status for grade in grades} == {"ok"}
    assert max(grade.score for grade in grades) < questions.out_of


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_an_answer_that_became_text_is_neither_uploaded_nor_totalled(room, kind):
    notebook, module, canvas = room.solved(ANN.id), Module(room), Canvas(CLASS, points=6)
    answer_cell(notebook, 1).update(cell_type=kind, outputs=[])
    canvas.hand_in(ANN, notebook)
    assert "Answers for you to mark: 1." in module.grade(canvas)
    assert module.upload(canvas) == ({}, {})
    coursekit("total", room.out, "--out", room.folder / "totals.csv")
    assert table(room.folder / "totals.csv")[0]["total"] == ""
    assert "twice = 2 * q1.x" in (room.out / "marking.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("place", "cell"),
    [
        (4, v4.new_markdown_cell("It is 12.")),
        (4, v4.new_code_cell("twice = 12")),
        (3, v4.new_code_cell("result = 2 * 6", execution_count=3)),
        (99, v4.new_code_cell("print(2 * q1.x)", execution_count=9)),
    ],
)
def test_an_answer_beside_its_cell_is_held(room, place, cell):
    notebook = room.solved("ann")
    answer_cell(notebook, 1).update(answer_cell(room.blank(), 1))
    assert marks(room.grade_one(notebook)) == ["4", "0", "1", "3"]
    notebook.cells.insert(place, cell)
    assert marks(room.grade_one(notebook)) == ["", "", "1", "3"]
    assert table(room.out / "decisions.csv")[0]["answer"] == cell.source


@pytest.mark.parametrize(
    "typed",
    [
        "print(2 * 6)\ntwice = ...\n{check}",
        "twice = ...  # 12\n{check}",
        "twice = ...\n{check}\ntwice = 12",
    ],
)
def test_an_answer_beside_its_blank_is_held(room, typed):
    notebook = room.solved("ann", {1: {"twice": None}})
    answer_cell(notebook, 1).source = typed.format(check="q1.check(twice=twice)")
    assert marks(room.grade_one(as_if_run(notebook))) == ["", "", "1", "3"]


def test_a_cell_that_failed_is_held_with_its_error(room):
    notebook = room.solved("ann")
    error = v4.new_output("error", ename="NameError", evalue="name 'keep' is not defined")
    answer_cell(notebook, 1).outputs = [error]
    assert marks(room.grade_one(notebook)) == ["", "", "1", "3"]
    assert held(room)["twice"].endswith("with NameError: name 'keep' is not defined.")


def test_a_data_file_is_ignored_though_a_blank_copy_came_too(room):
    folder = "Ann Lee_501_assignsubmission_file"
    room.hand_in(f"{folder}/mine.ipynb", room.solved("ann"))
    room.hand_in(f"{folder}/quiz.ipynb", room.blank())
    room.hand_in(f"{folder}/votes.csv", b"a,b")
    assert room.grade()[f"{folder}/votes.csv"]["status"] == "ignored"


def test_a_forgotten_key_is_named_as_the_cause(room):
    room.hand_in("ann.ipynb", room.solved("ann"))
    said = coursekit("grade", room.hand_ins, "--out", room.out)
    assert "in 1 of the files: Its set is 'quiz'" in said and "--set" in said


def test_questions_that_changed_together_are_reported_once(room):
    hand_out(room)
    edit_key(room, "draw.integer(", "1 + draw.integer(")
    said = coursekit("exercises", room.key, "--closed", "--out", room.folder / "out")
    assert said.count("than when it last went out") == 1 and "questions 1, 2 and 3 has" in said


def test_a_changed_question_is_reported_and_never_printed_above_the_old_answer(room):
    hand_out(room)
    room.hand_in("ann.ipynb", room.solved("ann"))
    edit_key(room, *EDITS["another answer"])
    said = coursekit("grade", room.hand_ins, "--out", room.out, "--set", room.key)
    assert "Held in 1 hand-in: question 2. The question's right answers have changed" in said
    assert "One less" not in room.page("ann")
    rows = [["student", "question", "part", "mark"], ["ann", "2", "more", "1"]]
    (room.out / "decisions.csv").write_text("\n".join(map(",".join, rows)), "utf-8")
    assert (room.grade()["ann.ipynb"]["score"], room.grade()["ann.ipynb"]["status"]) == ("6", "ok")
    assert "One less" not in room.page("ann")


def test_a_question_that_their_copy_never_had_is_held(room):
    notebook = room.solved("ann")
    edit_key(room, *EDITS["a question added"])
    assert room.grade_one(notebook)["status"] == "not in their copy"
    assert list(held(room)) == ["further"]


def test_a_changed_id_holds_only_what_loses_marks(room):
    notebook = room.halved("ann")
    notebook.cells[0].source = with_student(notebook.cells[0].source, "anne")
    row = room.grade_one(notebook)
    assert (marks(row), row["status"]) == (["", "", "1", "3"], "mixed IDs")


def test_with_no_working_the_right_answer_is_still_shown(room):
    edit_key(room, ', working=[f"Twice is {2 * x}."]', "")
    room.grade_one(room.halved("ann"))
    right = f"The right answer: {2 * room.quiz.problem(1, 'ann').given['x']}"
    assert right in room.page("ann") and right in (room.out / "marking.html").read_text("utf-8")


@needs_sandbox
def test_a_rerun_marks_what_it_can_holds_the_rest_and_stands(room, monkeypatch):
    hand_out(room)
    as_text, colab = room.solved("as-text"), without_outputs(room.solved("colab"))
    answer_cell(as_text, 1).update(cell_type="markdown", outputs=[])
    colab.cells[0].source = f"from google.colab import drive\n{colab.cells[0].source}"
    for name, notebook in {"as text": as_text, "colab": colab, "fine": room.solved("fine")}.items():
        room.hand_in(name, notebook)
    expected = {"as text": ("6", "ok"), "colab": ("", "failed on rerun"), "fine": ("6", "ok")}

    def scores(*options):
        return {name: (row["score"], row["status"]) for name, row in room.grade(*options).items()}

    assert scores("--rerun", "--timeout", 120) == expected
    assert "No module named 'google" in held(room)["twice"]
    assert len(list(room.out.glob(".coursekit-reruns/*"))) == 2
    monkeypatch.setattr("coursekit.teaching.grading.rerun.runner.run_cells", None)
    assert scores() == scores("--rerun", "--timeout", 120) == expected

    edit_key(room, "2 * x, marks", "3 * x, marks")
    assert scores()["as text"] == ("", "other numbers")
    answer_cell(as_text, 1).source += " # edited"
    room.hand_in("as text", as_text)
    assert scores()["as text"] == ("", "needs rerun")


def test_a_solution_with_magics_and_shell_commands_is_handed_out(room):
    solved = nbformat.read(room.quiz.notebook, as_version=4)
    solved.cells[0].source += "\nif True:\n    %matplotlib inline\n    !touch ran"
    nbformat.write(solved, room.quiz.notebook)
    hand_out(room)
    assert "    %matplotlib inline" in (room.folder / "out/quiz.ipynb").read_text("utf-8")


def test_words_that_the_lecturer_has_since_cut_are_not_the_students(room):
    def word_it(text):
        solved = nbformat.read(room.quiz.notebook, as_version=4)
        solved.cells[1].source = text
        nbformat.write(solved, room.quiz.notebook)
        hand_out(room)

    word_it("## Question 1\n\nDouble it. Take your time.")
    room.hand_in("ann.ipynb", room.solved("ann", {1: {"twice": None}}))
    written_in = room.solved("bob", {1: {"twice": None}})
    written_in.cells[1].source += " I make it 84."
    room.hand_in("bob.ipynb", written_in)
    word_it("## Question 1\n\nDouble it.")
    assert [row["score"] for row in room.grade().values()] == ["4", ""]


def test_the_marker_sees_what_scratch_code_printed(room):
    notebook = room.solved("ann", {1: {"twice": None}})
    outputs = [
        v4.new_output("stream", text="61728\n"),
        v4.new_output("execute_result", {"text/plain": "86420"}, execution_count=3),
    ]
    scratch = v4.new_code_cell("print(2 * q1.x)\nq1.x + q1.x", outputs=outputs, execution_count=3)
    notebook.cells.insert(notebook.cells.index(answer_cell(notebook, 1)), scratch)
    assert room.grade_one(notebook)["score"] == ""
    assert r"Its output:\n61728\n86420" in (room.out / "marking.html").read_text("utf-8")
