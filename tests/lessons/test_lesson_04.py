"""Lesson 4's claims hold, and its explorers agree with the library and stay within the data."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path

import coursekit as ck
from coursekit.explorers.glass.baseline import ENDS
from coursekit.explorers.glass.probability_curves import GRID, with_bands
from coursekit.explorers.regions import region, sure_region
from tests.lessons.attempts import checker
from tests.lessons.captions import said


@pytest.fixture(scope="module")
def fit():
    return ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())


@pytest.mark.parametrize("base", [1, 2, 7])
def test_the_baseline_switch_shows_the_librarys_logits_and_the_same_probabilities(fit, base):
    case = pd.DataFrame({"Ba": [0], "Mg": [3.5], "Al": [1.2]})
    caption = said(ck.explore.baseline(), base=f"type {base}", al=1.2)
    for row, exact in zip(caption.working, fit.with_baseline(base).coef.to_numpy(), strict=True):
        text = "".join(row).replace("−", "-").replace(" ", "")
        *coef, logit = map(float, re.findall(r"-?\d+\.\d+", text))
        assert coef == pytest.approx(exact, abs=0.0005)
        assert logit == round(np.dot(coef, [1, *case.iloc[0]]), 2)
    assert "{:.3f}, {:.3f} and {:.3f}".format(*fit.probabilities(case).iloc[0]) in caption.sentence


@pytest.mark.parametrize("mg", [0, 2, 4])
def test_the_explorers_bands_are_the_librarys(fit, mg):
    X = np.column_stack(np.broadcast_arrays(1, 0, mg, GRID))
    drawn = with_bands(fit.coef.to_numpy(), fit.covariance.to_numpy(), X)
    curves = ck.probability_curves(fit, "Al", at={"Ba": 0, "Mg": mg}, values=GRID)
    np.testing.assert_allclose(drawn, [curves.probability, curves.lower, curves.upper], atol=1e-6)


def test_the_caption_turns_where_type_2s_curve_does(fit):
    peak = ck.probability_curves(fit, "Al", at={"Ba": 0, "Mg": 0}).probability[2].idxmax()
    assert round(peak, 1) == 0.9
    explorer = ck.explore.probability_curves()
    assert said(explorer, al=peak - 0.05).endswith("rising.")
    assert said(explorer, al=peak + 0.05).endswith("falling.")


def test_type_2_rises_and_then_falls_along_mg(fit):
    type_2 = ck.probability_curves(fit, "Mg").probability[2]
    assert type_2.iloc[0] + 0.1 < type_2.max() > type_2.iloc[-1] + 0.1


@pytest.mark.parametrize(("ba", "predicted"), [(0, {1, 2, 7}), (2, {1, 2, 7}), (3, {1, 7})])
def test_each_region_holds_just_the_points_that_are_predicted_so(fit, ba, predicted):
    window = np.array([[0, 0.2], [4.5, 0.2], [4.5, 3], [0, 3]])
    spots = np.random.default_rng(0).uniform(window[0], window[2], (500, 2))
    verdicts = fit.predict(pd.DataFrame(spots, columns=["Mg", "Al"]).assign(Ba=ba))
    assert set(verdicts) == predicted
    coef = np.vstack([np.zeros(4), fit.coef])
    eta = np.column_stack([coef[:, :2] @ [1, ba], coef[:, 2:]])
    for k, label in enumerate(fit.categories):
        inside = Path(region(eta, k, window)).contains_points(spots)
        assert np.array_equal(inside, verdicts == label)


@pytest.mark.parametrize("ba", [0, 1.5, 3])
@pytest.mark.parametrize("level", [0.3, 0.6, 0.95])
def test_the_shading_holds_just_the_points_with_that_probability(fit, ba, level):
    window = np.array([[0, 0.2], [4.5, 0.2], [4.5, 3], [0, 3]])
    spots = np.random.default_rng(0).uniform(window[0], window[2], (2000, 2))
    pi = fit.probabilities(pd.DataFrame(spots, columns=["Mg", "Al"]).assign(Ba=ba)).to_numpy()
    coef = np.vstack([np.zeros(4), fit.coef])
    eta = np.column_stack([coef[:, :2] @ [1, ba], coef[:, 2:]])
    for k in range(3):
        inside = Path(sure_region(eta, k, window, level)).contains_points(spots)
        clear = np.abs(pi[:, k] - level) > 0.005
        assert np.array_equal(inside[clear], pi[clear, k] > level)


def test_the_falling_probability_is_no_extrapolation(fit):
    no_barium = ck.data.glass().query("Ba == 0")
    assert no_barium["Al"].min() <= min(*GRID, *ENDS) < max(*GRID, *ENDS) <= no_barium["Al"].max()
    panel = no_barium.query("Mg <= 0.5")
    assert (len(panel), panel["Mg"].max()) == (9, 0)
    assert (panel["Type"] == 2).sum() == 8
    assert list(panel.loc[105, ["Mg", "Al"]]) == [0, 1.88]

    def fall(model):
        ends = model.probabilities(pd.DataFrame({"Ba": 0, "Mg": 0, "Al": [1.0, panel["Al"].max()]}))
        return ends[2].iloc[0] - ends[2].iloc[1]

    assert fall(fit) > 2 * fit.delta_se(fall)


def test_type_2_rises_for_most_windows_and_falls_for_all_headlamps_but_one(fit):
    glass = ck.data.glass()
    pi, beta = fit.probabilities().to_numpy(), np.array([0, *fit.coef["Al"]])
    falling = pd.Series(beta[1] < pi @ beta).groupby(glass["Type"], observed=True).sum()
    assert falling.to_dict() == {1: 0, 2: 10, 7: 28}
    step = fit.probabilities(glass.assign(Al=glass["Al"] + 0.1))[2] - pi[:, 1]
    assert round(100 * step.mean()) == 5


def test_the_bands_are_narrower_where_the_windows_are(fit):
    def width(mg):
        curves = ck.probability_curves(fit, "Al", at={"Ba": 0, "Mg": mg}, values=GRID)
        return (curves.upper - curves.lower)[2].mean()

    assert width(3.5) < width(0) / 1.5


def test_the_two_slopes_for_barium_share_their_error(fit):
    assert len(ck.data.glass().query("Type == 1 and Ba > 0")) == 3
    assert fit.covariance.loc[(2, "Ba"), (7, "Ba")] / fit.se["Ba"].prod() > 0.85


def test_one_unit_of_aluminium_is_more_than_windows_and_headlamps_differ():
    glass = ck.data.glass()
    assert 0 < glass.groupby(glass["Type"] == 7)["Al"].mean().diff().iloc[-1] < 1


def test_the_model_is_unsure_of_most_fragments(fit):
    assert (fit.probabilities().max(axis=1) < 0.9).mean() > 0.75


def test_at_its_peak_type_2_is_said_to_be_neither_rising_nor_falling():
    assert "at its highest" in ck.explore.probability_curves().render(al=0.9)[1].sentence


def test_the_profile_intervals_for_aluminium_lie_a_little_further_from_zero(fit):
    shift = (ck.profile_intervals(fit) - fit.intervals()).xs("Al", level="term")
    assert shift[["lower", "upper"]].stack().between(0.1, 0.3).all()


def test_either_window_as_baseline_mends_the_colleagues_fit_and_reverses_their_answer():
    told = checker("04", "mended")
    for attempt, words in [
        ("ck.multinomial('Type ~ Al + Na', glass)", "Right"),
        ("colleague.with_baseline(2)", "Right"),
        ("colleague", "No row of its table"),
        ("ck.multinomial('Type ~ Al', glass)", "Keep their predictors"),
    ]:
        assert words in told(f"return {attempt}"), attempt
    theirs = ck.multinomial("Type ~ Na + Al", ck.data.glass(), baseline=7)
    assert theirs.coef.loc[2, "Al"] < 0 < theirs.with_baseline(1).coef.loc[2, "Al"]
