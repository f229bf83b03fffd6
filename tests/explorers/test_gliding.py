"""Which frames are filmed, and how a page moves among them."""

import json
import re
from itertools import product

import numpy as np
import pytest
from playwright.sync_api import expect

from coursekit.explorers.controls import Choice, Handle, Slider
from coursekit.explorers.frame import Explorer
from coursekit.explorers.shots import shots
from tests.explorers.looking import centre, play

pytestmark = pytest.mark.drags


@pytest.mark.parametrize("seed", range(30))
def test_a_slider_has_fifteen_fine_stops_or_all_of_its_values(seed):
    rng = np.random.default_rng(seed)
    last = int(rng.choice([0, 1, 14, 22, 23, 30, 1000]))
    default, *frames = rng.integers(0, last + 1, rng.integers(1, 9)) / 10
    slider = Slider("x", 0, last / 10, 0.1, default, frames)
    fine = slider.fine_stops
    assert {0, last / 10, *slider.stops} <= set(fine)
    assert len(fine) >= min(15, last + 1)
    assert np.diff(fine).max(initial=0) <= last / 100 + 0.1


def test_a_choice_is_filled_in_only_on_a_slider():
    assert Choice("n", [5, 50, 500], 5, slider=True, frames=[500]).fine_stops == [5, 50, 500]
    assert Choice("n", [5, 50, 500], 5, frames=[500]).fine_stops == [5, 500]


@pytest.mark.parametrize(("count", "most_away"), [(2, 1), (3, 2), (5, 1), (6, 0)])
def test_a_slider_is_filmed_finely_from_the_stops_nearest_the_defaults(count, most_away):
    chosen = set(shots([Slider("x", 0, 140, 1, 70, frames=3)] * count, [], most=900))
    grid = list(product([0, 7, 14], repeat=count))
    assert chosen >= set(grid)
    assert len(chosen) <= 900
    for first, *others in grid:
        is_fine = all((at, *others) in chosen for at in range(15))
        assert is_fine == (np.count_nonzero(np.array(others) != 7) <= most_away), (first, others)


def test_a_handle_that_moves_many_sliders_adds_no_more_frames_than_are_allowed():
    assert len(shots([Slider("x", 0, 140, 1, 70, frames=3)] * 4, [range(4)], most=200)) <= 200


def backdrop(figure):
    figure.subplots().set(xlim=(-1, 15), ylim=(-1, 15))


def draw(ax, x, y, z):
    ax.plot([0, x], [z, y], color="black")
    ax.text(x, y, f'x="{x}"')
    return f"{x} {y} {z}"


@pytest.fixture(scope="module")
def dot():
    controls = {name: Slider(name, 0, 14, 1, default=7, frames=[0, 7]) for name in "xyz"}
    parts = {"controls": controls, "backdrop": backdrop, "draw": draw}
    parts["handles"] = [Handle(0, x="x", y="y")]
    # There is room for the moves from the defaults, and no more.
    explorer = Explorer(description="A dot.", most_frames=250, **parts)
    return explorer, explorer.film().script()


@pytest.fixture
def figure(page, dot):
    page.set_viewport_size({"width": 920, "height": 720})
    return play(page, dot[1])


def corners(outline):
    return [float(number) for number in re.findall(r"[\d.]+", outline)]


def expect_frame(figure, explorer, x, y, z):
    """The controls, the words and, once they have settled, the marks are that setting's."""
    expect(figure.locator(".ck-reading")).to_have_text([str(x), str(y), str(z)])
    expect(figure.locator("figcaption")).to_have_text(f"{x} {y} {z}")
    expect(figure.locator(".ck-marks text")).to_have_text(f'x="{x}"')
    drawn = corners(re.search(' d="(.*?)"', explorer.picture(x=x, y=y, z=z).marks)[1])
    expect(figure.locator(".ck-marks > path")).to_have_attribute(
        "d", "M{:g} {:g}L{:g} {:g}".format(*drawn)
    )


def line_end(figure):
    script = """path => {
        const {x, y} = path.getPointAtLength(1e4).matrixTransform(path.getScreenCTM());
        return [x, y];
    }"""
    return figure.locator(".ck-marks > path").evaluate(script)


@pytest.mark.browser
def test_the_ring_and_the_marks_stay_under_the_pointer_and_then_settle(page, figure, dot):
    ring = figure.locator(".ck-handle")
    start = centre(ring)
    page.mouse.move(*start)
    page.mouse.down()
    for by, words in [((11, 5), "7 7 7"), ((-70, 30), "6 6 7"), ((125, -50), "9 9 7")]:
        page.mouse.move(*(start + by))
        expect(figure.locator("figcaption")).to_have_text(words)
        assert centre(ring) == pytest.approx(start + by, abs=1)
        assert line_end(figure) == pytest.approx(start + by, abs=1)
    page.mouse.up()
    expect_frame(figure, dot[0], 9, 9, 7)


@pytest.mark.browser
def test_a_thumb_glides_between_stops_and_keys_go_from_one_to_the_next(page, figure, dot):
    slider, end = figure.get_by_role("slider", name="x"), line_end(figure)
    page.mouse.move(*centre(slider))
    page.mouse.down()
    page.mouse.move(*(centre(slider) + np.array([4, 0])))
    assert 5 < line_end(figure)[0] - end[0] < 25
    expect(figure.locator("figcaption")).to_have_text("7 7 7")
    page.mouse.move(*(centre(slider) + np.array([20, 200])))
    page.mouse.up()
    expect_frame(figure, dot[0], 8, 7, 7)
    slider.press("ArrowRight")
    expect_frame(figure, dot[0], 9, 7, 7)


@pytest.mark.browser
def test_the_others_rest_when_they_must_and_every_stop_can_be_reached(figure, dot):
    x, y, z = figure.get_by_role("slider").all()
    x.press("ArrowRight")
    y.press("End")
    expect_frame(figure, dot[0], 8, 14, 7)  # as the handle could have put them
    z.press("Home")
    expect_frame(figure, dot[0], 7, 7, 0)
    x.press("ArrowLeft")
    expect_frame(figure, dot[0], 0, 7, 0)  # Nothing finer was filmed here.
    figure.get_by_role("button", name="Reset").click()
    expect_frame(figure, dot[0], 7, 7, 7)


@pytest.mark.browser
def test_a_page_that_release_0_2_published_still_moves(page):
    track = {"kind": "slider", "label": "Slope", "start": 0, "stops": ["−1", "1"]}
    parts = ['<svg viewBox="0 0 9 9"><g class="ck-marks"></g></svg>', '<path d="M0 1"/>', "<path/>"]
    wide = {"parts": parts, "frames": [[0, [1], []], [0, [2], []]]}
    film = {"description": "A", "tracks": [track], "captions": ["Down", "Up"], "wide": wide}
    figure = play(page, f"showFilm({json.dumps(film)})")
    figure.get_by_role("slider").press("End")
    expect(figure.locator("figcaption")).to_have_text("Up")
