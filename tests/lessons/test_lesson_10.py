"""What lesson 10 says of its explorers and its models, beyond the numbers that it prints."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path

import coursekit as ck
from coursekit.explorers.iris import iris_map
from coursekit.explorers.iris.held_out import ACROSS, SHUFFLES, SIZES, UP, split
from tests.lessons.attempts import checker

IRIS = ck.data.iris()


@pytest.fixture(scope="module")
def picker():
    return ck.explore.pick_predictors()


@pytest.fixture(scope="module")
def accuracies():
    """By size, by shuffle, and then training or held out."""
    seeds = range(1, SHUFFLES + 1)
    splits = [[split(IRIS, size, s) for s in seeds] for size in SIZES]
    return np.array([[each.accuracies for each in row] for row in splits])


@pytest.mark.parametrize(
    ("across", "up", "right"),
    [
        ("Sepal.Length", "Sepal.Width", 125),
        ("Petal.Width", "nothing", 144),
        ("Petal.Width", "Petal.Width", 144),
        ("Petal.Width", "Sepal.Width", 143),
    ],
)
def test_the_counts_that_the_reader_is_told_to_notice(picker, across, up, right):
    assert f"{right} of the 150" in picker.render(across=across, up=up)[1].sentence


@pytest.mark.parametrize("pair", list(combinations(iris_map.SPANS, 2)))
def test_any_two_measurements_leave_setosa_without_an_error(pair):
    rates = ck.class_rates(ck.multinomial(f"Species ~ {' + '.join(pair)}", IRIS))
    assert rates.loc["setosa"].tolist() == [1, 0, 0, 1]


def test_each_region_holds_just_the_points_that_are_predicted_so():
    fits = [
        ck.multinomial(f"Species ~ {' + '.join(names)}", IRIS)
        for count in (1, 2)
        for names in combinations(iris_map.SPANS, count)
    ]
    for seed in range(1, SHUFFLES + 1):  # So few flowers are nearly always separated.
        few = IRIS[split(IRIS, SIZES[0], seed).training]
        fits.append(ck.multinomial(f"Species ~ {ACROSS} + {UP}", few))
    spots = np.random.default_rng(0).random((1000, 2))
    for fit in fits:
        sides = zip(fit.terms, spots.T, strict=False)
        cm = {name: np.interp(side, [0, 1], iris_map.SPANS[name]) for name, side in sides}
        verdicts = fit.predict(pd.DataFrame(cm))
        for species, corners in zip(fit.categories, iris_map.regions(fit), strict=True):
            assert np.array_equal(Path(corners).contains_points(spots), verdicts == species)


def test_the_smallest_training_sets_look_the_best_and_are_the_worst(accuracies):
    training, unseen = accuracies.mean(axis=1).T
    assert training.argmax() == unseen.argmin() == 0
    assert accuracies[0, :, 0].max() == 1
    assert abs(training[-1] - unseen[-1]) < (training[0] - unseen[0]) / 4


def test_a_small_test_set_sometimes_beats_the_training_set(accuracies):
    training, unseen = accuracies[-1].T
    assert (unseen > training).any()
    assert (unseen < training).any()


def test_setosa_as_baseline_leaves_no_finite_coefficient():
    assert not np.isfinite(ck.multinomial("Species ~ .", IRIS).coef).any(axis=None)


def test_another_species_column_points_the_wrong_way():
    pi = ck.multinomial("Species ~ Sepal.Length", IRIS).probabilities()
    assert ck.roc(IRIS["Species"] == "setosa", pi["virginica"]).auc < 0.05


def test_more_setosas_raise_virginicas_auc_but_not_hand_and_tills():
    rough = ck.multinomial("Species ~ Sepal.Length", IRIS)
    more = pd.concat([IRIS, *[IRIS[:50]] * 5], ignore_index=True)
    before, after = ck.one_vs_rest(rough), ck.one_vs_rest(rough, more)
    assert after.auc["virginica"] > before.auc["virginica"] + 0.05
    assert after.hand_till == pytest.approx(before.hand_till)
    assert before.hand_till == pytest.approx(before.auc.mean())


def test_with_the_same_150_rows_more_overlap_makes_training_accuracy_more_optimistic():
    rng = np.random.default_rng(0)

    def sample(n, centres):
        table = pd.DataFrame(rng.normal(size=(n, 4)), columns=list("abcd"))
        return table.assign(y=table.index % 3, a=table["a"] + np.take(centres, table.index % 3))

    def optimism(centres):
        fit = ck.multinomial("y ~ .", sample(150, centres))
        return ck.accuracy(fit) - ck.accuracy(fit, sample(1500, centres))

    # Among the irises, one class is far away, and the other two barely overlap.
    like_iris = np.mean([optimism([-10, 0, 4]) for _ in range(40)])
    overlapping = np.mean([optimism([-0.3, 0, 0.3]) for _ in range(40)])
    assert overlapping > 2 * like_iris


@pytest.mark.parametrize("seed", range(3))
def test_any_noise_raises_training_accuracy_and_makes_the_model_worse_and_overconfident(seed):
    noise = pd.DataFrame(np.random.RandomState(seed).normal(size=(150, 20))).add_prefix("noise")
    padded = ck.multinomial("Species ~ .", IRIS[["Species", "Sepal.Length"]].join(noise))
    rough, cv = padded.refit(["Sepal.Length"]), ck.cross_validate(padded)
    assert ck.accuracy(padded) > ck.accuracy(rough)
    assert cv.accuracy < ck.cross_validate(rough).accuracy
    bins = ck.calibration(cv, positive="virginica", bins=5)
    too_high = bins["predicted"] - bins["observed"]
    assert too_high.iloc[0] < 0 < too_high.iloc[-1]


def test_the_best_of_a_hundred_cross_validations_of_noise_beats_guessing():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 100))).add_prefix("noise")
    fits = (ck.multinomial(f"Species ~ {name}", IRIS.join(noise)) for name in noise)
    assert any(ck.cross_validate(fit).accuracy > 1 / 3 + 0.04 for fit in fits)


@pytest.mark.parametrize("flower", [83, 133])
def test_without_either_certain_error_all_three_species_are_separated(flower):
    assert ck.multinomial("Species ~ .", IRIS.drop(flower)).deviance == pytest.approx(0, abs=1e-9)


def test_the_task_of_judgement_takes_any_split_that_tests_every_species():
    told = checker("10", "mended")
    answers = [
        ("colleague", "not like the whole"),
        ("rough.refit(data=iris[30:])", "not like the whole"),
        ("rough.refit(data=iris[15:135])", "not like the whole"),
        ("rough", "120 flowers"),
        ("ck.multinomial('Species ~ .', iris[:120])", "rough model"),
        ("rough.refit(data=iris.groupby('Species', observed=True).head(40))", "Right"),
        ("rough.refit(data=iris.sample(120, random_state=0))", "Right"),
    ]
    for answer, verdict in answers:
        assert verdict in told(f"return {answer}"), answer
