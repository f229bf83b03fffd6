"""Each digit's 64 slopes, drawn as a picture, and what they make of a held-out digit."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from coursekit import data
from coursekit.analysis.classification import accuracy, log_loss
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.explorers.controls import Choice, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.marks import areas, bars
from coursekit.models.multinomial import multinomial

STRENGTHS = [0.0001, 0.001, 0.01, 0.1, 1, 10]
TRAINING = 600  # the first rows; the rest are held out
EXAMPLES = 6  # the first of the held-out rows
SIDE, MOST_INK, SHADES = 8, 16, 6
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
FOR, AGAINST = style.PALETTE[:2]
# Where each digit's picture has its top left corner, in two rows of five.
CORNERS = np.array([(9 * (digit % 5), 11.5 * (digit // 5)) for digit in range(10)])
ORIGIN = np.zeros((1, 2))


class Trained(NamedTuple):
    weights: Array  # by digit and by square, for one standard deviation of ink
    probabilities: Array  # by example and by digit
    accuracy: float
    log_loss: float


def digit_weights() -> Explorer:
    """See the ten digits' weights as pictures, under a weak or a strong ridge.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.digit_weights()
    """
    examples = data.digits().iloc[TRAINING : TRAINING + EXAMPLES]
    return Explorer(
        description=(
            "Ten small pictures show where ink counts for each digit and where it counts against. "
            "Under a strong penalty they look like the digits, and under a weak one they are "
            "speckled. Beside them are one held-out digit and its ten probabilities."
        ),
        controls={
            "strength": Choice("Strength, λ", STRENGTHS, default=1, slider=True),
            "example": Slider("Example", 1, EXAMPLES, step=1, default=1, frames=EXAMPLES),
        },
        backdrop=backdrop,
        draw=partial(
            draw,
            {strength: trained(strength) for strength in STRENGTHS},
            examples.drop(columns="digit").to_numpy(),
            examples["digit"].tolist(),
        ),
    )


@cache
def trained(strength: float) -> Trained:
    digits = data.digits()
    training, held_out = digits.iloc[:TRAINING], digits.iloc[TRAINING:]
    fit = multinomial("digit ~ .", training, method="ridge", strength=strength)
    spread = training.drop(columns="digit").std(ddof=0).to_numpy()
    against_zero = np.vstack([np.zeros(SIDE**2), fit.coef.to_numpy()[:, 1:] * spread])
    # With no baseline, a ridge makes each square's ten weights add up to 0.
    weights = against_zero - against_zero.mean(axis=0)
    probabilities = fit.probabilities(held_out.head(EXAMPLES)).to_numpy()
    return Trained(weights, probabilities, accuracy(fit, held_out), log_loss(fit, held_out))


def backdrop(figure: Figure) -> None:
    grid = figure.add_gridspec(2, 2, width_ratios=[2.2, 1])
    weights = figure.add_subplot(grid[:, 0])
    weights.set(title="Weights: blue for, orange against", xlim=(-0.2, 44.2), ylim=(19.7, -2.6))
    for digit, (left, top) in enumerate(CORNERS):
        weights.text(left + SIDE / 2, top - 0.4, str(digit), ha="center", va="bottom")
    picture = figure.add_subplot(grid[0, 1])
    picture.set(title="A held-out digit", xlim=(-0.2, SIDE + 0.2), ylim=(SIDE + 0.2, -0.2))
    for ax, corners in [(weights, CORNERS), (picture, ORIGIN)]:
        frames = [(SIDE + 0.1) * SQUARE - 0.05 + corner for corner in corners]
        areas(ax, frames, ["none"], edgecolors=style.MUTED, linewidths=0.6)
        ax.set(aspect="equal", xticks=[], yticks=[], anchor="NW")
        ax.spines[:].set_visible(False)
    shares = figure.add_subplot(grid[1, 1])
    shares.set(xlabel="digit", ylabel="probability", xlim=(-0.6, 9.6), ylim=(0, 1.02))
    shares.set(xticks=range(10), yticks=[0, 0.5, 1])


def draw(
    fits: dict[float, Trained],
    inks: Array,
    written: list[int],
    weights: Axes,
    picture: Axes,
    shares: Axes,
    strength: float,
    example: int,
) -> str:
    fit, at = fits[strength], example - 1
    largest = np.abs(fit.weights).max()
    shade(weights, fit.weights / largest, CORNERS, FOR)
    shade(weights, -fit.weights / largest, CORNERS, AGAINST)
    shade(picture, inks[[at]] / MOST_INK, ORIGIN, style.INK)
    pi = fit.probabilities[at]
    bars(shares, pi, [style.ACCENT], decimals=None)
    return (
        f"This {written[at]} is read as {pi.argmax()}, with probability {pi.max():.2f}. Of all the "
        f"held-out digits, {fit.accuracy:.1%} are read correctly, and the log loss is "
        f"{fit.log_loss:.2f}. The strongest colour is a weight of {largest:.2g}."
    )


def shade(ax: Axes, depths: Array, corners: Array, colour: str) -> None:
    """A picture at each corner, from a row of 64 depths up to 1. Those under 0 are left blank."""
    levels = np.round(depths * SHADES).reshape(-1, SIDE, SIDE)
    for level in np.unique(levels[levels > 0]):  # One outline for each shade is quick to draw.
        pictures, rows, columns = np.nonzero(levels == level)
        top_left = corners[pictures] + np.column_stack([columns, rows])
        outline = Path.make_compound_path_from_polys(top_left[:, None] + SQUARE)
        ax.add_artist(PathPatch(outline, facecolor=style.tint(colour, level / SHADES), linewidth=0))
