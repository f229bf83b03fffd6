"""Penalised fits along a path of strengths, and the choice of one by cross-validation."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.derivations.links import logits_for
from coursekit.derivations.penalty import strength_that_empties
from coursekit.errors import CoursekitError
from coursekit.models.families.family import Family
from coursekit.models.folds import check_can_deal, deal
from coursekit.models.solver.crossing import BARRIERS, can_cross, gaps, in_order
from coursekit.models.solver.likelihood import Likelihood
from coursekit.models.solver.maximum import Maximum
from coursekit.models.solver.parabolas import PARABOLAS, Parabola
from coursekit.models.solver.penalised import Loss, descend, loss_for, minimise
from coursekit.models.solver.scaling import Scaling, standardise
from coursekit.models.solver.solution import Path, Shrinkage, Solution, Strength, layout_for
from coursekit.progress import progress

FOLDS, SEED = 10, 0
CLOSE = 1e-8  # of the objective, which settles a held-out log loss to about four figures
RIDGE_STRENGTHS = np.outer(10.0 ** np.arange(2, -5, -1), [1, 0.5, 0.2]).round(8).ravel()
LASSO_SHARES = np.geomspace(1, 1e-3, 20)  # of the strength that leaves no slope


@dataclass(frozen=True)
class Penalised:
    """A model with a ridge or a lasso, whose strength is still open. X starts with its 1s."""

    method: str
    family: Family
    shared: Mask
    X: Array
    y: Codes
    w: Array
    clusters: Codes | None

    def solve(self, asked: Strength) -> Solution:
        """The fit at a given strength, or at the best of several, or of the usual ones for None."""
        loss = self._loss
        if isinstance(asked, float):
            strength, path, start = asked, None, loss.start()
        else:
            path, betas = self._search(self.usual_strengths() if asked is None else np.array(asked))
            best = int(path.log_loss.round(10).argmin())  # a tie goes to the stronger
            strength, start = float(path.strengths[best]), betas[best]
        parabola = self._parabola(loss.curvature(start), strength)
        steps = minimise(loss, parabola, start)
        steps = [step._replace(theta=loss.theta(step.theta)) for step in steps]
        theta = steps[-1].theta
        unknown = np.full((len(theta), len(theta)), np.nan)
        top = Maximum(theta, unknown, loss.likelihood.with_score(theta)[0], steps)
        shrinkage = Shrinkage(asked, strength, path)
        return Solution(self.family, self.shared, self._scaling, top, self.method, shrinkage)

    def usual_strengths(self) -> Array:
        if self.method == "ridge":
            return RIDGE_STRENGTHS
        _, g = self._loss.with_gradient(self._loss.start())
        return max(strength_that_empties(g[self._loss.is_slope]), 1e-4) * LASSO_SHARES

    def path(self, strengths: Array) -> Path:
        return self._search(strengths)[0]

    @cached_property
    def _scaling(self) -> Scaling:
        return standardise(self.X, self.w, self.shared)

    @cached_property
    def _loss(self) -> Loss:
        layout, Z = layout_for(self.family, self.shared), self._scaling.apply(self.X)
        return loss_for(Likelihood(self.family, layout, Z, self.y, self.w))

    @cached_property
    def _path_loss(self) -> Loss:
        """Along the path, a low barrier keeps in order any curves that could cross."""
        return loss_for(in_order(self._loss.likelihood, BARRIERS[0]))

    @cached_property
    def _patience(self) -> int:
        """About as many gradients as one curvature costs. A barrier's changes at every step."""
        if can_cross(self.family, self._loss.likelihood.layout):
            return 1
        return 6 + len(self._loss.columns) // 10

    def _parabola(self, H: Array, strength: float) -> Parabola:
        return PARABOLAS[self.method](H, np.where(self._loss.is_slope, strength, 0.0))

    def _search(self, strengths: Array) -> tuple[Path, Array]:
        strengths = np.unique(strengths)[::-1]
        held_out = self._folds()
        betas, parabolas = self._trace(strengths)
        losses = []
        for held in progress(held_out, "Choosing the strength"):
            thetas = self._trace_without(held, strengths, betas, parabolas)
            losses.append(self._log_loss(held, thetas))
        sizes = [held.sum() for held in held_out]
        mean = np.average(losses, axis=0, weights=sizes)
        variance = np.average((losses - mean) ** 2, axis=0, weights=sizes)
        se = np.sqrt(variance / (len(sizes) - 1))
        whole = np.array([self._loss.theta(beta) for beta in betas])
        return Path(strengths, whole, mean, se, len(sizes)), betas

    def _folds(self) -> list[Array]:
        """For each fold, how many of each row's cases it holds out."""
        check_can_deal(self.w, "Give strength= one number.")
        dealt = deal(self.y, self.w, self.clusters, FOLDS, SEED)
        folds = []
        for number in range(FOLDS):
            held = dealt.held_out(number, len(self.w))
            # No strength could predict a category that training lacks, so its cases stay in.
            lacking = np.bincount(self.y, self.w - held) == 0
            held[lacking[self.y]] = 0.0
            if held.any():
                folds.append(held)
        if len(folds) < 2:
            raise CoursekitError(
                "There are too few cases or clusters to choose a strength by cross-validation. "
                "Give strength= one number, such as 0.1."
            )
        return folds

    def _trace(self, strengths: Array) -> tuple[Array, list[Parabola]]:
        """The fits to all the rows, each from the one before it, with the parabola at each."""
        loss, betas, parabolas = self._path_loss, [], []
        beta = loss.start()
        parabola = self._parabola(loss.curvature(beta), strengths[0])
        for strength in strengths:
            borrowed = parabola.borrowed(np.where(loss.is_slope, strength, 0.0))
            beta = descend(loss, borrowed, beta, CLOSE, self._patience)[-1].theta
            parabola = self._parabola(loss.curvature(beta), strength)
            betas.append(beta)
            parabolas.append(parabola)
        return np.array(betas), parabolas

    def _trace_without(
        self, held: Array, strengths: Array, betas: Array, parabolas: list[Parabola]
    ) -> list[Array]:
        """One training set's θ at each strength. The fits to all the rows show it the way."""
        whole, rows = self._path_loss.likelihood, held < self.w
        Z, w = np.asfortranarray(whole.Z[rows]), (self.w - held)[rows]
        loss = loss_for(replace(whole, Z=Z, y=self.y[rows], w=w))
        prices = self._prices(Z, w)
        thetas, offset = [], np.zeros(betas.shape[1])
        for strength, beta, parabola in zip(strengths, betas, parabolas, strict=True):
            start = np.where(beta == 0, 0.0, beta + offset)
            if self.family.increasing and gaps(loss.likelihood, start).min(initial=1.0) <= 0:
                start = beta
            borrowed = parabola.borrowed(strength * prices)
            found = descend(loss, borrowed, start, CLOSE, self._patience)[-1].theta
            offset = found - beta
            thetas.append(loss.theta(found))
        return thetas

    def _prices(self, Z: Array, w: Array) -> Array:
        """Each parameter's share of the strength, as if the training set were standardised anew."""
        share = w / w.sum()
        variance = share @ (Z - share @ Z) ** 2
        variance[np.ptp(Z, axis=0) == 0] = 1.0  # any price keeps a constant's slope at 0
        prices = variance if self.method == "ridge" else np.sqrt(variance)
        return np.asarray(prices[self._loss.columns] * self._loss.is_slope)

    def _log_loss(self, held: Array, thetas: list[Array]) -> Array:
        """The held-out cases' mean of -log π, at each θ."""
        whole, rows = self._loss.likelihood, np.flatnonzero(held)
        Z, y = whole.Z[rows], self.y[rows]
        log_shares = np.log(np.bincount(self.y, self.w - held) / (self.w - held).sum())
        losses = []
        for theta in thetas:
            logits = logits_for(self.family.link, whole.layout.linear_predictors(Z, theta))
            log_pi = self.family.log_probabilities(logits, None)[np.arange(len(y)), y]
            # A row at which the curves have crossed is scored as if there were no predictors.
            log_pi = np.where(np.isnan(log_pi), log_shares[y], log_pi)
            losses.append(-held[rows] @ log_pi / held.sum())
        return np.array(losses)
