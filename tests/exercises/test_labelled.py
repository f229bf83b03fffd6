"""An answer with labels is matched by them, and an impossible one earns no follow-through."""

import pandas as pd
import pytest

from coursekit.exercises import Label, Number, Problem
from coursekit.exercises.feedback import prompt_page
from coursekit.exercises.marking import mark
from coursekit.exercises.saved.records import Record
from tests.exercises.helpers import verdicts

SHARES = Number("x", "", [0.37, 0.165], labels=["car", "blue bus"])
SLOPES = pd.Series({"Intercept": -1.0, "age": 0.5, "dose": 2.0})
TABLE = pd.DataFrame([[1.0, 2.0], [3.0, 4.0]], ["low", "high"], ["men", "women"])


def judged(part, value):
    return verdicts(Problem(parts=[part]), x=value)["x"]


@pytest.mark.parametrize(
    ("part", "value", "status"),
    [
        (SHARES, {"blue bus": 0.165, "car": 0.37}, "right"),
        (SHARES, {"blue bus": 0.37, "car": 0.165}, "wrong"),
        (SHARES, {"P(the blue bus)": 0.165, "P(car)": 0.37}, "right"),
        (SHARES, pd.Series([0.37, 0.165]), "right"),
        (Number("x", "", SLOPES), SLOPES[::-1], "right"),
        (Number("x", "", lambda: SLOPES), SLOPES[::-1].to_dict(), "right"),
        (Number("x", "", SLOPES), SLOPES.set_axis(SLOPES.index[::-1]), "wrong"),
        (Number("x", "", SLOPES.to_frame().T), SLOPES[::-1], "right"),
        (Number("x", "", TABLE), TABLE.iloc[::-1, ::-1], "right"),
        (Number("x", "The car's and the bus's.", [1, 2]), {"car": 1, "bus": 2}, "right"),
    ],
)
def test_labels_say_which_number_is_which(part, value, status):
    assert judged(part, value).status == status


@pytest.mark.parametrize(
    ("part", "value"),
    [
        (SHARES, {"auto": 0.37, "coach": 0.165}),
        (SHARES, {"car": 0.37, "car or blue bus": 0.165}),
        (Number("x", "", TABLE), TABLE.T),
        (Number("x", "The car's and the bus's.", [1, 2]), {"bus": 1, "car": 2}),
        (Number("x", "The car's and the bus's.", [1, 2]), {"bus": 2, "car": 1}),
        (Number("x", "Both shares.", [1, 2]), {"bus": 2, "car": 1}),
    ],
)
def test_labels_that_fit_nothing_are_asked_about_and_held(part, value):
    verdict = judged(part, value)
    assert verdict.status == "unreadable" and verdict.doubt and "labels" in verdict.message


def test_an_answer_is_shown_with_its_labels():
    assert judged(SHARES, {"blue bus": 0.37, "car": 0.165}).answer == "{blue bus: 0.37, car: 0.165}"


def test_an_earlier_release_read_them_by_position_and_the_mark_stays():
    problem = Problem(parts=[SHARES])
    saved = {"labels": ["auto", "coach"], "values": [0.37, 0.165]}
    record = Record("set", "id", 1, problem.prompt.numbers, {"x": saved})
    assert mark(1, problem, record).score == 1


CHAIN = Problem(
    parts=[
        Number("below", "", 0.3, between=(0, 1)),
        Number("middle", "", lambda below: 0.32 - below, between=(0, 1)),
        Label(
            "size", "", lambda middle: "big" if middle > 0.1 else "small", among=["big", "small"]
        ),
    ]
)


def test_an_impossible_value_earns_no_follow_through():
    verdict = verdicts(CHAIN, below=0.705, middle=-0.385)["middle"]
    assert verdict.score == 0 and "cannot be below 0" in verdict.message
    assert verdicts(CHAIN, below=0.1, middle=0.22)["middle"].status == "followed"


@pytest.mark.parametrize("given", [{"middle": 9.49}, {"below": -9}])
def test_nor_does_what_follows_from_one(given):
    verdict = verdicts(CHAIN, **given, size="big")["size"]
    assert verdict.score == 0 and f"`{next(iter(given))}`, but that cannot be" in verdict.message


def test_what_may_follow_from_an_unread_answer_is_held_with_it():
    found = verdicts(CHAIN, below="about 0.1", middle=0.22)
    assert found["below"].doubt and found["middle"].doubt


def test_follow_through_that_an_earlier_release_gave_is_not_taken_back():
    record = Record("set", "id", 1, CHAIN.prompt.numbers, {"below": 0.705, "middle": -0.385})
    assert mark(1, CHAIN, record).verdicts[1].status == "followed"


def test_the_labels_that_a_series_brings_are_told_with_their_order():
    told = repr(prompt_page(1, Problem(parts=[Number("x", "Slopes.", SLOPES)]).prompt))
    assert "in the order 'Intercept', 'age' and 'dose', 3 decimals" in told
