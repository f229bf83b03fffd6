"""A part whose answer is a function. It is judged by its results on some trial inputs."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, islice
from typing import cast

import numpy as np

from coursekit.exercises.mistakes import OVERFLOW, Mistake
from coursekit.exercises.parts.part import Part, Slot, Values, arguments_of
from coursekit.exercises.saved.answers import (
    MOST_LETTERS,
    Array,
    Json,
    Unusable,
    are_close,
    as_array,
    as_given,
    as_saved,
    in_brief,
    shape_text,
)

MOST_WAYS = 200  # Of matching saved results to fewer trials.


@dataclass(frozen=True, kw_only=True)
class FunctionSlot(Slot):
    arguments: list[str]
    trials: list[list[Json]]

    @property
    def blank(self) -> str:
        return f"def {self.name}({', '.join(self.arguments)}):\n    return ..."

    @property
    def tried_on(self) -> list[list[Json]]:
        return self.trials

    def record(self, value: object) -> Json:
        """What it returns on each trial, so that nobody need run it again."""
        if not callable(value):
            return as_saved(value)
        results = [_result(value, trial) for trial in self.trials]
        return None if all(result is None for result in results) else {"results": results}

    def read(self, saved: Json) -> list[Array]:
        return list(map(as_array, self.results_in(saved)))

    def results_in(self, saved: Json) -> list[Json]:
        results = saved.get("results") if isinstance(saved, dict) else None
        if not isinstance(results, list) or len(results) < len(self.trials):
            raise Unusable(f"Hand in the function itself: `{self.name}`, with no brackets.")
        return results


@dataclass(kw_only=True)
class Function(Part):
    """A part whose answer is a function, which is judged by its results on some trials.

    Args:
        name: The function that the student writes.
        asks: What is asked, in plain text.
        answer: A right function. The student's blank has the names of its arguments.
        marks: What it is worth. It earns all of them or none.
        mistakes: The function that each `Mistake` leads to.
        also: A second function whose results are right too.
        trials: Tuples of arguments. Draw some, so that they differ between students.
        extremes: More such tuples, on which infinity or NaN is diagnosed as overflow.
        within: How closely the results must agree.

    Example:
        >>> from scipy.special import expit
        >>> from coursekit.exercises import Function
        >>> trials, extremes = [(0.3,), (-2,)], [(800,)]
        >>> right = lambda z: expit(z)
        >>> part = Function("sigmoid", "Write it.", right, trials=trials, extremes=extremes)
    """

    trials: Sequence[tuple[object, ...]]
    extremes: Sequence[tuple[object, ...]] = ()
    within: float = 1e-6
    _known: dict[object, list[Array]] = field(init=False, default_factory=dict, repr=False)

    def slot(self, right: object) -> FunctionSlot:
        arguments, trials = arguments_of(self.answer), self._inputs
        return FunctionSlot(self.name, self.asks, self.marks, arguments=arguments, trials=trials)

    @property
    def inputs(self) -> list[str]:
        return []

    def fingerprint(self, right: object) -> float:
        """Of its first result alone, since a key may drop a trial that proved too hard."""
        result = np.nan_to_num(self._results(right)[0].ravel())
        return round(float(np.arcsinh(result).cumsum().sum()), 5) + 0.0

    def described(self, value: object) -> str:
        result = in_brief(as_saved(self._results(value)[0]))
        return f"A function for which {self._call(0)} gives {result}"

    def worked(self, formula: object, earlier: Values) -> object:
        return formula

    def read(self, saved: Json, right: object) -> object:
        results = self._still_tried(self.slot(right).results_in(saved), right)
        for trial, (result, wanted) in enumerate(zip(results, self._results(right), strict=True)):
            try:
                shape = as_array(result).shape
                if shape != wanted.shape:
                    sizes = f"{shape_text(wanted.shape)}, not {shape_text(shape)}"
                    raise Unusable(f"It should return {sizes}.")
            except Unusable as problem:
                # math.exp raises where numpy's returns inf; the mistake is the same.
                if trial < len(self.trials) or "OverflowError" not in str(problem):
                    advice = f"Tried {self._call(trial)}. {problem}"
                    raise Unusable(advice, unclear=False) from None
        return list(map(_numbers, results))

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        # A mistaken formula is known by its ordinary results, whether or not it overflows too.
        count = None if target is self.answer and slack == 1 else len(self.trials)
        return all(self._passes(value, target, slack)[:count])

    def matches_slip(self, value: object, slip: object) -> bool:
        return all(self._passes(value, slip, 1, equal_nan=True)[: len(self.trials)])

    def slips(self, earlier: Values) -> Iterator[tuple[Mistake, object]]:
        yield from self.mistakes.items()

    def fault(self, value: object, right: object) -> Mistake | str:
        trial = self._passes(value, right, 1).index(False)
        got, wanted = (in_brief(as_saved(self._results(f)[trial])) for f in (value, right))
        example = f"{self._call(trial)} should give {wanted}, but yours gives {got}."
        # An extreme trial may be wrong for another reason, such as a tie or 0 / 0.
        lost = not np.isfinite(self._results(value)[trial]).all()
        overflowed = trial >= len(self.trials) and lost and _vast(self._inputs[trial])
        return OVERFLOW.saying(f"{example} {OVERFLOW.advice}") if overflowed else example

    def _still_tried(self, results: list[Json], right: object) -> list[Json]:
        """The results of the trials that the key has, if it has dropped some since the check."""
        if len(results) == len(self._inputs):
            return results
        ways = map(list, islice(combinations(results, len(self._inputs)), MOST_WAYS))
        return max(ways, key=lambda way: sum(self._passes(list(map(_numbers, way)), right, 1)))

    @cached_property
    def _inputs(self) -> list[list[Json]]:
        trials = (*self.trials, *self.extremes)
        return [[np.asarray(value).tolist() for value in trial] for trial in trials]

    def _call(self, trial: int) -> str:
        return f"`{self.name}({', '.join(map(in_brief, self._inputs[trial]))})`"

    def _results(self, source: object) -> list[Array]:
        """The results of one of the key's functions, or a student's saved ones."""
        if not callable(source):
            return cast(list[Array], source)
        if source not in self._known:
            results = [_result(source, trial) for trial in self._inputs]
            self._known[source] = list(map(_numbers, results))
        return self._known[source]

    def _passes(
        self, value: object, target: object, slack: float, equal_nan: bool = False
    ) -> list[bool]:
        pairs = zip(self._results(value), self._results(target), strict=True)
        return [_is_near(got, wanted, slack * self.within, equal_nan) for got, wanted in pairs]


def _is_near(got: Array, wanted: Array, tolerance: float, equal_nan: bool) -> bool:
    if got.shape != wanted.shape:
        return False
    near = are_close(got, wanted, tolerance, tolerance)
    if equal_nan:
        near = near | (np.isnan(got) & np.isnan(wanted))
    return bool(near.all())


def _result(function: Callable[..., object], trial: Sequence[Json]) -> Json:
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*map(as_given, trial))
    except (Exception, SystemExit) as error:
        return {"unusable": f"It raised {type(error).__name__}: {error}"[:MOST_LETTERS]}
    if result is None:
        return {"unusable": "It returned nothing. Is a `return` missing?"}
    return as_saved(result)


def _vast(value: Json) -> bool:
    """Whether it holds a number whose exp, or whose products, a float might not hold."""
    if isinstance(value, list):
        return any(map(_vast, value))
    return isinstance(value, int | float) and value != 0 and not 1e-30 < abs(value) < 100


def _numbers(result: Json) -> Array:
    try:
        return as_array(result)
    except Unusable:
        return np.array(np.nan)
