import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

import coursekit as ck
from coursekit.models.fit import sample_of, solution_of
from coursekit.models.solver import maximum
from tests.models.tables import (
    KINDS,
    SHARED,
    as_printed,
    every_family,
    fit,
    likelihood_of,
    random_table,
)

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("kind", ["multinomial", "ordinal", "adjacent", "continuation"])
def test_complete_separation(kind):
    table = pd.DataFrame({"x": range(1, 10), "y": np.repeat([0, 1, 2], 3)})
    model = fit(kind, "y ~ x", table)
    assert (model.separated, model.deviance) == (True, 0)
    assert np.all(model.coef["x"] == np.inf)
    assert model.wald()[["se", "z", "p_value"]].isna().all(axis=None)
    assert model.predict().tolist() == table["y"].tolist()
    # The widest margin puts each boundary midway between its neighbours.
    assert model.predict({"x": [3.49, 3.51, 6.49, 6.51]}).tolist() == [0, 1, 1, 2]
    assert model.probabilities({"x": 3.5}).iloc[0].tolist() == pytest.approx([0.5, 0.5, 0])


def test_one_empty_cell_sends_one_coefficient_away():
    table = pd.DataFrame({"g": [*"aaaaaabbbb"], "y": [0, 0, 1, 1, 2, 2, 0, 0, 1, 1]})
    model = ck.multinomial("y ~ g", table)
    assert model.coef.to_numpy().tolist() == [[0, 0], [0, -np.inf]]
    np.testing.assert_allclose(model.se, [[1, np.sqrt(2)], [1, np.nan]])
    assert model.odds_ratios()["odds_ratio"].tolist() == [1, 0]
    words = " ".join(repr(model).split())
    assert "rule out y = 2 in 4 of the 10 rows" in words
    assert "for y = 2, g[b]" in words
    assert "firth" in words


def test_one_class_apart_does_not_separate_an_ordinal_model():
    table = pd.DataFrame({"x": range(1, 13), "y": [0, 0, 0, 0, 1, 2, 1, 1, 2, 1, 2, 2]})
    model = ck.ordinal("y ~ x", table)
    assert not model.separated
    as_printed([*model.coef, model.loglik], "0.86173 -6.93521")


@pytest.mark.parametrize("gap", [1e-2, 1e-4, 1e-6])
def test_a_narrow_gap_is_told_from_a_narrow_overlap(gap):
    def model(last_zero):
        x = [-2, -1, last_zero, 0, 1, 2]
        return ck.logistic("y ~ x", pd.DataFrame({"x": x, "y": [0, 0, 0, 1, 1, 1]}))

    assert model(-gap).deviance == 0
    assert model(0).separated
    assert model(0).deviance == pytest.approx(4 * np.log(2))
    assert not model(gap).separated
    assert model(gap).deviance > 4 * np.log(2)


@pytest.mark.parametrize("kind", SHARED)
def test_one_rare_row_in_a_long_table_is_found(kind):
    table = random_table(0, kind, 30_000).assign(rare=False)
    table.loc[table["y"].idxmax(), "rare"] = True
    model = fit(kind, "y ~ x + rare", table)
    rest = fit(kind, "y ~ x", table[~table["rare"]])
    assert model.separated
    assert model.deviance == pytest.approx(rest.deviance, rel=1e-10)
    assert np.ravel(model.coef["rare[True]"])[-1] == np.inf
    np.testing.assert_allclose(model.se["x"], rest.se["x"], rtol=1e-6)


@pytest.mark.parametrize("kind", [*SHARED, "partly free", "free continuation"])
def test_a_regular_fit_does_not_run_the_linear_programme(kind, monkeypatch):
    monkeypatch.setattr("scipy.optimize.linprog", lambda *_, **__: pytest.fail("it ran"))
    for seed in range(10):
        assert not fit(kind, "y ~ x * g + z", random_table(seed, kind, 200)).separated


def constraints(model):
    """Albert and Anderson's inequalities A·θ ≥ 0, written out row by row in the user's units."""
    sample, K, rows = sample_of(model), len(model.categories), []
    family = getattr(model, "family", "baseline")
    free = [a for t in getattr(model, "nonparallel", []) for a in sample.design.term_columns[t]]

    def eta(x, j):
        unit = np.eye(K - 1)[j]
        if family == "baseline":
            return np.kron(unit, x)
        slopes = [-x[a] * (unit if a in free else np.ones(1)) for a in range(1, len(x))]
        return np.concatenate([unit, *slopes])

    for x, k in zip(sample.X, sample.y, strict=True):
        etas = [eta(x, j) for j in range(K - 1)]
        if family in ("baseline", "adjacent"):
            logits = [0 * etas[0], *(etas if family == "baseline" else -np.cumsum(etas, axis=0))]
            rows += [logits[k] - logits[j] for j in range(K) if j != k]
            continue
        passed = etas[:k] if family == "continuation" else etas[:k][-1:]
        rows += [*etas[k : k + 1], *(-row for row in passed)]
        if family == "cumulative":  # and the curves stay in order
            rows += list(np.diff(etas, axis=0))
    return np.array(rows)


@every_family
def test_random_tables_agree_with_a_direct_search_for_each_coefficient(kind):
    verdicts = set()
    for seed in range(60 if kind in KINDS else 15):
        rng = np.random.default_rng(seed)
        table = random_table(seed, kind, rng.integers(9, 22)).round({"x": 0, "z": 1})
        model = fit(kind, "y ~ x + z + g", table)
        A = constraints(model)
        estimates = [*getattr(model, "cutpoints", []), *np.ravel(model.coef)]
        for axis, estimate in zip(np.eye(A.shape[1]), estimates, strict=True):
            rises, falls = (
                linprog(-sign * axis, -A, np.zeros(len(A)), bounds=(-1, 1)).fun < -1e-7
                for sign in (1, -1)
            )
            verdict = "finite" if np.isfinite(estimate) else str(estimate)
            assert verdict == [["finite", "-inf"], ["inf", "nan"]][rises][falls], seed
            verdicts.add(verdict)
        assert model.separated == (not np.isfinite(estimates).all())
    assert verdicts == {"finite", "inf", "-inf", "nan"}


@every_family
@pytest.mark.parametrize("seed", range(8))
def test_the_limit_is_what_the_whole_likelihood_approaches(kind, seed):
    table = random_table(seed, kind, 60)
    table.loc[table["g"] == "c", "y"] = table["y"].max()
    model = fit(kind, "y ~ x + z + g", table)
    likelihood = likelihood_of(model)
    far = solution_of(model).maximum.theta + 60 * solution_of(model).maximum.separation.direction
    loglik, score, _ = likelihood.derivatives(far)
    assert loglik == pytest.approx(model.loglik)
    if not solution_of(model).curves_meet(likelihood.Z).any():  # at an edge, ℓ is not level
        assert score == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("kind", ["multinomial", "logistic"])
@pytest.mark.parametrize("seed", range(25))
def test_firth_is_finite_on_small_tables(kind, seed):
    model = fit(kind, "y ~ x + z + g", random_table(seed, kind, 12), method="firth")
    assert np.isfinite(model.wald()).all(axis=None)


@every_family
def test_following_newtons_steps_finds_what_the_linear_programme_does(kind, monkeypatch):
    tables = [random_table(seed, kind, 16) for seed in range(8)]
    for table in tables[::2]:
        table.loc[table["g"] == "c", "y"] = table["y"].max()
    followed = [fit(kind, "y ~ x + z + g", table) for table in tables]
    monkeypatch.setattr(maximum, "separation_along", lambda *_: None)
    assert any(model.separated for model in followed)
    for model, table in zip(followed, tables, strict=True):
        searched = fit(kind, "y ~ x + z + g", table)
        np.testing.assert_allclose(model.wald(), searched.wald(), rtol=1e-6, atol=1e-8)
        np.testing.assert_allclose(model.probabilities(), searched.probabilities(), atol=1e-8)


def test_firth_adds_a_half_to_each_cell_of_a_saturated_table():
    table = pd.DataFrame({"g": [*"aabb"], "y": [0, 1, 0, 1], "n": [3, 5, 7, 0]})
    model = ck.logistic("y ~ g", table, weights="n", method="firth")
    assert model.coef["g[b]"] == pytest.approx(np.log((0.5 / 7.5) / (5.5 / 3.5)))


@pytest.mark.parametrize("seed", range(12))
def test_wide_separated_tables_are_fitted(seed):
    rng = np.random.default_rng(seed)
    noise = pd.DataFrame(rng.normal(size=(150, 30))).add_prefix("noise")
    flowers = ck.data.iris()[["Species", "Sepal.Length"]].join(noise).sample(135, random_state=seed)
    patients = ck.data.heart().sample(150, random_state=seed)
    for model in (ck.multinomial("Species ~ .", flowers), ck.multinomial("output ~ .", patients)):
        own = model.probabilities().to_numpy()[np.arange(model.n_obs), sample_of(model).y]
        assert np.log(own).sum() == pytest.approx(model.loglik)
