"""ROC curves and AUC for more than two categories (lesson 10)."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from coursekit.analysis.cases import Cases, Source, Values, cases_of
from coursekit.analysis.scores import Scores, scores_for
from coursekit.analysis.thresholds import Roc, curve
from coursekit.errors import CoursekitError, listing
from coursekit.models.design.levels import Label
from coursekit.page import Shown


@dataclass(frozen=True, repr=False, eq=False)
class OneVsRest(Shown):
    curves: dict[Label, Roc]  # only for the categories that have cases
    auc: pd.Series  # NaN for the others
    hand_till: float
    ordered: bool


def one_vs_rest(source: Source, data: Values = None, *, weights: Values = None) -> OneVsRest:
    """A ROC curve for each category against all the others, scored by its own probability.

    Args:
        source: A fit, a cross-validation, or the observed labels.
        data: With a fit, held-out rows. With labels, a DataFrame of probabilities.
        weights: With labels, each row's frequency.

    Returns:
        A result with the `.curves`, their `.auc` and `.hand_till`, for the categories with cases.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ck.one_vs_rest(fit).auc.round(3).to_dict()
        {1: 0.844, 2: 0.808, 7: 0.971}
    """
    cases = cases_of(source, data, weights)
    curves = {cases.categories[k]: curve(scores_for(cases, k)) for k in _present(cases)}
    areas = [curves[label].auc if label in curves else np.nan for label in cases.categories]
    auc = pd.Series(areas, pd.Index(cases.categories, name="class"), name="AUC")
    return OneVsRest(curves, auc, hand_till_auc(cases), cases.ordered)


def hand_till_auc(source: Source, data: Values = None, *, weights: Values = None) -> float:
    """Hand and Till's AUC, which is one figure for any number of categories.

    Args:
        source: A fit, a cross-validation, or the observed labels.
        data: With a fit, held-out rows. With labels, a DataFrame of probabilities.
        weights: With labels, each row's frequency.

    Returns:
        The mean, over ordered pairs (j, k) of categories that have cases, of the AUC with which π_j
        tells j's cases from k's.

    Example:
        >>> round(ck.hand_till_auc(ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())), 4)
        0.898
    """
    cases = cases_of(source, data, weights)

    def area(j: int, k: int) -> float:
        rows = (cases.y == j) | (cases.y == k)
        return curve(Scores(j, cases.y[rows] == j, cases.pi[rows, j], cases.w[rows])).auc

    return float(np.mean([area(j, k) for j, k in permutations(_present(cases), 2)]))


def _present(cases: Cases) -> list[int]:
    present: list[int] = np.unique(cases.y).tolist()
    if len(present) < 2:
        raise CoursekitError(
            f"Every case here is {listing([cases.categories[present[0]]])}. An AUC needs cases "
            "from at least two categories."
        )
    return present
