"""A part whose answer is a function. It is judged by its results on some trial inputs."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

import numpy as np

from coursekit.exercises.answers import Array, Json, Unusable, as_array, as_saved, in_brief, tried
from coursekit.exercises.mistakes import OVERFLOW, Mistake
from coursekit.exercises.parts import Part, Values, shape_text
from coursekit.exercises.prompts import Slot


@dataclass(kw_only=True)
class Function(Part):
    """The answer and the mistakes are functions. Each trial is a tuple of arguments."""

    trials: Sequence[tuple[object, ...]]
    extremes: Sequence[tuple[object, ...]] = ()  # Trials on which a naive formula overflows.
    within: float = 1e-6
    _known: dict[object, list[Array]] = field(init=False, default_factory=dict, repr=False)

    def slot(self) -> Slot:
        arguments = inspect.signature(cast(Callable[..., object], self.answer)).parameters
        return Slot(
            self.name, self.asks, self.marks, arguments=list(arguments), trials=self._inputs()
        )

    def worked(self, formula: object, earlier: Values) -> object:
        return formula

    def read(self, saved: Json, right: object) -> object:
        results = saved.get("results") if isinstance(saved, dict) else None
        if not isinstance(results, list) or len(results) != len(self._inputs()):
            raise Unusable(f"Hand in the function itself: `{self.name}`, with no brackets.")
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

    def slips(self, earlier: Values) -> Iterator[tuple[Mistake, object]]:
        yield from self.mistakes.items()

    def fault(self, value: object, right: object) -> Mistake | str:
        trial = self._passes(value, right, 1).index(False)
        got, wanted = (in_brief(as_saved(self._results(f)[trial])) for f in (value, right))
        example = f"{self._call(trial)} should give {wanted}, but yours gives {got}."
        overflowed = trial >= len(self.trials)
        return OVERFLOW.saying(f"{example} {OVERFLOW.advice}") if overflowed else example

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

    def _passes(self, value: object, target: object, slack: float) -> list[bool]:
        tolerance = slack * self.within
        return [
            got.shape == wanted.shape and np.allclose(got, wanted, tolerance, tolerance)
            for got, wanted in zip(self._results(value), self._results(target), strict=True)
        ]


def _numbers(result: Json) -> Array:
    try:
        return as_array(result)
    except Unusable:
        return np.array(np.nan)
