"""`ck.multinomial` and `ck.logistic`, and what their fits add to every fit's names."""

from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Self, cast

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array
from coursekit.derivations.wald import wald_table
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.levels import Label
from coursekit.models.design.outcome import position
from coursekit.models.design.sample import Sample, take_sample
from coursekit.models.estimation import GivenStrength, estimate
from coursekit.models.families.baseline import Baseline, Binary
from coursekit.models.fit import Fit, NewRows, inference_of
from coursekit.models.solver.solution import Solution


class BaselineFit(Fit):
    @property
    def baseline(self) -> Label:
        """The category that the others are measured from."""
        return self._family.baseline

    @property
    def others(self) -> list[Label]:
        """The categories that have a logit of their own."""
        return self._family.others

    @property
    def _family(self) -> Baseline:
        return cast(Baseline, self._solution.family)

    @property
    def _places(self) -> list[tuple[int, int]]:
        return list(product(range(len(self.others)), range(len(self._sample.design.columns))))


class MultinomialFit(BaselineFit):
    kind = "multinomial"

    @property
    def coef(self) -> pd.DataFrame:
        """The coefficients, with a row for each category but the baseline."""
        return self._by_category(self._estimates[0])

    @property
    def se(self) -> pd.DataFrame:
        """The standard errors of `.coef`."""
        return self._by_category(self._standard_errors)

    @property
    def parameters(self) -> pd.Index:
        pairs = list(product(self.others, self._sample.design.columns))
        return pd.MultiIndex.from_tuples(pairs, names=["category", "term"])

    def logits(self, data: NewRows = None) -> pd.DataFrame:
        """The logits against the baseline, with ±∞ where separation parts them for ever.

        Args:
            data: New rows, as in `.probabilities`. By default, the fitted rows.

        Returns:
            A row for each row, and a column for each category but the baseline.

        Example:
            >>> ck.multinomial("Type ~ Al", ck.data.glass()).logits({"Al": 1}).round(2)
                  2     7
            0 -0.74 -5.77
        """
        return self._logits(data)

    def with_baseline(self, baseline: Label) -> Self:
        """The same fit, measured from another category.

        Args:
            baseline: That category.

        Returns:
            A fit with other coefficients and the same probabilities.

        Example:
            >>> iris = ck.multinomial("Species ~ Petal.Length", ck.data.iris())
            >>> iris.separated
            True
            >>> iris.with_baseline("versicolor").coef.round(2)
                       Intercept  Petal.Length
            setosa           inf          -inf
            virginica     -43.78           9.0
        """
        chosen = self.categories[position(baseline, self.categories, "baseline")]
        family = replace(self._family, chosen=chosen)
        return replace(self, _solution=replace(self._solution, family=family))

    def pair(self, a: Label, b: Label) -> pd.DataFrame:
        """The coefficients of log(π_a / π_b), with their Wald tests.

        Args:
            a, b: Two categories.

        Returns:
            A row for each coefficient.

        Example:
            >>> ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass()).pair(7, 2).round(3)
                       estimate     se      z  p_value
            term
            Intercept    -4.995  1.930 -2.588    0.010
            Ba            1.607  0.772  2.081    0.037
            Mg           -0.754  0.291 -2.589    0.010
            Al            2.859  1.090  2.622    0.009
        """
        first, second = (position(label, self.categories, "category") for label in (a, b))
        if first == second:
            raise CoursekitError(f"A pair needs two categories, but both are {listing([a])}.")
        logits, columns = np.eye(len(self.categories))[:, 1:], self._sample.design.columns
        difference = np.tile(logits[first] - logits[second], (len(columns), 1))
        C = self._solution.contrasts(difference, np.arange(len(columns)))
        table = wald_table(*self._solution.maximum.combinations(C), pd.Index(columns, name="term"))
        return table if inference_of(self).has_standard_errors else table[["estimate"]]

    def _by_category(self, values: Array) -> pd.DataFrame:
        table = values.reshape(len(self.categories) - 1, -1)
        rows, columns = self._axes
        return pd.DataFrame(table, rows.copy(), columns.copy(), copy=True)

    @cached_property
    def _axes(self) -> tuple[pd.Index, pd.Index]:
        return pd.Index(self.others), pd.Index(self._sample.design.columns)

    def _fit_like(self, formula: str, data: pd.DataFrame) -> Self:
        sample = self._sample.take_like(formula, data)
        strength = self._solution.asked_strength
        return type(self)(sample, _solve(Baseline, sample, self.baseline, self.method, strength))


class LogisticFit(BaselineFit):
    kind = "logistic"

    @property
    def event(self) -> Label:
        """The category whose odds are modelled."""
        return self.others[0]

    @property
    def coef(self) -> pd.Series:
        """The intercept and the slopes."""
        return pd.Series(self._estimates[0], self._sample.design.columns, copy=True)

    @property
    def se(self) -> pd.Series:
        """The standard errors of `.coef`."""
        return pd.Series(self._standard_errors, self._sample.design.columns, copy=True)

    @property
    def parameters(self) -> pd.Index:
        return pd.Index(self._sample.design.columns, name="term")

    def logits(self, data: NewRows = None) -> pd.Series:
        """The log odds of the event.

        Args:
            data: New rows, as in `.probabilities`. By default, the fitted rows.

        Returns:
            A number for each row.

        Example:
            >>> ck.logistic("admit ~ gpa", ck.data.admissions()).logits({"gpa": 3}).round(2).item()
            -1.2
        """
        return self._logits(data).iloc[:, 0].rename("logit")

    def _fit_like(self, formula: str, data: pd.DataFrame) -> "LogisticFit":
        sample = self._sample.take_like(formula, data)
        return _logistic(sample, self.event, self.method, self._solution.asked_strength)


def multinomial(
    formula: str,
    data: pd.DataFrame,
    baseline: Label | None = None,
    weights: str | None = None,
    method: str = "ml",
    *,
    strength: GivenStrength = None,
    cluster: str | None = None,
    fractional: bool = False,
) -> MultinomialFit:
    """Fit unordered categories, with one logit for each against the baseline.

    The model is log(π_k / π_baseline) = α_k + xβ_k.

    Args:
        formula: Text that names the outcome's column, then `~`, then the predictors' columns with
            `+` between them, as in "party ~ age + degree". The notes below say more.
        data: A DataFrame. Rows with a gap in a column that is used are left out.
        baseline: The category that the others are measured from. By default, the first.
        weights: The name of a column of frequencies. A weight of 3 is the row written three times,
            so survey weights would give standard errors that are far too small.
        method: "ml" for maximum likelihood; "firth", which is finite under separation; or "ridge"
            or "lasso", which shrink the slopes for prediction.
        strength: The λ of a ridge or lasso, from 1e-8 to 1e8. By default, or from a list, it is
            chosen by ten-fold cross-validation.
        cluster: The name of a column, such as a person's ID, whose cases are not independent. Every
            standard error then allows for that.
        fractional: Whether to accept weights or counts that are not whole.

    Returns:
        The fit. Show it for a summary, or use `.coef`, `.odds_ratios()` and `.probabilities()`.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> fit.coef.round(3)
           Intercept     Ba     Mg     Al
        2     -0.863 -0.256 -1.281  4.046
        7     -5.858  1.351 -2.035  6.905
        >>> round(fit.deviance, 1)
        199.7
        >>> ridge = ck.multinomial("Type ~ .", ck.data.glass(), method="ridge")
        >>> ridge.strength, round(ridge.deviance, 1)
        (0.02, 177.2)

    Notes:
        A formula means what it means in R, or is refused. A numeric column gets a slope. A text,
        boolean or categorical column is a factor: each level is compared with the first.

        - `y ~ x * g` is `x + g + x:g`, where `x:g` is the interaction. `(x + z + g)^2` has the
          three and their pairs, and `g / x` has a slope within each level.
        - `y ~ .` uses every other column but the weights and clusters, and `. - x` leaves one out.
        - `y ~ 1` has no predictors, and `y ~ 0 + g` has no intercept.
        - `C(x)` makes a number a factor, and `relevel(g, "b")` chooses the first level.
        - `log(x)`, `I(x^2)` and `ns(x, 3)` are transforms. Arithmetic goes inside `I()`.
        - A name with spaces goes between backticks.
        - `cbind(a, b, c) ~ x` takes a table with a column of counts for each category. A count may
          be worked out and named, as in `cbind(dead=k, alive=n - k)`.
    """
    sample = take_sample(formula, data, weights, fractional=fractional, cluster=cluster)
    reference = 0 if baseline is None else position(baseline, sample.categories, "baseline")
    solution = _solve(Baseline, sample, sample.categories[reference], method, strength)
    return MultinomialFit(sample, solution)


def logistic(
    formula: str,
    data: pd.DataFrame,
    event: Label | None = None,
    weights: str | None = None,
    method: str = "ml",
    *,
    strength: GivenStrength = None,
    cluster: str | None = None,
    fractional: bool = False,
) -> LogisticFit:
    """Fit the log odds of one of two categories.

    Args:
        formula: The outcome and its predictors, as in "y ~ x + g". `ck.multinomial` explains
            formulas. For a table of counts, write "cbind(yes, no) ~ x".
        data: A DataFrame. Rows with a gap in a column that is used are left out.
        event: The category whose odds are modelled. By default it is 1, True or "yes", or else the
            second. In a table of counts it is the first.
        weights: The name of a column of frequencies. A weight of 3 is the row three times.
        method: "ml" for maximum likelihood; "firth", which is finite under separation; or "ridge"
            or "lasso", which shrink the slopes for prediction.
        strength: The λ of a ridge or lasso. By default, or from a list, it is chosen by
            cross-validation.
        cluster: The name of a column, such as a person's ID, whose cases are not independent.
        fractional: Whether to accept weights or counts that are not whole.

    Returns:
        The fit. Show it for a summary, or use `.coef`, `.odds_ratios()` and `.probabilities()`.

    Example:
        >>> fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
        >>> round(fit.deviance, 1)
        458.5
        >>> lasso = ck.logistic("admit ~ .", ck.data.admissions(), method="lasso", strength=0.05)
        >>> lasso.coef[lasso.coef == 0].index.tolist()
        ['rank[2]']
    """
    sample = take_sample(formula, data, weights, fractional=fractional, cluster=cluster)
    return _logistic(sample, event, method, strength)


def _logistic(
    sample: Sample, event: Label | None, method: str, strength: GivenStrength
) -> LogisticFit:
    if len(sample.categories) > 2:
        raise CoursekitError(
            f"A logistic model needs two categories, but {sample.design.formula.outcome!r} has "
            f"{listing(sample.categories)}. Use ck.multinomial or ck.ordinal, or add a column "
            "that is True for the event."
        )
    reference = 1 - position(sample.event if event is None else event, sample.categories, "event")
    return LogisticFit(
        sample, _solve(Binary, sample, sample.categories[reference], method, strength)
    )


def _solve(
    kind: type[Baseline], sample: Sample, baseline: Label, method: str, strength: GivenStrength
) -> Solution:
    family = kind(sample.design.formula.outcome, sample.categories, chosen=baseline)
    shared = np.zeros(len(sample.design.columns), dtype=bool)
    return estimate(family, sample, shared, method, strength)
