"""What a quiz accepts for a part, and what it says of each wrong answer that it can foresee."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from coursekit.exercises.feedback import blocks_html
from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts.part import LETTERS, NOT_IT, Field, Part
from coursekit.exercises.questions.problems import Problem

ENDINGS = {1: "st", 2: "nd", 3: "rd"}


class Range(NamedTuple):
    """The numbers within `tolerance` of `value`."""

    value: float
    tolerance: float
    feedback: str = ""  # HTML

    def overlaps(self, other: "Range") -> bool:
        return abs(self.value - other.value) <= self.tolerance + other.tolerance

    def times(self, factor: float) -> "Range":
        return Range(self.value * factor, self.tolerance * factor, self.feedback)


@dataclass(frozen=True)
class Box:
    """One number to type."""

    label: str  # Empty if it is its part's only one.
    places: int  # The decimals that its answer is to have.
    right: list[Range]  # The exact answer comes first.
    slips: list[Range]
    missed: frozenset[str]  # The titles of the part's named mistakes that leave this one right.
    power: int = 0  # The student is to multiply their answer by 10 to this power.

    def within_places(self, most: int) -> "Box":
        """The box for a platform that would take a very small number for 0."""
        if self.places <= most:
            return self
        power = 3 * math.ceil((self.places - most) / 3)  # In thousands, which tells less of it.
        right = [each.times(10.0**power) for each in self.right]
        slips = [each.times(10.0**power) for each in self.slips]
        return replace(self, right=right, slips=slips, power=power)

    @property
    def scaling(self) -> str:
        """What to tell the student, as HTML, if the answer is to be scaled."""
        return f"Give it multiplied by 10<sup>{self.power}</sup>." if self.power else ""


class Option(NamedTuple):
    html: str
    is_right: bool
    feedback: str  # HTML


def boxes_of(problem: Problem, part: Part, field: Field) -> list[Box]:
    """A box for each number in the answer, row by row."""
    right = problem.answers[part.name]
    size = len(part.entries(right))
    accepted = [part.entries(each) for each in _right_answers(problem, part)]
    named = _entries_by_mistake(part, list(part.slips(problem.answers)), size)
    usual = _entries_by_mistake(part, _usual_slips(part, right), size)
    boxes = []
    for at, label in enumerate(_labels(field, np.shape(np.asarray(right)))):
        rights = _right_ranges(part, [each[at] for each in accepted if len(each) == size])
        slips = [_slip(part, mistake, entries[at]) for mistake, entries in named]
        others = [_slip(part, mistake, entries[at]) for mistake, entries in usual]
        told = _told_apart(slips, rights) + _told_apart(others, rights + slips)
        missed = frozenset(slip.title for slip, entries in named if _is_among(entries[at], rights))
        boxes.append(Box(label, _places(part, rights[0].value), rights, told, missed))
    return boxes


def options_of(problem: Problem, part: Part, field: Field) -> list[Option]:
    """The options in the order that the worked solution has them."""
    right = problem.answers[part.name]
    chosen = set(part.entries(right))
    if part.also is not None:
        chosen |= set(part.entries(part.worked(part.also, problem.answers)))
    slips = _entries_by_mistake(part, list(part.slips(problem.answers)), size=1)
    options = []
    for at, text in enumerate(field.options):
        feedback = ""
        if at not in chosen:
            value = part.read(LETTERS[at] if field.lettered else text, right)
            mistakes = [mistake for mistake, entries in slips if entries == [at]]
            feedback = _advice(mistakes[0] if len(mistakes) == 1 else part.fault(value, right))
        letter = f"({LETTERS[at]}) " if field.lettered else ""
        options.append(Option(inline_html(letter + text), at in chosen, feedback))
    return options


def inline_html(text: str) -> str:
    """A line of a key's words, as HTML that needs no paragraph of its own."""
    paragraph = blocks_html([" ".join(text.split())])
    return paragraph.partition(">")[2].removesuffix("</p>")


def _right_answers(problem: Problem, part: Part) -> list[object]:
    """The exact answer, any second one, and those from earlier answers rounded as was asked.

    The grader takes the last for following from the student's own. A quiz has to foresee them.
    """
    exact = problem.answers
    answers = [exact[part.name]]
    if part.also is not None:
        answers.append(part.worked(part.also, exact))
    rounded_once, rounded_throughout = dict(exact), dict(exact)
    with suppress(ArithmeticError, LookupError, ValueError):
        for earlier in problem.parts:
            if earlier is part:
                break
            rounded_once[earlier.name] = earlier.rounded(exact[earlier.name])
            carried = earlier.worked(earlier.answer, rounded_throughout)
            rounded_throughout[earlier.name] = earlier.rounded(carried)
        answers.append(part.worked(part.answer, rounded_once))
        answers.append(part.worked(part.answer, rounded_throughout))
    return [each for each in answers if part.is_finite(each)]


def _right_ranges(part: Part, values: Sequence[float]) -> list[Range]:
    ranges: list[Range] = []
    for value in values:
        tolerance = part.tolerance(value)
        # One that is this near another would be accepted already, even once it is rounded.
        if not any(abs(value - each.value) <= tolerance / 10 for each in ranges):
            ranges.append(Range(value, tolerance))
    return ranges


def _usual_slips(part: Part, right: object) -> list[tuple[Mistake, object]]:
    """Those that any number can have: the wrong sign, and a percentage for a share."""
    slips: list[tuple[Mistake, object]] = []
    for factor in (-1, 100):
        value = factor * np.asarray(right)
        fault = part.fault(value, right)
        if isinstance(fault, Mistake):
            slips.append((fault, value))
    return slips


def _entries_by_mistake(
    part: Part, slips: Sequence[tuple[Mistake, object]], size: int
) -> list[tuple[Mistake, list[float]]]:
    """Only the slips that would fill the boxes."""
    finite = [(mistake, part.entries(value)) for mistake, value in slips if part.is_finite(value)]
    return [(mistake, entries) for mistake, entries in finite if len(entries) == size]


def _slip(part: Part, mistake: Mistake, value: float) -> Range:
    """A mistake is named only for a number that is very near to where it leads."""
    tolerance = min(part.tolerance(value), 2 * 10.0 ** -_places(part, value))
    return Range(value, tolerance, _advice(mistake))


def _told_apart(slips: list[Range], taken: list[Range]) -> list[Range]:
    """The slips that lead where nothing else does."""
    told = []
    for at, slip in enumerate(slips):
        others = [*taken, *slips[:at], *slips[at + 1 :]]
        if not any(map(slip.overlaps, others)):
            told.append(slip)
    return told


def _is_among(value: float, ranges: list[Range]) -> bool:
    return any(map(Range(value, 0).overlaps, ranges))


def _places(part: Part, value: float) -> int:
    return len(part.text(value).partition(".")[2])


def _advice(fault: Mistake | str) -> str:
    words = fault.advice if isinstance(fault, Mistake) else fault
    return "" if words == NOT_IT else inline_html(words)


def _labels(field: Field, shape: tuple[int, ...]) -> list[str]:
    """What each box is called, row by row."""
    if math.prod(shape) == 1:
        return [""]
    if len(shape) == 1:
        return _names(field.labels, shape[0], "number")
    labels = []
    for row in _names(field.labels, shape[0], "row"):
        columns = _names(field.columns, math.prod(shape[1:]), "column")
        labels += [f"{row}, {column}" for column in columns]
    return labels


def _names(given: Sequence[str], count: int, word: str) -> list[str]:
    if len(given) == count:
        return list(given)
    return [f"{_ordinal(place)} {word}" for place in range(1, count + 1)]


def _ordinal(place: int) -> str:
    ending = "th" if 11 <= place % 100 <= 13 else ENDINGS.get(place % 10, "th")
    return f"{place}{ending}"
