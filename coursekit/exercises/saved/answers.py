"""An answer as plain JSON: how a student's value is saved, and how it is read back."""

import math
from collections.abc import Mapping, Sequence, ValuesView
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Json: TypeAlias = "bool | int | float | str | Sequence[Json] | Mapping[str, Json] | None"
Array: TypeAlias = NDArray[np.float64]

MOST_VALUES = 2000
MOST_LETTERS = 300
MOST_SHOWN = 10  # Entries of a list, in a report.


class Unusable(Exception):
    """An answer that cannot be compared with the right one. The message is for the student."""

    def __init__(self, advice: str, unclear: bool = True) -> None:
        super().__init__(advice)
        self.unclear = unclear  # Whether a person might yet find a right answer in it.


def as_saved(value: object) -> Json:
    """Any value as JSON. A blank is null, and labels are kept beside their values."""
    try:
        return _plain(value, room=MOST_VALUES)
    except Unusable as problem:
        return {"unusable": str(problem)}
    except (OverflowError, RecursionError):
        return {"unusable": "That is too large to be the answer."}


def as_given(value: Json) -> object:
    """A given value as the student receives it: a fresh copy, with numbers in an array."""
    if not isinstance(value, list):
        return value
    array = np.array(value)
    return array if array.dtype.kind in "biuf" else array.tolist()


def as_array(saved: Json) -> Array:
    """The numbers in a saved answer, in the order that it has them."""
    try:
        return _stacked(unlabelled(saved))
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise Unusable("That is not a number, or a list of numbers.") from None


def are_close(given: Array, wanted: Array, relative: float, absolute: float) -> NDArray[np.bool_]:
    """As np.isclose, which took most of the time of marking."""
    with np.errstate(all="ignore"):
        is_near = abs(given - wanted) <= absolute + relative * abs(wanted)
    return np.asarray((is_near & np.isfinite(wanted)) | (given == wanted))


def unlabelled(saved: Json) -> Json:
    """A saved answer as nested lists."""
    match saved:
        case None:
            raise Unusable("Some of it is still blank.", unclear=False)
        case str():
            return saved.replace("−", "-")
        case list():
            return [unlabelled(entry) for entry in saved]
        case {"labels": list(names), "values": list(values)} if len(names) == len(values):
            return unlabelled(values)
        case dict():
            raise Unusable(str(saved.get("unusable", "That cannot be read as an answer.")))
    return saved


def one_word(saved: Json) -> str:
    """A single word or number, however it was wrapped."""
    value = unlabelled(saved)
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return "" if isinstance(value, list) else str(value)


def is_numbered(labels: Sequence[object]) -> bool:
    """Whether labels are only the 0, 1, 2, … that pandas gives to whatever has none."""
    return list(map(label_text, labels)) == list(map(str, range(len(labels))))


def shape_text(shape: Sequence[int]) -> str:
    """An array's shape in words."""
    if len(shape) > 1:
        return f"a {' × '.join(map(str, shape))} table"
    return f"{shape[0]} numbers" if shape and shape[0] != 1 else "one number"


def label_text(label: object) -> str:
    """One spelling for a label: 2, 2.0 and " 2" are the same category."""
    return str(label).strip().casefold().removesuffix(".0")


def in_brief(saved: Json, depth: int = 3) -> str:
    """A saved answer in a few characters, with any labels that it came with."""
    match saved:
        case None:
            return ""
        case float():
            return f"{saved:.6g}"
        case {"results": _}:
            return "a function"
        case {"labels": list(names), "values": list(values)} if depth and has_labels(saved):
            pairs = zip(names[:MOST_SHOWN], values, strict=False)
            shown = [f"{str(name)[:40]}: {in_brief(value, depth - 1)}" for name, value in pairs]
            return "{" + _cut_short(shown, len(values)) + "}"
        case dict():
            return in_brief(saved.get("values", saved.get("typed")), depth)
        case list():
            shown = [in_brief(entry, depth - 1) for entry in saved[:MOST_SHOWN]] if depth else []
            return "[" + _cut_short(shown, len(saved)) + "]"
    return str(saved)[:MOST_LETTERS]


def has_labels(saved: Json) -> bool:
    """Whether a saved answer says which of its entries is which."""
    names = saved.get("labels") if isinstance(saved, dict) else None
    return isinstance(names, list) and len(names) > 1 and not is_numbered(names)


def _cut_short(shown: list[str], count: int) -> str:
    return ", ".join(shown + ["…"] * (len(shown) < count))


def _stacked(values: Json) -> Array:
    """Nested lists as an array. A number may come wrapped in a list of one, at any depth."""
    entries = [_stacked(entry) for entry in values] if isinstance(values, list) else values
    return np.array(entries, dtype=float).squeeze()


def _plain(value: object, room: int) -> Json:
    if isinstance(value, np.ndarray | np.generic | pd.Index | pd.api.extensions.ExtensionArray):
        value = value.tolist()
    if isinstance(value, tuple | range | ValuesView):
        value = list(islice(value, room + 1))
    if value is None or value is ...:
        return None
    if isinstance(value, str):
        return value[:MOST_LETTERS] if value.strip() else None
    if value is pd.NA:
        return "nan"
    if isinstance(value, Real | Decimal):
        return _number(float(value))
    if callable(value):
        raise Unusable("That is a function, not its result. Are the brackets after it missing?")
    if not isinstance(value, pd.DataFrame | pd.Series | Mapping | list):
        raise Unusable(f"That is a Python {type(value).__name__}, not the value that is asked for.")
    if len(value) > room:
        raise Unusable("That holds far more numbers than the question asks for.")
    room //= max(len(value), 1)
    if isinstance(value, list):
        return [_plain(entry, room) for entry in value]
    pairs = list(value.iterrows() if isinstance(value, pd.DataFrame) else value.items())
    return {
        "labels": [label_text(label)[:MOST_LETTERS] for label, _ in pairs],
        "values": [_plain(entry, room) for _, entry in pairs],
    }


def _number(value: float) -> Json:
    if not math.isfinite(value):
        return str(value)  # JSON has no NaN or infinity.
    # Eight figures are the same on every platform. JupyterLab would save 2.0 as 2 anyway.
    rounded = float(f"{value:.8g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded
