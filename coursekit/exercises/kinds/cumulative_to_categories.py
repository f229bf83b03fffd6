"""From cumulative probabilities to those of single categories, and of the upper tail."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from coursekit.exercises import Draw, Mistake, Number, Problem, listed
from coursekit.exercises.kinds.calculations import probabilities
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.kinds.common.wording import quoted
from coursekit.exercises.mistakes.cumulative import (
    BOUNDARY_OFF_BY_ONE,
    CATEGORY_FOR_CUMULATIVE,
    LOWER_TAIL,
    UPPER_TAIL,
)
from coursekit.exercises.mistakes.logits import LOG_BASE_TEN, LOG_FOR_LOGIT, LOG_NOT_TAKEN


@kind("From cumulative to category probabilities", models=["ordinal"])
def cumulative_to_categories(study: Study, draw: Draw) -> Problem:
    samples.require_few_categories(study)
    fit = samples.estimates(study, draw)
    places = samples.probability_places(study)
    names = study.categories
    exact = expit(fit.intercepts - fit.x_beta(draw.choice(study.invented).row))
    gamma = np.array([round(float(value), places) for value in exact])
    shares = np.diff(gamma, prepend=0, append=1)
    draw.require(shares.min() > 0 and shares.max() < 0.95)
    least = draw.integer(1, len(names) - 2)
    cut = draw.integer(0, len(names) - 2)
    below, at_most = gamma[least - 1], gamma[cut]

    label = quoted(names[least])
    tail_slips: dict[Mistake, object] = {
        BOUNDARY_OFF_BY_ONE.saying(f"That leaves out {label} itself."): 1 - gamma[least],
        LOWER_TAIL: gamma[least],
        LOWER_TAIL.saying("That is the opposite event. Subtract it from 1."): below,
        CATEGORY_FOR_CUMULATIVE.saying(f"That is {label} alone. Add those above it."): shares[
            least
        ],
    }
    printed = [listed(value, places) for value in gamma]
    ends = ["0", *printed, "1"]
    return Problem(
        given={"gamma": gamma, "least": names[least], "cut": names[cut]},
        shown=[
            wording.model(study),
            f"Suppose that it gives one {study.case} these cumulative probabilities.",
            pd.DataFrame({"P(Y ≤ j)": printed}, pd.Index(names[:-1], name="j")),
        ],
        parts=[
            probabilities.category_probabilities(
                "probabilities",
                f"The probabilities of all {len(names)} categories, lowest first.",
                gamma,
                marks=2,
                places=places,
                labels=names,
            ),
            Number(
                "at_least",
                f"The probability of {label} or higher.",
                1 - below,
                places=places,
                between=(0, 1),
                mistakes=tail_slips,
            ),
            Number(
                "logit",
                f"The value of {wording.logit(study, cut)}.",
                logit(at_most),
                mistakes={
                    UPPER_TAIL: -logit(at_most),
                    LOG_BASE_TEN: logit(at_most) / np.log(10),
                    LOG_FOR_LOGIT: np.log(at_most),
                    LOG_NOT_TAKEN: at_most / (1 - at_most),
                },
            ),
        ],
        hints=[
            "P(Y ≤ j) holds category j and all those below it. What does it add to the one before?",
            "“Or higher” is the opposite of being at or below the category just under it.",
            "The logit of a probability γ is log(γ / (1 − γ)).",
        ],
        working=[
            *(
                f"P(Y = {quoted(name)}) = {ends[j + 1]} − {ends[j]} = {listed(shares[j], places)}."
                for j, name in enumerate(names)
            ),
            f"P(Y ≥ {label}) = 1 − {printed[least - 1]} = {listed(1 - below, places)}.",
            f"The logit is log({printed[cut]} / {listed(1 - at_most, places)}) = "
            f"{listed(logit(at_most))}.",
        ],
    )
