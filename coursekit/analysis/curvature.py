"""Whether each number in a model needs a curve."""

import numpy as np
import pandas as pd

from coursekit.analysis.comparison import Comparison, check_testable, compare, wald_note
from coursekit.analysis.noted import with_notes
from coursekit.analysis.simulation import tables_to_simulate
from coursekit.derivations.arrays import Array
from coursekit.derivations.curvature import spline_bends, spline_knots
from coursekit.errors import CoursekitError
from coursekit.models.design.columns import numbers_in
from coursekit.models.design.expressions import quote
from coursekit.models.fit import Fit, sample_of, solution_of

NEW = 1e-3  # the share of a column's length that the model must be unable to make already
# With fewer cases for each parameter, χ² finds curves too often, so a doubtful p is simulated.
ENOUGH_CASES = 30
DOUBTFUL = (1e-4, 0.25)
FIRST_LOOK = 49  # simulated tables, which are enough to show that a p-value is clearly large
TABLES = 400
NOTHING_TO_TEST = "There is nothing to test: no number in the model can take another shape."


def curvature(fit: Fit, simulate: int | None = None, seed: int = 0) -> pd.DataFrame:
    """Test each number's shape in the model against a natural spline with four knots.

    Args:
        fit: A fitted model. A clustered one gets Wald tests.
        simulate, seed: As in `ck.lrt`. With fewer than 30 cases for each parameter χ² rejects too
            often, so by default a p-value between 0.0001 and 0.25 is then simulated too.

    Returns:
        A row for each number with three values or more: `statistic`, `df` and `p_value`. A small p
        says that its shape is wrong. It is NaN where no p-value would hold.

    Example:
        >>> fit = ck.multinomial("party ~ age + income", ck.data.voters())
        >>> ck.curvature(fit)["p_value"].round(3).to_dict()
        {'age': 0.247, 'income': 0.002}
    """
    check_testable(fit)
    tests, p_values, unfitted = {}, {}, []
    for name in _numbers(fit):
        try:
            larger = _with_curve(fit, name)
        except CoursekitError:  # the curve is too close to separating the data, or too large
            unfitted.append(name)
            continue
        if larger is not fit:
            tests[name], p_values[name] = _test(fit, larger, simulate, seed)
    rows = [(test.statistic, test.df, p_values[name]) for name, test in tests.items()]
    rows += [(np.nan, 0, np.nan)] * len(unfitted)
    names = pd.Index([*tests, *unfitted], name="term")
    lacking = [name for name, p in p_values.items() if np.isnan(p)]
    notes = _notes(fit, tests, lacking) if tests else []
    if unfitted:
        notes.append(f"The data cannot support a fit with a curve for {', '.join(unfitted)}.")
    table = pd.DataFrame(rows, names, ["statistic", "df", "p_value"])
    return with_notes(table, *notes or [NOTHING_TO_TEST])


def _test(fit: Fit, larger: Fit, simulate: int | None, seed: int) -> tuple[Comparison, float]:
    """The test, and its p-value if it has one that holds."""
    test = compare(fit, larger)
    is_small = fit.n_obs < ENOUGH_CASES * larger.n_params
    is_doubtful = is_small and DOUBTFUL[0] < test.p_value < DOUBTFUL[1]
    unsafe = is_doubtful or not test.chi_squared_holds
    # There are fewer tables than for ck.lrt, and most tests stop at the first look.
    tables = tables_to_simulate(simulate, seed, larger, unsafe, tests=0.5)
    if simulate is not None or test.is_wald:
        test = compare(fit, larger, tables, seed)
    elif unsafe and not tables:
        return test, np.nan
    elif unsafe:
        test = compare(fit, larger, FIRST_LOOK, seed)
        if test.p_to_report < DOUBTFUL[1]:
            test = compare(fit, larger, min(tables, TABLES), seed)
    return test, test.p_to_report


def _numbers(fit: Fit) -> list[str]:
    sample = sample_of(fit)
    numbers = [name for name in sample.design.predictors if name not in sample.design.levels]
    return [name for name in numbers if sample.data[name].nunique() > 2]


def _with_curve(fit: Fit, name: str) -> Fit:
    """The fit with those of the spline's columns that it lacks; or the fit itself, if none."""
    sample = sample_of(fit)
    x = numbers_in(sample.data[name])
    span = solution_of(fit).scaling.apply(sample.X)
    data, terms = fit.data, fit.terms
    for column in [x - x.mean(), *spline_bends(x, spline_knots(x)).T]:
        if _is_new(column, span):
            span = np.column_stack([span, column / column.std()])
            added = f"bend {len(terms)}"
            while added in data:
                added += "_"
            data[added] = column
            terms.append(quote(added))
    return fit if terms == fit.terms else fit.refit(terms, data)


def _is_new(column: Array, span: Array) -> bool:
    left = column - span @ np.linalg.lstsq(span, column)[0]
    return bool(np.linalg.norm(left) > NEW * np.linalg.norm(column - column.mean()))


def _notes(fit: Fit, tests: dict[str, Comparison], lacking: list[str]) -> list[str]:
    notes = [
        "Each row tests the model against one in which that number has a natural spline too. A "
        "small p is evidence that it needs a curve, such as ns(x, 3), or another transform."
    ]
    if fit.cluster is not None:
        return [*notes, wald_note(fit, bool(lacking))]
    working = [
        f"for {name}, {fit.deviance:.2f} - {test.full.deviance:.2f} = {test.statistic:.2f}"
        for name, test in tests.items()
    ]
    notes.append(f"The statistic is G², the fall in deviance: {'; '.join(working)}.")
    simulated = [name for name, test in tests.items() if test.simulate]
    if simulated:
        notes.append(f"The p-value is simulated for {', '.join(simulated)}.")
    if lacking:
        notes.append(
            f"χ² fails for {', '.join(lacking)}, as the cases are few, or a fit is separated or "
            "has curves that meet. For a p-value, use ck.curvature(fit, simulate=1000)."
        )
    return notes
