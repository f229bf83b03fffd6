"""What the sets say about their data and models, checked another way."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, chi2_contingency, fisher_exact

import coursekit as ck
from coursekit.exercises.mistakes.likelihood import STATISTICS_SWAPPED
from coursekit.exercises.saved.cells import markdown_of
from coursekit.exercises.sets import load_set
from tests.exercises.helpers import verdicts


def variants(name, number, count=10):
    return map(load_set(name).questions[number - 1].variant, range(count))


def text_of(name):
    return "\n".join(map(markdown_of, load_set(name).solved_cells))


def test_the_falling_probability_is_called_an_extrapolation():
    largest = ck.data.glass().query("Ba == 0")["Al"].max()
    assert f"none with Ba = 0 has Al above {largest}" in text_of("04-reading-a-fit")


def test_an_empty_cell_can_make_the_chi_squared_p_value_too_small():
    table = [[8, 0], [14, 32]]
    test = chi2_contingency(np.add(table, 1e-9), correction=False, lambda_="log-likelihood")
    assert 14 < test.statistic < 26  # as in the misleading printout
    assert 3 * test.pvalue < fisher_exact(table).pvalue < 0.01


def test_the_separated_irises_give_a_chi_squared_p_value_that_is_too_small():
    iris = ck.data.iris()
    rows = iris[iris.index % 10 != 7]
    formulas = ["Species ~ Sepal.Width + Petal.Width", "Species ~ ."]
    test = ck.lrt(*(ck.multinomial(formula, rows) for formula in formulas), simulate=200)
    assert chi2.sf(test.statistic, 2) < test.p_value < test.simulated_p_value


@pytest.mark.parametrize("name", ["revision-nominal", "revision-ordinal"])
def test_a_revision_paper_prints_every_critical_value_that_it_needs(name):
    printed = re.search(r"\| Value \|(.*)\|", text_of(name))[1].split("|")
    needed = {
        int(problem.answers["df"])
        for question in load_set(name).questions
        for problem in map(question.variant, range(40))
        if "df" in problem.answers
    }
    assert len(needed) >= 3
    assert all(float(printed[df - 1]) == round(chi2.isf(0.05, df), 2) for df in needed)


def test_the_fit_by_hand_is_the_librarys():
    for problem in variants("revision-nominal", 4):
        rows = {"x": [0, 0, 0, 1, 1, 1], "y": [0, 1, 2] * 2, "n": problem.given["counts"].ravel()}
        fit = ck.multinomial("y ~ x", pd.DataFrame(rows), weights="n")
        found = [fit.coef.loc[2, "x"], fit.se.loc[2, "x"], fit.null_deviance - fit.deviance]
        assert found == pytest.approx([problem.answers[k] for k in ("slope", "se", "statistic")])


def test_the_printed_deviance_is_the_librarys_test_of_fit():
    for problem in variants("revision-ordinal", 3):
        counts = problem.given["counts"]
        dose, grade = np.indices(counts.shape).reshape(2, -1)
        table = pd.DataFrame({"dose": dose, "grade": grade, "n": counts.ravel()})
        test = ck.goodness_of_fit(ck.ordinal("grade ~ dose", table, weights="n"))
        assert test.df == problem.answers["df"]
        assert test.deviance == pytest.approx(problem.given["statistic"], abs=0.05)


def test_the_projects_model_answers_quote_the_clinics_fit():
    clinic = ck.data.read(ck.data.clinic_file(), merge=["Disease"])
    formula, order = "Disease ~ `ST depression` + Age + Sex + Vessels", ["None", "Mild", "Severe"]
    fit, curved = (ck.ordinal(formula + more, clinic, order) for more in ("", " + I(Vessels**2)"))
    (ratio, low, high), (moved, *_) = (f.odds_ratios().loc["ST depression"] for f in (fit, curved))
    man = {"Age": 55, "Sex": "male", "Vessels": 0}
    none = ck.probability_curves(fit, "ST depression", at=man, values=[0, 2]).probability["None"]
    square, severe = ck.lrt(fit, curved), clinic["Disease"] == "Severe"
    claims = [
        f"In {fit.n_obs:.0f} patients",
        f"by {ratio:.1f} (95% Wald interval {low:.1f} to {high:.1f};",
        f"from {ratio:.2f} to {moved:.2f}",
        f"Brant's test, p = {ck.brant(fit).p_value:.2f}",
        f"grouped test, p = {ck.goodness_of_fit(fit).grouped.p_value:.2f}",
        f"Cook's distance is {ck.influence(fit).table['cooks_distance'].max():.3f}",
        f"G² = {square.statistic:.1f} on 1 df, p = {square.p_value:.2f}",
        f"from {none[0]:.2f} at no ST depression to {none[2]:.2f}",
        f"from {1 - none[0]:.2f} at no ST depression to {1 - none[2]:.2f}",
        f"to {severe[clinic['ST depression'] > 2].mean():.0%}",
    ]
    models = " ".join(q.variant(0).parts[0].answer for q in load_set("12c-project").questions)
    assert [claim for claim in claims if claim not in models] == []


def test_the_independents_curve_rises_and_falls_between_two_that_do_not_turn():
    fit = ck.multinomial("party ~ views + age + degree", ck.data.voters())
    for problem in variants("interpreting-a-fit", 2, 20):
        steps = ck.probability_curves(fit, "views", at=problem.given).probability.diff().dropna()
        assert (steps["Democrat"] < 0).all() and (steps["Republican"] > 0).all()
        assert steps["Independent"].iloc[0] > 0 > steps["Independent"].iloc[-1]


@pytest.mark.parametrize(
    ("name", "number", "given", "row", "part"),
    [
        ("revision-nominal", 4, "counts", 1, "statistic"),
        ("13-goodness-of-fit", 3, "observed", 0, "g2"),
    ],
)
def test_g_squared_follows_from_a_students_own_expected_counts(name, number, given, row, part):
    for problem in variants(name, number):
        counts = problem.given[given]
        thirds = counts.sum(axis=1, keepdims=True) * np.full(3, 1 / 3)
        own = {"expected": thirds[row], part: 2 * (counts * np.log(counts / thirds)).sum()}
        assert verdicts(problem, **own)[part].status == "followed"


def test_pearsons_statistic_never_passes_for_g_squared():
    for problem in variants("revision-nominal", 4, 200):
        pearson = chi2_contingency(problem.given["counts"]).statistic
        assert verdicts(problem, statistic=pearson)["statistic"].mistake == STATISTICS_SWAPPED
    for problem in variants("revision-ordinal", 3, 200):
        pearson = (problem.answers["residuals"] ** 2).sum()
        assert verdicts(problem, contribution=pearson)["contribution"].mistake == STATISTICS_SWAPPED


def test_an_expected_number_may_come_from_the_rounded_hazards():
    for problem in variants("revision-ordinal", 5, 200):
        hazards, probabilities = problem.answers["hazards"], problem.answers["probabilities"]
        n = problem.answers["expected"] / probabilities[2:].sum()
        own = {"hazards": hazards.round(3), "expected": n * (1 - hazards.round(3)[:2]).prod()}
        assert verdicts(problem, **own)["expected"].status == "right"
