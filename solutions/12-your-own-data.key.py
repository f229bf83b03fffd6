"""The numbers, answers and feedback for 12-your-own-data.ipynb."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit

import coursekit as ck
from coursekit.exercises import Choice, Function, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.cumulative import (
    BOUNDARY_OFF_BY_ONE,
    GAPS_IGNORED,
    LOGIT_FOR_PROBABILITY,
    OTHER_CONVENTION,
    UPPER_TAIL,
)
from coursekit.exercises.mistakes.likelihood import STATISTICS_SWAPPED, SWAPPED_TAIL
from coursekit.exercises.mistakes.logits import (
    LOGITS_ADDED,
    ODDS_FOR_PROBABILITY,
    PAIR_REVERSED,
    PROBABILITY_MULTIPLIED,
)
from coursekit.exercises.mistakes.models import (
    ALPHABETICAL_ORDER,
    CAUSE_CLAIMED,
    FIRST_EXPONENTIATED,
    INCREMENTS_AS_CUTPOINTS,
    INCREMENTS_NOT_EXPONENTIATED,
    LEVEL_READ_AS_MISSING,
    ROWS_TAKEN_AS_LOGITS,
    WEIGHTS_IGNORED,
)
from coursekit.exercises.questions.precision import sharpened

MODES = ["bike", "bus", "car"]
RATINGS = ["poor", "fair", "good"]
ORDERED = [
    "a rating of poor, fair or good",
    "a pain level of none, mild or severe",
    "a final grade from A to E",
    "an opinion, from strongly disagree to strongly agree",
]
UNORDERED = [
    "blood group, coded 1 to 4",
    "the party voted for, coded 1 to 5",
    "the way of travelling to work, coded 1 to 3",
]


def tallied(groups, outcomes, counts):
    """A table with a line for each group and outcome, and its count."""
    lines = pd.MultiIndex.from_product([groups, outcomes], names=["group", "outcome"])
    return pd.DataFrame({"n": np.ravel(counts)}, lines).reset_index()


def cutpoints_from(thresholds):
    return np.cumsum([thresholds[0], *np.exp(thresholds[1:])])


@question("Which model?")
def which_model(draw):
    return Problem(
        parts=[
            Choice(
                "first",
                f"The outcome is {draw.choice(ORDERED)}. Where do you start?",
                "Cumulative logits, with a check of proportional odds.",
                wrong={
                    "Linear regression on the codes 1, 2, 3 and so on.": "That assumes equal steps "
                    "between the categories, and gives no probability for any of them.",
                    "A binary model, for the top category against the rest.": "That throws away "
                    "every other split, and with them much of the information.",
                    "One binary model for each category against the rest.": "Their probabilities "
                    "would not sum to 1, and none of them would use the order.",
                },
            ),
            Choice(
                "second",
                f"The outcome is {draw.choice(UNORDERED)}. Where do you start?",
                "Baseline logits, with any category as the baseline.",
                wrong={
                    "Cumulative logits, since the codes are numbers.": "The codes are only names. "
                    "Number the categories another way, and that model would give other answers.",
                    "Baseline logits, provided that the baseline is the largest category.": "A "
                    "large baseline gives smaller standard errors in the table, but every choice "
                    "gives the same model.",
                },
            ),
        ],
        hints=[
            "Ask whether “at most this category” means anything.",
            "Would it matter if someone shuffled the codes?",
        ],
        working=[
            "The first outcome has a real order, so cumulative logits make sense. If the odds are "
            "also proportional, each predictor needs only one slope. If they are not, free "
            "some slopes, or try another ordinal model or baseline logits.",
            "The second has no order, whatever its codes suggest, so it needs baseline logits.",
        ],
    )


@question("Read the file before the computer does")
def read_the_file(draw):
    n = 10
    pain = draw.sample(["None"] * draw.integer(2, 4) + ["Mild"] * 3 + ["Severe"] * 5, n)
    columns = {
        "age": [str(draw.integer(25, 80)) for _ in range(n)],
        "dose": [f"{draw.number(0.5, 4, places=1):.1f}".replace(".", ",") for _ in range(n)],
    }
    no_age, no_dose = draw.sample(range(n), draw.integer(1, 2)), draw.sample(range(n), 2)
    for column, rows in [("age", no_age), ("dose", no_dose)]:
        for row in rows:
            columns[column][row] = draw.choice(["?", "n/a", ""])
    lines = ["age;dose;pain", *map(";".join, zip(*columns.values(), pain, strict=True))]
    kept = [pain[row] for row in range(n) if row not in no_dose]
    draw.require(len(set(kept)) == 3)
    return Problem(
        given={"lines": lines},
        shown=["\n".join(lines)],
        parts=[
            Number(
                "categories",
                "How many categories the outcome, pain, has.",
                3,
                places=0,
                between=(0, np.inf),
                mistakes={LEVEL_READ_AS_MISSING: 2},
            ),
            Number(
                "rows",
                "How many rows a fit of `pain ~ dose` should use, and one of `pain ~ dose + age`.",
                [len(kept), n - len({*no_age, *no_dose})],
                places=0,
                marks=2,
                between=(0, np.inf),
                labels=["dose", "dose + age"],
                mistakes={
                    GAPS_IGNORED: [n, n],
                    LEVEL_READ_AS_MISSING: [
                        sum(pain[row] != "None" for row in range(n) if row not in lost)
                        for lost in (no_dose, no_dose + no_age)
                    ],
                },
            ),
        ],
        hints=[
            "Semicolons divide the columns, and the comma is a decimal point. A missing value is "
            "written as `?`, as `n/a`, or as nothing.",
            "A row is lost only for a missing value in a column that the model uses, and is lost "
            "only once.",
        ],
        working=[
            "Pain is None, Mild or Severe. None is an answer: the patient has no pain.",
            f"Dose is missing in 2 of the {n} rows, which leaves {len(kept)}. With age as well, "
            f"{len({*no_age, *no_dose})} rows have a missing value, which leaves "
            f"{n - len({*no_age, *no_dose})}.",
        ],
    )


@question("From scikit-learn's rows to R's")
def from_sklearn(draw):
    free = draw.numbers(4, -1.5, 1.5).reshape(2, 2)
    rows = np.vstack([free, -free.sum(axis=0)]).round(2)
    base, k = draw.sample(range(3), 2)
    return Problem(
        given={"rows": rows, "baseline": base, "k": k},
        shown=[pd.DataFrame(rows, MODES, ["intercept", "distance"])],
        parts=[
            Number(
                "logit",
                f"The intercept and slope of {MODES[k]} against {MODES[base]}.",
                rows[k] - rows[base],
                places=2,
                labels=["intercept", "slope"],
                marks=2,
                mistakes={
                    ROWS_TAKEN_AS_LOGITS: rows[k],
                    PAIR_REVERSED: rows[base] - rows[k],
                    LOGITS_ADDED: rows[k] + rows[base],
                },
            ),
            Choice(
                "still",
                "With scikit-learn's default settings, these still differ from R's. Why?",
                "It penalises large slopes, unless you turn that off.",
                wrong={
                    "Its probabilities do not come from softmax.": "They do. Softmax is why "
                    "subtracting one row from all of them changes nothing.",
                    "It uses logarithms to another base.": "Both use natural logarithms.",
                    "R's estimates depend on the baseline, and its own do not.": "You have just "
                    "put them on the same baseline. Two maximum-likelihood fits would now agree.",
                },
            ),
        ],
        hints=[
            "Each row gives one class's linear predictor, and softmax turns the three into "
            "probabilities.",
            "The log of a ratio of two probabilities is the difference of their linear predictors.",
        ],
        working=[
            f"{MODES[k]} minus {MODES[base]}: the intercept is "
            f"{summed([rows[k, 0], -rows[base, 0]], 2)}, and the slope is "
            f"{summed([rows[k, 1], -rows[base, 1]], 2)}. That gives "
            f"{listed(rows[k] - rows[base], 2)}.",
            "By default scikit-learn shrinks the slopes. `C=np.inf` asks for no penalty.",
        ],
    )


@question("From statsmodels' thresholds to cutpoints")
@sharpened("at_most_1")
def from_statsmodels(draw):
    slope, x = draw.number(0.3, 0.9), draw.integer(1, 3)
    thresholds = np.array([draw.number(-1, 0.5), *draw.numbers(2, -0.7, 0.6)])
    cutpoints = cutpoints_from(thresholds)
    table = pd.DataFrame({"coef": [slope, *thresholds]}, ["dose", "0/1", "1/2", "2/3"])
    z = cutpoints[1] - slope * x
    return Problem(
        given={"slope": slope, "thresholds": thresholds, "dose": x},
        shown=[table],
        parts=[
            Number(
                "cutpoints",
                "The three cutpoints.",
                cutpoints,
                marks=2,
                labels=table.index[1:].tolist(),
                mistakes={
                    INCREMENTS_AS_CUTPOINTS: thresholds,
                    INCREMENTS_NOT_EXPONENTIATED: thresholds.cumsum(),
                    FIRST_EXPONENTIATED: np.exp(thresholds).cumsum(),
                },
            ),
            Number(
                "at_most_1",
                f"P(Y ≤ 1) at a dose of {x}.",
                lambda cutpoints: expit(cutpoints[1] - slope * x),
                between=(0, 1),
                mistakes={
                    OTHER_CONVENTION: lambda cutpoints: expit(cutpoints[1] + slope * x),
                    UPPER_TAIL: expit(-z),
                    ODDS_FOR_PROBABILITY: np.exp(z),
                    LOGIT_FOR_PROBABILITY: z,
                    BOUNDARY_OFF_BY_ONE: expit(cutpoints[0] - slope * x),
                },
            ),
        ],
        hints=[
            "The first threshold is the first cutpoint. Each later one is log(αⱼ − αⱼ₋₁).",
            "statsmodels subtracts xβ, as we do.",
        ],
        working=[
            f"The steps are exp of {listed(thresholds[1:], 2)}, which is "
            f"{listed(np.exp(thresholds[1:]))}. Starting from {listed(thresholds[0], 2)}, the "
            f"cutpoints are {listed(cutpoints)}.",
            f"P(Y ≤ 1) = σ({summed([cutpoints[1], -slope], times=[x])}) = {listed(expit(z))}.",
        ],
    )


@question("Write the translation back")
def write_thresholds(draw):
    def cutpoints(count):
        return np.cumsum([draw.number(-2, 0), *draw.numbers(count - 1, 0.3, 2)]).round(2)

    return Problem(
        parts=[
            Function(
                "as_thresholds",
                "From an array of cutpoints to the thresholds that statsmodels would print.",
                lambda cutpoints: np.r_[cutpoints[0], np.log(np.diff(cutpoints))],
                marks=2,
                trials=[(cutpoints(count),) for count in (3, 4, 2, 1)],
                extremes=[([-1000.0, 1000.0, 1000.001],)],
                mistakes={
                    INCREMENTS_AS_CUTPOINTS: lambda cutpoints: cutpoints,
                    INCREMENTS_NOT_EXPONENTIATED.saying(
                        "Those are the steps themselves. statsmodels prints their logs."
                    ): lambda cutpoints: np.diff(cutpoints, prepend=0),
                },
            )
        ],
        hints=[
            "The first cutpoint stays as it is.",
            "`np.diff(cutpoints)` gives the steps, and `np.append` joins two pieces.",
        ],
        working=[
            "def as_thresholds(cutpoints):\n"
            "    return np.append(cutpoints[0], np.log(np.diff(cutpoints)))",
            "A negative threshold after the first just means a step of less than 1.",
        ],
    )


@question("From a table of counts to a test")
@sharpened("p_value", "statistic")
def counts_to_test(draw):
    ranges = [[(25, 45), (25, 45), (20, 40)], [(8, 20), (20, 40), (45, 75)]]
    counts = np.array([[draw.integer(*ends) for ends in row] for row in ranges])
    table = tallied(["centre", "suburb"], MODES, counts)
    full = ck.multinomial("outcome ~ group", table, weights="n")
    statistic = full.null_deviance - full.deviance
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    pearson = np.sum((counts - expected) ** 2 / expected)
    return Problem(
        given={"counts": counts},
        shown=[pd.DataFrame(counts, ["centre", "suburb"], MODES)],
        parts=[
            calc.likelihood_ratio(
                "statistic",
                "G² for the hypothesis that the way of travelling does not depend on the home.",
                full.null_deviance,
                full.deviance,
                places=2,
                marks=2,
                mistakes={WEIGHTS_IGNORED: 0, STATISTICS_SWAPPED: pearson},
            ),
            calc.dropped_parameters(
                "df", "Its degrees of freedom.", [1], logits=2, full=full.n_params
            ),
            calc.chi_squared_p_value(
                "p_value", "Its p-value.", "statistic", "df", digits=2, mistakes=SWAPPED_TAIL
            ),
        ],
        hints=[
            "Make a DataFrame with six rows, and the columns home, mode and n. `q6.counts.ravel()` "
            "lists the counts row by row.",
            'Fit `mode ~ 1` and `mode ~ home`, both with `weights="n"`, and give them to `ck.lrt`.',
        ],
        working=[
            f"The six lines stand for {counts.sum()} people. For them, −2ℓ is "
            f"{full.null_deviance:.2f} without home and {full.deviance:.2f} with it, so G² = "
            f"{statistic:.2f}.",
            f"One dummy in each of two logits makes df = 2, and p = {chdtrc(2, statistic):.2g}.",
        ],
    )


@question("From a survey to a conclusion")
def survey_to_conclusion(draw):
    ranges = [[(35, 55), (30, 50), (15, 30)], [(12, 25), (30, 50), (35, 60)]]
    counts = np.array([[draw.integer(*ends) for ends in row] for row in ranges])
    table = tallied(["alone", "tutored"], RATINGS, counts)
    fit, jumbled = (
        ck.ordinal("outcome ~ group", table, order=order, weights="n")
        for order in (RATINGS, sorted(RATINGS))
    )
    slope, se = fit.coef.iloc[0], fit.se.iloc[0]
    reach = np.exp(np.array([-1.96, 1.96]) * se)
    good = counts[:, -1] / counts.sum(axis=1)
    draw.require(slope > 2.5 * se and good[1] / good[0] < 0.85 * np.exp(slope))
    return Problem(
        given={"counts": counts},
        shown=[pd.DataFrame(counts, ["alone", "tutored"], RATINGS)],
        parts=[
            calc.odds_ratio(
                "odds_ratio",
                "The odds ratio for a better result, tutored against alone.",
                slope,
                places=2,
                mistakes={ALPHABETICAL_ORDER: np.exp(jumbled.coef.iloc[0]), WEIGHTS_IGNORED: 1},
            ),
            calc.odds_ratio_interval(
                "interval", "Its 95% Wald interval.", "odds_ratio", se, places=2
            ),
            Choice(
                "conclusion",
                "Which sentence may go in the report?",
                "Tutored students had higher odds of a better result, by about that factor.",
                marks=2,
                wrong={
                    "Tutoring raised students' odds of a better result, by about that factor.": (
                        CAUSE_CLAIMED
                    ),
                    "Tutored students were more likely to do well, by about that factor.": (
                        PROBABILITY_MULTIPLIED.saying(
                            "“More likely by a factor” is about probabilities. Work out the two "
                            "groups' proportions of good results: their ratio is smaller."
                        )
                    ),
                },
            ),
        ],
        hints=[
            "Lay the table out in six rows, as in the last question.",
            '`ck.ordinal` needs `order=["poor", "fair", "good"]` as well as the weights. Then see '
            "`fit.odds_ratios()`.",
        ],
        working=[
            f"The slope for tutored is {listed(slope)}, with a standard error of {listed(se)}.",
            f"So: “Among {counts.sum()} students, those who chose a tutor had "
            f"{listed(np.exp(slope), 2)} times the odds of a better result (95% interval "
            f"{listed(np.exp(slope) * reach[0], 2)} to {listed(np.exp(slope) * reach[1], 2)}; "
            "proportional-odds model).”",
        ],
    )
