"""The numbers, answers and feedback for 11-separation.ipynb."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import chdtrc, log_expit, ndtr

import coursekit as ck
from coursekit.exercises import Choice, Function, Label, Mistake, Number, Problem, listed, question
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.goodness_of_fit import EVENTS_ONLY
from coursekit.exercises.mistakes.likelihood import (
    DEVIANCES_DOUBLED,
    FACTOR_TWO_LOST,
    LIKELIHOOD_FOR_LOG,
    NULL_PROVED,
    VARIANCE_FOR_SE,
)
from coursekit.exercises.mistakes.logits import LOG_BASE_TEN, LOGIT_FOR_SLOPE
from coursekit.exercises.mistakes.models import (
    HALF_FOR_ONE_CELL,
    HUGE_SE_AS_NO_EFFECT,
    ONE_DIRECTION,
    R_NOT_SQUARED,
    TOUCHING_MISSED,
    VIF_NOT_INVERTED,
)

iris = ck.data.iris()
MEASURES = ["Sepal.Length", "Sepal.Width", "Petal.Length", "Petal.Width"]

ALL_TAKEN_AS_EVENTS = Mistake(
    "Every case taken as an event",
    "You added log σ(βx) for all four. A case with y = 0 adds log(1 − σ(βx)).",
)


@cache
def fitted(terms, remainder, method="ml"):
    """A fit to all but every tenth flower."""
    rows = iris[iris.index % 10 != remainder]
    formula = "Species ~ " + " + ".join(terms)
    return ck.multinomial(formula, rows, baseline="versicolor", method=method)


def your_flowers(remainder):
    return f"Your flowers are `iris[iris.index % 10 != {remainder}]`."


def gaps(x, y):
    """How far the events lie above the other cases, and how far below."""
    return np.array([x[y == 1].min() - x[y == 0].max(), x[y == 0].min() - x[y == 1].max()])


@question("A likelihood with no maximum")
def no_top(draw):
    x = (
        np.array([*sorted(draw.sample(range(-15, -1), 2)), *sorted(draw.sample(range(2, 16), 2))])
        / 10
    )
    slopes = np.array([1, draw.integer(3, 6)])
    each = log_expit(np.outer(slopes, abs(x)))
    return Problem(
        given={"x": x, "slopes": slopes},
        shown=[f"The four cases have x = {listed(x, 1)}, and y = 0, 0, 1, 1."],
        parts=[
            Number(
                "logliks",
                f"The log-likelihood at β = 1, and at β = {slopes[1]}.",
                each.sum(axis=1),
                marks=2,
                within=0.004,
                between=(-np.inf, 0),
                labels=slopes.tolist(),
                mistakes={
                    ALL_TAKEN_AS_EVENTS: log_expit(np.outer(slopes, x)).sum(axis=1),
                    EVENTS_ONLY: each[:, 2:].sum(axis=1),
                    LOG_BASE_TEN: each.sum(axis=1) / np.log(10),
                    LIKELIHOOD_FOR_LOG: np.exp(each.sum(axis=1)),
                },
            ),
            Number(
                "limit",
                "What it tends to as β grows without limit.",
                0,
                places=0,
                between=(-np.inf, 0),
                mistakes={LIKELIHOOD_FOR_LOG: 1},
            ),
            Choice(
                "estimate",
                "So what is the maximum-likelihood estimate of β?",
                "No finite value: any β is beaten by a larger one.",
                wrong={
                    "The value at which the software stops.": "That depends on the software's "
                    "tolerance, and not on the data. One more step would always do better.",
                    "0, since that is where the log-likelihood ends up.": "It is ℓ that tends to "
                    "0. At β = 0 every probability is one half, which fits badly.",
                    "Any positive value, since all make the right predictions.": "They do. But a "
                    "steeper curve gives each outcome a higher probability, and so a higher ℓ.",
                },
            ),
        ],
        hints=[
            "A case with y = 1 adds log σ(βx). A case with y = 0 adds log(1 − σ(βx)).",
            "As β grows, what happens to the probability that each case's own outcome gets?",
        ],
        working=[
            *(
                f"At β = {slope} the observed outcomes get {listed(np.exp(logs))}, whose logs add "
                f"to {listed(logs.sum())}."
                for slope, logs in zip(slopes, each, strict=True)
            ),
            "All four probabilities rise towards 1, so ℓ rises towards 0 and never gets there.",
        ],
    )


@question("Write a test for separation")
def write_is_separated(draw):
    def trial(y, touching=False):
        x = np.array(sorted(draw.sample(range(1, 60), 6))) / 10
        x[3] = x[2] if touching else x[3]
        order = draw.sample(range(6), 6)
        return x[order], np.array(y)[order]

    rising, falling, mixed = [0, 0, 0, 1, 1, 1], [1, 1, 0, 0, 0, 0], [0, 0, 1, 0, 1, 1]
    return Problem(
        parts=[
            Function(
                "is_separated",
                "True if the slope of y on x has no finite estimate.",
                lambda x, y: gaps(x, y).max() >= 0,
                marks=3,
                trials=[
                    trial(rising),
                    trial(mixed),
                    trial(falling),
                    trial(rising, touching=True),
                    trial(mixed[::-1]),
                ],
                extremes=[([-1e9, 1e9], [1, 0])],
                mistakes={
                    TOUCHING_MISSED: lambda x, y: gaps(x, y).max() > 0,
                    ONE_DIRECTION: lambda x, y: gaps(x, y)[0] >= 0,
                },
            )
        ],
        hints=[
            "`x[y == 1]` and `x[y == 0]` are the two groups. Only their ends matter.",
            "They are separated if either group's largest x is at most the other's smallest.",
        ],
        working=[
            "def is_separated(x, y):\n"
            "    events, others = x[y == 1], x[y == 0]\n"
            "    return others.max() <= events.min() or events.max() <= others.min()",
            "With <= it also catches groups that only touch.",
        ],
    )


@question("A printout that misleads")
def misleading_printout(draw):
    slope, se = draw.number(17, 22), float(draw.integer(1500, 4000))
    null, gain = draw.number(60, 90), draw.number(14, 26)
    deviances, p = np.round([null, null - gain], 2), 2 * ndtr(-slope / se)
    return Problem(
        given={"slope": slope, "se": se, "deviances": deviances},
        shown=[
            f"         Estimate  Std. Error\nexposed  {slope:8.2f}  {se:10.2f}\n\n"
            f"    Null deviance: {deviances[0]:.2f}\nResidual deviance: {deviances[1]:.2f}"
        ],
        parts=[
            calc.normal_p_value("wald_p", "Wald's two-sided p-value.", slope / se),
            calc.chi_squared_p_value(
                "lrt_p",
                "The likelihood-ratio test's p-value, from the χ² distribution.",
                gain,
                1,
                digits=2,
                mistakes={
                    DEVIANCES_DOUBLED: chdtrc(1, 2 * gain),
                    FACTOR_TWO_LOST.saying(
                        "You halved G². It is the whole difference between the deviances."
                    ): chdtrc(1, gain / 2),
                },
            ),
            Choice(
                "verdict",
                "What do you report?",
                "Strong evidence of an effect, whose size has no finite estimate.",
                wrong={
                    "No evidence of an effect, since the standard error is so large.": (
                        HUGE_SE_AS_NO_EFFECT
                    ),
                    f"Strong evidence of an effect, with an odds ratio of exp({slope:.2f}).": (
                        "That number is only where the optimiser stopped. With a tighter tolerance "
                        "it would print a larger one."
                    ),
                    "Nothing, since the two tests disagree and neither can be used.": "The "
                    "deviance has reached its limit, so G² can still be used. Its χ² p-value is "
                    "only rough, but this G² is very large.",
                },
            ),
        ],
        hints=[
            "Wald's z is the estimate over its standard error. G² is the fall in deviance.",
            "Which of the printed numbers would change if the optimiser took ten more steps?",
        ],
        working=[
            f"z = {slope:.2f} / {se:.0f} = {listed(slope / se, 4)}, so Wald's p is {listed(p)}.",
            f"G² = {deviances[0]:.2f} − {deviances[1]:.2f} = {gain:.2f}, so p = "
            f"{chdtrc(1, gain):.2g}.",
            "The likelihood is flat at large slopes, which makes the standard error huge. But it "
            "is much lower at a slope of 0, and that is the evidence. With an empty cell the χ² "
            "p-value can be too small, so report a simulated one.",
        ],
    )


@question("An empty cell, and Firth's remedy")
def empty_cell(draw):
    a, c, d = draw.integer(5, 14), draw.integer(6, 15), draw.integer(12, 30)
    table = pd.DataFrame([[a, 0], [c, d]], ["exposed", "not exposed"], ["ill", "well"])
    ratio = ((a + 0.5) / 0.5) / ((c + 0.5) / (d + 0.5))
    return Problem(
        given={"table": table},
        shown=[table],
        parts=[
            Label(
                "infinite",
                'Which has no finite maximum-likelihood estimate: "intercept", "slope" or "both"?',
                "slope",
                among=["intercept", "slope", "both"],
            ),
            calc.log_odds(
                "firth_slope",
                "Firth's estimate of the slope.",
                ratio,
                marks=2,
                mistakes={
                    HALF_FOR_ONE_CELL: np.log((a / 0.5) / (c / d)),
                    LOGIT_FOR_SLOPE: np.log((a + 0.5) / 0.5),
                },
            ),
        ],
        hints=[
            "The intercept is the logit of the unexposed. The slope is the log odds ratio.",
            "Add 0.5 to all four counts, and then work out the log odds ratio in the usual way.",
        ],
        working=[
            f"The intercept is log({c} / {d}) = {listed(np.log(c / d))}, which is finite. The "
            f"exposed have odds of {a} / 0, so the slope is ∞.",
            f"With the halves, the odds ratio is ({a + 0.5} / 0.5) / ({c + 0.5} / {d + 0.5}) = "
            f"{listed(ratio, 2)}, whose log is {listed(np.log(ratio))}.",
        ],
    )


@question("Firth's method on the irises")
def firth_on_iris(draw):
    petal, remainder = draw.choice(MEASURES[2:]), draw.integer(0, 9)
    plain, firth = fitted((petal,), remainder), fitted((petal,), remainder, "firth")
    slopes = [fit.coef.loc["virginica", petal] for fit in (plain, firth)]
    draw.require(slopes[1] < slopes[0] < np.inf)
    return Problem(
        given={"petal": petal, "remainder": remainder},
        shown=[f"{your_flowers(remainder)} Your model is `{plain.formula}`."],
        parts=[
            Number(
                "virginica",
                "Virginica's slope by maximum likelihood, and by Firth's method.",
                slopes,
                places=2,
                labels=["ML", "Firth"],
            ),
            Number(
                "setosa",
                "Setosa's slope by Firth's method.",
                firth.coef.loc["setosa", petal],
                places=2,
            ),
            Choice(
                "finite",
                "Setosa's slope is now finite. What has changed?",
                "The quantity being maximised, which now has a penalty in it.",
                wrong={
                    "The data, since the flowers that caused the separation were dropped.": "Every "
                    "flower is still there, and setosa is as separate as ever.",
                    "The optimiser, which has now found the likelihood's true peak.": "The "
                    "likelihood has no peak to find. Firth's method maximises a different "
                    "function.",
                    "The model, which no longer has logits that are straight lines.": "The model "
                    "is the same. Only the way of estimating its coefficients differs.",
                },
            ),
        ],
        hints=[
            'Fit twice, with `baseline="versicolor"`. The second time, add `method="firth"`.',
            '`fit.coef.loc["virginica", q5.petal]` picks out one slope.',
        ],
        working=[
            "Virginica overlaps versicolor, so its slope was finite already: "
            f"{listed(slopes[0], 2)}. The penalty shrinks it to {listed(slopes[1], 2)}.",
            f"Setosa's was −∞, and becomes {listed(firth.coef.loc['setosa', petal], 2)}. Its sign "
            "comes from the data, and its size depends greatly on the penalty.",
        ],
    )


@question("Multicollinearity")
def correlation_costs(draw):
    r = draw.number(0.8, 0.97)
    vif = 1 / (1 - r * r)
    return Problem(
        given={"r": r},
        shown=[f"Your two predictors have a correlation of {r:.2f}."],
        parts=[
            Number(
                "vif",
                "The variance inflation factor of each.",
                vif,
                places=1,
                between=(1, np.inf),
                mistakes={R_NOT_SQUARED: 1 / (1 - r), VIF_NOT_INVERTED: 1 - r * r},
            ),
            Number(
                "se_factor",
                "Roughly how many times larger that makes each standard error.",
                lambda vif: np.sqrt(vif),
                places=1,
                between=(1, np.inf),
                mistakes={VARIANCE_FOR_SE: lambda vif: vif},
            ),
            Choice(
                "harm",
                "Neither slope's test is significant. What follows?",
                "Either may be dropped while the other stays, but perhaps not both.",
                wrong={
                    "Both may be dropped, since neither has any effect on the outcome.": (
                        NULL_PROVED.saying(
                            "Each test asks what one adds to the other. Two near copies can each "
                            "add nothing, and matter greatly together."
                        )
                    ),
                    "The model's predictions for similar cases cannot be trusted.": "The data "
                    "estimate the two predictors' joint effect well. Only their separate effects "
                    "are in doubt.",
                    "The two slopes are biased towards 0, and should be scaled up.": "Correlation "
                    "makes the estimates noisy. It does not pull them towards 0.",
                },
            ),
        ],
        hints=[
            "VIF = 1 / (1 − R²), where R² is the proportion of one predictor's variance that the "
            "others explain.",
            "With two predictors R² = r². And a VIF multiplies a variance.",
        ],
        working=[
            f"VIF = 1 / (1 − {r:.2f}²) = {listed(vif, 1)}.",
            f"A standard error grows by about the square root of that, {listed(np.sqrt(vif), 1)}.",
            "Test the two together before you drop both.",
        ],
    )


@question("Are two measurements enough?")
def two_enough(draw):
    kept = draw.choice([MEASURES[2:], MEASURES[1::2], MEASURES[::2]])
    remainder = draw.integer(0, 9)
    reduced, full = fitted(tuple(kept), remainder), fitted(tuple(MEASURES), remainder)
    statistic, vif = reduced.deviance - full.deviance, ck.vif(full)["vif"]
    draw.require(statistic > 1)
    return Problem(
        given={"formula": reduced.formula, "remainder": remainder},
        shown=[f"{your_flowers(remainder)} Your smaller model is `{reduced.formula}`."],
        parts=[
            Label(
                "inflated",
                "The measurement with the largest VIF in the full model.",
                vif.idxmax(),
                among=MEASURES,
            ),
            calc.likelihood_ratio(
                "statistic",
                "G² for the smaller model against the full one.",
                reduced.deviance,
                full.deviance,
                places=2,
            ),
            calc.dropped_parameters(
                "df",
                "The difference in their numbers of parameters.",
                [1, 1],
                logits=2,
                full=full.n_params,
            ),
        ],
        hints=[
            "`ck.vif(full)` has a row for each term.",
            "Both fits are separated, but their deviances are exact limits. Subtract them as "
            "usual.",
        ],
        working=[
            f"The VIFs are {listed(vif, 1)}, and the largest is {vif.idxmax()}'s.",
            f"G² = {reduced.deviance:.3f} − {full.deviance:.3f} = {statistic:.2f}.",
            "Two measurements leave each of two logits, which makes 4 parameters. The fits are "
            "separated, so take the p-value from the simulation in `ck.lrt`, and not from χ².",
        ],
    )
