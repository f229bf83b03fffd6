"""What the ordinal families share: the linear predictors η_j = α_j - xβ, and how they are shown."""

from abc import abstractmethod
from collections.abc import Hashable
from itertools import pairwise
from typing import ClassVar

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.derivations.links import LINKS, Link
from coursekit.maths import Maths, bracketed, label, number, subscript
from coursekit.models.families import notation
from coursekit.models.families.family import Coefficients, Family
from coursekit.models.families.notation import X_BETA, Line
from coursekit.page import Block, Equations


class Ordinal(Family):
    """Each subclass can be asked for by its name, as in `ck.ordinal(…, family="cumulative")`."""

    name: ClassVar[str]
    links: ClassVar[tuple[Link, ...]] = LINKS
    ordered = True
    slope_sign = -1

    @abstractmethod
    def modelled(self, category: Hashable) -> Maths:
        """What α_j - xβ is equal to, where j is this category."""

    def probability_steps(self, arguments: list[Maths], eta: Array, pi: Array) -> list[Block | str]:
        """The working from step 2 on. Each argument is one α_j - xβ, with its numbers."""
        return ["2. The probabilities that follow:", notation.limits(self.categories, pi)]

    def title(self, parallel: bool) -> str:
        return f"{self.name.capitalize()} {self.link.name} model"

    @property
    def convention(self) -> str:
        order = " < ".join(map(str, self.categories))
        return (
            f"The order is {order}, and {self.modelled('j').text} = "
            "cutpoint j - xβ, so a positive slope favours the higher categories."
        )

    @property
    def direction(self) -> str:
        larger = "An odds ratio above 1" if self.has_odds_ratios else "A positive coefficient"
        order = " < ".join(map(str, self.categories))
        return f"{larger} favours the higher categories, in the order {order}."

    @property
    def logit_names(self) -> dict[Hashable, str]:
        return {category: self.modelled(category).text for category in self.categories[:-1]}

    @property
    def ratio_names(self) -> list[str]:
        return [f"{low}|{high}" for low, high in pairwise(self.categories)]

    def equations(self, coefficients: Coefficients) -> tuple[Block, str]:
        symbols = self._symbols(coefficients)
        lines = [
            (self.modelled(category), "= " + number(cutpoint) + " - " + symbol)
            for category, cutpoint, symbol in zip(
                self.categories[:-1], coefficients.table[:, 0], symbols, strict=True
            )
        ]
        for symbol, slopes in dict(zip(symbols, -coefficients.table[:, 1:], strict=True)).items():
            terms = notation.named_terms(slopes, coefficients.columns[1:], coefficients.largest[1:])
            lines += notation.sum_lines(symbol, terms)
        return Equations(lines), (
            "The linear predictor xβ is subtracted, so a positive slope favours the higher "
            "categories."
        )

    def working(
        self, coefficients: Coefficients, x: Array, eta: Array, pi: Array
    ) -> list[Block | str]:
        if not np.isfinite(coefficients.table).all():
            first = f"1. The {self.scale}s are taken as limits."
            return [first, *self.probability_steps([*map(number, eta)], eta, pi)]
        cutpoints, slopes = coefficients.table[:, 0], -coefficients.table[:, 1:]
        lines: list[Line] = []
        for symbol, beta in dict(zip(self._symbols(coefficients), slopes, strict=True)).items():
            terms = notation.numeric_terms(beta, x[1:], intercept=False)
            lines += notation.sum_lines(symbol, terms, total=float(beta @ x[1:]))
        arguments = [
            number(cutpoint) + " - " + bracketed(number(x_beta))
            for cutpoint, x_beta in zip(cutpoints, slopes @ x[1:], strict=True)
        ]
        return [
            "1. The linear predictor:",
            Equations(lines),
            *self.probability_steps(arguments, eta, pi),
        ]

    def linked(self, probability: Maths) -> Maths:
        """The link, applied to a probability."""
        return Maths(rf"\operatorname{{{self.link.name}}} ", f"{self.link.name} ") + probability

    def _symbols(self, coefficients: Coefficients) -> list[Maths]:
        """xβ for each cutpoint, with a subscript if they differ."""
        if coefficients.shared[1:].all():
            return [X_BETA] * len(coefficients.table)
        return [subscript(X_BETA, label(category)) for category in self.categories[:-1]]
