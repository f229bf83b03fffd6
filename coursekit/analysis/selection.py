"""Stepwise selection of terms by AIC or BIC (lesson 8)."""

from dataclasses import dataclass
from functools import cache
from itertools import count
from math import log
from typing import Generic, NamedTuple, TypeVar

import pandas as pd

from coursekit.analysis.submodels import Submodel, addable, check_has_submodels, droppable, submodel
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit
from coursekit.page import Shown
from coursekit.progress import progress

AnyFit = TypeVar("AnyFit", bound=Fit)


class Move(NamedTuple):
    action: str  # "start", "add" or "drop"
    term: str
    n_params: int
    deviance: float
    aic: float
    bic: float


@dataclass(frozen=True, repr=False)
class Selection(Shown, Generic[AnyFit]):
    fit: AnyFit
    direction: str
    criterion: str
    path: pd.DataFrame  # the start, then the move made at each step
    candidates: pd.DataFrame  # every move that was tried, by step; none won at the last step


def select(full: AnyFit, direction: str = "forward", criterion: str = "aic") -> Selection[AnyFit]:
    """Make the move that lowers the criterion most, until none lowers it.

    The candidates are the full model's terms, and every fit uses its rows. "backward" starts with
    all the terms. "forward" and "both" start with none, and "both" may drop a term again.
    """
    check_has_submodels(full)
    if direction not in ("forward", "backward", "both"):
        raise CoursekitError(
            f"The direction is 'forward', 'backward' or 'both', not {direction!r}."
        )
    if (criterion := str(criterion).lower()) not in ("aic", "bic"):
        raise CoursekitError(f"The criterion is 'aic' or 'bic', not {criterion!r}.")

    @cache
    def fitted(terms: frozenset[str]) -> Submodel:
        return submodel(full, [term for term in full.terms if term in terms])

    def move(action: str, term: str, terms: frozenset[str]) -> Move:
        deviance, m = fitted(terms)
        return Move(action, term, m, deviance, deviance + 2 * m, deviance + log(full.n_obs) * m)

    def cost(option: Move) -> float:
        # Rounded, so that a tie goes to the first term whatever the order of the rows.
        return round(option.aic if criterion == "aic" else option.bic, 8)

    terms = full.terms if direction == "backward" else []
    path, tried = [move("start", "", frozenset(terms))], []
    for step in progress(count(1), "Selecting"):
        drops = [("drop", term) for term in droppable(full, terms) if direction != "forward"]
        adds = [("add", term) for term in addable(full, terms) if direction != "backward"]
        options = [move(action, term, frozenset(terms) ^ {term}) for action, term in drops + adds]
        tried += [(step, *option) for option in sorted(options, key=cost)]
        best = min([path[-1], *options], key=cost)
        if best is path[-1]:
            break
        path.append(best)
        terms = (
            [*terms, best.term] if best.action == "add" else [t for t in terms if t != best.term]
        )
    return Selection(
        fit=full.refit(terms),
        direction=direction,
        criterion=criterion,
        path=pd.DataFrame(path).rename_axis("step"),
        candidates=pd.DataFrame(tried, columns=["step", *Move._fields]),
    )
