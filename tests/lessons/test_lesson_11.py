"""What lesson 11 says of its explorers and its models, beyond the numbers that it prints."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, xlogy
from scipy.stats import binom, chi2

import coursekit as ck
from coursekit.course.files import read_notebook
from coursekit.explorers.iris.collinearity import CASES, STUDIES, mixing, refit, simulate
from tests.lessons.attempts import checker
from tests.lessons.captions import said
from tests.lessons.course import ROOT

IRIS = ck.data.iris()


@pytest.fixture(scope="module")
def runaway():
    return ck.explore.runaway()


def test_the_estimate_leaves_at_a_tie_while_wald_and_the_likelihood_ratio_part(runaway):
    start, before, tie, beyond = (said(runaway, length=x) for x in (1.2, 1.88, 1.9, 2.2))
    z = [float(caption.working[0][0].split()[-1]) for caption in (start, before)]
    gains = [float(caption.working[0][1].split()[-1]) for caption in (start, before, tie, beyond)]
    assert z[0] > 3
    assert round(z[1]) == 1
    assert gains == sorted(gains)
    assert "has a maximum" in before.sentence
    # One versicolor and two setosas share the boundary.
    assert f"towards −{-np.log(1 / 3 * (2 / 3) ** 2):.2f}" in tie.sentence
    assert "towards 0.00" in beyond.sentence


def test_the_collinear_studies_are_true_refits():
    studies, rng = simulate(), np.random.default_rng(11)
    u = rng.normal(size=(STUDIES, CASES, 2))[0, :, 0]
    table = pd.DataFrame(studies.predictors @ mixing(0.9), columns=["a", "b"])
    fit = ck.logistic("y ~ a + b", table.assign(y=rng.random(CASES) < expit(u)))
    slopes, se = refit(studies, 0.9)
    assert [*slopes[0], *se[0]] == pytest.approx([*fit.coef[1:], *fit.se[1:]])


def test_collinearity_blurs_each_slope_but_not_their_sum():
    studies = simulate()
    growth = [refit(studies, r)[1][:, 0].mean() for r in (0, 0.5, 0.9)]
    assert np.divide(growth, growth[0]) == pytest.approx([1, 1.1, 2], abs=0.1)
    slopes = refit(studies, 0.99)[0]
    assert slopes.mean(axis=0) == pytest.approx([1, 0], abs=0.2)
    assert slopes.sum(axis=1).std() < 0.3 < 1 < slopes[:, 0].std()


def test_near_virginicas_boundary_the_petals_are_hardly_collinear():
    two = IRIS[50:]
    pi = ck.logistic("Species ~ .", two).probabilities()["virginica"]
    weighted = np.cov(two.iloc[:, :4].T, aweights=pi * (1 - pi))
    assert weighted[2, 3] < 0
    assert weighted[2, 2] * np.linalg.inv(weighted)[2, 2] == pytest.approx(2, abs=0.05)


def test_firth_shrinks_virginicas_slopes_by_about_a_fifth():
    formula = "Species ~ Petal.Length + Petal.Width"
    firth = ck.multinomial(formula, IRIS, baseline="versicolor", method="firth")
    kept = firth.coef.loc["virginica"] / ck.logistic(formula, IRIS[50:]).coef
    assert kept.to_numpy() == pytest.approx(0.8, abs=0.05)


def test_the_sepals_win_a_few_held_out_flowers():
    full = ck.multinomial("Species ~ .", IRIS)
    petals, gains = full.refit(full.terms[2:]), []
    for seed in range(6):  # These are the lesson's six runs.
        four, two = (ck.cross_validate(fit, seed=seed) for fit in (full, petals))
        gains.append(round(150 * (four.accuracy - two.accuracy)))
    assert (min(gains), max(gains)) == (1, 4)


def test_chi_squared_is_too_small_for_a_large_statistic_and_too_large_for_a_small_one():
    full = ck.multinomial("Species ~ .", IRIS)
    reduced = full.refit(full.terms[:3])
    test = ck.lrt(reduced, full, simulate=2000)
    # In 10,000 tables, 1.5% reached our G² and 41% reached 1. So of these, about 29 reach our G².
    # Ten are enough to pass, and fewer than one seed in 10,000 falls short of that.
    assert test.p_to_report > 2 * test.p_value
    assert np.mean(test.simulated_statistics >= 1) < chi2.sf(1, 2) - 0.1
    for fit in (reduced, full):
        assert (fit.probabilities().max(axis=1) < 0.95).sum() < 25


def test_firth_removes_most_of_the_bias_away_from_zero():
    # Every possible sample of 12 events or non-events, but for the two with no finite estimate.
    n, logit, events = 12, 0.8, np.arange(13)
    tables = (pd.DataFrame({"y": [1, 0], "n": [s, n - s]}) for s in events[1:-1])
    fitted = [ck.logistic("y ~ 1", t, weights="n", method="firth").coef.item() for t in tables]
    halves = np.log((events + 0.5) / (n - events + 0.5))
    assert fitted == pytest.approx(halves[1:-1], abs=1e-6)
    chance = binom.pmf(events, n, expit(logit))
    plain = np.average(np.log(events[1:-1] / (n - events[1:-1])), weights=chance[1:-1])
    assert abs(chance @ halves - logit) < (plain - logit) / 5


def test_firths_estimate_for_setosa_has_a_lopsided_interval():
    firth = ck.multinomial("Species ~ Petal.Length", IRIS, baseline="versicolor", method="firth")
    estimate, lower, upper = ck.profile_intervals(firth).loc["setosa", "Petal.Length"]
    assert estimate - lower > 2 * (upper - estimate)


def test_the_captions_arithmetic_is_right_as_it_is_shown(runaway):
    def shown(caption):
        return map(float, re.findall(r"\d+\.\d+", " ".join(caption.working[0])))

    collinearity = ck.explore.collinearity()
    for length in (1.2, 1.3, 1.5):
        slope, se, z, _ = shown(said(runaway, length=length))
        assert z == round(slope / se, 2)
    for setting in (0.5, 0.6):
        r, vif, root = shown(said(collinearity, r=setting))
        assert (vif, root) == (round(1 / (1 - r**2), 2), round(vif**0.5, 2))


def test_r_stops_early_on_the_glass_because_of_its_scale():
    r = json.loads((ROOT / "tests/oracles/glass_scaling.json").read_text(encoding="utf-8"))
    exact = ck.multinomial("Type ~ .", ck.data.glass()).deviance
    assert r["scaled"] - exact < (r["measured"] - exact) / 1000
    assert 0.01 < r["windows"] - exact < (r["measured"] - exact) / 100
    quoted = {
        "05-likelihood-ratio-tests": "{measured:.4f}",
        "11-separation": "{measured:.4f} {scaled:.3f} {windows:.3f} {windows_scaled:.3f} "
        "{accuracy:.4f} {intercept_se:.4f}",
    }
    for name, numbers in quoted.items():
        cells = read_notebook(ROOT / "notebooks" / f"{name}.ipynb").cells
        boxes = " ".join(cell.source for cell in cells if "If you use R" in cell.source)
        assert all(number in boxes for number in numbers.format(**r).split())


def test_a_pseudo_inverse_hides_the_intercepts_uncertainty():
    windows = ck.logistic("Type ~ .", ck.data.glass().query("Type != 7"))
    information = np.linalg.inv(windows.covariance)
    as_in_r = np.linalg.pinv(information, np.sqrt(np.finfo(float).eps))
    assert np.sqrt(as_in_r[0, 0]) < windows.se["Intercept"] / 5000


def test_the_plants_p_value_is_about_one_in_a_hundred_over_every_possible_table():
    def loglik(events, n):
        return xlogy(events, events / n) + xlogy(n - events, 1 - events / n)

    untreated, treated = np.mgrid[:9, :8]
    statistics = 2 * (loglik(untreated, 8) + loglik(treated, 7) - loglik(untreated + treated, 15))
    chances = binom.pmf(untreated, 8, 5 / 15) * binom.pmf(treated, 7, 5 / 15)
    ours = statistics[5, 0]
    assert round(ours, 2) == 8.51
    assert round(chances[statistics >= ours - 1e-9].sum(), 2) == 0.01


def test_the_task_of_judgement_takes_any_mend_that_loses_nothing():
    told, heart = checker("11", "mended"), ck.data.heart()
    assert np.sum(pd.crosstab(heart["cp"], heart["output"]).to_numpy() == 0) == 2
    assert np.isneginf(ck.multinomial("output ~ ca + cp", heart).coef.to_numpy()).sum() == 2
    answers = [
        ("colleague", "impossible"),
        ("colleague.refit(['ca'])", "lost much"),
        ("ck.multinomial('output ~ cp', heart, method='firth')", "lost much"),
        ("colleague.refit(data=heart[heart['cp'].isin([0, 1])])", "all the patients"),
        ("ck.ordinal('output ~ ca + cp', heart)", "Right"),
        ("ck.multinomial('output ~ ca + pain', heart.assign(pain=heart['cp'] != 0))", "Right"),
    ]
    for answer, verdict in answers:
        assert verdict in told(f"return {answer}"), answer
