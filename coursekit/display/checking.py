"""The summaries of goodness of fit and of influence."""

import math

import numpy as np

from coursekit.analysis.comparison import why_chi_squared_fails
from coursekit.analysis.goodness import GoodnessOfFit
from coursekit.analysis.influence import Influence
from coursekit.analysis.simulation import curves_meet
from coursekit.display.formatting import counted, p_text, short
from coursekit.errors import listing
from coursekit.maths import NOTHING, Maths, fraction, join, label, log, number, number_text
from coursekit.page import Block, Equations, Heading, Page, Table, summary

MOST_ROWS = 30
MOST_INFLUENTIAL = 5
AND_SO_ON = Maths(r"\cdots", "…")


@summary.register
def _goodness(result: GoodnessOfFit) -> Page:
    heading, patterns = Heading(f"Goodness of fit: {result.fit.formula}"), len(result.observed)
    if result.df < 1:
        cause = (
            f"The model has {counted(result.fit.n_params, 'parameter')}, one for each free count"
        )
        if _ruled_out(result):
            cause = f"{why_chi_squared_fails(result.fit)}, and every count is fitted exactly"
        return Page(
            heading,
            *_counts(result),
            f"{cause}, so it is saturated and there is nothing left to test. To test it against a "
            "finer table, name more columns with by=.",
            *_pooled_rows(result),
        )
    if not result.sparse:
        return Page(
            heading,
            *_counts(result),
            _working(result),
            f"Against χ² on {result.df} df, G² gives {p_text(result.deviance_p_value)} and X² "
            f"gives {p_text(result.pearson_p_value)}. The null hypothesis is that the model is "
            "true, so a small p is evidence of a poor fit. .residuals shows where.",
            *_pooled_rows(result),
            *_shapes(result),
            *_at_an_edge(result),
        )
    expected = result.expected.to_numpy()
    possible = expected[expected > 0]
    bound = 1 if possible.min() < 1 else max(5, math.floor(possible.min()) + 1)
    return Page(
        heading,
        *_counts(result),
        _working(result),
        f"The table is too sparse for χ², so G² and X² have no p-value: its {patterns:,} rows "
        f"hold {counted(result.fit.n_obs, 'case')}, and the expected count is below {bound} in "
        f"{(possible < bound).sum():,} of its {result.expected.size:,} cells.",
        *_pooled_rows(result),
        *_grouped(result),
        *_shapes(result),
        *_verdict(result),
        *_at_an_edge(result),
    )


def _pooled_rows(result: GoodnessOfFit) -> list[str]:
    rows = result.unpooled
    if rows is None:
        return []
    test = (
        "is too sparse for a p-value" if rows.sparse else f"gives {p_text(rows.deviance_p_value)}"
    )
    return [
        f"Your table's {len(rows.observed):,} rows were pooled into the {len(result.observed):,} "
        "that the formula tells apart. With each row as its own group, as in R, "
        f"G² = {rows.deviance:.4f} on {rows.df} df, which {test}. A small p there means that rows "
        "with the same predictors differ: a term is missing, or the cases are not independent."
    ]


def _shapes(result: GoodnessOfFit) -> list[str]:
    p_values = result.curvature["p_value"]
    if p_values.empty:
        return []
    tests = "; ".join(f"{name}, {p_text(p)}" for name, p in p_values.items())
    curved = list(p_values.index[p_values * p_values.count() < 0.05])
    found = "That shows no clear need for a curve."
    if curved:
        found = f"That suggests the wrong shape for {listing(curved)}."
    if p_values.isna().all():
        found = "Its own printout says why there is none."
    return [f"ck.curvature tests each number's shape against a curve: {tests}. {found}"]


def _verdict(result: GoodnessOfFit) -> list[str]:
    if result.curvature["p_value"].isna().all():
        return []
    return [f"Allowing for the number of these tests, together they give {p_text(result.p_value)}."]


def _ruled_out(result: GoodnessOfFit) -> int:
    """How many cells the fit gives an expected count of 0."""
    return int((result.expected.to_numpy() == 0).sum())


def _at_an_edge(result: GoodnessOfFit) -> list[str]:
    notes = []
    if ruled_out := _ruled_out(result):
        notes.append(
            f"{why_chi_squared_fails(result.fit)}. The df leave out the "
            f"{counted(ruled_out, 'cell')} that the fit rules out, and count only the parameters "
            "that the other cells determine."
        )
    if curves_meet(result.fit):
        notes.append("Where two curves meet, no p-value is sure.")
    return notes


def _counts(result: GoodnessOfFit) -> list[Block | str]:
    if len(result.observed) > MOST_ROWS:
        return []
    names = result.observed.index.to_frame()
    rows = [
        [*map(short, name), *(f"{o:,.10g} ({e:,.2f})" for o, e in zip(seen, expected, strict=True))]
        for name, seen, expected in zip(
            names.itertuples(index=False),
            result.observed.to_numpy(),
            result.expected.to_numpy(),
            strict=True,
        )
    ]
    header = [*map(str, names.columns), *map(str, result.fit.categories)]
    return [
        "The observed counts O, with the expected counts E in brackets:",
        Table(header, rows, labels=names.shape[1]),
    ]


def _working(result: GoodnessOfFit) -> Equations:
    observed, expected = result.observed.to_numpy().ravel(), result.expected.to_numpy().ravel()
    first = int(np.flatnonzero(observed)[0])  # an empty cell adds nothing to G²
    o, e = NOTHING + f"{observed[first]:.10g}", number(expected[first], 2)
    square = "(" + o + " - " + e + ")" + Maths("^2", "²")
    rows, K = result.observed.shape
    deviance = Maths(r"= 2 \sum O \log\frac{O}{E} = 2 \Big(", "= 2 Σ O log(O / E) = 2 (")
    deviance += join(" + ", [o + " " + log(fraction(o, e)), AND_SO_ON]) + Maths(r"\Big)", ")")
    pearson = Maths(r"= \sum \frac{(O - E)^2}{E} = ", "= Σ (O - E)² / E = ")
    pearson += join(" + ", [fraction(square, e), AND_SO_ON])
    free = Maths(rf"= {rows} \times ({K} - 1)", f"= {rows} × ({K} - 1)")
    if ruled_out := _ruled_out(result):
        free += f" - {ruled_out}"
    parameters = rows * (K - 1) - ruled_out - result.df
    return Equations(
        [
            (Maths("G^2", "G²"), deviance + f" = {result.deviance:.4f}"),
            (Maths("X^2", "X²"), pearson + f" = {result.pearson:.4f}"),
            (label("df"), free + f" - {parameters} = {result.df}"),
        ]
    )


def _grouped(result: GoodnessOfFit) -> list[Block | str]:
    test = result.grouped
    untested = [
        f"A grouped test pools over {listing(result.by)}, so it cannot tell whether the model "
        "needs that. Add it as a term, and compare the two fits with ck.lrt."
    ] * bool(result.by)
    if math.isnan(test.p_value):
        return [
            "There is no grouped test either: the fitted probabilities take too few values, or "
            "too few of them are far from 0 and 1.",
            *untested,
        ]
    row = [str(len(test.table)), *map(number_text, (test.statistic, test.mean, test.sd))]
    return [
        "The grouped test, like Hosmer and Lemeshow's, pools each category's cells in order of its "
        "fitted probability, until each has an expected count of 5 or more. A true model gives "
        "their X² this mean and SD:",
        Table(["cells", "X²", "mean if true", "SD if true"], [row], labels=0),
        f"That gives {p_text(test.p_value)}. A small p is evidence of a poor fit, and "
        ".grouped.table shows where. A large p does not show that no term is missing.",
        *untested,
    ]


@summary.register
def _influence(result: Influence) -> Page:
    table, fit = result.table, result.fit
    distances = table["cooks_distance"].to_numpy()
    rows = []
    # Rounded, so that cases with equal influence keep their order on every machine.
    ranking = np.argsort(-np.where(np.isnan(distances), np.inf, distances).round(10), kind="stable")
    for i in ranking[:MOST_INFLUENTIAL]:
        observed, measures = table["observed"].iloc[i], table.iloc[i, 2:]
        pulls = result.dfbetas.iloc[i].to_numpy()
        shifts = np.where(np.isnan(pulls), 0.0, pulls).round(10)
        most = int(np.abs(shifts).argmax())
        name = ", ".join(map(str, fit.parameters.to_frame().iloc[most]))
        pull = f"{name}: {shifts[most]:+.2f} SE".replace("inf SE", "∞") if shifts.any() else ""
        rows.append([str(table.index[i]), str(observed), *map(number_text, measures), pull])
    header = ["row", fit.outcome, "its probability", "leverage", "Cook's distance", "largest pull"]
    notes = [
        "Cook's distance measures how far the estimates would move without that one case. Look at "
        "any that stands far above the rest; .table has them all. A pull is how much the case "
        "raises an estimate, in standard errors."
    ]
    if result.refitted.any():
        notes.append(
            f"For {counted(result.refitted.sum(), 'row')} that may matter, the model was refitted "
            "without the case. The others' figures come from one Newton step."
        )
    if result.unchecked:
        notes.append(f"That may understate {counted(result.unchecked, 'row')}, too many to refit.")
    if np.isinf(distances).any():
        notes.append(
            f"The distance is ∞ for {counted(np.isinf(distances).sum(), 'row')}, without which "
            "the data would be separated, and some estimate infinite."
        )
    if np.isnan(distances).any():
        notes.append(
            f"There is no distance for {counted(np.isnan(distances).sum(), 'row')}, without which "
            "some parameter could not be estimated at all."
        )
    if fit.separated:
        notes.append("The fit is separated, so this covers only the finite estimates.")
    if fit.cluster is not None:
        notes.append(
            f"Each is for one case, not a whole {fit.cluster}. The distance takes the cases to be "
            "independent, but a pull is in clustered standard errors."
        )
    return Page(
        Heading(f"The most influential cases: {fit.formula}"), Table(header, rows, 2), *notes
    )
