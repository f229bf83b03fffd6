"""A likelihood-ratio test with its working, and the path of a selection."""

import math

from coursekit.analysis.comparison import Comparison, wald_note, why_chi_squared_fails
from coursekit.analysis.selection import Selection
from coursekit.analysis.simulation import simulated_p_value
from coursekit.display.formatting import p_value_text
from coursekit.display.summary import rows_used
from coursekit.maths import NOTHING, Maths, fraction, label, number
from coursekit.models.fit import Fit, family_of, sample_of, solution_of
from coursekit.page import Equations, Heading, Page, Table, summary

G2 = Maths("G^2", "G²")


@summary.register
def _comparison(test: Comparison) -> Page:
    reduced, full = test.reduced, test.full
    if test.is_wald:
        return _wald(test)
    rows = [
        [name, model, str(fit.n_params), number(fit.loglik).text, number(fit.deviance).text]
        for name, model, fit in zip(
            ("reduced", "full"), _models(test), (reduced, full), strict=True
        )
    ]
    statistic = NOTHING + f"{test.statistic:.4f}"
    difference = Maths(r"= D_\text{reduced} - D_\text{full}", "= D[reduced] - D[full]")
    tail = Maths(rf"P(\chi^2_{{{test.df}}} \ge ", f"P(χ² on {test.df} df ≥ ") + statistic + ")"
    tiny = Maths(r" \lt 10^{-300}", " < 1e-300")
    working = [
        (G2, difference + f" = {reduced.deviance:.4f} - {full.deviance:.4f} = " + statistic),
        (label("df"), NOTHING + f"= {full.n_params} - {reduced.n_params} = {test.df}"),
    ]
    chi_squared = "= " + tail + (tiny if test.p_value < 1e-300 else " = " + number(test.p_value))
    working += [(NOTHING + "p", chi_squared)] * test.chi_squared_holds
    if test.simulate:
        share = fraction(NOTHING + f"{_reaching(test)} + 1", NOTHING + f"{test.simulate} + 1")
        if _is_raised(test):
            share = Maths(r"\max\Big(", "max(") + share + ", " + tail + Maths(r"\Big)", ")")
        result = "= " + share + " = " + number(test.simulated_p_value)
        working.append((label("simulated p"), result))
    return Page(
        Heading("Likelihood-ratio test"),
        Table(["model", "formula", "parameters", "log-likelihood", "deviance D"], rows, labels=2),
        Equations(working),
        "The null hypothesis is that the reduced model is true. A small p is evidence against it.",
        *_simulation(test),
    )


def _wald(test: Comparison) -> Page:
    sizes = [str(fit.n_params) for fit in (test.reduced, test.full)]
    rows = list(zip(("reduced", "full"), _models(test), sizes, strict=True))
    form = Maths(r"= d^\top V^{-1} d = ", "= d' V⁻¹ d = ")
    working = [
        (NOTHING + "W", form + number(test.statistic)),
        (label("df"), NOTHING + f"= {sizes[1]} - {sizes[0]} = {test.df}"),
        (NOTHING + "p", "= " + number(test.p_value)),
    ]
    lacking = math.isnan(test.p_value)
    return Page(
        Heading("Wald test"),
        Table(["model", "formula", "parameters"], rows, labels=2),
        *[Equations(working)] * (not lacking),
        "The null hypothesis is that the reduced model is true. The full fit departs from it by d, "
        f"which has the covariance V. {wald_note(test.full, lacking)}",
    )


def _reaching(test: Comparison) -> int:
    share = simulated_p_value(test.statistic, test.simulated_statistics)
    return round(share * (test.simulate + 1)) - 1


def _is_raised(test: Comparison) -> bool:
    return test.simulated_p_value > simulated_p_value(test.statistic, test.simulated_statistics)


def _models(test: Comparison) -> list[str]:
    """Each formula, and what else tells the two models apart."""
    fits, names = (test.reduced, test.full), []
    for fit in fits:
        family, own = family_of(fit), ~solution_of(fit).shared
        terms = sample_of(fit).design.term_columns
        free = [term for term, columns in terms.items() if own[columns].any() and family.ordered]
        words = [f"{family.scale}s"] * (len({family_of(f).scale for f in fits}) > 1)
        words += [f"not parallel: {', '.join(free)}"] * bool(free)
        names.append(fit.formula + f" ({'; '.join(words)})" * bool(words))
    return names


def _simulation(test: Comparison) -> list[str]:
    notes = []
    if test.simulate:
        notes.append(
            f"Of {test.simulate:,} tables simulated from the reduced fit, "
            f"{_reaching(test) or 'none'} had a G² as large. The real data count as one more."
        )
        if _is_raised(test):
            return [f"{notes[0]} So near to separation, that share may be too small."]
        if not _reaching(test):
            notes.append("So this is the smallest p that so many tables can show.")
    if not test.chi_squared_holds:
        cause = f"{why_chi_squared_fails(test.reduced, test.full)}, so G² does not follow χ²"
        notes.append(
            f"{cause}, and the χ² p-value ({p_value_text(test.p_value)}) is not to be trusted."
            if test.simulate
            else f"{cause}, and there is no p-value here to trust. To get one, use "
            "ck.lrt(reduced, full, simulate=1000)."
        )
    return [" ".join(notes)] if notes else []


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
