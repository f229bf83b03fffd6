import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.cbook import is_math_text
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from coursekit.display import style


@pytest.mark.parametrize("count", [2, 3, 7, 8, 15])
@pytest.mark.parametrize("ordered", [False, True])
def test_every_category_has_its_own_colour(count, ordered):
    assert len(set(style.colours(count, ordered))) == count


def test_ordered_colours_darken():
    lightness = to_rgba_array(style.colours(5, ordered=True)) @ [0.21, 0.72, 0.07, 0]
    assert (np.diff(lightness) < 0).all()


@pytest.mark.parametrize("label", ["$5", "$5 to $9", r"$\frac$", r"a\$b\$", "_first", 7])
def test_a_users_label_stays_text_and_stays_in_the_legend(label):
    ax = Figure().subplots()
    ax.plot(0, 0, label=style.plain(label))
    (text,) = ax.legend().get_texts()
    assert not is_math_text(text.get_text())
    assert text.get_text().replace(r"\$", "$").lstrip("\N{ZERO WIDTH SPACE}") == str(label)


def test_the_look_gives_the_users_settings_back():
    with mpl.rc_context({"font.size": 5}):
        with style.look():
            assert mpl.rcParams["font.size"] == 12
        assert mpl.rcParams["font.size"] == 5


@pytest.mark.parametrize(("value", "text"), [(-1.234, "−1.23"), (-1e-9, "0.00"), (-np.inf, "−∞")])
def test_number(value, text):
    assert style.number(value) == text
