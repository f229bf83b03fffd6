"""The top of a likelihood, or its limit where the data are separated."""

from dataclasses import dataclass

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.models.cone import too_close_to_call
from coursekit.models.firth import Firth
from coursekit.models.likelihood import Likelihood, Objective, Restricted
from coursekit.models.newton import Climb, measuring_curvature, newton
from coursekit.models.separation import Separation, find_separation

PATIENCE = 12  # Newton steps before the linear programme is asked; a regular fit takes 5 to 10
MOST_STEPS = 100
LONG_TABLE = 20_000


@dataclass(frozen=True)
class Maximum:
    """In the solver's units. Under separation, θ is the finite part, and the rest runs away."""

    theta: Array
    covariance: Array
    loglik: float
    separation: Separation | None = None

    def combinations(self, C: Array) -> tuple[Array, Array]:
        """The estimate and standard error of c·θ, for each row c of C."""
        estimate = C @ self.theta
        se = np.sqrt(np.maximum(((C @ self.covariance) * C).sum(axis=1), 0.0))
        # A true 0 would otherwise come back from the solver's units as rounding noise.
        estimate[np.abs(estimate) < 1e-12 * np.minimum(se, np.linalg.norm(C, axis=1))] = 0.0
        if self.separation is not None:
            for row, limit in self.separation.limits(C).items():
                estimate[row], se[row] = limit, np.nan
        return estimate, se


def maximise(likelihood: Likelihood, method: str = "ml") -> Maximum:
    if method == "firth":
        top = climb_to_top(Firth(likelihood), likelihood.start())
        plain = likelihood.derivatives(top.theta)
        return Maximum(top.theta, plain.covariance, plain.loglik)

    climb = newton(likelihood.derivatives, _first_guess(likelihood), PATIENCE)
    # Very light rows can run away without moving the likelihood enough to be noticed.
    if not is_clear_top(climb) or likelihood.w.min() < 1e-6 * likelihood.w.max():
        everywhere = Restricted(likelihood, np.zeros_like(climb.theta), likelihood.neutral_basis())
        if separation := find_separation(likelihood, everywhere, climb.theta):
            return _limit(separation, climb.theta)
        climb = climb_to_top(likelihood, climb.theta)
    return Maximum(climb.theta, _covariance(climb), climb.at.loglik)


def is_clear_top(climb: Climb) -> bool:
    """Level, and curved in every direction. A separated likelihood levels out by going flat."""
    if not (climb.converged and len(climb.theta)):
        return climb.converged
    curvature = np.linalg.eigvalsh(climb.at.information)
    return bool(curvature[0] > 1e-9 * curvature[-1])


def climb_to_top(objective: Objective, theta: Array) -> Climb:
    climb = newton(objective.derivatives, theta, MOST_STEPS)
    if not climb.converged and objective.penalised:
        # Where I is nearly singular it is a poor guide to the penalty, and log det I is noisy.
        measured = measuring_curvature(objective.derivatives)
        climb = newton(measured, climb.theta, MOST_STEPS, noise=1e-8)
    if not (climb.converged and np.isfinite(climb.at.loglik)):
        raise too_close_to_call()
    return climb


def _limit(separation: Separation, guess: Array) -> Maximum:
    """The top of the model that is left, from the part of the guess that has not run away."""
    rest, free = separation.remaining, separation.cone.basis
    parts = np.asarray(np.linalg.solve(np.hstack([rest.basis, free]), guess))
    top = climb_to_top(rest, parts[: rest.basis.shape[1]])
    covariance = rest.basis @ _covariance(top) @ rest.basis.T
    return Maximum(rest.theta(top.theta), covariance, top.at.loglik, separation)


def _covariance(top: Climb) -> Array:
    try:
        return top.at.covariance
    except np.linalg.LinAlgError as error:
        raise too_close_to_call() from error


def _first_guess(likelihood: Likelihood) -> Array:
    """On a long table, the early steps are taken on one row in sixteen."""
    if len(likelihood.y) >= LONG_TABLE:
        few = likelihood.every(16)
        if np.bincount(few.y, minlength=few.K).all():
            climb = newton(few.derivatives, likelihood.start(), PATIENCE)
            if is_clear_top(climb):
                return climb.theta
    return likelihood.start()
