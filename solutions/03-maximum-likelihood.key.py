"""The numbers, answers and feedback for 03-maximum-likelihood.ipynb."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

import coursekit as ck
from coursekit.exercises import Choice, Function, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.likelihood import (
    AT_THE_SAMPLE,
    COUNTS_LEFT_OUT,
    DIAGONAL_INVERTED,
    FACTOR_TWO_LOST,
    INFORMATION_NOT_INVERTED,
    LARGEST_PROBABILITY,
    LIKELIHOOD_FOR_LOG,
    MAXIMUM_GIVEN,
    MEAN_FOR_SUM,
    PROBABILITIES_ADDED,
    START_LEFT_OUT,
    STEP_DOWNHILL,
    STEP_WITHOUT_INFORMATION,
    VARIANCE_FOR_SE,
)
from coursekit.exercises.mistakes.logits import (
    LOG_BASE_TEN,
    LOGIT_AS_PROBABILITY,
    ONE_AGAINST_REST,
    OTHER_CATEGORY,
    OTHER_FIT,
)
from coursekit.exercises.questions.precision import sharpened

glass = ck.data.glass()
TYPES = [1, 2, 7]


@cache
def fitted(formula):
    return ck.multinomial(formula, glass)


@cache
def fitted_alone(formula, k):
    return ck.logistic(formula, glass[glass["Type"].isin([1, k])], event=k)


def some_probabilities(draw, rows):
    percent = np.array([[draw.integer(10, 60), draw.integer(10, 35)] for _ in range(rows)])
    return np.c_[percent, 100 - percent.sum(axis=1)] / 100


def of_observed(probabilities, observed):
    return probabilities[np.arange(len(observed)), observed]


def score_and_information(theta, X, y):
    pi = expit(X @ theta)
    return X.T @ (y - pi), (X.T * pi * (1 - pi)) @ X


@question("The likelihood of four fragments")
def four_fragments(draw):
    shares, observed = some_probabilities(draw, 4), [draw.integer(0, 2) for _ in range(4)]
    table = pd.DataFrame(shares, pd.Index([1, 2, 3, 4], name="fragment"), ["π₁", "π₂", "π₇"])
    types = [TYPES[k] for k in observed]
    factors = of_observed(shares, observed)
    loglik = np.log(factors).sum()
    return Problem(
        given={"probabilities": shares, "types": types},
        shown=[table.assign(**{"true type": types})],
        parts=[
            Number(
                "factors",
                "The four probabilities that multiply to make the likelihood.",
                factors,
                places=2,
                within=0.005,
                between=(0, 1),
                labels=table.index.tolist(),
                mistakes={LARGEST_PROBABILITY: shares.max(axis=1)},
            ),
            Number(
                "loglik",
                "The log-likelihood ℓ.",
                lambda factors: np.log(factors).sum(),
                between=(-np.inf, 0),
                mistakes={
                    PROBABILITIES_ADDED: lambda factors: np.log(factors.sum()),
                    MEAN_FOR_SUM: lambda factors: np.log(factors).mean(),
                    LOG_BASE_TEN: lambda factors: np.log10(factors).sum(),
                    LIKELIHOOD_FOR_LOG: lambda factors: factors.prod(),
                },
            ),
            Number(
                "deviance",
                "The deviance D.",
                lambda loglik: -2 * loglik,
                places=2,
                between=(0, np.inf),
                mistakes={
                    FACTOR_TWO_LOST.saying("That is −ℓ. The deviance is −2ℓ."): (
                        lambda loglik: -loglik
                    )
                },
            ),
        ],
        hints=[
            "The likelihood is the probability that the model gave to what really happened.",
            "Take one number from each row. The log of their product is the sum of their logs.",
        ],
        working=[
            f"The true types were given the probabilities {listed(factors, 2)}.",
            f"Their logs add to ℓ = {summed(np.log(factors))} = {listed(loglik)}.",
            f"D = −2ℓ = {listed(-2 * loglik, 2)}.",
        ],
    )


@question("Write the log-likelihood")
def write_log_likelihood(draw):
    def log_likelihood(probabilities, observed):
        return np.log(of_observed(probabilities, observed)).sum()

    return Problem(
        parts=[
            Function(
                "log_likelihood",
                "From an n × K array, and the column of each row's observed category, to ℓ.",
                log_likelihood,
                marks=3,
                trials=[
                    (some_probabilities(draw, n), [draw.integer(0, 2) for _ in range(n)])
                    for n in (2, 3, 5)
                ],
                extremes=[([[1e-200, 1.0], [1e-200, 1.0]], [0, 0])],
                mistakes={
                    LARGEST_PROBABILITY: lambda p, y: np.log(p.max(axis=1)).sum(),
                    PROBABILITIES_ADDED: lambda p, y: np.log(of_observed(p, y).sum()),
                    MEAN_FOR_SUM: lambda p, y: log_likelihood(p, y) / len(y),
                    LOG_BASE_TEN: lambda p, y: log_likelihood(p, y) / np.log(10),
                    LIKELIHOOD_FOR_LOG: lambda p, y: of_observed(p, y).prod(),
                },
            )
        ],
        hints=[
            "Row i contributes `probabilities[i, observed[i]]`. A loop over the rows will do.",
            "Take the logs first, and then add. A product of small numbers can round to 0.",
        ],
        working=[
            "def log_likelihood(probabilities, observed):\n"
            "    rows = np.arange(len(observed))\n"
            "    return np.log(probabilities[rows, observed]).sum()",
            "Indexing with two arrays picks one entry from each row.",
        ],
    )


@question("A maximum that needs no computer")
def intercepts_only(draw):
    counts = np.array([draw.integer(30, 60), draw.integer(20, 70), draw.integer(8, 25)])
    draw.require(counts[0] != counts[1])
    n, shares = counts.sum(), counts / counts.sum()
    logits, loglik = np.log(counts[1:] / counts[0]), counts @ np.log(shares)
    return Problem(
        given={"counts": counts},
        shown=[f"Your sample has {listed(counts, 0)} fragments of types 1, 2 and 7."],
        parts=[
            calc.baseline_logits(
                "intercepts",
                "The estimates of α₂ and α₇.",
                counts,
                labels=[2, 7],
                within=0.012,  # Room for proportions rounded to three places.
            ),
            Number(
                "loglik",
                "The log-likelihood there.",
                lambda intercepts: counts @ np.log(ck.softmax_from_logits(intercepts)),
                places=1,
                marks=2,
                between=(-np.inf, 0),
                mistakes={
                    COUNTS_LEFT_OUT: np.log(shares).sum(),
                    MEAN_FOR_SUM: loglik / n,
                    LOG_BASE_TEN: loglik / np.log(10),
                },
            ),
        ],
        hints=[
            "Turn the three proportions into two baseline logits. The total, n, cancels.",
            "Every fragment of type k adds log π̂ₖ to ℓ. How many such fragments are there?",
        ],
        working=[
            f"Of {n} fragments, the proportions are {listed(shares)}.",
            f"α̂₂ = log({counts[1]} / {counts[0]}) = {listed(logits[0])}, and "
            f"α̂₇ = log({counts[2]} / {counts[0]}) = {listed(logits[1])}.",
            "ℓ = "
            + " + ".join(f"{count} log({count} / {n})" for count in counts)
            + f" = {listed(loglik, 1)}.",
        ],
    )


@question("One Newton step by hand")
@sharpened("information", "alpha")
def newton_by_hand(draw):
    n, start = draw.integer(40, 90), draw.number(-0.6, 0.6, places=1)
    events, pi = draw.integer(8, n - 8), expit(start)
    score, information = events - n * pi, n * pi * (1 - pi)
    after, best = start + score / information, np.log(events / (n - events))
    draw.require(0.3 < abs(best - start) < 1.2)
    return Problem(
        given={"n": n, "events": events, "start": start},
        shown=[
            f"Of n = {n} fragments, y = {events} are of type 2. Start at α = {listed(start, 1)}."
        ],
        parts=[
            Number(
                "score",
                "U at the start.",
                score,
                places=2,
                within=0.05,
                mistakes={LOGIT_AS_PROBABILITY: events - n * start},
            ),
            Number(
                "information",
                "I at the start.",
                information,
                places=2,
                between=(0, np.inf),
                mistakes={AT_THE_SAMPLE: events * (n - events) / n},
            ),
            Number(
                "alpha",
                "α after one step.",
                lambda score, information: start + score / information,
                marks=2,
                mistakes={
                    STEP_DOWNHILL: lambda score, information: start - score / information,
                    STEP_WITHOUT_INFORMATION: lambda score: start + score,
                    START_LEFT_OUT: lambda score, information: score / information,
                    MAXIMUM_GIVEN: best,
                },
            ),
        ],
        hints=[
            "Both formulas need π = σ(α) at the starting value, not the sample's proportion.",
            "The score is the gradient: it says in which direction ℓ rises. Divided by the "
            "information, it says how far.",
        ],
        working=[
            f"At the start π = σ({listed(start, 1)}) = {listed(pi, 4)}.",
            f"U = {events} − {n} × {listed(pi, 4)} = {listed(score, 2)}, and "
            f"I = {n} × {listed(pi, 4)} × {listed(1 - pi, 4)} = {listed(information, 2)}.",
            f"The step is U / I = {listed(score / information)}, which leads to {listed(after)}.",
            f"The maximum is at log({events} / {n - events}) = {listed(best)}.",
        ],
    )


@question("Write Newton's step")
def write_newton_step(draw):
    def newton_step(theta, X, y):
        score, information = score_and_information(theta, X, y)
        return theta + np.linalg.solve(information, score)

    def trial(slopes):
        X = np.c_[np.ones(6), draw.numbers(6 * slopes, -2, 2, places=1).reshape(6, slopes)]
        draw.require(np.linalg.cond(X) < 10)
        return draw.numbers(1 + slopes, -0.5, 0.5, places=1), X, draw.sample([0, 1] * 3, 6)

    far_out = [[1.0, -1.0], [1.0, 0.0], [1.0, 1.0], [1.0, 1000.0]]
    return Problem(
        parts=[
            Function(
                "newton_step",
                "The parameters after one step from `theta`.",
                newton_step,
                marks=3,
                trials=[trial(1), trial(2)],
                extremes=[([0.0, 1.0], far_out, [0, 1, 0, 1])],
                mistakes={
                    STEP_DOWNHILL: lambda theta, X, y: 2 * theta - newton_step(theta, X, y),
                    STEP_WITHOUT_INFORMATION: (
                        lambda theta, X, y: theta + score_and_information(theta, X, y)[0]
                    ),
                    START_LEFT_OUT: lambda theta, X, y: newton_step(theta, X, y) - theta,
                },
            )
        ],
        hints=[
            "Start with every row's probability: `pi = 1 / (1 + np.exp(-X @ theta))`.",
            "W is `np.diag(pi * (1 - pi))`, and `X.T` is the transpose of X.",
            "`np.linalg.solve(information, score)` is I⁻¹U.",
        ],
        working=[
            "def newton_step(theta, X, y):\n"
            "    pi = 1 / (1 + np.exp(-X @ theta))\n"
            "    score = X.T @ (y - pi)\n"
            "    information = X.T @ np.diag(pi * (1 - pi)) @ X\n"
            "    return theta + np.linalg.solve(information, score)",
            "Call it on its own result until nothing changes, and you have fitted the model.",
        ],
    )


@question("Standard errors from the information")
def standard_errors(draw):
    a, b, d = draw.integer(18, 30), draw.integer(20, 34), draw.integer(45, 70)
    determinant = a * d - b * b
    draw.require(determinant > 150)
    variances, diagonal = np.array([d, a]) / determinant, np.array([a, d])
    return Problem(
        given={"information": [[a, b], [b, d]]},
        shown=[pd.DataFrame([[a, b], [b, d]], ["α", "β"], ["α", "β"])],
        parts=[
            Number(
                "se",
                "The standard errors of α̂ and β̂.",
                np.sqrt(variances),
                marks=2,
                between=(0, np.inf),
                labels=["α", "β"],
                mistakes={
                    VARIANCE_FOR_SE: variances,
                    INFORMATION_NOT_INVERTED: np.sqrt(diagonal),
                    DIAGONAL_INVERTED: 1 / np.sqrt(diagonal),
                },
            ),
            Choice(
                "more_data",
                "With four times as many fragments of the same kind, they would be about…",
                "half as large.",
                wrong={
                    "a quarter as large.": VARIANCE_FOR_SE.saying(
                        "The variances would be. Standard errors are their square roots."
                    ),
                    "twice as large.": INFORMATION_NOT_INVERTED,
                    "the same size.": "The information is a sum over the rows, so it grows with "
                    "them, and the peak gets sharper.",
                },
            ),
        ],
        hints=[
            "The covariance matrix of the estimates is the inverse of the information.",
            "Use `np.linalg.inv`, or by hand: swap the two diagonal entries, and divide by the "
            "determinant. Then take square roots.",
        ],
        working=[
            f"The determinant is {a} × {d} − {b}² = {determinant}.",
            f"The variances are {d} / {determinant} and {a} / {determinant}, whose square roots "
            f"are {listed(np.sqrt(variances))}.",
            "Four times the information is a quarter of the variance, and half the standard error.",
        ],
    )


@question("Try to beat the optimiser")
@sharpened("shortfall")
def beat_the_optimiser(draw):
    fit = fitted("Type ~ Al")
    guess = (fit.coef + draw.numbers(4, -0.4, 0.4, places=1).reshape(2, 2)).round(1)
    shares = ck.softmax_from_logits(np.c_[np.ones(len(glass)), glass["Al"]] @ guess.to_numpy().T)
    loglik = np.log(of_observed(shares, glass["Type"].cat.codes)).sum()
    draw.require(fit.loglik - loglik > 1)
    return Problem(
        given={"coef": guess},
        shown=[guess],
        parts=[
            Number(
                "loglik",
                "The log-likelihood of these coefficients, on all of `glass`.",
                loglik,
                places=2,
                marks=2,
                between=(-np.inf, 0),
                mistakes={
                    LARGEST_PROBABILITY: np.log(shares.max(axis=1)).sum(),
                    MEAN_FOR_SUM: loglik / len(glass),
                    LOG_BASE_TEN: loglik / np.log(10),
                },
            ),
            Number(
                "shortfall",
                "How far that is below the fitted model's log-likelihood.",
                lambda loglik: fit.loglik - loglik,
                places=2,
                between=(0, np.inf),
            ),
            Choice(
                "better",
                "Could a luckier guess at these four coefficients beat the fit?",
                "No: ℓ has a single peak, and the fit is on top of it.",
                wrong={
                    "Yes: Newton's method may have stopped on a lower peak.": "In some models it "
                    "can. This log-likelihood is concave, so it has no second peak.",
                    "Yes: the true coefficients would have a higher ℓ.": "On these data even the "
                    "truth does no better. The estimates are chosen to suit this sample.",
                    "No: the fit classifies every fragment correctly.": "It gets many wrong. It "
                    "maximises the likelihood, not the number of right answers.",
                },
            ),
        ],
        hints=[
            "Go fragment by fragment. Its two logits are `q7.coef @ [1, al]`, and "
            "`ck.softmax_from_logits` turns them into probabilities.",
            '`glass["Type"].cat.codes` numbers the true types 0, 1 and 2, to pick the right one.',
            'The best possible is `ck.multinomial("Type ~ Al", glass).loglik`.',
        ],
        working=[
            f"Fragment 1 gets the probabilities {listed(shares[0])}. It is of type 1, so it adds "
            f"{listed(np.log(shares[0, 0]))}. All {len(glass)} add up to {listed(loglik, 2)}.",
            f"The fit reaches {listed(fit.loglik, 2)}, which is higher by "
            f"{listed(fit.loglik - loglik, 2)}. Since ℓ is concave, nothing is higher still.",
        ],
    )


@question("One joint fit, or two separate ones?")
def joint_or_separate(draw):
    term, other = draw.sample(["Al", "Ca", "Fe", "K", "Mg", "Na", "Si"], 2)
    formula, k = "Type ~ " + " + ".join(sorted([term, other])), draw.choice([2, 7])
    together, apart = fitted(formula), fitted_alone(formula, k)
    draw.require(not together.separated and not apart.separated)
    joint, separate = together.coef.loc[k, term], apart.coef[term]
    draw.require(abs(joint - separate) > 0.02)
    (third,) = {2, 7} - {k}
    return Problem(
        given={"formula": formula, "k": k, "term": term},
        shown=[f"Your model is `{formula}`. Look at the slope of {term} for type {k} against 1."],
        parts=[
            Number(
                "joint",
                "That slope in the multinomial fit to all the fragments.",
                joint,
                mistakes={OTHER_FIT: separate, OTHER_CATEGORY: together.coef.loc[third, term]},
            ),
            Number(
                "separate",
                f"That slope in a binary fit to the fragments of types 1 and {k} alone.",
                separate,
                mistakes={OTHER_FIT: joint},
            ),
            Choice(
                "reason",
                "Why do they differ?",
                "They estimate the same slope, but the joint fit also learns from the third type.",
                wrong={
                    "They estimate different things: the binary fit is against all other types.": (
                        ONE_AGAINST_REST.saying(
                            "You left the third type out, so the binary fit compares the same "
                            "two types as the baseline logit does."
                        )
                    ),
                    "They are equal in theory, but Newton's method stops a little short.": "Both "
                    "are at their maxima, to many digits. They maximise different likelihoods.",
                    "They use different baselines, so they need not agree.": "Type 1 is the "
                    "baseline in both. Think about which rows each fit sees.",
                },
            ),
        ],
        hints=[
            '`glass[glass["Type"].isin([1, q8.k])]` keeps the two types.',
            "Fit `ck.logistic(q8.formula, pair, event=q8.k)` to those rows.",
        ],
        working=[
            f"The joint fit to {together.n_obs:g} fragments gives {listed(joint)}. The binary fit "
            f"to {apart.n_obs:g} of them gives {listed(separate)}.",
            "In the joint likelihood every fragment's denominator holds both logits, so the third "
            "type's fragments affect this slope too.",
        ],
    )
