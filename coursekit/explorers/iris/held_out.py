"""A model is fitted to some irises, and tested both on those and on the rest."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit import data
from coursekit.display import style
from coursekit.explorers.controls import Choice, Handle, Settings, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.iris import iris_map
from coursekit.explorers.iris.iris_map import SPANS, in_words
from coursekit.models.multinomial import multinomial

ACROSS, UP = "Sepal.Length", "Sepal.Width"
SIZES = [9, 15, 30, 60, 90, 120]
SHUFFLES = 10
LOOKS = {"training": style.MUTED, "held out": style.ACCENT}


class Split(NamedTuple):
    training: np.ndarray
    predicted: np.ndarray
    regions: list[np.ndarray]
    accuracies: tuple[float, float]  # training, then held out


def held_out() -> Explorer:
    """Choose how many flowers the model of the two sepal measurements may learn from.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.held_out()
    """
    iris = data.iris()
    seeds = range(1, SHUFFLES + 1)
    splits = {(size, seed): split(iris, size, seed) for size in SIZES for seed in seeds}
    means = np.array([[splits[size, seed].accuracies for seed in seeds] for size in SIZES]).mean(1)
    return Explorer(
        description=(
            "The same predicted regions are shown twice: with the irises that the model was fitted "
            "to, and with those held out. A third plot shows mean training and held-out accuracy "
            "far apart for small training sets, and closing as the sets grow."
        ),
        controls={
            "size": Choice("Training flowers", SIZES, default=15, slider=True),
            "shuffle": Slider("Shuffle", 1, SHUFFLES, step=1, default=1, frames=SHUFFLES),
        },
        backdrop=partial(backdrop, means),
        draw=partial(draw, iris, splits),
        handles=[Handle(2, x="size", place=partial(held_out_dot, splits))],
    )


def split(iris: pd.DataFrame, size: int, seed: int) -> Split:
    """Train on the first few of each species in a shuffle, so a larger set holds the smaller."""
    shuffled = iris.iloc[np.random.RandomState(seed).permutation(len(iris))]
    first = shuffled.groupby("Species", observed=True).head(size // 3)
    training = iris.index.isin(first.index)
    fit = multinomial(f"Species ~ {ACROSS} + {UP}", iris[training])
    predicted = fit.predict(iris).cat.codes.to_numpy()
    right = predicted == iris["Species"].cat.codes.to_numpy()
    accuracies = (right[training].mean(), right[~training].mean())
    return Split(training, predicted, iris_map.regions(fit), accuracies)


def held_out_dot(splits: dict[tuple[int, int], Split], settings: Settings) -> tuple[float, float]:
    return settings["size"], splits[settings["size"], settings["shuffle"]].accuracies[1]


def backdrop(means: np.ndarray, figure: Figure) -> None:
    seen, unseen, curves = figure.subplots(1, 3)
    for ax, title in [(seen, "Training flowers"), (unseen, "Held-out flowers")]:
        ax.set(title=title, xlabel=f"{in_words(ACROSS)} (cm)", xlim=SPANS[ACROSS], ylim=SPANS[UP])
        ax.spines[:].set_visible(False)
    seen.set(ylabel=f"{in_words(UP)} (cm)")
    unseen.sharey(seen)
    unseen.tick_params(labelleft=False)
    for (name, colour), mean in zip(LOOKS.items(), means.T, strict=True):
        curves.plot(SIZES, mean, color=colour, label=name)
    curves.set(title="Accuracy", xlabel="training flowers", ylabel="proportion correct")
    curves.set(xlim=(0, 128), ylim=(0.45, 1.03), xticks=[0, 30, 60, 90, 120])
    curves.legend(loc="lower right", handlelength=1, borderaxespad=0)
    iris_map.key(figure)


def draw(
    iris: pd.DataFrame,
    splits: dict[tuple[int, int], Split],
    seen: Axes,
    unseen: Axes,
    curves: Axes,
    size: int,
    shuffle: int,
) -> str:
    training, predicted, regions, accuracies = splits[size, shuffle]
    x, y = iris[ACROSS].to_numpy(), iris[UP].to_numpy()
    true = iris["Species"].cat.codes.to_numpy()
    tallies = []
    for ax, rows in [(seen, training), (unseen, ~training)]:
        iris_map.shade(ax, regions)
        iris_map.flowers(ax, x[rows], y[rows], true[rows], predicted[rows])
        tallies.append(f"{(true == predicted)[rows].sum()} of the {rows.sum()}")
    for colour, accuracy in zip(LOOKS.values(), accuracies, strict=True):
        curves.plot(size, accuracy, "o", color=colour, ms=11, mec="white")
    return (
        f"The model is right for {tallies[0]} flowers that it was fitted to ({accuracies[0]:.0%}), "
        f"and for {tallies[1]} that it has never seen ({accuracies[1]:.0%}). The dots are this "
        f"shuffle, and the lines are means over all {SHUFFLES}."
    )
