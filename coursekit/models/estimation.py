"""From a sample and a family to estimates, by the method that the user named."""

from coursekit.derivations.arrays import Mask
from coursekit.errors import CoursekitError
from coursekit.models.design.sample import Sample
from coursekit.models.families.family import Family
from coursekit.models.solver.clusters import with_sandwich
from coursekit.models.solver.solution import Solution, check_estimates, layout_for, solve

FEWEST_CLUSTERS = 10


def estimate(family: Family, sample: Sample, shared: Mask, method: str) -> Solution:
    if method not in ("ml", "firth"):
        raise CoursekitError(f"The method is 'ml' or 'firth', not {method!r}.")
    X, y, w, design = sample.X, sample.y, sample.w, sample.design
    if sample.clusters is not None:
        _check_clusters(sample, layout_for(family, shared).size, method)
    solution = solve(family, X, y, w, design.columns, shared, design.formula.intercept, method)
    check_estimates(solution, X, design.columns)
    if sample.clusters is None:
        return solution
    return with_sandwich(solution, X, y, w, sample.clusters)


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
