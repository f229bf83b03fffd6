"""Time a control's move to the new picture in real JupyterLab, beside `ipywidgets.interact`.

Run `python -m benchmarks.sliders [NAME ...]` from the top of a checkout. It needs Chromium.

`interact` gets an input with the same steps and the same drawing code, on a new pyplot figure for
each move, with the notebook's default settings. The two take turns, and so feel the same load.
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
from coursekit.explorers.controls import Choice, Slider

plt.rcParams.update(style.LOOK)
controls = explorer.controls
sliders = [k for k, c in controls.items() if isinstance(c, Slider) or getattr(c, "slider", False)]
key = [*sliders, *controls][0]
control = controls[key]
if isinstance(control, Slider):
    ends = {"min": control.low, "max": control.high, "step": control.step}
    widget, read = ipywidgets.FloatSlider(control.default, **ends), control.snap
elif isinstance(control, Choice):
    kind = ipywidgets.SelectionSlider if control.slider else ipywidgets.Dropdown
    widget, read = kind(options=list(control.options), value=control.default), control.snap
else:
    first = control.options[0]
    widget = ipywidgets.Checkbox(first in control.default)
    read = lambda on: control.snap({*control.default} - {first} | ({first} if on else set()))

def redraw(moved):
    settings = explorer.defaults | {key: read(moved)}
    figure = plt.figure(figsize=style.WIDE)
    explorer.backdrop(figure, **explorer.scenery(settings))
    caption = explorer.draw(*figure.axes, **settings)
    plt.show()
    print(caption)

_ = ipywidgets.interact(redraw, moved=widget)
"""
# Moves the first slider one step, sweeping to and fro, or else the first control of another kind.
# The clock stops when the new picture is in the page: a bitmap loaded, or a drawing laid out.
MOVE = """(cell, patience) => new Promise((done, fail) => {
    const output = cell.querySelector(".jp-OutputArea"), start = performance.now();
    const drawing = output.querySelector(".ck-picture");
    const stop = () => { output.getBoundingClientRect(); done(performance.now() - start); };
    setTimeout(() => fail("No new picture came."), patience);
    if (drawing) {
        new MutationObserver((_, watch) => { watch.disconnect(); stop(); })
            .observe(drawing, {childList: true, subtree: true});
    } else {
        output.addEventListener("load", stop, {capture: true, once: true});
    }

    const slider = output.querySelector("[role=slider]");
    const other = output.querySelector("input, select, [aria-pressed]");
    const tell = input => ["input", "change"].forEach(
        kind => input.dispatchEvent(new Event(kind, {bubbles: true})));
    if (slider) {
        const [now, low, high] = drawing
            ? [slider.value, 0, slider.max]
            : [slider.ariaValueNow, slider.ariaValueMin, slider.ariaValueMax];
        if (+now >= +high) slider.dataset.key = "ArrowLeft";
        if (+now <= +low) slider.dataset.key = "ArrowRight";
        const key = slider.dataset.key ?? "ArrowRight";
        if (!drawing) return slider.dispatchEvent(new KeyboardEvent("keydown", {key}));
        slider.stepUp(key === "ArrowRight" ? 1 : -1);
        tell(slider);
    } else if (other.matches("select")) {
        other.selectedIndex = (other.selectedIndex + 1) % other.length;
        tell(other);
    } else if (other.matches("button")) {
        (other.parentElement.querySelector("[aria-pressed=true] + button") ?? other).click();
    } else {
        other.click();
    }
})"""
WARM_UP = 2


def race(lab: Lab, name: str, moves: int) -> tuple[float, float]:
    """The median milliseconds for our explorer, and for `interact`."""
    cells = [lab.run_cell(0, OURS.format(name=name)), lab.run_cell(1, INTERACT)]
    for cell in cells:
        cell.locator(".jp-OutputArea :is(img, .ck-picture)").wait_for()
    pairs = []
    for _ in range(WARM_UP + moves):
        times = []
        for cell in cells:
            lab.page.wait_for_timeout(150)
            times.append(cell.evaluate(MOVE, PATIENCE * 1000))
        pairs.append(times)
    ours, theirs = zip(*pairs[WARM_UP:], strict=True)
    return median(ours), median(theirs)


def main(names: Annotated[list[str] | None, typer.Argument()] = None, moves: int = 15) -> None:
    names = names or [name for name, _ in getmembers(explorers, isfunction)]
    with (
        TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        launch_chromium(playwright, whole=True) as browser,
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
            print(f"Median ratio {median(ratios):.1f}, lowest {min(ratios):.1f}. Goals: 10 and 6.")


if __name__ == "__main__":
    typer.run(main)
