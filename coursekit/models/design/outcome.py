"""The outcome's categories, their order, and which one is singled out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from coursekit.errors import CoursekitError, listing
from coursekit.models.design.expressions import quote
from coursekit.models.design.levels import (
    Label,
    Levels,
    check_text,
    codes_among,
    is_categorical,
    is_number,
    label_meant,
    levels_of,
)
from coursekit.models.design.limits import MOST_CATEGORIES


def read_outcome(column: pd.Series, cases: float, order: Sequence[Label] | None) -> Levels:
    """The categories that occur among so many cases, in the order given or else their own."""
    levels = levels_of(column)
    _check_count(column, levels.labels, cases, declared=order is not None or is_categorical(column))
    if order is None:
        check_text(column, levels.labels)
        return levels
    order = [label_meant(label, levels.labels) for label in order]
    if len(set(order)) < len(order):
        raise CoursekitError(f"order= names a category twice: {listing(order)}. Name each once.")
    left_out = [label for label in levels.labels if label not in order]
    if left_out:
        if {*map(str, left_out)} <= {*map(str, order)}:
            raise CoursekitError(
                f"order= lists {listing(order)}, but {column.name!r} holds {listing(left_out)}. "
                "A number and the same digits in quotes are different labels."
            )
        raise CoursekitError(
            f"order= leaves out {listing(left_out)}. List every category of {column.name!r}, "
            f"lowest first. They are {listing(levels.labels)}. If one has no place in the order, "
            'as with "don\'t know", leave its rows out.'
        )
    used = [levels.labels[levels.labels.index(v)] for v in order if v in levels.labels]
    return Levels(used, codes_among(column, used), [v for v in order if v not in used])


def check_not_proportions(column: pd.Series, weights: str) -> None:
    """R's glm takes a proportion, weighted by its trials. Here it would pass for a label."""
    if is_number(column) and column.between(0, 1).all() and (column % 1).any():
        name, n = quote(str(column.name)), quote(weights)
        raise CoursekitError(
            f"The outcome {column.name!r} looks like proportions. Give counts, and no weights=: "
            f"cbind(yes=round({name} * {n}), no={n} - round({name} * {n})) ~ …. If these are "
            'categories, use .astype("category").'
        )


def has_own_order(column: pd.Series) -> bool:
    """Whether the outcome is an ordered categorical, or its labels are rising numbers."""
    if is_categorical(column) and column.cat.ordered:
        return True
    labels = pd.Index(levels_of(column).labels)
    return pd.api.types.is_numeric_dtype(labels) and labels.is_monotonic_increasing


def usual_event(categories: Sequence[Label]) -> Label | None:
    """The yes of a yes and a no, however they are written. Other labels have no usual event."""
    words = [str(label).strip().casefold() for label in categories]
    for no, yes in [(0, 1), (1, 0)] if len(words) == 2 else []:
        if words[no] in ("0", "false", "no", "n") and words[yes] in ("1", "true", "yes", "y"):
            return categories[yes]
    return None


def default_event(categories: Sequence[Label]) -> Label:
    """Of two categories, the usual event, or else the second."""
    usual = usual_event(categories)
    return categories[1] if usual is None else usual


def position(label: Label, categories: Sequence[Label], role: str) -> int:
    """Where a category stands. `7` and `"7"` both find type 7."""
    label = label_meant(label, categories)
    for code, category in enumerate(categories):
        if str(label) == str(category) or (np.isscalar(label) and label == category):
            return code
    raise CoursekitError(
        f"The {role} {listing([label])} is not one of the outcome's categories, which are "
        f"{listing(categories)}."
    )


def _check_count(column: pd.Series, labels: list[Label], cases: float, declared: bool) -> None:
    name, count = column.name, len(labels)
    if count == 1:
        raise CoursekitError(
            f"The outcome {name!r} is {listing(labels)} in every row used. "
            "A model needs rows from at least two categories."
        )
    if is_number(column) and np.isinf(column).any():
        raise CoursekitError(f"The outcome {name!r} holds an infinite value. Correct that row.")
    looks = (
        f"The outcome {name!r} takes {count:,} different values in {cases:,.0f} rows, so it looks "
        "like an ID or a measurement. Choose a categorical column, or group it with pd.cut."
    )
    if count > MOST_CATEGORIES:
        raise CoursekitError(f"{looks} The limit is {MOST_CATEGORIES} categories.")
    if count > max(5, 0.6 * cases):
        raise CoursekitError(looks)
    fractional = any(isinstance(label, float) for label in labels)
    if not declared and is_number(column) and count > (10 if fractional else 20):
        raise CoursekitError(f'{looks} If these are categories, use .astype("category").')
