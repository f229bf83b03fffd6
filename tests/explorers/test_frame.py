"""The frame and the controls, and proof that the checks on every explorer can fail."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from coursekit import CoursekitError
from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Choice, Handle, Slider, Ticks
from coursekit.explorers.frame import Explorer
from tests.explorers.every_kind import every_kind
from tests.explorers.faults import faults
from tests.explorers.looking import shades


def explorer_of(draw, backdrop=lambda figure: figure.subplots(), handles=(), **controls):
    parts = {"controls": controls, "backdrop": backdrop, "draw": draw, "handles": handles}
    return Explorer(description="A test.", **parts)


@pytest.mark.parametrize(
    ("control", "readings"),
    [
        (Slider("x", -1, 1, 0.1, default=0.3), ["−1.0", "−0.5", "0.0", "0.3", "1.0"]),
        (Slider("x", 0, 1, 0.05, default=0, frames=3), ["0.00", "0.50", "1.00"]),
        (Slider("n", 10, 500, 10, default=50, frames=[10, 500]), ["10", "50", "500"]),
        (Choice("n", [5, 50, 500], default=500, frames=[5]), ["5", "500"]),
        (Ticks("terms", ["a", "b"], default=("b",)), ["none", "a", "b", "a, b"]),
        (Ticks("terms", ["a", "b"], default=("b",), frames=[["b", "a"]]), ["a, b", "b"]),
    ],
)
def test_stops_include_the_default(control, readings):
    assert [control.reading(stop) for stop in control.stops] == readings
    assert control.default in control.stops


def test_a_slider_hands_over_clean_numbers():
    assert repr(Slider("x", -1, 1, 0.1, 0).snap(0.1 + 0.2)) == "0.3"
    assert repr(Slider("n", 0, 9, 1, 0).snap(3.0)) == "3"


def test_a_value_past_the_end_stops_there():
    assert [Slider("x", 0, 1, 0.6, 0).snap(value) for value in (-np.inf, 1, 7)] == [0, 0.6, 0.6]
    assert [Choice("n", [5, 50], 5).snap(value) for value in (-np.inf, 30.0, np.inf)] == [5, 50, 50]


@pytest.mark.parametrize("narrow", [False, True])
def test_a_handle_dragged_to_where_other_settings_put_it_gives_those_settings(narrow):
    def backdrop(figure):
        figure.subplots(1, 2)[1].set(xscale="log", xlim=(1, 1000), ylim=(9, -9))

    doubled = Handle(
        1,
        x=10,
        place=lambda settings: (10, 2 * settings["y"]),
        move=lambda x, y, settings: {"y": y / 2},
    )
    explorer = explorer_of(
        lambda *_, **__: "",
        backdrop,
        [Handle(1, x="n", y="y"), Handle(1, x="n"), Handle(1, x=30, y="y"), doubled],
        n=Choice("n", [1, 10, 100], 10),
        y=Slider("y", -4, 4, 0.5, 0),
    )
    grips = explorer.picture(narrow, n=100, y=-1.5).grips
    assert [grip.ways for grip in grips] == ["xy", "x", "y", "y"]
    moved = [explorer.drag(at, to[:2], explorer.defaults, narrow) for at, to in enumerate(grips)]
    assert moved == [{"n": 100, "y": -1.5}, {"n": 100}, {"y": -1.5}, {"y": -1.5}]
    assert explorer.drag(0, (-5, 5), explorer.defaults, narrow) == {"n": 1, "y": 4}
    assert explorer.film().handles == [[0, 1], [0], [1], [1]]


@pytest.mark.parametrize(
    ("handle", "message"),
    [
        (Handle(0), "a control's name"),
        (Handle(0, place=lambda settings: (0, 0)), "both place and move"),
        (Handle(0, x="z"), "moves 'z', but the controls are 'x' and 'terms'"),
        (Handle(0, x="terms"), "takes numbers"),
        (Handle(1, x="x"), "last panel is 0"),
    ],
)
def test_a_mistaken_handle_is_named(handle, message):
    controls = {"x": Slider("x", 0, 1, 0.5, 0), "terms": Ticks("terms", ["a"], ())}
    with pytest.raises(CoursekitError, match=message):
        explorer_of(lambda ax, **_: "", handles=[handle], **controls).picture()


@pytest.mark.parametrize(
    "words", ["a < b & c", '<path d="1.2345" id="x"/>', ' d="1.2345" url(#x)', "  two  spaces"]
)
def test_words_in_a_picture_stay_as_they_were_written(words):
    explorer = explorer_of(lambda ax: ax.text(0, 0.5, words + "\x07") and "")
    with pytest.warns(UserWarning, match="Glyph 7"):
        picture = ElementTree.fromstring(explorer.picture().svg())
    assert words in [text.text for text in picture.findall(".//{*}text")]


def test_a_control_may_have_any_name():
    explorer = explorer_of(
        lambda ax, narrow, self: f"{narrow} {self}",
        lambda figure, narrow: figure.subplots(),
        narrow=Choice("Narrow", "ab", "a"),
        self=Choice("Self", "cd", "c"),
    )
    assert explorer.film().narrow_frames[1, 1].caption.sentence == "b d"


@pytest.mark.browser
def test_a_browser_shows_what_matplotlib_would_have_painted(page):
    explorer = every_kind()
    page.set_content(explorer.picture().svg())
    bitmap = np.asarray(explorer.render()[0].convert("L"), dtype=float)
    patches = (shades(page.locator("svg")) - bitmap).reshape(20, 20, 46, 20).mean(axis=(1, 3))
    assert np.abs(patches).max() < 25


def test_a_caption_stays_text():
    html = Caption("<b>a</b> & b", [["<i>"]]).html()
    assert "&lt;b&gt;a&lt;/b&gt; &amp; b" in html
    assert "<td>&lt;i&gt;</td>" in html


def test_a_backdrop_is_drawn_once_for_each_value_that_it_depends_on():
    drawn = []

    def backdrop(figure, title):
        drawn.append(title)
        figure.subplots().set_title(title)

    controls = {"title": Choice("Title", "ab", "a"), "x": Slider("x", 0, 1, 0.5, 0, frames=3)}
    film = explorer_of(lambda ax, title, x: f"{title} {x}", backdrop, **controls).film()
    assert drawn == ["a", "a", "b", "b"]  # wide, and narrow
    assert [">b</text>" in frame.backdrop for frame in film.frames.values()] == [0, 0, 0, 1, 1, 1]
    assert film.frames[1, 2].caption.sentence == "b 1.0"


def test_a_move_that_raises_leaves_no_marks_behind():
    def draw(ax, x):
        ax.plot(x, 0.5, "ko")
        return f"{1 / x}"

    explorer = explorer_of(draw, x=Slider("x", 0, 1, 0.5, 0.5))
    before = explorer.render()
    with pytest.raises(ZeroDivisionError):
        explorer.render(x=0)
    assert explorer.render() == before


@pytest.mark.parametrize(
    ("draw", "fault"),
    [
        (lambda ax: ax.text(0.99, 0.5, "far too long to fit"), "cut off"),
        (lambda ax: [ax.text(0.5, 0.5, word) for word in ("one", "other")], "overlaps"),
        (lambda ax: ax.bar(0.5, 1.2, 0.1), "cut off"),
        (lambda ax: ax.scatter([0.5, 2], [0.5, 0.5]), "cut off"),
        (lambda ax: ax.fill_between([0, 1], 0.5, 1.5), "cut off"),
    ],
)
def test_faults_are_found(draw, fault):
    (found,) = faults(explorer_of(draw), {})
    assert fault in found


def test_the_example_in_the_docs_works():
    page = (Path(__file__).parents[2] / "docs/contributing/explorers.md").read_text(
        encoding="utf-8"
    )
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    explorer = names["steepness"]()
    assert explorer.render(beta=2)[1].sentence.endswith("by 7.39.")
    assert faults(explorer, explorer.defaults) == []
