"""A right answer in any reasonable form is right, and a useless one gets a helpful line."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from coursekit.exercises import Choice, Draw, Function, Label, Number, Problem
from coursekit.exercises import mistakes as common
from tests.exercises.helpers import verdicts

SHARES = [0.25, 0.6, 0.15]
LABELLED = pd.Series(SHARES, [1, 2, 7])
ONE = Number("x", "", 0.25)
THREE = Number("x", "", SHARES, labels=[1, 2, 7])
TABLE = Number("x", "", [[1, 2], [3, 4]], places=0, labels="ab", columns="cd")
TYPE = Label("x", "", 2, among=[1, 2, 7])
SIGMOID = Function(
    "x", "", lambda z: (1 + np.tanh(z / 2)) / 2, trials=[(0.5,), (-2.0,)], extremes=[(1000.0,)]
)
CHOICE = Choice("x", "", "Yes.", wrong={"No.": "It is.", "Maybe.": "It is certain."})
CHOICE.shuffle(Draw("fixed"))
LETTER = {text: letter for letter, text in CHOICE.options.items()}
ENDLESS = []
ENDLESS.append(ENDLESS)


def judged(part, value):
    return verdicts(Problem(parts=[part], hints=[], working=[]), x=value)["x"]


def cases(*groups):
    return [(part, value) for part, values in groups for value in values]


@pytest.mark.parametrize(
    ("part", "value"),
    cases(
        (ONE, [0.25, 0.251, np.float32(0.25), np.array(0.25), [0.25], "0.25", " .25"]),
        (ONE, [Fraction(1, 4), Decimal("0.25"), pd.Series([0.25]), pd.DataFrame([[0.25]])]),
        (Number("x", "", -0.25), ["−0.25"]),
        (THREE, [SHARES, tuple(SHARES), np.array([SHARES]), np.array([SHARES]).T]),
        (THREE, [pd.Series(SHARES), LABELLED, LABELLED[::-1], LABELLED.astype("Float64")]),
        (THREE, [LABELLED[::-1].to_frame(), LABELLED[::-1].to_frame().T]),
        (THREE, [{"7": 0.15, 2.0: 0.6, 1: 0.25}, LABELLED.to_dict().values()]),
        (THREE, [[np.array([0.25]), 0.6, pd.Series([0.15])]]),
        (TABLE, [[[1, 2], [3, 4]], pd.DataFrame([[4, 3], [2, 1]], ["b", "a"], ["d", "c"])]),
        (Number("x", "", 4.18e-8, digits=2), [4.2e-8]),
        (Number("x", "", -np.inf), [-math.inf]),
        (TYPE, [2, 2.0, "2", " Type 2", np.int8(2), [2], pd.Series([2], dtype="category")]),
        (CHOICE, [LETTER["Yes."], f" ({LETTER['Yes.'].upper()}) ", "yes"]),
        (SIGMOID, [lambda z: 1 / (1 + math.exp(-z)), lambda z: [1 / (1 + np.exp(-z))]]),
    ),
)
def test_right(part, value):
    assert judged(part, value).status == "right"


@pytest.mark.parametrize("part", [ONE, THREE, TABLE, TYPE, CHOICE, SIGMOID])
@pytest.mark.parametrize("value", [None, ..., "", "  "])
def test_blank(part, value):
    assert judged(part, value).status == "blank"


@pytest.mark.parametrize("part", [ONE, THREE, TABLE, TYPE, CHOICE, SIGMOID])
@pytest.mark.parametrize(
    "value",
    [np.nan, pd.NA, "words", [], {}, 1j, object(), 10**400, np.zeros(10**5), ENDLESS, [1, [2, 3]]],
    ids=lambda value: type(value).__name__,
)
def test_nonsense_earns_nothing(part, value):
    assert judged(part, value).status == "unreadable"


@pytest.mark.parametrize(
    ("part", "value", "advice"),
    [
        (ONE, np.nan, "NaN"),
        (ONE, SHARES, "needs one number; you gave 3 numbers"),
        (ONE, LABELLED.sum, "brackets"),
        (ONE, (0, 25), "decimal point"),
        (THREE, 0.25, "needs 3 numbers; you gave one number"),
        (THREE, [0.25, ..., 0.15], "still blank"),
        (THREE, [0.25, 0.6, 0.5], "Look again at 7"),
        (THREE, pd.Series(SHARES, [7, 2, 1]), "order"),
        (TABLE, [1, 2, 3, 4], "a 2 × 2 table"),
        (TYPE, 3, "one of 1, 2 and 7"),
        (CHOICE, ["a", "b", "c"], "one letter"),
        (CHOICE, LETTER["Maybe."], "It is certain."),
        (SIGMOID, 0.5, "the function itself"),
        (SIGMOID, lambda z: 1 / 0, "Tried `x(0.5)`. It raised ZeroDivisionError"),
        (SIGMOID, lambda: 0.5, "TypeError"),
        (SIGMOID, lambda z: exit(), "SystemExit"),
        (SIGMOID, lambda z: [z, z], "should return one number"),
        (SIGMOID, lambda z: 0.6 if z > 0 else None, "`return`"),
        (SIGMOID, lambda z: None, "`return`"),
        (SIGMOID, lambda z: 0.5, "`x(0.5)` should give 0.622459, but yours gives 0.5."),
        (Number("x", "", 4.18e-8, digits=2), 0, "significant figures"),
    ],
)
def test_the_line_says_what_is_wrong(part, value, advice):
    verdict = judged(part, value)
    assert verdict.score == 0 and advice in verdict.message


@pytest.mark.parametrize(
    ("part", "value", "mistake"),
    [
        (ONE, 25, common.PERCENTAGE),
        (ONE, -0.25, common.WRONG_SIGN),
        (ONE, 0.254, common.ROUNDED_EARLY),
        (Number("x", "", 0.8764), 0.9, common.ROUNDED_EARLY),
        (THREE, sorted(SHARES), common.WRONG_ORDER),
        (SIGMOID, lambda z: np.exp(z) / (1 + np.exp(z)), common.OVERFLOW),
        (SIGMOID, lambda z: math.exp(z) / (1 + math.exp(z)), common.OVERFLOW),
    ],
)
def test_mistakes_that_any_question_recognises(part, value, mistake):
    verdict = judged(part, value)
    assert (verdict.score, verdict.mistake.name) == (0, mistake.name)


def test_a_function_that_changes_its_argument_spoils_nothing():
    def doubled(values):
        values *= 2.0
        return values

    part = Function("x", "", lambda values: 2 * values, trials=[([1.0, 2.0],)])
    assert [judged(part, doubled).status for _ in range(2)] == ["right", "right"]
