"""Which terms earn their place: drop-one tests, a selection's path, and VIFs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import chdtri

from coursekit.analysis import collinearity, comparison
from coursekit.analysis.selection import Selection, select
from coursekit.display import style
from coursekit.display.formatting import p_text
from coursekit.display.plot.canvas import canvas, name_rows, note, result_of, table_of, tall
from coursekit.models.fit import Fit


@style.look()
def drop1(table: pd.DataFrame | Fit, ax: Axes | None = None) -> Axes:
    """The rise in deviance when each term is dropped, against its 5% critical value.

    Args:
        table: The result of `ck.drop1`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ax = ck.plot.drop1(fit)
    """
    table = table_of(table, comparison.drop1, "statistic", "df", "p_value")
    ax = canvas(ax, "G², the rise in deviance", "Term dropped", size=tall(1.4 * len(table)))
    if table.attrs.get("wald"):
        ax.set(xlabel="Wald's statistic", ylabel="Term")
        statistics = table["statistic"].fillna(0)
        _bars(ax, statistics, [p_text(p) for p in table["p_value"]], clear_of=statistics)
        return ax
    if "simulated_p_value" in table or table.attrs.get("unsafe"):
        p_values = table.get("simulated_p_value", pd.Series(np.nan, table.index))
        texts = ["" if np.isnan(p) else p_text(p) for p in p_values]
        _bars(ax, table["statistic"], texts, clear_of=table["statistic"])
        unsafe = "χ² fails for this fit. For p-values, use ck.drop1(fit, simulate=1000)."
        note(ax, "The p-values are simulated." if any(texts) else unsafe)
        return ax
    critical = pd.Series(chdtri(table["df"].to_numpy(), 0.05), table.index)
    texts = [p_text(p) for p in table["p_value"]]
    _bars(ax, table["statistic"], texts, clear_of=critical)
    ax.plot(critical.to_numpy(), range(len(table)), "|", color=style.INK, ms=20, mew=2)
    note(ax, "A bar past its black mark has p below 0.05.")
    return ax


@style.look()
def vif(table: pd.DataFrame | Fit, ax: Axes | None = None) -> Axes:
    """Each term's variance inflation factor.

    Args:
        table: The result of `ck.vif`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ax = ck.plot.vif(fit)
    """
    table = table_of(table, collinearity.vif, "vif", "df")
    ax = canvas(ax, "Variance inflation factor", "Term", size=tall(1.2 * len(table)))
    texts = [
        f"{v:.2f}" + f" ({df} df)" * (df > 1)
        for v, df in zip(table["vif"], table["df"], strict=True)
    ]
    _bars(ax, table["vif"], texts, clear_of=table["vif"])
    ax.axvline(1, color=style.INK, lw=1, ls=":")
    note(ax, "The dotted line is 1: no correlation with the other terms.")
    return ax


@style.look()
def selection(result: "Selection[Fit] | Fit", ax: Axes | None = None) -> Axes:
    """The criterion after each move, with the moves that were tried and lost.

    Args:
        result: The result of `ck.select`, or a fit, to use its defaults.
        ax: The axes to draw on. By default, new ones.

    Returns:
        The axes.

    Example:
        >>> fit = ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())
        >>> ax = ck.plot.selection(fit)
    """
    result = result_of(result, select, Selection)
    path, tried, name = result.path, result.candidates, result.criterion
    moves = [
        f"{action} {term}".strip()
        for action, term in zip(path["action"], path["term"], strict=True)
    ]
    moves += ["stop"] * bool((tried["step"] == len(path)).any())
    ax = canvas(ax, f"{name.upper()} (lower is better)", "Move", size=tall(len(moves) + 1))
    ax.plot(tried[name], tried["step"], "|", color=style.MUTED, ms=9)
    ax.plot(path[name], path.index, "o-", color=style.ACCENT)
    ax.axvline(path[name].iloc[-1], color=style.MUTED, lw=1, ls=":", zorder=1)
    name_rows(ax, moves)
    note(ax, "Grey marks are the other moves that were tried.")
    return ax


def _bars(ax: Axes, lengths: pd.Series, texts: list[str], clear_of: pd.Series) -> None:
    ax.barh(range(len(lengths)), lengths, height=0.6, color=style.tint(style.ACCENT, 0.6))
    ends = [max(pair) for pair in zip(lengths, clear_of, strict=True)]
    for row, (end, text) in enumerate(zip(ends, texts, strict=True)):
        ax.annotate(text, (end, row), (6, 0), textcoords="offset points", va="center", fontsize=11)
    ax.set_xlim(0, 1.3 * max(ends))
    name_rows(ax, list(lengths.index))
