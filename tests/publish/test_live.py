"""A lesson presents inside JupyterLab, with a kernel behind its sliders."""

import pytest
from playwright.sync_api import expect

from coursekit.course.files import read_notebook
from tests.jupyterlab import CURRENT, PATIENCE

pytestmark = pytest.mark.browser
LESSON = "notebooks/02-softmax.ipynb"
PATIENTLY = {"timeout": PATIENCE * 1000}
SHOWN = """[...document.querySelectorAll(".jp-Deck .jp-Cell")]
    .flatMap((cell, at) => (cell.matches(".jp-deck-mod-visible") ? [at] : []))"""


def turn(page, key):
    """Press a key, and wait for the deck to move."""
    position = f"{CURRENT}.content.activeCellIndex"
    before = page.evaluate(position)
    page.keyboard.press(key)
    page.wait_for_function(f"{position} !== {before}")


@pytest.mark.weekly
def test_a_lesson_presents_from_the_keyboard_with_a_working_slider(lab):
    page = lab.page
    lab.open(LESSON)
    lab.run_all()
    lab.run_cell(0)
    page.locator(".jp-NotebookPanel:visible").get_by_role("button", name="Toggle Deck").click()
    shown = page.locator(".jp-deck-mod-visible")
    expect(shown.locator("h1")).to_be_in_viewport(**PATIENTLY)

    seen, explorer = set(page.evaluate(SHOWN)), shown.locator(".ck-explorer")
    while not explorer.count():
        turn(page, "Space")
        seen |= set(page.evaluate(SHOWN))
    cells = read_notebook(lab.folder / LESSON).cells[: max(seen) + 1]
    assert seen == {at for at, c in enumerate(cells) if c.metadata.slideshow.slide_type != "skip"}

    picture, slide = explorer.get_by_role("img"), page.evaluate(SHOWN)
    before = picture.text_content()
    explorer.get_by_role("slider").first.press("ArrowRight")
    expect(picture).not_to_have_text(before, **PATIENTLY)
    expect(picture).to_be_in_viewport(ratio=0.9, **PATIENTLY)
    assert page.evaluate(SHOWN) == slide
    turn(page, "Space")
    turn(page, "PageDown")
    turn(page, "ArrowLeft")
