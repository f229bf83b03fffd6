"""What changes between two values of one predictor, at stated values of the others."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.analysis.checks import check_has_predictors
from coursekit.analysis.typical import is_value, stated_values
from coursekit.derivations.arrays import Array
from coursekit.derivations.contrast import Prediction, difference, odds_ratio_interval
from coursekit.derivations.wald import normal_quantile
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, family_of, sample_of, solution_of
from coursekit.models.solver.solution import Solution
from coursekit.page import Shown


@dataclass(frozen=True, repr=False, eq=False)
class Contrast(Shown):
    fit: Fit
    predictor: str
    values: tuple[object, object]
    at: dict[str, object]
    averaged: list[str]  # the predictors that keep each case's own values
    level: float
    probability: pd.DataFrame  # a row for each of the two values, a column for each category
    difference: pd.DataFrame  # by category: estimate, se, lower, upper
    log_odds_ratios: pd.DataFrame  # by logit: estimate, se, and the least and most in any case
    odds_ratios: pd.DataFrame  # by logit: odds_ratio, lower, upper


def contrast(
    fit: Fit,
    predictor: str,
    first: object,
    second: object,
    at: Mapping[str, object] | None = None,
    level: float = 0.95,
) -> Contrast:
    """The change in each probability, and the odds ratios, as a predictor goes first → second.

    Args:
        fit: Any fitted model. The predictor moves in every term that uses it.
        predictor: The name of a column.
        first, second: Two of its levels, or two numbers.
        at: Values for other predictors. Those left out keep each case's own, and the results are
            averaged over the cases. An odds ratio is then a geometric mean.
        level: The confidence level of the intervals.

    Returns:
        A result that shows its working. `.difference` has a row for each category, and
        `.odds_ratios` one for each logit. They come from `.probability` and `.log_odds_ratios`.

    Example:
        >>> fit = ck.multinomial("party ~ views * degree + age", ck.data.voters())
        >>> ck.contrast(fit, "degree", "no", "yes", at={"views": 6, "age": 45})
        From degree = no to yes: party ~ views + degree + age + views:degree
        <BLANKLINE>
        At views = 6, age = 45.
        <BLANKLINE>
        party            change in probability      SE        95% interval
        Democrat     0.0347 - 0.1764 = -0.1417  0.0279  -0.1963 to -0.0871
        Independent  0.1638 - 0.2130 = -0.0492  0.0401   -0.1278 to 0.0294
        Republican    0.8015 - 0.6106 = 0.1909  0.0480    0.0968 to 0.2850
        <BLANKLINE>
        odds of                                odds ratio  SE of log     95% interval
        Independent against Democrat  exp(1.3627) = 3.907     0.3743   1.876 to 8.136
        Republican against Democrat   exp(1.8975) = 6.669     0.3650  3.261 to 13.639
        <BLANKLINE>
        An interval reaches 1.96 standard errors each way, on the log scale for an odds ratio.
        Each SE is by the delta method.
    """
    check_has_predictors(fit)
    z, stated = normal_quantile(level), stated_values(fit, [predictor], at)
    if not (is_value(first) and is_value(second)) or first == second:
        raise CoursekitError(
            f"A contrast needs two different values of {predictor!r}, not {first!r} and {second!r}."
        )
    sample, solution = sample_of(fit), solution_of(fit)
    averaged = [name for name in sample.design.predictors if name not in (predictor, *stated)]
    cases = slice(None) if averaged else slice(1)
    rows = sample.data[averaged].iloc[cases]
    share = sample.w[cases] / sample.w[cases].sum()

    def design_at(value: object) -> Array:
        values = {name: [each] * len(rows) for name, each in {**stated, predictor: value}.items()}
        table = pd.concat([rows, pd.DataFrame(values, rows.index)], axis="columns")
        return solution.scaling.apply(sample.design.matrix(table))

    before, after = design_at(first), design_at(second)
    at_first = Prediction(*solution.total_probabilities(before, share))
    at_second = Prediction(*solution.total_probabilities(after, share))
    change, se = difference(at_first, at_second, solution.maximum.covariance)
    if solution.runs_away(after - before).any() or _curves_meet(solution, before, after):
        se[:] = np.nan
    if fit.separated:  # a probability that is pushed to 0 or 1 is not thereby known exactly
        se[se < 1e-12] = np.nan
    lower, upper = np.clip([change - z * se, change + z * se], -1, 1)

    categories = pd.Index(fit.categories, name="category")
    logits = pd.Index(list(family_of(fit).logit_names), name="logit")
    logs = pd.DataFrame(_log_odds_ratios(solution, before, after, share), logits)
    ratios = odds_ratio_interval(logs["estimate"].to_numpy(), logs["se"].to_numpy(), z)
    return Contrast(
        fit,
        predictor,
        values=(first, second),
        at=stated,
        averaged=averaged,
        level=level,
        probability=pd.DataFrame(
            [at_first.value, at_second.value], pd.Index([first, second], name=predictor), categories
        ),
        difference=pd.DataFrame(
            {"estimate": change, "se": se, "lower": lower, "upper": upper}, categories
        ),
        log_odds_ratios=logs,
        odds_ratios=pd.DataFrame(np.transpose(ratios), logits, ["odds_ratio", "lower", "upper"]),
    )


def _curves_meet(solution: Solution, *designs: Array) -> bool:
    return any(solution.curves_meet(Z).any() for Z in designs)


def _log_odds_ratios(
    solution: Solution, before: Array, after: Array, share: Array
) -> dict[str, Array]:
    """Their mean over the cases, turned to have the sign of the slopes."""
    family = solution.family
    first, at_first = _log_odds(solution, before, share)
    second, at_second = _log_odds(solution, after, share)
    estimate, se = difference(at_first, at_second, solution.maximum.covariance)
    by_case = family.slope_sign * (second - first)
    estimate *= family.slope_sign

    # Under separation, a logit that runs away has a limit or nothing.
    gradient = family.slope_sign * (at_second.gradient - at_first.gradient)
    limits, _ = solution.maximum.combinations(gradient)
    loose = ~np.isfinite(limits)
    if not family.has_odds_ratios:  # with another link, the ratio depends on the logits themselves
        loose |= solution.runs_away(np.vstack([before, after])).any()
        limits[:] = np.nan
    estimate[loose] = limits[loose]
    se[loose] = by_case[:, loose] = np.nan
    if _curves_meet(solution, before, after):
        se[:] = np.nan
    return {"estimate": estimate, "se": se, "least": by_case.min(0), "most": by_case.max(0)}


def _log_odds(solution: Solution, Z: Array, share: Array) -> tuple[Array, Prediction]:
    """Each case's logits, and their means."""
    family, layout = solution.family, solution.layout
    eta = layout.linear_predictors(Z, solution.maximum.theta) @ family.reported.T
    logits, slopes, _ = family.link.to_logit(eta)
    gradients = [
        layout.total_gradient(Z, np.outer(slope, logit), share)
        for slope, logit in zip(slopes.T, family.reported, strict=True)
    ]
    return logits, Prediction(share @ logits, np.array(gradients))
