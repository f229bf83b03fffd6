"""What lesson 5 says of its tests, and what it says that its explorers show."""

import re
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import xlogy
from scipy.stats import binom, chi2

import coursekit as ck
from coursekit.display.formatting import p_text
from coursekit.explorers.glass.null_distribution import refitted, simulated
from coursekit.explorers.glass.tick_the_terms import TERMS, draw, every_subset
from tests.lessons.captions import said


@pytest.mark.parametrize(
    ("statistic", "df", "words"),
    [
        (12.0, 2, "p = 0.002, so the reduced model is rejected"),
        (12.0, 12, "p = 0.446, so the reduced model is not rejected"),
        (58.5, 12, "p = 4.2 × 10⁻⁸"),
    ],
)
def test_the_tail_is_the_right_hand_one(statistic, df, words):
    assert words in said(ck.explore.chi_squared_tail(), statistic=statistic, df=df)


def test_a_p_value_is_never_shown_as_zero():
    assert [p_text(p) for p in (0.00096, 0.0)] == ["p = 9.6 × 10⁻⁴", "p < 10⁻¹⁰⁰"]


def test_the_ticked_test_is_the_lessons():
    caption = said(ck.explore.tick_the_terms())
    assert caption.working == [["G² = 199.725 − 141.198 = 58.527", "df = 20 − 8 = 12"]]


def test_every_subtraction_is_right_as_it_is_shown():
    def ignore(*_, **__):
        return [None]

    models, axes = every_subset(), SimpleNamespace(plot=ignore, text=ignore)
    for terms in models:
        shown = draw(models, axes, axes, terms).working[0][0]
        reduced, full, statistic = map(Decimal, re.findall(r"\d+\.\d+", shown))
        assert reduced - full == statistic


def test_ticking_a_term_frees_two_slopes_and_never_raises_the_deviance():
    models = every_subset()
    assert len(models) == 512
    for terms, larger in models.items():
        for term in terms:
            smaller = models[tuple(other for other in terms if other != term)]
            assert larger.n_params == smaller.n_params + 2
            assert larger.deviance <= smaller.deviance + 1e-6


def test_aluminium_is_best_alone_and_not_missed_in_company():
    models = every_subset()
    assert min(TERMS, key=lambda term: models[(term,)].deviance) == "Al"
    rest = tuple(term for term in TERMS if term != "Al")
    assert models[rest].deviance - models[TERMS].deviance < 1


@pytest.mark.parametrize("terms", ["RI Mg Al Ca Fe", "RI Na Mg Si Ca Ba"])
def test_different_sets_reach_the_shaded_zone(terms):
    assert "not rejected" in said(ck.explore.tick_the_terms(), terms=tuple(terms.split())).sentence


@pytest.mark.parametrize("added", [2, 4, 6])
def test_a_large_sample_follows_the_curve(added):
    statistics = simulated()[added, 1750]
    assert statistics.mean() == pytest.approx(2 * added, abs=0.5)
    assert np.mean(statistics > chi2.isf(0.05, 2 * added)) == pytest.approx(0.05, abs=0.02)


def test_three_against_nine_rejects_too_readily_but_chance_never_reaches_its_statistic():
    statistics = simulated()[6, 175]
    assert np.mean(statistics > chi2.isf(0.05, 12)) > 0.1
    assert statistics.max() < 50


def test_quick_refits_match_the_library_separated_or_not():
    glass = ck.data.glass()
    truth, full = (ck.multinomial(f"Type ~ {terms}", glass) for terms in ("Ba + Mg + Al", "."))
    draws = np.random.default_rng(0).multinomial(1, truth.probabilities(), (10, len(glass)))
    counts = np.concatenate([[pd.get_dummies(glass["Type"])], draws]).astype(float)
    fits = [full.refit(data=glass.assign(Type=types)) for types in counts.argmax(axis=2)]
    assert {fit.separated for fit in fits} == {True, False}
    found = refitted(full, truth.probabilities().to_numpy(), counts)
    assert found == pytest.approx([fit.deviance for fit in fits], abs=0.01)


def test_the_counts_in_the_small_example():
    with_barium = ck.data.glass().query("Ba > 0")
    assert (len(with_barium), (with_barium["Type"] == 7).sum()) == (35, 26)


def test_with_one_parameter_the_exact_distribution_is_close_to_chi_squared():
    h = np.arange(36)
    statistics = 2 * (xlogy(h, h / 17.5) + xlogy(35 - h, (35 - h) / 17.5))
    chance = binom.pmf(h, 35, 0.5)
    assert chance @ statistics == pytest.approx(1, abs=0.02)
    assert chance[statistics > chi2.isf(0.05, 1)].sum() == pytest.approx(0.05, abs=0.01)


def test_the_first_test_is_not_separated_and_simulation_gives_a_larger_p_but_the_same_verdict():
    reduced = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
    full = reduced.refit([*reduced.terms, "RI", "Na"])
    assert not full.separated
    statistic, by_chance = reduced.deviance - full.deviance, simulated()[2, 175]
    assert np.mean(by_chance >= statistic) < 0.02
    assert by_chance.mean() > 4.3  # The curve's mean is 4, so its tail is too thin.


def test_walds_statistic_can_shrink_as_the_effect_grows():
    def wald(headlamps):
        table = pd.DataFrame({"yes": [headlamps], "no": [35 - headlamps]})
        return ck.logistic("cbind(yes, no) ~ 1", table).wald()["z"].item() ** 2

    assert wald(34) < wald(32)


def test_the_other_measurements_almost_determine_aluminium():
    assert ck.vif(ck.multinomial("Type ~ .", ck.data.glass())).loc["Al", "vif"] > 30


def test_iron_is_the_best_addition():
    def with_our_three(extra):
        return every_subset()[tuple(t for t in TERMS if t in ("Ba", "Mg", "Al", extra))].deviance

    assert min(TERMS, key=with_our_three) == "Fe"
