"""Each category's probability along one predictor."""

import math
from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from coursekit.analysis import curves as curving
from coursekit.analysis.curves import Curves
from coursekit.display import style
from coursekit.display.figure import Figure
from coursekit.display.formatting import percent
from coursekit.display.labels import Labels
from coursekit.display.plot.canvas import (
    canvas,
    held_note,
    legend,
    looks,
    name_columns,
    note,
    result_of,
    wrapped,
)
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, inference_of, sample_of

DASHES = ("-", "--", ":", "-.", (0, (6, 1, 1, 1, 1, 1)), (0, (1, 3)))


@style.look()
def probability_curves(
    curves: Curves | Fit,
    predictor: str = "",
    ax: Axes | None = None,
    *,
    by: str | None = None,
    labels: Mapping[str, str] | None = None,
) -> Axes:
    """Each category's probability with its confidence band; for a factor, points with bars.

    Args:
        curves: The result of `ck.probability_curves`, or a fit.
        predictor: With a fit, the column that moves.
        ax: The axes to draw on. On these, line styles tell up to six groups apart.
        by: With a fit, a second predictor. Each of its groups gets a panel.
        labels: Your own words for columns and levels, as in `ck.table`.

    Returns:
        The axes, or those of the first panel.

    Example:
        >>> fit = ck.multinomial("party ~ age + degree", ck.data.voters())
        >>> ax = ck.plot.probability_curves(fit, "age", by="degree")
    """
    if isinstance(curves, Fit):
        curves = curving.probability_curves(curves, predictor, by=by)
    curves = result_of(curves, curving.probability_curves, Curves)
    words = Labels(labels, [curves.fit])
    small_print = f"{_bands(curves)} {held_note(curves.held, words)}".strip()
    if curves.by and ax is None:
        return _panels(curves, words, small_print)
    groups = _groups(curves, words)
    if len(groups) > len(DASHES):
        raise CoursekitError(
            f"One plot can tell {len(DASHES)} groups apart, and {curves.by!r} has {len(groups)}. "
            "Leave out ax=, for a panel each."
        )
    ax = canvas(ax, words.name(curves.predictor), "Probability")
    if curves.by:
        _overlay(ax, curves, words)
    else:
        _draw(ax, curves, words, group=0)
    legend(ax, words.name(curves.fit.outcome), long_lines=bool(curves.by))
    note(ax, small_print)
    return ax


def _panels(curves: Curves, words: Labels, small_print: str) -> Axes:
    groups = _groups(curves, words)
    across = 2 if len(groups) == 4 else min(len(groups), 3)
    down = math.ceil(len(groups) / across)
    size = (style.WIDE[0] if across > 2 else style.SINGLE[0], 1.4 + 2.9 * down)
    is_whole = not _is_points(curves) and not (curves.fit.data[curves.predictor] % 1).any()
    figure = plt.figure(figsize=size, FigureClass=Figure)
    for group, name in enumerate(groups):
        ax = figure.add_subplot(down, across, group + 1)
        is_first_in_row = group % across == 0
        ax.tick_params(labelsize=11, color=style.MUTED, labelcolor=style.INK)
        canvas(ax, words.name(curves.predictor), "Probability" * is_first_in_row)
        ax.set_title(wrapped([name], 22 if across > 2 else 28)[0])
        if is_whole:
            ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
        _draw(ax, curves, words, group)
    first = figure.axes[0]
    lines, names = first.get_legend_handles_labels()
    fitting = int(10 * size[0] // (7 + max(map(len, names))))
    title = style.plain(words.name(curves.fit.outcome))
    figure.legend(lines, names, title=title, loc="outside upper center", ncols=fitting)
    figure.supxlabel(wrapped([small_print], int(13 * size[0]))[0], color=style.MUTED, fontsize=10)
    return first


def _overlay(ax: Axes, curves: Curves, words: Labels) -> None:
    groups = _groups(curves, words)
    for group in range(len(groups)):
        _draw(ax, curves, words, group, among=len(groups))
    for pen in _pens(curves.fit, words):
        ax.fill_between([], [], color=pen["color"], label=pen["label"])
    for name, dashes, marker in zip(wrapped(groups, 18), DASHES, style.MARKERS, strict=False):
        line = "none" if _is_points(curves) else dashes
        ax.plot([], [], ls=line, marker=marker, color=style.INK, label=name)


def _draw(ax: Axes, curves: Curves, words: Labels, group: int, among: int = 1) -> None:
    """One group's curves, on axes that `among` groups share."""
    count = len(curves.probability) // len(_groups(curves, words))
    values = curves.probability.index.get_level_values(-1)[:count]
    order = np.arange(count) if _is_points(curves) else values.argsort()
    rows, place = group * count + order, group % among
    tables = [table.to_numpy()[rows] for table in (curves.probability, curves.lower, curves.upper)]
    pens = _pens(curves.fit, words)
    for k, pen in enumerate(pens):
        p, low, high = (table[:, k] for table in tables)
        look = {**pen, "marker": style.MARKERS[place], "label": None} if among > 1 else pen
        if _is_points(curves):
            x = order + 0.7 * ((k * among + place + 0.5) / (len(pens) * among) - 0.5)
            ax.plot(x, p, ls="none", ms=7, clip_on=False)[0].set(**look)
            ax.vlines(x, low, high, color=pen["color"], lw=1.6)
        else:
            x, every = values.to_numpy(dtype=float)[order], max(1, count // 5)
            ax.plot(x, p, ls=DASHES[place], markevery=every, clip_on=False)[0].set(**look)
            ax.fill_between(x, low, high, color=pen["color"], alpha=0.16 / among**0.5, lw=0)
    if _is_points(curves):
        name_columns(ax, [words.value(curves.predictor, value) for value in values])
    ax.set_ylim(-0.02, 1.02)


def _groups(curves: Curves, words: Labels) -> list[str]:
    if curves.by is None:
        return [""]
    return [words.values([(curves.by, group)]) for group in curves.probability.index.unique(0)]


def _is_points(curves: Curves) -> bool:
    is_factor = curves.predictor in sample_of(curves.fit).design.levels
    return is_factor or curves.probability.index.get_level_values(-1).nunique() == 1


def _pens(fit: Fit, words: Labels) -> list[dict[str, str]]:
    family = words.family(fit)
    return list(looks(family.categories, family.ordered).values())


def _bands(curves: Curves) -> str:
    words, missing = f"Pointwise {percent(curves.level)} intervals", curves.lower.isna().to_numpy()
    if not inference_of(curves.fit).has_standard_errors:
        return f"No intervals: {curves.fit.method} fit."
    if curves.fit.cluster is not None:
        words += ", allowing for clusters"
    if curves.probability.isna().any(axis=None):
        return f"{words}. The curves stop where a probability would turn negative."
    if not missing.any():
        return f"{words}."
    if not curves.fit.separated:
        return f"{words}; none where two cumulative curves meet."
    return "No intervals: separated fit." if missing.all() else f"{words}; none where separated."
