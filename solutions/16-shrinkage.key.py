"""The numbers, answers and feedback for 16-shrinkage.ipynb."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

import coursekit as ck
from coursekit.exercises import Choice, Mistake, Number, Problem, Ticks, listed, question, summed
from coursekit.exercises.mistakes.classifiers import TRAINING_FOR_HELD_OUT
from coursekit.exercises.mistakes.likelihood import FACTOR_TWO_LOST
from coursekit.exercises.mistakes.logits import (
    ALL_ROWS,
    DIVISION_REVERSED,
    INTERCEPT_LEFT_OUT,
    ODDS_FOR_PROBABILITY,
    PROBABILITY_MULTIPLIED,
    SEPARATE_SIGMOIDS,
)
from coursekit.exercises.mistakes.models import PENALTY_SUBTRACTED, WRONG_END

glass = ck.data.glass()
PREDICTORS = ["x1", "x2", "x3"]
STRENGTHS = [0.001, 0.01, 0.1, 1, 10]

TOTAL_FOR_MEAN = Mistake("−ℓ given for the log loss", "That is −ℓ. Divide it by n.")
INTERCEPT_PENALISED = Mistake(
    "The intercept penalised", "The penalty is on the slopes only. Leave the intercept out."
)
HALF_LEFT_OUT = Mistake(
    "Ridge's half left out", "Ridge's penalty is λ times half the sum of the squares."
)
SIGNS_KEPT = Mistake(
    "Signs kept in the lasso's penalty",
    "A negative slope costs as much as a positive one. Add the sizes, without their signs.",
)
PENALTIES_SWAPPED = Mistake(
    "Ridge and lasso swapped", "That is the other penalty. Ridge uses β², and the lasso uses |β|."
)
PENALTY_ALONE = Mistake("The penalty alone given for J", "That is the penalty. Add the log loss.")
LASSO_HALVED = Mistake("The lasso's penalty halved", "Only ridge's penalty has a half in it.")
SHARE_REMOVED = Mistake(
    "The part removed given for the part kept",
    "That is how much ridge takes away. It keeps the share h / (h + λ).",
)
CURVATURE_LEFT_OUT = Mistake(
    "The curvature left out of the shrinkage",
    "How far a slope moves depends on its own curvature h, as well as on λ.",
)
PAST_ZERO = Mistake(
    "A lasso slope carried past 0", "One of your slopes has changed sign. It should stop at 0."
)
CHOSEN_BY_TRAINING = Mistake(
    "The strength chosen by training loss",
    "The training loss always prefers the weakest penalty. Look for the least held-out loss.",
)
ZERO_AS_NO_EFFECT = Mistake(
    "A slope of 0 taken as no effect",
    "A slope of 0 means that the predictor was not worth its price, beside the others. It may "
    "still be related to the outcome.",
)
UPHILL = Mistake("A gradient step taken uphill", "The gradient points uphill. Subtract it.")
RATE_LEFT_OUT = Mistake(
    "The learning rate left out", "Multiply the gradient by the learning rate before you subtract."
)
NO_PENALTY_IN_GRADIENT = Mistake(
    "The penalty left out of the gradient", "That is for the cross-entropy alone. Add λβ."
)
GRADIENT_SUMMED = Mistake(
    "The gradient summed, not averaged", "The cross-entropy is a mean. Divide the sum by n."
)
ERRORS_REVERSED = Mistake(
    "The score's sign kept for the loss",
    "y − π belongs to the log-likelihood, which we raise. For a loss, use π − y.",
)
NO_SIGMOID = Mistake(
    "A hidden unit's sigmoid left out", "That is each unit's linear part. Now take its sigmoid."
)
C_FOR_STRENGTH = Mistake(
    "C taken for the strength", "C works the other way: a larger C is a weaker penalty."
)
N_LEFT_OUT = Mistake(
    "n left out between C and the strength",
    "scikit-learn adds the loss over the cases, and we take its mean. So λ = 1 / (nC).",
)
BALANCED_BELIEVED = Mistake(
    "A balanced model's probability believed",
    "That probability is for a world in which the two classes are equally common.",
)
BALANCED_AGAIN = Mistake(
    "Balancing applied again, not undone",
    "Balancing has already multiplied the odds by this factor. Divide by it.",
)


def stand_out(draw, answers, figures):
    """Draw again if a round number, or one copied from the question, would pass for an answer."""
    guesses = np.hstack([0, 0.05, 0.5, 1, 2, 3, *map(np.ravel, figures)])
    draw.require(np.abs(np.subtract.outer(answers, guesses)).min() > 0.006)


@question("The price of a fit")
def price_of_a_fit(draw):
    n, strength = draw.integer(120, 200), draw.choice([0.02, 0.04, 0.1])
    deviance, intercept = draw.number(90, 150, places=1), draw.number(0.9, 1.8, places=1)
    slopes = draw.numbers(3, 0.4, 2.4, places=1) * draw.sample([1, 1, -1], 3)
    loss = deviance / (2 * n)
    squares, sizes = (slopes**2).sum(), np.abs(slopes).sum()
    ridge, lasso = strength * squares / 2, strength * sizes
    stand_out(draw, [loss, loss + ridge, loss + lasso], [strength, intercept, slopes])
    return Problem(
        given={"n": n, "deviance": deviance, "slopes": slopes, "strength": strength},
        shown=[
            f"There are {n} cases, and the deviance is {deviance}. The intercept is {intercept}, "
            f"and the slopes are {listed(slopes, 1)}. Take λ = {strength}."
        ],
        parts=[
            Number(
                "loss",
                "The log loss.",
                loss,
                between=(0, np.inf),
                mistakes={
                    FACTOR_TWO_LOST.saying("The deviance is −2ℓ, so halve it first."): 2 * loss,
                    TOTAL_FOR_MEAN: deviance / 2,
                },
            ),
            Number(
                "ridge",
                "J, with ridge's penalty.",
                lambda loss: loss + ridge,
                between=(0, np.inf),
                mistakes={
                    HALF_LEFT_OUT: lambda loss: loss + 2 * ridge,
                    INTERCEPT_PENALISED: lambda loss: loss + ridge + strength * intercept**2 / 2,
                    PENALTIES_SWAPPED: lambda loss: loss + lasso,
                    PENALTY_ALONE: ridge,
                    PENALTY_SUBTRACTED.saying("Add the penalty: it is a cost."): (
                        lambda loss: loss - ridge
                    ),
                },
            ),
            Number(
                "lasso",
                "J, with the lasso's penalty.",
                lambda loss: loss + lasso,
                between=(0, np.inf),
                mistakes={
                    SIGNS_KEPT: lambda loss: loss + strength * slopes.sum(),
                    INTERCEPT_PENALISED: lambda loss: loss + lasso + strength * intercept,
                    PENALTIES_SWAPPED: lambda loss: loss + ridge,
                    PENALTY_SUBTRACTED.saying("Add the penalty: it is a cost."): (
                        lambda loss: loss - lasso
                    ),
                    LASSO_HALVED: lambda loss: loss + lasso / 2,
                    PENALTY_ALONE: lasso,
                },
            ),
        ],
        hints=[
            "The deviance is −2ℓ, and the log loss is −ℓ/n.",
            "Ridge adds λ Σ β² / 2, and the lasso adds λ Σ |β|. Both sums are over the slopes.",
        ],
        working=[
            f"The log loss is {deviance} / (2 × {n}) = {listed(loss)}.",
            f"The squares add up to {summed(slopes**2, 2)} = {listed(squares, 2)}. So ridge adds "
            f"{strength} × {listed(squares, 2)} / 2, and J = {listed(loss + ridge)}.",
            f"The sizes add up to {listed(sizes, 1)}. So the lasso adds {strength} × "
            f"{listed(sizes, 1)}, and J = {listed(loss + lasso)}.",
        ],
    )


@question("Shrink three slopes")
def shrink_by_hand(draw):
    estimates = draw.numbers(3, 0.4, 2.5, places=1) * draw.sample([1, 1, -1], 3)
    h, strength = draw.numbers(3, 0.02, 0.25), draw.choice([0.03, 0.04, 0.06, 0.08])
    ridge = estimates * h / (h + strength)
    left = np.abs(estimates) - strength / h
    draw.require((left < 0).sum() == 1 and np.abs(left).min() > 0.1)
    lasso = np.sign(estimates) * np.maximum(left, 0) + 0.0
    by_strength_alone = estimates - np.sign(estimates) * strength
    return Problem(
        given={"estimates": estimates, "h": h, "strength": strength},
        shown=[
            pd.DataFrame({"estimate with no penalty": estimates, "curvature, h": h}, PREDICTORS),
            f"Take λ = {strength}.",
        ],
        parts=[
            Number(
                "ridge",
                "The three slopes under ridge.",
                ridge,
                labels=PREDICTORS,
                mistakes={
                    SHARE_REMOVED: estimates - ridge,
                    CURVATURE_LEFT_OUT: estimates / (1 + strength),
                    PENALTIES_SWAPPED.saying("That is the lasso. Ridge multiplies."): lasso,
                },
            ),
            Number(
                "lasso",
                "The three slopes under the lasso.",
                lasso,
                labels=PREDICTORS,
                marks=2,
                mistakes={
                    PAST_ZERO: np.sign(estimates) * left,
                    CURVATURE_LEFT_OUT: by_strength_alone,
                    PENALTIES_SWAPPED.saying("That is ridge. The lasso subtracts."): ridge,
                },
            ),
        ],
        hints=[
            "Ridge multiplies each estimate by h / (h + λ).",
            "The lasso moves each estimate towards 0 by λ / h. A negative one moves up.",
        ],
        working=[
            f"Ridge keeps the shares {listed(h / (h + strength))}, which gives {listed(ridge)}.",
            f"The lasso's moves are {listed(strength / h)}. That would carry "
            f"{PREDICTORS[left.argmin()]} past 0, so it stops there: {listed(lasso)}.",
        ],
    )


@question("Read a path")
def read_a_path(draw):
    at = draw.integer(1, 3)
    training = draw.number(0.25, 0.35) + np.cumsum(draw.numbers(5, 0.03, 0.09))
    rises = np.abs(np.arange(5) - at) * draw.numbers(5, 0.05, 0.07)
    held_out = training[at] + draw.number(0.08, 0.14) + rises
    draw.require((np.diff(held_out - training) < 0).all() and held_out[-1] > training[-1] + 0.005)
    table = pd.DataFrame({"training": training, "held out": held_out}).round(3)
    return Problem(
        given={"strengths": STRENGTHS, "held_out": table["held out"].to_numpy()},
        shown=[table.set_axis(pd.Index([f"{each:g}" for each in STRENGTHS], name="λ"))],
        parts=[
            Number(
                "best",
                "The strength to choose.",
                STRENGTHS[at],
                between=(0, np.inf),
                within=0.0001,
                mistakes={
                    CHOSEN_BY_TRAINING: STRENGTHS[0],
                    WRONG_END.saying("A lower log loss is better."): STRENGTHS[-1],
                },
            ),
            Ticks(
                "true",
                "Which of these are true?",
                [
                    "The strongest penalty has more bias than the best one.",
                    "The weakest penalty's slopes would vary most from sample to sample.",
                    "The least held-out loss tends to be a little too hopeful.",
                ],
                marks=2,
                wrong={
                    "The fit with the least training loss will predict best.": CHOSEN_BY_TRAINING,
                    "At the strongest penalty, most slopes are exactly 0.": (
                        PENALTIES_SWAPPED.saying("Ridge makes slopes small, but not exactly 0.")
                    ),
                    "The best fit's slopes are right on average.": "They are pulled towards 0. "
                    "We accept that bias in return for less variance.",
                },
            ),
        ],
        hints=[
            "Only one of the two columns says how well new cases will be predicted.",
            "A stronger penalty adds bias and removes variance. Three statements are true.",
        ],
        working=[
            f"The held-out loss is least at λ = {STRENGTHS[at]}, where it is "
            f"{listed(held_out[at])}.",
            "Weaker penalties leave too much variance, and stronger ones add too much bias. The "
            "winner was chosen for its low loss, so some of that is luck.",
        ],
    )


@cache
def lasso_without(remainder, strength):
    """A fit to all but every fifth fragment. With no remainder, to all of them."""
    rows = glass[glass.index % 5 != remainder]
    return ck.multinomial("Type ~ .", rows, method="lasso", strength=strength)


@question("Fit a lasso")
def fit_a_lasso(draw):
    remainder, strength = draw.integer(0, 4), draw.choice([0.02, 0.03, 0.04, 0.06, 0.07, 0.08, 0.1])
    fit, unseen = lasso_without(remainder, strength), glass[glass.index % 5 == remainder]
    is_dropped = (fit.coef.drop(columns="Intercept") == 0).all()
    dropped, loss = is_dropped.index[is_dropped].tolist(), ck.log_loss(fit, unseen)
    draw.require(dropped)
    stand_out(draw, [loss], [])
    return Problem(
        given={"remainder": remainder, "strength": strength},
        shown=[f"Hold out `glass[glass.index % 5 == {remainder}]`, and take λ = {strength}."],
        parts=[
            Number(
                "dropped",
                "How many measurements have a slope of 0 in both logits.",
                len(dropped),
                between=(0, np.inf),
                places=0,
                mistakes={
                    Mistake("The kept predictors counted", "Those are the ones that remain."): (
                        9 - len(dropped)
                    )
                },
            ),
            Number(
                "loss",
                "The log loss on the held-out fragments.",
                loss,
                between=(0, np.inf),
                mistakes={
                    TRAINING_FOR_HELD_OUT.saying(
                        "That is on the training fragments. Give `ck.log_loss` the others."
                    ): ck.log_loss(fit),
                    ALL_ROWS.saying("Your fit has seen the held-out fragments."): (
                        ck.log_loss(lasso_without(None, strength), unseen)
                    ),
                },
            ),
            Choice(
                "meaning",
                "What can you say about a measurement that was dropped?",
                "Beside the others, it did not lower the loss enough to pay its penalty.",
                wrong={
                    "It is unrelated to the type of glass.": ZERO_AS_NO_EFFECT,
                    "Its p-value is above the significance level.": "The lasso makes no test, "
                    "and gives no p-values.",
                    "It would be dropped from any other sample too.": "Among correlated "
                    "predictors, the lasso's choice often changes with the sample.",
                },
            ),
        ],
        hints=[
            'Pass `method="lasso"` and `strength=` to `ck.multinomial`, and look at `fit.coef`.',
            "`ck.log_loss(fit, rows)` measures a fit on other rows.",
        ],
        working=[
            f"Both slopes are 0 for {', '.join(dropped)}, which makes {len(dropped)}.",
            f"On the {len(unseen)} held-out fragments, the log loss is {listed(loss)}.",
        ],
    )


@question("One step downhill")
def one_step_down(draw):
    x = draw.numbers(4, 0.3, 1.9, places=1) * draw.sample([1, 1, -1, -1], 4)
    pi, y = draw.numbers(4, 0.1, 0.8, places=1), np.array(draw.sample([1, 1, 0, 0], 4))
    slope, strength = draw.number(0.4, 1.5, places=1), draw.choice([0.1, 0.2])
    rate = draw.choice([0.2, 0.4, 0.6])
    terms, pull = (pi - y) * x, strength * slope
    gradient = terms.mean() + pull
    stand_out(draw, [gradient, slope - rate * gradient], [x, pi, slope, strength, rate])
    return Problem(
        given={"x": x, "pi": pi, "y": y, "slope": slope, "strength": strength, "rate": rate},
        shown=[
            pd.DataFrame({"x": x, "π": pi, "y": y}, pd.RangeIndex(1, 5, name="case")),
            f"The slope is now {slope}. Ridge has λ = {strength}, and the learning rate is {rate}.",
        ],
        parts=[
            Number(
                "gradient",
                "The derivative of J with respect to this slope.",
                gradient,
                marks=2,
                mistakes={
                    NO_PENALTY_IN_GRADIENT: terms.mean(),
                    GRADIENT_SUMMED: terms.sum() + pull,
                    ERRORS_REVERSED: pull - terms.mean(),
                    PENALTIES_SWAPPED.saying("Ridge adds λβ to the derivative, and not λ."): (
                        terms.mean() + strength
                    ),
                },
            ),
            Number(
                "stepped",
                "The slope after one step.",
                lambda gradient: slope - rate * gradient,
                mistakes={
                    UPHILL: lambda gradient: slope + rate * gradient,
                    RATE_LEFT_OUT: lambda gradient: slope - gradient,
                },
            ),
            Choice(
                "remedy",
                "Over many steps, J keeps jumping up and down. What should you try first?",
                "A smaller learning rate.",
                wrong={
                    "A larger learning rate.": "The steps already jump over the minimum.",
                    "More steps at the same rate.": "That helps when J is falling slowly. Steps "
                    "that are too long may never settle.",
                    "Adding the gradient, in place of subtracting it.": UPHILL,
                },
            ),
        ],
        hints=[
            "Find (π − y) × x for each case, and take the mean. Then add λ times the slope.",
            "The new slope is the old one, minus the learning rate times the derivative.",
        ],
        working=[
            f"The four values of (π − y) × x are {listed(terms, 2)}, with the mean "
            f"{listed(terms.mean(), 4)}.",
            f"The penalty adds {strength} × {slope}, which gives {listed(gradient, 4)}.",
            f"Subtract {rate} times that from {slope}, to get {listed(slope - rate * gradient)}.",
        ],
    )


@question("Through a small network")
def through_a_network(draw):
    x, units, classes = draw.number(0.4, 1.8, places=1), ["u1", "u2"], ["A", "B", "C"]
    first = draw.numbers(4, -1.5, 1.5, places=1).reshape(2, 2) + 0.0
    last = draw.numbers(9, -1.5, 1.5, places=1).reshape(3, 3) + 0.0
    linear = first @ [1, x]

    def logits(hidden):
        return last @ [1, *hidden]

    eta = logits(expit(linear))
    draw.require(np.ptp(eta) > 0.5 and np.abs(linear).min() > 0.2)
    stand_out(draw, expit(linear), [x, first, last])
    return Problem(
        given={"x": x, "first": first, "last": last},
        shown=[
            f"A case has x = {x}. The hidden layer's coefficients are:",
            pd.DataFrame(first, units, ["intercept", "x"]),
            "The last layer's are:",
            pd.DataFrame(last, classes, ["intercept", *units]),
        ],
        parts=[
            Number(
                "hidden",
                "The two hidden units.",
                expit(linear),
                labels=units,
                between=(0, 1),
                mistakes={NO_SIGMOID: linear, INTERCEPT_LEFT_OUT: expit(first[:, 1] * x)},
            ),
            Number(
                "pi",
                "The probabilities of A, B and C.",
                lambda hidden: softmax(logits(hidden)),
                labels=classes,
                marks=2,
                between=(0, 1),
                mistakes={
                    SEPARATE_SIGMOIDS: lambda hidden: expit(logits(hidden)),
                    INTERCEPT_LEFT_OUT: lambda hidden: softmax(last[:, 1:] @ hidden),
                },
            ),
            Choice(
                "without",
                "What would this network be without its sigmoids?",
                "An ordinary multinomial model, with logits that are linear in x.",
                wrong={
                    "A model whose probabilities do not add up to 1.": "The softmax makes them "
                    "add up to 1, whatever the logits are.",
                    "A model that can bend its logits just as before.": "A linear function of "
                    "linear functions is still linear. Only the sigmoids can bend it.",
                },
            ),
        ],
        hints=[
            "Each unit is the sigmoid of its intercept plus its slope times x.",
            "Use the two units as predictors, to get three logits. Then take the softmax.",
        ],
        working=[
            f"The linear parts are {listed(linear, 2)}, with the sigmoids {listed(expit(linear))}.",
            f"The logits are then {listed(eta)}.",
            f"Exponentiate, and divide by the total: {listed(softmax(eta))}.",
        ],
    )


@question("Read scikit-learn's C")
def read_c(draw):
    n, c = 10 * draw.integer(12, 90), draw.choice([0.02, 0.04, 0.2, 0.4, 4])
    wanted = draw.choice([0.002, 0.003, 0.03])
    answers = np.array([1 / (n * c), 1 / (n * wanted)])
    guesses = [0.05, 0.5, 1, c, wanted]
    draw.require(np.abs(np.log(np.divide.outer(answers, guesses))).min() > 0.25)
    return Problem(
        given={"n": n, "c": c, "wanted": wanted},
        shown=[f"There are {n} cases, and the colleague used C = {c}. You prefer λ = {wanted}."],
        parts=[
            Number(
                "strength",
                "The λ that your colleague used.",
                answers[0],
                digits=3,
                between=(0, np.inf),
                mistakes={C_FOR_STRENGTH: c, N_LEFT_OUT: 1 / c, DIVISION_REVERSED: n * c},
            ),
            Number(
                "your_c",
                "The C that gives your λ.",
                answers[1],
                digits=3,
                between=(0, np.inf),
                mistakes={
                    C_FOR_STRENGTH: wanted,
                    N_LEFT_OUT: 1 / wanted,
                    DIVISION_REVERSED: n * wanted,
                },
            ),
            Choice(
                "plain",
                "Which C comes nearest to maximum likelihood?",
                "A very large one.",
                wrong={
                    "A very small one.": C_FOR_STRENGTH,
                    "The default, which is 1.": "The default is a ridge, with λ = 1 / n.",
                },
            ),
        ],
        hints=["λ = 1 / (nC).", "Turned round, that is C = 1 / (nλ)."],
        working=[
            f"λ = 1 / ({n} × {c}) = {answers[0]:#.3g}.",
            f"C = 1 / ({n} × {wanted}) = {answers[1]:#.3g}.",
            "As C grows, λ goes to 0, and the penalty disappears.",
        ],
    )


@question("Undo the balancing")
def undo_balancing(draw):
    ill, well, balanced = draw.integer(40, 120), draw.integer(500, 900), draw.number(0.6, 0.9)
    factor, odds = well / ill, balanced / (1 - balanced)

    def probability(odds):
        return odds / (1 + odds)

    honest = probability(odds / factor)
    stand_out(draw, [honest], [balanced])
    return Problem(
        given={"ill": ill, "well": well, "balanced": balanced},
        shown=[
            f"Of the patients, {ill} had the disease and {well} did not. The balanced model gives "
            f"a new patient a probability of {balanced}."
        ],
        parts=[
            Number(
                "factor",
                "The number by which balancing multiplies the odds of the disease.",
                factor,
                places=2,
                between=(0, np.inf),
                mistakes={
                    DIVISION_REVERSED: ill / well,
                    Mistake(
                        "One class's weight for the ratio of the two",
                        "That is how much each ill patient counts. The others also count for "
                        "less, so take the ratio of the two.",
                    ): (ill + well) / (2 * ill),
                },
            ),
            Number(
                "honest",
                "This patient's probability, with the balancing undone.",
                lambda factor: probability(odds / factor),
                marks=2,
                between=(0, 1),
                mistakes={
                    BALANCED_BELIEVED: balanced,
                    BALANCED_AGAIN: lambda factor: probability(odds * factor),
                    ODDS_FOR_PROBABILITY: lambda factor: odds / factor,
                    PROBABILITY_MULTIPLIED.saying(
                        "The factor acts on the odds. Turn the probability into odds first."
                    ): lambda factor: balanced / factor,
                },
            ),
            Choice(
                "better",
                "The clinic wants to miss fewer cases, and to tell patients their true risk. How?",
                "Fit without balancing, and lower the threshold.",
                wrong={
                    "Balance the classes, and report those probabilities.": BALANCED_BELIEVED,
                    "Fit without balancing, and raise the threshold.": "Fewer patients would "
                    "then be called ill, so more cases would be missed.",
                    "Leave out healthy patients until the classes are equal.": "That raises the "
                    "odds just as balancing does, and wastes data too.",
                },
            ),
        ],
        hints=[
            "After balancing, the ill patients have the same total as the others.",
            "Turn the probability into odds, divide by the factor, and turn the result back.",
        ],
        working=[
            f"Each ill patient counts {well} / {ill} = {listed(factor, 2)} times as much as a "
            "healthy one.",
            f"The balanced odds are {listed(odds)}, so the honest odds are "
            f"{listed(odds / factor)}. The probability is {listed(honest)}.",
        ],
    )
