"""One fit's part of a report's table: its estimates, tests and notes, and each as text."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.analysis.comparison import lrt, why_chi_squared_fails
from coursekit.analysis.predictors import Predictor, without
from coursekit.analysis.ratios import Ratio, TermTest, interactions_of, ratios_of, term_test
from coursekit.analysis.simulation import chi_squared_fails, curves_meet
from coursekit.derivations.wald import wald_intervals, wald_table
from coursekit.display.formatting import p_value_text, percent
from coursekit.display.labels import Labels, per_step
from coursekit.display.ruled import Span
from coursekit.display.summary import cluster_notes
from coursekit.errors import CoursekitError, joined
from coursekit.maths import number_text
from coursekit.models.fit import Fit, family_of, inference_of, sample_of, solution_of

# A line of the table: its predictor or interaction, and its own words under that, if it has any.
Place = tuple[frozenset[str], str]
NAMES = ["logit", "term"]
PSEUDO_R2: dict[str, Callable[[Fit], float]] = {
    "McFadden": lambda fit: 1 - fit.deviance / fit.null_deviance,
    "Nagelkerke": lambda fit: (
        math.expm1((fit.deviance - fit.null_deviance) / fit.n_obs)
        / math.expm1(-fit.null_deviance / fit.n_obs)
    ),
}


@dataclass(frozen=True, eq=False)
class FitColumn:
    fit: Fit
    labels: Labels
    level: float
    ratios: list[Ratio]
    tests: dict[frozenset[str], TermTest]  # of each predictor, and then each interaction
    left_out: list[str]
    overall: dict[str, float]

    @property
    def measure(self) -> str:
        return "odds ratio" if family_of(self.fit).has_odds_ratios else "coefficient"

    @property
    def logits(self) -> list[str]:
        """The names of those that stand side by side, or else one blank."""
        is_multinomial = self.fit.parameters.nlevels > 1
        is_free = family_of(self.fit).ordered and any(r.logit is not None for r in self.ratios)
        return self.labels.family(self.fit).ratio_names if is_multinomial or is_free else [""]

    @property
    def has_tests(self) -> bool:
        return inference_of(self.fit).has_standard_errors

    @property
    def width(self) -> int:
        return len(self.logits) + self.has_tests

    def numbers(self) -> pd.DataFrame:
        """A row for each ratio: the estimate, its interval, and its own Wald p-value."""
        family = self.labels.family(self.fit)
        logits = [""] * len(family.categories) if family.ordered else self.logits
        names = [(logits[r.logit or 0], self.labels.ratio(r, family)) for r in self.ratios]
        estimates, errors = np.reshape([(r.estimate, r.se) for r in self.ratios], (-1, 2)).T
        with np.errstate(over="ignore", invalid="ignore"):
            wald = wald_table(estimates, errors, pd.MultiIndex.from_tuples(names, names=NAMES))
            table = wald_intervals(wald, self.level)
            table = table.apply(np.exp) if family.has_odds_ratios else table
        table = table.rename(columns={"estimate": self.measure.replace(" ", "_")})
        return table.assign(p_value=wald["p_value"].to_numpy())

    def headings(self) -> tuple[list[Span], list[Span]]:
        """The measure, and under it the logits."""
        interval = f" ({percent(self.level)} CI)" if self.has_tests else ""
        measure = Span(self.measure.capitalize() + interval, len(self.logits))
        p, blank = ([Span("p")], [Span("")]) if self.has_tests else ([], [])
        return [measure, *p], [*map(Span, self.logits), *blank]

    def cells(self) -> dict[Place, list[str]]:
        family, count = self.labels.family(self.fit), len(self.logits)
        cells: dict[Place, list[str]] = {}

        def line(name: str, words: str) -> list[str]:
            return cells.setdefault((frozenset([name]), words), [""] * self.width)

        for ratio, values in zip(self.ratios, self.numbers().to_numpy(), strict=True):
            predictor = ratio.predictor
            words = [f"where {self.labels.values(ratio.where)}"] if ratio.where else []
            if predictor.kind != "slope":
                first = self.labels.value(predictor.name, predictor.settings[0].value)
                nothing = f"{int(family.has_odds_ratios)} (reference)"
                line(predictor.name, first)[:count] = [nothing] * count
                words.insert(0, self.labels.value(predictor.name, ratio.value))
            for side in range(count) if ratio.logit is None else [ratio.logit]:
                line(predictor.name, ", ".join(words))[side] = _estimate(*values[:3])
        for group, test in self.tests.items():
            heading = cells.setdefault((group, ""), [""] * self.width)
            heading[count:] = [_p(test.p_value)] * self.has_tests
        return cells

    def steps(self) -> dict[str, str]:
        return {r.predictor.name: per_step(r) for r in self.ratios if r.predictor.kind == "slope"}

    def foot(self) -> dict[str, list[str]]:
        overall, lines = self.overall, {}
        for name, value in overall.items():
            cells = [""] * self.width
            if name in ("df", "p-value") or math.isnan(value):
                continue
            if name in ("G²", "Wald χ²"):
                cells[0] = f"{value:.2f} on {overall['df']:.0f} df"
                cells[-1] = _p(overall["p-value"])
            else:
                cells[0] = format(value, {"pseudo-R²": "z.3f", "AIC": ".1f"}.get(name, ",.10g"))
            lines[name[0].upper() + name[1:]] = cells
        return lines

    def note(self) -> str:
        fit, family = self.fit, self.labels.family(self.fit)
        title = family.title(parallel=solution_of(fit).layout.own == 1)
        outcome = "the counts" if sample_of(fit).design.formula.counts else family.outcome
        notes = [f"{title} of {outcome}.", family.direction]
        if family.ordered and self.logits[1:] and any(r.logit is None for r in self.ratios):
            notes.append("A figure that is repeated across a row is one shared estimate.")
        if self.left_out:
            names = [self.labels.name(name) for name in self.left_out]
            notes.append(f"It also adjusts for {joined(names)}.")
        if fit.method == "firth":
            notes.append("The estimates are Firth's, which have no G².")
        elif not self.has_tests:
            notes.append(
                f"The estimates are shrunk by a {fit.method} penalty of strength "
                f"{fit.strength:.3g}, so they have no intervals or p-values."
            )
        elif not sample_of(fit).design.formula.intercept:
            notes.append("With no intercept, it has no test of the whole model.")
        if chi_squared_fails(fit):
            which = "" if curves_meet(fit) else "some "
            notes.append(
                f"{why_chi_squared_fails(fit)}, so {which}intervals and tests are lacking."
            )
            if not math.isnan(self.overall["p-value"]) and "G²" in self.overall:
                notes.append("The p-value of G² is simulated.")
        numbers = self.numbers()
        is_beyond = numbers.iloc[:, 0].isin([0, np.inf]) & numbers["p_value"].notna()
        if family.has_odds_ratios and is_beyond.any():
            notes.append("An odds ratio is too far from 1 to print. Choose a step, with per=.")
        return " ".join([*notes, *cluster_notes(fit)])


def fit_column(
    fit: Fit,
    predictors: Sequence[Predictor],
    omit: Collection[str],
    labels: Labels,
    level: float,
    pseudo_r2: str,
) -> FitColumn:
    shown = without(predictors, omit)
    if len({labels.name(each.name) for each in shown}) < len(shown):
        raise CoursekitError("labels= gives two predictors one label.")
    ratios = [ratio for each in shown for ratio in ratios_of(fit, each, predictors)]
    groups = [[each] for each in shown]
    for group in interactions_of(predictors):
        terms = set.intersection(*({*each.terms} for each in group))
        if any(each in shown for each in group) and not terms & {*omit}:
            groups.append(group)
    tests = {
        frozenset(p.name for p in group): term_test(fit, group, predictors) for group in groups
    }
    left_out = [each.name for each in predictors if each not in shown]
    return FitColumn(fit, labels, level, ratios, tests, left_out, _overall(fit, pseudo_r2))


def _overall(fit: Fit, pseudo_r2: str) -> dict[str, float]:
    inference, sample = inference_of(fit), sample_of(fit)
    overall = {"cases": fit.n_obs}
    if fit.cluster is not None:
        overall["clusters"] = sample.n_clusters
    statistic = df = p = np.nan
    if fit.method == "ml" and sample.design.formula.intercept and fit.terms:
        test = lrt(fit.refit([]), fit)
        statistic, df, p = test.statistic, test.df, test.p_to_report
    name = "G²" if inference.has_likelihood_tests else "Wald χ²"
    overall |= {name: statistic, "df": df, "p-value": p}
    overall["pseudo-R²"] = PSEUDO_R2[pseudo_r2](fit)
    overall["AIC"] = fit.aic if inference.has_likelihood_tests else np.nan
    return overall


def _estimate(estimate: float, lower: float, upper: float) -> str:
    if math.isnan(lower):
        return "undetermined" if math.isnan(estimate) else _figure(estimate, 2)
    # Enough decimals to tell the ends apart, so that a slope per pound never reads 1.00 to 1.00.
    width = 1.0 if upper == lower else min(upper - lower, 1.0)
    decimals = int(np.clip(1 - math.floor(math.log10(width) + 0.5), 2, 10))
    middle, low, high = (_figure(value, decimals) for value in (estimate, lower, upper))
    return f"{middle} ({low} to {high})"


def _figure(value: float, decimals: int) -> str:
    plain = value == 0 or 0.5 * 10.0**-decimals <= abs(value) < 1e6
    return number_text(value, decimals, figures=0 if plain else 2, minus="−")


def _p(p: float) -> str:
    return "" if math.isnan(p) else p_value_text(p, decimals=3, least=0.001)
