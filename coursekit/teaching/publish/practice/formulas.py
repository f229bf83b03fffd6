"""A key's follow-through function as data, which a page can work out on a student's answers.

The function is called with symbols for numbers, and returns the sum that it did on them. Wherever
it compares a symbol, it is called again for the other outcome. formulas.js reads the result:

    2.5                       a number
    ["of", "odds", 1]         entry 1 of the answer to `odds`
    ["exp", x]                an operation
    ["if", test, yes, no]
    ["list", x, y, …]         the entries of the result
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

import numpy as np
from scipy import special, stats

from coursekit.derivations.softmax import softmax_from_logits
from coursekit.exercises import kinds, mistakes
from coursekit.exercises.sets import KEY

Formula: TypeAlias = "float | list[Any]"
Function: TypeAlias = Callable[..., Any]

MOST_BRANCHES, MOST_STEPS = 64, 2000


class Symbol:
    """A number that depends on the student's answers."""

    def __init__(self, formula: Formula, steps: int, outcomes: "Outcomes") -> None:
        self.formula, self.steps, self.outcomes = formula, steps, outcomes

    def __bool__(self) -> bool:
        return self.outcomes.of(self.formula)

    def __neg__(self) -> object:
        return _step("multiply", -1, self)

    def __abs__(self) -> object:
        return _step("absolute", self)

    def __round__(self, places: int = 0) -> object:
        return _round(self, places)

    __hash__ = None  # type: ignore[assignment]


class Outcomes:
    """How the comparisons go in one call: as planned, and then all one way."""

    def __init__(self, planned: Sequence[bool]) -> None:
        self.planned = planned
        self.tests: list[Formula] = []

    def of(self, test: Formula) -> bool:
        self.tests.append(test)
        if len(self.tests) > MOST_BRANCHES:
            raise OverflowError("too many comparisons")
        return len(self.tests) <= len(self.planned) and self.planned[len(self.tests) - 1]


def traced(
    function: Function, call: Callable[[Function, Callable[[str, int], Symbol]], object]
) -> Formula:
    """What `call(function, entry)` works out, where `entry(part, i)` stands for an answer's entry.

    Raises whatever the function does, if it does something to a symbol that only a number allows.
    """
    symbolic, branches = _symbolic(function), 0

    def branch(*planned: bool) -> Formula:
        nonlocal branches
        if (branches := branches + 1) > MOST_BRANCHES:
            raise OverflowError("too many branches")
        outcomes = Outcomes(planned)
        result = call(symbolic, lambda part, at: Symbol(["of", part, at], 1, outcomes))
        formula: Formula = ["list", *map(_formula, np.ravel(np.array(result, dtype=object)))]
        for at in reversed(range(len(planned), len(outcomes.tests))):
            other = branch(*planned, *[False] * (at - len(planned)), True)
            formula = ["if", outcomes.tests[at], other, formula]
        return formula

    return branch()


def value_of(formula: Formula, answers: dict[str, list[float]]) -> Any:
    """A formula worked out, as the page does it."""
    match formula:
        case ["of", part, at]:
            return answers[part][at]
        case ["if", test, yes, no]:
            return value_of(yes if value_of(test, answers) else no, answers)
        case ["list", *entries]:
            return [value_of(entry, answers) for entry in entries]
        case [name, *inputs]:
            return float(OPERATIONS[name](*(value_of(each, answers) for each in inputs)))
    return formula


def _formula(value: Any) -> Formula:
    return value.formula if isinstance(value, Symbol) else float(value)


def _step(name: str, *inputs: Any) -> Any:
    """One operation, entry by entry."""
    if not all(isinstance(each, (Symbol, float, int, np.generic)) for each in inputs):
        return np.frompyfunc(partial(_step, name), len(inputs), 1)(*map(_objects, inputs))
    symbols = [each for each in inputs if isinstance(each, Symbol)]
    if not symbols:
        return OPERATIONS[name](*map(float, inputs))
    if (steps := 1 + sum(each.steps for each in symbols)) > MOST_STEPS:
        raise OverflowError("too many steps")
    return Symbol([name, *map(_formula, inputs)], steps, symbols[0].outcomes)


def _objects(values: object) -> Any:
    return np.asarray(values, dtype=object)


def _round(value: Any, decimals: int = 0) -> Any:
    return _step("rint", _objects(value) * 10.0**decimals) / 10.0**decimals


def _softmax(logits: Any) -> Any:
    """As 1 / Σ exp(η_j - η_k), which no large logit turns into ∞ / ∞."""
    logits = _step("maximum", _objects(logits), -1e300)  # The log of a probability of 0.
    return 1 / _step("exp", logits - logits[:, np.newaxis]).sum(axis=1)


def _strictly(name: str, value: object) -> Any:
    """The functions in `math` raise an error where numpy's give NaN or infinity."""
    return _step("finite", _step(name, value))


class _Float(float):
    """`float` for a key, which leaves a symbol as it is. As a dtype it means `object`."""

    def __new__(cls, value: Any = 0.0) -> Any:
        return value if isinstance(value, Symbol) else np.float64(value)


ARITHMETIC = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "pow": "power",
}
COMPARISONS = {
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "eq": "equal",
    "ne": "not_equal",
}
IN_MATH = ["exp", "expm1", "log", "log10", "log2", "log1p", "sqrt"]
IN_NUMPY = [*IN_MATH, "absolute", "rint", "maximum", "minimum"]
IN_SCIPY = ["expit", "logit", "ndtr", "ndtri", "chdtrc", "chdtri", "gammaln", "xlogy"]
OPERATIONS: dict[str, Function] = {
    **{
        name: getattr(np, name) for name in [*ARITHMETIC.values(), *COMPARISONS.values(), *IN_NUMPY]
    },
    **{name: getattr(special, name) for name in IN_SCIPY},
    "finite": float,
}
# What a key may call, and what does the same for symbols.
STAND_INS: dict[object, object] = {
    **{function: partial(_step, name) for name, function in OPERATIONS.items()},
    **{getattr(math, name): partial(_strictly, name) for name in IN_MATH},
    float: _Float,
    np.round: _round,
    special.softmax: _softmax,
    softmax_from_logits: lambda logits: _softmax([0, *logits]),
    stats.norm.cdf: partial(_step, "ndtr"),
    stats.norm.sf: lambda z: _step("ndtr", -_objects(z)),
    stats.norm.ppf: partial(_step, "ndtri"),
    stats.norm.isf: lambda area: -_step("ndtri", area),
    stats.chi2.sf: lambda x, df: _step("chdtrc", df, _step("maximum", x, 0)),
    stats.chi2.cdf: lambda x, df: 1 - _step("chdtrc", df, _step("maximum", x, 0)),
    stats.chi2.isf: lambda area, df: _step("chdtri", df, area),
    stats.chi2.ppf: lambda q, df: _step("chdtri", df, 1 - _objects(q)),
}

for _method, _name in (ARITHMETIC | COMPARISONS).items():
    setattr(Symbol, f"__{_method}__", lambda self, other, name=_name: _step(name, self, other))
for _method, _name in ARITHMETIC.items():
    setattr(Symbol, f"__r{_method}__", lambda self, other, name=_name: _step(name, other, self))


class _Module:
    """A module or a distribution, with stand-ins for its functions."""

    def __init__(self, real: object) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return _symbolic(getattr(self._real, name))


def _symbolic(thing: Any) -> Any:
    """What a name in a key's function means while that is traced."""
    if isinstance(thing, ModuleType) or thing is stats.norm or thing is stats.chi2:
        return _Module(thing)
    if isinstance(thing, partial):
        return partial(_symbolic(thing.func), *thing.args, **thing.keywords)
    if isinstance(thing, FunctionType) and _is_of_a_key(thing):
        return lambda *inputs, **named: _copy(thing)(*inputs, **named)
    return STAND_INS.get(thing, thing) if callable(thing) else thing


def _is_of_a_key(function: FunctionType) -> bool:
    shared = function.__module__.startswith((mistakes.__name__, kinds.__name__))
    return shared or function.__code__.co_filename.endswith(KEY)


def _copy(function: FunctionType) -> FunctionType:
    """The key's function, seeing stand-ins. The key itself is left as it is."""
    key = function.__globals__
    names = {name: _symbolic(key[name]) for name in _names(function.__code__) if name in key}
    cells = tuple(CellType(_symbolic(c.cell_contents)) for c in function.__closure__ or ())
    copy = FunctionType(
        function.__code__, {"__name__": key["__name__"], "float": _Float} | names, closure=cells
    )
    copy.__defaults__, copy.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    return copy


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
