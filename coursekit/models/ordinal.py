"""`ck.ordinal`, and what its fits add to every fit's names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.models.design.levels import Label
from coursekit.models.design.limits import check_size
from coursekit.models.design.outcome import has_own_order
from coursekit.models.design.sample import Sample, take_sample
from coursekit.models.estimation import GivenStrength, estimate
from coursekit.models.families import ordinal_family
from coursekit.models.families.ordinal import Ordinal
from coursekit.models.fit import Fit, NewRows

Terms = bool | str | Iterable[str]  # True is all of them


@dataclass(frozen=True, repr=False, eq=False)
class OrdinalFit(Fit):
    kind = "ordinal"
    _all_free: bool  # whether a term that a refit adds gets a slope for each cutpoint too

    @property
    def family(self) -> str:
        """Which logits are modelled: "cumulative", "adjacent" or "continuation"."""
        return cast(Ordinal, self._solution.family).name

    @property
    def link(self) -> str:
        """The link's name: "logit", "probit" or "cloglog"."""
        return self._solution.family.link.name

    @property
    def nonparallel(self) -> list[str]:
        """The terms that have a slope for each cutpoint."""
        columns = self._sample.design.term_columns
        return [term for term in self.terms if not self._solution.shared[columns[term]].all()]

    @property
    def coef(self) -> pd.Series:
        """The slopes. A positive one moves probability towards the higher categories."""
        return self._labelled(self._estimates[0]).iloc[self._cutpoints :]

    @property
    def se(self) -> pd.Series:
        """The standard errors of `.coef`."""
        return self._labelled(self._standard_errors).iloc[self._cutpoints :]

    @property
    def cutpoints(self) -> pd.Series:
        """The α_j, one between each two categories. They are not part of `.coef`."""
        return self._labelled(self._estimates[0]).iloc[: self._cutpoints]

    @property
    def cutpoint_se(self) -> pd.Series:
        """The standard errors of `.cutpoints`."""
        return self._labelled(self._standard_errors).iloc[: self._cutpoints]

    @property
    def parameters(self) -> pd.Index:
        return pd.Index(self._names, name="term")

    def logits(self, data: NewRows = None) -> pd.DataFrame:
        """The linear predictors α_j - xβ, which are logits unless the fit has another link.

        Args:
            data: New rows, as in `.probabilities`. By default, the fitted rows.

        Returns:
            A row for each row, and a column for each category but the last.

        Example:
            >>> ck.ordinal("output ~ ca", ck.data.heart()).logits({"ca": 1}).round(2)
                  0     1     2     3
            0 -0.27  0.75  1.67  3.33
        """
        return self._logits(data)

    def cumulative(self, data: NewRows = None) -> pd.DataFrame:
        """The cumulative probabilities P(Y ≤ j).

        Args:
            data: New rows, as in `.probabilities`. By default, the fitted rows.

        Returns:
            A row for each row, and a column for each category but the last.

        Example:
            >>> ck.ordinal("output ~ ca", ck.data.heart()).cumulative({"ca": 1}).round(2)
                  0     1     2     3
            0  0.43  0.68  0.84  0.97
        """
        pi, index = self._probabilities(data)
        gamma = np.cumsum(pi, axis=1)
        return pd.DataFrame(gamma[:, :-1] / gamma[:, -1:], index, pd.Index(self.categories[:-1]))

    def refit(
        self,
        terms: Sequence[str] | None = None,
        data: pd.DataFrame | None = None,
        nonparallel: Terms | None = None,
    ) -> "OrdinalFit":
        """The same kind of model with other terms, on other rows, or with other slopes freed.

        Args:
            terms: A list of terms. By default, this fit's.
            data: A DataFrame. By default, this fit's rows, so that the two can be compared.
            nonparallel: The terms that get a slope for each cutpoint, or True for all of them.

        Returns:
            A new fit.

        Example:
            >>> fit = ck.ordinal("output ~ sex + ca", ck.data.heart())
            >>> fit.refit(nonparallel=["sex"]).coef.round(2).to_dict()
            {'sex[1] at 0|1': 1.23, 'sex[1] at 1|2': 0.75, 'sex[1] at 2|3': 0.69, 'sex[1] at 3|4':
            0.94, 'ca': 1.15}
        """
        formula, rows = self._formula_with(terms), self.data if data is None else data
        return self._fit_like(formula, rows, nonparallel)

    @property
    def _cutpoints(self) -> int:
        return len(self.categories) - 1

    @property
    def _places(self) -> list[tuple[int, int]]:
        cuts, shared = range(self._cutpoints), self._solution.shared
        return [(j, a) for a in range(len(shared)) for j in (cuts[:1] if shared[a] else cuts)]

    @property
    def _signs(self) -> Array:
        return np.where(np.arange(self.n_params) < self._cutpoints, 1.0, -1.0)

    @property
    def _names(self) -> list[str]:
        cuts = [f"{low}|{high}" for low, high in pairwise(self.categories)]
        columns, shared = self._sample.design.columns, self._solution.shared
        slopes = self._places[len(cuts) :]
        return cuts + [columns[a] + ("" if shared[a] else f" at {cuts[j]}") for j, a in slopes]

    def _labelled(self, values: Array) -> pd.Series:
        return pd.Series(values, self._names, copy=True)

    def _fit_like(
        self, formula: str, data: pd.DataFrame, nonparallel: Terms | None = None
    ) -> "OrdinalFit":
        sample = self._sample.take_like(formula, data, self.categories, shared_slopes=True)
        if nonparallel is None:
            free = {_factors(term) for term in self.nonparallel}
            kept = [term for term in sample.design.term_columns if _factors(term) in free]
            nonparallel = self._all_free or kept
        strength = self._solution.asked_strength
        return _fit(sample, self.family, self.link, nonparallel, self.method, strength)


def ordinal(
    formula: str,
    data: pd.DataFrame,
    order: Iterable[Label] | None = None,
    weights: str | None = None,
    *,
    family: str = "cumulative",
    link: str = "logit",
    nonparallel: Terms = (),
    method: str = "ml",
    strength: GivenStrength = None,
    cluster: str | None = None,
    fractional: bool = False,
) -> OrdinalFit:
    """Fit ordered categories, with a cutpoint between each two. By default, proportional odds.

    Args:
        formula: The outcome and its predictors, as in "y ~ x + g". `ck.multinomial` explains
            formulas. For a table of counts, write "cbind(low, mid, high) ~ x".
        data: A DataFrame. Rows with a gap in a column that is used are left out.
        order: The categories, lowest first. A numeric or ordered outcome brings its own.
        weights: The name of a column of frequencies. A weight of 3 is the row three times.
        family: What α_j - xβ describes: "cumulative" for P(Y ≤ j), "adjacent" for log(π_j / π_j+1),
            or "continuation" for P(Y = j | Y ≥ j).
        link: "logit", "probit" or "cloglog". The adjacent family has only the logit.
        nonparallel: The terms that get a slope for each cutpoint, or True for all of them.
        method: "ml" for maximum likelihood, or "ridge" or "lasso", which shrink the slopes.
        strength: The λ of a ridge or lasso. By default, or from a list, it is chosen by
            cross-validation.
        cluster: The name of a column, such as a person's ID, whose cases are not independent.
        fractional: Whether to accept weights or counts that are not whole.

    Returns:
        The fit. Show it for a summary, or use `.coef`, `.cutpoints` and `.probabilities()`. In
        every family, a positive slope favours the higher categories.

    Example:
        >>> fit = ck.ordinal("output ~ sex + ca", ck.data.heart())
        >>> fit.coef.round(2).to_dict()
        {'sex[1]': 1.08, 'ca': 1.15}
        >>> fit.cutpoints.round(3).to_dict()
        {'0|1': 1.643, '1|2': 2.718, '2|3': 3.642, '3|4': 5.309}
        >>> fit.n_obs, fit.dropped
        (299, {'ca': 4})
        >>> adjacent = ck.ordinal("output ~ sex + ca", ck.data.heart(), family="adjacent")
        >>> adjacent.coef.round(3).to_dict()
        {'sex[1]': 0.527, 'ca': 0.492}
        >>> miners = ck.ordinal("cbind(normal, mild, severe) ~ log(years)", ck.data.miners())
        >>> miners.n_obs, miners.coef.round(3).to_dict()
        (371, {'log(years)': 2.597})
        >>> miners.probabilities().tail(2).round(3)
           normal   mild  severe
        6   0.434  0.221   0.345
        7   0.364  0.222   0.414
    """
    listed = None if order is None else _as_order(order)
    sample = take_sample(
        formula, data, weights, listed, shared_slopes=True, fractional=fractional, cluster=cluster
    )
    outcome = sample.design.formula.outcome
    if order is None and not has_own_order(sample.data[outcome]):
        raise CoursekitError(
            f"The categories of {outcome!r} ({listing(sample.categories)}) have no order of their "
            "own, and the alphabet is rarely the right one. Pass order=[…], lowest first."
        )
    return _fit(sample, family, link, nonparallel, method, strength)


def _fit(
    sample: Sample, name: str, link: str, nonparallel: Terms, method: str, strength: GivenStrength
) -> OrdinalFit:
    design = sample.design
    if not design.formula.intercept:
        raise CoursekitError(
            "An ordinal model cannot lose its intercept, because the cutpoints are its "
            "intercepts. Take the `0 +` or `- 1` out of the formula."
        )
    family = ordinal_family(name, link, design.formula.outcome, sample.categories)
    shared = np.arange(len(design.columns)) > 0
    for term in _free_terms(nonparallel, list(design.term_columns)):
        shared[design.term_columns[term]] = False
    parameters = int(shared.sum() + (~shared).sum() * (len(sample.categories) - 1))
    check_size(len(sample.X), len(shared), parameters, {})
    solution = estimate(family, sample, shared, method, strength)
    return OrdinalFit(sample, solution, nonparallel is True)


def _free_terms(nonparallel: Terms, terms: list[str]) -> list[str]:
    if isinstance(nonparallel, bool):
        return terms * nonparallel
    names = [nonparallel] if isinstance(nonparallel, str) else nonparallel
    if not pd.api.types.is_list_like(names):
        raise CoursekitError("nonparallel= takes a list of the formula's terms, or True for all.")
    known, free = {_factors(term): term for term in terms}, []
    for name in map(str, names):
        if _factors(name) not in known:
            raise CoursekitError(
                f"nonparallel= names {name!r}, which is not a term of the formula. "
                + suggestion(name, terms)
            )
        free.append(known[_factors(name)])
    return free


def _factors(term: str) -> frozenset[str]:
    """What tells one term from another, however it is spaced, quoted or ordered."""
    return frozenset(term.replace(" ", "").replace("`", "").replace("**", "^").split(":"))


def _as_order(order: Iterable[Label]) -> list[Label]:
    labels = list(order) if pd.api.types.is_list_like(order, allow_sets=False) else []
    if not labels or any(map(pd.api.types.is_list_like, labels)):
        raise CoursekitError("order= takes a list, lowest first, such as ['low', 'mid', 'high'].")
    return labels
