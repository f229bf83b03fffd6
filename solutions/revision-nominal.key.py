"""The numbers, answers and feedback for revision-nominal.ipynb."""

import numpy as np
import pandas as pd
from scipy.special import chdtri

import coursekit as ck
from coursekit.exercises import Choice, Mistake, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.goodness_of_fit import EQUAL_CATEGORIES, ONE_ROW_SUMMED
from coursekit.exercises.mistakes.interactions import (
    BOTH_MAIN_EFFECTS,
    INTERACTION_ALONE,
    MAIN_EFFECT_ALONE,
    dummy_ratio_slips,
)
from coursekit.exercises.mistakes.likelihood import (
    FACTOR_TWO_LOST,
    NULL_PROVED,
    STATISTICS_SWAPPED,
    VARIANCE_FOR_SE,
)
from coursekit.exercises.mistakes.logits import (
    BASELINE_CANNOT_WIN,
    BASELINE_UNCHANGED,
    INTERCEPT_LEFT_OUT,
    LOG_BASE_TEN,
    LOG_NOT_TAKEN,
    LOGIT_FOR_SLOPE,
    LOGITS_ADDED,
    ONE_AGAINST_REST,
    OTHER_CATEGORY,
    OTHER_GROUP,
    PROBABILITY_MULTIPLIED,
)
from coursekit.exercises.mistakes.models import CAUSE_CLAIMED
from coursekit.exercises.questions.precision import sharpened

BOTH_WAYS = np.array([-1, 1])
DECIDE = 'At the 5% significance level, do you "reject" the null hypothesis, or "keep" it?'


OTHER_PAIR = Mistake(
    "G² for another pair of models",
    "That tests mark and school together. Compare the two models that differ only in school.",
)
EVERY_COUNT = Mistake(
    "Every count used for one log odds ratio", "Use only the four counts for water and tea."
)
YEARS_FOR_DECADES = Mistake(
    "A step in years for decades", "`age` counts decades, so ten years is one unit."
)


def compared(statistic, critical):
    side, decision = ("above", "reject") if statistic > critical else ("below", "keep")
    return (
        f"{listed(statistic, 2)} is {side} the critical value, {listed(critical, 2)}, so "
        f"{decision} the null hypothesis."
    )


@question("Travel to work")
@sharpened("odds_ratio", "z", "bus_to_bike")
def travel_to_work(draw):
    bus = [draw.number(-0.9, -0.2), draw.number(0.03, 0.12), draw.number(0.3, 1.1)]
    bike = [draw.number(0.2, 0.9), draw.number(-0.35, -0.15), draw.number(0.1, 0.9)]
    se = [draw.number(*ends) for ends in [(0.2, 0.3), (0.02, 0.03), (0.2, 0.3)] * 2]
    km, terms = draw.integer(3, 6), ["Intercept", "distance", "city"]
    names = [f"{mode}: {term}" for mode in ("bus", "bike") for term in terms]
    ratio, z, ends = np.exp(km * bike[1]), bike[2] / se[5], bus[2] + BOTH_WAYS * 1.96 * se[2]
    pair = np.exp(bus[2] - bike[2])
    draw.require(abs(z - 1.96) > 0.1)
    return Problem(
        given={"bus": bus, "bike": bike, "se": se, "km": km},
        shown=[pd.DataFrame({"estimate": bus + bike, "standard error": se}, names)],
        parts=[
            calc.odds_ratio(
                "odds_ratio",
                f"The odds ratio for bike against car, for {km} km more distance.",
                bike[1],
                km,
                marks=2,
            ),
            calc.odds_ratio_interval(
                "interval",
                "The 95% Wald interval for the odds ratio of `city`, for bus against car.",
                np.exp(bus[2]),
                se[2],
                places=2,
                marks=2,
            ),
            calc.wald_z(
                "z",
                "Wald's z for the hypothesis that bike's slope of `city` is 0.",
                bike[2],
                se[5],
                places=2,
                mistakes={OTHER_CATEGORY: bus[2] / se[2]},
            ),
            calc.decision_if(
                "decision", DECIDE, lambda z: abs(z) > 1.96, "z", null=["a slope of 0", "no effect"]
            ),
            calc.odds_ratio(
                "bus_to_bike",
                "The odds ratio of `city` for bus against bike.",
                bus[2] - bike[2],
                places=2,
                marks=2,
                mistakes={
                    BASELINE_UNCHANGED: np.exp(bus[2]),
                    LOGITS_ADDED: np.exp(bus[2] + bike[2]),
                },
            ),
            Choice(
                "meaning",
                "Bus's slope of `city` is positive. At equal distances, what does that alone say?",
                "In the city, the odds of bus against car are higher.",
                marks=2,
                wrong={
                    "In the city, the odds of bus against all other ways are higher.": (
                        ONE_AGAINST_REST.saying(
                            "That also depends on bike's slope. This one compares bus with car."
                        )
                    ),
                    "Moving to the city makes a person change from car to bus.": CAUSE_CLAIMED,
                    "In the city, more people go by bus than by car.": "That depends on the whole "
                    "logit, with its intercept. A slope compares the city with other places.",
                },
            ),
        ],
        hints=[
            "A step of c multiplies the odds by exp(cβ). Build an interval for β, then take exp.",
            "log(π_bus / π_bike) is bus's logit minus bike's, so subtract the two slopes.",
        ],
        working=[
            f"The odds ratio is exp({km} × ({listed(bike[1], 2)})) = {listed(ratio)}.",
            f"{bus[2]:.2f} ± 1.96 × {se[2]:.2f} gives {listed(ends)}, and exp of those gives "
            f"{listed(np.exp(ends), 2)}.",
            f"z = {bike[2]:.2f} / {se[5]:.2f}. {compared(z, 1.96)}",
            f"For bus against bike: exp({bus[2]:.2f} − {bike[2]:.2f}) = {listed(pair, 2)}.",
            "Each slope in the table compares one way of travelling with the car.",
        ],
    )


@question("What lizards eat")
@sharpened("expected", "tie")
def what_lizards_eat(draw):
    foods = ["insects", "plants", "eggs"]
    intercepts = np.array([draw.number(-3, -1.5), draw.number(-5, -3.5)])
    slopes = np.array([draw.number(0.06, 0.1), draw.number(0.11, 0.14)])
    length, n = draw.integer(18, 45), 50 * draw.integer(3, 8)
    logits = intercepts + slopes * length
    pi, tie = ck.softmax_from_logits(logits), -intercepts[0] / slopes[0]
    draw.require(np.diff(np.sort(pi))[-1] > 0.04)
    best, average = foods[pi.argmax()], pi[1:] @ slopes
    overlooked = {BASELINE_CANNOT_WIN: foods[1 + logits.argmax()]} if best == "insects" else {}
    return Problem(
        given={"intercepts": intercepts, "slopes": slopes, "length": length, "n": n},
        shown=[
            pd.DataFrame({"Intercept": intercepts, "length": slopes}, foods[1:]),
            f"One lizard is {length} cm long.",
        ],
        parts=[
            Number(
                "logits",
                "Its logits for plants and for eggs.",
                logits,
                places=2,
                labels=foods[1:],
                mistakes={INTERCEPT_LEFT_OUT: slopes * length},
            ),
            calc.softmax(
                "probabilities",
                "Its probabilities of insects, plants and eggs.",
                "logits",
                labels=foods,
                marks=3,
            ),
            calc.likeliest(
                "predicted",
                "Its predicted food.",
                "probabilities",
                among=foods,
                mistakes=overlooked,
            ),
            Number(
                "expected",
                f"Of {n} lizards of that length, the expected number that eat mainly eggs.",
                lambda probabilities: n * probabilities[2],
                places=1,
                within=0.25,
                between=(0, np.inf),
                also=n * round(pi[2], 4),
                mistakes={OTHER_CATEGORY: lambda probabilities: n * probabilities[1]},
            ),
            Number(
                "tie",
                "The length at which insects and plants are equally likely.",
                tie,
                places=1,
                within=0.06,
                marks=2,
                mistakes={OTHER_CATEGORY: -intercepts[1] / slopes[1]},
            ),
            Choice(
                "trend",
                "Both slopes are positive. What must be true at every length?",
                "The probability of insects falls as length rises.",
                marks=2,
                wrong={
                    "The probability of plants rises as length rises.": "Only while its slope is "
                    "above the average slope, weighted by the probabilities. That can fail once "
                    "eggs are likely.",
                    "Each centimetre multiplies the probability of eggs by the same factor.": (
                        PROBABILITY_MULTIPLIED.saying(
                            "It multiplies the odds of eggs against insects by the same factor."
                        )
                    ),
                },
            ),
        ],
        hints=[
            "Take exp of both logits. The baseline's own odds are 1. Divide each by the total.",
            "Two foods are equally likely where their logits are equal. The baseline's is 0.",
        ],
        working=[
            *(
                f"For {food}: {summed([a, b], 2, times=[length])} = {listed(a + b * length, 2)}."
                for food, a, b in zip(foods[1:], intercepts, slopes, strict=True)
            ),
            f"The odds total {summed(np.exp([0, *logits]))} ≈ {listed(1 / pi[0])}, so the "
            f"probabilities are {listed(pi)}. The largest is for {best}.",
            f"The expected number is {n} × {listed(pi[2], 4)} = {listed(n * pi[2], 1)}.",
            f"The logit for plants is 0 at {-intercepts[0]:.2f} / {slopes[0]:.2f} = "
            f"{listed(tie, 1)} cm.",
            f"The average slope is {listed(average)} here, and is positive at every length. The "
            "baseline's slope, 0, is always below it, so its probability always falls.",
        ],
    )


@question("Choosing a subject")
def choosing_a_subject(draw):
    subjects, schools = draw.choice([(3, 3), (3, 5), (4, 4), (4, 5), (5, 4)])
    logits = subjects - 1
    m, df = logits * (1 + schools), logits * (schools - 1)
    start, gain = draw.number(900, 1200, places=1), draw.number(df - 2, 3 * df, places=1)
    deviances = np.round([start + draw.number(30, 60, places=1), start, start - gain], 1)
    critical = round(chdtri(df, 0.05), 2)
    draw.require(abs(gain - critical) > 0.5)
    return Problem(
        given={"subjects": subjects, "schools": schools, "deviances": deviances},
        shown=[
            f"There are {subjects} subjects and {schools} kinds of school.",
            pd.DataFrame({"−2ℓ": deviances}, ["intercepts only", "mark", "mark + school"]),
        ],
        parts=[
            calc.parameters(
                "parameters",
                "The number of parameters in the largest model.",
                [1, schools - 1],
                subjects,
                ordinal=False,
                marks=2,
            ),
            calc.aic("aic", "That model's AIC.", deviances[2], "parameters", places=1, within=0.06),
            calc.likelihood_ratio(
                "statistic",
                "G² for the hypothesis that school adds nothing to mark.",
                *deviances[1:],
                places=1,
                within=0.06,
                marks=2,
                mistakes={OTHER_PAIR: deviances[0] - deviances[2]},
            ),
            calc.dropped_parameters("df", "Its degrees of freedom.", [schools - 1], logits, full=m),
            calc.critical_value("critical", "Its critical value.", "df", places=2),
            calc.decision_if(
                "decision",
                DECIDE,
                np.greater,
                "statistic",
                "critical",
                null=["the smaller model", "the hypothesis that school adds nothing"],
            ),
            Choice(
                "level",
                "What does a significance level of 5% mean here?",
                "If school adds nothing, about 5% of such studies would reject the hypothesis.",
                marks=2,
                wrong={
                    "If the test rejects, there is a 5% chance that school adds nothing.": "The 5% "
                    "assumes the null hypothesis. It is not the probability of that hypothesis.",
                    "If school matters, about 5% of such studies would fail to show it.": "That "
                    "is a Type II error, and its chance depends on the size of the effect. The "
                    "significance level is the chance of a Type I error.",
                },
            ),
        ],
        hints=[
            "Each logit has an intercept, a slope for mark, and a dummy for all schools but one.",
            "Compare the two models that differ only in school. The factor 2 is already in −2ℓ.",
        ],
        working=[
            f"Each of {logits} logits has 1 + 1 + {schools - 1} coefficients, so m = {m}. The AIC "
            f"is {deviances[2]:.1f} + 2 × {m} = {listed(deviances[2] + 2 * m, 1)}.",
            f"G² = {start:.1f} − {deviances[2]:.1f} = {gain:.1f}, on {logits} × {schools - 1} = "
            f"{df} degrees of freedom.",
            compared(gain, critical),
            "The significance level is the chance of rejecting a null hypothesis that is true.",
        ],
    )


@question("A fit from a table of counts")
@sharpened("slope")
def fit_from_counts(draw):
    ranges = [[(45, 70), (25, 45), (15, 30)], [(30, 55), (25, 50), (22, 45)]]
    counts = np.array([[draw.integer(*ends) for ends in row] for row in ranges])
    drinks, logits = ["tea", "coffee", "water"], np.log(counts[:, 1:] / counts[:, :1])
    slope, variance = logits[1, 1] - logits[0, 1], (1 / counts[:, [0, 2]]).sum()
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    terms = counts * np.log(counts / expected)
    statistic, (first, second) = 2 * terms.sum(), counts
    draw.require(statistic > 1.5 and abs(statistic - 5.99) > 0.5)

    def g_squared(expected):
        by_day = expected * first.sum() / second.sum()
        return 2 * np.sum(first * np.log(first / by_day) + second * np.log(second / expected))

    return Problem(
        given={"counts": counts},
        shown=[pd.DataFrame(counts, ["day (x = 0)", "night (x = 1)"], drinks)],
        parts=[
            calc.baseline_logits(
                "intercepts",
                "The estimates of α for coffee and for water.",
                first,
                labels=drinks[1:],
                marks=2,
                mistakes={OTHER_GROUP: logits[1]},
            ),
            Number(
                "slope",
                "The estimate of β for water.",
                lambda intercepts: logits[1, 1] - intercepts[1],
                marks=2,
                mistakes={
                    LOGIT_FOR_SLOPE: logits[1, 1],
                    OTHER_CATEGORY: logits[1, 0] - logits[0, 0],
                    LOG_NOT_TAKEN: np.exp(slope),
                    LOG_BASE_TEN: slope / np.log(10),
                },
            ),
            Number(
                "se",
                "Its standard error.",
                np.sqrt(variance),
                between=(0, np.inf),
                mistakes={VARIANCE_FOR_SE: variance, EVERY_COUNT: np.sqrt((1 / counts).sum())},
            ),
            Number(
                "expected",
                "The night shift's three expected counts, if both slopes are 0.",
                expected[1],
                places=2,
                labels=drinks,
                between=(0, np.inf),
                mistakes={OTHER_GROUP: expected[0], EQUAL_CATEGORIES: np.full(3, second.mean())},
            ),
            Number(
                "statistic",
                "G² for the hypothesis that both slopes are 0.",
                g_squared,
                places=2,
                within=0.04,
                marks=3,
                between=(0, np.inf),
                mistakes={
                    STATISTICS_SWAPPED: ((counts - expected) ** 2 / expected).sum(),
                    FACTOR_TWO_LOST.saying("Multiply the sum by 2."): lambda expected: (
                        g_squared(expected) / 2
                    ),
                    LOG_BASE_TEN: statistic / np.log(10),
                    ONE_ROW_SUMMED: 2 * terms[1].sum(),
                },
            ),
            calc.decision_if(
                "decision",
                DECIDE,
                np.greater,
                "statistic",
                5.99,
                null=["independence", "the hypothesis that both slopes are 0"],
            ),
        ],
        hints=[
            "The model fits each row's proportions exactly. The day shift's logits are the α's.",
            "With both slopes 0, an expected count is row total × column total / overall total.",
            "G² sums over all six cells. Two slopes are tested, so df = 2.",
        ],
        working=[
            f"The intercepts are log({first[1]} / {first[0]}) and log({first[2]} / {first[0]}): "
            f"{listed(logits[0])}.",
            f"β = log({second[2]} / {second[0]}) − log({first[2]} / {first[0]}) = {listed(slope)}. "
            f"Its standard error is √(1/{first[0]} + 1/{first[2]} + 1/{second[0]} + "
            f"1/{second[2]}) = {listed(np.sqrt(variance))}.",
            f"The expected counts are {listed(expected[0], 2)} by day, and "
            f"{listed(expected[1], 2)} by night.",
            f"G² = 2 × ({summed(terms, 2)}), on 2 degrees of freedom. {compared(statistic, 5.99)}",
        ],
    )


@question("An interaction")
@sharpened("per_decade", "rural_ratio")
def an_interaction(draw):
    web = [draw.number(*ends) for ends in [(0.2, 0.8), (-0.6, -0.3), (-0.9, -0.3), (0.1, 0.25)]]
    radio = [draw.number(*ends) for ends in [(-1, -0.4), (-0.2, 0.2), (0.1, 0.5), (-0.1, 0.1)]]
    _, age, rural, both = web
    decades, gain = draw.integer(2, 3), draw.number(1.5, 5.5, places=1)
    years, ratio = 40 + 10 * decades, np.exp(rural + both * decades)
    table = pd.DataFrame([web, radio], ["web", "radio"], ["Intercept", "age", "rural", "age:rural"])
    return Problem(
        given={"web": web, "years": years, "statistic": gain},
        shown=[table, f"Dropping the interaction gives G² = {gain:.1f}."],
        parts=[
            calc.odds_ratio(
                "per_decade",
                "For rural people, the odds ratio of web against television for ten more years.",
                age + both,
                marks=2,
                mistakes={
                    MAIN_EFFECT_ALONE: np.exp(age),
                    INTERACTION_ALONE: np.exp(both),
                    BOTH_MAIN_EFFECTS: np.exp(age + rural + both),
                    YEARS_FOR_DECADES: np.exp(10 * (age + both)),
                },
            ),
            calc.odds_ratio(
                "rural_ratio",
                f"At {years} years old, the odds ratio of web against television, for rural people "
                "against the others.",
                rural + both * decades,
                marks=3,
                mistakes=dummy_ratio_slips(rural, both, at=decades),
            ),
            calc.dropped_parameters(
                "df",
                "The degrees of freedom of the test of the interaction.",
                [1],
                logits=2,
                full=8,
            ),
            Choice(
                "conclusion",
                "At the 5% significance level, what does that test show?",
                "There is no evidence that the slopes of age differ between the two groups.",
                marks=2,
                wrong={
                    "The slopes of age are the same in the two groups.": NULL_PROVED,
                    "There is no evidence that age is related to the source of news.": "Both "
                    "models contain age. Only the interaction is being tested.",
                    "There is evidence that the slopes of age differ between the two groups.": (
                        "Compare G² with the critical value. Only a larger G² is evidence."
                    ),
                },
            ),
            Choice(
                "new_source",
                "Podcasts become a fourth choice. If the model's form still holds, with the same "
                "coefficients, what stays the same for each person?",
                "The odds of radio against television.",
                marks=2,
                wrong={
                    "The probability of radio.": "Podcasts add a term to the denominator, so all "
                    "three old probabilities fall.",
                    "The odds of radio against all the other sources together.": (
                        ONE_AGAINST_REST.saying("The other sources now include podcasts.")
                    ),
                },
            ),
        ],
        hints=[
            "Write web's logit for rural = 0 and for rural = 1. Each is a straight line in age.",
            f"`age` counts decades from 40, so {years} years old is age = {decades}.",
        ],
        working=[
            f"The rural slope is {summed([age, both], 2)}, so the odds ratio is "
            f"exp({listed(age + both, 2)}) = {listed(np.exp(age + both))}.",
            f"At age = {decades} the two logits differ by "
            f"{summed([rural, both], 2, times=[decades])}, and exp of that is {listed(ratio)}.",
            f"The interaction has one coefficient in each of two logits, so df = 2. "
            f"{compared(gain, 5.99)}",
            "The odds of two sources depend only on their own logits. This is the independence of "
            "irrelevant alternatives. It is doubtful here, if podcasts mainly replace radio.",
        ],
    )
