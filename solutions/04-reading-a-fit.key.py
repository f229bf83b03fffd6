"""The numbers, answers and feedback for 04-reading-a-fit.ipynb."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import ndtr

import coursekit as ck
from coursekit.exercises import Choice, Function, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.likelihood import NULL_PROVED, VARIANCE_FOR_SE
from coursekit.exercises.mistakes.logits import (
    BASELINE_LEFT_OUT,
    BASELINE_MATTERS,
    BASELINE_UNCHANGED,
    COVARIANCE_ADDED,
    COVARIANCE_LEFT_OUT,
    COVARIANCE_ONCE,
    INTERVAL_AFTER_EXP,
    LOGITS_ADDED,
    NINETY_PER_CENT,
    NOT_EXPONENTIATED,
    ONE_AGAINST_REST,
    ONE_STANDARD_ERROR,
    OTHER_CATEGORY,
    PAIR_REVERSED,
    PROBABILITY_MULTIPLIED,
    SEPARATE_SIGMOIDS,
    SLOPE_AS_TREND,
)
from coursekit.exercises.questions.precision import sharpened

glass = ck.data.glass()
FORMULA = "Type ~ Ba + Mg + Al"
BOTH_WAYS = np.array([-1, 1])


@cache
def fitted(formula, baseline=1):
    return ck.multinomial(formula, glass, baseline=baseline)


def a_model(draw):
    """A fit with two predictors, and one of them to ask about."""
    term, other = draw.sample(["Al", "Ca", "K", "Mg", "Na", "Si"], 2)
    fit = fitted("Type ~ " + " + ".join(sorted([term, other])))
    draw.require(not fit.separated)
    return fit, term


def a_slope(draw):
    """One slope and its standard error, as printed, and a sentence that reports them."""
    (fit, term), k = a_model(draw), draw.choice([2, 7])
    slope, se = round(fit.coef.loc[k, term], 3), round(fit.se.loc[k, term], 3)
    report = (
        f"In `{fit.formula}`, the slope of {term} for type {k} against type 1 is {listed(slope)}, "
        f"with a standard error of {listed(se)}."
    )
    return slope, se, report


@question("What a slope multiplies")
@sharpened("odds_ratio")
def what_a_slope_multiplies(draw):
    coef, k = fitted(FORMULA).coef.round(3), draw.choice([2, 7])
    term, change = draw.choice(["Mg", "Al"]), draw.number(0.1, 0.4)
    slope = coef.loc[k, term]
    ratio = np.exp(change * slope)
    return Problem(
        given={"k": k, "slope": slope, "change": change},
        shown=[coef, f"Take type {k}, and a rise of {change:g} in {term}."],
        parts=[
            calc.odds_ratio(
                "odds_ratio", "The odds ratio for that rise.", slope, change, places=2, marks=2
            ),
            Choice(
                "meaning",
                "With the other two predictors held fixed, what does the rise multiply by that?",
                f"The odds of type {k} against type 1.",
                wrong={
                    f"The odds of type {k} against the other two types together.": ONE_AGAINST_REST,
                    f"The probability of type {k}.": PROBABILITY_MULTIPLIED.saying(
                        "It multiplies a ratio of two probabilities. What happens to either one "
                        "depends on where you start, and on the third type."
                    ),
                    f"The logit of type {k} against type 1.": "The rise adds to the logit. It is "
                    "exp of the logit that gets multiplied.",
                },
            ),
        ],
        hints=[
            "Find the slope in your type's row. The rise adds (rise × slope) to that row's logit.",
            "That logit is log(πₖ / π₁). What does adding to it do to πₖ / π₁?",
        ],
        working=[
            f"The logit changes by {change:g} × {listed(slope)} = {listed(change * slope)}.",
            f"So the odds of type {k} against type 1 are multiplied by "
            f"exp({listed(change * slope)}) = {listed(ratio, 2)}.",
        ],
    )


@question("An interval for an odds ratio")
def interval_for_odds_ratio(draw):
    slope, se, report = a_slope(draw)
    ends = slope + BOTH_WAYS * 1.96 * se
    draw.require(ends[1] < 2.5 and slope > -2 and abs(ends).min() > 0.02)
    covers = ends[0] < 0 < ends[1]
    inside = "It includes 1, so these data are compatible with no effect."
    outside = "It misses 1, so there is evidence of an effect."
    return Problem(
        given={"slope": slope, "se": se},
        shown=[report],
        parts=[
            Number(
                "slope_interval",
                "The 95% Wald interval for the slope: lower end, upper end.",
                ends,
                labels=["lower", "upper"],
                mistakes={
                    ONE_STANDARD_ERROR: slope + BOTH_WAYS * se,
                    NINETY_PER_CENT: slope + BOTH_WAYS * 1.645 * se,
                },
            ),
            Number(
                "ratio_interval",
                "The 95% interval for the odds ratio.",
                lambda slope_interval: np.exp(slope_interval),
                places=2,
                between=(0, np.inf),
                labels=["lower", "upper"],
                mistakes={
                    NOT_EXPONENTIATED: ends,
                    INTERVAL_AFTER_EXP: np.exp(slope) + BOTH_WAYS * 1.96 * se,
                    ONE_STANDARD_ERROR: np.exp(slope + BOTH_WAYS * se),
                    NINETY_PER_CENT: np.exp(slope + BOTH_WAYS * 1.645 * se),
                },
            ),
            Choice(
                "reading",
                "What does the odds ratio's interval say about an effect of this predictor?",
                inside if covers else outside,
                wrong={
                    outside if covers else inside: "Look again at where 1 lies. It is inside "
                    "exactly when 0 is inside the slope's interval.",
                    "It misses 0, so there is evidence of an effect.": "An odds ratio is always "
                    "above 0. No effect means a slope of 0, and so an odds ratio of 1.",
                    "It is not symmetric, so it cannot be trusted.": "That is expected. "
                    "It is symmetric on the log scale, and exp stretches the upper half.",
                },
            ),
        ],
        hints=[
            "A 95% Wald interval reaches 1.96 standard errors each way from the estimate.",
            "The odds ratio is exp(β), so take exp of each end.",
        ],
        working=[
            f"{listed(slope)} ± 1.96 × {listed(se)} gives {listed(ends)}.",
            f"Taking exp of each end gives {listed(np.exp(ends), 2)}.",
            inside if covers else outside,
        ],
    )


@question("Wald's test")
@sharpened("z", "p_value")
def wald_test(draw):
    slope, se = draw.number(0.4, 1.6) * draw.choice([-1, 1]), draw.number(0.5, 1.5)
    z = slope / se
    draw.require(0.6 < abs(z) < 1.6)
    p = 2 * ndtr(-abs(z))
    return Problem(
        given={"slope": slope, "se": se},
        shown=[f"The slope is {listed(slope, 2)}, with a standard error of {listed(se, 2)}."],
        parts=[
            calc.wald_z("z", "Wald's statistic.", slope, se, places=2),
            calc.normal_p_value("p_value", "Its two-sided p-value.", "z"),
            Choice(
                "conclusion",
                "What may you conclude?",
                "These data do not show that iron helps to tell type 2 from type 1.",
                wrong={
                    "These data show that iron is no help in telling type 2 from type 1.": (
                        NULL_PROVED
                    ),
                    "These data do not show that iron helps with any of the three types.": "This "
                    "slope is in one logit only. Type 7's slope for iron might be far from 0.",
                    "These data show that iron helps to tell type 2 from type 1.": "That needs a "
                    "small p. A z of this size is common when the true slope is 0.",
                },
            ),
        ],
        hints=[
            "z is the number of standard errors between the estimate and 0, with its sign.",
            "`norm.sf(abs(z))` is the area in one tail of the standard normal.",
        ],
        working=[
            f"z = {listed(slope, 2)} / {listed(se, 2)} = {listed(z, 2)}.",
            f"Each tail beyond ±{listed(abs(z), 2)} holds {listed(p / 2)}, so p = {listed(p)}.",
            "That is no evidence of an effect, but nor is it evidence of none: the 95% interval "
            f"has the ends {listed(slope + BOTH_WAYS * 1.96 * se, 2)}.",
        ],
    )


@question("Change the baseline by hand")
def change_the_baseline(draw):
    (fit, _), (new, other) = a_model(draw), draw.sample([2, 7], 2)
    coef = fit.coef.round(3)
    labels, difference = coef.columns.tolist(), coef.loc[other] - coef.loc[new]
    return Problem(
        given={"coef": coef, "new": new},
        shown=[coef, f"Make type {new} the baseline."],
        parts=[
            Number(
                "type_1",
                f"The three coefficients for type 1 against type {new}.",
                -coef.loc[new],
                labels=labels,
                mistakes={PAIR_REVERSED: coef.loc[new], OTHER_CATEGORY: -coef.loc[other]},
            ),
            Number(
                "other_type",
                f"The three coefficients for type {other} against type {new}.",
                lambda type_1: coef.loc[other].to_numpy() + type_1,
                labels=labels,
                mistakes={
                    PAIR_REVERSED: -difference,
                    BASELINE_UNCHANGED: coef.loc[other],
                    LOGITS_ADDED: coef.sum(),
                },
            ),
            Choice(
                "changes",
                "What else changes with the baseline?",
                "The standard errors in the table.",
                wrong={
                    "The fitted probabilities.": BASELINE_MATTERS,
                    "The log-likelihood.": BASELINE_MATTERS.saying(
                        "The likelihood depends only on the probabilities, and every baseline "
                        "gives the same ones. The largest class fits no better than another."
                    ),
                    "The number of parameters.": "There are still two logits, each with the same "
                    "three terms.",
                },
            ),
        ],
        hints=[
            "Write in the old baseline's row, which is all zeros.",
            "log(πa / πb) = log(πa / π₁) − log(πb / π₁). So subtract the new baseline's row from "
            "each.",
        ],
        working=[
            f"Subtract type {new}'s row from the other two. Type 1's zeros become "
            f"{listed(-coef.loc[new])}.",
            f"Type {other}'s row becomes {listed(difference)}.",
            "The table now holds other comparisons, with other standard errors. It is the same "
            "model, with the same probabilities.",
        ],
    )


@question("The standard error of a pair")
@sharpened("se")
def se_of_a_pair(draw):
    fit, term = a_model(draw)
    keys = [(2, term), (7, term)]
    slopes, block = fit.coef[term].round(3).to_numpy(), fit.covariance.loc[keys, keys].round(4)
    (v2, c), (_, v7) = block.to_numpy()
    variance = v2 + v7 - 2 * c
    table = pd.DataFrame({"slope": slopes, "variance": [v2, v7]}, pd.Index([2, 7], name="type"))
    return Problem(
        given={"slopes": slopes, "variances": [v2, v7], "covariance": c},
        shown=[
            f"These are the slopes of {term} in `{fit.formula}`, against type 1.",
            table,
            f"The covariance of the two estimates is {listed(c, 4)}.",
        ],
        parts=[
            Number(
                "slope",
                f"The slope of {term} in log(π₇ / π₂).",
                slopes[1] - slopes[0],
                mistakes={
                    PAIR_REVERSED: slopes[0] - slopes[1],
                    LOGITS_ADDED: slopes.sum(),
                    BASELINE_UNCHANGED: slopes[1],
                },
            ),
            Number(
                "se",
                "Its standard error.",
                np.sqrt(variance),
                marks=2,
                between=(0, np.inf),
                mistakes={
                    COVARIANCE_LEFT_OUT: np.sqrt(v2 + v7),
                    VARIANCE_FOR_SE: variance,
                    COVARIANCE_ADDED: np.sqrt(v2 + v7 + 2 * c),
                    COVARIANCE_ONCE: np.sqrt(v2 + v7 - c),
                },
            ),
        ],
        hints=[
            "Type 1 cancels when you subtract one baseline logit from the other.",
            "Var(A − B) = Var(A) + Var(B) − 2 Cov(A, B).",
        ],
        working=[
            f"The slope is {summed([slopes[1], -slopes[0]])} = {listed(slopes[1] - slopes[0])}.",
            f"Its variance is {summed([v7, v2, -2 * c], 4)} = {listed(variance, 4)}, where the "
            f"last term is −2 Cov. The square root is {listed(np.sqrt(variance))}.",
        ],
    )


@question("Write the change of baseline")
def write_rebase(draw):
    return Problem(
        parts=[
            Function(
                "rebase",
                "All K logits, in their old order, against the category at position `new`.",
                lambda logits, new: np.r_[0, logits] - np.r_[0, logits][new],
                marks=3,
                trials=[
                    (draw.numbers(count, -3, 3, places=1), new)
                    for count, new in [(2, 1), (2, 2), (4, 3), (3, 0)]
                ],
                extremes=[([1000.0, -1000.0], 2)],
                mistakes={
                    PAIR_REVERSED: lambda logits, new: np.r_[0, logits][new] - np.r_[0, logits],
                    BASELINE_UNCHANGED: lambda logits, new: np.r_[0, logits],
                },
            )
        ],
        hints=[
            "Put the old baseline's 0 in front first, so that `new` points at the right logit.",
            "You need no exp and no probabilities: one subtraction does it.",
        ],
        working=[
            "def rebase(logits, new):\n"
            "    every = np.append(0, logits)\n"
            "    return every - every[new]",
            "The new baseline's own logit comes out as 0, as it must.",
        ],
    )


@question("A positive slope, and a falling probability")
@sharpened("pi_2")
def falling_probability(draw):
    coef, mg = fitted(FORMULA).coef.round(3), draw.number(0.5, 2.5, places=1)
    low = draw.number(1.6, 2, places=1)
    al = np.array([low, round(low + draw.number(0.4, 0.8, places=1), 1)])
    rows = np.array([[1, 0, mg, value] for value in al])
    logits = rows @ coef.to_numpy().T
    shares = ck.softmax_from_logits(logits)
    draw.require(shares[1, 1] < shares[0, 1] - 0.05)
    return Problem(
        given={"coef": coef, "mg": mg, "al": al},
        shown=[coef, f"Both fragments have Ba = 0 and Mg = {mg:g}. Their Al is {listed(al, 1)}."],
        parts=[
            Number(
                "pi_2",
                "π₂ for the first fragment, and for the second.",
                shares[:, 1],
                marks=2,
                between=(0, 1),
                labels=["first", "second"],
                mistakes={
                    SEPARATE_SIGMOIDS: 1 / (1 + np.exp(-logits[:, 0])),
                    BASELINE_LEFT_OUT: shares[:, 1] / (1 - shares[:, 0]),
                    OTHER_CATEGORY: shares[:, 2],
                },
            ),
            Choice(
                "reason",
                "Type 2's slope for Al is positive. How can π₂ fall as Al rises?",
                "Type 2 gains on type 1, but type 7 gains faster still.",
                wrong={
                    "It cannot: the fall must be an error of rounding.": SLOPE_AS_TREND,
                    "Type 1 gains on type 2 once Al is high enough.": "The logit is a straight "
                    "line, so π₂ / π₁ rises with Al everywhere. Look at the third probability.",
                    "Mg's negative slope outweighs Al's positive one.": "Mg is the same in both "
                    "fragments, so it plays no part in the change.",
                },
            ),
        ],
        hints=[
            "For each fragment, work out both logits, and then all three probabilities.",
            "Compare the two slopes of Al. Whose probability tends to 1 as Al grows?",
        ],
        working=[
            *(
                f"At Al = {value:g} the logits are {listed(eta)}, so π₁, π₂, π₇ = {listed(pi)}."
                for value, eta, pi in zip(al, logits, shares, strict=True)
            ),
            f"π₂ / π₁ rose from {listed(np.exp(logits[0, 0]), 1)} to "
            f"{listed(np.exp(logits[1, 0]), 1)}, as the slope says. But π₇ rose faster, so π₁ and "
            "π₂ both fell.",
        ],
    )


@question("A comparison that the table does not show")
def hidden_comparison(draw):
    (fit, term), (top, bottom) = a_model(draw), draw.sample([2, 7], 2)
    refit = fitted(fit.formula, bottom)
    slope, se = refit.coef.loc[top, term], refit.se.loc[top, term]
    ends = slope + BOTH_WAYS * 1.96 * se
    draw.require(ends[1] < 3 and slope > -2)
    return Problem(
        given={"formula": fit.formula, "term": term, "top": top, "bottom": bottom},
        shown=[
            f"Your model is `{fit.formula}`. Compare type {top} with type {bottom}, for a rise of "
            f"1 in {term}."
        ],
        parts=[
            calc.odds_ratio(
                "odds_ratio",
                f"The odds ratio for type {top} against type {bottom}.",
                slope,
                places=2,
                mistakes={BASELINE_UNCHANGED: np.exp(fit.coef.loc[top, term])},
            ),
            calc.odds_ratio_interval(
                "interval", "Its 95% Wald interval.", "odds_ratio", se, places=2, marks=2
            ),
        ],
        hints=[
            "Make the type that you compare against the baseline: `baseline=q8.bottom`.",
            "`fit.odds_ratios()` has a row for each category and term.",
        ],
        working=[
            f"With type {bottom} as baseline, type {top}'s slope for {term} is {listed(slope)}, "
            f"with a standard error of {listed(se)}.",
            f"The odds ratio is exp({listed(slope)}) = {listed(np.exp(slope), 2)}. The slope's "
            f"interval is {listed(ends)}, and exp of its ends gives {listed(np.exp(ends), 2)}.",
        ],
    )
