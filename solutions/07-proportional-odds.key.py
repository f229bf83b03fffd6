"""The numbers, answers and feedback for 07-proportional-odds.ipynb."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit, ndtr

import coursekit as ck
from coursekit.exercises import Choice, Function, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.cumulative import (
    CUMULATIVE_FOR_CATEGORY,
    OTHER_CONVENTION,
    UPPER_TAIL,
)
from coursekit.exercises.mistakes.likelihood import NULL_PROVED, SWAPPED_TAIL
from coursekit.exercises.mistakes.logits import (
    DIVISION_REVERSED,
    NOT_EXPONENTIATED,
    ODDS_FOR_PROBABILITY,
    ODDS_UPSIDE_DOWN,
    OTHER_GROUP,
    PROBABILITY_MULTIPLIED,
    RATIO_FROM_ONE,
)
from coursekit.exercises.mistakes.models import REJECTED_SO_USELESS
from coursekit.exercises.mistakes.ordinal import SPLIT_RATIO_SLIPS, freed_df_slips, odds_above
from coursekit.exercises.questions.precision import sharpened

heart = ck.data.heart()
# Each has one column in the design.
SIMPLE_TERMS = ["age", "ca", "chol", "exang", "oldpeak", "sex", "thalachh", "trtbps"]
TURNED_OVER = ODDS_UPSIDE_DOWN.saying(
    "That points the other way. With αⱼ − xβ, a positive slope raises the odds of being above a "
    "split, and lowers the odds of being at or below it."
)


@cache
def fitted(formula):
    return ck.ordinal(formula, heart)


def with_terms(terms):
    return fitted("output ~ " + " + ".join(terms))


@question("Interpret a slope")
def interpret_a_slope(draw):
    fit = with_terms(["oldpeak", draw.choice(["age", "ca", "exang", "sex"])])
    slope, change = round(fit.coef["oldpeak"], 3), draw.number(1.2, 2.2, places=1)
    ratio = np.exp(change * slope)
    return Problem(
        given={"slope": slope, "change": change},
        shown=[
            f"In `{fit.formula}`, the slope of oldpeak is {listed(slope)}. One patient's oldpeak "
            f"is {change:g} higher than another's, and they are otherwise alike."
        ],
        parts=[
            calc.odds_ratio(
                "above",
                "The odds ratio for Y > 2, the first patient against the second.",
                slope,
                change,
                places=2,
                mistakes={TURNED_OVER: 1 / ratio},
            ),
            Number(
                "none",
                "Their odds ratio for the lowest severity, Y = 0.",
                lambda above: 1 / above,
                between=(0, np.inf),
                mistakes={TURNED_OVER: ratio, RATIO_FROM_ONE: lambda above: 1 - above},
            ),
            Choice(
                "meaning",
                "What does exp(β) multiply, for each extra unit of oldpeak?",
                "The odds of being above a split, whichever split you choose.",
                wrong={
                    "The probability of being above a split, whichever split you choose.": (
                        PROBABILITY_MULTIPLIED.saying(
                            "It multiplies odds. A probability near 1 has no room to be multiplied."
                        )
                    ),
                    "The odds of each severity against the one just below it.": "That is another "
                    "model, with adjacent-category logits. Ours splits all five into two groups.",
                    "The odds of each severity against severity 0.": "Those are baseline logits, "
                    "where each severity would have a slope of its own.",
                },
            ),
        ],
        hints=[
            "logit P(Y > j) = xβ − αⱼ. Subtract one patient's logit from the other's.",
            "Y = 0 is the lower side of the first split. Its odds are those of Y > 0, upside down.",
        ],
        working=[
            f"At every split, the odds of being above it are multiplied by exp({change:g} × "
            f"{listed(slope)}) = {listed(ratio, 2)}.",
            f"Y = 0 means not being above the first split, so its odds ratio is 1 / "
            f"{listed(ratio, 2)} = {listed(1 / ratio)}.",
        ],
    )


@question("One odds ratio, two splits")
@sharpened("middle")
def two_splits(draw):
    slope = round(fitted("output ~ sex + ca").coef["sex[1]"], 3)
    woman = np.array([draw.number(0.35, 0.65), draw.number(0.04, 0.15)])
    ratio, odds = np.exp(slope), woman / (1 - woman)
    man = ratio * odds / (1 + ratio * odds)
    return Problem(
        given={"slope": slope, "woman": woman},
        shown=[
            f"The slope for men is {listed(slope)}. A woman has P(Y > 0) = {woman[0]:.2f} and "
            f"P(Y > 2) = {woman[1]:.2f}."
        ],
        parts=[
            Number(
                "man",
                "P(Y > 0) and P(Y > 2) for a man who is otherwise like her.",
                man,
                marks=2,
                between=(0, 1),
                labels=["Y > 0", "Y > 2"],
                mistakes={
                    PROBABILITY_MULTIPLIED: ratio * woman,
                    ODDS_FOR_PROBABILITY: ratio * odds,
                    TURNED_OVER: odds / (ratio + odds),
                },
            ),
            Number(
                "middle",
                "His probability of severity 1 or 2.",
                lambda man: man[0] - man[1],
                between=(0, 1),
                mistakes={OTHER_GROUP.saying("That is hers. Use his two."): woman[0] - woman[1]},
            ),
        ],
        hints=[
            "Turn each of her probabilities into odds. The same exp(β) multiplies both.",
            "Severity 1 or 2 is above the first split, but not above the other.",
        ],
        working=[
            f"Her odds are {listed(odds)}. Multiplied by exp({listed(slope)}) = {listed(ratio)}, "
            f"they become {listed(ratio * odds)}, or probabilities of {listed(man)}.",
            f"P(Y = 1 or 2) = {summed([man[0], -man[1]])} = {listed(man[0] - man[1])}.",
        ],
    )


@question("Translate a VGAM printout")
@sharpened("healthy")
def translate_vgam(draw):
    fit = with_terms(["ca", "oldpeak"])
    cutpoints, slopes = fit.cutpoints.round(3).to_numpy(), fit.coef.round(3).to_numpy()
    names = [f"(Intercept):{j}" for j in range(1, 5)] + ["ca", "oldpeak"]
    printed = pd.DataFrame({"Estimate": [*cutpoints, *-slopes]}, names)
    x = np.array([draw.integer(0, 2), draw.number(0.3, 2.5, places=1)])
    z = cutpoints[0] - slopes @ x
    return Problem(
        given={"intercepts": cutpoints, "slopes": -slopes, "x": x},
        shown=[printed, f"Your patient has ca = {x[0]:g} and oldpeak = {x[1]:g}."],
        parts=[
            Number(
                "slopes",
                "The two slopes in the convention αⱼ − xβ, which R's `polr` uses.",
                slopes,
                labels=names[4:],
                mistakes={
                    OTHER_CONVENTION.saying(
                        "Those are VGAM's own. Where it adds xβ we subtract it, so the signs flip."
                    ): -slopes
                },
            ),
            Number(
                "cutpoints",
                "The four cutpoints, likewise.",
                cutpoints,
                labels=fit.cutpoints.index.tolist(),
            ),
            Number(
                "healthy",
                "Your patient's probability of severity 0.",
                lambda slopes, cutpoints: expit(cutpoints[0] - slopes @ x),
                between=(0, 1),
                mistakes={
                    OTHER_CONVENTION.saying(
                        "You put one convention's slopes into the other's formula. Add VGAM's "
                        "slopes, or subtract ours."
                    ): expit(cutpoints[0] + slopes @ x),
                    UPPER_TAIL: expit(-z),
                    ODDS_FOR_PROBABILITY: np.exp(z),
                },
            ),
        ],
        hints=[
            "Both describe the same logit P(Y ≤ j). Set αⱼ + x(their β) equal to αⱼ − x(our β).",
            "P(Y = 0) is P(Y ≤ 0), so it needs only the first cutpoint.",
        ],
        working=[
            f"The slopes change sign, to {listed(slopes)}. The cutpoints stay as they are.",
            f"In either convention logit P(Y ≤ 0) = {summed([cutpoints[0], *-slopes], times=x)} = "
            f"{listed(z)}, so P(Y = 0) = {listed(expit(z))}.",
        ],
    )


@question("The p-value that polr leaves out")
@sharpened("interval")
def p_value_from_polr(draw):
    term = draw.choice(["age", "chol", "trtbps"])
    fit = with_terms([term, *sorted(draw.sample(["ca", "exang", "oldpeak", "sex"], 2))])
    slope, se = round(fit.coef[term], 5), round(fit.se[term], 5)
    z = slope / se
    draw.require(0.5 < abs(z) < 2.7)
    table = pd.DataFrame({"Value": [slope], "Std. Error": [se], "t value": [round(z, 3)]}, [term])
    return Problem(
        given={"slope": slope, "se": se},
        shown=[f"This is one line from the fit of `{fit.formula}`.", table],
        parts=[
            calc.normal_p_value("p_value", "The two-sided p-value for this slope.", z),
            calc.odds_ratio_interval(
                "interval",
                f"The 95% Wald interval for the odds ratio of worse disease, per 10 of {term}.",
                np.exp(10 * slope),
                se,
                step=10,
                marks=2,
            ),
            Choice(
                "cutpoint",
                "The cutpoint 3|4 gets a t value too. What hypothesis would that test?",
                "That P(Y ≤ 3) is one half when every predictor is 0.",
                wrong={
                    "That severities 3 and 4 are really one category.": "Categories vanish when "
                    "two cutpoints meet. This t compares one cutpoint with 0.",
                    "That no predictor has an effect at that split.": "Effects are in the slopes. "
                    "A cutpoint is an intercept: the logit at xβ = 0.",
                    "That the odds are proportional at that split.": "The fit assumes that they "
                    "are, so nothing in its own table can test it.",
                },
            ),
        ],
        hints=[
            "The “t value” is Wald's z. Compare it with the standard normal, in both tails.",
            "Build the interval for the slope, multiply both ends by 10, and then take exp.",
        ],
        working=[
            f"z = {listed(z)}, and the two tails together hold p = {listed(2 * ndtr(-abs(z)))}.",
            f"exp(10 × ({listed(slope, 5)} ± 1.96 × {listed(se, 5)})) gives "
            f"{listed(np.exp(10 * (slope + np.array([-1.96, 1.96]) * se)))}.",
            "A cutpoint of 0 means a cumulative probability of one half at xβ = 0, which is seldom "
            "of any interest.",
        ],
    )


@question("Write the check")
def write_the_check(draw):
    def counts(k):
        return [draw.integer(5, 60) for _ in range(k)]

    return Problem(
        parts=[
            Function(
                "split_odds_ratios",
                "At each of the K − 1 splits, the first group's odds of being above it, over the "
                "second group's.",
                lambda first, second: odds_above(first) / odds_above(second),
                marks=3,
                trials=[(counts(k), counts(k)) for k in (3, 5, 2)],
                extremes=[([10, 0, 10], [10**6, 1, 1])],
                mistakes=SPLIT_RATIO_SLIPS,
            )
        ],
        hints=[
            "`np.cumsum(counts)[:-1]` is the number at or below each split.",
            "The number above a split is the group's total, minus the number at or below it.",
        ],
        working=[
            "def split_odds_ratios(first, second):\n"
            "    def odds(counts):\n"
            "        below = np.cumsum(counts)[:-1]\n"
            "        return (counts.sum() - below) / below\n\n"
            "    return odds(first) / odds(second)",
            "If the odds are proportional, these differ only by chance.",
        ],
    )


@question("When the lines cross")
def lines_cross(draw):
    low, gap = draw.number(0.2, 1.2, places=1), draw.number(0.6, 1.4, places=1)
    flat, extra = draw.number(0.4, 0.8, places=1), draw.number(0.3, 0.6, places=1)
    cutpoints, slopes = np.round([low, low + gap], 1), np.round([flat, flat + extra], 1)
    x = int(gap / extra + 1.5)
    gamma = expit(cutpoints - slopes * x)
    draw.require(gamma[0] - gamma[1] > 0.02)
    return Problem(
        given={"cutpoints": cutpoints, "slopes": slopes, "x": x},
        shown=[f"logit P(Y ≤ {j}) = {cutpoints[j]:g} − {slopes[j]:g}x" for j in (0, 1)],
        parts=[
            Number(
                "crossing",
                "The x at which the two lines cross.",
                gap / extra,
                places=2,
                mistakes={DIVISION_REVERSED: extra / gap},
            ),
            Number(
                "pi_1",
                f"What this model gives for P(Y = 1) at x = {x}.",
                gamma[1] - gamma[0],
                mistakes={CUMULATIVE_FOR_CATEGORY: gamma[1]},
            ),
        ],
        hints=[
            "Set the two right-hand sides equal, and solve for x.",
            "P(Y = 1) = P(Y ≤ 1) − P(Y ≤ 0), as always. Report what comes out, however odd.",
        ],
        working=[
            f"The lines start {gap:g} apart, and close by {extra:g} for each unit of x. They meet "
            f"at {gap:g} / {extra:g} = {listed(gap / extra, 2)}.",
            f"At x = {x}, P(Y = 1) = {summed([gamma[1], -gamma[0]])} = "
            f"{listed(gamma[1] - gamma[0])}: a negative probability.",
        ],
    )


@question("Brant's test")
def brants_test(draw):
    terms = sorted(draw.sample(SIMPLE_TERMS, draw.integer(2, 3)))
    fit, df = with_terms(terms), 3 * len(terms)
    statistic = ck.brant(fit).statistic
    draw.require(0.1 < chdtrc(df, statistic) < 0.9)
    return Problem(
        given={"formula": fit.formula},
        shown=[f"Your model is `{fit.formula}`."],
        parts=[
            Number(
                "statistic",
                "Brant's statistic, for all the terms.",
                statistic,
                places=2,
                between=(0, np.inf),
            ),
            Number(
                "df",
                "Its degrees of freedom.",
                df,
                places=0,
                between=(0, np.inf),
                mistakes=freed_df_slips(splits=4, columns=len(terms)),
            ),
            calc.chi_squared_p_value(
                "p_value", "Its p-value.", "statistic", "df", mistakes=SWAPPED_TAIL
            ),
            Choice(
                "conclusion",
                "What do you conclude?",
                "There is no evidence that the slopes differ between the splits.",
                wrong={
                    "The slopes have been shown to be the same at every split.": NULL_PROVED,
                    "There is no evidence that the predictors affect severity.": "The null "
                    "hypothesis is that each predictor's four slopes are equal, not 0.",
                    "There is evidence that the slopes differ between the splits.": "Proportional "
                    "odds is the null hypothesis here, so it is a small p that counts against it.",
                },
            ),
        ],
        hints=[
            "Fit the model with `ck.ordinal`, and give the fit to `ck.brant`.",
            "The result has `.statistic`, `.df` and `.p_value`. Can you account for the df?",
        ],
        working=[
            f"Each of {len(terms)} predictors has a slope at four splits, and the model says that "
            "the four are equal: three differences between neighbours are 0. "
            f"So df = 3 × {len(terms)} = {df}.",
            f"The statistic is {statistic:.2f}, so p = {listed(chdtrc(df, statistic))}. Taken "
            "together, the slopes differ by no more than chance could explain.",
        ],
    )


@question("A rejection in a large sample")
def large_sample(draw):
    n, least = 10_000 * draw.integer(8, 20), draw.number(0.7, 1.1)
    slopes = np.round(least + np.array(draw.sample([0, 0.03, 0.05, 0.08], 4)), 2)
    ends = np.exp([slopes.min(), slopes.max()])
    return Problem(
        given={"slopes": slopes},
        shown=[
            f"With {n:,} patients, Brant's test gives p < 0.001. The slopes for smoking at the "
            f"four splits are {listed(slopes, 2)}."
        ],
        parts=[
            Number(
                "odds_ratios",
                "The smallest and the largest of the four odds ratios.",
                ends,
                places=2,
                between=(0, np.inf),
                labels=["smallest", "largest"],
                mistakes={NOT_EXPONENTIATED: np.log(ends)},
            ),
            Choice(
                "report",
                "What should the report do?",
                "Give one odds ratio, and say how little the four splits differ.",
                marks=2,
                wrong={
                    "Discard the model, because its assumption has been shown to be false.": (
                        REJECTED_SO_USELESS
                    ),
                    "Say that the effect of smoking differs greatly between the splits.": "A tiny "
                    "p says that the differences are real. Their size is in the odds ratios.",
                    "Test a small random sample instead, until the assumption passes.": "That "
                    "throws away the evidence, and leaves the departure exactly as it was.",
                },
            ),
        ],
        hints=[
            "Each split's odds ratio is exp of its slope.",
            "Would a doctor advise a smoker differently, given one of these rather than another?",
        ],
        working=[
            f"The odds ratios run from {listed(ends[0], 2)} to {listed(ends[1], 2)}.",
            "So many patients make even that small difference detectable. One odds ratio is still "
            "a fair summary, and an honest report gives the range beside it.",
        ],
    )
