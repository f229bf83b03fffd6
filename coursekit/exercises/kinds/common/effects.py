"""One slope, and the change in its predictor that an odds ratio is asked for."""

import math
from dataclasses import dataclass

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.exercises import Draw
from coursekit.exercises.kinds.common import samples
from coursekit.exercises.kinds.common.kind import Unsuitable
from coursekit.exercises.kinds.common.study import Column, Study


@dataclass(frozen=True)
class Effect:
    column: Column
    k: int  # Its logit, counted from 0.
    slope: float
    se: float
    step: float

    @property
    def ratio(self) -> float:
        return math.exp(self.step * self.slope)

    @property
    def log_interval(self) -> Array:
        reach = 1.96 * self.se
        return np.array([self.step * (self.slope - reach), self.step * (self.slope + reach)])

    @property
    def interval(self) -> Array:
        return np.exp(self.log_interval)

    @property
    def given(self) -> dict[str, object]:
        return {"term": self.column.name, "slope": self.slope, "se": self.se, "step": self.step}


def effect(study: Study, draw: Draw) -> Effect:
    """An effect whose odds ratio is neither nearly 1 nor enormous."""
    fit = samples.estimates(study, draw)
    usable = [j for j, column in enumerate(study.columns) if column.steps]
    if not usable:
        raise Unsuitable(
            "every predictor has a curve or a numeric interaction, so none has a single odds ratio"
        )
    j = draw.choice(usable)
    k = draw.integer(0, len(study.categories) - 2)
    row = 0 if study.is_ordinal else k
    slope, se = float(fit.slopes[row, j]), float(fit.se[row, j])
    step = draw.choice(study.columns[j].steps)
    draw.require(abs(step * slope) > 0.05 and abs(step * slope) + 1.96 * step * se < 4.5)
    draw.require(se * 10 ** study.columns[j].places >= 5)  # or rounding has lost most of it
    return Effect(study.columns[j], k, slope, se, step)
