"""A ridge or lasso fit as its strength changes: the slopes, and the held-out log loss."""

import numpy as np
from matplotlib.axes import Axes

from coursekit.analysis.checks import check_has_predictors
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.display.plot.canvas import canvas, legend, note, wrapped
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, family_of, standardised_path

MOST_NAMED = 7
STRENGTH = "Strength of the penalty, λ"


@style.look()
def path(fit: Fit, ax: Axes | None = None, show: str = "slopes") -> Axes:
    """Draw what a ridge or lasso does at each strength, and mark the fit's own.

    Args:
        fit: A fit with method="ridge" or method="lasso".
        ax: The axes to draw on. By default, new ones.
        show: "slopes", for one standard deviation of each column, with the largest named; or
            "log_loss", for the cross-validated loss that the strength is chosen by.

    Returns:
        The axes.

    Example:
        >>> fit = ck.multinomial("Type ~ .", ck.data.glass(), method="lasso")
        >>> ax = ck.plot.path(fit, show="log_loss")
    """
    check_has_predictors(fit)
    if fit.strength is None:
        raise CoursekitError('Only a fit with method="ridge" or method="lasso" has a path.')
    if show not in ("slopes", "log_loss"):
        raise CoursekitError(f"show= is 'slopes' or 'log_loss', not {show!r}.")
    ax = _slopes(fit, ax) if show == "slopes" else _log_loss(fit, ax)
    ax.set_xscale("log")
    ax.axvline(fit.strength, color=style.INK, lw=1, ls=":")
    return ax


def _slopes(fit: Fit, ax: Axes | None) -> Axes:
    ax = canvas(ax, STRENGTH, "Slope for one standard deviation")
    slopes = standardised_path(fit)
    strengths, values = slopes.index.to_numpy(), slopes.to_numpy()
    named = _largest(values, own=strengths.tolist().index(fit.strength))
    ax.axhline(0, color=style.MUTED, lw=0.8)
    ax.plot(strengths, np.delete(values, named, axis=1), color=style.tint(style.MUTED, 0.4), lw=1)
    for place, colour, marker in zip(named, style.PALETTE, style.MARKERS, strict=False):
        name = slopes.columns[place]
        label = f"{name[1]}, for {name[0]}" if isinstance(name, tuple) else name
        (line,) = ax.plot(strengths, values[:, place], color=colour, marker=marker, lw=2)
        line.set(label=wrapped([label], 22)[0], markevery=4)
    against = family_of(fit).against if slopes.columns.nlevels > 1 else ""
    legend(ax, f"{fit.outcome}{against}" if against else None)
    others = " Grey lines are the smaller slopes." * (values.shape[1] > len(named))
    note(ax, f"The dotted line is this fit's strength, {fit.strength:.3g}.{others}")
    return ax


def _largest(values: Array, own: int) -> list[int]:
    """The slopes that are largest at the fit's own strength, and then along the whole path."""
    sizes = np.abs(values)
    return list(np.lexsort((-sizes.sum(axis=0), -sizes[own]))[:MOST_NAMED])


def _log_loss(fit: Fit, ax: Axes | None) -> Axes:
    ax = canvas(ax, STRENGTH, "Held-out log loss (lower is better)")
    table = fit.path
    assert table is not None
    loss, se = table.to_numpy()[:, :2].T
    ax.fill_between(table.index, loss - se, loss + se, color=style.tint(style.ACCENT), lw=0)
    ax.plot(table.index, loss, "o-", color=style.ACCENT, ms=4)
    note(
        ax,
        f"The dotted line is this fit's strength, {fit.strength:.3g}. The band is one standard "
        "error on each side.",
    )
    return ax
