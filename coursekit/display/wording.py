"""Numbers and phrases that summaries and plots share."""

import math
from collections.abc import Callable, Mapping

import pandas as pd

from coursekit.page import Table


def cell(value: float, missing: str = "none") -> str:
    """A number to four decimals."""
    return missing if math.isnan(value) else f"{value:z.4f}".replace("inf", "∞")


def counted(count: float, thing: str) -> str:
    return f"{round(count, 4):,.12g} {thing}{'s' * bool(count != 1)}"


def short(value: object) -> str:
    """A label as it is, and a measurement to about four figures."""
    if not isinstance(value, float):
        return str(value)
    return f"{round(value, 12):z.4g}" if abs(value) < 1000 else f"{value:.1f}".removesuffix(".0")


def held_text(held: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {short(value)}" for name, value in held.items())


def percent(level: float) -> str:
    return f"{100 * level:.6g}%"


def grid(frame: pd.DataFrame, header: list[str], text: Callable[[int, int], str]) -> Table:
    """A table with the frame's row labels, and `text(row, column)` in its cells."""
    rows = [
        [short(label), *(text(i, j) for j in range(len(header)))]
        for i, label in enumerate(frame.index)
    ]
    return Table([str(frame.index.name), *header], rows)


def p_text(p: float) -> str:
    if math.isnan(p):
        return "no test"
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
