"""Small tables, and the three models behind one call."""

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit.models.fit import sample_of, solution_of
from tests.sweeps import sampled

ORDER = ["low", "mid", "high"]
KINDS = ["multinomial", "ordinal", "logistic"]
every_model = pytest.mark.parametrize("kind", KINDS)

# The other ordinal models, as options of ck.ordinal.
OTHERS = {
    "probit": {"link": "probit"},
    "cloglog": {"link": "cloglog"},
    "adjacent": {"family": "adjacent"},
    "continuation": {"family": "continuation"},
    "continuation cloglog": {"family": "continuation", "link": "cloglog"},
    "partly free": {"nonparallel": ["g"]},
    "free probit": {"link": "probit", "nonparallel": True},
    "partly free adjacent": {"family": "adjacent", "nonparallel": ["g"]},
    "free continuation": {"family": "continuation", "nonparallel": True},
}
every_family = pytest.mark.parametrize("kind", [*KINDS, *sampled(OTHERS, 4)])
SHARED = [*KINDS, *(name for name in OTHERS if "free" not in name)]


def small():
    y = "low low mid low low high mid mid low mid high mid high low high high mid high"
    return pd.DataFrame({"x": np.arange(1, 19), "g": ["a", "b"] * 9, "y": y.split()})


def small_for(kind):
    table = small()
    if kind == "logistic":
        return table.assign(y=table["y"] == "high")
    return table.assign(y=pd.Categorical(table["y"], ORDER, ordered=True))


def fit(kind, formula, table, **options):
    if kind in OTHERS:
        return ck.ordinal(formula, table, **OTHERS[kind], **options)
    return getattr(ck, kind)(formula, table, **options)


def likelihood_of(model):
    sample = sample_of(model)
    return solution_of(model).likelihood(sample.X, sample.y, sample.w)


def random_table(seed, kind, rows=120):
    """Two numbers and a factor. With few rows it is often separated."""
    rng = np.random.default_rng(seed)
    x, z = rng.normal(size=(2, rows))
    g = rng.permutation(np.arange(rows) % 3)
    latent = x - 0.5 * z + 0.6 * g + rng.logistic(size=rows)
    cuts = np.quantile(latent, [0.5] if kind == "logistic" else [0.35, 0.7])
    return pd.DataFrame(
        {"x": x, "z": z, "g": np.array([*"abc"])[g], "y": np.digitize(latent, cuts)}
    )


def as_printed(actual, printed):
    """Each number rounds to the one printed, at the digits that are printed."""
    actual, printed = np.ravel(actual), printed.split()
    assert len(actual) == len(printed)
    for value, text in zip(actual, printed, strict=True):
        decimals = len(text.split("e")[0].partition(".")[2])
        assert f"{value:.{decimals}{'e' if 'e' in text else 'f'}}" == text, value
