"""Small made-up tables, with the awkward things that real ones have."""

from functools import cache

import numpy as np
import pandas as pd

import coursekit as ck
from coursekit.exercises import Draw, kinds

GRADES = ["not at all", "a little", "a fair amount", "<b>a great deal</b> & more"]
FORMULAS = {
    "binary": "`owns a home` ~ `yearly income ($)` + region * year",
    "multinomial": "party ~ log(`yearly income ($)`) + year + region + q.1",
    "ordinal": "trust ~ `yearly income ($)` + region + q.1",
}


@cache
def people(rows=240):
    """From `Draw`, since numpy's generators may change from one release to the next."""
    draw = Draw("people")

    def noise():
        return -np.log(-np.log(draw.numbers(rows, 0.001, 0.999, places=3)))

    income = 1000 * draw.numbers(rows, 8, 240, places=1)
    year = draw.numbers(rows, 1995, 2020, places=0).astype(int)
    region = np.array([draw.choice(["North, rural", "South", "South", "None"]) for _ in income])
    answer = draw.numbers(rows, 0, 1, places=0).astype(int)
    score = income / 90_000 - 1.4 + 0.8 * (region == "South") - 0.6 * answer
    logits = [noise(), score + noise(), 0.09 * (year - 2010) - 0.4 + noise()]
    table = {
        "name": [f"Person {i}" for i in range(rows)],
        "yearly income ($)": np.where(np.arange(rows) % 40 == 7, np.nan, income.round()),
        "year": year,
        "region": region,
        "q.1": answer,
        "owns a home": np.where(score + 0.05 * (year - 2008) + noise() > noise(), "yes", "no"),
        "party": np.array(["Farmers' Union", "Liberal", "Zero Tax"])[np.argmax(logits, axis=0)],
        "trust": np.array(GRADES)[np.digitize(score + noise() - noise(), [-1, 0.4, 3])],
    }
    return pd.DataFrame(table)


@cache
def fit(model):
    if model == "ordinal":
        return ck.ordinal(FORMULAS[model], people(), GRADES)
    return (ck.logistic if model == "binary" else ck.multinomial)(FORMULAS[model], people())


@cache
def study(model):
    return kinds.study(fit(model))


@cache
def question(model, kind):
    asked = kinds.KINDS[kind](study(model))
    asked.seed = f"{model}/{kind}"
    return asked


EVERY_QUESTION = [(model, name) for name, kind in kinds.KINDS.items() for model in kind.models]
