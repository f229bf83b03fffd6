import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from coursekit.derivations.penalty import lasso_step, ridge_step
from coursekit.display import style
from coursekit.display.plot.path import path
from coursekit.models.fit import sample_of, solution_of
from coursekit.models.solver.parabolas import Lasso, Ridge
from tests.display.reading import in_colour, shown_as
from tests.models.tables import (
    KINDS,
    OTHERS,
    as_printed,
    every_model,
    fit,
    likelihood_of,
    random_table,
)

pytestmark = pytest.mark.filterwarnings("error")
both = pytest.mark.parametrize("method", ["ridge", "lasso"])


@pytest.mark.parametrize(
    ("method", "strength", "deviance", "first"),
    [
        ("ridge", 0.1, "204.946", "0.69766 0.28696 0.01539"),
        ("ridge", 0.01, "169.834", "0.84285 0.15534 0.00181"),
        ("lasso", 0.1, "250.960", "0.52658 0.42222 0.05120"),
        ("lasso", 0.01, "173.399", "0.82429 0.17434 0.00138"),
    ],
)
@pytest.mark.parametrize("baseline", [1, 7])
def test_the_separated_glass(method, strength, deviance, first, baseline):
    glass = ck.multinomial("Type ~ .", ck.data.glass(), baseline, method=method, strength=strength)
    as_printed(glass.deviance, deviance)
    as_printed(glass.probabilities().iloc[0], first)
    assert not glass.separated


def test_the_digits_with_three_constant_pixels():
    digits = ck.multinomial("digit ~ .", ck.data.digits(), method="ridge", strength=0.01)
    as_printed(digits.deviance, "507.993")
    assert (digits.coef == 0).all().sum() == 3


@pytest.mark.parametrize(("tuned", "plain"), [(Ridge, ridge_step), (Lasso, lasso_step)])
@pytest.mark.parametrize("seed", range(3))
def test_the_tuned_steps_are_the_derivations(tuned, plain, seed):
    rng = np.random.default_rng(seed)
    X, beta, g = rng.normal(size=(20, 8)), rng.normal(size=8), rng.normal(size=8)
    H, strength = X.T @ X / 20, 0.8 * (np.arange(8) > 0)
    assert_allclose(tuned(H, strength).step(beta, g), plain(beta, g, H, strength), atol=1e-8)


@both
@pytest.mark.parametrize("kind", [*KINDS[1:], *OTHERS])
def test_the_penalty_balances_the_score(kind, method):
    model = fit(kind, "y ~ x + z + g", random_table(1, kind, 300), method=method, strength=0.03)
    likelihood, theta = likelihood_of(model), solution_of(model).maximum.theta
    assert_allclose(likelihood.Z[:, 1:].std(axis=0), 1)
    pull = likelihood.derivatives(theta).score / 300
    layout = likelihood.layout
    is_slope = np.append(np.tile(np.arange(layout.own) > 0, layout.logits), [True] * layout.shared)
    if method == "ridge":
        assert_allclose(pull, 0.03 * theta * is_slope, atol=1e-10)
    else:
        assert_allclose(
            pull[theta != 0], (0.03 * np.sign(theta) * is_slope)[theta != 0], atol=1e-10
        )
        assert (np.abs(pull[theta == 0]) <= 0.03).all()


@both
@every_model
def test_more_columns_than_rows_with_a_constant_and_a_copy(kind, method):
    table = random_table(2, kind, 30)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 40))).add_prefix("u")
    table = table.join(noise).assign(same=0.1, twin=2 * table["x"])
    model = fit(kind, "y ~ .", table, method=method)
    assert np.isfinite(model.coef.to_numpy()).all()
    assert np.all(model.coef["same"] == 0)
    assert_allclose(model.probabilities().sum(axis=1), 1)


def test_a_lasso_on_eight_rows_and_fifty_columns():
    noise = pd.DataFrame(np.random.default_rng(14).normal(size=(8, 50))).add_prefix("u")
    model = ck.ordinal("y ~ .", random_table(14, "ordinal", 8).join(noise), method="lasso")
    assert np.isfinite(model.path.to_numpy()).all()


@both
@every_model
def test_units_and_repeated_rows_change_nothing(kind, method):
    table = random_table(4, kind, 60).assign(n=[1, 2, 3] * 20)
    weighted = fit(kind, "y ~ x + g", table, method=method, weights="n")
    moved = table.assign(x=1000 * table["x"] + 5e4)
    repeated = fit(kind, "y ~ x + g", moved.loc[moved.index.repeat(moved["n"])], method=method)
    assert_allclose(repeated.strength, weighted.strength)
    assert_allclose(repeated.path["log_loss"], weighted.path["log_loss"], rtol=1e-4)
    assert_allclose(repeated.probabilities(moved), weighted.probabilities(), rtol=1e-6)


@both
@every_model
def test_the_path_is_what_separate_fits_and_cross_validation_give(kind, method):
    model = fit(kind, "y ~ x + z + g", random_table(5, kind), method=method, strength=[0.01, 0.1])
    for strength, row in model.path.iterrows():
        alone = fit(kind, model.formula, model.data, method=method, strength=strength)
        assert_allclose(row.iloc[0], ck.cross_validate(alone).log_loss, rtol=1e-4)
        assert_allclose(row.iloc[-alone.coef.size :], np.ravel(alone.coef), atol=1e-3)
    assert model.strength == model.path["log_loss"].idxmin()


def test_each_fold_chooses_its_own_strength():
    table = random_table(6, "ordinal", 60)
    model = ck.ordinal("y ~ x + z + g", table, method="ridge")
    cv, chosen = ck.cross_validate(model, folds=4), set()
    for number in range(1, 5):
        training = model.refit(data=table[cv.fold != number])
        held = cv.fold == number
        assert_allclose(cv.probabilities[held], training.probabilities(table[held]), rtol=1e-6)
        chosen.add(training.strength)
    assert len(chosen) > 1


@both
def test_free_cumulative_curves_stay_in_order(method):
    table = random_table(0, "ordinal", 24)
    model = ck.ordinal("y ~ x + z + g", table, nonparallel=True, method=method, strength=1e-3)
    gaps = np.diff(model.logits(), axis=1)
    assert 0 < gaps.min() < 1e-4


def test_a_category_with_one_case_does_not_spoil_the_choice():
    table = random_table(7, "multinomial", 50)
    table.loc[0, "y"] = 3
    model = ck.multinomial("y ~ x + z", table, method="ridge")
    assert np.isfinite(model.path.to_numpy()).all()


@both
@every_model
def test_no_standard_error_or_p_value_is_given(kind, method):
    model = fit(kind, "y ~ x + g", random_table(8, kind), method=method, strength=0.02)
    assert f"{method} estimates, at strength 0.02" in " ".join(repr(model).split())
    assert not {"SE", "p-value", "AIC"} & set(repr(model).split())
    assert list(model.odds_ratios()) == ["odds_ratio"]
    assert ck.marginal_effects(model).table["p_value"].isna().all()
    assert f"{model.probabilities().iloc[0, 1]:.4f}" in repr(model.explain(0))
    for name in ("se", "covariance", "aic", "wald", "intervals"):
        with pytest.raises(ck.CoursekitError, match=f"A {method} fit shrinks"):
            getattr(model, name)()


def test_the_plot_draws_standardised_slopes_and_the_loss():
    model = ck.logistic("y ~ x + z", random_table(9, "logistic"), method="lasso", strength=0.02)
    strengths, slopes = shown_as(path(model), "z").T
    assert_allclose(slopes, model.path["z"] * sample_of(model).X[:, 2].std())
    assert 0.02 in strengths
    losses = in_colour(path(model, show="log_loss"), style.ACCENT)
    assert_allclose(losses, model.path["log_loss"].reset_index())
    plt.close("all")


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x", {"strength": 0.1}, "goes with method="),
        ("y ~ x", {"method": "firth"}, "'ml', or else 'ridge' or 'lasso'"),
        ("y ~ x", {"method": "ridge", "strength": 0}, "for no penalty"),
        ("y ~ x", {"method": "ridge", "strength": "cv"}, "A strength is a number"),
        ("y ~ x", {"method": "ridge", "strength": [0.1, np.nan]}, "A strength is a number"),
        ("y ~ x", {"method": "lasso", "strength": []}, "list of 1 to 100"),
        ("y ~ x", {"method": "lasso", "weights": "n", "fractional": True}, "Give strength="),
    ],
)
def test_refusals(formula, options, message):
    with pytest.raises(ck.CoursekitError, match=message):
        ck.ordinal(formula, random_table(0, "ordinal").assign(n=0.5), **options)
