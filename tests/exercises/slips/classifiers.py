"""Choosing and judging a classifier: sets 8 to 10."""

import numpy as np
from numpy import log, log10, sqrt

from tests.exercises.slips.usual import HONEST, of


def accuracy(table):
    by_class = np.diag(table) / table.sum(axis=1)
    return {"error rate": 1 - np.trace(table) / table.sum(), "averaged equally": by_class.mean()}


@of("08", 1)
def two_criteria(g, a):
    p, m = g.predictors, a.parameters
    return {
        "parameters": {
            "cutpoints not": [p, 4 + 4 * p],
            "intercepts not": [p, 4 * p],
            "K logits": [4 + p, 5 + 5 * p],
            "K cutpoints": [5 + p, 4 + 4 * p],
        },
        "aic": {"halved": g.deviances + m, "subtracted": g.deviances - 2 * m},
        "bic": {
            "base 10": g.deviances + m * log10(g.n),
            "2 kept": g.deviances + 2 * m * log(g.n),
            HONEST: g.deviances + m * round(log(g.n), 3),
        },
    }


@of("08", 3)
def one_step(g, a):
    falls = g.deviances - g.start
    return {
        "changes": {
            "halved": falls + g.extra,
            "lowest deviance": falls,
            "factor counted as one": falls + 2,
            "sign": -a.changes,
        },
        "added": {
            "lowest deviance": g.terms[falls.argmin()],
            "wrong end": g.terms[a.changes.argmax()],
        },
    }


@of("08", 5)
def confirm(g, a):
    return {
        "accuracy": accuracy(g.table),
        "guessing": {
            "transposed": g.table.sum(axis=0).max() / g.table.sum(),
            "diagonal": g.table[0, 0] / g.table.sum(),
            "at random": 1 / 5,
        },
    }


@of("08", 6)
def held_out(g, a):
    return {"accuracies": {"error rate": 1 - a.accuracies, "order": a.accuracies[::-1]}}


@of("09", 1)
def four_rates(g, a):
    (tn, fp), (fn, tp) = g.table
    n = g.table.sum()
    return {
        "tpr_and_fnr": {
            "transposed": [tp / (tp + fp), fp / (tp + fp)],
            "column totals": [tp / (tp + fp), fn / (fn + tn)],
            "all cases": [tp / n, fn / n],
            "other class": a.fpr_and_tnr[::-1],
        },
        "fpr_and_tnr": {
            "transposed": [fn / (fn + tn), tn / (fn + tn)],
            "column totals": [fp / (tp + fp), tn / (fn + tn)],
            "all cases": [fp / n, tn / n],
            "swapped": a.fpr_and_tnr[::-1],
            "other class": a.tpr_and_fnr[::-1],
        },
    }


@of("09", 2)
def threshold(g, a):
    tp, fn, fp, tn = a.counts
    over = g.admitted[g.scores > g.t]
    return {
        "counts": {
            "at the threshold": [
                over.sum(),
                4 - over.sum(),
                (1 - over).sum(),
                5 - (1 - over).sum(),
            ],
            "errors swapped": [tp, fp, fn, tn],
        },
        "point": {
            "swapped": [tn / 5, tp / 4],
            "column totals": [fp / (tp + fp), tp / (tp + fp)],
            "all cases": [fp / 9, tp / 9],
            "order": a.point[::-1],
        },
    }


@of("09", 4)
def pairs(g, a):
    gaps = np.subtract.outer(g.positives, g.negatives)
    return {
        "auc": {
            "as a loss": (gaps > 0).mean(),
            "as a win": (gaps >= 0).mean(),
            "miscounted: left out": (gaps > 0).sum() / (gaps != 0).sum(),
            "wrong class": 1 - a.auc,
        }
    }


@of("09", 5)
def youden(g, a):
    return {
        "youden": {
            "swapped": g.sensitivity - g.specificity,
            "without the": g.sensitivity + g.specificity,
        }
    }


@of("09", 6)
def costs(g, a):
    return {
        "threshold": {
            "costs swapped": 1 - a.threshold,
            "ratio of the costs": g.false_positive / g.false_negative,
            "ratio of the costs: upside down": g.false_negative / g.false_positive,
        }
    }


@of("09", 7)
def own_model(g, a):
    return {
        "rates": {"swapped": [1 - a.rates[0], a.rates[1]], "order": a.rates[::-1]},
        "auc": {"wrong class": 1 - a.auc},
    }


@of("10", 1)
def one_class(g, a):
    n, tp = g.table.sum(), g.table[g.k, g.k]
    fp, fn = g.table[:, g.k].sum() - tp, g.table[g.k].sum() - tp
    return {
        "accuracy": accuracy(g.table),
        "tpr": {"transposed": tp / (tp + fp), "all cases": tp / n, "FNR": fn / (tp + fn)},
        "fpr": {
            "column totals": fp / (tp + fp),
            "transposed": fn / (n - tp - fp),
            "swapped": 1 - a.fpr,
            "all cases": fp / n,
            "FNR": fn / (tp + fn),
        },
    }


@of("10", 3)
def labels(g, a):
    return {"tpr": {"baseline's order": a.tpr[[1, 0, 2]]}}


@of("10", 4)
def curves(g, a):
    species = ["setosa", "versicolor", "virginica"]
    return {"hardest": {"wrong end": species[a.auc.argmax()]}}


@of("10", 5)
def train_and_test(g, a):
    return {
        "training": {"error rate": 1 - a.training},
        "held_out": {
            "training accuracy": a.training,
            "mixed in": (24 * a.training + 126 * a.held_out) / 150,
            "error rate": 1 - a.held_out,
        },
    }


@of("10", 6)
def cross_validation(g, a):
    return {
        "accuracy": {"error rate": 1 - a.accuracy},
        "trained_on": {"held-out fold": g.n / len(g.right), "all the rows": g.n},
    }


@of("10", 7)
def calibration(g, a):
    excess, variance = a.observed - g.predicted, g.predicted * (1 - g.predicted) / g.n
    return {
        "observed": {"opposite": 1 - a.observed},
        "z": {
            "sign": -a.z,
            "variance": excess / variance,
            "observed proportion": excess / sqrt(a.observed * (1 - a.observed) / g.n),
            HONEST: excess / round(sqrt(variance), 4),
        },
    }


@of("interpreting-a-fit", 5)
def benchmark(g, a):
    return {"benchmark": {"error rate": 1 - a.benchmark}}
