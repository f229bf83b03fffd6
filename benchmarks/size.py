"""How often the tests reject a true model at the 5% level, and how often contrasts cover.

Run `python benchmarks/size.py`, or name some of its parts: fit, sparse, shapes, lrt, tables.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtr

import coursekit as ck
from coursekit.models.fit import Fit

SETS, SHAPES, TABLES = 1000, 300, 99
NINE = "thal + ca + cp + slp + sex + oldpeak + restecg + thalachh + trtbps"


def drawn_from(truth: Fit, count: int) -> Iterator[pd.DataFrame]:
    """The fit's rows, with new outcomes from its own probabilities. Every category occurs."""
    rng, pi = np.random.default_rng(0), truth.probabilities().to_numpy()
    while count:
        y = rng.multinomial(1, pi).argmax(axis=1)
        if len(set(y)) == len(truth.categories):
            count -= 1
            outcome = pd.Categorical.from_codes(y, truth.categories, ordered=True)
            yield truth.data.assign(**{truth.outcome: outcome})


def rate(p_values: pd.Series) -> str:
    given = p_values.dropna()
    return f"{(given <= 0.05).mean():.1%} of {len(given)}" if len(given) else "never given"


def show(name: str, rows: list[dict[str, float]]) -> None:
    rates = (f"{test} {rate(p_values)}" for test, p_values in pd.DataFrame(rows).items())
    print(f"{name}: {'; '.join(rates)}", flush=True)


def true_models() -> dict[str, Fit]:
    heart, short = ck.data.heart().dropna(), "output ~ sex + ca + age"
    miners = ck.data.miners().melt("years", var_name="y")
    men = miners.loc[miners.index.repeat(miners["value"])].reset_index(drop=True)
    return {
        "Miners": ck.ordinal("y ~ log(years)", men, ["normal", "mild", "severe"]),
        "Voters": ck.multinomial("party ~ views + degree", ck.data.voters()),
        "Admissions": ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions()),
        "Glass": ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass()),
        "Iris, separated": ck.multinomial("Species ~ Petal.Width", ck.data.iris()),
        "Heart, nine terms": ck.ordinal(f"output ~ {NINE}", heart),
        "Heart, adjacent": ck.ordinal(short, heart, family="adjacent"),
        "Heart, continuation": ck.ordinal(short, heart, family="continuation", link="probit"),
        "Heart, 60 patients": ck.ordinal(short, heart.head(60), link="cloglog"),
    }


def fit() -> None:
    for name, truth in true_models().items():
        results = (ck.goodness_of_fit(truth.refit(data=table)) for table in drawn_from(truth, SETS))
        rows = [
            {"grouped": r.grouped.p_value, "G²": r.deviance_p_value, "X²": r.pearson_p_value}
            for r in results
        ]
        show(name, rows)


def sparse() -> None:
    """Two factors, in 60 designs of random size and strength. Many of the cells are empty."""
    rng, rows = np.random.default_rng(1), []
    for _ in range(60):
        a, b, K = rng.integers([3, 2, 2], [9, 7, 6])
        n, spread = rng.choice([60, 120, 250, 500]), rng.choice([0.7, 1.3, 2])
        g, h = rng.integers(a, size=n), rng.integers(b, size=n)
        eta = spread * (rng.normal(size=(a, K))[g] + 0.6 * rng.normal(size=(b, K))[h])
        for _ in range(50):
            table = pd.DataFrame({"g": g, "h": h, "y": (eta + rng.gumbel(size=(n, K))).argmax(1)})
            if table["y"].nunique() > 1:
                result = ck.goodness_of_fit(ck.multinomial("y ~ C(g) + C(h)", table))
                rows.append({"separated" if result.fit.separated else "not": result.p_value})
    show("Sparse tables", rows)


def shapes() -> None:
    """Each number's test, and the whole check."""
    for name, truth in true_models().items():
        rows = []
        for table in drawn_from(truth, SHAPES):
            check = ck.goodness_of_fit(truth.refit(data=table))
            rows += [{"curvature": p} for p in check.curvature["p_value"]]
            rows.append({"whole check": check.p_value})
        show(name, rows)
    rng, rows = np.random.default_rng(0), []
    for _ in range(100):
        table = pd.DataFrame(rng.normal(size=(300, 3)), columns=[*"xzu"])
        latent = table.eval("x + z + 0.5 * u + 0.7 * (u**2 - 1)") + rng.logistic(size=300)
        result = ck.goodness_of_fit(
            ck.ordinal("y ~ .", table.assign(y=np.digitize(latent, [-1, 1])))
        )
        rows.append({"grouped": result.grouped.p_value, "whole check": result.p_value})
    show("Power against a missing square", rows)


def lrt() -> None:
    glass, iris = ck.data.glass(), ck.data.iris()
    pairs = {
        "Glass, 3 against 9": ck.multinomial("Type ~ Ba + Mg + Al", glass),
        "Iris, adding the sepals": ck.multinomial("Species ~ Petal.Length + Petal.Width", iris),
    }
    for name, truth in pairs.items():
        rows = []
        for seed, table in enumerate(drawn_from(truth, SETS)):
            full = truth.refit(list(table.columns[:-1]), table)
            test = ck.lrt(truth.refit(data=table), full, simulate=TABLES, seed=seed)
            rows.append({"simulated": test.simulated_p_value, "χ²": test.p_value})
        show(name, rows)


def tables() -> None:
    """People rated four times, with a personal shift. With a probit link the model stays true."""
    rng, cuts = np.random.default_rng(0), np.array([-1.0, 0.0, 1.2])
    for people, shift in [(75, 0), (200, 1), (40, 1)]:
        person = np.arange(people).repeat(4)
        table = pd.DataFrame({"person": person, "x": rng.normal(size=4 * people)})
        table = table.assign(g=person % 2, noise=np.array([*"abc"])[person % 3])
        slope = 0.5 / np.sqrt(1 + shift**2)
        below = ndtr(cuts / np.sqrt(1 + shift**2) - slope * np.array([[1], [2]]))
        truth = np.diff(below[1] - below[0], prepend=0, append=0)
        rows, covered = [], []
        for _ in range(SETS):
            latent = 0.5 * (table["x"] + table["g"]) + shift * rng.normal(size=people)[person]
            data = table.assign(y=np.digitize(latent + rng.normal(size=len(table)), cuts))
            cluster = "person" if shift else None
            model = ck.ordinal("y ~ x + g + noise", data, link="probit", cluster=cluster)
            change = ck.contrast(model, "g", 0, 1, at={"x": 1}).difference
            covered.append((change["lower"] <= truth) & (truth <= change["upper"]))
            factor = ck.table(model).frame.loc["", "noise[b]"].iloc[-1]
            rows.append({"a factor": factor, "curvature": ck.curvature(model)["p_value"].item()})
        name = f"{people} people" + ", clustered" * shift
        show(name, rows)
        print("  contrasts cover", np.round(100 * np.mean(covered, axis=0), 1), flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (fit, sparse, shapes, lrt, tables)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
