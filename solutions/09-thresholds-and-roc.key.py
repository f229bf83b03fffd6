"""The numbers, answers and feedback for 09-thresholds-and-roc.ipynb."""

from functools import cache

import numpy as np
import pandas as pd

import coursekit as ck
from coursekit.exercises import Choice, Function, Label, Mistake, Number, Problem, listed, question
from coursekit.exercises.mistakes import WRONG_ORDER
from coursekit.exercises.mistakes.classifiers import (
    ACCURACY_FOR_AUC,
    AUC_REVERSED,
    COLUMN_TOTALS,
    COST_RATIO,
    COST_RATIO_TURNED,
    COSTS_SWAPPED,
    DEFAULT_THRESHOLD,
    OTHER_CLASS_POSITIVE,
    SHARE_OF_EVERYONE,
    SPECIFICITY_FOR_FPR,
    THRESHOLD_EXCLUDED,
    TIE_AS_LOSS,
    TIE_AS_WIN,
    TIES_MISCOUNTED,
    TRANSPOSED,
    YOUDEN_WITHOUT_ONE,
)
from coursekit.exercises.questions.precision import sharpened

applicants = ck.data.admissions()
FULL = "admit ~ gre + gpa + rank"

ERRORS_SWAPPED = Mistake(
    "The two kinds of errors swapped",
    "FN and FP have changed places. A false positive is a yes for someone who was rejected.",
)


@cache
def fitted(formula):
    return ck.logistic(formula, applicants)


@cache
def curve(formula):
    return ck.roc(fitted(formula))


def outcomes(called, positive):
    """TP, FN, FP and TN."""
    positive = np.asarray(positive, dtype=bool)
    pairs = [(positive, called), (positive, ~called), (~positive, called), (~positive, ~called)]
    return np.array([(truth & call).sum() for truth, call in pairs])


def outcomes_at(formula, t):
    return outcomes(fitted(formula).probabilities()[1].to_numpy() >= t, applicants["admit"])


def point(counts):
    """FPR and TPR."""
    tp, fn, fp, tn = counts
    return np.array([fp / (fp + tn), tp / (tp + fn)])


def over_column(counts):
    """FP and TP, as proportions of those called positive."""
    return counts[[2, 0]] / counts[[2, 0]].sum()


@question("Four rates from a table")
@sharpened("tpr_and_fnr", "fpr_and_tnr")
def four_rates(draw):
    tp, fn, fp, tn = (draw.integer(*ends) for ends in [(40, 80), (15, 35), (40, 90), (150, 240)])
    table = pd.DataFrame(
        [[tn, fp], [fn, tp]],
        ["truly rejected", "truly admitted"],
        ["predicted no", "predicted yes"],
    )
    n, rates = tp + fn + fp + tn, np.array([tp, fn, fp, tn]) / np.repeat([tp + fn, fp + tn], 2)
    return Problem(
        given={"table": table},
        shown=[table],
        parts=[
            Number(
                "tpr_and_fnr",
                "TPR and FNR.",
                rates[:2],
                labels=["TPR", "FNR"],
                between=(0, 1),
                mistakes={
                    TRANSPOSED: [tp / (tp + fp), fp / (tp + fp)],
                    SHARE_OF_EVERYONE: [tp / n, fn / n],
                    COLUMN_TOTALS: [tp / (tp + fp), fn / (fn + tn)],
                    OTHER_CLASS_POSITIVE: rates[:1:-1],
                },
            ),
            Number(
                "fpr_and_tnr",
                "FPR and TNR.",
                rates[2:],
                labels=["FPR", "TNR"],
                between=(0, 1),
                mistakes={
                    TRANSPOSED: [fn / (tn + fn), tn / (tn + fn)],
                    SPECIFICITY_FOR_FPR: rates[:1:-1],
                    SHARE_OF_EVERYONE: [fp / n, tn / n],
                    COLUMN_TOTALS: [fp / (tp + fp), tn / (fn + tn)],
                    OTHER_CLASS_POSITIVE: rates[1::-1],
                },
            ),
            Choice(
                "which",
                "An applicant is told “the model says yes”, and asks how often that comes true. "
                "Which rate answers them?",
                "None of the four",
                wrong={
                    "TPR": TRANSPOSED.saying(
                        "TPR starts from those who were admitted. The applicant is asking about "
                        "those who were told yes: a column, not a row."
                    ),
                    "TNR": "TNR is a proportion of the rejected. The applicant does not know yet "
                    "which row they are in, only which column.",
                    "FPR": "FPR is a proportion of the rejected, and not of those who were told "
                    "yes.",
                },
            ),
        ],
        hints=[
            "Admitted is the positive class, so TPR and FNR both come from that row.",
            "Each pair of rates divides up one row, and so sums to 1.",
        ],
        working=[
            f"Of {tp + fn} admitted, {tp} were found and {fn} missed: {listed(rates[:2])}.",
            f"Of {fp + tn} rejected, {fp} were false positives and {tn} not: {listed(rates[2:])}.",
            f"A yes comes true {tp} / {tp + fp} = {listed(tp / (tp + fp))} of the time. That is a "
            "proportion of a column, so it is none of the four.",
        ],
    )


@question("Apply a threshold")
def apply_a_threshold(draw):
    scores = np.array(sorted(draw.sample(range(10, 90), 9), reverse=True)) / 100
    admitted, t = np.array(draw.sample([1] * 4 + [0] * 5, 9)), scores[draw.integer(2, 6)]
    counts = outcomes(scores >= t, admitted)
    draw.require(counts.all() and admitted[:4].sum() >= 2)
    table = pd.DataFrame({"predicted probability": scores, "admitted": admitted}, range(1, 10))
    return Problem(
        given={"scores": scores, "admitted": admitted, "t": t},
        shown=[table.rename_axis("applicant"), f"Your threshold is t = {t:.2f}."],
        parts=[
            Number(
                "counts",
                "TP, FN, FP and TN.",
                counts,
                places=0,
                labels=["TP", "FN", "FP", "TN"],
                marks=2,
                between=(0, np.inf),
                mistakes={
                    THRESHOLD_EXCLUDED: outcomes(scores > t, admitted),
                    ERRORS_SWAPPED: counts[[0, 2, 1, 3]],
                },
            ),
            Number(
                "point",
                "The point on the ROC curve: across, then up.",
                point,
                places=2,
                labels=["FPR", "TPR"],
                between=(0, 1),
                mistakes={
                    SPECIFICITY_FOR_FPR: lambda counts: abs([1, 0] - point(counts)),
                    COLUMN_TOTALS: over_column,
                    SHARE_OF_EVERYONE: lambda counts: counts[[2, 0]] / counts.sum(),
                },
            ),
        ],
        hints=[
            "Draw a line under the last predicted probability that reaches the threshold. Above "
            "it, predict yes.",
            "A ROC curve has FPR across and TPR up.",
        ],
        working=[
            f"{counts[0] + counts[2]} predicted probabilities reach {t:.2f}. Of those applicants "
            f"{counts[0]} were admitted (TP) and {counts[2]} not (FP). That leaves FN = "
            f"{counts[1]} and TN = {counts[3]}.",
            f"FPR = {counts[2]} / 5 and TPR = {counts[0]} / 4, or ({listed(point(counts), 2)}).",
        ],
    )


@question("Write a point of the curve")
def write_roc_point(draw):
    def roc_point(predicted, positive, t):
        return point(outcomes(predicted >= t, positive))

    def trial():
        scores = np.array(draw.sample(range(5, 96, 5), 7)) / 100
        return scores, draw.sample([True] * 3 + [False] * 4, 7), np.median(scores)

    tied = [0.5, 0.5, 0.5], [True, False, False]
    return Problem(
        parts=[
            Function(
                "roc_point",
                "The pair (FPR, TPR) at the threshold t.",
                roc_point,
                marks=3,
                trials=[trial(), trial(), (*tied, 0.0), (*tied, 1.0)],
                extremes=[(*tied, 0.5)],
                mistakes={
                    THRESHOLD_EXCLUDED: lambda s, y, t: point(outcomes(s > t, y)),
                    SPECIFICITY_FOR_FPR: lambda s, y, t: abs([1, 0] - roc_point(s, y, t)),
                    SHARE_OF_EVERYONE: lambda s, y, t: outcomes(s >= t, y)[[2, 0]] / len(y),
                    COLUMN_TOTALS: lambda s, y, t: over_column(outcomes(s >= t, y)),
                    WRONG_ORDER.saying(
                        "Yours gives (TPR, FPR). FPR comes first."
                    ): lambda s, y, t: roc_point(s, y, t)[::-1],
                },
            )
        ],
        hints=[
            "`predicted >= t` is an array of True and False, and its mean is the proportion that "
            "are True.",
            "`predicted[positive]` picks out the positive cases, and `predicted[~positive]` the "
            "others.",
        ],
        working=[
            "def roc_point(predicted, positive, t):\n"
            "    called = predicted >= t\n"
            "    return called[~positive].mean(), called[positive].mean()",
            "A threshold below every predicted probability gives (1, 1), and one above them all "
            "gives (0, 0).",
        ],
    )


@question("AUC by counting pairs")
def auc_by_pairs(draw):
    positives = np.array(sorted(draw.sample(range(3, 10), 3))) / 10
    negatives = np.array(sorted(draw.sample(range(1, 8), 4))) / 10
    gaps = positives[:, np.newaxis] - negatives
    wins, ties = int((gaps > 0).sum()), int((gaps == 0).sum())
    auc = (wins + ties / 2) / 12
    draw.require(ties and 0.55 < auc < 0.95)
    return Problem(
        given={"positives": positives, "negatives": negatives},
        shown=[
            f"The admitted applicants' predicted probabilities are {listed(positives, 1)}. The "
            f"rejected ones' are {listed(negatives, 1)}."
        ],
        parts=[
            Number(
                "auc",
                "The area under their ROC curve.",
                auc,
                marks=2,
                between=(0, 1),
                mistakes={
                    TIE_AS_LOSS: wins / 12,
                    TIE_AS_WIN: (wins + ties) / 12,
                    TIES_MISCOUNTED: wins / (12 - ties),
                    AUC_REVERSED: 1 - auc,
                },
            ),
            Choice(
                "halved",
                "Every predicted probability is now halved. What happens to the AUC?",
                "It stays the same.",
                wrong={
                    "It falls, since the probabilities are now too low.": "That does not "
                    "affect the AUC. It depends only on their order.",
                    "It falls, since nobody now reaches 0.5.": ACCURACY_FOR_AUC,
                    "It rises, since there are fewer false positives.": "At a fixed threshold "
                    "there are. But the curve tries every threshold, and finds the same points.",
                },
            ),
        ],
        hints=[
            "Pair each admitted applicant with each rejected one. There are 3 × 4 pairs.",
            "Count 1 when the admitted one is higher, and a half for a tie. Then take the mean.",
        ],
        working=[
            f"Of 12 pairs, {wins} are in the right order and {ties} tied, so the AUC is "
            f"({wins} + {ties} / 2) / 12 = {listed(auc)}.",
            "Halving every probability leaves each pair in the order that it had.",
        ],
    )


@question("Youden's threshold")
def youden(draw):
    thresholds = [round(draw.number(low, low + 0.07), 2) for low in (0.15, 0.25, 0.35, 0.5)]
    fpr, tpr = np.array([point(outcomes_at(FULL, t)) for t in thresholds]).round(3).T
    index = tpr - fpr
    draw.require(np.diff(np.sort(index))[-1] > 0.0075)
    table = pd.DataFrame(
        {"t": thresholds, "sensitivity": tpr, "specificity": 1 - fpr}, list("ABCD")
    )
    best = "ABCD"[index.argmax()]
    return Problem(
        given={"sensitivity": tpr, "specificity": (1 - fpr).round(3)},
        shown=[table.round(3)],
        parts=[
            Number(
                "youden",
                "Youden's index for each of the four.",
                index,
                labels=list("ABCD"),
                marks=2,
                between=(-1, 1),
                mistakes={
                    SPECIFICITY_FOR_FPR.saying(
                        "You subtracted the specificity. Youden's index is TPR − FPR, and FPR is "
                        "1 − specificity."
                    ): tpr - (1 - fpr),
                    YOUDEN_WITHOUT_ONE: index + 1,
                },
            ),
            Label(
                "best",
                "The letter of the best row by that index.",
                lambda youden: "ABCD"[youden.argmax()],
                among=list("ABCD"),
            ),
        ],
        hints=[
            "Sensitivity is another name for TPR, and specificity for TNR.",
            "Youden's index is the height of the ROC curve above the diagonal: TPR − FPR.",
        ],
        working=[
            f"The false positive rates are 1 − specificity: {listed(fpr)}.",
            f"TPR − FPR is {listed(index)}, and row {best} has the largest.",
        ],
    )


@question("Let the costs decide")
def costs_decide(draw):
    alarm, miss = draw.integer(1, 5), draw.integer(3, 14)
    t = alarm / (alarm + miss)
    scores = fitted(FULL).probabilities()[1]
    # Whether the student rounds the threshold or not, it must divide the applicants alike.
    draw.require(0.12 < t < 0.45 and ((scores >= t) == (scores >= round(t, 3))).all())

    def cost(threshold):
        _, fn, fp, _ = outcomes_at(FULL, threshold)
        return alarm * fp + miss * fn

    _, fn, fp, _ = outcomes_at(FULL, t)
    return Problem(
        given={"false_positive": alarm, "false_negative": miss},
        shown=[f"A false positive costs {alarm}, and a false negative costs {miss}."],
        parts=[
            Number(
                "threshold",
                "The probability at which saying yes and saying no cost the same, on average.",
                t,
                between=(0, 1),
                mistakes={
                    COSTS_SWAPPED: 1 - t,
                    COST_RATIO: alarm / miss,
                    COST_RATIO_TURNED: miss / alarm,
                },
            ),
            Number(
                "cost",
                "The total cost of the errors at that threshold, over all 400 applicants.",
                cost,
                places=0,
                marks=2,
                between=(0, np.inf),
                mistakes={
                    DEFAULT_THRESHOLD: cost(0.5),
                    COSTS_SWAPPED.saying(
                        "Each kind of error has the other's cost. A false positive is a yes for "
                        "someone who was rejected."
                    ): miss * fp + alarm * fn,
                },
            ),
        ],
        hints=[
            "If the probability is π, yes is wrong with probability 1 − π, and no with probability "
            "π. Multiply each by its cost, and set the two equal.",
            "`ck.confusion(fit, threshold=t)` counts the errors of each kind.",
        ],
        working=[
            f"Yes costs {alarm} × (1 − π) on average, and no {miss} × π. They are equal at "
            f"π = {alarm} / {alarm + miss} = {listed(t)}.",
            f"That gives {fp} false positives and {fn} false negatives: {alarm} × {fp} + "
            f"{miss} × {fn} = {cost(t)}. At a threshold of 0.5 the cost is {cost(0.5)}.",
        ],
    )


@question("Judge a model of your own")
def judge_a_model(draw):
    formula = "admit ~ " + " + ".join(sorted(draw.sample(["gre", "gpa", "rank"], 2)))
    t, auc = draw.number(0.22, 0.42), curve(formula).auc
    counts = outcomes_at(formula, t)
    return Problem(
        given={"formula": formula, "t": t},
        shown=[f"Your model is `{formula}`, and your threshold is {t:.2f}."],
        parts=[
            Number(
                "rates",
                "FPR and TPR at your threshold.",
                point(counts),
                labels=["FPR", "TPR"],
                between=(0, 1),
                mistakes={
                    DEFAULT_THRESHOLD: point(outcomes_at(formula, 0.5)),
                    SPECIFICITY_FOR_FPR: abs([1, 0] - point(counts)),
                    COLUMN_TOTALS: over_column(counts),
                },
            ),
            Number(
                "auc", "The model's AUC.", auc, between=(0, 1), mistakes={AUC_REVERSED: 1 - auc}
            ),
            Choice(
                "meaning",
                "What is that AUC the probability of?",
                "That a random admitted applicant outscores a random rejected one in predicted "
                "probability.",
                wrong={
                    "That a random applicant is classified correctly at the best threshold.": (
                        ACCURACY_FOR_AUC
                    ),
                    "That a random applicant whom the model says yes to was admitted.": "That "
                    "depends on the threshold, and on how rare admission is. AUC does not.",
                    "That a random admitted applicant has a predicted probability above one "
                    "half.": "That is the "
                    "TPR at t = 0.5, the height of just one point on the curve.",
                },
            ),
        ],
        hints=[
            "`ck.threshold_table(fit, thresholds=[q7.t])` gives the rates at your threshold.",
            "`ck.roc(fit).auc` is the area. Think back to how you counted it in question 4.",
        ],
        working=[
            f"At {t:.2f}, FPR = {counts[2]} / {counts[2:].sum()} and TPR = {counts[0]} / "
            f"{counts[:2].sum()}: {listed(point(counts))}.",
            f"The AUC is {listed(auc)}. That proportion of the {counts[:2].sum()} × "
            f"{counts[2:].sum()} pairs is in the right order, with a tie counted as a half.",
        ],
    )
