"""Confusion tables, rates, thresholds and ROC curves."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import coursekit as ck
from tests.analysis.examples import KINDS, fitted, simulated


def test_true_categories_are_rows_and_none_is_lost():
    table = ck.confusion(list("aabc"), list("abbd"))
    assert (table.index.name, table.columns.name) == ("true", "predicted")
    assert list(table.index) == list(table.columns) == list("abcd")
    assert table.to_numpy().tolist() == [[1, 1, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    assert list(ck.class_rates(table).loc["b"]) == approx([1, 0, 1 / 3, 2 / 3])
    assert np.isnan(ck.class_rates(table).loc["d", "TPR"])


def test_a_typed_table_is_read_by_its_labels():
    table = pd.DataFrame([[2, 8], [6, 4]], ["a", "b"], ["b", "a"])
    assert ck.accuracy(table) == 0.7
    named = ck.confusion(list("aaab"), list("abbb"))
    assert ck.class_rates(named.T).equals(ck.class_rates(named))


def test_plain_labels_keep_their_order_and_lose_their_gaps():
    order = ["low", "mid", "high"]
    table = ck.confusion(pd.Categorical(["high", "low", None], order), ["high", "mid", "low"])
    assert (list(table.index), table.to_numpy().sum()) == (order, 2)
    assert ck.accuracy([1, 2, np.nan], [1, 1, 1]) == 0.5
    assert ck.accuracy([True, False], [1, 0]) == 1


@pytest.mark.parametrize("kind", KINDS)
def test_held_out_rows(kind):
    fit, new = fitted(kind, "x + g", simulated(0)), simulated(1)
    gappy = new.assign(x=new["x"].mask(new.index < 5))
    gappy[fit.outcome] = gappy[fit.outcome].mask(new.index.isin([4, 5]))
    before = gappy.copy()
    assert ck.confusion(fit, gappy[gappy.columns[::-1]]).equals(ck.confusion(fit, new[6:]))
    assert gappy.equals(before)
    assert ck.confusion(fit, new[:1]).shape == (len(fit.categories),) * 2
    for column, label in (("g", "new"), (fit.outcome, 9)):
        with pytest.raises(ck.CoursekitError, match=f"'{column}' holds '?{label}'?, but its known"):
            ck.accuracy(fit, new.assign(**{column: label}))


def test_a_category_with_no_held_out_cases_has_no_curve():
    fit, new = fitted("ordinal", "x", simulated(0)), simulated(1).query("y != 1")
    result = ck.one_vs_rest(fit, new)
    assert list(result.curves) == [0, 2]
    assert np.isnan(result.auc[1])
    assert result.hand_till == approx(result.auc.mean())


@pytest.mark.parametrize("seed", range(5))
def test_auc_is_the_chance_of_ranking_a_pair_rightly(seed):
    d = simulated(seed, 40)
    lead = np.subtract.outer(
        d.query("top == 1")["x"].to_numpy(), d.query("top == 0")["x"].to_numpy()
    )
    auc = (np.sign(lead).mean() + 1) / 2
    assert ck.roc(d["top"], d["x"]).auc == approx(auc)
    assert ck.roc(d["top"], -d["x"]).auc == approx(1 - auc)
    assert ck.roc(d["top"], d["x"], positive=0).auc == approx(1 - auc)


def test_backwards_scores_are_not_flipped():
    curve = ck.roc(["no", "no", "yes"], [0.9, 0.8, 0.1])
    assert (curve.auc, curve.positive) == (0, "yes")
    assert "positive class is yes" in repr(curve)
    assert "below 0.5" in repr(curve)
    assert curve.table.columns.name == "positive: yes"


def test_the_event_is_the_positive_class():
    fit = fitted("logistic", "x", simulated(0), event=0)
    assert ck.roc(fit).positive == 0
    assert ck.roc(fit).auc > 0.5
    assert list(ck.calibration(fit).index.unique("category")) == [0]


def test_probabilities_that_differ_only_by_rounding_tie():
    table = pd.DataFrame({"g": list("aabbbbccc"), "y": [0, 1, 0, 0, 1, 1, 0, 0, 1]})
    fit = ck.logistic("y ~ g", table)
    assert list(ck.roc(fit).table.index) == approx([np.inf, 1 / 2, 1 / 3])
    assert list(ck.threshold_table(fit, thresholds=[1 / 2, 1 / 3])["TP"]) == [3, 4]
    assert list(ck.confusion(fit, threshold=0.5)[1]) == [3, 3]


@pytest.mark.parametrize("costs", [(1, 1), (1, 5), (4, 1), (0, 1), (1, 0)])
def test_the_cheapest_threshold_is_cheapest_and_can_be_used(costs):
    fit = fitted("logistic", "x + z", simulated(2))
    point, p, y = ck.roc(fit).cheapest(*costs), fit.probabilities()[1], fit.observed == 1
    every = [(costs[0] * ((p >= t) & ~y) + costs[1] * ((p < t) & y)).mean() for t in [*p, np.inf]]
    assert point["cost"] == approx(min(every))
    table = ck.confusion(fit, threshold=point["threshold"])
    assert list(np.ravel(table)) == list(point[["TN", "FP", "FN", "TP"]])


def test_calibration_bins():
    y, p = [0, 1, 0, 1, 1, 1], [0, 0.3, 0.3, 0.3, 0.7, 1]
    assert ck.calibration(y, p).loc[1, "cases"].to_dict() == {1: 1, 4: 3, 8: 1, 10: 1}
    assert list(ck.calibration(y, p, bins=2, equal="count")["cases"]) == [4, 2]
