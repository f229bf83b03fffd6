"""Brant's test and empirical logits."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import kstest

import coursekit as ck
from tests.analysis.examples import empty_cell, fitted, simulated


def test_p_values_are_uniform_when_the_odds_are_proportional():
    p = [ck.brant(fitted("ordinal", "x + g", simulated(s, 300))).p_value for s in range(100)]
    assert kstest(p, "uniform").pvalue > 0.01


def test_the_term_that_breaks_the_assumption_is_found():
    table = simulated(0, 600)
    table["y"] = table["y"].mask((table["y"] == 1) & (table["z"] > 2) & (table.index % 4 > 0), 2)
    p = ck.brant(fitted("ordinal", "x + z", table)).table["p_value"]
    assert p["z"] < 1e-4 < 0.01 < p["x"]


def test_a_separated_split_is_named_and_other_terms_are_still_tested():
    test = ck.brant(fitted("ordinal", "x + g", empty_cell()))
    assert test.separated == ["1|2"]
    assert test.slopes.loc["g[b]", "1|2"] == -np.inf
    assert np.isnan([test.statistic, test.p_value, test.table.loc["g", "p_value"]]).all()
    assert "separated at '1|2'" in repr(test)

    # The limit, as the weight of one case in the empty cell goes to 0.
    stray = pd.DataFrame({"x": [0.0], "g": "b", "y": 2, "w": 1e-8})
    nearly = ck.brant(
        fitted(
            "ordinal",
            "x + g",
            pd.concat([empty_cell().assign(w=1), stray]),
            weights="w",
            fractional=True,
        )
    )
    assert not nearly.separated
    assert_allclose(test.table.loc["x"], nearly.table.loc["x"], rtol=1e-3)


def test_empirical_logits_by_hand():
    table = pd.DataFrame({"g": list("aaaaaabbbb"), "y": [0, 0, 0, 1, 2, 2, 0, 1, 1, 1]})
    ordinal = ck.empirical_logits(ck.ordinal("y ~ 1", table), "g")
    assert_allclose(ordinal.logits, np.log([[3.5 / 3.5, 4.5 / 2.5], [1.5 / 3.5, 4.5 / 0.5]]))
    assert_allclose(ordinal.se.loc["b", 1], np.sqrt(1 / 4.5 + 1 / 0.5))
    raw = ck.empirical_logits(ck.multinomial("y ~ g", table, baseline=1), "g", correction=0)
    assert list(raw.logits.columns) == [0, 2]
    assert_allclose(np.exp(raw.logits), [[3, 2], [1 / 3, 0]])


def test_a_number_is_grouped_and_its_gaps_left_out():
    table = simulated(0, 104)
    table.loc[100:, "z"] = np.nan
    counts = ck.empirical_logits(fitted("logistic", "x", table), "z", groups=4).counts
    assert list(counts.sum(axis=1)) == [25] * 4
    assert_allclose(counts.index, np.sort(table["z"][:100]).reshape(4, 25).mean(axis=1))


def test_brant_warns_of_a_level_with_almost_no_cases():
    heart = ck.data.heart()
    warned, plain = (ck.brant(ck.ordinal(f"output ~ {term}", heart)) for term in ("restecg", "sex"))
    assert "for each category at restecg = 1." in " ".join(repr(warned).split())
    assert "far too small" not in " ".join(repr(plain).split())
    assert f"{warned.p_value:.4f}" not in repr(warned)
    assert np.isnan(warned.p_to_report)
    assert plain.p_to_report == plain.p_value


@pytest.mark.parametrize("analysis", [ck.drop1, lambda fit: ck.brant(fit).table])
@pytest.mark.parametrize("terms", ["degree * age", "degree + age + I(age^2)"])
def test_no_test_depends_on_an_origin(analysis, terms):
    voters = ck.data.voters()
    tables = [voters.assign(age=voters["age"] - origin) for origin in (0, 45)]
    first, second = (analysis(ck.ordinal(f"views ~ {terms}", table)) for table in tables)
    assert "age" not in first.index
    pd.testing.assert_frame_equal(first, second, atol=1e-6)
