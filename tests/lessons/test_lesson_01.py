"""What lesson 1 says of its explorer and its data, beyond the numbers that it prints."""

import numpy as np
import pytest

import coursekit as ck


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
    assert "about 127 of the 400 applicants to get in; 127 did" in sentence


def test_least_squares_gives_a_gpa_of_one_a_negative_probability():
    applicants = ck.data.admissions()
    assert np.polyval(np.polyfit(applicants["gpa"], applicants["admit"], 1), 1) < 0


def test_the_exam_score_and_not_the_rank_shrinks_the_slope_of_gpa():
    alone, with_gre, with_rank = (
        ck.logistic(f"admit ~ gpa{more}", ck.data.admissions()).coef["gpa"]
        for more in ("", " + gre", " + rank")
    )
    assert with_gre < 0.8 * alone
    assert with_rank == pytest.approx(alone, rel=0.05)
