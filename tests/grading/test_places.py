"""Moving, inserting or deleting a question after it has gone out costs nobody a mark."""

import json
import re
from contextlib import chdir

import pytest
from nbformat import v4

from coursekit.errors import CoursekitError
from coursekit.exercises import open_set
from coursekit.exercises.notebook.kernel import KERNEL
from coursekit.exercises.questions.places import NOTICE
from coursekit.exercises.saved.cells import answer_number
from coursekit.exercises.sets import load_set
from tests.grading.classroom import coursekit, marks
from tests.grading.roster.module import table
from tests.grading.test_holding import ADDED

DOUBLE, ADD_ONE, SQUARE, NEW = range(4)


def rearrange(room, *order):
    if not hasattr(room, "pieces"):
        room.pieces = [*re.split("(?=@question)", room.key.read_text("utf-8")), ADDED]
    opening, *questions = room.pieces
    room.key.write_text("\n".join([opening, *(questions[each] for each in order)]), "utf-8")


def hand_out(room, *options):
    said = coursekit("exercises", room.key, "--out", room.folder / "out", *options)
    room.quiz = load_set(room.key)
    return said


@pytest.mark.parametrize("options", [[], ["--closed"]], ids=["open", "closed"])
def test_old_and_new_copies_have_the_same_numbers_and_marks(room, options, monkeypatch, capsys):
    (room.folder / "quiz.ipynb").unlink()
    hand_out(room, *options)
    room.hand_in("ann.ipynb", room.solved("ann"))
    before = room.quiz.problem(2, "ann").given["x"]

    rearrange(room, SQUARE, ADD_ONE)
    said = hand_out(room, *options)
    assert "Question 1 does not count: double" in said and "keep the numbers" in said
    assert "must answer it again" not in said
    assert list(filter(None, map(answer_number, room.blank().cells))) == [2, 3]
    room.hand_in("bob.ipynb", room.solved("bob"))
    for row in room.grade().values():
        assert (marks(row), row["out_of"], row["status"]) == (["4", "0", "1", "3"], "4", "ok")
    assert "has been withdrawn" in room.page("ann")

    monkeypatch.setattr(KERNEL, "checks", [])
    with chdir(room.folder / "out"):
        sheet = open_set("quiz", "ann")
        assert (sheet.ask(2).x, sheet.count, sheet.out_of) == (before, 2, 4)
        capsys.readouterr()
        sheet.ask(1).check(twice=2)
        assert capsys.readouterr().out.count("has been withdrawn") == 2
        sheet.progress()
        assert "Withdrawn" not in capsys.readouterr().out

    rearrange(room, NEW, DOUBLE, ADD_ONE, SQUARE)
    hand_out(room, *options)
    assert [each.name for each in room.quiz.questions][::3] == ["double", "add_two"]
    assert marks(room.grade()["ann.ipynb"])[1:] == ["2", "1", "3"]


def test_a_decision_stays_with_its_question(room):
    hand_out(room)
    room.hand_in("ann.ipynb", room.solved("ann"))
    room.grade()
    rows = "student,question,part,mark\nann,1,twice,1\nann,3,square,2\n"
    (room.out / "decisions.csv").write_text(rows, "utf-8")
    assert room.grade()["ann.ipynb"]["score"] == "4"
    rearrange(room, SQUARE, ADD_ONE)
    assert "Question 1 does not count" in coursekit("grade", room.out)
    assert marks(table(room.out / "grades.csv")[0]) == ["3", "0", "1", "2"]
    rearrange(room, ADD_ONE, DOUBLE, SQUARE)
    assert room.grade()["ann.ipynb"]["score"] == "4"


def test_a_solved_notebook_is_not_handed_out_with_other_numbers(room):
    hand_out(room)
    rearrange(room, DOUBLE, SQUARE)
    with pytest.raises(CoursekitError, match=r"Put it back.*delete .*quiz\.draws\.json"):
        hand_out(room)


def test_a_quiz_follows_the_key(room):
    (room.folder / "quiz.ipynb").unlink()
    room.key.write_text(room.key.read_text("utf-8").replace('given={"x": x}', "shown=[f'{x}']"))
    hand_out(room)
    rearrange(room, ADD_ONE, SQUARE)
    said = coursekit("export", room.key, "--to", "moodle", "--out", room.out, "--copies", 1)
    assert "The quiz has question 1, for 1 mark." in said and "Withdrawn" not in said


def test_the_order_of_release_0_2_is_not_relied_on(room):
    hand_out(room)
    path = room.folder / "quiz.draws.json"
    draws = json.loads(path.read_bytes())
    older = {name: draws[name] | {"edition": ""} for name in sorted(draws)}
    path.write_text(json.dumps(older), "utf-8")
    assert not load_set(room.key).is_rearranged


def test_a_question_that_is_put_back_is_held_for_those_who_never_had_it(room):
    (room.folder / "quiz.ipynb").unlink()
    hand_out(room)
    room.hand_in("ann.ipynb", room.solved("ann", {1: {"twice": None}}))
    told = room.solved("cat", {1: {"twice": None}})
    ask = next(cell for cell in told.cells if "sheet.ask(1)" in cell.source)
    ask.outputs = [v4.new_output("display_data", {"text/plain": NOTICE})]
    room.hand_in("cat.ipynb", told)
    rearrange(room, ADD_ONE, SQUARE)
    hand_out(room)
    room.hand_in("bob.ipynb", room.solved("bob"))
    rearrange(room, DOUBLE, ADD_ONE, SQUARE)
    rows = room.grade()
    assert marks(rows["ann.ipynb"]) == ["4", "0", "1", "3"]
    assert marks(rows["bob.ipynb"]) == marks(rows["cat.ipynb"]) == ["", "", "1", "3"]
