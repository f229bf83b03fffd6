"""A fit's predictors as a reader thinks of them, whatever terms and columns they became."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd

from coursekit.analysis.typical import held_values, quantiles
from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError, suggestion
from coursekit.models.design.columns import numbers_in
from coursekit.models.design.expressions import Expression, columns_in, spell
from coursekit.models.design.functions import factor_column
from coursekit.models.design.levels import Levels
from coursekit.models.design.steps import step_sizes
from coursekit.models.fit import Fit, sample_of

QUARTILES = [0.25, 0.5, 0.75]


class Setting(NamedTuple):
    """One value of a predictor, as columns of the table or as variables of the formula."""

    value: object
    columns: dict[str, object]
    variables: dict[Expression, float]  # a number, or the position of a level


@dataclass(frozen=True, eq=False)
class Predictor:
    name: str  # such as `age`, `log(dose)`, or `rank` for C(rank)
    spelling: str  # as its coefficients have it, such as `C(rank)`
    kind: str  # "factor", "slope" or "curve"
    settings: list[Setting]  # its levels, or some of its values
    terms: list[str]  # all that it enters
    step: tuple[Setting, Setting] | None = None  # for a slope


def predictors_for_report(
    fits: Sequence[Fit],
    per: Mapping[str, float] | None,
    at: Mapping[str, Iterable[float] | float] | None,
) -> list[list[Predictor]]:
    """Each fit's predictors. The fits share their stated values, so that they share rows."""
    if not isinstance(per, Mapping | None):
        raise CoursekitError('per= takes a dictionary of steps, such as {"age": 10}.')
    if not isinstance(at, Mapping | None):
        raise CoursekitError('at= takes a dictionary of lists, such as {"age": [30, 50, 70]}.')
    steps, found = dict(per or {}), []
    stated = {name: _listed(name, values) for name, values in (at or {}).items()}
    for fit in fits:
        design = sample_of(fit).design
        own = {
            name: steps[name]
            for name in steps
            if name in (*design.predictors, *design.multiplicands)
        }
        step_sizes(design, own)  # refuses a step for a factor or a curve
        found.append(_predictors(fit, own, stated))
        for each in found[-1]:
            if each.kind == "curve" and len(each.settings) < 2:
                raise CoursekitError(f"at= needs two values or more of {each.name!r} to compare.")
            if each.kind != "factor":
                stated.setdefault(each.name, [setting.value for setting in each.settings])
    everyone = [each for own_predictors in found for each in own_predictors]
    _check_known("per", steps, [each.name for each in everyone if each.kind == "slope"])
    _check_known("at", at or {}, [each.name for each in everyone if each.kind != "factor"])
    return found


def read_omit(
    omit: Iterable[str] | str,
    fits: Sequence[Fit],
    predictors: Sequence[Sequence[Predictor]],
    others: Sequence[str] = (),
) -> list[str]:
    """The names in `omit=`: of predictors, of terms, or of other things that can be left out."""
    names = [*map(str, omit)] if pd.api.types.is_list_like(omit) else [str(omit)]
    known = [*others, *(term for fit in fits for term in fit.terms)]
    known += [name for own in predictors for each in own for name in (each.name, each.spelling)]
    for name in names:
        if name not in known:
            raise CoursekitError(f"No fit has {name!r} to omit. {suggestion(name, known)}")
    return names


def without(predictors: Sequence[Predictor], omit: Collection[str]) -> list[Predictor]:
    def is_named(predictor: Predictor) -> bool:
        shared = {term for each in predictors if each is not predictor for term in each.terms}
        own_terms = [term for term in predictor.terms if term not in shared]
        return any(name in omit for name in (predictor.name, predictor.spelling, *own_terms))

    return [predictor for predictor in predictors if not is_named(predictor)]


def _listed(name: str, values: object) -> list[object]:
    listed = list(values) if isinstance(values, Iterable) else [values]
    if not (listed and all(isinstance(v, Real) and math.isfinite(v) for v in listed)):
        raise CoursekitError(f"at= takes a list of numbers for {name!r}, not {values!r}.")
    return list(dict.fromkeys(listed))


def _check_known(option: str, names: Iterable[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise CoursekitError(
                f"No fit has {name!r} as a number that {option}= applies to. "
                + (suggestion(name, known) if known else "Leave it out.")
            )


def _predictors(
    fit: Fit, per: Mapping[str, float], at: Mapping[str, Sequence[object]]
) -> list[Predictor]:
    """`per` has the slopes' steps, and `at` the values to use in place of a number's quartiles."""
    sample = sample_of(fit)
    variables = sample.design.variables(sample.data)
    uses = Counter(name for variable in variables for name in columns_in(variable))
    found: dict[str, Predictor] = {}
    for variable, x in variables.items():
        is_basis = isinstance(x, np.ndarray) and x.ndim > 1
        # `x` cannot move while `I(x^2)` stays, so for those it is the column that moves.
        if is_basis or any(uses[name] > 1 for name in columns_in(variable)):
            together = [_column(fit, name, at) for name in columns_in(variable)]
        else:
            together = [_variable(fit, variable, x, per, at)]
        found |= {predictor.name: predictor for predictor in together}
    return list(found.values())


def design_rows(fit: Fit, cases: Sequence[Sequence[Setting]]) -> Array:
    """A row of the design for each case. What its settings leave open is typical."""
    design, typical = sample_of(fit).design, held_values(fit, [], None)
    rows = []
    for settings in cases:
        columns = {name: value for each in settings for name, value in each.columns.items()}
        rows.append(typical | columns)
    variables = deepcopy(design.variables(pd.DataFrame(rows)))
    for row, settings in enumerate(cases):
        for setting in settings:
            for variable, value in setting.variables.items():
                x = variables[variable]
                (x.codes if isinstance(x, Levels) else x)[row] = value
    return design.multiply_out(variables, pd.RangeIndex(len(rows)))


def _variable(
    fit: Fit,
    variable: Expression,
    x: Array | Levels,
    per: Mapping[str, float],
    at: Mapping[str, Sequence[object]],
) -> Predictor:
    name, spelling = spell(factor_column(variable) or variable, str), spell(variable, str)
    terms = _terms_with(fit, [variable])
    if isinstance(x, Levels):
        levels = [Setting(label, {}, {variable: code}) for code, label in enumerate(x.labels)]
        if spelling in sample_of(fit).design.multiplicands:  # I(x > 3) names its own level
            return Predictor(name, spelling, "slope", levels, terms, (levels[0], levels[1]))
        return Predictor(name, spelling, "factor", levels, terms)
    values = at.get(name) or _quartiles(x, sample_of(fit).w)
    numbers = numbers_in(pd.Series(values, name=name))
    settings = [Setting(value, {}, {variable: value}) for value in numbers.tolist()]
    size = per.get(name, 1)
    step = Setting(0, {}, {variable: 0}), Setting(size, {}, {variable: size})
    return Predictor(name, spelling, "slope", settings, terms, step)


def _column(fit: Fit, name: str, at: Mapping[str, Sequence[object]]) -> Predictor:
    sample = sample_of(fit)
    levels = sample.design.levels.get(name)
    values = levels or at.get(name) or _quartiles(numbers_in(sample.data[name]), sample.w)
    settings = [Setting(value, {name: value}, {}) for value in values]
    variables = [each for each in sample.design.formula.variables if name in columns_in(each)]
    kind = "factor" if levels else "curve"
    return Predictor(name, name, kind, settings, _terms_with(fit, variables))


def _terms_with(fit: Fit, variables: list[Expression]) -> list[str]:
    terms = zip(fit.terms, sample_of(fit).design.formula.terms, strict=True)
    return [name for name, term in terms if set(term) & set(variables)]


def _quartiles(x: Array, w: Array) -> list[float]:
    """Or those of the different values, if most cases share one. They are rounded to be read."""
    values = quantiles(x, w, QUARTILES)
    if values[0] == values[-1]:
        different = np.unique(x)
        values = sorted([values[0], *quantiles(different, np.ones(len(different)), QUARTILES)[1:]])
        values = values if values[0] < values[-1] else [x.min(), x.max()]
    decimals = max(0, 2 - int(np.floor(np.log10(values[-1] - values[0] or 1))))
    rounded = np.round(values, decimals)
    # Rounding must not carry a value out of the data, where a transform may have none.
    return sorted(set(np.clip(rounded, x.min(), x.max()).tolist()))
