"""The cost of profile intervals, marginal effects and clusters, as multiples of a fit's CPU time.

Run `python benchmarks/analyses.py`, with OPENBLAS_NUM_THREADS=1 and OMP_NUM_THREADS=1.
"""

import time
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from tables import long_table

import coursekit as ck


def seconds(run: Callable[[], object]) -> float:
    return min(timeit.repeat(run, timer=time.process_time, number=1, repeat=3))


def ratings(seed: int, fanning: float) -> pd.DataFrame:
    """1,000 ratings from 0 to 4. If their spread grows with x0, free curves come to meet."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(1000, 5))
    noise = rng.logistic(size=1000) * np.exp(fanning * X[:, 0])
    y = np.digitize(X @ rng.normal(scale=0.4, size=5) + noise, [-1.5, -0.5, 0.5, 1.5])
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def free_slopes() -> None:
    for fanning in (0.0, 0.7):
        for seed in range(10, 15):
            table = ratings(seed, fanning)
            free, nominal = (
                ck.ordinal("y ~ .", table, nonparallel=True),
                ck.multinomial("y ~ .", table),
            )
            meet = np.diff(free.logits(), axis=1).min() < 1e-4
            own, other = (seconds(partial(ck.profile_intervals, fit)) for fit in (free, nominal))
            curves = "meet" if meet else "stay apart"
            print(f"Curves {curves}: {1000 * own:.0f} ms, {own / other:.1f}× the multinomial's")


def long_tables() -> None:
    for model in ("multinomial", "ordinal"):
        table = long_table(100_000, model)
        mixed = table.assign(g=pd.qcut(table["x3"], 4, [*"abcd"]), h=table["x4"] > 0)
        for formula, data in (("y ~ .", table), ("y ~ ns(x0, 3) + x1 * h + x2 + g", mixed)):
            fitting = partial(getattr(ck, model), formula)
            fit, unit = fitting(data), seconds(partial(fitting, data))
            work = {
                "profile_intervals": partial(ck.profile_intervals, fit),
                "marginal_effects": partial(ck.marginal_effects, fit),
                "cluster=": partial(fitting, data.assign(id=data.index // 10), cluster="id"),
                "ridge at 0.01": partial(fitting, data, method="ridge", strength=0.01),
                "lasso at 0.01": partial(fitting, data, method="lasso", strength=0.01),
            }
            ratios = [f"{name} {seconds(run) / unit:.1f}×" for name, run in work.items()]
            print(f"{model}, {formula}: the fit {unit:.2f} s;", ", ".join(ratios))


if __name__ == "__main__":
    free_slopes()
    long_tables()
