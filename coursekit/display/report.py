"""A table of one or more fits for a report: in a notebook, and as LaTeX or CSV."""

import csv
import io
import math
from collections import ChainMap, Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from coursekit.analysis.checks import check_fit
from coursekit.analysis.comparison import lrt, why_chi_squared_fails
from coursekit.derivations.wald import wald_intervals
from coursekit.display.formatting import p_value_text, percent
from coursekit.display.summary import reference_levels
from coursekit.errors import CoursekitError, suggestion
from coursekit.maths import number_text
from coursekit.models.design.steps import slope_names
from coursekit.models.fit import Fit, family_of, sample_of, slopes_of, solution_of
from coursekit.page import Page, Shown, Table, as_cell, summary

Row = tuple[str, str]  # which logit, where there are several, and which coefficient
Spellings = dict[frozenset[str], str]  # each coefficient's name, by what it is a product of
LATEX = str.maketrans(
    {character: "\\" + character for character in "_$%&#{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " "}
    | {"∞": r"$\infty$", "²": "$^2$", "≤": r"$\le$", "≥": r"$\ge$", "−": "$-$", "-": "{-}"}
    | {"β": r"$\beta$", "π": r"$\pi$", "χ": r"$\chi$"}
)


class FitColumn(NamedTuple):
    """One fit's part of the table."""

    name: str
    measure: str  # "odds ratio" or "coefficient"
    slopes: dict[Row, tuple[float, float, float, float]]  # the estimate, its interval and its p
    overall: dict[str, float]
    note: str


@dataclass(frozen=True, repr=False, eq=False)
class Report(Shown):
    _columns: list[FitColumn]
    _level: float
    _notes: list[str]

    @property
    def frame(self) -> pd.DataFrame:
        """The same numbers, unrounded, with a row for each line of the table."""
        parts = {}
        for column in self._columns:
            rows = {row: column.slopes.get(row, [np.nan] * 4) for row in self._rows}
            for name, value in column.overall.items():
                rows["whole model", name] = [value, np.nan, np.nan, np.nan]
            names = [column.measure.replace(" ", "_"), "lower", "upper", "p_value"]
            index = pd.MultiIndex.from_tuples(rows, names=["logit", "term"])
            parts[column.name] = pd.DataFrame(list(rows.values()), index, names)
        return pd.concat(parts, axis="columns")

    def to_csv(self, path: str | Path | None = None) -> str:
        """The unrounded numbers. Given a path, it also writes them there, for a spreadsheet."""
        frame, text = self.frame, io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["logit", "term", *(as_cell(": ".join(name)) for name in frame.columns)])
        for names, values in zip(frame.index, frame.to_numpy(), strict=True):
            numbers = ("" if math.isnan(value) else f"{value:.10g}" for value in values)
            writer.writerow([*map(as_cell, names), *numbers])
        return _written(text.getvalue(), path, "utf-8-sig")  # the mark tells Excel the encoding

    def to_latex(self, path: str | Path | None = None) -> str:
        """A tabular with its notes, which needs no package. Given a path, it also writes it."""

        def line(cells: Sequence[str]) -> str:
            return " & ".join(cell.translate(LATEX) for cell in cells) + r" \\"

        labels, header, slopes, overall = self._cells()
        names = (rf"\multicolumn{{2}}{{c}}{{{c.name.translate(LATEX)}}}" for c in self._columns)
        lines = [
            rf"\begin{{tabular}}{{{'l' * labels}{'rr' * len(self._columns)}}}",
            r"\hline",
            *[" & " * labels + " & ".join(names) + r" \\"] * (len(self._columns) > 1),
            *(line(header), r"\hline", *map(line, slopes), r"\hline", *map(line, overall)),
            *(r"\hline", r"\end{tabular}", ""),
            rf"{{\footnotesize {' '.join(self._notes).translate(LATEX)}\par}}",
        ]
        return _written("\n".join(lines) + "\n", path, "utf-8")

    @property
    def _rows(self) -> list[Row]:
        rows = dict.fromkeys(row for column in self._columns for row in column.slopes)
        logits = list(dict.fromkeys(logit for logit, _ in rows))
        return sorted(rows, key=lambda row: logits.index(row[0]))

    def _cells(self) -> tuple[int, list[str], list[list[str]], list[list[str]]]:
        """How many columns are labels; then the header, the slopes and the lines below them."""
        labels = 1 + any(logit for logit, _ in self._rows)
        header, slopes, last = ["logit", "term"][-labels:], [], None
        for column in self._columns:
            header += [f"{column.measure} ({percent(self._level)} CI)", "p"]
        for row in self._rows:
            cells = [cell for column in self._columns for cell in _slope(column.slopes.get(row))]
            slopes.append([*["" if row[0] == last else row[0], row[1]][-labels:], *cells])
            last = row[0]
        parts = [_overall(column.overall) for column in self._columns]
        overall = [
            [name, *[""] * (labels - 1), *(cell for part in parts for cell in part[name])]
            for name in parts[0]
        ]
        return labels, header, slopes, overall


def table(
    *fits: Fit,
    names: Sequence[str] | None = None,
    level: float = 0.95,
    per: Mapping[str, float] | None = None,
) -> Report:
    """Fits side by side: odds ratios, intervals and p-values, the overall test and a pseudo-R².

    `names` heads the fits' columns. `per={"age": 10}` reports age in steps of ten.
    """
    if not fits:
        raise CoursekitError("Give at least one fit, as in ck.table(small, large).")
    for fit in fits:
        check_fit(fit)
    if names is None:
        names = [f"Model {number}" for number in range(1, len(fits) + 1)]
    names = [*map(str, names)] if pd.api.types.is_list_like(names) else [str(names)]
    if not len(names) == len(set(names)) == len(fits):
        raise CoursekitError(f"names= needs a different name for each fit, so {len(fits)} in all.")
    known = [name for fit in fits for name in sample_of(fit).design.predictors]
    known += [name for fit in fits for name in slope_names(sample_of(fit).design)]
    if isinstance(per, Mapping) and (unknown := [name for name in per if name not in known]):
        raise CoursekitError(f"No fit has {unknown[0]!r}. {suggestion(unknown[0], known)}")

    columns = [_column(fit, name, level, per) for fit, name in zip(fits, names, strict=True)]
    spellings = list(map(_spellings, fits))
    first = dict(ChainMap(*spellings))
    columns = [_respelt(column, own, first) for column, own in zip(columns, spellings, strict=True)]
    notes = [f"{column.name}: {column.note}" for column in columns]
    if len({column.note for column in columns}) == 1:
        notes = [columns[0].note]
    if references := _references(fits, names):
        levels = "levels are" if references[1:] else "level is"
        notes.append(f"The reference {levels} {', '.join(references)}.")
    notes.append(
        "Intervals and the p-values beside them are Wald's. G² tests the model against one with "
        "no predictors. The pseudo-R² is McFadden's."
    )
    if not all(_same_cases(fit, fits[0]) for fit in fits):
        notes.append("The fits differ in their cases or outcome, so their AICs cannot be compared.")
    return Report(columns, level, notes)


def _spellings(fit: Fit) -> Spellings:
    design = sample_of(fit).design
    pieces = (frozenset(piece.name for piece in product) for product in design.products)
    return dict(zip(pieces, design.columns, strict=True))


def _respelt(column: FitColumn, spellings: Spellings, first: Spellings) -> FitColumn:
    """`x:g` and `g:x` share a row, under the name that comes first."""
    others = {own: first[key] for key, own in spellings.items() if own != first[key]}

    def respelt(term: str) -> str:
        own = next((name for name in others if f"{term} ".startswith(f"{name} ")), "")
        return others.get(own, "") + term.removeprefix(own)

    slopes = {(logit, respelt(term)): values for (logit, term), values in column.slopes.items()}
    return column._replace(slopes=slopes)


def _references(fits: Sequence[Fit], names: Sequence[str]) -> list[str]:
    """Each reference level, with the fits that use it if the fits disagree."""
    users: dict[str, list[str]] = {}
    for fit, name in zip(fits, names, strict=True):
        for level in reference_levels(fit):
            users.setdefault(level, []).append(name)
    factors = Counter(level.split(" = ")[0] for level in users)
    return [
        level + f" ({', '.join(among)})" * (factors[level.split(" = ")[0]] > 1)
        for level, among in users.items()
    ]


def _same_cases(fit: Fit, other: Fit) -> bool:
    """As far as can be told. Counts and single cases have different rows, but the same totals."""
    alike = len({bool(sample_of(f).design.formula.counts) for f in (fit, other)}) == 1
    rows = [f.weights.groupby(level=0, sort=False).sum().to_dict() for f in (fit, other)]
    totals = fit.n_obs == other.n_obs and math.isclose(fit.null_deviance, other.null_deviance)
    return totals and (rows[0] == rows[1] or not alike)


def _column(fit: Fit, name: str, level: float, per: Mapping[str, float] | None) -> FitColumn:
    family, design = family_of(fit), sample_of(fit).design
    if isinstance(per, Mapping):
        own = (*slope_names(design), *design.predictors)
        per = {column: step for column, step in per.items() if column in own}
    wald = slopes_of(fit, per)
    values = wald_intervals(wald, level).to_numpy()
    with np.errstate(over="ignore"):
        values = np.exp(values) if family.has_odds_ratios else values
    rows = [
        (family.logit_names[key[0]], key[1]) if isinstance(key, tuple) else ("", key)
        for key in wald.index
    ]
    slopes = {
        row: (value[0], value[1], value[2], p)
        for row, value, p in zip(rows, values, wald["p_value"], strict=True)
    }
    statistic, df, p, caution = _overall_test(fit)
    overall = {"cases": fit.n_obs, "G²": statistic, "df": df, "p-value": p}
    overall |= {"pseudo-R²": 1 - fit.deviance / fit.null_deviance, "AIC": fit.aic}
    title = family.title(parallel=solution_of(fit).layout.own == 1)
    outcome = "the counts" if design.formula.counts else fit.outcome
    note = f"{title} of {outcome}. {family.direction}{caution}"
    if family.has_odds_ratios and (np.isin(values[:, 0], [0, np.inf]) & wald["se"].notna()).any():
        note += " An odds ratio is too far from 1 to print. Choose a smaller step, with per=."
    return FitColumn(
        name, "odds ratio" if family.has_odds_ratios else "coefficient", slopes, overall, note
    )


def _overall_test(fit: Fit) -> tuple[float, float, float, str]:
    if fit.method != "ml":
        return np.nan, np.nan, np.nan, " The estimates are Firth's, which have no G²."
    if not sample_of(fit).design.formula.intercept:
        return np.nan, np.nan, np.nan, " With no intercept, it has no G²."
    if not fit.terms:
        return np.nan, np.nan, np.nan, ""
    test = lrt(fit.refit([]), fit)
    if test.chi_squared_holds:
        return test.statistic, test.df, test.p_value, ""
    cause = why_chi_squared_fails(fit)
    effect = "is simulated" if test.simulate else "needs ck.lrt(…, simulate=1000)"
    caution = f" {cause}, so some intervals are lacking or unsafe, and the p-value of G² {effect}."
    return test.statistic, test.df, test.simulated_p_value, caution


def _slope(values: tuple[float, float, float, float] | None) -> list[str]:
    if values is None:
        return ["", ""]
    estimate, lower, upper, p = values
    if math.isnan(lower):
        return ["undetermined" if math.isnan(estimate) else _figure(estimate, 0), ""]
    # Enough decimals to tell the ends apart, so that a slope per pound never reads 1.00 to 1.00.
    width = 1.0 if upper == lower else min(upper - lower, 1.0)
    decimals = int(np.clip(1 - math.floor(math.log10(width) + 0.5), 2, 10))
    estimate_text, low, high = (_figure(value, decimals) for value in (estimate, lower, upper))
    return [f"{estimate_text} ({low} to {high})", _p(p)]


def _figure(value: float, decimals: int) -> str:
    plain = value == 0 or 0.5 * 10.0**-decimals <= abs(value) < 1e6
    return number_text(value, decimals, figures=0 if plain else 2, minus="−")


def _p(p: float) -> str:
    return "" if math.isnan(p) else p_value_text(p, decimals=3, least=0.001)


def _overall(values: dict[str, float]) -> dict[str, list[str]]:
    test = "" if math.isnan(values["G²"]) else f"{values['G²']:.2f} on {values['df']:.0f} df"
    return {
        "Cases": [f"{values['cases']:,.10g}", ""],
        "G²": [test, _p(values["p-value"])],
        "Pseudo-R²": [f"{values['pseudo-R²']:z.3f}", ""],
        "AIC": [f"{values['AIC']:.1f}", ""],
    }


def _written(text: str, path: str | Path | None, encoding: str) -> str:
    if path is not None:
        try:
            Path(path).expanduser().write_text(text, encoding=encoding)
        except OSError as error:
            raise CoursekitError(f"Cannot write {path}: {error.strerror}.") from error
    return text


@summary.register
def _report(report: Report) -> Page:
    labels, header, slopes, overall = report._cells()
    if len(report._columns) > 1:
        for place, column in enumerate(report._columns):
            header[labels + 2 * place] = f"{column.name}: {header[labels + 2 * place]}"
    return Page(Table(header, slopes + overall, labels), " ".join(report._notes))
