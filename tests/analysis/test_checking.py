"""Goodness of fit, influence, and tests whose p-values are simulated."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from coursekit.derivations.links import CLOGLOG, Link
from coursekit.models.families.ordinal import Ordinal
from coursekit.models.fit import solution_of
from tests.analysis.examples import repeated, simulated
from tests.models.tables import as_printed, every_family, fit, random_table
from tests.sweeps import sampled

pytestmark = pytest.mark.filterwarnings("error")
STAGES = ["normal", "mild", "severe"]
MINERS = ck.data.miners().melt("years", var_name="y", value_name="w")
MINERS["y"] = pd.Categorical(MINERS["y"], STAGES, ordered=True)


def words(shown):
    return " ".join(repr(shown).split())


@pytest.mark.parametrize(
    ("kind", "term", "printed"),
    [
        ("ordinal", "log(years)", "408.548327 5.026826 4.698576 13 2.596806"),
        ("ordinal", "years", "416.918834 13.397333 11.168649 13 0.095904"),
        ("probit", "log(years)", "407.134487 3.612987 3.515988 13 1.458771"),
        ("cloglog", "log(years)", "407.495978 3.974478 3.857651 13 1.240680"),
        ("adjacent", "log(years)", "410.570819 7.049318 5.954557 13 1.725568"),
        ("continuation", "log(years)", "411.148263 7.626763 6.781066 13 2.321359"),
        ("multinomial", "log(years)", "408.868882 5.347382 4.899128 12 3.067466"),
    ],
)
def test_the_miners(kind, term, printed):
    model = fit(kind, f"y ~ {term}", MINERS, weights="w")
    result = ck.goodness_of_fit(model)
    slope = np.ravel(model.coef)[-1]
    as_printed([model.deviance, result.deviance, result.pearson, result.df, slope], printed)
    assert not result.sparse
    assert result.p_value == result.deviance_p_value
    assert f"= {result.deviance:.4f}" in words(result)


def test_the_miners_with_free_slopes():
    model = ck.ordinal("y ~ log(years)", MINERS, weights="w", nonparallel=True)
    result = ck.goodness_of_fit(model)
    as_printed(
        [result.deviance, result.pearson, *model.coef], "4.884404 4.489301 2.571299 2.743556"
    )


@every_family
def test_weights_and_single_cases_give_the_same_checks(kind):
    table = random_table(1, kind, 150).round({"x": 0}).assign(w=np.arange(150) % 4)
    weighted = fit(kind, "y ~ x + g", table, weights="w")
    single = fit(kind, "y ~ x + g", repeated(table).sample(frac=1, random_state=0))
    ours, theirs = ck.goodness_of_fit(weighted), ck.goodness_of_fit(single)
    for name in ("observed", "expected", "residuals"):
        pd.testing.assert_frame_equal(getattr(ours, name), getattr(theirs, name), atol=1e-6)
    pd.testing.assert_frame_equal(ours.grouped.table, theirs.grouped.table, atol=1e-6)
    assert_allclose(ours.grouped.p_value, theirs.grouped.p_value, rtol=1e-5)
    each = ck.influence(weighted).table
    distances = each["cooks_distance"].repeat(each["cases"])
    assert_allclose(distances, ck.influence(single).table["cooks_distance"].sort_index(), atol=1e-7)
    tests = [ck.lrt(model.refit(["g"]), model, simulate=10) for model in (weighted, single)]
    assert_allclose(*(test.simulated_statistics for test in tests), atol=1e-3)


def test_g_squared_is_the_test_against_the_saturated_model():
    voters = ck.data.voters()
    model = ck.multinomial("party ~ degree", voters)
    test = ck.lrt(model, model.refit(["degree * C(views)"]), simulate=0)
    finer = ck.goodness_of_fit(model, by="views")
    assert (finer.deviance, finer.df) == (pytest.approx(test.statistic), test.df)
    assert np.isnan(ck.goodness_of_fit(model).p_value)
    assert "saturated" in words(ck.goodness_of_fit(model))


def test_sparse_cells_get_no_chi_squared_p_value():
    result = ck.goodness_of_fit(ck.ordinal("output ~ sex + age", ck.data.heart()))
    assert result.sparse
    assert np.isnan([result.deviance_p_value, result.pearson_p_value]).all()
    least = min(result.grouped.p_value, result.curvature.loc["age", "p_value"])
    assert result.p_value == pytest.approx(1 - (1 - least) ** 2)
    assert "G² and X² have no p-value" in words(result)
    assert (result.grouped.table["expected"] >= 5).all()
    assert result.grouped.table["observed"].sum() == 303


def test_the_grouped_test_does_not_depend_on_the_baseline_or_the_units():
    table = simulated(0, 300)
    first = ck.multinomial("y ~ x + z", table)
    other = ck.multinomial("y ~ x + z", table.assign(y=-table["y"], z=table["z"] * 1e4 + 7))
    assert_allclose(*(ck.goodness_of_fit(model).grouped.p_value for model in (first, other)))


@pytest.mark.parametrize("kind", sampled(["logistic", "multinomial", "probit"], 1))
def test_the_grouped_test_holds_its_size_and_finds_a_missing_square(kind):
    def p_values(square, count):
        rng, cuts = np.random.default_rng(0), [0] if kind == "logistic" else [-0.6, 0.8]
        for _ in range(count):
            x = rng.normal(size=250)
            eta = x + square * (x**2 - 1)
            y = np.digitize(
                eta + (rng.normal if kind == "probit" else rng.logistic)(size=250), cuts
            )
            if kind == "multinomial":
                y = (np.outer(eta, [0, 0.5, 1]) + rng.gumbel(size=(250, 3))).argmax(axis=1)
            model = fit(kind, "y ~ x", pd.DataFrame({"x": x, "y": y}))
            yield ck.goodness_of_fit(model).grouped.p_value

    null = np.fromiter(p_values(0, 200), float)
    assert 0.02 <= (null < 0.05).mean() <= 0.085  # 5%, give or take two and a bit standard errors
    assert 0.42 < (null < 0.5).mean() < 0.58
    assert (np.fromiter(p_values(1, 20), float) < 0.05).mean() >= 0.7


@every_family
def test_influence_is_near_what_leaving_the_case_out_does(kind):
    table = random_table(0, kind, 400)
    model = fit(kind, "y ~ x + g", table)
    result = ck.influence(model)
    assert result.table["leverage"].sum() == pytest.approx(model.n_params)
    row = result.table["cooks_distance"].idxmax()
    without = model.refit(data=table.drop(index=row))
    change = model.steps.iloc[-1, 1:] - without.steps.iloc[-1, 1:]
    in_errors = change.to_numpy() / np.sqrt(np.diag(model.covariance))
    assert_allclose(result.dfbetas.loc[row], in_errors, atol=0.03)
    assert np.abs(in_errors).max() > 0.15


def test_a_case_that_an_estimate_rests_on_has_no_distance():
    table = random_table(0, "ordinal", 60).assign(rare=False)
    table.loc[row := table.index[table["y"] == 1][0], "rare"] = True
    result = ck.influence(ck.ordinal("y ~ x + rare", table))
    assert result.table.index[result.table["cooks_distance"].isna()].tolist() == [row]
    assert "no distance for 1 row" in words(result)


def test_a_separated_fit_is_checked_on_what_is_finite():
    iris = ck.data.iris()
    three = ck.multinomial("Species ~ Petal.Width", iris, baseline="versicolor")
    two = ck.logistic("Species ~ Petal.Width", iris[50:])
    assert_allclose(
        ck.influence(three).dfbetas["virginica"][50:], ck.influence(two).dfbetas, atol=1e-7
    )
    ours, theirs = ck.goodness_of_fit(three), ck.goodness_of_fit(two)
    assert ours.deviance == pytest.approx(theirs.deviance)
    assert_allclose(ours.residuals["virginica"].dropna(), theirs.residuals["virginica"].dropna())


def test_a_separated_test_shows_the_simulated_p_value():
    full = ck.multinomial("Species ~ .", ck.data.iris())
    test = ck.lrt(full.refit(full.terms[:-1]), full)
    assert round(test.p_value, 4) == 0.0026
    assert 0.005 < test.simulated_p_value < 0.02
    assert "simulated p = " in words(test)
    assert "P(χ²" not in words(test)


def test_where_simulating_is_slow_there_is_no_p_value_to_trust():
    full = ck.multinomial("output ~ .", ck.data.heart())
    test = ck.lrt(full.refit(full.terms[:-1]), full)
    assert np.isnan(test.simulated_p_value)
    assert "no p-value here to trust" in words(test)
    assert f"{test.p_value:.4f}" not in words(test)
    table = ck.drop1(full).round(3)
    assert "simulated_p_value" not in table
    for shown in (words(table), table._repr_html_(), words(table[["p_value"]])):
        assert "cannot be trusted" in shown
    assert "trusted" not in words(table[["df"]])


def test_drop1_simulates_for_a_small_separated_fit():
    model = ck.multinomial("Species ~ Petal.Width", ck.data.iris())
    assert ck.drop1(model)["simulated_p_value"].tolist() == [1 / 1001]
    assert "Use simulated_p_value" in words(ck.drop1(model, simulate=9))
    assert type(ck.drop1(model.refit(["Sepal.Width"]))) is pd.DataFrame


@every_family
def test_each_simulated_statistic_is_the_librarys_own(kind, monkeypatch):
    from coursekit.analysis import simulation

    table, seen = random_table(3, kind, 25).sort_values(["x"], ignore_index=True), []
    full, draw = fit(kind, "y ~ x + g", table), simulation._tables
    monkeypatch.setattr(simulation, "_tables", lambda *a: (seen.append(t) or t for t in draw(*a)))
    statistics = ck.lrt(full.refit(["g"]), full, simulate=6).simulated_statistics
    for statistic, counts in zip(statistics, seen, strict=True):
        again = full.refit(data=table.assign(y=counts.argmax(axis=1)))
        assert statistic == pytest.approx(again.refit(["g"]).deviance - again.deviance, abs=1e-3)


def test_the_simulated_test_holds_its_size_where_chi_squared_does_not():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(20, 5)), columns=[*"abcde"])
    p_values = []
    for seed in range(200):
        full = ck.logistic("y ~ .", table.assign(y=rng.random(20) < 0.4))
        test = ck.lrt(full.refit([]), full, simulate=19, seed=seed)
        p_values.append((test.simulated_p_value, test.p_value))
    simulated_size, chi_squared_size = (np.array(p_values) <= 0.05).mean(axis=0)
    assert 0.02 <= simulated_size <= 0.085 < chi_squared_size


def test_a_model_is_tested_against_one_that_frees_its_slopes():
    heart = ck.data.heart()
    shared = ck.ordinal("output ~ sex + ca", heart)
    test = ck.lrt(shared, shared.refit(nonparallel=["sex"]))
    as_printed([test.statistic, test.df], "2.87779 3")
    assert "(not parallel: sex)" in words(test)
    adjacent = ck.ordinal("output ~ sex + ca", heart, family="adjacent")
    multinomial = ck.multinomial("output ~ sex + ca", heart, baseline=2)
    tests = [ck.lrt(adjacent, full, 20) for full in (multinomial, adjacent.refit(nonparallel=True))]
    assert_allclose(*(test.simulated_statistics for test in tests), atol=1e-3)
    assert tests[0].p_value == pytest.approx(tests[1].p_value)


@pytest.mark.parametrize(
    ("reduced", "full", "cause"),
    [
        ({"link": "probit"}, {}, "not nested"),
        ({"family": "adjacent"}, {"nonparallel": True}, "not nested"),
        ({"nonparallel": "sex"}, {"nonparallel": ["ca"]}, "a slope for each cutpoint"),
        ({"link": "cloglog", "order": [4, 3, 2, 1, 0]}, {"link": "cloglog"}, "one order="),
    ],
)
def test_other_pairs_of_ordinal_models_are_not_nested(reduced, full, cause):
    heart = ck.data.heart()
    small = ck.ordinal("output ~ sex + ca", heart, **reduced)
    with pytest.raises(ck.CoursekitError, match=cause):
        ck.lrt(small, ck.ordinal("output ~ sex + ca + age", heart, **full))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda f: ck.lrt(f.refit([]), f, simulate=True), "whole number"),
        (lambda f: ck.lrt(f.refit([]), f, simulate=10**9), "1,000,000"),
        (lambda f: ck.drop1(f, seed=-1), "seed="),
        (lambda f: ck.goodness_of_fit(f, by="agee"), "Did you mean 'age'"),
        (lambda f: ck.goodness_of_fit(f, by="ca"), "is missing in some"),
        (lambda f: ck.goodness_of_fit(f, by=3), "name of a column"),
        (lambda f: ck.goodness_of_fit(f, groups=1), "groups="),
        (lambda f: ck.goodness_of_fit(f.data), "needs a model"),
        (lambda f: ck.influence(ck.logistic("sex ~ age", f.data, method="firth")), "Firth"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ck.CoursekitError, match=cause):
        call(ck.ordinal("output ~ sex", ck.data.heart()))


@pytest.mark.parametrize("kind", ["logistic", "multinomial", "ordinal", "continuation"])
def test_a_level_that_is_fitted_exactly_adds_no_degrees_of_freedom(kind):
    counts = np.array([[20, 12, 18], [30, 9, 11], [28, 12, 10], [21, 15, 14], *[[50, 0, 0]] * 2])
    cells = pd.DataFrame(counts[:, : 2 if kind == "logistic" else 3])
    table = cells.assign(g=[*"aabbcc"], h=[*"uvuvuv"]).melt(["g", "h"], var_name="y")
    whole, rest = (
        ck.goodness_of_fit(fit(kind, "y ~ g + h", rows.astype({"y": int}), weights="value"))
        for rows in (table, table[table["g"] != "c"])
    )
    assert whole.df == rest.df
    assert whole.p_value == pytest.approx(rest.p_value)
    assert "The df leave out" in words(whole) and "separated" not in words(rest)


def test_the_grouped_test_says_that_it_pools_over_a_dividing_column():
    model = ck.ordinal("output ~ sex + ca", ck.data.heart())
    assert "pools over 'age'" in words(ck.goodness_of_fit(model, by=["ca", "age"]))
    assert "pools over" not in words(ck.goodness_of_fit(model.refit(["age"])))


def test_a_test_of_fit_warns_where_curves_meet():
    counts = {"a": [20, 12, 8, 6, 1], "b": [9, 6, 2, 0, 0], "c": [1, 6, 12, 18, 25]}
    table = pd.DataFrame({"dose": range(5), **counts})
    for free in (True, False):
        model = ck.ordinal("cbind(a, b, c) ~ dose", table, nonparallel=free)
        assert ("curves meet" in words(ck.goodness_of_fit(model))) == free


def test_cells_between_curves_that_meet_add_no_degrees_of_freedom():
    counts = {
        "a": [40, 30, 15, 50, 28, 30],
        "b": [30, 30, 40, 0, 0, 0],
        "c": [30, 40, 45, 50, 72, 70],
    }
    table = pd.DataFrame({"g": [*"uuuvvv"], "x": [0, 1, 2] * 2, **counts})
    for family in ("adjacent", "cumulative"):
        model = ck.ordinal("cbind(a, b, c) ~ x + g", table, family=family, nonparallel=["g"])
        result = ck.goodness_of_fit(model)
        assert "(3 - 1) - 3 - 4 = 5" in words(result)
        assert result.residuals["b"].isna().sum() == 3
    assert "cannot be trusted" in words(ck.marginal_effects(model))


def test_rows_that_are_fitted_exactly_do_not_make_a_table_sparse():
    counts = {"yes": [2, 9, 3, 10, 5, 12, 0, 0, 0, 0], "no": [12, 5, 11, 4, 9, 2, 1, 1, 1, 1]}
    table = pd.DataFrame({"g": [*"aaaaaacccc"], "x": [*range(6), *range(4)], **counts})
    whole = ck.goodness_of_fit(ck.logistic("cbind(yes, no) ~ x + g", table))
    rest = ck.goodness_of_fit(ck.logistic("cbind(yes, no) ~ x", table[:6]))
    assert whole.p_value == pytest.approx(rest.p_value)
    errors = ck.marginal_effects(whole.fit, by="g").se
    assert errors.loc["c"].isna().all(axis=None) and errors.loc["a"].notna().all(axis=None)


def test_a_column_of_counts_cannot_divide_the_table():
    counted = ck.ordinal("cbind(normal, mild, severe) ~ years", ck.data.miners())
    for model, name in [(counted, "count"), (ck.ordinal("y ~ years", MINERS, weights="w"), "w")]:
        with pytest.raises(ck.CoursekitError, match="counts the cases"):
            ck.goodness_of_fit(model, by=name)


def test_the_check_finds_a_curve_that_the_grouped_test_misses():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(300, 3)), columns=[*"xzu"])
    latent = table.eval("x + z + 0.5 * u + 0.7 * (u**2 - 1)") + rng.logistic(size=300)
    result = ck.goodness_of_fit(ck.ordinal("y ~ .", table.assign(y=np.digitize(latent, [-1, 1]))))
    assert result.p_value < 0.001 < 0.05 < result.grouped.p_value
    assert "the wrong shape for 'u'." in words(result)


def test_rows_of_counts_that_were_pooled_are_tested_apart_too():
    counts = np.random.default_rng(0).integers(15, 60, (12, 3))
    table = pd.DataFrame(counts, columns=[*"abc"]).assign(x=[0, 1, 2] * 4, site=range(12))
    model = ck.multinomial("cbind(a, b, c) ~ x", table)
    result, apart = ck.goodness_of_fit(model), ck.goodness_of_fit(model, by="site")
    assert (result.df, result.unpooled.df, apart.unpooled) == (2, 20, None)
    assert result.unpooled.deviance == pytest.approx(apart.deviance)
    assert "12 rows were pooled into the 3" in words(result)
    assert f"{apart.deviance:.4f} on 20 df" in words(result)


def test_the_cases_that_matter_are_refitted():
    model = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
    result = ck.influence(model)
    assert round(result.table.loc[106, "cooks_distance"], 2) == 5.85
    for row in result.table.nlargest(3, "cooks_distance").index:
        without = model.refit(data=model.data.drop(index=row))
        pulls = (model.coef - without.coef) / model.se
        assert_allclose(result.dfbetas.loc[row], np.ravel(pulls), atol=1e-6)


@every_family
def test_every_case_that_keeps_an_estimate_finite_is_found(kind):
    table = random_table(2, kind, 30)
    rare = pd.DataFrame({"x": 0.0, "g": "rare", "y": [0, 0, 0, 0, table["y"].max()]})
    table = pd.concat([table, rare], ignore_index=True)
    model = fit(kind, "y ~ x + g", table)
    distances = ck.influence(model).table["cooks_distance"]
    fits = [model, *(model.refit(data=table.drop(index=row)) for row in table.index)]
    whole, *without = (solution_of(each).determined.shape[1] for each in fits)
    assert_allclose(np.isinf(distances), np.less(without, whole))
    assert np.isinf(distances.iloc[-1])
    assert "The distance is ∞" in words(ck.influence(model))


def test_where_the_added_terms_separate_the_p_value_is_at_least_that_of_chi_squared():
    iris = ck.data.iris()
    iris.loc[[52, 70, 77, 83], "Species"] = "virginica"
    iris.loc[[106, 119, 138], "Species"] = "versicolor"
    full = ck.multinomial("Species ~ .", iris)
    test = ck.lrt(full.refit(full.terms[2:]), full, simulate=99)
    assert (test.simulated_statistics >= test.statistic).mean() < test.p_value
    assert test.simulated_p_value == test.p_value
    assert "simulated p = max(" in words(test)


def test_freeing_a_slope_in_a_small_table_gets_a_simulated_p_value():
    counts = {"a": [5, 0], "b": [16, 6], "c": [13, 13], "d": [2, 10], "e": [0, 7]}
    model = ck.ordinal("cbind(a, b, c, d, e) ~ warm", pd.DataFrame({"warm": [0, 1], **counts}))
    test = ck.lrt(model, model.refit(nonparallel=True))
    assert not test.chi_squared_holds
    assert 0.1 < test.p_to_report < 1


def test_no_predictors_and_two_categories_are_the_same_in_any_family():
    heart = ck.data.heart()
    full = ck.ordinal("output ~ sex", heart, link="cloglog")
    test = ck.lrt(ck.multinomial("output ~ 1", heart), full)
    assert test.statistic == pytest.approx(full.null_deviance - full.deviance)
    assert ck.lrt(ck.logistic("sex ~ age", heart), ck.ordinal("sex ~ age + chol", heart)).df == 1


def test_a_new_link_brings_its_own_symmetry_and_notation(monkeypatch):
    def to_logit(eta):
        logit, slope, bend = CLOGLOG.to_logit(-eta)
        return -logit, slope, -bend

    loglog = Link("loglog", lambda logit: -CLOGLOG.from_logit(-logit), to_logit)
    monkeypatch.setattr(Ordinal, "links", (loglog,))
    heart = ck.data.heart()
    for family in ("continuation", "cumulative"):
        model = ck.ordinal("output ~ sex + age", heart, family=family, link="loglog")
        assert "= F(" in words(model.explain(0))
    with pytest.raises(ck.CoursekitError, match="one order="):
        ck.lrt(ck.ordinal("output ~ sex", heart, [4, 3, 2, 1, 0], link="loglog"), model)
