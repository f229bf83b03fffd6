"""Where each glass type is the most probable, and where the model is sure of it."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit import data
from coursekit.derivations.arrays import Array
from coursekit.derivations.softmax import softmax_from_logits
from coursekit.display import style
from coursekit.explorers.controls import Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.glass import COLOURS, NAMES, key, percent
from coursekit.explorers.marks import areas, points
from coursekit.explorers.regions import region, sure_region, window
from coursekit.models.multinomial import multinomial

TOP = 3.0  # of the map. The key is above it.
LEVELS = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95]
NEAR = 0.5  # fragments whose Ba is this close to the slice are drawn


def decision_regions() -> Explorer:
    """Slice the glass model at one value of Ba, and map its prediction over Mg and Al.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.decision_regions()
    """
    glass = data.glass()
    fit = multinomial("Type ~ Ba + Mg + Al", glass)
    oxides, codes = glass[["Ba", "Mg", "Al"]].to_numpy(), glass["Type"].cat.codes.to_numpy()
    return Explorer(
        description=(
            "A map of aluminium against magnesium, cut by straight borders into the regions where "
            "glass types 1, 2 and 7 are predicted. Each is shaded where its probability passes a "
            "chosen level, and the fragments are drawn on top."
        ),
        controls={
            "ba": Slider("Slice at Ba (%)", 0, 3, step=0.1, default=0.0, frames=7),
            "sure": Slider(
                "Shade where π is at least", 0.3, 0.95, 0.05, default=0.3, frames=LEVELS
            ),
        },
        backdrop=backdrop,
        draw=partial(draw, oxides, codes, fit.coef.to_numpy()),
    )


def backdrop(figure: Figure) -> None:
    ax = figure.subplots()
    ax.set(title="The most probable type", xlabel=percent("Mg"), ylabel=percent("Al"))
    ax.set(xlim=(-0.15, 4.65), ylim=(0.15, 3.35))
    points(ax, [], [], [], NAMES)
    key(ax)


def draw(oxides: Array, codes: np.ndarray, coef: Array, ax: Axes, ba: float, sure: float) -> str:
    eta = np.vstack([np.zeros(3), np.column_stack([coef[:, :2] @ [1, ba], coef[:, 2:]])])
    whole = np.minimum(window(ax), [np.inf, TOP])
    shaded = [region(eta, k, sure_region(eta, k, whole, sure)) for k in range(3)]
    areas(ax, shaded, [style.tint(colour, 0.25) for colour in COLOURS])
    borders = [region(eta, k, whole) for k in range(3)]
    areas(ax, borders, ["none"], edgecolors=style.MUTED, linewidths=1)

    near = np.abs(oxides[:, 0] - ba) <= NEAR
    points(ax, oxides[near, 1], oxides[near, 2], codes[near], NAMES)

    fitted = softmax_from_logits(coef[:, 0] + oxides @ coef[:, 1:].T)
    called = fitted.max(axis=1) >= sure
    right = (fitted.argmax(axis=1) == codes)[called].sum()
    return (
        f"The points are the fragments whose Ba is within {NEAR} of {ba:.1f}. Over all the data, "
        f"{called.sum()} of {len(codes)} predictions have a probability of at least {sure:.2f}, "
        f"and {right} of those are correct ({right / called.sum():.0%})."
    )
