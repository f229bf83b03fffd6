"""Stepwise selection of terms by AIC or BIC (lesson 8)."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import pandas as pd

from coursekit.analysis.submodels import (
    DIRECTIONS,
    Submodels,
    check_has_submodels,
    criterion_for,
    read_criterion,
    stepwise,
)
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
    """Add or drop the term that lowers AIC or BIC most, until no move lowers it.

    A factor moves as one term, and an interaction keeps its main effects.

    Args:
        full: A fit whose terms are the candidates. Every model uses its rows.
        direction: "backward" starts with all the terms. "forward" and "both" start with none, and
            "both" may drop a term again.
        criterion: "aic" or "bic".

    Returns:
        A result with the chosen model in `.fit`, the moves that were made in `.path`, and every
        move that was tried in `.candidates`.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ck.select(fit, criterion="bic").path.round(1)
             action term  n_params  deviance    aic    bic
        step
        0     start              2     359.3  363.3  369.6
        1       add   Al         4     248.9  256.9  269.6
        2       add   Mg         6     204.7  216.7  235.7
    """
    check_has_submodels(full)
    if direction not in DIRECTIONS:
        raise CoursekitError(
            f"The direction is 'forward', 'backward' or 'both', not {direction!r}."
        )
    criterion = read_criterion(criterion)
    fitted = Submodels(full)

    def score(terms: frozenset[str], by: str = criterion) -> float:
        return criterion_for(by, full.n_obs)(*fitted(terms))

    def move(action: str, term: str, terms: frozenset[str]) -> Move:
        deviance, m = fitted(terms)
        return Move(action, term, m, deviance, score(terms, "aic"), score(terms, "bic"))

    steps = list(progress(stepwise(full, direction, score), "Selecting"))
    options = [
        [
            move("drop" if term in terms else "add", term, frozenset(terms) ^ {term})
            for term in moves
        ]
        for terms, moves in steps
    ]
    path = [move("start", "", frozenset(steps[0].terms)), *(moves[0] for moves in options[:-1])]
    tried = [(step, *option) for step, moves in enumerate(options, start=1) for option in moves]
    return Selection(
        fit=full.refit(steps[-1].terms),
        direction=direction,
        criterion=criterion,
        path=pd.DataFrame(path).rename_axis("step"),
        candidates=pd.DataFrame(tried, columns=["step", *Move._fields]),
    )
