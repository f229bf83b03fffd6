"""Every exported explorer, driven through its real widget. `-k NAME` checks one."""

import re
from base64 import b64decode
from inspect import getmembers, isfunction
from io import BytesIO
from itertools import product
from math import prod

import numpy as np
import pytest
from PIL import Image

from coursekit import explorers
from coursekit.display import style
from coursekit.explorers.controls import Choice, Slider
from tests.explorers.faults import faults

MOST_FRAMES = 150
MOST_BYTES = 1_400_000  # as base64, so that a deck with three explorers stays under 5 MB

pytestmark = pytest.mark.parametrize("name", [n for n, _ in getmembers(explorers, isfunction)])


@pytest.fixture
def explorer(name):
    return getattr(explorers, name)()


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


def pixels(file):
    return np.asarray(Image.open(BytesIO(file)).convert("RGB"))


def shown(live):
    return bytes(live.picture.value), live.caption.value


def test_every_control_changes_the_picture_and_the_caption(explorer):
    live = explorer.live()
    for name, control in explorer.controls.items():
        live.reset.click()
        start = shown(live)
        seen = [start]
        for value in ends(control):
            live.inputs[name].write(value)
            assert live.inputs[name].read() == value
            assert live.caption.value.count(explorer.render(**{name: value})[1].html()) == 1
            seen.append(shown(live))
        pictures, captions = zip(*seen, strict=True)
        assert len(set(pictures)) > 1, f"{name} leaves the picture as it was"
        assert len(set(captions)) > 1, f"{name} leaves the caption as it was"


def test_no_setting_is_blank_cut_off_or_garbled(explorer):
    live = explorer.live()
    for settings in extremes(explorer):
        live.move(**settings)
        backdrop = np.asarray(explorer.stage(settings).backdrop)
        assert (pixels(live.picture.value) != backdrop).any(), f"nothing is drawn at {settings}"
        assert not re.search(r"\b(nan|inf)\b|np\.\w+\(", live.caption.value), settings
        assert re.search(r'ck-sentence">[^<]', live.caption.value), f"no sentence at {settings}"
        assert faults(explorer, settings) == [], settings


def test_reset_brings_back_the_first_picture_and_no_other_widget_moves(name, explorer):
    live, twin, other = explorer.live(), explorer.live(), getattr(explorers, name)().live()
    start = shown(live)
    for end in (0, 1):
        live.move(**{key: ends(control)[end] for key, control in explorer.controls.items()})
        for untouched in (twin, other):
            assert {key: each.read() for key, each in untouched.inputs.items()} == explorer.defaults
            untouched.move()
            assert shown(untouched) == start
        live.reset.click()
        assert shown(live) == start


def test_drawing_leaves_the_backdrop_alone(explorer):
    """A title, a limit or a tick changed in `draw` would never reach the screen."""
    explorer.render()
    stage = explorer.stage(explorer.defaults)
    with style.look():
        stage.figure.canvas.draw()
    redrawn = np.asarray(stage.figure.canvas.buffer_rgba())[..., :3]
    assert np.array_equal(redrawn, np.asarray(stage.backdrop))


def test_the_still_is_the_default_picture_with_its_description(explorer):
    data, metadata = explorer._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert np.array_equal(pixels(b64decode(data["image/png"])), np.asarray(explorer.render()[0]))
    assert np.array_equal(pixels(explorer.live().picture.value), np.asarray(explorer.render()[0]))
    assert len(explorer.description.split()) >= 10
    assert metadata["image/png"]["alt"] == explorer.description
    assert data["text/plain"] == f"Explorer: {explorer.description}"


def test_the_film_is_light_and_shows_the_same_picture(explorer):
    counts = [len(control.stops) for control in explorer.controls.values()]
    assert min(counts) >= 2
    assert prod(counts) <= MOST_FRAMES
    film = explorer.film()
    assert len(film.frames) == prod(counts)
    files = [*film.backdrops, *(frame.overlay for frame in film.frames.values())]
    assert sum(map(len, files)) * 4 / 3 <= MOST_BYTES

    first = film.frames[tuple(track.start for track in film.tracks)]
    layers = (film.backdrops[first.backdrop], first.overlay)
    stacked = Image.alpha_composite(*(Image.open(BytesIO(f)).convert("RGBA") for f in layers))
    picture, caption = explorer.render()
    assert first.caption == caption
    assert np.abs(np.asarray(stacked, dtype=int)[..., :3] - np.asarray(picture)).mean() < 1.5
