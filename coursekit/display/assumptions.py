"""The summaries of Brant's test and of empirical logits."""

import math

from coursekit.analysis.brant import Brant
from coursekit.analysis.empirical import EmpiricalLogits
from coursekit.display.formatting import grid, p_value_text
from coursekit.errors import listing
from coursekit.maths import number_text
from coursekit.models.design.expressions import columns_in
from coursekit.models.fit import family_of, sample_of
from coursekit.page import Heading, Page, Table, summary

INSTEAD = (
    "Use the likelihood-ratio test, ck.lrt(fit, fit.refit(nonparallel=True)), or free one term "
    "at a time."
)


@summary.register
def _brant(test: Brant) -> Page:
    tests = [("all terms", test.statistic, test.df, test.p_value), *test.table.itertuples()]
    formula, unsafe = sample_of(test.fit).design.formula, set()
    for name, term in zip(formula.term_names, formula.terms, strict=True):
        if any(column in columns_in(*term) for column, _ in test.rare):
            unsafe |= {name, "all terms"}
    rows = [
        [str(term), number_text(value), str(df), "none" if term in unsafe else p_value_text(p)]
        for term, value, df, p in tests
    ]
    notes = []
    finite = test.slope_se.notna().all(axis="columns")
    if test.separated:
        notes.append(
            f"The binary fit is separated at {listing(test.separated)}, which leaves "
            f"{listing(finite.index[~finite])} without a finite slope there. No Wald test can use "
            f"such a slope. {INSTEAD}"
        )
    elif any(math.isnan(value) for _, value, _, _ in tests):
        notes.append(
            "The binary fits cross so far that their joint covariance is not positive definite, "
            f"so some tests do not exist. {INSTEAD}"
        )
    if test.rare:
        rare = ", ".join(f"{name} = {level}" for name, level in test.rare)
        notes.append(
            f"There are fewer than two cases for each category at {rare}. With so few, a p-value "
            "from χ² for that factor, or for all terms, can be far too small. Merge the level with "
            "another, and test again."
        )
    untested = [term for term in test.fit.terms if term not in test.table.index]
    if untested:
        notes.append(
            f"There is no separate test of {listing(untested)}. Beside an interaction or a power, "
            "it would depend on where 0 is, or on which level comes first."
        )
    return Page(
        Heading(f"Brant's test of proportional odds: {test.fit.formula}"),
        Table(["term", "χ²", "df", "p-value"], rows),
        "The null hypothesis is that each slope is the same at every cutpoint. A small p is "
        "evidence against it; .slopes shows whether the differences are large enough to matter.",
        *notes,
    )


@summary.register
def _empirical(result: EmpiricalLogits) -> Page:
    logits, cases = result.logits, result.counts.sum(axis="columns").to_numpy()
    family = family_of(result.fit)

    def text(i: int, j: int) -> str:
        return number_text(logits.to_numpy()[i, j - 1]) if j else f"{round(cases[i], 4):,.12g}"

    notes = []
    if result.numeric and result.fit.data[result.predictor].nunique() > len(logits):
        notes.append(f"Each group is labelled by its mean {result.predictor}.")
    if result.correction:
        notes.append(f"{result.correction:g} was added to both counts of each odds.")
    return Page(
        Heading(f"Empirical {family.link.name}s of {result.fit.outcome} by {result.predictor}"),
        grid(logits, ["cases", *family.logit_names.values()], text),
        " ".join([*notes, "They are not adjusted for any other predictor."]),
    )
