"""The numbers, answers and feedback for 01-odds-and-logits.ipynb."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, logit

import coursekit as ck
from coursekit.exercises import Choice, Function, Mistake, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes import WRONG_SIGN
from coursekit.exercises.mistakes.logits import (
    ALL_ROWS,
    DUMMY_LEFT_OUT,
    DUMMY_TIMES_LEVEL,
    EVERY_DUMMY,
    INTERCEPT_LEFT_OUT,
    LOG_BASE_TEN,
    LOG_FOR_LOGIT,
    LOG_NOT_TAKEN,
    LOGIT_FOR_SLOPE,
    LOGIT_FROM_ONE,
    NOT_EXPONENTIATED,
    ODDS_FOR_PROBABILITY,
    ODDS_SUBTRACTED,
    ODDS_UPSIDE_DOWN,
    OTHER_EVENT,
    PROBABILITY_FOR_ODDS,
    PROBABILITY_MULTIPLIED,
    READ_DOWN,
    RISK_RATIO,
    SIGMOID_OF_ODDS,
)
from coursekit.exercises.questions.precision import sharpened

applicants = ck.data.admissions()

STARTING_ODDS_LEFT_OUT = Mistake(
    "The starting odds left out",
    "You took the odds ratio for Ben's odds. Multiply it by Ana's odds first.",
)


@cache
def fitted(formula):
    return ck.logistic(formula, applicants)


@question("Probability, odds and logit")
def three_scales(draw):
    admitted, rejected = draw.integer(15, 60), draw.integer(70, 140)
    n, odds = admitted + rejected, admitted / rejected
    return Problem(
        given={"admitted": admitted, "applied": n},
        shown=[f"Your department admitted {admitted} of its {n} applicants."],
        parts=[
            Number(
                "probability",
                "The probability that an applicant picked at random was admitted.",
                admitted / n,
                between=(0, 1),
                mistakes={ODDS_FOR_PROBABILITY: odds, OTHER_EVENT: rejected / n},
            ),
            Number(
                "odds",
                "The odds of admission.",
                lambda probability: probability / (1 - probability),
                between=(0, np.inf),
                mistakes={PROBABILITY_FOR_ODDS: admitted / n, ODDS_UPSIDE_DOWN: 1 / odds},
            ),
            calc.log_odds(
                "logit",
                "The logit of admission.",
                "odds",
                mistakes={LOG_FOR_LOGIT: lambda probability: np.log(probability)},
            ),
        ],
        hints=[
            "A probability compares the admitted with everyone. Odds compare them with the rest.",
            "The logit is the natural logarithm of the odds: `np.log(odds)`.",
        ],
        working=[
            f"π = {admitted} / {n} = {listed(admitted / n)}.",
            f"{rejected} were rejected, so the odds are {admitted} / {rejected} = {listed(odds)}.",
            f"The logit is log({admitted} / {rejected}) = {listed(np.log(odds))}. It is negative "
            "because admission is less likely than not.",
        ],
    )


@question("The way back")
@sharpened("rejection")
def logit_to_probability(draw):
    z = draw.number(0.2, 2.2) * draw.choice([-1, 1])
    odds, chance = np.exp(z), expit(z)
    return Problem(
        given={"logit": z},
        shown=[f"Your applicant's logit of admission is {listed(z, 2)}."],
        parts=[
            Number(
                "odds",
                "Their odds of admission.",
                odds,
                between=(0, np.inf),
                mistakes={
                    ODDS_UPSIDE_DOWN: 1 / odds,
                    PROBABILITY_FOR_ODDS: chance,
                    NOT_EXPONENTIATED: z,
                },
            ),
            Number(
                "probability",
                "Their probability of admission.",
                lambda odds: odds / (1 + odds),
                between=(0, 1),
                mistakes={
                    ODDS_FOR_PROBABILITY: odds,
                    OTHER_EVENT: 1 - chance,
                    SIGMOID_OF_ODDS: expit(odds),
                },
            ),
            Number(
                "rejection",
                "Their logit of rejection.",
                -z,
                places=2,
                mistakes={LOGIT_FROM_ONE: 1 - z, WRONG_SIGN: z},
            ),
        ],
        hints=[
            "Undo the steps in reverse order: exp takes you from the logit to the odds.",
            "Odds of 3 mean 3 chances for and 1 against: a probability of 3 / (1 + 3).",
            "The odds of rejection are the odds of admission upside down. What is log(1 / x)?",
        ],
        working=[
            f"The odds are exp({listed(z, 2)}) = {listed(odds)}.",
            f"π = {listed(odds)} / (1 + {listed(odds)}) = {listed(chance)}.",
            f"The odds of rejection are 1 / {listed(odds)}, whose log is {listed(-z, 2)}: swapping "
            "the event only changes the logit's sign.",
        ],
    )


@question("Write the logit and the sigmoid")
def write_both_ways(draw):
    return Problem(
        parts=[
            Function(
                "logit",
                "From a probability to its logit.",
                lambda pi: logit(pi),
                trials=[(draw.number(0.05, 0.45),), (0.5,), (draw.number(0.55, 0.95),)],
                extremes=[(1e-12,)],
                mistakes={
                    LOG_BASE_TEN: lambda pi: logit(pi) / np.log(10),
                    ODDS_UPSIDE_DOWN: lambda pi: -logit(pi),
                    LOG_FOR_LOGIT: np.log,
                    LOG_NOT_TAKEN: lambda pi: pi / (1 - pi),
                },
            ),
            Function(
                "sigmoid",
                "From a logit to its probability.",
                lambda z: expit(z),
                marks=2,
                trials=[(draw.number(0.2, 3),), (0.0,), (draw.number(-3, -0.2),)],
                extremes=[(1000.0,), (-1000.0,)],
                mistakes={OTHER_EVENT: lambda z: expit(-z), ODDS_FOR_PROBABILITY: np.exp},
            ),
        ],
        hints=[
            "Each function is one line, which starts with `return`. Use `np.log` and `np.exp`.",
            "For a huge z, exp(z) / (1 + exp(z)) is ∞ / ∞. Divide the top and the bottom by "
            "exp(z), and see what is left.",
        ],
        working=[
            "def logit(pi):\n    return np.log(pi / (1 - pi))",
            "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))",
            "At z = 1000 this is 1 / (1 + 0) = 1. At z = −1000 numpy makes it 1 / ∞ = 0.",
        ],
    )


@question("An odds ratio from a table")
@sharpened("slope")
def odds_ratio_from_table(draw):
    a, b, c, d = (draw.integer(*ends) for ends in [(35, 60), (30, 55), (20, 35), (60, 90)])
    table = pd.DataFrame([[a, b], [c, d]], ["research", "none"], ["admitted", "rejected"])
    ratio = (a / b) / (c / d)
    return Problem(
        given={"table": table},
        shown=[table],
        parts=[
            Number(
                "odds",
                "The odds of admission with research experience, and with none.",
                [a / b, c / d],
                labels=table.index.tolist(),
                between=(0, np.inf),
                mistakes={
                    PROBABILITY_FOR_ODDS: [a / (a + b), c / (c + d)],
                    ODDS_UPSIDE_DOWN: [b / a, d / c],
                    READ_DOWN: [a / c, b / d],
                },
            ),
            Number(
                "odds_ratio",
                "The odds ratio, research against none.",
                lambda odds: odds[0] / odds[1],
                places=2,
                between=(0, np.inf),
                mistakes={
                    RISK_RATIO: (a / (a + b)) / (c / (c + d)),
                    ODDS_UPSIDE_DOWN: 1 / ratio,
                    ODDS_SUBTRACTED: a / b - c / d,
                },
            ),
            calc.log_odds(
                "slope",
                "β in logit π = α + βx, where x is 1 for research and 0 for none.",
                "odds_ratio",
                places=2,
                mistakes={LOGIT_FOR_SLOPE: np.log(a / b)},
            ),
        ],
        hints=[
            "Each row's odds come from that row alone: admitted over rejected.",
            "The logit is α when x = 0, and α + β when x = 1. So β is a difference of two logs.",
        ],
        working=[
            f"The odds are {a} / {b} = {listed(a / b)} and {c} / {d} = {listed(c / d)}.",
            f"The first divided by the second is {listed(ratio, 2)}.",
            f"β = log({listed(a / b)}) − log({listed(c / d)}) = {listed(np.log(ratio), 2)}, the "
            "log of the odds ratio.",
        ],
    )


@question("Predict from a printout")
@sharpened("logit")
def predict_from_printout(draw):
    exact = fitted("admit ~ gpa + rank").coef
    coef, gpa, rank = exact.round(3), draw.number(2.8, 4), draw.integer(2, 4)
    used = ["Intercept", "gpa", f"rank[{rank}]"]
    z = coef[used] @ [1, gpa, 1]
    return Problem(
        given={"coef": coef, "gpa": gpa, "rank": rank},
        shown=[
            coef.to_frame("estimate"),
            f"Your applicant has a GPA of {gpa:.2f}, from a college of rank {rank}.",
        ],
        parts=[
            Number(
                "logit",
                "Their logit of admission.",
                z,
                marks=2,
                also=exact[used] @ [1, gpa, 1],
                mistakes={
                    INTERCEPT_LEFT_OUT: z - coef["Intercept"],
                    DUMMY_TIMES_LEVEL: coef[used] @ [1, gpa, rank],
                    DUMMY_LEFT_OUT: z - coef[used[2]],
                    EVERY_DUMMY: coef @ [1, gpa, 1, 1, 1],
                },
            ),
            calc.sigmoid("probability", "Their probability of admission.", "logit"),
            Choice(
                "rank_1",
                "Why is there no row for rank 1?",
                "It is the reference level, which the other ranks are compared with.",
                wrong={
                    "Its coefficient was too small to be worth printing.": "Nothing is left out "
                    "for being small. For rank 1 all three dummies are 0.",
                    "Applicants from rank 1 were left out of the fit.": "They are in the fit. "
                    "Their logit is the intercept plus the GPA term, with no dummy added.",
                    "Coming from rank 1 makes no difference to admission.": "It makes a large "
                    "difference: every other rank's coefficient is negative, and those are "
                    "differences from rank 1.",
                },
            ),
        ],
        hints=[
            "Of the three rank dummies, one is 1 for your applicant, and the other two are 0.",
            "Add the intercept, GPA times its slope, and that one coefficient. Then the sigmoid.",
        ],
        working=[
            f"The logit is {summed(coef[used], times=[gpa, 1])} = {listed(z)}.",
            f"π = 1 / (1 + exp({listed(-z)})) = {listed(expit(z))}.",
            "Rank 1 is the reference level: its dummies are all 0, so it needs no row.",
        ],
    )


@question("The effect of a higher GRE score")
@sharpened("probability")
def higher_score(draw):
    slope = round(fitted("admit ~ gre").coef["gre"], 5)
    points, before = 20 * draw.integer(4, 12), draw.number(0.2, 0.45)
    ratio, odds = np.exp(points * slope), before / (1 - before)
    after = odds * ratio / (1 + odds * ratio)
    return Problem(
        given={"slope": slope, "points": points, "before": before},
        shown=[
            f"The slope of GRE is {slope}. Ana's probability of admission is {before:.2f}, and Ben "
            f"scored {points} points more than she did."
        ],
        parts=[
            calc.odds_ratio("odds_ratio", "Ben's odds, as a multiple of Ana's.", slope, points),
            Number(
                "probability",
                "Ben's probability of admission.",
                lambda odds_ratio: odds * odds_ratio / (1 + odds * odds_ratio),
                marks=2,
                between=(0, 1),
                mistakes={
                    PROBABILITY_MULTIPLIED: lambda odds_ratio: before * odds_ratio,
                    ODDS_FOR_PROBABILITY: lambda odds_ratio: odds * odds_ratio,
                    STARTING_ODDS_LEFT_OUT: lambda odds_ratio: odds_ratio / (1 + odds_ratio),
                },
            ),
        ],
        hints=[
            "Each point adds the slope to the logit. How much do all the extra points add?",
            "Adding to a logit multiplies the odds, by exp of what was added.",
            "Turn Ana's probability into odds, multiply, and turn the result back.",
        ],
        working=[
            f"The odds ratio is exp({points} × {slope}) = {listed(ratio)}.",
            f"Ana's odds are {before:.2f} / {1 - before:.2f} = {listed(odds)}, so Ben's are "
            f"{listed(odds)} × {listed(ratio)} = {listed(odds * ratio)}.",
            f"His probability is {listed(odds * ratio)} / {listed(1 + odds * ratio)} = "
            f"{listed(after)}: {listed(after / before, 2)} times hers, not {listed(ratio, 2)}.",
        ],
    )


@question("Say it in words")
def say_it_in_words(draw):
    rank, percent = draw.integer(2, 4), draw.integer(22, 45)
    ratio = f"{percent / 100:.2f}"
    return Problem(
        given={"odds_ratio": percent / 100},
        shown=[f"At another university, the odds ratio for `rank[{rank}]` is {ratio}."],
        parts=[
            Choice(
                "meaning",
                "Which sentence reports it correctly, for applicants with the same GRE and GPA?",
                f"Rank {rank}'s odds of admission are {100 - percent}% lower than rank 1's.",
                marks=2,
                wrong={
                    f"Rank {rank}'s probability of admission is {100 - percent}% lower than "
                    "rank 1's.": PROBABILITY_MULTIPLIED.saying(
                        "An odds ratio compares odds. The ratio of the probabilities is nearer to "
                        "1, and depends on the GRE and GPA."
                    ),
                    f"Rank {rank}'s odds of admission are {percent}% lower than rank 1's.": (
                        f"They are {percent}% of rank 1's. How much lower is that?"
                    ),
                    f"Rank {rank}'s odds of admission are {ratio}, whatever rank 1's are.": (
                        "That takes a ratio of two odds for an odds. It says how the ranks "
                        "compare, and not how good either one's chances are."
                    ),
                },
            ),
            Choice(
                "no_effect",
                "What would the odds ratio be if rank made no difference?",
                "Exactly 1",
                wrong={
                    "Exactly 0": "The coefficient would be 0. The odds ratio is exp of that.",
                    "One half": "Even chances have a probability of one half, but this is a ratio. "
                    "What is the ratio of two equal odds?",
                },
            ),
        ],
        hints=[
            "An odds ratio is one group's odds divided by the reference group's.",
            "To multiply by 0.9 is to lower by 10%. By how much does your ratio lower the odds?",
        ],
        working=[
            f"Rank {rank}'s odds are {ratio} times rank 1's. That is {percent}% of them, and so "
            f"{100 - percent}% lower.",
            "With no difference, the coefficient would be 0, and the odds ratio exp(0) = 1.",
        ],
    )


@question("Fit one yourself")
def fit_one_yourself(draw):
    first = draw.integer(0, 150)
    fit = ck.logistic("admit ~ gre + gpa", applicants.iloc[first : first + 250])
    whole, row = fitted("admit ~ gre + gpa"), applicants.loc[first]
    chance, x = fit.probabilities().loc[first, 1], [row["gre"], row["gpa"]]
    other_rows = ALL_ROWS.saying("That comes from all 400 applicants. Fit to your 250 alone.")
    return Problem(
        given={"first": first},
        shown=[
            f"Your applicants are the 250 from position {first} on: "
            f"`applicants.iloc[{first}:{first + 250}]`. That starting position is `q8.first`."
        ],
        parts=[
            calc.odds_ratio(
                "odds_ratio",
                "The odds ratio for one more point of GPA, at the same GRE.",
                fit.coef["gpa"],
                places=2,
                marks=2,
                mistakes={other_rows: np.exp(whole.coef["gpa"])},
            ),
            Number(
                "probability",
                "The fitted probability of admission for the first of your applicants.",
                chance,
                between=(0, 1),
                mistakes={
                    OTHER_EVENT.saying(
                        "That is the probability of rejection. Admission is the column headed 1."
                    ): 1 - chance
                },
            ),
        ],
        hints=[
            '`fit = ck.logistic("admit ~ gre + gpa", mine)`, where `mine` holds your rows.',
            "Look at `fit.odds_ratios()`, and at the first row of `fit.probabilities()`.",
        ],
        working=[
            f"GPA's slope is {listed(fit.coef['gpa'])}, so its odds ratio is exp of that, "
            f"{listed(np.exp(fit.coef['gpa']), 2)}.",
            f"The first applicant's logit is {summed(fit.coef, 5, times=x)} = "
            f"{listed(logit(chance), 2)}, a probability of {listed(chance)}.",
        ],
    )
