"""One fragment's oxides go through the fitted glass model, with the arithmetic shown."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit import data
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Handle, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.glass import (
    COLOURS,
    SUBSCRIPTS,
    TYPES,
    by_type,
    fragments,
    key,
    percent,
)
from coursekit.explorers.glass.softmax import by_hand
from coursekit.explorers.marks import bars, spot
from coursekit.models.multinomial import multinomial


def fragment() -> Explorer:
    """Change fragment 1's barium, magnesium and aluminium, and predict its type again.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.fragment()
    """
    glass = data.glass()
    fit = multinomial("Type ~ Ba + Mg + Al", glass)
    ba, mg, al = (float(glass[oxide].iloc[0]) for oxide in ("Ba", "Mg", "Al"))
    return Explorer(
        description=(
            "A large point marks one fragment among the 175 in a plot of aluminium against "
            "magnesium. Two bar charts show its logits and its probabilities of types 1, 2 and 7."
        ),
        controls={
            "ba": Slider("Ba (%)", 0, 3, step=0.01, default=ba, frames=3),
            "mg": Slider(
                "Mg (%)", 0, 4.5, step=0.01, default=mg, frames=[0, 0.8, 1.5, 2.2, 3, 3.6]
            ),
            "al": Slider(
                "Al (%)", 0.3, 2.9, step=0.01, default=al, frames=[0.3, 0.7, 1.5, 2, 2.5, 2.9]
            ),
        },
        backdrop=partial(backdrop, glass),
        draw=partial(draw, fit.coef.to_numpy().round(3)),
        handles=[Handle(0, x="mg", y="al")],
        most_frames=1150,  # so that Ba moves finely wherever the point has been put
    )


def backdrop(glass: pd.DataFrame, figure: Figure) -> None:
    cloud, logits, shares = figure.subplots(1, 3, width_ratios=[2.1, 1, 1])
    fragments(cloud, glass)
    cloud.set(title="The fragment", xlabel=percent("Mg"), ylabel=percent("Al"))
    cloud.set(xlim=(-0.2, 4.7), ylim=(0.1, 3.4))
    key(cloud)
    logits.set(title="Logits", ylabel="η, log odds against type 1", ylim=(-16, 22))
    logits.axhline(0, color=style.MUTED, linewidth=1)
    shares.set(title="Probabilities", ylabel="probability, π", ylim=(0, 1.1))
    by_type(logits, shares)


def draw(
    coef: np.ndarray, cloud: Axes, logits: Axes, shares: Axes, ba: float, mg: float, al: float
) -> Caption:
    # Coefficients and logits are rounded as they are shown, so that the working can be repeated.
    eta = np.array([0, *coef @ [1, ba, mg, al]]).round(3)
    working = by_hand(eta)
    spot(cloud, mg, al)
    bars(logits, eta, COLOURS, decimals=1)
    bars(shares, working.pi, COLOURS)

    sums = ["0"]
    for row, logit in zip(coef, eta[1:], strict=True):
        sums.append(f"{written_out(row, [ba, mg, al])} = {number(logit, 3)}")
    rows = [
        [f"η{k} = {sums[at]}", f"exp(η{k}) = {working.odds[at]}", working.divisions[at]]
        for at, k in enumerate(SUBSCRIPTS)
    ]
    likeliest = f"Type {TYPES[eta.argmax()]} is the most probable, at {working.pi.max():.3f}."
    return Caption(f"{likeliest} {working.total}", rows)


def written_out(row: np.ndarray, oxides: list[float]) -> str:
    products = (
        f"{'−' if slope < 0 else '+'} {abs(slope):.3f}×{x:.2f}"
        for slope, x in zip(row[1:], oxides, strict=True)
    )
    return " ".join([number(row[0], 3), *products])
