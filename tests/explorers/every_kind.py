"""An explorer with every kind of control, handle and mark. Its text is also run as a cell."""

import numpy as np

from coursekit.explorers.controls import Choice, Handle, Slider, Ticks
from coursekit.explorers.frame import Explorer

GRID = np.linspace(0, 10, 12)


def backdrop(figure):
    plane, shades = figure.subplots(1, 2, sharey=True)
    plane.set(xlim=(0, 10), ylim=(0, 10), ylabel="up", title="a < b & c")
    plane.plot(GRID, GRID, "s", color="black", label="black squares")
    shades.set(xlim=(0, 10), xlabel=r"$\sum_k \beta_k^2$")
    shades.imshow(np.outer(GRID, GRID), extent=(0, 10, 0, 10), aspect="auto")
    shades.plot([], [], color="tomato", label="a rather long name for a key")
    figure.legend(loc="outside right center")


def draw(plane, shades, x, y, band, extras):
    plane.plot(x, y, "o", color="black", mec="white", clip_on=False)
    plane.text(1, 9, f'<i id="x">{x}</i>', fontsize=7)
    plane.bar(8, 3, hatch="//", facecolor="white", edgecolor="black")
    shades.contourf(GRID, GRID, np.add.outer(GRID, GRID), [0, x + 1], colors=["tomato"])
    shades.axhline(y, color="white")
    return f"{x} | {y} | {band} | {'+'.join(extras)} |"


def every_kind(draw=draw):
    return Explorer(
        description='A "dot" <b>',
        controls={
            "x": Slider("A long label, from $5 to $9", 0, 10, 1, default=2, frames=[2, 8]),
            "y": Slider("Up", 0, 10, step=0.5, default=5.0, frames=[1, 5]),
            "band": Choice("Band", ["<b>low</b>", "$5 to $9"], default="<b>low</b>"),
            "extras": Ticks("Extras", ["a_b", "<i>"], default=(), frames=[["a_b", "<i>"]]),
        },
        backdrop=backdrop,
        draw=draw,
        handles=[Handle(0, x="x", y="y"), Handle(1, y="y")],
        most_frames=0,
    )
