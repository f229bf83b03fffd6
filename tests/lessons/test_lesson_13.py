"""What lesson 13 claims about counts, tests of fit, residuals and influence."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import boxcox, gammaln, xlogy
from scipy.stats import chi2

import coursekit as ck
from coursekit.course.files import read_notebook
from coursekit.derivations.goodness import deviance_statistic
from tests.lessons.attempts import judge
from tests.lessons.course import ROOT, tasks_in

GRADES = ["normal", "mild", "severe"]
COUNTS = "cbind(normal, mild, severe) ~ "
MINERS, HEART = ck.data.miners(), ck.data.heart()
OBSERVED = MINERS[GRADES].to_numpy()
MEN = OBSERVED.sum(axis=1)
STRAIGHT = ck.ordinal(COUNTS + "years", MINERS)
LOGGED = ck.ordinal(COUNTS + "log(years)", MINERS)
PEAK = ck.ordinal("output ~ oldpeak", HEART)
NOTEBOOK = read_notebook(ROOT / "notebooks" / "13-goodness-of-fit.ipynb")
TASK, SOLUTION = next(iter(tasks_in(NOTEBOOK).items()))


def check_g_squared(function):
    _, check, arguments = NOTEBOOK.cells[TASK].source.partition("\nck.check(")
    names = {"ck": ck, "np": np, "xlogy": xlogy, "deviance_statistic": deviance_statistic}
    exec(f"{function}{check}{arguments}", names)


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


def test_the_miners_expected_counts_are_mostly_above_5_and_none_is_below_1():
    expected = MEN[:, np.newaxis] * STRAIGHT.probabilities().to_numpy()
    assert np.median(expected) > 5
    assert expected.min() > 1


def test_one_added_term_has_more_power_than_the_overall_test(tables):
    overall, added = [], []
    for table in tables:
        fit, counts = STRAIGHT.refit(data=table), table[GRADES].to_numpy()
        overall.append(fit.deviance + 2 * xlogy(counts, counts / MEN[:, np.newaxis]).sum())
        added.append(fit.deviance - fit.refit(["years", "log(years)"]).deviance)
    assert np.mean(added > chi2.isf(0.05, 1)) > np.mean(overall > chi2.isf(0.05, 13)) + 0.25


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
    ("right", "slip"),
    [
        ("2 * terms", "terms"),
        ("terms.sum()", "np.abs(terms).sum()"),
        ("xlogy(observed, observed / expected)", "observed * np.log(observed / expected)"),
        ("xlogy(observed,", "xlogy(expected,"),
    ],
)
def test_a_usual_slip_fails_the_task_on_g_squared(right, slip, capsys):
    check_g_squared(SOLUTION.replace(right, slip))
    assert capsys.readouterr().out.startswith("Not yet")


def test_a_double_loop_passes_the_task_on_g_squared(capsys):
    check_g_squared("""
def my_g_squared(observed, expected):
    total = 0
    for i in range(len(observed)):
        for k in range(len(observed[i])):
            total += xlogy(observed[i][k], observed[i][k] / expected[i][k])
    return 2 * total
""")
    assert capsys.readouterr().out.startswith("Right")


def test_the_grouped_test_often_misses_a_strong_curve_among_several_predictors():
    rng, found = np.random.default_rng(0), []
    for _ in range(10):
        table = pd.DataFrame(rng.normal(size=(300, 3)), columns=[*"xzu"])
        latent = table.eval("x + z + 0.5 * u + 0.7 * u**2") + rng.logistic(size=300)
        test = ck.goodness_of_fit(ck.ordinal("y ~ .", table.assign(y=np.digitize(latent, [0, 2]))))
        found.append([test.grouped.p_value < 0.05, test.p_value < 0.05])
    grouped, with_shapes = np.mean(found, axis=0)
    assert grouped < 0.5 < 0.9 <= with_shapes


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("seeds_fit.refit(['ns(temp, 3)'])", "Right"),
        ("seeds_fit.refit(['log(temp)'])", "still fails"),
        ("seeds_fit.refit([])", "still fails"),
        ("seeds_fit.refit(['C(temp)'])", "copy the table"),
        ("seeds_fit.refit(data=seeds[:4])", "all 360"),
    ],
)
def test_the_task_of_judgement_goes_by_what_the_fit_does(answer, said, capsys):
    names = {"ck": ck, "pd": pd}
    judge("13", answer, names)
    assert said in capsys.readouterr().out.splitlines()[-1]
