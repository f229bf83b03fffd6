"""Cutpoints divide a latent variable's distribution into the categories' probabilities."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit

from coursekit import data
from coursekit.derivations.cumulative import category_probabilities
from coursekit.display.style import number
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Handle, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.heart import COLOURS, LABEL, SUBSCRIPTS, by_severity, cut_density
from coursekit.explorers.marks import bars, spot
from coursekit.models.ordinal import ordinal

LEFT, RIGHT = -5, 11
# Each cutpoint's low and high ends, which keep the four in order, and its frames.
SLIDERS = {
    "alpha_0": (0, 2.1, [0.5]),
    "alpha_1": (2.2, 3.1, [2.2, 3.1]),
    "alpha_2": (3.2, 4.4, [4.4]),
    "alpha_3": (4.5, 7, [6.5]),
}
TOPS = (0.26, 0.33)


def latent_score() -> Explorer:
    """Slide the latent variable past the heart model's cutpoints, and move them.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.latent_score()
    """
    cutpoints = ordinal("output ~ sex + ca", data.heart()).cutpoints.to_numpy().round(1)
    return Explorer(
        description=(
            "The latent variable's bell-shaped curve is cut at four cutpoints into five coloured "
            "areas, one for each severity. A bar chart shows the five areas as probabilities."
        ),
        controls={
            "score": Slider(
                "Linear predictor", -1, 7, 0.1, default=2.3, frames=[-1, 0, 1.1, 2.8, 3.6, 5, 7]
            ),
            **{
                name: Slider(f"Cutpoint α{SUBSCRIPTS[j]}", low, high, 0.1, cutpoints[j], frames)
                for j, (name, (low, high, frames)) in enumerate(SLIDERS.items())
            },
        },
        backdrop=backdrop,
        draw=draw,
        handles=[
            Handle(0, x="score", y=0),
            *(Handle(0, x=name, y=TOPS[j % 2] + LABEL) for j, name in enumerate(SLIDERS)),
        ],
        most_frames=850,  # so that the cutpoints move finely at each stop of the linear predictor
    )


def backdrop(figure: Figure) -> None:
    latent, shares = figure.subplots(1, 2, width_ratios=[2.4, 1])
    latent.set(title="The latent variable, centred on xβ (●)", xlabel="latent variable, Y*")
    latent.set(xlim=(LEFT, RIGHT), ylim=(0, 0.39), ylabel="density", yticks=[0, 0.1, 0.2])
    shares.set(title="The five areas", ylabel="probability, π", ylim=(0, 1.05))
    by_severity(shares)


def draw(latent: Axes, shares: Axes, score: float, **cutpoints: float) -> Caption:
    alpha = np.array([cutpoints[name] for name in SLIDERS])
    cut_density(latent, lambda y: expit(y - score) * expit(score - y), alpha, TOPS)
    spot(latent, score, 0)

    gamma = expit(alpha - score)
    bars(shares, category_probabilities(gamma), COLOURS)
    below, upto = gamma[:2].round(3)  # rounded first, so that the subtraction shown is right
    return Caption(
        f"The area left of α₁ is P(Y ≤ 1) = σ({number(alpha[1] - score, 1)}) = {upto:.3f}. Of "
        f"that, {below:.3f} is also left of α₀. The area between them is π₁ = {upto - below:.3f}.",
        [[f"P(Y ≤ {j}) = {area:.3f}" for j, area in enumerate(gamma)]],
    )
