"""Separation, other tools' output and goodness of fit: sets 11 to 13."""

from math import factorial

import numpy as np
from numpy import exp, log, log10, sqrt
from scipy.special import chdtrc, expit

from tests.exercises.slips import usual
from tests.exercises.slips.usual import HONEST, TURNED, of, steps


@of("11", 1)
def no_maximum(g, a):
    pi = expit(np.outer(g.slopes, g.x))
    return {
        "logliks": {
            "every case taken as an event": log(pi).sum(axis=1),
            "only the events": log(pi[:, 2:]).sum(axis=1),
            "base 10": a.logliks / log(10),
            "likelihood for its log": exp(a.logliks),
        },
        "limit": {"likelihood for its log": 1},
    }


@of("11", 3)
def misleading(g, a):
    fall = g.deviances[0] - g.deviances[1]
    return {
        "wald_p": usual.normal_tails(g.slope / g.se),
        "lrt_p": usual.chi_squared_tail(fall, 1)
        | {"deviances doubled": chdtrc(1, 2 * fall), "2 lost": chdtrc(1, fall / 2)},
    }


@of("11", 4)
def empty_cell(g, a):
    (ill, _), (others_ill, others_well) = g.table
    return {
        "firth_slope": usual.logged(exp(a.firth_slope))
        | {
            "empty cell alone": log(ill / 0.5 * others_well / others_ill),
            "intercept": log((ill + 0.5) / 0.5),
        }
    }


@of("11", 5)
def firth(g, a):
    return {"virginica": {"order": a.virginica[::-1]}, "setosa": {"sign": -a.setosa}}


@of("11", 6)
def inflation(g, a):
    return {
        "vif": {"r used": 1 / (1 - g.r), "not inverted": 1 - g.r**2},
        "se_factor": {"variance for": a.vif},
    }


@of("11", 7)
def two_enough(g, a):
    return {"statistic": usual.g_squared(a.statistic), "df": usual.dropped(2, 2, 10)}


@of("12", 2)
def by_eye(g, a):
    return {"categories": {"None read": 2}, "rows": {"dropped rows": [10, 10]}}


@of("12", 3)
def sklearn(g, a):
    own, baseline = g.rows[g.k], g.rows[g.baseline]
    return {"logit": {"rows taken": own, TURNED: baseline - own, "added": own + baseline}}


@of("12", 4)
def statsmodels(g, a):
    xb = g.slope * g.dose
    return {
        "cutpoints": {
            "thresholds taken": g.thresholds,
            "without exp": g.thresholds.cumsum(),
            "first threshold": exp(g.thresholds).cumsum(),
        },
        "at_most_1": usual.cumulative(a.cutpoints[1], xb)
        | {"neighbouring cutpoint": expit(a.cutpoints[0] - xb)},
    }


@of("12", 6)
def counts_to_test(g, a):
    expected = np.outer(g.counts.sum(axis=1), g.counts.sum(axis=0)) / g.counts.sum()
    return {
        "statistic": usual.g_squared(a.statistic)
        | {"frequencies": 0, "confused": ((g.counts - expected) ** 2 / expected).sum()},
        "df": usual.dropped(2, 1, 4),
        "p_value": usual.chi_squared_tail(a.statistic, 2),
    }


@of("12", 7)
def survey(g, a):
    return {
        "odds_ratio": usual.odds_ratio(log(a.odds_ratio)) | {"frequencies": 1},
        "interval": usual.interval_around(a.odds_ratio, a.interval),
    }


@of("13", 1)
def some_counts(g, a):
    n, normal = int(g.counts.sum()), g.pi[0]
    return {
        "orders": {
            "n! taken": factorial(n),
            "not their factorials": factorial(n) / g.counts.prod(),
        },
        "probability": {
            "coefficient left out": (g.pi**g.counts).prod(),
            "counted once": a.orders * g.pi.prod(),
        },
        "variance": {
            "mean taken": n * normal,
            "standard deviation": sqrt(a.variance),
            "one case's": normal * (1 - normal),
        },
    }


@of("13", 2)
def expected_counts(g, a):
    return {
        "x_beta": {"log not taken": g.slope * g.years, "base 10": g.slope * log10(g.years)},
        "expected": {
            "probabilities given": a.expected / g.men,
            "cumulative probability for": a.expected.cumsum(),
            "other convention": g.men * steps(expit(g.cutpoints + a.x_beta)),
        },
    }


@of("13", 3)
def two_statistics(g, a):
    observed = g.observed
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    terms, squares = observed * log(observed / expected), (observed - expected) ** 2
    return {
        "expected": {
            "probabilities given": expected[0] / expected[0].sum(),
            "same probability": [observed[0].mean()] * 3,
            "other group": expected[1],
        },
        "g2": {
            "2 lost": terms.sum(),
            "base 10": a.g2 / log(10),
            "confused": a.x2,
            "one row": 2 * terms[0].sum(),
            HONEST: 2 * terms.round(3).sum(),
        },
        "x2": {
            "observed counts": (squares / observed).sum(),
            "confused": a.g2,
            "one row": (squares / expected)[0].sum(),
            HONEST: (squares / expected).round(3).sum(),
        },
    }


@of("13", 4)
def fit_of_a_table(g, a):
    logits = g.categories - 1
    free, ordinal, nominal = g.rows * logits, logits + g.slopes, logits * (1 + g.slopes)

    def miscounts(m):
        return {
            "every cell": g.rows * g.categories - m,
            "one free count": g.rows - m,
            "not subtracted": free,
            "cutpoints not|intercepts not": free - m + logits,
            "independence": (g.rows - 1) * logits,
        }

    return {
        "df": miscounts(ordinal) | {"each split": free - nominal},
        "p_value": usual.chi_squared_tail(g.statistic, a.df),
        "df_multinomial": miscounts(nominal) | {"shared slopes": free - ordinal},
    }


@of("13", 5)
def two_deviances(g, a):
    return {
        "loglik_saturated": {
            "2 lost": g.g2_a - g.deviance_a,
            "of the cases": -g.deviance_a / 2,
            "sign": -a.loglik_saturated,
        },
        "g2_b": {"of the cases": g.deviance_b, "comparison": a.statistic},
        "statistic": usual.g_squared(a.statistic) | {"from each other": g.deviance_b - g.g2_a},
    }


@of("13", 6)
def one_residual(g, a):
    expected = g.n * g.pi
    excess, variance = g.observed - expected, expected * (1 - g.pi)
    return {
        "pearson": {
            "divided by E": excess / expected,
            "observed counts": excess / sqrt(g.observed),
            "term of X²": excess**2 / expected,
            "sign": -a.pearson,
        },
        "standardised": {
            "of E left out": excess / sqrt(variance),
            "of E added": excess / sqrt(variance + g.variance_of_e),
            "mean taken": excess / sqrt(expected - g.variance_of_e),
            "by a variance": excess / (variance - g.variance_of_e),
        },
    }


@of("13", 7)
def ungrouped(g, a):
    counts = np.array([g.events, g.n - g.events])
    return {
        "deviance": {
            "2 lost": a.deviance / 2,
            "only the events": -2 * g.events * log(g.events / g.n),
            "base 10": a.deviance / log(10),
            HONEST: -2 * counts @ log((counts / g.n).round(4)),
        }
    }


@of("13", 8)
def influence(g, a):
    return {"dfbetas": {"sign": -a.dfbetas}}
