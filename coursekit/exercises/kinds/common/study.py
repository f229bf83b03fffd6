"""What the ready-made questions know of a fitted model: summary figures, as plain data.

An open hand-out carries these in place of the lecturer's table.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Literal

from coursekit.errors import CoursekitError

Model = Literal["binary", "multinomial", "ordinal"]
FORMAT = 1  # Of the JSON, which students keep. Go on reading every earlier one.


@dataclass(frozen=True)
class Column:
    """A column of the design matrix, other than the intercept's."""

    name: str  # As in a printout: `age`, `region[north]` or `age:region[north]`.
    levels: dict[str, str]  # The level of each factor for which it is not 0.
    numeric: str  # What it holds there, such as `age`, or nothing for a plain dummy.
    places: int  # The decimals of its slope that keep a logit right to about three.
    steps: list[float]  # Rises that suit an odds ratio. None do if it cannot rise alone.
    among: list[str]  # Factors that must be at their reference level for that odds ratio.


@dataclass(frozen=True)
class Term:
    """A term of the formula."""

    name: str
    width: int  # Its number of columns.
    form: Literal["number", "factor", "other"]
    droppable: bool  # Whether no interaction contains it.


@dataclass(frozen=True)
class Case:
    """An invented case, each of whose values is an ordinary one."""

    numbers: dict[str, float]  # The predictors', and any that are worked out from those.
    levels: dict[str, str]
    row: list[float]  # One value for each column.
    likeliest: int  # The position of the category that the real fit predicts.


@dataclass(frozen=True)
class Group:
    """The cases that share a level of one predictor, or a side of its median."""

    value: str  # The level, or words such as "above 40".
    is_level: bool
    counts: list[float]  # In each category.


@dataclass(frozen=True, eq=False)
class Study:
    """A model and its data, summarised. `kinds.study(fit)` makes one."""

    model: Model
    formula: str
    outcome: str
    predictors: list[str]
    categories: list[str]  # The baseline first, or the lowest.
    levels: dict[str, list[str]]  # Of each factor, with its reference level first.
    terms: list[Term]
    columns: list[Column]
    n: float
    deviance: float
    patterns: int  # How many different rows the design matrix has.
    infinite: list[str]  # Under separation, the coefficients that have no finite estimate.
    estimates: list[float]  # In the order of `fit.parameters`. Under separation there are none.
    root: list[list[float]]  # The lower Cholesky factor of their covariance.
    invented: list[Case]
    groups: dict[str, list[Group]]  # For each predictor.
    confusion: list[list[float]]  # With the true categories as rows.
    threshold: float  # At which a binary model's confusion matrix was taken.
    rows: str = field(repr=False)  # The model's columns as CSV, if a question may need them.
    text_columns: list[str]  # Those of its columns that hold labels.
    words: Mapping[str, str]  # What each variable is.
    case: str
    cases: str

    @property
    def is_ordinal(self) -> bool:
        return self.model == "ordinal"

    @property
    def logits(self) -> int:
        """How many slopes each column has."""
        return 1 if self.is_ordinal else len(self.categories) - 1

    def parameters(self, terms: list[Term]) -> int:
        """How many a model with these terms has."""
        return len(self.categories) - 1 + self.logits * sum(term.width for term in terms)

    def as_json(self) -> str:
        """The study as text, which `from_json` reads."""
        return json.dumps({"format": FORMAT} | asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Study":
        """The study that `as_json` wrote."""
        saved = json.loads(text)
        if saved.pop("format") > FORMAT:
            raise CoursekitError("A later coursekit made this set. Upgrade coursekit to open it.")
        saved["terms"] = [Term(**term) for term in saved["terms"]]
        saved["columns"] = [Column(**column) for column in saved["columns"]]
        saved["invented"] = [Case(**case) for case in saved["invented"]]
        for name, groups in saved["groups"].items():
            saved["groups"][name] = [Group(**group) for group in groups]
        return cls(**saved)
