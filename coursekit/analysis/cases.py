"""The cases that a classifier is judged on: from a fit, held-out rows, or plain labels."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real

import numpy as np
import pandas as pd

from coursekit.analysis.labels import categories_in, line_up
from coursekit.derivations.arrays import Array, Codes, as_numbers
from coursekit.derivations.softmax import TIE, likeliest
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.levels import Label, codes_among, is_categorical
from coursekit.models.design.outcome import position, usual_event
from coursekit.models.fit import Fit, family_of, sample_of, solution_of


@dataclass(frozen=True, repr=False, eq=False)
class Cases:
    categories: list[Label]
    y: Codes  # n positions in `categories`
    w: Array  # n frequencies, all above 0
    pi: Array  # n × K probabilities
    event: Label | None  # the positive class, where there are two and one stands out
    ordered: bool
    clusters: Codes | None = field(default=None, kw_only=True)  # n codes, if the fit has them

    @property
    def likeliest(self) -> Codes:
        return likeliest(self.pi)

    @property
    def pi_observed(self) -> Array:
        return self.pi[np.arange(len(self.y)), self.y]


Values = Iterable[object] | None
Source = Fit | Cases | Iterable[object]


def is_model(source: Source) -> bool:
    return isinstance(source, Fit | Cases)


def positive_code(cases: Cases, label: Label | None) -> int:
    """The position of the class that is named, or else of the event."""
    if label is None and cases.event is None:
        raise CoursekitError(
            f"Say which of {listing(cases.categories)} is the positive class, with positive=."
        )
    return position(cases.event if label is None else label, cases.categories, "positive class")


def cases_of(source: Source, second: Values, weights: Values) -> Cases:
    """From a fit (and held-out rows), a cross-validation, or labels and their probabilities."""
    if not is_model(source):
        return _from_probabilities(source, second, weights)
    if weights is not None:
        raise CoursekitError("weights= goes with plain labels. A fit uses its own weights column.")
    if isinstance(source, Fit):
        return _from_fit(source, second)
    if second is not None or not isinstance(source, Cases):
        raise CoursekitError("A cross-validation brings its own held-out rows. Pass it alone.")
    return source


def settle_ties(pi: Array) -> Array:
    """Give one value to the probabilities that differ only by rounding, so that they tie."""
    settled = np.empty_like(pi)
    for k, column in enumerate(pi.T):
        values, places = np.unique(column, return_inverse=True)
        starts = np.diff(values, prepend=-1.0) > values * (TIE * (1 - values) + 5e-16)
        settled[:, k] = values[starts][np.cumsum(starts) - 1][places]
    return settled


def least_reaching(threshold: Array | float) -> Array:
    """A hair below a threshold, so that a fitted 0.5 reaches 0.5 however it was rounded."""
    t = np.clip(threshold, 0, 1)
    return np.asarray(threshold - 0.5 * TIE * t * (1 - t))


def equal_groups(values: Array, w: Array, count: int) -> Codes:
    """Each row's group, counted from 0. Equal values stay together, so there may be fewer."""
    _, places = np.unique(values, return_inverse=True)
    cases = np.bincount(places, w)
    middle_rank = (np.cumsum(cases) - cases / 2) / cases.sum()
    groups = np.unique(np.floor(middle_rank * count), return_inverse=True)[1]
    return groups[places]


def as_counts(totals: Array) -> Array | Codes:
    """Whole numbers where the weights allow."""
    whole = (totals % 1 == 0).all() and totals.max(initial=0) < 2**53
    return totals.astype(np.intp) if whole else totals


def _from_fit(fit: Fit, data: object) -> Cases:
    sample = sample_of(fit)
    if data is None:
        rows, y, w = sample.data, sample.y, sample.w
    elif isinstance(data, pd.DataFrame):
        rows, y, w = sample.held_out(data)
    else:
        raise CoursekitError(
            f"After a fit comes a DataFrame of held-out rows, not a {type(data).__name__}. "
            "Give any option by its name."
        )
    solution, family = solution_of(fit), family_of(fit)
    X = sample.X if data is None else sample.design.matrix(rows)
    pi = solution.probabilities(solution.scaling.apply(X))
    if (crossed := np.isnan(pi[:, 0])).any():
        raise CoursekitError(
            f"The fitted curves have crossed in the rows labelled {listing(rows.index[crossed], 5)}"
            ", so they have no prediction to judge. Share the slopes, or use another family."
        )
    clusters = None
    if fit.cluster is not None and fit.cluster in rows:
        clusters = pd.factorize(rows[fit.cluster], use_na_sentinel=False)[0]
    pi = settle_ties(pi)
    return Cases(fit.categories, y, w, pi, family.event, family.ordered, clusters=clusters)


def _unnamed_columns(truth: pd.Series) -> list[Label]:
    """The categories that an array's columns stand for, where only one order is in use."""
    categories = categories_in(truth)
    rising = all(isinstance(label, Real) for label in categories) and (
        pd.Index(categories).is_monotonic_increasing
    )
    # scikit-learn sorts its columns by character, whatever order the labels have of their own.
    declared = is_categorical(truth) or usual_event(categories) == categories[-1]
    if rising or (declared and categories == sorted(categories, key=str)):
        return categories
    raise CoursekitError(
        f"An array does not say which column is which of {listing(categories)}. Name them, as in "
        "pd.DataFrame(probabilities, columns=[…]). For scikit-learn, they are model.classes_."
    )


def _from_probabilities(observed: object, probabilities: object, weights: object) -> Cases:
    truth, table, w = line_up(observed, probabilities, weights, "probabilities")
    pi = as_numbers(table, "probabilities")
    named = isinstance(probabilities, pd.DataFrame) and table.shape[1] > 1
    categories: list[Label] = list(table.columns.tolist()) if named else _unnamed_columns(truth)
    if pi.shape[1] != len(set(categories)) or len(categories) < 2:
        raise CoursekitError(
            f"Give a column of probabilities for each of {listing(categories_in(truth))}, as a "
            "DataFrame with the categories for column names."
        )
    # The margin lets in probabilities that were copied to two or three decimals.
    if ((pi < 0) | (pi > 1)).any() or (np.abs(pi.sum(axis=1) - 1) > 0.0201).any():
        raise CoursekitError("Probabilities lie between 0 and 1, and each row's add up to 1.")
    return Cases(
        categories, codes_among(truth, categories), w, pi, usual_event(categories), ordered=False
    )
