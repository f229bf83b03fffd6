"""A user's own words for the columns and levels in a table or a figure."""

from collections.abc import Iterable, Mapping, Sequence

from coursekit.analysis.predictors import predictors_for_report
from coursekit.analysis.ratios import Ratio
from coursekit.errors import CoursekitError, suggestion
from coursekit.models.design.expressions import spell
from coursekit.models.design.functions import factor_column
from coursekit.models.design.levels import Label
from coursekit.models.families.family import Family
from coursekit.models.fit import Fit, family_of, sample_of


class Labels:
    """From `{"sex": "Sex", "sex[1]": "Male"}`. Whatever it lacks keeps its own name."""

    def __init__(self, given: Mapping[str, str] | None, fits: Sequence[Fit]) -> None:
        if not isinstance(given, Mapping | None):
            raise CoursekitError('labels= takes a dictionary, as in {"ca": "Vessels"}.')
        self._given = {name: str(label) for name, label in (given or {}).items()}
        if self._given:
            self._check(fits)

    def _check(self, fits: Sequence[Fit]) -> None:
        # Any column will do, so that one dictionary can serve all of a report's tables.
        columns = {str(column) for fit in fits for column in sample_of(fit).data.columns}
        levels = [pair for fit in fits for pair in _levels_in(fit).items()]
        known = [name for fit in fits for name in _names_in(fit)]
        known += [f"{name}[{_plain(value)}]" for name, values in levels for value in values]
        in_models = {name.partition("[")[0] for name in known}
        for name in map(str, self._given):
            if name not in known and name.partition("[")[0] not in columns - in_models:
                raise CoursekitError(
                    f"labels= names {name!r}, which no fit has. {suggestion(name, known)}"
                )
        for name, values in levels:
            shown = {self.value(name, value) for value in values}
            if len(shown) < len(set(map(_plain, values))):
                raise CoursekitError(f"labels= gives two levels of {name!r} one label.")

    def name(self, name: str) -> str:
        return self._given.get(name, name)

    def value(self, name: str, value: object) -> str:
        return self._given.get(f"{name}[{_plain(value)}]", _plain(value))

    def values(self, pairs: Iterable[tuple[str, object]]) -> str:
        return ", ".join(f"{self.name(name)} = {self.value(name, value)}" for name, value in pairs)

    def family(self, fit: Fit) -> Family:
        """The fit's family, to describe it in these words."""
        categories = [self.value(fit.outcome, category) for category in fit.categories]
        return family_of(fit).relabelled(self.name(fit.outcome), categories)

    def ratio(self, ratio: Ratio, family: Family, level: str = "{}[{}]") -> str:
        """A whole name for an odds ratio, such as `age (per 10)`. `level` joins name and level."""
        predictor = ratio.predictor
        name = self._given.get(predictor.name, predictor.spelling)
        value = self.value(predictor.name, ratio.value)
        if predictor.kind == "curve":
            value += f" against {self.value(predictor.name, predictor.settings[0].value)}"
        name = name + per_step(ratio) if predictor.kind == "slope" else level.format(name, value)
        if ratio.where:
            name += f" where {self.values(ratio.where)}"
        if family.ordered and ratio.logit is not None:
            name += " at {}|{}".format(*family.categories[ratio.logit :])
        return name


def per_step(ratio: Ratio) -> str:
    return "" if ratio.value == 1 else f" (per {ratio.value:.10g})"


def _plain(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _names_in(fit: Fit) -> list[str]:
    (predictors,) = predictors_for_report([fit], None, None)
    return [fit.outcome, *sample_of(fit).design.predictors, *(each.name for each in predictors)]


def _levels_in(fit: Fit) -> dict[str, list[Label]]:
    sample = sample_of(fit)
    design = sample.design
    levels = {fit.outcome: fit.categories, **design.levels}
    for name in design.predictors:
        if name not in levels and sample.data[name].nunique() <= 12:
            levels[name] = sample.data[name].unique().tolist()
    for variable, factor in design.factors.items():
        levels[spell(factor_column(variable) or variable, str)] = factor.labels
    return levels
