"""An answer as plain JSON: how a student's value is saved, and how it is read back."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence, ValuesView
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


class Unusable(Exception):
    """An answer that cannot be compared with the right one. The message is for the student."""


def as_saved(value: object) -> Json:
    """Any value as JSON. A blank is null, and labels are kept beside their values."""
    try:
        return _plain(value, room=MOST_VALUES)
    except Unusable as problem:
        return {"unusable": str(problem)}
    except (OverflowError, RecursionError):
        return {"unusable": "That is too large to be the answer."}


def tried(function: object, trials: Sequence[Sequence[Json]]) -> Json:
    """A function as JSON: what it returns on each trial, so that nobody need run it again."""
    if not callable(function):
        return as_saved(function)
    results = [_result(function, trial) for trial in trials]
    return None if all(result is None for result in results) else {"results": results}


def as_given(value: Json) -> object:
    """A given value as the student receives it: a fresh copy, with numbers in an array."""
    if not isinstance(value, list):
        return value
    array = np.array(value)
    return array if array.dtype.kind in "biuf" else array.tolist()


def as_array(saved: Json, labels: Sequence[object] = (), columns: Sequence[object] = ()) -> Array:
    """The numbers in a saved answer, put in the order of the labels if it carries them."""
    try:
        return _stacked(unlabelled(saved, labels, columns))
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise Unusable("That is not a number, or a list of numbers.") from None


def unlabelled(saved: Json, labels: Sequence[object] = (), columns: Sequence[object] = ()) -> Json:
    """A saved answer as nested lists."""
    if saved is None:
        raise Unusable("Some of it is still blank.")
    if isinstance(saved, list):
        return [unlabelled(entry, columns or labels) for entry in saved]
    if not isinstance(saved, dict):
        return saved.replace("−", "-") if isinstance(saved, str) else saved
    names, values = saved.get("labels"), saved.get("values")
    if not (isinstance(names, list) and isinstance(values, list) and len(names) == len(values)):
        raise Unusable(str(saved.get("unusable", "That cannot be read as an answer.")))
    wanted = [label_text(label) for label in labels]
    if len(names) == len(wanted) and all(label in names for label in wanted):
        values = [values[names.index(label)] for label in wanted]
    return unlabelled(values, labels, columns)


def label_text(label: object) -> str:
    """One spelling for a label: 2, 2.0 and " 2" are the same category."""
    return str(label).strip().casefold().removesuffix(".0")


def in_brief(saved: Json, depth: int = 3) -> str:
    """A saved answer in a few characters, for a report."""
    if isinstance(saved, dict):
        inside = saved.get("values", saved.get("typed"))
        return "a function" if "results" in saved else in_brief(inside, depth)
    if isinstance(saved, list):
        shown = [in_brief(entry, depth - 1) for entry in saved[:10]] if depth else []
        return f"[{', '.join(shown + ['…'] * (len(shown) < len(saved)))}]"
    return "" if saved is None else f"{saved:.6g}" if isinstance(saved, float) else str(saved)[:80]


def _stacked(values: Json) -> Array:
    """Nested lists as an array. A number may come wrapped in a list of one, at any depth."""
    entries = [_stacked(entry) for entry in values] if isinstance(values, list) else values
    return np.array(entries, dtype=float).squeeze()


def _result(function: Callable[..., object], trial: Sequence[Json]) -> Json:
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*map(as_given, trial))
    except (Exception, SystemExit) as error:
        return {"unusable": f"It raised {type(error).__name__}: {error}"[:MOST_LETTERS]}
    if result is None:
        return {"unusable": "It returned nothing. Is a `return` missing?"}
    return as_saved(result)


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
