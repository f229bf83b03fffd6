"""What the solver needs from a model: derivatives to climb by, and margins to find separation by.

A margin is a linear function of θ whose growth raises one row's likelihood: the lead of the row's
own logit over a rival's, or its distance from one of its two cutpoints. Margins come as an array
with a row for each row of data. A `vanished` margin is taken as infinite.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.models.newton import Derivatives
from coursekit.models.scaling import blocks


class Objective(Protocol):
    @property
    def penalised(self) -> bool: ...
    def derivatives(self, theta: Array, /) -> Derivatives: ...


@dataclass(frozen=True)
class Likelihood(ABC):
    Z: Array  # n × p, in the solver's units
    y: Codes  # n codes, from 0 to K - 1
    w: Array  # n frequencies
    K: int
    vanished: Mask | None = None
    penalised = False

    def derivatives(self, theta: Array) -> Derivatives:
        """ℓ, U and I are sums over rows."""
        loglik, score, information = 0.0, np.zeros(len(theta)), np.zeros((len(theta), len(theta)))
        for rows in blocks(len(self.y)):
            part = self.block_derivatives(theta, rows)
            loglik += part.loglik
            score += part.score
            information += part.information
        return Derivatives(loglik, score, information)

    def every(self, stride: int) -> Self:
        """The likelihood of every so-manyth row."""
        rows = slice(None, None, stride)
        return replace(self, Z=np.asfortranarray(self.Z[rows]), y=self.y[rows], w=self.w[rows])

    @abstractmethod
    def start(self) -> Array:
        """The fit with no predictors."""

    @abstractmethod
    def indifferent(self) -> Array:
        """The θ that makes every category equally likely in every row."""

    @abstractmethod
    def block_derivatives(self, theta: Array, rows: slice) -> Derivatives: ...

    @abstractmethod
    def margins(self, theta: Array) -> Array:
        """Every margin at θ, with 0 in the places that have none."""

    @abstractmethod
    def margin_gradients(self, rows: Codes, places: Codes) -> Array:
        """For each chosen margin, the vector a for which the margin is a·θ."""

    @abstractmethod
    def neutral_basis(self) -> Array:
        """Axes for θ in which lengths and angles favour no category."""


@dataclass(frozen=True)
class Restricted:
    """An objective on the plane θ = origin + basis · u, as a function of u."""

    whole: Objective
    origin: Array
    basis: Array

    @property
    def penalised(self) -> bool:
        return self.whole.penalised

    def theta(self, u: Array) -> Array:
        return self.origin + self.basis @ u

    def derivatives(self, u: Array, /) -> Derivatives:
        loglik, score, information = self.whole.derivatives(self.theta(u))
        return Derivatives(loglik, score @ self.basis, self.basis.T @ information @ self.basis)
