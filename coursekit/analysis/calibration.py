"""Whether events given a probability of 0.3 happen three times in ten (lesson 10)."""

import numpy as np
import pandas as pd

from coursekit.analysis.cases import (
    Cases,
    Source,
    Values,
    as_counts,
    cases_of,
    equal_groups,
    least_reaching,
    positive_code,
)
from coursekit.analysis.checks import check_whole
from coursekit.analysis.scores import Scores, gives_probabilities, scores_for, scores_of
from coursekit.derivations.arrays import Array, Mask
from coursekit.derivations.sandwich import sandwich
from coursekit.derivations.wald import normal_quantile
from coursekit.errors import CoursekitError
from coursekit.models.design.levels import Label
from coursekit.models.fit import Fit, family_of


def calibration(
    source: Source,
    data: Values = None,
    *,
    weights: Values = None,
    positive: Label | None = None,
    bins: int = 10,
    equal: str = "width",
    level: float = 0.95,
) -> pd.DataFrame:
    """In bins of probability, the mean prediction beside the share observed.

    Args:
        source: A fit, a cross-validation, or the observed labels.
        data: With a fit, held-out rows. With labels, a DataFrame of probabilities.
        weights: With labels, each row's frequency.
        positive: The one category to cover. By default it is the event, if there is one, and
            otherwise every category is covered.
        bins: How many bins to make.
        equal: Whether the bins have equal "width" or about equal "count".
        level: The confidence level of Wilson's interval for each share.

    Returns:
        A row for each category and bin. Bins are numbered from 1, and empty ones are left out.

    Example:
        >>> fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
        >>> ck.calibration(fit, bins=4).round(3)
                      cases  predicted  observed  lower  upper
        category bin
        1        1      148      0.171     0.176  0.123  0.245
                 2      203      0.356     0.350  0.287  0.418
                 3       49      0.601     0.612  0.472  0.736
    """
    check_whole("bins", bins, 1, 1000)
    if equal not in ("width", "count"):
        raise CoursekitError(f"equal= is 'width' or 'count', not {equal!r}.")
    z = normal_quantile(level)
    classes = _classes(source, data, weights, positive)
    tables = [_binned(scores, bins, equal, z) for scores in classes]
    table = pd.concat(tables, keys=[s.positive for s in classes], names=["category", "bin"])
    # For the plot, which gives ordered categories their own colours.
    table.attrs["ordered"] = (isinstance(source, Fit) and family_of(source).ordered) or (
        isinstance(source, Cases) and source.ordered
    )
    return table


def _classes(source: Source, data: Values, weights: Values, positive: Label | None) -> list[Scores]:
    """The class that is named, or the event of two, or else every category."""
    if not gives_probabilities(source, data):
        return [scores_of(source, data, weights, positive)]
    cases = cases_of(source, data, weights)
    if positive is None and cases.event is None:
        return [scores_for(cases, k) for k in range(len(cases.categories))]
    return [scores_for(cases, positive_code(cases, positive))]


def _binned(scores: Scores, bins: int, equal: str, z: float) -> pd.DataFrame:
    p, w = scores.score, scores.w
    if ((p < 0) | (p > 1)).any():
        raise CoursekitError("Calibration needs probabilities, between 0 and 1, not other scores.")
    edges = least_reaching(np.arange(1, bins) / bins)
    places = np.digitize(p, edges) if equal == "width" else equal_groups(p, w, bins)
    used, places = np.unique(places, return_inverse=True)
    cases, events, expected = (
        np.bincount(places, w * value).astype(float) for value in (1, scores.is_positive, p)
    )
    n = cases
    if scores.clusters is not None:
        n = np.array([_effective_cases(scores, places == place) for place in range(len(used))])
    lower, upper = _wilson(events / cases, n, z)
    columns = {"cases": as_counts(cases), "predicted": expected / cases, "observed": events / cases}
    return pd.DataFrame({**columns, "lower": lower, "upper": upper}, used + 1)


def _effective_cases(scores: Scores, rows: Mask) -> float:
    """How many independent cases would give these clustered ones' share as precisely."""
    assert scores.clusters is not None
    w, is_positive = scores.w[rows], scores.is_positive[rows]
    present, clusters = np.unique(scores.clusters[rows], return_inverse=True)
    share = w @ is_positive / w.sum()
    if len(present) == 1 or is_positive.all() or not is_positive.any():
        return len(present)
    residuals = np.bincount(clusters, w * (is_positive - share)).astype(float)
    variance = sandwich(np.array([[1 / w.sum()]]), residuals[:, np.newaxis]).item()
    return float(share * (1 - share) / max(variance, share * (1 - share) / w.sum()))


def _wilson(share: Array, n: Array, z: float) -> tuple[Array, Array]:
    """Wilson's interval, which keeps some width at a share of 0 or 1."""
    centre = (share + z**2 / (2 * n)) / (1 + z**2 / n)
    reach = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return np.where(share > 0, centre - reach, 0.0), np.where(share < 1, centre + reach, 1.0)
