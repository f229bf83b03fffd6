"""Forward selection a step at a time: every move that was tried, and the one that won."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit.display import style
from coursekit.explorers.controls import Choice, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.heart.searches import LOOKS, Searches, searches
from coursekit.explorers.marks import spot

TICKS = np.array([-100, -30, -10, -3, 0, 3, 10])


def selection_path() -> Explorer:
    """Step through forward selection by AIC on the heart data, for either model.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.selection_path()
    """
    found = searches()
    tried = found["ordinal"].candidates
    terms = list(tried.loc[tried["step"] == 1, "term"])
    return Explorer(
        description=(
            "A line shows AIC falling as terms enter, steeply at first. Beside it, a bar for each "
            "term that is still outside the model shows how adding it would change AIC."
        ),
        controls={
            "model": Choice("Model", list(found), default="ordinal"),
            "step": Slider("Step", 1, len(found["ordinal"].path), step=1, default=1, frames=10),
        },
        backdrop=partial(backdrop, terms),
        draw=partial(draw, found, terms),
    )


def backdrop(terms: list[str], figure: Figure) -> None:
    path, moves = figure.subplots(1, 2, width_ratios=[1, 1.15])
    path.set(title="The path so far", xlabel="terms in the model", ylabel="AIC")
    path.set(xlim=(-0.5, 9.6), ylim=(540, 785), xticks=range(10))
    # Early gains are a hundred times the late ones, so the scale is stretched near 0.
    moves.set(title="If this term were added", xlabel="change in AIC (stretched near 0)")
    moves.set(xlim=np.arcsinh([-130, 25]), ylim=(len(terms) - 0.4, -0.7))
    moves.set_xticks(np.arcsinh(TICKS), [style.number(tick, 0) for tick in TICKS])
    moves.set_yticks(range(len(terms)), terms)
    moves.axvline(0, color=style.INK, linewidth=1)


def draw(found: Searches, terms: list[str], path: Axes, moves: Axes, model: str, step: int) -> str:
    taken, tried = found[model].path, found[model].candidates
    asked, step = step, min(step, len(taken))  # the shorter search stays at its last step
    now, offers = taken.iloc[step - 1], tried[tried["step"] == step]
    best, stops = offers.iloc[0], step == len(taken)

    line, colour = LOOKS[model]
    path.plot(taken["aic"].to_numpy()[: step + 1], line, color=colour)
    spot(path, min(step, len(taken) - 1), min(now["aic"], best["aic"]))
    if not stops:
        path.text(min(step, 8.2) - 0.1, best["aic"] + 12, best["term"], weight="bold")

    rows = [terms.index(term) for term in offers["term"]]
    colours = [style.tint(style.MUTED, 0.45)] * len(rows)
    colours[0] = colours[0] if stops else style.ACCENT
    changes = np.arcsinh(offers["aic"] - now["aic"]).to_numpy()
    moves.hlines(rows, 0, changes, colors=colours, linewidth=12)
    for term in taken["term"].iloc[1:step]:
        moves.text(0.15, terms.index(term), "in", va="center", color=style.MUTED, fontsize=11)

    if asked > step:
        return f"There is no step {asked}: this search stopped at step {step}, which is shown."
    # Rounded first, so that the numbers shown add up.
    before, after = round(now["aic"], 2), round(best["aic"], 2)
    cost = 2 * (best["n_params"] - now["n_params"])
    offer = (
        f"Step {step}: the best term is {best['term']}, which lowers the deviance by "
        f"{before - after + cost:.2f} for a penalty of {cost}."
    )
    if stops:
        return f"{offer} No term lowers AIC, so the search stops."
    return f"{offer} AIC falls from {before:.2f} to {after:.2f}."
