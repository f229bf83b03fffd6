"""The summaries of probability curves and of marginal effects."""

import numpy as np

from coursekit.analysis.curves import Curves
from coursekit.analysis.effects import MarginalEffects
from coursekit.analysis.simulation import curves_meet
from coursekit.display.formatting import grid, held_text, percent
from coursekit.display.summary import cluster_notes
from coursekit.errors import listing
from coursekit.maths import number_text
from coursekit.models.fit import Fit, family_of, inference_of, solution_of
from coursekit.page import Heading, Page, summary

MOST_ROWS = 12
ARBITRARY = (
    "Other limits fit the data as well, so an effect with no standard error may have another size "
    "or sign in them."
)
CROSSING = (
    "Where two cumulative curves meet there is no interval, and where they have crossed there are "
    "no probabilities, since one would be negative."
)


@summary.register
def _curves(curves: Curves) -> Page:
    fit, index = curves.fit, curves.probability.index
    groups = len(index.unique(0)) if curves.by else 1
    count = len(index) // groups
    points = np.arange(count) if count <= MOST_ROWS else np.linspace(0, count - 1, 5).astype(int)
    rows = np.add.outer(count * np.arange(groups), points).ravel()
    p, lower, upper = (t.to_numpy()[rows] for t in (curves.probability, curves.lower, curves.upper))

    def text(i: int, k: int) -> str:
        band = "" if np.isnan(lower[i, k]) else f" ({lower[i, k]:.3f}, {upper[i, k]:.3f})"
        return "none" if np.isnan(p[i, k]) else f"{p[i, k]:.3f}{band}"

    notes = [f"In brackets are pointwise {percent(curves.level)} confidence intervals."]
    if np.isnan(lower).all():
        notes = []
    if curves.held:
        notes.append(f"The other predictors are held at {held_text(curves.held)}.")
    if len(points) < count:
        notes.append(f"These are {len(points)} of the {count} points.")
    if solution_of(fit).can_cross and curves.lower.isna().any(axis=None):
        notes.append(CROSSING)
    notes += cluster_notes(fit)
    if fit.separated and curves.lower.isna().any(axis=None):
        notes.append(
            "The fit is separated, and there is no interval where a logit has no finite estimate. "
            + _remedy(fit)
        )
    return Page(
        Heading(f"Probabilities along {curves.predictor}: {fit.formula}"),
        grid(curves.probability.iloc[rows], _header(fit), text),
        " ".join(notes),
    )


@summary.register
def _effects(effects: MarginalEffects) -> Page:
    fit, effect, se = effects.fit, effects.effect.to_numpy(), effects.se.to_numpy()

    def text(i: int, k: int) -> str:
        if np.isnan(se[i, k]):
            return number_text(effect[i, k])
        # The standard error sets the decimals, so that a true 0 never shows as rounding noise.
        decimals = int(np.clip(1 - np.floor(np.log10(se[i, k] or 1.0)), 4, 20))
        return f"{effect[i, k]:z.{decimals}f} ({se[i, k]:.{decimals}f})"

    notes = []
    has_errors = inference_of(fit).has_standard_errors
    lacking = list(
        effects.se.index[np.isnan(se if has_errors else effect).any(axis=1)].unique("term")
    )
    if lacking:
        separation = "a separated fit, like this one, has an infinite logit, or where "
        notes.append(
            f"There is no estimate, or no standard error, for {listing(lacking)}. That happens "
            f"where {separation * fit.separated}a term jumps, as I(x > 3) does, or is infinitely "
            "steep."
            + " It also happens where the change makes two cumulative curves cross."
            * solution_of(fit).can_cross
            + f" {ARBITRARY} {_remedy(fit)}" * fit.separated
        )
    if curves_meet(fit):
        notes.append("Two of the fitted curves meet, so the standard errors cannot be trusted.")
    return Page(
        Heading(f"Average marginal effects: {fit.formula}"),
        grid(effects.effect, _header(fit), text),
        "Each is the mean change in a probability: for one unit of a number, as a slope; from 0 to "
        "1, for a column of 0s and 1s; or from a factor's first level to the one named. "
        + f"The mean is over the cases in each group of {effects.by}. " * bool(effects.by)
        + ("Standard errors are in brackets." if has_errors else f"A {fit.method} fit has no SEs."),
        *notes,
        *cluster_notes(fit),
    )


def _header(fit: Fit) -> list[str]:
    return [f"P({label})" for label in fit.categories]


def _remedy(fit: Fit) -> str:
    return f"Try {family_of(fit).remedy}."
