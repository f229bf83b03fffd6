"""From a fit to the study that the ready-made questions are drawn from."""

import csv
import io
from collections.abc import Mapping

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array, Codes
from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.exercises.kinds.common.design import (
    as_text,
    columns_of,
    invented_cases,
    levels_of,
    terms_of,
)
from coursekit.exercises.kinds.common.study import Group, Model, Study
from coursekit.exercises.saved.answers import label_text
from coursekit.models.fit import Fit, estimates_of, family_of, sample_of, solution_of

SMALLEST_GROUP = 5  # The counts of a smaller one say little, and could point to a person.
MOST_ROWS = 20_000  # Handing out and grading the question in code take a fit for each version.


def study(
    fit: Fit, words: Mapping[str, str] | None = None, case: str = "case", cases: str = "cases"
) -> Study:
    """Summarise a fitted model, for the ready-made questions to be drawn from.

    Args:
        fit: A logistic, multinomial or proportional-odds fit, by maximum likelihood.
        words: What a variable is, by its column's name, in words that follow "`age` is".
        case, cases: What to call one row of the table, and several.

    Returns:
        The study, which each kind of question takes.

    Example:
        >>> from coursekit.exercises import kinds
        >>> fit = ck.multinomial("party ~ age + degree", ck.data.voters())
        >>> votes = kinds.study(fit, {"age": "age in years"}, case="voter", cases="voters")
    """
    _refuse_other_models(fit)
    sample = sample_of(fit)
    design = sample.design
    variables = [fit.outcome, *design.predictors]
    for name in words or {}:
        if name not in variables:
            raise CoursekitError(
                f"The model has no variable {name!r}. {suggestion(name, variables)}"
            )

    family = family_of(fit)
    labels = fit.categories
    if not family.ordered:
        labels.sort(key=lambda label: label in family.logit_names)  # The baseline has no logit.
    several: Model = "ordinal" if family.ordered else "multinomial"
    categories = list(map(as_text, labels))
    if len(set(map(label_text, categories))) < len(categories):
        raise CoursekitError(
            f"A student's answer could not tell all of {listing(categories)} apart. Rename them."
        )
    observed = np.array([labels.index(label) for label in fit.categories])[sample.y]
    columns = columns_of(fit)
    table = estimates_of(fit)
    unknown = table.index[table["se"].isna()].get_level_values("term")
    confusion, threshold = _confusion(
        fit.probabilities(sample.data).reindex(columns=labels), observed, sample.w
    )
    is_plain = (sample.w == 1).all() and not design.formula.counts and len(sample.w) <= MOST_ROWS
    data = sample.data[variables]
    return Study(
        model="binary" if len(labels) == 2 else several,
        formula=fit.formula,
        outcome=fit.outcome,
        predictors=design.predictors,
        categories=categories,
        levels=levels_of(design),
        terms=terms_of(design),
        columns=columns,
        n=fit.n_obs,
        deviance=fit.deviance,
        patterns=len(data[design.predictors].drop_duplicates()),
        infinite=list(dict.fromkeys(unknown)),
        estimates=[] if fit.separated else table["estimate"].tolist(),
        root=[] if fit.separated else np.linalg.cholesky(fit.covariance).tolist(),
        invented=[] if fit.separated else invented_cases(fit, columns, categories),
        groups={
            name: _groups(data[name], name in design.levels, observed, sample.w)
            for name in design.predictors
        },
        confusion=confusion.tolist(),
        threshold=threshold,
        rows=_as_csv(data) if is_plain else "",
        text_columns=[name for name in variables if data[name].dtype.kind not in "biuf"],
        words={name: words[name] for name in variables if words and words.get(name)},
        case=case,
        cases=cases,
    )


def _refuse_other_models(fit: Fit) -> None:
    if not isinstance(fit, Fit):
        raise CoursekitError(f"A study is made from a fit, not from a {type(fit).__name__}.")
    family = family_of(fit)
    if not fit.terms or not sample_of(fit).design.formula.intercept:
        need = "an intercept and at least one predictor"
    elif fit.method != "ml" or fit.cluster:
        need = "a fit by maximum likelihood, with no penalty and no clusters"
    elif not family.ordered:
        return
    elif not (family.has_brant_test and solution_of(fit).shared[1:].all()):
        need = "an ordinal model to have cumulative logits and proportional odds"
    elif len(fit.categories) == 2:
        need = "a logistic model, and not an ordinal one, for two categories"
    else:
        return
    raise CoursekitError(f"The ready-made questions need {need}.")


def _confusion(probabilities: pd.DataFrame, observed: Codes, w: Array) -> tuple[Array, float]:
    """The confusion matrix, and the threshold for it if there are two categories."""
    pi = probabilities.to_numpy().round(6)  # The last bits must not decide a tie.
    predicted, threshold = pi.argmax(axis=1), 0.5
    if pi.shape[1] == 2:
        # At one half, a rare event might never be predicted.
        share = float(w[observed == 1].sum() / w.sum())
        threshold = 0.5 if 0.4 <= share <= 0.6 else float(f"{share:.2g}")
        predicted = (pi[:, 1] >= threshold).astype(int)
    counts = np.zeros((pi.shape[1], pi.shape[1]))
    np.add.at(counts, (observed, predicted), w)
    return counts, threshold


def _groups(column: pd.Series, is_factor: bool, observed: Codes, w: Array) -> list[Group]:
    """The outcome's counts at each level of a predictor, or on each side of its median."""
    is_level = is_factor or column.nunique() == 2
    if is_level:
        values = np.array(list(map(as_text, column.tolist())))
    else:
        numbers = column.to_numpy(float)
        middle = float(np.quantile(numbers[numbers < numbers.max()], 0.5, method="lower"))
        values = np.where(numbers > middle, f"above {middle:.6g}", f"at most {middle:.6g}")
    groups = []
    for value in sorted(set(values), reverse=not is_level):  # "at most" comes before "above"
        inside = values == value
        counts = np.bincount(observed[inside], w[inside], minlength=observed.max() + 1)
        if counts.sum() >= SMALLEST_GROUP:
            groups.append(Group(str(value), is_level, counts.tolist()))
    return groups


def _as_csv(data: pd.DataFrame) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(data.columns)
    writer.writerows(zip(*(map(as_text, data[name].tolist()) for name in data), strict=True))
    return text.getvalue()
