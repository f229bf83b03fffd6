"""Contrasts between two values, and the test of each number's shape."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from coursekit.derivations.curvature import spline_knots
from tests.analysis.examples import empty_cell, repeated, simulated
from tests.models.tables import as_printed, every_family, fit, random_table

pytestmark = pytest.mark.filterwarnings("error")
ORACLES = Path(__file__).parents[1] / "oracles"
EMMEANS = json.loads((ORACLES / "contrasts.json").read_text(encoding="utf-8"))
VOTERS = ck.multinomial("party ~ views * degree + age", ck.data.voters())


def words(shown):
    return " ".join(repr(shown).split())


def test_the_voters():
    result = ck.contrast(VOTERS, "degree", "no", "yes", at={"views": 6, "age": 45})
    as_printed(result.difference["estimate"], "-0.14169 -0.04922 0.19091")
    as_printed(result.difference["se"], "0.02786 0.04010 0.04801")
    as_printed(result.odds_ratios.loc["Republican"], "6.669 3.261 13.639")
    assert "0.8015 - 0.6106 = 0.1909" in words(result)
    assert "geometric" not in words(result)
    assert "geometric" in words(ck.contrast(VOTERS, "degree", "no", "yes"))
    assert "extrapolation" in words(ck.contrast(VOTERS, "age", 40, 140))


@pytest.mark.parametrize("case", EMMEANS, ids=lambda case: case["name"])
def test_it_agrees_with_emmeans(case):
    table = pd.read_csv(ORACLES / "contrasts.csv")
    model = getattr(ck, case["kind"])(case["formula"], table, **dict(case["options"]))
    result = ck.contrast(model, case["predictor"], *case["values"], at=dict(case["at"]))
    difference = result.difference.tail(len(case["change"]))
    assert_allclose(difference[["estimate", "se"]].T, [case["change"], case["se"]], atol=2e-5)
    if "log_ratio" in case:
        logs = result.log_odds_ratios[["estimate", "se"]]
        assert_allclose(logs.T, [case["log_ratio"], case["log_se"]], atol=2e-4)


@every_family
def test_it_is_the_difference_of_the_fits_own_predictions(kind):
    table = random_table(1, kind, 150).assign(w=np.arange(150) % 3)
    model = fit(kind, "y ~ x * g + z", table, weights="w")
    cases = repeated(table).assign(z=0.5)

    def change(moved):
        after, before = (moved.probabilities(cases.assign(x=x)) for x in (1, -1))
        return (after - before).mean()

    result = ck.contrast(model, "x", -1, 1, at={"z": 0.5}).difference
    assert_allclose(
        result[["estimate", "se"]].T, [change(model), model.delta_se(change)], atol=1e-7
    )


def test_an_odds_ratio_has_the_slopes_direction_and_the_fits_baseline():
    heart = ck.ordinal("output ~ sex + ca", ck.data.heart())
    ratios = ck.contrast(heart, "ca", 1, 2).odds_ratios
    assert_allclose(ratios, [heart.odds_ratios().loc["ca"]] * 4)
    turned = VOTERS.with_baseline("Independent")
    ratios = ck.contrast(turned, "age", 40, 41).odds_ratios
    assert_allclose(ratios, turned.odds_ratios().xs("age", level="term"))


def test_with_another_link_it_is_still_a_ratio_of_odds():
    model = ck.ordinal("output ~ sex + ca", ck.data.heart(), link="probit")

    def log_ratios(moved):
        gamma = moved.cumulative({"sex": [1, 1], "ca": [0, 2]}).to_numpy()
        return np.diff(np.log((1 - gamma) / gamma), axis=0)[0]

    logs = ck.contrast(model, "ca", 0, 2, at={"sex": 1}).log_odds_ratios
    assert_allclose(logs[["estimate", "se"]].T, [log_ratios(model), model.delta_se(log_ratios)])


def test_under_separation_it_gives_limits_and_no_false_interval():
    model = ck.multinomial("y ~ x + g", empty_cell())
    result = ck.contrast(model, "g", "a", "b")
    assert result.odds_ratios.loc[2, "odds_ratio"] == 0
    assert result.difference["se"].isna().all()
    assert result.odds_ratios.loc[1].notna().all()
    assert "nan" not in words(result)
    assert ck.contrast(model, "g", "a", "c").difference.notna().all(axis=None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("degre", "no", "yes"), "Did you mean 'degree'"),
        (("degree", "no", "no"), "two different values"),
        (("degree", "no", "maybe"), "'maybe'"),
        (("age", 30, "old"), "must hold numbers"),
        (("age", [30, 40], 50), "two different values"),
        (("age", 30, np.inf), "finite"),
        (("age", 30, 40, {"age": 1}), "varies here"),
        (("age", 30, 40, {"views": [1, 2]}), "one value"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(ck.CoursekitError, match=cause):
        ck.contrast(VOTERS, *arguments)


def test_a_number_that_is_cut_up_is_held_in_its_commonest_part():
    model = ck.multinomial("Type ~ Al + I(Ba > 0)", ck.data.glass())
    assert ck.probability_curves(model, "Al").held == {"Ba": 0}


@every_family
def test_curvature_is_the_test_against_a_natural_spline(kind):
    table = random_table(0, kind, 300).assign(flag=np.arange(300) % 2, few=np.arange(300) % 3)
    model = fit(kind, "y ~ x + g + flag + few", table)
    result = ck.curvature(model, simulate=0)
    assert list(result.index) == ["x", "few"]
    low, a, b, high = spline_knots(table["x"].to_numpy())
    spline = f"ns(x, knots=c({a}, {b}), Boundary_knots=c({low}, {high}))"
    for name, terms in {"x": [spline, "few"], "few": ["x", "C(few)"]}.items():
        test = ck.lrt(model, model.refit([*terms, "g", "flag"]), simulate=0)
        assert_allclose(result.loc[name], [test.statistic, test.df, test.p_to_report], atol=1e-6)
        assert f"{model.deviance:.2f} - {test.full.deviance:.2f}" in words(result)


def test_curvature_judges_the_shape_that_the_model_has():
    miners = ck.ordinal("cbind(normal, mild, severe) ~ years", ck.data.miners())
    straight, logged = (ck.curvature(each) for each in (miners, miners.refit(["log(years)"])))
    assert straight.loc["years", "p_value"] < 0.05 < logged.loc["years", "p_value"]
    assert "nothing to test" in words(ck.curvature(miners.refit(["C(years)"])))


def test_curvature_does_not_depend_on_units_or_on_how_cases_are_counted():
    table = simulated(0, 200)
    weighted = ck.curvature(ck.multinomial("y ~ x + z", table, weights="w"), simulate=0)
    single = repeated(table).assign(x=lambda rows: 2000 - rows["x"] * -1e4)
    assert_allclose(weighted, ck.curvature(ck.multinomial("y ~ x + z", single), 0), atol=1e-6)


def test_a_small_samples_doubtful_curvature_is_simulated():
    glass = ck.multinomial("Type ~ Mg + Al", ck.data.glass())
    plain, shown = ck.curvature(glass, simulate=0), ck.curvature(glass)
    assert plain.loc["Al", "p_value"] < shown.loc["Al", "p_value"]
    assert "simulated for Mg, Al" in words(shown)
