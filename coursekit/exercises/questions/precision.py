"""More decimal places, for the few variants whose answer lies close to a slip or a guess.

A draw that has been handed out cannot be thrown away, so its tolerance has to give instead.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import cast

import numpy as np

from coursekit.exercises.parts.number import Number
from coursekit.exercises.parts.part import Values
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.questions.prompts import as_block
from coursekit.exercises.saved.answers import Array
from coursekit.exercises.saved.as_shown import FIGURE
from coursekit.exercises.saved.draw import Draw

Pose = Callable[[Draw], Problem]

GUESSES = (0, 0.05, 0.5, 1)  # Beside the figures that the question shows.
SAME = 1e-9  # A slip that is closer than this is the right answer.


def sharpened(*names: str) -> Callable[[Pose], Pose]:
    """Tighten the `Number` parts with these `names`, wherever a listed mistake or a guess passes.

    Other variants stay as they are, and an answer that was saved earlier keeps its mark. The parts
    must come before any `Choice`. It returns a decorator, which goes under `@question`:

        @question("Wald's test")
        @sharpened("z", "p_value")
        def wald_test(draw): ...
    """

    def decorate(pose: Pose) -> Pose:
        @wraps(pose)
        def sharp_pose(draw: Draw) -> Problem:
            return _sharpened(pose(draw), names)

        return sharp_pose

    return decorate


def _sharpened(problem: Problem, names: Sequence[str]) -> Problem:
    parts = {part.name: part for part in problem.parts}
    words = str([*map(as_block, problem.shown), *(part.asks for part in problem.parts)])
    guesses = [*GUESSES, *(float(figure.replace("−", "-")) for figure in FIGURE.findall(words))]
    answers: dict[str, object] = {}
    for part in problem.parts[: 1 + max(map(list(parts).index, names))]:
        answers[part.name] = part.worked(part.answer, answers)
    working = list(problem.working)
    for name in names:
        number, right = cast(Number, parts[name]), answers[name]
        parts[name] = tight = _tightened(number, _flat(right), _gap(number, answers, guesses))
        if tight.precision != number.precision:
            working.append(f"To {tight.precision}, `{name}` is {tight.text(right)}.")
    return replace(problem, parts=list(parts.values()), working=working)


def _gap(part: Number, answers: Values, guesses: Sequence[float]) -> float:
    """How near a wrong answer comes to a right one, in the entry where they differ most."""
    right = _flat(answers[part.name])
    slips = [_flat(value) for _, value in part.slips(answers)]
    wrong = np.outer(guesses, np.ones(right.size))
    wrong = np.vstack([wrong, *(slip for slip in slips if slip.size == right.size)])
    gaps = abs(wrong - right).max(axis=1)
    is_wrong = gaps > SAME * (abs(right).max() if part.digits else 1)
    if part.also is not None:
        also = _flat(part.worked(part.also, answers))
        gaps = np.minimum(gaps, abs(wrong - also).max(axis=1))
    return float(gaps[is_wrong].min())


def _tightened(part: Number, right: Array, gap: float) -> Number:
    formerly = {"places": part.places, "digits": part.digits, "within": part.within}
    tolerance = part.tolerance(abs(right).max())
    if part.digits and gap <= 2 * tolerance:
        more = math.ceil(math.log10(2 * tolerance / gap))
        return replace(part, digits=part.digits + more, formerly=formerly)
    # A student rounds a slip, which may bring it half a place nearer.
    if part.digits or gap > tolerance + 0.51 * 10.0**-part.places:
        return part
    # Half of the gap leaves an honest calculation as much room as it can have.
    within = min(float(f"{gap / 2:.1g}"), tolerance)
    places = max(part.places, math.ceil(-math.log10(within / 2) - SAME))
    return replace(part, places=places, within=within, formerly=formerly)


def _flat(value: object) -> Array:
    return np.ravel(np.asarray(value, dtype=float))
