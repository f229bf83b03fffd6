"""A part whose answer is a function. It is judged by its results on some trial inputs."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice
from typing import cast

import numpy as np

from coursekit.exercises.mistakes import OVERFLOW, Mistake
from coursekit.exercises.parts.forms import results_in, shape_text
from coursekit.exercises.parts.part import Part, Values
from coursekit.exercises.questions.prompts import Slot
from coursekit.exercises.saved.answers import (
    Array,
    Json,
    Unusable,
    as_array,
    as_saved,
    in_brief,
    tried,
)

MOST_WAYS = 200  # Of matching saved results to fewer trials.


@dataclass(kw_only=True)
class Function(Part):
    """The answer and the mistakes are functions. Each trial is a tuple of arguments."""

    trials: Sequence[tuple[object, ...]]
    extremes: Sequence[tuple[object, ...]] = ()  # Trials on which a naive formula overflows.
    within: float = 1e-6
    _known: dict[object, list[Array]] = field(init=False, default_factory=dict, repr=False)

    def slot(self, right: object) -> Slot:
        arguments = inspect.signature(cast(Callable[..., object], self.answer)).parameters
        return Slot(
            self.name, self.asks, self.marks, arguments=list(arguments), trials=self._inputs()
        )

    def worked(self, formula: object, earlier: Values) -> object:
        return formula

    def read(self, saved: Json, right: object) -> object:
        results = self._still_tried(results_in(saved, self.slot(right)), right)
        for trial, (result, wanted) in enumerate(zip(results, self._results(right), strict=True)):
            try:
                shape = as_array(result).shape
                if shape != wanted.shape:
                    sizes = f"{shape_text(wanted.shape)}, not {shape_text(shape)}"
                    raise Unusable(f"It should return {sizes}.")
            except Unusable as problem:
                # math.exp raises where numpy's returns inf; the mistake is the same.
                if trial < len(self.trials) or "OverflowError" not in str(problem):
                    raise Unusable(f"Tried {self._call(trial)}. {problem}") from None
        return results

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        # A mistaken formula is known by its ordinary results, whether or not it overflows too.
        count = None if target is self.answer and slack == 1 else len(self.trials)
        return all(self._passes(value, target, slack)[:count])

    def betrays(self, value: object, slip: object) -> bool:
        return all(self._passes(value, slip, 1, equal_nan=True)[: len(self.trials)])

    def slips(self, earlier: Values) -> Iterator[tuple[Mistake, object]]:
        yield from self.mistakes.items()

    def fault(self, value: object, right: object) -> Mistake | str:
        trial = self._passes(value, right, 1).index(False)
        got, wanted = (in_brief(as_saved(self._results(f)[trial])) for f in (value, right))
        example = f"{self._call(trial)} should give {wanted}, but yours gives {got}."
        # An extreme trial may be wrong for another reason, such as a tie or 0 / 0.
        lost = not np.isfinite(self._results(value)[trial]).all()
        overflowed = trial >= len(self.trials) and lost and _vast(self._inputs()[trial])
        return OVERFLOW.saying(f"{example} {OVERFLOW.advice}") if overflowed else example

    def _still_tried(self, results: list[Json], right: object) -> list[Json]:
        """The results of the trials that the key has, if it has dropped some since the check."""
        if len(results) == len(self._inputs()):
            return results
        ways = map(list, islice(combinations(results, len(self._inputs())), MOST_WAYS))
        return max(ways, key=lambda way: sum(self._passes(way, right, 1)))

    def _inputs(self) -> list[list[Json]]:
        trials = (*self.trials, *self.extremes)
        return [[np.asarray(value).tolist() for value in trial] for trial in trials]

    def _call(self, trial: int) -> str:
        return f"`{self.name}({', '.join(map(in_brief, self._inputs()[trial]))})`"

    def _results(self, source: object) -> list[Array]:
        """The results of one of the key's functions, or a student's saved ones."""
        if not callable(source):
            return [_numbers(result) for result in cast(list[Json], source)]
        if source not in self._known:
            saved = cast(dict[str, Json], tried(source, self._inputs()))
            self._known[source] = self._results(saved["results"])
        return self._known[source]

    def _passes(
        self, value: object, target: object, slack: float, equal_nan: bool = False
    ) -> list[bool]:
        tolerance = slack * self.within
        return [
            got.shape == wanted.shape and np.allclose(got, wanted, tolerance, tolerance, equal_nan)
            for got, wanted in zip(self._results(value), self._results(target), strict=True)
        ]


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
