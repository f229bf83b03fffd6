"""What every fitted model can tell you."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, singledispatch
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from coursekit.derivations.arrays import Array
from coursekit.derivations.likelihood_ratio import ChiSquaredTest, aic, bic
from coursekit.derivations.sandwich import clustered_wald_test
from coursekit.derivations.softmax import likeliest
from coursekit.derivations.wald import delta_method, wald_intervals, wald_table, wald_test
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.columns import as_table, own_copy
from coursekit.models.design.levels import Label
from coursekit.models.design.sample import Sample
from coursekit.models.design.steps import step_sizes
from coursekit.models.estimation import penalised
from coursekit.models.families.family import Family
from coursekit.models.inference import Inference, inference_for
from coursekit.models.solver.clusters import clusters_behind
from coursekit.models.solver.solution import Path, Solution
from coursekit.page import Page, Shown

# One case: its label among the fitted rows, or its own values.
Row = Label | Mapping[str, object] | pd.Series | pd.DataFrame
# Rows to predict: a table, one case, or a dictionary of columns. None is the fitted rows.
NewRows = pd.DataFrame | pd.Series | Mapping[str, object] | None


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Shown, ABC):
    """Its public names are for users. The library reaches the rest by the functions below it."""

    kind: ClassVar[str]
    _sample: Sample
    _solution: Solution

    @property
    def formula(self) -> str:
        """The formula, with its terms written out."""
        return str(self._sample.design.formula)

    @property
    def outcome(self) -> str:
        """The outcome's name."""
        return self._solution.family.outcome

    @property
    def terms(self) -> list[str]:
        """The formula's terms. A factor is one term."""
        return list(self._sample.design.term_columns)

    @property
    def categories(self) -> list[Label]:
        """The outcome's labels in their own order, whatever the baseline."""
        return list(self._sample.categories)

    @property
    def method(self) -> str:
        """How it was fitted: "ml", "firth", "ridge" or "lasso"."""
        return self._solution.method

    @property
    def strength(self) -> float | None:
        """The λ of a ridge or lasso fit, whether it was given or chosen."""
        shrinkage = self._solution.shrinkage
        return None if shrinkage is None else shrinkage.strength

    @property
    def path(self) -> pd.DataFrame | None:
        """For a ridge or lasso fit, a row for each strength, from the strongest down.

        It has the cross-validated `log_loss`, that mean's `log_loss_se`, and the parameters.
        """
        if self.strength is None:
            return None
        path = self._path
        table = self._by_parameter(path.thetas, log_loss=path.log_loss, log_loss_se=path.se)
        return table.set_axis(pd.Index(path.strengths, name="strength"))

    @property
    def cluster(self) -> str | None:
        """The column that says which cases belong together, if there is one."""
        return self._sample.cluster

    @property
    def data(self) -> pd.DataFrame:
        """The rows that were used. A table of counts has one for each cell with cases."""
        return own_copy(self._sample.data)

    @property
    def observed(self) -> pd.Series:
        """The category of each row of `.data`."""
        return labelled(self, self._sample.y, self._sample.data.index)

    @property
    def weights(self) -> pd.Series:
        """The number of cases that each row of `.data` stands for."""
        return pd.Series(
            self._sample.w, self._sample.data.index, name=self._sample.weights, copy=True
        )

    @property
    def dropped(self) -> dict[str, int]:
        """For each column with gaps, the number of rows that lacked it."""
        return dict(self._sample.missing)

    @property
    def n_obs(self) -> float:
        """The rows used, each counted as often as its weight."""
        total = float(self._sample.w.sum())
        return int(total) if total.is_integer() else total

    @property
    def n_params(self) -> int:
        """The number of parameters, cutpoints included."""
        return self._solution.layout.size

    @property
    def separated(self) -> bool:
        """Whether some coefficient has no finite estimate. It is ±∞, or NaN if its sign is free."""
        return self._solution.separated

    @property
    def loglik(self) -> float:
        """The log-likelihood of the single cases, also for a table of counts."""
        return self._solution.maximum.loglik

    @property
    def deviance(self) -> float:
        """-2 × the log-likelihood. `ck.goodness_of_fit` measures from the saturated model."""
        return self._solution.deviance

    @property
    def null_deviance(self) -> float:
        """The deviance with no predictors, where each category's probability is its share."""
        counts = np.bincount(self._sample.y, self._sample.w)
        return float(-2 * counts @ np.log(counts / counts.sum()))

    @property
    def aic(self) -> float:
        """Akaike's criterion: the deviance, plus 2 for each parameter."""
        inference_of(self).check_likelihood_tests("AIC")
        return aic(self.deviance, self.n_params)

    @property
    def bic(self) -> float:
        """The Bayesian criterion: the deviance, plus log(cases) for each parameter."""
        inference_of(self).check_likelihood_tests("BIC")
        return bic(self.deviance, self.n_params, self.n_obs)

    @property
    @abstractmethod
    def parameters(self) -> pd.Index:
        """The names of all the parameters, cutpoints first."""

    @property
    def covariance(self) -> pd.DataFrame:
        """The inverse of the observed information, or with `cluster=` the sandwich.

        It is NaN for an infinite coefficient.
        """
        inference_of(self).check_standard_errors("A covariance")
        matrix = self._contrasts @ self._solution.maximum.covariance @ self._contrasts.T
        unknown = np.isnan(self._estimates[1])
        matrix[unknown] = matrix[:, unknown] = np.nan
        return pd.DataFrame(matrix, self.parameters, self.parameters)

    @property
    def steps(self) -> pd.DataFrame:
        """The log-likelihood and the parameters at the start, and after each of Newton's steps.

        For a Firth, ridge or lasso fit, the log-likelihood includes the penalty.
        """
        theta, loglik, _ = zip(*self._solution.maximum.iterations, strict=True)
        if self._solution.can_cross:  # the solver's own figures may include its barrier
            plain = self._solution.likelihood(self._sample.X, self._sample.y, self._sample.w)
            loglik = tuple(plain.derivatives(each).loglik for each in theta)
        return self._by_parameter(np.array(theta), loglik=np.array(loglik)).rename_axis("step")

    def wald(self) -> pd.DataFrame:
        """Test whether each coefficient is 0, from its standard error.

        Returns:
            A row for each coefficient: `estimate`, `se`, `z` and `p_value`.

        Example:
            >>> ck.ordinal("output ~ sex + ca", ck.data.heart()).wald()["z"].round(2).to_dict()
            {'sex[1]': 3.88, 'ca': 8.47}
        """
        inference_of(self).check_standard_errors("A Wald test or interval")
        return coefficients_of(self)

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals for the coefficients.

        Args:
            level: The confidence level of the intervals.

        Returns:
            A row for each coefficient: `estimate`, `lower` and `upper`.

        Example:
            >>> ck.ordinal("output ~ ca", ck.data.heart()).intervals(0.9).round(2)
                  estimate  lower  upper
            term
            ca        1.17   0.95   1.38
        """
        return wald_intervals(self.wald(), level)

    def odds_ratios(
        self, level: float = 0.95, per: Mapping[str, float] | None = None
    ) -> pd.DataFrame:
        """exp(β) for each slope of a logit model. For a square or a spline, use `ck.contrast`.

        Args:
            level: The confidence level of the intervals.
            per: Steps other than one unit. `{"age": 10}` gives the odds ratio for ten years.

        Returns:
            A row for each slope, with its Wald interval. A ridge or lasso fit's have none.

        Example:
            >>> ck.logistic("admit ~ gpa + rank", ck.data.admissions()).odds_ratios().round(2)
                     odds_ratio  lower  upper
            term
            gpa            2.86   1.56   5.26
            rank[2]        0.51   0.27   0.94
            rank[3]        0.25   0.13   0.49
            rank[4]        0.20   0.09   0.46
        """
        if not self._solution.family.has_odds_ratios:
            raise CoursekitError(
                f"A {self._solution.family.link.name} model's exp(β) is not an odds ratio. Use "
                'fit.intervals() or ck.marginal_effects(fit), or fit it with link="logit".'
            )
        with np.errstate(over="ignore"):
            table = wald_intervals(slopes_of(self, per), level).apply(np.exp)
        if not inference_of(self).has_standard_errors:
            table = table[["estimate"]]
        return table.rename(columns={"estimate": "odds_ratio"})

    def probabilities(self, data: NewRows = None) -> pd.DataFrame:
        """The probability of each category.

        Args:
            data: New rows, as a DataFrame or a dictionary by column. By default, the fitted rows. A
                level that the fit never saw is refused.

        Returns:
            A row for each row, and a column for each category. A gap gives a row of NaN.

        Example:
            >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
            >>> fit.probabilities({"Ba": 0, "Mg": 4.49, "Al": 1.1}).round(4)
                    1       2       7
            0  0.8964  0.1031  0.0005
        """
        return pd.DataFrame(*self._probabilities(data), pd.Index(self.categories))

    def predict(self, data: NewRows = None) -> pd.Series:
        """The most probable category: the first of them, where several tie.

        Args:
            data: New rows, as in `.probabilities`. By default, the fitted rows.

        Returns:
            A category for each row.

        Example:
            >>> ck.multinomial("Type ~ Al", ck.data.glass()).predict({"Al": [1, 3]}).tolist()
            [1, 7]
        """
        pi, index = self._probabilities(data)
        return labelled(self, likeliest(pi), index)

    def equations(self) -> Page:
        """The fitted model, written out with its numbers.

        Returns:
            A page, which shows itself as the last line of a cell.

        Example:
            >>> page = ck.multinomial("Type ~ Al", ck.data.glass()).equations()
        """
        return equations_page(self)

    def explain(self, row: Row) -> Page:
        """One prediction, worked step by step.

        Args:
            row: A fitted row's label, or a new case as a dictionary by column.

        Returns:
            A page, which shows itself as the last line of a cell.

        Example:
            >>> page = ck.multinomial("Type ~ Al", ck.data.glass()).explain({"Al": 1.1})
        """
        return working_page(self, row)

    def refit(self, terms: Sequence[str] | None = None, data: pd.DataFrame | None = None) -> Self:
        """The same kind of model with other terms, or on other rows.

        Args:
            terms: A list of terms. By default, this fit's.
            data: A DataFrame. By default, this fit's rows, so that the two can be compared.

        Returns:
            A new fit.

        Example:
            >>> ck.multinomial("Type ~ Mg + Al", ck.data.glass()).refit(["Al"]).formula
            'Type ~ Al'
        """
        return self._fit_like(self._formula_with(terms), self.data if data is None else data)

    def delta_se(self, quantity: Callable[[Self], ArrayLike]) -> Array:
        """Delta-method standard errors for any smooth function of the fit.

        Args:
            quantity: A function that takes a fit and returns numbers.

        Returns:
            An array of the same shape. It is NaN where separation makes a value 0, 1 or infinite.

        Example:
            >>> fit = ck.ordinal("output ~ sex + ca", ck.data.heart())
            >>> fit.delta_se(lambda f: f.probabilities({"sex": 1, "ca": 0})).round(3)
            array([[0.04 , 0.027, 0.017, 0.013, 0.005]])
        """

        def at(theta: Array) -> Array:
            moved = replace(self, _solution=self._solution.at(theta))
            return np.asarray(quantity(moved), dtype=float)

        inference_of(self).check_standard_errors("The delta method")
        if not callable(quantity):
            raise CoursekitError("delta_se takes a function of the fit, such as lambda f: f.coef.")
        se = delta_method(at, self._solution.maximum.theta, self._solution.maximum.covariance)
        # A probability that separation has pushed to 0 or 1 is not thereby known exactly.
        return np.where(se > 0, se, np.nan) if self.separated else se

    @property
    def _cutpoints(self) -> int:
        """How many of the parameters come before the coefficients."""
        return 0

    @property
    @abstractmethod
    def _places(self) -> list[tuple[int, int]]:
        """For each parameter, the linear predictor and the design column that it belongs to."""

    @property
    def _signs(self) -> Array:
        """For each parameter, whether it is added to its linear predictor or subtracted."""
        return np.ones(self.n_params)

    @abstractmethod
    def _fit_like(self, formula: str, data: pd.DataFrame) -> Self: ...

    @cached_property
    def _contrasts(self) -> Array:
        """The matrix that turns the solver's θ into the parameters."""
        logits, columns = np.array(self._places).T
        reported = self._solution.family.reported[logits] * self._signs[:, np.newaxis]
        return self._solution.contrasts(reported, columns)

    @cached_property
    def _estimates(self) -> tuple[Array, Array]:
        return self._solution.maximum.combinations(self._contrasts)

    @property
    def _standard_errors(self) -> Array:
        inference_of(self).check_standard_errors("A standard error")
        return self._estimates[1]

    @cached_property
    def _path(self) -> Path:
        """The path that the strength was chosen from, or else one through the given strength."""
        solution = self._solution
        assert solution.shrinkage is not None
        if solution.shrinkage.path is not None:
            return solution.shrinkage.path
        model = penalised(solution.family, self._sample, solution.shared, self.method)
        return model.path(np.append(model.usual_strengths(), solution.shrinkage.strength))

    def _by_parameter(self, thetas: Array, **measures: Array) -> pd.DataFrame:
        """A row for each θ: some measures of it, and then the parameters."""
        values = thetas @ self._contrasts.T
        values[np.abs(values) < 1e-12 * np.linalg.norm(self._contrasts, axis=1)] = 0.0  # rounding
        table = pd.DataFrame(values, columns=self.parameters)
        for place, (name, column) in enumerate(measures.items()):
            label = (name, "") if table.columns.nlevels > 1 else name
            table.insert(place, label, column, allow_duplicates=True)
        return table

    def _formula_with(self, terms: Sequence[str] | None) -> str:
        names = self.terms if terms is None else [terms] if isinstance(terms, str) else terms
        if isinstance(names, pd.DataFrame) or not pd.api.types.is_list_like(names):
            raise CoursekitError("refit takes a list of terms, such as ['x', 'g'], and then data=.")
        return self._sample.design.formula.with_terms([str(name) for name in names])

    def _scaled(self, data: NewRows) -> tuple[Array, pd.Index]:
        if data is None:
            rows = self._sample.table_rows
            return self._solution.scaling.apply(self._sample.X[rows]), self._sample.data.index[rows]
        if isinstance(data, pd.Series | Mapping):
            data = as_table(data)
        return self._solution.scaling.apply(self._sample.design.matrix(data)), data.index

    def _logits(self, data: NewRows) -> pd.DataFrame:
        Z, index = self._scaled(data)
        labels = pd.Index(list(self._solution.family.logit_names))
        return pd.DataFrame(self._solution.linear_predictors(Z), index, labels)

    def _probabilities(self, data: NewRows) -> tuple[Array, pd.Index]:
        Z, index = self._scaled(data)
        pi = self._solution.probabilities(Z)
        if (crossed := np.isnan(pi[:, 0]) & ~np.isnan(Z).any(axis=1)).any():
            warnings.warn(
                "The fitted curves have crossed, so a probability would be negative, in the rows "
                f"labelled {listing(index[crossed], 5)}. Those rows get no prediction.",
                stacklevel=3,
            )
        return pi, index


def sample_of(fit: Fit) -> Sample:
    return fit._sample


def solution_of(fit: Fit) -> Solution:
    return fit._solution


def family_of(fit: Fit) -> Family:
    return fit._solution.family


def inference_of(fit: Fit) -> Inference:
    """Whether the fit's likelihood tests and its standard errors hold."""
    return inference_for(fit.method, fit.cluster)


def effective_clusters_of(fit: Fit, C: Array) -> Array:
    """For each row c of C, how many clusters the standard error of c·θ in effect rests on."""
    sample = fit._sample
    assert sample.clusters is not None
    return clusters_behind(fit._solution, sample.X, sample.y, sample.w, sample.clusters, C)


def joint_wald_test(fit: Fit, C: Array) -> ChiSquaredTest:
    """Test that c·θ is 0 for every row c of C, such as some rows of `contrasts_of(fit)`.

    It has no statistic or p-value if one of them is infinite, or if the clusters are too few.
    """
    inference_of(fit).check_standard_errors("A Wald test")
    top = fit._solution.maximum
    estimates, se = top.combinations(C)
    if np.isnan(se).any():
        return ChiSquaredTest(np.nan, len(C), np.nan)
    covariance = C @ top.covariance @ C.T
    if fit.cluster is None:
        return wald_test(estimates, covariance)
    return clustered_wald_test(estimates, covariance, effective_clusters_of(fit, C).min())


def contrasts_of(fit: Fit) -> Array:
    """For each parameter, the vector c for which it is c·θ."""
    return fit._contrasts


def estimates_of(fit: Fit) -> pd.DataFrame:
    """The Wald table of all the parameters, cutpoints included."""
    return wald_table(*fit._estimates, fit.parameters)


def coefficients_of(fit: Fit) -> pd.DataFrame:
    """The same without the cutpoints. Where there are no standard errors, they are NaN."""
    return estimates_of(fit).iloc[fit._cutpoints :]


def coefficient_table(fit: Fit) -> Array:
    """The B for which the linear predictors are Bx, with a shared slope in every row."""
    table = np.empty((len(fit.categories) - 1, len(fit._sample.design.columns)))
    for (logit, column), value in zip(fit._places, fit._signs * fit._estimates[0], strict=True):
        table[slice(None) if fit._solution.shared[column] else logit, column] = value
    return table


def slopes_of(fit: Fit, per: Mapping[str, float] | None = None) -> pd.DataFrame:
    """The Wald table with no intercept or cutpoint, for a stated step in some of the columns."""
    design, table = fit._sample.design, estimates_of(fit)
    columns = [a for _, a in fit._places]
    sizes, odds = step_sizes(design, per)[columns], _in_place_of_intercept(fit._sample)
    names = table.index.to_frame(index=False)
    names["term"] += ["" if size == 1 else f" (per {size:.10g})" for size in sizes]
    names["term"] += [" (odds)" * (a in odds) for a in columns]
    index = pd.MultiIndex.from_frame(names) if names.shape[1] > 1 else pd.Index(names["term"])
    table = wald_table(sizes * fit._estimates[0], np.abs(sizes) * fit._estimates[1], index)
    return table[np.array(columns) >= design.formula.intercept]


def standardised_path(fit: Fit) -> pd.DataFrame:
    """A penalised fit's slopes at each strength, for one standard deviation of each column."""
    X, w, path = fit._sample.X, fit._sample.w, fit._path
    deviations = X - np.average(X, axis=0, weights=w)
    spread = np.sqrt(np.average(deviations**2, axis=0, weights=w))
    columns = np.array([a for _, a in fit._places])
    table: pd.DataFrame = fit._by_parameter(path.thetas) * spread[columns]
    return table.set_axis(pd.Index(path.strengths)).loc[:, columns > 0]


def labelled(fit: Fit, codes: ArrayLike, index: pd.Index) -> pd.Series:
    """The categories at these positions. A code of -1 is a gap."""
    kind = pd.CategoricalDtype(pd.Index(fit.categories), ordered=family_of(fit).ordered)
    labels = pd.Categorical.from_codes(np.asarray(codes), dtype=kind)
    return pd.Series(labels, index, name=fit.outcome)


def _in_place_of_intercept(sample: Sample) -> list[int]:
    """With no intercept, a factor's dummies each give a level's own odds, and not a ratio."""
    design = sample.design
    for term, columns in zip(design.formula.terms, design.term_columns.values(), strict=True):
        if not design.formula.intercept and all(variable in design.factors for variable in term):
            return columns
    return []


# `coursekit.display` registers these two, so that the models need not import it.


@singledispatch
def equations_page(fit: object) -> Page:
    raise NotImplementedError


@singledispatch
def working_page(fit: object, row: Row) -> Page:
    raise NotImplementedError
