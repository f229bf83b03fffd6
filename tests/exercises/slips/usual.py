"""The slips that a calculation invites, whichever question it is in."""

import numpy as np
from numpy import exp, log, log10
from scipy.special import chdtrc, chdtri, expit, ndtr

SLIPS = {}
HONEST = "honest"
TURNED = "upside down|wrong way round|other convention"
ENDS = np.array([-1, 1])


def of(name, *numbers):
    """Mark a function as the slips of these questions of a set."""

    def keep(slips):
        SLIPS.update({(name, number): slips for number in numbers})
        return slips

    return keep


def logged(odds):
    return {"base 10": log10(odds), "odds for a logit": odds, TURNED: -log(odds)}


def against_first(counts):
    shares = counts / counts.sum()
    return logged(counts[1:] / counts[0]) | {
        "against the rest": log(shares / (1 - shares))[1:],
        "log of a probability": log(shares[1:]),
    }


def from_logit(logit):
    return {"odds taken": exp(logit), "opposite event|> j": expit(-logit)}


def softmax(logits):
    odds = exp(logits)
    return {
        "1 left out: and the baseline given none": np.r_[0, odds / odds.sum()],
        "1 left out: but kept on top": np.r_[1, odds] / odds.sum(),
        "own sigmoid": np.r_[1 - expit(logits).sum(), expit(logits)],
        "odds taken": np.r_[1, odds],
        HONEST: lambda places: np.r_[1, odds.round(places)] / (1 + odds.round(places).sum()),
    }


def odds_ratio(slope, step=1):
    slips = {"log scale": step * slope, TURNED: exp(-step * slope)}
    if step != 1:
        slips |= {"one unit": exp(slope), "scaled": step * exp(slope)}
    return slips


def interval(estimate, se, step=1):
    """For the odds ratio of a step, from one unit's estimate and standard error."""
    centre, reach = step * estimate, step * se * ENDS
    slips = {
        "log scale": centre + 1.96 * reach,
        "one standard error": exp(centre + reach),
        "90%": exp(centre + 1.645 * reach),
        "after exponentiating": exp(centre) + 1.96 * reach,
        f"{HONEST}: the exact quantile": exp(centre + 1.959964 * reach),
    }
    if step != 1:
        slips["one unit"] = exp(estimate + 1.96 * se * ENDS)
        slips["not multiplied by the step"] = exp(centre + 1.96 * se * ENDS)
    return slips


def interval_around(ratio, ends, step=1):
    """The same, where the student reads the standard error from a fit of their own."""
    return interval(log(ratio) / step, log(ends[1] / ends[0]) / 3.92 / step, step)


def wald(estimate, se):
    return {"upside down": se / estimate, "variance": estimate / se**2, "sign": -estimate / se}


def normal_tails(z):
    tail = ndtr(-abs(z))
    return {"one tail": tail, "between": 1 - 2 * tail, "wrong tail": 1 - tail}


def g_squared(statistic):
    return {"2 lost": statistic / 2, "doubled": 2 * statistic, "wrong way": -statistic}


def chi_squared_tail(statistic, df):
    p, step = chdtrc(df, statistic), 1e-5
    return {
        "wrong tail": 1 - p,
        "swapped|wrong tail: whose advice covers both": chdtrc(statistic, df),
        "doubled": 2 * p,
        "density": (chdtrc(df, statistic - step) - chdtrc(df, statistic + step)) / (2 * step),
    }


def dropped(logits, columns, full):
    """The df of dropping so many columns from every logit of a model with `full` parameters."""
    return {
        "one logit|predictors counted": columns,
        "K logits": (logits + 1) * columns,
        "full model": full,
        "smaller model": full - logits * columns,
    }


def factor_dropped(logits, levels, full):
    return dropped(logits, levels - 1, full) | {
        "factor counted as one": logits,
        "every level": logits * levels,
        "levels counted": levels,
        "predictors counted: the factor": 1,
    }


def steps(cumulative):
    return np.diff(np.r_[0, cumulative, 1])


def cumulative(cutpoints, xb):
    return {
        "other convention": expit(cutpoints + xb),
        "> j": expit(xb - cutpoints),
        "odds taken": exp(cutpoints - xb),
        "logit given": cutpoints - xb,
    }


def critical_value(df):
    return {"wrong tail": chdtri(df, 0.95), "halved": chdtri(df, 0.025)}
