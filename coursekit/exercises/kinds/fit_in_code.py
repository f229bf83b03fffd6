"""The model, fitted in code to the student's own rows of the real table."""

import io
import json
import re
from functools import lru_cache

import numpy as np
import pandas as pd

from coursekit.errors import CoursekitError
from coursekit.exercises import Draw, Mistake, Number, Problem, listed
from coursekit.exercises.kinds.common import wording
from coursekit.exercises.kinds.common.design import as_text, columns_of, levels_of
from coursekit.exercises.kinds.common.kind import Kind, Unsuitable
from coursekit.exercises.kinds.common.samples import require_estimates
from coursekit.exercises.kinds.common.study import Column, Study
from coursekit.exercises.kinds.common.summarise import MOST_ROWS
from coursekit.exercises.kinds.common.wording import code, quoted
from coursekit.exercises.mistakes.cumulative import OTHER_CONVENTION
from coursekit.exercises.mistakes.likelihood import AIC_FOR_DEVIANCE, FACTOR_TWO_LOST
from coursekit.exercises.mistakes.logits import ALL_ROWS
from coursekit.exercises.questions.prompts import digest
from coursekit.models.fit import Fit, estimates_of, sample_of
from coursekit.models.multinomial import logistic, multinomial
from coursekit.models.ordinal import ordinal

FEWEST_ROWS = 40  # Fewer cannot be thinned in a hundred ways.
WHOLE_TABLE = ALL_ROWS.saying("That comes from the whole table. Fit the model to `mine`.")
AIC_REPORTED = AIC_FOR_DEVIANCE.saying("That is the AIC, which adds 2 for each parameter.")
HALF_THE_DEVIANCE = FACTOR_TWO_LOST.saying("That is −ℓ. The deviance is −2ℓ.")


class Table:
    """The file that students get, as their code will read it, and the model fitted to all of it."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.name = f"data-{digest(study.rows)}.csv"
        plain = pd.read_csv(io.StringIO(study.rows), keep_default_na=False)
        # Labels such as "01" would be read as numbers.
        self.as_text = [name for name in study.text_columns if plain[name].dtype.kind in "biuf"]
        types = dict.fromkeys(self.as_text, str)
        self.data = pd.read_csv(io.StringIO(study.rows), keep_default_na=False, dtype=types)
        found = {as_text(label): label for label in self.data[study.outcome].tolist()}
        self.labels = [found[category] for category in study.categories]
        self.whole = self.fitted(self.data)
        self.columns: list[Column] = columns_of(self.whole)
        self.slopes = self.slopes_of(self.whole)
        self.probabilities = self.whole.probabilities()[self.labels].to_numpy()

    def fitted(self, rows: pd.DataFrame) -> Fit:
        if self.study.model == "binary":
            return logistic(self.study.formula, rows, event=self.labels[1])
        if self.study.is_ordinal:
            return ordinal(self.study.formula, rows, order=self.labels)
        return multinomial(self.study.formula, rows, baseline=self.labels[0])

    def slopes_of(self, fit: Fit) -> pd.Series:
        """The slopes, by their names among the fit's parameters."""
        estimates = estimates_of(fit)["estimate"]
        if self.study.is_ordinal:
            return estimates.iloc[len(self.labels) - 1 :]
        return estimates[np.arange(len(estimates)) % (len(self.columns) + 1) > 0]

    def reading(self, first: object, every: object) -> str:
        """The code that makes a student's rows."""
        types = ", ".join(f"{_literal(name)}: str" for name in self.as_text)
        options = "keep_default_na=False" + f", dtype={{{types}}}" * bool(types)
        return (
            "import pandas as pd\n"
            f'data = pd.read_csv("{self.name}", {options})\n'
            f"mine = data.drop(index=data.index[{first}::{every}])"
        )

    def fitting(self) -> str:
        """The code that fits the model to them."""
        if self.study.model == "binary":
            function, option = "logistic", f"event={_literal(self.labels[1])}"
        elif self.study.is_ordinal:
            function, option = "ordinal", f"order=[{', '.join(map(_literal, self.labels))}]"
        else:
            function, option = "multinomial", f"baseline={_literal(self.labels[0])}"
        formula = _literal(self.study.formula)
        return f"import coursekit as ck\nfit = ck.{function}({formula}, mine, {option})"


@lru_cache(maxsize=8)
def _table(study: Study) -> Table:
    require_estimates(study)
    if not study.rows:
        raise Unsuitable(f"it needs a table with one row for each case, and at most {MOST_ROWS:,}")
    if study.n < FEWEST_ROWS:
        raise Unsuitable(f"it needs {FEWEST_ROWS} rows, for each student to have their own")
    try:
        return Table(study)
    except CoursekitError as refusal:
        raise Unsuitable(f"the model cannot be fitted from a plain CSV file: {refusal}") from None


def _pose(study: Study, draw: Draw) -> Problem:
    table = _table(study)
    first, every = draw.integer(0, len(table.data) // 2), draw.integer(3, 12)
    place = draw.integer(0, len(table.slopes) - 1)
    k = 1 if study.model == "binary" else draw.integer(0, len(study.categories) - 1)
    draw.require(0.01 < table.probabilities[first, k] < 0.99)

    mine = table.data.drop(index=table.data.index[first::every])
    try:
        fit = table.fitted(mine)
    except CoursekitError:  # These rows have lost a whole category, or a level.
        fit = table.whole
    draw.require(fit is not table.whole and fit.parameters.equals(table.whole.parameters))
    draw.require(not fit.separated)

    name, column = table.slopes.index[place], table.columns[place % len(table.columns)]
    slope = table.slopes_of(fit).iloc[place]
    chance = fit.probabilities(table.data.loc[[first]])[table.labels[k]].item()
    category, term = name if study.model == "multinomial" else (None, name)
    where, lookup = "", f"fit.coef[{_literal(term)}]"
    if category is not None:
        where = f", in the logit of {quoted(as_text(category))} against the baseline"
        lookup = f"fit.coef.loc[{_literal(category)}, {_literal(term)}]"
    slope_slips: dict[Mistake, object] = {WHOLE_TABLE: table.slopes.iloc[place]}
    if study.is_ordinal:
        slope_slips[OTHER_CONVENTION.saying("That is −β. The minus sign is the model's.")] = -slope

    event = f"{code(study.outcome)} is {quoted(study.categories[k])}"
    given = {"file": table.name, "first": first, "every": every}
    return Problem(
        given=given | {"slope_at": place, "category_at": k},
        shown=[
            wording.model(study) + wording.references(levels_of(sample_of(fit).design)),
            f"Everyone has the same table of {len(table.data):,} {study.cases}, but their own rows "
            "of it. This code makes yours, and the last line gives the model's formula.",
            f"{table.reading(first, every)}\nformula = {_literal(study.formula)}",
            "Fit the model to `mine`, by maximum likelihood.",
        ],
        parts=[
            Number(
                "deviance",
                "Its deviance, −2 times the log-likelihood.",
                fit.deviance,
                places=2,
                between=(0, np.inf),
                mistakes={
                    WHOLE_TABLE: table.whole.deviance,
                    HALF_THE_DEVIANCE: fit.deviance / 2,
                    AIC_REPORTED: fit.aic,
                },
            ),
            Number(
                "slope",
                f"The slope of {code(term)}{where}.",
                slope,
                places=column.places,
                mistakes=slope_slips,
            ),
            Number(
                "probability",
                f"For the row `data.loc[[{first}]]`, which you left out: the probability that "
                f"{event}.",
                chance,
                places=4,
                between=(0, 1),
                mistakes={WHOLE_TABLE: table.probabilities[first, k]},
            ),
        ],
        hints=[
            f"Give the formula and `mine` to `ck.{fit.kind}`. Its help says how to choose the "
            + {"binary": "event.", "multinomial": "baseline.", "ordinal": "order."}[study.model],
            "Look at `fit.deviance` and `fit.coef`. `fit.probabilities` takes rows to predict.",
        ],
        working=[
            f"{table.fitting()}\ndeviance = fit.deviance\nslope = {lookup}\n"
            f"probability = fit.probabilities(data.loc[[{first}]]).loc[{first}, "
            f"{_literal(table.labels[k])}]",
            f"On your {len(mine):,} rows, the deviance is {listed(fit.deviance, 2)}, the slope is "
            f"{wording.slope(slope, column)}, and the probability is {listed(chance, 4)}.",
        ],
    )


def _files(study: Study) -> dict[str, bytes]:
    return {_table(study).name: study.rows.encode("utf-8")}


def _solution(study: Study) -> str:
    table = _table(study)
    slopes = "fit.coef" if study.is_ordinal else "fit.coef.iloc[1:]"
    if study.model == "multinomial":
        slopes = "fit.coef.iloc[:, 1:].stack()"
    labels = ", ".join(map(_literal, table.labels))
    return (
        f"{table.reading('q.first', 'q.every')}\n{table.fitting()}\n"
        "deviance = fit.deviance\n"
        f"slope = {slopes}.iloc[q.slope_at]\n"
        f"category = [{labels}][q.category_at]\n"
        "probability = fit.probabilities(data.loc[[q.first]]).loc[q.first, category]"
    )


def _literal(value: object) -> str:
    """A label or a name, as Python code."""
    if not isinstance(value, str):
        return str(value)
    # In a solution, `q.` would be taken for the question.
    return re.sub(r"(?<![\w.])q\.", r"q\\x2e", json.dumps(value, ensure_ascii=False))


fit_in_code = Kind("Fit it in code", _pose, "notebook", files=_files, solution=_solution)
