"""An explorer of any model can be filmed for the slides."""

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit.explorers.controls import Slider, Ticks


def test_the_film_starts_at_the_default():
    film = ck.explore.model(ck.multinomial("Type ~ Al", ck.data.glass())).film()
    [track] = film.tracks
    assert track.stops[track.start] == "1.4"


@pytest.mark.parametrize("seed", range(20))
def test_every_control_has_a_stop_at_its_default_whatever_the_units(seed):
    rng = np.random.default_rng(seed)
    scale, shift = 10.0 ** rng.integers(-9, 12), rng.choice([0, -3, 2000])
    rows = pd.DataFrame(
        {
            "x": (rng.normal(size=60) + shift) * scale,
            "count": rng.poisson(10.0 ** rng.integers(0, 5), 60),
            "flag": rng.random(60) < 0.5,
            "group": rng.choice(["a", "b", "c"], 60),
            "y": rng.integers(0, 3, 60),
        }
    )
    explorer = ck.explore.model(ck.multinomial("y ~ x + count + flag + group", rows))
    for control in explorer.controls.values():
        assert control.stops[control.start] == control.default
        assert len(set(map(control.reading, control.fine_stops))) == len(control.fine_stops)


def test_a_default_need_not_be_written_as_its_stop_is():
    assert Slider("x", 0, 1, step=0.1, default=0.1 + 0.2, frames=[0, 1]).start == 1
    assert Ticks("terms", ["a", "b"], default=("b", "a")).start == 3
