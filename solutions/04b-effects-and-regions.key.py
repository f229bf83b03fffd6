"""The numbers, answers and feedback for 04b-effects-and-regions.ipynb."""

from functools import cache

import numpy as np
import pandas as pd

import coursekit as ck
from coursekit.exercises import (
    Choice,
    Function,
    Label,
    Mistake,
    Number,
    Problem,
    listed,
    question,
    summed,
)
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.logits import (
    BASELINE_CANNOT_WIN,
    BASELINE_UNCHANGED,
    DIVISION_REVERSED,
    INTERCEPT_LEFT_OUT,
    ONE_UNIT,
    SLOPE_AS_TREND,
)
from coursekit.exercises.questions.precision import sharpened

glass = ck.data.glass()
TYPES = [1, 2, 7]
PARTIES = ["Democrat", "Independent", "Republican"]

BINARY_FORMULA = Mistake(
    "The binary formula for a marginal effect",
    "That is π(1 − π)β, the formula for two categories. With more, the other categories' slopes "
    "matter too: use πₖ(βₖ − the average slope).",
)
AVERAGE_NOT_SUBTRACTED = Mistake(
    "The average slope not subtracted",
    "That is πₖβₖ. Subtract the average slope from βₖ before you multiply.",
)
SLOPES_NOT_WEIGHTED = Mistake(
    "Slopes averaged without weights",
    "You gave the slopes equal weights. Multiply each by its category's probability, and add.",
)
EFFECT_AT_THE_MEAN = Mistake(
    "The effect at the mean for the mean effect",
    "That is the effect for one imagined case, with every predictor at its mean. Find the effect "
    "for each real case, and then take the mean.",
)
SLOPE_FOR_EFFECT = Mistake(
    "A slope for a marginal effect",
    "That is the slope of the logit. A marginal effect is the slope of the probability.",
)
DERIVATIVE_FOR_CHANGE = Mistake(
    "A derivative for a factor's effect",
    "That is the derivative, which suits a very small step. A dummy jumps from 0 to 1, so find the "
    "probabilities at both values and subtract.",
)
TWO_SLOPES_AVERAGED = Mistake(
    "The two slopes averaged",
    "There are three slopes, with the baseline's 0. Multiply each by its category's probability, "
    "and add.",
)
NOT_IN_POINTS = Mistake(
    "A change in probability for percentage points",
    "That is the change in the probability. One percentage point is 0.01 of it.",
)


def effects_of(probabilities, slopes):
    every = np.r_[0, slopes]
    return probabilities * (every - np.expand_dims(probabilities @ every, -1))


def some_probabilities(draw, count):
    percent = [draw.integer(10, 85 // (count - 1)) for _ in range(count - 1)]
    return np.array([*percent, 100 - sum(percent)]) / 100


@cache
def glass_fit(formula):
    fit = ck.multinomial(formula, glass)
    return fit, fit.probabilities().to_numpy(), fit.probabilities(glass_means()).to_numpy()[0]


def glass_means():
    return glass.mean(numeric_only=True).to_frame().T


@cache
def party_coefficients():
    return ck.multinomial("party ~ views + income + degree", ck.data.voters()).coef.round(3)


@question("The slope of a probability")
@sharpened("average")
def slope_of_a_probability(draw):
    pi = some_probabilities(draw, 3)
    slopes = np.array([draw.number(0.4, 1.5, places=1), draw.number(2, 4, places=1)])
    every, effects = np.r_[0, slopes], effects_of(pi, slopes)
    average = pi @ every
    draw.require(abs(effects).min() > 0.02)
    return Problem(
        given={"probabilities": pi, "slopes": slopes},
        shown=[
            f"Your fragment's π₁, π₂ and π₇ are {listed(pi, 2)}. The slopes of Al for types 2 and "
            f"7 are {listed(slopes, 1)}."
        ],
        parts=[
            Number(
                "average",
                "The average slope, weighted by the probabilities.",
                average,
                mistakes={SLOPES_NOT_WEIGHTED: every.mean(), TWO_SLOPES_AVERAGED: slopes.mean()},
            ),
            Number(
                "effects",
                "The marginal effects of Al on π₁, π₂ and π₇.",
                lambda average: pi * (every - average),
                labels=TYPES,
                marks=2,
                mistakes={
                    BINARY_FORMULA: pi * (1 - pi) * every,
                    AVERAGE_NOT_SUBTRACTED: pi * every,
                },
            ),
            Choice(
                "total",
                "What is the sum of the three effects, for any fragment?",
                "Zero, because the probabilities always have the same sum.",
                wrong={
                    "One, because the probabilities sum to one.": "The effects are changes in "
                    "the probabilities. By how much can their sum change?",
                    "A positive number, because both slopes are positive.": SLOPE_AS_TREND.saying(
                        "Positive slopes raise the odds against type 1. But one probability can "
                        "rise only if another falls."
                    ),
                },
            ),
        ],
        hints=[
            "There are three slopes. The baseline's is 0.",
            "Subtract the average from each slope, and multiply by that type's probability.",
        ],
        working=[
            f"The average slope is {summed(every, 1, times=pi[1:])} = {listed(average)}.",
            f"The slopes minus that average are {listed(every - average)}. Multiplied by the "
            f"probabilities, they give {listed(effects)}, which sum to 0.",
            f"Type 2's slope is {'above' if effects[1] > 0 else 'below'} the average, so π₂ "
            f"{'rises' if effects[1] > 0 else 'falls'} with Al here.",
        ],
    )


@question("Write the marginal effects")
def write_effects(draw):
    return Problem(
        parts=[
            Function(
                "marginal_effects",
                "From K probabilities and K − 1 slopes to the K marginal effects.",
                effects_of,
                marks=3,
                trials=[
                    (some_probabilities(draw, k), draw.numbers(k - 1, -3, 3, places=1))
                    for k in (3, 2, 5)
                ],
                extremes=[([0.0, 1.0, 0.0], [2.0, -3.0])],
                mistakes={
                    BINARY_FORMULA: lambda pi, slopes: pi * (1 - pi) * np.r_[0, slopes],
                    AVERAGE_NOT_SUBTRACTED: lambda pi, slopes: pi * np.r_[0, slopes],
                    SLOPES_NOT_WEIGHTED: lambda pi, b: pi * (np.r_[0, b] - b.sum() / len(pi)),
                },
            )
        ],
        hints=[
            "Put the baseline's slope in front first: `np.append(0, slopes)`.",
            "The weighted average of an array `every` is `(probabilities * every).sum()`.",
        ],
        working=[
            "def marginal_effects(probabilities, slopes):\n"
            "    every = np.append(0, slopes)\n"
            "    average = (probabilities * every).sum()\n"
            "    return probabilities * (every - average)",
            "When one category is certain, every effect is 0, however large the slopes are.",
        ],
    )


@question("An average marginal effect")
def average_effect(draw):
    term, other = draw.sample(["Al", "Ca", "Mg", "Na", "Si"], 2)
    fit, each_case, at_means = glass_fit("Type ~ " + " + ".join(sorted([term, other])))
    k, slopes = draw.choice([2, 7]), fit.coef[term].to_numpy()
    effects = effects_of(each_case, slopes)[:, TYPES.index(k)]
    effect = effects.mean()
    draw.require(not fit.separated and abs(effect) > 0.03)
    return Problem(
        given={"formula": fit.formula, "term": term, "k": k},
        shown=[f"Your model is `{fit.formula}`. Look at {term}, and at type {k}."],
        parts=[
            Number(
                "effect",
                f"The average marginal effect of {term} on the probability of type {k}.",
                effect,
                marks=2,
                mistakes={
                    EFFECT_AT_THE_MEAN: effects_of(at_means, slopes)[TYPES.index(k)],
                    SLOPE_FOR_EFFECT: fit.coef.loc[k, term],
                },
            ),
            Number(
                "points",
                f"Use it to estimate the average change in that probability when {term} rises by "
                "0.1, in percentage points.",
                lambda effect: 10 * effect,
                places=2,
                mistakes={
                    ONE_UNIT.saying(
                        "That is for a rise of 1. Take a tenth of it."
                    ): lambda effect: 100 * effect,
                    NOT_IN_POINTS: lambda effect: effect / 10,
                },
            ),
            Choice(
                "baseline",
                "With another type as the baseline, what would happen to this effect?",
                "It would stay the same.",
                wrong={
                    "It would change, because the slopes would change.": "Every slope and the "
                    "average slope change by the same amount, so their differences do not.",
                    f"It would be 0 if type {k} were the baseline.": "The baseline's slope is 0, "
                    "but its probability still changes when the others do.",
                },
            ),
        ],
        hints=[
            "`ck.marginal_effects(fit).effect` has a row for each predictor, and a column for each "
            "type.",
            "The effect is for one whole unit. A change of 0.01 in a probability is one percentage "
            "point.",
        ],
        working=[
            f"The {len(glass)} fragments' own effects run from {listed(effects.min())} to "
            f"{listed(effects.max())}. Their mean is {listed(effect)}.",
            f"A rise of 0.1 changes the probability by about {listed(effect / 10, 4)} on average, "
            f"which is {listed(10 * effect, 2)} percentage points.",
            "The effect depends only on the probabilities, which are the same for every baseline.",
        ],
    )


@question("The effect of a factor")
@sharpened("without")
def effect_of_a_factor(draw):
    coef, views, income = party_coefficients(), draw.integer(2, 6), draw.integer(8, 23)
    logits = np.array([coef.to_numpy() @ [1, views, income, degree] for degree in (0, 1)])
    before, after = ck.softmax_from_logits(logits)
    return Problem(
        given={"coef": coef, "views": views, "income": income},
        shown=[coef, f"Your voter has views = {views} and income = {income}."],
        parts=[
            calc.softmax(
                "without",
                "The probabilities of Democrat, Independent and Republican, with no degree.",
                logits[0],
                labels=PARTIES,
            ),
            Number(
                "change",
                "The change in each of the three with a degree, with a fall as a negative number.",
                lambda without: (
                    ck.softmax_from_logits(
                        np.log(without[1:] / without[0]) + coef["degree[yes]"].to_numpy()
                    )
                    - without
                ),
                labels=PARTIES,
                marks=2,
                within=0.0012,
                between=(-1, 1),
                mistakes={DERIVATIVE_FOR_CHANGE: effects_of(before, coef["degree[yes]"])},
            ),
        ],
        hints=[
            "Find the two logits with the dummy at 0, and apply softmax.",
            "Do it again with the dummy at 1. Subtract the first probabilities from the second.",
        ],
        working=[
            f"With no degree the logits are {listed(logits[0])}, and the probabilities are "
            f"{listed(before)}.",
            f"With a degree the logits are {listed(logits[1])}, and the probabilities are "
            f"{listed(after)}.",
            f"The changes are {listed(after - before)}.",
        ],
    )


@question("Decision regions on a line")
@sharpened("tie_1_2", "tie_2_7")
def regions_on_a_line(draw):
    slopes = np.array([draw.number(1.5, 3, places=1), draw.number(4, 7, places=1)])
    intercepts = np.array([draw.number(-3.5, -2, places=1), draw.number(-12, -7, places=1)])
    first, hidden = -intercepts / slopes
    last = (intercepts[0] - intercepts[1]) / (slopes[1] - slopes[0])
    al = draw.number(0.6, 3, places=1)
    logits = np.r_[0, intercepts + slopes * al]
    draw.require(first + 0.5 < last < 2.8 and np.diff(np.sort(logits))[-1] > 0.15)
    best = TYPES[logits.argmax()]
    table = pd.DataFrame({"Intercept": intercepts, "Al": slopes}, pd.Index([2, 7], name="type"))
    return Problem(
        given={"intercepts": intercepts, "slopes": slopes, "al": al},
        shown=[table],
        parts=[
            Number(
                "tie_1_2",
                "The Al at which types 1 and 2 are equally likely.",
                first,
                places=2,
                mistakes={DIVISION_REVERSED: 1 / first},
            ),
            Number(
                "tie_2_7",
                "The Al at which types 2 and 7 are equally likely.",
                last,
                places=2,
                marks=2,
                mistakes={
                    BASELINE_UNCHANGED.saying(
                        "That is where η₇ = 0, so type 7 ties with type 1. Solve η₂ = η₇."
                    ): hidden
                },
            ),
            Label(
                "predicted",
                f"The predicted type at Al = {al:g}.",
                lambda tie_1_2, tie_2_7: 1 if al < tie_1_2 else 2 if al < tie_2_7 else 7,
                among=TYPES,
                mistakes={BASELINE_CANNOT_WIN: 2} if best == 1 else {},
            ),
            Choice(
                "third_tie",
                f"Types 1 and 7 tie at Al = {listed(hidden, 2)}. What happens to the predicted "
                "type there?",
                "Nothing, because type 2 is more likely than both.",
                wrong={
                    "It changes from type 1 to type 7.": "Type 7 passes type 1 there. But work out "
                    "η₂ at that point: is either of them the most likely type?",
                    "It cannot be found, because each type has a probability of one third.": "That "
                    "needs all three logits to be equal. Here η₇ is 0, but η₂ is not.",
                },
            ),
        ],
        hints=[
            "Two types tie where their logits are equal. Type 1's logit is always 0.",
            "Sketch the three logits against Al. The predicted type is the highest line.",
        ],
        working=[
            f"η₂ = 0 at Al = {listed(-intercepts[0], 1)} / {slopes[0]:g} = {listed(first, 2)}.",
            f"η₂ = η₇ at Al = {listed(intercepts[0] - intercepts[1], 1)} / "
            f"{listed(slopes[1] - slopes[0], 1)} = {listed(last, 2)}.",
            f"So the prediction is type 1 below {listed(first, 2)}, type 7 above "
            f"{listed(last, 2)}, and type 2 between them. At Al = {al:g} it is type {best}.",
            "The tie between types 1 and 7 lies inside type 2's region, so it is not a boundary.",
        ],
    )


@question("Decision regions in a plane")
def regions_in_a_plane(draw):
    ranges = [[(-1.2, -0.4), (1.5, 3)], [(-3.5, -2), (4, 6)]]
    slopes = np.array([[draw.number(*ends, places=1) for ends in row] for row in ranges])
    near = [draw.number(2, 3.5), draw.number(1, 2)]
    coef = np.c_[(-slopes @ near + 1e-9).round(1), slopes]
    draw.require(np.linalg.det(slopes) > 1.55)
    a, b, c = difference = coef[1] - coef[0]
    corner = np.linalg.solve(slopes, -coef[:, 0])
    draw.require(abs(a) > 0.25 and corner.min() > 0.5)
    return Problem(
        given={"coef": coef},
        shown=[pd.DataFrame(coef, pd.Index([2, 7], name="type"), ["Intercept", "Mg", "Al"])],
        parts=[
            Number(
                "line",
                "Types 2 and 7 tie on a line, Al = a + b Mg. Give a and b.",
                -difference[:2] / c,
                marks=2,
                labels=["a", "b"],
                mistakes={
                    BASELINE_UNCHANGED.saying(
                        "That is the line η₇ = 0, where type 7 ties with type 1. Solve η₂ = η₇."
                    ): -coef[1, :2] / coef[1, 2],
                    INTERCEPT_LEFT_OUT: [0, -b / c],
                },
            ),
            Number(
                "corner",
                "Mg and Al at the point where all three regions meet.",
                corner,
                places=2,
                marks=2,
                labels=["Mg", "Al"],
            ),
            Choice(
                "shape",
                "Could this model give one type two separate regions?",
                "No: between two points of a region, every point has the same prediction.",
                wrong={
                    "Yes: a probability can rise and then fall.": "It can. But a type is predicted "
                    "where its logit is the largest, and two straight lines cross at most once.",
                    "Yes: if that type is the baseline.": "The regions are the same for every "
                    "baseline, because the probabilities are.",
                },
            ),
        ],
        hints=[
            "Subtract type 2's row from type 7's. Set the result equal to 0, and solve for Al.",
            "Where all three meet, η₂ = 0 and η₇ = 0. Solve those two equations together.",
        ],
        working=[
            f"η₇ − η₂ has the coefficients {listed(difference, 1)}. Set it to 0 and divide by "
            f"{listed(c, 1)}: a = {listed(-a / c)} and b = {listed(-b / c)}.",
            f"Both logits are 0 at Mg = {listed(corner[0], 2)} and Al = {listed(corner[1], 2)}. "
            "There each type has a probability of one third.",
            "If one linear predictor is the largest at two points, it is also the largest between "
            "them. So each region is in one piece.",
        ],
    )
