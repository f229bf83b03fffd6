"""Cumulative links, F⁻¹(P(Y ≤ j)) = α_j - xβ. With the logit, this is proportional odds."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.cumulative import (
    cumulative_derivatives,
    log_probability_between,
    own_logits,
    with_ends,
)
from coursekit.derivations.likelihood import CaseDerivatives
from coursekit.derivations.links import LOGIT
from coursekit.derivations.tuned import cumulative_scores
from coursekit.maths import NOTHING, Maths, join, number
from coursekit.models.families import notation
from coursekit.models.families.family import Family, limit
from coursekit.models.families.ordinal import Ordinal
from coursekit.page import Block, Equations


class Cumulative(Ordinal):
    name = "cumulative"
    increasing = True

    def log_probabilities(self, logits: Array, drift: Array | None) -> Array:
        ends = with_ends(limit(logits, drift))
        lower, upper = ends[:, :-1], ends[:, 1:]
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            log_pi = np.where(lower == upper, -np.inf, log_probability_between(lower, upper))
        # Where two curves have crossed, one difference is negative and none is a probability.
        log_pi[np.isnan(log_pi).any(axis=1)] = np.nan
        return log_pi

    def derivatives(self, logits: Array, y: Codes, infinite: Mask | None) -> CaseDerivatives:
        lower, upper = own_logits(logits, y)
        if infinite is not None:
            lower[infinite[:, 0]], upper[infinite[:, 1]] = -np.inf, np.inf
        impossible = lower >= upper  # a step has carried one cutpoint past the next
        lower[impossible] = -np.inf
        cases = cumulative_derivatives(lower, upper, y, len(self.categories))
        cases.loglik[impossible] = -np.inf
        return cases

    def scores(self, logits: Array, y: Codes) -> tuple[Array, Array]:
        return cumulative_scores(logits, y)

    def margins(self, eta: Array, y: Codes) -> Array:
        """Each case's distance from the cutpoint below it, and to the one above."""
        lower, upper = own_logits(eta, y)
        margins = np.column_stack([-lower, upper])
        margins[np.isinf(margins)] = 0.0
        return margins

    def odds(self, counts: Array) -> tuple[Array, Array]:
        above = np.cumsum(counts[:, :0:-1], axis=1)[:, ::-1]
        return np.cumsum(counts[:, :-1], axis=1), above

    def within(self, other: Family) -> bool:
        # A symmetric link fits as well when the order is turned round.
        mirrored = replace(self, categories=self.categories[::-1])
        return other == self or (other == mirrored and self.link.symmetric)

    @property
    def has_brant_test(self) -> bool:
        return self.link is LOGIT

    def title(self, parallel: bool) -> str:
        proportional = parallel and self.link is LOGIT
        return "Proportional-odds regression" if proportional else super().title(parallel)

    @property
    def scale(self) -> str:
        return f"cumulative {self.link.name}"

    @property
    def logit_names(self) -> dict[Hashable, str]:
        return {category: f"{self.outcome} ≤ {category}" for category in self.categories[:-1]}

    @property
    def ratio_names(self) -> list[str]:
        return [f"above {category}" for category in self.categories[:-1]]

    def modelled(self, category: Hashable) -> Maths:
        return self.linked("P(" + notation.compared(self.outcome, "≤", category) + ")")

    def probability_steps(self, arguments: list[Maths], eta: Array, pi: Array) -> list[Block | str]:
        gamma, words = np.cumsum(pi)[:-1], self.link.inverse_name
        inverses = [notation.inverse(self.link, argument) for argument in arguments]
        lines = [
            (notation.gamma(category), "= " + inverse + " = " + number(value))
            for category, inverse, value in zip(self.categories, inverses, gamma, strict=False)
        ]
        edges = [NOTHING + "0", *map(number, gamma), notation.ONE]
        differences = [
            (notation.pi(category), "= " + join(" - ", [high, low]) + " = " + number(p))
            for category, low, high, p in zip(self.categories, edges, edges[1:], pi, strict=False)
        ]
        return [
            f"2. Each γ is P({self.outcome} ≤ j), the {words} of cutpoint j minus xβ:",
            Equations(lines),
            "3. Each category's probability is one γ minus the γ before it:",
            Equations(differences),
        ]
