"""The frame and the controls, and proof that the checks on every explorer can fail."""

import re
from pathlib import Path

import pytest

from coursekit.explorers.caption import Caption
from coursekit.explorers.controls import Choice, Slider, Ticks
from coursekit.explorers.frame import Explorer
from tests.explorers.faults import faults


def explorer_of(draw, backdrop=lambda figure: figure.subplots(), **controls):
    return Explorer(description="A test.", controls=controls, backdrop=backdrop, draw=draw)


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
    assert control.readings() == readings
    assert control.default in control.stops


def test_a_slider_hands_over_clean_numbers():
    assert repr(Slider("x", -1, 1, 0.1, 0).snap(0.1 + 0.2)) == "0.3"
    assert repr(Slider("n", 0, 9, 1, 0).snap(3.0)) == "3"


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
    assert drawn == ["a", "b"]
    assert [frame.backdrop for frame in film.frames.values()] == [0, 0, 0, 1, 1, 1]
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
    page = (Path(__file__).parents[2] / "docs" / "explorers.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    explorer = names["steepness"]()
    assert explorer.render(beta=2)[1].sentence.endswith("by 7.39.")
    assert faults(explorer, explorer.defaults) == []
