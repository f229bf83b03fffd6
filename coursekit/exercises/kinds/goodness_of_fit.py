"""Goodness of fit for grouped data: one group's share of G² and X², and the whole test."""

import math

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from coursekit.derivations.arrays import Array
from coursekit.derivations.goodness import deviance_statistic, pearson_statistic
from coursekit.exercises import Draw, Number, Problem, listed, summed
from coursekit.exercises.kinds.calculations import inference, tables
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import Unsuitable, kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.mistakes.goodness_of_fit import PROBABILITIES_FOR_COUNTS
from coursekit.exercises.mistakes.likelihood import upper_tail

MOST_DF = 120  # As far as the tables that come with a paper go.


@kind("Goodness of fit", needs="distributions")
def goodness_of_fit(study: Study, draw: Draw) -> Problem:
    samples.require_few_categories(study)
    samples.require_estimates(study)
    free, m = len(study.categories) - 1, study.parameters(study.terms)
    if study.patterns * free <= m:
        raise Unsuitable("the model is saturated, so it has no degrees of freedom left to test")
    fewest = max(len(study.columns) + 1, m // free) + 2
    groups = min(study.patterns, draw.integer(fewest, fewest + 10))
    df = groups * free - m
    draw.require(df <= MOST_DF)

    pi = _probabilities(study, draw)
    draw.require(pi.min() >= 0.002)
    size = math.ceil(5 / pi.min()) + draw.integer(
        10, 80
    )  # so that every expected count is 5 or more
    expected = size * pi
    observed = samples.counts(draw, expected + np.sqrt(expected) * draw.numbers(len(pi), -1, 1), 1)
    observed[pi.argmax()] += size - observed.sum()
    draw.require(observed.min() > 0)
    g2 = deviance_statistic(observed.astype(float), expected)
    x2 = pearson_statistic(observed.astype(float), expected)
    total = samples.statistic(draw, df)
    draw.require(0.3 < g2 < total)

    p = upper_tail(total, df)
    columns = {"observed count": observed, "fitted probability": [listed(each) for each in pi]}
    return Problem(
        given={"observed": observed, "pi": pi, "groups": groups, "m": m, "total": total},
        shown=[
            wording.model(study),
            f"Suppose that the {study.cases} in one sample fall into {groups} large groups, each "
            f"with its own values of the predictors. The model has {m} parameters, and over all "
            f"the groups G² = {listed(total, 2)}. Here is one group, of {size} {study.cases}.",
            pd.DataFrame(columns, pd.Index(study.categories, name=study.outcome)),
        ],
        parts=[
            Number(
                "expected",
                "This group's expected counts, in the table's order.",
                expected,
                places=2,
                labels=study.categories,
                between=(0, np.inf),
                mistakes={PROBABILITIES_FOR_COUNTS: pi},
            ),
            tables.g_squared("g2", "What this group adds to G².", observed, "expected", places=2),
            tables.x_squared("x2", "What it adds to Pearson's X².", observed, "expected", places=2),
            tables.residual_df(
                "df", "The degrees of freedom of G² over all the groups.", groups, free + 1, m
            ),
            inference.chi_squared_p_value(
                "p_value",
                "The p-value of that G², from the χ² distribution.",
                total,
                "df",
                digits=2,
                table="chi2",
            ),
            inference.decision(
                "decision",
                'At the 5% significance level, do you "reject" the model, or "keep" it?',
                "p_value",
                null=["the model", "the model fits"],
            ),
        ],
        hints=[
            "An expected count E is the group's size times the fitted probability.",
            "With observed counts O, G² = 2 Σ O log(O / E) and X² = Σ (O − E)² / E.",
            "A group's counts add up to its size, so it has one free count fewer than there are "
            "categories. Subtract the model's parameters from all the free counts.",
        ],
        working=[
            f"{size} times each probability gives {listed(expected, 2)}.",
            f"It adds 2 × ({summed(observed * np.log(observed / expected))}) ≈ {listed(g2, 2)} to "
            f"G², and {summed((observed - expected) ** 2 / expected)} ≈ {listed(x2, 2)} to X².",
            f"df = {groups} × {free} − {m} = {df}, and the area to the right of "
            f"{listed(total, 2)} is p = {p:#.2g}.",
            wording.decided(p, "the model"),
        ],
    )


def _probabilities(study: Study, draw: Draw) -> Array:
    """An invented case's probabilities, to three decimals that add up to 1."""
    fit = samples.estimates(study, draw)
    x_beta = fit.x_beta(draw.choice(study.invented).row)
    if study.is_ordinal:
        exact = np.diff(expit(fit.intercepts - x_beta), prepend=0, append=1)
    else:
        exact = softmax(np.r_[0, fit.intercepts + x_beta])
    thousandths = np.round(1000 * exact)
    thousandths[thousandths.argmax()] += 1000 - thousandths.sum()
    return np.asarray(thousandths / 1000)
