"""Race coursekit against R, statsmodels and scikit-learn, from formula to standard errors.

Run `python benchmarks/fits.py [GROUP …]`, where the groups are regular, separated and families.
It needs the test extra, and Rscript with nnet, ordinal and VGAM. Times are CPU times, so set
OPENBLAS_NUM_THREADS=1 and OMP_NUM_THREADS=1.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from statsmodels.miscmodels.ordinal_model import OrderedModel
from tables import long_table

import coursekit as ck
from coursekit.models.design.formula import read_formula
from coursekit.models.fit import Fit

GLASS, HEART = ck.data.glass(), ck.data.heart().dropna()
NINE = "output ~ thal + ca + cp + slp + sex + oldpeak + restecg + thalachh + trtbps"


class Result(NamedTuple):
    seconds: float
    deviance: float


def timed(run: Callable[[], float], repeats: int) -> Result:
    """The median CPU time, in the same batches as on R's side."""
    seconds, batch = [], max(1, repeats // 5)
    if repeats > 1:  # a race that is run only once is too long to need a warm-up
        run()
    for _ in range(repeats // batch):
        start = time.process_time()
        for _ in range(batch):
            deviance = run()
        seconds.append((time.process_time() - start) / batch)
    return Result(statistics.median(seconds), deviance)


def ours(model: Callable[..., Fit], formula: str, table: pd.DataFrame, repeats: int) -> Result:
    def run() -> float:
        read_formula.cache_clear()  # a first fit has to parse its formula
        fit = model(formula, table)
        assert np.isfinite(fit.se.to_numpy()).all() != fit.separated
        return fit.deviance

    return timed(run, repeats)


def forward(model: Callable[..., Fit], formula: str, table: pd.DataFrame) -> Fit:
    return ck.select(model(formula, table)).fit


def simulate(formula: str, table: pd.DataFrame) -> Fit:
    full = ck.multinomial(formula, table)
    assert ck.lrt(full.refit(["Ba", "Mg", "Al"]), full, simulate=1000).simulated_p_value < 0.01
    return full


def in_r(race: str, formula: str, table: pd.DataFrame, repeats: int) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False)
        script = Path(__file__).with_suffix(".R")
        factors = table.select_dtypes("category").columns
        command = ["Rscript", script, race, path, formula, str(repeats), *factors]
        return Result(*map(float, subprocess.check_output(command, text=True).split()))


def in_statsmodels(model: str, formula: str, table: pd.DataFrame, repeats: int) -> Result:
    outcome = formula.split()[0]
    coded = table.assign(**{outcome: pd.factorize(table[outcome], sort=True)[0]})

    def run() -> float:
        if model == "ordinal":
            ordered = OrderedModel.from_formula(formula, coded, distr="logit")
            fit = ordered.fit(method="bfgs", maxiter=1000, disp=False)
        else:
            fit = smf.mnlogit(formula, coded).fit(disp=False)
        assert np.isfinite(np.asarray(fit.bse)).all()
        return -2 * fit.llf

    return timed(run, repeats)


def in_scikit_learn(solver: str, formula: str, table: pd.DataFrame, repeats: int) -> Result:
    """It is given arrays, and gives no standard errors. Its deviance is not on the clock."""
    outcome, *predictors = formula.replace("~", "+").split(" + ")
    X, y = table[predictors].to_numpy(), table[outcome].to_numpy()
    model = LogisticRegression(solver=solver, C=np.inf, tol=1e-8, max_iter=1000)
    seconds = timed(lambda: float(model.fit(X, y).n_iter_[0]), repeats).seconds
    return Result(seconds, 2 * log_loss(y, model.predict_proba(X), normalize=False))


def report(work: str, own: Result, peers: dict[str, Result], separated: bool = False) -> None:
    print(f"{work}: coursekit {1000 * own.seconds:.1f} ms, deviance {own.deviance:.4f}", flush=True)
    for name, peer in peers.items():
        line = f"  {name}: {1000 * peer.seconds:.1f} ms, {peer.seconds / own.seconds:.1f}× ours"
        if np.isnan(peer.deviance):
            line = f"  {name}: fails"
        elif not np.isclose(peer.deviance, own.deviance, rtol=1e-6):
            if not (separated and peer.deviance > own.deviance):
                raise SystemExit(f"{name} reached another deviance: {peer.deviance}")
            line += f", and stops short at {peer.deviance:.4f}"
        print(line, flush=True)


def everything(outcome: str, table: pd.DataFrame) -> str:
    return f"{outcome} ~ " + " + ".join(table.columns.drop(outcome))


def regular() -> None:
    work = "Type ~ Ba + Mg + Al", GLASS, 50
    peers = {"R multinom": in_r("multinom", *work), "statsmodels": in_statsmodels("mn", *work)}
    peers["scikit-learn newton-cholesky"] = in_scikit_learn("newton-cholesky", *work)
    report("Glass, three predictors", ours(ck.multinomial, *work), peers)

    peers = {
        "R clm": in_r("clm cumulative logit", NINE, HEART, 50),
        "statsmodels": in_statsmodels("ordinal", NINE, HEART, 5),
    }
    report("Heart ordinal, nine terms", ours(ck.ordinal, NINE, HEART, 50), peers)

    work = everything("output", HEART), HEART, 7
    peers = {"R step": in_r("step_clm", *work)}
    report("Heart ordinal, forward selection", ours(partial(forward, ck.ordinal), *work), peers)

    table = long_table(100_000, "multinomial")
    work = everything("y", table), table
    peers = {
        f"scikit-learn {s}": in_scikit_learn(s, *work, 3) for s in ("lbfgs", "newton-cholesky")
    }
    peers["statsmodels"] = in_statsmodels("mn", *work, 3)
    report("Multinomial, 100,000 rows", ours(ck.multinomial, *work, 5), peers)

    work = work[0], long_table(100_000, "ordinal")
    peers = {"R clm": in_r("clm cumulative logit", *work, 3)}
    peers["statsmodels"] = in_statsmodels("ordinal", *work, 1)
    report("Ordinal, 100,000 rows", ours(ck.ordinal, *work, 5), peers)


def separated() -> None:
    for name, outcome, table in (("Glass", "Type", GLASS), ("Iris", "Species", ck.data.iris())):
        work = everything(outcome, table), table, 50
        peers = {"R multinom": in_r("multinom", *work)}
        report(f"{name}, every predictor", ours(ck.multinomial, *work), peers, separated=True)

    work = everything("output", HEART), HEART, 5
    peers = {"R step": in_r("step_multinom", *work)}
    own = ours(partial(forward, ck.multinomial), *work)
    report("Heart multinomial, forward selection", own, peers, separated=True)

    work = everything("Type", GLASS), GLASS, 1
    peers = {"R multinom": in_r("simulate_multinom", *work)}
    report("Glass, 1,000 simulated tests", ours(simulate, *work), peers, separated=True)


def families() -> None:
    long = long_table(100_000, "ordinal")
    for name, formula, table, term, repeats in (
        ("Heart", NINE, HEART, "sex", 50),
        ("100,000 rows", everything("y", long), long, "x0", 1),
    ):
        for family, link, free in (
            ("cumulative", "probit", []),
            ("cumulative", "cloglog", []),
            ("cumulative", "logit", [term]),
            ("adjacent", "logit", []),
            ("continuation", "logit", []),
        ):
            model, work = " ".join([family, link, *free]), (formula, table, repeats)
            # On the long table vglm takes many times as long as clm, so it runs only where it must.
            tools = ["clm", "vglm"][: 1 + (table is HEART)] if family == "cumulative" else ["vglm"]
            peers = {f"R {tool}": in_r(f"{tool} {model}", *work) for tool in tools}
            fit = partial(ck.ordinal, family=family, link=link, nonparallel=free)
            report(f"{name}, {model}", ours(fit, formula, table, max(repeats, 3)), peers)


if __name__ == "__main__":
    groups = {group.__name__: group for group in (regular, separated, families)}
    for chosen in sys.argv[1:] or groups:
        groups[chosen]()
