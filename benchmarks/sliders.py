"""Time a control's move to the new picture in real JupyterLab, beside `ipywidgets.interact`.

Run `python -m benchmarks.sliders [NAME ...]` from the top of a checkout. It needs Chromium.

`interact` gets the same input widget and the same drawing code, on a new pyplot figure for each
move, with the notebook's default settings. The two take turns, so that both feel the same load.
"""

from inspect import getmembers, isfunction
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from playwright.sync_api import sync_playwright

from coursekit import explorers
from tests.browser import launch_chromium
from tests.jupyterlab import PATIENCE, Lab, running_lab

OURS = "import coursekit as ck\nexplorer = ck.explore.{name}()\nexplorer"
INTERACT = """
import ipywidgets, matplotlib.pyplot as plt
from coursekit.display import style

plt.rcParams.update(style.LOOK)
inputs = explorer.live().inputs
sliders = [key for key in inputs if "Slider" in type(inputs[key].view).__name__]
key = [*sliders, *inputs][0]

def redraw(moved):
    settings = explorer.defaults | {key: inputs[key].read()}
    figure = plt.figure(figsize=style.WIDE)
    explorer.backdrop(figure, **explorer.scenery(settings))
    caption = explorer.draw(*figure.axes, **settings)
    plt.show()
    print(caption)

_ = ipywidgets.interact(redraw, moved=inputs[key].parts[0])
"""
# Moves the first slider one step, sweeping to and fro, or else the first control of another kind.
MOVE = """(cell, patience) => new Promise(done => {
    const output = cell.querySelector(".jp-OutputArea"), start = performance.now();
    const stop = () => done(performance.now() - start);
    output.addEventListener("load", stop, {capture: true, once: true});
    setTimeout(() => done(null), patience);

    const slider = output.querySelector("[role=slider]");
    const other = output.querySelector("input, select, .widget-toggle-button:not(.mod-active)");
    if (slider) {
        if (+slider.ariaValueNow >= +slider.ariaValueMax) slider.dataset.key = "ArrowLeft";
        if (+slider.ariaValueNow <= +slider.ariaValueMin) slider.dataset.key = "ArrowRight";
        const key = slider.dataset.key ?? "ArrowRight";
        slider.dispatchEvent(new KeyboardEvent("keydown", {key}));
    } else if (other.matches("select")) {
        other.selectedIndex = (other.selectedIndex + 1) % other.length;
        other.dispatchEvent(new Event("change", {bubbles: true}));
    } else {
        other.click();
    }
})"""
UNCHANGED = 3000  # ms: a move that leaves the picture as it was sends nothing, and is not counted
WARM_UP = 2


def race(lab: Lab, name: str, moves: int) -> tuple[float, float]:
    """The median milliseconds for our explorer, and for `interact`."""
    cells = [lab.run_cell(0, OURS.format(name=name)), lab.run_cell(1, INTERACT)]
    for cell in cells:
        cell.locator(".jp-OutputArea img").wait_for()
    pairs = []
    for _ in range(WARM_UP + moves):
        times = []
        for cell, patience in zip(cells, (UNCHANGED, PATIENCE * 1000), strict=True):
            lab.page.wait_for_timeout(150)
            times.append(cell.evaluate(MOVE, patience))
        pairs.append(times)
    ours, theirs = zip(*(pair for pair in pairs[WARM_UP:] if None not in pair), strict=True)
    return median(ours), median(theirs)


def main(names: Annotated[list[str] | None, typer.Argument()] = None, moves: int = 15) -> None:
    names = names or [name for name, _ in getmembers(explorers, isfunction)]
    with (
        TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        launch_chromium(playwright) as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 2000})
        page.set_default_timeout(PATIENCE * 1000)
        with running_lab(page, Path(scratch)) as lab:
            lab.open(lab.add(["", ""]))
            print(f"{'explorer':28}{'ours, ms':>10}{'interact, ms':>14}{'ratio':>8}")
            ratios = []
            for name in names:
                ours, theirs = race(lab, name, moves)
                ratios.append(theirs / ours)
                print(f"{name:28}{ours:10.0f}{theirs:14.0f}{ratios[-1]:8.1f}", flush=True)
            print(f"Median ratio {median(ratios):.1f}, lowest {min(ratios):.1f}. The goal is 3.")


if __name__ == "__main__":
    typer.run(main)
