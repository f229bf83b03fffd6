"""Logits counted straight from the data, to hold a model's assumptions against (lesson 7)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.analysis.cases import as_counts, equal_groups
from coursekit.analysis.checks import check_between, check_fit, check_whole, column_of
from coursekit.derivations.arrays import Array, Codes
from coursekit.derivations.sandwich import sandwich
from coursekit.errors import CoursekitError
from coursekit.models.design.columns import numbers_in
from coursekit.models.design.levels import Label, is_number, levels_of
from coursekit.models.families.family import Family
from coursekit.models.fit import Fit, family_of, sample_of
from coursekit.page import Shown

MOST_GROUPS = 100


@dataclass(frozen=True, repr=False, eq=False)
class EmpiricalLogits(Shown):
    fit: Fit
    predictor: str
    numeric: bool  # if so, each group is labelled by its mean
    correction: float
    counts: pd.DataFrame  # a row for each group, and a column for each category
    logits: pd.DataFrame  # the same columns as fit.logits()
    se: pd.DataFrame


def empirical_logits(
    fit: Fit, predictor: str, groups: int = 5, correction: float = 0.5
) -> EmpiricalLogits:
    """The model's kind of logit, counted straight from the data, with no adjustment.

    Args:
        fit: A fitted model, whose family and link set the scale.
        predictor: Any column of its data, in the formula or not.
        groups: A number with more values than this is cut into groups of about equal size, each
            labelled by its mean.
        correction: What is added to both counts of each odds, so that every logit is finite.

    Returns:
        A result with `.logits`, `.se` and `.counts`, each with a row for each level or group.

    Example:
        >>> fit = ck.ordinal("output ~ sex + ca", ck.data.heart())
        >>> ck.empirical_logits(fit, "sex").logits.round(2)
                0     1     2     3
        sex
        0    1.04  1.60  2.23  3.64
        1   -0.24  0.67  1.42  2.81
    """
    check_fit(fit)
    check_whole("groups", groups, 2, MOST_GROUPS)
    check_between("correction", correction, 0, 1)
    column = _column(fit, predictor)
    known = column.notna().to_numpy()
    numeric = is_number(column) and predictor not in sample_of(fit).design.levels
    y, w = sample_of(fit).y[known], sample_of(fit).w[known]
    labels, places = _groups(column[known], w, groups if numeric else None)
    counts = np.zeros((len(labels), len(fit.categories)))
    np.add.at(counts, (places, y), w)

    family = family_of(fit)
    top, bottom = (side + correction for side in family.odds(counts))
    with np.errstate(divide="ignore", invalid="ignore"):
        logits, se = np.log(top / bottom), np.sqrt(1 / top + 1 / bottom)
        clusters = sample_of(fit).clusters
        if clusters is not None:
            cases = np.column_stack([places, clusters[known], y])
            se = _clustered_se(family, cases, w, correction)
        # With another link, it is the counts' probits or cloglogs that should be parallel.
        logits = family.link.from_logit(logits)
        se /= family.link.to_logit(np.where(np.isfinite(logits), logits, 0.0))[1]
    columns = list(family.logit_names)
    index = pd.Index(labels, name=predictor)
    return EmpiricalLogits(
        *(fit, predictor, numeric, correction),
        counts=pd.DataFrame(as_counts(counts), index, pd.Index(fit.categories)),
        logits=pd.DataFrame(logits, index, pd.Index(columns)),
        se=pd.DataFrame(se, index, pd.Index(columns)),
    )


def _clustered_se(family: Family, cases: Codes, w: Array, correction: float) -> Array:
    """From each cluster's part in a group's two counts. A case is (group, cluster, category)."""
    errors = []
    for group in range(cases[:, 0].max() + 1):
        own = cases[:, 0] == group
        present, clusters = np.unique(cases[own, 1], return_inverse=True)
        counts = np.zeros((len(present), len(family.categories)))
        np.add.at(counts, (clusters, cases[own, 2]), w[own])
        tops, bottoms = family.odds(counts)
        top, bottom = tops.sum(axis=0), bottoms.sum(axis=0)
        if len(present) == 1:
            errors.append(np.full(len(top), np.nan))
            continue
        # log(top / bottom) moves by 1 / top for a case on top, and by -1 / bottom for one below.
        pulls = tops / (top + correction) - bottoms / (bottom + correction)
        variance = sandwich(np.eye(len(top)), pulls - pulls.mean(axis=0)).diagonal()
        errors.append(np.where((top > 0) & (bottom > 0), np.sqrt(variance), np.nan))
    return np.array(errors)


def _column(fit: Fit, name: str) -> pd.Series:
    column = column_of(fit, name)
    if column.isna().all() or (is_number(column) and np.isinf(numbers_in(column)).any()):
        raise CoursekitError(f"Column {name!r} is empty or holds an infinite value. Correct it.")
    return column


def _groups(column: pd.Series, w: Array, most: int | None) -> tuple[list[Label], Codes]:
    levels = levels_of(column)
    if most is not None and len(levels.labels) > most:
        x = numbers_in(column)
        places = equal_groups(x, w, most)
        return (np.bincount(places, w * x) / np.bincount(places, w)).tolist(), places
    if len(levels.labels) > MOST_GROUPS:
        raise CoursekitError(
            f"Column {column.name!r} has {len(levels.labels):,} levels, and the limit is "
            f"{MOST_GROUPS}. Merge some, or choose another column."
        )
    return levels.labels, levels.codes
