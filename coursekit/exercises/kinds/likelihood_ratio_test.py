"""The likelihood-ratio test of a term or two."""

import pandas as pd

from coursekit.display.formatting import counted
from coursekit.exercises import Draw, Problem, listed
from coursekit.exercises.kinds.calculations import inference
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.mistakes.likelihood import upper_tail


@kind("A likelihood-ratio test", needs="distributions")
def likelihood_ratio_test(study: Study, draw: Draw) -> Problem:
    pair = samples.nested(study, draw)
    gain = samples.statistic(draw, pair.df)
    if draw.choice(["deviance", "log-likelihood"]) == "deviance":
        heading, figures = "deviance", [round(pair.deviance + gain, 2), pair.deviance]
        reduced, full = figures
        sum_for_g2 = f"{listed(reduced, 2)} − {listed(full, 2)}"
    else:
        heading = "log-likelihood"
        figures = [round(-(pair.deviance + gain) / 2, 3), round(-pair.deviance / 2, 3)]
        reduced, full = -2 * figures[0], -2 * figures[1]
        sum_for_g2 = f"2 × ({listed(figures[1])} − ({listed(figures[0])}))"
    printed = [listed(value, 2 if heading == "deviance" else 3) for value in figures]

    widths = [term.width for term in pair.dropped]
    dropped = wording.series(wording.code(term.name) for term in pair.dropped)
    slopes = f"a slope in each of the {study.logits} logits" if study.logits > 1 else "one slope"
    p = upper_tail(gain, pair.df)
    return Problem(
        given={"figures": figures, "dropped": [term.name for term in pair.dropped]},
        shown=[
            f"{wording.model(study)} {wording.terms(study)}",
            f"A smaller model leaves out {dropped}. Suppose that both are fitted to the same "
            f"sample of {study.cases}, with these results.",
            pd.DataFrame({heading: printed}, ["smaller model", "larger model"]),
        ],
        parts=[
            inference.likelihood_ratio(
                "statistic", "The likelihood-ratio statistic, G².", reduced, full, places=2
            ),
            inference.dropped_parameters(
                "df", "Its degrees of freedom.", widths, study.logits, study.parameters(study.terms)
            ),
            inference.chi_squared_p_value(
                "p_value",
                "Its p-value, from the χ² distribution.",
                "statistic",
                "df",
                digits=2,
                table="chi2",
            ),
            inference.decision(
                "decision",
                'At the 5% significance level, do you "reject" the smaller model, or "keep" it?',
                "p_value",
                null=["the smaller model"],
            ),
        ],
        hints=[
            "A deviance is −2 times a log-likelihood, and G² is the difference of the deviances.",
            "The degrees of freedom count the slopes that the smaller model sets to 0. A factor "
            "has a column for every level but one.",
            "p is the area under χ² to the right of G².",
        ],
        working=[
            f"G² = {sum_for_g2} = {listed(gain, 2)}.",
            f"The smaller model loses {counted(sum(widths), 'column')}. A column has "
            f"{slopes}, so df = {pair.df}.",
            f"The area to the right of {listed(gain, 2)} is p = {p:#.2g}.",
            wording.decided(p, "the smaller model"),
        ],
    )
