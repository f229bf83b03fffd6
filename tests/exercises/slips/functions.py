"""The questions that ask for a function. Each slip is the function that a student would write."""

import numpy as np
from numpy import log, log10
from scipy.special import chdtrc, expit

from tests.exercises.slips import usual
from tests.exercises.slips.ordinal import split_ratios
from tests.exercises.slips.usual import HONEST, TURNED, of


def as_functions(slips, *example):
    """From a function that gives several slips, to a function for each."""
    names = [name for name in slips(*example) if not name.startswith(HONEST)]
    return {name: lambda *values, name=name: slips(*values)[name] for name in names}


@of("01", 3)
def both_ways(g, a):
    return {
        "logit": as_functions(lambda pi: usual.logged(pi / (1 - pi)), 0.4)
        | {"log of a probability": log},
        "sigmoid": as_functions(usual.from_logit, 0),
    }


@of("02", 5)
def softmax(g, a):
    return {"softmax": as_functions(usual.softmax, np.ones(2))}


@of("03", 2)
def log_likelihood(g, a):
    def slips(probabilities, observed):
        factors = probabilities[range(len(observed)), observed]
        return {
            "predicted category": log(probabilities.max(axis=1)).sum(),
            "added": log(factors.sum()),
            "mean for a sum": log(factors).mean(),
            "base 10": log10(factors).sum(),
            "likelihood for its log": factors.prod(),
        }

    return {"log_likelihood": as_functions(slips, np.ones((1, 2)), [0])}


@of("03", 5)
def newton_step(g, a):
    def slips(theta, X, y):
        pi = expit(X @ theta)
        score = X.T @ (y - pi)
        step = np.linalg.solve(X.T @ np.diag(pi * (1 - pi)) @ X, score)
        return {"downhill": theta - step, "without the": theta + score, "start left out": step}

    return {"newton_step": as_functions(slips, np.zeros(1), np.ones((2, 1)), np.arange(2))}


@of("04", 6)
def rebase(g, a):
    return {
        "rebase": {
            TURNED: lambda logits, new: np.append(0, logits)[new] - np.append(0, logits),
            "old baseline": lambda logits, new: np.append(0, logits),
        }
    }


@of("04b", 2)
def marginal_effects(g, a):
    return {
        "marginal_effects": {
            "binary": lambda pi, slopes: pi * (1 - pi) * np.append(0, slopes),
            "not subtracted": lambda pi, slopes: pi * np.append(0, slopes),
        }
    }


@of("05", 5)
def lrt_p_value(g, a):
    return {
        "lrt_p_value": {
            "2 lost": lambda reduced, full, df: chdtrc(df, full - reduced),
            "wrong tail": lambda reduced, full, df: 1 - chdtrc(df, 2 * (full - reduced)),
            "swapped": lambda reduced, full, df: chdtrc(2 * (full - reduced), df),
        }
    }


@of("06", 5)
def ordinal_probabilities(g, a):
    return {
        "ordinal_probabilities": {
            "other convention": lambda cutpoints, xb: usual.steps(expit(cutpoints + xb)),
            "cumulative probabilities": lambda cutpoints, xb: expit(cutpoints - xb),
        }
    }


@of("07", 5)
def split_odds_ratios(g, a):
    return {"split_odds_ratios": as_functions(split_ratios, [1, 2], [2, 1])}


@of("08", 2)
def criteria(g, a):
    return {
        "criteria": {
            "log-likelihood used": lambda loglik, m, n: (2 * m - loglik, m * log(n) - loglik),
            "base 10": lambda loglik, m, n: (2 * m - 2 * loglik, m * log10(n) - 2 * loglik),
        }
    }


@of("09", 3)
def roc_point(g, a):
    return {
        "roc_point": {
            "at the threshold": lambda s, y, t: ((s[~y] > t).mean(), (s[y] > t).mean()),
            "swapped": lambda s, y, t: ((s[~y] < t).mean(), (s[y] >= t).mean()),
            "all cases": lambda s, y, t: ((~y & (s >= t)).mean(), (y & (s >= t)).mean()),
        }
    }


@of("10", 2)
def false_positive_rates(g, a):
    def slips(table):
        rows, columns, hits = table.sum(axis=1), table.sum(axis=0), np.diag(table)
        return {
            "transposed": (rows - hits) / (table.sum() - columns),
            "all cases": (columns - hits) / table.sum(),
            "column totals": (columns - hits) / columns,
        }

    return {"false_positive_rates": as_functions(slips, np.ones((2, 2)))}


@of("11", 2)
def is_separated(g, a):
    return {
        "is_separated": {
            "one direction": lambda x, y: x[y == 0].max() <= x[y == 1].min(),
            "quasi-complete": lambda x, y: (
                x[y == 0].max() < x[y == 1].min() or x[y == 1].max() < x[y == 0].min()
            ),
        }
    }


@of("12", 5)
def as_thresholds(g, a):
    return {
        "as_thresholds": {
            "without exp": lambda cutpoints: np.append(cutpoints[0], np.diff(cutpoints)),
            "thresholds taken": lambda cutpoints: cutpoints,
        }
    }


@of("14", 6)
def continuation_logits(g, a):
    def slips(counts):
        here, higher = counts[:-1], counts.sum() - counts.cumsum()[:-1]
        return usual.logged(here / higher) | {
            "log of a probability": log(here / (here + higher)),
            "a cumulative": log(counts.cumsum()[:-1] / higher),
            "an adjacent": log(here / counts[1:]),
        }

    return {"continuation_logits": as_functions(slips, np.ones(3))}
