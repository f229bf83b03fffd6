"""The numbers, answers and feedback for 14-beyond-proportional-odds.ipynb."""

import numpy as np
import pandas as pd
from scipy.special import chdtri, expit, ndtr

from coursekit.exercises import Choice, Function, Number, Problem, listed, question
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.cumulative import (
    CUMULATIVE_FOR_CATEGORY,
    OTHER_CONVENTION,
    UPPER_TAIL,
)
from coursekit.exercises.mistakes.likelihood import NULL_PROVED, exceeds_critical
from coursekit.exercises.mistakes.logits import (
    LOG_BASE_TEN,
    LOG_FOR_LOGIT,
    LOG_NOT_TAKEN,
    ODDS_UPSIDE_DOWN,
    OTHER_EVENT,
    PROBABILITY_MULTIPLIED,
)
from coursekit.exercises.mistakes.ordinal import (
    AS_ADJACENT,
    AS_CONTINUATION,
    AS_CUMULATIVE,
    SLOPE_AS_ODDS_RATIO,
    SPLIT_RATIO_SLIPS,
    STAGE_SLIPS,
    STEP_SLIPS,
    WRONG_LINK,
    XB_ADDED,
    above,
    cloglog_slips,
    end_to_end_slips,
    freed_df_slips,
    from_hazards,
    from_steps,
    hazard_slips,
    odds_above,
)
from coursekit.exercises.questions.precision import sharpened


@question("Undo the link")
@sharpened("middle")
def undo_the_link(draw):
    cutpoints = np.array([draw.number(-0.5, 0.2, places=1), draw.number(0.9, 1.5, places=1)])
    xb = draw.number(0.4, 0.9, places=1)
    z = cutpoints - xb
    gamma = 1 - np.exp(-np.exp(z))
    return Problem(
        given={"cutpoints": cutpoints, "xb": xb},
        shown=[f"The two cutpoints are {listed(cutpoints, 1)}. Your case has xβ = {xb:g}."],
        parts=[
            Number(
                "probit",
                "P(Y = 0), if the link is the probit.",
                ndtr(z[0]),
                between=(0, 1),
                mistakes={
                    WRONG_LINK: expit(z[0]),
                    OTHER_CONVENTION: ndtr(cutpoints[0] + xb),
                    UPPER_TAIL: ndtr(-z[0]),
                },
            ),
            Number(
                "gamma",
                "P(Y ≤ 0) and P(Y ≤ 1), if the link is the cloglog.",
                gamma,
                between=(0, 1),
                labels=[0, 1],
                mistakes=cloglog_slips(cutpoints, xb),
            ),
            Number(
                "middle",
                "P(Y = 1), if the link is the cloglog.",
                lambda gamma: gamma[1] - gamma[0],
                between=(0, 1),
                mistakes={CUMULATIVE_FOR_CATEGORY: lambda gamma: gamma[1]},
            ),
        ],
        hints=[
            "With any link, P(Y ≤ j) = F(αⱼ − xβ), where F is the inverse of the link.",
            "For the probit, F is Φ. For the cloglog, F(z) = 1 − exp(−exp(z)).",
        ],
        working=[
            f"The values of αⱼ − xβ are {listed(z, 1)}. With the probit, P(Y = 0) = "
            f"Φ({listed(z[0], 1)}) = {listed(ndtr(z[0]))}.",
            f"With the cloglog, exp(z) is {listed(np.exp(z))}, so 1 − exp(−exp(z)) is "
            f"{listed(gamma)}. The difference is P(Y = 1) = {listed(gamma[1] - gamma[0])}.",
        ],
    )


@question("Read a slope under another link")
@sharpened("treated")
def read_a_slope(draw):
    slope, control = draw.number(0.4, 0.9), draw.number(0.2, 0.55)
    power, ratio = np.exp(-slope), np.exp(slope)
    return Problem(
        given={"slope": slope, "control": control},
        shown=[
            f"In the cloglog model, the slope for the drug is {slope:.2f}. Without the drug, "
            f"P(Y > 1) = {control:.2f}."
        ],
        parts=[
            Number(
                "treated",
                "P(Y > 1) with the drug.",
                control**power,
                marks=2,
                between=(0, 1),
                mistakes={
                    SLOPE_AS_ODDS_RATIO: ratio * control / (1 - control + ratio * control),
                    OTHER_CONVENTION.saying(
                        "That lowers the probability. We subtract xβ, so the power is exp(−β)."
                    ): control**ratio,
                    PROBABILITY_MULTIPLIED.saying(
                        "exp(β) does not multiply a probability. Here it gives a power."
                    ): ratio * control,
                    OTHER_EVENT.saying("That is P(Y ≤ 1)."): 1 - control**power,
                },
            ),
            Choice(
                "units",
                "The same data give a probit slope that is about 0.6 of the logit slope. Why?",
                "Normal noise is narrower, so the latent variable has other units.",
                wrong={
                    "The probit model finds a weaker effect of the drug.": "Compare the two "
                    "models' probabilities. They can be almost equal while the slopes differ.",
                    "The probit model fits the data less well.": "The size of a slope says "
                    "nothing about the fit. For that, compare the AICs.",
                    "The probit model estimates a smaller odds ratio.": SLOPE_AS_ODDS_RATIO,
                },
            ),
            Choice(
                "link",
                "In a generalised linear model, what does the link function transform?",
                "The mean of the outcome, which here is a probability.",
                wrong={
                    "Each observed value of the outcome.": "The data stay as they are. The "
                    "logit of an observed 0 or 1 would be infinite.",
                    "Each predictor, before it is multiplied by its slope.": "You may transform "
                    "a predictor, as in log(years), but that is part of the linear predictor.",
                },
            ),
        ],
        hints=[
            "With this link, P(Y > j) = exp(−exp(αⱼ − xβ)). Write it for x = 0 and for x = 1.",
            "One more unit of x raises P(Y > j) to the power exp(−β).",
        ],
        working=[
            f"The power is exp(−{slope:.2f}) = {listed(power)}, and {control:.2f} to that power "
            f"is {listed(control**power)}. The slope is positive, so the probability rises.",
            "Logistic noise has a standard deviation of 1.81, and standard normal noise has 1. So "
            "the same effect is a smaller number on the probit scale.",
            "The link joins the outcome's mean to the linear predictor.",
        ],
    )


@question("Three logits from one row of counts")
@sharpened("continuation")
def three_logits(draw):
    counts = np.array([draw.integer(12, 70) for _ in range(5)])
    j = draw.integer(1, 2)
    sides = {
        "cumulative": (counts[: j + 1].sum(), above(counts)[j]),
        "adjacent": (counts[j], counts[j + 1]),
        "continuation": (counts[j], above(counts)[j]),
    }
    odds = {kind: top / bottom for kind, (top, bottom) in sides.items()}
    confused = dict(zip(sides, [AS_CUMULATIVE, AS_ADJACENT, AS_CONTINUATION], strict=True))

    def part(kind, name):
        slips = {confused[other]: np.log(odds[other]) for other in odds if other != kind}
        slips[LOG_FOR_LOGIT] = np.log(odds[kind] / (1 + odds[kind]))
        return calc.log_odds(kind, f"The {name} logit for j = {j}.", odds[kind], mistakes=slips)

    return Problem(
        given={"counts": counts, "j": j},
        shown=[pd.DataFrame([counts], ["patients"], [f"Y = {k}" for k in range(5)])],
        parts=[
            part("cumulative", "cumulative"),
            part("adjacent", "adjacent-category"),
            part("continuation", "continuation-ratio"),
        ],
        hints=[
            "Each is the log of one count over another. The total cancels.",
            "Up to j against the rest; j against j + 1; and j against everything above it.",
        ],
        working=[
            f"The {kind} logit is log({top} / {bottom}) = {listed(np.log(top / bottom))}."
            for kind, (top, bottom) in sides.items()
        ],
    )


@question("Probabilities from adjacent-category logits")
def adjacent_probabilities(draw):
    alpha = draw.numbers(3, 0.3, 1.8, places=1)
    slope, x = draw.number(0.3, 0.6), draw.integer(2, 3)
    eta = alpha - slope * x
    steps, ratios = np.exp(-eta), np.exp(-np.cumsum(eta))
    slips = {mistake: slip(steps) for mistake, slip in STEP_SLIPS.items()}
    return Problem(
        given={"alpha": alpha, "slope": slope, "x": x},
        shown=[
            f"α₀, α₁ and α₂ are {listed(alpha, 1)}, and β = {slope:.2f}. Your case has x = {x}."
        ],
        parts=[
            Number(
                "pi",
                "The four probabilities, lowest category first.",
                from_steps(steps),
                marks=2,
                between=(0, 1),
                labels=[0, 1, 2, 3],
                mistakes=slips | {XB_ADDED: from_steps(np.exp(-alpha - slope * x))},
            ),
            calc.odds_ratio(
                "ends",
                "The odds ratio of category 3 against category 0, for one more unit of x.",
                3 * slope,
                places=2,
                mistakes=end_to_end_slips(slope, steps=3),
            ),
        ],
        hints=[
            "Find the three logits ηⱼ. Then each category is exp(−ηⱼ) times the one below it.",
            "Write all four as multiples of π₀, and divide by their sum.",
        ],
        working=[
            f"The logits are {listed(eta, 2)}, so the three steps multiply by {listed(steps)}.",
            f"As multiples of π₀, the categories are 1, {listed(ratios)}. Dividing by their sum, "
            f"{listed(1 + ratios.sum())}, gives {listed(from_steps(steps))}.",
            f"Each of three steps gains a factor exp(β), so the odds ratio is exp(3 × "
            f"{slope:.2f}) = {listed(np.exp(3 * slope), 2)}.",
        ],
    )


@question("Probabilities from continuation-ratio logits")
def continuation_probabilities(draw):
    alpha = draw.numbers(3, -0.6, 1.2, places=1)
    slope, x = draw.number(0.3, 0.6), draw.integer(1, 3)
    eta = alpha - slope * x
    h = expit(eta)
    return Problem(
        given={"alpha": alpha, "slope": slope, "x": x},
        shown=[
            f"α₀, α₁ and α₂ are {listed(alpha, 1)}, and β = {slope:.2f}. Your applicant has "
            f"x = {x}."
        ],
        parts=[
            Number(
                "hazards",
                "The three hazards, P(Y = j | Y ≥ j).",
                h,
                between=(0, 1),
                labels=[0, 1, 2],
                mistakes=hazard_slips(alpha, slope * x),
            ),
            Number(
                "pi",
                "The four probabilities, lowest category first.",
                from_hazards,
                marks=2,
                between=(0, 1),
                labels=[0, 1, 2, 3],
                mistakes=STAGE_SLIPS,
            ),
            Choice(
                "meaning",
                "What does exp(β) multiply, for each extra year of experience?",
                "The odds of passing a round, among those who reached it.",
                wrong={
                    "The odds of passing a round, among all the applicants.": AS_CUMULATIVE,
                    "The odds of leaving in the next round, against leaving in this one.": (
                        AS_ADJACENT
                    ),
                    "The odds of leaving in a round, among those who reached it.": (
                        OTHER_CONVENTION.saying(
                            "xβ is subtracted from the logit of stopping, so exp(β) divides those "
                            "odds."
                        )
                    ),
                },
            ),
        ],
        hints=[
            "Each hazard is the sigmoid of αⱼ − xβ.",
            "To end at j, go on at every earlier round and then stop. Multiply along that path.",
        ],
        working=[
            f"The logits are {listed(eta, 2)}, and their sigmoids are {listed(h)}.",
            f"The probabilities of reaching 0, 1, 2 and 3 are {listed(np.cumprod([1, *(1 - h)]))}."
            f" Multiply each by its hazard, which is 1 for the last: {listed(from_hazards(h))}.",
        ],
    )


@question("Write the continuation-ratio logits")
def write_the_logits(draw):
    def counts(k):
        return [draw.integer(5, 60) for _ in range(k)]

    return Problem(
        parts=[
            Function(
                "continuation_logits",
                "The K − 1 values of logit P(Y = j | Y ≥ j), from the K counts.",
                lambda counts: np.log(counts[:-1] / above(counts)),
                marks=3,
                trials=[(counts(k),) for k in (3, 5, 2)],
                extremes=[([10**6, 1, 1],), ([4, 6, 5, 1],)],
                mistakes={
                    AS_CUMULATIVE: lambda n: np.log(np.cumsum(n)[:-1] / above(n)),
                    AS_ADJACENT: lambda n: np.log(n[:-1] / n[1:]),
                    LOG_FOR_LOGIT.saying(
                        "That is the log of the hazard. For its odds, leave category j out of the "
                        "denominator."
                    ): lambda n: np.log(n[:-1] / (n[:-1] + above(n))),
                    LOG_NOT_TAKEN: lambda n: n[:-1] / above(n),
                    LOG_BASE_TEN: lambda n: np.log10(n[:-1] / above(n)),
                    ODDS_UPSIDE_DOWN: lambda n: np.log(above(n) / n[:-1]),
                },
            )
        ],
        hints=[
            "Among those who reached j, compare how many stopped with how many went on.",
            "The number who went on is the total, less `np.cumsum(counts)`.",
        ],
        working=[
            "def continuation_logits(counts):\n"
            "    went_on = counts.sum() - np.cumsum(counts)\n"
            "    return np.log(counts[:-1] / went_on[:-1])",
            "Nobody goes on from the last category, so it has no logit.",
        ],
    )


@question("Free a slope, and test it")
@sharpened("statistic")
def free_a_slope(draw):
    categories, levels = draw.integer(4, 6), draw.integer(3, 4)
    df = (categories - 2) * (levels - 1)
    critical = chdtri(df, 0.05)
    free = draw.number(900, 1500, places=1)
    statistic = round(critical * draw.choice([0.6, 1.4]) + draw.number(-1, 1, places=1), 1)
    shared = round(free + statistic, 1)
    decision = "reject" if statistic > critical else "keep"
    dfs = [2, 3, 4, 6, 8, 9, 10, 12, 15]
    return Problem(
        given={"categories": categories, "levels": levels, "shared": shared, "free": free},
        shown=[
            f"The outcome has {categories} categories, and `clinic` has {levels} levels. The "
            f"deviance is {shared:.1f} with proportional odds, and {free:.1f} when `clinic` is "
            "free. These are the 5% critical values of χ², by df.",
            pd.DataFrame([chdtri(dfs, 0.05).round(2)], ["critical value"], dfs),
        ],
        parts=[
            calc.likelihood_ratio(
                "statistic",
                "The likelihood-ratio statistic, G².",
                shared,
                free,
                places=1,
                within=0.06,
            ),
            Number(
                "df",
                "Its degrees of freedom.",
                df,
                places=0,
                between=(0, np.inf),
                mistakes=freed_df_slips(categories - 1, levels - 1, factor=True),
            ),
            calc.decision_if(
                "decision",
                'At the 5% level, do you "reject" or "keep" proportional odds for `clinic`?',
                exceeds_critical,
                "statistic",
                "df",
                null=["proportional odds", "proportional odds for clinic"],
            ),
        ],
        hints=[
            "G² is the smaller model's deviance, less the larger model's.",
            "Each dummy had one slope, and gets one for every split. How many more is that?",
        ],
        working=[
            f"G² = {shared:.1f} − {free:.1f} = {statistic:.1f}.",
            f"Each of {levels - 1} dummies goes from 1 slope to {categories - 1}, so df = "
            f"{levels - 1} × {categories - 2} = {df}.",
            f"The critical value is {critical:.2f}, so we {decision} proportional odds.",
        ],
    )


@question("After Brant's test rejects")
def after_a_rejection(draw):
    old = np.array([draw.integer(50, 70), draw.integer(170, 200), draw.integer(50, 70)])
    new = np.array([draw.integer(95, 120), draw.integer(70, 90), draw.integer(95, 120)])
    odds = [odds_above(old), odds_above(new)]
    ratios = odds[1] / odds[0]
    return Problem(
        given={"old": old, "new": new},
        shown=[pd.DataFrame([old, new], ["old drug", "new drug"], ["worse", "same", "better"])],
        parts=[
            Number(
                "ratios",
                "The odds ratio of being above each of the two splits, new drug against old.",
                ratios,
                places=2,
                between=(0, np.inf),
                labels=["worse|same", "same|better"],
                mistakes={mistake: slip(new, old) for mistake, slip in SPLIT_RATIO_SLIPS.items()},
            ),
            Choice(
                "remedy",
                "What should the report do?",
                "Free the drug's slope, and give both odds ratios.",
                wrong={
                    "Keep one slope, because a large sample rejects even a small departure.": (
                        "This departure is not small. One odds ratio is below 1 and the other is "
                        "above, so a single one would hide both."
                    ),
                    "Change to the probit link, and keep one slope.": "With any link, a shared "
                    "slope moves both splits in the same direction. These move in opposite ones.",
                    "Merge “worse” with “same”, so that there is only one split.": "That would "
                    "hide the patients whom the new drug harms. Neither category is rare.",
                },
            ),
            Choice(
                "rare",
                "In another study, the test rejects for a factor with only five patients at one "
                "level. What do you conclude?",
                "Nothing yet. Simulate the test, or merge that level and test again.",
                wrong={
                    "The factor needs a slope for each split.": "Those slopes would rest on five "
                    "patients, and so does the test. Its χ² p-value needs larger counts.",
                    "The odds are proportional, because the test was wrong.": NULL_PROVED.saying(
                        "A test that you cannot trust is no evidence either way."
                    ),
                    "The factor has no effect, and should be dropped.": "Brant's test asks "
                    "whether the slopes are equal. It does not ask whether they are 0.",
                },
            ),
        ],
        hints=[
            "The splits are worse | same or better, and worse or same | better.",
            "Is each odds ratio above 1, or below? Could one number describe both?",
        ],
        working=[
            f"The odds of being above the splits are {listed(odds[0])} with the old drug, and "
            f"{listed(odds[1])} with the new. Their ratios are {listed(ratios, 2)}.",
            "With the new drug more patients get worse, and more get better. We need two slopes.",
            "With five patients at a level, the χ² approximation cannot be trusted.",
        ],
    )
