import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from coursekit.models.fit import contrasts_of, effective_clusters_of, joint_wald_test
from tests.models.tables import as_printed, every_family, every_model, fit, random_table

pytestmark = pytest.mark.filterwarnings("error")


def text(model):
    return " ".join(repr(model).split())


def in_pairs(kind, rows=120):
    return random_table(3, kind, rows).assign(id=np.arange(rows) // 2)


def test_the_soup():
    soup = ck.ordinal("sureness ~ product + gender", ck.data.soup(), cluster="taster")
    as_printed(soup.coef, "1.14487 0.05712")
    as_printed(soup.se, "0.10335 0.11500")
    assert "185 clusters by taster" in text(soup)
    assert "too few" not in text(soup)
    assert "AIC" not in text(soup)


@every_family
def test_the_sandwich_from_differences_of_each_clusters_likelihood(kind):
    table = in_pairs(kind, 300)
    plain, clustered = fit(kind, "y ~ x + g", table), fit(kind, "y ~ x + g", table, cluster="id")

    def cluster_logliks(model):
        own = model.probabilities().to_numpy()[np.arange(len(table)), table["y"]]
        return np.bincount(table["id"], np.log(own))

    # The delta method gives each U_g'I⁻¹U_g, whose sum is the trace of I times the sandwich.
    expected = 150 / 149 * (plain.delta_se(cluster_logliks) ** 2).sum()
    assert_allclose(np.trace(np.linalg.solve(plain.covariance, clustered.covariance)), expected)
    assert_allclose(clustered.coef, plain.coef)


@every_model
def test_copying_every_case_within_its_cluster_makes_nothing_surer(kind):
    table = in_pairs(kind)
    once = fit(kind, "y ~ x + g", table, cluster="id")
    copied = fit(kind, "y ~ x + g", pd.concat([table] * 3), cluster="id")
    weighted = fit(kind, "y ~ x + g", table.assign(n=3), cluster="id", weights="n")
    for other in (copied, weighted):
        assert_allclose(other.intervals(), once.intervals())
        assert_allclose(ck.marginal_effects(other).se, ck.marginal_effects(once).se, rtol=1e-5)


def test_counts_are_their_cases():
    cases = in_pairs("ordinal").assign(id=np.arange(120) // 4)
    counts = pd.crosstab([cases["id"], cases["g"]], cases["y"]).add_prefix("y").reset_index()
    counted = ck.ordinal("cbind(y0, y1, y2) ~ g", counts, cluster="id")
    assert_allclose(counted.se, ck.ordinal("y ~ g", cases, cluster="id").se)


def test_the_cluster_is_no_predictor_and_its_gaps_are_dropped():
    table = in_pairs("ordinal")
    table["id"] = table["id"].mask(table.index < 3)
    model = ck.ordinal("y ~ .", table, cluster="id")
    assert (model.terms, model.dropped) == (["x", "z", "g"], {"id": 3})
    assert model.refit(["x"]).cluster == "id"
    assert 0 < ck.accuracy(model, table.drop(columns="id")) < 1


def test_separation_leaves_the_other_standard_errors():
    table = in_pairs("logistic")
    table.loc[table["g"] == "c", "y"] = 1
    model = ck.logistic("y ~ x + g", table, cluster="id")
    rest = table[table["g"] != "c"]
    without = ck.logistic("y ~ x + g", rest, cluster="id")
    G = rest["id"].nunique()
    assert_allclose(model.se[:3] ** 2 * 59 / 60, without.se**2 * (G - 1) / G)
    assert np.isnan(joint_wald_test(model, contrasts_of(model)[2:]).p_value)
    assert "ck.lrt" not in text(model)


def test_a_level_that_few_clusters_have_is_named():
    table = in_pairs("ordinal", 600).assign(rare=lambda t: t["id"] < 4)
    model = ck.ordinal("y ~ x + rare", table, cluster="id")
    assert "too few for 'rare[True]':" in text(model)
    assert 3 < effective_clusters_of(model, contrasts_of(model))[-1] < 4.5


def test_a_few_large_clusters_among_many_small_ones_are_too_few():
    table = random_table(3, "ordinal", 600)
    table["id"] = np.where(table.index < 300, table.index // 60, table.index)
    assert "305 clusters" in text(ck.ordinal("y ~ x", table, cluster="id"))
    assert "too few" in text(ck.ordinal("y ~ x", table, cluster="id"))


def test_intervals_cover_where_the_usual_ones_do_not():
    rng, usual, clustered = np.random.default_rng(0), 0, 0
    person = np.arange(60).repeat(8)
    for _ in range(150):
        latent = 2 * rng.normal(size=60)[person] + rng.logistic(size=len(person))
        table = pd.DataFrame({"y": np.digitize(latent, [-1, 1]), "x": person % 2, "id": person})
        usual += ck.ordinal("y ~ x", table).wald()["p_value"].item() > 0.05
        clustered += ck.ordinal("y ~ x", table, cluster="id").wald()["p_value"].item() > 0.05
    assert usual / 150 < 0.8
    assert 0.9 < clustered / 150 < 0.99


def test_folds_keep_a_cluster_together():
    table = in_pairs("ordinal")
    cv = ck.cross_validate(ck.ordinal("y ~ x", table, cluster="id"))
    assert (cv.fold.groupby(table["id"]).nunique() == 1).all()
    assert (cv.by_fold["cases"] == 12).all()
    assert not cv.fold.equals(ck.cross_validate(cv.fit, seed=1).fold)


@pytest.mark.parametrize(
    "ask",
    [
        lambda model: model.aic,
        lambda model: model.bic,
        ck.profile_intervals,
        lambda model: ck.cross_validate(model, select="forward"),
    ],
)
def test_what_rests_on_the_likelihood_is_refused(ask):
    with pytest.raises(ck.CoursekitError, match="clustered by 'id'"):
        ask(ck.ordinal("y ~ x", in_pairs("ordinal"), cluster="id"))


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x", {"cluster": "g"}, "too few: 'g' has 3"),
        ("y ~ x + C(id)", {"cluster": "id"}, "too few: 'id' has 60"),
        ("y ~ x", {"cluster": "ID"}, "Did you mean 'id'"),
        ("y ~ x", {"cluster": ["id", "g"]}, "name of one column"),
        ("y ~ x", {"cluster": "y"}, "holds the outcome"),
        ("y ~ x", {"cluster": "id", "method": "firth"}, "cannot go with cluster="),
        ("y ~ x + (1|id)", {}, "pass cluster=.*mixed model"),
    ],
)
def test_refusals(formula, options, message):
    with pytest.raises(ck.CoursekitError, match=message):
        ck.multinomial(formula, in_pairs("multinomial"), **options)
