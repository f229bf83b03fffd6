"""The other ordinal models: the course's figures, curves that cross, and adding a family."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit

import coursekit as ck
from coursekit.derivations.links import CLOGLOG, LOGIT, PROBIT
from coursekit.maths import number
from tests.models.tables import KINDS, OTHERS, as_printed, every_family, fit, random_table

pytestmark = pytest.mark.filterwarnings("error")
HEART = ck.data.heart()


@pytest.mark.parametrize(
    ("options", "printed"),
    [
        ({"link": "probit"}, "668.037451 0.658579 0.641258 0.975479 1.597058 2.115300 2.980936"),
        ({"link": "cloglog"}, "680.481344 0.637165 0.570518 0.545481 1.152752 1.611959 2.286326"),
        (OTHERS["adjacent"], "673.852340 0.527058 0.491735 1.654257 1.183134 1.076706 2.330769"),
        (
            OTHERS["continuation"],
            "680.021739 0.888083 0.827274 1.305349 1.141804 1.533259 3.119256",
        ),
        (
            {"nonparallel": ["sex"]},
            "662.246143 1.231739 0.751001 0.686189 0.936486 1.152782 "
            "1.742629 2.453092 3.324127 5.196853",
        ),
    ],
)
def test_the_heart_models(options, printed):
    model = ck.ordinal("output ~ sex + ca", HEART, **options)
    as_printed([model.deviance, *model.coef, *model.cutpoints], printed)
    assert model.dropped == {"ca": 4}


def test_models_that_are_known_to_be_one():
    def deviance(**options):
        return ck.ordinal("output ~ sex + ca", HEART, **options).deviance

    multinomial = ck.multinomial("output ~ sex + ca", HEART).deviance
    assert deviance(family="adjacent", nonparallel=True) == pytest.approx(multinomial)
    assert deviance(family="continuation", link="cloglog") == pytest.approx(
        deviance(link="cloglog")
    )


@pytest.mark.parametrize("link", [LOGIT, PROBIT, CLOGLOG], ids=lambda link: link.name)
def test_a_link_is_exact_far_out_in_its_tails(link):
    eta = np.array([-30.0, -8, -1, 0, 1, 3, 8])
    logits, slope, bend = link.to_logit(eta)
    assert_allclose(link.from_logit(logits[:-1]), eta[:-1], atol=1e-9)
    up, down = (np.array(link.to_logit(eta + h)) for h in (1e-5, -1e-5))
    assert_allclose((up - down)[:2] / 2e-5, [slope, bend], rtol=1e-5, atol=1e-6)
    assert np.isfinite(link.to_logit(np.array([-1000.0, 1000.0]))).all()


def fanning_out():
    """The middle category grows scarce as x rises, and the free curves cross before x ends."""
    counts = [[2, 14, 4], [5, 9, 6], [8, 4, 8], [10, 0, 10], [11, 0, 9]]
    cells = [(x, y, n) for x, row in enumerate(counts) for y, n in enumerate(row)]
    return pd.DataFrame(cells, columns=["x", "y", "n"])


def test_curves_that_would_cross_in_the_data_only_meet():
    table = fanning_out()
    model = ck.ordinal("y ~ x", table, weights="n", nonparallel=True)

    def deviance(theta):
        gamma = expit(theta[:2] - np.outer(table["x"], theta[2:]))
        pi = np.diff(gamma, prepend=0, append=1)[table.index, table["y"]]
        return -2 * table["n"] @ np.log(np.maximum(pi, 1e-12))

    ordered = {"type": "ineq", "fun": lambda t: t[1] - t[0] - np.array([0, 4]) * (t[3] - t[2])}
    best = minimize(deviance, [-1, 1, 0, 0], constraints=ordered, tol=1e-12)
    assert minimize(deviance, best.x, method="Nelder-Mead").fun < best.fun - 1
    assert model.deviance == pytest.approx(best.fun, abs=1e-6)
    assert_allclose([*model.cutpoints, *model.coef], best.x, atol=1e-4)
    assert (model.probabilities() >= 0).all(axis=None)
    assert "P(y = 1) is 0 in 2 rows" in " ".join(repr(model).split())
    assert not ck.lrt(model.refit(nonparallel=()), model).chi_squared_holds
    profile = ck.profile_intervals(model)
    assert (profile["lower"] < profile["estimate"]).all()
    assert (profile["estimate"] < profile["upper"]).all()


def test_a_row_where_the_curves_have_crossed_is_announced():
    model = ck.ordinal("y ~ x", fanning_out(), weights="n", nonparallel=True)
    new = pd.DataFrame({"x": [1, 9, np.nan]}, ["near", "far", "gap"])
    for method in (model.probabilities, model.predict, model.cumulative):
        with pytest.warns(UserWarning, match="crossed.*labelled 'far'\\."):
            assert pd.DataFrame(method(new)).isna().any(axis=1).tolist() == [False, True, True]
    with pytest.raises(ck.CoursekitError, match="crossed"):
        model.explain({"x": 9})
    with pytest.raises(ck.CoursekitError, match="crossed"):
        ck.accuracy(model, new.assign(y=0, n=1))
    curves = ck.probability_curves(model, "x", values=[1, 9])
    assert curves.probability.loc[9].isna().all()
    assert "crossed" in repr(curves)
    held_out = ck.cross_validate(model, 5)
    assert_allclose(held_out.probabilities.sum(axis=1), 1)


@every_family
def test_the_steps_climb_to_the_estimates(kind):
    model = fit(kind, "y ~ x + z + g", random_table(0, kind, 300).assign(z=lambda t: t["z"] + 50))
    steps = model.steps
    assert steps["loglik"].iloc[0] == pytest.approx(-model.null_deviance / 2)
    assert (np.diff(steps["loglik"]) > -1e-9).all()
    estimates = [*getattr(model, "cutpoints", []), *np.ravel(model.coef)]
    assert_allclose(steps.iloc[-1], [model.loglik, *estimates], atol=1e-5)


def test_a_step_is_the_one_that_lesson_3_takes():
    glass = ck.data.glass()
    steps = ck.multinomial("Type ~ Ba + Mg + Al", glass).steps.to_numpy()[:, 1:]
    X = np.column_stack([np.ones(len(glass)), glass[["Ba", "Mg", "Al"]]])
    Y = pd.get_dummies(glass["Type"]).to_numpy(dtype=float)
    pi = ck.softmax_from_logits(X @ steps[1].reshape(2, 4).T)[:, 1:]
    information = sum(
        np.kron(np.diag(p) - np.outer(p, p), np.outer(x, x)) for p, x in zip(pi, X, strict=True)
    )
    score = ((Y[:, 1:] - pi).T @ X).ravel()
    assert_allclose(steps[2], steps[1] + np.linalg.solve(information, score))


@pytest.mark.parametrize("kind", OTHERS)
@pytest.mark.parametrize("rows", [14, 200])
def test_every_family_answers_every_question(kind, rows):
    table = random_table(2, kind, rows)
    model = fit(kind, "y ~ x + g", table)
    for shown in (model, model.equations(), model.explain(0), ck.goodness_of_fit(model)):
        assert not re.search(r"\bnan\b", repr(shown) + shown._repr_html_())
    for category, p in model.probabilities().iloc[0].items():
        assert re.search(
            rf"π\[{category}\] .*= {re.escape(number(p).text)}\n", repr(model.explain(0))
        )
    assert_allclose(model.cumulative(), model.probabilities().cumsum(axis=1).iloc[:, :-1])
    assert_allclose(ck.marginal_effects(model).effect.dropna().sum(axis=1), 0, atol=1e-8)
    dropped = ck.drop1(model, simulate=0)["deviance"]
    assert dropped["g"] == pytest.approx(model.refit(["x"]).deviance)
    chosen = ck.select(model)
    assert chosen.path["aic"].iloc[-1] == pytest.approx(chosen.fit.aic)
    assert_allclose(ck.cross_validate(model, 3).probabilities.sum(axis=1), 1)
    assert ck.empirical_logits(model, "g").logits.columns.equals(model.logits().columns)


@pytest.mark.parametrize("kind", OTHERS)
def test_a_profile_bound_costs_the_critical_deviance(kind):
    table = random_table(0, kind, 300)
    model = fit(kind, "y ~ x + g", table)
    profile, wald = ck.profile_intervals(model), model.intervals()
    assert_allclose(profile, wald, atol=0.3 * model.se.max())
    # An interval that ends at 0 belongs to the level at which the test of 0 is on the edge.
    if "x" in model.coef:
        small = fit(kind, "y ~ z + g", table)
        level = 1 - ck.drop1(small).loc["z", "p_value"]
        assert ck.profile_intervals(small, level).loc["z", "upper"] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("kind", OTHERS)
def test_marginal_effects_match_the_delta_method(kind):
    table = random_table(0, kind, 300)
    model = fit(kind, "y ~ x + g", table)

    def change(moved):
        after, before = (moved.probabilities(table.assign(g=level)).mean() for level in "ba")
        return after - before

    effects = ck.marginal_effects(model)
    assert_allclose(effects.effect.loc["g[b]"], change(model))
    assert_allclose(effects.se.loc["g[b]"], model.delta_se(change), rtol=1e-5)


def test_a_fold_that_lacks_a_middle_category_keeps_the_adjacent_spacing():
    table = random_table(0, "ordinal", 80).assign(y=lambda t: t["y"].replace({2: 3}))
    table.loc[0, "y"] = 2
    model = ck.ordinal("y ~ x", table, family="adjacent")
    held_out = ck.cross_validate(model, 80).probabilities.loc[0]
    faint = table.assign(n=np.where(table.index == 0, 1, 100_000))
    limit = ck.ordinal("y ~ x", faint, weights="n", family="adjacent").probabilities().loc[0]
    assert_allclose(held_out, limit, atol=1e-4)


def test_only_a_logit_has_odds_ratios():
    probit = ck.ordinal("output ~ ca", HEART, link="probit")
    for call in (probit.odds_ratios, lambda: ck.plot.odds_ratios(probit)):
        with pytest.raises(ck.CoursekitError, match="not an odds ratio"):
            call()
    assert "odds" not in repr(probit) + repr(ck.table(probit)) + repr(probit.explain(0))


@pytest.mark.parametrize("kind", [*KINDS, "free continuation"])
def test_odds_ratios_for_a_stated_step(kind):
    table = random_table(0, kind)
    stated = fit(kind, "y ~ x + g", table).odds_ratios(per={"x": -10})
    rescaled = fit(kind, "y ~ x + g", table.assign(x=table["x"] / -10)).odds_ratios()
    assert_allclose(stated, rescaled)
    assert stated.index.get_level_values("term")[0].endswith("(per -10)")


def test_a_refit_keeps_the_family_and_its_free_slopes():
    model = ck.ordinal("output ~ sex * ca", HEART, family="continuation", nonparallel="ca : sex")
    assert model.nonparallel == ["sex:ca"]
    assert model.refit(["age", "sex"]).nonparallel == []
    everything = model.refit(nonparallel=True).refit(["age", "sex"])
    assert (everything.family, everything.nonparallel) == ("continuation", ["age", "sex"])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ck.ordinal("output ~ ca", HEART, family="adjacant"), "Did you mean 'adjacent'"),
        (lambda: ck.ordinal("output ~ ca", HEART, family=None), "no family None"),
        (lambda: ck.ordinal("output ~ ca", HEART, link="log"), "'logit' or 'probit' or 'cloglog'"),
        (
            lambda: ck.ordinal("output ~ ca", HEART, family="adjacent", link="probit"),
            "takes 'logit'",
        ),
        (lambda: ck.ordinal("output ~ ca", HEART, nonparallel=["sex"]), "not a term"),
        (lambda: ck.ordinal("output ~ ca", HEART, nonparallel=1), "list of the formula's terms"),
        (lambda: ck.brant(ck.ordinal("output ~ ca", HEART, link="probit")), "nonparallel=True"),
        (lambda: ck.ordinal("output ~ ca", HEART).odds_ratios(per={"cb": 2}), "no slope 'cb'"),
        (lambda: ck.ordinal("output ~ ca", HEART).odds_ratios(per={"ca": 0}), "other than 0"),
        (lambda: ck.ordinal("output ~ sex", HEART).odds_ratios(per={"sex": 2}), "is a factor"),
        (lambda: ck.ordinal("output ~ ca", HEART).odds_ratios(per=10), "dictionary"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(ck.CoursekitError, match=re.escape(words)):
        call()


def test_the_family_that_the_architecture_adds_works():
    page = (Path(__file__).parents[2] / "docs/contributing/architecture.md").read_text(
        encoding="utf-8"
    )
    (source,) = re.findall(
        r"```python\n(.*?)```", page.split("## Adding a family")[1].split("\n## ")[0], re.DOTALL
    )
    names = {}
    exec(source, names)
    table = random_table(0, "ordinal", 200)
    table.loc[table["g"] == "c", "y"] = 2
    added = ck.ordinal("y ~ x + g", table, family=names["Backward"].name)
    mirror = ck.ordinal("y ~ x + g", table, order=[2, 1, 0], family="continuation")
    assert added.separated
    assert_allclose(added.coef, -mirror.coef)
    assert_allclose(added.se, mirror.se)
    assert_allclose(added.probabilities(), mirror.probabilities()[[0, 1, 2]])
    assert ck.lrt(added.refit(["g"]), added, simulate=19).simulated_p_value == 0.05
    assert_allclose(ck.goodness_of_fit(added).deviance, ck.goodness_of_fit(mirror).deviance)
    assert "Backward" in repr(added) + repr(added.explain(0)) + repr(added.equations())


def test_nothing_outside_the_families_asks_which_model_it_has():
    package = Path(ck.__file__).parent
    kinds = "MultinomialFit|LogisticFit|OrdinalFit|BaselineFit|Baseline|Binary|Ordinal|Cumulative"
    asking = (
        rf"""(fit|full|reduced)\.(kind|family|link) *(==|!=|in )|isinstance\([^)]*\b({kinds})\b"""
    )
    files = [f for f in package.rglob("*.py") if f.parent.name != "families"]
    assert [f.name for f in files if re.search(asking, f.read_text(encoding="utf-8"))] == []


def test_the_steps_of_a_separated_fit_with_free_slopes_end_at_its_estimates():
    table = random_table(0, "ordinal", 60)
    table.loc[(table["g"] == "c") & (table["y"] == 0), "y"] = 1
    model = ck.ordinal("y ~ x + g", table, nonparallel="g")
    assert model.separated
    ends = [-model.null_deviance / 2, model.loglik]
    assert_allclose(model.steps["loglik"].iloc[[0, -1]], ends, atol=0.01)
    assert model.steps["x"].iloc[-1] == pytest.approx(model.coef["x"])


def test_a_stated_step_carries_into_interactions():
    table = random_table(0, "logistic")
    stated = ck.logistic("y ~ x * g", table).odds_ratios(per={"x": 10})
    assert_allclose(stated, ck.logistic("y ~ x * g", table.assign(x=table["x"] / 10)).odds_ratios())


def test_binary_cloglog_is_reached_as_the_docs_say():
    table = random_table(0, "logistic")
    model = ck.ordinal("y ~ x", table, order=[1, 0], link="cloglog")
    eta = model.cutpoints.iloc[0] - model.coef["x"] * table["x"]
    assert_allclose(model.probabilities()[1], 1 - np.exp(-np.exp(eta)))


@pytest.mark.parametrize("seed", range(6))
def test_curvature_that_the_barrier_hides_is_undetermined_however_the_sums_round(seed):
    table = random_table(3, "free probit", 16).sample(frac=1, random_state=seed)
    se = fit("free probit", "y ~ x + z + g", table).wald()["se"]
    assert list(se.index[se.isna()]) == ["g[b] at 1|2"]
    as_printed(se.dropna(), "4.04 4.04 0.99 0.99 2.08 2.40 2.61")


def test_a_step_reaches_slopes_within_levels_and_is_refused_on_a_curve():
    table = random_table(0, "logistic")
    stated = ck.logistic("y ~ g / x", table).odds_ratios(per={"x": 10})
    assert_allclose(stated, ck.logistic("y ~ g / x", table.assign(x=table["x"] / 10)).odds_ratios())
    for bend in ("I(x^2)", "I(x > 0)", "exp(x):g"):
        with pytest.raises(ck.CoursekitError, match="depends on where it starts"):
            ck.logistic(f"y ~ x + g + {bend}", table).odds_ratios(per={"x": 10})


def test_with_no_intercept_a_levels_odds_are_not_called_a_ratio():
    model = ck.logistic("admit ~ 0 + gpa + rank", ck.data.admissions())
    assert list(model.odds_ratios().index) == ["gpa", *(f"rank[{k}] (odds)" for k in range(1, 5))]
