"""A student's own figures: those that another sample might have given.

They come from the draw and the study alone, and are rounded before anything is worked from them.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import chdtri

from coursekit.derivations.arrays import Array
from coursekit.exercises import Draw, listed
from coursekit.exercises.kinds.common import wording
from coursekit.exercises.kinds.common.kind import Unsuitable
from coursekit.exercises.kinds.common.study import Study, Term

MOST_CATEGORIES, MOST_COLUMNS = 7, 24  # For a question that is worked by hand through them all.
USUAL_SIZE = 400


@dataclass(frozen=True)
class Estimates:
    """A fitted model, as it is printed."""

    study: Study
    intercepts: Array  # Or cutpoints: one for each logit.
    slopes: Array  # A row for each logit, or a single row under proportional odds.
    se: Array  # Of the slopes.

    @property
    def given(self) -> dict[str, object]:
        """The figures of `table`, for use in code."""
        first = "cutpoints" if self.study.is_ordinal else "intercepts"
        slopes = self.slopes if self.study.model == "multinomial" else self.slopes[0]
        return {first: self.intercepts.squeeze(), "slopes": slopes}

    def table(self) -> pd.DataFrame:
        """All the estimates, with a row for each coefficient."""
        study = self.study
        intercepts = [listed(value) for value in self.intercepts]
        if study.is_ordinal:
            names = [f"cutpoint above {label}" for label in study.categories[:-1]]
            rows = [[value] for value in intercepts]
        else:
            names, rows = ["Intercept"], [intercepts]
        for column, slopes in zip(study.columns, self.slopes.T, strict=True):
            names.append(column.name)
            rows.append([wording.slope(value, column) for value in slopes])
        headings = study.categories[1:] if study.model == "multinomial" else ["estimate"]
        return pd.DataFrame(rows, names, headings, dtype=object)

    def shown(self) -> list[str | pd.DataFrame]:
        """The model and all its estimates, as a question opens with them."""
        lead = "Suppose that one sample gives these estimates."
        if self.study.model == "multinomial":
            lead += " Each column is one category's logit against the baseline."
        lead += wording.references(self.study.levels)
        return [wording.model(self.study), lead, self.table()]

    def x_beta(self, row: ArrayLike) -> Array:
        """For each row of slopes, their sum with a case's values."""
        return np.array([math.fsum(slopes * np.asarray(row)) for slopes in self.slopes])


def estimates(study: Study, draw: Draw) -> Estimates:
    """Estimates that are drawn around the real ones, with the real correlations among them."""
    require_estimates(study)
    root = np.array(study.root)
    intercepts, slopes = _split(study, np.array(study.estimates))
    _, se = _split(study, np.sqrt((root**2).sum(axis=1)))

    # A large table's estimates would differ too little, so imagine a smaller sample.
    longest_steps = [max(column.steps, default=0) for column in study.columns]
    least_sure = max((se * longest_steps).max(), 0.1)
    widening = max(1, min(math.sqrt(study.n / USUAL_SIZE), 0.8 / least_sure))

    noise = _split(study, widening * root @ draw.numbers(len(root), -1.2, 1.2))
    intercepts = _rounded(intercepts + noise[0], 3)
    draw.require(not study.is_ordinal or np.diff(intercepts).min() > 0.01)
    places = [column.places for column in study.columns]
    slopes = _rounded(slopes + noise[1], places)
    return Estimates(study, intercepts, slopes, _rounded(widening * se, places))


def counts(draw: Draw, means: ArrayLike, least: int = 0) -> NDArray[np.int64]:
    """Whole numbers that stray from these means about as far as counts do."""
    expected = np.asarray(means, dtype=float)
    noise = draw.numbers(expected.size, -1.5, 1.5).reshape(expected.shape)
    drawn = _rounded(expected + noise * np.sqrt(expected), 0)
    return np.maximum(drawn, least).astype(np.int64)


def statistic(draw: Draw, df: int) -> float:
    """A χ² statistic that is as likely to be significant at 5% as not, and is never borderline."""
    low, high = draw.choice([(0.002, 0.04), (0.065, 0.42)])
    return round(float(chdtri(df, draw.number(low, high, places=3))), 2)


@dataclass(frozen=True)
class Nested:
    """The model, and a smaller one, fitted to one sample."""

    n: int
    dropped: list[Term]
    kept: list[Term]
    df: int
    deviance: float  # Of the larger.


def nested(study: Study, draw: Draw) -> Nested:
    """A sample on which the model is compared with one that lacks a term or two."""
    require_estimates(study)
    droppable = [term for term in study.terms if term.droppable]
    chosen = draw.sample(droppable, draw.integer(1, min(len(droppable), 3)))
    dropped = [term for term in study.terms if term in chosen]
    kept = [term for term in study.terms if term not in chosen]
    full = study.parameters(study.terms)
    n = 5 * full + draw.integer(80, USUAL_SIZE)
    deviance = round(study.deviance / study.n * n * draw.number(0.95, 1.05), 1)
    return Nested(n, dropped, kept, full - study.parameters(kept), deviance)


def require_estimates(study: Study) -> None:
    """Raise `Unsuitable` under separation."""
    if not study.estimates:
        names = wording.series(map(wording.code, study.infinite[:3]))
        raise Unsuitable(
            f"the categories are separated, so the fit has no finite estimate for {names}"
            f"{' among others' * (len(study.infinite) > 3)}. Merge rare categories or levels, or "
            "drop that predictor"
        )


def require_few_categories(study: Study) -> None:
    if len(study.categories) > MOST_CATEGORIES:
        raise Unsuitable(f"more than {MOST_CATEGORIES} categories are too many to work by hand")


def require_small_table(study: Study) -> None:
    require_few_categories(study)
    if len(study.columns) > MOST_COLUMNS:
        raise Unsuitable(f"more than {MOST_COLUMNS} slopes in a logit are too many to print")


def probability_places(study: Study) -> int:
    """Three decimals, or four if a category is rare."""
    totals = np.sum(study.confusion, axis=1)
    return 3 if totals.min() / totals.sum() >= 0.08 else 4


def _split(study: Study, parameters: Array) -> tuple[Array, Array]:
    """The intercepts or cutpoints, and the slopes."""
    cuts = len(study.categories) - 1
    if study.is_ordinal:
        return parameters[:cuts], parameters[np.newaxis, cuts:]
    table = parameters.reshape(cuts, -1)
    return table[:, 0], table[:, 1:]


def _rounded(values: Array, places: ArrayLike) -> Array:
    """Rounded as `listed` prints them, so that the last bits cannot decide an exact half."""
    each = np.broadcast_to(places, values.shape).ravel().tolist()
    pairs = zip(values.ravel().tolist(), each, strict=True)
    return np.reshape([round(round(x, p + 6), p) + 0.0 for x, p in pairs], values.shape)
