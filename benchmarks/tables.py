"""Seeded tables for the races: 20 correlated predictors, and an outcome with 5 categories."""

import numpy as np
import pandas as pd

PREDICTORS, CATEGORIES = 20, 5


def long_table(rows: int, model: str, separated: str = "") -> pd.DataFrame:
    """`separated` is "", "cell" (one empty cell), "class" (one category apart) or "all"."""
    rng = np.random.default_rng(1)
    shared = rng.normal(size=(rows, 1))
    X = 0.5 * shared + rng.normal(size=(rows, PREDICTORS))
    noise = 0.0 if separated == "all" else 1.0
    if model == "ordinal":
        latent = X @ rng.normal(scale=0.3, size=PREDICTORS) + noise * rng.logistic(size=rows)
        y = np.digitize(latent, np.quantile(latent, [0.2, 0.4, 0.6, 0.8]))
    else:
        slopes = rng.normal(scale=0.3, size=(PREDICTORS, CATEGORIES))
        y = (X @ slopes + noise * rng.gumbel(size=(rows, CATEGORIES))).argmax(axis=1)
    last = CATEGORIES - 1
    if separated == "cell":
        X[:, 0] = (rng.random(rows) < 0.05) & (y == last if model == "ordinal" else y != last)
    if separated == "class":
        y = np.where(X[:, 0] + X[:, 1] > 1.5, last, np.minimum(y, last - 1))
    return pd.DataFrame(X, columns=[f"x{j}" for j in range(PREDICTORS)]).assign(y=y)
