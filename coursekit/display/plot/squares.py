"""Tables drawn as shaded squares."""

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap

from coursekit.analysis import classification, collinearity
from coursekit.analysis.cases import Cases
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.display.plot.canvas import SQUARE, canvas, name_columns, name_rows, table_of
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit

SHADES = LinearSegmentedColormap.from_list("shades", ["white", style.ACCENT])
MOST_WRITTEN = 16  # rows, beyond which the numbers would not fit in their squares


@style.look()
def confusion(table: pd.DataFrame | Fit | Cases, ax: Axes | None = None) -> Axes:
    """The counts, each shaded by its share of its true category.

    Args:
        table: The result of `ck.confusion`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ax = ck.plot.confusion(fit)
    """
    table = table_of(table, classification.confusion)
    title = f"Accuracy {classification.accuracy(table):.3f}"
    table = table.T if table.index.name == "predicted" else table
    counts = table.to_numpy(dtype=float)
    ax = canvas(ax, "Predicted category", "True category", title, _size(table))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    texts = [[f"{round(count, 1):,.12g}" for count in row] for row in counts]
    return _squares(ax, table, shares, texts, SHADES, lowest=0)


@style.look()
def class_rates(table: pd.DataFrame | Fit | Cases, ax: Axes | None = None) -> Axes:
    """Each class's four rates against the rest.

    Args:
        table: The result of `ck.class_rates`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ax = ck.plot.class_rates(fit)
    """
    table = table_of(table, classification.class_rates, "TPR", "FPR")
    ax = canvas(ax, "Rate, against all the other classes", "Positive class", size=_size(table))
    return _squares(ax, table, table.to_numpy(), _two_decimals(table), SHADES, lowest=0)


@style.look()
def correlations(table: pd.DataFrame | Fit, ax: Axes | None = None) -> Axes:
    """The correlations: purple above 0, and orange below.

    Args:
        table: The result of `ck.correlations`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ax = ck.plot.correlations(fit)
    """
    table = table_of(table, collinearity.correlations)
    if not table.index.equals(table.columns):
        raise CoursekitError("This plot takes a fit or a table of correlations, not the data.")
    ax = canvas(ax, "Predictor", "Predictor", "Correlations", _size(table))
    return _squares(ax, table, table.to_numpy(), _two_decimals(table), mpl.colormaps["PuOr"], -1)


def _size(table: pd.DataFrame) -> tuple[float, float]:
    more = min(max(len(table) - 5, 0), 14)
    return SQUARE[0] + 0.55 * more, SQUARE[1] + 0.3 * more


def _two_decimals(table: pd.DataFrame) -> list[list[str]]:
    return [[style.number(v) for v in row] for row in table.to_numpy()]


def _squares(
    ax: Axes, table: pd.DataFrame, shade: Array, texts: list[list[str]], cmap: Colormap, lowest: int
) -> Axes:
    image = ax.imshow(shade, cmap=cmap, vmin=lowest, vmax=1, aspect="auto", interpolation="nearest")
    if len(table) <= MOST_WRITTEN:
        size = 12 if len(table) <= 6 else 10
        for i, j in np.ndindex(shade.shape):
            colour = "white" if abs(shade[i, j]) > 0.68 else style.INK
            ax.text(j, i, texts[i][j], ha="center", va="center", color=colour, fontsize=size)
    else:
        ax.figure.colorbar(image, ax=ax)
    name_columns(ax, list(table.columns))
    name_rows(ax, list(table.index))
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color=style.FAINT)
    return ax
