"""A likelihood-ratio test with its working, and the path of a selection."""

from coursekit.analysis.comparison import Comparison
from coursekit.analysis.selection import Selection
from coursekit.display.summary import rows_used
from coursekit.maths import NOTHING, Maths, label, number
from coursekit.models.fit import Fit
from coursekit.page import Equations, Heading, Page, Table, summary

G2 = Maths("G^2", "G²")


@summary.register
def _comparison(test: Comparison) -> Page:
    reduced, full = test.reduced, test.full
    rows = [
        [name, fit.formula, str(fit.n_params), number(fit.loglik).text, number(fit.deviance).text]
        for name, fit in (("reduced", reduced), ("full", full))
    ]
    statistic = NOTHING + f"{test.statistic:.4f}"
    difference = Maths(r"= D_\text{reduced} - D_\text{full}", "= D[reduced] - D[full]")
    tail = Maths(rf"= P(\chi^2_{{{test.df}}} \ge ", f"= P(χ² on {test.df} df ≥ ") + statistic + ")"
    tiny = Maths(r" \lt 10^{-300}", " < 1e-300")
    working = [
        (G2, difference + f" = {reduced.deviance:.4f} - {full.deviance:.4f} = " + statistic),
        (label("df"), NOTHING + f"= {full.n_params} - {reduced.n_params} = {test.df}"),
        (NOTHING + "p", tail + (tiny if test.p_value < 1e-300 else " = " + number(test.p_value))),
    ]
    separated = (
        "The data are separated, so a deviance here is a limit. G² is exact, but its χ² "
        "distribution is a rougher approximation than usual."
    )
    return Page(
        Heading("Likelihood-ratio test"),
        Table(["model", "formula", "parameters", "log-likelihood", "deviance D"], rows, labels=2),
        Equations(working),
        "The null hypothesis is that the reduced model is true. A small p is evidence against it.",
        *[separated] * (reduced.separated or full.separated),
    )


@summary.register(Selection)
def _selection(selection: Selection[Fit]) -> Page:
    rows = [
        [str(step), f"{action} {term}".strip(), str(m), *(f"{value:.4f}" for value in measures)]
        for step, action, term, m, *measures in selection.path.itertuples()
    ]
    way = {"both": "Two-way"}.get(selection.direction, selection.direction.capitalize())
    return Page(
        Heading(f"{way} selection by {selection.criterion.upper()}"),
        Table(["step", "move", "parameters", "deviance", "AIC", "BIC"], rows, labels=2),
        f"Chosen: {selection.fit.formula}. {rows_used(selection.fit)} The data chose these terms, "
        "so the chosen fit's p-values and intervals look surer than they are.",
    )
