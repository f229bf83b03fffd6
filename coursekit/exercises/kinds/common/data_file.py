"""The file that goes with the question in code, as a student's code will read and fit it."""

import io
import json
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError
from coursekit.exercises.kinds.common.design import as_text, columns_of, levels_of
from coursekit.exercises.questions.prompts import digest
from coursekit.models.fit import Fit, estimates_of, sample_of
from coursekit.models.multinomial import logistic, multinomial
from coursekit.models.ordinal import ordinal


class Results(NamedTuple):
    """Of the model, fitted to one student's rows."""

    n: float
    deviance: float
    aic: float
    slopes: Array
    probabilities: Array  # For the first row that was left out.


class DataFile:
    """The rows as CSV, and the model fitted to all of them."""

    def __init__(
        self,
        rows: str,
        text: tuple[str, ...],
        model: str,
        formula: str,
        categories: tuple[str, ...],
    ) -> None:
        self.name = f"data-{digest(rows)}.csv"
        self.model, self.formula = model, formula
        plain = pd.read_csv(io.StringIO(rows), keep_default_na=False)
        # Labels such as "01" would be read as numbers.
        self.misread = [name for name in text if plain[name].dtype.kind in "biuf"]
        types = dict.fromkeys(self.misread, str)
        self.data = pd.read_csv(io.StringIO(rows), keep_default_na=False, dtype=types)
        found = {as_text(label): label for label in self.data.iloc[:, 0].tolist()}
        self.labels = [found[category] for category in categories]

        self.whole = self._fitted(self.data)
        design = sample_of(self.whole).design
        self.columns, self.levels = columns_of(self.whole), levels_of(design)
        self.slopes = self._slopes(self.whole)
        self.probabilities = self._probabilities(self.whole, self.data)
        # Coded once, so that two hundred fits need not each sort the labels.
        known = design.levels | {self.whole.outcome: self.whole.categories}
        self._coded = self.data.astype(
            {name: pd.CategoricalDtype(pd.Index(known[name])) for name in text if name in known}
        )
        self._results: dict[tuple[int, int], Results | None] = {}

    def without(self, first: int, every: int) -> Results | None:
        """The fit with every so many rows left out, unless that loses some coefficient."""
        if (first, every) not in self._results:
            self._results[first, every] = self._without(first, every)
        return self._results[first, every]

    def reading(self, first: object, every: object) -> str:
        """The code that makes a student's rows."""
        types = ", ".join(f"{literal(name)}: str" for name in self.misread)
        options = "keep_default_na=False" + (f", dtype={{{types}}}" if types else "")
        return (
            "import pandas as pd\n"
            f'data = pd.read_csv("{self.name}", {options})\n'
            f"mine = data.drop(index=data.index[{first}::{every}])\n"
            f"formula = {literal(self.formula)}"
        )

    def fitting(self) -> str:
        """The code that fits the model to them."""
        if self.model == "binary":
            return f"fit = ck.logistic(formula, mine, event={literal(self.labels[1])})"
        if self.model == "ordinal":
            return f"fit = ck.ordinal(formula, mine, order={literal(self.labels)})"
        return f"fit = ck.multinomial(formula, mine, baseline={literal(self.labels[0])})"

    def _fitted(self, rows: pd.DataFrame) -> Fit:
        if self.model == "binary":
            return logistic(self.formula, rows, event=self.labels[1])
        if self.model == "ordinal":
            return ordinal(self.formula, rows, order=self.labels)
        return multinomial(self.formula, rows, baseline=self.labels[0])

    def _slopes(self, fit: Fit) -> pd.Series:
        estimates = estimates_of(fit)["estimate"]
        if self.model == "ordinal":
            return estimates.iloc[len(self.labels) - 1 :]
        is_slope = np.arange(len(estimates)) % (1 + len(self.columns)) > 0
        return estimates.loc[is_slope]

    def _probabilities(self, fit: Fit, rows: pd.DataFrame) -> Array:
        return fit.probabilities(rows).reindex(columns=self.labels).to_numpy()

    def _without(self, first: int, every: int) -> Results | None:
        try:
            fit = self._fitted(self._coded.drop(index=self._coded.index[first::every]))
            if fit.separated or not fit.parameters.equals(self.whole.parameters):
                return None
            chances = self._probabilities(fit, self._coded.iloc[[first]])[0]
        except CoursekitError:  # These rows have lost a whole category, or all of a level.
            return None
        return Results(fit.n_obs, fit.deviance, fit.aic, self._slopes(fit).to_numpy(), chances)


data_file = lru_cache(maxsize=8)(DataFile)  # A hand-out reads its key twice, and fits only once.


def literal(value: object) -> str:
    """A label, a name or a list of them, as Python code."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if not isinstance(value, str):
        return str(value)
    # In a solution, `q.` would be taken for the question.
    return re.sub(r"(?<![\w.])q\.", r"q\\x2e", json.dumps(value, ensure_ascii=False))
