"""Explorers in the real JupyterLab, where nbval cannot see."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.jupyterlab import PATIENCE

pytestmark = pytest.mark.browser
expect.set_options(timeout=PATIENCE * 1000)

LESSON = "notebooks/02-softmax.ipynb"
PIXELS = """async picture => {
    await picture.decode();
    const canvas = Object.assign(document.createElement("canvas"), {width: 920, height: 400});
    canvas.getContext("2d").drawImage(picture, 0, 0, 920, 400);
    return canvas.toDataURL();
}"""
EVERY_CONTROL = """
import time
from coursekit.explorers.controls import Choice, Slider, Ticks
from coursekit.explorers.frame import Explorer

drawn = []

def draw(ax, x, band, extras):
    time.sleep(0.3)  # slower than any drag
    drawn.append(x)
    ax.plot(x / 100, 0.5, "ko")
    return f"{x} | {band} | {'+'.join(extras)} | drawn {len(drawn)}"

Explorer(
    description='A "dot" <b>',
    controls={
        "x": Slider("A long label, from $5 to $9", 0, 100, step=1, default=0),
        "band": Choice("Band", ["<b>low</b>", "$5 to $9"], default="<b>low</b>"),
        "extras": Ticks("Extras", ["a_b", "<i>"], default=()),
    },
    backdrop=lambda figure: figure.subplots(),
    draw=draw,
)
"""


def test_a_slider_in_lesson_2_moves_by_keyboard_and_resets(lab):
    cells = nbformat.read(lab.folder / LESSON, as_version=4).cells
    at = [cell.source for cell in cells].index("ck.explore.softmax()")
    lab.open(LESSON)
    lab.run_all()
    explorer = lab.run_cell(at).locator(".ck-explorer")
    picture = explorer.get_by_role("img", name="Three bar charts")
    caption = explorer.locator("[aria-live=polite]")
    expect(caption).to_contain_text("π₂ = 0.665")
    before = picture.evaluate(PIXELS)

    explorer.get_by_role("slider", name="Logit of type 2").press("ArrowRight")
    expect(caption).to_contain_text("π₂ = 0.687")  # e^1.1 / (1 + e^1.1 + e^-1)
    assert picture.evaluate(PIXELS) != before

    explorer.get_by_role("button", name="Reset").press("Enter")
    expect(caption).to_contain_text("π₂ = 0.665")
    assert picture.evaluate(PIXELS) == before


def test_every_kind_of_control_takes_the_keyboard_and_a_drag_skips_stale_frames(lab):
    lab.open(lab.add([EVERY_CONTROL]))
    explorer = lab.run_cell(0).locator(".ck-explorer")
    caption = explorer.locator(".ck-caption")
    expect(caption).to_contain_text("0 | <b>low</b>")
    expect(explorer.get_by_role("img")).to_have_attribute("alt", 'A "dot" <b>')
    label = explorer.locator(".widget-slider label")
    expect(label).to_have_text("A long label, from $5 to $9")
    assert label.evaluate("label => label.scrollWidth <= label.clientWidth")

    explorer.get_by_role("button", name="$5 to $9").press("Space")
    explorer.get_by_role("checkbox", name="<i>").press("Space")
    expect(caption).to_contain_text("0 | $5 to $9 | <i>")

    explorer.get_by_role("slider").evaluate(
        """async handle => {
            for (let press = 0; press < 100; press++) {
                handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
                await new Promise(next => setTimeout(next));
            }
        }"""
    )
    expect(caption).to_contain_text("100 |")
    assert int(caption.inner_text().split()[-1]) < 50
