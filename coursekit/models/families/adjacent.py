"""Adjacent-category logits, log(π_j / π_(j+1)) = α_j - xβ."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from coursekit.derivations.adjacent import adjacent_derivatives, baseline_logits
from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.likelihood import CaseDerivatives
from coursekit.derivations.links import LOGIT
from coursekit.derivations.softmax import log_softmax
from coursekit.maths import NOTHING, Maths, exp, fraction, log, number
from coursekit.models.families import notation
from coursekit.models.families.baseline import Baseline
from coursekit.models.families.family import Family, leads, softmax_limit
from coursekit.models.families.ordinal import Ordinal
from coursekit.page import Block, Equations


@dataclass(frozen=True)
class Adjacent(Ordinal):
    # How many steps apart the neighbours are. A training set may lack the category between two.
    steps: tuple[int, ...] = (1,)

    name = "adjacent"
    links = (LOGIT,)  # π_j / π_(j+1) is an odds, and no other link gives a model in common use

    def log_probabilities(self, logits: Array, drift: Array | None) -> Array:
        full = self._from_first(logits)
        return log_softmax(full if drift is None else softmax_limit(full, self._from_first(drift)))

    def derivatives(self, logits: Array, y: Codes, infinite: Mask | None) -> CaseDerivatives:
        full = self._from_first(logits)
        if infinite is not None:
            full[infinite] = -np.inf
        loglik, u, W = adjacent_derivatives(full, y)
        u *= self.steps
        W *= np.outer(self.steps, self.steps)
        return CaseDerivatives(loglik, u, W)

    def margins(self, eta: Array, y: Codes) -> Array:
        return leads(self._from_first(eta), y)

    def odds(self, counts: Array) -> tuple[Array, Array]:
        return counts[:, :-1], counts[:, 1:]

    def within(self, other: Family) -> bool:
        """It is a multinomial model whose slopes grow in equal steps."""
        mirrored = replace(self, categories=self.categories[::-1])
        return other in (self, mirrored) or isinstance(other, Baseline)

    def among(self, present: Codes) -> Self:
        return replace(super().among(present), steps=tuple(np.diff(present).tolist()))

    def title(self, parallel: bool) -> str:
        return "Adjacent-category logit model"

    @property
    def scale(self) -> str:
        return "adjacent-category logit"

    @property
    def logit_names(self) -> dict[Hashable, str]:
        return {low: f"{low} against {high}" for low, high in pairwise(self.categories)}

    @property
    def ratio_names(self) -> list[str]:
        return [f"{high} against {low}" for low, high in pairwise(self.categories)]

    def modelled(self, category: Hashable) -> Maths:
        following = dict(pairwise(self.categories)).get(category, "j+1")
        return log(fraction(notation.pi(category), notation.pi(following)))

    def probability_steps(self, arguments: list[Maths], eta: Array, pi: Array) -> list[Block | str]:
        if np.abs(eta).sum() > 700 or not pi.all():  # some odds are infinite, or too large
            return super().probability_steps(arguments, eta, pi)
        first, odds = self.categories[0], np.exp(baseline_logits(eta))
        ratios = [
            (
                fraction(notation.pi(low), notation.pi(high)),
                "= " + exp(argument) + " = " + number(np.exp(logit)),
            )
            for (low, high), argument, logit in zip(
                pairwise(self.categories), arguments, eta, strict=True
            )
        ]
        chained = [
            (
                fraction(notation.pi(category), notation.pi(first)),
                "= "
                + fraction(number(odds[k]) if k else NOTHING + "1", number(np.exp(eta[k])))
                + " = "
                + number(odds[k + 1]),
            )
            for k, category in enumerate(self.categories[1:])
        ]
        total, shares = notation.shares_of_total(self.categories, odds[1:], 0, pi)
        return [
            *("2. The odds of each category against the next:", Equations(ratios)),
            f"3. Divide by each in turn, for the odds against {self.outcome} = {first}:",
            Equations(chained + total),
            *("4. Each probability is a share of that total:", Equations(shares)),
        ]

    def _from_first(self, logits: Array) -> Array:
        return baseline_logits(logits * self.steps)
