"""Each variant of a question as plain data: what is asked and, in an open set, how it is marked.

In marking, every answer is a flat list of numbers. A label or an option is its position.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts.part import Part, Slot, arguments_of
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.questions.prompts import Prompt, as_block
from coursekit.exercises.saved.as_shown import as_shown
from coursekit.teaching.publish.practice.formulas import Formula, Function, Symbol, traced, value_of

Data = dict[str, Any]

SLIP = 0.9375  # Times the right answers, to try a formula on. A probability stays one.


def closed_variant(prompt: Prompt) -> Data:
    """The question, and what a record of its answers must say."""
    shown = as_shown(prompt)
    asked = {"numbers": prompt.numbers, "figures": shown.figures, "wording": shown.wording}
    return {"shown": prompt.shown, "asked": asked, "parts": list(map(_form, prompt.slots))}


def open_variant(problem: Problem) -> Data:
    """The same, with the answers, mistakes, hints and working."""
    variant = closed_variant(problem.prompt)
    for part, listed in zip(problem.parts, variant["parts"], strict=True):
        listed |= part.page_rules() | ({} if part.by_hand else _marking(part, problem))
    working = list(map(as_block, problem.worked_solution))
    return variant | {"hints": list(problem.hints), "working": working}


def named(mistake: Mistake) -> Data:
    return {"name": mistake.name, "title": mistake.title, "advice": mistake.advice}


def _form(slot: Slot) -> Data:
    assert slot.field, "A page puts no question that needs the notebook."
    about = {"name": slot.name, "asks": slot.asks, "marks": slot.marks, "precision": slot.precision}
    return about | vars(slot.field)


def _marking(part: Part, problem: Problem) -> Data:
    right = problem.answers
    marking: Data = {"right": part.entries(right[part.name]), "also": None, "follows": None}
    if part.also is not None:
        marking["also"] = part.entries(part.worked(part.also, right))
    if callable(part.answer):
        marking["follows"] = _lead(part, part.answer, problem)
    marking["inputs"] = part.inputs
    marking["mistakes"] = [
        named(mistake) | _lead(part, formula, problem) for mistake, formula in part.mistakes.items()
    ]
    return marking


def _lead(part: Part, source: object, problem: Problem) -> Data:
    """Where a method leads. One that cannot be traced is known only from the right answers."""
    value = part.entries(part.worked(source, problem.answers))
    if not callable(source):
        return {"formula": ["list", *value]}
    earlier = {each.name: each for each in problem.parts}
    uses = [earlier[name] for name in arguments_of(source)]
    try:
        with np.errstate(all="ignore"):
            return {"formula": _formula(part, source, uses, problem.answers)}
    except Exception:  # A key may do anything to a number, and a symbol allows only so much.
        return {"uses": [each.name for each in uses], "value": value}


def _formula(
    part: Part, source: Function, uses: Sequence[Part], right: Mapping[str, object]
) -> Formula:
    def call(function: Function, entry: Callable[[str, int], Symbol | float]) -> object:
        earlier = [each.from_entries(partial(entry, each.name), right[each.name]) for each in uses]
        return part.entries(function(*earlier))

    formula = traced(source, call)
    # A function could tell a symbol from a number, and do something else with it.
    tried = {each.name: _slipped(each.entries(right[each.name])) for each in uses}
    expected = np.array(call(source, lambda name, at: tried[name][at]), dtype=float)
    if not np.isclose(value_of(formula, tried), expected, equal_nan=True).all():
        raise ArithmeticError("the formula is not the function")
    return formula


def _slipped(entries: list[float]) -> list[float]:
    """An option's position is a whole number, and stays as it is."""
    return [SLIP * entry if isinstance(entry, float) else entry for entry in entries]
