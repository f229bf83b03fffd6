"""What a student is told about a coding task."""

import numpy as np
import pandas as pd
import pytest

import coursekit as ck


def told(capsys, function, like=ck.softmax_from_logits, on=([0.0, 1.0], [-2, 0.5, 3])):
    ck.check(function, like=like, on=list(on))
    return " ".join(capsys.readouterr().out.split())


def softmax(logits):
    odds = np.append(1, np.exp(logits))
    return odds / odds.sum()


def unfilled(logits):
    odds = ...
    return odds / odds.sum()


def unfilled_pair(logits):
    return ..., ...


def no_return(logits):
    softmax(logits)


def spoils(logits):
    logits *= 0
    return softmax(logits)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (softmax, "Right"),
        (lambda x: list(softmax(x)), "Right"),
        (lambda x: pd.Series(softmax(x)), "Right"),
        (lambda x: softmax(x)[..., np.newaxis], "Right"),
        (unfilled, "To do"),
        (unfilled_pair, "To do"),
        (lambda x: [... for _ in x], "To do"),
        (no_return, "Does it end with `return`?"),
        (lambda x: "softmax", "should give numbers"),
        (lambda x: x / len(3), "TypeError: object of type 'int' has no len()"),
        (lambda x: softmax(x)[1:], "It has 2 numbers, and needs 3."),
        (lambda x: softmax(x)[::-1], "reverse order"),
        (lambda x: np.log(softmax(x)), "the log of the answer"),
        (lambda x: softmax(x).round(3), "rounded"),
        (lambda x: softmax(x) * np.nan, "not a number"),
        (lambda x: x ^ 2, "a power is written **"),
        (lambda x: softmax([0.0, 1.0]), "([-2. , 0.5, 3. ]) gave"),
        (spoils, "Not yet. spoils([0., 1.])"),
        (0.5, "the function itself"),
    ],
)
def test_what_is_said(function, words, capsys):
    assert words in told(capsys, function)


def test_a_tiny_answer_is_not_matched_by_another(capsys):
    assert "Not yet" in told(capsys, lambda a, b: a / b, lambda a, b: 2 * a / b, [(1, 1e10)])
    assert "Right" in told(capsys, lambda a: a - 0.1 - 0.2, lambda a: 0.0, [0.3])


def test_a_fault_in_the_lesson_is_not_blamed_on_the_student():
    with pytest.raises(ZeroDivisionError):
        ck.check(softmax, like=lambda x: 1 / 0, on=[1])
    with pytest.raises(ck.CoursekitError, match="list of cases"):
        ck.check(softmax, like=softmax, on=[])


def test_a_likeness_in_one_case_alone_is_not_a_clue(capsys):
    assert "Yours" not in told(capsys, lambda p: 0.8, lambda p: p, [0.2, 0.3])
    assert "1 minus" in told(capsys, lambda p: 1 - p, lambda p: p, [0.2, 0.3])


@pytest.mark.parametrize("wrap", [tuple, list])
def test_several_results_of_different_shapes_are_no_crash(capsys, wrap):
    said = told(capsys, lambda x: wrap([np.ones(2), np.eye(2)]))
    assert "Return only the one" in said or "should give numbers" in said


def test_an_error_in_numpy_comes_with_the_students_line(capsys):
    def mine(x):
        return np.linalg.solve(np.eye(5), x)

    line = mine.__code__.co_firstlineno + 1
    assert f"on line {line}: return np.linalg.solve" in told(capsys, mine)


def test_a_matrix_is_shown_row_under_row(capsys):
    ck.check(lambda x: np.eye(2), like=lambda x: 2 * np.eye(2), on=[1])
    assert "  gave      [[1., 0.],\n             [0., 1.]]" in capsys.readouterr().out


GOALS = {
    "It has lost Mg.": lambda fit: "Mg" in fit.coef.columns,
    "Some estimates are infinite.": lambda fit: np.isfinite(fit.coef).all(axis=None),
}


@pytest.mark.parametrize(
    ("mended", "words"),
    [
        (lambda: ck.multinomial("Type ~ Al + Mg", ck.data.glass()), "Right"),
        (lambda: ck.multinomial("Type ~ .", ck.data.glass()), "Not yet. Some estimates"),
        (lambda: ck.multinomial("Type ~ Al", ck.data.glass()), "Not yet. It has lost Mg."),
        (lambda: ck.multinomial("Type ~ Mgg", ck.data.glass()), "Did you mean 'Mg'?"),
        (lambda: ck.multinomial(..., ck.data.glass()), "To do"),
        (lambda: "Type ~ Mg", "not what the task asks for"),
    ],
)
def test_a_task_of_judgement_is_checked_by_what_its_fit_does(capsys, mended, words):
    ck.check(mended, that=GOALS)
    assert words in capsys.readouterr().out


@pytest.mark.parametrize(("code", "advice"), [("e ^ x", "np.exp(x)"), ("ln(x)", "np.log")])
def test_a_name_from_the_calculator_is_given_in_python(capsys, code, advice):
    attempt = eval(f"lambda x: {code}", {})
    assert f"In Python, write {advice}" in told(capsys, attempt, like=np.exp, on=[1.0])
