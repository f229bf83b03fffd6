"""What lesson 6 says that its data and explorers show."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import coursekit as ck

HEART = ck.data.heart()
FIT = ck.ordinal("output ~ sex + ca", HEART)


@pytest.fixture(scope="module")
def patient():
    return ck.explore.patient()


def test_the_counts_that_are_worked_by_hand():
    assert HEART["output"].value_counts(sort=False).tolist() == [164, 55, 36, 35, 13]


def test_every_boundary_falls_with_each_vessel():
    boundaries = pd.crosstab(HEART["ca"], HEART["output"], normalize="index").cumsum(axis=1)
    assert (boundaries.iloc[:, :-1].diff().dropna() < 0).all(axis=None)


@pytest.mark.parametrize("cutpoints", [FIT.cutpoints, FIT.cutpoints.round(1)])
def test_middle_categories_rise_and_fall_and_severity_two_never_wins(cutpoints):
    x_beta = np.linspace(-1, 7, 81)
    pi = ck.category_probabilities(expit(cutpoints.to_numpy() - x_beta[:, None]))
    rising = np.diff(pi, axis=0) > 0
    assert rising[0].tolist() == [False, True, True, True, True]
    assert rising[-1].tolist() == [False, False, False, False, True]
    assert set(pi.argmax(axis=1)) == {0, 1, 3, 4}


def test_a_categorys_area_is_a_difference_of_areas():
    _, caption = ck.explore.latent_score().render(score=1.6, alpha_1=2.6)
    assert "σ(1.0) = 0.731. Of that, 0.500" in caption.sentence
    assert "π₁ = 0.231" in caption.sentence


@pytest.mark.parametrize(("row", "sex", "ca"), [(0, "male", 0), (1, "male", 3), (6, "female", 2)])
def test_the_patients_arithmetic_is_the_librarys(patient, row, sex, ca):
    _, caption = patient.render(sex=sex, ca=ca)
    shown = [float(cell.split()[-1]) for line in caption.working for cell in line[1:]]
    assert shown == pytest.approx(FIT.probabilities().loc[row].tolist(), abs=5e-4)


def test_a_man_with_one_vessel_is_like_a_woman_with_two():
    pi = FIT.probabilities(pd.DataFrame({"sex": [1, 0], "ca": [1, 2]})).to_numpy()
    assert pi[0] == pytest.approx(pi[1], abs=0.02)


def test_three_categories_are_never_predicted():
    assert set(FIT.predict()) == {0, 3}
    assert FIT.observed.isin([1, 2, 4]).sum() == 103


@pytest.mark.parametrize(("sex", "ca"), [("male", 0), ("male", 3), ("female", 1), ("female", 2)])
def test_the_patients_subtractions_are_right_as_shown(patient, sex, ca):
    _, caption = patient.render(sex=sex, ca=ca)
    for cell in [cell for line in caption.working for cell in line[1:]]:
        upper, lower, difference = map(float, cell.split()[2::2])
        assert upper - lower == pytest.approx(difference)


def fitted_to_counts(rows):
    """The same fit as to the rows themselves, and far quicker."""
    return ck.ordinal("y ~ x", rows.value_counts().sort_index().reset_index(), weights="count")


def latent_sample():
    """Two large groups whose latent variables differ by 1."""
    rng, x = np.random.default_rng(0), np.arange(40_000) % 2
    latent = x + rng.logistic(size=len(x))
    return pd.DataFrame({"x": x, "y": np.digitize(latent, [-1, 0, 1, 2])})


def test_losing_the_sickest_biases_the_probabilities_and_losing_at_random_does_not():
    table = latent_sample()
    lost = np.random.default_rng(1).random(len(table)) < 0.5
    whole, at_random, sickest = (
        fitted_to_counts(rows).probabilities({"x": 1}).iloc[0, -1]
        for rows in (table, table[~lost], table[~(lost & (table["y"] == 4))])
    )
    assert at_random == pytest.approx(whole, abs=0.02)
    assert sickest < whole - 0.08


def test_a_useless_predictor_with_the_same_missing_values_seems_significant():
    rng, small = np.random.default_rng(0), ck.ordinal("output ~ sex", HEART)
    for _ in range(5):
        noise = HEART.assign(x=0 * HEART["ca"] + rng.normal(size=len(HEART)))
        assert small.deviance - ck.ordinal("output ~ sex + x", noise).deviance > 3.84


def test_the_multinomial_model_ignores_the_order():
    shuffled = HEART.assign(output=np.array([3, 0, 4, 1, 2])[HEART["output"].astype(int)])
    first, second = (ck.multinomial(FIT.formula, table) for table in (HEART, shuffled))
    assert (first.deviance, first.n_params) == (pytest.approx(second.deviance), 12)
    assert ck.ordinal(FIT.formula, shuffled).deviance > FIT.deviance + 20
