"""Tests between fitted models (lesson 5): by likelihood ratio, or Wald's for clustered cases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from coursekit.analysis.checks import check_fit, check_maximum_likelihood
from coursekit.analysis.nesting import check_nested, matching_rows, restrictions
from coursekit.analysis.noted import with_notes
from coursekit.analysis.simulation import (
    chi_squared_fails,
    simulated_p_value,
    simulated_statistics,
    tables_to_simulate,
)
from coursekit.analysis.submodels import check_has_intercept, submodel, testable
from coursekit.derivations.arrays import Array
from coursekit.derivations.likelihood_ratio import aic, likelihood_ratio_test
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, inference_of, joint_wald_test, solution_of
from coursekit.page import Shown


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    reduced: Fit
    full: Fit
    statistic: float
    df: int
    p_value: float  # from χ², or Wald's
    simulate: int  # how many tables are behind the simulated p-value
    seed: int

    @property
    def is_wald(self) -> bool:
        return not inference_of(self.full).has_likelihood_tests

    @property
    def chi_squared_holds(self) -> bool:
        """False if either fit is separated, or has curves that meet."""
        return not (chi_squared_fails(self.reduced) or chi_squared_fails(self.full))

    @cached_property
    def simulated_statistics(self) -> Array:
        """G² in each table simulated from the reduced fit. They are made when first asked for."""
        if not self.simulate:
            return np.zeros(0)
        rows = matching_rows(self.reduced, self.full)
        return simulated_statistics(self.reduced, self.full, rows, self.simulate, self.seed)

    @property
    def simulated_p_value(self) -> float:
        """NaN if no tables were simulated. Near separation it is at least χ²'s."""
        if not self.simulate:
            return np.nan
        p = simulated_p_value(self.statistic, self.simulated_statistics)
        # Near separation, the reduced fit is surer than the truth, and its tables' G² small.
        before, after = (solution_of(fit).determined.shape[1] for fit in (self.reduced, self.full))
        is_near_separation = self.reduced.separated or after <= before
        return max(p, self.p_value) if is_near_separation else p

    @property
    def p_to_report(self) -> float:
        """The simulated p-value if there is one, or else `p_value` if it holds, or else NaN."""
        if self.simulate or not (self.is_wald or self.chi_squared_holds):
            return self.simulated_p_value
        return self.p_value


def lrt(reduced: Fit, full: Fit, simulate: int | None = None, seed: int = 0) -> Comparison:
    """Test whether the full model's extra parameters improve the fit by more than chance would.

    Clustered fits get a Wald test of the same hypothesis, and `.is_wald` is then true.

    Args:
        reduced, full: Two fits to the same rows, the first nested in the second. The full model may
            add terms or free an ordinal model's slopes. An adjacent-category model is nested in the
            multinomial one.
        simulate: How many tables to draw from the reduced fit, for a p-value that needs no χ². By
            default there are some where χ² fails and they are quick to fit, and otherwise none.
        seed: The seed of those tables.

    Returns:
        A result that shows its working, with `.statistic` (G²), `.df`, `.reduced` and `.full`.
        `.p_value` comes from χ², which fails if a fit is separated or its curves meet;
        `.chi_squared_holds` is then false. `.simulated_p_value` comes from `.simulated_statistics`.
        `.p_to_report` is the simulated one if there is one, or else `.p_value` if it holds, or NaN.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> test = ck.lrt(fit.refit(["Mg", "Al"]), fit)
        >>> round(test.statistic, 3), test.df, round(test.p_value, 3)
        (4.947, 2, 0.084)
        >>> iris = ck.multinomial("Species ~ .", ck.data.iris())  # separated
        >>> test = ck.lrt(iris.refit(["Sepal.Length", "Sepal.Width", "Petal.Length"]), iris)
        >>> round(test.p_value, 3), round(test.simulated_p_value, 3)
        (0.003, 0.014)
    """
    for fit in (reduced, full):
        check_fit(fit, "For two log-likelihoods, use ck.likelihood_ratio_test.")
        check_testable(fit)
    if reduced.cluster != full.cluster:
        raise CoursekitError("The two models have different clusters. Use one cluster=.")
    check_nested(reduced, full)
    unsafe = chi_squared_fails(reduced) or chi_squared_fails(full)
    return compare(reduced, full, tables_to_simulate(simulate, seed, full, unsafe, 1), seed)


def compare(reduced: Fit, full: Fit, tables: int = 0, seed: int = 0) -> Comparison:
    """For fits that are known to be nested."""
    if inference_of(full).has_likelihood_tests:
        test = likelihood_ratio_test(reduced.loglik, full.loglik, full.n_params - reduced.n_params)
    else:
        test = joint_wald_test(full, restrictions(reduced, full))
    return Comparison(reduced, full, *test, tables, seed)


def drop1(fit: Fit, simulate: int | None = None, seed: int = 0) -> pd.DataFrame:
    """Test each term against the model without it.

    `x` is not tested beside `x:g` or `I(x^2)`, where the result would depend on where 0 is.

    Args:
        fit: A fitted model.
        simulate, seed: As in `ck.lrt`.

    Returns:
        A row for each term. `deviance` and `aic` belong to the model without it. A clustered fit
        gets Wald tests, and neither of those columns.

    Example:
        >>> ck.drop1(ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())).round(3)
              df  deviance      aic  statistic  p_value
        term
        Ba     2   204.672  216.672      4.947    0.084
        Mg     2   230.673  242.673     30.948    0.000
        Al     2   240.992  252.992     41.267    0.000
    """
    check_testable(fit)
    check_has_intercept(fit)
    terms, unsafe = pd.Index(testable(fit), name="term"), chi_squared_fails(fit)
    tables = tables_to_simulate(simulate, seed, fit, unsafe, len(terms))
    others = [[other for other in fit.terms if other != term] for term in terms]
    if not inference_of(fit).has_likelihood_tests:
        tests = [compare(fit.refit(rest), fit) for rest in others]
        rows = [[test.df, test.statistic, test.p_value] for test in tests]
        table = pd.DataFrame(rows, terms, ["df", "statistic", "p_value"])
        return with_notes(table, wald_note(fit, table["p_value"].hasnans), wald=True)

    rows = []
    for rest in others:
        deviance, n_params = submodel(fit, rest)
        G2, df, p = likelihood_ratio_test(-deviance / 2, fit.loglik, fit.n_params - n_params)
        rows.append([df, deviance, aic(deviance, n_params), G2, p])
    table = pd.DataFrame(rows, terms, ["df", "deviance", "aic", "statistic", "p_value"])
    if tables:
        tests = [compare(fit.refit(rest), fit, tables, seed) for rest in others]
        table["simulated_p_value"] = [test.simulated_p_value for test in tests]
    if not unsafe:
        return table
    instead = "For one that can, use ck.drop1(fit, simulate=1000)."
    if tables:
        instead = f"Use simulated_p_value, from {tables:,} simulated tables."
    note = f"{why_chi_squared_fails(fit)}, so a p-value from χ² cannot be trusted. {instead}"
    return with_notes(table, note, unsafe=True)


def check_testable(fit: Fit) -> None:
    """Refuse a fit that has neither likelihood-ratio tests nor Wald's in their place."""
    check_fit(fit)
    inference_of(fit).check_standard_errors("A test")
    if inference_of(fit).has_likelihood_tests:
        check_maximum_likelihood(fit, "A test")


def wald_note(fit: Fit, some_lacking: bool) -> str:
    note = (
        f"The cases are clustered by {fit.cluster}, so Wald's test, with the sandwich covariance, "
        "takes the place of the likelihood ratio. Its p-value allows for the number of clusters."
    )
    if some_lacking:
        note += " There is none where a coefficient is infinite, or the clusters are too few."
    return note


def why_chi_squared_fails(*fits: Fit) -> str:
    separated = any(fit.separated for fit in fits)
    return "The data are separated" if separated else "Two of the fitted curves meet"
