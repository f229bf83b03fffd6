"""What lesson 1 says of its explorer and its data, beyond the numbers that it prints."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import coursekit as ck
from tests.lessons.attempts import checker


@pytest.fixture(scope="module")
def explorer():
    return ck.explore.intercept_and_slope()


def test_the_suggested_fit_by_eye_expects_about_the_right_number(explorer):
    assert "expects about 125 of the 400" in explorer.render(alpha=-4.2, beta=1)[1].sentence


def test_the_sentence_agrees_with_the_library_at_the_estimates(explorer):
    fit = ck.logistic("admit ~ gpa", ck.data.admissions())
    alpha, beta = fit.coef
    sentence = explorer.render(alpha=alpha, beta=beta)[1].sentence
    assert f"π ≈ {fit.probabilities({'gpa': 3})[1].item():.3f}" in sentence
    assert f"odds by {fit.odds_ratios()['odds_ratio'].item():.2f}" in sentence
    assert "about 127 of the 400 to be admitted; 127 were" in sentence


def test_least_squares_gives_a_gpa_of_one_a_negative_probability():
    applicants = ck.data.admissions()
    assert np.polyval(np.polyfit(applicants["gpa"], applicants["admit"], 1), 1) < 0


def test_the_gre_score_and_not_the_rank_shrinks_the_slope_of_gpa():
    alone, with_gre, with_rank = (
        ck.logistic(f"admit ~ gpa{more}", ck.data.admissions()).coef["gpa"]
        for more in ("", " + gre", " + rank")
    )
    assert with_gre < 0.8 * alone
    assert with_rank == pytest.approx(alone, rel=0.05)


def test_the_relative_risk_is_nearer_to_one_than_the_odds_ratio_and_close_to_it_if_rare():
    for pi, ratio in product([0.001, 0.1, 0.5, 0.9], [0.2, 0.9, 1.5, 2.86]):
        risk = expit(logit(pi) + np.log(ratio)) / pi
        assert min(1, ratio) < risk < max(1, ratio)
        assert pi > 0.001 or risk == pytest.approx(ratio, rel=0.01)


def test_the_invented_colleges_change_an_odds_ratio_but_not_a_least_squares_slope():
    cells = {(1, 1): 80, (1, 0): 50, (0, 1): 50, (0, 0): 20}
    rows = [(*cell, int(i < admitted)) for cell, admitted in cells.items() for i in range(100)]
    table = pd.DataFrame(rows, columns=["college", "high", "admit"])
    assert table["college"].corr(table["high"]) == pytest.approx(0)
    for others, odds_ratio in [([], (13 / 7) ** 2), (["college"], 4)]:
        fit = ck.logistic(f"admit ~ {' + '.join(['high', *others])}", table)
        assert np.exp(fit.coef["high"]) == pytest.approx(odds_ratio)
        X = table[["high", *others]].assign(one=1)
        assert np.linalg.lstsq(X, table["admit"], rcond=None)[0][0] == pytest.approx(0.3)


def test_leaving_out_an_unrelated_predictor_always_pulls_an_odds_ratio_towards_one():
    rng = np.random.default_rng(1)
    for beta in rng.normal(0, 2, 200):
        others = rng.normal(rng.normal(), rng.uniform(0.2, 3), 50)
        marginal = logit(expit(others + beta).mean()) - logit(expit(others).mean())
        assert 0 < marginal / beta < 1


def test_confounding_and_not_collapsing_explains_the_fall_in_the_odds_ratio_for_gpa():
    applicants = ck.data.admissions()
    fit = ck.logistic("admit ~ gre + gpa + rank", applicants)
    # Giving everyone the same GPA removes its link with the other predictors, and nothing else.
    low, high = (fit.probabilities(applicants.assign(gpa=gpa))[1].mean() for gpa in (3, 4))
    unadjusted = ck.logistic("admit ~ gpa", applicants).coef["gpa"]
    assert logit(high) - logit(low) < fit.coef["gpa"] < unadjusted


def test_the_colleagues_fit_is_mended_by_any_formula_that_makes_a_factor():
    told = checker("01", "mended")
    for formula, said in [
        ("admit ~ C(college) + gpa", "Right"),
        ("admit ~ 0 + gpa + C(college)", "Right"),
        ("admit ~ gpa + college", "too many admissions from some colleges"),
        ("admit ~ gpa", "too many admissions from some colleges"),
        ("admit ~ C(college)", "Keep GPA"),
        ("admit ~ gpa * C(college)", "more coefficients"),
    ]:
        assert said in told(f"return ck.logistic({formula!r}, coded)"), formula
