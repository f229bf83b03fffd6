"""A confusion matrix, and its rates."""

import math

import numpy as np
import pandas as pd

from coursekit.exercises import Draw, Problem, listed
from coursekit.exercises.kinds.calculations import tables
from coursekit.exercises.kinds.common import samples, wording
from coursekit.exercises.kinds.common.kind import Unsuitable, kind
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.kinds.common.wording import quoted


@kind("A confusion matrix")
def confusion_matrix(study: Study, draw: Draw) -> Problem:
    samples.require_few_categories(study)
    real = np.array(study.confusion)
    if np.trace(real) == real.sum():
        raise Unsuitable("the model makes no errors, so every rate is 0 or 1")
    predicted = [k for k in range(len(real)) if real[k, k]]
    if len(predicted) < 2:
        raise Unsuitable("the model gets only one category right, so its rates are all 0 or 1")
    shares = real / real.sum()
    scale = min(10, math.ceil(0.08 / shares.sum(axis=1).min()))
    sizes = scale * draw.numbers(len(real), 100, 450, places=0)  # New cases come in another mix.
    counts = samples.counts(draw, shares * sizes[:, np.newaxis])
    draw.require(counts.sum(axis=1).all())
    k = 1 if study.model == "binary" else draw.choice(predicted)
    tp, fn, fp, tn = tables.against_the_rest(counts, k)
    right, n = int(np.trace(counts)), int(counts.sum())

    label = quoted(study.categories[k])
    if study.model == "binary":
        rule = f"It predicts {label} where its probability is at least {study.threshold:g}."
        positive = f"Take {label} as positive."
    else:
        rule = "It predicts the most probable category."
        positive = f"Take {label} as positive, and all the other categories as negative."
    return Problem(
        given={"counts": counts, "positive": study.categories[k]},
        shown=[
            wording.model(study),
            f"{rule} Suppose that it is tried on {n} new {study.cases}. The rows are their true "
            "categories, and the columns are the predicted ones.",
            pd.DataFrame(
                counts, pd.Index(study.categories, name="true category"), study.categories
            ),
            f"{positive} Give each answer as a proportion.",
        ],
        parts=[
            tables.accuracy("accuracy", "The accuracy, over the whole table.", counts),
            tables.true_positive_rate("tpr", "The true positive rate, or sensitivity.", counts, k),
            tables.false_positive_rate("fpr", "The false positive rate.", counts, k),
        ],
        hints=[
            "The right predictions lie on the diagonal.",
            "Each rate is a share of a true class, and the true classes are the rows.",
            "The false positives are in the positive column, but not in the positive row. Divide "
            "them by all who are truly negative.",
        ],
        working=[
            f"The diagonal holds {right} of the {n}, so the accuracy is {listed(right / n)}.",
            f"{tp + fn} are truly {label}, and the model finds {tp}: TPR = {tp} / {tp + fn} = "
            f"{listed(tp / (tp + fn))}.",
            f"Of the other {fp + tn}, it calls {fp} positive: FPR = {fp} / {fp + tn} = "
            f"{listed(fp / (fp + tn))}.",
        ],
    )
