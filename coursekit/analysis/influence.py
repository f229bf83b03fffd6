"""How much a fit leans on each of its cases."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.analysis.cases import as_counts
from coursekit.analysis.checks import check_fit
from coursekit.analysis.simulation import curves_meet
from coursekit.derivations.arrays import Array, Codes
from coursekit.errors import CoursekitError
from coursekit.models.design.limits import check_size
from coursekit.models.fit import Fit, contrasts_of, estimates_of, labelled, sample_of, solution_of
from coursekit.models.solver.likelihood import Likelihood
from coursekit.models.solver.maximum import maximise
from coursekit.page import Shown
from coursekit.progress import progress

# One step is trusted if it moves no logit further than this. The information changes little over
# such a step, and a step towards an infinite estimate moves some logit by about 1 or more.
LONGEST_STEP = 0.5
LARGEST_DISTANCE = 0.06  # any larger one is found by refitting, however short its step
FEWEST_REFITS = 20
REFITTING_WORK = 2e9  # refits × rows × parameters², which is some seconds' work


@dataclass(frozen=True, repr=False, eq=False)
class Influence(Shown):
    fit: Fit
    table: pd.DataFrame  # a row for each fitted row
    dfbetas: pd.DataFrame  # the same rows, and a column for each parameter
    refitted: pd.Series  # True where the figures are exact, and False where they are one step's
    unchecked: int  # rows that one step may understate, but that were too many to refit


def influence(fit: Fit) -> Influence:
    """What leaving out one case would do to the estimates.

    The model is refitted without each case that may matter. For the others, one Newton step from
    the fit is close. A weighted row gets the influence of one of its cases.

    Args:
        fit: A fitted model. If it is separated, only its finite estimates are covered.

    Returns:
        A result whose `.table` has each row's leverage and Cook's distance. The distance is ∞ for a
        case that alone keeps an estimate finite, and NaN for one that a parameter rests on
        entirely. `.dfbetas` says how much the case raises each parameter, in standard errors.
        `.refitted` says which rows are exact, and `.unchecked` how many more a very large model
        left no time for.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ck.influence(fit).table.nlargest(2, "cooks_distance").round(3)
            observed  cases  probability  leverage  cooks_distance
        106        2      1        0.002     0.010           5.845
        61         1      1        0.556     0.289           1.518
    """
    check_fit(fit)
    if fit.method != "ml":
        name = "Firth" if fit.method == "firth" else fit.method
        raise CoursekitError(
            f"Influence is measured at the likelihood's maximum, where a {name} fit "
            'is not. Use the fit with method="ml", which works under separation too.'
        )
    sample, solution = sample_of(fit), solution_of(fit)
    check_size(len(sample.y), fit.n_params, fit.n_params, {})
    Z, estimates = solution.scaling.apply(sample.X), estimates_of(fit)
    loglik, leverage, distance, steps, spread = _one_step(fit, Z)
    changes = steps @ contrasts_of(fit).T

    is_last = np.bincount(sample.y, sample.w)[sample.y] <= np.minimum(sample.w, 1)
    distance[is_last] = changes[is_last] = np.nan  # the category would go, and its logit with it
    suspects = _suspects(fit, Z, steps, distance, spread)
    most = max(FEWEST_REFITS, int(REFITTING_WORK / (len(Z) * fit.n_params**2)))
    refitted = np.zeros(len(Z), dtype=bool)
    for twins in progress(suspects[:most], "Refitting"):
        distance[twins], after = _without(fit, Z, twins[0])
        with np.errstate(invalid="ignore"):
            changes[twins] = estimates["estimate"].to_numpy() - after
        refitted[twins] = True

    index = sample.data.index
    table = {
        "observed": labelled(fit, sample.y, index).array,
        "cases": as_counts(sample.w),
        "probability": np.exp(loglik),
        "leverage": leverage,
        "cooks_distance": distance,
    }
    with np.errstate(divide="ignore", invalid="ignore"):
        dfbetas = changes / estimates["se"].to_numpy()
    return Influence(
        fit,
        table=pd.DataFrame(table, index),
        dfbetas=pd.DataFrame(dfbetas, index, fit.parameters),
        refitted=pd.Series(refitted, index, name="refitted"),
        unchecked=sum(map(len, suspects[most:])),
    )


def _one_step(fit: Fit, Z: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Each case's ℓ, leverage, Cook's distance, change in θ, and largest SE of a logit."""
    solution, y = solution_of(fit), sample_of(fit).y
    layout, covariance = solution.layout, solution.maximum.inverse_information
    loglik, leverage, distance, spread = np.empty((4, len(Z)))
    steps, identity = np.empty((len(Z), fit.n_params)), np.eye(layout.logits)
    for rows in layout.blocks(len(Z)):
        loglik[rows], u, W = solution.case_derivatives(Z[rows], y[rows])
        H = layout.covariance_of_logits(Z[rows], covariance)
        # Without the case, the score is -U_i and the information I - I_i. Woodbury's identity
        # gives that step from the case's own K - 1 logits: it follows v = (1 - WH)⁻¹ u.
        hat = W @ H
        alone = (np.linalg.det(identity - hat) < 1e-7)[:, np.newaxis, np.newaxis]
        v = np.linalg.solve(np.where(alone, identity, identity - hat), u[..., np.newaxis])
        v = np.where(alone, np.nan, v)[..., 0]
        leverage[rows] = np.trace(hat, axis1=1, axis2=2)
        distance[rows] = np.einsum("ij,ijk,ik->i", v, H, v) / fit.n_params
        steps[rows] = layout.gradients(Z[rows], np.asarray(v)) @ covariance
        spread[rows] = np.sqrt(np.abs(np.einsum("ijj->ij", H)).max(axis=1))
    return loglik, leverage, distance, steps, spread


def _suspects(fit: Fit, Z: Array, steps: Array, distance: Array, spread: Array) -> list[Codes]:
    """The rows to refit, longest step first. Rows that are alike share a refit."""
    layout, sample = solution_of(fit).layout, sample_of(fit)
    # By Cauchy and Schwarz, a step moves a logit by at most √(m × distance) standard errors, and
    # the gap between two logits by twice that.
    reach = 2 * spread.max() * np.sqrt(fit.n_params * np.abs(distance))
    for row in np.flatnonzero(reach > LONGEST_STEP):
        moves = layout.linear_predictors(Z, steps[row])
        reach[row] = (moves.max(axis=1).clip(min=0) - moves.min(axis=1).clip(max=0)).max()
    doubtful = (reach > LONGEST_STEP) | (distance > LARGEST_DISTANCE)
    if curves_meet(fit):  # the edge holds every step back
        doubtful[np.argsort(-distance)[:FEWEST_REFITS]] = True
    alike: dict[tuple[float, ...], list[int]] = {}
    for row in np.argsort(-reach, kind="stable"):
        if doubtful[row] and not np.isnan(distance[row]):
            key = (sample.y[row], min(sample.w[row], 1), *sample.X[row])
            alike.setdefault(key, []).append(row)
    return [np.array(rows) for rows in alike.values()]


def _without(fit: Fit, Z: Array, row: int) -> tuple[float, Array]:
    """Cook's distance for one of this row's cases, and the parameters when it is left out."""
    sample, solution = sample_of(fit), solution_of(fit)
    w = sample.w.copy()
    w[row] -= 1
    kept = w > 0
    rest = Likelihood(solution.family, solution.layout, Z[kept], sample.y[kept], w[kept])
    try:
        top = maximise(rest)
    except CoursekitError:  # without it, rounding would decide the fit
        return np.nan, np.full(fit.n_params, np.nan)
    parameters, _ = top.combinations(contrasts_of(fit))
    if top.separation and top.separation.remaining.basis.shape[1] < solution.determined.shape[1]:
        return np.inf, parameters
    # d'Id, as a sum over the cases, to which a logit that was already infinite adds nothing
    moves = solution.layout.linear_predictors(Z, solution.maximum.theta - top.theta)
    W = solution.case_derivatives(Z, sample.y).information
    return float(np.einsum("i,ij,ijk,ik", sample.w, moves, W, moves)) / fit.n_params, parameters
