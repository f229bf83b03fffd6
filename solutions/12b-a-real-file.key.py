"""The numbers, answers and feedback for 12b-a-real-file.ipynb."""

from functools import cache

import numpy as np
import pandas as pd

import coursekit as ck
from coursekit.exercises import Choice, Mistake, Number, Problem, listed, question
from coursekit.exercises.kinds import calculations as calc
from coursekit.exercises.mistakes.cumulative import (
    CUMULATIVE_FOR_CATEGORY,
    GAPS_IGNORED,
    LOWER_TAIL,
)
from coursekit.exercises.mistakes.goodness_of_fit import SLOPE_FOR_EACH_SPLIT
from coursekit.exercises.mistakes.likelihood import NULL_PROVED, SWAPPED_TAIL, upper_tail
from coursekit.exercises.mistakes.logits import (
    ODDS_UPSIDE_DOWN,
    OTHER_EVENT,
    OTHER_FIT,
    PROBABILITY_MULTIPLIED,
    RELATIVE_INTERVAL,
)
from coursekit.exercises.mistakes.models import (
    ALPHABETICAL_ORDER,
    CAUSE_CLAIMED,
    LEVEL_READ_AS_MISSING,
    ROWS_NOT_FIXED,
)
from coursekit.exercises.questions.precision import sharpened

clinic = ck.data.read(ck.data.clinic_file(), merge=["Disease"])
as_typed = ck.data.read(ck.data.clinic_file(), text=["Disease"])
GRADES = ["None", "Mild", "Severe"]
ST = "ST depression"
SMALLER = f"Disease ~ Age + Sex + `{ST}`"
FORMULA = f"{SMALLER} + Vessels"

SPELLINGS_KEPT_APART = Mistake(
    "Two spellings of a label kept apart",
    "You left out the patients whose label was typed as `severe`. They belong with `Severe`.",
)
MISSING_AS_ZERO = Mistake(
    "A missing value counted as 0",
    "You counted the missing values as 0. They are unknown, so leave those patients out.",
)


@cache
def fitted(order=tuple(GRADES)):
    return ck.ordinal(FORMULA, clinic, order=list(order))


@cache
def brant():
    return ck.brant(fitted())


@cache
def multinomial():
    return ck.multinomial(FORMULA, clinic, baseline="None")


@cache
def fits_up_to(age):
    """The full model, and the smaller one on the same rows and on all that it can use."""
    rows = clinic[clinic["Age"] <= age]
    models = [(FORMULA, rows), (SMALLER, rows.dropna()), (SMALLER, rows)]
    return [ck.ordinal(formula, table, order=GRADES) for formula, table in models]


def a_patient(draw):
    """Values that are common in the file."""
    age, sex = draw.integer(50, 65), draw.choice(["female", "male"])
    return {"Age": age, "Sex": sex, ST: draw.number(0, 2, places=1)}


def described(patient):
    return (
        f"Your patient is {patient['Sex']}, aged {patient['Age']}, with an ST depression of "
        f"{patient[ST]:g}"
    )


def in_code(patient):
    return {"age": patient["Age"], "sex": patient["Sex"], "depression": patient[ST]}


@question("Read the file")
def read_the_file(draw):
    age = draw.integer(35, 56)
    counts, typed = (
        table.loc[table["Age"] >= age, "Disease"].value_counts()[GRADES].to_numpy()
        for table in (clinic, as_typed)
    )
    return Problem(
        given={"age": age},
        shown=[f"Count the patients aged {age} or more."],
        parts=[
            Choice(
                "spellings",
                "The reader stops at two labels. What should you do?",
                "Merge them, because they are one grade typed in two ways.",
                wrong={
                    "Keep them apart, because the file must be taken as it is.": (
                        SPELLINGS_KEPT_APART.saying(
                            "That would make a fourth grade, with two patients in it. The doctors "
                            "used three."
                        )
                    ),
                    "Treat the rarer one as a missing value.": "Its meaning is clear. You would "
                    "lose two patients from the smallest grade.",
                },
            ),
            Number(
                "counts",
                "How many of them have the grades None, Mild and Severe.",
                counts,
                places=0,
                marks=2,
                labels=GRADES,
                between=(0, np.inf),
                mistakes={SPELLINGS_KEPT_APART: typed, LEVEL_READ_AS_MISSING: [0, *counts[1:]]},
            ),
        ],
        hints=[
            "Run `ck.data.read(path)`, and read its message to the end. It names the option.",
            '`clinic[clinic["Age"] >= q1.age]` keeps your patients. Then use `.value_counts()` on '
            "the column `Disease`.",
        ],
        working=[
            '`ck.data.read(path, merge=["Disease"])` reads `severe` as `Severe`, and gives '
            f"{len(clinic)} patients.",
            f"{counts.sum()} are aged {age} or more. Their counts are {listed(counts, 0)}.",
        ],
    )


@question("Check the numbers")
def check_the_numbers(draw):
    age = draw.integer(46, 70)
    rows = clinic[clinic["Age"] <= age]
    known, total = rows["Vessels"].count(), rows["Vessels"].sum()
    return Problem(
        given={"age": age},
        shown=[f"Take the patients aged {age} or less."],
        parts=[
            Number("depression", "Their mean ST depression.", rows[ST].mean(), between=(0, np.inf)),
            Number(
                "complete",
                "How many of them have no missing value.",
                known,
                places=0,
                between=(0, np.inf),
                mistakes={
                    GAPS_IGNORED.saying("That is all of them. Look at `Vessels`."): len(rows)
                },
            ),
            Number(
                "vessels",
                "Their mean of `Vessels`, where it is known.",
                total / known,
                places=4,
                within=0.0006,
                between=(0, np.inf),
                mistakes={MISSING_AS_ZERO: total / len(rows)},
            ),
        ],
        hints=[
            "`.describe()` gives each numeric column's count, mean and range.",
            "`.isna().sum()` counts the missing values in each column. `.mean()` leaves them out.",
        ],
        working=[
            f"There are {len(rows)} such patients. The commas in `{ST}` are decimal marks, and its "
            f"mean is {listed(rows[ST].mean())}.",
            f"{len(rows) - known} have `?` for `Vessels`, which leaves {known}. Their mean is "
            f"{total:g} / {known} = {listed(total / known, 4)}.",
        ],
    )


@question("Fit the model")
def fit_the_model(draw):
    step, fit = draw.integer(8, 50) / 20, fitted()
    slope, se = fit.coef[ST], fit.se[ST]
    ratio, reach = np.exp(step * slope), np.exp(np.array([-1.96, 1.96]) * step * se)
    jumbled = fitted(tuple(sorted(GRADES))).coef[ST]
    return Problem(
        given={"step": step},
        shown=[f"Compare two patients who are alike, except that one has {step:g} more of `{ST}`."],
        parts=[
            calc.odds_ratio(
                "odds_ratio",
                "That patient's odds of a worse grade, as a multiple of the other's.",
                slope,
                step,
                places=2,
                marks=2,
                mistakes={
                    ALPHABETICAL_ORDER: np.exp(step * jumbled),
                    ODDS_UPSIDE_DOWN.saying(
                        "That is the odds ratio for a better grade. List the grades lowest first."
                    ): 1 / ratio,
                },
            ),
            calc.odds_ratio_interval(
                "interval",
                "Its 95% Wald interval.",
                "odds_ratio",
                se,
                step,
                places=2,
                mistakes={RELATIVE_INTERVAL: lambda odds_ratio: odds_ratio * (1 + np.log(reach))},
            ),
        ],
        hints=[
            'The grades are words, so give their order: `order=["None", "Mild", "Severe"]`.',
            f'`fit.odds_ratios(per={{"{ST}": q3.step}})` gives the odds ratio for your step.',
        ],
        working=[
            f"The slope is {listed(slope, 4)}, with a standard error of {listed(se, 4)}.",
            f"The odds ratio is exp({step:g} × {listed(slope, 4)}) = {listed(ratio, 2)}.",
            f"exp({step:g} × ({listed(slope, 4)} ± 1.96 × {listed(se, 4)})) gives "
            f"{listed(ratio * reach, 2)}.",
        ],
    )


@question("Check the assumption")
@sharpened("ordinal", "multinomial")
def check_the_assumption(draw):
    patient, vessels = a_patient(draw), draw.integer(0, 2)
    row, test = pd.DataFrame([patient | {"Vessels": vessels}]), brant()
    ordered, free = (fit.probabilities(row)[GRADES].iloc[0] for fit in (fitted(), multinomial()))
    return Problem(
        given=in_code(patient) | {"vessels": vessels},
        shown=[f"{described(patient)} and `Vessels` = {vessels}."],
        parts=[
            Number(
                "p_value",
                "The p-value of Brant's test, for all the terms.",
                test.p_value,
                between=(0, 1),
            ),
            Number(
                "ordinal",
                "Your patient's probabilities of None, Mild and Severe, from the ordinal model.",
                ordered,
                labels=GRADES,
                between=(0, 1),
                mistakes={CUMULATIVE_FOR_CATEGORY: ordered.cumsum(), OTHER_FIT: free},
            ),
            Number(
                "multinomial",
                "The same three, from a multinomial model with the same formula.",
                free,
                labels=GRADES,
                between=(0, 1),
                mistakes={
                    ALPHABETICAL_ORDER.saying(
                        "Those are in alphabetical order. Read each probability by its label."
                    ): free[sorted(GRADES)],
                    OTHER_FIT: ordered,
                },
            ),
            Choice(
                "report",
                "What can the report say about proportional odds?",
                "The test found no evidence against it.",
                wrong={
                    "The test showed that it holds.": NULL_PROVED,
                    "It fails, because the two models give different probabilities.": "They "
                    "have different forms, so they differ even when the odds are proportional. "
                    "The test asks whether the slopes differ by more than chance.",
                },
            ),
        ],
        hints=[
            "`ck.brant(fit).p_value` is the overall p-value.",
            "Make a DataFrame of one row, with the four predictors' names as its columns. Give it "
            "to each fit's `.probabilities()`.",
        ],
        working=[
            f"Brant's statistic is {listed(test.statistic, 2)} on {test.df} degrees of freedom, so "
            f"p = {listed(test.p_value)}.",
            f"The ordinal model gives {listed(ordered)}, and the multinomial {listed(free)}. The "
            f"largest difference is {listed(abs(ordered - free).max())}.",
        ],
    )


@question("Test a predictor that has missing values")
def drop_a_predictor(draw):
    age = draw.integer(52, 74)
    full, reduced, other_rows = fits_up_to(age)
    statistic = reduced.deviance - full.deviance
    return Problem(
        given={"age": age},
        shown=[f"Use only the patients aged {age} or less."],
        parts=[
            calc.likelihood_ratio(
                "statistic",
                "G² for dropping `Vessels` from the ordinal model.",
                reduced.deviance,
                full.deviance,
                places=2,
                marks=2,
                mistakes={
                    ROWS_NOT_FIXED.saying(
                        "Your smaller model also used the patients with no value of `Vessels`. "
                        "Fit both models to the same rows."
                    ): other_rows.deviance - full.deviance
                },
            ),
            calc.dropped_parameters(
                "df",
                "Its degrees of freedom.",
                [1],
                logits=1,
                full=full.n_params,
                mistakes={SLOPE_FOR_EACH_SPLIT: 2},
            ),
            calc.chi_squared_p_value(
                "p_value", "Its p-value.", "statistic", "df", digits=2, mistakes=SWAPPED_TAIL
            ),
            calc.decision(
                "decision",
                'At the 5% significance level, do you "reject" the smaller model, or "keep" it?',
                "p_value",
                null=["the smaller model"],
            ),
        ],
        hints=[
            "Choose the rows first: keep your ages, and then use `.dropna()`.",
            "Fit the model to those rows with and without `Vessels`. Give both fits to `ck.lrt`.",
        ],
        working=[
            f"On the {full.n_obs:g} complete rows, G² = {listed(reduced.deviance, 2)} − "
            f"{listed(full.deviance, 2)} = {listed(statistic, 2)}.",
            "`Vessels` has one slope, shared by both splits, so df = 1 and "
            f"p = {upper_tail(statistic, 1):#.2g}. Reject the smaller model.",
        ],
    )


@question("Write the conclusion")
def write_the_conclusion(draw):
    patient, fit = a_patient(draw), fitted()
    rows = pd.DataFrame([patient | {"Vessels": vessels} for vessels in (0, 1)])
    probabilities = fit.probabilities(rows)
    diseased = 1 - probabilities["None"].to_numpy()
    ratio, lower, upper = (listed(value, 1) for value in fit.odds_ratios().loc["Vessels"])
    alike = "Among patients alike in the other predictors,"
    return Problem(
        given=in_code(patient),
        shown=[f"{described(patient)}."],
        parts=[
            Number(
                "diseased",
                "Their probability of Mild or Severe with `Vessels` = 0, and with `Vessels` = 1.",
                diseased,
                marks=2,
                between=(0, 1),
                labels=["Vessels = 0", "Vessels = 1"],
                mistakes={
                    OTHER_EVENT.saying("Those are the probabilities of None."): 1 - diseased,
                    LOWER_TAIL.saying("Those are for None or Mild. You need Mild or Severe."): 1
                    - probabilities["Severe"],
                },
            ),
            Choice(
                "sentence",
                "Which sentence may go in the report?",
                f"{alike} one more vessel goes with {ratio} times the odds of a worse grade.",
                marks=2,
                wrong={
                    f"{alike} one more vessel goes with {ratio} times the probability of a worse "
                    "grade.": PROBABILITY_MULTIPLIED.saying(
                        "That factor is for the odds. Divide your two probabilities: their ratio "
                        "is smaller."
                    ),
                    f"{alike} treating one vessel would divide the odds of a worse grade by "
                    f"{ratio}.": CAUSE_CLAIMED.saying(
                        "The file records no treatment. It shows an association, and cannot say "
                        "what a change would cause."
                    ),
                },
            ),
            Choice(
                "population",
                "To whom do these probabilities apply?",
                "To patients like these, who were sent for heart tests.",
                wrong={
                    "To all adults of the same age and sex.": "Nearly half of these patients have "
                    "the disease. They were not a random sample of adults.",
                    "To everyone, because the model adjusts for age and sex.": "Adjusting for "
                    "predictors does not undo the way in which the patients were chosen.",
                },
            ),
        ],
        hints=[
            "Make a DataFrame with two rows that differ only in `Vessels`.",
            "Mild or Severe is everything except None. For the sentence, see `fit.odds_ratios()`.",
        ],
        working=[
            f"1 − P(None) is {listed(diseased)}. Their ratio is "
            f"{listed(diseased[1] / diseased[0], 2)}, but the odds ratio is {ratio}.",
            f"So: “We fitted a proportional-odds model to {fit.n_obs:g} patients in Cleveland, "
            f"leaving out {len(clinic) - fit.n_obs:g} with a missing value. At the same age, sex "
            f"and ST depression, one more vessel went with {ratio} times the odds of a worse grade "
            f"(95% interval {lower} to {upper}). Brant's test found no evidence against "
            f"proportional odds (p = {listed(brant().p_value, 2)}).”",
        ],
    )
