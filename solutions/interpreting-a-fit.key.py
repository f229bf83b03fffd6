"""The numbers, model answers and mark schemes for interpreting-a-fit.ipynb."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.stats import norm

import coursekit as ck
from coursekit.exercises import Number, Plot, Problem, Written, listed, question
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.classifiers import ERROR_FOR_ACCURACY
from coursekit.exercises.mistakes.logits import ODDS_UPSIDE_DOWN

voters = ck.data.voters()


@cache
def by_income():
    return ck.multinomial("party ~ income + age + degree", voters)


@cache
def by_views():
    return ck.multinomial("party ~ views + age + degree", voters)


@cache
def along_views(age, degree):
    return ck.probability_curves(by_views(), "views", at={"age": age, "degree": degree})


@cache
def curves_drawn(age, degree):
    return ck.plot.probability_curves(along_views(age, degree))


def interval(slope, se):
    """The 95% Wald interval for exp(slope), in words."""
    return " to ".join(listed(np.exp(slope + sign * 1.96 * se), 2) for sign in (-1, 1))


@question("An odds ratio, in words")
def odds_ratio_in_words(draw):
    party = draw.choice(["Independent", "Republican"])
    step = draw.integer(2, 12)
    slope, se = (round(t.loc[party, "income"], 4) for t in (by_income().coef, by_income().se))
    ratio, limits = np.exp(step * slope), interval(step * slope, step * se)
    return Problem(
        given={"party": party, "step": step, "slope": slope, "se": se},
        shown=[
            f"In the logit for {party}, the slope of `income` is {listed(slope, 4)}, with "
            f"standard error {listed(se, 4)}. Compare people whose incomes are {step} bands apart."
        ],
        parts=[
            calc.odds_ratio("ratio", f"The odds ratio for {step} more bands.", slope, step),
            Written(
                "meaning",
                "In two or three sentences, say what this odds ratio means. Give its 95% interval, "
                "and say whether it shows that a pay rise would change a person's party.",
                f"Among people of the same age and degree status, the odds of being {party} "
                f"rather than Democrat are an estimated {listed(ratio, 2)} times as high for those "
                f"whose income is {step} bands higher (95% interval {limits}). This is an "
                "association in a survey. People with higher incomes differ in other ways too, "
                "such as where they live, so it does not show what a pay rise would do.",
                scheme={
                    "Says that the odds are multiplied, not the probability, and gives the step "
                    "and the direction": 1,
                    "Names both parties that are compared, and what is held fixed": 1,
                    "Gives the interval for the odds ratio, at this step": 1,
                    "Does not claim a cause, and says why the survey cannot show one": 1,
                },
            ),
        ],
        hints=[
            "Multiply the slope and its standard error by the step. Form the interval, and take "
            "exp last.",
            "A reader will ask: the odds of what, against what, for whom, and how sure are you?",
        ],
        working=[
            f"For {step} bands the log odds ratio is {step} × {listed(slope, 4)} = "
            f"{listed(step * slope, 4)}, with standard error {listed(step * se, 4)}.",
            f"The odds ratio is exp({listed(step * slope, 4)}) = {listed(ratio)}, and "
            f"exp({listed(step * slope, 4)} ± 1.96 × {listed(step * se, 4)}) gives {limits}.",
        ],
    )


@question("Draw the fit, and read it")
def draw_and_read(draw):
    age, degree = 5 * draw.integer(5, 14), draw.choice(["no", "yes"])
    person = f"a person of {age} with {'a' if degree == 'yes' else 'no'} degree"
    middle = along_views(age, degree).probability["Independent"]
    course = (
        f"rises from {listed(middle.iloc[0], 2)} at views = 1 to about {listed(middle.max(), 2)} "
        f"near {listed(middle.idxmax(), 1)}, and falls to {listed(middle.iloc[-1], 2)} at 7"
    )
    slopes = by_views().coef["views"]
    return Problem(
        given={"age": age, "degree": degree},
        shown=[
            f"The slope of `views` is {listed(slopes['Independent'], 2)} for Independent and "
            f"{listed(slopes['Republican'], 2)} for Republican. Take {person}."
        ],
        parts=[
            Plot(
                "curves",
                "Plot this person's three fitted probabilities against `views`, from 1 to 7.",
                f"For {person}, the Democrat curve falls throughout and the Republican curve "
                f"rises throughout. The Independent curve {course}.",
                figure=lambda: curves_drawn(age, degree),
                scheme={
                    "Three probability curves over views from 1 to 7, from the stated model": 1,
                    "They are for this student's age and degree, and the plot says so": 1,
                    "Both axes are labelled, and each curve is named": 1,
                },
            ),
            Written(
                "reading",
                "A colleague says: “The slope for Independent is positive, so the more "
                "conservative people are, the likelier they are to be Independent.” Reply, "
                "using your plot.",
                f"That holds only on the liberal side. For {person}, the fitted probability of "
                f"Independent {course}. The positive slope says that Independent gains on "
                "Democrat, the baseline, all the way. But Republican has a larger slope, so it "
                "gains on both. The three probabilities add up to 1, and at the conservative end "
                "Republican takes its share from Independent as well.",
                scheme={
                    "Says that the probability rises and then falls, and roughly where it turns": 1,
                    "Says that the slope is for the odds of Independent against Democrat": 1,
                    "Explains the fall by Republican's larger slope": 1,
                },
            ),
        ],
        hints=[
            "`ck.probability_curves` takes `at=`, and `ck.plot.probability_curves` draws its "
            "result. Hand in what that returns.",
            "A slope compares a category with the baseline. What is the third category doing?",
        ],
        working=[
            f'Hold the others fixed with `at={{"age": {age}, "degree": "{degree}"}}`. The '
            f"probability of Independent then {course}.",
            "A probability rises only where its slope is above the average of the three slopes, "
            "weighted by their probabilities. That average runs from near 0 to near Republican's.",
        ],
    )


@question("One odds ratio for an ordered outcome")
def cumulative_in_words(draw):
    slope, se = -draw.number(0.6, 1.4), draw.number(0.18, 0.26)
    ratio, limits = np.exp(-slope), interval(-slope, se)
    return Problem(
        given={"slope": slope, "se": se},
        shown=[f"The slope for the drug is {listed(slope, 2)}, with standard error {se:.2f}."],
        parts=[
            calc.odds_ratio(
                "ratio",
                "The odds ratio for having no pain, for the drug against the placebo.",
                -slope,
                mistakes={
                    ODDS_UPSIDE_DOWN.saying(
                        "That is for the odds of a higher category. The question asks about a "
                        "lower one, and the model subtracts xβ."
                    ): np.exp(slope)
                },
            ),
            Written(
                "report",
                "Report the result in three or four sentences. Say which odds the ratio applies "
                "to, what that assumes, and whether the drug can be called the cause.",
                "The drug reduced pain. It multiplied the odds of no pain, against any, by an "
                f"estimated {listed(ratio, 2)} (95% interval {limits}), compared with the placebo. "
                "The same ratio applies to the odds of at most mild pain, and of at most moderate "
                "pain. That is the proportional-odds assumption: the model imposes it, so it "
                "should be checked. The patients were assigned at random, so the difference can "
                "be put down to the drug, in patients like these.",
                scheme={
                    "Gives the direction and size in terms of odds, with an interval": 1,
                    "Says that it applies to each split of the scale into lower and higher "
                    "categories, not to single or neighbouring categories": 1,
                    "Says that one ratio for all the splits is an assumption": 1,
                    "Allows a causal reading, because treatment was assigned at random": 1,
                },
            ),
        ],
        hints=[
            "The model subtracts xβ, so the odds of Y ≤ j are multiplied by exp(−β).",
            "Four categories can be split in three places. How did the patients get their group?",
        ],
        working=[
            f"The odds of Y ≤ j are multiplied by exp(−β) = exp({listed(-slope, 2)}) = "
            f"{listed(ratio)}, for every j. No pain is the first of these splits.",
            f"The interval is exp({listed(-slope, 2)} ± 1.96 × {se:.2f}), which is {limits}.",
        ],
    )


@question("A large p-value")
def large_p_value(draw):
    slope, se = draw.number(0.25, 0.6), draw.number(0.35, 0.5)
    draw.require(slope / se < 1.3)
    p, limits = listed(2 * norm.sf(slope / se), 2), interval(slope, se)
    low, high = np.exp(slope + np.array([-1.96, 1.96]) * se)
    row = {"estimate": [slope], "SE": [se], "z": [listed(slope / se, 2)], "p-value": [p]}
    return Problem(
        given={"slope": slope, "se": se},
        shown=[
            pd.DataFrame(row, index=["night shifts"]),
            f"The draft says: “Night shifts have no effect on injuries (p = {p}). There is a "
            f"probability of {p} that the odds ratio is 1.”",
        ],
        parts=[
            calc.odds_ratio_interval(
                "limits", "The 95% Wald interval for the odds ratio.", np.exp(slope), se, places=2
            ),
            Written(
                "correction",
                "Say what is wrong with each of the draft's sentences, and write a better one.",
                "A large p-value does not show that there is no effect. The interval includes 1, "
                f"but it also includes odds {listed(high, 1)} times as high, which would matter. "
                "Nor is the p-value the probability that the odds ratio is 1. It is the "
                "probability of a z at least this far from 0 if the odds ratio is 1 and the "
                "model holds.\n\n"
                "Better: “Allowing for age and job, the odds of an injury were an estimated "
                f"{listed(np.exp(slope), 2)} times as high on night shifts as on days (95% "
                f"interval {limits}). The study is too imprecise to say whether they are higher.”",
                scheme={
                    "Says that failing to reject does not show that there is no effect": 1,
                    "Uses the interval to show that a large effect is compatible with the data": 1,
                    "Says that a p-value is worked out assuming the null hypothesis, and is not "
                    "the probability of that hypothesis": 1,
                    "The new sentence has the estimate and its interval, and claims neither an "
                    "effect nor the absence of one": 1,
                },
            ),
        ],
        hints=[
            "The interval is exp(estimate ± 1.96 SE). Look at its upper end.",
            "What do you have to assume before you can work out a p-value?",
        ],
        working=[
            f"exp({slope:.2f} ± 1.96 × {se:.2f}) gives {limits}.",
            f"The data are compatible with odds about {100 * (1 - low):.0f}% lower on night "
            f"shifts, and with odds about {100 * (high - 1):.0f}% higher.",
        ],
    )


@question("Is the accuracy impressive?")
def impressive_accuracy(draw):
    home, ward = 2 * draw.integer(195, 210), draw.integer(45, 60)
    counts = [home, ward, 500 - home - ward]
    right = home + draw.integer(4, 12)
    return Problem(
        given={"counts": counts, "right": right},
        shown=[
            pd.DataFrame([counts], index=["patients"], columns=["home", "ward", "intensive care"]),
            f"The model puts {right} of these 500 in the right category. The press release says: "
            f"“Our model is {right / 5:.1f}% accurate, so it can tell who needs intensive care.”",
        ],
        parts=[
            Number(
                "benchmark",
                "The accuracy, as a proportion, of sending everyone home.",
                home / 500,
                between=(0, 1),
                mistakes={ERROR_FOR_ACCURACY: 1 - home / 500},
            ),
            Written(
                "doubts",
                "Give three different reasons why this figure does not support the claim. For "
                "each, say what you would ask to see.",
                f"Sending everyone home is already {home / 5:.1f}% accurate, so the model gains "
                f"only {(right - home) / 5:.1f} percentage points. I would ask to see the two "
                "side by side.\n\n"
                "The accuracy was measured on the patients that the model was fitted to, so it "
                "is likely to be too high. I would ask for cross-validation, or for new "
                "patients.\n\n"
                f"Only {counts[2]} patients needed intensive care, and the model could miss all "
                "of them and still reach this accuracy. I would ask for the confusion table, with "
                "the sensitivity and precision for that category.",
                scheme={
                    "Compares it with always predicting the commonest category": 1,
                    "Says that accuracy on the fitted cases tends to be too high, and asks for "
                    "held-out cases": 1,
                    "Says that overall accuracy tells little about a rare category, and asks for "
                    "that category's own rates": 1,
                },
            ),
        ],
        hints=[
            "A rule that ignores every predictor is right for all the patients of one category.",
            "Which patients was the model tested on? And which patients is the claim about?",
        ],
        working=[
            f"Sending everyone home is right for {home} of 500, which is {listed(home / 500)}.",
            f"Home and the ward hold {home + ward} patients, so {right} can be right with "
            "none of them in intensive care.",
        ],
    )
