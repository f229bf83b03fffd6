"""The numbers, answers and feedback for 02-softmax.ipynb."""

from functools import cache

import numpy as np
from scipy.special import expit, softmax

import coursekit as ck
from coursekit.exercises import Choice, Function, Mistake, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.logits import (
    ALL_ROWS,
    BASELINE_CANNOT_WIN,
    BASELINE_LEFT_OUT,
    INTERCEPT_LEFT_OUT,
    LOGIT_SET_TO_ONE,
    NOT_EXPONENTIATED,
    ODDS_UPSIDE_DOWN,
    ONE_AGAINST_REST,
    OTHER_CATEGORY,
    PROBABILITY_FOR_ODDS,
    SEPARATE_SIGMOIDS,
    SOFTMAX_SLIPS,
    TRUE_COUNTS,
)
from coursekit.exercises.questions.precision import sharpened

glass = ck.data.glass()
TYPES = [1, 2, 7]
PREDICTORS = ["Ba", "Mg", "Al"]
FORMULA = "Type ~ Ba + Mg + Al"


TRUE_PROBABILITY = Mistake(
    "The true probability given for the short cut's",
    "That is the true π₁. Subtract your classmate's two numbers from 1.",
)
THE_REST_COUNTED = Mistake(
    "The rest counted", "Those are the fragments that the model is sure of. Count the others."
)


@cache
def fitted(formula):
    return ck.multinomial(formula, glass)


@question("From two logits to three probabilities")
def logits_to_probabilities(draw):
    logits = draw.numbers(2, -2, 2, places=1)
    draw.require(logits.all() and logits[0] != logits[1])
    odds = np.exp(logits)
    total = 1 + odds.sum()
    return Problem(
        given={"logits": logits},
        shown=[f"Your fragment has η₂ = {listed(logits[0], 1)} and η₇ = {listed(logits[1], 1)}."],
        parts=[
            Number(
                "odds",
                "The odds of type 2 and of type 7, each against type 1.",
                odds,
                labels=[2, 7],
                between=(0, np.inf),
                mistakes={
                    NOT_EXPONENTIATED: logits,
                    ODDS_UPSIDE_DOWN: 1 / odds,
                    PROBABILITY_FOR_ODDS: expit(logits),
                },
            ),
            Number(
                "total",
                "The denominator that the three probabilities share.",
                lambda odds: 1 + odds.sum(),
                between=(0, np.inf),
                mistakes={BASELINE_LEFT_OUT: lambda odds: odds.sum()},
            ),
            Number(
                "probabilities",
                "π₁, π₂ and π₇, in that order.",
                lambda odds, total: np.r_[1, odds] / total,
                labels=TYPES,
                between=(0, 1),
                mistakes={mistake: slip(logits) for mistake, slip in SOFTMAX_SLIPS.items()},
            ),
        ],
        hints=[
            "A logit is the log of an odds, so exp undoes it.",
            "There are three odds against type 1. What are the odds of type 1 against itself?",
            "Each probability is its category's odds, divided by the sum of all three odds.",
        ],
        working=[
            f"The odds against type 1 are exp({listed(logits[0], 1)}) = {listed(odds[0])} and "
            f"exp({listed(logits[1], 1)}) = {listed(odds[1])}. Type 1's own odds are 1.",
            f"Their total is {summed([1, *odds])} ≈ {listed(total)}.",
            f"Dividing each by the total gives {listed(np.r_[1, odds] / total)}, which sum to 1.",
        ],
    )


@question("And back again")
def probabilities_to_logits(draw):
    percent = [draw.integer(15, 50), draw.integer(8, 40)]
    shares = np.array([*percent, 100 - sum(percent)]) / 100
    draw.require(len(set(shares)) == 3)
    odds = shares[1:] / shares[0]
    return Problem(
        given={"probabilities": shares},
        shown=[f"Your fragment's π₁, π₂ and π₇ are {listed(shares, 2)}."],
        parts=[
            calc.baseline_logits(
                "logits", "The baseline logits η₂ and η₇.", shares, labels=[2, 7], marks=2
            ),
            Choice(
                "meaning",
                "Another fragment has η₂ = 0. What must be true of it?",
                "Types 1 and 2 are equally likely.",
                wrong={
                    "Type 2 has probability one half.": ONE_AGAINST_REST.saying(
                        "That would hold if the logit set type 2 against all the rest. It sets it "
                        "against type 1 alone, and type 7 has some probability too."
                    ),
                    "Type 2 has probability 0.": "It is the log of the odds that is 0. A "
                    "probability of 0 would need a logit of −∞.",
                    "All three types are equally likely.": "That needs η₇ = 0 as well. η₂ says "
                    "nothing about type 7.",
                },
            ),
        ],
        hints=[
            "Each baseline logit involves two probabilities, and one of them is always π₁.",
            "ηₖ = log(πₖ / π₁), with the natural logarithm. When is a logarithm 0?",
        ],
        working=[
            *(
                f"For type {k}: log({share:.2f} / {shares[0]:.2f}) = {listed(np.log(ratio))}."
                for k, share, ratio in zip(TYPES[1:], shares[1:], odds, strict=True)
            ),
            "η₂ = 0 means π₂ / π₁ = exp(0) = 1: the two are equally likely, whatever π₇ is.",
        ],
    )


@question("Write down the fitted model")
def write_down_the_model(draw):
    lost = sorted(draw.sample(glass.index, 8))
    fit = ck.multinomial(FORMULA, glass.drop(index=lost))
    draw.require(not fit.separated)

    def equation(k):
        a, *slopes = fit.coef.loc[k]
        terms = [f"{b:+.3f} {name}" for b, name in zip(slopes, PREDICTORS, strict=True)]
        right = " ".join(terms).replace("+", "+ ").replace("-", "− ")
        return f"log(π̂{'₂' if k == 2 else '₇'} / π̂₁) = {listed(a)} {right}"

    return Problem(
        given={"lost": lost},
        shown=[f"Your laboratory has lost the rows with the labels {listed(lost, 0)}."],
        parts=[
            *(
                Number(
                    f"type_{k}",
                    f"In type {k}'s equation: the intercept, then the slopes of Ba, Mg and Al.",
                    fit.coef.loc[k],
                    labels=fit.coef.columns.tolist(),
                    mistakes={
                        ALL_ROWS: fitted(FORMULA).coef.loc[k],
                        OTHER_CATEGORY: fit.coef.loc[other],
                    },
                )
                for k, other in [(2, 7), (7, 2)]
            ),
            Choice(
                "left_side",
                "What stands on the left of type 7's equation?",
                "log(π₇ / π₁)",
                wrong={
                    "log(π₇ / (1 − π₇))": ONE_AGAINST_REST,
                    "log(π₇ / π₂)": "Every equation compares with the same baseline, type 1, and "
                    "not with the category before it.",
                    "π₇ itself": "A straight line would leave the range from 0 to 1. It is a log "
                    "odds that is linear in the predictors.",
                },
            ),
        ],
        hints=[
            "`glass.drop(index=q3.lost)` is the table without those rows.",
            "Give that table to `ck.multinomial`. `fit.coef.loc[2]` is type 2's row.",
        ],
        working=[
            f"Fitted to the remaining {fit.n_obs:g} fragments, with type 1 as baseline:",
            *map(equation, TYPES[1:]),
            "Type 1 needs no equation: its logit against itself is 0.",
        ],
    )


@question("Predict a fragment's type")
@sharpened("probabilities")
def predict_a_fragment(draw):
    fit, row = fitted(FORMULA), draw.choice(glass.index)
    coef, x = fit.coef.round(3), glass.loc[row, PREDICTORS].to_numpy(dtype=float)
    logits = coef.to_numpy() @ np.r_[1, x]
    shares = ck.softmax_from_logits(logits)
    draw.require(shares.max() < 0.95 and np.diff(np.sort(shares))[-1] > 0.05)
    best = TYPES[shares.argmax()]
    return Problem(
        given={"x": x, "coef": coef},
        shown=[coef, f"Your fragment has Ba = {x[0]:g}, Mg = {x[1]:g} and Al = {x[2]:g}."],
        parts=[
            Number(
                "logits",
                "Its logits η₂ and η₇.",
                logits,
                labels=[2, 7],
                also=fit.coef.to_numpy() @ np.r_[1, x],
                mistakes={INTERCEPT_LEFT_OUT: logits - coef["Intercept"]},
            ),
            calc.softmax("probabilities", "π₁, π₂ and π₇.", "logits", labels=TYPES, marks=2),
            calc.likeliest(
                "predicted",
                "The type that the model predicts.",
                "probabilities",
                among=TYPES,
                mistakes={BASELINE_CANNOT_WIN: TYPES[1 + logits.argmax()]} if best == 1 else {},
            ),
        ],
        hints=[
            "Each row of the table is an equation: the intercept, plus each slope times its value.",
            "From there it is question 1 again: find the odds, add them to the baseline's 1, and "
            "divide by the total.",
            "The predicted type is the one with the largest probability.",
        ],
        working=[
            f"η₂ = {summed(coef.loc[2], times=x)} = {listed(logits[0])}.",
            f"η₇ = {summed(coef.loc[7], times=x)} = {listed(logits[1])}.",
            f"The three odds total {summed(np.exp([0, *logits]))} ≈ {listed(1 / shares[0])}.",
            f"So the probabilities are {listed(shares)}, and type {best} has the largest.",
        ],
    )


@question("Write softmax")
def write_softmax(draw):
    return Problem(
        parts=[
            Function(
                "softmax",
                "From an array of K − 1 baseline logits to the K probabilities, baseline first.",
                lambda logits: ck.softmax_from_logits(logits),
                marks=3,
                trials=[(draw.numbers(count, -3, 3, places=1),) for count in (2, 1, 4)],
                extremes=[([1000.0, 999.0],), ([-1000.0, -1000.0],), ([-1000.0, 1000.0],)],
                mistakes=SOFTMAX_SLIPS,
            )
        ],
        hints=[
            "Start by putting the baseline's logit in front: `np.append(0, logits)`.",
            "Multiplying every odds by one number changes no probability. So you may subtract one "
            "number from all K logits.",
            "Subtract the largest logit. Then the largest odds is 1, and nothing overflows.",
        ],
        working=[
            "def softmax(logits):\n"
            "    every = np.append(0, logits)\n"
            "    odds = np.exp(every - every.max())\n"
            "    return odds / odds.sum()",
            "The logits 0, 1000 and 999 become −1000, 0 and −1, whose odds a float can hold.",
        ],
    )


@question("A classmate's short cut")
@sharpened("pi_2")
def short_cut(draw):
    logits = draw.numbers(2, 0.3, 2, places=1)
    wrong, right = expit(logits), ck.softmax_from_logits(logits)
    return Problem(
        given={"logits": logits},
        shown=[
            f"The logits η₂ and η₇ are {listed(logits, 1)}. Your classmate reports "
            f"π₂ = σ({logits[0]}) = {listed(wrong[0])} and "
            f"π₇ = σ({logits[1]}) = {listed(wrong[1])}."
        ],
        parts=[
            Number(
                "left_over",
                "What those two numbers leave for π₁.",
                1 - wrong.sum(),
                mistakes={TRUE_PROBABILITY: right[0]},
            ),
            Number(
                "pi_2",
                "The true π₂.",
                right[1],
                between=(0, 1),
                mistakes={
                    SEPARATE_SIGMOIDS: wrong[0],
                    BASELINE_LEFT_OUT: softmax(logits)[0],
                    OTHER_CATEGORY: right[2],
                },
            ),
            Choice(
                "meaning",
                "σ(η₂) is not π₂, but it is the probability of something. Of what?",
                "Of type 2, given that the fragment is of type 1 or type 2.",
                wrong={
                    "Of type 2, given that the fragment is not of type 1.": "That is "
                    "π₂ / (π₂ + π₇), which needs η₇ too. η₂ involves only types 1 and 2.",
                    "Of type 1 or type 2, taken together.": "That is π₁ + π₂, which depends on "
                    "how likely type 7 is. η₂ involves only types 1 and 2.",
                    "Of any type other than the baseline.": "That is 1 − π₁, which needs both "
                    "logits. Put exp(η₂) = π₂ / π₁ into the sigmoid, and simplify.",
                },
            ),
        ],
        hints=[
            "The three probabilities must sum to 1. Report the result, even if it looks "
            "impossible.",
            "σ(η₂) = exp(η₂) / (1 + exp(η₂)). Replace exp(η₂) by π₂ / π₁, and multiply top and "
            "bottom by π₁.",
        ],
        working=[
            f"{summed([1, *-wrong])} ≈ {listed(1 - wrong.sum())}, which is no probability.",
            f"In truth π₂ = {listed(np.exp(logits[0]))} / ({summed(np.exp([0, *logits]))}) ≈ "
            f"{listed(right[1])}.",
            f"σ(η₂) = π₂ / (π₁ + π₂) = {listed(right[1])} / ({summed(right[:2])}) ≈ "
            f"{listed(wrong[0])}: the probability of type 2, given that it is not type 7.",
        ],
    )


@question("Where two types tie")
def where_types_tie(draw):
    fit, mg = fitted(FORMULA), draw.number(2.5, 3.9)
    coef = fit.coef.round(3)
    intercept, _, b_mg, b_al = coef.loc[2]
    rest, other = intercept + b_mg * mg, coef.loc[7]
    return Problem(
        given={"mg": mg, "coef": coef},
        shown=[coef, f"Your fragment has Ba = 0 and Mg = {mg:g}."],
        parts=[
            Number(
                "al",
                "The value of Al at which types 1 and 2 are equally likely.",
                -rest / b_al,
                marks=2,
                mistakes={
                    INTERCEPT_LEFT_OUT: -b_mg * mg / b_al,
                    LOGIT_SET_TO_ONE: (1 - rest) / b_al,
                    OTHER_CATEGORY: -(other @ [1, 0, mg, 0]) / other["Al"],
                },
            ),
            Choice(
                "beyond",
                "With a little more Al than that, what is certain from type 2's row alone?",
                "Type 2 is more likely than type 1.",
                wrong={
                    "Type 1 is more likely than type 2.": "Al's slope is positive, so more Al "
                    "lifts log(π₂ / π₁) above 0.",
                    "Type 2 has a probability above one half.": "Being more likely than type 1 is "
                    "not enough for that. Type 7 has some probability too.",
                    "Type 2 is the predicted type.": "It is more likely than type 1, but its row "
                    "cannot compare it with type 7.",
                },
            ),
        ],
        hints=[
            "If π₂ = π₁, what is log(π₂ / π₁)?",
            "Put Ba and Mg into type 2's equation, set it equal to 0, and solve for Al.",
        ],
        working=[
            f"They tie where η₂ = 0, that is, where {summed([intercept, b_mg], times=[mg])} + "
            f"{b_al:.3f} Al = 0.",
            f"So Al = {listed(-rest)} / {b_al:.3f} = {listed(-rest / b_al)}.",
            "Past that point η₂ > 0, so π₂ > π₁. Only η₇ can say where type 7 stands.",
        ],
    )


@question("Classify all the fragments")
def classify_all(draw):
    formula = "Type ~ " + " + ".join(sorted(draw.sample(["Al", "Ba", "Ca", "Fe", "Mg", "Na"], 2)))
    fit, sure = fitted(formula), draw.number(0.55, 0.75)
    largest = fit.probabilities().max(axis=1)
    counts = [int((fit.predict() == k).sum()) for k in TYPES]
    doubtful = int((largest < sure).sum())
    draw.require(not fit.separated and 5 < doubtful < 165 and abs(largest - sure).min() > 1e-5)
    return Problem(
        given={"formula": formula, "sure": sure},
        shown=[f"Your model is `{formula}`, and “sure” means a probability of {sure:g} or more."],
        parts=[
            Number(
                "counts",
                "How many fragments it classifies as type 1, as type 2 and as type 7.",
                counts,
                places=0,
                labels=TYPES,
                between=(0, np.inf),
                mistakes={TRUE_COUNTS: glass["Type"].value_counts(sort=False)},
            ),
            Number(
                "doubtful",
                "For how many fragments it is not sure of any type.",
                doubtful,
                places=0,
                marks=2,
                between=(0, np.inf),
                mistakes={THE_REST_COUNTED: len(glass) - doubtful},
            ),
        ],
        hints=[
            "`fit.predict()` gives each fragment's class, and `.value_counts()` counts them.",
            "`fit.probabilities().max(axis=1)` is each fragment's largest probability.",
        ],
        working=[
            f"`fit.predict().value_counts()` finds {listed(counts, 0)} of types 1, 2 and 7.",
            f"`(fit.probabilities().max(axis=1) < {sure:g}).sum()` is {doubtful}. Each of those "
            "fragments still gets a label, which hides the doubt.",
        ],
    )
