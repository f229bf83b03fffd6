"""From a homework's settings to its study."""

import re
from pathlib import Path

import pandas as pd

from coursekit.data import read
from coursekit.data.refusals import NoSuchColumn
from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.exercises.kinds.common.design import as_text
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.kinds.common.summarise import study
from coursekit.exercises.kinds.homework_file.settings import BadSetting, Settings, setting
from coursekit.models.design.expressions import Words
from coursekit.models.design.formula import read_formula
from coursekit.models.design.levels import Label
from coursekit.models.design.sample import take_sample
from coursekit.models.fit import Fit, sample_of
from coursekit.models.multinomial import logistic, multinomial
from coursekit.models.ordinal import ordinal

NEVER_COLUMNS = {"TRUE", "True", "FALSE", "False", "Inf", "np.inf", "np.pi"}


def fit_of(settings: Settings, folder: Path) -> Fit:
    """The model, fitted to the data file, whose path starts from `folder`. Raises BadSetting."""
    table = _table(settings, folder)
    formula, weights = settings.model, settings.weights
    with setting("model"):
        categories = take_sample(formula, table, weights).categories
    if settings.order and settings.baseline is not None:
        raise BadSetting("An ordinal model has no baseline. Give that, or the order.", "baseline")
    with setting("baseline"):
        baseline = None if settings.baseline is None else _category(settings.baseline, categories)
    with setting("order"):
        order = [_category(label, categories) for label in settings.order]
        if order and sorted(order, key=str) != sorted(categories, key=str):
            raise CoursekitError(f"List each category once, lowest first: {listing(categories)}.")

    with setting("model"):
        if len(categories) > 2 and order:
            return ordinal(formula, table, order, weights)
        if len(categories) > 2:
            return multinomial(formula, table, baseline, weights)
        baseline = order[0] if order else baseline
        event = None if baseline is None else categories[1 - categories.index(baseline)]
        return logistic(formula, table, event, weights)


def study_of(settings: Settings, fit: Fit) -> Study:
    """The fit's summary, in the lecturer's words. Raises BadSetting."""
    variables = [fit.outcome, *sample_of(fit).design.predictors]
    for name in settings.words:
        if name not in variables:
            advice = suggestion(name, variables)
            raise BadSetting(f"The model has no variable {name!r}. {advice}", "words", name)
    with setting("model"):
        return study(fit, settings.words, settings.case, settings.cases)


def _table(settings: Settings, folder: Path) -> pd.DataFrame:
    """Only the model's columns, so that nothing is asked about the others."""
    with setting("model"):
        columns = _columns_in(settings.model)
    if columns and settings.weights not in (None, *columns):
        columns.append(str(settings.weights))
    path = folder / Path(settings.data).expanduser()
    with setting("data"):
        try:
            table = read(path, columns=columns, **settings.reading)
        except NoSuchColumn as refusal:
            if refusal.column not in (columns or ()):
                raise
            naming = "weights" if refusal.column == settings.weights else "model"
            raise BadSetting(refusal, naming) from None
    # A refusal of a row quotes its label, by which the lecturer must find it in the file.
    return table.set_axis([f"{row} below the header" for row in range(1, len(table) + 1)])


def _columns_in(model: str) -> list[str] | None:
    """The columns that a formula names, or None if a `.` stands for them all."""
    words = Words(model)
    if re.search(r"(?<!\d)\.(?!\d)", words.masked):
        return None
    names = [word.strip("`") for word in words.typed.values() if word not in NEVER_COLUMNS]
    formula = read_formula(model, tuple(names), ())
    outcome = formula.counts.needed if formula.counts else [formula.outcome]
    return list(dict.fromkeys([*outcome, *formula.predictors]))


def _category(label: object, categories: list[Label]) -> Label:
    """The category that a label names. `2` and `"2"` both name category 2."""
    by_text = {as_text(category): category for category in categories}
    if as_text(label) not in by_text:
        raise CoursekitError(
            f"No row that is used has the category {label!r}. They have {listing(categories)}."
        )
    return by_text[as_text(label)]
