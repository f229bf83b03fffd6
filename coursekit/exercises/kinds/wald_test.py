"""Wald's test of one slope."""

import pandas as pd
from scipy.special import ndtr

from coursekit.exercises import Choice, Draw, Problem, listed
from coursekit.exercises.kinds.calculations import inference
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.mistakes.likelihood import P_OF_THE_NULL, WRONG_TAIL


@kind("A Wald test", needs="distributions")
def wald_test(study: Study, draw: Draw) -> Problem:
    fit = samples.estimates(study, draw)
    k = draw.integer(0, study.logits - 1)
    j = draw.integer(0, len(study.columns) - 1)
    column, slope = study.columns[j], float(fit.slopes[k, j])

    # The standard error is that of a sample of whatever size makes either decision as likely.
    size = draw.number(*draw.choice([(2.03, 2.45), (0.75, 1.88)]))
    se = round(abs(slope) / size + 1e-13, column.places)
    draw.require(se * 10**column.places >= 20)
    z = slope / se
    draw.require(abs(abs(z) - 1.96) > 0.05)
    p = 2 * ndtr(-abs(z))

    printed = [wording.slope(value, column) for value in (slope, se)]
    return Problem(
        given={"term": column.name, "slope": slope, "se": se},
        shown=[
            wording.model(study),
            f"{wording.given_slope(study, k)} Test the null hypothesis that the true slope is 0.",
            pd.DataFrame([printed], [column.name], ["estimate", "standard error"]),
        ],
        parts=[
            inference.wald_z("z", "Wald's z, with its sign.", slope, se, places=2),
            inference.normal_p_value("p_value", "Its two-sided p-value.", "z", table="normal"),
            inference.decision(
                "decision",
                'At the 5% significance level, do you "reject" the null hypothesis, or "keep" it?',
                "p_value",
                null=["the slope is 0", "no effect"],
            ),
            Choice(
                "meaning",
                "The p-value is the probability of what?",
                "Of a z at least this far from 0, if the true slope is 0",
                wrong={
                    "Of a true slope of 0, given a z that is this far from 0": P_OF_THE_NULL,
                    "Of a z closer to 0 than this one, if the true slope is 0": WRONG_TAIL.saying(
                        "That is 1 − p. The evidence against the null hypothesis is in the tails."
                    ),
                    "Of a z at least this far from 0, if the estimate is right": "A p-value "
                    "assumes the null hypothesis, and not the estimate.",
                },
            ),
        ],
        hints=[
            "z counts how many standard errors the estimate lies from 0.",
            "If the true slope is 0, z is about standard normal. Find the area beyond |z|, and "
            "count both tails.",
        ],
        working=[
            f"z = {printed[0]} / {printed[1]} = {listed(z, 2)}.",
            f"The normal tail beyond |z| is {listed(p / 2, 4)}, and twice that is p = {listed(p)}.",
            wording.decided(p, "the null hypothesis"),
            "p is the chance of a z at least this far from 0, if the true slope is 0.",
        ],
    )
