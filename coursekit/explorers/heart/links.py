"""One latent variable under three links: its scale changes far more than its slices do."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit

from coursekit import data
from coursekit.derivations.arrays import Array
from coursekit.display import style
from coursekit.display.style import number
from coursekit.explorers.controls import Choice, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.heart import COLOURS, by_severity, cut_density
from coursekit.explorers.marks import bars, lines, spot
from coursekit.models.ordinal import ordinal

LEFT, RIGHT = -4, 9
SEXES = ["woman", "man"]
NOISE: dict[str, tuple[str, Callable[[Array], Array]]] = {
    "logit": ("logistic", lambda z: expit(z) * expit(-z)),
    "probit": ("normal", lambda z: np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)),
    "cloglog": ("extreme-value", lambda z: np.exp(z - np.exp(z))),
}

# A link's slopes, its cutpoints, and its five probabilities for each sex and vessel count.
Fitted = dict[str, tuple[Array, Array, Array]]


def links() -> Explorer:
    """Fit the heart model with a logit, probit or cloglog link, and compare one patient's areas.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.links()
    """
    heart = data.heart()
    patients = pd.DataFrame({"sex": np.repeat([0, 1], 4), "ca": np.tile(range(4), 2)})
    fitted: Fitted = {}
    for link in NOISE:
        fit = ordinal("output ~ sex + ca", heart, link=link)
        pi = fit.probabilities(patients).to_numpy().reshape(2, 4, 5)
        fitted[link] = fit.coef.to_numpy(), fit.cutpoints.to_numpy(), pi
    return Explorer(
        description=(
            "The density of one patient's latent variable is cut at four cutpoints into five "
            "coloured areas. The link sets its shape and its width. A bar chart shows the five "
            "areas, with a line across each bar at the logit model's value."
        ),
        controls={
            "link": Choice("Link", list(NOISE), default="logit"),
            "sex": Choice("Patient", SEXES, default="woman"),
            "ca": Slider("Vessels, ca", 0, 3, step=1, default=2, frames=4),
        },
        backdrop=backdrop,
        draw=partial(draw, fitted),
    )


def backdrop(figure: Figure) -> None:
    latent, areas = figure.subplots(1, 2, width_ratios=[2, 1])
    latent.set(title="The latent variable, xβ (●) plus noise", xlabel="latent variable, Y*")
    latent.set(xlim=(LEFT, RIGHT), ylim=(0, 0.52), ylabel="density", yticks=[0, 0.2, 0.4])
    areas.set(title="The five areas", ylabel="probability, π", ylim=(0, 1.05))
    by_severity(areas)
    areas.plot([], [], color=style.INK, label="logit model")
    areas.legend(loc="upper right", handlelength=1)


def draw(fitted: Fitted, latent: Axes, areas: Axes, link: str, sex: str, ca: int) -> str:
    (beta, alpha, table), (noise, density) = fitted[link], NOISE[link]
    man = SEXES.index(sex)
    xb = float(beta @ [man, ca])
    cut_density(latent, lambda y: density(y - xb), alpha, tops=(0.41, 0.46))
    spot(latent, xb, 0)

    pi, logit = table[man, ca], fitted["logit"][2][man, ca]
    bars(areas, pi, COLOURS, decimals=None)
    levels = [[(j - 0.45, y), (j + 0.45, y)] for j, y in enumerate(logit)]
    lines(areas, levels, ["white"], linewidths=4.4)  # an edge, to show the line on a dark bar
    lines(areas, levels, [style.INK])
    for j in range(5):
        is_in_the_way = 0 < logit[j] - pi[j] < 0.1
        top = logit[j] if is_in_the_way else pi[j]
        areas.text(j, top + 0.02, number(pi[j]), ha="center", fontsize=11)
    said = f"With {noise} noise, the slopes are {beta[0]:.2f} and {beta[1]:.2f}, so xβ = {xb:.2f}."
    if link == "logit":
        return f"{said} Choose another link, and compare its bars with these."
    return f"{said} The probabilities differ from the logit's by up to {abs(pi - logit).max():.2f}."
