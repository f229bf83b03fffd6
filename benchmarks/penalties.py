"""Race ridge and lasso against scikit-learn and glmnet: ten folds over 20 strengths, and a refit.

Run `python benchmarks/penalties.py [TABLE …]`, with OPENBLAS_NUM_THREADS=1 and OMP_NUM_THREADS=1.
It needs the test extra, and Rscript with glmnet. Everyone gets the same folds, and standardises
each training set. A peer's tolerance is tightened until it reaches the same held-out losses.
"""

import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from tables import long_table

import coursekit as ck

STRENGTHS = {"ridge": np.geomspace(1, 1e-4, 20), "lasso": np.geomspace(0.2, 1e-3, 20)}
SOLVERS = {"ridge": ["lbfgs", "newton-cg", "newton-cholesky"], "lasso": ["saga"]}
TABLES = {
    "glass": lambda: ck.data.glass().rename(columns={"Type": "y"}),
    "digits": lambda: ck.data.digits().rename(columns={"digit": "y"}),
    "wine": lambda: load_wine(as_frame=True).frame.rename(columns={"target": "y"}),
    "long": lambda: long_table(20_000, "multinomial"),
}
SAME = 0.01  # the share by which a held-out log loss may differ from ours
LONGEST = 60  # seconds, after which a peer gets no tighter tolerance


class Result(NamedTuple):
    seconds: float
    losses: np.ndarray


def ours(table: pd.DataFrame, method: str) -> Result:
    start = time.process_time()
    fit = ck.multinomial("y ~ .", table, method=method, strength=STRENGTHS[method])
    return Result(time.process_time() - start, fit.path["log_loss"].to_numpy())


def in_scikit_learn(table: pd.DataFrame, method: str, solver: str, tolerance: float) -> Result:
    """Each fit starts from the one before it, as in LogisticRegressionCV."""
    X, y = table.drop(columns=["y", "fold"]).to_numpy(float), pd.factorize(table["y"])[0]
    options = {"solver": solver, "l1_ratio": float(method == "lasso"), "tol": tolerance}
    new_model = partial(LogisticRegression, max_iter=10**5, random_state=0, **options)
    losses, start = np.zeros(len(STRENGTHS[method])), time.process_time()
    for fold in range(1, 11):
        held = (table["fold"] == fold).to_numpy()
        Z, model = StandardScaler().fit(X[~held]).transform(X), new_model(warm_start=True)
        for place, strength in enumerate(STRENGTHS[method]):
            model.C = 1 / (strength * (~held).sum())
            pi = model.fit(Z[~held], y[~held]).predict_proba(Z[held])
            losses[place] -= np.log(pi[np.arange(len(pi)), y[held]]).sum() / len(y)
    best = STRENGTHS[method][losses.argmin()]
    new_model(C=1 / (best * len(y))).fit(StandardScaler().fit_transform(X), y)
    return Result(time.process_time() - start, losses)


def in_glmnet(table: pd.DataFrame, method: str, tolerance: float) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        path, script = Path(folder, "table.csv"), Path(__file__).with_suffix(".R")
        table.to_csv(path, index=False)
        command = ["Rscript", script, path, method, str(tolerance), *map(str, STRENGTHS[method])]
        seconds, *losses = map(float, subprocess.check_output(command, text=True).split())
    return Result(seconds, np.array(losses))


def report(
    name: str, peer: Callable[[float], Result], tolerances: list[float], own: Result
) -> None:
    """From the loosest tolerance on, until the peer agrees."""
    for tolerance in tolerances:
        seconds, losses = peer(tolerance)
        error = np.abs(losses / own.losses - 1).max()
        ratio = seconds / own.seconds
        print(f"  {name}, {tolerance:g}: {seconds:.2f} s, {ratio:.1f}× ours, off by {error:.2%}")
        if error <= SAME or seconds > LONGEST:
            return


def race(name: str) -> None:
    table = TABLES[name]()
    quick = ck.multinomial("y ~ 1", table)
    dealt = table.assign(fold=ck.cross_validate(quick).fold)
    for method, solvers in SOLVERS.items():
        own = min((ours(table, method) for _ in range(2)), key=lambda result: result.seconds)
        print(f"{name}, {method}: coursekit {own.seconds:.3f} s")
        for solver in solvers:
            peer = partial(in_scikit_learn, dealt, method, solver)
            report(f"scikit-learn {solver}", peer, [1e-3, 1e-4, 1e-5, 1e-6, 1e-7], own)
        report("cv.glmnet", partial(in_glmnet, dealt, method), [1e-7, 1e-8, 1e-9, 1e-10], own)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    for chosen in sys.argv[1:] or TABLES:
        race(chosen)
