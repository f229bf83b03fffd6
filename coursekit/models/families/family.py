"""What a model has to say about itself, so that the rest of the library need never ask which it is.

Each case has K - 1 linear predictors η, and a family turns them into K probabilities. It knows
nothing of the coefficients, beyond how to write them out.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.likelihood import CaseDerivatives
from coursekit.derivations.links import LOGIT, Link
from coursekit.models.design.outcome import default_event
from coursekit.page import Block

TIED = 1e-6  # along the separating direction, the fitted rows' margins are either 0 or at least 1


class Coefficients(NamedTuple):
    """A fit's estimates, for writing out: η_j = Σ_a table[j, a] x_a."""

    table: Array
    columns: list[str]
    shared: Mask  # the columns that have one slope for all the linear predictors
    intercept: bool
    largest: Array  # of each column, in size


@dataclass(frozen=True)
class Family(ABC):
    outcome: str
    categories: list[Hashable]
    link: Link = LOGIT

    ordered: ClassVar[bool]
    increasing: ClassVar[bool] = False  # whether a case's η must rise from each to the next
    slope_sign: ClassVar[int] = 1  # whether xβ is added to each η, or subtracted
    has_firth: ClassVar[bool] = False
    penalises_every_category: ClassVar[bool] = False  # the baseline too, in a ridge or a lasso

    # The likelihood

    @abstractmethod
    def log_probabilities(self, logits: Array, drift: Array | None) -> Array:
        """Each case's K log-probabilities, in the limit of `logits + t * drift` as t grows."""

    @abstractmethod
    def derivatives(self, logits: Array, y: Codes, infinite: Mask | None) -> CaseDerivatives:
        """Each case's derivatives with respect to its logits, with some margins taken as ∞."""

    def scores(self, logits: Array, y: Codes) -> tuple[Array, Array]:
        """Each case's ℓ and first derivatives alone. A family may know a quicker way."""
        return self.derivatives(logits, y, None)[:2]

    @abstractmethod
    def margins(self, eta: Array, y: Codes) -> Array:
        """The linear functions of η whose growth raises each case's likelihood; 0 for none."""

    @abstractmethod
    def odds(self, counts: Array) -> tuple[Array, Array]:
        """The two counts whose ratio each logit is about, from rows of K counts."""

    def within(self, other: "Family") -> bool:
        """Whether the other family can give the same probabilities, from the same predictors."""
        return self == other

    def among(self, present: Codes) -> Self:
        """The family that is left when only these categories occur."""
        return replace(self, categories=[self.categories[k] for k in present])

    def relabelled(self, outcome: str, categories: Sequence[Hashable]) -> Self:
        """The same family in other words."""
        return replace(self, outcome=outcome, categories=list(categories))

    @cached_property
    def reported(self) -> Array:
        """The matrix that turns the solver's η into the logits that the user asked for."""
        return np.eye(len(self.categories) - 1)

    @cached_property
    def neutral_axes(self) -> Array:
        """Axes for η in which lengths and angles favour no category."""
        return np.eye(len(self.categories) - 1)

    @cached_property
    def margin_gradients(self) -> Array:
        """By category and margin, the vector a for which that margin is a·η."""
        axes = np.eye(len(self.categories) - 1)
        cases = (np.full(len(axes), k) for k in range(len(self.categories)))
        return np.stack([self.margins(axes, y).T for y in cases])

    # Its words and equations

    @abstractmethod
    def title(self, parallel: bool) -> str:
        """The model's name, where every slope is shared, or where not."""

    @property
    @abstractmethod
    def convention(self) -> str:
        """A sentence or two that say what the coefficients mean."""

    @property
    @abstractmethod
    def direction(self) -> str:
        """The same in a few words, for the foot of a table."""

    @property
    @abstractmethod
    def logit_names(self) -> dict[Hashable, str]:
        """For each logit, the category that labels it and a few words that describe it."""

    @abstractmethod
    def equations(self, coefficients: Coefficients) -> tuple[Block, str]:
        """The model with its estimates put in, and a key to the symbols."""

    @abstractmethod
    def working(
        self, coefficients: Coefficients, x: Array, eta: Array, pi: Array
    ) -> list[Block | str]:
        """The numbered steps from one case's predictors to its probabilities."""

    @property
    def scale(self) -> str:
        """What a linear predictor is a value of."""
        return self.link.name

    @property
    def ratio_names(self) -> list[str]:
        """For each logit, what to call the odds that exp(β) multiplies."""
        return list(self.logit_names.values())

    @property
    def against(self) -> str:
        """What a category's own coefficients compare it with, for a legend."""
        return ""

    @property
    def event(self) -> Hashable | None:
        """The positive class, where there are two."""
        return default_event(self.categories) if len(self.categories) == 2 else None

    @property
    def has_odds_ratios(self) -> bool:
        return self.link is LOGIT

    @property
    def has_brant_test(self) -> bool:
        return False

    @property
    def remedy(self) -> str:
        """What to try for separation."""
        return 'method="firth"' if self.has_firth else "merging sparse categories or levels"


def limit(logits: Array, drift: Array | None) -> Array:
    """The logits, with ±∞ for each that drifts."""
    if drift is None:
        return logits
    return np.where(np.abs(drift) > TIED, np.copysign(np.inf, drift), logits)


def softmax_limit(logits: Array, drift: Array) -> Array:
    """All K logits, with -∞ for each category that falls behind the fastest."""
    return np.where(drift < drift.max(axis=1, keepdims=True) - TIED, -np.inf, logits)


def leads(logits: Array, y: Codes) -> Array:
    """The lead of each case's own logit over all K: the margins of a softmax."""
    return logits[np.arange(len(y)), y][:, np.newaxis] - logits
