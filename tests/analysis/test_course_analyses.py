"""The course's worked examples, to the digits that the lessons show."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck


def rows(text):
    return [[int(count) for count in row.split()] for row in text.split("/")]


@pytest.mark.parametrize(
    ("model", "formula", "data", "counts", "accuracy"),
    [
        (ck.multinomial, "Type ~ Ba + Mg + Al", "glass", "47 23 0 / 21 53 2 / 1 3 25", 0.714286),
        (ck.multinomial, "Type ~ .", "glass", "52 18 0 / 18 58 0 / 0 0 29", 0.794286),
        (ck.multinomial, "Species ~ .", "iris", "50 0 0 / 0 49 1 / 0 1 49", 0.986667),
        (
            ck.ordinal,
            "output ~ thal + ca + cp + slp + sex + oldpeak + restecg + thalachh + trtbps",
            "heart",
            "150 7 1 2 0 / 26 16 3 8 1 / 5 10 4 16 0 / 1 9 7 16 2 / 1 2 2 6 2",
            0.632997,
        ),
        (
            ck.multinomial,
            "output ~ thal + ca + oldpeak + cp + thalachh + fbs",
            "heart",
            "149 7 2 2 0 / 28 13 3 10 0 / 3 10 5 17 0 / 2 9 3 20 1 / 1 3 2 5 2",
            0.636364,
        ),
    ],
)
def test_confusion_and_accuracy(model, formula, data, counts, accuracy):
    fit = model(formula, getattr(ck.data, data)())
    assert ck.confusion(fit).to_numpy().tolist() == rows(counts)
    assert ck.accuracy(fit) == approx(accuracy, abs=5e-7)


def test_glass_hand_and_till():
    fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
    assert ck.hand_till_auc(fit) == approx(0.898027, abs=5e-7)


def test_heart_brant():
    test = ck.brant(ck.ordinal("output ~ sex + ca", ck.data.heart()))
    assert (test.statistic, test.df) == (approx(5.5553, abs=5e-5), 6)
    assert test.table["statistic"].to_dict() == approx({"sex": 3.5143, "ca": 2.4524}, abs=5e-5)


def test_heart_generalised_vif():
    table = ck.vif(ck.multinomial("output ~ thal + ca + cp + oldpeak", ck.data.heart()))
    assert list(table["vif"]) == approx([1.260421, 1.165144, 1.279053, 1.274013], abs=5e-7)
    assert list(table["df"]) == [2, 1, 3, 1]


def test_iris():
    fit = ck.multinomial("Species ~ .", ck.data.iris(), baseline="versicolor")
    rates = ck.class_rates(fit)
    assert list(rates.index) == ["setosa", "versicolor", "virginica"]
    assert list(rates.columns) == ["TPR", "FNR", "FPR", "TNR"]
    assert rates.to_numpy() == approx(np.array([[1, 0, 0, 1], *[[0.98, 0.02, 0.01, 0.99]] * 2]))
    vif = [7.072722, 2.100872, 31.261498, 16.090175]
    assert list(ck.vif(fit)["vif"]) == approx(vif, abs=5e-7)
    assert ck.correlations(fit).loc["Petal.Length", "Petal.Width"] == approx(0.962865, abs=5e-7)
    assert ck.accuracy(fit.refit(["Petal.Length", "Petal.Width"])) == approx(0.96)


def test_admissions_roc():
    curve = ck.roc(ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions()))
    assert curve.auc == approx(0.69284, abs=5e-6)
    assert list(curve.youden[["TPR", "FPR"]]) == approx([0.574803, 0.256410], abs=5e-7)
    assert curve.youden["threshold"] == approx(0.354, abs=5e-4)
