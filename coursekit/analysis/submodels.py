"""The smaller models inside a fit: how well each fits, and the greedy walk from one to the next."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from coursekit.analysis.checks import check_maximum_likelihood
from coursekit.derivations.arrays import Array, Mask
from coursekit.derivations.likelihood_ratio import aic, bic
from coursekit.errors import CoursekitError
from coursekit.models.design.expressions import Call, Constant, Expression, spell
from coursekit.models.design.functions import factor_column
from coursekit.models.fit import Fit, family_of, sample_of, solution_of
from coursekit.models.solver.likelihood import Likelihood
from coursekit.models.solver.refits import climb_from
from coursekit.models.solver.scaling import learn_scaling
from coursekit.models.solver.solution import layout_for, solve

DIRECTIONS = ("forward", "backward", "both")


class Submodel(NamedTuple):
    deviance: float
    n_params: int


def check_has_submodels(fit: Fit) -> None:
    check_maximum_likelihood(fit, "Selection by AIC or BIC")
    check_has_intercept(fit)


def check_has_intercept(fit: Fit) -> None:
    if not sample_of(fit).design.formula.intercept:
        raise CoursekitError(
            "Terms are judged against a model that has an intercept. Take the `0 +` or `- 1` out "
            "of the formula, or compare two fits with ck.lrt."
        )


def submodel(fit: Fit, terms: Sequence[str]) -> Submodel:
    """The best fit of just these terms, on the same rows."""
    sample, design = sample_of(fit), sample_of(fit).design
    if not design.is_additive:  # how an interaction is coded depends on the other terms
        refit = fit.refit(terms)
        return Submodel(refit.deviance, refit.n_params)
    columns, names, shared = _columns(fit, terms)
    solution = solve(family_of(fit), sample.X[:, columns], sample.y, sample.w, names, shared)
    return Submodel(solution.deviance, solution.layout.size)


class Submodels:
    """Those of one fit, by their terms. Each starts from the best that has one term fewer."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._known: dict[frozenset[str], Submodel] = {}
        self._tops: dict[frozenset[str], tuple[list[int], Array]] = {}  # columns, coefficients

    def __call__(self, terms: frozenset[str]) -> Submodel:
        if terms not in self._known:
            listed = [term for term in self._fit.terms if term in terms]
            climbed = sample_of(self._fit).design.is_additive and self._climb(listed)
            self._known[terms] = climbed or submodel(self._fit, listed)
        return self._known[terms]

    def _climb(self, terms: list[str]) -> Submodel | None:
        inside = [less for term in terms if (less := frozenset(terms) - {term}) in self._tops]
        if len(terms) > 1 and not inside:
            return None  # From a long way below, a whole fit finds a limit sooner.
        sample, family = sample_of(self._fit), family_of(self._fit)
        columns, names, shared = _columns(self._fit, terms)
        X, layout, eta = sample.X[:, columns], layout_for(family, shared), None
        scaling = learn_scaling(X, sample.w, names, True, shared)
        if inside:
            theirs, coefficients = self._tops[min(inside, key=self._known.__getitem__)]
            eta = sample.X[:, theirs] @ coefficients
        top = climb_from(Likelihood(family, layout, scaling.apply(X), sample.y, sample.w), eta)
        if top is None:
            return None
        deviance, coefficients = top
        self._tops[frozenset(terms)] = columns, scaling.to_user_units @ coefficients
        return Submodel(deviance, layout.size)


def _columns(fit: Fit, terms: Sequence[str]) -> tuple[list[int], list[str], Mask]:
    """The terms' places in the design, after the intercept's; their names; and which are shared."""
    design = sample_of(fit).design
    columns = [0, *(column for term in terms for column in design.term_columns[term])]
    return columns, [design.columns[c] for c in columns], solution_of(fit).shared[columns]


def droppable(fit: Fit, present: Sequence[str]) -> list[str]:
    """The terms that no interaction in the model contains."""
    factors = factors_of(fit)
    return [a for a in present if not any(factors[a] < factors[b] for b in present)]


def testable(fit: Fit) -> list[str]:
    """The terms whose tests do not depend on where 0 is: not `x` beside `x:g` or `I(x^2)`."""
    formula = sample_of(fit).design.formula
    powers = {
        name: sum(map(powers_in, term), Counter[str]())
        for name, term in zip(formula.term_names, formula.terms, strict=True)
    }
    return [a for a in fit.terms if not any(powers[a] < powers[b] for b in fit.terms)]


def powers_in(variable: Expression) -> Counter[str]:
    """What a variable is a product of, and how often: `I(x^2 * z)` has x twice and z once."""
    match variable:
        case Call("I" | "(", (inside,)):
            return powers_in(inside)
        case Call("*", (left, right)):
            return powers_in(left) + powers_in(right)
        case Call("**", (base, Constant(float() | int() as power))) if power in range(1, 100):
            return Counter({name: int(power) * n for name, n in powers_in(base).items()})
    return Counter([spell(factor_column(variable) or variable)])


def addable(fit: Fit, present: Sequence[str]) -> list[str]:
    """The absent terms whose main effects are already in."""
    factors = factors_of(fit)
    absent = [term for term in fit.terms if term not in present]
    return [a for a in absent if not any(factors[b] < factors[a] for b in absent)]


def factors_of(fit: Fit) -> dict[str, frozenset[str]]:
    """What each term multiplies. `C(g)` and `g` are the same factor."""
    return sample_of(fit).design.formula.term_variables


class Step(NamedTuple):
    terms: list[str]
    moves: list[str]  # the terms that could come or go next, best first


def stepwise(fit: Fit, direction: str, score: Callable[[frozenset[str]], float]) -> Iterator[Step]:
    """Each model on the path. The last is the one whose score no move lowers."""

    def cost(*moved: str) -> float:
        # Rounded, so that a tie goes to the first term whatever the order of the rows.
        return round(score(frozenset(terms) ^ {*moved}), 8)

    terms = fit.terms if direction == "backward" else []
    while True:
        drops = droppable(fit, terms) if direction != "forward" else []
        adds = addable(fit, terms) if direction != "backward" else []
        moves = sorted(drops + adds, key=cost)
        yield Step(terms, moves)
        if not moves or cost(best := moves[0]) >= cost():
            return
        terms = [*terms, best] if best in adds else [term for term in terms if term != best]


def read_criterion(criterion: object) -> str:
    if (name := str(criterion).lower()) not in ("aic", "bic"):
        raise CoursekitError(f"The criterion is 'aic' or 'bic', not {criterion!r}.")
    return name


def criterion_for(name: str, cases: float) -> Callable[[float, int], float]:
    """AIC or BIC, as a function of the deviance and the number of parameters."""
    return aic if name == "aic" else partial(bic, cases=cases)
