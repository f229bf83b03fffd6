"""The summaries of ROC curves and of a cross-validation."""

from collections import Counter

from coursekit.analysis.cross_validation import CrossValidation
from coursekit.analysis.multiclass_auc import OneVsRest
from coursekit.analysis.thresholds import Roc
from coursekit.display.formatting import counted
from coursekit.display.summary import rows_used
from coursekit.maths import number, number_text
from coursekit.models.fit import family_of, solution_of
from coursekit.page import Heading, Page, Table, summary


@summary.register
def _roc(curve: Roc) -> Page:
    best = curve.youden
    row = [number(best["threshold"]).text, *(number_text(best[rate]) for rate in ("TPR", "FPR"))]
    backwards = (
        "The AUC is below 0.5: here the positive cases tend to have the lower values. Check that "
        "the predictions belong to the positive class."
    )
    return Page(
        Heading(f"ROC curve: AUC {curve.auc:.4f}"),
        f"The positive class is {curve.positive}, with {counted(best['TP'] + best['FN'], 'case')} "
        f"against {counted(best['FP'] + best['TN'], 'other')}. A case is called positive when its "
        "predicted value is at least the threshold.",
        Table(["", "threshold", "TPR", "FPR"], [["Youden's point", *row]]),
        *[backwards] * (curve.auc < 0.5 - 1e-12),
    )


@summary.register
def _one_vs_rest(result: OneVsRest) -> Page:
    rows = [[str(label), number_text(auc, missing="no cases")] for label, auc in result.auc.items()]
    return Page(
        Heading("ROC curves, each class against the rest"),
        Table(["positive class", "AUC"], rows),
        f"Hand and Till's AUC, the mean over pairs of classes, is {result.hand_till:.4f}.",
    )


@summary.register
def _cross_validation(cv: CrossValidation) -> Page:
    scores = [number_text(score) for score in (cv.accuracy, cv.log_loss, cv.brier)]
    dealt = f"keep each {cv.fit.cluster} together" if cv.fit.cluster else "are stratified"
    return Page(
        Heading(f"{len(cv.by_fold)}-fold cross-validation: {cv.fit.formula}"),
        Table(["", "accuracy", "log loss", "Brier score"], [["held out", *scores]]),
        f"The folds {dealt}, with seed {cv.seed}. {rows_used(cv.fit)}",
        *_selection(cv),
        *_cautions(cv),
    )


def _selection(cv: CrossValidation) -> list[str]:
    if not cv.select:
        return []
    choices = Counter(cv.by_fold["terms"])
    (commonest, times), *_ = choices.most_common(1)
    return [
        f"Each training set chose its own terms ({cv.select}, by {cv.criterion.upper()}), which "
        f"gave {counted(len(choices), 'model')}. The commonest, in {counted(times, 'fold')}, was "
        f"{commonest}."
    ]


def _cautions(cv: CrossValidation) -> list[str]:
    notes = []
    if separated := cv.by_fold["separated"].sum():
        notes.append(f"The training set was separated in {counted(separated, 'fold')}.")
    if cv.ruled_out:
        firth = ' method="firth" prevents the first.' * family_of(cv.fit).has_firth
        notes.append(
            f"For {counted(cv.ruled_out, 'held-out case')} the true category had probability 0, so "
            "the log loss is infinite; the Brier score still compares models. That happens when "
            f"a training set is separated, or lacks the category.{firth}"
        )
    if cv.simplified and solution_of(cv.fit).can_cross:
        notes.append(
            f"For {counted(cv.simplified, 'held-out case')} a simpler model was used: with every "
            "slope shared where the training fit's curves had crossed, or without a term that the "
            "training set could not estimate. Such a case counts in every measure."
        )
    elif cv.simplified:
        notes.append(
            f"For {counted(cv.simplified, 'held-out case')} the training set could not estimate a "
            "term, as when it lacks a rare level. Such a case is predicted without that term, and "
            "counts in every measure."
        )
    return [" ".join(notes)] if notes else []
