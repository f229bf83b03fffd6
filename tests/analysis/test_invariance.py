"""What must change no result: weights for repeats, the baseline, the rows' order, and units."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from tests.analysis.examples import KINDS, fitted, repeated, simulated

pytestmark = [pytest.mark.parametrize("kind", KINDS), pytest.mark.parametrize("seed", range(2))]


def results(fit):
    curves = ck.probability_curves(fit, "x")
    return [
        ck.confusion(fit),
        ck.class_rates(fit),
        ck.threshold_table(fit, positive=1),
        ck.one_vs_rest(fit).auc.to_frame(),
        pd.DataFrame([ck.accuracy(fit), ck.log_loss(fit), ck.hand_till_auc(fit)]),
        ck.calibration(fit, positive=1),
        ck.calibration(fit, positive=0, equal="count"),
        curves.lower,
        curves.upper,
        ck.marginal_effects(fit).table,
        ck.empirical_logits(fit, "x").counts,
        ck.vif(fit),
        ck.correlations(fit),
        *([ck.brant(fit).table] if fit.kind == "ordinal" else []),
    ]


def assert_same(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        pd.testing.assert_frame_equal(one, other, rtol=1e-6, atol=1e-9)


def test_weights_equal_repeated_rows(kind, seed):
    table = simulated(seed)
    weighted = fitted(kind, "x + g + log(z)", table, weights="w")
    plain = fitted(kind, "x + g + log(z)", repeated(table))
    assert_same(results(weighted), results(plain))
    ours, theirs = (ck.cross_validate(fit, 4, seed, select="forward") for fit in (weighted, plain))
    assert_same([ours.by_fold, ck.confusion(ours)], [theirs.by_fold, ck.confusion(theirs)])
    assert_allclose(ck.hand_till_auc(ours), ck.hand_till_auc(theirs))


def test_baseline_and_row_order(kind, seed):
    table = simulated(seed)
    other = {"logistic": {"event": 0}, "multinomial": {"baseline": 2}, "ordinal": {}}[kind]
    moved = fitted(kind, "x + g", table.sample(frac=1, random_state=seed), **other)
    assert_same(results(moved), results(fitted(kind, "x + g", table)))


def test_units(kind, seed):
    table = simulated(seed)
    fit = fitted(kind, "x * g + z", table)
    moved = fitted(kind, "x * g + z", table.assign(x=table["x"] * 1e5, z=table["z"] + 2000))
    tests = [ck.marginal_effects(f).table["z"] for f in (fit, moved)]
    assert_allclose(*tests, atol=1e-5)
    assert_allclose(*(ck.probability_curves(f, "z").lower for f in (fit, moved)), atol=1e-6)
    assert_allclose(*(ck.cross_validate(f, 3).probabilities for f in (fit, moved)), atol=1e-7)
    assert_allclose(ck.vif(fit), ck.vif(moved))
    if kind == "ordinal":
        assert np.isfinite(ck.brant(fit).statistic)
        assert_allclose(ck.brant(fit).statistic, ck.brant(moved).statistic)


def test_a_fit_and_its_plain_labels_agree(kind, seed):
    fit = fitted(kind, "x + z", simulated(seed), weights="w")
    y, p, w = fit.observed, fit.probabilities(), fit.weights
    assert_same(
        [ck.confusion(fit), ck.threshold_table(fit, positive=1), ck.calibration(fit)],
        [
            ck.confusion(y, fit.predict(), weights=w),
            ck.threshold_table(y, p[1], weights=w, positive=1),
            ck.calibration(y, p[p.columns[::-1]], weights=w).sort_index(),
        ],
    )
