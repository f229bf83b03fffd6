"""Ordered outcomes: sets 6, 7, 12b and 14, and their revision paper."""

import numpy as np
from numpy import exp, log, log10, sqrt
from scipy.special import expit, ndtr

from tests.exercises.slips import usual
from tests.exercises.slips.usual import HONEST, TURNED, of, steps


def split_ratios(first, second):
    """In the odds ratios of being above each split, from two rows of counts."""
    rows = np.array([first, second])
    above = 1 - rows.cumsum(axis=1)[:, :-1] / rows.sum(axis=1, keepdims=True)
    odds, neighbours = above / (1 - above), rows[:, 1:] / rows[:, :-1]
    return {
        TURNED: odds[1] / odds[0],
        "ratio of probabilities": above[0] / above[1],
        "adjacent|category's probability": neighbours[0] / neighbours[1],
        "odds called": odds[0],
        HONEST: odds[0].round(4) / odds[1].round(4),
    }


def shares(weights):
    return np.divide(weights, np.sum(weights))


def adjacent(logits):
    return {
        "baseline logits": shares(np.r_[1, exp(-logits)]),
        TURNED: shares(np.cumprod(np.r_[1, exp(logits)])),
        "cumulative": steps(expit(logits)),
        HONEST: shares(np.cumprod(np.r_[1, exp(-logits).round(4)])),
    }


def hazards(intercepts, xb):
    return {
        "other convention": expit(intercepts + xb),
        "going on": expit(xb - intercepts),
        "odds taken": exp(intercepts - xb),
    }


def from_hazards(h):
    return {
        "hazard taken: the last as what is left": np.r_[h, 1 - h.sum()],
        "hazard taken: the last as going on": np.r_[h, 1 - h[-1]],
        "previous stage": np.r_[1, 1 - h] * np.r_[h, 1],
        "cumulative": steps(h),
        "going on": np.cumprod(np.r_[1, h]) * np.r_[1 - h, 1],
    }


def cloglog(cutpoints, xb):
    return {
        "sigmoid used": expit(cutpoints - xb),
        "complement left out|> j": exp(-exp(cutpoints - xb)),
        "other convention": 1 - exp(-exp(cutpoints + xb)),
    }


def freed(categories, columns):
    """The df of giving so many columns a slope at every split."""
    splits = categories - 1
    return {
        "predictors counted|one split": columns,
        "all the separate slopes": splits * columns,
        "one column": splits - 1,
        "full model": splits * (1 + columns),
    }


@of("06", 1)
def from_a_table(g, a):
    return {
        "cumulative": {"category's probability": shares(g.counts)[:-1], "> j": 1 - a.cumulative},
        "logits": {
            "> j": -a.logits,
            "base 10": a.logits / log(10),
            "log of a probability": log(a.cumulative),
            "odds for a logit": exp(a.logits),
        },
    }


@of("06", 2)
def category_and_tail(g, a):
    gamma, pi = g.cumulative, steps(g.cumulative)
    return {
        "exactly": {
            "cumulative probability for": gamma[g.j],
            "category above": pi[g.j + 1],
            "category below": pi[g.j - 1],
        },
        "at_least": {
            "neighbouring cutpoint": 1 - gamma[g.least],
            "at most": gamma[g.least],
            "opposite": gamma[g.least - 1],
            "category's probability": pi[g.least],
        },
    }


@of("06", 3)
def fitted_model(g, a):
    return {"cutpoints": {"sign": -a.cutpoints}, "slopes": {"other convention": -a.slopes}}


@of("06", 4)
def five_probabilities(g, a):
    xb = g.slopes @ g.x
    return {
        "logits": {"other convention": g.cutpoints + xb, "sign": xb - g.cutpoints},
        "cumulative": usual.cumulative(g.cutpoints, xb),
        "probabilities": {"cumulative probability for": np.r_[a.cumulative, 1]},
    }


@of("06", 6)
def latent(g, a):
    *_, third, last = g.cutpoints
    return {
        "severity": {
            "noise left out": (g.cutpoints < g.score).sum(),
            "noise subtracted": (g.cutpoints < g.score - g.noise).sum(),
        },
        "worst": {
            "other convention": 1 - expit(last + g.score),
            "cumulative probability for": expit(last - g.score),
            "neighbouring cutpoint": 1 - expit(third - g.score),
            "noise": 1 - expit(last - g.score - g.noise),
        },
    }


@of("06", 7)
def two_odds(g, a):
    xb = g.slopes[0] * g.sex + g.slopes[1] * g.ca
    return {
        "odds": {
            "other convention": exp(g.cutpoints[g.j] + xb),
            "log scale": log(a.odds),
            "probability taken": a.odds / (1 + a.odds),
            "upside down": 1 / a.odds,
            "neighbouring cutpoint": exp(g.cutpoints[g.j + 1] - xb),
        }
    }


@of("06", 8)
def left_out(g, a):
    return {
        "used": {"dropped rows": 303},
        "probabilities": {"cumulative probability for": a.probabilities.cumsum()},
    }


@of("07", 1)
def a_slope(g, a):
    return {
        "above": usual.odds_ratio(g.slope, g.change),
        "none": {TURNED: a.above, "subtracted from 1": 1 - a.above},
    }


@of("07", 2)
def two_splits(g, a):
    odds, ratio = g.woman / (1 - g.woman), exp(g.slope)
    return {
        "man": {
            "applied to a probability": ratio * g.woman,
            "odds taken": ratio * odds,
            TURNED: expit(log(odds) - g.slope),
        },
        "middle": {"sign": -a.middle, "other group": g.woman[0] - g.woman[1]},
    }


@of("07", 3)
def vgam(g, a):
    logit = g.intercepts[0] + g.slopes @ g.x
    return {
        "slopes": {"other convention": g.slopes},
        "cutpoints": {"sign": -g.intercepts},
        "healthy": usual.from_logit(logit)
        | {"other convention": expit(g.intercepts[0] - g.slopes @ g.x)},
    }


@of("07", 4)
def polr(g, a):
    z = g.slope / g.se
    return {
        "p_value": usual.normal_tails(z) | {HONEST: 2 * ndtr(-abs(round(z, 3)))},
        "interval": usual.interval(g.slope, g.se, 10),
    }


@of("07", 6)
def lines_cross(g, a):
    gamma = expit(g.cutpoints - g.slopes * g.x)
    return {
        "crossing": {"sign": -a.crossing, "upside down": 1 / a.crossing},
        "pi_1": {"sign": -a.pi_1, "cumulative probability for": gamma[1]},
    }


@of("07", 7)
def brant(g, a):
    return {"df": freed(5, a.df / 3), "p_value": usual.chi_squared_tail(a.statistic, a.df)}


@of("07", 8)
def large_sample(g, a):
    return {"odds_ratios": {"log scale": log(a.odds_ratios), "order": a.odds_ratios[::-1]}}


@of("12b", 3)
def clinic_fit(g, a):
    return {
        "odds_ratio": usual.odds_ratio(log(a.odds_ratio) / g.step, g.step),
        "interval": usual.interval_around(a.odds_ratio, a.interval, g.step),
    }


@of("12b", 4)
def two_models(g, a):
    return {
        "ordinal": {"cumulative probability for": a.ordinal.cumsum(), "one fit's": a.multinomial},
        "multinomial": {"alphabetical": a.multinomial[[1, 0, 2]], "one fit's": a.ordinal},
    }


@of("12b", 5)
def vessels(g, a):
    return {
        "statistic": usual.g_squared(a.statistic),
        "df": {"each split": 2, "full model": 6, "smaller model": 5},
        "p_value": usual.chi_squared_tail(a.statistic, 1),
    }


@of("12b", 6)
def conclusion(g, a):
    return {"diseased": {"opposite": 1 - a.diseased}}


@of("14", 1)
def links(g, a):
    first = g.cutpoints[0]
    return {
        "probit": {
            "sigmoid used": expit(first - g.xb),
            "other convention": ndtr(first + g.xb),
            "> j": ndtr(g.xb - first),
        },
        "gamma": cloglog(g.cutpoints, g.xb),
        "middle": {"cumulative probability for": a.gamma[1], "sign": -a.middle},
    }


@of("14", 2)
def power(g, a):
    return {
        "treated": {
            "read as an odds ratio": expit(log(g.control / (1 - g.control)) + g.slope),
            "other convention": g.control ** exp(g.slope),
            "applied to a probability": g.control * exp(g.slope),
            "opposite": 1 - a.treated,
        }
    }


@of("14", 3)
def three_logits(g, a):
    here, below, above = g.counts[g.j], g.counts[: g.j + 1].sum(), g.counts[g.j + 1 :].sum()
    sides = {
        "cumulative": (below, above),
        "adjacent": (here, g.counts[g.j + 1]),
        "continuation": (here, above),
    }
    slips = {}
    for kind, (top, bottom) in sides.items():
        others = {f"^an? {other}": log(x / y) for other, (x, y) in sides.items() if other != kind}
        slips[kind] = usual.logged(top / bottom) | others
        slips[kind]["log of a probability"] = log(top / (top + bottom))
    return slips


@of("14", 4)
def adjacent_probabilities(g, a):
    added = shares(np.cumprod(np.r_[1, exp(-g.alpha - g.slope * g.x)]))
    return {
        "pi": adjacent(g.alpha - g.slope * g.x) | {"other convention": added},
        "ends": usual.odds_ratio(3 * g.slope)
        | {"one step": exp(g.slope), "scaled": 3 * exp(g.slope)},
    }


@of("14", 5)
def interviews(g, a):
    return {"hazards": hazards(g.alpha, g.slope * g.x), "pi": from_hazards(a.hazards)}


@of("14", 7)
def free_a_slope(g, a):
    return {
        "statistic": usual.g_squared(a.statistic),
        "df": freed(g.categories, g.levels - 1) | {"every level": (g.categories - 2) * g.levels},
    }


@of("14", 8)
def two_drugs(g, a):
    return {"ratios": split_ratios(g.new, g.old)}


@of("interpreting-a-fit", 1)
def income(g, a):
    return {"ratio": usual.odds_ratio(g.slope, g.step)}


@of("interpreting-a-fit", 3)
def no_pain(g, a):
    return {"ratio": usual.odds_ratio(-g.slope)}


@of("interpreting-a-fit", 4)
def night_shifts(g, a):
    return {"limits": usual.interval(g.slope, g.se)}


@of("revision-ordinal", 1)
def pain(g, a):
    drug, hours = g.slopes
    return {
        "odds_ratio": usual.odds_ratio(drug),
        "interval": usual.interval(drug, g.se),
        "cumulative": usual.cumulative(g.cutpoints, drug + hours * g.hours)
        | {"dummy left out": expit(g.cutpoints - hours * g.hours)},
        "probabilities": {"cumulative probability for": np.r_[a.cumulative, 1]},
    }


@of("revision-ordinal", 2)
def proportional(g, a):
    office, home = g.counts
    return {
        "odds_ratios": split_ratios(home, office),
        "statistic": usual.g_squared(a.statistic),
        "df": freed(4, g.predictors),
        "critical": usual.critical_value(a.df),
    }


@of("revision-ordinal", 3)
def seedlings(g, a):
    observed, doses = g.counts[g.dose], len(g.counts)
    excess = observed - a.expected
    return {
        "expected": {"probabilities given": g.probabilities},
        "residuals": {
            "divided by E": excess / a.expected,
            "observed counts": excess / sqrt(observed),
            "sign": -a.residuals,
        },
        "contribution": {
            "2 lost": a.contribution / 2,
            "base 10": 2 * observed @ log10(observed / a.expected),
            "confused": (a.residuals**2).sum(),
            HONEST: 2 * (observed * log(observed / a.expected)).round(4).sum(),
        },
        "df": {
            "every cell": 3 * doses - 3,
            "not subtracted": 2 * doses,
            "cutpoints not": 2 * doses - 1,
            "one free count": doses - 3,
            "independence": 2 * (doses - 1),
        },
        "critical": usual.critical_value(a.df),
    }


@of("revision-ordinal", 4)
def park(g, a):
    xb = g.slope * g.visits
    return {
        "steps": {
            "upside down": 1 / a.steps,
            "other convention": exp(-g.intercepts - xb),
            "log scale": log(a.steps),
        },
        "probabilities": adjacent(g.intercepts - xb),
        "odds_ratio": usual.odds_ratio(2 * g.slope)
        | {"one step": exp(g.slope), "scaled": 2 * exp(g.slope)},
    }


@of("revision-ordinal", 5)
def degrees(g, a):
    return {
        "hazards": hazards(g.intercepts, g.slope),
        "probabilities": from_hazards(a.hazards),
        "expected": {
            "category's probability": g.n * a.probabilities[2],
            HONEST: g.n * a.probabilities[2:].round(4).sum(),
        },
    }


@of("revision-ordinal", 6)
def pipes(g, a):
    deviances = -2 * g.logliks
    return {
        "cumulative": cloglog(g.cutpoints, g.slope),
        "aic": {
            "halved": deviances + 3,
            "cutpoints not": deviances + 2,
            "log-likelihood used": 6 - g.logliks,
            "subtracted": deviances - 6,
        },
        "link": {"wrong end": ["logit", "cloglog"][a.aic.argmax()]},
    }
