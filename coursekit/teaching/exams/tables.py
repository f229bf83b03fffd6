"""The statistical tables that come with a paper, and what can be read from them.

A normal table gives an area to within the rounding of z. A χ² table gives no area at all, only
the two levels that a p-value lies between, so that is what a paper asks for.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import chdtri, ndtr, ndtri

from coursekit.exercises.parts.number import Number
from coursekit.exercises.parts.part import Part, Table
from coursekit.exercises.questions.problems import Problem

Tails: TypeAlias = Literal["normal", "χ²", "either"]

LEVELS = (0.9, 0.75, 0.5, 0.25, 0.1, 0.05, 0.025, 0.01, 0.005, 0.001, 0.0001)
ROWS, MOST_DF = 30, 120  # The χ² table grows by so many rows, up to so many in all.

P_VALUE = re.compile(r"\bp[- ]values?\b", re.IGNORECASE)
P_NAME = re.compile(r"p_?values?")
Z_TEST = re.compile(r"\b(?:Wald|(?:one|two)-(?:sided|tailed)|z)\b")
NORMAL = re.compile(r"\bprobit\b|\bnormal (?:distribution|table|curve)|standard normal|Φ")
TESTING = re.compile(r"\b(?:critical|significan\w+|reject)\b|% level", re.IGNORECASE)
INTERVAL = re.compile(r"\b(?:Wald|confidence) interval|% interval")
STATED_DF = re.compile(r"(\d+) (?:df\b|degrees of freedom)|\bdf = (\d+)")


@dataclass(kw_only=True)
class Bracketed(Number):
    """A p-value, to be placed between two of the table's levels."""

    is_normal: bool = False

    def figure(self, value: float) -> str:
        return (
            "{:g} < p < {:g}".format(*bracket(value)) if 0 <= value <= 1 else super().figure(value)
        )

    def ranges(self, right: object, drift: Sequence[float] = ()) -> str:
        return ""

    def accepted(self, right: object, drift: Sequence[float]) -> list[str]:
        exact = ", ".join(f"{p:.2g}" for p in self.entries(right))
        return [f"Or a narrower range, or a single value, that agrees with p = {exact}"]

    def rounded(self, value: object) -> object:
        return value


@dataclass(kw_only=True)
class NormalArea(Number):
    """A probability that is read from the normal table."""

    def accepted(self, right: object, drift: Sequence[float]) -> list[str]:
        first, *rest = super().accepted(right, drift)
        return [f"{first}, to allow for the table", *rest]


@dataclass(frozen=True)
class PrintedTable:
    title: str
    note: str
    rows: list[list[str]]  # The first is the header.


def bracket(p: float) -> tuple[float, float]:
    """The levels on either side of a p-value."""
    low = max((level for level in LEVELS if level < p), default=0)
    return low, min((level for level in LEVELS if level >= p), default=1)


def for_tables(problem: Problem, tails: Tails) -> Problem:
    """A problem that needs z or χ², with each such part as tables allow it to be answered."""
    parts = [_tabled(part, problem.answers[part.name], tails) for part in problem.parts]
    return replace(problem, parts=parts)


def is_readable(problem: Problem) -> bool:
    """Whether the χ² table settles each p-value, however its statistic was rounded."""
    p_values = [problem.answers[part.name] for part in problem.parts if isinstance(part, Bracketed)]
    clear = all(bracket(0.97 * p) == bracket(1.03 * p) for each in p_values for p in _each(each))
    return clear and (not _needs_chi_squared(problem) or _most_df(problem) <= MOST_DF)


def is_served(problem: Problem, tails: Tails) -> bool:
    """Whether it is clear what a problem needs z or χ² for, and tables are enough for that."""
    parts = for_tables(problem, tails).parts
    ranges = {part.name for part in parts if isinstance(part, Bracketed)}
    in_boxes = (
        part for part in parts if part.ranges(problem.answers[part.name]) or part.is_count()
    )
    if any(ranges.intersection(part.inputs) for part in in_boxes):
        return False  # No number can be worked out from a range.
    uses = (_needs_critical_values(part) or INTERVAL.search(part.asks) for part in parts)
    return any(isinstance(part, NormalArea) for part in parts) or any(uses)


def tables_for(problems: Sequence[Problem]) -> Iterator[PrintedTable]:
    """The tables that these problems need."""
    parts = [part for problem in problems for part in problem.parts]
    tests = list(filter(_needs_chi_squared, problems))
    if tests or any(INTERVAL.search(part.asks) for part in parts):
        yield _normal_points()
    if tests:
        yield from map(_chi_squared, range(1, max(map(_most_df, tests)) + 1, ROWS))
    if any(isinstance(p, NormalArea) or (isinstance(p, Bracketed) and p.is_normal) for p in parts):
        yield _normal_areas()


def _tabled(part: Part, right: object, tails: Tails) -> Part:
    if not part.could_be_area(right):
        return part
    settings = {each.name: getattr(part, each.name) for each in fields(Number) if each.init}
    table = part.table or _table_by_wording(part, tails)
    if table is None:
        return part
    is_p_value = _is_p_value(part)
    if table == "chi2" or (is_p_value and settings["digits"]):
        return Bracketed(**settings, is_normal=table == "normal")
    density = 1 / np.sqrt(2 * np.pi)
    if is_p_value:
        density *= max(np.exp(-(ndtri(p / 2) ** 2) / 2) for p in _each(right))
    # Two areas, each at a z rounded to 2 decimals and itself rounded to 4; then their sum rounded.
    error = 2 * (0.005 * density + 0.00005) + 0.5 * 10.0 ** -settings["places"]
    within = max(error, *(part.tolerance(p) for p in _each(right)))
    return replace(NormalArea(**settings), within=float(within), digits=None)


def _table_by_wording(part: Part, tails: Tails) -> Table | None:
    """For a part that declares none. Stored exams rest on these rules, so they may not change."""
    if not _is_p_value(part):
        return "normal" if NORMAL.search(part.asks) else None
    sounds_normal = bool(Z_TEST.search(part.asks)) and "χ" not in part.asks
    is_normal = sounds_normal if tails == "either" else tails == "normal"
    return "normal" if is_normal else "chi2"


def _is_p_value(part: Part) -> bool:
    return bool(P_VALUE.search(part.asks) or P_NAME.fullmatch(part.name))


def _needs_critical_values(part: Part) -> bool:
    is_declared = part.table is not None and not isinstance(part, NormalArea)
    return is_declared or isinstance(part, Bracketed) or bool(TESTING.search(part.asks))


def _needs_chi_squared(problem: Problem) -> bool:
    return any(map(_needs_critical_values, problem.parts))


def _most_df(problem: Problem) -> int:
    """The most degrees of freedom that a problem states or asks for."""
    asked = (problem.answers[part.name] for part in problem.parts if _asks_for_df(part))
    words = [*problem.prompt.shown, *(part.asks for part in problem.parts)]
    stated = (int(before or after) for before, after in STATED_DF.findall(str(words)))
    return int(max([1, *stated, *(df for each in asked for df in _each(each))]))


def _asks_for_df(part: Part) -> bool:
    return part.is_count() and (part.name == "df" or "degrees of freedom" in part.asks)


def _each(values: object) -> list[float]:
    return list(np.ravel(np.asarray(values, dtype=float)))


@cache
def _normal_points() -> PrintedTable:
    levels = [0.2, 0.1, 0.05, 0.02, 0.01, 0.001]
    return PrintedTable(
        "Critical values of z",
        "A standard normal variable lies beyond ±z with the probability in the top row.",
        [
            ["Two-sided level", *(f"{level:g}" for level in levels)],
            ["z", *(f"{ndtri(1 - level / 2):.3f}" for level in levels)],
        ],
    )


@cache
def _chi_squared(first: int) -> PrintedTable:
    rows = (
        [str(df), *(f"{chdtri(df, level):.2f}" for level in LEVELS)]
        for df in range(first, first + ROWS)
    )
    return PrintedTable(
        "Critical values of χ²",
        "A χ² variable exceeds each value with the probability in the top row.",
        [["df", *(f"{level:g}" for level in LEVELS)], *rows],
    )


@cache
def _normal_areas() -> PrintedTable:
    rows = (
        [f"{tenths / 10:.1f}", *(f"{ndtr(tenths / 10 + last / 100):.4f}" for last in range(10))]
        for tenths in range(40)
    )
    return PrintedTable(
        "The standard normal distribution, Φ(z) = P(Z ≤ z)",
        "Round z to 2 decimals. Φ(−z) = 1 − Φ(z), and from z = 4 on, Φ(z) is 1.0000.",
        [["z", *(f"0.0{last}" for last in range(10))], *rows],
    )
