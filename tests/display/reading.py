"""A plot as its reader takes it in: by colour and legend, whatever order it was drawn in."""

import numpy as np
from matplotlib.colors import same_color


def shown_as(ax, label):
    """The points in the colour that the legend gives to `label`, a row for each."""
    (legend,) = filter(None, [ax.get_legend(), *ax.figure.legends])
    labels = [text.get_text() for text in legend.get_texts()]
    key = legend.legend_handles[labels.index(str(label))]
    return in_colour(ax, key.get_color())


def in_colour(ax, colour):
    lines = [line for line in ax.lines if same_color(line.get_color(), colour)]
    return np.vstack([line.get_xydata() for line in lines])


def words_at(ax, x, y):
    """The labels that are attached to a point."""
    notes = [text for text in ax.texts if hasattr(text, "xy")]
    return [note.get_text() for note in notes if np.allclose(note.xy, (x, y))]
