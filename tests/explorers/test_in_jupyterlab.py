"""Explorers in the real JupyterLab, where nbval cannot see."""

from pathlib import Path

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from coursekit_jupyter import WIDGET_VIEW
from tests.explorers.looking import CROPPED_TEXT, SMALLEST_TEXT, centre, drag, shades
from tests.jupyterlab import CURRENT, PATIENCE, running_lab

pytestmark = pytest.mark.browser
expect.set_options(timeout=PATIENCE * 1000)

EVERY_KIND = Path(__file__).with_name("every_kind.py").read_text(encoding="utf-8")
COUNTED = """
drawn = []

def counted(*panels, **settings):
    drawn.append(settings)
    if settings["x"] == 0:
        raise ValueError("<nought>")
    return f"{draw(*panels, **settings)} {len(drawn)}"

every_kind(counted)
"""
FIGURE = "from coursekit.display import style\nstyle.axes('x', 'y').plot([0, 1], color='black');"


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        with running_lab(context.new_page(), tmp_path_factory.mktemp("lab")) as lab:
            lab.open(lab.add([EVERY_KIND, COUNTED, FIGURE]))
            lab.run_cell(0)
            yield lab


@pytest.fixture
def explorer(lab):
    explorer = lab.run_cell(1).locator(".ck-explorer")
    expect(explorer.locator("[aria-live=polite]")).to_have_text("2 | 5.0 | <b>low</b> |  | 1")
    explorer.scroll_into_view_if_needed()
    return explorer


def test_every_kind_of_control_takes_the_keyboard_and_resets(lab, explorer):
    picture = explorer.get_by_role("img", name='A "dot" <b>')
    before = picture.inner_html()
    explorer.get_by_role("slider", name="A long label, from $5 to $9").press("ArrowUp")
    explorer.get_by_role("button", name="$5 to $9").press("Space")
    explorer.get_by_role("checkbox", name="<i>").press("Space")
    expect(explorer).to_contain_text("3 | 5.0 | $5 to $9 | <i> |")
    expect(picture).to_contain_text('<i id="x">3</i>')
    assert lab.page.evaluate(f"{CURRENT}.content.activeCellIndex") == 1

    explorer.get_by_role("button", name="Reset").press("Enter")
    expect(explorer).to_contain_text("2 | 5.0 | <b>low</b> |  |")
    assert picture.inner_html() == before


def test_moves_made_while_the_kernel_draws_are_merged(explorer):
    explorer.get_by_role("slider", name="Up").evaluate(
        """slider => {
            for (slider.value = 0; +slider.value < slider.max; ) {
                slider.stepUp();
                slider.dispatchEvent(new Event("input", {bubbles: true}));
            }
        }"""
    )
    expect(explorer.locator(".ck-caption")).to_have_text("2 | 10.0 | <b>low</b> |  | 3")


def test_a_dragged_point_takes_its_sliders_along_and_a_failure_is_survived(lab, explorer):
    drag(lab.page, centre(explorer.locator(".ck-handle").first), (400, -300))
    expect(explorer).to_contain_text("10 | 10.0 |")
    expect(explorer.get_by_role("slider", name="Up")).to_have_attribute("aria-valuetext", "10.0")

    explorer.get_by_role("slider").first.press("Home")
    expect(explorer).to_contain_text("ValueError: <nought>")
    explorer.get_by_role("slider").first.press("ArrowRight")
    expect(explorer).to_contain_text("1 | 10.0 |")


def test_the_panels_stack_in_a_narrow_window(lab, explorer):
    explorer.evaluate("explorer => { explorer.style.width = '390px' }")
    expect(explorer).to_contain_class("ck-narrow")
    picture = explorer.get_by_role("img")
    assert picture.evaluate(SMALLEST_TEXT) >= 11
    assert picture.evaluate(CROPPED_TEXT) == []


def test_pictures_follow_the_theme_live_and_as_the_stills_of_an_untrusted_copy(lab, explorer):
    lab.run_cell(2)
    assert np.median(shades(explorer.get_by_role("img"))) == 255
    lab.set_theme("dark")
    assert np.median(shades(explorer.get_by_role("img"))) < 30

    saved = nbformat.read(lab.save(), as_version=4)
    assert WIDGET_VIEW not in saved.cells[1].outputs[0].data
    saved.cells[0].source += "# Any change by another program takes away its trust."
    lab.switch_to(lab.add(saved, "notebooks/copy.ipynb"))
    assert not lab.page.evaluate(f"{CURRENT}.content.model.cells.get(1).trusted")
    for name in ('A "dot" <b>', "A figure"):
        seen = shades(lab.notebook.get_by_role("img", name=name))
        assert np.median(seen) < 30
        assert seen.max() > 200  # what was drawn in black
    words = lab.page.evaluate(f"{CURRENT}.content.widgets[1].outputArea.node.textContent")
    assert "Run this cell to get the controls. A long label, from $5 to $9: 2" in words
    assert "2 | 5.0 | <b>low</b> |" in words
    lab.set_theme("light")
    assert np.median(shades(lab.notebook.get_by_role("img", name="A figure"))) == 255
    lab.switch_to("notebooks/scratch.ipynb")


def test_after_a_restart_a_move_says_what_to_do(lab, explorer):
    lab.page.evaluate(f"async () => {{ await {CURRENT}.sessionContext.restartKernel() }}")
    explorer.get_by_role("slider").first.press("ArrowRight")
    expect(explorer.get_by_role("alert")).to_contain_text("run the notebook again")
    lab.run_cell(0)
