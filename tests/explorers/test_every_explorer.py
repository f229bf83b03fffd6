"""Every exported explorer, driven through its real widget. `-k NAME` checks one."""

import re
from functools import cache
from inspect import getmembers, isfunction
from itertools import product
from math import prod

import pytest

from coursekit import explorers
from coursekit.display import style, svg
from coursekit.explorers.controls import Choice, Slider
from coursekit.explorers.handles import grip
from tests.explorers.faults import faults

MOST_FRAMES = 700

pytestmark = pytest.mark.parametrize("name", [n for n, _ in getmembers(explorers, isfunction)])


@cache
def built(name):
    """Once for all of its tests, since its fits and backdrops take most of their time."""
    return getattr(explorers, name)()


@pytest.fixture
def explorer(name):
    return built(name)


def ends(control):
    if isinstance(control, Slider):
        return [control.snap(control.low), control.snap(control.high)]
    if isinstance(control, Choice):
        return [control.options[0], control.options[-1]]
    return [(), tuple(control.options)]


def extremes(explorer):
    """The default; each control alone at its ends and on each button; and every corner."""
    controls = explorer.controls
    yield explorer.defaults
    for name, control in controls.items():
        buttons = isinstance(control, Choice) and not control.slider
        for value in control.options if buttons else ends(control):
            yield explorer.defaults | {name: value}
    for corner in product(*map(ends, controls.values())):
        yield dict(zip(controls, corner, strict=True))


def grip_of(explorer, handle, settings, narrow):
    return grip(explorer.handles[handle], explorer.stage(settings, narrow).panels, settings)


def shown(live):
    return live.scenery + live.shown["marks"], live.shown["caption"]


def test_every_control_changes_the_picture_and_the_caption(explorer):
    live = explorer.live()
    for name, control in explorer.controls.items():
        live.move(**explorer.defaults)
        start = shown(live)
        seen = [start]
        for value in ends(control):
            live.move(**{name: value})
            live.answer({"positions": live.shown["positions"], "narrow": False})
            assert live.settings[name] == value
            assert live.shown["caption"] == explorer.picture(**{name: value}).caption.html()
            seen.append(shown(live))
        pictures, captions = zip(*seen, strict=True)
        assert len(set(pictures)) > 1, f"{name} leaves the picture as it was"
        assert len(set(captions)) > 1, f"{name} leaves the caption as it was"


def test_no_setting_is_blank_cut_off_or_garbled(explorer, sample):
    live = explorer.live()
    for settings in sample(extremes(explorer), 3):
        live.move(**settings)
        assert live.shown["marks"], f"nothing is drawn at {settings}"
        assert not re.search(r"\b(nan|inf)\b|np\.\w+\(", live.shown["caption"]), settings
        assert re.search(r'ck-sentence">[^<]', live.shown["caption"]), f"no sentence at {settings}"
        assert faults(explorer, settings) == [], settings
        assert faults(explorer, settings, narrow=True) == [], f"on a phone, at {settings}"


def test_a_handle_follows_the_pointer_to_wherever_its_controls_can_put_it(explorer):
    for handle, narrow in product(range(len(explorer.handles)), (False, True)):
        start = next(s for s in extremes(explorer) if grip_of(explorer, handle, s, narrow))
        places = set()
        for corner in product((0, 1), repeat=2):
            there = start | explorer.drag(handle, corner, start, narrow)
            places.add(to := grip_of(explorer, handle, there, narrow)[:2])
            dragged = start | explorer.drag(handle, to, start, narrow)
            assert grip_of(explorer, handle, dragged, narrow)[:2] == pytest.approx(to, abs=0.002)
        assert len(places) > 1, f"handle {handle} does not move"


def test_reset_brings_back_the_first_picture_and_no_other_widget_moves(name, explorer):
    live, twin, other = explorer.live(), explorer.live(), getattr(explorers, name)().live()
    start = shown(live)
    for end in (0, 1):
        live.move(**{key: ends(control)[end] for key, control in explorer.controls.items()})
        for untouched in (twin, other):
            assert untouched.settings == explorer.defaults
            untouched.move()
            assert shown(untouched) == start
        live.move(**explorer.defaults)
        assert shown(live) == start


def test_drawing_leaves_the_backdrop_alone(explorer):
    """A title, a limit or a tick changed in `draw` would never reach the screen."""
    explorer.picture()
    stage = explorer.stage(explorer.defaults)
    with style.look():
        assert svg.layer([stage.figure], stage.size, "b") == stage.backdrop


def test_the_still_is_the_default_picture_with_its_description(explorer):
    data, _ = explorer._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    picture = explorer.picture()
    assert data["text/html"].startswith(svg.still(picture.svg(), explorer.description))
    assert data["text/html"].endswith(picture.caption.html())
    assert len(explorer.description.split()) >= 10
    assert data["text/plain"] == f"Explorer: {explorer.description}"


def test_every_control_can_move_in_the_film_and_the_frames_are_few_enough(explorer):
    """The lessons' runs make the films, and tests/lessons/test_settings.py weighs them."""
    counts = [len(control.stops) for control in explorer.controls.values()]
    assert min(counts) >= 2
    assert prod(counts) <= MOST_FRAMES
    for control in explorer.controls.values():
        if isinstance(control, Slider):
            assert len(control.fine_stops) >= min(15, control.last + 1)
