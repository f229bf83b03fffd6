"""`ck.check`: an on-the-spot check of a function that a student writes in a lesson."""

import copy
import math
import re
import textwrap
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from operator import methodcaller
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError

TOLERANCE = 1e-6
# Names from a calculator that Python does not know, and what to write for them.
NUMPYS_NAMES = {
    "e": "np.exp(x) for e to the power x",
    "exp": "np.exp",
    "ln": "np.log",
    "log": "np.log",
    "sqrt": "np.sqrt",
}
MOST_SHOWN = 24
LIKENESSES: dict[str, Callable[[Array], Array]] = {
    "Yours has the opposite sign.": np.negative,
    "Yours is 1 minus the answer.": lambda answer: 1 - answer,
    "Yours is 1 divided by the answer.": np.reciprocal,
    "Yours is half the answer.": lambda answer: answer / 2,
    "Yours is twice the answer.": lambda answer: answer * 2,
    "Yours is the log of the answer.": np.log,
    "Yours is e to the power of the answer.": np.exp,
    "Yours is the square of the answer.": np.square,
    "Yours is in the reverse order.": np.flip,
}


def check(
    function: Callable[..., object],
    *,
    like: Callable[..., object] | None = None,
    on: Sequence[object] = (),
    that: Mapping[str, Callable[[Any], object]] | None = None,
) -> None:
    """Say whether the function that a student wrote for a task is right.

    A fault in it is printed and not raised, so that the cells below still run.

    Args:
        function: The student's function.
        like, on: A function that gives the right numbers, and a list of cases on which the two must
            agree to six figures. A case is one argument, or a tuple of several. A list arrives as
            an array.
        that: In place of those, for a function with no arguments: the tests that its result must
            pass, each after the advice to give if it fails. Only the first failure is told.

    Example:
        >>> ck.check(lambda p: p / (1 - p), like=lambda p: 1 / (1 / p - 1), on=[0.2, 0.5])
        Right: it gives the expected answer in every case tried (2).
        >>> ck.check(lambda p: (1 - p) / p, like=lambda p: p / (1 - p), on=[0.2, 0.5])
        Not yet. <lambda>(0.2)
          gave      4.
          expected  0.25
        Yours is 1 divided by the answer.
        >>> ck.check(lambda: "y ~ x", that={"It leaves out age.": lambda text: "age" in text})
        Not yet. It leaves out age.
    """
    if not (that or (callable(like) and isinstance(on, list) and on)):
        raise CoursekitError("check needs like=, a function, and on=, a list of cases to try.")
    if not callable(function):
        return print("Give check the function itself: its name, with no brackets after it.")
    if like:
        fault = _fault_in_cases(function, like, on)
        praise = f"Right: it gives the expected answer in every case tried ({len(on)})."
    else:
        fault, praise = _unmet(function, that or {}), "Right: that mends it."
    if fault and _has_gap(getattr(function, "__code__", None)):
        return print("To do: replace each ... and run this cell again.")
    return print(fault or praise)


def _unmet(function: Callable[..., object], tests: Mapping[str, Callable[[Any], object]]) -> str:
    try:
        result = function()
    except Exception as error:
        return f"Not yet. {_name(function)}() {_stopped(function, error)}"
    if result is None:
        return f"Not yet. {_name(function)}() gave nothing back. Does it end with `return`?"
    for advice, test in tests.items():
        try:
            if not test(result):
                return f"Not yet. {advice}"
        except CoursekitError as refusal:  # The test may be the first to fit their formula.
            return f"Not yet. {refusal}"
        except (AttributeError, LookupError, TypeError, ValueError):
            return f"Not yet. It gave {_brief(result)}, which is not what the task asks for."
    return ""


def _fault_in_cases(
    function: Callable[..., object], like: Callable[..., object], cases: Sequence[object]
) -> str:
    pairs: list[tuple[Array, Array]] = []
    faults = [_fault(function, case, _numbers(like(*_arguments(case))), pairs) for case in cases]
    if not any(faults):
        return ""
    clues = _clue(pairs) if len(pairs) == len(cases) else []
    return "\n".join([next(filter(None, faults)), *clues])


def _name(function: Callable[..., object]) -> str:
    return str(getattr(function, "__name__", "Your function"))


def _stopped(function: Callable[..., object], error: Exception) -> str:
    """An error, with the line of the student's own cell that led to it."""
    cell = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == cell]
    lines = ["stopped with", f"  {type(error).__name__}: {error}"]
    if frames:
        lines.append(f"on line {frames[-1].lineno}: {frames[-1].line}")
    if re.search(r"for \^|_xor", str(error)):
        lines.append("In Python a power is written **, not ^.")
    if isinstance(error, NameError) and error.name in NUMPYS_NAMES:
        lines.append(f"In Python, write {NUMPYS_NAMES[error.name]}.")
    return "\n".join(lines)


def _fault(
    function: Callable[..., object], case: object, expected: Array, pairs: list[tuple[Array, Array]]
) -> str:
    """What is wrong in this case, if anything. Numbers of the right shape are added to `pairs`."""
    shown = ", ".join(map(_brief, case if isinstance(case, tuple) else [case]))
    call = f"Not yet. {_name(function)}({shown})"
    try:
        with warnings.catch_warnings(action="ignore"):
            returned = function(*_arguments(case))
    except Exception as error:
        return f"{call} {_stopped(function, error)}"
    if returned is None:
        return f"{call} gave nothing back. Does it end with `return`?"
    try:
        found = _numbers(returned)
    except (TypeError, ValueError):
        if isinstance(returned, tuple):
            return (
                f"{call} gave {len(returned)} things back. Return only the one that is asked for."
            )
        return f"{call} gave {_brief(returned)}, but it should give numbers."
    both = f"{call}\n  gave      {_in_rows(found)}\n  expected  {_in_rows(expected)}"
    if found.size != expected.size:
        count = f"{found.size} number{'s' * (found.size != 1)}"
        return f"{both}\nIt has {count}, and needs {expected.size}."
    if found.shape != expected.shape:
        return f"{both}\nIts shape is {found.shape}, and should be {expected.shape}."
    pairs.append((found, expected))
    if np.isnan(found).any():
        return f"{both}\nnan means 'not a number', as from 0 / 0 or the log of a negative number."
    return "" if _agree(found, expected) else both


def _clue(pairs: list[tuple[Array, Array]]) -> list[str]:
    """A likeness that holds in every case, and so is no accident. It does not guess the cause."""
    rounded = "Yours is the answer, but rounded. Return it with all its digits."
    likenesses = list(LIKENESSES.items())
    likenesses += [(rounded, methodcaller("round", places)) for places in range(1, 7)]
    with np.errstate(all="ignore"):
        return [
            words
            for words, change in likenesses
            if all(_agree(found, change(expected)) for found, expected in pairs)
        ][:1]


def _agree(found: Array, expected: Array) -> bool:
    # Relative to each number, so that a tiny p-value is not matched by 0, unless it is a true 0.
    slack = np.where(np.abs(expected) < 1e-12, 1e-9, 0.0)
    return bool(np.isclose(found, expected, rtol=TOLERANCE, atol=slack).all())


def _arguments(case: object) -> list[object]:
    """Fresh copies, so that a function which changes its arguments spoils nothing."""
    arguments = case if isinstance(case, tuple) else (case,)
    return [
        np.array(argument) if isinstance(argument, list | np.ndarray) else copy.copy(argument)
        for argument in arguments
    ]


def _numbers(value: object) -> Array:
    return np.asarray(value, dtype=float).squeeze()


def _has_gap(code: CodeType | None) -> bool:
    """Whether a `...` still stands for a value, here or in a comprehension inside."""
    constants = code.co_consts if code else ()
    parts = [part for c in constants for part in (c if isinstance(c, tuple) else [c])]
    return any(part is ... or (isinstance(part, CodeType) and _has_gap(part)) for part in parts)


def _in_rows(numbers: Array) -> str:
    """A small matrix with a line for each row, set under the first."""
    if numbers.ndim != 2 or numbers.size > MOST_SHOWN:
        return _brief(numbers)
    return np.array2string(numbers, precision=5, separator=", ", prefix=" " * len("  expected  "))


def _brief(value: object) -> str:
    try:
        shape = np.shape(np.asarray(value, dtype=object))
    except ValueError:  # It holds arrays of different shapes.
        return textwrap.shorten(repr(value), 60)
    if isinstance(value, pd.DataFrame) or math.prod(shape) > MOST_SHOWN:
        return f"{'a table' if shape[1:] else 'a list'} of {' × '.join(map(str, shape))}"
    if isinstance(value, list | np.ndarray | pd.Series):
        text = np.array2string(np.asarray(value), precision=5, suppress_small=False, separator=", ")
        return " ".join(text.split())
    return textwrap.shorten(str(value) if isinstance(value, np.generic) else repr(value), 60)
