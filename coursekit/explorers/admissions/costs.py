"""What the two kinds of error cost decides where the threshold belongs."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from coursekit.analysis.thresholds import Roc, roc, threshold_table
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.explorers.admissions import ADMITTED, REJECTED, admissions_fit, roc_square
from coursekit.explorers.controls import Handle, Settings, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.marks import areas, band, spot

HIGHEST = 0.85
THRESHOLDS = np.linspace(0, HIGHEST, 341)
FP_FILL, FN_FILL = style.tint(REJECTED, 0.55), style.tint(ADMITTED, 0.55)


def costs() -> Explorer:
    """Set the cost of a false negative, when a false positive costs 1.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.costs()
    """
    fit = admissions_fit()
    curve = roc(fit)
    stops = [0.25, 0.5, 0.75, 1, 1.5, 2, 2.15, 2.5, 3, 3.5, 4, 4.5, 5]
    sweep = threshold_table(fit, thresholds=THRESHOLDS)
    fp, fn = sweep[["FP", "FN"]].to_numpy().T
    return Explorer(
        description=(
            "The total cost of the errors is plotted against the threshold, split into false "
            "positives and false negatives, with its lowest point marked. Beside it, a straight "
            "line of equal cost touches the ROC curve at that same threshold."
        ),
        controls={"price": Slider("Cost of a false negative", 0.25, 5, 0.05, 3.0, frames=stops)},
        backdrop=partial(backdrop, curve, fp),
        draw=partial(draw, curve, fp, fn),
        handles=[Handle(0, place=formula_line, move=price_at)],
    )


def formula_line(settings: Settings) -> tuple[float, None]:
    return 1 / (1 + settings["price"]), None


def price_at(t: float, _: float, __: Settings) -> dict[str, float]:
    return {"price": 1 / t - 1 if t > 0 else np.inf}


def backdrop(curve: Roc, fp: Array, figure: Figure) -> None:
    totals, square = figure.subplots(1, 2, width_ratios=[1.65, 1])
    totals.set(title="The cost of each threshold", xlabel="threshold, t")
    totals.set(ylabel="total cost (a false positive costs 1)", xlim=(0, HIGHEST), ylim=(0, 800))
    areas(totals, [band(THRESHOLDS, fp)], [FP_FILL])
    key = {
        "false negatives": Patch(color=FN_FILL),
        "false positives": Patch(color=FP_FILL),
        "the formula's t": Line2D([], [], color=style.ACCENT, linestyle="--"),
        "lowest cost here": Line2D([], [], color=style.INK, marker="o", ms=9, linestyle=""),
    }
    totals.legend(key.values(), key, loc="upper left", ncols=2, borderaxespad=0.1)
    roc_square(square, curve)


def draw(curve: Roc, fp: Array, fn: Array, totals: Axes, square: Axes, price: float) -> str:
    total = fp + price * fn
    areas(totals, [band(THRESHOLDS, total, fp)], [FN_FILL])
    totals.plot(THRESHOLDS, total, color=style.INK, linewidth=1.5)

    formula = 1 / (1 + price)
    totals.plot([formula, formula], [0, 640], color=style.ACCENT, linestyle="--")
    by_formula = curve.table.iloc[(curve.table.index >= formula).sum() - 1]
    best = curve.cheapest(false_negative=price)
    paid, least = (row["FP"] + price * row["FN"] for row in (by_formula, best))
    spot(totals, best["threshold"], least)

    # Along this line, what is saved on false negatives is spent on false positives.
    slope = (best["FP"] + best["TN"]) / (price * (best["TP"] + best["FN"]))
    ends = np.array([-0.03, 1.03])
    level = best["TPR"] + slope * (ends - best["FPR"])
    square.plot(ends, level, color=style.INK, linewidth=1.2, gid="runs-off")
    spot(square, best["FPR"], best["TPR"])
    return (
        f"The formula gives t = 1 ÷ (1 + {price:g}) = {formula:.3f}, which costs {paid:g} on these "
        f"applicants. Their lowest cost is {least:g}, at t = {best['threshold']:.3f}. "
        f"The line of equal cost has slope {slope:.2f}."
    )
