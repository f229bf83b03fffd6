"""Whether a model fits: against the saturated model, or by groups where the cells are sparse."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import bdtrc, chdtrc

from coursekit.analysis.cases import as_counts
from coursekit.analysis.checks import check_maximum_likelihood, check_whole, column_of
from coursekit.analysis.curvature import curvature
from coursekit.analysis.hosmer_lemeshow import GroupedTest, grouped_test
from coursekit.derivations import goodness
from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.errors import CoursekitError
from coursekit.models.design.levels import codes_among, levels_of
from coursekit.models.fit import Fit, sample_of, solution_of
from coursekit.models.solver.solution import Solution
from coursekit.page import Shown


@dataclass(frozen=True, repr=False, eq=False)
class GoodnessOfFit(Shown):
    fit: Fit
    by: list[str]  # the columns that divide the table, apart from the predictors
    observed: pd.DataFrame  # a row for each pattern of the predictors, a column for each category
    expected: pd.DataFrame
    residuals: pd.DataFrame
    deviance: float
    pearson: float
    df: int
    sparse: bool
    grouped: GroupedTest
    unpooled: "GoodnessOfFit | None" = None  # by the rows of a table of counts, if some were pooled

    @property
    def deviance_p_value(self) -> float:
        return self._tail(self.deviance)

    @property
    def pearson_p_value(self) -> float:
        return self._tail(self.pearson)

    @cached_property
    def curvature(self) -> pd.DataFrame:
        """The test of each number's shape. They are made when first asked for."""
        is_worth_simulating = self.sparse and not solution_of(self.fit).can_cross
        return curvature(self.fit, simulate=None if is_worth_simulating else 0)

    @property
    def p_value(self) -> float:
        """The one to report: that of G², or for sparse cells the grouped test with the shapes'."""
        if not self.sparse:
            return self.deviance_p_value
        shapes = _together(self.curvature["p_value"])
        return _together([self.grouped.p_value, shapes])

    def _tail(self, statistic: float) -> float:
        return np.nan if self.sparse or self.df < 1 else float(chdtrc(self.df, statistic))


def goodness_of_fit(fit: Fit, by: str | Iterable[str] = (), groups: int = 10) -> GoodnessOfFit:
    """Compare the counts with the model's, for each set of cases that share their predictors.

    Where those counts are sparse, it makes a grouped test in the manner of Hosmer–Lemeshow. That
    can miss a gross curve, so it also tests each number's shape.

    Args:
        fit: A fitted model.
        by: Further columns that divide the table.
        groups: The most cells that the grouped test makes for one category.

    Returns:
        A result whose `.p_value` is the one to report. `.observed`, `.expected` and the
        standardised `.residuals` have a row for each pattern of the predictors. `.deviance` (G²)
        and `.pearson` (X²) are on `.df` degrees of freedom, and `.deviance_p_value` and
        `.pearson_p_value` are NaN if the table is `.sparse`. The tests are then `.grouped` and
        `.curvature`. If the formula pooled rows of a table of counts, `.unpooled` keeps them apart,
        as R does.

    Example:
        >>> miners = ck.ordinal("cbind(normal, mild, severe) ~ log(years)", ck.data.miners())
        >>> test = ck.goodness_of_fit(miners)
        >>> round(test.deviance, 3), round(test.pearson, 3), test.df, round(test.p_value, 3)
        (5.027, 4.699, 13, 0.975)
        >>> test = ck.goodness_of_fit(ck.ordinal("output ~ sex + ca + age", ck.data.heart()))
        >>> test.sparse, round(test.grouped.p_value, 3), round(test.p_value, 3)
        (True, 0.274, 0.077)
    """
    check_maximum_likelihood(fit, "A test of fit")
    check_whole("groups", groups, 2, 50)
    sample = sample_of(fit)
    index, first, pattern = _patterns(fit, by)
    result = _compare_counts(fit, index, first, pattern, groups)
    further = index.names[len(sample.design.predictors) :] if len(index) > 1 else []
    result = replace(result, by=list(map(str, further)))

    starts = np.arange(len(sample.y))[sample.table_rows]
    if not sample.design.formula.counts or len(starts) <= len(index):
        return result
    own_row = np.searchsorted(starts, np.arange(len(sample.y)), side="right") - 1
    labels = sample.data.index[starts]
    return replace(result, unpooled=_compare_counts(fit, labels, starts, own_row, groups))


def _compare_counts(
    fit: Fit, index: pd.Index, first: Codes, pattern: Codes, groups: int
) -> GoodnessOfFit:
    sample, solution = sample_of(fit), solution_of(fit)
    observed = np.zeros((len(index), len(fit.categories)))
    np.add.at(observed, (pattern, sample.y), sample.w)
    Z, n = solution.scaling.apply(sample.X[first]), observed.sum(axis=1)
    pi, covariance = solution.probabilities(Z), solution.expected_covariance(Z, n)
    expected = n[:, np.newaxis] * pi
    closed, parameters = _closed_cells(solution, Z, expected)
    expected[closed] = 0.0

    # Var(O - E) = nπ(1 - π) - Var(E), the last by the delta method
    variance = expected * (1 - pi)
    for rows, k, gradients in solution.log_probability_gradients(Z):
        of_log = ((gradients @ covariance) * gradients).sum(axis=1)
        variance[rows, k] -= expected[rows, k] ** 2 * of_log
    residuals = goodness.standardised_residuals(observed, expected, variance)

    # A cell that the fit rules out cannot vary, and nor can the only other one in its row.
    possible, categories = expected > 0, pd.Index(fit.categories)
    df = int(possible.sum()) - len(observed) - parameters
    varying = possible & (possible.sum(axis=1, keepdims=True) > 1)
    return GoodnessOfFit(
        fit,
        by=[],
        observed=pd.DataFrame(as_counts(observed), index, categories),
        expected=pd.DataFrame(expected, index, categories),
        residuals=pd.DataFrame(residuals, index, categories),
        deviance=goodness.deviance_statistic(observed, expected),
        pearson=goodness.pearson_statistic(observed, expected),
        df=df,
        sparse=df > 0 and goodness.too_sparse(expected[varying], df),
        grouped=grouped_test(solution, Z, observed, pi, covariance, groups),
    )


def _together(p_values: Iterable[float]) -> float:
    """Šidák's 1 - (1 - p)^k for the smallest of k, which holds for dependent χ² tests too."""
    given = [float(p) for p in p_values if not np.isnan(p)]
    return float(bdtrc(0, len(given), min(given))) if given else np.nan


def _closed_cells(solution: Solution, Z: Array, expected: Array) -> tuple[Mask, int]:
    """The cells between curves that meet, and how many parameters the other cells determine."""
    is_empty = expected[:, 1:-1] < 0.01  # With millions of cases, a narrow gap may hold some.
    meet, basis = solution.curves_meet(Z) & is_empty, solution.determined
    rows, j = np.nonzero(meet)
    gaps = solution.layout.gradients(Z[rows], np.diff(np.eye(solution.layout.logits), axis=0)[j])
    held = int(np.linalg.matrix_rank(gaps @ basis, tol=1e-8)) if len(rows) else 0
    return np.pad(meet, [(0, 0), (1, 1)]), basis.shape[1] - held


def _patterns(fit: Fit, by: str | Iterable[str]) -> tuple[pd.Index, Codes, Codes]:
    """The distinct values of the predictors, a row that has each, and which each row has."""
    sample = sample_of(fit)
    if not (isinstance(by, str) or pd.api.types.is_list_like(by)):
        raise CoursekitError("by= takes the name of a column, or a list of names.")
    further, counts = [by] if isinstance(by, str) else list(by), sample.design.formula.counts
    for name in further:
        if name is not None and name in (sample.weights, counts and counts.count):
            raise CoursekitError(
                f"{name!r} counts the cases, so it cannot divide them into groups."
            )
    names = [*sample.design.predictors, *further]
    columns = {name: column_of(fit, name, whole=True) for name in names}
    if not columns:
        return pd.Index(["all"], name="cases"), np.zeros(1, np.intp), np.zeros_like(sample.y)
    levels = sample.design.levels
    codes = {
        name: codes_among(column, levels[name]) if name in levels else levels_of(column).codes
        for name, column in columns.items()
    }
    pattern = pd.DataFrame(codes).groupby(list(codes)).ngroup().to_numpy().astype(np.intp)
    first = np.unique(pattern, return_index=True)[1]
    values = pd.DataFrame({name: column.array[first] for name, column in columns.items()})
    return values.set_index(list(columns)).index, first, pattern
