"""Against the answers that tests/oracles/analysis.R recorded."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, ndtri

import coursekit as ck
from tests.analysis.examples import KINDS, fitted

ORACLES = Path(__file__).parents[1] / "oracles"
TABLE = pd.read_csv(ORACLES / "analysis.csv")
R = json.loads((ORACLES / "analysis.json").read_text(encoding="utf-8"))


@pytest.fixture(params=KINDS)
def fit(request):
    return fitted(request.param, "x * g + log(z)", TABLE)


def curves_of(fit):
    return ck.probability_curves(fit, "x", at={"g": "c"}, values=[-2, 0, 1.5], level=0.9)


def test_confusion_and_aucs(fit):
    assert ck.confusion(fit).to_numpy().tolist() == R[fit.kind]["confusion"]
    assert_allclose(ck.one_vs_rest(fit).auc, R[fit.kind]["one_vs_rest"], rtol=1e-8)
    assert_allclose(ck.hand_till_auc(fit), R[fit.kind]["hand_till"], rtol=1e-8)


def test_marginal_effects(fit):
    ours, theirs = ck.marginal_effects(fit), R[fit.kind]["effects"]
    assert list(ours.effect.index) == list(theirs)
    assert_allclose(ours.effect, [row["estimate"] for row in theirs.values()], atol=1e-7)
    assert_allclose(ours.se, [row["se"] for row in theirs.values()], rtol=1e-5)


def test_curves_and_bands(fit):
    curves, logits = curves_of(fit), R[fit.kind]["curve_logits"]
    centre, reach = np.array(logits["estimate"]), ndtri(0.95) * np.array(logits["se"])
    assert_allclose(np.ravel(curves.probability), expit(centre), rtol=1e-6)
    assert_allclose(np.ravel(curves.lower), expit(centre - reach), rtol=1e-5)
    assert_allclose(np.ravel(curves.upper), expit(centre + reach), rtol=1e-5)


def test_a_binary_band_is_glms():
    upper = expit(np.array(R["link"]["fit"]) + ndtri(0.95) * np.array(R["link"]["se.fit"]))
    assert_allclose(curves_of(fitted("logistic", "x * g + log(z)", TABLE)).upper[1], upper, 1e-6)


def test_roc_with_tied_scores():
    curve, theirs = ck.roc(TABLE["top"], TABLE["x"]), R["roc"]
    assert_allclose(curve.auc, theirs["auc"])
    assert_allclose(curve.table["TPR"], theirs["tpr"])
    assert_allclose(curve.table["TNR"], theirs["tnr"])
    assert_allclose(curve.youden[["TPR", "FPR"]], theirs["youden"])
    assert_allclose(curve.cheapest(false_negative=3)[["TPR", "FPR"]], theirs["costly_misses"])


def test_brant():
    test, theirs = ck.brant(ck.ordinal("y ~ x + g + log(z)", TABLE)), R["brant"]
    assert_allclose(test.slopes, theirs["slopes"], rtol=1e-5)
    assert_allclose(test.table["statistic"], [theirs[term] for term in "xgz"], rtol=1e-5)
    assert_allclose(test.statistic, theirs["statistic"], rtol=1e-5)
    assert (test.df, list(test.table["df"])) == (8, [2, 4, 2])


def test_collinearity(fit):
    assert_allclose(ck.vif(fit), R["vif"])
    assert_allclose(ck.correlations(fit), R["correlations"], atol=1e-9)
