"""Judging a model on cases that it has not seen (lessons 8 and 10)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.analysis.cases import Cases, settle_ties
from coursekit.analysis.checks import check_fit, check_whole
from coursekit.analysis.classification import accuracy, log_loss
from coursekit.analysis.selection import Selection
from coursekit.analysis.submodels import DIRECTIONS, check_has_submodels, read_criterion
from coursekit.analysis.training import Training, designs
from coursekit.derivations.classifiers import brier_score
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, family_of, inference_of, labelled, sample_of
from coursekit.models.folds import check_can_deal, deal
from coursekit.models.inference import PENALTIES
from coursekit.page import Shown
from coursekit.progress import progress

MOST_FOLDS = 10_000


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Cases, Shown):
    """Held-out predictions. A weighted row appears once for each fold that has cases of it."""

    fit: Fit
    seed: int
    select: str | None
    criterion: str
    fold: pd.Series
    by_fold: pd.DataFrame
    simplified: int  # cases predicted without a term, as their training folds could not estimate it

    @property
    def accuracy(self) -> float:
        return accuracy(self)

    @property
    def log_loss(self) -> float:
        return log_loss(self)

    @property
    def brier(self) -> float:
        return _brier(self)

    @property
    def ruled_out(self) -> int:
        """The cases whose true category was given a probability of 0."""
        return int(self.w[self.pi_observed == 0].sum())

    @property
    def probabilities(self) -> pd.DataFrame:
        return pd.DataFrame(self.pi, self.fold.index, pd.Index(self.categories))

    @property
    def predicted(self) -> pd.Series:
        return labelled(self.fit, self.likeliest, self.fold.index)

    @property
    def observed(self) -> pd.Series:
        return labelled(self.fit, self.y, self.fold.index)

    @property
    def weights(self) -> pd.Series:
        return pd.Series(self.w, self.fold.index, name=sample_of(self.fit).weights)


def cross_validate(
    fit: Fit, folds: int = 10, seed: int = 0, select: str | None = None, criterion: str = "aic"
) -> CrossValidation:
    """Deal each category's cases evenly into folds, and predict each fold from the others.

    A cluster stays in one fold. A strength that was chosen by cross-validation is chosen again
    within each training set.

    Args:
        fit: A fitted model, whose weights must be whole.
        folds: How many folds to make.
        seed: The seed of the deal. Models of the same rows get the same folds from the same seed.
        select: "forward", "backward" or "both", for each training set to make its own choice among
            the fit's terms. Cross-validating only the model that `ck.select` chose flatters it.
        criterion: "aic" or "bic", for that choice.

    Returns:
        A result with the held-out `.accuracy`, `.log_loss` and `.brier` (from 0 to 2), and
        `.by_fold`. `.probabilities`, `.predicted`, `.observed`, `.weights` and `.fold` go by row.
        No case is left out: `.ruled_out` counts those whose true category got probability 0, and
        `.simplified` those that were predicted without a term that their training set could not
        fit.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> cv = ck.cross_validate(fit)
        >>> round(ck.accuracy(fit), 3), round(cv.accuracy, 3)
        (0.714, 0.709)
        >>> round(ck.hand_till_auc(cv), 3)
        0.888

    Notes:
        A row of weight 3 is three cases, which may fall in different folds. A spline's knots are
        learnt from all the rows, but never from the outcome. If a training set lacks a category, or
        is separated, the log loss may be infinite: compare by accuracy or Brier score.
    """
    criterion = read_criterion(criterion)
    _check(fit, folds, seed, select)
    sample, design = sample_of(fit), designs(fit)
    dealt = deal(sample.y, sample.w, sample.clusters, folds, seed)
    rows, fold, w = dealt
    y, pi = sample.y[rows], np.empty((len(rows), len(fit.categories)))
    event, ordered, simplified, report = family_of(fit).event, family_of(fit).ordered, 0, []
    for number in progress(range(folds), "Cross-validating"):
        held = fold == number
        training = Training(fit, sample.w - dealt.held_out(number, len(sample.w)), design)
        terms = training.select(select, criterion) if select else tuple(fit.terms)
        if fit.method in PENALTIES:
            pi[held], simpler, separated = *training.predict_penalised(rows[held]), False
        else:
            pi[held], simpler, separated = training.predict(terms, rows[held])
        simplified += int(w[held] @ simpler)
        part = Cases(fit.categories, y[held], w[held], pi[held], event, ordered)
        scores = (accuracy(part), log_loss(part), _brier(part))
        report.append((int(w[held].sum()), *scores, separated, " + ".join(terms) or "1"))
    columns = ["cases", "accuracy", "log_loss", "brier", "separated", "terms"]
    return CrossValidation(
        *(fit.categories, y, w, settle_ties(pi), event, ordered),
        clusters=None if sample.clusters is None else sample.clusters[rows],
        fit=fit,
        seed=seed,
        select=select,
        criterion=criterion,
        fold=pd.Series(fold + 1, sample.data.index[rows], name="fold"),
        by_fold=pd.DataFrame(report, pd.RangeIndex(1, folds + 1, name="fold"), columns),
        simplified=simplified,
    )


def _brier(cases: Cases) -> float:
    return brier_score(cases.pi, cases.pi_observed, cases.w)


def _check(fit: Fit, folds: int, seed: int, select: str | None) -> None:
    if isinstance(fit, Selection):
        raise CoursekitError(
            "To judge a selection, repeat it in every fold: "
            f"ck.cross_validate(full, select={fit.direction!r}), where full has all the candidates."
        )
    check_fit(fit)
    check_can_deal(sample_of(fit).w, "Hold some rows out, and use ck.accuracy(fit, held_out).")
    check_whole("folds", folds, 2, min(sample_of(fit).n_clusters or int(fit.n_obs), MOST_FOLDS))
    check_whole("seed", seed, 0, 2**32 - 1)
    if select not in (None, *DIRECTIONS):
        raise CoursekitError(f"select= is 'forward', 'backward', 'both' or None, not {select!r}.")
    if select:
        inference_of(fit).check_likelihood_tests("Selection by AIC or BIC")
        check_has_submodels(fit)
