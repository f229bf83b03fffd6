"""What every plot needs: axes, labels that stay text, and a result of the right kind."""

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from coursekit.analysis.cases import Cases
from coursekit.display import style
from coursekit.display.figure import Figure
from coursekit.display.formatting import short
from coursekit.display.labels import Labels
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit

Result = TypeVar("Result")
UNBROKEN = "\N{NO-BREAK SPACE}"
SQUARE = (5.4, 4.4)


def canvas(
    ax: Axes | None, x: str, y: str, title: str = "", size: tuple[float, float] = style.SINGLE
) -> Axes:
    """The user's axes or new ones, labelled. A title that is already there stays."""
    if ax is None:
        ax = plt.figure(figsize=size, FigureClass=Figure).add_subplot()
        # Ticks are otherwise made when the figure is drawn, by which time the look is off.
        ax.tick_params(labelsize=11, color=style.MUTED, labelcolor=style.INK)
    elif not isinstance(ax, Axes):
        raise CoursekitError(f"ax= takes one matplotlib Axes, not a {type(ax).__name__}.")
    ax.set(xlabel=style.plain(x), ylabel=style.plain(y))
    if title and not (ax.get_title("left") or ax.get_title("center")):
        ax.set_title(style.plain(title))
    return ax


def tall(rows: float) -> tuple[float, float]:
    """A figure's size, with room for so many labelled rows."""
    return style.SINGLE[0], min(max(2.6, 1.3 + 0.3 * rows), 40.0)


def name_rows(ax: Axes, names: Sequence[object]) -> None:
    """Rows 0, 1, … from the top."""
    ax.set_yticks(range(len(names)), wrapped(names, 28))
    ax.set_ylim(len(names) - 0.5, -0.5)


def name_columns(ax: Axes, names: Sequence[object]) -> None:
    crowded = len(names) * max(len(str(name)) for name in names) > 36
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    ax.set_xticks(range(len(names)), wrapped(names, 28), minor=False, **slant)


def wrapped(labels: Iterable[object], width: int) -> list[str]:
    return [style.plain(textwrap.fill(str(label), width)) for label in labels]


def note(ax: Axes, words: str) -> None:
    """A line of small print, under the x-axis's label."""
    if words:
        inches = ax.bbox.width / ax.figure.dpi
        ax.annotate(
            wrapped([words], max(20, int(13 * inches)))[0],
            xy=(0.5, 0),
            xycoords=ax.xaxis.label,
            xytext=(0, -5),
            textcoords="offset points",
            ha="center",
            va="top",
            color=style.MUTED,
            fontsize=10,
        )


def held_note(held: Mapping[str, object], labels: Labels) -> str:
    rounded = {k: float(short(v)) if isinstance(v, float) else v for k, v in held.items()}
    unbroken = labels.values(rounded.items()).replace(" = ", f"{UNBROKEN}={UNBROKEN}")
    return f"Held at {unbroken}." if held else ""


def legend(ax: Axes, title: str | None = None, long_lines: bool = False) -> None:
    """Beside the axes, where it hides nothing, if the figure's layout will make room for it."""
    name, length = title and wrapped([title], 18)[0], 3.6 if long_lines else None
    columns = 1 + len(ax.get_legend_handles_labels()[1]) // 13
    beside = ax.get_figure(root=True).get_constrained_layout()  # type: ignore[union-attr]
    place = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if beside else {"loc": "best"}
    ax.legend(title=name, ncols=columns, handlelength=length, **place)


def looks(categories: Sequence[object], ordered: bool) -> dict[object, dict[str, str]]:
    """Each category's colour, marker and label."""
    count = len(categories)
    pairs = zip(categories, style.colours(count, ordered), style.markers(count), strict=True)
    return {k: {"color": c, "marker": m, "label": wrapped([k], 18)[0]} for k, c, m in pairs}


def result_of(given: object, analysis: Callable[..., Result], kind: type[Result]) -> Result:
    """The result as given, or worked out with the defaults from a fit or a cross-validation."""
    if isinstance(given, kind):
        return given
    if isinstance(given, Fit | Cases):
        return analysis(given)
    raise _wrong(analysis, f"a {type(given).__name__}")


def table_of(given: object, analysis: Callable[..., pd.DataFrame], *columns: str) -> pd.DataFrame:
    table = result_of(given, analysis, pd.DataFrame)
    if table.empty:
        raise CoursekitError(f"There is nothing to plot: {analysis.__name__} gave no rows.")
    if not ({*columns} <= {*table.columns} and table.shape == table.select_dtypes("number").shape):
        raise _wrong(analysis, "this table")
    return table


def _wrong(analysis: Callable[..., object], what: str) -> CoursekitError:
    return CoursekitError(
        f"This plot takes a fit or the result of {analysis.__name__}, not {what}."
    )
