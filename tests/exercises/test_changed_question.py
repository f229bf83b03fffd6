"""Work is marked only against the question that its student saw."""

import json

import nbformat
import pytest
from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.exercises.marking import mark_set
from coursekit.exercises.saved.notebook import read_saved
from coursekit.exercises.sets import load_set
from tests.exercises.helpers import tagged
from tests.exercises.solved_copy import solved_copy

KEY = """
from coursekit.exercises import Choice, Number, Problem, question

@question("A slope")
def slope(draw):
    x, z = draw.number(1, 2), draw.number(3, 4)
    return Problem(
        given={"x": x, "z": z},
        shown=[f"The odds rise by {x} with x, and by {z} with z."],
        parts=[
            Number("slope", "Give a seventh of the rise for x.", x / 7, places=2, marks=3),
            Choice("sign", "Which is true?", "It rises", wrong={"It falls": "No."}),
        ],
    )
"""
OTHER_ANSWER = ("x / 7", "z / 7")
OTHER_WORDS = ("rise for x", "rise for z")
REWORDED = ("Give a seventh", "Work out one seventh")
OTHER_OPTION = ('"It rises", wrong={"It falls"', '"It falls", wrong={"It rises"')


class Homework:
    def __init__(self, folder):
        self.key, self.out = folder / "hw.key.py", folder / "out"
        self.key.write_text(KEY, encoding="utf-8")
        self.hand_out()

    def edit(self, *edits):
        code = self.key.read_text(encoding="utf-8")
        for old, new in edits:
            assert old in code
            code = code.replace(old, new)
        self.key.write_text(code, encoding="utf-8")

    def hand_out(self):
        arguments = ["exercises", str(self.key), "--closed", "--out", str(self.out)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).output

    def done(self, **answers):
        return solved_copy(load_set(self.key), "ab1234", {1: answers})

    def marks(self, notebook):
        """Each part's mark, or None if it is held."""
        saved = read_saved(json.loads(nbformat.writes(notebook)))
        (marked,) = mark_set(load_set(self.key), saved.student, saved.records)
        assert all(verdict.doubt for verdict in marked.verdicts if verdict.waiting)
        return [None if verdict.waiting else verdict.score for verdict in marked.verdicts]


@pytest.fixture
def homework(tmp_path):
    return Homework(tmp_path)


@pytest.mark.parametrize("again", [False, True], ids=["kept back", "handed out again"])
@pytest.mark.parametrize(
    ("edits", "marks"),
    [
        ([OTHER_ANSWER, OTHER_WORDS], [None, None]),
        ([OTHER_ANSWER], [None, 1]),
        ([OTHER_OPTION], [3, None]),
    ],
)
def test_an_answer_to_the_question_as_it_was_is_held(homework, edits, marks, again):
    hers = homework.done()
    homework.edit(*edits)
    if again:
        assert "must answer it again" in homework.hand_out()
    assert homework.marks(hers) == marks


def test_so_is_old_code_that_is_only_run_again(homework):
    hers = homework.done()
    old_answer = load_set(homework.key).problem(1, "ab1234").answers["slope"]
    homework.edit(OTHER_ANSWER, OTHER_WORDS)
    homework.hand_out()
    (cell,), (rerun,) = tagged(hers, "answer"), tagged(homework.done(slope=old_answer), "answer")
    cell.outputs = rerun.outputs
    assert homework.marks(hers) == [None, 1]


def test_whoever_starts_from_the_corrected_copy_is_marked(homework):
    homework.edit(OTHER_ANSWER, OTHER_WORDS)
    homework.hand_out()
    assert "must answer it again" not in homework.hand_out()
    assert homework.marks(homework.done()) == [3, 1]
    assert homework.marks(homework.done(slope=9)) == [0, 1]


@pytest.mark.parametrize("edit", [REWORDED, ('"It rises"', '"It goes up"')])
def test_rewording_holds_nobody(homework, edit):
    right, wrong = homework.done(), homework.done(slope=9, sign="It falls")
    homework.edit(edit)
    assert "must answer it again" not in homework.hand_out()
    assert (homework.marks(right), homework.marks(wrong)) == ([3, 1], [0, 0])


def test_without_its_file_of_draws_a_reworded_key_gives_no_lower_mark(homework):
    hers = homework.done()
    homework.edit(OTHER_ANSWER, OTHER_WORDS)
    homework.key.with_name("hw.draws.json").unlink()
    assert homework.marks(hers) == [None, 1]


def test_a_key_whose_answer_was_wrong_can_say_so(homework):
    right = load_set(homework.key).problem(1, "ab1234").given["z"] / 7
    hand_ins = [homework.done(), homework.done(slope=right)]
    homework.edit(OTHER_ANSWER, ('"A slope"', '"A slope", answer_corrected=True'))
    assert list(map(homework.marks, hand_ins)) == [[0, 1], [3, 1]]


def test_an_answer_to_the_places_that_were_asked_for_loses_nothing(homework):
    right = load_set(homework.key).problem(1, "ab1234").answers["slope"]
    hers = homework.done(slope=round(right, 2))
    homework.edit(("places=2", "places=4"))
    assert homework.marks(hers) == [None, 1]
    homework.edit(("places=4", 'places=4, formerly={"places": 2}'))
    assert homework.marks(hers) == [3, 1]
    assert homework.marks(homework.done(slope=round(right, 2))) == [0, 1]


def test_a_part_that_was_added_later_is_held_and_not_a_blank(homework):
    hers = homework.done()
    homework.edit(("parts=[", 'parts=[Number("more", "Double x.", 2 * x),'))
    assert homework.marks(hers)[0] is None
