"""What lesson 16 says of penalties, of scikit-learn and of balancing, beyond what it prints."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression

import coursekit as ck
from coursekit.course.files import read_notebook
from coursekit.explorers.digits.digit_weights import TRAINING, trained
from coursekit.explorers.glass.shrinkage import METHODS, STRENGTHS, path_of
from tests.lessons.course import ROOT, markdown

CELLS = read_notebook(ROOT / "notebooks" / "16-shrinkage.ipynb").cells
GLASS = ck.data.glass()
MEASURED = GLASS.drop(columns="Type")
ADMISSION = "admit ~ gre + gpa + rank"


def penalised(method, strength, data=GLASS, **options):
    return ck.multinomial("Type ~ .", data, method=method, strength=strength, **options)


def run(*phrases, **names):
    """The names after running the lesson's one code cell that holds each phrase."""
    names |= {"np": np, "pd": pd, "ck": ck, "expit": expit, "softmax": softmax, "glass": GLASS}
    for phrase in phrases:
        (cell,) = (each for each in CELLS if each.cell_type == "code" and phrase in each.source)
        exec(cell.source.partition("\nck.check(")[0], names)
    return names


@pytest.fixture(scope="module")
def paths():
    return {method: path_of(GLASS, method) for method in METHODS}


def test_nine_measurements_with_no_penalty_are_separated():
    fit = ck.multinomial("Type ~ .", GLASS)
    assert (fit.n_params, fit.separated) == (20, True)


@pytest.mark.parametrize(("h", "ridge", "lasso"), [(0.2, 1, 1), (0.02, 0.25, 0)])
def test_the_two_slopes_that_are_shrunk_by_hand(h, ridge, lasso):
    for price, answer in [(lambda b: b**2 / 2, ridge), (abs, lasso)]:
        found = minimize_scalar(lambda b, price=price: h * (b - 1.5) ** 2 / 2 + 0.1 * price(b))
        assert found.x == pytest.approx(answer, abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_neither_units_nor_the_baseline_change_a_prediction(method):
    other = penalised(method, 0.02, GLASS.assign(RI=1000 * GLASS["RI"]), baseline=7)
    np.testing.assert_allclose(
        other.probabilities(), penalised(method, 0.02).probabilities(), atol=1e-6
    )


@pytest.mark.parametrize("method", METHODS)
def test_the_training_loss_only_rises_and_the_held_out_loss_has_a_valley(paths, method):
    path, at = paths[method], STRENGTHS.index(0.02)
    assert (np.diff(path.training) > -1e-9).all()
    assert path.training[at] == pytest.approx(ck.log_loss(penalised(method, 0.02)), abs=1e-3)
    assert path.held_out.min() + 0.05 < min(path.held_out[0], path.held_out[-1])


def test_what_the_reader_is_told_to_notice(paths):
    ridge, lasso, at = paths["ridge"], paths["lasso"], STRENGTHS.index(0.02)
    assert ridge.held_out.argmin() == at
    assert abs(ridge.slopes[0]).max() / abs(ridge.slopes[at]).max() == pytest.approx(5, abs=0.5)
    assert (ridge.slopes != 0).all()
    assert (lasso.slopes[-1] == 0).all()
    assert lasso.training[-1] == pytest.approx(ck.log_loss(ck.multinomial("Type ~ 1", GLASS)))


def test_calcium_is_dropped_and_the_oxides_add_up_to_nearly_100():
    assert (penalised("lasso", None).coef["Ca"] == 0).all()
    assert MEASURED.drop(columns="RI").sum(axis=1).between(99, 100.2).all()


def test_the_lasso_keeps_other_predictors_in_other_samples():
    kept = set()
    for remainder in range(5):
        fit = penalised("lasso", 0.015, GLASS[GLASS.index % 5 != remainder])
        kept.add(tuple((fit.coef != 0).any()))
    assert len(kept) >= 2


@pytest.mark.weekly
def test_with_ridge_for_both_other_folds_put_three_measurements_ahead_of_nine():
    nine = penalised("ridge", None)
    three = ck.multinomial("Type ~ Ba + Mg + Al", GLASS, method="ridge")
    gains = [
        ck.cross_validate(nine, seed=seed).log_loss - ck.cross_validate(three, seed=seed).log_loss
        for seed in (1, 2, 3)
    ]
    assert 0 < np.mean(gains) < 0.15


@pytest.mark.parametrize("method", METHODS)
def test_among_correlated_predictors_a_penalty_can_change_a_sign(method):
    plain = ck.multinomial("Type ~ .", GLASS)
    assert plain.coef.loc[2, "Al"] < 0 < penalised(method, 0.02).coef.loc[2, "Al"]


def test_the_task_of_judgement_takes_any_good_strength_and_no_other():
    goals = run("goals = {", ridge=penalised("ridge", 0.02))["goals"].values()
    for strength, is_good in [(None, True), (0.05, True), ([1, 10, 100], False), (1e-6, False)]:
        fit = penalised("ridge", strength)
        assert all(goal(fit) for goal in goals) == is_good, strength


def test_gradient_descent_reaches_the_library_s_fit_unless_its_rate_is_too_large():
    names, fit = run("glass_X = ", "def descend"), penalised("ridge", 0.02)

    def distance(rate, steps):
        theta = names["descend"](names["glass_X"], names["glass_Y"], 0.02, rate, steps)
        return abs(softmax(names["glass_X"] @ theta.T, axis=1) - fit.probabilities()).max(axis=None)

    assert distance(1, 300) < 0.001 < distance(0.1, 300) < 0.2 < distance(5, 1000)
    assert len(fit.steps) - 1 < 10


def test_the_digits_have_no_finite_estimates_without_a_penalty():
    training = ck.data.digits()[:TRAINING]
    fit = ck.multinomial("digit ~ .", training, method="ridge", strength=0.0001)
    assert fit.n_params == 585
    assert ck.accuracy(fit) == 1  # So steeper is always better.


def test_the_weights_as_pictures():
    training = ck.data.digits()[:TRAINING]
    ink = training.drop(columns="digit")
    differences = ((ink - ink.mean()) / ink.std()).fillna(0).groupby(training["digit"]).mean()
    strong, weak = trained(1), trained(0.001)

    def likeness(fit):
        return np.corrcoef(fit.weights.ravel(), differences.to_numpy().ravel())[0, 1]

    assert likeness(weak) < 0.9 < likeness(strong)
    assert (strong.weights[0].reshape(8, 8)[3:5, 3:5] < 0).all()
    assert strong.probabilities.max() < 0.5 < strong.accuracy < weak.accuracy
    assert weak.log_loss < strong.log_loss
    sixth = ck.data.digits()["digit"][TRAINING + 5]
    assert strong.probabilities[5].argmax() != sixth == weak.probabilities[5].argmax()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_network_finds_the_rings_from_any_start_and_so_do_two_squares(seed):
    names = run("rings = ")
    (cell,) = (each for each in CELLS if "passed_back" in each.source)
    exec(cell.source.replace("RandomState(1)", f"RandomState({seed})"), names)
    seen, unseen, with_ones = names["seen"], names["unseen"], names["with_ones"]
    hidden = expit(with_ones(unseen[["x1", "x2"]]) @ names["first"].T)
    right = ((with_ones(hidden) @ names["last"].T).argmax(axis=1) == unseen["ring"]).mean()
    squares = ck.multinomial("ring ~ x1 + x2 + I(x1^2) + I(x2^2)", seen)
    assert ck.accuracy(ck.multinomial("ring ~ x1 + x2", seen), unseen) < 0.5
    assert right > 0.95
    assert ck.accuracy(squares, unseen) == pytest.approx(right, abs=0.03)


def test_the_code_for_scikit_learn_gives_our_ridge():
    (code,) = re.findall(r"(?s)```python\n(from sklearn.*?)```", markdown(CELLS))
    names = {"glass": GLASS}
    exec(code, names)
    ours = penalised("ridge", None).probabilities()
    np.testing.assert_allclose(names["model"].predict_proba(MEASURED), ours, atol=0.002)


def test_scikit_learn_s_default_is_a_ridge_of_one_over_n_that_does_not_standardise():
    standardised = (MEASURED - MEASURED.mean()) / MEASURED.std(ddof=0)
    ours = penalised("ridge", 1 / 175).probabilities().to_numpy()

    def distance(columns):
        model = LogisticRegression(tol=1e-8, solver="newton-cg").fit(columns, GLASS["Type"])
        return abs(model.predict_proba(columns) - ours).max()

    assert distance(standardised) < 1e-5
    assert distance(MEASURED - MEASURED.mean()) > 0.1


def test_balancing_multiplies_the_odds_and_decides_like_a_lower_threshold():
    names = run("count_as")
    plain, balanced = (fit.probabilities()[1] for fit in names["fits"].values())
    admitted = names["applicants"]["admit"]
    np.testing.assert_allclose(*(fit.coef.iloc[1:] for fit in names["fits"].values()), rtol=0.05)
    np.testing.assert_allclose(expit(logit(balanced) - np.log(273 / 127)), plain, atol=0.015)
    assert ((plain >= 127 / 400) == (balanced >= 0.5)).sum() == 399
    before, after = (ck.calibration(admitted, p, bins=5, equal="count") for p in (plain, balanced))
    assert before["predicted"].between(before["lower"], before["upper"]).all()
    assert (after["observed"] < after["predicted"]).all()

    columns = pd.get_dummies(names["applicants"][["gre", "gpa", "rank"]], drop_first=True)
    theirs = LogisticRegression(C=1e10, class_weight="balanced", solver="newton-cholesky", tol=1e-8)
    theirs.fit(columns, admitted)
    np.testing.assert_allclose(theirs.predict_proba(columns)[:, 1], balanced, atol=1e-4)
