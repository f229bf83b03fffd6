"""How a calculation's inputs and options become a part."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from coursekit.exercises import Mistake, Number
from coursekit.exercises.mistakes import miscounts

Input: TypeAlias = ArrayLike  # Numbers, an earlier part's name, or a tuple of such names.
Formula: TypeAlias = Callable[..., object]


def applied(formula: Formula, *inputs: Input) -> object:
    """The formula's value, or, if an input names an earlier part, a function of such parts."""
    names = [name for each in inputs for name in _names(each)]

    def from_earlier(*earlier: object) -> object:
        answers = dict(zip(names, earlier, strict=True))
        values = [_value(each, answers) for each in inputs]
        return formula(*(np.asarray(value, dtype=float)[()] for value in values))

    if not names:
        with np.errstate(all="ignore"):
            return from_earlier()
    vars(from_earlier)["__signature__"] = Signature(
        [Parameter(name, Parameter.POSITIONAL_ONLY) for name in names]
    )
    return from_earlier


def number(
    name: str,
    asks: str,
    inputs: tuple[Input, ...],
    right: Formula,
    slips: Mapping[Mistake, Formula],
    options: Mapping[str, Any],
) -> Number:
    """A part whose answer, and each of whose slips, is a formula in the same inputs."""
    usual = {mistake: applied(slip, *inputs) for mistake, slip in slips.items()}
    return Number(name, asks, applied(right, *inputs), **with_mistakes(usual, options))


def count(
    name: str, asks: str, right: int, slips: Mapping[Mistake, int], options: Mapping[str, Any]
) -> Number:
    """A whole number, whose slips often coincide with it or with one another."""
    settings: dict[str, Any] = {"places": 0, "between": (0, np.inf)}
    settings |= with_mistakes(slips, options)
    settings["mistakes"] = miscounts(right, settings["mistakes"])
    return Number(name, asks, right, **settings)


def with_mistakes(usual: Mapping[Mistake, object], options: Mapping[str, Any]) -> dict[str, Any]:
    """A part's options, whose own mistakes join the usual ones or take their place."""
    own = options.get("mistakes", {})
    titles = {mistake.title for mistake in own}
    kept = {mistake: value for mistake, value in usual.items() if mistake.title not in titles}
    return {**options, "mistakes": kept | own}


def _names(given: Input) -> list[str]:
    entries = given if isinstance(given, tuple) else (given,)
    return [entry for entry in entries if isinstance(entry, str)]


def _value(given: Input, answers: Mapping[str, object]) -> object:
    if isinstance(given, str):
        return answers[given]
    return [answers[name] for name in _names(given)] or given
