"""Sentences that the kinds share, which read well whatever the names and labels.

A variable always goes by its column's name, as code, and a label is always in quotes. The
lecturer's words for a variable are said once, so no sentence has to bend around them.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from coursekit.display.formatting import counted
from coursekit.exercises import listed
from coursekit.exercises.kinds.common.study import Case, Column, Study


def tidy(words: str) -> str:
    """On one line, since text of several lines would be shown as a printout."""
    return " ".join(words.split())


def code(name: str) -> str:
    return "`" + tidy(name).replace("`", "'") + "`"


def quoted(label: str) -> str:
    return "“" + tidy(label).replace("`", "'") + "”"


def series(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def labels(names: Iterable[str]) -> str:
    return series(map(quoted, names))


def figure(value: float) -> str:
    """A number in full, with no exponent and no needless zeros."""
    return np.format_float_positional(value + 0.0, 10, fractional=False, trim="-").replace("-", "−")


def factor(text: str) -> str:
    """A number that follows a sign such as ×."""
    return f"({text})" if text.startswith("−") else text


def added(terms: Sequence[str]) -> str:
    """Terms that each carry their own sign, as a sum."""
    later = (f" − {term[1:]}" if term.startswith("−") else f" + {term}" for term in terms[1:])
    return terms[0] + "".join(later)


def glossary(study: Study, names: Iterable[str]) -> str:
    """What these variables are, after a space, as far as the lecturer has said."""
    known = [name for name in names if name in study.words]
    said = [f"{code(name)} is {tidy(study.words[name]).removesuffix('.')}" for name in known]
    return f" Here {'; '.join(said)}." if said else ""


def model(study: Study) -> str:
    """The paragraph that introduces the model."""
    outcome = code(study.outcome)
    predictors = series(map(code, study.predictors))
    first, *others = study.categories
    if study.model == "binary":
        opening = (
            f"A logistic regression predicts from {predictors} whether {outcome} is "
            f"{quoted(others[0])} (the event) or {quoted(first)}."
        )
    elif study.model == "multinomial":
        opening = (
            f"A multinomial logistic regression predicts {outcome} from {predictors}. The "
            f"categories are {labels(study.categories)}, and the baseline is {quoted(first)}."
        )
    else:
        opening = (
            f"A proportional-odds model, logit P(Y ≤ j) = αⱼ − xβ, predicts Y = {outcome} from "
            f"{predictors}. The categories, lowest first, are {labels(study.categories)}."
        )
    return opening + glossary(study, [study.outcome, *study.predictors])


def references(levels: Mapping[str, Sequence[str]]) -> str:
    """Which level each factor's dummies are set against, after a space."""
    each = [f"{quoted(known[0])} for {code(name)}" for name, known in levels.items()]
    return f" The reference level is {series(each)}." if each else ""


def whose(levels: Mapping[str, str]) -> str:
    """Such as "whose `region` is “north” and whose `sex` is “f”"."""
    return series(f"whose {code(name)} is {quoted(level)}" for name, level in levels.items())


def case(study: Study, one: Case) -> str:
    """The sentence that gives a case's values."""
    values = {name: figure(value) for name, value in one.numbers.items()}
    values |= {name: quoted(level) for name, level in one.levels.items()}
    own = [f"{code(name)} is {values.pop(name)}" for name in study.predictors]
    worked = [f"{code(name)} as {value}" for name, value in values.items()]
    return f"For one {study.case}, {series(own)}." + (f" Take {series(worked)}." if worked else "")


def terms(study: Study) -> str:
    """The sentence from which a student can count the model's columns."""
    numeric = [code(term.name) for term in study.terms if term.form == "number"]
    facts = [f"{series(numeric)} {'are' if numeric[1:] else 'is'} numeric"] if numeric else []
    for term in study.terms:
        if term.form == "factor":
            facts.append(f"{code(term.name)} is a factor with {term.width + 1} levels")
        elif term.form == "other":
            facts.append(f"the term {code(term.name)} takes {counted(term.width, 'column')}")
    return f"In the model, {'; '.join(facts)}."


def given_slope(study: Study, k: int) -> str:
    """The sentence before a table of one slope, which is in logit k."""
    where = f", in {logit(study, k)}" if study.model == "multinomial" else ""
    return f"Suppose that one sample gives this slope{where}."


def decided(p: float, hypothesis: str) -> str:
    """The last step in the working of a test."""
    if p < 0.05:
        return f"That is below 0.05, so reject {hypothesis}."
    return f"That is above 0.05, so keep {hypothesis}, which is not to say that it is true."


def logit(study: Study, k: int) -> str:
    """The name of logit k, counted from 0."""
    if study.is_ordinal:
        return f"logit P(Y ≤ {quoted(study.categories[k])})"
    return f"the logit of {quoted(study.categories[k + 1])} against {quoted(study.categories[0])}"


def odds(study: Study, k: int) -> str:
    """The odds that exp of a slope multiplies, in logit k."""
    if study.is_ordinal:
        return f"the odds that {code(study.outcome)} is above {quoted(study.categories[k])}"
    event, baseline = quoted(study.categories[k + 1]), quoted(study.categories[0])
    return f"the odds that {code(study.outcome)} is {event} rather than {baseline}"


def comparison(study: Study, column: Column, step: float) -> tuple[str, str]:
    """The two groups that an odds ratio compares: its top, and then its bottom."""
    if column.numeric:
        higher = f"{study.cases} whose {code(column.numeric)} is higher by {figure(step)}"
        return higher, "those at the lower value"
    reference = {name: study.levels[name][0] for name in column.levels}
    return f"{study.cases} {whose(column.levels)}", f"those {whose(reference)}"


def compare(study: Study, column: Column, step: float) -> str:
    """The sentence that sets up an odds ratio."""
    if column.numeric:
        gap = f"{figure(step)} in {code(column.numeric)}"
        groups = f"two groups of {study.cases} that differ by {gap}, the higher against the lower"
    else:
        groups = " with ".join(comparison(study, column, step))
    return f"Compare {groups}{all_else(study, column)}."


def all_else(study: Study, column: Column) -> str:
    """What an odds ratio holds fixed, after a comma."""
    fixed = [f"{code(name)} at {quoted(study.levels[name][0])}" for name in column.among]
    if len(study.predictors) > 1 + len(fixed):
        fixed.append("the other predictors held fixed")
    return f", with {series(fixed)}" if fixed else ""


def slope(value: float, column: Column) -> str:
    return listed(value, column.places)
