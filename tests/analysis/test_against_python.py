"""Against scikit-learn and statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from statsmodels.stats.proportion import proportion_confint

import coursekit as ck
from tests.analysis.examples import fitted, simulated

pytestmark = pytest.mark.parametrize("seed", range(3))


def test_measures_on_weighted_held_out_rows(seed):
    fit, new = fitted("multinomial", "x + z", simulated(seed), weights="w"), simulated(seed + 9)
    y, p, w = new["y"], fit.probabilities(new), {"sample_weight": new["w"]}
    guess = fit.predict(new).astype(int)
    assert_allclose(ck.confusion(fit, new), metrics.confusion_matrix(y, guess, **w))
    recall = metrics.recall_score(y, guess, average=None, **w)
    assert_allclose(ck.class_rates(fit, new)["TPR"], recall)
    assert_allclose(ck.log_loss(fit, new), metrics.log_loss(y, p, **w))
    areas = metrics.roc_auc_score(y, p, multi_class="ovr", average=None, **w)
    assert_allclose(ck.one_vs_rest(fit, new).auc, areas)
    assert_allclose(ck.hand_till_auc(y, p), metrics.roc_auc_score(y, p, multi_class="ovo"))


def test_roc_with_ties_and_fractional_weights(seed):
    d = simulated(seed)
    theirs = metrics.roc_curve(d["top"], d["x"], sample_weight=d["z"], drop_intermediate=False)
    table = ck.threshold_table(d["top"], d["x"], weights=d["z"])
    assert_allclose([table["FPR"], table["TPR"], table.index], theirs)


def test_calibration(seed):
    fit = fitted("logistic", "x + z", simulated(seed))
    table = ck.calibration(fit, bins=7)
    theirs = calibration_curve(
        fit.observed.astype(int), fit.probabilities()[1], n_bins=7, strategy="uniform"
    )
    assert_allclose([table["observed"], table["predicted"]], theirs)
    wilson = proportion_confint(table["observed"] * table["cases"], table["cases"], method="wilson")
    assert_allclose([table["lower"], table["upper"]], wilson, atol=1e-12)


def test_cross_validation(seed):
    d = simulated(seed)
    cv = ck.cross_validate(fitted("multinomial", "x + z", d), folds=5, seed=seed)
    model = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10)
    folds = PredefinedSplit(cv.fold)
    theirs = cross_val_predict(model, d[["x", "z"]], d["y"], cv=folds, method="predict_proba")
    assert_allclose(cv.probabilities, theirs, atol=1e-6)
    assert_allclose(cv.accuracy, metrics.accuracy_score(d["y"], theirs.argmax(axis=1)))
    assert_allclose(cv.log_loss, metrics.log_loss(d["y"], theirs), atol=1e-6)
    assert_allclose(cv.brier, ((theirs - np.eye(3)[d["y"]]) ** 2).sum(axis=1).mean(), atol=1e-6)


def test_marginal_effects(seed):
    d = simulated(seed)
    ours = ck.marginal_effects(fitted("multinomial", "x + z", d))
    theirs = smf.mnlogit("y ~ x + z", d).fit(disp=False).get_margeff()
    assert_allclose(ours.effect, theirs.margeff, atol=1e-8)
    assert_allclose(ours.se, theirs.margeff_se, rtol=1e-5)
