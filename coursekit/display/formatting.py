"""Counts, labels and p-values as text, in summaries, plots and explorers alike."""

import math
from collections.abc import Callable, Mapping

import pandas as pd

from coursekit.maths import number_text
from coursekit.page import Table

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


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
    names = frame.index.to_frame()
    rows = [
        [*map(short, labels), *(text(i, j) for j in range(len(header)))]
        for i, labels in enumerate(names.itertuples(index=False))
    ]
    return Table([*map(str, frame.index.names), *header], rows, labels=names.shape[1])


def p_value_text(p: float, decimals: int = 4, least: float = 1e-300) -> str:
    """A p-value alone. Below 0.001 it gets an exponent, and below `least` only that bound."""
    if p < least:
        return f"<{least:g}"
    return f"{p:.{decimals - 2}e}" if p < 0.001 else number_text(p, decimals)


def p_text(p: float) -> str:
    """The same for a sentence or a figure, such as `p = 9.6 × 10⁻⁴`."""
    if math.isnan(p):
        return "no test"
    digits, _, exponent = p_value_text(p, decimals=3, least=1e-100).partition("e")
    if not exponent:
        return f"p = {digits}"
    power = "10" + str(int(exponent)).translate(RAISED)
    return f"p < {power}" if digits == "<1" else f"p = {digits} × {power}"


def verdict(p: float, hypothesis: str = "the reduced model") -> str:
    return f"{hypothesis} is {'rejected' if p < 0.05 else 'not rejected'} at the 5% level"
