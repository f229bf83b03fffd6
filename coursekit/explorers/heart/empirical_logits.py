"""The four cumulative logits straight from the counts: are they parallel along a predictor?"""

from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import chdtrc, ndtri

import coursekit as ck
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.display.formatting import p_text, verdict
from coursekit.explorers.controls import Choice
from coursekit.explorers.frame import Explorer
from coursekit.explorers.heart import COLOURS, SPLITS
from coursekit.explorers.marks import scale

PREDICTORS = {
    "ca": "vessels coloured",
    "sex": "0 female, 1 male",
    "thal": "3 normal, 6 fixed, 7 reversible defect",
    "exang": "angina on exercise: 0 no, 1 yes",
    "oldpeak": "ST depression on exercise",
    "age": "years",
}
Z = ndtri(0.975)


class Check(NamedTuple):
    groups: list[str]
    logits: Array  # groups × splits
    se: Array
    statistic: float
    df: int


def empirical_logits() -> Explorer:
    """Check proportional odds one predictor at a time, and test the same pattern in more rows.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.empirical_logits()
    """
    return Explorer(
        description=(
            "Four lines join the observed cumulative logits across the groups of a predictor. "
            "Beside them, each line's fall from the first group to the last, with a 95% interval."
        ),
        controls={
            "predictor": Choice("Predictor", list(PREDICTORS), default="ca"),
            "copies": Choice("Copies of the data", [1, 2, 5, 10, 30], default=1, slider=True),
        },
        backdrop=backdrop,
        draw=partial(draw, {predictor: check(predictor) for predictor in PREDICTORS}),
    )


def check(predictor: str) -> Check:
    fit = ck.ordinal(f"output ~ {predictor}", ck.data.heart())
    seen, test = ck.empirical_logits(fit, predictor, groups=4), ck.brant(fit)
    groups = [f"{round(at, 1):g}" for at in seen.logits.index]
    return Check(groups, seen.logits.to_numpy(), seen.se.to_numpy(), test.statistic, test.df)


def backdrop(figure: Figure) -> None:
    lines, falls = figure.subplots(1, 2, width_ratios=[1.5, 1])
    lines.set(title="From the counts alone", ylabel="empirical logit of P(Y ≤ j)")
    lines.set(xlim=(-0.1, 1.1), ylim=(-2.2, 5.1), xticks=[])
    lines.set_xlabel(" ", labelpad=22)
    falls.set(title="Fall, first group to last", ylabel="logits, with a 95% interval")
    falls.set(xlim=(-0.5, 3.5), ylim=(-0.8, 4.6), xlabel="split")
    falls.set_xticks(range(4), SPLITS)
    falls.axhline(0, color=style.MUTED, linewidth=1)


def draw(checks: dict[str, Check], lines: Axes, falls: Axes, predictor: str, copies: int) -> str:
    groups, logits, se, statistic, df = checks[predictor]
    places = np.linspace(0, 1, len(groups))
    name = f"{predictor} ({PREDICTORS[predictor]})"
    scale(lines, "x", dict(zip(places, groups, strict=True)), name)

    # Copying every row leaves the shares as they are, and divides each variance by the copies.
    fall, margin = logits[0] - logits[-1], Z * np.hypot(se[0], se[-1]) / np.sqrt(copies)
    for j, (colour, marker) in enumerate(zip(COLOURS, style.markers(4), strict=False)):
        lines.plot(places, logits[:, j], color=colour, marker=marker, markersize=8)
        interval = fall[j] + margin[j] * np.array([-1, 0, 1])
        falls.plot([j] * 3, interval, color=colour, marker=marker, markersize=8, markevery=[1])

    p = float(chdtrc(df, copies * statistic))
    study = "these patients" if copies == 1 else f"the same pattern in {copies} times as many"
    return (
        f"The four lines fall by between {fall.min():.1f} and {fall.max():.1f}. "
        f"For {study}, Brant's test gives "
        f"{copies * statistic:.1f} on {df} df and {p_text(p)}: {verdict(p, 'proportional odds')}."
    )
