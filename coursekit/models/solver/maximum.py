"""The top of a likelihood, or its limit where the data are separated."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.derivations.likelihood import Derivatives
from coursekit.derivations.newton import Iteration, NewtonPath, newton
from coursekit.derivations.wald import standard_errors
from coursekit.models.solver.cone import too_close_to_call
from coursekit.models.solver.crossing import MEETING, InOrder, can_cross, gaps, in_order
from coursekit.models.solver.likelihood import Firth, Likelihood, Objective, Restricted
from coursekit.models.solver.separation import Separation, find_separation, separation_along

PATIENCE = 8  # Newton steps between looks for separation; a regular fit takes 5 to 10
MOST_STEPS = 100
LONG_TABLE = 20_000


@dataclass(frozen=True)
class Maximum:
    """In the solver's units. Under separation, θ is the finite part, and the rest runs away."""

    theta: Array
    inverse_information: Array
    loglik: float
    iterations: list[Iteration]
    separation: Separation | None = None
    from_data: Array | None = None  # where there is a barrier, the covariance that is not its doing
    sandwich: Array | None = None  # for clustered cases

    @property
    def covariance(self) -> Array:
        """The one that every standard error comes from."""
        return self.inverse_information if self.sandwich is None else self.sandwich

    def combinations(self, C: Array) -> tuple[Array, Array]:
        """The estimate and standard error of c·θ, for each row c of C."""
        estimate, se = C @ self.theta, standard_errors(C, self.covariance)
        # A true 0 would otherwise come back from the solver's units as rounding noise.
        estimate[np.abs(estimate) < 1e-12 * np.fmin(se, np.linalg.norm(C, axis=1))] = 0.0
        if self.from_data is not None:
            # Between two other curves, one that no case bears on can lie anywhere.
            whole = standard_errors(C, self.inverse_information)
            rounding = 1e-3 * np.linalg.norm(C, axis=1)
            loose = standard_errors(C, self.from_data) < 0.5 * whole - rounding
            estimate[loose] = se[loose] = np.nan
        if self.separation is not None:
            for row, limit in self.separation.limits(C).items():
                estimate[row], se[row] = limit, np.nan
        return estimate, se


def maximise(likelihood: Likelihood, method: str = "ml") -> Maximum:
    if method == "firth":
        # The penalised likelihood need not be concave: this is the top reached from the start.
        top = climb_to_top(Firth(likelihood), likelihood.start())
        plain = likelihood.derivatives(top.theta)
        return Maximum(top.theta, plain.covariance, plain.loglik, top.iterations)

    crossing = can_cross(likelihood.family, likelihood.layout)
    for path in _climbs(likelihood):
        if not likelihood.has_even_weights:
            break
        if is_clear_top(path):
            if crossing and gaps(likelihood, path.theta).min() <= MEETING:
                break
            return Maximum(path.theta, _covariance(path), path.at.loglik, path.iterations)
        if not crossing and (limit := _follow(likelihood, path)):
            return limit
    return _keep_in_order(in_order(likelihood)) if crossing else _search(likelihood, path)


def is_clear_top(path: NewtonPath) -> bool:
    """Level, and curved in every direction. A separated likelihood levels out by going flat."""
    if not (path.converged and len(path.theta)):
        return path.converged
    curvature = np.linalg.eigvalsh(path.at.information)
    return bool(curvature[0] > 1e-9 * curvature[-1])


def climb_to_top(objective: Objective, theta: Array) -> NewtonPath:
    """Newton's method, for an objective that is known to have a top."""
    iterations: list[Iteration] = []
    for stage in objective.stages():
        path = newton(stage.derivatives, theta, MOST_STEPS)
        if not path.converged and not stage.has_exact_curvature:
            # Where I is nearly singular it is a poor guide to the penalty, and log det I is noisy.
            iterations += path.iterations[:-1]
            path = newton(_with_measured_curvature(stage), path.theta, MOST_STEPS, noise=1e-8)
        if not (path.converged and np.isfinite(path.at.loglik)):
            raise too_close_to_call()
        theta, iterations = path.theta, iterations + path.iterations
    return path._replace(iterations=iterations)


def _climbs(likelihood: Likelihood) -> Iterator[NewtonPath]:
    """Newton's path, a few steps longer each time. On a long table they are too costly."""
    path = newton(likelihood.derivatives, _first_guess(likelihood), PATIENCE)
    yield path
    for _ in range(1 if len(likelihood.y) >= LONG_TABLE else 4):
        if path.converged:
            return
        yield (path := _joined(path, newton(likelihood.derivatives, path.theta, PATIENCE // 2)))


def _follow(likelihood: Likelihood, path: NewtonPath) -> Maximum | None:
    """Newton's steps soon point along the separating direction, which saves the search for it."""
    before, last = path.iterations[-2:][0], path.iterations[-1]
    if separation := separation_along(likelihood, last.theta - before.theta, last.theta):
        top = newton(separation.remaining.derivatives, separation.finite(path.theta), PATIENCE)
        if is_clear_top(top):
            return _limit(separation, top, path)
    return None


def _search(likelihood: Likelihood, path: NewtonPath) -> Maximum:
    """Settle it by the linear programme."""
    everywhere = Restricted(likelihood, np.zeros_like(path.theta), likelihood.neutral_basis())
    if separation := find_separation(likelihood, everywhere, path.theta):
        top = climb_to_top(separation.remaining, separation.finite(path.theta))
        return _limit(separation, top, path)
    top = _joined(path, climb_to_top(likelihood, path.theta))
    return Maximum(top.theta, _covariance(top), top.at.loglik, top.iterations)


def _keep_in_order(barred: Likelihood) -> Maximum:
    top = _search(barred, newton(barred.derivatives, barred.start(), PATIENCE))
    infinite = None if top.separation is None else top.separation.infinite
    basis = np.eye(len(top.theta)) if top.separation is None else top.separation.remaining.basis
    rest = replace(cast(InOrder, barred), infinite=infinite)
    covariance = rest.covariance(top.theta, basis)
    loglik, _, information = replace(rest, barrier=0.0).derivatives(top.theta)
    from_data, iterations = covariance @ information @ covariance, top.iterations
    if top.separation is not None:  # the path so far had the barrier at full height
        last = iterations[-1].theta
        runaway = last - top.separation.remaining.theta(top.separation.finite(last))
        iterations = [*iterations, Iteration(top.theta + runaway, loglik, 0)]
    return Maximum(top.theta, covariance, loglik, iterations, top.separation, from_data)


def _limit(separation: Separation, top: NewtonPath, runaway: NewtonPath) -> Maximum:
    """From the top of the model that is left."""
    rest = separation.remaining
    covariance = rest.basis @ _covariance(top) @ rest.basis.T
    return Maximum(rest.theta(top.theta), covariance, top.at.loglik, runaway.iterations, separation)


def _joined(first: NewtonPath, then: NewtonPath) -> NewtonPath:
    return then._replace(iterations=first.iterations + then.iterations[1:])


def _covariance(top: NewtonPath) -> Array:
    try:
        return top.at.covariance
    except np.linalg.LinAlgError as error:
        raise too_close_to_call() from error


def _first_guess(likelihood: Likelihood) -> Array:
    """On a long table, the early steps are taken on one row in sixteen."""
    if len(likelihood.y) >= LONG_TABLE and not can_cross(likelihood.family, likelihood.layout):
        few = likelihood.every(16)
        if np.bincount(few.y, minlength=len(few.family.categories)).all():
            path = newton(few.derivatives, likelihood.start(), 2 * PATIENCE)
            if is_clear_top(path):
                return path.theta
    return likelihood.start()


def _with_measured_curvature(objective: Objective) -> Callable[[Array], Derivatives]:
    """Its derivatives, with the information replaced by differences of the score."""

    def measured(theta: Array) -> Derivatives:
        here, h = objective.derivatives(theta), 1e-5
        if not np.isfinite(here.loglik):
            return here
        scores = [objective.derivatives(theta + step).score for step in h * np.eye(len(theta))]
        bend = here.score - np.array(scores)
        # Where the surface curves upwards, turning the sign round keeps the step uphill.
        curvature, axes = np.linalg.eigh((bend + bend.T) / (2 * h))
        return here._replace(information=(axes * np.abs(curvature)) @ axes.T)

    return measured
