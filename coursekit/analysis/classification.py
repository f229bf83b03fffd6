"""How often a classifier is right, and how it goes wrong (lessons 9 and 10)."""

import numpy as np
import pandas as pd

from coursekit.analysis.cases import (
    Cases,
    Source,
    Values,
    as_counts,
    cases_of,
    is_model,
    least_reaching,
    positive_code,
)
from coursekit.analysis.checks import check_between
from coursekit.analysis.labels import categories_in, line_up
from coursekit.derivations.arrays import Array, Codes, as_numbers
from coursekit.derivations.classifiers import cross_entropy, rates
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.levels import Label, codes_among


def confusion(
    source: Source, data: Values = None, *, weights: Values = None, threshold: float | None = None
) -> pd.DataFrame:
    """Count the cases by true category and predicted category.

    A case goes to its most probable category. A fit's own rows flatter it, so judge it on held-out
    rows or a cross-validation.

    Args:
        source: A fit, a cross-validation, or the observed labels.
        data: With a fit, held-out rows. With labels, predicted labels.
        weights: With labels, each row's frequency.
        threshold: With two categories, the probability from which the event is predicted.

    Returns:
        The counts, with true categories in rows. Rows of the data with a gap are left out.

    Example:
        >>> ck.confusion(ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass()))
        predicted   1   2   7
        true
        1          47  23   0
        2          21  53   2
        7           1   3  25
    """
    if is_model(source):
        cases = cases_of(source, data, weights)
        predicted = cases.likeliest if threshold is None else _by_threshold(cases, threshold)
        return _count(cases.categories, cases.y, predicted, cases.w)
    if threshold is not None:
        raise CoursekitError("threshold= goes with a fit. For scores, use ck.threshold_table.")
    truth, table, w = line_up(source, data, weights, "predicted labels")
    guess = table.iloc[:, 0]
    if guess.dtype.kind == "f" and ((guess % 1 != 0) & ~guess.isin(truth)).any():
        raise CoursekitError("These predictions are scores, not labels. Use ck.threshold_table.")
    categories = categories_in(truth, guess)
    return _count(categories, codes_among(truth, categories), codes_among(guess, categories), w)


def accuracy(
    source: Source, data: Values = None, *, weights: Values = None, threshold: float | None = None
) -> float:
    """The share of cases that are classed rightly.

    Args:
        source: A fit, a cross-validation, a confusion table, or the observed labels.
        data: With a fit, held-out rows. With labels, the predicted labels.
        weights: With labels, each row's frequency.
        threshold: With two categories, the probability from which the event is predicted.

    Returns:
        A number from 0 to 1.

    Example:
        >>> ck.accuracy(["a", "a", "b"], ["a", "b", "b"], weights=[2, 1, 1])
        0.75
    """
    counts = _table(source, data, weights, threshold).to_numpy()
    return float(counts.trace() / counts.sum())


def class_rates(
    source: Source, data: Values = None, *, weights: Values = None, threshold: float | None = None
) -> pd.DataFrame:
    """Each class's true and false, positive and negative rates, against the rest.

    Args:
        source: A fit, a cross-validation, a confusion table, or the observed labels.
        data: With a fit, held-out rows. With labels, the predicted labels.
        weights: With labels, each row's frequency.
        threshold: With two categories, the probability from which the event is predicted.

    Returns:
        A row for each class. TPR is the sensitivity, and TNR the specificity. A rate is NaN where
        there is nothing to count.

    Example:
        >>> ck.class_rates(ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())).round(3)
                 TPR    FNR    FPR    TNR
        class
        1      0.671  0.329  0.210  0.790
        2      0.697  0.303  0.263  0.737
        7      0.862  0.138  0.014  0.986
    """
    table = _table(source, data, weights, threshold)
    counts = table.to_numpy()
    tp, others = counts.diagonal(), 1 - np.eye(len(counts))
    fn, fp = (counts * others).sum(axis=1), (counts * others).sum(axis=0)
    tn = (others @ counts * others).sum(axis=1)
    return pd.DataFrame(rates(tp, fn, fp, tn), table.index.rename("class"))


def log_loss(source: Source, data: Values = None, *, weights: Values = None) -> float:
    """The mean of -log π for the true category.

    Args:
        source: A fit, a cross-validation, or the observed labels.
        data: With a fit, held-out rows. With labels, a DataFrame of probabilities with a column for
            each category. A bare array is taken only where the order of its columns is in no doubt.
        weights: With labels, each row's frequency.

    Returns:
        The loss. It is never clipped, so one such π of 0 makes it infinite.

    Example:
        >>> round(ck.log_loss(ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())), 4)
        0.5706
    """
    cases = cases_of(source, data, weights)
    return cross_entropy(cases.pi_observed, cases.w)


def _count(categories: list[Label], true: Codes, predicted: Codes, w: Array) -> pd.DataFrame:
    counts = np.zeros((len(categories), len(categories)))
    np.add.at(counts, (true, predicted), w)
    labels = pd.Index(categories)
    return pd.DataFrame(as_counts(counts), labels.rename("true"), labels.rename("predicted"))


def _by_threshold(cases: Cases, threshold: float) -> Codes:
    check_between("threshold", 1 if threshold == np.inf else threshold, 0, 1)
    if len(cases.categories) > 2:
        raise CoursekitError(
            f"A threshold divides two categories, but here are {listing(cases.categories)}. "
            "For one against the rest, use ck.threshold_table(fit, positive=…)."
        )
    k = positive_code(cases, None)
    return np.where(cases.pi[:, k] >= least_reaching(threshold), k, 1 - k)


def _table(source: Source, data: Values, weights: Values, threshold: float | None) -> pd.DataFrame:
    options = (data, weights, threshold)
    if not isinstance(source, pd.DataFrame) or any(option is not None for option in options):
        return confusion(source, data, weights=weights, threshold=threshold)
    table = source.T if source.index.name == "predicted" else source
    labels = table.index
    if not (labels.is_unique and table.columns.is_unique and table.columns.isin(labels).all()):
        raise CoursekitError(
            "A confusion table has a row for each true category, and its columns have the same "
            "labels. Make one with ck.confusion."
        )
    counts = as_numbers(table.reindex(columns=labels, fill_value=0), "counts")
    if not (np.isfinite(counts).all() and (counts >= 0).all() and counts.any()):
        raise CoursekitError("A confusion table holds counts: finite, at least 0, and not all 0.")
    return pd.DataFrame(counts, labels, labels)
