"""Against R's sandwich and glmnet. `clusters_and_penalties.R` wrote their answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck

R = json.loads(Path(__file__).with_name("clusters_and_penalties.json").read_text(encoding="utf-8"))
BACTERIA = pd.DataFrame(R["bacteria"])
BACTERIA["trt"] = pd.Categorical(BACTERIA["trt"], ["placebo", "drug", "drug+"])


def test_a_binary_sandwich():
    fit = ck.logistic("y ~ trt + week", BACTERIA, cluster="ID")
    assert_allclose(fit.covariance, R["binary_covariance"], rtol=1e-6)


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
def test_an_ordinal_sandwich(link):
    wine = pd.DataFrame(R["wine"]).astype({"rating": int})
    fit = ck.ordinal("rating ~ temp + contact", wine, link=link, cluster="sitting")
    assert_allclose(fit.covariance, R["ordinal_covariance"][link], rtol=1e-6)


@pytest.mark.parametrize("r", R["logistic"], ids=lambda r: f"{r['method']} {r['strength']}")
def test_a_penalised_logistic_fit(r):
    fit = ck.logistic("y ~ trt + week", BACTERIA, method=r["method"], strength=r["strength"])
    assert_allclose(fit.coef, r["coef"], rtol=1e-6)


@pytest.mark.parametrize("r", R["multinomial"], ids=lambda r: f"{r['method']} {r['strength']}")
def test_a_penalised_multinomial_fit(r):
    patients = pd.DataFrame(R["cushings"])
    formula = "Type ~ Tetrahydrocortisone + Pregnanetriol + ratio"
    fit = ck.multinomial(formula, patients, method=r["method"], strength=r["strength"])
    assert_allclose(np.ravel(fit.coef), r["coef"], rtol=1e-5)


@pytest.mark.parametrize("method", ["ridge", "lasso"])
def test_the_choice_of_strength_on_the_same_folds(method):
    r = R["held_out"][method]
    fit = ck.logistic(
        "y ~ trt + week", BACTERIA, method=method, strength=r["strengths"], cluster="ID"
    )
    assert_allclose(fit.path["log_loss"], r["log_loss"], rtol=1e-5)
    assert_allclose(fit.path["log_loss_se"], r["se"], rtol=1e-4)
    assert fit.strength == r["best"]
