"""Our fits against R's glm, clm, vglm, step and brglm2. `fits.R` wrote their answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from tests.models.tables import every_model

TABLE = pd.read_csv(Path(__file__).with_name("fits.csv"))
R = json.loads(Path(__file__).with_name("fits.json").read_text(encoding="utf-8"))
EVERYTHING = "x * g + log(z) + u + h"


def fit(kind, terms, table=TABLE, **options):
    return getattr(ck, kind)(f"{'b' if kind == 'logistic' else 'y'} ~ {terms}", table, **options)


@pytest.mark.parametrize("r", R["fits"], ids=lambda r: f"{r['kind']} {r['terms']} {r['weighted']}")
def test_estimates_errors_and_probabilities(r):
    model = fit(r["kind"], r["terms"], weights="n" if r["weighted"] else None)
    estimates = [*getattr(model, "cutpoints", []), *np.ravel(model.coef)]
    assert_allclose(model.deviance, r["deviance"], rtol=1e-9)
    assert_allclose(estimates, r["estimates"], rtol=1e-6, atol=1e-12)
    assert_allclose(np.sqrt(np.diag(model.covariance)), r["se"], rtol=1e-6)
    assert_allclose(model.probabilities(TABLE.head(4)), r["probabilities"], rtol=1e-6)


@pytest.mark.parametrize("r", R["selections"], ids=lambda r: " ".join(list(r.values())[:3]))
def test_selection_paths(r):
    chosen = ck.select(fit(r["kind"], EVERYTHING), r["direction"], r["criterion"])
    assert_allclose(chosen.path[r["criterion"]], r["path"], rtol=1e-7)


@every_model
def test_drop1(kind):
    table, r = ck.drop1(fit(kind, EVERYTHING)), R["drops"][kind]
    assert (table.index.tolist(), table["df"].tolist()) == (r["terms"], r["df"])
    assert_allclose(table["statistic"], r["statistic"], rtol=1e-6)


@every_model
def test_profile_intervals(kind):
    # R interpolates its profile from a coarse grid.
    intervals = ck.profile_intervals(fit(kind, "x + g"))[["lower", "upper"]]
    assert_allclose(intervals, R["profiles"][kind], atol=1e-3)


def test_firth():
    binary = fit("logistic", "x + g", TABLE.head(18), weights="n", method="firth")
    assert_allclose(binary.coef, R["firth"]["logistic"]["estimates"], rtol=1e-6)
    assert_allclose(binary.se, R["firth"]["logistic"]["se"], rtol=1e-6)
    several = fit("multinomial", "x + g", TABLE.head(18), method="firth")
    assert_allclose(np.ravel(several.coef), R["firth"]["multinomial"]["estimates"], rtol=1e-6)
