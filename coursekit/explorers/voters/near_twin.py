"""A new category takes from all the others in proportion only if it is like none of them."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coursekit import data
from coursekit.derivations.arrays import Array
from coursekit.derivations.softmax import softmax_from_logits
from coursekit.display import style
from coursekit.explorers.controls import Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.marks import bars
from coursekit.models.multinomial import multinomial

ANSWERS = ["Dem.", "Ind.", "Rep.", "New"]
COLOURS = style.colours(4)


def near_twin() -> Explorer:
    """Offer the voters an imagined fourth answer, and choose how much it is like Independent.

    Returns:
        The explorer, which shows itself as the last line of a cell.

    Example:
        >>> explorer = ck.explore.near_twin()
    """
    return Explorer(
        description=(
            "Three bar charts of one voter's probabilities. The first has the survey's three "
            "answers. In the second, a new answer takes from all three in proportion. In the "
            "third, it takes more from Independent, the more similar the two answers are."
        ),
        controls={
            "similarity": Slider("Similarity to Independent", 0, 1, 0.05, default=0.0, frames=5),
            "views": Slider("The voter's views", 1, 7, step=1, default=4, frames=7),
        },
        backdrop=backdrop,
        draw=partial(draw, multinomial("party ~ views", data.voters()).coef.to_numpy()),
    )


def with_twin(pi: Array, similarity: float) -> Array:
    """The nested logit model, where the new answer and Independent are equally attractive."""
    # Together they count as two answers at a similarity of 0, and as one at a similarity of 1.
    each = pi[1] * 2 ** (1 - similarity) / 2
    weights: Array = np.array([pi[0], each, pi[2], each])
    return weights / float(weights.sum())


def backdrop(figure: Figure) -> None:
    panels = figure.subplots(1, 3, sharey=True)
    titles = ["Three answers", "Four: the IIA forecast", "Four: at this similarity"]
    for ax, title in zip(panels, titles, strict=True):
        ax.set(title=title, xlabel="answer", xlim=(-0.6, 3.6), ylim=(0, 1))
        ax.set_xticks(range(4), ANSWERS)
    panels[0].set_ylabel("probability")


def draw(
    coef: Array, before: Axes, forecast: Axes, after: Axes, similarity: float, views: int
) -> str:
    pi = softmax_from_logits(coef @ [1, views])
    by_iia, similar = with_twin(pi, 0), with_twin(pi, similarity)
    for ax, heights in [(before, pi), (forecast, by_iia), (after, similar)]:
        bars(ax, heights, COLOURS[: len(heights)])
    return (
        f"The odds of Independent against Democrat were {pi[1] / pi[0]:.2f}, and IIA keeps them "
        f"so. At a similarity of {similarity:.2f}, they are {similar[1] / similar[0]:.2f}."
    )
