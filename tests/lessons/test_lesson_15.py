"""Lesson 15's claims hold against their rivals, and its explorers agree with the library."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit.course.files import read_notebook
from coursekit.explorers.voters.interaction import logits
from coursekit.explorers.voters.near_twin import with_twin
from tests.lessons.attempts import judge
from tests.lessons.course import ROOT, tasks_in

VOTERS = ck.data.voters()
VIEWS = np.arange(1, 8)


@cache
def fit(terms):
    return ck.multinomial(f"party ~ {terms}", VOTERS)


def p_value(reduced, full):
    return ck.lrt(fit(reduced), fit(full)).p_value


def limit(terms, pi, size=1000, **columns):
    """The fit to a table of expected counts, which has no sampling noise."""
    names = list("abcd"[: pi.shape[1]])
    table = pd.DataFrame(pi * np.reshape(size, (-1, 1)), columns=names).assign(**columns)
    return ck.multinomial(f"cbind({', '.join(names)}) ~ {terms}", table, fractional=True)


@pytest.mark.parametrize(
    ("terms", "deviance"),
    [
        ("views + degree", 1647.85105),
        ("views * degree", 1633.92111),
        ("views + I(views^2) + degree", 1644.49698),
    ],
)
def test_the_deviances(terms, deviance):
    assert fit(terms).deviance == pytest.approx(deviance, abs=1e-5)


def test_the_groups_differ_in_the_directions_that_the_lesson_gives():
    no, yes = VOTERS.groupby("degree")[["income", "views"]].mean().to_numpy()
    assert yes[0] > no[0] and yes[1] < no[1]
    for other in ("income", "views"):
        assert fit(f"{other} + degree").coef.loc["Republican", other] > 0


@pytest.mark.parametrize("terms", ["views + degree", "views * degree", "ns(views, 3) * degree"])
def test_most_of_the_change_is_non_collapsibility_whichever_model_standardises(terms):
    no, yes = (fit(terms).probabilities(VOTERS.assign(degree=d)).mean() for d in ("no", "yes"))
    standardised = np.log(yes / no)["Republican"] - np.log(yes / no)["Democrat"]
    crude, conditional = (
        fit(each).coef.loc["Republican", "degree[yes]"] for each in ("degree", "views + degree")
    )
    assert crude < standardised < (crude + conditional) / 2


def test_centring_changes_the_fit_only_if_a_main_effect_is_dropped():
    assert fit("I(views - 4) * degree").deviance == pytest.approx(fit("views * degree").deviance)
    centred = fit("I(views - 4) + I(views - 4):degree")
    assert abs(centred.deviance - fit("views + views:degree").deviance) > 1


def test_the_interaction_survives_curves_and_other_predictors():
    assert p_value("ns(views, 3) + degree", "ns(views, 3) * degree") < 0.05
    for income in ("income", "income + I(income^2)", "ns(income, 3)"):
        assert p_value(f"views + degree + {income}", f"views * degree + {income}") < 0.01


def test_the_verdict_on_the_straight_lines_turns_on_the_number_of_groups():
    test = ck.goodness_of_fit(fit("views * degree"))
    finer = ck.goodness_of_fit(fit("views * degree"), groups=11)
    assert finer.grouped.p_value < 0.05 < test.grouped.p_value


def test_a_missing_curve_can_look_like_an_interaction():
    x, d = np.r_[1:6, 3:8], np.repeat([0, 1], 5)
    pi = ck.softmax_from_logits(0.1 * x[:, None] ** 2 - 2)
    assert limit("x * d", pi, x=x, d=d).coef.loc["b", "x:d"] > 0.2
    assert limit("x * d + I(x^2)", pi, x=x, d=d).coef.loc["b", "x:d"] == pytest.approx(0, abs=1e-6)


def test_the_interaction_explorer_at_1_is_the_fit():
    for d, degree in enumerate(["no", "yes"]):
        drawn = logits(fit("I(views - 4) * degree").coef.to_numpy(), 1, VIEWS, d)
        fitted = fit("views * degree").logits({"views": VIEWS, "degree": degree})
        np.testing.assert_allclose(drawn, fitted, atol=1e-6)


def test_what_to_notice_about_the_two_scales():
    def compared(strength):
        coef = fit("I(views - 4) * degree").coef.to_numpy()
        no, yes = (logits(coef, strength, VIEWS, d) for d in (0, 1))
        return (yes - no)[:, 1], (ck.softmax_from_logits(yes) - ck.softmax_from_logits(no))[:, 2]

    parallel, differences = compared(0)
    assert np.ptp(parallel) < 1e-12
    assert differences[0] < 0.01 and VIEWS[differences.argmax()] == 5
    turned, differences = compared(1)
    assert turned[3] == pytest.approx(parallel[3])
    assert turned[6] > turned[5] and differences[6] < differences[5]


def test_a_parabola_turns_where_the_true_curve_is_only_level():
    x = np.arange(1, 25)
    pi = ck.softmax_from_logits(0.15 * np.maximum(x[:, None] - 15, 0) - 1)
    square = limit("x + I(x^2)", pi, x=x)
    _, b_1, b_2 = square.coef.loc["b"]
    assert b_2 > 0 and 5 < -b_1 / (2 * b_2) < 12
    fall = [-np.diff(f.logits({"x": [1, 8]})["b"])[0] for f in (square, limit("ns(x, 4)", pi, x=x))]
    assert abs(fall[1]) < fall[0] / 2


def test_the_spline_has_its_knots_and_its_straight_ends_and_only_a_slight_fall():
    spline = fit("ns(income, 3)")
    assert spline.deviance == pytest.approx(fit("ns(income, knots=c(15, 20))").deviance)
    assert np.abs(np.diff(spline.logits({"income": [24, 26, 28]}), 2, axis=0)).max() < 1e-9

    def fall(model):
        return -np.diff(model.logits({"income": [1, 9]})["Independent"])

    assert 0 < fall(spline)[0] < min(0.6 * fall(fit("income + I(income^2)"))[0], 0.3)
    assert fall(spline)[0] < 1.96 * spline.delta_se(fall)[0]
    assert fit("ns(income, 8)").aic > fit("income").aic


def test_the_twin_explorer_runs_from_iia_to_an_even_split():
    eta = np.array([-0.4, 0.3])
    pi = ck.softmax_from_logits(eta)
    np.testing.assert_allclose(with_twin(pi, 0), ck.softmax_from_logits([*eta, eta[0]]))
    np.testing.assert_allclose(with_twin(pi, 1), [pi[0], pi[1] / 2, pi[2], pi[1] / 2])


def test_iia_keeps_each_persons_odds_but_not_the_populations():
    before = np.array([[0.1, 0.8, 0.1], [0.8, 0.1, 0.1]])
    after = np.array([with_twin(pi, 0) for pi in before])
    np.testing.assert_allclose(after[:, 1] / after[:, 0], before[:, 1] / before[:, 0])
    assert after[:, 1].sum() / after[:, 0].sum() < 0.8  # it was 1


@pytest.mark.parametrize("similarity", [0.5, 1])
def test_a_model_fitted_to_twins_is_exact_and_keeps_the_slopes(similarity):
    three = fit("views")
    pi = np.array([with_twin(p, similarity) for p in three.probabilities({"views": VIEWS}).values])
    four = limit("views", pi, views=VIEWS)
    np.testing.assert_allclose(four.probabilities(), pi, atol=1e-7)
    expected = three.coef.to_numpy()[[0, 1, 0]] - similarity * np.log(2) * np.outer(
        [1, 0, 1], [1, 0]
    )
    np.testing.assert_allclose(four.coef, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("task", "right", "slip"),
    [
        (0, "np.sum(mix * pi_", "np.mean(pi_"),
        (0, "odds_1 / odds_0", "overall_1 / overall_0"),
        (2, " + 2 * x * V[0, 1]", ""),
        (2, "x**2", "x"),
        (2, "+ 2 * x", "- 2 * x"),
        (2, "np.sqrt", ""),
        (2, "x * b[1]", "b[1]"),
    ],
)
def test_a_usual_slip_fails_its_task(task, right, slip, capsys):
    notebook = read_notebook(ROOT / "notebooks" / "15-interactions-and-curves.ipynb")
    at, solution = list(tasks_in(notebook).items())[task]
    names = {"ck": ck, "np": np, "pd": pd, "voters": VOTERS, "interacting": fit("views * degree")}
    exec(notebook.cells[at - 2].source, names)
    for source, verdict in [(solution, "Right"), (solution.replace(right, slip), "Not yet")]:
        exec(f"{source}\n{notebook.cells[at].source.splitlines()[-1]}", names)
        assert capsys.readouterr().out.startswith(verdict)


def test_degrees_are_commonest_in_middle_life():
    ages = pd.cut(VOTERS["age"], [18, 24, 60, 99])
    young, middle, old = (VOTERS["degree"] == "yes").groupby(ages, observed=True).mean()
    assert middle > max(young, old) + 0.1
    curvature = ck.curvature(ck.logistic("degree ~ age + views", VOTERS))["p_value"]
    assert curvature["age"] < 0.001 < 0.05 < curvature["views"]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("graduates.refit(['age', 'I(age^2)', 'views'])", "Right"),
        ("graduates.refit(['ns(age, 3)', 'views'])", "Right"),
        ("graduates.refit(['age', 'ns(views, 3)'])", "still misses"),
        ("graduates.refit(['log(age)', 'views'])", "still misses"),
        ("graduates.refit(['ns(age, 3)'])", "only predictors"),
        ("graduates.refit(['ns(age, 12)', 'views'])", "follow the noise"),
    ],
)
def test_the_task_of_judgement_goes_by_what_the_fit_does(answer, said, capsys):
    names = {"ck": ck, "np": np, "voters": VOTERS}
    judge("15", answer, names)
    assert said in capsys.readouterr().out.splitlines()[-1]
