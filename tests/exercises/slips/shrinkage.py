"""Penalties, gradient descent and networks: set 16."""

import numpy as np
from scipy.special import expit, logit, softmax

from tests.exercises.slips.usual import HONEST, TURNED, of


@of("16", 1)
def price(g, a):
    ridge = g.strength * np.sum(g.slopes**2) / 2
    lasso = g.strength * np.sum(abs(g.slopes))
    return {
        "loss": {"2 lost": g.deviance / g.n, "ℓ given": g.deviance / 2},
        "ridge": {
            "half left out": a.loss + 2 * ridge,
            "swapped": a.loss + lasso,
            "subtracted": a.loss - ridge,
            "penalty alone": ridge,
            HONEST: lambda places: np.round(a.loss, places) + np.round(ridge, places),
        },
        "lasso": {
            "signs kept": a.loss + g.strength * g.slopes.sum(),
            "swapped": a.loss + ridge,
            "subtracted": a.loss - lasso,
            "halved": a.loss + lasso / 2,
            "penalty alone": lasso,
        },
    }


@of("16", 2)
def shrink(g, a):
    kept, move = g.h / (g.h + g.strength), g.strength / g.h
    towards_zero = -np.sign(g.estimates)
    return {
        "ridge": {
            "part removed": g.estimates * (1 - kept),
            "curvature left out": g.estimates / (1 + g.strength),
            "swapped": a.lasso,
            HONEST: lambda places: g.estimates * kept.round(places),
        },
        "lasso": {
            "past 0": g.estimates + towards_zero * move,
            "curvature left out": g.estimates + towards_zero * g.strength,
            "swapped": a.ridge,
        },
    }


@of("16", 3)
def path(g, a):
    return {
        "best": {
            "training": g.strengths.min(),
            "wrong end|training: whose advice covers both": g.strengths[g.held_out.argmax()],
        }
    }


@of("16", 4)
def fitted_lasso(g, a):
    return {"dropped": {"kept": 9 - a.dropped}}


@of("16", 5)
def one_step(g, a):
    terms, pull = (g.pi - g.y) * g.x, g.strength * g.slope
    return {
        "gradient": {
            "penalty left out": terms.mean(),
            "summed": terms.sum() + pull,
            "score's sign": pull - terms.mean(),
            "swapped": terms.mean() + g.strength,
        },
        "stepped": {
            "uphill": g.slope + g.rate * a.gradient,
            "rate left out": g.slope - a.gradient,
            HONEST: lambda places: g.slope - g.rate * np.round(a.gradient, places),
        },
    }


@of("16", 6)
def network(g, a):
    linear = g.first[:, 0] + g.first[:, 1] * g.x
    intercepts, slopes = g.last[:, 0], g.last[:, 1:]
    return {
        "hidden": {"sigmoid left out": linear, "intercept": expit(g.first[:, 1] * g.x)},
        "pi": {
            "own sigmoid": expit(intercepts + slopes @ a.hidden),
            "intercept": softmax(slopes @ a.hidden),
            HONEST: lambda places: softmax(intercepts + slopes @ a.hidden.round(places)),
        },
    }


@of("16", 7)
def scikit_learn(g, a):
    def converted(value):
        return {"C taken": value, "n left out": 1 / value, TURNED: g.n * value}

    return {"strength": converted(g.c), "your_c": converted(g.wanted)}


@of("16", 8)
def unbalance(g, a):
    odds = g.balanced / (1 - g.balanced)
    return {
        "factor": {TURNED: g.ill / g.well, "one class's weight": (g.ill + g.well) / (2 * g.ill)},
        "honest": {
            "believed": g.balanced,
            "again": expit(logit(g.balanced) + np.log(a.factor)),
            "odds taken": odds / a.factor,
            "probability": g.balanced / a.factor,
            HONEST: lambda places: expit(np.log(np.round(odds / a.factor, places))),
        },
    }
