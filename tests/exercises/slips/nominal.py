"""Odds, logits and baseline categories: sets 1 to 5 and 15, and their revision paper."""

from functools import cache

import numpy as np
from numpy import exp, log, log10, sqrt
from scipy.special import expit

import coursekit as ck
from tests.exercises.slips import usual
from tests.exercises.slips.usual import ENDS, HONEST, TURNED, of


@cache
def glass_fit(formula):
    return ck.multinomial(formula, ck.data.glass())


def odds_of(probability):
    return probability / (1 - probability)


@of("01", 1)
def three_scales(g, a):
    rejected = g.applied - g.admitted
    return {
        "probability": {"odds taken": g.admitted / rejected, "opposite": rejected / g.applied},
        "odds": {"probability taken": a.probability, TURNED: rejected / g.admitted},
        "logit": usual.logged(a.odds) | {"log of a probability": log(a.probability)},
    }


@of("01", 2)
def way_back(g, a):
    return {
        "odds": {TURNED: exp(-g.logit), "probability taken": expit(g.logit)},
        "probability": usual.from_logit(g.logit) | {"through the sigmoid": expit(a.odds)},
        "rejection": {"sign": g.logit, "subtracted from 1": 1 - g.logit},
    }


@of("01", 4)
def two_by_two(g, a):
    admitted, rejected = g.table.T
    shares = admitted / (admitted + rejected)
    return {
        "odds": {
            "probability taken": shares,
            TURNED: rejected / admitted,
            "down its columns": g.table[0] / g.table[1],
        },
        "odds_ratio": {
            "ratio of probabilities": shares[0] / shares[1],
            TURNED: 1 / a.odds_ratio,
            "subtracted": a.odds[0] - a.odds[1],
        },
        "slope": usual.logged(a.odds_ratio) | {"intercept": log(a.odds[0])},
    }


@of("01", 5)
def from_printout(g, a):
    intercept, gpa, *ranks = g.coef
    numeric, dummy = intercept + gpa * g.gpa, ranks[g.rank - 2]
    return {
        "logit": {
            "intercept left out": a.logit - intercept,
            "dummy left out": numeric,
            "level's code": numeric + g.rank * dummy,
            "every dummy": numeric + sum(ranks),
        },
        "probability": usual.from_logit(a.logit),
    }


@of("01", 6)
def higher_score(g, a):
    ratio = a.odds_ratio
    return {
        "odds_ratio": usual.odds_ratio(g.slope, g.points),
        "probability": {
            "applied to a probability": g.before * ratio,
            "odds taken": odds_of(g.before) * ratio,
            "starting odds left out": ratio / (1 + ratio),
            HONEST: expit(log(round(odds_of(g.before), 4) * ratio)),
        },
    }


@of("01", 8)
def fit_of_ones_own(g, a):
    return {
        "odds_ratio": usual.odds_ratio(log(a.odds_ratio)),
        "probability": {"opposite": 1 - a.probability},
    }


@of("02", 1)
def three_probabilities(g, a):
    return {
        "odds": {"log scale": g.logits, TURNED: 1 / a.odds, "probability taken": expit(g.logits)},
        "total": {"1 left out": a.odds.sum()},
        "probabilities": usual.softmax(g.logits),
    }


@of("02", 2)
def back_again(g, a):
    return {"logits": usual.against_first(g.probabilities)}


@of("02", 3)
def fitted_model(g, a):
    whole = glass_fit("Type ~ Ba + Mg + Al").coef
    return {
        "type_2": {"all the rows": whole.loc[2], "another category": a.type_7},
        "type_7": {"all the rows": whole.loc[7], "another category": a.type_2},
    }


@of("02", 4)
def fragment(g, a):
    return {
        "logits": {"intercept left out": g.coef[:, 1:] @ g.x},
        "probabilities": usual.softmax(a.logits),
        "predicted": {"baseline overlooked": [2, 7][a.logits.argmax()]},
    }


@of("02", 6)
def short_cut(g, a):
    odds = exp(g.logits)
    return {
        "left_over": {"sign": -a.left_over, "true probability": 1 / (1 + odds.sum())},
        "pi_2": {
            "own sigmoid": expit(g.logits[0]),
            "1 left out": odds[0] / odds.sum(),
            "another category": odds[1] / (1 + odds.sum()),
        },
    }


@of("02", 7)
def tie(g, a):
    (intercept, _, mg, al), other = g.coef
    return {
        "al": {
            "intercept left out": -mg * g.mg / al,
            "sign": -a.al,
            "another category": -(other[0] + other[2] * g.mg) / other[3],
            "logit set to 1": (1 - intercept - mg * g.mg) / al,
        }
    }


@of("02", 8)
def classify(g, a):
    return {"counts": {"true categories": [70, 76, 29]}, "doubtful": {"the rest": 175 - a.doubtful}}


@of("03", 1)
def four_fragments(g, a):
    logs = log(a.factors)
    return {
        "factors": {"predicted category": g.probabilities.max(axis=1)},
        "loglik": {
            "added": log(a.factors.sum()),
            "mean for a sum": logs.mean(),
            "base 10": log10(a.factors).sum(),
            "likelihood for its log": a.factors.prod(),
            HONEST: logs.round(4).sum(),
        },
        "deviance": {"2 lost": -a.loglik, "sign": 2 * a.loglik},
    }


@of("03", 3)
def no_predictors(g, a):
    shares = g.counts / g.counts.sum()
    return {
        "intercepts": usual.against_first(g.counts),
        "loglik": {
            "counted once": log(shares).sum(),
            "mean for a sum": shares @ log(shares),
            "base 10": g.counts @ log10(shares),
            HONEST: g.counts @ log(shares.round(4)),
        },
    }


@of("03", 4)
def newton(g, a):
    share, pi = g.events / g.n, round(expit(g.start), 4)
    return {
        "score": {
            "sign": -a.score,
            "logit used as": g.events - g.n * g.start,
            HONEST: g.events - g.n * pi,
        },
        "information": {
            "sample's proportion": g.n * share * (1 - share),
            HONEST: g.n * pi * (1 - pi),
        },
        "alpha": {
            "downhill": g.start - a.score / a.information,
            "without the information": g.start + a.score,
            "start left out": a.score / a.information,
            "maximum given": log(odds_of(share)),
        },
    }


@of("03", 6)
def standard_errors(g, a):
    diagonal = np.diag(g.information)
    return {
        "se": {
            "variance for": a.se**2,
            "not inverted": sqrt(diagonal),
            "entry by entry": 1 / sqrt(diagonal),
            "order": a.se[::-1],
        }
    }


@of("03", 7)
def a_guess(g, a):
    return {
        "loglik": {"mean for a sum": a.loglik / 175, "base 10": a.loglik / log(10)},
        "shortfall": {"sign": -a.shortfall},
    }


@of("03", 8)
def joint_or_separate(g, a):
    other = glass_fit(g.formula).coef.loc[9 - g.k, g.term]
    return {
        "joint": {"another category": other, "one fit's": a.separate},
        "separate": {"sign": -a.separate, "one fit's": a.joint},
    }


@of("04", 1)
def smaller_step(g, a):
    return {"odds_ratio": usual.odds_ratio(g.slope, g.change)}


@of("04", 2)
def two_intervals(g, a):
    return {
        "slope_interval": {
            "one standard error": g.slope + g.se * ENDS,
            "90%": g.slope + 1.645 * g.se * ENDS,
        },
        "ratio_interval": usual.interval(g.slope, g.se),
    }


@of("04", 3)
def wald(g, a):
    return {"z": usual.wald(g.slope, g.se), "p_value": usual.normal_tails(a.z)}


@of("04", 4)
def new_baseline(g, a):
    new, other = g.coef if g.new == 2 else g.coef[::-1]
    return {
        "type_1": {TURNED: new, "another category": -other},
        "other_type": {TURNED: new - other, "old baseline": other, "added": other + new},
    }


@of("04", 5)
def pair(g, a):
    both = g.variances.sum()
    return {
        "slope": {TURNED: -a.slope, "added": g.slopes.sum(), "old baseline": g.slopes[1]},
        "se": {
            "covariance left out": sqrt(both),
            "covariance added": sqrt(both + 2 * g.covariance),
            "subtracted once": sqrt(both - g.covariance),
            "variance for": a.se**2,
        },
    }


@of("04", 7)
def falling(g, a):
    odds = exp([g.coef @ [1, 0, g.mg, al] for al in g.al])
    return {
        "pi_2": {
            "own sigmoid": odds[:, 0] / (1 + odds[:, 0]),
            "1 left out": odds[:, 0] / odds.sum(axis=1),
            "another category": odds[:, 1] / (1 + odds.sum(axis=1)),
        }
    }


@of("04", 8)
def hidden(g, a):
    printed = glass_fit(g.formula).coef.loc[g.top, g.term]
    return {
        "odds_ratio": usual.odds_ratio(log(a.odds_ratio)) | {"old baseline": exp(printed)},
        "interval": usual.interval_around(a.odds_ratio, a.interval),
    }


@of("04b", 1)
def marginal_effects(g, a):
    pi, slopes = g.probabilities, np.r_[0, g.slopes]
    return {
        "average": {"without weights": slopes.mean(), "two slopes": g.slopes.mean()},
        "effects": {"binary": pi * (1 - pi) * slopes, "not subtracted": pi * slopes},
    }


@of("04b", 3)
def average_effect(g, a):
    return {
        "effect": {"slope for a marginal": glass_fit(g.formula).coef.loc[g.k, g.term]},
        "points": {"one unit": 100 * a.effect, "percentage points": a.effect / 10},
    }


@of("04b", 4)
def degree(g, a):
    logits = g.coef @ [1, g.views, g.income, 0]
    return {"without": usual.softmax(logits), "change": {"sign": -a.change}}


@of("04b", 5)
def on_a_line(g, a):
    return {
        "tie_1_2": {"sign": -a.tie_1_2, "upside down": 1 / a.tie_1_2},
        "tie_2_7": {"sign": -a.tie_2_7, "old baseline": -g.intercepts[1] / g.slopes[1]},
    }


@of("04b", 6)
def in_a_plane(g, a):
    return {
        "line": {"sign": -a.line, "old baseline": -g.coef[1, :2] / g.coef[1, 2]},
        "corner": {"sign": -a.corner, "order": a.corner[::-1]},
    }


@of("05", 1)
def count_parameters(g, a):
    logits, dummies = g.categories - 1, g.levels - 1
    return {
        "parameters": {
            "K logits": g.categories * (1 + g.numeric + dummies),
            "intercepts not": logits * (g.numeric + dummies),
            "factor counted as one": logits * (1 + g.numeric + 1),
            "every level": logits * (1 + g.numeric + g.levels),
            "one logit": 1 + g.numeric + dummies,
            "predictors counted": g.numeric + 1,
        },
        "df": usual.factor_dropped(logits, g.levels, a.parameters),
    }


def glass_test(a, predictors):
    return {
        "statistic": usual.g_squared(a.statistic),
        "df": usual.dropped(2, a.df / 2, 2 * (1 + predictors)) | {"one column": 2},
        "p_value": usual.chi_squared_tail(a.statistic, a.df),
    }


@of("05", 3)
def from_logliks(g, a):
    return glass_test(a, 4)


@of("05", 4)
def from_deviances(g, a):
    slips = glass_test(a, 4)
    slips["statistic"]["AIC used"] = a.statistic - 2 * a.df
    return slips


@of("05", 6)
def against_all_nine(g, a):
    return glass_test(a, 9)


@of("05", 7)
def wald_or_lrt(g, a):
    return {
        "z": {"upside down": 1 / a.z},
        "statistic": usual.g_squared(a.statistic) | {"Wald": (a.z**2).sum()},
    }


@of("15", 1)
def from_counts(g, a):
    walk, bus, cycle = g.counts.T
    shares = cycle / g.counts.sum(axis=1)
    return {
        "intercept": usual.logged(cycle[0] / walk[0])
        | {
            "another category": log(bus[0] / walk[0]),
            "against the rest": log(odds_of(shares[0])),
            "other group": log(cycle[1] / walk[1]),
        },
        "odds_ratio": {
            TURNED: 1 / a.odds_ratio,
            "another category": (bus[1] / walk[1]) / (bus[0] / walk[0]),
            "against the rest": odds_of(shares[1]) / odds_of(shares[0]),
            "ratio of probabilities": shares[1] / shares[0],
            "odds called": cycle[1] / walk[1],
        },
        "coefficient": usual.logged(a.odds_ratio)
        | {
            "another category": log((bus[1] / walk[1]) / (bus[0] / walk[0])),
            "intercept": log(cycle[1] / walk[1]),
        },
    }


@of("15", 2)
def two_towns(g, a):
    town, both = g.counts[0] / 100, g.counts.mean(axis=0) / 100
    return {
        "conditional": {
            "ratio of probabilities": town[1] / town[0],
            TURNED: 1 / a.conditional,
            HONEST: odds_of(town[1]).round(4) / odds_of(town[0]).round(4),
        },
        "marginal": {
            "conditional one": a.conditional,
            "ratio of probabilities": both[1] / both[0],
            TURNED: 1 / a.marginal,
            HONEST: odds_of(both[1]).round(4) / odds_of(both[0]).round(4),
        },
    }


@of("15", 3)
def interaction(g, a):
    return {
        "slope": {
            "without its interaction": g.b_x,
            "without its main effect": g.b_xd,
            "other main effect": g.b_x + g.b_d + g.b_xd,
        },
        "odds_ratio": usual.odds_ratio(log(a.odds_ratio))
        | {
            "without its interaction": exp(g.b_d),
            "without its main effect": exp(g.views * g.b_xd),
            "coefficient alone": exp(g.b_xd),
            "not multiplied": exp(g.b_d + g.b_xd),
        },
    }


@of("15", 4)
def interaction_test(g, a):
    logits = g.categories - 1
    return {
        "df": usual.factor_dropped(logits, g.levels, logits * 2 * g.levels),
        "statistic": usual.g_squared(a.statistic),
    }


@of("15", 5)
def two_scales(g, a):
    logits = g.alpha + g.b_x * g.hours
    without, tutored = expit(logits), expit(logits + g.b_d)
    return {
        "odds_ratios": {
            "log scale": [g.b_d, g.b_d],
            "ratio of probabilities": tutored / without,
            "odds called": exp(logits + g.b_d),
        },
        "differences": {"difference of logits": [g.b_d, g.b_d], "sign": without - tutored},
    }


@of("15", 6)
def square(g, a):
    return {
        "odds_ratio": usual.odds_ratio(log(a.odds_ratio))
        | {"held fixed": exp(5 * g.b_1), "change squared": exp(5 * g.b_1 + 25 * g.b_2)},
        "turn": {"2 left out": -g.b_1 / g.b_2, "sign": -a.turn},
    }


@of("15", 7)
def blue_bus(g, a):
    return {
        "by_iia": {"keep probabilities": g.car, "a quarter": g.car * 3 / 4},
        "by_twins": {
            "IIA applied": np.array([g.car, g.bus]) / (1 + g.bus),
            "whole of the old": [g.car, g.bus],
            "order": [g.bus / 2, g.car],
        },
    }


@of("15", 8)
def report(g, a):
    return {
        "income": usual.odds_ratio(log(a.income) / g.bands, g.bands),
        "degree": {"log scale": log(a.degree)},
    }


@of("revision-nominal", 1)
def travel(g, a):
    bus, bike = g.bus[2], g.bike[2]
    return {
        "odds_ratio": usual.odds_ratio(g.bike[1], g.km),
        "interval": usual.interval(bus, g.se[2]),
        "z": usual.wald(bike, g.se[5]) | {"another category": bus / g.se[2]},
        "bus_to_bike": usual.odds_ratio(bus - bike)
        | {
            "old baseline": exp(bus),
            "added": exp(bus + bike),
            HONEST: round(exp(bus), 4) / round(exp(bike), 4),
        },
    }


@of("revision-nominal", 2)
def lizards(g, a):
    return {
        "logits": {"intercept left out": g.slopes * g.length},
        "probabilities": usual.softmax(a.logits),
        "predicted": {"baseline overlooked": ["plants", "eggs"][a.logits.argmax()]},
        "expected": {
            "another category": g.n * a.probabilities[1],
            HONEST: g.n * a.probabilities[2].round(4),
        },
        "tie": {"sign": -a.tie, "another category": -g.intercepts[1] / g.slopes[1]},
    }


@of("revision-nominal", 3)
def subjects(g, a):
    logits, (empty, _, largest) = g.subjects - 1, g.deviances
    return {
        "parameters": {
            "K logits": g.subjects * (1 + g.schools),
            "intercepts not": logits * g.schools,
            "factor counted as one": logits * 3,
            "every level": logits * (2 + g.schools),
            "one logit": 1 + g.schools,
        },
        "aic": {"halved": largest + a.parameters, "subtracted": largest - 2 * a.parameters},
        "statistic": usual.g_squared(a.statistic) | {"another pair": empty - largest},
        "df": usual.factor_dropped(logits, g.schools, a.parameters),
        "critical": usual.critical_value(a.df),
    }


@of("revision-nominal", 4)
def drinks(g, a):
    day, night = g.counts
    expected = np.outer(g.counts.sum(axis=1), g.counts.sum(axis=0)) / g.counts.sum()
    terms = g.counts * log(g.counts / expected)
    return {
        "intercepts": usual.against_first(day) | {"other group": log(night[1:] / night[0])},
        "slope": usual.logged(exp(a.slope))
        | {
            "intercept": log(night[2] / night[0]),
            "another category": log(night[1] / night[0]) - log(day[1] / day[0]),
        },
        "se": {"variance for": a.se**2, "every count": sqrt((1 / g.counts).sum())},
        "expected": {"other group": expected[0], "same probability": [night.mean()] * 3},
        "statistic": {
            "2 lost": terms.sum(),
            "base 10": 2 * terms.sum() / log(10),
            "confused": ((g.counts - expected) ** 2 / expected).sum(),
            "one row": 2 * terms[1].sum(),
            HONEST: 2 * terms.round(4).sum(),
        },
    }


@of("revision-nominal", 5)
def news(g, a):
    _, age, rural, both = g.web
    decades = (g.years - 40) / 10
    return {
        "per_decade": usual.odds_ratio(age + both)
        | {
            "without its interaction": exp(age),
            "without its main effect": exp(both),
            "other main effect": exp(age + rural + both),
            "years for decades": exp(10 * (age + both)),
        },
        "rural_ratio": usual.odds_ratio(rural + decades * both)
        | {
            "without its interaction": exp(rural),
            "without its main effect": exp(decades * both),
            "coefficient alone": exp(both),
            "not multiplied": exp(rural + both),
        },
        "df": usual.dropped(2, 1, 8),
    }
