"""Whether one fit is a special case of another, and which restrictions make it so."""

from dataclasses import replace

import numpy as np
from scipy.linalg import null_space, qr

from coursekit.derivations.arrays import Array, Codes, Mask
from coursekit.errors import CoursekitError, listing
from coursekit.models.fit import Fit, contrasts_of, family_of, sample_of, solution_of


def check_nested(reduced: Fit, full: Fit) -> None:
    _check_same_outcome(reduced, full)
    _check_columns(reduced, full, matching_rows(reduced, full))


def restrictions(reduced: Fit, full: Fit) -> Array:
    """The C for which the full model is the reduced one when Cθ = 0."""
    small, large = solution_of(reduced), solution_of(full)
    if not np.array_equal(small.family.margin_gradients, large.family.margin_gradients) or (
        (reduced.categories, small.family.link) != (full.categories, large.family.link)
    ):
        raise CoursekitError(
            "A Wald test compares two fits of one family, with one link and one order. Make the "
            "smaller from the larger, with full.refit."
        )
    ours = small.scaling.apply(sample_of(reduced).X)[matching_rows(reduced, full)]
    recipes = np.linalg.lstsq(large.scaling.apply(sample_of(full).X), ours)[0].astype(float)
    own, reachable = large.layout.own, []
    for theta in np.eye(reduced.n_params):
        coefficients = small.layout.linear_predictors(recipes, theta)
        reachable.append([*coefficients[:own].T.ravel(), *-coefficients[own:, 0]])
    C = null_space(np.array(reachable)).T
    # Of all the ways to write them, take the one that sets single coefficients to 0 where it can.
    on_parameters = C @ np.linalg.inv(contrasts_of(full))
    pivots = qr(on_parameters, pivoting=True)[-1][: len(C)]
    return np.asarray(np.linalg.solve(on_parameters[:, pivots], C))


def _check_same_outcome(reduced: Fit, full: Fit) -> None:
    if reduced.outcome != full.outcome:
        raise CoursekitError(
            f"One model is of {reduced.outcome!r} and the other of {full.outcome!r}. "
            "A likelihood-ratio test compares two models of one outcome."
        )
    small, large = family_of(reduced), family_of(full)
    if set(small.categories) != set(large.categories):
        return  # other categories mean other rows, which is reported next
    # With no predictors all families fit the same shares. With two categories only links differ.
    is_binary = len(small.categories) == 2 and small.link == large.link and small.link.symmetric
    if not reduced.terms or is_binary or small.within(large):
        return
    if replace(small, categories=large.categories).within(large):
        raise CoursekitError("The two models order the categories differently. Use one order=.")
    raise CoursekitError(
        f"The first model is on {small.scale}s and the second on {large.scale}s, so one is not "
        "nested in the other. Compare them by AIC or by ck.cross_validate."
    )


def matching_rows(reduced: Fit, full: Fit) -> Codes:
    """For each of the full model's rows, its position among the reduced model's."""
    ours, theirs = reduced.data.index, full.data.index
    rows = np.arange(len(ours))
    if not ours.equals(theirs):
        rows = ours.get_indexer(theirs) if ours.is_unique and theirs.is_unique else rows[:0]
    if len(rows) == len(ours) == len(theirs) and (rows >= 0).all():
        used = [
            full.outcome,
            *sample_of(reduced).design.predictors,
            *sample_of(full).design.predictors,
        ]
        shared = [name for name in used if name in reduced.data and name in full.data]
        if all(reduced.data[c].iloc[rows].tolist() == full.data[c].tolist() for c in shared):
            if not np.array_equal(sample_of(reduced).w[rows], sample_of(full).w):
                raise CoursekitError("The two models have different weights. Use one weights=.")
            return rows
    gaps = [*{**reduced.dropped, **full.dropped}]
    cause = f", as rows that lack {listing(gaps)} were dropped" if gaps else ""
    raise CoursekitError(
        f"The two models were not fitted to the same rows ({len(ours)} and {len(theirs)}){cause}, "
        "so their likelihoods cannot be compared. Refit the reduced model on the full model's "
        "rows: ck.lrt(reduced.refit(data=full.data), full)."
    )


def _check_columns(reduced: Fit, full: Fit, rows: Codes) -> None:
    """Nested means that the full model's columns can make each of the reduced model's."""
    if reduced.n_params > full.n_params:
        raise CoursekitError(
            f"The reduced model has more parameters ({reduced.n_params}) than the full one "
            f"({full.n_params}), so it is not nested in it. Give the smaller model first."
        )
    small, large = solution_of(reduced), solution_of(full)
    ours = small.scaling.apply(sample_of(reduced).X)[rows]
    theirs = large.scaling.apply(sample_of(full).X)
    # The solver puts the columns with a slope for each logit first.
    names = np.array(sample_of(reduced).design.columns)[np.argsort(small.shared, kind="stable")]
    outside = _outside(ours, theirs)
    if outside.any():
        raise CoursekitError(
            f"The models are not nested: the full one cannot make the reduced one's "
            f"{str(names[outside.argmax()])!r}. Compare them by AIC, or add that term to the full "
            "model."
        )
    outside = _outside(ours[:, : small.layout.own], theirs[:, : large.layout.own])
    if outside.any() and small.layout.logits > 1:
        raise CoursekitError(
            f"The models are not nested: {str(names[outside.argmax()])!r} has a slope for each "
            "cutpoint in the reduced one, but not in the full one. Compare them by AIC."
        )
    if reduced.n_params == full.n_params:
        raise CoursekitError("These are the same model. The full one needs more terms or slopes.")


def _outside(columns: Array, span: Array) -> Mask:
    """The columns that no combination of the others can make."""
    return np.asarray(np.abs(columns - span @ np.linalg.lstsq(span, columns)[0]).max(axis=0) > 1e-6)
