"""Sweeping the threshold: its table, the ROC curve, and where on it to stand (lesson 9)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.analysis.cases import Source, Values, as_counts, is_model, least_reaching
from coursekit.analysis.checks import check_between
from coursekit.analysis.scores import Scores, scores_of
from coursekit.derivations.arrays import Array, as_numbers
from coursekit.derivations.classifiers import area_under_curve, rates
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.levels import Label
from coursekit.page import Shown


@dataclass(frozen=True, repr=False, eq=False)
class Roc(Shown):
    positive: Label
    table: pd.DataFrame  # a row for each corner of the curve, from (0, 0) to (1, 1)

    @property
    def auc(self) -> float:
        """The chance that a positive case outscores a negative one, with a tie counting half."""
        return area_under_curve(self.table["FPR"].to_numpy(), self.table["TPR"].to_numpy())

    @property
    def youden(self) -> pd.Series:
        """The row with the largest TPR - FPR: of several, the one with the highest threshold."""
        return self._lowest(self.table["FPR"] - self.table["TPR"]).rename("Youden's point")

    def cheapest(self, false_positive: float = 1, false_negative: float = 1) -> pd.Series:
        """The threshold with the least mean cost for a case.

        Args:
            false_positive, false_negative: What each kind of error costs.

        Returns:
            That row of `.table`, with its `cost`. Of rows that tie, it has the highest threshold.

        Example:
            >>> curve = ck.roc(ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions()))
            >>> curve.cheapest(false_negative=5)[["threshold", "cost"]].round(4).to_dict()
            {'threshold': 0.1695, 'cost': 0.5975}
        """
        for name, price in (("false_positive", false_positive), ("false_negative", false_negative)):
            check_between(name, price, 0, 1e100)
        if not (false_positive or false_negative):
            raise CoursekitError("At least one kind of error must cost more than 0.")
        table = self.table
        cases = table[["TP", "FN", "FP", "TN"]].iloc[0].sum()
        cost = false_positive * (table["FP"] / cases) + false_negative * (table["FN"] / cases)
        point = self._lowest(cost)
        point["cost"] = cost.min()
        return point.rename("cheapest point")

    def _lowest(self, loss: pd.Series) -> pd.Series:
        best = np.isclose(loss, loss.min(), rtol=1e-12, atol=0).argmax()
        return self.table.rename_axis(columns=None).reset_index().iloc[int(best)]


def threshold_table(
    source: Source,
    data: Values = None,
    *,
    weights: Values = None,
    positive: Label | None = None,
    thresholds: Values | float = None,
) -> pd.DataFrame:
    """The counts and rates when a case is called positive if its score is at least the threshold.

    Args:
        source: A fit, a cross-validation, or the observed labels.
        data: With a fit, held-out rows. With labels, the scores.
        weights: With labels, each row's frequency.
        positive: The positive class. By default, a fit's event, or else 1, True or "yes".
        thresholds: The ones to try. By default, ∞ and then each distinct score, falling.

    Returns:
        A row for each threshold.

    Example:
        >>> fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
        >>> ck.threshold_table(fit, thresholds=[0.3, 0.5]).round(3)
        positive: 1  TP  FN   FP   TN    TPR    FNR   FPR   TNR  accuracy
        threshold
        0.3          85  42  112  161  0.669  0.331  0.41  0.59     0.615
        0.5          30  97   19  254  0.236  0.764  0.07  0.93     0.710
    """
    scores = scores_of(source, data, weights, positive)
    if thresholds is None:
        return curve(scores).table
    chosen = as_numbers(thresholds, "thresholds")  # type: ignore[arg-type]
    if chosen.ndim > 1 or np.isnan(chosen).any():
        raise CoursekitError("thresholds= takes a list of numbers, such as [0.2, 0.5, 0.8].")
    table = _sweep(scores, least_reaching(chosen) if is_model(source) else chosen)
    return table.set_axis(pd.Index(chosen, name="threshold"))


def roc(
    source: Source, data: Values = None, *, weights: Values = None, positive: Label | None = None
) -> Roc:
    """The ROC curve. A higher score always means more likely positive: it is never flipped.

    Args:
        source: A fit, a cross-validation, or the observed labels.
        data: With a fit, held-out rows. With labels, the scores.
        weights: With labels, each row's frequency.
        positive: The positive class. By default, a fit's event, or else 1, True or "yes".

    Returns:
        The curve. `.auc` is the chance that a positive case outscores a negative one, where a tie
        counts half. `.table` has every threshold, and `.youden` is its row with the largest TPR -
        FPR. `.cheapest` finds the best row when the two kinds of error have different costs.

    Example:
        >>> curve = ck.roc(ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions()))
        >>> round(curve.auc, 4)
        0.6928
        >>> curve.youden[["threshold", "TPR", "FPR"]].round(3).to_dict()
        {'threshold': 0.354, 'TPR': 0.575, 'FPR': 0.256}
    """
    return curve(scores_of(source, data, weights, positive))


def curve(scores: Scores) -> Roc:
    return Roc(scores.positive, _sweep(scores, np.append(np.inf, np.unique(scores.score)[::-1])))


def _sweep(scores: Scores, thresholds: Array) -> pd.DataFrame:
    if scores.is_positive.all() or not scores.is_positive.any():
        raise CoursekitError(
            f"{'Every' if scores.is_positive.any() else 'No'} case here is "
            f"{listing([scores.positive])}. Rates need both positive and negative cases."
        )
    if np.isposinf(scores.score).any():
        raise CoursekitError("A score of ∞ passes every threshold. Use probabilities, not logits.")
    order = np.argsort(-scores.score, kind="stable")
    called = np.searchsorted(-scores.score[order], -thresholds, side="right")
    # Going down the ranking, count the positives and the negatives that have been passed.
    positives = np.append(0.0, np.cumsum((scores.w * scores.is_positive)[order]))
    negatives = np.append(0.0, np.cumsum((scores.w * ~scores.is_positive)[order]))
    tp, fp = positives[called], negatives[called]
    fn, tn = positives[-1] - tp, negatives[-1] - fp
    counts = dict(zip(["TP", "FN", "FP", "TN"], as_counts(np.array([tp, fn, fp, tn])), strict=True))
    columns = {**counts, **rates(tp, fn, fp, tn), "accuracy": (tp + tn) / (tp + fn + fp + tn)}
    table = pd.DataFrame(columns, pd.Index(thresholds, name="threshold"))
    return table.rename_axis(columns=f"positive: {scores.positive}")
