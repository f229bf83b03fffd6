"""The penalty for a parameter decides which model wins: 2 is AIC's, and log n is BIC's."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit.display import style
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.heart.searches import LOOKS, Searches, searches

ENDS = np.array([0, 42])


def penalty() -> Explorer:
    """Compare the models on the heart data's two AIC paths, at any penalty for a parameter.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.penalty()
    """
    found = searches()
    stops = [0, 0.3, 0.6, 0.7, 1, 1.5, 3, 4, 5, 5.7, 7, 8, 10]
    return Explorer(
        description=(
            "Deviance falls as parameters are added along the ordinal and multinomial paths, and "
            "a straight line whose steepness is the penalty touches the winner from below. A "
            "second panel adds the penalty to each deviance, and circles the lowest total."
        ),
        controls={"price": Slider("Penalty", 0, 10, 0.1, default=2.0, frames=stops)},
        backdrop=partial(backdrop, found),
        draw=partial(draw, found),
    )


def backdrop(found: Searches, figure: Figure) -> None:
    plane, totals = figure.subplots(1, 2)
    plane.set(title="Fit against size", xlabel="parameters, m", ylabel="deviance, D")
    plane.set(xlim=tuple(ENDS), ylim=(470, 780))
    for model, (line, colour) in LOOKS.items():
        path = found[model].path
        plane.plot(path["n_params"], path["deviance"], line, color=colour, label=model)
    plane.plot([], [], "--", color=style.INK, linewidth=1.2, label="equal totals")
    plane.legend(loc="upper right")
    totals.set(
        title="With the penalty added", xlabel="terms in the model", ylabel="D + penalty × m"
    )
    totals.set(xlim=(-0.4, 9.5), ylim=(470, 920), xticks=range(10))


def draw(found: Searches, plane: Axes, totals: Axes, price: float) -> Caption:
    bests = []
    for model, (line, colour) in LOOKS.items():
        path = found[model].path
        # Rounded first, so that the sum shown is right.
        total = (path["deviance"].round(1) + price * path["n_params"]).to_numpy()
        totals.plot(total, line, color=colour)
        size = int(total.argmin())
        best = path.iloc[size]
        bests.append((total[size], model, size, best["deviance"], best["n_params"]))

    least, winner, size, deviance, m = min(bests)
    plane.plot(ENDS, least - price * ENDS, "--", color=style.INK, linewidth=1.2, gid="runs-off")
    for ax, x, y in [(plane, m, deviance), (totals, size, least)]:
        ax.plot(x, y, "o", mfc="none", mec=style.INK, ms=17, mew=2)
    names = {2.0: ", which is AIC's", round(np.log(found[winner].fit.n_obs), 1): ", about BIC's"}
    return Caption(
        f"At a penalty of {price:.1f}{names.get(price, '')}, the best of these models is the "
        f"{winner} one with {size} terms and {m:.0f} parameters.",
        [
            [f"best {model}", f"{terms} terms", f"{D:.1f} + {price:.1f} × {k:.0f} = {total:.1f}"]
            for total, model, terms, D, k in bests
        ],
    )
