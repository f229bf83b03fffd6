"""Two models, compared by AIC and by BIC."""

import math

import numpy as np
import pandas as pd

from coursekit.display.formatting import counted
from coursekit.exercises import Draw, Label, Problem, listed
from coursekit.exercises.kinds.calculations import inference
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.mistakes.models import WRONG_END

HIGHER_CRITERION = WRONG_END.saying("Each criterion prefers the model for which it is lower.")
MODELS = ["smaller", "larger"]
COUNTS = ("m_smaller", "m_larger")


@kind("AIC and BIC")
def aic_and_bic(study: Study, draw: Draw) -> Problem:
    pair = samples.nested(study, draw)
    log_n = math.log(pair.n)
    # What each extra parameter gains: too little for either criterion, enough for AIC, or for both.
    little, middling, much = (0.3, 1.5), (2.6, log_n - 0.6), (log_n + 0.6, log_n + 4)
    gain = pair.df * draw.number(*draw.choice([little, little, middling, much, much]))
    deviances = np.array([round(pair.deviance + gain + 1e-9, 1), pair.deviance])
    m = np.array([study.parameters(pair.kept), study.parameters(study.terms)])
    aic, bic = deviances + 2 * m, deviances + log_n * m

    widths = [term.width for term in study.terms]
    dropped = wording.series(wording.code(term.name) for term in pair.dropped)
    cuts = len(study.categories) - 1
    if study.is_ordinal:
        counting = f"{cuts} cutpoints and {counted(sum(widths), 'slope')}"
    else:
        counting = f"an intercept and {counted(sum(widths), 'slope')}"
        counting += f" in each of {cuts} logits" if cuts > 1 else ""
    options = {"places": 1, "labels": MODELS}
    return Problem(
        given={"deviances": deviances, "n": pair.n, "dropped": [t.name for t in pair.dropped]},
        shown=[
            f"{wording.model(study)} {wording.terms(study)}",
            f"A smaller model leaves out {dropped}. Suppose that both are fitted to the same "
            f"{pair.n} {study.cases}, with these results.",
            pd.DataFrame({"deviance": [listed(d, 1) for d in deviances]}, MODELS),
        ],
        parts=[
            inference.parameters(
                "m_smaller",
                "The number of parameters in the smaller model.",
                [term.width for term in pair.kept],
                cuts + 1,
                study.is_ordinal,
            ),
            inference.parameters(
                "m_larger", "The number in the larger one.", widths, cuts + 1, study.is_ordinal
            ),
            inference.aic(
                "aic", "Their AICs, the smaller model's first.", deviances, COUNTS, **options
            ),
            inference.bic(
                "bic", "Their BICs, in the same order.", deviances, COUNTS, pair.n, **options
            ),
            Label(
                "by_aic",
                'Which model does AIC prefer: "smaller" or "larger"?',
                lambda aic: MODELS[aic.argmin()],
                among=MODELS,
                mistakes={HIGHER_CRITERION: lambda aic: MODELS[aic.argmax()]},
            ),
            Label(
                "by_bic",
                "And which does BIC prefer?",
                lambda bic: MODELS[bic.argmin()],
                among=MODELS,
                mistakes={HIGHER_CRITERION: lambda bic: MODELS[bic.argmax()]},
            ),
        ],
        hints=[
            f"Count the {'cutpoints' if study.is_ordinal else 'intercepts'} as well as the slopes. "
            "A factor has a column for every level but one.",
            "With deviance D and m parameters, AIC = D + 2m and BIC = D + m log n.",
            "Each criterion prefers the model for which it is lower.",
        ],
        working=[
            f"The larger model has {counting}: {m[1]} parameters. The smaller has {pair.df} fewer, "
            f"which leaves {m[0]}.",
            *(
                f"For the {name} model, AIC = {listed(deviances[i], 1)} + 2 × {m[i]} = "
                f"{listed(aic[i], 1)}, and BIC = {listed(deviances[i], 1)} + {m[i]} × "
                f"log({pair.n}) = {listed(bic[i], 1)}."
                for i, name in enumerate(MODELS)
            ),
            f"The lower value wins, so AIC prefers the {MODELS[aic.argmin()]} model, and BIC the "
            f"{MODELS[bic.argmin()]}.",
        ],
    )
