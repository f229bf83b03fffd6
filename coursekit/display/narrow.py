"""A wide figure, laid out again for a phone: its panels stacked, and its key underneath."""

import textwrap

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.legend import Legend
from matplotlib.text import Text

from coursekit.display.svg import POINTS

# Lengths are in points. On a screen 390 pixels wide, the smallest text is 11.1 pixels.
WIDTH = 350
SMALLEST_TEXT = 10
SLIM = 185  # Two panels that were no wider than this share a row.
MARGIN = 60  # what a panel's scale and its label take
SHARE_OF_HEIGHT = (1.0, 0.8, 0.7)  # that a panel keeps, in a stack of one row, two, and more
SHORTEST_ROW = 130
LETTER = 0.56  # a letter's usual width, as a share of the font's size
Panels = dict[SubplotSpec, list[Axes]]  # Twinned axes share a place.


def stack(figure: Figure) -> None:
    """Rearrange the figure in place. One whose axes were placed by hand is only made narrower."""
    width, height = figure.get_size_inches() * POINTS
    if width <= WIDTH:
        return
    figure.set_size_inches(WIDTH / POINTS, height / POINTS)
    for text in figure.findobj(Text):
        make_legible(text)
    panels: Panels = {}
    for ax in figure.axes:
        if place := ax.get_subplotspec():
            panels.setdefault(place, []).append(ax)
    if figure.subfigs or not panels or not figure.get_constrained_layout():
        return
    rows = _rows(panels, width)
    share = SHARE_OF_HEIGHT[min(len(rows), len(SHARE_OF_HEIGHT)) - 1]
    heights = [max(_shares(row[0])[1] * height * share, SHORTEST_ROW) for row in rows]
    grid = figure.add_gridspec(len(rows), max(map(len, rows)), height_ratios=heights)
    for at, row in enumerate(rows):
        _restore_shared_scale(panels[row[0]][0])
        for column, old in enumerate(row):
            for ax in panels[old]:
                ax.set_subplotspec(grid[at, column] if len(row) > 1 else grid[at, :])
                _wrap(ax.yaxis.label, heights[at] - MARGIN / 2)
                _wrap(ax.xaxis.label, WIDTH / len(row) - MARGIN / 2)
    figure.set_size_inches(WIDTH / POINTS, (sum(heights) + _put_keys_below(figure)) / POINTS)


def make_legible(text: Text) -> None:
    """Large enough to read, in lines that are short enough to fit."""
    text.set_fontsize(max(float(text.get_fontsize()), SMALLEST_TEXT))
    if text.get_rotation() == 0:
        # A title is bold, and starts where its axes do.
        _wrap(text, 0.9 * (WIDTH - MARGIN) if text.get_fontweight() == "bold" else WIDTH - 10)


def _wrap(text: Text, room: float) -> None:
    """Into lines of about the same length. Maths is left whole."""
    most, words = int(room / (LETTER * float(text.get_fontsize()))), text.get_text()
    if max(map(len, words.split("\n"))) > most and "$" not in words.replace(r"\$", ""):
        count = len(textwrap.wrap(words, most))
        ways = (textwrap.wrap(words, n, break_long_words=False) for n in range(1, most + 1))
        text.set_text("\n".join(next(lines for lines in ways if len(lines) <= count)))


def _shares(place: SubplotSpec) -> tuple[float, float]:
    """How much of the figure's width, and of its height, a place takes."""
    grid = place.get_gridspec()
    widths, heights = np.asarray(grid.get_width_ratios()), np.asarray(grid.get_height_ratios())
    return widths[place.colspan].sum() / widths.sum(), heights[place.rowspan].sum() / heights.sum()


def _rows(panels: Panels, width: float) -> list[list[SubplotSpec]]:
    rows: list[list[SubplotSpec]] = []
    for place in panels:
        is_level = rows and len(rows[-1]) == 1 and rows[-1][0].rowspan == place.rowspan
        if is_level and width * max(_shares(rows[-1][0])[0], _shares(place)[0]) <= SLIM:
            rows[-1].append(place)
        else:
            rows.append([place])
    return rows


def _restore_shared_scale(ax: Axes) -> None:
    """A panel that read its scale from a neighbour on the left now needs its own."""
    for other in ax.get_shared_y_axes().get_siblings(ax):
        if other is not ax and other.yaxis.get_tick_params().get("labelleft"):
            ax.tick_params(labelleft=True)
            ax.set_ylabel(ax.get_ylabel() or other.get_ylabel())


def _put_keys_below(figure: Figure) -> float:
    """Merge the legends that have no room where they are. Returns the height that this adds."""
    inner = [legend for ax in figure.axes if (legend := ax.get_legend())]
    legends = [*figure.legends, *filter(_has_no_room, inner)]
    if not legends:
        return 0
    entries: dict[str, Artist] = {}
    for legend in legends:
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=True):
            if handle is not None:
                entries.setdefault(text.get_text(), handle)
        if legend.axes:
            legend.remove()
    figure.legends.clear()  # In a copy of a figure, their own remove() would look in the original.
    title = ", ".join(filter(None, (legend.get_title().get_text() for legend in legends)))
    for columns in range(len(entries), 0, -1):
        key = figure.legend(
            [*entries.values()],
            [*entries],
            title=title or None,
            loc="outside upper center" if figure.get_supxlabel() else "outside lower center",
            ncols=columns,
            columnspacing=1,
            handlelength=1.4,
        )
        box = key.get_window_extent()
        if columns == 1 or box.width <= 0.96 * figure.bbox.width:
            return float(box.height / figure.dpi * POINTS) + 10
        key.remove()
    return 0


def _has_no_room(legend: Legend) -> bool:
    assert legend.axes
    box, panel = legend.get_window_extent(), legend.axes.bbox
    is_beside = legend.get_bbox_to_anchor().x0 >= panel.x1 - 1
    hides_much = box.width * box.height > 0.2 * panel.width * panel.height
    return bool(is_beside or box.width > panel.width or hides_much)
