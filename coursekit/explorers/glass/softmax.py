"""Two logits become three odds, then three probabilities: a point in a triangle."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit.derivations.softmax import softmax_from_logits
from coursekit.display import style
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Handle, Settings, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.glass import COLOURS, NAMES, SUBSCRIPTS, by_type, triangle
from coursekit.explorers.marks import bars

LIMIT = 2


def softmax() -> Explorer:
    """Move the two baseline logits, and follow them through the softmax.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.softmax()
        >>> "logit" in explorer.description
        True
    """
    return Explorer(
        description=(
            "Three bar charts in a row show the logits of glass types 1, 2 and 7, their odds "
            "against type 1, and their probabilities. A triangle with a type at each corner "
            "shows the three probabilities as one point."
        ),
        controls={
            "eta_2": Slider("Logit of type 2, η₂", -LIMIT, LIMIT, step=0.1, default=1.0, frames=9),
            "eta_7": Slider("Logit of type 7, η₇", -LIMIT, LIMIT, step=0.1, default=-1.0, frames=9),
        },
        backdrop=backdrop,
        draw=draw,
        handles=[Handle(3, place=point, move=logits_at)],
    )


def point(settings: Settings) -> tuple[float, float]:
    x, y = softmax_from_logits([settings["eta_2"], settings["eta_7"]]) @ triangle.CORNERS
    return x, y


def logits_at(x: float, y: float, _: Settings) -> dict[str, float]:
    """Past a slider's end, both logits are lowered alike, so the point stays on the same side."""
    pi = np.maximum(triangle.probabilities_at(x, y), 1e-3)
    eta = np.log(pi[1:] / pi[0])
    eta -= max(eta.max() - LIMIT, 0)
    return {"eta_2": eta[0], "eta_7": eta[1]}


def backdrop(figure: Figure) -> None:
    logits, odds, shares, corners = figure.subplots(1, 4, width_ratios=[1, 1, 1, 1.75])
    logits.set(title="Logits", ylabel="η, log odds against type 1", ylim=(-2.5, 2.5))
    odds.set(title="Odds", ylabel="exp(η)", ylim=(0, 8.2))
    shares.set(title="Probabilities", ylabel="π = odds ÷ total", ylim=(0, 1.1))
    by_type(logits, odds, shares)
    logits.axhline(0, color=style.MUTED, linewidth=1)
    triangle.outline(corners, NAMES)


def draw(
    logits: Axes, odds: Axes, shares: Axes, corners: Axes, eta_2: float, eta_7: float
) -> Caption:
    eta = np.array([0, eta_2, eta_7])
    pi = softmax_from_logits(eta[1:])
    for ax, heights, decimals in [(logits, eta, 1), (odds, np.exp(eta), 2), (shares, pi, 2)]:
        bars(ax, heights, COLOURS, decimals)
    triangle.mark(corners, pi)

    working = by_hand(eta)
    return Caption(f"{working.total} Divide each by that total.", [working.divisions])


class SoftmaxWorking(NamedTuple):
    odds: list[str]
    total: str
    divisions: list[str]
    pi: np.ndarray


def by_hand(eta: np.ndarray) -> SoftmaxWorking:
    """The softmax as on a calculator: each line starts from the rounded numbers shown before it."""
    odds = [rounded(each) for each in np.exp(eta)]
    total = rounded(sum(odds))
    pi = np.array(odds) / total
    shown = ["1", *map(written, odds[1:])]
    divisions = [
        f"π{k} = {shown[at]} ÷ {written(total)} = {pi[at]:.3f}" for at, k in enumerate(SUBSCRIPTS)
    ]
    addition = f"The odds add up to {' + '.join(shown)} = {written(total)}."
    return SoftmaxWorking(shown, addition, divisions, pi)


def rounded(odds: float) -> float:
    return round(float(odds), 0 if odds >= 1000 else 3)


def written(odds: float) -> str:
    return f"{odds:,.0f}" if odds >= 1000 else f"{odds:.3f}"
