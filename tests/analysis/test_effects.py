"""Probability curves and average marginal effects."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from tests.analysis.examples import KINDS, empty_cell, fitted, simulated


@pytest.mark.parametrize("kind", KINDS)
def test_bands_stay_inside_0_and_1_even_far_out(kind):
    curves = ck.probability_curves(
        fitted(kind, "x + g", simulated(0)), "x", values=[-1e3, 0, 40, 1e3]
    )
    ladder = np.array([0 * curves.lower, curves.lower, curves.probability, curves.upper])
    assert (np.diff(ladder, axis=0, append=1.0) >= -1e-12).all()


def test_the_others_are_held_at_typical_values_and_named():
    table = simulated(0)
    fit = fitted("ordinal", "x + g + log(z)", table)
    curves = ck.probability_curves(fit, "x")
    assert curves.held == {"g": table["g"].mode()[0], "z": pytest.approx(table["z"].mean())}
    assert list(curves.probability.index[[0, -1]]) == [table["x"].min(), table["x"].max()]
    by_level = ck.probability_curves(fit, "g", at={"x": 1, "z": 2})
    assert_allclose(by_level.probability, fit.probabilities({"g": list("abc"), "x": 1, "z": 2}))
    assert "held at x = 1, z = 2" in " ".join(repr(by_level).split())


def test_bands_are_left_out_only_where_a_logit_is_infinite():
    curves = ck.probability_curves(fitted("multinomial", "x + g", empty_cell()), "g")
    assert curves.probability.loc["b", 2] == 0
    assert curves.upper.loc["b"].isna().all()
    assert (curves.upper > curves.lower).loc[["a", "c"]].all(axis=None)
    assert "separated" in repr(curves)


@pytest.mark.parametrize("model", [ck.multinomial, ck.ordinal])
def test_complete_separation_gives_no_band_and_no_slope(model):
    fit = model("y ~ x", pd.DataFrame({"x": range(9), "y": np.repeat([0, 1, 2], 3)}))
    assert ck.probability_curves(fit, "x").lower.isna().all(axis=None)
    assert ck.marginal_effects(fit).table.isna().all(axis=None)
    assert "separated" in repr(ck.marginal_effects(fit))


def test_firth_has_bands_and_effects_under_separation():
    fit = ck.multinomial("Species ~ Petal.Width", ck.data.iris(), method="firth")
    curves = ck.probability_curves(fit, "Petal.Width")
    assert (curves.upper > curves.lower).all(axis=None)
    assert (ck.marginal_effects(fit).se > 0).all(axis=None)


def test_an_empty_cell_costs_only_its_own_standard_errors():
    effects = ck.marginal_effects(fitted("multinomial", "x + g", empty_cell()))
    assert effects.effect.notna().all(axis=None)
    assert effects.se.isna().any(axis=1).to_dict() == {"x": False, "g[b]": True, "g[c]": False}


def test_a_category_that_is_never_in_doubt_has_no_standard_error():
    table = simulated(0).assign(high=lambda d: d["y"] == 2)
    se = ck.marginal_effects(fitted("ordinal", "x + high", table)).se.loc["x"]
    assert list(se.isna()) == [False, False, True]


@pytest.mark.parametrize("kind", KINDS)
def test_effects_are_mean_changes_in_the_predictions(kind):
    table = simulated(1)
    fit = fitted(kind, "poly(x, 2) + z * C(w)", table)

    def changes(f):
        def mean(**values):
            return f.probabilities(table.assign(**values)).mean()

        slope = (mean(x=table["x"] + 1e-3) - mean(x=table["x"] - 1e-3)) / 2e-3
        return [slope, mean(w=2) - mean(w=0)]

    effects = ck.marginal_effects(fit)
    assert_allclose(effects.effect.loc[["x", "w[2]"]], changes(fit), atol=1e-6)
    assert_allclose(effects.se.loc[["x", "w[2]"]], fit.delta_se(changes), rtol=1e-4)
    assert_allclose(effects.effect.sum(axis=1), 0, atol=1e-9)


def test_a_logarithm_over_many_powers_of_ten():
    table = simulated(0).assign(dose=lambda d: 10 ** (2 * d["x"]))
    fit = ck.logistic("top ~ log(dose)", table)
    p = fit.probabilities()[1]
    exact = (fit.coef.iloc[1] * p * (1 - p) / table["dose"]).mean()
    assert_allclose(ck.marginal_effects(fit).effect.loc["dose", 1], exact, rtol=1e-4)


@pytest.mark.parametrize("term", ["I(x > 0)", "I(x > 0.05)", "sqrt(w)"])
def test_a_jump_has_no_slope(term):
    effects = ck.marginal_effects(fitted("logistic", f"{term} + bs(z, df=4)", simulated(0)))
    assert list(effects.effect[1].isna()) == [True, False]
