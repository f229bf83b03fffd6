"""One threshold cuts two histograms into the four cells of a matrix, and one point of a curve."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from coursekit.analysis.thresholds import Roc, roc
from coursekit.display import style
from coursekit.explorers.admissions import ADMITTED, REJECTED, admissions_fit, roc_square
from coursekit.explorers.controls import Handle, Settings, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.marks import areas, histogram, spot

STEP = 0.025  # of the slider and of the bars alike, so that the threshold never splits a bar
EDGES = np.arange(33, dtype=np.float64) * STEP
CELLS = [["TN", "FP"], ["FN", "TP"]]
# By true class, and then by predicted class.
FILLS = [[style.tint(colour, 0.3), colour] for colour in (REJECTED, ADMITTED)]


def threshold() -> Explorer:
    """Move the probability from which an applicant is predicted to be admitted.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.threshold()
    """
    fit = admissions_fit()
    pi = fit.probabilities()[fit.event]
    counts = np.array([np.histogram(pi[fit.observed == k], EDGES)[0] for k in fit.categories])
    return Explorer(
        description=(
            "Histograms of the predicted probabilities of rejected and of admitted applicants are "
            "cut by a threshold. The four pieces are the four cells of a confusion matrix, and "
            "give one point on the ROC curve."
        ),
        controls={"t": Slider("Threshold, t", 0, 0.8, STEP, default=0.5, frames=len(EDGES))},
        backdrop=partial(backdrop, roc(fit), counts),
        draw=partial(draw, counts),
        handles=[
            Handle(0, x="t"),
            Handle(1, x="t"),
            Handle(3, place=partial(roc_point, counts), move=partial(nearest_threshold, counts)),
        ],
    )


def roc_points(counts: np.ndarray) -> np.ndarray:
    """FPR and TPR, for a threshold at each edge."""
    below = np.vstack([[0, 0], counts.cumsum(axis=1).T])
    return np.asarray(1 - below / below[-1])


def roc_point(counts: np.ndarray, settings: Settings) -> tuple[float, float]:
    fpr, tpr = roc_points(counts)[round(settings["t"] / STEP)]
    return fpr, tpr


def nearest_threshold(counts: np.ndarray, x: float, y: float, _: Settings) -> dict[str, float]:
    return {"t": EDGES[np.linalg.norm(roc_points(counts) - [x, y], axis=1).argmin()]}


def backdrop(curve: Roc, counts: np.ndarray, figure: Figure) -> None:
    grid = figure.add_gridspec(2, 3, width_ratios=[1.6, 0.8, 1.3])
    for row, name in enumerate(["rejected", "admitted"]):
        ax = figure.add_subplot(grid[row, 0])
        ax.set(xlim=(-0.01, 0.81), ylim=(0, 1.1 * counts.max()), ylabel=f"number\n{name}")
    figure.axes[0].set(title="Applicants", xticklabels=[])
    figure.axes[1].set(xlabel="predicted probability of admission")

    table = figure.add_subplot(grid[:, 1])
    table.set(title="Counts", xlabel="predicted", xlim=(-0.5, 1.5), ylim=(1.5, -0.5), yticks=[])
    table.set_xticks([0, 1], ["reject", "admit"])
    table.spines[:].set_visible(False)
    for true, predicted in np.ndindex(2, 2):
        corner = (predicted - 0.48, true - 0.49)
        table.add_patch(Rectangle(corner, 0.96, 0.98, color=FILLS[true][predicted]))
        write(table, true, predicted, CELLS[true][predicted], "bottom")
    roc_square(figure.add_subplot(grid[:, 2]), curve)


def write(table: Axes, true: int, predicted: int, text: str, side: str) -> None:
    ink = "white" if predicted else style.INK
    table.text(predicted, true, text, color=ink, ha="center", va=side, fontsize=16)


def draw(counts: np.ndarray, top: Axes, bottom: Axes, table: Axes, square: Axes, t: float) -> str:
    cut = round(t / STEP)
    cells = np.column_stack([counts[:, :cut].sum(axis=1), counts[:, cut:].sum(axis=1)])
    for true, ax in enumerate([top, bottom]):
        below = histogram(EDGES[: cut + 1], counts[true, :cut])
        areas(ax, [below, histogram(EDGES[cut:], counts[true, cut:])], FILLS[true])
        ax.plot([t, t], ax.get_ylim(), color=style.INK, linewidth=2)
        for predicted in (0, 1):
            write(table, true, predicted, str(cells[true, predicted]), "top")

    (tn, fp), (fn, tp) = cells
    spot(square, fp / (fp + tn), tp / (tp + fn))
    return (
        f"The rule predicts admission for {tp} of the {tp + fn} who were admitted (TPR = "
        f"{tp / (tp + fn):.3f}), and for {fp} of the {fp + tn} who were rejected (FPR = "
        f"{fp / (fp + tn):.3f}). Its accuracy is {(tp + tn) / cells.sum():.4f}."
    )
