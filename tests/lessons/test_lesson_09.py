"""What lesson 9 says that its explorers show, and its advice, by simulation."""

import numpy as np
import pytest

import coursekit as ck
from coursekit.explorers.admissions import admissions_fit
from tests.lessons.attempts import checker


@pytest.fixture(scope="module")
def fit():
    return admissions_fit()


def test_the_histograms_give_the_librarys_counts_at_every_threshold(fit):
    explorer = ck.explore.threshold()
    table = ck.threshold_table(fit, thresholds=explorer.controls["t"].stops)
    assert table[["TPR", "FPR"]].iloc[[0, -1]].to_numpy().tolist() == [[1, 1], [0, 0]]
    for row in table.itertuples():
        sentence = explorer.render(t=row.Index)[1].sentence
        assert f"for {row.TP} of the 127 who were admitted (TPR = {row.TPR:.3f})" in sentence
        assert f"for {row.FP} of the 273 who were rejected (FPR = {row.FPR:.3f})" in sentence


def test_youdens_point_has_the_counts_that_are_worked_by_hand(fit):
    best = ck.threshold_table(fit, thresholds=[ck.roc(fit).youden["threshold"]])
    assert best[["TP", "FP"]].to_numpy().tolist() == [[73, 70]]


def test_the_costs_are_those_worked_by_hand():
    sentence = ck.explore.costs().render(price=3)[1].sentence
    assert "= 0.250, which costs 229" in sentence


def test_costs_in_the_ratio_of_the_classes_give_youdens_point(fit):
    sentence = ck.explore.costs().render(price=2.15)[1].sentence
    assert f"at t = {ck.roc(fit).youden['threshold']:.3f}" in sentence
    assert sentence.endswith("slope 1.00.")


def test_a_more_costly_false_negative_never_raises_the_cheapest_threshold(fit):
    curve = ck.roc(fit)
    cheapest = [curve.cheapest(1, cost)["threshold"] for cost in np.linspace(0.25, 5, 96)]
    assert cheapest == sorted(cheapest, reverse=True)
    assert np.isfinite(cheapest).all()


@pytest.fixture(scope="module")
def replays(fit):
    """The true probabilities, and fits to new outcomes that are drawn from them."""
    rng, truth = np.random.default_rng(0), fit.probabilities()[1].to_numpy()
    tables = (fit.data.assign(admit=(rng.random(400) < truth).astype(int)) for _ in range(40))
    return truth, [fit.refit(data=table) for table in tables]


def test_on_new_outcomes_the_formula_beats_the_samples_best_threshold(replays):
    truth, fits = replays
    costs = []
    for each in fits:
        pi, best = each.probabilities()[1], ck.roc(each).cheapest(1, 3)
        new = [np.where(pi >= t, 1 - truth, 3 * truth).mean() for t in (0.25, best["threshold"])]
        costs.append(new)
    formula, tuned = np.mean(costs, axis=0)
    assert formula < tuned


def test_the_held_out_auc_is_on_average_nearer_to_that_of_new_outcomes(replays):
    truth, fits = replays
    both, chances = np.repeat([1, 0], 400), np.round(1000 * np.r_[truth, 1 - truth])
    areas = []
    for each in fits:
        new = ck.roc(both, np.tile(each.probabilities()[1], 2), weights=chances)
        areas.append([ck.roc(each).auc, ck.roc(ck.cross_validate(each)).auc, new.auc])
    fitted, held_out, new = np.mean(areas, axis=0)
    assert fitted > new
    assert abs(held_out - new) < fitted - new


def test_the_task_of_judgement_refuses_leakage_and_a_model_that_throws_too_much_away():
    told = checker("09", "mended")
    verdicts = {
        ".": "could not use",
        "gpa + housing": "could not use",
        "gre + gpa": "ranks less well",
        "rank + gpa + gre": "Right",
        ". - housing": "Right",
    }
    for terms, verdict in verdicts.items():
        assert verdict in told(f"return ck.logistic('admit ~ {terms}', records)"), terms
