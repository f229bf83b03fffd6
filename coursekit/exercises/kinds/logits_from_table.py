"""Logits, and an odds ratio, from a table of counts."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.derivations.arrays import Array
from coursekit.exercises import Draw, Number, Problem, listed
from coursekit.exercises.kinds.calculations import probabilities
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import Unsuitable, kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.kinds.common.wording import code, labels, quoted
from coursekit.exercises.mistakes.logits import NOT_EXPONENTIATED, ODDS_UPSIDE_DOWN, RISK_RATIO


@kind("Logits from a table")
def logits_from_table(study: Study, draw: Draw) -> Problem:
    samples.require_few_categories(study)
    usable = [name for name, groups in study.groups.items() if len(groups) > 1]
    if not usable:
        raise Unsuitable("no predictor makes two groups of five or more rows")
    predictor = draw.choice(usable)
    places = sorted(draw.sample(range(len(study.groups[predictor])), 2))
    groups = [study.groups[predictor][place] for place in places]

    # A rare category needs a larger sample, to have a count in every cell.
    shares = np.array([np.add(g.counts, 0.5) / np.add(g.counts, 0.5).sum() for g in groups])
    scale = min(10, math.ceil(0.05 / shares.mean(axis=0).min()))
    sizes = [[scale * draw.integer(60, 160)] for _ in groups]
    counts = samples.counts(draw, shares * sizes, least=2)
    k = draw.integer(0, len(study.categories) - 2)

    if study.is_ordinal:
        tops = counts.cumsum(axis=1)[:, :-1]
        bottoms = counts.sum(axis=1, keepdims=True) - tops
        names, calculation = study.categories[:-1], probabilities.empirical_cumulative_logits
        asked = f"logit P(Y ≤ j) for j = {labels(names)}"
        odds = f"the odds that {code(study.outcome)} is {quoted(names[k])} or lower"
        lead = f"Y is {code(study.outcome)}, whose categories run from lowest to highest."
        hint = (
            "Cut a row after category j. The odds are all the counts up to the cut, over the rest."
        )
    else:
        tops, bottoms = counts[:, 1:], np.broadcast_to(counts[:, :1], counts[:, 1:].shape)
        names, calculation = study.categories[1:], probabilities.baseline_logits
        each = (
            "the logits of {}, each against {}" if len(names) > 1 else "the logit of {} against {}"
        )
        asked = each.format(labels(names), quoted(study.categories[0]))
        odds = wording.odds(study, k)
        lead = f"The columns are the categories of {code(study.outcome)}."
        hint = (
            "The odds of one category against another are its count over the other's, in one row."
        )
    logits = np.log(tops / bottoms)
    ratio = math.exp(logits[1, k] - logits[0, k])
    draw.require(0.005 < ratio < 200)
    decimals = 2 - math.floor(math.log10(ratio))  # for three significant figures
    chances = tops[:, k] / counts.sum(axis=1)

    def difference(first: Array, second: Array) -> float:
        return float(np.ravel(second - first)[k])

    values = [quoted(group.value) if group.is_level else group.value for group in groups]
    rows = [f"where {code(predictor)} is {value}" for value in values]
    index = pd.Index([group.value for group in groups], name=predictor)
    in_order = {"labels": names} if len(names) > 1 else {}
    return Problem(
        given={"counts": counts, "category": names[k]},
        shown=[
            f"Suppose that a sample of {study.cases} gives these counts. {lead}"
            + wording.glossary(study, [study.outcome, predictor]),
            pd.DataFrame(counts, index, study.categories),
        ],
        parts=[
            calculation("first", f"In the first row, {rows[0]}: {asked}.", counts[0], **in_order),
            calculation("second", f"The same in the second row, {rows[1]}.", counts[1], **in_order),
            Number(
                "odds_ratio",
                f"The odds ratio, second row against first, that compares {odds}.",
                lambda first, second: np.exp(difference(first, second)),
                digits=3,
                between=(0, np.inf),
                mistakes={
                    ODDS_UPSIDE_DOWN.saying("Put the second row's odds on top."): 1 / ratio,
                    NOT_EXPONENTIATED: difference,
                    RISK_RATIO: chances[1] / chances[0],
                },
            ),
        ],
        hints=[
            hint,
            "A logit is the natural log of an odds.",
            "An odds ratio is one odds over another, which is exp of the gap between their logits.",
        ],
        working=[
            *(
                f"In the {row} row: {_logs(tops[i], bottoms[i])}."
                for i, row in enumerate(["first", "second"])
            ),
            f"The odds ratio is ({tops[1, k]} / {bottoms[1, k]}) / ({tops[0, k]} / "
            f"{bottoms[0, k]}) = {listed(ratio, decimals)}.",
        ],
    )


def _logs(tops: NDArray[np.int64], bottoms: NDArray[np.int64]) -> str:
    pairs = zip(tops, bottoms, strict=True)
    return wording.series(f"log({a} / {b}) = {listed(math.log(a / b))}" for a, b in pairs)
