"""Brant's test of proportional odds (lesson 7).

Split the outcome at each cutpoint, fit a binary model to each split, and ask whether their slopes
differ by more than chance.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.analysis.checks import check_has_predictors
from coursekit.analysis.submodels import testable
from coursekit.derivations.brant import joint_covariance
from coursekit.derivations.likelihood_ratio import ChiSquaredTest
from coursekit.derivations.wald import wald_test
from coursekit.errors import CoursekitError
from coursekit.models.design.levels import codes_among
from coursekit.models.design.limits import check_size
from coursekit.models.families.baseline import Binary
from coursekit.models.fit import Fit, family_of, inference_of, sample_of, solution_of
from coursekit.models.solver.solution import solve
from coursekit.page import Shown


@dataclass(frozen=True, repr=False, eq=False)
class Brant(Shown):
    fit: Fit
    statistic: float
    df: int
    p_value: float
    table: pd.DataFrame  # the test of each term alone
    slopes: pd.DataFrame  # a row for each coefficient, and a column for each split
    slope_se: pd.DataFrame
    separated: list[str]  # the splits whose binary fit is separated
    rare: list[tuple[str, object]]  # the factors' levels with too few cases for χ²

    @property
    def p_to_report(self) -> float:
        """`p_value`, or NaN if a level is too rare for it to hold."""
        return np.nan if self.rare else self.p_value


def brant(fit: Fit) -> Brant:
    """Test proportional odds: whether each slope is the same at every cutpoint.

    It fits a binary model to each split of the outcome, and compares their slopes. As in
    `ck.drop1`, `x` has no test of its own beside `x:g` or `I(x^2)`.

    Args:
        fit: A proportional-odds fit. For another family or link, or where a test is NaN, use
            `ck.lrt(fit, fit.refit(nonparallel=True))`.

    Returns:
        A result with the test of all the terms in `.statistic`, `.df` and `.p_value`, that of each
        in `.table`, and each split's `.slopes` and `.slope_se`. A test is NaN if it needs an
        infinite slope from a `.separated` split, or if the binary fits cross too far. `.rare` lists
        levels with under two cases for each category, whose p-values are too small.
        `.p_to_report` is then NaN, and the summary leaves them out.

    Example:
        >>> ck.brant(ck.ordinal("output ~ sex + ca", ck.data.heart())).table.round(4)
              statistic  df  p_value
        term
        sex      3.5143   3   0.3189
        ca       2.4524   3   0.4840
    """
    _check(fit)
    sample, K = sample_of(fit), len(fit.categories)
    cuts, design = fit.parameters[: K - 1].rename("split"), sample.design
    binary, unshared = Binary(fit.outcome, [False, True]), np.zeros(len(design.columns), dtype=bool)
    # Each split models P(Y > j), so its slopes have the ordinal fit's sign.
    splits = [
        solve(binary, sample.X, (sample.y > j).astype(np.intp), sample.w, design.columns, unshared)
        for j in range(K - 1)
    ]
    tops = [split.maximum for split in splits]
    Z, to_slopes = splits[0].scaling.apply(sample.X), splits[0].scaling.to_user_units[1:]
    slopes, se = np.array([top.combinations(to_slopes) for top in tops]).transpose(1, 2, 0)
    theta = np.concatenate([top.theta for top in tops])
    pi = [split.probabilities(Z)[:, 1] for split in splits]
    covariance = joint_covariance(Z, sample.w, pi, [top.covariance for top in tops])

    def test(columns: list[int]) -> ChiSquaredTest:
        rows = np.array(columns) - 1
        # An orthonormal basis tests the same hypothesis, whatever the predictors' units.
        basis = np.linalg.qr(to_slopes[rows].T)[0].T
        D = np.kron(np.diff(np.eye(len(cuts)), axis=0), basis)  # each slope minus the next split's
        variance = D @ covariance @ D.T
        if not np.isfinite(slopes[rows]).all() or np.linalg.eigvalsh(variance)[0] <= 0:
            return ChiSquaredTest(np.nan, len(D), np.nan)
        return wald_test(D @ theta, variance)

    terms = testable(fit)
    by_term = [test(design.term_columns[term]) for term in terms]
    names = pd.Index(design.columns[1:], name="term")
    return Brant(
        fit,
        *test(list(range(1, Z.shape[1]))),
        pd.DataFrame(by_term, pd.Index(terms, name="term")),
        pd.DataFrame(slopes, names, cuts),
        pd.DataFrame(se, names, cuts),
        [cut for cut, split in zip(cuts, splits, strict=True) if split.separated],
        _rare_levels(fit),
    )


def _rare_levels(fit: Fit) -> list[tuple[str, object]]:
    sample, rare = sample_of(fit), list[tuple[str, object]]()
    for name, levels in sample.design.levels.items():
        cases = np.bincount(codes_among(sample.data[name], levels), sample.w)
        rare += [(name, levels[code]) for code in np.flatnonzero(cases < 2 * len(fit.categories))]
    return rare


def _check(fit: Fit) -> None:
    check_has_predictors(fit)
    family, shared = family_of(fit), solution_of(fit).shared
    if not family.ordered:
        raise CoursekitError(
            f"A {fit.kind} model does not assume proportional odds. Test a fit from ck.ordinal."
        )
    if len(fit.categories) == 2:
        raise CoursekitError("With two categories there is one cutpoint, and so nothing to test.")
    inference_of(fit).check_standard_errors("Brant's test")
    if not inference_of(fit).has_likelihood_tests:
        raise CoursekitError(
            f"Brant's test needs independent cases, but these are clustered by {fit.cluster!r}. "
            "For a Wald test of the shared slopes, use ck.lrt(fit, fit.refit(nonparallel=True))."
        )
    if not (family.has_brant_test and shared[1:].all()):
        raise CoursekitError(
            "Brant's test is for cumulative logits with every slope shared. To test this model's "
            "shared slopes, use ck.lrt(fit, fit.refit(nonparallel=True))."
        )
    rows, columns = sample_of(fit).X.shape
    check_size(rows, columns, columns * (len(fit.categories) - 1), {})
