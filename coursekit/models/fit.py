"""What every fitted model can tell you."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, singledispatch
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError
from coursekit.models.levels import Label
from coursekit.models.likelihood import Likelihood
from coursekit.models.maximum import Maximum
from coursekit.models.sample import Sample
from coursekit.models.scaling import Scaling
from coursekit.models.wald import wald_intervals, wald_table
from coursekit.page import Page, Shown

# One case: its label among the fitted rows, or its own values.
Row = Label | Mapping[str, object] | pd.Series | pd.DataFrame

TIED = 1e-6  # along the separating direction, the fitted rows' margins are either 0 or at least 1


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Shown, ABC):
    kind: ClassVar[str]
    sample: Sample
    scaling: Scaling
    maximum: Maximum
    method: str

    @property
    def formula(self) -> str:
        return str(self.sample.design.formula)

    @property
    def outcome(self) -> str:
        return self.sample.design.formula.outcome

    @property
    def terms(self) -> list[str]:
        return list(self.sample.design.term_columns)

    @property
    def categories(self) -> list[Label]:
        return list(self.sample.categories)

    @property
    def data(self) -> pd.DataFrame:
        """The rows that were used."""
        return self.sample.data.copy(deep=False)

    @property
    def observed(self) -> pd.Series:
        return self._labelled(self.sample.y, self.sample.data.index)

    @property
    def weights(self) -> pd.Series:
        return pd.Series(self.sample.w, self.sample.data.index, name=self.sample.weights)

    @property
    def dropped(self) -> dict[str, int]:
        """For each column with gaps, the number of rows that lacked it."""
        return dict(self.sample.missing)

    @property
    def n_obs(self) -> float:
        """The rows used, each counted as often as its weight."""
        total = float(self.sample.w.sum())
        return int(total) if total.is_integer() else total

    @property
    def n_params(self) -> int:
        return len(self.maximum.theta)

    @property
    def separated(self) -> bool:
        """Whether some coefficient has no finite estimate."""
        return self.maximum.separation is not None

    @property
    def loglik(self) -> float:
        return self.maximum.loglik

    @property
    def deviance(self) -> float:
        return abs(2 * self.loglik)

    @property
    def null_deviance(self) -> float:
        """The deviance with no predictors, where each category's probability is its share."""
        counts = np.bincount(self.sample.y, self.sample.w)
        return float(-2 * counts @ np.log(counts / counts.sum()))

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.n_params

    @property
    def bic(self) -> float:
        return self.deviance + float(np.log(self.n_obs)) * self.n_params

    @property
    def covariance(self) -> pd.DataFrame:
        """The inverse of the observed information. It is NaN for an infinite coefficient."""
        matrix = self.contrasts @ self.maximum.covariance @ self.contrasts.T
        unknown = np.isnan(self._estimates[1])
        matrix[unknown] = matrix[:, unknown] = np.nan
        return pd.DataFrame(matrix, self.parameters, self.parameters)

    def wald(self) -> pd.DataFrame:
        """Each coefficient's estimate, standard error, z and p-value."""
        table = wald_table(*self._estimates, self.parameters)
        return table.iloc[self.coefficient_rows]

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals for the coefficients."""
        return wald_intervals(self.wald(), level)

    def odds_ratios(self, level: float = 0.95) -> pd.DataFrame:
        """exp(β) for each slope, with its Wald interval. An intercept is not an odds ratio."""
        table = self.intervals(level)
        slopes = table[table.index.get_level_values("term") != "Intercept"]
        with np.errstate(over="ignore"):
            return slopes.apply(np.exp).rename(columns={"estimate": "odds_ratio"})

    def probabilities(self, data: pd.DataFrame | None = None) -> pd.DataFrame:
        """A row for each row, and a column for each category. A gap gives a row of NaN."""
        Z, index = self._scaled(data)
        return pd.DataFrame(self._probabilities(Z), index, pd.Index(self.categories))

    def predict(self, data: pd.DataFrame | None = None) -> pd.Series:
        """Each row's most probable category: the first of them, where several tie."""
        Z, index = self._scaled(data)
        pi = self._probabilities(Z)
        likeliest = pi >= pi.max(axis=1, keepdims=True) - 1e-10
        return self._labelled(np.where(likeliest.any(axis=1), likeliest.argmax(axis=1), -1), index)

    def equations(self) -> Page:
        """The fitted model, written out with its numbers."""
        return written_out(self)

    def explain(self, row: Row) -> Page:
        """One prediction, worked step by step, for a fitted row's label or for a new case."""
        return worked(self, row)

    def refit(self, terms: Sequence[str] | None = None, data: pd.DataFrame | None = None) -> Self:
        """The same kind of model with other terms, or on other rows. By default, on these rows."""
        formula = self.sample.design.formula.with_terms(self.terms if terms is None else terms)
        return self._fit_like(formula, self.data if data is None else data)

    def delta_se(self, quantity: Callable[[Self], ArrayLike]) -> Array:
        """Delta-method standard errors for any smooth function of the fit."""

        def at(theta: Array) -> Array:
            moved = replace(self, maximum=replace(self.maximum, theta=theta))
            return np.asarray(quantity(moved), dtype=float)

        theta, h = self.maximum.theta, 1e-5
        variance = 0 * at(theta)
        for length, axis in zip(*_principal_axes(self.maximum.covariance), strict=True):
            variance += length * ((at(theta + h * axis) - at(theta - h * axis)) / (2 * h)) ** 2
        return np.sqrt(variance)

    @property
    @abstractmethod
    def parameters(self) -> pd.Index:
        """The names of all the parameters, cutpoints included."""

    @property
    def coefficient_rows(self) -> slice:
        """Which of the parameters are coefficients."""
        return slice(None)

    @property
    @abstractmethod
    def contrasts(self) -> Array:
        """The matrix that turns the solver's θ into the parameters."""

    @abstractmethod
    def likelihood(self, Z: Array) -> Likelihood:
        """This kind of model's likelihood for the fitted rows, on any scaled design matrix."""

    @abstractmethod
    def _probabilities(self, Z: Array) -> Array: ...

    @abstractmethod
    def _fit_like(self, formula: str, data: pd.DataFrame) -> Self: ...

    @cached_property
    def _estimates(self) -> tuple[Array, Array]:
        return self.maximum.combinations(self.contrasts)

    def _scaled(self, data: pd.DataFrame | None) -> tuple[Array, pd.Index]:
        if data is None:
            return self.scaling.apply(self.sample.X), self.sample.data.index
        if isinstance(data, pd.Series | Mapping):
            data = as_table(data)
        return self.scaling.apply(self.sample.design.matrix(data)), data.index

    def _labelled(self, codes: ArrayLike, index: pd.Index) -> pd.Series:
        kind = pd.CategoricalDtype(pd.Index(self.categories), ordered=self.kind == "ordinal")
        labels = pd.Categorical.from_codes(np.asarray(codes), dtype=kind)
        return pd.Series(labels, index, name=self.outcome)


def as_table(case: Mapping[str, object] | pd.Series) -> pd.DataFrame:
    """One case, or a dictionary of columns, as a table."""
    if isinstance(case, pd.Series):
        return pd.DataFrame([case.to_dict()], index=[0 if case.name is None else case.name])
    try:
        one_case = not any(map(pd.api.types.is_list_like, case.values()))
        return pd.DataFrame([case] if one_case else case)
    except ValueError as error:
        raise CoursekitError("Give each column the same number of values.") from error


def _principal_axes(covariance: Array) -> tuple[Array, Array]:
    variances, axes = np.linalg.eigh(covariance)
    varies = variances > 1e-15 * variances[-1]
    return variances[varies], axes.T[varies]


# `coursekit.display` registers the working for each kind of fit, so that models need not import it.


@singledispatch
def written_out(fit: Fit) -> Page:
    raise TypeError(f"{type(fit).__name__} has no equations")


@singledispatch
def worked(fit: Fit, row: Row) -> Page:
    raise TypeError(f"{type(fit).__name__} has no working")
