"""The summary that a fitted model shows."""

import numpy as np
import pandas as pd

from coursekit.display.formatting import counted, p_value_text
from coursekit.errors import joined, listing
from coursekit.maths import number
from coursekit.models.design.expressions import spell
from coursekit.models.design.functions import factor_column
from coursekit.models.design.levels import lookalikes
from coursekit.models.fit import (
    Fit,
    coefficients_of,
    contrasts_of,
    effective_clusters_of,
    estimates_of,
    family_of,
    inference_of,
    sample_of,
    slopes_of,
    solution_of,
)
from coursekit.page import Heading, Page, Table, summary

ENOUGH_CLUSTERS = 20  # effective ones; docs/benchmarks.md has the coverage on each side of it


@summary.register
def _fit(fit: Fit) -> Page:
    family, solution = family_of(fit), solution_of(fit)
    if inference_of(fit).has_standard_errors:
        tables = [_coefficients(fit), _cutpoints(fit)]
    else:
        tables = _estimates_alone(fit)
    return Page(
        Heading(f"{family.title(parallel=solution.layout.own == 1)}: {fit.formula}"),
        family.convention,
        *(table for table in tables if table.rows),
        f"{_measures(fit)} {rows_used(fit)}",
        *cluster_notes(fit),
        *penalty_notes(fit),
        *_notes(fit),
        *_meeting(fit),
        *(_separation(fit) if fit.separated else []),
    )


def _measures(fit: Fit) -> str:
    parameters = counted(fit.n_params, "parameter")
    if not inference_of(fit).has_likelihood_tests:
        return f"Deviance {fit.deviance:.4f}; {parameters}."
    return (
        f"Log-likelihood {-fit.deviance / 2 + 0.0:.4f}, deviance {fit.deviance:.4f}, "
        f"AIC {fit.aic:.4f}, BIC {fit.bic:.4f}; {parameters}."
    )


def cluster_notes(fit: Fit) -> list[str]:
    """For anything that shows a clustered fit's standard errors: that they are, and if too few."""
    if fit.cluster is None or not inference_of(fit).has_standard_errors:
        return []
    clusters = counted(sample_of(fit).n_clusters, "cluster")
    notes = [f"Standard errors allow for {clusters} by {fit.cluster} (sandwich)."]
    wald = fit.wald()
    behind = effective_clusters_of(fit, contrasts_of(fit)[fit.n_params - len(wald) :])
    few = (behind < ENOUGH_CLUSTERS) & wald["se"].notna().to_numpy()
    if few.any():
        terms = wald.index.get_level_values("term")[few].unique().tolist()
        notes.append(
            f"The clusters are too few for {listing(terms, 6)}: in effect as few as "
            f"{behind[few].min():.0f} carry the estimate, where {ENOUGH_CLUSTERS} are needed. "
            "Those intervals are likely to be too narrow, and those p-values too small."
        )
    return notes


def penalty_notes(fit: Fit) -> list[str]:
    """For anything that shows a ridge or lasso fit's estimates: how they were shrunk."""
    shrinkage = solution_of(fit).shrinkage
    if shrinkage is None:
        return []
    path, strength = shrinkage.path, shrinkage.strength
    words = f"These are {fit.method} estimates, at strength {strength:.4g}"
    if path is None:
        words += "."
    else:
        together = f", keeping each {fit.cluster} together" if fit.cluster else ""
        words += (
            f", which had the least log loss of {len(path.strengths)} in {path.folds}-fold "
            f"cross-validation{together}."
        )
        if strength == path.strengths[-1]:
            words += " It is the weakest that was tried, so the data ask for little or no penalty."
        elif strength == path.strengths[0]:
            words += " It is the strongest that was tried, so the predictors may add little."
    if fit.method == "lasso":
        kept = slopes_of(fit)["estimate"] != 0
        words += f" It keeps {kept.sum():,} of {counted(len(kept), 'slope')}."
    return [
        f"{words} The slopes are shrunk towards 0 on purpose, so they have no standard errors or "
        "p-values. Judge the predictions with ck.cross_validate."
    ]


def rows_used(fit: Fit) -> str:
    sample = sample_of(fit)
    words = f"{len(sample.y[sample.table_rows]):,} rows used"
    if sample.design.formula.counts:
        weighted = f" with the weights in {sample.weights!r}" if sample.weights else ""
        words += f", which count {round(fit.n_obs, 4):,} cases{weighted}"
    elif sample.weights is not None:
        words += f", which count as {round(fit.n_obs, 4):,} by the weights in {sample.weights!r}"
    if sample.rows_dropped:
        gaps = ", ".join(f"{count:,} in {name}" for name, count in sample.missing.items())
        words += f"; {sample.rows_dropped:,} dropped for missing values ({gaps})"
    return words + "."


def reference_levels(fit: Fit) -> list[str]:
    """The level that each factor's dummies are measured from, such as `sex = 0`."""
    design = sample_of(fit).design
    dummies, references = design.multiplicands, []
    for variable, factor in design.factors.items():
        first, second = (f"{spell(variable, str)}[{label}]" for label in factor.labels[:2])
        if factor.contrasts is None and second in dummies and first not in dummies:
            name = spell(factor_column(variable) or variable, str)
            references.append(f"{name} = {factor.labels[0]}")
    return references


def _coefficients(fit: Fit) -> Table:
    wald = fit.wald()
    names = wald.index.to_frame().astype(str)
    if "category" in names:
        names["category"] = names["category"].mask(names["category"].duplicated(), "")
    rows = [
        [*name, number(estimate).text, "", "", ""]
        if np.isnan(se)
        else [*name, number(estimate).text, number(se).text, f"{z:z.2f}", p_value_text(p)]
        for name, (estimate, se, z, p) in zip(names.to_numpy(), wald.to_numpy(), strict=True)
    ]
    header = [fit.outcome, "term"][-wald.index.nlevels :]
    return Table([*header, "estimate", "SE", "z", "p-value"], rows, labels=len(header))


def _cutpoints(fit: Fit) -> Table:
    cutpoints = estimates_of(fit).iloc[: fit.n_params - len(coefficients_of(fit))]
    rows = [
        [str(name), number(estimate).text, _unless_nan(se)]
        for name, estimate, se, *_ in cutpoints.itertuples()
    ]
    return Table(["cutpoint", "estimate", "SE"], rows)


def _estimates_alone(fit: Fit) -> list[Table]:
    """With nothing beside each estimate, a multinomial fit's logits stand side by side."""
    estimates = coefficients_of(fit)["estimate"]
    terms = estimates.index.unique("term")
    if "category" in estimates.index.names:
        header = [f"{fit.outcome} = {label}" for label in estimates.index.unique("category")]
        values = estimates.to_numpy().reshape(len(header), -1).T
    else:
        header, values = ["estimate"], estimates.to_numpy()[:, np.newaxis]
    rows = []
    for term, row in zip(terms, values, strict=True):
        rows.append([str(term), *(number(value).text if value else "0" for value in row)])
    cutpoints = [row[:2] for row in _cutpoints(fit).rows]
    return [Table(["term", *header], rows), Table(["cutpoint", "estimate"], cutpoints)]


def _unless_nan(value: float) -> str:
    return "" if np.isnan(value) else number(value).text


def _notes(fit: Fit) -> list[str]:
    sample, notes = sample_of(fit), []
    levels = sample.design.levels
    if references := reference_levels(fit):
        notes.append(f"Each factor is measured from its first level: {', '.join(references)}.")
    for name, labels in sample.unused.items():
        notes.append(
            f"Unused levels of {name} were dropped, as no row has them: {listing(labels)}."
        )
    for name, labels in {fit.outcome: sample.categories, **levels}.items():
        if twins := lookalikes(labels):
            notes.append(f"In {name}, {listing(twins)} are kept apart, though they look alike.")
    if fit.method == "firth":
        notes.append(
            "These are Firth's penalised estimates, which are always finite. The log-likelihood "
            "is the ordinary one at these estimates, so it is below its maximum."
        )
    return notes


def _separation(fit: Fit) -> list[str]:
    runaway = fit.parameters[np.isnan(fit.covariance.to_numpy().diagonal())]
    if isinstance(runaway, pd.MultiIndex):
        involved = "; ".join(
            f"for {fit.outcome} = {label}, {_names([t for k, t in runaway if k == label], fit)}"
            for label in runaway.unique("category")
        )
    else:
        involved = _names(list(runaway), fit)
    rows = len(sample_of(fit).y[sample_of(fit).table_rows])
    ruled_out = [
        f"{fit.outcome} = {label} in {count:,} of the {rows:,} rows"
        for label, count in zip(fit.categories, _ruled_out(fit), strict=True)
        if count
    ]
    undetermined = estimates_of(fit)["estimate"].isna().any()
    aside = ' ("Undetermined" means that even the sign is free.)' * bool(undetermined)
    has_tests = inference_of(fit).has_likelihood_tests
    test = "To test a term, use ck.lrt, which can simulate its p-value. " * has_tests
    remedy = family_of(fit).remedy if has_tests else 'method="ridge"'
    return [
        f"The data are separated: the predictors rule out {joined(ruled_out)}. The likelihood "
        "keeps rising as some coefficients grow without limit, so these have no finite estimate "
        f"and no Wald test: {involved}.{aside}",
        "The finite estimates, the deviance and the fitted probabilities are exact limits, so "
        "predictions still work, though a probability of 0 or 1 is surer than a sample can "
        f"justify. {test}For finite estimates try {remedy}.",
    ]


def _ruled_out(fit: Fit) -> list[int]:
    """For each category, the rows in which its probability tends to 0."""
    solution = solution_of(fit)
    log_pi = solution.log_probabilities(solution.scaling.apply(sample_of(fit).X))
    return list(np.isneginf(log_pi[sample_of(fit).table_rows]).sum(axis=0))


def _meeting(fit: Fit) -> list[str]:
    """Where curves with different slopes meet among the fitted rows, and that they may cross."""
    solution = solution_of(fit)
    if not solution.can_cross:
        return []
    sample = sample_of(fit)
    meet = solution.curves_meet(solution.scaling.apply(sample.X[sample.table_rows]))
    closed = [
        f"P({fit.outcome} = {label}) is 0 in {counted(count, 'row')}"
        for label, count in zip(fit.categories[1:], meet.sum(axis=0), strict=False)
        if count
    ]
    if not closed:
        return [
            "Curves with different slopes can cross, which would make a probability negative. "
            "These do not cross at any fitted row. A new row at which they do gets no prediction."
        ]
    return [
        "Left free, the curves would cross among the fitted rows, and make a probability negative. "
        f"This is the best fit in which they only meet: {joined(closed)}. At such an edge, "
        "standard errors and χ² p-values cannot be trusted. Merge sparse categories or levels, or "
        'use family="adjacent" or "continuation", whose curves cannot cross.'
    ]


def _names(terms: list[str], fit: Fit) -> str:
    everything = "Intercept" in terms and len(terms) == len(sample_of(fit).design.columns) > 2
    return "every coefficient" if everything else joined(terms)
