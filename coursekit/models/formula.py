"""Read a formula such as `y ~ x * g + log(z)`: its outcome, its terms, and the columns they use."""

import keyword
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import formulaic
import numpy as np
from formulaic.errors import FormulaicError
from formulaic.parser.types import Factor
from formulaic.transforms import TRANSFORMS

from coursekit.errors import CoursekitError, suggestion

FUNCTIONS = {**TRANSFORMS, "sqrt": np.sqrt, "abs": np.abs, "factor": TRANSFORMS["C"]}

# Inside an expression: a string, a name in backticks, or a bare name that may hold dots.
TOKEN = re.compile(r"""'[^']*'|"[^"]*"|`(?P<quoted>[^`]*)`|(?<![\w.)\]])(?P<bare>[^\W\d][\w.]*)""")

# A term multiplies its factors. Each is a column's name, as `quote` writes it, or an expression.
Term = tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    outcome: str
    terms: tuple[Term, ...]
    intercept: bool
    predictors: tuple[str, ...]

    @property
    def term_names(self) -> list[str]:
        return [":".join(term) for term in self.terms]

    def with_terms(self, names: Sequence[str]) -> str:
        right = [*([] if self.intercept else ["0"]), *names]
        return f"{quote(self.outcome)} ~ {' + '.join(right) or '1'}"

    def __str__(self) -> str:
        return self.with_terms(self.term_names)


def quote(column: str) -> str:
    """A column's name as a formula spells it."""
    return column if re.fullmatch(r"[^\W\d][\w.]*", column) else f"`{column}`"


@lru_cache(maxsize=256)
def read_formula(text: str, columns: tuple[str, ...], weights: str | None) -> Formula:
    """Parse a formula against a table's columns. `.` is all of them but outcome and weights."""
    left, right = _sides(text, [column for column in columns if column != weights])
    if len(left) != 1 or len(left[0]) != 1 or left[0][0].eval_method != Factor.EvalMethod.LOOKUP:
        raise CoursekitError(
            f"The left of {text!r} must be one column's name. Put a name with spaces or signs in "
            "backticks. To model something computed, first add it to the table as a column."
        )
    outcome = _known(left[0][0].expr, columns)
    predictors: dict[str, None] = {}

    def note(column: str) -> str:
        predictors[column] = None
        return quote(column)

    def spell(factor: Factor) -> str:
        if factor.eval_method == Factor.EvalMethod.LOOKUP:
            return note(_known(factor.expr, columns))
        if factor.eval_method == Factor.EvalMethod.LITERAL:
            raise CoursekitError(f"In {text!r}, put arithmetic inside I(), as in I(2 * x).")
        rename_columns(factor.expr, columns, note)
        return factor.expr if re.fullmatch(r"[\w.]+\(.*\)", factor.expr) else f"I({factor.expr})"

    slopes = [term for term in right if [factor.expr for factor in term] != ["1"]]
    terms = tuple(tuple(map(spell, term)) for term in slopes)
    if outcome in predictors:
        raise CoursekitError(f"{outcome!r} is the outcome, so it cannot also be a predictor.")
    if not right:
        raise CoursekitError(f"{text!r} has nothing to fit. For no predictors, write `~ 1`.")
    # The parser drops `- name` in silence when it matches nothing, which hides a misspelling.
    for term in _sides(re.sub(r"`[^`]*`|\([^()]*\)|-", _adding, text), columns)[1]:
        for factor in term:
            if factor.eval_method == Factor.EvalMethod.LOOKUP:
                _known(factor.expr, columns)
    return Formula(outcome, terms, len(slopes) < len(right), tuple(predictors))


def rename_columns(expression: str, columns: Sequence[str], rename: Callable[[str], str]) -> str:
    """The expression with each mention of a column renamed. An unknown name is refused."""

    def replace(token: re.Match[str]) -> str:
        if token["quoted"] is not None:
            return rename(_known(token["quoted"], columns))
        name, following = token["bare"], expression[token.end() :].lstrip()
        if name is None or re.match(r"=(?!=)", following):
            return token[0]
        if following.startswith("("):
            owner, _, method = name.rpartition(".")
            return f"{rename(owner)}.{method}" if owner in columns else name
        if name not in columns and (keyword.iskeyword(name) or name.split(".")[0] in FUNCTIONS):
            return name
        return rename(_known(name, columns))

    return TOKEN.sub(replace, expression)


def _sides(text: str, columns: Sequence[str]) -> tuple[list[list[Factor]], list[list[Factor]]]:
    # R's power is Python's exclusive or, which would give whole numbers a silently wrong column.
    python = re.sub(
        r"""`[^`]*`|'[^']*'|"[^"]*"|\^""", lambda m: m[0] if m[0] != "^" else "**", text
    )
    try:
        context = {"__formulaic_variables_available__": list(columns)}
        parsed = formulaic.Formula(python, _context=context)
        left, right = ([list(t.factors) for t in side] for side in (parsed.lhs, parsed.rhs))  # type: ignore[attr-defined]
    except (FormulaicError, SyntaxError, AttributeError, ValueError) as error:
        raise CoursekitError(
            f"Cannot read the formula {text!r}. Write it as 'outcome ~ x + z', and put any name "
            "with spaces or signs in backticks: `my x`."
        ) from error
    return left, right


def _adding(match: re.Match[str]) -> str:
    return "+" if match[0] == "-" else match[0]


def _known(name: str, columns: Sequence[str]) -> str:
    if name not in columns:
        raise CoursekitError(f"There is no column {name!r}. {suggestion(name, columns)}")
    return name
