"""Follow-through, and diagnoses of the slips that students really make."""

import re
from pathlib import Path

import numpy as np
import pytest

import coursekit as ck
from coursekit.exercises import mistakes
from coursekit.exercises.sets import load_set, shipped_sets
from tests.exercises.helpers import verdicts


def problem_and_numbers(name, number):
    problem = load_set(name).problem(number, "ab1234")
    return problem, {name: np.array(value) for name, value in problem.prompt.given.items()}


def statuses(problem, **answers):
    return [verdict.status for verdict in verdicts(problem, **answers).values()]


def test_an_early_slip_costs_its_marks_once():
    problem, _ = problem_and_numbers("02-softmax", 1)
    carried = {"odds": [3, 4], "probabilities": [0.125, 0.375, 0.5]}
    assert statuses(problem, **carried, total=8) == ["wrong", "followed", "followed"]
    assert statuses(problem, **carried) == ["wrong", "blank", "followed"]


def test_a_second_slip_is_charged_and_named_too():
    problem, _ = problem_and_numbers("02-softmax", 1)
    total = verdicts(problem, odds=[3, 4], total=7)["total"]
    assert total.score == 0 and "baseline" in total.mistake.name


def test_a_right_answer_after_a_slip_is_right():
    problem, _ = problem_and_numbers("02-softmax", 1)
    assert statuses(problem, **problem.answers | {"odds": [3, 4]}) == ["wrong", "right", "right"]


def test_nothing_follows_from_a_blank():
    problem, _ = problem_and_numbers("02-softmax", 1)
    assert statuses(problem, total=8) == ["blank", "wrong", "blank"]


@pytest.mark.parametrize("name", shipped_sets())
@pytest.mark.parametrize("wild", [0, -1, 1e300, np.inf])
def test_no_answer_upsets_the_later_parts(name, wild):
    questions = load_set(name)
    for question in questions.questions:
        problem = question.variant(0)
        for part in problem.parts[:-1]:
            spoilt = np.full(np.shape(problem.answers[part.name]), wild)
            marked = verdicts(problem, **problem.answers | {part.name: spoilt})
            others = [each for each in problem.parts if each is not part]
            best = {each.name: "recorded" if each.by_hand else "right" for each in others}
            assert {name: marked[name].status for name in best} == best


def test_a_cumulative_probability_is_named_as_one():
    problem, given = problem_and_numbers("06-cumulative-logits", 2)
    j = given["j"]
    verdict = verdicts(problem, exactly=given["cumulative"][j])["exactly"]
    assert verdict.message == f"That is P(Y ≤ {j}); now subtract P(Y ≤ {j - 1})."


def test_the_unrounded_coefficients_are_as_good_as_the_printed_ones():
    fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
    question = load_set("02-softmax").questions[3]
    for problem in map(question.variant, range(200)):
        logits = fit.coef @ [1, *problem.prompt.given["x"]]
        answers = {"logits": logits, "probabilities": ck.softmax_from_logits(logits)}
        assert statuses(problem, **answers)[:2] == ["right", "right"]


def test_the_file_read_by_eye_is_read_the_same_by_the_library(tmp_path):
    for problem in map(load_set("12-your-own-data").questions[1].variant, range(20)):
        (tmp_path / "pain.csv").write_text("\n".join(problem.given["lines"]), encoding="utf-8")
        table = ck.data.read(tmp_path / "pain.csv")
        rows = [len(table[["pain", "dose"]].dropna()), len(table.dropna())]
        assert statuses(problem, categories=table["pain"].nunique(), rows=rows) == ["right"] * 2


def test_every_mistake_in_the_catalogue_is_met_in_some_question():
    # The tests of the sets then check that each is diagnosed, in every variant that lists it.
    modules = Path(mistakes.__file__).parent.glob("[a-z]*.py")
    code = "".join(module.read_text(encoding="utf-8") for module in modules)
    catalogue = re.findall(r'= Mistake\(\s*"(.+?)",', code)
    met = {
        title
        for name in shipped_sets()
        for question in load_set(name).questions
        for variant in range(6)
        for _, mistake, _ in question.variant(variant).mistaken()
        for title in mistake.title.split("; or ")
    }
    assert len(set(catalogue)) == len(catalogue) >= 25
    assert set(catalogue) <= met
