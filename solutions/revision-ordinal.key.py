"""The numbers, answers and feedback for revision-ordinal.ipynb."""

import numpy as np
import pandas as pd
from scipy.special import chdtri, expit

import coursekit as ck
from coursekit.exercises import Choice, Label, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.cumulative import (
    CATEGORY_FOR_CUMULATIVE,
    LOGIT_FOR_PROBABILITY,
    OTHER_CONVENTION,
    UPPER_TAIL,
    differences,
)
from coursekit.exercises.mistakes.goodness_of_fit import (
    INDEPENDENCE_DF,
    PROBABILITIES_FOR_COUNTS,
    RESIDUAL_OVER_EXPECTED,
    RESIDUAL_OVER_OBSERVED,
)
from coursekit.exercises.mistakes.likelihood import STATISTICS_SWAPPED
from coursekit.exercises.mistakes.logits import (
    DUMMY_LEFT_OUT,
    NOT_EXPONENTIATED,
    ODDS_FOR_PROBABILITY,
    ODDS_UPSIDE_DOWN,
    PROBABILITY_MULTIPLIED,
)
from coursekit.exercises.mistakes.models import CUTPOINTS_NOT_COUNTED, WRONG_END
from coursekit.exercises.mistakes.ordinal import (
    AS_ADJACENT,
    AS_CUMULATIVE,
    SLOPE_AS_ODDS_RATIO,
    SPLIT_RATIO_SLIPS,
    STAGE_SLIPS,
    STEP_SLIPS,
    XB_ADDED,
    cloglog_slips,
    end_to_end_slips,
    freed_df_slips,
    from_hazards,
    from_steps,
    hazard_slips,
    odds_above,
)
from coursekit.exercises.questions.precision import sharpened

BOTH_WAYS = np.array([-1, 1])


def decision_parts(statistic, null):
    """The parts that end a χ² test, after a part called df. `null` names its null hypothesis."""
    asks = f'At the 5% significance level, do you "reject" {null[0]}, or "keep" it?'
    return [
        calc.critical_value("critical", "Its critical value.", "df", places=2),
        calc.decision_if("decision", asks, np.greater, statistic, "critical", null=null),
    ]


def conclusion(statistic, df):
    critical = chdtri(df, 0.05)
    decision = "reject" if statistic > critical else "keep"
    return (
        f"The critical value is {listed(critical, 2)}, and G² = {listed(statistic, 1)}. So "
        f"{decision} the null hypothesis."
    )


@question("Pain after an operation")
@sharpened("odds_ratio")
def pain_after_operation(draw):
    grades = ["none", "mild", "moderate", "severe"]
    cutpoints = np.cumsum([draw.number(-1.2, -0.3), *draw.numbers(2, 0.9, 1.5)]).round(2)
    drug, se, slope = draw.number(-1.3, -0.6), draw.number(0.2, 0.28), draw.number(0.3, 0.6)
    hours = draw.integer(1, 4)
    xb, ends = drug + slope * hours, drug + BOTH_WAYS * 1.96 * se
    gamma = expit(cutpoints - xb)
    table = pd.DataFrame(
        {"estimate": [drug, slope, *cutpoints]},
        ["drug", "hours", "none|mild", "mild|moderate", "moderate|severe"],
    )

    def cumulative(odds_ratio):
        """A student who read the slope in the other convention has already paid for it."""
        return expit(cutpoints + xb) if abs(odds_ratio - np.exp(-drug)) < 0.01 else gamma

    return Problem(
        given={"cutpoints": cutpoints, "slopes": [drug, slope], "se": se, "hours": hours},
        shown=[
            table,
            f"The standard error for `drug` is {se:.2f}. One patient had the new drug, and "
            f"hours = {hours}.",
        ],
        parts=[
            calc.odds_ratio(
                "odds_ratio",
                "The odds ratio for worse pain, the new drug against the usual one.",
                drug,
                mistakes={
                    ODDS_UPSIDE_DOWN.saying(
                        "That is the odds ratio for less pain. With αⱼ − xβ, exp(β) is for more."
                    ): np.exp(-drug)
                },
            ),
            calc.odds_ratio_interval(
                "interval", "Its 95% Wald interval.", "odds_ratio", se, marks=2
            ),
            Number(
                "cumulative",
                "That patient's three cumulative probabilities.",
                cumulative,
                marks=3,
                labels=table.index[2:].tolist(),
                between=(0, 1),
                mistakes={
                    OTHER_CONVENTION: expit(cutpoints + xb),
                    UPPER_TAIL: 1 - gamma,
                    ODDS_FOR_PROBABILITY: np.exp(cutpoints - xb),
                    LOGIT_FOR_PROBABILITY: cutpoints - xb,
                    DUMMY_LEFT_OUT: expit(cutpoints - slope * hours),
                },
            ),
            calc.category_probabilities(
                "probabilities",
                "Their probabilities of the four grades, lowest first.",
                "cumulative",
                labels=grades,
                marks=2,
            ),
            Choice(
                "meaning",
                "For operations of the same length, what does the new drug multiply by exp(β)?",
                "The odds of being above any one of the three splits.",
                marks=2,
                wrong={
                    "The probability of severe pain.": PROBABILITY_MULTIPLIED,
                    "The odds of each grade against the grade below it.": AS_ADJACENT.saying(
                        "That is the adjacent-category model. A cumulative logit uses all grades."
                    ),
                },
            ),
        ],
        hints=[
            "logit P(Y > j) = xβ − αⱼ, so exp(β) is the odds ratio for a higher grade.",
            "Find xβ, and subtract it from each cutpoint. Take sigmoids, and then differences.",
        ],
        working=[
            f"The odds ratio is exp({listed(drug, 2)}) = {listed(np.exp(drug))}. The interval is "
            f"exp({listed(drug, 2)} ± 1.96 × {se:.2f}), or {listed(np.exp(ends))}.",
            f"xβ = {summed([drug, slope], 2, times=[hours])} = {listed(xb, 2)}, so the logits are "
            f"{listed(cutpoints - xb, 2)}. Their sigmoids are {listed(gamma)}.",
            f"The steps from 0, through those, to 1 are {listed(differences(gamma))}.",
            "The cutpoint cancels in an odds ratio, so it is the same at all three splits.",
        ],
    )


@question("Are the odds proportional?")
def are_odds_proportional(draw):
    ranges = [[(30, 45), (35, 55), (25, 40), (12, 20)], [(15, 28), (28, 45), (35, 50), (22, 40)]]
    counts = np.array([[draw.integer(*ends) for ends in row] for row in ranges])
    office, home = counts
    odds = [odds_above(office), odds_above(home)]
    ratios, p = odds[1] / odds[0], draw.integer(3, 5)
    df, shared = 2 * p, round(counts.sum() * draw.number(2.3, 2.45), 1)
    gain = draw.number(df - 2, 3 * df, places=1)
    deviances = np.round([shared, shared - gain], 1)
    draw.require(abs(gain - chdtri(df, 0.05)) > 0.5)
    return Problem(
        given={"counts": counts, "predictors": p, "deviances": deviances},
        shown=[
            pd.DataFrame(counts, ["office", "home"], ["low", "fair", "high", "very high"]),
            f"Two cumulative logit models were fitted, with {p} predictors of one column each.",
            pd.DataFrame({"−2ℓ": deviances}, ["shared slopes", "slopes for each split"]),
        ],
        parts=[
            Number(
                "odds_ratios",
                "From the counts: the odds ratio of being above each split, home against office.",
                ratios,
                places=2,
                marks=3,
                between=(0, np.inf),
                labels=["low|fair", "fair|high", "high|very high"],
                mistakes={
                    mistake: slip(home, office) for mistake, slip in SPLIT_RATIO_SLIPS.items()
                },
            ),
            calc.likelihood_ratio(
                "statistic",
                "From the two models: G² for the hypothesis of proportional odds.",
                *deviances,
                places=1,
                within=0.06,
            ),
            Number(
                "df",
                "Its degrees of freedom.",
                df,
                places=0,
                marks=2,
                between=(0, np.inf),
                mistakes=freed_df_slips(splits=3, columns=p),
            ),
            *decision_parts("statistic", ["the null hypothesis", "proportional odds"]),
            Choice(
                "next_step",
                "Suppose that only one predictor's slopes differ much between the splits. Which "
                "model allows for that with the fewest parameters?",
                "Partial proportional odds, with separate slopes for that predictor alone.",
                marks=2,
                wrong={
                    "Baseline logits, with all the predictors.": "That gives every predictor three "
                    "slopes, although only one needs them.",
                    "Proportional odds, without that predictor.": "Its slopes differ, so they are "
                    "not all 0. Dropping it ignores its effect.",
                },
            ),
        ],
        hints=[
            "At each split, add the counts above it and divide by the counts at or below it.",
            "Both models have three cutpoints. Count the slopes in each, and subtract.",
        ],
        working=[
            f"The odds of being above the splits are {listed(odds[1])} at home, and "
            f"{listed(odds[0])} in the office. Their ratios are {listed(ratios, 2)}.",
            f"G² = {deviances[0]:.1f} − {deviances[1]:.1f}. The models have {p} and {3 * p} "
            f"slopes, so df = {df}.",
            conclusion(gain, df),
            "Separate slopes for one predictor add only two parameters.",
        ],
    )


@question("Goodness of fit")
@sharpened("contribution")
def goodness_of_fit(draw):
    grades, doses = ["healthy", "damaged", "dead"], draw.integer(4, 5)
    typical = [(44, 16, 8), (35, 20, 13), (26, 22, 20), (18, 21, 29), (12, 18, 38)][:doses]
    counts = np.array([[n + draw.integer(-(n // 3), n // 3) for n in row] for row in typical])
    counts[1::2, 1] += draw.choice([0, 18])  # Half of the tables depart from the model.
    lines = pd.MultiIndex.from_product([range(doses), range(3)], names=["dose", "grade"])
    table = pd.DataFrame({"n": counts.ravel()}, lines).reset_index()
    fitted = ck.ordinal("grade ~ dose", table, weights="n").probabilities().to_numpy()[::3]
    statistic = 2 * (counts * np.log(counts / counts.sum(axis=1, keepdims=True) / fitted)).sum()
    dose, df, statistic = draw.integer(1, 3), 2 * doses - 3, round(statistic, 1)
    observed, pi = counts[dose], differences(fitted[dose].cumsum()[:-1].round(3)).round(3)
    expected = observed.sum() * pi
    terms = observed * np.log(observed / expected)
    draw.require(terms.sum() > 0.25 and abs(statistic - chdtri(df, 0.05)) > 0.3)
    return Problem(
        given={"counts": counts, "dose": dose, "probabilities": pi, "statistic": statistic},
        shown=[
            pd.DataFrame(counts, pd.Index(range(doses), name="dose"), grades),
            f"At dose {dose} the fitted probabilities are {listed(pi)}. For the whole table, the "
            f"deviance is G² = {statistic:.1f}.",
        ],
        parts=[
            Number(
                "expected",
                f"The three expected counts at dose {dose}.",
                expected,
                places=2,
                labels=grades,
                between=(0, np.inf),
                mistakes={PROBABILITIES_FOR_COUNTS: pi},
            ),
            Number(
                "residuals",
                "Their three Pearson residuals.",
                lambda expected: (observed - expected) / np.sqrt(expected),
                places=2,
                labels=grades,
                marks=2,
                mistakes={
                    RESIDUAL_OVER_EXPECTED: lambda expected: observed / expected - 1,
                    RESIDUAL_OVER_OBSERVED: lambda expected: (
                        (observed - expected) / np.sqrt(observed)
                    ),
                },
            ),
            calc.g_squared(
                "contribution",
                "What that row adds to G².",
                observed,
                "expected",
                places=2,
                within=0.04,
                marks=2,
                between=(0, np.inf),
                mistakes={STATISTICS_SWAPPED: lambda residuals: np.sum(residuals**2)},
            ),
            calc.residual_df(
                "df",
                "The degrees of freedom of the whole table's G².",
                doses,
                categories=3,
                m=3,
                marks=2,
                mistakes={CUTPOINTS_NOT_COUNTED: 2 * doses - 1, INDEPENDENCE_DF: 2 * (doses - 1)},
            ),
            *decision_parts(statistic, ["the model"]),
            Choice(
                "ungrouped",
                "Suppose that every seedling had a different dose. Would this test of fit work?",
                "No: each row would hold one seedling, so G² would not follow χ².",
                wrong={
                    "Yes: there would be more degrees of freedom, and so a better test.": "The "
                    "χ² approximation needs large expected counts. These would all be below 1.",
                    "No: the model could not be fitted to such data.": "It can be fitted, and "
                    "nested models can still be compared. Only this test of fit fails.",
                },
            ),
        ],
        hints=[
            "E is the row's total times the fitted probability. A residual is (O − E) / √E.",
            "G² = 2 Σ O log(O / E). The saturated model has two parameters for each dose.",
        ],
        working=[
            f"The row has {observed.sum()} seedlings, so E = {listed(expected, 2)}. The residuals "
            f"are {listed((observed - expected) / np.sqrt(expected), 2)}.",
            f"The row adds 2 × ({summed(terms)}) = {listed(2 * terms.sum(), 2)}.",
            f"The saturated model has {doses} × 2 parameters. The fitted one has two cutpoints and "
            f"a slope, so df = {df}.",
            conclusion(statistic, df),
        ],
    )


@question("Adjacent categories")
@sharpened("odds_ratio")
def adjacent_categories(draw):
    answers = ["disagree", "neutral", "agree"]
    intercepts = np.array([draw.number(0.2, 1.2), draw.number(-0.3, 0.9)])
    slope, visits = draw.number(0.2, 0.45), draw.integer(2, 5)
    logits = intercepts - slope * visits
    steps = np.exp(-logits)
    return Problem(
        given={"intercepts": intercepts, "slope": slope, "visits": visits},
        shown=[
            pd.DataFrame({"estimate": [*intercepts, slope]}, ["α₀", "α₁", "β (visits)"]),
            f"One resident made {visits} visits.",
        ],
        parts=[
            Number(
                "steps",
                "That resident's π₁ / π₀ and π₂ / π₁.",
                steps,
                marks=2,
                between=(0, np.inf),
                labels=["π₁ / π₀", "π₂ / π₁"],
                mistakes={
                    ODDS_UPSIDE_DOWN.saying(
                        "Those are π₀ / π₁ and π₁ / π₂. Change the sign of each logit first."
                    ): 1 / steps,
                    XB_ADDED: np.exp(-intercepts - slope * visits),
                    NOT_EXPONENTIATED: -logits,
                },
            ),
            Number(
                "probabilities",
                "Their probabilities of disagree, neutral and agree.",
                from_steps,
                labels=answers,
                marks=3,
                between=(0, 1),
                mistakes=STEP_SLIPS,
            ),
            calc.odds_ratio(
                "odds_ratio",
                "The odds ratio of agree against disagree, for one more visit.",
                2 * slope,
                places=2,
                marks=2,
                mistakes=end_to_end_slips(slope, steps=2),
            ),
            Choice(
                "nested",
                "Which model contains this one, so that a likelihood-ratio test can compare them?",
                "The baseline-logit model with the same predictor.",
                wrong={
                    "The proportional-odds model with the same predictor.": "It has as many "
                    "parameters, and another form. Neither contains the other, so use AIC.",
                    "The model with intercepts only.": "It is the other way round: this model "
                    "contains that one.",
                },
            ),
        ],
        hints=[
            "The logit has the lower category on top, so πⱼ₊₁ / πⱼ = exp(xβ − αⱼ).",
            "Give disagree a weight of 1. Multiply by each ratio in turn. Divide by the total.",
        ],
        working=[
            f"xβ = {slope:.2f} × {visits} = {listed(slope * visits, 2)}, so the ratios are exp of "
            f"{listed(-logits, 2)}: {listed(steps)}.",
            f"The weights are {listed(np.cumprod([1, *steps]))}. Divided by their total, they give "
            f"{listed(from_steps(steps))}.",
            f"Each step has the odds ratio exp(β), so two steps have exp(2 × {slope:.2f}) = "
            f"{listed(np.exp(2 * slope), 2)}.",
            "So this is the baseline-logit model with its slopes restricted to β and 2β.",
        ],
    )


@question("Continuation ratios")
def continuation_ratios(draw):
    stages = ["school", "bachelor", "master", "doctorate"]
    intercepts = np.array([draw.number(-0.2, 0.6), draw.number(0.7, 1.3), draw.number(1.5, 2.2)])
    slope, n = draw.number(0.5, 1.1), 100 * draw.integer(4, 9)
    hazards = expit(intercepts - slope)
    pi = from_hazards(hazards)
    return Problem(
        given={"intercepts": intercepts, "slope": slope, "n": n},
        shown=[pd.DataFrame({"estimate": [*intercepts, slope]}, ["α₀", "α₁", "α₂", "β (parent)"])],
        parts=[
            Number(
                "hazards",
                "h₀, h₁ and h₂ for a person with `parent` = 1.",
                hazards,
                marks=2,
                between=(0, 1),
                labels=[0, 1, 2],
                mistakes=hazard_slips(intercepts, slope),
            ),
            Number(
                "probabilities",
                "That person's probabilities of the four levels, lowest first.",
                from_hazards,
                labels=stages,
                marks=3,
                between=(0, 1),
                mistakes=STAGE_SLIPS,
            ),
            Number(
                "expected",
                f"Of {n} such people, the expected number who reach master or doctorate.",
                lambda probabilities: n * probabilities[2:].sum(),
                places=1,
                within=1,
                between=(0, np.inf),
                mistakes={
                    CATEGORY_FOR_CUMULATIVE.saying("Those stop at master. Add those who go on."): n
                    * pi[2]
                },
            ),
            Choice(
                "meaning",
                "What does `parent` = 1 multiply by exp(β)?",
                "The odds of going on from a level, among those who reached it.",
                marks=2,
                wrong={
                    "The odds of stopping at a level, among those who reached it.": (
                        OTHER_CONVENTION.saying("xβ is subtracted, so that factor is exp(−β).")
                    ),
                    "The odds of being above a level, among all the people.": AS_CUMULATIVE,
                },
            ),
        ],
        hints=[
            "Each hazard is the sigmoid of αⱼ − β.",
            "To end at a level, a person must go on at every earlier level, and then stop. "
            "Everyone who reaches the last level stops there.",
        ],
        working=[
            f"The logits are {listed(intercepts - slope, 2)}, so the hazards are "
            f"{listed(hazards)}.",
            f"The chances of reaching the four levels are "
            f"{listed(np.cumprod(np.r_[1, 1 - hazards]))}. Multiply each of the first three by its "
            f"hazard: the probabilities are {listed(pi)}.",
            f"The expected number is {n} × {listed(pi[2:].sum(), 4)} = "
            f"{listed(n * pi[2:].sum(), 1)}.",
            "The logit of going on is xβ − αⱼ, so exp(β) multiplies the odds of going on.",
        ],
    )


@question("Another link")
def another_link(draw):
    cutpoints = np.array([draw.number(-1.2, -0.5), draw.number(0.2, 0.8)])
    slope, loglik = draw.number(0.3, 0.8), draw.number(-330, -300, places=1)
    logliks = np.round([loglik, loglik + draw.choice([-1, 1]) * draw.number(1.5, 4, places=1)], 1)
    links, z = ["logit", "cloglog"], cutpoints - slope
    gamma, aic = 1 - np.exp(-np.exp(z)), -2 * logliks + 6
    return Problem(
        given={"cutpoints": cutpoints, "slope": slope, "logliks": logliks},
        shown=[
            pd.DataFrame({"estimate": [*cutpoints, slope]}, ["α₀", "α₁", "β (coated)"]),
            "The same model was also fitted with the logit link.",
            pd.DataFrame({"log-likelihood": logliks}, links),
        ],
        parts=[
            Number(
                "cumulative",
                "P(Y ≤ 0) and P(Y ≤ 1) for a coated pipe, with the cloglog link.",
                gamma,
                marks=3,
                between=(0, 1),
                labels=[0, 1],
                mistakes=cloglog_slips(cutpoints, slope),
            ),
            calc.aic(
                "aic",
                "The AICs of the logit model and the cloglog model.",
                -2 * logliks,
                3,
                places=1,
                within=0.06,
                marks=2,
                labels=links,
                mistakes={CUTPOINTS_NOT_COUNTED: aic - 4},
            ),
            Label(
                "link",
                "The link that AIC prefers.",
                lambda aic: links[aic.argmin()],
                among=links,
                mistakes={WRONG_END: lambda aic: links[aic.argmax()]},
            ),
            Choice(
                "meaning",
                "With the cloglog link, what does the coating do?",
                "It raises each P(Y > j) to the power exp(−β).",
                marks=2,
                wrong={
                    "It multiplies the odds of Y > j by exp(β).": SLOPE_AS_ODDS_RATIO,
                    "It multiplies each P(Y > j) by exp(β).": "That could give a probability above "
                    "1. Write P(Y > j) = exp(−exp(αⱼ − xβ)), for x = 0 and for x = 1.",
                },
            ),
            Choice(
                "fit",
                "What does the lower AIC show about that model?",
                "Only that it is the better of these two.",
                wrong={
                    "That it fits the data well.": "Both may fit badly. A test of goodness of fit "
                    "compares a model with the saturated one.",
                    "That its link is the true one.": "No comparison proves a model true. A third "
                    "link might do better.",
                },
            ),
        ],
        hints=[
            "Undo the link one step at a time: γ = 1 − exp(−exp(αⱼ − xβ)).",
            "AIC = −2ℓ + 2m. Both models have two cutpoints and one slope.",
        ],
        working=[
            f"αⱼ − β is {listed(z, 2)}, and exp of those is {listed(np.exp(z))}. So the "
            f"probabilities are {listed(gamma)}.",
            f"With m = 3, the AICs are {listed(aic, 1)}. AIC prefers {links[aic.argmin()]}.",
            "P(Y > j) = exp(−exp(αⱼ) exp(−β)), which is the uncoated pipe's value to the power "
            "exp(−β). That power is below 1, so a coated pipe is more likely to last.",
        ],
    )
