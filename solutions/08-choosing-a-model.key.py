"""The numbers, answers and feedback for 08-choosing-a-model.ipynb."""

from functools import cache

import numpy as np
import pandas as pd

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
from coursekit.exercises.mistakes.classifiers import (
    ERROR_FOR_ACCURACY,
    NEVER_PREDICTED,
    TRAINING_FOR_HELD_OUT,
    TRANSPOSED,
)
from coursekit.exercises.mistakes.likelihood import (
    ALL_CATEGORIES_COUNTED,
    FACTOR_AS_ONE,
    INTERCEPTS_NOT_COUNTED,
)
from coursekit.exercises.mistakes.logits import LOG_BASE_TEN
from coursekit.exercises.mistakes.models import (
    CUTPOINTS_NOT_COUNTED,
    LOGLIK_FOR_DEVIANCE,
    PENALTY_HALVED,
    PENALTY_IGNORED,
    ROWS_NOT_FIXED,
    TWO_KEPT_IN_BIC,
    WRONG_END,
)

heart = ck.data.heart()
complete = heart.dropna()
SIMPLE_TERMS = ["age", "ca", "exang", "oldpeak", "sex", "thalachh"]  # One column each.
OTHER_TERMS = ["chol", "cp", "fbs", "restecg", "slp", "thal", "trtbps"]
MODELS = ["ordinal", "multinomial"]
FACTORS = complete.select_dtypes("category").columns

CUTPOINT_FOR_EVERY_CATEGORY = Mistake(
    "K cutpoints counted, not K − 1", "Five categories have only four cutpoints between them."
)
DIAGONAL_CELL = Mistake(
    "One cell of the diagonal for a whole row",
    "Those are the patients whom the model gets right. Always saying 0 is right for the whole row.",
)
GUESS_AT_RANDOM = Mistake(
    "A guess at random for the commonest class",
    "That is for naming a severity at random. Always naming the commonest does better.",
)


def formula_of(terms):
    return "output ~ " + " + ".join(sorted(terms))


@cache
def fitted(formula, model=ck.ordinal):
    return model(formula, complete)


@cache
def with_gaps(formula):
    return ck.ordinal(formula, heart)


@cache
def searched(formula):
    return ck.select(fitted(formula))


@cache
def hits(formula, remainder):
    """Which training rows, and which held-out rows, each of the two models classes rightly."""
    out = complete.index % 3 == remainder
    fits = [model(formula, complete[~out]) for model in (ck.ordinal, ck.multinomial)]
    right = np.array([fit.predict(complete).to_numpy() == complete["output"] for fit in fits])
    return right[:, ~out], right[:, out]


@question("Two models, two criteria")
def two_criteria(draw):
    terms = draw.sample(SIMPLE_TERMS, draw.integer(2, 4))
    fits = [fitted(formula_of(terms), model) for model in (ck.ordinal, ck.multinomial)]
    deviance, p = np.round([fit.deviance for fit in fits], 2), len(terms)
    m, n = np.array([4 + p, 4 * (1 + p)]), len(complete)
    aic, bic = deviance + 2 * m, deviance + m * np.log(n)
    return Problem(
        given={"deviances": deviance, "predictors": p, "n": n},
        shown=[
            f"The formula is `{formula_of(terms)}`, each predictor has one column, and n = {n}.",
            pd.DataFrame({"deviance": deviance}, MODELS),
        ],
        parts=[
            Number(
                "parameters",
                "The number of parameters in each, the ordinal model first.",
                m,
                places=0,
                labels=MODELS,
                between=(0, np.inf),
                mistakes={
                    CUTPOINTS_NOT_COUNTED: [p, m[1]],
                    INTERCEPTS_NOT_COUNTED: [p, 4 * p],
                    ALL_CATEGORIES_COUNTED: [m[0], 5 * (1 + p)],
                    CUTPOINT_FOR_EVERY_CATEGORY: [5 + p, m[1]],
                },
            ),
            calc.aic("aic", "Their AICs.", deviance, "parameters", labels=MODELS, places=1),
            calc.bic(
                "bic",
                "Their BICs.",
                deviance,
                "parameters",
                n,
                labels=MODELS,
                places=1,
                mistakes={TWO_KEPT_IN_BIC: deviance + 2 * m * np.log(n)},
            ),
        ],
        hints=[
            "The ordinal model has four cutpoints, and one set of slopes. The multinomial has four "
            "logits, each with an intercept and its own slopes.",
            "AIC = D + 2m, and BIC = D + m log n.",
        ],
        working=[
            f"The ordinal model has 4 + {p} = {m[0]} parameters, and the multinomial "
            f"4 × (1 + {p}) = {m[1]}.",
            f"With a penalty of 2 for each parameter, the AICs are {listed(aic, 1)}.",
            f"With log {n} = {listed(np.log(n))} for each, the BICs are {listed(bic, 1)}. Lower is "
            "better.",
        ],
    )


@question("Write the criteria")
def write_criteria(draw):
    def criteria(loglik, m, n):
        return -2 * loglik + m * np.array([2, np.log(n)])

    return Problem(
        parts=[
            Function(
                "criteria",
                "The pair (AIC, BIC), from a log-likelihood, m parameters and n rows.",
                criteria,
                marks=2,
                trials=[
                    (draw.number(-300, -50), draw.integer(3, 20), draw.integer(50, 400))
                    for _ in range(3)
                ],
                extremes=[(0.0, 1, 2), (-1e7, 500, 10**7)],
                mistakes={
                    LOGLIK_FOR_DEVIANCE: lambda loglik, m, n: criteria(loglik / 2, m, n),
                    LOG_BASE_TEN: lambda loglik, m, n: -2 * loglik + m * np.array([2, np.log10(n)]),
                },
            )
        ],
        hints=[
            "Start from the deviance, −2ℓ.",
            "A function returns a pair if you put a comma between the two values.",
        ],
        working=[
            "def criteria(loglik, m, n):\n"
            "    deviance = -2 * loglik\n"
            "    return deviance + 2 * m, deviance + m * np.log(n)",
            "BIC is the stricter whenever log n > 2, which is from n = 8 on.",
        ],
    )


@question("One step of forward selection")
def one_step(draw):
    names = sorted(draw.sample([*SIMPLE_TERMS, *OTHER_TERMS], 4))
    start = round(draw.number(560, 640), 1)
    extra = np.array([complete[name].nunique() - 1 if name in FACTORS else 1 for name in names])
    deviances = (start - draw.numbers(4, 1, 9, places=1)).round(1)
    change = deviances - start + 2 * extra
    best, lowest = names[change.argmin()], names[deviances.argmin()]
    gaps = [np.diff(np.sort(values))[0] for values in (change, deviances)]
    draw.require(best != lowest and change.min() < -0.55 and min(gaps) > 0.25)
    table = pd.DataFrame(
        {"extra parameters": extra, "deviance": deviances}, pd.Index(names, name="add")
    )
    return Problem(
        given={"start": start, "terms": names, "extra": extra, "deviances": deviances},
        shown=[f"The model so far has a deviance of {start:.1f}.", table],
        parts=[
            Number(
                "changes",
                "The change in AIC from adding each term, with a fall as a negative number.",
                change,
                places=1,
                within=0.06,
                labels=names,
                marks=2,
                mistakes={
                    PENALTY_HALVED: change - extra,
                    PENALTY_IGNORED.saying(
                        "Those are the changes in deviance. Add 2 for each extra parameter."
                    ): change - 2 * extra,
                    FACTOR_AS_ONE: deviances - start + 2,
                },
            ),
            Label(
                "added",
                "The term that forward selection adds.",
                lambda changes: names[changes.argmin()],
                among=names,
                mistakes={
                    PENALTY_IGNORED: lowest,
                    WRONG_END: lambda changes: names[changes.argmax()],
                },
            ),
        ],
        hints=[
            "Each term lowers the deviance, and adds a penalty of 2 for each of its parameters.",
            "You do not need the number of parameters so far: it is the same in every row.",
        ],
        working=[
            *(
                f"{name}: {deviance:.1f} − {start:.1f} + 2 × {count} = {listed(net, 1)}."
                for name, deviance, count, net in zip(names, deviances, extra, change, strict=True)
            ),
            f"{best} lowers the AIC most, though {lowest} has the lowest deviance.",
        ],
    )


@question("Run the search")
def run_the_search(draw):
    terms = sorted([*draw.sample(SIMPLE_TERMS, 2), *draw.sample(OTHER_TERMS, 2)])
    search = searched(formula_of(terms))
    path = search.path["term"].tolist()[1:]
    draw.require(len(path) > 1)
    return Problem(
        given={"formula": formula_of(terms)},
        shown=[f"Your candidates are the terms of `{formula_of(terms)}`."],
        parts=[
            Label("first", "The term that enters first.", path[0], among=terms),
            Number(
                "entered", "How many terms enter in all.", len(path), places=0, between=(0, np.inf)
            ),
            Number(
                "aic", "The AIC of the chosen model.", search.fit.aic, places=1, between=(0, np.inf)
            ),
        ],
        hints=[
            "Fit `ck.ordinal(q4.formula, complete)`, and give that full model to `ck.select`.",
            "The result's `.path` has a row for each step, and `.fit` is the chosen model.",
        ],
        working=[
            search.path[["term", "aic"]].round(1),
            f"{path[0]} enters first. After {len(path)} terms no addition lowers the AIC, or none "
            "is left to try.",
        ],
    )


@question("Confirm an accuracy")
def confirm_accuracy(draw):
    fit = fitted(formula_of(draw.sample(SIMPLE_TERMS, draw.integer(2, 3))))
    table = ck.confusion(fit)
    counts = table.to_numpy()
    right, n, rows = np.trace(counts), counts.sum(), counts.sum(axis=1)
    draw.require(counts[:, 2].sum() == 0 and right > rows[0] + 2)
    return Problem(
        given={"table": counts},
        shown=[f"The ordinal fit of `{fit.formula}`:", table.rename_axis("true \\ predicted")],
        parts=[
            calc.accuracy("accuracy", "The model's accuracy.", counts),
            Number(
                "guessing",
                "The accuracy of always naming the commonest true severity.",
                rows.max() / n,
                between=(0, 1),
                mistakes={
                    TRANSPOSED.saying(
                        "That uses a column of predictions. The true severities are the rows."
                    ): counts.sum(axis=0).max() / n,
                    DIAGONAL_CELL: counts[0, 0] / n,
                    GUESS_AT_RANDOM: 1 / 5,
                },
            ),
            Choice(
                "empty",
                "Why is the column for severity 2 empty?",
                "Severity 2 is never the most probable, though it always has some probability.",
                wrong={
                    "The fit has failed, since a working model predicts each severity sometimes.": (
                        NEVER_PREDICTED
                    ),
                    "The model gives severity 2 a probability of 0 for each of these patients.": (
                        "Its two cutpoints differ, so its probability is never 0. The table shows "
                        "only which probability was the largest."
                    ),
                    "None of the patients in the data has severity 2.": "Those patients are in "
                    "the row for severity 2. The column is for predictions.",
                },
            ),
        ],
        hints=[
            "The right answers are on the diagonal.",
            "Someone who always says 0 is right for every patient in the first row.",
        ],
        working=[
            f"The diagonal is {summed(np.diag(counts), 0)} = {right}, out of {n}: "
            f"{listed(right / n)}.",
            f"Always saying 0 gets {rows[0]} / {n} = {listed(rows[0] / n)}, so that is the figure "
            "to beat.",
            "The two cutpoints around severity 2 are close together, so another severity is always "
            "more probable.",
        ],
    )


@question("Patients that the model has not seen")
def held_out(draw):
    formula, remainder = formula_of(draw.sample(SIMPLE_TERMS, 3)), draw.integer(0, 2)
    training, testing = hits(formula, remainder)
    accuracy = testing.mean(axis=1)
    return Problem(
        given={"formula": formula, "remainder": remainder},
        shown=[
            f"Your formula is `{formula}`. Hold out the rows of `complete` for which "
            f"`complete.index % 3 == {remainder}`."
        ],
        parts=[
            Number(
                "accuracies",
                "The held-out accuracy of the ordinal model, and of the multinomial.",
                accuracy,
                labels=MODELS,
                marks=2,
                between=(0, 1),
                mistakes={
                    TRAINING_FOR_HELD_OUT: training.mean(axis=1),
                    ERROR_FOR_ACCURACY: 1 - accuracy,
                },
            ),
            Choice(
                "verdict",
                "Suppose that one model got two more of these patients right. What would follow?",
                "Very little: another split could easily reverse it.",
                wrong={
                    "It predicts better, because held-out accuracy has no bias.": "An unbiased "
                    "figure can still be noisy. On 100 patients its standard error is about 0.05.",
                    "It must have the lower AIC too.": "AIC judges the probabilities, and accuracy "
                    "only the predicted labels. They often disagree.",
                    "The other model has been fitted wrongly.": "Two sound fits of different "
                    "models will differ on a few borderline patients.",
                },
            ),
        ],
        hints=[
            "Make a mask, `out = complete.index % 3 == q6.remainder`. Fit to `complete[~out]`.",
            "`ck.accuracy(fit, complete[out])` gives a fit's accuracy on other rows.",
        ],
        working=[
            f"Both are fitted to {training.shape[1]} patients. Of the other {testing.shape[1]}, "
            f"they get {listed(testing.sum(axis=1), 0)} right: {listed(accuracy)}.",
            f"On their own training rows the accuracies are {listed(training.mean(axis=1))}. One "
            "split is noisy, which is why cross-validation uses several.",
        ],
    )


@question("Two traps")
def two_traps(draw):
    term, noise = draw.choice(["age", "chol", "exang", "sex"]), 10 * draw.integer(3, 9)
    smaller, larger = (with_gaps(formula_of(terms)) for terms in ([term], [term, "thal"]))
    return Problem(
        shown=[
            pd.DataFrame(
                {"rows": [len(smaller.data), len(larger.data)], "AIC": [smaller.aic, larger.aic]},
                [smaller.formula, larger.formula],
            ).round(1)
        ],
        parts=[
            Choice(
                "rows",
                "These two were fitted to the heart data as they stand. How should you "
                "compare them?",
                f"Fit both to the same {len(larger.data)} rows, and compare the AICs then.",
                wrong={
                    "Compare these AICs, since AIC does not need nested models.": ROWS_NOT_FIXED,
                    "Compare their BICs, since BIC allows for the number of rows.": "The n in BIC "
                    "sets the penalty for a parameter. Its deviance is still a sum over other "
                    "rows.",
                    "Divide each AIC by its number of rows, and compare those.": "Then they would "
                    "be averages over different patients, some harder to predict than others.",
                },
            ),
            Choice(
                "selection",
                f"A colleague selects from {noise} predictors on all the rows, and then "
                "cross-validates the chosen model. What is wrong with the accuracy that they "
                "report?",
                "It tends to be too high: the held-out rows helped to choose the terms.",
                wrong={
                    "Nothing: each fold's coefficients were fitted without the held-out rows.": (
                        TRAINING_FOR_HELD_OUT.saying(
                            "The coefficients were, but the terms were chosen with every row in "
                            "view. Selection is part of the fitting."
                        )
                    ),
                    "It tends to be too low: each fold is fitted to fewer rows than the whole.": (
                        "That effect is real, but slight. With so many candidates, some were "
                        "chosen for a lucky fit to the very rows that are then held out."
                    ),
                },
            ),
        ],
        hints=[
            "Every row adds something to a deviance. What happens to it when rows go missing?",
            "A fair test uses rows that played no part in any decision.",
        ],
        working=[
            f"thal has {len(smaller.data) - len(larger.data)} missing values, so its model's AIC "
            "is a little lower just because it leaves those patients out. Choose the rows first.",
            'Repeat the selection inside each fold: `ck.cross_validate(full, select="forward")`.',
        ],
    )
