"""The numbers, answers and feedback for 10-judging-a-classifier.ipynb."""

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
    ACCURACY_FOR_AUC,
    COLUMN_TOTALS,
    ERROR_FOR_ACCURACY,
    FNR_GIVEN,
    HELD_OUT_FOLD,
    LABELS_LOST,
    SHARE_OF_EVERYONE,
    SPECIFICITY_FOR_FPR,
    TRAINING_FOR_HELD_OUT,
    TRANSPOSED,
)
from coursekit.exercises.mistakes.likelihood import OBSERVED_IN_SE, Z_OVER_VARIANCE
from coursekit.exercises.mistakes.logits import ALL_ROWS, BASELINE_MATTERS, OTHER_EVENT
from coursekit.exercises.mistakes.models import WRONG_END
from coursekit.exercises.questions.precision import sharpened

iris = ck.data.iris()
SPECIES = ["setosa", "versicolor", "virginica"]
SEPALS = ["Sepal.Length", "Sepal.Width"]

TRAINING_MIXED_IN = Mistake(
    "Training rows mixed in with the held-out ones",
    "That is for all 150, with the training flowers mixed in. Leave them out.",
)


@cache
def fitted(formula, remainder):
    """A fit to all but every fifth flower."""
    return ck.multinomial(formula, iris[iris.index % 5 != remainder], baseline="versicolor")


def a_rough_fit(draw):
    terms = draw.choice([SEPALS[:1], SEPALS[1:], SEPALS])
    return fitted("Species ~ " + " + ".join(terms), remainder := draw.integer(0, 4)), remainder


def some_counts(draw, k):
    counts = np.array([[draw.integer(0, 9) for _ in range(k)] for _ in range(k)])
    return counts + np.diag([draw.integer(10, 60) for _ in range(k)])


def false_positives(counts):
    return counts.sum(axis=0) - np.diag(counts)


def false_positive_rates(counts):
    return false_positives(counts) / (counts.sum() - counts.sum(axis=1))


@question("Accuracy, and one class's rates")
@sharpened("fpr")
def rates_by_hand(draw):
    counts, k = some_counts(draw, 3), draw.integer(0, 2)
    n, right, rows = counts.sum(), np.trace(counts), counts.sum(axis=1)
    tp, fp, name = counts[k, k], false_positives(counts)[k], SPECIES[k]
    fpr = fp / (n - rows[k])
    return Problem(
        given={"table": counts, "k": k},
        shown=[pd.DataFrame(counts, pd.Index(SPECIES, name="true \\ predicted"), SPECIES)],
        parts=[
            calc.accuracy("accuracy", "The accuracy.", counts),
            calc.true_positive_rate("tpr", f"The TPR of {name}.", counts, k),
            calc.false_positive_rate(
                "fpr", f"The FPR of {name}.", counts, k, mistakes={FNR_GIVEN: 1 - tp / rows[k]}
            ),
        ],
        hints=[
            f"Treat {name} as the positive class, and the other two together as the negative.",
            "Its false positives are the rest of its column. Its negatives are the other two rows.",
        ],
        working=[
            f"The accuracy is ({summed(np.diag(counts), 0)}) / {n} = {listed(right / n)}.",
            f"Of {rows[k]} true {name}, {tp} were found: TPR = {listed(tp / rows[k])}.",
            f"Of the {n - rows[k]} other flowers, {fp} were called {name}: FPR = {listed(fpr)}.",
        ],
    )


@question("Write every class's FPR")
def write_fpr(draw):
    return Problem(
        parts=[
            Function(
                "false_positive_rates",
                "From a K × K array, true classes in rows, to each class's FPR against the rest.",
                lambda table: false_positive_rates(table),
                marks=3,
                trials=[(some_counts(draw, k),) for k in (3, 2, 4)],
                extremes=[([[9, 0, 0], [4, 0, 0], [2, 0, 0]],)],
                mistakes={
                    TRANSPOSED.saying(
                        "You took the columns for the true classes. They are the rows."
                    ): lambda table: false_positive_rates(table.T),
                    SPECIFICITY_FOR_FPR: lambda table: 1 - false_positive_rates(table),
                    SHARE_OF_EVERYONE: lambda table: false_positives(table) / table.sum(),
                    COLUMN_TOTALS.saying(
                        "You divided by each column's total. Divide by the other rows'."
                    ): lambda table: false_positives(table) / table.sum(axis=0),
                },
            )
        ],
        hints=[
            "`table.sum(axis=0)` gives the column totals, `axis=1` the row totals, and "
            "`np.diag(table)` the diagonal.",
            "False positives are a column's total minus its diagonal entry. Negatives are all but "
            "one row.",
        ],
        working=[
            "def false_positive_rates(table):\n"
            "    false_positives = table.sum(axis=0) - np.diag(table)\n"
            "    negatives = table.sum() - table.sum(axis=1)\n"
            "    return false_positives / negatives",
            "A class that is never predicted has an FPR of 0, and a TPR of 0 to go with it.",
        ],
    )


@question("Keep the labels on")
def keep_the_labels(draw):
    fit, remainder = a_rough_fit(draw)
    counts = ck.confusion(fit).to_numpy()
    tpr = np.diag(counts) / counts.sum(axis=1)
    return Problem(
        given={"formula": fit.formula, "remainder": remainder},
        shown=[f"Fit `{fit.formula}` to `iris[iris.index % 5 != {remainder}]`."],
        parts=[
            Number(
                "tpr",
                "The TPRs of setosa, versicolor and virginica, on those same flowers.",
                tpr,
                labels=SPECIES,
                marks=2,
                between=(0, 1),
                mistakes={
                    LABELS_LOST: tpr[[1, 0, 2]],
                    TRANSPOSED: np.diag(counts) / counts.sum(axis=0),
                },
            ),
            Choice(
                "baseline",
                "With setosa as the baseline instead, what would happen to these rates?",
                "Each species would keep the rate that it has.",
                wrong={
                    "Setosa's would rise, since the baseline is favoured.": BASELINE_MATTERS,
                    "Setosa and versicolor would swap rates.": LABELS_LOST.saying(
                        "A rate belongs to a species, and not to a position in a table."
                    ),
                    "Setosa would have none, since it would have no logit.": "Its logit would be "
                    "0. It would still have a probability, and still be predicted.",
                },
            ),
        ],
        hints=[
            'Pass `baseline="versicolor"` to `ck.multinomial`.',
            "`ck.class_rates(fit)` has a row for each species. Check one against `ck.confusion`.",
        ],
        working=[
            f"The diagonal of the confusion matrix is {listed(np.diag(counts), 0)}, and each "
            f"species has 40 flowers. So the TPRs are {listed(tpr)}.",
            "The baseline changes no probability, and so no prediction and no rate.",
        ],
    )


@question("A curve for each class")
def curve_for_each(draw):
    term, remainder = draw.choice(SEPALS), draw.integer(0, 4)
    fit = fitted(f"Species ~ {term}", remainder)
    auc = ck.one_vs_rest(fit).auc
    return Problem(
        given={"formula": fit.formula, "remainder": remainder},
        shown=[f"Fit `{fit.formula}` to `iris[iris.index % 5 != {remainder}]`."],
        parts=[
            Number(
                "auc",
                "The one-against-rest AUCs of setosa, versicolor and virginica, on those flowers.",
                auc,
                labels=SPECIES,
                between=(0, 1),
                mistakes={
                    ACCURACY_FOR_AUC.saying(
                        "Those are the TPRs of the largest-probability rule. An AUC uses every "
                        "threshold."
                    ): ck.class_rates(fit)["TPR"]
                },
            ),
            Label(
                "hardest",
                "The species that is hardest to tell from the rest.",
                lambda auc: SPECIES[auc.argmin()],
                among=SPECIES,
                mistakes={WRONG_END: lambda auc: SPECIES[auc.argmax()]},
            ),
            Choice(
                "score",
                "What is compared with each threshold, to draw virginica's curve?",
                "Each flower's fitted probability of virginica.",
                wrong={
                    "Each flower's largest fitted probability.": "That is high for a clear setosa "
                    "too. We need a number that says how much a flower looks like virginica.",
                    "Each flower's predicted species.": "A label gives one point. A curve needs a "
                    "number, to compare with many thresholds.",
                    "Each flower's logit of virginica against the baseline.": "That compares "
                    "virginica with one other species, and ignores the third.",
                },
            ),
        ],
        hints=[
            "`ck.one_vs_rest(fit).auc` gives the three areas.",
            "An AUC of 1 is perfect, and 0.5 is no better than guessing.",
        ],
        working=[
            f"The areas are {listed(auc)}, and the lowest is {auc.idxmin()}'s.",
            "Each comes from one column of `fit.probabilities()`, with that species as the "
            "positive class.",
        ],
    )


@question("Train on a few, test on the rest")
def train_and_test(draw):
    rows = sorted(row for first in (0, 50, 100) for row in draw.sample(range(first, first + 50), 8))
    fit = ck.multinomial("Species ~ Sepal.Length", iris.loc[rows])
    draw.require(not fit.separated)
    shares = np.sort(fit.probabilities(iris).to_numpy())
    draw.require((shares[:, -1] - shares[:, -2]).min() > 1e-6)  # No flower sits on a boundary.
    right = fit.predict(iris).to_numpy() == iris["Species"]
    training, testing = right.loc[rows], right.drop(index=rows)
    draw.require(training.mean() > testing.mean())
    return Problem(
        given={"rows": rows},
        shown=[f"Your 24 training flowers have the row labels {listed(rows, 0)}."],
        parts=[
            Number(
                "training",
                "The accuracy on those 24.",
                training.mean(),
                between=(0, 1),
                mistakes={ERROR_FOR_ACCURACY: 1 - training.mean()},
            ),
            Number(
                "held_out",
                "The accuracy on the other 126.",
                testing.mean(),
                marks=2,
                between=(0, 1),
                mistakes={
                    TRAINING_FOR_HELD_OUT: training.mean(),
                    TRAINING_MIXED_IN: right.mean(),
                    ERROR_FOR_ACCURACY: 1 - testing.mean(),
                },
            ),
        ],
        hints=[
            "`iris.loc[q5.rows]` are for training, and `iris.drop(index=q5.rows)` the rest.",
            "`ck.accuracy(fit)` uses the training rows, and `ck.accuracy(fit, table)` others.",
        ],
        working=[
            f"It gets {training.sum()} of its own 24 right: {listed(training.mean())}.",
            f"It gets {testing.sum()} of the other 126: {listed(testing.mean())}. That is the "
            "better guide to the next flower.",
        ],
    )


@question("Read a cross-validation")
def read_cross_validation(draw):
    folds, n = draw.choice([4, 5, 6, 10]), 60 * draw.integer(2, 5)
    size = n // folds
    right = np.array([size - draw.integer(1, size // 3) for _ in range(folds)])
    table = pd.DataFrame([right], pd.Index(["right"], name="fold"), range(1, folds + 1))
    return Problem(
        given={"n": n, "right": right},
        shown=[f"There are {n} flowers, in {folds} equal folds.", table],
        parts=[
            Number(
                "accuracy",
                "The cross-validated accuracy.",
                right.sum() / n,
                between=(0, 1),
                mistakes={ERROR_FOR_ACCURACY: 1 - right.sum() / n},
            ),
            Number(
                "trained_on",
                "How many flowers each fit is trained on.",
                n - size,
                places=0,
                between=(0, np.inf),
                mistakes={
                    HELD_OUT_FOLD: size,
                    ALL_ROWS.saying("One fold is left out of each fit."): n,
                },
            ),
            Choice(
                "keep",
                "Which fit do you use afterwards, for new flowers?",
                "A new one, to all the flowers.",
                wrong={
                    "The one whose fold did best.": "That fold probably had easy flowers. "
                    "Its fit is no better than the others, and it left data unused.",
                    "The one whose fold did worst, to be safe.": "A fold's accuracy depends "
                    "mostly on which flowers are in it. The folds assess the method; they are not "
                    "candidates.",
                },
            ),
        ],
        hints=[
            "Every flower is held out exactly once, so the folds together test all of them.",
            "Each fit sees everything but its own fold.",
        ],
        working=[
            f"In all, {summed(right, 0)} = {right.sum()} of {n} are right: "
            f"{listed(right.sum() / n)}.",
            f"A fold has {size} flowers, so each fit is trained on {n - size}.",
            "The accuracy describes the method. Apply the method once more, to all the data.",
        ],
    )


@question("Is it as sure as it should be?")
def calibration(draw):
    n, said = draw.integer(40, 90), draw.number(0.8, 0.92)
    were = round(n * (said - draw.number(0.16, 0.28)))
    se = np.sqrt(said * (1 - said) / n)
    z = (were / n - said) / se
    return Problem(
        given={"n": n, "predicted": said, "were": were},
        shown=[
            f"It gave each of {n} held-out flowers a probability of about {said:.2f} of being "
            f"virginica, and {were} of them were."
        ],
        parts=[
            Number(
                "observed",
                "The observed proportion.",
                were / n,
                between=(0, 1),
                mistakes={OTHER_EVENT.saying("Those were not virginica."): 1 - were / n},
            ),
            Number(
                "z",
                "Observed minus predicted, in standard errors.",
                lambda observed: (observed - said) / se,
                places=1,
                mistakes={
                    Z_OVER_VARIANCE: z / se,
                    OBSERVED_IN_SE: (were / n - said) / np.sqrt(were * (n - were) / n**3),
                },
            ),
            Choice(
                "verdict",
                "What does this say about the model?",
                "It is too sure of itself on these flowers.",
                wrong={
                    "It is not sure enough of itself on these flowers.": "Then more of them would "
                    "be virginica than it said. There are fewer.",
                    "It is well calibrated, since most of them were virginica.": "That makes it "
                    "mostly right. Calibration asks whether it is right as often as it claims.",
                    "It ranks flowers badly, and must have a low AUC.": "A model can rank "
                    "perfectly and still overstate its probabilities. AUC sees only the order.",
                },
            ),
        ],
        hints=[
            "If the model is right, the count is binomial, with its probability for π.",
            "The standard error of a proportion is √(π(1 − π) / n), with the predicted π.",
        ],
        working=[
            f"The observed proportion is {were} / {n} = {listed(were / n)}.",
            f"The standard error is √({said:.2f} × {1 - said:.2f} / {n}) = {listed(se, 4)}, so "
            f"z = ({listed(were / n)} − {said:.2f}) / {listed(se, 4)} = {listed(z, 1)}.",
            "That is too far below 0 to be explained by chance: the model's probabilities are too "
            "high here.",
        ],
    )
