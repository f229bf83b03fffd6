"""The numbers, answers and feedback for 06-cumulative-logits.ipynb."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, logit

import coursekit as ck
from coursekit.exercises import (
    Choice,
    Function,
    Label,
    Mistake,
    Number,
    Problem,
    listed,
    question,
    summed,
)
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.cumulative import (
    BOUNDARY_OFF_BY_ONE,
    CATEGORY_FOR_CUMULATIVE,
    CUMULATIVE_FOR_CATEGORY,
    EVERY_GAP_DROPPED,
    GAPS_IGNORED,
    LAST_LEFT_OUT,
    LOGITS_SUBTRACTED,
    LOWER_TAIL,
    NOISE_KEPT,
    NOISE_LEFT_OUT,
    NOISE_SUBTRACTED,
    ODDS_FOR_ODDS_RATIO,
    OTHER_CONVENTION,
    UPPER_TAIL,
    differences,
)
from coursekit.exercises.mistakes.logits import (
    ALL_ROWS,
    LOG_BASE_TEN,
    LOG_FOR_LOGIT,
    LOG_NOT_TAKEN,
    NOT_EXPONENTIATED,
    ODDS_UPSIDE_DOWN,
    OTHER_EVENT,
    PROBABILITY_FOR_ODDS,
)

heart = ck.data.heart()
FORMULA = "output ~ sex + ca"
SEVERITIES = [0, 1, 2, 3, 4]
CUTS = ["0|1", "1|2", "2|3", "3|4"]

CATEGORY_ABOVE = Mistake(
    "The category above taken",
    "That is the probability of the next severity up. The list starts at severity 0.",
)
CATEGORY_BELOW = Mistake(
    "The category below taken",
    "That is the probability of the next severity down. The list starts at severity 0.",
)


@cache
def fitted(formula):
    return ck.ordinal(formula, heart)


def some_cutpoints(draw, count):
    gaps = draw.numbers(count - 1, 0.6, 1.6, places=1)
    return np.cumsum([draw.number(-1.5, 0.5, places=1), *gaps]).round(1)


@question("Four cumulative logits from a table")
def logits_from_table(draw):
    ranges = [(60, 110), (25, 45), (15, 35), (12, 30), (6, 14)]
    counts = np.array([draw.integer(*ends) for ends in ranges])
    n, running = counts.sum(), counts.cumsum()[:-1]
    gamma = running / n
    return Problem(
        given={"counts": counts},
        shown=[pd.DataFrame([counts], pd.Index(["patients"], name="severity"), SEVERITIES)],
        parts=[
            Number(
                "cumulative",
                "γ₀, γ₁, γ₂ and γ₃.",
                gamma,
                labels=SEVERITIES[:-1],
                between=(0, 1),
                mistakes={CATEGORY_FOR_CUMULATIVE: counts[:-1] / n, UPPER_TAIL: 1 - gamma},
            ),
            Number(
                "logits",
                "Their logits.",
                lambda cumulative: logit(cumulative),
                places=2,
                labels=SEVERITIES[:-1],
                mistakes={
                    UPPER_TAIL.saying(
                        "Those are the logits of Y > j: the odds are upside down. Put γ on top."
                    ): lambda cumulative: -logit(cumulative),
                    LOG_BASE_TEN: lambda cumulative: logit(cumulative) / np.log(10),
                    LOG_FOR_LOGIT.saying(
                        "That is log γ. The logit is log(γ / (1 − γ))."
                    ): lambda cumulative: np.log(cumulative),
                    LOG_NOT_TAKEN: lambda cumulative: cumulative / (1 - cumulative),
                },
            ),
            Choice(
                "fifth",
                "Why is there no fifth logit?",
                "P(Y ≤ 4) is 1 for everyone, so there is nothing to model.",
                wrong={
                    "Severity 4 is the baseline that the others are compared with.": "A cumulative "
                    "logit has no baseline. It sets those up to a split against all those above.",
                    "Severity 4 has too few patients to be given a logit.": "With any number of "
                    "patients, five categories have only four splits between them.",
                },
            ),
        ],
        hints=[
            "Keep a running total of the counts, and divide each total by the number of patients.",
            "Each logit is log(γ / (1 − γ)): those at or below the split, against those above it.",
        ],
        working=[
            f"The running totals are {listed(running, 0)}, out of {n}: {listed(gamma)}.",
            f"The first logit is log({running[0]} / {n - running[0]}), and the last is "
            f"log({running[-1]} / {n - running[-1]}). The four are {listed(logit(gamma), 2)}.",
            "They can only rise, as each split includes more patients. A fifth would include all.",
        ],
    )


@question("One category, and one tail")
def one_category(draw):
    gamma = np.array(sorted(draw.sample(range(10, 98, 3), 4))) / 100
    j, least = draw.sample([1, 2, 3], 2)
    return Problem(
        given={"cumulative": gamma, "j": j, "least": least},
        shown=[f"Your patient's γ₀ to γ₃ are {listed(gamma, 2)}."],
        parts=[
            Number(
                "exactly",
                f"P(Y = {j}).",
                gamma[j] - gamma[j - 1],
                places=2,
                within=0.004,
                between=(0, 1),
                mistakes={
                    CUMULATIVE_FOR_CATEGORY.saying(
                        f"That is P(Y ≤ {j}); now subtract P(Y ≤ {j - 1})."
                    ): gamma[j],
                    CATEGORY_ABOVE: differences(gamma)[j + 1],
                    CATEGORY_BELOW: differences(gamma)[j - 1],
                },
            ),
            Number(
                "at_least",
                f"P(Y ≥ {least}).",
                1 - gamma[least - 1],
                places=2,
                within=0.004,
                between=(0, 1),
                mistakes={
                    BOUNDARY_OFF_BY_ONE.saying(
                        f"That is P(Y > {least}), which leaves out severity {least} itself."
                    ): 1 - gamma[least],
                    LOWER_TAIL.saying(
                        f"That is P(Y ≤ {least}). The question asks for {least} or more."
                    ): gamma[least],
                    OTHER_EVENT.saying(
                        f"That is P(Y ≤ {least - 1}), the opposite event. Subtract it from 1."
                    ): gamma[least - 1],
                    CATEGORY_FOR_CUMULATIVE.saying(
                        f"That is P(Y = {least}) alone. Add the severities above it."
                    ): differences(gamma)[least],
                },
            ),
        ],
        hints=[
            "Draw a bar from 0 to 1, and mark the four numbers on it. They cut it in five.",
            "“At least j” is everything that is not “at most j − 1”.",
        ],
        working=[
            f"P(Y = {j}) = P(Y ≤ {j}) − P(Y ≤ {j - 1}) = {gamma[j]:.2f} − {gamma[j - 1]:.2f} = "
            f"{gamma[j] - gamma[j - 1]:.2f}.",
            f"P(Y ≥ {least}) = 1 − P(Y ≤ {least - 1}) = 1 − {gamma[least - 1]:.2f} = "
            f"{1 - gamma[least - 1]:.2f}.",
        ],
    )


@question("Write down the fitted model")
def write_down_the_model(draw):
    withdrawn = sorted(draw.sample(heart.index, 10))
    fit, whole = ck.ordinal(FORMULA, heart.drop(index=withdrawn)), fitted(FORMULA)
    sex, ca = fit.coef
    return Problem(
        given={"withdrawn": withdrawn},
        shown=[f"The patients with the row labels {listed(withdrawn, 0)} have withdrawn."],
        parts=[
            Number(
                "cutpoints",
                "α₀, α₁, α₂ and α₃.",
                fit.cutpoints,
                labels=CUTS,
                mistakes={ALL_ROWS: whole.cutpoints},
            ),
            Number(
                "slopes",
                "The slopes β of sex and of ca.",
                fit.coef,
                labels=fit.coef.index.tolist(),
                mistakes={
                    ALL_ROWS: whole.coef,
                    OTHER_CONVENTION.saying(
                        "Those are −β. The minus sign belongs to the equation, αⱼ − xβ."
                    ): -fit.coef,
                },
            ),
            Choice(
                "shared",
                "How do the four equations differ from one another?",
                "Each has its own cutpoint, and they share the slopes.",
                wrong={
                    "Each has its own cutpoint, and its own slopes.": "That is how baseline logits "
                    "work. Count the slopes in your fit: there are two, not eight.",
                    "Each has its own slopes, and they share one cutpoint.": "Then all four "
                    "cumulative probabilities would be equal at x = 0, leaving the middle "
                    "categories no probability.",
                },
            ),
        ],
        hints=[
            "Give `heart.drop(index=q3.withdrawn)` to `ck.ordinal`.",
            "The cutpoints are in `fit.cutpoints`, and the slopes in `fit.coef`.",
        ],
        working=[
            *(
                f"logit P(Y ≤ {j}) = {listed(cut)} − ({listed(sex)} sex + {listed(ca)} ca)"
                for j, cut in enumerate(fit.cutpoints)
            ),
            "The bracket is the same in all four.",
        ],
    )


@question("A patient's five probabilities")
def five_probabilities(draw):
    fit = fitted("output ~ sex + ca + oldpeak")
    x = np.array([draw.integer(0, 1), draw.integer(0, 3), draw.number(0.2, 3, places=1)])
    cutpoints, slopes = fit.cutpoints.round(3), fit.coef.round(3)
    score = slopes.to_numpy() @ x
    logits = cutpoints.to_numpy() - score
    gamma, shares = expit(logits), differences(expit(logits))
    draw.require(np.diff(np.sort(shares))[-1] > 0.01)
    return Problem(
        given={"cutpoints": cutpoints, "slopes": slopes, "x": x},
        shown=[
            pd.concat([slopes, cutpoints]).to_frame("estimate").T,
            f"Your patient has sex = {x[0]:g}, ca = {x[1]:g} and oldpeak = {x[2]:g}.",
        ],
        parts=[
            calc.cumulative_logits(
                "logits",
                "The four cumulative logits.",
                cutpoints,
                score,
                also=fit.cutpoints - fit.coef @ x,
                labels=CUTS,
            ),
            calc.cumulative_probabilities(
                "cumulative",
                "The four cumulative probabilities.",
                "logits",
                labels=CUTS,
                mistakes={OTHER_CONVENTION: expit(cutpoints + score)},
            ),
            calc.category_probabilities(
                "probabilities",
                "The probabilities of severities 0 to 4.",
                "cumulative",
                labels=SEVERITIES,
                marks=2,
                mistakes={
                    LOGITS_SUBTRACTED: np.r_[gamma[0], expit(np.diff(logits)), 1 - gamma[-1]]
                },
            ),
            calc.likeliest(
                "predicted", "The most probable severity.", "probabilities", among=SEVERITIES
            ),
        ],
        hints=[
            "Work out xβ once, and subtract it from each cutpoint.",
            "The sigmoid of each logit is P(Y ≤ j).",
            "Put 0 before those four and 1 after them, and take the differences of neighbours.",
        ],
        working=[
            f"xβ = {' + '.join(f'{b:.3f} × {v:g}' for b, v in zip(slopes, x, strict=True))} = "
            f"{listed(score)}.",
            f"Subtracting that from each cutpoint gives the logits {listed(logits)}.",
            f"Their sigmoids are {listed(gamma)}.",
            f"The steps from 0, through those, to 1 are {listed(shares)}. The largest is severity "
            f"{shares.argmax()}'s.",
        ],
    )


@question("Write the calculation")
def write_probabilities(draw):
    def ordinal_probabilities(cutpoints, xb):
        return differences(expit(cutpoints - xb))

    return Problem(
        parts=[
            Function(
                "ordinal_probabilities",
                "From an array of K − 1 cutpoints, and one patient's xβ, to K probabilities.",
                ordinal_probabilities,
                marks=3,
                trials=[(some_cutpoints(draw, k), draw.number(0.3, 2)) for k in (4, 2, 1)],
                extremes=[([-1.0, 1.0], 1000.0), ([-1.0, 1.0], -1000.0)],
                mistakes={
                    OTHER_CONVENTION: lambda cuts, score: ordinal_probabilities(cuts, -score),
                    CUMULATIVE_FOR_CATEGORY: lambda cuts, score: np.r_[expit(cuts - score), 1],
                    LAST_LEFT_OUT: lambda cuts, score: expit(cuts - score),
                },
            )
        ],
        hints=[
            "`cutpoints - xb` gives all the logits at once. Use the sigmoid 1 / (1 + exp(−z)).",
            "`np.diff` takes the differences of neighbours. It needs a 0 in front and a 1 behind.",
        ],
        working=[
            "def ordinal_probabilities(cutpoints, xb):\n"
            "    cumulative = 1 / (1 + np.exp(xb - cutpoints))\n"
            "    return np.diff([0, *cumulative, 1])",
            "A linear predictor of 1000 puts everything in the top category, and −1000 in the "
            "bottom one.",
        ],
    )


@question("The latent variable")
def latent_score(draw):
    cutpoints, score = some_cutpoints(draw, 4), draw.number(0.3, 2.5, places=1)
    noise = draw.number(0.3, 1.5, places=1) * draw.choice([-1, 1])
    draw.require(abs(cutpoints - score - noise).min() > 0.05)
    severity = int((cutpoints < score + noise).sum())
    top = expit(score - cutpoints[-1])
    return Problem(
        given={"cutpoints": cutpoints, "score": score, "noise": noise},
        shown=[
            f"The cutpoints α₀ to α₃ are {listed(cutpoints, 1)}. Your patient has xβ = {score:g}."
        ],
        parts=[
            Label(
                "severity",
                f"Their severity, if their noise ε happens to be {listed(noise, 1)}.",
                severity,
                among=SEVERITIES,
                mistakes={
                    NOISE_LEFT_OUT: (cutpoints < score).sum(),
                    NOISE_SUBTRACTED: (cutpoints < score - noise).sum(),
                },
            ),
            Number(
                "worst",
                "Their probability of severity 4, if you do not know ε.",
                top,
                between=(0, 1),
                mistakes={
                    OTHER_CONVENTION: 1 - expit(cutpoints[-1] + score),
                    CUMULATIVE_FOR_CATEGORY.saying(
                        "That is P(Y ≤ 3). Severity 4 has all the rest."
                    ): 1 - top,
                    BOUNDARY_OFF_BY_ONE: expit(score - cutpoints[-2]),
                    NOISE_KEPT: expit(score + noise - cutpoints[-1]),
                },
            ),
            Choice(
                "middle",
                "As xβ climbs from far below the cutpoints to far above, what does P(Y = 2) do?",
                "It rises, and then falls.",
                wrong={
                    "It rises all the way.": "Only the top category does. With a high enough xβ, "
                    "nearly everyone is past the last cutpoint.",
                    "It falls all the way.": CUMULATIVE_FOR_CATEGORY.saying(
                        "P(Y ≤ 2) does. But with a very low xβ nearly everyone has severity 0, so "
                        "P(Y = 2) starts near 0."
                    ),
                    "It stays the same.": "Its two cutpoints stay where they are, but the "
                    "distribution of Y* slides past them.",
                },
            ),
        ],
        hints=[
            "Mark the cutpoints on a line. They make five intervals: severities 0 to 4.",
            "Severity 4 means Y* > α₃, and P(Y* ≤ α₃) = σ(α₃ − xβ).",
        ],
        working=[
            f"Y* = {summed([score, noise], 1)} = {listed(score + noise, 1)}. That is above "
            f"{severity} of the cutpoints, so the severity is {severity}.",
            f"P(Y = 4) = 1 − σ({summed([cutpoints[-1], -score], 1)}) = {listed(top)}.",
            "P(Y = 2) is greatest when xβ is midway between α₁ and α₂, and falls towards 0 on each "
            "side.",
        ],
    )


@question("Odds, and a ratio of odds")
def odds_and_ratio(draw):
    fit = fitted(FORMULA)
    cutpoints, slopes = fit.cutpoints.round(3), fit.coef.round(3)
    j, sex, ca = draw.integer(0, 2), draw.integer(0, 1), sorted(draw.sample(range(4), 2))
    logits = cutpoints.iloc[j] - np.array([slopes @ [sex, vessels] for vessels in ca])
    odds, gap = np.exp(logits), ca[1] - ca[0]
    exact = np.exp(fit.cutpoints.iloc[j] - np.array([fit.coef @ [sex, n] for n in ca]))
    return Problem(
        given={"cutpoints": cutpoints, "slopes": slopes, "j": j, "sex": sex, "ca": ca},
        shown=[
            pd.concat([slopes, cutpoints]).to_frame("estimate").T,
            f"Both patients have sex = {sex}. The first has ca = {ca[0]}, the second ca = {ca[1]}.",
        ],
        parts=[
            Number(
                "odds",
                f"P(Y ≤ {j}) / P(Y > {j}) for the first patient, and for the second.",
                odds,
                marks=2,
                also=exact,
                between=(0, np.inf),
                labels=["first", "second"],
                mistakes={
                    OTHER_CONVENTION: np.exp(2 * cutpoints.iloc[j] - logits),
                    NOT_EXPONENTIATED: logits,
                    PROBABILITY_FOR_ODDS: expit(logits),
                    ODDS_UPSIDE_DOWN.saying(f"Those are upside down: P(Y > {j}) / P(Y ≤ {j})."): 1
                    / odds,
                    BOUNDARY_OFF_BY_ONE: odds * np.exp(cutpoints.iloc[j + 1] - cutpoints.iloc[j]),
                },
            ),
            Choice(
                "reading",
                "What have you found?",
                "Two odds. Their ratio shows that a higher ca goes with worse disease.",
                wrong={
                    "Two odds. Their ratio shows that a higher ca goes with milder disease.": (
                        OTHER_CONVENTION.saying(
                            "These are the odds of being at or below the split. They fall as ca "
                            "rises, so probability moves to the higher severities."
                        )
                    ),
                    "Two odds ratios. They show that a higher ca goes with worse disease.": (
                        ODDS_FOR_ODDS_RATIO
                    ),
                },
            ),
        ],
        hints=[
            f"The cutpoint between severities {j} and {j + 1} is the one headed {CUTS[j]}.",
            "That fraction is what the cumulative logit is the log of: it equals exp(αⱼ − xβ).",
        ],
        working=[
            *(
                f"With ca = {n}: exp({summed([cutpoints.iloc[j], *-slopes], times=[sex, n])}) = "
                f"{listed(value)}."
                for n, value in zip(ca, odds, strict=True)
            ),
            f"The second over the first is exp(−{slopes['ca']:.3f} × {gap}) = "
            f"{listed(odds[1] / odds[0])}. That is the odds ratio, and the cutpoint has cancelled.",
        ],
    )


@question("Who was left out?")
def who_was_left_out(draw):
    gappy = draw.choice([["ca"], ["thal"], ["ca", "thal"]])
    terms = [*draw.sample(["age", "sex", "chol", "exang", "oldpeak", "thalachh"], 1), *gappy]
    fit = fitted("output ~ " + " + ".join(terms))
    row = draw.choice(fit.data.index)
    shares, used = fit.probabilities().loc[row].to_numpy(), len(fit.data)
    complete = len(heart.dropna())
    mistakes = {GAPS_IGNORED: len(heart)}
    if used != complete:
        mistakes[EVERY_GAP_DROPPED] = complete
    gaps = " and ".join(f"{count} in {column}" for column, count in fit.dropped.items())
    return Problem(
        given={"formula": fit.formula, "row": row},
        shown=[f"Your model is `{fit.formula}`, and your patient is `heart.loc[{row}]`."],
        parts=[
            Number(
                "used",
                "How many patients the fit uses.",
                used,
                places=0,
                between=(0, np.inf),
                mistakes=mistakes,
            ),
            Number(
                "probabilities",
                "Your patient's probabilities of severities 0 to 4.",
                shares,
                labels=SEVERITIES,
                marks=2,
                between=(0, 1),
                mistakes={CUMULATIVE_FOR_CATEGORY: shares.cumsum()},
            ),
        ],
        hints=[
            "The fit's summary says how many rows it used, and which it dropped. So do `fit.n_obs` "
            "and `fit.dropped`.",
            "Find your patient by label, with `.loc`. After a dropped row, positions no longer "
            "match labels.",
        ],
        working=[
            f"Of {len(heart)} patients, some have a missing value ({gaps}), which leaves {used}.",
            f"`fit.probabilities().loc[{row}]` gives {listed(shares)}.",
        ],
    )
