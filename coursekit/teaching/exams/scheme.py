"""What a marker needs to know about each part: its answer, what to accept, and the likely slips."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from coursekit.exercises.parts.choice import Choice
from coursekit.exercises.parts.part import Number, Part
from coursekit.exercises.questions.number_text import listed
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.saved.answers import Array
from coursekit.teaching.exams.tables import Bracketed, NormalArea, bracket, inputs, tolerance


@dataclass(frozen=True)
class Slip:
    title: str
    value: str
    then: list[str]  # What the later parts come to, which earns their marks.


@dataclass(frozen=True)
class Entry:
    """One part's row in the scheme."""

    answer: str
    accept: list[str]
    follows: list[str]  # The letters of the parts that it is followed through from.
    slips: list[Slip]


def letter(index: int) -> str:
    """A part's name on the paper."""
    return f"({ascii_lowercase[index % 26] * (1 + index // 26)})"


def entries(problem: Problem) -> Iterator[Entry]:
    letters = {part.name: letter(index) for index, part in enumerate(problem.parts)}
    for part in problem.parts:
        right = problem.answers[part.name]
        slips = [
            Slip(mistake.title, written(part, value), _carried(problem, part, value, letters))
            for mistake, value in part.slips(problem.answers)
            if _can_be_told(part, value, right)
        ]
        follows = [letters[name] for name in inputs(part)]
        yield Entry(written(part, right), list(_accepted(problem, part)), follows, slips)


def written(part: Part, value: object) -> str:
    """A value as a candidate is asked to write it."""
    if isinstance(part, Choice):
        return str(value).upper()
    if not isinstance(part, Number):
        return str(value)
    rows = np.atleast_2d(np.asarray(value, dtype=float))
    return "; ".join(", ".join(_figure(part, each) for each in row.ravel()) for row in rows)


def accepted_range(part: Number, right: float, drift: float = 0) -> tuple[str, str]:
    """The least and the greatest answer that earn the marks, to the precision asked for."""
    places = _places(part, right)
    if slack := tolerance(part, right):
        places = max(places, math.ceil(-math.log10(slack) - 1e-9))
    slack = max(slack, drift + 0.5 * 10.0**-places) if drift else slack
    low = math.ceil(round((right - slack) * 10**places, 6)) / 10**places
    high = math.floor(round((right + slack) * 10**places, 6)) / 10**places
    return listed(low, places), listed(high, places)


def _accepted(problem: Problem, part: Part) -> Iterator[str]:
    right = problem.answers[part.name]
    if isinstance(part, Choice):
        yield str(part.answer).removesuffix(".")
    if isinstance(part, Bracketed):
        exact = ", ".join(f"{p:.2g}" for p in _values(right))
        yield f"Or a narrower range, or a single value, that agrees with p = {exact}"
        return
    if ranges := _ranges(part, right):
        yield f"Accept {ranges}{', to allow for the table' * isinstance(part, NormalArea)}"
        if (wider := _ranges(part, right, _drift(problem, part))) != ranges:
            yield f"If worked from rounded answers, {wider}"
    if part.also is not None:
        also = part.worked(part.also, problem.answers)
        other = _ranges(part, also) or written(part, also)
        if other != (ranges or written(part, right)):
            yield f"Also {other}"


def _ranges(part: Part, value: object, drift: Array | float = 0) -> str:
    if not isinstance(part, Number) or not (part.places or part.digits or part.within):
        return ""
    ends = (
        accepted_range(part, x, by) if np.isfinite(x) else [_figure(part, x)]
        for x, by in zip(*np.broadcast_arrays(_values(value), drift), strict=True)
    )
    return "; ".join(" to ".join(each) for each in ends)


def _drift(problem: Problem, part: Part) -> Array:
    """How far an answer can move when the earlier ones are rounded as the paper asks."""
    right = _values(problem.answers[part.name])
    drift = np.zeros_like(right)
    for earlier in problem.parts:
        if earlier.name in inputs(part) and isinstance(earlier, Number) and earlier.places:
            exact = np.asarray(problem.answers[earlier.name], dtype=float)
            for index, value in np.ndenumerate(exact):
                nudged = exact.copy()
                nudged[index] += 0.5 * 10.0 ** -_places(earlier, value)
                with suppress(ArithmeticError, LookupError, ValueError):
                    moved = part.worked(part.answer, problem.answers | {earlier.name: nudged[()]})
                    drift += np.nan_to_num(abs(_values(moved) - right), posinf=0)
    return drift


def _values(value: object) -> Array:
    return np.ravel(np.asarray(value, dtype=float))


def _carried(problem: Problem, part: Part, slip: object, letters: Mapping[str, str]) -> list[str]:
    """The later answers that change, for a candidate who makes this slip and no other."""
    if np.shape(np.asarray(slip)) != np.shape(np.asarray(problem.answers[part.name])):
        return []
    own, changed = problem.answers | {part.name: _rounded(part, slip)}, []
    names = list(letters)
    for later in problem.parts[names.index(part.name) + 1 :]:
        try:
            value = own[later.name] = later.worked(later.answer, own)
        except (ArithmeticError, LookupError, ValueError):
            break
        if not _is_finite(later, value):
            break
        if _can_be_told(later, value, problem.answers[later.name]):
            changed.append(f"{letters[later.name]}\N{NO-BREAK SPACE}{written(later, value)}")
    return changed


def _can_be_told(part: Part, value: object, right: object) -> bool:
    """Whether a wrong value would be written, and would look wrong."""
    differs = not part.agrees(value, right) and written(part, value) != written(part, right)
    return differs and _is_finite(part, value)


def _is_finite(part: Part, value: object) -> bool:
    return not isinstance(part, Number) or bool(np.isfinite(_values(value)).all())


def _rounded(part: Part, value: object) -> object:
    if not isinstance(part, Number) or isinstance(part, Bracketed):
        return value
    round_each = np.vectorize(lambda x: round(x, _places(part, x)), otypes=[float])
    return round_each(value)[()]


def _places(part: Number, value: float) -> int:
    if part.digits and value and math.isfinite(value):
        return max(0, part.digits - 1 - math.floor(math.log10(abs(value))))
    # A slip can make a fraction of a count.
    return part.places or (0 if float(value).is_integer() else 2)


def _figure(part: Number, value: float) -> str:
    if isinstance(part, Bracketed) and 0 <= value <= 1:
        return "{:g} < p < {:g}".format(*bracket(value))
    return listed(value, _places(part, value)).replace("inf", "∞")
