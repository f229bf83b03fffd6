"""Every plot keeps the same promises, and draws the numbers that it was given."""

import re

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose

import coursekit as ck
from coursekit.display import style
from tests.analysis.examples import KINDS, empty_cell, fitted, simulated

# Read as mathtext, these would not draw; and a legend drops a label that starts with `_`.
NAME, LABELS = "$x^^$", ["_low", r"$\nope$", "<b>"]
EXTRA = {"probability_curves": [NAME], "empirical_logits": [NAME]}
ONLY = {"brant": "ordinal", "roc": "logistic", "threshold_table": "logistic"}
PLOTS = [name for name in ck.plot.__all__ if name != "path"]  # which needs a penalised fit
PAIRS = [(name, kind) for name in PLOTS for kind in KINDS if ONLY.get(name, kind) == kind]


@pytest.fixture(autouse=True)
def off_screen():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def awkward(kind):
    """A fit with awkward labels. The multinomial is separated, as is one ordinal split."""
    table = empty_cell().rename(columns={"x": NAME})
    for column in ("y", "top"):
        table[column] = table[column].map(dict(enumerate(LABELS)))
    return fitted(
        kind, f"`{NAME}` + z + g", table, **({"order": LABELS} if kind == "ordinal" else {})
    )


@pytest.mark.parametrize(("name", "kind"), PAIRS)
def test_a_plot_is_labelled_whole_and_leaves_the_settings_alone(name, kind):
    before = dict(mpl.rcParams)
    ax = getattr(ck.plot, name)(awkward(kind), *EXTRA.get(name, []))
    ax.figure.canvas.draw()
    assert dict(mpl.rcParams) == before
    assert ax.get_xlabel()
    assert ax.get_ylabel()
    assert ax.has_data()
    box, page = ax.get_tightbbox(), ax.figure.bbox.padded(1)
    assert page.contains(*box.min)
    assert page.contains(*box.max)


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_uses_the_axes_that_it_is_given_and_refuses_anything_else(name):
    plot, fit = getattr(ck.plot, name), awkward(ONLY.get(name, "ordinal"))
    figure, (left, right) = plt.subplots(1, 2)
    right.set_title("Mine", loc="left")
    assert plot(fit, *EXTRA.get(name, []), ax=right) is right
    assert right.get_title("left") == "Mine"
    assert right.has_data()
    assert not left.has_data()
    for wrong in ("text", simulated(0)):
        with pytest.raises(ck.CoursekitError):
            plot(wrong)
    assert plt.get_fignums() == [figure.number]


def test_confusion_has_true_categories_in_rows():
    ax = ck.plot.confusion(ck.confusion(list("aaab"), list("abbb")))
    written = {text.get_position(): text.get_text() for text in ax.texts}
    assert written == {(0, 0): "1", (1, 0): "2", (0, 1): "0", (1, 1): "1"}
    assert ax.get_ylabel() == "True category"


def test_roc_curves_are_laid_over_one_another():
    curves = [ck.roc(fitted("logistic", right, simulated(0))) for right in ("x", "z")]
    ax = ck.plot.roc(curves[1], ck.plot.roc(curves[0], label="x"), label="z")
    lines, labels = ax.get_legend_handles_labels()
    assert labels == [f"{name}: AUC {c.auc:.3f}" for name, c in zip("xz", curves, strict=True)]
    assert lines[0].get_color() != lines[1].get_color()
    assert_allclose(lines[1].get_xydata(), curves[1].table[["FPR", "TPR"]])


@pytest.mark.parametrize("plot", [ck.plot.odds_ratios, ck.plot.profile_intervals])
def test_an_infinite_end_is_an_arrow_at_the_edge(plot):
    ax = plot(fitted("multinomial", "x + g", empty_cell()))
    (arrow,) = [line for line in ax.lines if line.get_marker() in ("<", ">")]
    assert (arrow.get_marker(), arrow.get_xdata()[0]) == ("<", ax.get_xlim()[0])
    assert ax.get_yticklabels()[round(arrow.get_ydata()[0])].get_text() == "g[b]"


def test_a_category_keeps_its_colour_and_label_whatever_the_baseline():
    fit = awkward("multinomial")
    first, middle, last = fit.categories
    lines, labels = ck.plot.odds_ratios(fit.with_baseline(middle)).get_legend_handles_labels()
    assert labels == [style.plain(first), style.plain(last)]
    assert [line.get_color() for line in lines] == style.colours(3)[::2]


def test_decision_regions_show_the_predictions():
    fit = ck.multinomial("Species ~ Petal.Length + Petal.Width", ck.data.iris())
    (image,) = ck.plot.decision_regions(fit, x="Petal.Width").images
    left, right, bottom, top = image.get_extent()
    pixels = image.get_array()
    for i, j in [(5, 5), (200, 200), (395, 395), (5, 395), (395, 5)]:
        case = {
            "Petal.Width": np.linspace(left, right, len(pixels))[j],
            "Petal.Length": np.linspace(bottom, top, len(pixels))[i],
        }
        colour = style.colours(3)[fit.predict(case).cat.codes.item()]
        assert to_hex(pixels[i, j]) == style.tint(colour, 0.25)


@pytest.mark.parametrize("kind", KINDS)
def test_summaries_are_rounded_and_keep_labels_as_text(kind):
    fit = awkward(kind)
    results = [
        ck.roc(fit, positive="_low"),
        ck.one_vs_rest(fit),
        ck.cross_validate(fit, 2, select="forward"),
        ck.probability_curves(fit, "z"),
        ck.marginal_effects(fit),
        ck.empirical_logits(fit, NAME),
        *([ck.brant(fit)] if kind == "ordinal" else []),
    ]
    for result in results:
        assert re.search(r"\d\.\d\d", repr(result))
        assert not re.search(r"\.\d{7}|\bnan\b|np\.", repr(result))
        assert not re.search(r"<b>|\$x", result._repr_html_())


def test_an_effect_with_no_interval_is_not_left_to_look_exact():
    ax = ck.plot.marginal_effects(ck.multinomial("y ~ x + g", empty_cell()))
    assert "A point with no bar has no standard error." in [text.get_text() for text in ax.texts]


@pytest.mark.parametrize("step", [0.02, 0.3, 1, 2, -1.5, 4])
def test_odds_ratios_take_a_step_and_have_a_tick_at_one(step):
    model = ck.logistic("admit ~ gpa", ck.data.admissions())
    ax = ck.plot.odds_ratios(model, per={"gpa": step})
    assert np.isclose(ax.get_xticks(), 1).any()
    drawn = np.concatenate([line.get_xdata() for line in ax.lines])
    assert np.isclose(drawn, np.exp(step * model.coef["gpa"])).any()
