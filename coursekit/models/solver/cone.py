"""The cone of directions for θ along which no margin falls, and three questions about it.

There is a constraint for every margin, but only a few bind. So each question is solved on a
working set, which grows by the worst-broken constraints until the answer breaks none.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import scipy  # It loads `optimize` on first use, which most fits never reach.

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.errors import CoursekitError
from coursekit.models.solver.likelihood import Likelihood

TIE = 1e-8  # margins below this, in standard deviations of the predictors, count as 0
# Before 1.16, nnls can stop short of the optimum. A hosted notebook may have such a scipy.
SOUND_NNLS = np.lib.NumpyVersion(scipy.__version__) >= "1.16.0"


class Cone:
    """The directions `basis · u` along which none of the `binding` margins falls.

    The margins that are nearest 0 at θ = `hint` are tried first. It changes only the speed.
    """

    def __init__(self, likelihood: Likelihood, basis: Array, binding: Mask, hint: Array) -> None:
        self.likelihood, self.basis, self.binding = likelihood, basis, binding
        self.batch, self.hint = 3 * basis.shape[1] + 100, hint

    @cached_property
    def working(self) -> Codes:
        """The places of the margins in the working set."""
        return self._nearest_zero(self.hint)

    def release(self, margins: Mask) -> None:
        """Let these margins fall. A direction already found can always lift them again."""
        self.binding = self.binding & ~margins
        self.working = self.working[self.binding.flat[self.working]]

    def margins(self, u: Array) -> Array:
        return self.likelihood.margins(self.basis @ u)

    def steepest(self, uphill: Array) -> Array:
        """The linear programme: maximise uphill·u over the cone, with each |u_j| ≤ 1."""

        def solve(A: Array) -> Array:
            result = scipy.optimize.linprog(
                -uphill,
                A_ub=-A,
                b_ub=np.zeros(len(A)),
                bounds=(-1, 1),
                options={"primal_feasibility_tolerance": TIE / 100, "presolve": False},
            )
            if not result.success:
                raise too_close_to_call()
            return np.asarray(result.x)

        return self._satisfy(solve, floor=0.0)

    def nearest(self, target: Array) -> Array:
        """The direction in the cone nearest to `target`. It is 0 if none has a part along it."""
        return self._satisfy(lambda A: target + nonnegative_fit(A, -target) @ A, floor=0.0)

    def widest(self) -> Array:
        """The shortest direction that lifts every binding margin by at least 1."""

        def solve(A: Array) -> Array:
            # Lawson and Hanson's least-distance programme picks the margins that are exactly 1.
            rows = np.column_stack([A, np.ones(len(A))])
            tight = nonnegative_fit(rows, np.eye(rows.shape[1])[-1]) > 0
            return np.asarray(np.linalg.lstsq(A[tight], np.ones(tight.sum()))[0])

        u = self._satisfy(solve, floor=1.0)
        if self.margins(u)[self.binding].min() < 0.5:
            raise too_close_to_call()
        self.working = self._nearest_zero(self.basis @ u)
        return u

    def _satisfy(self, solve: Callable[[Array], Array], floor: float) -> Array:
        while True:
            rows, places = np.divmod(self.working, self.binding.shape[1])
            u = solve(self.likelihood.margin_gradients(rows, places) @ self.basis)
            if not floor and np.abs(u).max() < TIE:
                return np.zeros_like(u)
            margins = self.margins(u)
            broken = self.binding & (margins < floor - TIE / 100)
            broken.flat[self.working] = False
            if not broken.any():
                return u
            self.working = np.concatenate([self.working, self._smallest(margins, broken)])

    def _nearest_zero(self, theta: Array) -> Codes:
        margins = np.abs(self.likelihood.margins(theta))
        return self._smallest(margins, self.binding & (margins > 0))

    def _smallest(self, margins: Array, among: Mask) -> Codes:
        """A batch, shared fairly between kinds of margin, as the very smallest tend to be alike."""
        places = np.flatnonzero(among)
        if len(places) <= self.batch:
            return places
        rows, rivals = np.divmod(places, among.shape[1])
        kinds = self.likelihood.y[rows] * among.shape[1] + rivals
        counts = np.bincount(kinds)
        share = 1 + self.batch // np.count_nonzero(counts)
        groups = np.split(places[np.argsort(kinds, kind="stable")], np.cumsum(counts))
        return np.concatenate(
            [
                alike[np.argpartition(margins.flat[alike], share)[:share]]
                if len(alike) > share
                else alike
                for alike in groups
            ]
        )


def too_close_to_call() -> CoursekitError:
    return CoursekitError(
        "The fit did not converge: the data are so nearly separated, or the predictors so nearly "
        "aliased, that rounding decides the answer. Use fewer terms, or merge rare categories."
    )


def nonnegative_fit(rows: Array, target: Array) -> Array:
    """The weights, none below 0, with which the rows add up to the nearest point to `target`."""
    if not len(rows):
        return np.zeros(0)
    if not SOUND_NNLS:
        fit = scipy.optimize.lsq_linear(
            rows.T, target, (0, np.inf), "bvls", tol=1e-14, max_iter=50 * len(rows)
        )
        if not fit.success:
            raise too_close_to_call()
        return np.where(fit.active_mask, 0.0, fit.x)
    try:
        return np.asarray(scipy.optimize.nnls(rows.T, target, maxiter=50 * len(rows))[0])
    except RuntimeError as error:
        raise too_close_to_call() from error
