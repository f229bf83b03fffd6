"""Slopes for a stated step in a predictor, such as ten years of age."""

import math
from collections.abc import Mapping
from numbers import Real

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError, suggestion
from coursekit.models.design.expressions import columns_in
from coursekit.models.design.matrix import Design


def slope_names(design: Design) -> list[str]:
    """What can take a step: a column of the design, or one of those that it multiplies."""
    return list(dict.fromkeys([*design.columns[design.formula.intercept :], *design.multiplicands]))


def step_sizes(design: Design, per: Mapping[str, float] | None) -> Array:
    """What each column's coefficient is multiplied by."""
    per = {} if per is None else per
    if not isinstance(per, Mapping):
        raise CoursekitError('per= takes a dictionary of steps, such as {"age": 10}.')
    for name, step in per.items():
        if name in design.levels:
            raise CoursekitError(f"{name!r} is a factor, so it has levels and no step.")
        known = slope_names(design)
        if name not in known and name in design.predictors:
            raise CoursekitError(
                f"{name!r} has no slope of its own: it enters through a curve or a transform, so "
                "the effect of a step can depend on where it starts. Leave it out of per=, and "
                f"compare two values with ck.contrast(fit, {name!r}, low, high)."
            )
        if name not in known:
            raise CoursekitError(f"There is no slope {name!r}. {suggestion(name, known)}")
        if not (isinstance(step, Real) and 0 < abs(float(step)) < np.inf):
            raise CoursekitError(f"The step for {name!r} is a number other than 0, not {step!r}.")
    _check_straight(design, per)
    # An interaction's coefficient is for one unit of each number in it, so it takes the step too.
    return np.array(
        [
            per.get(name) or math.prod(per.get(piece.name, 1.0) for piece in product)
            for name, product in zip(design.columns, design.products, strict=True)
        ]
    )


def _check_straight(design: Design, per: Mapping[str, float]) -> None:
    """Ten years cannot be added to age while its square is held fixed."""
    variables = design.multiplicands
    for name in variables.keys() & per.keys():
        for other, variable in variables.items():
            if other not in per and name in columns_in(variable):
                raise CoursekitError(
                    f"{name!r} is in {other} too, so the effect of a step depends on where it "
                    "starts. Leave it out of per=, and compare two values with "
                    f"ck.contrast(fit, {name!r}, low, high)."
                )
