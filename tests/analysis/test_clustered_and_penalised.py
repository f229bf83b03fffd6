"""Every analysis of a clustered or a penalised fit gives what holds for it, or refuses."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from tests.analysis.examples import KINDS, fitted, simulated

pytestmark = pytest.mark.filterwarnings("error")
SINGLE = simulated(0, 150).assign(person=range(150))
# Four copies of each person hold no more information than one.
COPIED = pd.concat([SINGLE] * 4, ignore_index=True)
SOUP = ck.ordinal("sureness ~ product + gender", ck.data.soup(), cluster="taster")


def words(shown):
    return " ".join(repr(shown).split())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "analysis",
    [
        lambda fit: ck.contrast(fit, "x", 0, 1).difference,
        lambda fit: ck.contrast(fit, "g", "a", "b").odds_ratios,
        lambda fit: ck.probability_curves(fit, "x").lower,
        lambda fit: ck.table(fit).frame.drop(index="whole model"),
        lambda fit: ck.empirical_logits(fit, "g", correction=0).se,
        lambda fit: ck.lrt(fit.refit(["x"]), fit).p_value,
        ck.curvature,
        ck.drop1,
    ],
)
def test_copies_within_a_cluster_change_nothing(kind, analysis):
    fits = [fitted(kind, "x + g", table, cluster="person") for table in (SINGLE, COPIED)]
    assert np.isfinite(analysis(fits[0])).all(axis=None)
    assert_allclose(*map(analysis, fits), atol=1e-6)


def test_counted_shares_allow_for_clusters():
    plain, clustered = (
        fitted("logistic", "x", SINGLE),
        fitted("logistic", "x", COPIED, cluster="person"),
    )
    assert_allclose(*(ck.calibration(f, bins=3).iloc[:, 1:] for f in (plain, clustered)), atol=0.01)
    errors = (ck.empirical_logits(f, "g", correction=0).se for f in (plain, clustered))
    assert_allclose(*errors, rtol=0.02)


def test_a_clustered_test_is_walds():
    test = ck.lrt(SOUP.refit(["gender"]), SOUP)
    assert test.statistic == pytest.approx((1.14487 / 0.10335) ** 2, rel=1e-3)
    assert test.p_value == pytest.approx(ck.drop1(SOUP).loc["product", "p_value"])
    for shown in (test, ck.drop1(SOUP), ck.table(SOUP)):
        assert "Wald" in words(shown) and "taster" in words(shown)
        assert not re.search("G²|AIC|deviance", words(shown))


def test_a_clustered_fit_can_test_its_shared_slopes():
    free = SOUP.refit(nonparallel=["product"])
    slopes = free.coef.filter(like="product").index
    D = np.diff(np.eye(5), axis=0)
    d, V = D @ free.coef[slopes], D @ free.covariance.loc[slopes, slopes].to_numpy() @ D.T
    test = ck.lrt(SOUP, free)
    assert (test.statistic, test.df) == (pytest.approx(d @ np.linalg.solve(V, d)), 4)


@pytest.mark.parametrize(
    "analysis",
    [
        ck.select,
        ck.brant,
        ck.goodness_of_fit,
        lambda fit: ck.drop1(fit, simulate=10),
        lambda fit: ck.lrt(ck.ordinal("sureness ~ product", fit.data), fit),
    ],
)
def test_what_needs_independent_cases_is_refused(analysis):
    with pytest.raises(ck.CoursekitError, match="cluster"):
        analysis(SOUP)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", ["ridge", "lasso"])
def test_a_penalised_fit_prints_no_p_values_or_intervals(kind, method):
    fit = fitted(kind, "x + g + one", SINGLE.assign(one=1.0), method=method, strength=0.02)
    change = ck.contrast(fit, "x", 0, 1)
    assert_allclose(
        change.odds_ratios["odds_ratio"].iloc[-1], ck.table(fit).frame.xs("x", level=1).iloc[-1, 0]
    )
    curves, effects = ck.probability_curves(fit, "x"), ck.marginal_effects(fit)
    for shown in (change, curves, effects, ck.table(fit)):
        assert not re.search(r"\d to \d\.|\d \(-?\d|95%|<0\.001|\bnan\b|G²|AIC", words(shown))
    for plot, result in [
        ("probability_curves", curves),
        ("marginal_effects", effects),
        ("odds_ratios", fit),
    ]:
        assert "%" not in getattr(ck.plot, plot)(result).get_xlabel()
    plt.close("all")
    for analysis in (ck.drop1, ck.select, ck.curvature, ck.goodness_of_fit, ck.influence):
        with pytest.raises(ck.CoursekitError, match=f"(?i){method}"):
            analysis(fit)
    with pytest.raises(ck.CoursekitError, match="constant"):
        ck.vif(fit)
