"""Any fitted model: set each predictor, and see the probabilities there and along one of them."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit import data
from coursekit.display import style
from coursekit.errors import CoursekitError
from coursekit.explorers.controls import Choice, Control, Handle, Settings, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.marks import areas, plot_columns
from coursekit.models.fit import Fit, family_of, sample_of
from coursekit.models.ordinal import ordinal

MOST_FRAMES = 150
MOST_LABELS = 8  # on one axis; more would overlap


def model(fit: Fit | None = None) -> Explorer:
    """Explore a fit of your own, with a control for each predictor.

    Args:
        fit: A fitted model. By default, one of the heart data.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.model(ck.multinomial("party ~ age", ck.data.voters()))
    """
    if fit is None:
        fit = ordinal("output ~ oldpeak + sex + ca", data.heart())
    if not isinstance(fit, Fit) or not fit.terms:
        raise CoursekitError("ck.explore.model takes a fitted model with at least one predictor.")
    predictors = sample_of(fit).design.predictors
    controls: dict[str, Slider | Choice] = {
        f"x{j}": replace(control_for(fit, predictors[j]), label=label)
        for j, label in enumerate(shortened(predictors, 30))
    }
    if len(predictors) > 1:
        controls = {"along": Choice("Curves along", predictors, predictors[0]), **controls}
    return Explorer(
        description=(
            f"One panel has the fitted probability of each category of {fit.outcome} along one "
            "predictor, with the others held at their settings. The other has the probabilities "
            "at the settings, as bars."
        ),
        controls=within_budget(controls),
        backdrop=partial(backdrop, fit),
        draw=partial(draw, fit),
        handles=[
            Handle(0, place=partial(line, fit, j), move=partial(value_at, fit, j))
            for j in range(len(predictors))
        ],
    )


def control_for(fit: Fit, name: str) -> Slider | Choice:
    """It starts at the commonest level or the median, and stays within the data's range."""
    column = fit.data[name]
    if levels := sample_of(fit).design.levels.get(name):
        commonest = fit.weights.groupby(column.to_numpy()).sum().idxmax()
        return Choice(name, levels, levels[levels.index(commonest)])
    values = column.to_numpy(dtype=float)
    step = 10 ** math.floor(math.log10(np.ptp(values) / 20))
    if (values % 1 == 0).all():
        step = max(step, 1)
    low, high = math.ceil(values.min() / step - 1e-9), math.floor(values.max() / step + 1e-9)
    middle = np.quantile(values, 0.5, weights=sample_of(fit).w, method="inverted_cdf") / step
    slider = Slider(name, low * step, high * step, step, low * step)
    return replace(slider, default=slider.snap(min(max(round(middle), low), high) * step))


def within_budget(controls: dict[str, Slider | Choice]) -> dict[str, Control]:
    """Slides hold a frame for every combination, so the controls take turns to gain a stop."""
    wanted = {
        name: list(dict.fromkeys([control.default, control.stops[-1], *control.stops]))
        for name, control in controls.items()
    }
    given = dict.fromkeys(controls, 1)
    twice = [name for name in ("along", "x0") if name in controls]  # The curves start along x0.
    for _ in range(MOST_FRAMES):
        for name in (*twice, *controls):
            frames = math.prod(given.values()) // given[name] * (given[name] + 1)
            given[name] += given[name] < len(wanted[name]) and frames <= MOST_FRAMES
    return {name: replace(c, frames=wanted[name][: given[name]]) for name, c in controls.items()}  # type: ignore[arg-type]


def line(fit: Fit, j: int, settings: Settings) -> tuple[float, None] | None:
    """Predictor j's upright line, while the curves run along that predictor."""
    design, value = sample_of(fit).design, settings[f"x{j}"]
    if settings.get("along", design.predictors[0]) != design.predictors[j]:
        return None
    levels = design.levels.get(design.predictors[j])
    return levels.index(value) if levels else value, None


def value_at(fit: Fit, j: int, x: float, _: float, __: Settings) -> dict[str, object]:
    design = sample_of(fit).design
    levels = design.levels.get(design.predictors[j])
    return {f"x{j}": levels[min(max(round(x), 0), len(levels) - 1)] if levels else x}


def backdrop(fit: Fit, figure: Figure, along: str | None = None) -> None:
    along = along or sample_of(fit).design.predictors[0]
    curves, bars = figure.subplots(1, 2, width_ratios=[2, 1])
    curves.set(xlabel=style.plain(cut(along, 50, 25)), ylabel="probability", ylim=(-0.03, 1.03))
    if levels := sample_of(fit).design.levels.get(along):
        label_places(curves, levels)
    else:
        values = fit.data[along].to_numpy(dtype=float)
        margin = 0.03 * np.ptp(values)
        curves.set_xlim(values.min() - margin, values.max() + margin)
        seen = np.unique(np.quantile(values, np.linspace(0, 1, 400), method="nearest"))
        curves.plot(seen, np.full(len(seen), -0.015), "|", color=style.MUTED, ms=6)
    # The bars' names and coloured squares are also the key to the curves.
    count = len(fit.categories)
    rows = labelled_places(count)
    bars.set_yticks(rows, wrapped(fit.categories, 24, lines=2 if count <= 5 else 1)[:: rows.step])
    bars.scatter(np.full(count, -0.08), range(count), marker="s", c=colours(fit))
    bars.set(xlabel="probability", xlim=(-0.16, 1.3), xticks=[0, 0.5, 1], ylim=(count - 0.4, -0.6))
    figure.suptitle(style.plain(f"Outcome: {cut(fit.outcome, 70, 25)}"), fontsize=12)


def draw(fit: Fit, curves: Axes, bars: Axes, along: str | None = None, **settings: object) -> str:
    design = sample_of(fit).design
    along = along or design.predictors[0]
    case = {name: settings[f"x{j}"] for j, name in enumerate(design.predictors)}
    if levels := design.levels.get(along):
        path, places, here = levels, np.arange(len(levels), dtype=float), levels.index(case[along])
    else:
        places = np.linspace(fit.data[along].min(), fit.data[along].max(), 80)
        path, here = list(places), case[along]  # type: ignore[assignment]
    rows = pd.DataFrame({**case, along: [case[along], *path]})
    pi, *others = fit.probabilities(rows).to_numpy()
    if levels:
        for curve, colour in zip(np.transpose(others), colours(fit), strict=True):
            curves.plot(places, curve, "o:", color=colour)
    else:
        plot_columns(curves, places, others, colours(fit))
    curves.plot([here, here], [0, 1], color=style.INK, linewidth=1)
    boxes = [[(0, k - 0.35), (x, k - 0.35), (x, k + 0.35), (0, k + 0.35)] for k, x in enumerate(pi)]
    areas(bars, boxes, colours(fit))
    if len(pi) <= MOST_LABELS:
        for row, value in enumerate(pi):
            bars.text(value + 0.03, row, style.number(value), va="center", fontsize=11)
    varied = shortened(design.predictors, 40)[design.predictors.index(along)]
    likeliest = shortened(fit.categories, 40)[int(pi.argmax())]
    return (
        f"The curves vary {varied} alone. At the vertical line, the most probable category "
        f"is {likeliest}, at {pi.max():.2f}."
    )


def colours(fit: Fit) -> list[str]:
    return style.colours(len(fit.categories), ordered=family_of(fit).ordered)


def labelled_places(count: int) -> range:
    return range(0, count, math.ceil(count / MOST_LABELS))


def label_places(ax: Axes, labels: Sequence[object]) -> None:
    places = labelled_places(len(labels))
    names = [style.plain(name) for name in shortened(labels, 20)[:: places.step]]
    crowded = max(map(len, names)) * len(names) > 28
    ax.set_xticks(places, names, rotation=30 * crowded, ha="right" if crowded else "center")
    ax.set_xlim(-0.6, len(labels) - 0.4)


def wrapped(labels: Sequence[object], width: int, lines: int) -> list[str]:
    """A line ends at a word, so each break may waste a few characters."""
    names = shortened(labels, lines * width - 6 * (lines - 1))
    return [style.plain(textwrap.fill(name, width)) for name in names]


def shortened(labels: Sequence[object], width: int) -> list[str]:
    """The labels in at most `width` characters each, and still different from one another."""
    texts = [str(label) for label in labels]
    if max(map(len, texts)) <= width:
        return texts
    # Survey answers often start with the same words, which tell them apart least.
    words = [text.split(" ") for text in texts]
    shared = next((at for at, same in enumerate(zip(*words, strict=False)) if len({*same}) > 1), 0)
    if shared:
        texts = ["…" + " ".join(each[shared:]) for each in words]
    for tail in (0, width // 2):
        names = [cut(text, width, tail) for text in texts]
        if len(set(names)) == len(names):
            return names
    return [cut(f"{number}. {text}", width, 0) for number, text in enumerate(texts, 1)]


def cut(text: str, width: int, tail: int) -> str:
    """Too long a text keeps its start and its last `tail` characters."""
    return text if len(text) <= width else f"{text[: width - tail - 1]}…{text[len(text) - tail :]}"
