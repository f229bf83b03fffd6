"""A table of one or more fits for a report: in a notebook, and as LaTeX or CSV."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from coursekit.analysis.checks import check_fit
from coursekit.analysis.predictors import predictors_for_report, read_omit
from coursekit.derivations.wald import normal_quantile
from coursekit.display.labels import Labels
from coursekit.display.latex import as_latex
from coursekit.display.report_column import NAMES, PSEUDO_R2, FitColumn, Place, fit_column
from coursekit.display.ruled import Line, Ruled, Span
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, sample_of
from coursekit.page import Page, Shown, as_cell, summary

Key = TypeVar("Key", str, Place)
LAST = ["interaction", "whole model"]  # of the frame's groups of rows
FOOT = ["Cases", "Clusters", "G²", "Wald χ²", "Pseudo-R²", "AIC"]


@dataclass(frozen=True, repr=False, eq=False)
class Report(Shown):
    _columns: dict[str, FitColumn]
    _labels: Labels
    _omit: list[str]
    _pseudo_r2: str

    @property
    def frame(self) -> pd.DataFrame:
        """The numbers, unrounded, with a row for each odds ratio.

        `p_value` is that ratio's own, and `term_p_value` the one that the table shows.
        """
        parts = {name: self._numbers(column) for name, column in self._columns.items()}
        rows = list(dict.fromkeys(row for part in parts.values() for row in part.index))
        logits = [*(logit for logit, _ in rows if logit not in LAST), *LAST]
        rows.sort(key=lambda row: logits.index(row[0]))
        return pd.concat({name: part.reindex(rows) for name, part in parts.items()}, axis="columns")

    def to_csv(self, path: str | Path | None = None) -> str:
        """The unrounded numbers of `.frame`, for a spreadsheet.

        Args:
            path: A file to write them to.

        Returns:
            The text of the CSV file.

        Example:
            >>> report = ck.table(ck.logistic("admit ~ gpa", ck.data.admissions()))
            >>> text = report.to_csv("table.csv")
        """
        frame, text = self.frame, io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow([*NAMES, *(as_cell(": ".join(name)) for name in frame.columns)])
        for names, values in zip(frame.index, frame.to_numpy(), strict=True):
            numbers = ("" if math.isnan(value) else f"{value:.10g}" for value in values)
            writer.writerow([*map(as_cell, names), *numbers])
        return _written(text.getvalue(), path, "utf-8-sig")  # the mark tells Excel the encoding

    def to_latex(self, path: str | Path | None = None) -> str:
        """A LaTeX `tabular` with its notes, which needs no package.

        A wide table gets smaller type, and past about six columns it needs a landscape page.
        Labels in a script such as Cyrillic or Chinese need a document that is set up for it.

        Args:
            path: A file to write it to.

        Returns:
            The LaTeX.

        Example:
            >>> report = ck.table(ck.logistic("admit ~ gpa", ck.data.admissions()))
            >>> text = report.to_latex("table.tex")
        """
        notes = rf"\smallskip{{\noindent\footnotesize {as_latex(self._notes())}\par}}"
        return _written(f"{self._ruled().latex()}\n\n{notes}\n", path, "utf-8")

    def to_html(self, path: str | Path | None = None) -> str:
        """The table with its notes, as a page to copy into a word processor.

        Args:
            path: A file to write it to.

        Returns:
            The HTML.

        Example:
            >>> report = ck.table(ck.logistic("admit ~ gpa", ck.data.admissions()))
            >>> text = report.to_html("table.html")
        """
        page = f'<!DOCTYPE html>\n<meta charset="utf-8">\n{summary(self).html()}\n'
        return _written(page, path, "utf-8")

    def _numbers(self, column: FitColumn) -> pd.DataFrame:
        table = column.numbers()
        tests = [column.tests[frozenset([ratio.predictor.name])] for ratio in column.ratios]
        table["term_p_value"] = np.array([test.p_value for test in tests])
        rows = dict(zip(table.index, table.to_numpy().tolist(), strict=True))
        for group, test in column.tests.items():
            if len(group) > 1:
                rows["interaction", self._heading(group)] = [*[np.nan] * 4, test.p_value]
        for name, value in column.overall.items():
            rows["whole model", name] = [value, *[np.nan] * 4]
        index = pd.MultiIndex.from_tuples(rows, names=NAMES)
        return pd.DataFrame(list(rows.values()), index, table.columns)

    def _ruled(self) -> Ruled:
        columns = list(self._columns.values())
        headings = [[Span(name, column.width) for name, column in self._columns.items()]]
        if len(columns) == 1:
            headings = []
        for spans in zip(*(column.headings() for column in columns), strict=True):
            tier = [span for own in spans for span in own]
            if any(span.words for span in tier):
                headings.append(tier)

        cells = [column.cells() for column in columns]
        places = list(dict.fromkeys(place for own in cells for place in own))
        body = []
        for group in self._groups():
            body.append(Line(self._heading(group), self._joined(cells, (group, ""))))
            under = [place for place in places if place[0] == group and place[1]]
            body += [Line(place[1], self._joined(cells, place), indented=True) for place in under]
        feet = [column.foot() for column in columns]
        return Ruled(headings, body, [Line(n, self._joined(feet, n)) for n in self._foot()])

    def _groups(self) -> list[frozenset[str]]:
        """The predictors, and then the interactions."""
        groups = (group for column in self._columns.values() for group in column.tests)
        return sorted(dict.fromkeys(groups), key=len)

    def _heading(self, group: frozenset[str]) -> str:
        if len(group) > 1:
            order = [name for single in self._groups() if len(single) == 1 for name in single]
            names = dict.fromkeys(name for name in [*order, *sorted(group)] if name in group)
            return " × ".join(map(self._labels.name, names))
        (name,) = group
        steps = [column.steps().get(name, "") for column in self._columns.values()]
        return self._labels.name(name) + max(steps)

    def _joined(self, parts: Sequence[Mapping[Key, list[str]]], key: Key) -> list[str]:
        cells = []
        for part, column in zip(parts, self._columns.values(), strict=True):
            cells += part.get(key, [""] * column.width)
        return cells

    def _foot(self) -> list[str]:
        given = {name for column in self._columns.values() for name in column.foot()}
        return [name for name in FOOT if name in given and name not in self._omit]

    def _notes(self) -> str:
        columns, foot = list(self._columns.values()), self._foot()
        notes = [f"{name}: {column.note()}" for name, column in self._columns.items()]
        if len({column.note() for column in columns}) == 1:
            notes = [columns[0].note()]
        ratios = [ratio for column in columns for ratio in column.ratios]
        curves = dict.fromkeys(r.predictor.name for r in ratios if r.predictor.kind == "curve")
        if curves:
            names = ", ".join(map(self._labels.name, curves))
            notes.append(f"The rows for {names} compare points on a fitted curve.")
        if any(column.has_tests for column in columns):
            whole = ", with its interactions" if any(ratio.where for ratio in ratios) else ""
            notes.append(f"CI is Wald's confidence interval. Each p tests a whole predictor{whole}")
            notes[-1] += _which_tests(columns)
        for name in ("G²", "Wald χ²"):
            if name in foot:
                notes.append(f"{name} tests the model against one with no predictors.")
        if "Pseudo-R²" in foot:
            notes.append(f"The pseudo-R² is {self._pseudo_r2}'s.")
        if "AIC" in foot and not all(_same_cases(c.fit, columns[0].fit) for c in columns):
            notes.append(
                "The fits differ in their cases or outcome, so their AICs cannot be compared."
            )
        return " ".join(notes)


def table(
    *fits: Fit,
    names: Sequence[str] | None = None,
    level: float = 0.95,
    per: Mapping[str, float] | None = None,
    at: Mapping[str, Iterable[float] | float] | None = None,
    labels: Mapping[str, str] | None = None,
    omit: Iterable[str] | str = (),
    pseudo_r2: str = "McFadden",
) -> Report:
    """A table for a report: odds ratios with intervals, and one p-value for each predictor.

    Every odds ratio compares two cases that could exist, so a predictor with a curve or an
    interaction is shown at stated values. A probit or cloglog fit shows coefficients.

    Args:
        fits: One or more fitted models, which are set side by side.
        names: A heading for each fit.
        level: The confidence level of the intervals.
        per: Steps for slopes, as in `{"age": 10}`.
        at: Values of a number that has a curve or an interaction, in place of its quartiles. On a
            curve, the first is the reference.
        labels: Your own words for columns and levels, as in `{"sex": "Sex", "sex[1]": "Male"}`.
        omit: Predictors to leave out, or lines of the foot, such as "AIC".
        pseudo_r2: "McFadden" or "Nagelkerke".

    Returns:
        The table, which shows itself as the last line of a cell. Save it with `.to_html`,
        `.to_latex` or `.to_csv`. `.frame` has the unrounded numbers.

    Example:
        >>> fit = ck.ordinal("output ~ sex + age", ck.data.heart())
        >>> report = ck.table(fit, per={"age": 10}, labels={"sex[0]": "Female", "sex[1]": "Male"})
        >>> page = report.to_html("table.html")
    """
    if not fits:
        raise CoursekitError("Give at least one fit, as in ck.table(small, large).")
    for fit in fits:
        check_fit(fit)
    normal_quantile(level)
    if names is None:
        names = [f"Model {number}" for number in range(1, len(fits) + 1)]
    names = [*map(str, names)] if pd.api.types.is_list_like(names) else [str(names)]
    if not len(names) == len(set(names)) == len(fits):
        raise CoursekitError(f"names= needs a different name for each fit, so {len(fits)} in all.")
    author = {name.lower(): name for name in PSEUDO_R2}.get(str(pseudo_r2).lower())
    if author is None:
        raise CoursekitError(f"pseudo_r2= is 'McFadden' or 'Nagelkerke', not {pseudo_r2!r}.")
    words, predictors = Labels(labels, fits), predictors_for_report(fits, per, at)
    left_out = read_omit(omit, fits, predictors, FOOT)
    columns = {
        name: fit_column(fit, own, left_out, words, level, author)
        for name, fit, own in zip(names, fits, predictors, strict=True)
    }
    return Report(columns, words, left_out, author)


def _which_tests(columns: Sequence[FitColumn]) -> str:
    tests = [test for column in columns for test in column.tests.values()]
    kinds = {test.by_likelihood for test in tests if not math.isnan(test.p_value)}
    if True not in kinds:
        return ", by Wald's test."
    if False not in kinds:
        return ", by likelihood ratio."
    is_alike = all(
        c.fit.method == "ml" and "AIC" in c.foot() and not c.fit.separated for c in columns
    )
    others = "" if is_alike else " and that test holds"
    return f": by likelihood ratio if it has several coefficients{others}, or else by Wald's test."


def _same_cases(fit: Fit, other: Fit) -> bool:
    """As far as can be told. Counts and single cases have different rows, but the same totals."""
    alike = len({bool(sample_of(f).design.formula.counts) for f in (fit, other)}) == 1
    rows = [f.weights.groupby(level=0, sort=False).sum().to_dict() for f in (fit, other)]
    totals = fit.n_obs == other.n_obs and math.isclose(fit.null_deviance, other.null_deviance)
    return totals and (rows[0] == rows[1] or not alike)


def _written(text: str, path: str | Path | None, encoding: str) -> str:
    if path is not None:
        try:
            Path(path).expanduser().write_text(text, encoding=encoding)
        except OSError as error:
            raise CoursekitError(f"Cannot write {path}: {error.strerror}.") from error
    return text


@summary.register
def _report(report: Report) -> Page:
    return Page(report._ruled(), report._notes())
