"""The model, fitted in code to the student's own rows of the real table."""

import numpy as np

from coursekit.errors import CoursekitError
from coursekit.exercises import Draw, Mistake, Number, Problem, listed
from coursekit.exercises.kinds.common import wording
from coursekit.exercises.kinds.common.data_file import DataFile, data_file, literal
from coursekit.exercises.kinds.common.design import as_text
from coursekit.exercises.kinds.common.kind import Kind, Unsuitable
from coursekit.exercises.kinds.common.samples import require_estimates
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.kinds.common.summarise import MOST_ROWS
from coursekit.exercises.kinds.common.wording import code, quoted
from coursekit.exercises.mistakes.cumulative import OTHER_CONVENTION
from coursekit.exercises.mistakes.likelihood import AIC_FOR_DEVIANCE, FACTOR_TWO_LOST
from coursekit.exercises.mistakes.logits import ALL_ROWS
from coursekit.exercises.saved.draw import Redraw

FEWEST_ROWS = 40  # Fewer cannot be thinned in a hundred ways.
WHOLE_TABLE = ALL_ROWS.saying("That comes from the whole table. Fit the model to `mine`.")
AIC_REPORTED = AIC_FOR_DEVIANCE.saying("That is the AIC, which adds 2 for each parameter.")
HALF_THE_DEVIANCE = FACTOR_TWO_LOST.saying("That is −ℓ. The deviance is −2ℓ.")
MINUS_BETA = OTHER_CONVENTION.saying("That is −β. The minus sign belongs to the model, αⱼ − xβ.")
CHOICES = {"binary": "event", "multinomial": "baseline", "ordinal": "order"}


def _pose(study: Study, draw: Draw) -> Problem:
    file = _file(study)
    first, every = draw.integer(0, len(file.data) // 2), draw.integer(3, 12)
    place = draw.integer(0, len(file.slopes) - 1)
    k = 1 if study.model == "binary" else draw.integer(0, len(study.categories) - 1)
    draw.require(0.01 < file.probabilities[first, k] < 0.99)
    fit = file.without(first, every)
    if fit is None:
        raise Redraw
    slope, chance = fit.slopes[place], fit.probabilities[k]
    column = file.columns[place % len(file.columns)]

    term, where = file.slopes.index[place], ""
    lookup = f"fit.coef[{literal(term)}]"
    if study.model == "multinomial":
        category, term = term
        where = f", in the logit of {quoted(as_text(category))} against the baseline"
        lookup = f"fit.coef.loc[{literal(category)}, {literal(term)}]"
    slope_slips: dict[Mistake, object] = {WHOLE_TABLE: file.slopes.iloc[place]}
    if study.is_ordinal:
        slope_slips[MINUS_BETA] = -slope
    row = f"data.loc[[{first}]]"
    event = f"{code(study.outcome)} is {quoted(study.categories[k])}"
    return Problem(
        given={"file": file.name, "first": first, "every": every, "term": place, "category": k},
        shown=[
            wording.model(study) + wording.references(file.levels),
            f"The class shares a table of {len(file.data):,} {study.cases}. This code makes your "
            "own rows of it, and gives the model's formula.",
            file.reading(first, every),
            "Fit the model to `mine`, by maximum likelihood.",
        ],
        parts=[
            Number(
                "deviance",
                "Its deviance, which is −2 times the log-likelihood.",
                fit.deviance,
                places=2,
                between=(0, np.inf),
                mistakes={
                    WHOLE_TABLE: file.whole.deviance,
                    HALF_THE_DEVIANCE: fit.deviance / 2,
                    AIC_REPORTED: fit.aic,
                },
            ),
            Number(
                "slope",
                f"The slope of {code(term)}{where}.",
                slope,
                places=column.places,
                mistakes=slope_slips,
            ),
            Number(
                "probability",
                f"For the row `{row}`, which you left out: the probability that {event}.",
                chance,
                places=4,
                between=(0, 1),
                mistakes={WHOLE_TABLE: file.probabilities[first, k]},
            ),
        ],
        hints=[
            f"Give `formula` and `mine` to `ck.{file.whole.kind}`, with `{CHOICES[study.model]}=`.",
            "Look at `fit.deviance` and `fit.coef`. `fit.probabilities` takes rows to predict.",
        ],
        working=[
            f"{file.fitting()}\n"
            "deviance = fit.deviance\n"
            f"slope = {lookup}\n"
            f"probability = fit.probabilities({row}).loc[{first}, {literal(file.labels[k])}]",
            f"On your {fit.n:,} rows, the deviance is {listed(fit.deviance, 2)}, the slope is "
            f"{wording.slope(slope, column)}, and the probability is {listed(chance, 4)}.",
        ],
    )


def _file(study: Study) -> DataFile:
    require_estimates(study)
    if not study.rows:
        raise Unsuitable(f"it needs a table with one row for each case, and at most {MOST_ROWS:,}")
    if study.n < FEWEST_ROWS:
        raise Unsuitable(f"it needs {FEWEST_ROWS} rows, for each student to have their own")
    text, categories = tuple(study.text_columns), tuple(study.categories)
    try:
        return data_file(study.rows, text, study.model, study.formula, categories)
    except CoursekitError as refusal:
        raise Unsuitable(f"the model cannot be fitted from a plain CSV file ({refusal})") from None


def _files(study: Study) -> dict[str, bytes]:
    return {_file(study).name: study.rows.encode("utf-8")}


def _solution(study: Study) -> str:
    file = _file(study)
    slopes = {
        "binary": "fit.coef.iloc[1:]",
        "multinomial": "fit.coef.iloc[:, 1:].stack()",
        "ordinal": "fit.coef",
    }
    lines = [
        "import coursekit as ck",
        file.reading("q.first", "q.every"),
        file.fitting(),
        "deviance = fit.deviance",
        f"slope = {slopes[study.model]}.iloc[q.term]",
        f"category = {literal(file.labels)}[q.category]",
        "probability = fit.probabilities(data.loc[[q.first]]).loc[q.first, category]",
    ]
    return "\n".join(lines)


fit_in_code = Kind("Fit it in code", _pose, "notebook", files=_files, solution=_solution)
