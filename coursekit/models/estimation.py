"""From a sample and a family to estimates, by the method that the user named."""

from collections.abc import Iterable
from numbers import Real

from pandas.api.types import is_list_like

from coursekit.derivations.arrays import Mask
from coursekit.errors import CoursekitError
from coursekit.models.design.sample import Sample
from coursekit.models.families.family import Family
from coursekit.models.inference import PENALTIES
from coursekit.models.solver.clusters import with_sandwich
from coursekit.models.solver.path import Penalised
from coursekit.models.solver.solution import Solution, Strength, check_estimates, layout_for, solve

GivenStrength = float | Iterable[float] | None
FEWEST_CLUSTERS = 10
WEAKEST, STRONGEST, MOST_STRENGTHS = 1e-8, 1e8, 100


def estimate(
    family: Family, sample: Sample, shared: Mask, method: str, strength: GivenStrength
) -> Solution:
    _check_method(family, method, strength)
    if method in PENALTIES:
        return penalised(family, sample, shared, method).solve(_read_strength(strength))
    X, y, w, design = sample.X, sample.y, sample.w, sample.design
    if sample.clusters is not None:
        _check_clusters(sample, layout_for(family, shared).size, method)
    solution = solve(family, X, y, w, design.columns, shared, design.formula.intercept, method)
    check_estimates(solution, X, design.columns)
    if sample.clusters is None:
        return solution
    return with_sandwich(solution, X, y, w, sample.clusters)


def penalised(family: Family, sample: Sample, shared: Mask, method: str) -> Penalised:
    if not sample.design.formula.intercept:
        raise CoursekitError(
            f"A {method} fit shrinks towards the model with only an intercept, so it needs one. "
            "Take the `0 +` or `- 1` out of the formula."
        )
    return Penalised(method, family, shared, sample.X, sample.y, sample.w, sample.clusters)


def _check_method(family: Family, method: str, strength: GivenStrength) -> None:
    methods = "'ml' or 'firth'" if family.has_firth else "'ml'"
    known = method in ("ml", *PENALTIES) or (method == "firth" and family.has_firth)
    if not known:
        raise CoursekitError(
            f"The method for this model is {methods}, or else 'ridge' or 'lasso', not {method!r}."
        )
    if strength is not None and method not in PENALTIES:
        raise CoursekitError('strength= goes with method="ridge" or method="lasso". Add one.')


def _read_strength(strength: GivenStrength) -> Strength:
    if strength is None:
        return None
    several = isinstance(strength, Iterable) and is_list_like(strength)
    values = list(strength) if isinstance(strength, Iterable) and several else [strength]
    if not 1 <= len(values) <= MOST_STRENGTHS:
        raise CoursekitError(f"strength= takes a list of 1 to {MOST_STRENGTHS} to choose from.")
    numbers = tuple(map(_one_strength, values))
    return numbers if several else numbers[0]


def _one_strength(value: object) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and isinstance(value, Real) and WEAKEST <= float(value) <= STRONGEST):
        raise CoursekitError(
            f"A strength is a number from {WEAKEST:g} to {STRONGEST:g}, not {value!r}. Leave "
            'strength= out to choose it by cross-validation, or use method="ml" for no penalty.'
        )
    return float(value)


def _check_clusters(sample: Sample, parameters: int, method: str) -> None:
    if method == "firth":
        raise CoursekitError(
            "Firth's penalty takes the cases to be independent, so it cannot go with cluster=. "
            'Use method="ml", which works under separation too.'
        )
    needed = max(FEWEST_CLUSTERS, parameters + 1)
    if sample.n_clusters < needed:
        raise CoursekitError(
            f"The clusters are too few: {sample.cluster!r} has {sample.n_clusters}, and clustered "
            f"standard errors for this model need at least {needed} ({FEWEST_CLUSTERS}, and more "
            "than it has parameters). Use fewer terms. For a few large groups, leave out cluster= "
            "and add the group as a factor, which compares cases within those groups."
        )
