"""The numbers, answers and feedback for 15-interactions-and-curves.ipynb."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import chdtri, expit

import coursekit as ck
from coursekit.exercises import Choice, Mistake, Number, Problem, listed, question, summed
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.cumulative import ONE_GROUPS_ODDS
from coursekit.exercises.mistakes.interactions import (
    BOTH_MAIN_EFFECTS,
    INTERACTION_ALONE,
    MAIN_EFFECT_ALONE,
    dummy_ratio_slips,
)
from coursekit.exercises.mistakes.likelihood import exceeds_critical
from coursekit.exercises.mistakes.logits import (
    LOGIT_FOR_SLOPE,
    NOT_EXPONENTIATED,
    ODDS_UPSIDE_DOWN,
    ONE_AGAINST_REST,
    OTHER_CATEGORY,
    OTHER_GROUP,
    RISK_RATIO,
)
from coursekit.exercises.questions.precision import sharpened

COLLAPSIBLE = Mistake(
    "The marginal odds ratio taken to equal the conditional one",
    "That is the odds ratio within a town. Neither odds nor odds ratios can be averaged over "
    "people. Add up the counts first.",
)
CHANGE_AS_CONFOUNDING = Mistake(
    "Any change in an odds ratio taken for confounding",
    "Confounding needs the groups to differ in their mix of towns. Here the mix is the same.",
)
LOGITS_FOR_PROBABILITIES = Mistake(
    "A difference of logits for a difference of probabilities",
    "That is the difference between the logits. Turn each logit into a probability first.",
)
SCALES_CONFUSED = Mistake(
    "Interaction on one scale taken for interaction on the other",
    "Equal steps in the logit are not equal steps in probability. The two scales can disagree.",
)
SQUARE_LEFT_OUT = Mistake(
    "A square held fixed while its predictor moves",
    "You used the coefficient of x alone. When x changes, x² changes too.",
)
STEP_SQUARED = Mistake(
    "The change squared, not the change in the square",
    "You squared the change in x. You need the change in x²: the new x² minus the old x².",
)
TWO_LEFT_OUT = Mistake(
    "The 2 left out of a square's derivative", "The derivative of β₂x² is 2β₂x, so divide by 2β₂."
)
OLD_PROBABILITIES_KEPT = Mistake(
    "IIA taken to keep probabilities, not odds",
    "IIA keeps the odds between the old alternatives. Every old probability falls, by the same "
    "proportion.",
)
TWIN_NOT_HALVED = Mistake(
    "A twin given the whole of the old probability",
    "Then the four probabilities add up to more than 1. The two buses share the old bus's part.",
)
IIA_FOR_TWINS = Mistake(
    "IIA applied to twins",
    "That is the IIA forecast. A perfect twin takes travellers only from the bus that it copies.",
)
NOT_CENTRED = Mistake(
    "A main effect read at 0, not at the value asked for",
    "That compares the groups at views 0. Centre views at your value, and fit again.",
)

voters = ck.data.voters()
PARTIES = ["Democrat", "Independent", "Republican"]

EQUAL_LOSSES = Mistake(
    "A quarter given to the new alternative",
    "The blue bus does not get a quarter of the travellers. It gets as many as the red bus.",
)


@cache
def fitted(formula, baseline="Democrat"):
    return ck.multinomial(formula, voters, baseline=baseline)


def ratio_of_odds(before, after):
    return (after / (1 - after)) / (before / (1 - before))


@question("An odds ratio from counts")
@sharpened("odds_ratio", "coefficient")
def odds_ratio_from_counts(draw):
    counts = np.array([[draw.integer(30, 150) for _ in range(3)] for _ in range(2)])
    (walk_0, bus_0, cycle_0), (walk_1, bus_1, cycle_1) = counts
    ratio = (cycle_1 / walk_1) / (cycle_0 / walk_0)
    draw.require(0.3 < ratio < 4)
    before, after = counts[:, 2] / counts.sum(axis=1)
    bus_ratio = (bus_1 / walk_1) / (bus_0 / walk_0)
    return Problem(
        given={"counts": counts},
        shown=[pd.DataFrame(counts, pd.Index(["no", "yes"], name="job"), ["walk", "bus", "cycle"])],
        parts=[
            calc.log_odds(
                "intercept",
                "The intercept in the logit of cycle against walk.",
                cycle_0 / walk_0,
                mistakes={
                    ONE_AGAINST_REST: np.log(before / (1 - before)),
                    OTHER_CATEGORY: np.log(bus_0 / walk_0),
                    OTHER_GROUP: np.log(cycle_1 / walk_1),
                },
            ),
            Number(
                "odds_ratio",
                "The odds ratio of cycle against walk, for a job against no job.",
                ratio,
                places=2,
                between=(0, np.inf),
                mistakes={
                    ODDS_UPSIDE_DOWN: 1 / ratio,
                    ONE_AGAINST_REST: ratio_of_odds(before, after),
                    RISK_RATIO: after / before,
                    OTHER_CATEGORY: bus_ratio,
                    ONE_GROUPS_ODDS: cycle_1 / walk_1,
                },
            ),
            calc.log_odds(
                "coefficient",
                "The coefficient of `job[yes]` in that logit.",
                "odds_ratio",
                places=2,
                mistakes={
                    OTHER_CATEGORY: np.log(bus_ratio),
                    LOGIT_FOR_SLOPE: np.log(cycle_1 / walk_1),
                },
            ),
        ],
        hints=[
            "This logit uses only the columns for cycle and walk.",
            "The intercept is the logit where the dummy variable is 0.",
        ],
        working=[
            f"The intercept is log({cycle_0} / {walk_0}) = {listed(np.log(cycle_0 / walk_0))}.",
            f"The odds ratio is ({cycle_1} / {walk_1}) / ({cycle_0} / {walk_0}) = {listed(ratio)}, "
            f"and the coefficient is its log, {listed(np.log(ratio), 2)}.",
            f"The counts for the bus, {bus_0} and {bus_1}, belong to the other logit.",
        ],
    )


@question("Two towns together")
@sharpened("conditional")
def two_towns_together(draw):
    low = draw.integer(5, 25)
    high = draw.integer(low + 15, 55)
    # Town B mirrors town A, which gives the two exactly the same odds ratio.
    counts = np.array([[low, high], [100 - high, 100 - low]])
    draw.require(low + high < 70)
    pi = counts / 100
    within, together = ratio_of_odds(*pi[0]), ratio_of_odds(*pi.mean(axis=0))
    without, reminded = counts.sum(axis=0)
    rounded_odds = np.round(pi[0] / (1 - pi[0]), 4)
    return Problem(
        given={"counts": counts},
        shown=[
            "Each cell shows how many of 100 readers were on time.",
            pd.DataFrame(counts, ["town A", "town B"], ["no reminder", "reminder"]),
        ],
        parts=[
            Number(
                "conditional",
                "The odds ratio for a reminder in town A. (It is the same in town B.)",
                within,
                places=2,
                within=0.01 * within,
                between=(0, np.inf),
                also=rounded_odds[1] / rounded_odds[0],
                mistakes={RISK_RATIO: high / low, ODDS_UPSIDE_DOWN: 1 / within},
            ),
            Number(
                "marginal",
                "The odds ratio for a reminder in the two towns together.",
                together,
                places=2,
                marks=2,
                between=(0, np.inf),
                mistakes={
                    COLLAPSIBLE: within,
                    RISK_RATIO: reminded / without,
                    ODDS_UPSIDE_DOWN: 1 / together,
                },
            ),
            Choice(
                "reason",
                "Why do the two differ?",
                "The odds ratio is non-collapsible.",
                wrong={
                    "Town is a confounder.": CHANGE_AS_CONFOUNDING,
                    "Town and reminder interact on the logit scale.": "That would give the two "
                    "towns different odds ratios. Here they have the same one.",
                    "The sample is too small.": "Multiply every count by 1,000. Both odds ratios "
                    "stay as they are.",
                },
            ),
        ],
        hints=[
            "Odds are the number on time over the number late.",
            "For the towns together, add each column. Each total is out of 200 readers.",
        ],
        working=[
            f"In town A it is ({high} / {100 - high}) / ({low} / {100 - low}) = "
            f"{listed(within, 2)}.",
            f"Together it is ({reminded} / {200 - reminded}) / ({without} / {200 - without}) = "
            f"{listed(together, 2)}.",
            "Both groups have the same mix of towns, so this is non-collapsibility alone.",
        ],
    )


@question("Read an interaction")
@sharpened("odds_ratio")
def read_an_interaction(draw):
    (party, baseline), views = draw.sample(PARTIES, 2), draw.integer(2, 6)
    fit = fitted("party ~ views * degree" + draw.choice(["", " + age", " + income"]), baseline)
    row = fit.coef.loc[party].round(3)
    b_x, b_d, b_xd = row[["views", "degree[yes]", "views:degree[yes]"]]
    difference = b_d + views * b_xd
    return Problem(
        given={"b_x": b_x, "b_d": b_d, "b_xd": b_xd, "views": views},
        shown=[f"This is the logit of {party} against {baseline}.", row.to_frame("coefficient")],
        parts=[
            Number(
                "slope",
                "The slope of views for people with a degree.",
                b_x + b_xd,
                mistakes={
                    MAIN_EFFECT_ALONE: b_x,
                    INTERACTION_ALONE: b_xd,
                    BOTH_MAIN_EFFECTS: b_x + b_d + b_xd,
                },
            ),
            calc.odds_ratio(
                "odds_ratio",
                f"The odds ratio for a degree against no degree, at views {views}.",
                difference,
                places=2,
                marks=2,
                mistakes=dummy_ratio_slips(b_d, b_xd, at=views),
            ),
            Choice(
                "centring",
                "You replace views by views − 4, and fit again. Which of these changes?",
                "The coefficient of `degree[yes]`.",
                wrong={
                    "The coefficient of the interaction.": "It is the difference between two "
                    "slopes. Moving the 0 of the scale changes no slope.",
                    "The predicted probabilities.": "The lines are the same. Only the point that "
                    "we call 0 has moved.",
                    "The deviance.": "It is the same model, written in another way, so it fits "
                    "exactly as well.",
                },
            ),
        ],
        hints=[
            "Write the logit with d = 1, and again with d = 0. Any other predictor is held fixed.",
            "Subtract the two. What is left still contains the views.",
        ],
        working=[
            f"With a degree, the slope is {summed([b_x, b_xd])} = {listed(b_x + b_xd)}.",
            f"At views {views}, the interaction adds {views} × {listed(b_xd)}. So the logits "
            f"differ by {summed([b_d, views * b_xd])} = {listed(difference)}, and the odds ratio "
            f"is {listed(np.exp(difference), 2)}.",
            "After centring, the coefficient of `degree[yes]` compares the groups at views 4.",
        ],
    )


@question("Test an interaction")
@sharpened("statistic")
def interaction_test(draw):
    categories, levels = draw.integer(3, 5), draw.integer(3, 5)
    df, full = (categories - 1) * (levels - 1), draw.number(900, 1800, places=1)
    statistic = draw.number(3, 36, places=1)
    additive, parameters = round(full + statistic, 1), (categories - 1) * 2 * levels
    dfs = np.arange(1, 21)
    critical = chdtri(dfs, 0.05).round(2)
    draw.require(abs(statistic - critical[df - 1]) > 1)
    decision = "reject" if statistic > critical[df - 1] else "keep"
    return Problem(
        given={
            "categories": categories,
            "levels": levels,
            "additive": additive,
            "full": full,
            "critical": critical,
        },
        shown=[
            f"The outcome has {categories} categories, and region has {levels} levels. The "
            f"deviance of `age + region` is {additive:.1f}, and that of `age * region` is "
            f"{full:.1f}.",
            f"The 5% critical values of χ² on 1 to 10 df are {listed(critical[:10], 2)}.",
            f"On 11 to 20 df they are {listed(critical[10:], 2)}.",
        ],
        parts=[
            calc.dropped_parameters(
                "df",
                "The test's degrees of freedom.",
                [levels - 1],
                categories - 1,
                full=parameters,
            ),
            calc.likelihood_ratio("statistic", "G².", additive, full, places=1, within=0.06),
            calc.decision_if(
                "decision",
                "At the 5% significance level, do you reject or keep the additive model?",
                exceeds_critical,
                "statistic",
                "df",
                null=["the additive model", "no interaction"],
            ),
        ],
        hints=[
            "The interaction multiplies age by each of region's dummy variables.",
            "Each of those products has a coefficient in every logit.",
        ],
        working=[
            f"There are {levels - 1} products in each of {categories - 1} logits, so df = {df}.",
            f"G² = {additive:.1f} − {full:.1f} = {statistic:.1f}. The critical value is "
            f"{critical[df - 1]:.2f}, so we {decision} the additive model.",
        ],
    )


@question("One model, two scales")
def two_scales(draw):
    alpha, b_x = draw.number(-4.5, -3, places=1), draw.number(0.4, 0.8, places=1)
    b_d, hours = draw.number(0.6, 1.5, places=1), np.array([1, draw.integer(4, 6)])
    without = alpha + b_x * hours
    before, after = expit(without), expit(without + b_d)
    draw.require(np.diff(after - before)[0] > 0.05)
    return Problem(
        given={"alpha": alpha, "b_x": b_x, "b_d": b_d, "hours": hours},
        shown=[
            f"logit P(pass) = {listed(alpha, 1)} + {b_x:g} × hours + {b_d:g} × tutor",
            f"Take students who study for 1 hour a week, and then for {hours[1]} hours.",
        ],
        parts=[
            Number(
                "odds_ratios",
                "The odds ratio for a tutor, at each of the two values of hours.",
                np.exp([b_d, b_d]),
                places=2,
                between=(0, np.inf),
                labels=hours.tolist(),
                mistakes={
                    NOT_EXPONENTIATED: [b_d, b_d],
                    RISK_RATIO: after / before,
                    ONE_GROUPS_ODDS: np.exp(without + b_d),
                },
            ),
            Number(
                "differences",
                "P(pass) with a tutor minus P(pass) without one, at each of the two values.",
                after - before,
                marks=2,
                between=(-1, 1),
                labels=hours.tolist(),
                mistakes={LOGITS_FOR_PROBABILITIES: [b_d, b_d]},
            ),
            Choice(
                "scale",
                "In this model, on which scale do hours and tutor interact?",
                "On the probability scale only.",
                wrong={
                    "On neither, since there is no product term.": SCALES_CONFUSED,
                    "On both, since the differences are not equal.": SCALES_CONFUSED.saying(
                        "Those are differences in probability. On the logit scale, a tutor adds "
                        "the same amount at all hours."
                    ),
                    "On the logit scale only.": "That would need odds ratios that change with "
                    "the hours. Compare your two.",
                },
            ),
        ],
        hints=[
            "Work out four logits: with and without a tutor, at each value of hours.",
            "A probability is 1 / (1 + exp(−logit)).",
        ],
        working=[
            f"The odds ratio is exp({b_d:g}) = {listed(np.exp(b_d), 2)} at both values.",
            f"Without a tutor the logits are {listed(without, 1)}, and the probabilities are "
            f"{listed(before, 4)}. With one, the probabilities are {listed(after, 4)}.",
            f"The differences are {listed(after - before)}. They are not equal, although the odds "
            "ratios are.",
        ],
    )


@question("A square")
@sharpened("odds_ratio")
def a_square(draw):
    b_1, b_2 = draw.number(0.12, 0.3), -draw.number(0.0015, 0.0035, places=4)
    start = draw.integer(20, 60)
    end, turn = start + 5, -b_1 / (2 * b_2)
    change = 5 * b_1 + b_2 * (end**2 - start**2)
    draw.require(30 < turn < 60)
    return Problem(
        given={"b_1": b_1, "b_2": b_2, "start": start, "end": end},
        shown=[
            f"In the logit of car against bus, age has the coefficient {listed(b_1, 2)}, and age² "
            f"has the coefficient {listed(b_2, 4)}."
        ],
        parts=[
            calc.odds_ratio(
                "odds_ratio",
                f"The odds ratio for age {end} against age {start}.",
                change,
                places=2,
                marks=2,
                mistakes={
                    SQUARE_LEFT_OUT: np.exp(5 * b_1),
                    STEP_SQUARED: np.exp(5 * b_1 + 25 * b_2),
                },
            ),
            Number(
                "turn",
                "The age at which this logit is highest.",
                turn,
                places=1,
                within=0.06,
                mistakes={TWO_LEFT_OUT: 2 * turn},
            ),
            Choice(
                "evidence",
                "How can you best check that the true logit really falls after that age?",
                "Fit a spline, and draw it with the counted logits.",
                wrong={
                    "See whether the square has a small p-value.": "That is evidence of a bend. A "
                    "logit that rises and then stays level gives a small p-value too.",
                    "See whether the square's coefficient is negative.": "That makes the parabola "
                    "turn down. But a parabola must turn, whether the true curve does or not.",
                },
            ),
        ],
        hints=[
            "Subtract the logit at the first age from the logit at the second. Both terms change.",
            "The slope of β₁x + β₂x² is β₁ + 2β₂x. At the highest point it is 0.",
        ],
        working=[
            f"Age rises by 5, and age² by {end**2} − {start**2} = {end**2 - start**2}. The logit "
            f"changes by {summed([5 * b_1, change - 5 * b_1], 4)} = {listed(change, 4)}, so the "
            f"odds ratio is {listed(np.exp(change), 2)}.",
            f"The slope is 0 at age {listed(b_1, 2)} / (2 × {listed(-b_2, 4)}) = "
            f"{listed(turn, 1)}.",
        ],
    )


@question("A new bus")
@sharpened("by_iia")
def a_new_bus(draw):
    car, bus = draw.number(0.3, 0.55), draw.number(0.15, 0.35)
    train = round(1 - car - bus, 2)
    by_iia = car / (1 + bus)
    return Problem(
        given={"car": car, "bus": bus},
        shown=[
            f"A traveller's probabilities are {car:.2f} for the car, {train:.2f} for the train and "
            f"{bus:.2f} for the red bus."
        ],
        parts=[
            Number(
                "by_iia",
                "The probability of the car under IIA, if the blue bus has the red bus's logit.",
                by_iia,
                marks=2,
                between=(0, 1),
                mistakes={OLD_PROBABILITIES_KEPT: car, EQUAL_LOSSES: car * 3 / 4},
            ),
            Number(
                "by_twins",
                "The probabilities of the car and of the blue bus, if the buses are perfect twins.",
                [car, bus / 2],
                between=(0, 1),
                labels=["car", "blue bus"],
                mistakes={IIA_FOR_TWINS: [by_iia, bus / (1 + bus)], TWIN_NOT_HALVED: [car, bus]},
            ),
            Choice(
                "refit",
                "The buses are perfect twins. A multinomial logit model in the traveller's age was "
                "right for three alternatives. Can one be right for new data, with all four?",
                "Yes, with a lower intercept for each bus.",
                wrong={
                    "No, because two categories are similar.": "Each category has coefficients of "
                    "its own. Halving a probability only subtracts log 2 from its logit.",
                    "Yes, with the old coefficients for each bus.": "That is the IIA forecast, "
                    "which gives the buses too many travellers.",
                    "Yes, with half of the old slope for each bus.": "Half of the probability is "
                    "not half of the logit. Work out log((π / 2) / π_car).",
                },
            ),
        ],
        hints=[
            "Under IIA, the old odds stay the same, and the two buses are equally probable.",
            "Perfect twins share the old bus's travellers equally. Nobody else changes.",
        ],
        working=[
            f"Under IIA the four are in the ratio {car:.2f} : {train:.2f} : {bus:.2f} : {bus:.2f}. "
            f"The total is {1 + bus:.2f}, so the car has {car:.2f} / {1 + bus:.2f} = "
            f"{listed(by_iia)}.",
            f"With perfect twins the car keeps {car:.2f}, and each bus has {listed(bus / 2)}. Each "
            "bus's logit is the old one minus log 2, so only the intercept changes.",
        ],
    )


@question("Numbers for a report")
def numbers_for_a_report(draw):
    (party, baseline), views = draw.sample(PARTIES, 2), draw.integer(3, 5)
    bands, other = draw.integer(3, 8), draw.choice(["age", "tv_news"])
    formula = f"party ~ views * degree + income + {other}"
    plain = fitted(formula, baseline)
    centred = fitted(formula.replace("views", f"I(views - {views})"), baseline)
    at_zero, here = (f.odds_ratios().loc[party, "degree[yes]"].to_numpy() for f in (plain, centred))
    slope = plain.coef.loc[party, "income"]
    ratio = np.exp(bands * slope)
    return Problem(
        given={
            "formula": formula,
            "party": party,
            "baseline": baseline,
            "views": views,
            "bands": bands,
        },
        shown=[f"Your model is `{formula}`. Compare {party} with {baseline}."],
        parts=[
            calc.odds_ratio(
                "income",
                f"The odds ratio for an income that is {bands} bands higher.",
                slope,
                bands,
            ),
            Number(
                "degree",
                f"The odds ratio for a degree at views {views}, and then the lower and upper ends "
                "of its 95% Wald interval.",
                here,
                places=2,
                marks=2,
                between=(0, np.inf),
                labels=["odds ratio", "lower", "upper"],
                mistakes={NOT_CENTRED: at_zero, NOT_EXPONENTIATED: np.log(here)},
            ),
            Choice(
                "wording",
                "What may the report say about the odds ratio for income?",
                "It compares people who have the same values of the other predictors.",
                wrong={
                    "It shows how a rise in income would change a person's odds.": "That is "
                    "a claim about a cause. The survey only compares different people.",
                    "It is free of confounding, because it is adjusted.": "We can "
                    "adjust only for what was measured. The groups may differ in other ways.",
                },
            ),
        ],
        hints=[
            'Fit with `baseline=q8.baseline`, and use `.odds_ratios(per={"income": q8.bands})`.',
            f"Write `I(views - {views})` in place of `views`. Then `degree[yes]` compares the "
            f"groups at views {views}.",
        ],
        working=[
            f"The slope of income is {listed(slope, 4)}. For {bands} bands, the odds ratio is "
            f"exp({bands} × {listed(slope, 4)}) = {listed(ratio)}.",
            f"With views centred at {views}, the row for `degree[yes]` has the odds ratio "
            f"{listed(here[0], 2)}, and the ends {listed(here[1:], 2)}.",
        ],
    )
