"""A student's numbers. The values pinned here must hold in every release."""

from collections import Counter

import numpy as np
import pytest

from coursekit import CoursekitError
from coursekit.exercises import Choice, Draw, Mistake, Number, Problem, question
from coursekit.exercises.saved.draw import VARIANTS, normal_id, variant_of
from coursekit.exercises.sets import load_set

IDS = [f"s{number:06}" for number in range(1, 601)]


def test_the_stream_never_changes():
    draw = Draw("pinned")
    drawn = [draw.integer(1, 1000), draw.number(-2, 2), draw.sample("abcde", 3)]
    assert drawn == [929, 0.67, ["e", "c", "a"]]


def test_an_id_always_gets_the_same_variant():
    variants = [variant_of(student, "set/q") for student in ("", "ab1234", "zoë", 20260042)]
    assert variants == [22, 41, 39, 147]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" AB1234\n", "ab1234"),
        ("ａｂ１２３４", "ab1234"),
        (20260042, "20260042"),
        (np.int64(7), "7"),
        (7.0, "7"),
        ("Zoe\u0308  Li", "zoë li"),
        (None, ""),
        (..., ""),
    ],
)
def test_an_id_has_one_spelling(typed, meant):
    assert normal_id(typed) == meant


def test_leading_zeros_change_no_numbers():
    assert variant_of("00123", "set/q") == variant_of(123, "set/q")


def test_no_two_of_600_students_share_a_set():
    seeds = [q.seed for q in load_set("02-softmax").questions]
    sheets = {tuple(variant_of(student, seed) for seed in seeds) for student in IDS}
    assert len(sheets) == len(IDS)
    assert len({sheet[0] for sheet in sheets}) > 0.9 * VARIANTS


def asking(make_part):
    pose = question("A title")(lambda draw: Problem(parts=[make_part(draw)], hints=[], working=[]))
    pose.seed = "set/q"
    return pose


def test_the_right_option_is_as_often_under_each_letter():
    choice = asking(lambda draw: Choice("x", "", "yes", wrong={"no": "…", "maybe": "…"}))
    letters = Counter(choice.variant(v).answers["x"] for v in range(3000))
    assert [letters[letter] / 3000 for letter in "abc"] == pytest.approx([1 / 3] * 3, abs=0.03)


def test_numbers_on_which_a_mistake_would_pass_are_never_set():
    def square(draw):
        x = draw.integer(0, 3)
        return Number("x", "", x * x, mistakes={Mistake("Doubled", "…"): 2 * x})

    squares = asking(square)
    assert {squares.variant(v).answers["x"] for v in range(VARIANTS)} == {1, 9}


@pytest.mark.parametrize(
    ("make_part", "cause"),
    [
        (lambda draw: Number("x", "", 1, mistakes={Mistake("Same", "…"): 1.001}), "“Same” gives"),
        (lambda draw: Number("x", "", np.nan), "NaN"),
        (lambda draw: draw.require(False), "never satisfied"),
        (lambda draw: Number("my x", "", 1), "fit for a Python variable"),
        (lambda draw: Number("lambda", "", 1), "fit for a Python variable"),
        (lambda draw: Number("x", "", 1, marks=draw.integer(1, 9)), "same parts and marks"),
        (lambda draw: Number("x", "", lambda y: y), "KeyError"),
        (lambda draw: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_question_is_refused_with_the_cause(make_part, cause):
    faulty = asking(make_part)
    with pytest.raises(CoursekitError, match=cause):
        faulty.draws()
