"""The bottom of a penalised loss, at one strength."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.newton import Iteration
from coursekit.models.solver.cone import too_close_to_call
from coursekit.models.solver.crossing import BARRIERS, can_cross, gaps, in_order
from coursekit.models.solver.likelihood import Likelihood
from coursekit.models.solver.parabolas import Parabola

EXACT = 1e-13  # the share of the objective that a last step may still gain
MOST_STEPS = 500


@dataclass(frozen=True)
class Loss:
    """-ℓ/n, as a function of the parameters β that the penalty is put on. Here they are θ."""

    likelihood: Likelihood

    @cached_property
    def cases(self) -> float:
        return float(self.likelihood.w.sum())

    @cached_property
    def columns(self) -> Codes:
        """The column of Z that each parameter multiplies."""
        layout = self.likelihood.layout
        own = np.tile(np.arange(layout.own), layout.logits)
        return np.concatenate([own, layout.own + np.arange(layout.shared)])

    @property
    def is_slope(self) -> Mask:
        return self.columns > 0

    def start(self) -> Array:
        """The fit with no predictors."""
        return np.where(self.is_slope, 0.0, self.likelihood.start())

    def theta(self, beta: Array) -> Array:
        return beta

    def with_gradient(self, beta: Array) -> tuple[float, Array]:
        loglik, U = self.likelihood.with_score(beta)
        return -loglik / self.cases, -U / self.cases

    def curvature(self, beta: Array) -> Array:
        return self.likelihood.derivatives(beta).information / self.cases


class SoftmaxLoss(Loss):
    """β has a row for each of the K categories, so that the penalty favours none of them."""

    @cached_property
    def columns(self) -> Codes:
        layout = self.likelihood.layout
        return np.tile(np.arange(layout.own), layout.logits + 1)

    def start(self) -> Array:
        beta = np.zeros(len(self.columns))
        beta[~self.is_slope] = np.log(np.bincount(self.likelihood.y, self.likelihood.w))
        return beta

    def theta(self, beta: Array) -> Array:
        rows = beta.reshape(-1, self.likelihood.layout.own)
        return np.asarray(rows[1:] - rows[0]).ravel()

    def with_gradient(self, beta: Array) -> tuple[float, Array]:
        value, g = super().with_gradient(self.theta(beta))
        first = -g.reshape(-1, self.likelihood.layout.own).sum(axis=0)
        return value, np.concatenate([first, g])

    def curvature(self, beta: Array) -> Array:
        p = self.likelihood.layout.own
        H = np.empty((len(beta), len(beta)))
        H[p:, p:] = super().curvature(self.theta(beta))
        # Moving every category's coefficient alike changes nothing, so the blocks add up to 0.
        H[:p, p:] = -H[p:, p:].reshape(-1, p, len(beta) - p).sum(axis=0)
        H[p:, :p] = H[:p, p:].T
        H[:p, :p] = -H[p:, :p].reshape(-1, p, p).sum(axis=0)
        H[::p, ::p] += H[0, 0]  # no penalty holds the intercepts' mean still, so this does
        return H


def loss_for(likelihood: Likelihood) -> Loss:
    kind = SoftmaxLoss if likelihood.family.penalises_every_category else Loss
    return kind(likelihood)


def minimise(loss: Loss, parabola: Parabola, beta: Array) -> list[Iteration]:
    """The steps from β to the exact bottom, with any curves that would cross kept in order."""
    likelihood = loss.likelihood
    steps = descend(loss, parabola, beta)
    if not can_cross(likelihood.family, likelihood.layout):
        return steps
    if gaps(likelihood, steps[-1].theta).min() > 0:
        return steps
    steps, beta = [], loss.start()
    for barrier in BARRIERS:
        barred = Loss(in_order(likelihood, barrier))
        parabola.bend(barred.curvature(beta))
        steps += descend(barred, parabola, beta)
        beta = steps[-1].theta
    return steps


def descend(
    loss: Loss, parabola: Parabola, beta: Array, tolerance: float = EXACT, patience: int = 1
) -> list[Iteration]:
    """Newton's steps, halved until they go down. H is worked out afresh every `patience` steps."""
    with suppress(np.linalg.LinAlgError):
        steps = _steps(loss, parabola, beta, tolerance, patience)
        if steps:
            return steps
    # A borrowed start or curvature has misled it. The fit with no predictors is always safe.
    parabola.bend(loss.curvature(loss.start()))
    steps = _steps(loss, parabola, loss.start(), tolerance, patience=1)
    if not steps:
        raise too_close_to_call()
    return steps


def _steps(
    loss: Loss, parabola: Parabola, beta: Array, tolerance: float, patience: int
) -> list[Iteration]:
    """There are none if they do not reach the bottom."""
    value, g = loss.with_gradient(beta)
    penalty = parabola.penalty(beta)
    steps = [Iteration(beta, -loss.cases * (value + penalty), 0)]
    for count in range(1, MOST_STEPS):
        step, height = parabola.step(beta, g), value + penalty
        blur = 1e-15 * (1 + height)
        gain = penalty - parabola.penalty(beta + step) - g @ step
        if gain <= tolerance * height + blur / 100:
            return [*steps[:-1], steps[-1]._replace(theta=beta + step)]
        for halvings in range(60):  # noqa: B007
            value, there = loss.with_gradient(beta + step)
            penalty = parabola.penalty(beta + step)
            if value + penalty <= height - 1e-4 * gain + blur:
                break
            step, gain = step / 2, gain / 2
        else:
            break
        beta = beta + step
        if count % patience:
            parabola.learn(step, there - g)
        else:
            parabola.bend(loss.curvature(beta))
        g = there
        steps.append(Iteration(beta, -loss.cases * (value + penalty), halvings))
    return []
