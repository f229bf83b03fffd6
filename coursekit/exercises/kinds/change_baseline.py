"""The same fit, measured from another category."""

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.exercises import Choice, Draw, Mistake, Number, Problem, listed
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.kinds.common.wording import code, quoted
from coursekit.exercises.mistakes.logits import (
    BASELINE_MATTERS,
    BASELINE_UNCHANGED,
    LOGITS_ADDED,
    PAIR_REVERSED,
)


@kind("Change the baseline", models=["binary", "multinomial"])
def change_baseline(study: Study, draw: Draw) -> Problem:
    samples.require_small_table(study)
    fit = samples.estimates(study, draw)
    names = list(map(quoted, study.categories))
    new, *others = draw.sample(range(1, len(names)), min(2, len(names) - 1))
    top = others[0] if others else 0
    j = draw.integer(0, len(study.columns) - 1)
    column = study.columns[j]
    intercepts, slopes = np.r_[0, fit.intercepts], np.r_[0, fit.slopes[:, j]]

    # Each part's name, what it is, its category, all the categories' values, and its decimals.
    slope_of = f"slope of {code(column.name)}"
    asked = [("intercept", "intercept", top, intercepts, 3)]
    asked.append(("slope", slope_of, top, slopes, column.places))
    if top:
        asked.append(("old_baseline", slope_of, 0, slopes, column.places))
    parts, working = [], []
    for name, what, k, values, places in asked:
        subject = f"The {what} in the logit of {names[k]} against {names[new]}"
        right = values[k] - values[new]
        slips = _slips(values, k, new)
        parts.append(Number(name, f"{subject}.", right, places=places, mistakes=slips))
        own, taken = listed(values[k], places) if k else "0", listed(values[new], places)
        working.append(f"{subject} is {own} − {wording.factor(taken)} = {listed(right, places)}.")

    unchanged = Choice(
        "unchanged",
        "What does the change do to the fitted probabilities, and to the deviance?",
        "It changes neither of them.",
        wrong={
            "It changes both of them.": BASELINE_MATTERS,
            "It changes only the probabilities.": BASELINE_MATTERS,
            "It changes only the deviance.": BASELINE_MATTERS,
        },
    )
    return Problem(
        given=fit.given | {"baseline": study.categories[new], "term": column.name},
        shown=[*fit.shown(), f"Now make {names[new]} the baseline, in place of {names[0]}."],
        parts=[*parts, unchanged],
        hints=[
            "log(πa / πb) = log(πa / π₁) − log(πb / π₁), where π₁ is the old baseline's.",
            "So subtract the new baseline's coefficient from the category's own. The old "
            "baseline's coefficients are all 0.",
        ],
        working=[
            *working,
            "It is the same model, written another way: no probability changes, nor the deviance.",
        ],
    )


def _slips(values: Array, k: int, new: int) -> dict[Mistake, object]:
    slips: dict[Mistake, object] = {PAIR_REVERSED: values[new] - values[k]}
    if k:
        slips |= {BASELINE_UNCHANGED: values[k], LOGITS_ADDED: values[k] + values[new]}
    return slips
