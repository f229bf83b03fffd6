"""What a marker needs to know about each part: its answer, what to accept, and the likely slips."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from coursekit.exercises.parts.part import Part
from coursekit.exercises.questions.problems import Problem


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
            Slip(mistake.title, part.text(value), _carried(problem, part, value, letters))
            for mistake, value in part.slips(problem.answers)
            if _can_be_told(part, value, right)
        ]
        follows = [letters[name] for name in part.inputs]
        yield Entry(part.text(right), _accepted(problem, part), follows, slips)


def _accepted(problem: Problem, part: Part) -> list[str]:
    right = problem.answers[part.name]
    lines = part.accepted(right, _drift(problem, part))
    if part.also is not None:
        also = part.worked(part.also, problem.answers)
        other = part.ranges(also) or part.text(also)
        if other != (part.ranges(right) or part.text(right)):
            lines.append(f"Also {other}")
    return lines


def _drift(problem: Problem, part: Part) -> list[float]:
    """How far an answer can move when the earlier ones are rounded as the paper asks."""
    right = problem.answers[part.name]
    if not part.ranges(right):
        return []
    exact = np.array(part.entries(right))
    drift = np.zeros_like(exact)
    for earlier in (each for each in problem.parts if each.name in part.inputs):
        for nudged in earlier.roundings(problem.answers[earlier.name]):
            with suppress(ArithmeticError, LookupError, ValueError):
                moved = part.worked(part.answer, problem.answers | {earlier.name: nudged})
                drift += np.nan_to_num(abs(part.entries(moved) - exact), posinf=0)
    return list(drift)


def _carried(problem: Problem, part: Part, slip: object, letters: Mapping[str, str]) -> list[str]:
    """The later answers that change, for a candidate who makes this slip and no other."""
    is_same_shape = np.shape(np.asarray(slip)) == np.shape(np.asarray(problem.answers[part.name]))
    if part.impossibility(slip) or not is_same_shape:
        return []
    own, changed = problem.answers | {part.name: part.rounded(slip)}, []
    names = list(letters)
    for later in problem.parts[names.index(part.name) + 1 :]:
        try:
            value = own[later.name] = later.worked(later.answer, own)
        except (ArithmeticError, LookupError, ValueError):
            break
        if later.impossibility(value) or not later.is_finite(value):
            break
        if _can_be_told(later, value, problem.answers[later.name]):
            changed.append(f"{letters[later.name]}\N{NO-BREAK SPACE}{later.text(value)}")
    return changed


def _can_be_told(part: Part, value: object, right: object) -> bool:
    """Whether a wrong value would be written, and would look wrong."""
    differs = not part.agrees(value, right) and part.text(value) != part.text(right)
    return differs and part.is_finite(value)
