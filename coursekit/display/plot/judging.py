"""Thresholds, ROC curves, calibration and cross-validation."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from coursekit.analysis import calibration as calibrating
from coursekit.analysis import classification, multiclass_auc, thresholds
from coursekit.analysis.cases import Cases
from coursekit.analysis.cross_validation import CrossValidation, cross_validate
from coursekit.analysis.multiclass_auc import OneVsRest
from coursekit.analysis.thresholds import Roc
from coursekit.display import style
from coursekit.display.plot.canvas import SQUARE, canvas, legend, looks, note, result_of, table_of
from coursekit.models.fit import Fit

UNIT = (-0.02, 1.02)
DASHES = ("-", "--", ":", "-.")
FPR, TPR = "False positive rate (1 − specificity)", "True positive rate (sensitivity)"


@style.look()
def threshold_table(table: pd.DataFrame | Fit | Cases, ax: Axes | None = None) -> Axes:
    """TPR, FPR and accuracy against the threshold.

    Args:
        table: The result of `ck.threshold_table`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
        >>> ax = ck.plot.threshold_table(fit)
    """
    whole = table_of(table, thresholds.threshold_table, "TPR", "FPR", "accuracy").sort_index()
    table = whole[np.isfinite(whole.index)]
    ax = canvas(
        ax,
        "Threshold",
        "Rate",
        str(table.columns.name or "").replace("positive", "Positive class", 1),
    )
    # Between two scores the rates are those of the higher. Between chosen thresholds, unknown.
    steps = {"drawstyle": "steps-pre"} if len(table) < len(whole) else {"marker": "o"}
    pens = zip(
        ("TPR", "FPR", "accuracy"), (style.ACCENT, style.INK, style.MUTED), DASHES[:3], strict=True
    )
    for name, colour, dashes in pens:
        ax.plot(table.index, table[name], color=colour, ls=dashes, label=name)[0].set(**steps)
    ax.set_ylim(UNIT)
    legend(ax)
    return ax


@style.look()
def roc(curve: Roc | Fit | Cases, ax: Axes | None = None, label: str | None = None) -> Axes:
    """The ROC curve with Youden's point.

    Args:
        curve: The result of `ck.roc`, or a fit.
        label: A name for the legend, so that several curves can share one `ax`.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
        >>> ax = ck.plot.roc(fit, label="all three")
        >>> ax = ck.plot.roc(fit.refit(["gpa"]), label="gpa alone", ax=ax)
        >>> ax.get_legend_handles_labels()[1]
        ['all three: AUC 0.693', 'gpa alone: AUC 0.619']
        >>> ax.figure.savefig("roc.png")
    """
    curve = result_of(curve, thresholds.roc, Roc)
    ax = _unit_square(canvas(ax, FPR, TPR, f"Positive class: {curve.positive}", SQUARE))
    earlier = sum(line.get_gid() == "roc" for line in ax.lines)
    colour = (style.ACCENT, style.INK, style.MUTED)[earlier % 3]
    name = f"AUC {curve.auc:.3f}" if label is None else f"{label}: AUC {curve.auc:.3f}"
    points = (curve.table["FPR"], curve.table["TPR"])
    ax.plot(*points, color=colour, ls=DASHES[earlier % 4], label=style.plain(name), gid="roc")
    if label is None:
        best = curve.youden
        name = f"Youden's point, t = {best['threshold']:.3g}".replace("inf", "∞")
        ax.plot(best["FPR"], best["TPR"], "o", color=colour, mfc="white", mew=2, ms=9, label=name)
    ax.legend(loc="lower right" if curve.auc >= 0.5 else "upper left")
    return ax


@style.look()
def one_vs_rest(result: OneVsRest | Fit | Cases, ax: Axes | None = None) -> Axes:
    """Each category's ROC curve against all the others.

    Args:
        result: The result of `ck.one_vs_rest`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ax = ck.plot.one_vs_rest(fit)
    """
    result = result_of(result, multiclass_auc.one_vs_rest, OneVsRest)
    ax = _unit_square(canvas(ax, FPR, TPR, "Each class against the rest", SQUARE))
    pens = looks(list(result.auc.index), result.ordered)
    for k, (category, curve) in enumerate(result.curves.items()):
        name, colour = f"{pens[category]['label']}: AUC {curve.auc:.3f}", pens[category]["color"]
        ax.plot(curve.table["FPR"], curve.table["TPR"], color=colour, ls=DASHES[k % 4], label=name)
    ax.legend(loc="lower right", ncols=1 + len(result.curves) // 13)
    return ax


@style.look()
def calibration(table: pd.DataFrame | Fit | Cases, ax: Axes | None = None) -> Axes:
    """The share observed against the mean probability, which agree on the diagonal.

    Args:
        table: The result of `ck.calibration`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
        >>> ax = ck.plot.calibration(fit)
    """
    table = table_of(
        table, calibrating.calibration, "cases", "predicted", "observed", "lower", "upper"
    )
    ax = _unit_square(canvas(ax, "Predicted probability", "Share observed", "Calibration"))
    groups = dict(list(table.groupby(level=0, sort=False)))
    pens = looks(list(groups), table.attrs.get("ordered", False))
    for category, bins in groups.items():
        pen = pens[category]
        colour = pen["color"] if len(groups) > 1 else style.ACCENT
        x, area = bins["predicted"], 18 + 130 * bins["cases"] / table["cases"].max()
        ax.vlines(x, bins["lower"], bins["upper"], color=colour, lw=1.2, alpha=0.45)
        ax.scatter(
            x,
            bins["observed"],
            area,
            colour,
            marker=pen["marker"],
            label=pen["label"],
            zorder=3,
            clip_on=False,
        )
    legend(ax, "Category")
    note(ax, "A larger point holds more cases. Bars are confidence intervals.")
    return ax


@style.look()
def cross_validation(cv: CrossValidation | Fit, ax: Axes | None = None) -> Axes:
    """Each fold's accuracy, with the accuracy on all the held-out cases and on the fitted ones.

    Args:
        cv: The result of `ck.cross_validate`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
        >>> ax = ck.plot.cross_validation(fit)
    """
    cv = result_of(cv, cross_validate, CrossValidation)
    ax = canvas(ax, "Fold", "Accuracy", f"{len(cv.by_fold)}-fold cross-validation")
    ax.plot(cv.by_fold["accuracy"], "o", color=style.ACCENT, label="one fold", zorder=3)
    ax.axhline(cv.accuracy, color=style.ACCENT, lw=1.6, label=f"held out: {cv.accuracy:.3f}")
    if not cv.select:  # with selection, the fit only lists the candidates
        fitted = classification.accuracy(cv.fit)
        ax.axhline(fitted, color=style.MUTED, ls="--", lw=1.6, label=f"training: {fitted:.3f}")
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    legend(ax)
    return ax


def _unit_square(ax: Axes) -> Axes:
    ax.plot([0, 1], [0, 1], color=style.MUTED, lw=1, ls=":", zorder=1)
    ax.set(xlim=UNIT, ylim=UNIT)
    return ax
