"""Explorers and figures on a published page, offline, on a phone and on a large screen."""

import json
from base64 import b64encode
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.explorers.looking import CROPPED_TEXT, SMALLEST_TEXT, centre, drag, shades, swipe
from tests.jupyterlab import PATIENCE
from tests.publish.checks import Visitor
from tests.publish.courses import code, picture, publish, text, write_lesson
from tests.sweeps import sampled

pytestmark = pytest.mark.browser
EVERY_KIND = (Path(__file__).parents[1] / "explorers" / "every_kind.py").read_text(encoding="utf-8")
FIGURE = "from coursekit.display import style\nstyle.panels('A', 'B')[0].plot([1, 2], 'k');"

PHOTOGRAPH = "import matplotlib.pyplot as plt\nplt.imshow([[(0.0, 0.0, 0.0)]]);"


@pytest.fixture(scope="module")
def site(chromium, tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    write_lesson(
        course,
        "01-dots",
        text("# Dots", "slide"),
        code(EVERY_KIND + "\nevery_kind()", "slide", tags=["hide-input"]),
        code(FIGURE, "slide", alt="Two panels."),
        code(PHOTOGRAPH, "skip", alt="A photograph."),
        text("More.\n\n" * 30, "skip"),
    )
    done = publish(course, "--out", course / "site", "--no-pdf")
    assert done.returncode == 0, done.stdout
    return course / "site"


@pytest.fixture(scope="module")
def phone(browser):
    size = {"width": 390, "height": 844}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True, offline=True) as window:
        window.set_default_timeout(PATIENCE * 1000)
        yield Visitor(window.new_page())


@pytest.mark.parametrize("width", sampled([390, 1920], 1, seed=1))
def test_pictures_are_legible_and_whole_in_both_themes(site, visitor, width):
    visitor.page.set_viewport_size({"width": width, "height": 1080})
    page = visitor.open(site / "lessons" / "01-dots.html")
    explorer, figure = (page.get_by_role("img", name=name) for name in ("dot", "Two panels."))
    assert explorer.evaluate(SMALLEST_TEXT) >= (11 if width == 390 else 7)  # Its author chose 7.
    assert explorer.evaluate(CROPPED_TEXT) == []
    for words in ("a < b & c", "black squares", "a rather long name for a key"):
        expect(explorer.get_by_text(words)).to_be_visible()
    for box in (explorer.bounding_box(), figure.bounding_box()):
        assert (box["height"] > box["width"]) == (width == 390)
    for theme, paper in [("light", 255), ("dark", 22)]:
        page.emulate_media(color_scheme=theme)
        for seen in (shades(explorer), shades(figure)):
            assert np.median(seen) == pytest.approx(paper, abs=2)
            assert np.ptp(seen) > 200
        assert visitor.barriers() == []
    photograph = page.get_by_role("img", name="A photograph.")
    assert shades(photograph).min() == 0  # Its black stays black.
    assert photograph.evaluate("image => image.naturalWidth / image.width") >= 2
    assert visitor.measure("widerThanScreen") == []
    assert visitor.faults(site) == {}


def test_a_finger_drags_a_handle_and_scrolls_the_page_from_anywhere_else(site, phone):
    page = phone.open(site / "lessons" / "01-dots.html")
    point = page.locator(".ck-handle").first
    point.scroll_into_view_if_needed()
    assert min(point.bounding_box()[side] for side in ("width", "height")) >= 44
    top = page.evaluate("scrollY")
    swipe(page, centre(point), (150, 70))
    expect(page.locator("figcaption")).to_contain_text("8 | 1.0 |")
    assert page.evaluate("scrollY") == top

    swipe(page, centre(point) - (120, 0), (0, -100))
    page.wait_for_function(f"scrollY > {top}")
    expect(page.locator("figcaption")).to_contain_text("8 | 1.0 |")


def test_a_choice_is_buttons_and_ticks_go_to_the_nearest_frame(site, phone):
    page = phone.open(site / "lessons" / "01-dots.html")
    page.get_by_role("button", name="$5 to $9").tap()
    page.get_by_role("checkbox", name="<i>").tap()
    expect(page.locator("figcaption")).to_have_text("2 | 5.0 | $5 to $9 | a_b+<i> |")
    expect(page.get_by_role("checkbox", name="a_b")).to_be_checked()
    page.get_by_role("checkbox", name="a_b").tap()
    expect(page.get_by_role("checkbox", name="<i>")).not_to_be_checked()


def test_on_a_slide_a_line_moves_only_its_own_control(site, visitor):
    page = visitor.open(site / "slides" / "01-dots.html", "#/2")
    drag(page, centre(page.locator(".ck-line")) + np.array([60, 0]), (200, 250))
    expect(page.locator("figcaption")).to_contain_text("2 | 0.0 |")
    page.get_by_role("checkbox", name="a_b").press("Space")
    expect(page.locator("figcaption")).to_contain_text("a_b+<i>")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("img", name="Two panels.")).to_be_visible()
    assert visitor.measure("overflowing") == []


def test_a_choice_works_in_firefox_115_which_has_no_aria_properties(site, visitor):
    visitor.page.add_init_script("delete Element.prototype.ariaPressed")
    page = visitor.open(site / "lessons" / "01-dots.html")
    page.get_by_role("button", name="$5 to $9").click()
    expect(page.locator("figcaption")).to_contain_text("$5 to $9")
    expect(page.get_by_role("button", pressed=True)).to_have_text("$5 to $9")


@pytest.mark.parametrize(("folder", "place"), [("lessons", ""), ("slides", "#/2")])
def test_a_browser_that_is_too_old_shows_the_still_and_says_why(site, visitor, folder, place):
    visitor.page.add_init_script("delete window.DecompressionStream")
    page = visitor.open(site / folder / "01-dots.html", place)
    expect(page.locator(".explorer img")).to_be_visible()
    expect(page.locator(".explorer").get_by_text("too old to move the figure")).to_be_visible()
    assert visitor.errors == []


def test_a_page_that_release_0_1_published_still_moves(site, visitor):
    red, blue = (b64encode(picture(colour)).decode() for colour in ("red", "blue"))
    film = {
        "tracks": [{"label": "Slope", "stops": ["−1", "1"], "start": 0}],
        "backdrops": [red],
        "frames": {"0": [0, red, "<p>Falling</p>"], "1": [0, blue, "<p>Rising</p>"]},
    }
    (site / "lessons" / "old.html").write_text(
        '<script src="../assets/explorer.js"></script><figure class="explorer">'
        f'<img alt="A line."><script>showFilm({json.dumps(film)})</script></figure>'
    )
    page = visitor.open(site / "lessons" / "old.html")
    assert visitor.stuck_sliders() == []
    page.get_by_role("slider", name="Slope").press("End")
    expect(page.locator("figcaption")).to_have_text("Rising")
