"""A model refitted to some of its cases, which may lack a level, a category or a whole column."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from coursekit.analysis.submodels import criterion_for, factors_of, stepwise
from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.models.fit import Fit, family_of, sample_of, solution_of
from coursekit.models.solver.path import Penalised
from coursekit.models.solver.scaling import learn_scaling
from coursekit.models.solver.solution import Solution, solve

Terms = tuple[str, ...]
ALIASED = 1e-5  # the share of a column's length that the earlier columns must leave unexplained


class Columns(NamedTuple):
    Z: Array  # the design of all the rows, in the solver's units
    terms: list[str]  # the term that each column belongs to; "" for the intercept
    shared: Mask  # the columns that have one slope for all the logits


def designs(fit: Fit) -> Callable[[Terms], Columns]:
    """A function that gives the design for any of the fit's terms."""

    @cache
    def recoded(terms: Terms) -> Fit:
        return fit if list(terms) == fit.terms else fit.refit(terms)

    def columns(terms: Terms) -> Columns:
        if not terms:
            return Columns(np.ones((len(sample_of(fit).y), 1)), [""], np.zeros(1, dtype=bool))
        # How an interaction is coded depends on the other terms.
        source = fit if sample_of(fit).design.is_additive else recoded(terms)
        sample = sample_of(source)
        design = sample.design
        owners = {0: ""} if design.formula.intercept else {}
        owners |= {place: term for term in terms for place in design.term_columns[term]}
        X, names = sample.X[:, list(owners)], [design.columns[place] for place in owners]
        shared = solution_of(source).shared[list(owners)]
        scaling = learn_scaling(X, sample.w, names, design.formula.intercept, shared)
        order = np.argsort(shared, kind="stable")  # as the solver has them
        belong = np.array([*owners.values()])[order].tolist()
        return Columns(scaling.apply(X), belong, shared[order])

    return columns


@dataclass(frozen=True)
class Training:
    fit: Fit
    w: Array  # how many of each row's cases are for training; it may be 0
    design: Callable[[Terms], Columns]

    def select(self, direction: str, criterion: str) -> Terms:
        """The terms that `ck.select` would choose, where an aliased column adds no parameter."""
        measure = criterion_for(criterion, self.w.sum())

        def in_order(terms: frozenset[str]) -> Terms:
            return tuple(term for term in self.fit.terms if term in terms)

        @cache
        def score(terms: frozenset[str]) -> float:
            Z, _, shared = self.design(in_order(terms))
            kept = self._independent(Z)[0]
            model = self._model(Z[:, kept], shared[kept])
            return 0.0 if model is None else measure(model.deviance, model.layout.size)

        *_, last = stepwise(self.fit, direction, score)
        return in_order(frozenset(last.terms))

    def predict(self, terms: Terms, rows: Codes) -> tuple[Array, Mask, bool]:
        """These rows' probabilities, which rows needed a simpler model, and whether one separated.

        A row with a level that training lacks is not passed off as some other level. It is
        predicted by the model without that term. A row at which the training fit's curves have
        crossed is predicted with every slope shared.
        """
        Z, owners, shared = self.design(terms)
        kept, unknown = self._independent(Z)
        if not kept:  # with no intercept, training may have nothing to go on
            pi, _, separated = self.predict((), rows)
            return pi, np.ones(len(rows), dtype=bool), separated
        model = self._model(Z[:, kept], shared[kept])
        pi, present = np.zeros((len(rows), len(self.fit.categories))), self._present
        if model is None:
            pi[:, present] = 1.0
        else:
            pi[:, present] = model.probabilities(model.scaling.apply(Z[rows][:, kept]))
        separated = model is not None and model.separated
        simplified = np.asarray(unknown[rows].any(axis=1))
        first_unknown = np.where(simplified, np.array(owners)[unknown[rows].argmax(axis=1)], "")
        crossed = np.isnan(pi).any(axis=1) & ~simplified
        if crossed.any():
            parallel = self._model(Z[:, kept], np.arange(len(kept)) > 0)
            assert parallel is not None
            scaled = parallel.scaling.apply(Z[rows[crossed]][:, kept])
            pi[np.ix_(crossed, present)] = parallel.probabilities(scaled)
        for term in dict.fromkeys(first_unknown[simplified].tolist()):
            these = first_unknown == term
            pi[these], _, also = self.predict(self._without(terms, term), rows[these])
            separated |= also
        return pi, simplified | crossed, separated

    def predict_penalised(self, rows: Codes) -> tuple[Array, Mask]:
        """These rows' probabilities, and which of them needed every slope to be shared.

        A penalty leaves no column unknown: one that is constant in training gets a slope of 0.
        """
        X, present = sample_of(self.fit).X[rows], self._present
        pi = np.zeros((len(rows), len(self.fit.categories)))
        if len(present) == 1:
            pi[:, present] = 1.0
            return pi, np.zeros(len(rows), dtype=bool)
        model = self._penalised(solution_of(self.fit).shared)
        pi[:, present] = model.probabilities(model.scaling.apply(X))
        crossed = np.asarray(np.isnan(pi).any(axis=1))
        if crossed.any():
            model = self._penalised(np.arange(X.shape[1]) > 0)
            pi[np.ix_(crossed, present)] = model.probabilities(model.scaling.apply(X[crossed]))
        return pi, crossed

    def _penalised(self, shared: Mask) -> Solution:
        sample, rows, present = sample_of(self.fit), self.w > 0, self._present
        family, y = family_of(self.fit).among(present), np.searchsorted(present, sample.y[rows])
        clusters = None if sample.clusters is None else sample.clusters[rows]
        X, w = sample.X[rows], self.w[rows]
        model = Penalised(self.fit.method, family, shared, X, y, w, clusters)
        return model.solve(solution_of(self.fit).asked_strength)

    @property
    def _present(self) -> Codes:
        return np.unique(sample_of(self.fit).y[self.w > 0])

    def _without(self, terms: Terms, term: str) -> Terms:
        """An interaction goes with its main effect."""
        factors = factors_of(self.fit)
        return tuple(other for other in terms if not factors[term] <= factors[other])

    def _independent(self, Z: Array) -> tuple[list[int], Mask]:
        """The columns that training can tell apart, and the cells where the others matter."""
        share, overall = self.w / self.w.sum(), sample_of(self.fit).w / sample_of(self.fit).w.sum()
        kept, residuals = [], Z.copy()
        unknown = np.zeros(Z.shape, dtype=bool)
        for j, left in enumerate(residuals.T):  # Gram and Schmidt's method, on the training cases
            if (variance := share @ left**2) > ALIASED**2 * (overall @ left**2):
                kept.append(j)
                later = residuals[:, j + 1 :]
                later -= np.outer(left, (share * left) @ later / variance)
            else:
                unknown[:, j] = (np.abs(left) > 1e-3 * np.abs(left).max()) & (self.w == 0)
        return kept, unknown

    def _model(self, X: Array, shared: Mask) -> Solution | None:
        """The fit to the training cases, or None if they all have one category."""
        sample, rows, present = sample_of(self.fit), self.w > 0, self._present
        if len(present) == 1:
            return None
        family, y = family_of(self.fit).among(present), np.searchsorted(present, sample.y[rows])
        names = [f"column {j}" for j in range(len(shared))]
        intercept = sample.design.formula.intercept
        return solve(family, X[rows], y, self.w[rows], names, shared, intercept, self.fit.method)
