"""Each variant of a question as plain data: what is asked and, in an open set, how it is marked.

In marking, every answer is a flat list of numbers. A label or an option is its position.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts.choice import Choice
from coursekit.exercises.parts.part import Label, Number, Part
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.questions.prompts import LETTERS, Prompt, as_block
from coursekit.exercises.saved.answers import label_text
from coursekit.exercises.saved.as_shown import seen_in
from coursekit.teaching.publish.practice.formulas import Formula, Function, Symbol, traced, value_of

Data = dict[str, Any]

SLIP = 0.9375  # Times the right answers, to try a formula on. A probability stays one.


def closed_variant(prompt: Prompt) -> Data:
    """The question, and what a record of its answers must say."""
    seen = seen_in(prompt)
    parts = [
        {
            "name": slot.name,
            "asks": slot.asks,
            "marks": slot.marks,
            "precision": slot.precision,
            "shape": slot.form.shape,
            "options": slot.options,
            "among": slot.form.among,
        }
        for slot in prompt.slots
    ]
    asked = {"numbers": prompt.numbers, "figures": seen.figures, "wording": seen.wording}
    return {"shown": prompt.shown, "asked": asked, "parts": parts}


def open_variant(problem: Problem) -> Data:
    """The same, with the answers, mistakes, hints and working."""
    variant = closed_variant(problem.prompt)
    for part, listed in zip(problem.parts, variant["parts"], strict=True):
        listed |= _marking(part, problem)
    return variant | {"hints": list(problem.hints), "working": list(map(as_block, problem.working))}


def _marking(part: Part, problem: Problem) -> Data:
    right = problem.answers
    marking: Data = {"right": _entries(part, right[part.name]), "also": None, "follows": None}
    if part.also is not None:
        marking["also"] = _entries(part, part.worked(part.also, right))
    if isinstance(part, Choice):
        said = (part.wrong.get(text, "") for text in part.options.values())
        return marking | {"whys": [s.advice if isinstance(s, Mistake) else s for s in said]}
    if callable(part.answer):
        marking["follows"] = _lead(part, part.answer, problem)
    marking["mistakes"] = [
        {"advice": mistake.advice, **_lead(part, formula, problem)}
        for mistake, formula in part.mistakes.items()
    ]
    if isinstance(part, Number):
        marking |= {"places": part.places, "digits": part.digits, "within": part.within}
        marking |= {"labels": list(map(str, part.labels)), "columns": list(map(str, part.columns))}
    return marking


def _lead(part: Part, source: object, problem: Problem) -> Data:
    """Where a method leads. One that cannot be traced is known only from the right answers."""
    if not callable(source):
        return {"formula": ["list", *_entries(part, source)]}
    earlier = {each.name: each for each in problem.parts}
    uses = [earlier[name] for name in inspect.signature(source).parameters]
    try:
        with np.errstate(all="ignore"):
            return {"formula": _formula(part, source, uses, problem.answers)}
    except Exception:  # A key may do anything to a number, and a symbol allows only so much.
        value = _entries(part, part.worked(source, problem.answers))
        return {"uses": [each.name for each in uses], "value": value}


def _formula(
    part: Part, source: Function, uses: Sequence[Part], right: Mapping[str, object]
) -> Formula:
    def call(function: Function, entry: Callable[[str, int], Any]) -> object:
        result = function(*(_answer(each, right[each.name], entry) for each in uses))
        return result if isinstance(part, Number) else _entries(part, result)

    formula = traced(source, call)
    # A function could tell a symbol from a number, and do something else with it.
    tried = {each.name: _entries(each, right[each.name], SLIP) for each in uses}
    expected = np.ravel(np.asarray(call(source, lambda name, at: tried[name][at]), dtype=float))
    if not np.isclose(value_of(formula, tried), expected, equal_nan=True).all():
        raise ArithmeticError("the formula is not the function")
    return formula


def _answer(part: Part, right: object, entry: Callable[..., Symbol | float]) -> object:
    """An earlier answer as a key's function gets it, from its entries."""
    if isinstance(part, Number):
        shape = np.shape(np.asarray(right))
        entries: list[Any] = [entry(part.name, at) for at in range(int(np.prod(shape)))]
        return np.array(entries).reshape(shape)[()]
    *others, last = _choices(part)
    return next((each for at, each in enumerate(others) if entry(part.name, 0) == at), last)


def _entries(part: Part, value: object, shift: float = 1) -> list[float]:
    if isinstance(part, Number):
        return list(map(float, shift * np.ravel(np.asarray(value, dtype=float))))
    names = list(map(label_text, _choices(part)))
    return [names.index(label_text(value)) if label_text(value) in names else -1]


def _choices(part: Part) -> list[object]:
    """In the order that the page offers them."""
    if isinstance(part, Label):
        return sorted(part.among, key=str)
    return list(LETTERS[: len(part.slot(None).options)])
