"""What lesson 13 claims about counts, tests of fit, residuals and influence."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import boxcox, gammaln, xlogy
from scipy.stats import chi2

import coursekit as ck
from coursekit.course.files import read_notebook
from tests.lessons.course import ROOT, tasks_in

GRADES = ["normal", "mild", "severe"]
COUNTS = "cbind(normal, mild, severe) ~ "
MINERS, HEART = ck.data.miners(), ck.data.heart()
OBSERVED = MINERS[GRADES].to_numpy()
MEN = OBSERVED.sum(axis=1)
STRAIGHT = ck.ordinal(COUNTS + "years", MINERS)
LOGGED = ck.ordinal(COUNTS + "log(years)", MINERS)
PEAK = ck.ordinal("output ~ oldpeak", HEART)


def at_power(power):
    return ck.goodness_of_fit(
        ck.ordinal(COUNTS + "x", MINERS.assign(x=boxcox(MINERS.years, power)))
    )


@pytest.mark.parametrize("fit", [STRAIGHT, LOGGED, ck.multinomial(COUNTS + "years", MINERS)])
def test_the_two_deviances_differ_by_a_constant_of_the_table(fit):
    test = ck.goodness_of_fit(fit)
    saturated = xlogy(OBSERVED, OBSERVED / MEN[:, np.newaxis]).sum()
    assert fit.deviance - test.deviance == pytest.approx(-2 * saturated)
    assert test.df == 16 - fit.n_params


def test_what_vgam_and_polr_print():
    coefficients = gammaln(MEN + 1).sum() - gammaln(OBSERVED + 1).sum()
    assert LOGGED.loglik + coefficients == pytest.approx(-25.09026, abs=1e-5)
    assert ck.goodness_of_fit(LOGGED).deviance == pytest.approx(5.026826, abs=1e-6)
    assert LOGGED.deviance == pytest.approx(408.5483, abs=1e-4)
    binary = ck.logistic("cbind(ill=mild + severe, well=normal) ~ log(years)", MINERS)
    assert ck.goodness_of_fit(binary).deviance == pytest.approx(3.131, abs=1e-3)  # glm's


def test_what_to_notice_as_the_scale_bends():
    assert np.sign(at_power(1).residuals["normal"]).tolist() == [1, 1, -1, -1, -1, 1, 1, 1]
    assert at_power(2).p_value < 0.05
    logged = at_power(0)
    assert logged.residuals.abs().to_numpy().max() < 2
    assert (logged.expected.to_numpy() < 5).sum() == 9
    assert all(0 < logged.deviance - at_power(p).deviance < 2 for p in (-0.25, -0.5, -0.75, -1))
    assert "G² = 5.03 on 13 df" in ck.explore.exposure_scale().render(power=0)[1].working[0]
    assert round(2 ** LOGGED.coef.iloc[0]) == 6


@pytest.fixture(scope="module")
def tables():
    rng, pi = np.random.default_rng(1), LOGGED.probabilities()
    draws = (pd.DataFrame(rng.multinomial(MEN, pi), columns=GRADES) for _ in range(100))
    return [table.assign(years=MINERS["years"]) for table in draws]


def test_chi_squared_and_the_standardised_residuals_suit_the_miners(tables):
    tests = [ck.goodness_of_fit(LOGGED.refit(data=table)) for table in tables]
    statistics = np.array([test.deviance for test in tests])
    assert statistics.mean() == pytest.approx(13, abs=1.5)
    assert (statistics > chi2.isf(0.05, 13)).mean() < 0.11
    assert np.std([test.residuals for test in tests]) == pytest.approx(1, abs=0.06)
    assert np.std([(t.observed - t.expected) / np.sqrt(t.expected) for t in tests]) < 0.8


def test_one_added_term_has_more_power_than_the_overall_test(tables):
    overall, added = [], []
    for table in tables:
        fit, counts = STRAIGHT.refit(data=table), table[GRADES].to_numpy()
        overall.append(fit.deviance + 2 * xlogy(counts, counts / MEN[:, np.newaxis]).sum())
        added.append(fit.deviance - fit.refit(["years", "log(years)"]).deviance)
    assert np.mean(overall > chi2.isf(0.05, 13)) == pytest.approx(1 / 4, abs=0.1)
    assert np.mean(added > chi2.isf(0.05, 1)) == pytest.approx(2 / 3, abs=0.1)


def test_in_a_sparse_table_only_pooling_and_added_terms_keep_their_level():
    fit = ck.ordinal("output ~ sex + ca + age", HEART)
    rng, pi, rejected = np.random.default_rng(1), fit.probabilities(), []
    for _ in range(100):
        again = fit.refit(data=fit.data.assign(output=rng.multinomial(1, pi).argmax(axis=1)))
        test, larger = ck.goodness_of_fit(again), again.refit([*fit.terms, "I(age^2)"])
        tails = chi2.sf([test.deviance, test.pearson], test.df)
        added = chi2.sf(again.deviance - larger.deviance, 1)
        rejected.append(np.array([*tails, test.grouped.p_value, added]) < 0.05)
    deviance, pearson, grouped, added = np.mean(rejected, axis=0)
    assert deviance == 0
    assert 0.12 < pearson < 0.3
    assert max(grouped, added) < 0.11


@pytest.mark.parametrize("n", [300, 30_000])
def test_more_ungrouped_cases_do_not_help(n):
    def tail(events):
        fit = ck.logistic("y ~ 1", pd.DataFrame({"y": np.arange(n) < events}))
        return chi2.sf(fit.deviance, n - 1)

    assert tail(n / 2) < 1e-4
    assert tail(n / 10) > 1 - 1e-4


def test_single_cases_make_a_table_that_can_be_tested_if_they_share_their_predictors():
    test = ck.goodness_of_fit(ck.ordinal("output ~ sex", HEART))
    assert len(test.observed) == 2
    assert test.deviance_p_value == pytest.approx(chi2.sf(test.deviance, 3))


def test_a_risk_that_a_group_shares_makes_the_right_formula_fail():
    rng, pi = np.random.default_rng(2), LOGGED.probabilities().to_numpy()
    rejected = 0
    for _ in range(20):
        # Each group has probabilities of its own, whose means are the model's.
        counts = rng.multinomial(MEN, [rng.dirichlet(15 * row) for row in pi])
        table = pd.DataFrame(counts, columns=GRADES).assign(years=MINERS["years"])
        rejected += ck.goodness_of_fit(LOGGED.refit(data=table)).deviance > chi2.isf(0.05, 13)
    assert rejected > 10


def test_the_ungrouped_example_by_hand():
    deviances = [-2 * xlogy([k, 300 - k], [k / 300, 1 - k / 300]).sum() for k in (150, 30)]
    assert np.round([*deviances, *chi2.interval(0.95, 299)]).tolist() == [416, 195, 253, 349]


def test_influence_needs_an_extreme_predictor_and_an_unexpected_outcome():
    def ratio(oldpeak, severity, n=60):
        rows = HEART[:n].copy()
        rows.loc[0, ["oldpeak", "output"]] = [oldpeak, severity]
        slope, without = (PEAK.refit(data=data).coef.iloc[0] for data in (rows, rows[1:]))
        caption = explorer.render(oldpeak=oldpeak, severity=severity, patients=n)[1]
        assert f"{slope:.2f} with this patient, and {without:.2f} without" in caption.sentence
        his = ck.influence(PEAK.refit(data=rows)).table.iloc[0]
        shown = [cell.split()[-1] for cell in caption.working[0]]
        both = [PEAK.refit(data=data) for data in (rows, rows[1:])]
        d = np.subtract(*([*each.cutpoints, *each.coef] for each in both))
        distance = d @ np.linalg.solve(both[0].covariance, d) / len(d)
        assert shown == [f"{his['probability']:.3f}", f"{distance:.3f}"]
        assert his["cooks_distance"] == pytest.approx(distance, abs=0.002)
        return slope / without

    explorer = ck.explore.one_case()
    assert ratio(8, 4) == pytest.approx(1, abs=0.05)
    assert 0.8 < ratio(0, 4) < 0.95
    assert ratio(8, 0) == pytest.approx(0.5, abs=0.06)
    assert ratio(8, 0, n=303) > 0.9


def test_cooks_distance_finds_the_typing_error_and_leverage_does_not():
    assert HEART["oldpeak"].idxmax() == 91
    assert ck.influence(PEAK).dfbetas.abs().to_numpy().max() < 0.5
    spoiled = PEAK.refit(data=HEART.assign(oldpeak=HEART["oldpeak"].mask(HEART.index == 0, 23)))
    table = ck.influence(spoiled).table
    assert table.loc[0, "cooks_distance"] > 30 * table["cooks_distance"][1:].max()
    assert table.loc[0, "leverage"] < table["leverage"].median()
    assert round(((PEAK.coef - spoiled.coef) / PEAK.se).item()) == 2


@pytest.mark.parametrize(
    ("task", "right", "slip"),
    [
        (0, "np.prod(factorial(counts))", "np.prod(counts)"),
        (0, "np.prod(factorial(counts))", "np.sum(factorial(counts))"),
        (0, "pi**counts", "pi * counts"),
        (0, "np.prod(pi**counts)", "np.sum(pi**counts)"),
        (1, "2 * terms", "terms"),
        (1, "terms.sum()", "np.abs(terms).sum()"),
        (1, "xlogy(observed, observed / expected)", "observed * np.log(observed / expected)"),
        (1, "xlogy(observed,", "xlogy(expected,"),
        (2, "np.linalg.inv(covariance)", "1 / covariance"),
        (2, "np.linalg.inv(covariance)", "covariance"),
        (2, " / len(d)", ""),
    ],
)
def test_a_usual_slip_fails_its_task(task, right, slip, capsys):
    notebook = read_notebook(ROOT / "notebooks" / "13-goodness-of-fit.ipynb")
    index, solution = list(tasks_in(notebook).items())[task]
    given, check, arguments = notebook.cells[index].source.partition("\nck.check(")
    names = {}
    exec(next(cell.source for cell in notebook.cells if cell.cell_type == "code"), names)
    exec(f"{given}\n{solution.replace(right, slip)}{check}{arguments}", names)
    assert capsys.readouterr().out.startswith("Not yet")


def test_the_grouped_test_often_misses_a_strong_curve_among_several_predictors():
    rng, found = np.random.default_rng(0), []
    for _ in range(10):
        table = pd.DataFrame(rng.normal(size=(300, 3)), columns=[*"xzu"])
        latent = table.eval("x + z + 0.5 * u + 0.7 * u**2") + rng.logistic(size=300)
        test = ck.goodness_of_fit(ck.ordinal("y ~ .", table.assign(y=np.digitize(latent, [0, 2]))))
        found.append([test.grouped.p_value < 0.05, test.p_value < 0.05])
    grouped, with_shapes = np.mean(found, axis=0)
    assert grouped < 0.5 < 0.9 <= with_shapes
