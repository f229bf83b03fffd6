"""The multinomial model, log(π_k / π_baseline) = α_k + xβ_k, and its two-category case."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.likelihood import CaseDerivatives, multinomial_derivatives
from coursekit.derivations.softmax import log_softmax, with_baseline
from coursekit.derivations.tuned import multinomial_scores
from coursekit.maths import exp, fraction, log, number
from coursekit.models.families import notation
from coursekit.models.families.family import Coefficients, Family, leads, softmax_limit
from coursekit.models.families.notation import Line
from coursekit.page import Block, Equations


@dataclass(frozen=True)
class Baseline(Family):
    """The solver always measures from the first category. Another baseline is a subtraction."""

    chosen: Hashable | None = None  # if no case has it, the first category serves as well

    ordered = False
    has_firth = True
    penalises_every_category = True

    @property
    def reference(self) -> int:
        return self.categories.index(self.chosen) if self.chosen in self.categories else 0

    @property
    def baseline(self) -> Hashable:
        return self.categories[self.reference]

    @property
    def others(self) -> list[Hashable]:
        return [self.categories[k] for k in self._not_baseline]

    @cached_property
    def _not_baseline(self) -> list[int]:
        return [k for k in range(len(self.categories)) if k != self.reference]

    def log_probabilities(self, logits: Array, drift: Array | None) -> Array:
        full = with_baseline(logits)
        return log_softmax(full if drift is None else softmax_limit(full, with_baseline(drift)))

    def derivatives(self, logits: Array, y: Codes, infinite: Mask | None) -> CaseDerivatives:
        full = with_baseline(logits)
        if infinite is not None:
            full[infinite] = -np.inf
        return multinomial_derivatives(full, y)

    def scores(self, logits: Array, y: Codes) -> tuple[Array, Array]:
        return multinomial_scores(logits, y)

    def margins(self, eta: Array, y: Codes) -> Array:
        return leads(with_baseline(eta), y)

    def odds(self, counts: Array) -> tuple[Array, Array]:
        return counts[:, self._not_baseline], counts[:, [self.reference]]

    def within(self, other: Family) -> bool:
        return isinstance(other, Baseline)

    def relabelled(self, outcome: str, categories: Sequence[Hashable]) -> Self:
        return replace(super().relabelled(outcome, categories), chosen=categories[self.reference])

    @cached_property
    def reported(self) -> Array:
        rows = np.eye(len(self.categories))[:, 1:]
        return np.asarray(rows[self._not_baseline] - rows[self.reference])

    @cached_property
    def neutral_axes(self) -> Array:
        # Measure the K logits from their mean, which is the same whichever is the baseline.
        return np.asarray(np.linalg.cholesky(np.eye(len(self.categories) - 1) + 1))

    def title(self, parallel: bool) -> str:
        return "Multinomial logistic regression"

    @property
    def convention(self) -> str:
        baseline = f"{self.outcome} = {self.baseline}"
        return (
            f"The baseline is {baseline}. "
            f"Each category has its own logit, log(P(category) / P({baseline}))."
        )

    @property
    def direction(self) -> str:
        return f"The baseline is {self.baseline}."

    @property
    def against(self) -> str:
        return f" against {self.baseline}"

    @property
    def logit_names(self) -> dict[Hashable, str]:
        return {label: f"{label}{self.against}" for label in self.others}

    def equations(self, coefficients: Coefficients) -> tuple[Block, str]:
        lines: list[Line] = []
        for category, beta in zip(self.others, coefficients.table, strict=True):
            left = log(fraction(notation.pi(category), notation.pi(self.baseline)))
            terms = notation.named_terms(beta, coefficients.columns, coefficients.largest)
            lines += notation.sum_lines(left, terms)
        return Equations(lines), f"Each π is the probability of one category of {self.outcome}."

    def working(
        self, coefficients: Coefficients, x: Array, eta: Array, pi: Array
    ) -> list[Block | str]:
        lines: list[Line] = []
        for category, logit, beta in zip(self.others, eta, coefficients.table, strict=True):
            if np.isfinite(beta).all() and np.isfinite(logit):
                terms = notation.numeric_terms(beta, x, coefficients.intercept)
                lines += notation.sum_lines(notation.eta(category), terms, total=logit)
            else:
                lines.append((notation.eta(category), notation.TENDS_TO + number(logit)))
        first = (
            f"1. The logit of each category against the baseline, {self.outcome} = {self.baseline}:"
            if len(eta) > 1
            else f"1. The log odds of {self.outcome} = {self.others[0]}:"
        )
        if eta.max() > 700:  # the odds are infinite, or too large for a float
            second = "2. The baseline's probability tends to 0, which leaves:"
            return [first, Equations(lines), second, notation.limits(self.categories, pi)]

        odds = np.exp(eta)
        powers = [
            (exp(notation.eta(category)), "= " + exp(number(logit)) + " = " + number(value))
            for category, logit, value in zip(self.others, eta, odds, strict=True)
        ]
        total, shares = notation.shares_of_total(self.categories, odds, self.reference, pi)
        return [
            *(first, Equations(lines)),
            "2. The odds against the baseline, whose own odds are 1:",
            Equations(powers + total),
            *("3. Each probability is a share of that total:", Equations(shares)),
        ]


class Binary(Baseline):
    penalises_every_category = False

    @property
    def event(self) -> Hashable:
        return self.others[0]

    def title(self, parallel: bool) -> str:
        return "Logistic regression"

    @property
    def convention(self) -> str:
        return (
            f"The event is {self.outcome} = {self.event}. "
            f"Coefficients are on its log odds against {self.outcome} = {self.baseline}."
        )

    @property
    def direction(self) -> str:
        return f"The event is {self.event}."
