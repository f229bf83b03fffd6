"""Measure how explorers move on a published page, and what their films cost.

Run `python -m benchmarks.gliding [NAME ...]` from the top of a checkout. It needs Chromium.
"""

from inspect import getmembers, isfunction
from time import process_time
from typing import Annotated

import typer
from playwright.sync_api import Page, sync_playwright

from coursekit import explorers
from tests.browser import launch_chromium
from tests.explorers.looking import play

# The readings that each slider gives from the defaults, as keys take it from end to end.
STOPS = """figure => [...figure.querySelectorAll("[type=range]")].map((slider) => {
    const readings = new Set();
    figure.querySelector(".ck-reset").click();
    for (let at = 0; at <= slider.max; at++) {
        slider.value = at;
        slider.dispatchEvent(new Event("input", {bubbles: true}));
        readings.add(slider.ariaValueText);
    }
    return readings.size;
})"""
# Each ring is dragged 300 pixels in each of its directions, 2 at a time, and let go after 40.
# This gives its longest hop in a step, and the furthest that it then goes to settle.
HOPS = """async figure => {
    const screen = figure.querySelector(".ck-screen");
    let hop = 0, settling = 0;
    for (const ring of figure.querySelectorAll(".ck-handle:not([hidden])")) {
        const ways = ["x", "y"].map((way) => ring.dataset.ways.includes(way));
        const centre = () => {
            const {x, y, width, height} = ring.getBoundingClientRect();
            return [x + width / 2, y + height / 2];
        };
        const from = (place) => Math.hypot(...centre().map((n, at) => ways[at] * (n - place[at])));
        const fire = (target, kind, [clientX, clientY]) => target.dispatchEvent(
            new PointerEvent(kind, {bubbles: true, pointerId: 1, clientX, clientY}));
        for (const [dx, dy] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
            for (const length of ways[Math.abs(dy)] ? [40, 300] : []) {
                figure.querySelector(".ck-reset").click();
                const start = centre();
                fire(ring, "pointerdown", start);
                for (let far = 2; far <= length; far += 2) {
                    const before = centre();
                    fire(screen, "pointermove", [start[0] + dx * far, start[1] + dy * far]);
                    hop = Math.max(hop, from(before));
                }
                const held = centre();
                fire(screen, "lostpointercapture", held);
                settling = Math.max(settling, from(held));
            }
        }
    }
    return [hop, settling];
}"""


def measure(page: Page, script: str) -> str:
    page.emulate_media(reduced_motion="reduce")  # so that marks settle at once
    figure = play(page, script)
    hop, settling = figure.evaluate(HOPS)
    return f"{len(script) / 1000:6.0f}{hop:6.0f}{settling:9.0f}  {figure.evaluate(STOPS)}"


def main(names: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    names = names or [name for name, _ in getmembers(explorers, isfunction)]
    print(f"{'explorer':22}{'frames':>7}{'CPU, s':>8}{'kB':>6}{'hop':>6}{'settling':>9}  stops")
    with sync_playwright() as playwright, launch_chromium(playwright, whole=True) as browser:
        page = browser.new_page(viewport={"width": 920, "height": 720})
        for name in names:
            explorer = getattr(explorers, name)()
            began = process_time()
            film = explorer.film()
            script = film.script()
            cost = f"{len(film.frames):7}{process_time() - began:8.1f}"
            print(f"{name:22}{cost}{measure(page, script)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
