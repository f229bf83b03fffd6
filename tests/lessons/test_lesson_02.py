"""What lesson 2 says of its explorers and its data, beyond the numbers that it prints."""

import re
from itertools import product

import numpy as np
import pytest

import coursekit as ck
from tests.lessons.attempts import checker


@pytest.fixture(scope="module")
def fit():
    return ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())


def captions(explorer, settings):
    stage = explorer.stage(explorer.defaults)
    for setting in settings:
        with stage.scene():
            yield explorer.draw(*stage.figure.axes, **setting)


def assert_adds_up(line):
    """The last two parts of `… = arithmetic = result` agree, to the result's last place."""
    *_, arithmetic, result = line.translate(str.maketrans("−×÷", "-*/", ",")).split(" = ")
    places = len(result.partition(".")[2])
    assert abs(eval(arithmetic) - float(result)) <= 0.5000001 * 10.0**-places, line


def assert_the_softmax_adds_up(caption, divisions):
    assert_adds_up(re.search(r"add up to (.*\d)\.", caption.sentence)[1])
    for division in divisions:
        assert_adds_up(division)


def test_fragment_starts_at_fragment_1_with_its_arithmetic():
    caption = ck.explore.fragment().render()[1]
    assert caption.sentence == (
        "Type 1 is the most probable, at 0.896. The odds add up to 1 + 0.115 + 0.001 = 1.116."
    )
    assert caption.working[1] == [
        "η₂ = −0.863 − 0.256×0.00 − 1.281×4.49 + 4.046×1.10 = −2.164",
        "exp(η₂) = 0.115",
        "π₂ = 0.115 ÷ 1.116 = 0.103",
    ]


@pytest.mark.parametrize(("moves", "winner"), [({"al": 2}, 2), ({"al": 2, "mg": 0}, 7)])
def test_the_suggested_moves_change_the_prediction(moves, winner):
    assert ck.explore.fragment().render(**moves)[1].sentence.startswith(f"Type {winner} ")


def test_the_softmax_explorers_arithmetic_adds_up_as_shown():
    grid = product(np.linspace(-2, 2, 6), np.linspace(-1.9, 1.7, 7))
    for caption in captions(ck.explore.softmax(), [{"eta_2": a, "eta_7": b} for a, b in grid]):
        assert_the_softmax_adds_up(caption, caption.working[0])


def test_the_fragments_arithmetic_adds_up_as_shown_and_stays_close_to_the_library(fit):
    drawn = np.random.default_rng(2).uniform([0, 0, 0.3], [3, 4.5, 2.9], (40, 3)).round(2)
    oxides = np.array([*drawn, *product([0, 3], [0, 4.5], [0.3, 2.9])])
    settings = [dict(zip(["ba", "mg", "al"], row, strict=True)) for row in oxides]
    exact = ck.softmax_from_logits(np.insert(oxides, 0, 1, axis=1) @ fit.coef.to_numpy().T)
    for caption, pi in zip(captions(ck.explore.fragment(), settings), exact, strict=True):
        divisions = [row[2] for row in caption.working]
        assert_the_softmax_adds_up(caption, divisions)
        for logit, odds, _ in caption.working[1:]:
            assert_adds_up(logit)
            assert_adds_up(f"np.exp({logit.split(' = ')[-1]}) = {odds.split(' = ')[-1]}")
        assert [float(line[-5:]) for line in divisions] == pytest.approx(pi, abs=0.002)


def test_most_headlamps_have_no_magnesium_and_most_errors_are_between_windows(fit):
    glass = ck.data.glass()
    assert (glass["Mg"][glass["Type"] == 7] == 0).mean() > 0.75
    true, predicted = glass["Type"].to_numpy(int), fit.predict().to_numpy(int)
    wrong = true != predicted
    assert (wrong.sum(), (wrong & (true != 7) & (predicted != 7)).sum()) == (50, 44)


def test_accuracy_on_the_fitted_fragments_is_a_little_too_high(fit):
    held_out = np.mean([ck.cross_validate(fit, seed=seed).accuracy for seed in range(5)])
    assert 0 < ck.accuracy(fit) - held_out < 0.03


def test_the_fragment_on_the_coat_lies_among_real_ones():
    distances = (ck.data.glass()[["Ba", "Mg", "Al"]] - [0.6, 0, 2.1]).abs().max(axis=1)
    assert (distances < 0.3).sum() >= 3


def test_the_probabilities_depend_on_the_proportions_of_the_types(fit):
    glass, on_coat = ck.data.glass(), {"Ba": 0.6, "Mg": 0, "Al": 2.1}
    more_windows = glass.loc[glass.index.repeat(np.where(glass["Type"] == 7, 1, 10))]
    refit = ck.multinomial(fit.formula, more_windows.reset_index(drop=True))
    assert refit.probabilities(on_coat)[7].item() < fit.probabilities(on_coat)[7].item() - 0.2


def test_only_aluminium_mends_the_colleagues_model():
    told = checker("02", "mended")
    attempt = "return ck.multinomial('Type ~ {}', glass)".format
    assert told(attempt("Al + Ba + Na")).startswith("Right")
    for other in ["RI", "Mg", "Si", "K", "Ca", "Fe"]:
        assert "the same errors" in told(attempt(f"Na + Ba + {other}"))
    for others in ["Na + Ba", "Ba + Mg + Al", "Na + Ba + Mg + Al"]:
        assert "just one" in told(attempt(others))


def test_the_colleague_confuses_the_windows_whose_medians_differ_most_in_aluminium():
    glass = ck.data.glass()
    predicted = ck.multinomial("Type ~ Na + Ba", glass).predict()
    is_window = glass["Type"] != 7
    is_right = predicted == glass["Type"]
    assert is_right[is_window].mean() < 0.55 < 0.9 < is_right[~is_window].mean()
    offered = glass[["RI", "Mg", "Al", "Si", "K", "Ca", "Fe"]]
    medians = (offered / offered.std()).groupby(glass["Type"], observed=True).median()
    assert (medians.loc[2] - medians.loc[1]).abs().idxmax() == "Al"
