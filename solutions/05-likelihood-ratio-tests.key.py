"""The numbers, answers and feedback for 05-likelihood-ratio-tests.ipynb."""

from functools import cache

import pandas as pd
from scipy.special import chdtrc, chdtri

import coursekit as ck
from coursekit.exercises import Choice, Function, Problem, listed, question
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.likelihood import (
    AIC_FOR_DEVIANCE,
    ARGUMENTS_SWAPPED,
    FACTOR_TWO_LOST,
    MODELS_REVERSED,
    NULL_PROVED,
    P_DOUBLED,
    P_OF_THE_NULL,
    PREDICTORS_FOR_PARAMETERS,
    SWAPPED_TAIL,
    WALD_FOR_LRT,
    WRONG_TAIL,
)
from coursekit.exercises.questions.precision import sharpened

glass = ck.data.glass()
OXIDES = ["Al", "Ba", "Ca", "Fe", "K", "Mg", "Na", "Si"]


@cache
def fitted(formula):
    return ck.multinomial(formula, glass)


def with_terms(terms):
    return fitted("Type ~ " + " + ".join(sorted(terms)))


def df_and_p_value(dropped, full):
    """The parts that follow G², when so many predictors are dropped from a glass model."""
    p_value = "Its p-value, from the χ² distribution."
    return [
        calc.dropped_parameters("df", "Its degrees of freedom.", [1] * dropped, 2, full.n_params),
        calc.chi_squared_p_value(
            "p_value", p_value, "statistic", "df", digits=2, mistakes=SWAPPED_TAIL
        ),
    ]


def tail_area(statistic, df):
    return f"The area of χ² on {df} df beyond {statistic:.2f} is p = {chdtrc(df, statistic):#.2g}."


@question("Count the parameters")
def count_parameters(draw):
    categories, numeric, levels = draw.integer(3, 7), draw.integer(2, 6), draw.integer(3, 6)
    logits, columns = categories - 1, numeric + levels
    return Problem(
        given={"categories": categories, "numeric": numeric, "levels": levels},
        shown=[
            f"There are {categories} ways to travel, {numeric} numeric predictors, and {levels} "
            "districts."
        ],
        parts=[
            calc.parameters(
                "parameters",
                "The number of parameters in the model.",
                [*[1] * numeric, levels - 1],
                categories,
                ordinal=False,
                marks=2,
                mistakes={PREDICTORS_FOR_PARAMETERS: numeric + 1},
            ),
            calc.dropped_parameters(
                "df",
                "The degrees of freedom of the test that district can be dropped.",
                [levels - 1],
                logits,
                full=logits * columns,
            ),
        ],
        hints=[
            "Count the coefficients in one logit: the intercept, the slopes and the dummies.",
            "A factor has one dummy fewer than it has levels, and K categories need K − 1 logits.",
        ],
        working=[
            f"One logit has 1 intercept, {numeric} slopes and {levels - 1} dummies: {columns} "
            f"coefficients. There are {logits} logits, so m = {logits} × {columns} = "
            f"{logits * columns}.",
            f"Dropping district takes {levels - 1} dummies out of each logit: df = {logits} × "
            f"{levels - 1} = {logits * (levels - 1)}.",
        ],
    )


@question("State the hypotheses")
def state_hypotheses(draw):
    kept, a, b = draw.sample(OXIDES, 3)
    return Problem(
        shown=[f"You test `Type ~ {kept}` against `Type ~ {kept} + {a} + {b}`."],
        parts=[
            Choice(
                "null",
                "What is the null hypothesis?",
                f"The slopes of {a} and {b} are 0 in both logits.",
                wrong={
                    f"The slopes of {kept}, {a} and {b} are all 0.": f"{kept} is in both models, "
                    "so it is not being tested.",
                    f"The slopes of {a} and {b} are the same in the two logits.": "Slopes that "
                    "are equal, but not 0, would still tell both types from type 1.",
                    f"Neither {a} nor {b}, taken on its own, is related to type.": "The test is "
                    f"about what they add to {kept}. They may be related to type, yet add nothing.",
                },
            ),
            Choice(
                "alternative",
                "And what is the alternative?",
                "At least one of the slopes under test is not 0.",
                wrong={
                    "Every one of the slopes under test differs from 0.": "One slope that is not "
                    "0 is enough to make the null hypothesis false.",
                    "The larger model has the higher likelihood in this sample.": "It always does "
                    "at least as well. A hypothesis is about the true coefficients.",
                    "The larger model is the true model.": "The test assumes the larger model "
                    "under both hypotheses. It cannot show that model to be right.",
                },
            ),
        ],
        hints=[
            "What must you do to the larger model's coefficients to get the smaller model?",
            "The alternative is simply that the null hypothesis is false.",
        ],
        working=[
            f"The smaller model is the larger one with four slopes set to 0: those of {a} and "
            f"{b}, for type 2 and for type 7. That is the null hypothesis.",
            "The alternative is that at least one of the four is not 0. It does not say which.",
        ],
    )


@question("A test from two log-likelihoods")
@sharpened("p_value")
def from_log_likelihoods(draw):
    terms = draw.sample(OXIDES, 4)
    reduced, full = with_terms(terms[:2]), with_terms(terms)
    logliks = [round(reduced.loglik, 3), round(full.loglik, 3)]
    statistic, critical = 2 * (logliks[1] - logliks[0]), chdtri(4, 0.05)
    draw.require(not full.separated and 1 < statistic < 25 and abs(statistic - critical) > 0.5)
    decision = "reject" if statistic > critical else "keep"
    return Problem(
        given={"logliks": logliks},
        shown=[pd.DataFrame({"log-likelihood": logliks}, [reduced.formula, full.formula])],
        parts=[
            calc.likelihood_ratio("statistic", "G².", -2 * logliks[0], -2 * logliks[1], places=2),
            *df_and_p_value(2, full),
            calc.decision(
                "decision",
                'At the 5% significance level, do you "reject" the smaller model, or "keep" it?',
                "p_value",
                null=["the smaller model"],
            ),
        ],
        hints=[
            "G² is twice the gain in log-likelihood, and is never negative.",
            "Count the coefficients that the smaller model lacks, in both logits.",
            "`chi2.sf(statistic, df)` is the area to the right of the statistic.",
        ],
        working=[
            f"G² = 2 × ({listed(logliks[1])} + {listed(-logliks[0])}) = {statistic:.2f}.",
            "Two predictors are dropped from each of two logits, so df = 4.",
            tail_area(statistic, 4),
            f"That is {'below' if decision == 'reject' else 'above'} 0.05, so {decision} the "
            "smaller model.",
        ],
    )


@question("A test from a printout")
@sharpened("p_value")
def from_printout(draw):
    terms, dropped = draw.sample(OXIDES, 4), draw.integer(1, 3)
    reduced, full = with_terms(terms[dropped:]), with_terms(terms)
    deviances = [round(fit.deviance, 4) for fit in (reduced, full)]
    statistic, df = deviances[0] - deviances[1], 2 * dropped
    draw.require(not full.separated and 2 < statistic < 60)
    return Problem(
        given={"deviances": deviances, "formulas": [reduced.formula, full.formula]},
        shown=[
            f"multinom(formula = {fit.formula}, data = glass)\n"
            f"Residual Deviance: {fit.deviance:.4f}\nAIC: {fit.aic:.4f}"
            for fit in (reduced, full)
        ],
        parts=[
            calc.likelihood_ratio(
                "statistic",
                "G².",
                *deviances,
                places=2,
                mistakes={AIC_FOR_DEVIANCE: reduced.aic - full.aic},
            ),
            *df_and_p_value(dropped, full),
        ],
        hints=[
            "The residual deviance that `multinom` prints is our D = −2ℓ. The factor 2 is already "
            "in it.",
            "Each predictor that is dropped takes one slope out of each logit.",
        ],
        working=[
            f"G² = {deviances[0]:.4f} − {deviances[1]:.4f} = {statistic:.2f}.",
            f"The models have {reduced.n_params} and {full.n_params} parameters, so df = {df}.",
            tail_area(statistic, df),
        ],
    )


@question("Write the test")
def write_the_test(draw):
    def lrt_p_value(reduced_loglik, full_loglik, df):
        return chdtrc(df, 2 * (full_loglik - reduced_loglik))

    return Problem(
        parts=[
            Function(
                "lrt_p_value",
                "The p-value of the likelihood-ratio test.",
                lrt_p_value,
                marks=3,
                trials=[(draw.number(-104, -102), draw.number(-101, -100), df) for df in (1, 4, 6)],
                extremes=[(-50.0, -50.0, 2), (-5000.0, -3000.0, 12), (-9003.0, -9000.0, 2)],
                mistakes={
                    FACTOR_TWO_LOST.saying(
                        "Your G² is half what it should be. Double the gain in log-likelihood."
                    ): lambda reduced, full, df: chdtrc(df, full - reduced),
                    WRONG_TAIL: lambda reduced, full, df: 1 - lrt_p_value(reduced, full, df),
                    P_DOUBLED: lambda reduced, full, df: 2 * lrt_p_value(reduced, full, df),
                    MODELS_REVERSED.saying(
                        "Yours gives 1 every time, as `chi2.sf` does for a negative G². "
                        "Check which log-likelihood you took from which."
                    ): lambda reduced, full, df: 1,
                    ARGUMENTS_SWAPPED: lambda reduced, full, df: chdtrc(2 * (full - reduced), df),
                },
            )
        ],
        hints=[
            "Two lines will do: one for G², and one for the tail.",
            "Stay with the logs. The likelihoods themselves may be too small for a float.",
        ],
        working=[
            "def lrt_p_value(reduced_loglik, full_loglik, df):\n"
            "    statistic = 2 * (full_loglik - reduced_loglik)\n"
            "    return chi2.sf(statistic, df)",
            "With no gain at all, G² = 0 and p = 1.",
        ],
    )


@question("Three predictors against all nine")
def three_against_nine(draw):
    reduced, full = with_terms(draw.sample(OXIDES, 3)), fitted("Type ~ .")
    statistic = reduced.deviance - full.deviance
    draw.require(not reduced.separated)
    return Problem(
        given={"formula": reduced.formula},
        shown=[f"Your smaller model is `{reduced.formula}`."],
        parts=[
            calc.likelihood_ratio("statistic", "G².", reduced.deviance, full.deviance, places=2),
            *df_and_p_value(6, full),
            Choice(
                "meaning",
                "What is that p-value an approximation to?",
                "The chance of a G² this large or larger, if the six extra predictors add nothing.",
                wrong={
                    "The chance that the six extra predictors add nothing, given a G² as large "
                    "as this.": P_OF_THE_NULL,
                    "The chance that the larger model puts a new fragment in the wrong class.": (
                        "A p-value measures evidence against the smaller model. It says nothing "
                        "of how well either model classifies."
                    ),
                },
            ),
        ],
        hints=[
            'The formula `"Type ~ ."` takes all nine predictors. Each fit has a `.deviance`.',
            "Work it out from the two deviances, and then compare with `ck.lrt(reduced, "
            "full).p_value`, which is the χ² p-value.",
        ],
        working=[
            f"G² = {reduced.deviance:.3f} − {full.deviance:.3f} = {statistic:.2f}.",
            "Six predictors are dropped from each of two logits, so df = 12.",
            tail_area(statistic, 12),
            "If the six added nothing, so large a gain would be very rare. But the larger fit is "
            "separated, so do not trust this p-value's digits. `ck.lrt` also gives a simulated "
            "one, which is the one to report.",
        ],
    )


@question("Two Wald tests, or one likelihood-ratio test?")
@sharpened("statistic")
def wald_or_lrt(draw):
    term, *others = draw.sample(OXIDES, 3)
    reduced, full = with_terms(others), with_terms([term, *others])
    draw.require(not full.separated)
    z, statistic = full.coef[term] / full.se[term], reduced.deviance - full.deviance
    draw.require(statistic > 1)
    return Problem(
        given={"formula": full.formula, "term": term},
        shown=[f"Your model is `{full.formula}`. Does it need {term}?"],
        parts=[
            calc.wald_z(
                "z",
                f"Wald's z for {term}, for type 2 and for type 7, against type 1.",
                full.coef[term],
                full.se[term],
                places=2,
                labels=[2, 7],
            ),
            calc.likelihood_ratio(
                "statistic",
                f"G² for dropping {term}.",
                reduced.deviance,
                full.deviance,
                places=2,
                mistakes={WALD_FOR_LRT: z @ z},
            ),
            Choice(
                "baseline",
                "A colleague fits the same model with type 7 as baseline. What do they find?",
                "Their pair of z's is different, and their G² is the same.",
                wrong={
                    "Their pair of z's and their G² are both the same.": "One of their z's "
                    "compares type 2 with type 7, which neither of yours does.",
                    "Their pair of z's and their G² are both different.": "G² comes from two "
                    "likelihoods, and no baseline changes a likelihood.",
                    "Their pair of z's is the same, and their G² is different.": "It is the other "
                    "way round. Each z belongs to a pair of types; G² belongs to the whole model.",
                },
            ),
        ],
        hints=[
            "z is an estimate over its standard error: see `fit.coef` and `fit.se`.",
            "For G², fit the model again without that predictor, and subtract the deviances.",
        ],
        working=[
            f"The slopes {listed(full.coef[term])}, over their standard errors "
            f"{listed(full.se[term])}, give {listed(z, 2)}.",
            f"G² = {reduced.deviance:.3f} − {full.deviance:.3f} = {statistic:.2f}, on 2 df. "
            + tail_area(statistic, 2),
            "That is one answer about the predictor, and it is the same for every baseline.",
        ],
    )


@question("When the test does not apply")
def when_it_does_not_apply(draw):
    a, b, c = draw.sample(OXIDES, 3)
    lost, p = draw.integer(8, 20), draw.number(0.2, 0.6)
    return Problem(
        given={"predictors": [a, b, c]},
        shown=[f"The model to be tested is `Type ~ {a}`, fitted to all 175 fragments."],
        parts=[
            Choice(
                "valid",
                "Against which of these can it be tested?",
                f"`Type ~ {a} + {c}`, fitted to all 175.",
                marks=2,
                wrong={
                    f"`Type ~ {b} + {c}`, fitted to all 175.": "That model is larger, but lacks "
                    f"{a}. No setting of its slopes gives the smaller model: they are not nested.",
                    f"`Type ~ {a} + {b}`, fitted to the {175 - lost} for which {b} is known.": (
                        "Fewer rows have a smaller deviance whether the predictor helps or not. "
                        "Both models must be fitted to the same rows."
                    ),
                    f"`Type ~ {a}`, fitted to all 175 with type 7 as baseline.": "That is the "
                    "same model, written another way. There is nothing to test.",
                },
            ),
            Choice(
                "conclusion",
                f"Suppose that the valid test gave p = {p:.2f}. What would you report?",
                "There is no evidence that the extra predictor is needed.",
                wrong={
                    "The extra predictor has been shown to have no effect.": NULL_PROVED,
                    f"The smaller model is true with probability {p:.2f}.": P_OF_THE_NULL,
                    "The smaller model has been shown to fit the data well.": "The test only "
                    "compares two models. Both may fit badly.",
                },
            ),
        ],
        hints=[
            "The smaller model must be the larger one with some coefficients set to 0.",
            "A deviance is a sum over rows. When can two such sums be compared?",
        ],
        working=[
            f"Only `Type ~ {a} + {c}` has an extra term, contains the smaller model, and uses the "
            "same rows.",
            f"p = {p:.2f} says that such a gain is common when the extra slopes are 0. It may also "
            "be common when they are small.",
        ],
    )
