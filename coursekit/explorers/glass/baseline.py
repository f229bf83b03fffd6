"""Another baseline changes every logit, and no probability."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit import data
from coursekit.derivations.softmax import log_softmax
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Choice, Handle, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.glass import COLOURS, NAMES, SUBSCRIPTS, by_type, key, percent
from coursekit.explorers.marks import bars, plot_columns, points
from coursekit.models.multinomial import multinomial

BA, MG = 0.0, 3.5  # the medians
ENDS = np.array([0.5, 2.1])  # no fragment without barium has much more Al


def baseline() -> Explorer:
    """Measure the glass model's logits from each type in turn.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.baseline()
    """
    fit = multinomial("Type ~ Ba + Mg + Al", data.glass())
    return Explorer(
        description=(
            "Three straight lines give each glass type's logit against aluminium; the baseline's "
            "is flat at 0. Bar charts show the logits and the probabilities at one value of Al."
        ),
        controls={
            "base": Choice("Baseline", NAMES, default=NAMES[0]),
            "al": Slider("Al (%)", 0.5, 2.1, step=0.05, default=0.9, frames=17),
        },
        backdrop=backdrop,
        draw=partial(draw, np.vstack([np.zeros(4), fit.coef])),
        handles=[Handle(0, x="al")],
    )


def backdrop(figure: Figure) -> None:
    lines, logits, shares = figure.subplots(1, 3, width_ratios=[2.1, 1, 1])
    lines.set(title=f"Logits, at Ba = {BA:g} and Mg = {MG:g}", xlabel=percent("Al"))
    lines.set(xlim=(0.42, 2.18), ylim=(-13, 13), ylabel="η, log odds against the baseline")
    points(lines, [], [], [], NAMES)
    key(lines)
    logits.set(title="At this Al", ylabel="logit, η", ylim=(-13, 13))
    logits.axhline(0, color=style.MUTED, linewidth=1)
    shares.set(title="Probabilities", ylabel="probability, π", ylim=(0, 1.1))
    by_type(logits, shares)


def draw(
    coef: np.ndarray, lines: Axes, logits: Axes, shares: Axes, base: str, al: float
) -> Caption:
    zero = NAMES.index(base)
    coef = coef - coef[zero]
    at_no_al, slopes = coef[:, :3] @ [1, BA, MG], coef[:, 3]
    eta = at_no_al + slopes * al
    pi = np.exp(log_softmax(eta))
    lines.plot([al, al], [-13, 10.5], color=style.MUTED, linewidth=1)
    plot_columns(lines, ENDS, at_no_al + np.outer(ENDS, slopes), COLOURS)
    points(lines, [al] * 3, eta, range(3), NAMES, size=9)
    bars(logits, eta, COLOURS, decimals=1)
    bars(shares, pi, COLOURS)

    shown = coef.round(3)  # so that the sum can be checked on a calculator
    working = [
        [
            f"log(π{SUBSCRIPTS[k]}/π{SUBSCRIPTS[zero]}) = {number(shown[k, 0], 3)}",
            *(signed(b, x) for b, x in zip(shown[k, 1:], ("Ba", "Mg", "Al"), strict=True)),
            f"= {number(shown[k] @ [1, BA, MG, al])}",
        ]
        for k in range(3)
        if k != zero
    ]
    listed = f"{pi[0]:.3f}, {pi[1]:.3f} and {pi[2]:.3f}"
    return Caption(
        f"With {base} as the baseline, the probabilities at Al = {al:.2f} are {listed}.", working
    )


def signed(slope: float, oxide: str) -> str:
    return f"{'−' if slope < 0 else '+'} {abs(slope):.3f} {oxide}"
