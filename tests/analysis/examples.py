"""Seeded tables, and the three models, for the analysis tests."""

import numpy as np
import pandas as pd

import coursekit as ck

KINDS = ["logistic", "multinomial", "ordinal"]


def simulated(seed, n=120):
    """Numbers `x` (with ties) and `z`, a factor `g`, weights `w`, and outcomes `y` and `top`."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "x": rng.normal(size=n).round(1),
            "z": rng.uniform(0.5, 4, n),
            "g": rng.choice(list("abc"), n),
            "w": rng.integers(0, 4, n),
        }
    )
    latent = table["x"] + 0.6 * (table["g"] == "b") + rng.logistic(size=n)
    return table.assign(y=np.digitize(latent, [-0.6, 0.9]), top=(latent > 0).astype(int))


def fitted(kind, right, table, **options):
    outcome = "top" if kind == "logistic" else "y"
    return getattr(ck, kind)(f"{outcome} ~ {right}", table, **options)


def repeated(table):
    return table.loc[table.index.repeat(table["w"])].reset_index(drop=True)


def empty_cell():
    """Category 2 never occurs at level b, so one coefficient is -∞ and the rest are finite."""
    table = simulated(3, 200)
    return table[(table["g"] != "b") | (table["y"] != 2)]
