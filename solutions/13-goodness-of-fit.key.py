"""The numbers, answers and feedback for 13-goodness-of-fit.ipynb."""

from functools import cache
from math import factorial, prod

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit

import coursekit as ck
from coursekit.exercises import Choice, Mistake, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes import WRONG_SIGN
from coursekit.exercises.mistakes.cumulative import (
    CUMULATIVE_FOR_CATEGORY,
    OTHER_CONVENTION,
    differences,
)
from coursekit.exercises.mistakes.goodness_of_fit import (
    CASES_DEVIANCE,
    DEVIANCE_KINDS_MIXED,
    DIVIDED_BY_OBSERVED,
    EQUAL_CATEGORIES,
    EVENTS_ONLY,
    FIT_NOT_ALLOWED_FOR,
    INDEPENDENCE_DF,
    MEAN_FOR_VARIANCE,
    ONE_ROW_SUMMED,
    ORDINAL_PARAMETERS,
    PROBABILITIES_FOR_COUNTS,
    RESIDUAL_NOT_ROOTED,
    RESIDUAL_OVER_EXPECTED,
    RESIDUAL_OVER_OBSERVED,
    SD_FOR_VARIANCE,
    SLOPE_FOR_EACH_SPLIT,
    SQUARED_RESIDUAL,
    VARIANCES_ADDED,
)
from coursekit.exercises.mistakes.likelihood import (
    ARGUMENTS_SWAPPED,
    COUNTS_LEFT_OUT,
    FACTOR_TWO_LOST,
    INTERCEPTS_NOT_COUNTED,
    NULL_PROVED,
    P_OF_THE_NULL,
    STATISTICS_SWAPPED,
    swapped_tail,
)
from coursekit.exercises.mistakes.logits import LOG_BASE_TEN, OTHER_GROUP
from coursekit.exercises.mistakes.models import CUTPOINTS_NOT_COUNTED
from coursekit.exercises.questions.precision import sharpened

heart = ck.data.heart()
GRADES = ["normal", "mild", "severe"]
MEASUREMENTS = ["age", "chol", "oldpeak", "thalachh", "trtbps"]

ORDERS_LEFT_OUT = Mistake(
    "The multinomial coefficient left out",
    "That is the probability of one order of the men. Multiply it by the number of orders.",
)
EVERY_ORDER_COUNTED = Mistake(
    "n! taken for the multinomial coefficient",
    "Exchanging two men of the same category gives the same list. Divide n! by the factorial of "
    "each count.",
)
COUNTS_NOT_FACTORIAL = Mistake(
    "n! divided by the counts, not their factorials",
    "You divided by the counts themselves. Divide by their factorials.",
)
LOG_FORGOTTEN = Mistake(
    "The predictor's log not taken", "The predictor is log(years). Take the log, then multiply."
)
OUTLIER_FOR_INFLUENTIAL = Mistake(
    "The least probable case taken for the most influential",
    "That patient has the least probable outcome. Influence depends on the predictors too: use "
    "the column `cooks_distance`.",
)
LEVERAGE_FOR_INFLUENCE = Mistake(
    "Leverage taken for influence",
    "That patient has the highest leverage. Such a case moves the fit little if it agrees with "
    "the trend: use the column `cooks_distance`.",
)
CHANGE_NOT_STANDARDISED = Mistake(
    "A change not divided by its standard error",
    "That is the change in the slope. Divide it by the slope's standard error.",
)
INFLUENTIAL_SO_DELETED = Mistake(
    "A case deleted for being influential",
    "Influence does not show that a case is wrong. Leaving out real cases because they disagree "
    "makes the model look better than it is.",
)
ONE_CASES_VARIANCE = Mistake(
    "One case's variance for a count's", "That is for one man. Multiply it by n."
)
OTHER_STATISTIC = Mistake(
    "The comparison of two models for one model's G²",
    "That compares B with A. VGAM compares B with the saturated model.",
)


@question("The probability of some counts")
@sharpened("probability", "variance")
def multinomial_probability(draw):
    counts = np.array([draw.integer(3, 4), draw.integer(1, 2), draw.integer(1, 2)])
    mild, severe = draw.number(0.18, 0.3), draw.number(0.12, 0.25)
    pi, n = np.round([1 - mild - severe, mild, severe], 2), int(counts.sum())
    orders, one_order = factorial(n) // prod(map(factorial, counts)), np.prod(pi**counts)
    variance = n * pi[0] * (1 - pi[0])
    factorials = " × ".join(f"{count}!" for count in counts)
    powers = " × ".join(f"{p:g}^{count}" for p, count in zip(pi, counts, strict=True))
    return Problem(
        given={"counts": counts, "pi": pi},
        shown=[
            f"The probabilities of normal, mild and severe are {listed(pi, 2)}. Among {n} men, "
            f"{counts[0]} are normal, {counts[1]} mild and {counts[2]} severe."
        ],
        parts=[
            Number(
                "orders",
                "The multinomial coefficient: how many orders give these counts.",
                orders,
                places=0,
                between=(0, np.inf),
                mistakes={
                    EVERY_ORDER_COUNTED: factorial(n),
                    COUNTS_NOT_FACTORIAL: factorial(n) / counts.prod(),
                },
            ),
            Number(
                "probability",
                "The probability of these counts.",
                lambda orders: orders * one_order,
                places=4,
                between=(0, 1),
                mistakes={
                    ORDERS_LEFT_OUT: one_order,
                    COUNTS_LEFT_OUT.saying(
                        "You used each probability once. Raise each to the power of its count."
                    ): lambda orders: orders * pi.prod(),
                },
            ),
            Number(
                "variance",
                f"The variance of the number who are normal, in groups of {n} men.",
                variance,
                between=(0, np.inf),
                mistakes={
                    MEAN_FOR_VARIANCE: n * pi[0],
                    SD_FOR_VARIANCE: np.sqrt(variance),
                    ONE_CASES_VARIANCE: variance / n,
                },
            ),
        ],
        hints=[
            "The probability is the number of orders, times the probability of any one order.",
            "Each man is normal or not, so the number who are normal is binomial.",
        ],
        working=[
            f"There are {n}! / ({factorials}) = {orders} orders.",
            f"The probability is {orders} × {powers} = {listed(orders * one_order, 4)}.",
            f"The variance is {n} × {pi[0]:g} × {1 - pi[0]:.2f} = {listed(variance)}.",
        ],
    )


@cache
def miners_fit():
    return ck.ordinal("cbind(normal, mild, severe) ~ log(years)", ck.data.miners())


@question("Expected counts")
def expected_counts(draw):
    fit = miners_fit()
    cutpoints, slope = fit.cutpoints.round(3).to_numpy(), round(fit.coef.iloc[0], 3)
    years, men = draw.integer(20, 50), draw.integer(25, 60)
    x_beta = slope * np.log(years)

    def probabilities(linear_predictor):
        return differences(expit(cutpoints - linear_predictor))

    pi = probabilities(x_beta)
    return Problem(
        given={"cutpoints": cutpoints, "slope": slope, "years": years, "men": men},
        shown=[
            f"The cutpoints are {listed(cutpoints)}, and the slope of log(years) is "
            f"{listed(slope)}. A new group has {men} men, each with {years} years of exposure."
        ],
        parts=[
            Number(
                "x_beta",
                "The group's linear predictor, xβ.",
                x_beta,
                mistakes={LOG_FORGOTTEN: slope * years, LOG_BASE_TEN: slope * np.log10(years)},
            ),
            Number(
                "expected",
                "The expected numbers of normal, mild and severe men.",
                lambda x_beta: men * probabilities(x_beta),
                places=1,
                marks=2,
                between=(0, np.inf),
                labels=GRADES,
                mistakes={
                    PROBABILITIES_FOR_COUNTS: pi,
                    CUMULATIVE_FOR_CATEGORY: men * np.cumsum(pi),
                    OTHER_CONVENTION: men * probabilities(-x_beta),
                },
            ),
        ],
        hints=[
            "Find P(Y ≤ normal) and P(Y ≤ mild) from σ(αⱼ − xβ), and subtract.",
            "An expected count is the group's size times a probability. The three add up to n.",
        ],
        working=[
            f"xβ = {listed(slope)} × log {years} = {listed(x_beta)}, so the two cumulative "
            f"probabilities are {listed(expit(cutpoints - x_beta))}.",
            f"By subtraction, the probabilities are {listed(pi)}. Multiplied by {men}, they give "
            f"{listed(men * pi, 1)}.",
        ],
    )


@question("G² and X² by hand")
@sharpened("g2", "x2")
def two_statistics(draw):
    ranges = [[(24, 34), (6, 12), (3, 6)], [(14, 22), (9, 15), (10, 16)]]
    observed = np.array([[draw.integer(*ends) for ends in row] for row in ranges])
    n, pi = observed.sum(axis=1), observed.sum(axis=0) / observed.sum()
    expected = np.outer(n, pi)
    terms = (observed * np.log(observed / expected)).ravel()
    squares = ((observed - expected) ** 2 / expected).ravel()
    g2, x2 = 2 * terms.sum(), squares.sum()

    def table(expected):
        """Both rows, from the student's first row."""
        return np.array([expected, expected * n[1] / n[0]])

    def deviance(expected):
        return 2 * (observed * np.log(observed / table(expected))).sum()

    def pearson(expected):
        return ((observed - table(expected)) ** 2 / table(expected)).sum()

    return Problem(
        given={"observed": observed},
        shown=[pd.DataFrame(observed, ["mine A", "mine B"], GRADES)],
        parts=[
            Number(
                "expected",
                "The three expected counts for mine A.",
                expected[0],
                places=2,
                between=(0, np.inf),
                labels=GRADES,
                mistakes={
                    PROBABILITIES_FOR_COUNTS: pi,
                    EQUAL_CATEGORIES: np.full(3, n[0] / 3),
                    OTHER_GROUP.saying("Those are for mine B."): expected[1],
                },
            ),
            Number(
                "g2",
                "G², over all six cells.",
                deviance,
                places=2,
                within=0.06,
                marks=2,
                between=(0, np.inf),
                mistakes={
                    FACTOR_TWO_LOST.saying("That is half of it: G² = 2 Σ O log(O / E)."): g2 / 2,
                    LOG_BASE_TEN: g2 / np.log(10),
                    STATISTICS_SWAPPED: x2,
                    ONE_ROW_SUMMED: 2 * terms[:3].sum(),
                },
            ),
            Number(
                "x2",
                "X², over all six cells.",
                pearson,
                places=2,
                within=0.06,
                marks=2,
                between=(0, np.inf),
                mistakes={
                    DIVIDED_BY_OBSERVED: ((observed - expected) ** 2 / observed).sum(),
                    STATISTICS_SWAPPED: g2,
                    ONE_ROW_SUMMED: squares[:3].sum(),
                },
            ),
        ],
        hints=[
            "Under this model, a category's estimated probability is its column total over the "
            "total of the table.",
            "G² = 2 Σ O log(O / E), with natural logs, and X² = Σ (O − E)² / E.",
        ],
        working=[
            f"The column totals give probabilities of {listed(pi, 4)}. So mine A expects "
            f"{listed(expected[0], 2)}, and mine B expects {listed(expected[1], 2)}.",
            f"G² = 2 × ({summed(terms)}) = {listed(g2, 2)}.",
            f"X² = {summed(squares)} = {listed(x2, 2)}.",
        ],
    )


@question("Test the fit")
def fit_of_a_table(draw):
    rows, K, slopes = draw.integer(9, 16), draw.integer(3, 5), draw.integer(2, 3)
    free, m, nominal = rows * (K - 1), K - 1 + slopes, (K - 1) * (1 + slopes)
    statistic = round((free - m) * draw.number(0.85, 1.25), 1)
    p = chdtrc(free - m, statistic)
    draw.require(p > 0.12)
    return Problem(
        given={"rows": rows, "categories": K, "slopes": slopes, "statistic": statistic},
        shown=[
            f"The table has {rows} groups and {K} categories. A proportional-odds model with "
            f"{slopes} slopes gives G² = {statistic:g}."
        ],
        parts=[
            calc.residual_df(
                "df",
                "The degrees of freedom of G².",
                rows,
                K,
                m,
                mistakes={
                    CUTPOINTS_NOT_COUNTED: free - slopes,
                    SLOPE_FOR_EACH_SPLIT: free - nominal,
                    INDEPENDENCE_DF: free - (K - 1),
                },
            ),
            calc.chi_squared_p_value(
                "p_value",
                "Its p-value.",
                statistic,
                "df",
                mistakes={ARGUMENTS_SWAPPED: lambda df: swapped_tail(statistic, df)},
            ),
            calc.residual_df(
                "df_multinomial",
                "The degrees of freedom for a multinomial model with the same predictors.",
                rows,
                K,
                nominal,
                mistakes={
                    INTERCEPTS_NOT_COUNTED: free - (K - 1) * slopes,
                    ORDINAL_PARAMETERS: free - m,
                    INDEPENDENCE_DF: free - (K - 1),
                },
            ),
            Choice(
                "conclusion",
                "What does the p-value tell you?",
                "This test finds no evidence that the model fits badly.",
                wrong={
                    "The model has been shown to be true.": NULL_PROVED.saying(
                        "A large p is not proof. This test has little power for any one fault."
                    ),
                    "There is no evidence that the predictors matter.": "That needs a comparison "
                    "with a smaller model. Here the null hypothesis is the fitted model.",
                    "It is the probability that the model is true.": P_OF_THE_NULL,
                },
            ),
        ],
        hints=[
            "The df is the saturated model's number of parameters, less the fitted model's.",
            "The saturated model has K − 1 parameters for each group. Cutpoints and intercepts "
            "are parameters too. The p-value is `chi2.sf(statistic, df)`.",
        ],
        working=[
            f"The saturated model has {rows} × {K - 1} = {free} parameters. Ours has {K - 1} "
            f"cutpoints and {slopes} slopes, so df = {free} − {m} = {free - m}, and "
            f"p = {listed(p)}.",
            f"The multinomial model has {K - 1} × {1 + slopes} parameters, so its df is "
            f"{free - nominal}.",
        ],
    )


@question("Two numbers called deviance")
def two_deviances(draw):
    saturated, small = draw.number(500, 900), draw.number(24, 40)
    large = draw.number(7, 15)
    d_small, d_large = round(saturated + small, 2), round(saturated + large, 2)
    return Problem(
        given={"deviance_a": d_small, "g2_a": small, "deviance_b": d_large},
        shown=[
            f"For model A, the deviance, −2ℓ, is {d_small:.2f}, and VGAM prints a residual "
            f"deviance of {small:.2f}. For model B, the deviance is {d_large:.2f}."
        ],
        parts=[
            Number(
                "loglik_saturated",
                "The saturated model's log-likelihood, without the multinomial coefficients.",
                -saturated / 2,
                places=2,
                between=(-np.inf, 0),
                mistakes={
                    FACTOR_TWO_LOST.saying(
                        "That is twice the log-likelihood. The two deviances differ by −2 times it."
                    ): -saturated,
                    CASES_DEVIANCE.saying(
                        "That is model A's own log-likelihood. The saturated model's is higher, by "
                        "half of G²."
                    ): -d_small / 2,
                },
            ),
            Number(
                "g2_b",
                "The residual deviance that VGAM would print for model B.",
                lambda loglik_saturated: d_large + 2 * loglik_saturated,
                also=large,
                places=2,
                between=(0, np.inf),
                mistakes={CASES_DEVIANCE: d_large, OTHER_STATISTIC: small - large},
            ),
            calc.likelihood_ratio(
                "statistic",
                "The likelihood-ratio statistic for the extra term.",
                small,
                "g2_b",
                places=2,
                mistakes={DEVIANCE_KINDS_MIXED: d_large - small},
            ),
        ],
        hints=[
            "VGAM prints G², which is the model's −2ℓ less the saturated model's.",
            "Both models use the same table, so they have the same saturated model.",
        ],
        working=[
            f"The saturated model has −2ℓ = {d_small:.2f} − {small:.2f} = {saturated:.2f}, so its "
            f"ℓ is {listed(-saturated / 2, 2)}.",
            f"For B, G² = {d_large:.2f} − {saturated:.2f} = {large:.2f}.",
            f"The statistic is {d_small:.2f} − {d_large:.2f} = {small - large:.2f}. The two values "
            "of G² have the same difference.",
        ],
    )


@question("One cell's residual")
@sharpened("pearson", "standardised")
def one_residual(draw):
    n, pi = 10 * draw.integer(6, 12), draw.number(0.6, 0.8)
    expected, variance = n * pi, n * pi * (1 - pi)
    fitted = round(variance * draw.number(0.25, 0.45), 1)
    se = np.sqrt(variance - fitted)
    observed = round(expected + draw.choice([-1, 1]) * draw.number(2.05, 2.4) * se)
    difference = observed - expected
    draw.require(2 < abs(difference / se) < 2.5)
    return Problem(
        given={"n": n, "pi": pi, "observed": observed, "variance_of_e": fitted},
        shown=[
            f"In a group of {n} men, {observed} are normal. The fitted probability of normal is "
            f"{pi:.2f}, and the variance of the expected count is Var(E) = {fitted:g}."
        ],
        parts=[
            Number(
                "pearson",
                "The cell's Pearson residual.",
                difference / np.sqrt(expected),
                places=2,
                mistakes={
                    RESIDUAL_OVER_EXPECTED: difference / expected,
                    RESIDUAL_OVER_OBSERVED: difference / np.sqrt(observed),
                    SQUARED_RESIDUAL: difference**2 / expected,
                    WRONG_SIGN: -difference / np.sqrt(expected),
                },
            ),
            Number(
                "standardised",
                "Its standardised residual.",
                difference / se,
                places=2,
                marks=2,
                mistakes={
                    FIT_NOT_ALLOWED_FOR: difference / np.sqrt(variance),
                    VARIANCES_ADDED: difference / np.sqrt(variance + fitted),
                    MEAN_FOR_VARIANCE.saying(
                        "You used nπ for the variance of O. It is nπ(1 − π)."
                    ): difference / np.sqrt(expected - fitted),
                    RESIDUAL_NOT_ROOTED: difference / se**2,
                },
            ),
            Choice(
                "meaning",
                "The table has 30 cells. The others are inside ±2, with no pattern. What follows?",
                "One such residual among 30 is no surprise, even if the model is true.",
                wrong={
                    "Reject the model at the 5% level, because a residual is outside ±2.": "That "
                    "level is for one cell chosen in advance. You have looked at 30.",
                    "Remove this group, and fit the model again.": "Nothing shows that its counts "
                    "are wrong. A true model gives about 1 such residual in 20 cells.",
                    "Use the Pearson residual, since it is inside ±2.": "Pearson residuals vary "
                    "less than a standard normal, so ±2 is the wrong guide for them.",
                },
            ),
        ],
        hints=[
            "E = nπ. Both residuals have O − E on top.",
            "The Pearson residual divides by √E. The other divides by √(nπ(1 − π) − Var(E)).",
        ],
        working=[
            f"E = {n} × {pi:.2f} = {expected:.1f}, so O − E = {listed(difference, 1)}. Divided by "
            f"√{expected:.1f}, that is {listed(difference / np.sqrt(expected), 2)}.",
            f"The variance of O − E is {listed(variance)} − {fitted:g} = {listed(se**2)}. So the "
            f"standardised residual is {listed(difference / se, 2)}.",
        ],
    )


@question("A true model that is rejected")
def ungrouped(draw):
    n = 50 * draw.integer(6, 16)
    events = round(n * draw.number(0.32, 0.46))
    pi = events / n
    terms = np.array([events * np.log(pi), (n - events) * np.log(1 - pi)])
    deviance = -2 * terms.sum()
    return Problem(
        given={"n": n, "events": events},
        shown=[f"There are {n} rows, and {events} of them are events."],
        parts=[
            Number(
                "deviance",
                "The deviance, with each row as its own group.",
                deviance,
                places=1,
                within=1,
                marks=2,
                between=(0, np.inf),
                mistakes={
                    FACTOR_TWO_LOST.saying("That is −ℓ. The deviance is −2ℓ."): deviance / 2,
                    EVENTS_ONLY: -2 * terms[0],
                    LOG_BASE_TEN: deviance / np.log(10),
                },
            ),
            Choice(
                "reason",
                f"That is far out in the right tail of χ² on {n - 1} df. Why?",
                "With one case in each group, the deviance does not follow χ².",
                marks=2,
                wrong={
                    "The sample is too small for χ², and more rows would help.": "Each "
                    "new row adds new cells. The expected counts stay below 1.",
                    "It is a Type I error, which happens in 5% of samples.": "It would happen in "
                    "almost every sample. The deviance here depends only on n and the proportion.",
                    "The model needs a predictor.": "Every case has the same probability, so the "
                    "model is true. The fault is in the test.",
                },
            ),
        ],
        hints=[
            "The estimate of π is the proportion of events. The saturated model has ℓ = 0.",
            "Each event adds log π to ℓ, and each other case adds log(1 − π).",
        ],
        working=[
            f"π is estimated by {events} / {n} = {listed(pi, 4)}. So the deviance is "
            f"−2 × ({summed(terms, 2)}) = {listed(deviance, 1)}.",
            "χ² needs large expected counts. Here every one is below 1, however many rows we have.",
        ],
    )


@cache
def left_out(formula, row):
    return ck.ordinal(formula, heart.drop(index=row))


@cache
def most_influential(formula):
    fit = ck.ordinal(formula, heart)
    table = ck.influence(fit).table.sort_values("cooks_distance", ascending=False)
    return fit, table, left_out(formula, int(table.index[0]))


@question("The most influential patient")
def influential_patient(draw):
    terms = [*sorted(draw.sample(MEASUREMENTS, 2)), draw.choice(["exang", "fbs", "sex"])]
    term = draw.choice(terms[:2])
    fit, table, without = most_influential("output ~ " + " + ".join(terms))
    row, distances = int(table.index[0]), table["cooks_distance"].to_numpy()
    change, se = fit.coef[term] - without.coef[term], fit.se[term]
    draw.require(distances[0] > 1.05 * distances[1] and abs(change / se) > 0.08)
    rivals = {
        OUTLIER_FOR_INFLUENTIAL: int(table["probability"].idxmin()),
        LEVERAGE_FOR_INFLUENCE: int(table["leverage"].idxmax()),
    }
    return Problem(
        given={"formula": fit.formula, "term": term},
        shown=[f"Your model is `{fit.formula}`, and your term is `{term}`."],
        parts=[
            Number(
                "row",
                "The label of the row with the largest Cook's distance, as the library shows it.",
                row,
                places=0,
                between=(0, np.inf),
                mistakes={mistake: other for mistake, other in rivals.items() if other != row},
            ),
            Number(
                "dfbetas",
                "That row's DFBETAS for your term: the slope with it, minus the slope without it, "
                "over the standard error with it.",
                lambda row: (fit.coef[term] - left_out(fit.formula, int(row)).coef[term]) / se,
                also=ck.influence(fit).dfbetas.loc[row, term],
                places=2,
                marks=2,
                mistakes={CHANGE_NOT_STANDARDISED: change},
            ),
            Choice(
                "action",
                "Suppose that you check this patient's record, and it is correct. What then?",
                "Keep the patient, and say whether the conclusions depend on this one case.",
                wrong={
                    "Delete the patient, because the model then fits better.": (
                        INFLUENTIAL_SO_DELETED
                    ),
                    "Delete the patient, and repeat this with each new fit.": "Some case always "
                    "has the largest distance, so you would delete one real case after another.",
                    "Change the patient's severity to the one that the model predicts.": "That "
                    "would be inventing data. The model must describe the data that you have.",
                },
            ),
        ],
        hints=[
            "`ck.influence(fit).table` has a column `cooks_distance`. Try its `.idxmax()`.",
            "`fit.refit(data=heart.drop(index=row))` fits the model without that row.",
        ],
        working=[
            f"Row {row} has the largest Cook's distance, {listed(distances[0])}.",
            f"The slope of {term} is {listed(fit.coef[term], 5)} with it, and "
            f"{listed(without.coef[term], 5)} without it. The standard error is {listed(se, 5)}, "
            f"so DFBETAS = {listed(change / se, 2)}.",
        ],
    )
