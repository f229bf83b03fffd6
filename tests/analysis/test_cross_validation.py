"""Cross-validation, above all where a training set lacks something."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from tests.analysis.examples import KINDS, fitted, simulated


def splits(cv):
    for fold in cv.by_fold.index:
        yield fold, cv.fit.data[cv.fold != fold], cv.fit.data[cv.fold == fold]


def assert_row_predicted_by(cv, row, terms):
    training = cv.fit.data[cv.fold != cv.fold[row]]
    expected = cv.fit.refit(terms, training).probabilities(cv.fit.data.loc[[row]])
    assert_allclose(cv.probabilities.loc[[row]], expected, atol=1e-7)


@pytest.mark.parametrize(
    ("kind", "options"), [*((kind, {}) for kind in KINDS), ("multinomial", {"method": "firth"})]
)
def test_each_fold_is_predicted_by_a_fit_to_the_others(kind, options):
    cv = ck.cross_validate(fitted(kind, "x * g + log(z)", simulated(0), **options), folds=4)
    for fold, training, held in splits(cv):
        refit = cv.fit.refit(data=training)
        assert_allclose(cv.probabilities.loc[held.index], refit.probabilities(held), atol=1e-6)
        assert cv.by_fold.loc[fold, "accuracy"] == ck.accuracy(refit, held)
    assert cv.accuracy == (cv.predicted == cv.observed).mean()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("how", [("forward", "aic"), ("backward", "aic"), ("both", "bic")])
def test_selection_is_repeated_in_each_fold(kind, how):
    cv = ck.cross_validate(fitted(kind, "x * g + z", simulated(1)), 3, 0, *how)
    for fold, training, held in splits(cv):
        chosen = ck.select(cv.fit.refit(data=training), *how).fit
        assert set(cv.by_fold.loc[fold, "terms"].split(" + ")) == set(chosen.terms or ["1"])
        assert_allclose(cv.probabilities.loc[held.index], chosen.probabilities(held), atol=1e-7)


def test_folds_are_stratified_seeded_and_shared_between_models():
    table = simulated(0)
    table["y"] = table["y"].map({0: "low", 1: "mid", 2: "high"})
    fit = ck.multinomial("y ~ x", table)
    fold = ck.cross_validate(fit, 7, seed=4).fold
    counts = pd.crosstab(fold, fit.observed, margins=True).iloc[:-1]
    assert (counts.max() - counts.min() <= 1).all()
    other = ck.ordinal("y ~ z", table, order=["low", "mid", "high"])
    assert ck.cross_validate(other, 7, seed=4).fold.equals(fold)
    assert not ck.cross_validate(fit, 7, seed=5).fold.equals(fold)


def test_a_weighted_row_is_spread_over_folds():
    table = pd.DataFrame({"g": list("aabb"), "y": [0, 1, 0, 1], "n": [30, 10, 15, 25]})
    cv = ck.cross_validate(ck.logistic("y ~ g", table, weights="n"), 5)
    assert list(cv.weights.groupby(level=0).sum()) == list(table["n"])
    assert (cv.fold.groupby(level=0).nunique() > 1).all()
    assert list(cv.by_fold["cases"]) == [16] * 5


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rare", ["0 sorts first", "sorts last"])
def test_a_lost_level_is_not_taken_for_another(kind, rare):
    table = simulated(0)
    table.loc[7, "g"] = rare
    cv = ck.cross_validate(fitted(kind, "x + g", table), 4)
    assert cv.simplified == 1
    assert "For 1 held-out case the training set could not estimate" in " ".join(repr(cv).split())
    assert_row_predicted_by(cv, 7, ["x"])
    neighbour = cv.fold.drop(7).eq(cv.fold[7]).idxmax()
    assert_row_predicted_by(cv, neighbour, ["x", "g"])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("multiple", [0, 2], ids=["constant", "aliased"])
def test_a_column_that_training_cannot_use(kind, multiple):
    table = simulated(0)
    table["odd"] = multiple * table["x"] + (table.index == 7)
    fit = fitted(kind, "x + odd", table)
    cv = ck.cross_validate(fit, 4)
    assert cv.simplified == 1
    for row in cv.fold.index[cv.fold == cv.fold[7]][:3].union([7]):
        assert_row_predicted_by(cv, row, ["x"])
    assert ck.cross_validate(fit, 4, select="backward").probabilities.notna().all(axis=None)


def test_a_lost_cell_costs_only_the_interaction():
    table = simulated(0).assign(h=lambda d: np.where(d["z"] > 2, "u", "v"))
    cell = table.query("g == 'c' and h == 'v'").index
    cv = ck.cross_validate(fitted("ordinal", "g * h", table.drop(cell[1:])), 4)
    assert cv.simplified == 1
    assert_row_predicted_by(cv, cell[0], ["g", "h"])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rare", [-1, 9])
def test_a_lost_category_counts_as_a_miss(kind, rare):
    table = simulated(0).assign(top=0)
    table.loc[7, ["y", "top"]] = rare
    cv = ck.cross_validate(fitted(kind, "x", table), 4)
    assert (cv.probabilities.loc[7, rare], cv.ruled_out, cv.log_loss) == (0, 1, np.inf)
    assert cv.predicted[7] != rare
    assert_allclose(cv.probabilities.sum(axis=1), 1)
    assert "log loss is infinite" in " ".join(repr(cv).split())


def test_a_separated_fold_is_not_clipped():
    table = pd.DataFrame({"x": range(10), "y": [0, 0, 1, 0, 0, 1, 1, 1, 1, 1]})
    cv = ck.cross_validate(ck.logistic("y ~ x", table), folds=10)
    assert cv.by_fold.loc[cv.fold[2], "separated"]
    assert (cv.probabilities.loc[2, 1], cv.log_loss) == (0, np.inf)
    assert np.isfinite(ck.cross_validate(ck.logistic("y ~ x", table, method="firth")).log_loss)


@pytest.mark.parametrize("seed", range(12))
def test_any_small_table_gets_a_prediction_for_every_case(seed):
    table = simulated(seed, 16)
    right = ["x + g", "0 + g + x", "x + I(x ** 2) + g", "1"][seed % 4]
    for kind in KINDS[: 2 if right.startswith("0") else 3]:
        cv = ck.cross_validate(fitted(kind, right, table), folds=2 + seed % 3, seed=seed)
        assert cv.probabilities.index.equals(table.index)
        assert_allclose(cv.probabilities.sum(axis=1), 1)
