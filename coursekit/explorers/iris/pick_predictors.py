"""One or two of an iris's measurements, the regions that they give, and the confusion matrix."""

from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from coursekit import data
from coursekit.display import style
from coursekit.explorers.controls import Choice
from coursekit.explorers.frame import Explorer
from coursekit.explorers.iris import iris_map
from coursekit.explorers.iris.iris_map import COLOURS, SPANS, SPECIES, in_words
from coursekit.explorers.marks import scale
from coursekit.models.multinomial import multinomial

NOTHING = "nothing"
TICKS = {
    "Sepal.Length": [5, 6, 7, 8],
    "Sepal.Width": [2, 3, 4],
    "Petal.Length": [2, 4, 6],
    "Petal.Width": [0, 1, 2],
}


class Predictions(NamedTuple):
    flowers: np.ndarray
    regions: list[np.ndarray]


def pick_predictors() -> Explorer:
    """Choose the measurements from which to predict an iris's species.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.pick_predictors()
    """
    iris = data.iris()
    predictions = {}
    for across, up in combinations_with_replacement(SPANS, 2):
        fit = multinomial(f"Species ~ {' + '.join(dict.fromkeys([across, up]))}", iris)
        flowers, regions = fit.predict(iris).cat.codes.to_numpy(), iris_map.regions(fit)
        predictions[up, across] = Predictions(flowers, [corners[:, ::-1] for corners in regions])
        predictions[across, up] = Predictions(flowers, regions)
    return Explorer(
        description=(
            "The 150 irises are plotted by one or two chosen measurements, over the regions where "
            "each species is predicted. Misclassified flowers are ringed, and the confusion "
            "matrix stands beside the plot."
        ),
        controls={
            "across": Choice("Across", list(SPANS), "Sepal.Length"),
            "up": Choice("Up", [*SPANS, NOTHING], "Sepal.Width"),
        },
        backdrop=backdrop,
        draw=partial(draw, iris, predictions),
    )


def backdrop(figure: Figure) -> None:
    plane, table = figure.subplots(1, 2, width_ratios=[1.5, 1])
    # The scales change with the choices, so `draw` writes them, in the room that is kept here.
    plane.set(title="The predicted species", xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
    plane.set_xlabel(" ", labelpad=22)
    plane.set_ylabel(" ", labelpad=22)
    table.set(title="Confusion matrix", xlabel="predicted", ylabel="true")
    table.set(xlim=(-0.5, 2.5), ylim=(2.5, -0.5))
    table.set_xticks(range(3), SPECIES)
    table.set_yticks(range(3), SPECIES)
    for row, column in np.ndindex(3, 3):
        fill = style.tint(COLOURS[row], 0.5 if row == column else 0.1)
        table.add_patch(Rectangle((column - 0.48, row - 0.48), 0.96, 0.96, color=fill))
    for ax in (plane, table):
        ax.spines[:].set_visible(False)
    iris_map.key(figure)


def draw(
    iris: pd.DataFrame,
    predictions: dict[tuple[str, str], Predictions],
    plane: Axes,
    table: Axes,
    across: str,
    up: str,
) -> str:
    alone = up in (NOTHING, across)
    predicted, regions = predictions[across, across if alone else up]
    true = iris["Species"].cat.codes.to_numpy()
    x = np.interp(iris[across].to_numpy(), SPANS[across], [0, 1])
    in_rows = 0.07 + 0.32 * true + 0.22 * (np.arange(len(true)) % 50) / 50
    y = in_rows if alone else np.interp(iris[up].to_numpy(), SPANS[up], [0, 1])
    iris_map.shade(plane, regions)
    iris_map.flowers(plane, x, y, true, predicted)
    scale(plane, "x", *centimetres(across))
    scale(plane, "y", *(({}, "spread out by species") if alone else centimetres(up)))

    counts = np.bincount(3 * true + predicted, minlength=9).reshape(3, 3)
    for (row, column), count in np.ndenumerate(counts):
        table.text(column, row, str(count), ha="center", va="center", fontsize=16)

    used = f"{in_words(across)} {'alone' if alone else f'and {in_words(up)}'}"
    found = (f"{n / 50:.2f} for {name}" for n, name in zip(counts.diagonal(), SPECIES, strict=True))
    return (
        f"From {used}, {counts.trace()} of the {len(true)} flowers are classified correctly: an "
        f"accuracy of {counts.trace() / len(true):.3f}. The TPR is {', '.join(found)}."
    )


def centimetres(name: str) -> tuple[dict[float, str], str]:
    ticks = {float(np.interp(cm, SPANS[name], [0, 1])): str(cm) for cm in TICKS[name]}
    return ticks, f"{in_words(name)} (cm)"
