"""Open a Stata or SPSS file, whose codes may have labels."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coursekit.data.cells import Cell, as_cell
from coursekit.data.optional import needing
from coursekit.errors import CoursekitError

SUFFIXES = (".dta", ".sav", ".zsav")
# A date's format, the day from which it is counted, and how many counts make a second.
CALENDARS = [
    (r"[AEJS]?DATE|YMDHMS", "1582-10-14", 1),
    (r"%-?t[cC]", "1960-01-01", 1000),
    (r"%-?t?d", "1960-01-01", 1 / 86400),
]


@dataclass(frozen=True)
class ValueLabels:
    """One variable's labels by code, and whether the file declares it ordinal."""

    by_code: dict[Cell, str] = field(default_factory=dict)
    is_ordinal: bool = False


def read_labelled(path: Path, encoding: str | None) -> tuple[pd.DataFrame, dict[str, ValueLabels]]:
    """The cells, indexed by case from 1, and the labels of each variable that has any."""
    with needing("pyreadstat"):
        from pyreadstat import PyreadstatError, ReadstatError, read_dta, read_sav

    reader = read_dta if path.suffix.lower() == ".dta" else read_sav
    try:
        table, about = _with_any_dates(partial(reader, path, encoding=encoding))
    except (ReadstatError, PyreadstatError, UnicodeError, OverflowError) as error:
        raise CoursekitError(f"It is not a Stata or SPSS file, or is damaged: {error}") from None
    cells = table.astype(object).map(as_cell).astype(object).mask(table.isna(), "")
    labels = {
        name: ValueLabels(by_code, about.variable_measure.get(name) == "ordinal")
        for name, by_code in about.variable_value_labels.items()
    }
    return cells.set_axis(cells.index + 1), labels


def _with_any_dates(load: Callable[..., Any]) -> tuple[pd.DataFrame, Any]:
    """Python's dates end at the year 9999, but numpy's go on."""
    try:
        table, about = load()
    except OverflowError:
        table, about = load(disable_datetime_conversion=True)
        dates = {}
        for name, written_as in about.original_variable_types.items():
            for pattern, origin, per_second in CALENDARS:
                if re.match(pattern, written_as or ""):
                    dates[name] = _as_dates(table[name] / per_second, origin)
        others = [name for name in table if name not in dates]
        converted = dict(load(usecols=others)[0]) if others else {}
        table = pd.DataFrame(converted | dates)[table.columns]
    return table, about


def _as_dates(seconds: pd.Series, origin: str) -> pd.Series:
    since = seconds.dropna().round()
    moments = np.datetime64(origin) + since.to_numpy().astype("timedelta64[s]")
    has_times = (since % 86400).any()
    texts = np.datetime_as_string(moments, unit="s" if has_times else "D")
    return pd.Series(texts, since.index).str.replace("T", " ").reindex(seconds.index)
