"""Continuation ratios, F⁻¹(P(Y = j | Y ≥ j)) = α_j - xβ, for categories reached in turn."""

from collections.abc import Hashable

import numpy as np
from scipy.special import expit

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.continuation import (
    continuation_derivatives,
    continuation_log_probabilities,
    stage_signs,
)
from coursekit.derivations.likelihood import CaseDerivatives
from coursekit.derivations.links import logits_for
from coursekit.maths import TIMES, Maths, label, number, subscript
from coursekit.models.families import notation
from coursekit.models.families.family import limit
from coursekit.models.families.ordinal import Ordinal
from coursekit.page import Block, Equations


class Continuation(Ordinal):
    name = "continuation"

    def log_probabilities(self, logits: Array, drift: Array | None) -> Array:
        return continuation_log_probabilities(limit(logits, drift))

    def derivatives(self, logits: Array, y: Codes, infinite: Mask | None) -> CaseDerivatives:
        signs = stage_signs(y, len(self.categories))
        if infinite is not None:
            signs[infinite] = 0.0  # a certain stage adds nothing to ℓ
        return continuation_derivatives(logits, signs)

    def margins(self, eta: Array, y: Codes) -> Array:
        return stage_signs(y, len(self.categories)) * eta

    def odds(self, counts: Array) -> tuple[Array, Array]:
        return counts[:, :-1], np.cumsum(counts[:, :0:-1], axis=1)[:, ::-1]

    def title(self, parallel: bool) -> str:
        return f"Continuation-ratio {self.link.name} model"

    @property
    def scale(self) -> str:
        return f"continuation-ratio {self.link.name}"

    @property
    def logit_names(self) -> dict[Hashable, str]:
        return {category: f"{category} against higher" for category in self.categories[:-1]}

    @property
    def ratio_names(self) -> list[str]:
        return [f"higher against {category}" for category in self.categories[:-1]]

    def modelled(self, category: Hashable) -> Maths:
        stops, reaches = (notation.compared(self.outcome, sign, category) for sign in "=≥")
        return self.linked("P(" + stops + Maths(r" \mid ", " | ") + reaches + ")")

    def probability_steps(self, arguments: list[Maths], eta: Array, pi: Array) -> list[Block | str]:
        stop, words = expit(logits_for(self.link, eta)), self.link.inverse_name
        inverses = [notation.inverse(self.link, argument) for argument in arguments]
        lines = [
            (subscript(Maths("h", "h"), label(category)), "= " + inverse + " = " + number(h))
            for category, inverse, h in zip(self.categories, inverses, stop, strict=False)
        ]
        left = [notation.ONE, *map(number, np.cumprod(1 - stop))]
        products = [
            (notation.pi(category), "= " + share + TIMES + h + " = " + number(p))
            for category, share, h, p in zip(
                self.categories, left, [*map(number, stop), notation.ONE], pi, strict=True
            )
        ]
        return [
            f"2. Each h is the probability of stopping at {self.outcome} = j, having reached it. "
            f"It is the {words} of cutpoint j minus xβ:",
            Equations(lines),
            "3. Each category takes the share h of the probability that the earlier ones leave, "
            "and the last takes the rest:",
            Equations(products),
        ]
