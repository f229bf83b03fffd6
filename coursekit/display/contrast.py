"""A contrast, with its working."""

import numpy as np

from coursekit.analysis.contrast import Contrast
from coursekit.derivations.wald import normal_quantile
from coursekit.display.formatting import held_text, percent, short
from coursekit.display.summary import cluster_notes
from coursekit.errors import listing
from coursekit.maths import number, number_text
from coursekit.models.design.columns import numbers_in
from coursekit.models.fit import family_of, inference_of, sample_of
from coursekit.page import Heading, Page, Table, summary


@summary.register
def _contrast(result: Contrast) -> Page:
    first, second = map(short, result.values)
    where = [f"At {held_text(result.at)}."] if result.at else []
    if result.averaged:
        where.append(f"Averaged over the cases, with their own {', '.join(result.averaged)}.")
    return Page(
        Heading(f"From {result.predictor} = {first} to {second}: {result.fit.formula}"),
        *[" ".join(where)] * bool(where),
        _probabilities(result),
        _odds_ratios(result),
        " ".join(_notes(result)),
    )


def _probabilities(result: Contrast) -> Table:
    rows = []
    for (before, after), (category, change, se, lower, upper) in zip(
        result.probability.to_numpy().T, result.difference.itertuples(), strict=True
    ):
        working = f"{number_text(after)} - {number_text(before)} = {number_text(change)}"
        interval = f"{number_text(lower)} to {number_text(upper)}"
        rows.append(
            [str(category), working, *(["", ""] if np.isnan(se) else [f"{se:.4f}", interval])]
        )
    return _table(result, [result.fit.outcome, "change in probability", "SE"], rows)


def _odds_ratios(result: Contrast) -> Table:
    family, logs, rows = family_of(result.fit), result.log_odds_ratios, []
    for name, d, se, (ratio, lower, upper) in zip(
        family.ratio_names, logs["estimate"], logs["se"], result.odds_ratios.to_numpy(), strict=True
    ):
        working = f"exp({number(d).text}) = {number(ratio, 3).text}"
        interval = f"{number(lower, 3).text} to {number(upper, 3).text}"
        errors = ["", ""] if np.isnan(se) else [f"{se:.4f}", interval]
        rows.append([name, "undetermined" if np.isnan(d) else working, *errors])
    if family.ordered and all(row[1:] == rows[0][1:] for row in rows):
        rows = [["a higher category", *rows[0][1:]]]
    return _table(result, ["odds of", "odds ratio", "SE of log"], rows)


def _table(result: Contrast, header: list[str], rows: list[list[str]]) -> Table:
    if not inference_of(result.fit).has_standard_errors:
        return Table(header[:2], [row[:2] for row in rows])
    return Table([*header, f"{percent(result.level)} interval"], rows)


def _notes(result: Contrast) -> list[str]:
    fit, logs, notes = result.fit, result.log_odds_ratios, []
    if family_of(fit).ordered:
        notes.append("An odds ratio above 1 favours the higher categories.")
    if (logs["most"] - logs["least"] > 1e-8).any():
        low, high = (number(np.exp(d), 2).text for d in (logs["least"].min(), logs["most"].max()))
        notes.append(
            f"The odds ratios differ from case to case, between {low} and {high}, so those shown "
            "are geometric means. For one case's own, state the other predictors with at=."
        )
    if not inference_of(fit).has_standard_errors:
        notes.append(f"A {fit.method} fit has no intervals.")
    else:
        notes.append(
            f"An interval reaches {normal_quantile(result.level):.2f} standard errors each way, on "
            "the log scale for an odds ratio. Each SE is by the delta method."
        )
        if result.difference["se"].isna().any() or logs["se"].isna().any():
            notes.append(
                "There is none where separation leaves a logit infinite, or where two cumulative "
                "curves meet or cross."
            )
    outside = _outside_the_data(result)
    if outside:
        notes.append(f"No fitted case is as far out in {listing(outside)}: this is extrapolation.")
    return notes + cluster_notes(fit)


def _outside_the_data(result: Contrast) -> list[str]:
    sample, outside = sample_of(result.fit), []
    stated = [*((result.predictor, value) for value in result.values), *result.at.items()]
    for name, value in stated:
        if name not in sample.design.levels and name not in outside:
            x = numbers_in(sample.data[name])
            if not x.min() <= np.asarray(value, dtype=float) <= x.max():
                outside.append(name)
    return outside
