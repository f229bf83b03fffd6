"""Read a formula such as `y ~ x * g + log(z)`: its outcome, its terms, and the columns they use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import mul
from typing import TypeAlias

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser, DefaultOperatorResolver
from formulaic.parser.algos import tokenize
from formulaic.parser.types import Operator, OrderedSet, Term, Token

from coursekit.errors import CoursekitError
from coursekit.models.design.counts import Counts, read_counts
from coursekit.models.design.expressions import (
    OPERATORS,
    Call,
    Column,
    Expression,
    Words,
    columns_in,
    no_column,
    quote,
    spell,
)
from coursekit.models.design.functions import check_functions, factor_column
from coursekit.models.design.limits import check_terms

Product = tuple[Expression, ...]  # the variables that a term multiplies
Terms: TypeAlias = OrderedSet[Term]


@dataclass(frozen=True)
class Formula:
    outcome: str  # the column of labels, which a table of counts gains as it is unfolded
    counts: Counts | None
    terms: tuple[Product, ...]
    intercept: bool

    @cached_property
    def variables(self) -> list[Expression]:
        return list(dict.fromkeys(variable for term in self.terms for variable in term))

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        return tuple(columns_in(*self.variables))

    @cached_property
    def term_names(self) -> list[str]:
        return [":".join(map(spell, term)) for term in self.terms]

    @cached_property
    def term_variables(self) -> dict[str, frozenset[str]]:
        """What each term multiplies, to tell main effects from interactions. `C(g)` counts as g."""
        return {
            name: frozenset(spell(factor_column(variable) or variable) for variable in term)
            for name, term in zip(self.term_names, self.terms, strict=True)
        }

    def with_terms(self, names: Sequence[str]) -> str:
        left = spell(self.counts.call) if self.counts else quote(self.outcome)
        right = [*([] if self.intercept else ["0"]), *names]
        return f"{left} ~ {' + '.join(right) or '1'}"

    def __str__(self) -> str:
        return self.with_terms(self.term_names)


@lru_cache(maxsize=256)
def read_formula(text: str, columns: tuple[str, ...], reserved: tuple[str, ...]) -> Formula:
    """Parse a formula against a table's columns. `.` is all but the outcome and the `reserved`."""
    words, known = Words(text), dict.fromkeys(columns)
    left, _, right = words.masked.partition("~")
    try:
        if not right:
            raise SyntaxError(text)
        response = words.read(left.strip(), lambda _: True)
        if isinstance(response, Call) and response.function == "cbind":
            counts = read_counts(response, columns)
            outcome, taken = counts.outcome, [counts.outcome, counts.count, *columns_in(response)]
        elif isinstance(response, Column):
            if response.name not in known:
                raise no_column(response.name, columns)
            outcome, taken, counts = response.name, [response.name], None
        else:
            raise CoursekitError(
                f"The left of {text!r} must be one column's name, or counts as in cbind(yes, no). "
                "Put a name with spaces or signs in backticks. To model something computed, first "
                "add it to the table as a column."
            )
        others = [Column(name) for name in known if name not in (*taken, *reserved)]
        terms, intercept = _expand(right, lambda code: _variable(words, code, known), others)
    except CoursekitError:
        raise
    except (FormulaicError, SyntaxError, TypeError, ValueError, RecursionError) as error:
        raise CoursekitError(
            f"Cannot read the formula {text!r}. Write it as 'outcome ~ x + z', with arithmetic "
            "inside I(), and put any name with spaces or signs in backticks: `my x`."
        ) from error
    formula = Formula(outcome, counts, terms, intercept)
    for name in counts.own_columns if counts else taken:
        if name in formula.predictors:
            raise CoursekitError(f"{name!r} is the outcome, so it cannot also be a predictor.")
    if not terms and not intercept:
        raise CoursekitError(f"{text!r} has nothing to fit. For no predictors, write `~ 1`.")
    return formula


def _variable(words: Words, code: str, columns: dict[str, None]) -> Expression:
    variable = words.read(code, columns.__contains__)
    if isinstance(variable, Call):
        if variable.function in ("(", *OPERATORS.values()):  # it was written in braces
            variable = Call("I", (variable,))
        variable = check_functions(variable)
    if not (names := columns_in(variable)):
        raise CoursekitError(f"The term {spell(variable)} names no column.")
    for name in names:
        if name not in columns:
            raise no_column(name, columns)
    return variable


def _expand(
    right: str, read: Callable[[str], Expression], others: Sequence[Column]
) -> tuple[tuple[Product, ...], bool]:
    """The terms, main effects first, and whether there is an intercept."""
    symbols: dict[Expression, str] = {}

    def symbol(variable: Expression) -> str:
        return symbols.setdefault(variable, f"v{len(symbols)}")

    tokens = list(tokenize(right))
    if not tokens:
        raise SyntaxError(right)
    _check_signs(tokens)
    pieces = [
        symbol(read(token.token.strip()))
        if token.kind in (Token.Kind.NAME, Token.Kind.PYTHON)
        else {"in": "%in%", "**": "^"}.get(token.token, token.token)
        for token in tokens
    ]
    dot = {"__formulaic_variables_available__": [*map(symbol, others)] if "." in pieces else []}
    variables = {name: variable for variable, name in symbols.items()}
    if len(pieces) % 2 and {*pieces[::2]} <= {*variables} and {*pieces[1::2]} <= {"+"}:
        # A plain sum has nothing to multiply out, and the parser would take as long as the fit.
        return tuple((variable,) for variable in symbols), True
    try:
        found = PARSER.get_terms(" ".join(pieces), context=dot).root
    except LostSquareError as lost:
        x = " * ".join(spell(variables[factor.expr]) for factor in lost.args[0].factors)
        x = f"({x})" if " * " in x else x
        raise CoursekitError(
            f"In a formula, a term times itself is only that term, so the power of {x} would be "
            f"lost. Put it inside I(), as in I({x}^2)."
        ) from None
    slopes = sorted((term for term in found if term.degree), key=lambda term: term.degree)
    terms = tuple(tuple(variables[factor.expr] for factor in term.factors) for term in slopes)
    return terms, len(slopes) < len(found)


def _check_signs(tokens: list[Token]) -> None:
    """Refuse the signs and numbers that formulaic would not read as R does."""
    texts = [token.token for token in tokens]
    if {"|", "||"} & {*texts}:
        raise CoursekitError(
            "Cannot read `|` between terms: random effects, such as (1 | g), are not fitted. "
            'For repeated cases, leave that term out and pass cluster="g", which gives effects '
            "averaged over the population, with standard errors that allow for the clusters. For "
            "a mixed model, use R's lme4::glmer, ordinal::clmm or mclogit::mblogit. A logical "
            "`or` goes inside I()."
        )
    depth = 0
    for before, token, after in zip(["+", *texts], tokens, [*texts[1:], "+"], strict=False):
        text, kind = token.token, token.kind
        depth += (text == "(") - (text == ")")
        if kind in (Token.Kind.OPERATOR, Token.Kind.CONTEXT):
            usual = text in ("+", "-", "*", "/", ":", "^", "**", "in", "(", ")")
            if not usual and (text, after) != ("+-", "1"):
                raise SyntaxError(text)
        elif kind is Token.Kind.VALUE and text != "." and before not in ("^", "**"):
            alone = not depth and {before, after} <= {"+", "-", "+-"}
            if text not in ("0", "1") or not alone:
                raise CoursekitError(
                    f"The {text} in the formula names no column. Put arithmetic inside I(), as in "
                    "I(2 * x), a name that starts with a digit in backticks, and the intercept's "
                    "0 or 1 outside any brackets."
                )


class LostSquareError(Exception):
    """A term was multiplied by itself, as in `x^2`, which R takes for `x` without a word."""


def _interact(left: Terms, right: Terms) -> Terms:
    if len(left) == 1 and list(left) == list(right):
        raise LostSquareError(*left)
    check_terms(len(left), len(right))
    return OrderedSet(a * b for a in left for b in right)


def _cross(left: Terms, right: Terms) -> Terms:
    return left | right | _interact(left, right)


def _within(inner: Terms, outer: Terms) -> Terms:
    return _interact(inner, OrderedSet([reduce(mul, outer)]))


def _power(terms: Terms, exponent: Terms) -> Terms:
    (power,) = (int(str(term)) for term in exponent)
    if power < 1 or not all(term.degree for term in terms):
        raise SyntaxError(power)
    return reduce(_interact, [terms] * min(power, len(terms) + 1))


class OperatorsOfR(DefaultOperatorResolver):  # type: ignore[misc]
    """formulaic's operators, but with R's `%in%`, and products that refuse to lose a square."""

    @property
    def operators(self) -> list[Operator]:
        ours = {"*": (200, _cross), "in": (250, _within), ":": (300, _interact), "^": (500, _power)}
        return [operator for operator in super().operators if operator.symbol not in ours] + [
            Operator(symbol, arity=2, precedence=precedence, associativity="left", to_terms=rule)
            for symbol, (precedence, rule) in ours.items()
        ]


PARSER = DefaultFormulaParser(operator_resolver=OperatorsOfR())
