"""The levels of a factor, or the categories of an outcome, and each row's code among them."""

import math
import re
import sys
import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_bool_dtype, is_list_like, is_numeric_dtype

from coursekit.derivations.arrays import Codes
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.limits import MOST_PARAMETERS

Label = Hashable

NUMBER = re.compile(r"((?:^-)?\d+(?:,\d{3})*(?:\.\d+)?)")
ROUNDING = 1e-11  # Numbers that differ by less than this share are one label.


@dataclass(frozen=True)
class Levels:
    labels: list[Label]
    codes: Codes
    unused: list[Label]


def is_number(column: pd.Series) -> bool:
    return is_numeric_dtype(column.dtype) and not is_bool_dtype(column.dtype)


def is_categorical(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def levels_of(column: pd.Series) -> Levels:
    """The labels that occur in a column with no gaps: in its own order, or else sorted."""
    levels = _distinct(column)
    # Past the limit a factor is only counted and refused, so its labels are not worth the time.
    if len(levels.labels) > MOST_PARAMETERS:
        return levels
    if all(isinstance(label, float) for label in levels.labels):
        return _without_rounding_error(levels)
    if is_categorical(column) or not all(isinstance(label, str) for label in levels.labels):
        return levels
    order = sorted(range(len(levels.labels)), key=lambda code: reading_order(levels.labels[code]))
    return Levels([levels.labels[code] for code in order], np.argsort(order)[levels.codes], [])


def _distinct(column: pd.Series) -> Levels:
    values = column.array
    if isinstance(values, pd.Categorical):
        labels = values.categories.tolist()
        occurs = np.bincount(values.codes, minlength=len(labels)) > 0
        used = [label for label, seen in zip(labels, occurs, strict=True) if seen]
        unused = [label for label, seen in zip(labels, occurs, strict=True) if not seen]
        return Levels(_whole(used), (np.cumsum(occurs) - 1)[values.codes], _whole(unused))
    if column.dtype == object and infer_dtype(column) == "mixed" and any(map(is_list_like, column)):
        raise CoursekitError(
            f"Column {column.name!r} holds lists or tuples, but a label is one value. "
            "Use .astype(str), or split it into columns."
        )
    codes, found = pd.factorize(column, sort=True)
    return Levels(_whole(found.tolist()), codes, [])


def _without_rounding_error(levels: Levels) -> Levels:
    """0.3 − 0.2 and 0.2 − 0.1 are one label, 0.1, though as floats they differ."""
    values = cast(list[float], levels.labels)
    size = _size(values)
    meant: dict[float, float] = {}
    previous = math.nan
    for value in sorted(values):
        candidates = [] if _is_exact(value) else [0.0, _short(value), previous]
        meant[value] = next((each for each in candidates if _is_near(value, each, size)), value)
        previous = meant[value]
    codes, labels = pd.factorize(np.array([meant[value] for value in values]))
    return Levels(_whole(labels.tolist()), codes[levels.codes], levels.unused)


def _short(value: float) -> float:
    return float(f"{value:.6g}")


def _is_exact(value: float) -> bool:
    """Whether a number is whole, or as short as one that a person would type."""
    return value.is_integer() or value == _short(value)


def _size(numbers: Sequence[float]) -> float:
    return max((abs(each) for each in numbers if math.isfinite(each)), default=0)


def _is_near(value: float, label: float, size: float) -> bool:
    """Whether only rounding parts them. Near 0, that is judged by the `size` of the labels."""
    if label == 0:
        return abs(value) < ROUNDING * size
    return math.isclose(value, label, rel_tol=ROUNDING)


def reading_order(label: Label) -> tuple[list[str | float], int]:
    """A key that sorts as a person would: blind to case and accents, with 2 before 10."""
    letters = unicodedata.normalize("NFKD", str(label).strip().casefold())
    text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    pieces = NUMBER.split(text.lstrip("<≤>≥= "))  # text and numbers, by turns
    key = [float(piece.replace(",", "")) if i % 2 else piece for i, piece in enumerate(pieces)]
    if text.startswith((">", "≥")) and len(key) > 1:  # ">5" comes after "5" and "5 or so"
        key[2] = chr(sys.maxunicode)
    return key, not text.startswith(("<", "≤"))


def codes_among(column: pd.Series, labels: Sequence[Label]) -> Codes:
    """Each row's position in `labels`, for a column with no gaps. A new label is refused."""
    return recode(levels_of(column), labels, f"Column {column.name!r}")


def recode(found: Levels, labels: Sequence[Label], subject: str) -> Codes:
    position = {label: code for code, label in enumerate(labels)}
    meant = found.labels
    if len(meant) <= MOST_PARAMETERS:
        meant = [label if label in position else label_meant(label, labels) for label in meant]
    new = [label for label in meant if label not in position]
    if new:
        raise CoursekitError(
            f"{subject} holds {listing(new)}, but its known levels are "
            f"{listing(labels)}. Correct the value, or leave those rows out."
        )
    return np.array([position[label] for label in meant], dtype=np.intp)[found.codes]


def label_meant(value: Label, labels: Sequence[Label]) -> Label:
    """The label from which only rounding parts a value, or else the value itself."""
    if not isinstance(value, float) or value in labels or _is_exact(value):
        return value
    numbers = [label for label in labels if isinstance(label, int | float)]
    size = _size(numbers)
    return next((label for label in numbers if _is_near(value, label, size)), value)


def lookalikes(labels: Sequence[Label]) -> list[Label]:
    """The first labels that differ only in case or spacing, if there are any."""
    seen: dict[str, Label] = {}
    for label in labels:
        plain = "".join(str(label).casefold().split())
        if plain in seen:
            return [seen[plain], label]
        seen[plain] = label
    return []


def check_text(column: pd.Series, labels: Sequence[Label]) -> None:
    """Refuse text that is probably a slip: one label typed two ways, or numbers with a stray."""
    if is_categorical(column) or is_numeric_dtype(column.dtype):
        return
    as_meant = f'If they are meant as they stand, use data[{column.name!r}].astype("category").'
    twins = lookalikes(labels)
    if twins:
        raise CoursekitError(
            f"In column {column.name!r}, {listing(twins)} differ only in case or spacing. "
            f"Spell them one way. {as_meant}"
        )
    numbers = pd.to_numeric(pd.Series(map(str, labels)), errors="coerce").notna().to_numpy()
    if 0.5 < numbers.mean() < 1:
        stray = labels[int(numbers.argmin())]
        row = listing([column.isin([stray]).idxmax()])
        raise CoursekitError(
            f"Column {column.name!r} holds numbers, but the row labelled {row} holds {stray!r}. "
            "Correct such cells, or read the file with ck.data.read, which knows the usual "
            f"missing marks. {as_meant}"
        )
    if numbers.all() and len(labels) > 20:
        raise CoursekitError(
            f"Column {column.name!r} holds numbers stored as text. Use pd.to_numeric. {as_meant}"
        )


def _whole(labels: list[Label]) -> list[Label]:
    """A gap makes pandas store codes as floats; they should still read 3, not 3.0."""
    whole: list[Label] = [int(v) for v in labels if isinstance(v, float) and v.is_integer()]
    return whole if len(whole) == len(labels) else labels
