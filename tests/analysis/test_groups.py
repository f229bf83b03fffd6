"""Curves and marginal effects by a group, and the effect of a column of 0s and 1s."""

import matplotlib.pyplot as plt
import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from tests.analysis.examples import KINDS, fitted, simulated
from tests.display.reading import shown_as, words_at

VOTERS = ck.data.voters()
FIT = ck.multinomial("party ~ views * degree + age", VOTERS)


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.mark.parametrize("kind", KINDS)
def test_a_column_of_zeros_and_ones_gets_the_change_from_one_to_the_other(kind):
    table = simulated(0).assign(b=lambda t: (t["g"] == "b") * 1.0)
    number, factor = (ck.marginal_effects(fitted(kind, f"x * {b}", table)) for b in ("b", "C(b)"))
    assert_allclose(number.table, factor.table, rtol=1e-5)
    assert number.effect.index.tolist() == ["x", "b"]


def test_each_groups_curves_are_those_held_at_it():
    curves = ck.probability_curves(FIT, "views", by="degree")
    for degree in ("no", "yes"):
        alone = ck.probability_curves(FIT, "views", at={"degree": degree})
        for name in ("probability", "lower", "upper"):
            assert_allclose(getattr(curves, name).loc[degree], getattr(alone, name))
    assert list(curves.held) == ["age"]
    ages = ck.probability_curves(FIT, "degree", by={"age": [30, 60]}).probability
    assert ages.index.tolist() == [(30, "no"), (30, "yes"), (60, "no"), (60, "yes")]


def test_each_groups_effect_is_the_mean_over_its_own_cases():
    effects = ck.marginal_effects(FIT, by="degree")
    assert effects.effect.index.tolist() == [
        (d, t) for d in ("no", "yes") for t in ("views", "age")
    ]
    graduates = VOTERS[VOTERS["degree"] == "yes"]

    def slope(fit):
        up, down = (graduates.assign(views=graduates["views"] + h) for h in (1e-3, -1e-3))
        return (fit.probabilities(up) - fit.probabilities(down)).mean() / 2e-3

    assert_allclose(effects.effect.loc[("yes", "views")], slope(FIT), rtol=1e-5)
    assert_allclose(effects.se.loc[("yes", "views")], FIT.delta_se(slope), rtol=1e-3)
    shares = VOTERS["degree"].value_counts(normalize=True, sort=False).to_numpy()
    overall = shares @ effects.effect.xs("age", level="term")
    assert_allclose(overall, ck.marginal_effects(FIT).effect.loc["age"])


def test_each_group_gets_a_panel():
    curves = ck.probability_curves(FIT, "views", by="degree")
    panels = ck.plot.probability_curves(curves, labels={"degree[yes]": "any"}).figure.axes
    assert [ax.get_title("left") for ax in panels] == ["degree = no", "degree = any"]
    for ax, group in zip(panels, ("no", "yes"), strict=True):
        for party, probabilities in curves.probability.loc[group].items():
            assert_allclose(shown_as(ax, party), probabilities.reset_index())


def test_on_one_axes_the_plots_tell_the_groups_apart():
    ax = ck.plot.probability_curves(FIT, "views", plt.subplot(), by="degree")
    curves = [line for line in ax.lines if len(line.get_xdata())]
    assert len({(line.get_color(), line.get_linestyle()) for line in curves}) == len(curves) == 6
    assert ax.get_legend_handles_labels()[1][-2:] == ["degree = no", "degree = yes"]
    effects = ck.marginal_effects(FIT, by="degree")
    ax = ck.plot.marginal_effects(effects)
    rows = [label.get_text() for label in ax.get_yticklabels()]
    assert rows == [f"{t}, degree = {d}" for t in ("views", "age") for d in ("no", "yes")]
    row = rows.index("views, degree = yes")
    for party in FIT.categories:
        point_and_bar = sorted(x for x, y in shown_as(ax, party) if round(y) == row)
        own = effects.table.loc[("yes", "views", party)]
        assert_allclose(point_and_bar, own[["lower", "effect", "upper"]])


def test_the_plots_of_the_checks_draw_their_numbers():
    for fit in (FIT, FIT.refit(["degree", "I(views > 4)"]), FIT.refit([])):
        result = ck.goodness_of_fit(fit, by="degree")
        residuals = result.grouped.table["residual"] if result.sparse else result.residuals
        ax = ck.plot.goodness_of_fit(result)
        for party in fit.categories:
            assert_allclose(shown_as(ax, party)[:, 1], residuals[party])
    ax, cases = ck.plot.influence(FIT), ck.influence(FIT).table
    assert sum(len(shown_as(ax, party)) for party in FIT.categories) == 944
    worst = cases["cooks_distance"].idxmax()
    assert words_at(ax, *cases.loc[worst, ["leverage", "cooks_distance"]]) == [str(worst)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ck.probability_curves(FIT, "views", by="age"), "Choose some"),
        (lambda: ck.probability_curves(FIT, "views", by="views"), "another predictor"),
        (lambda: ck.probability_curves(FIT, "views", by="income"), "not a predictor"),
        (lambda: ck.probability_curves(FIT, "age", at={"degree": "no"}, by="degree"), "varies"),
        (
            lambda: ck.plot.probability_curves(FIT, "age", plt.subplot(), by="views"),
            "6 groups apart",
        ),
        (lambda: ck.marginal_effects(FIT, by="age"), "pd.cut"),
        (lambda: ck.marginal_effects(FIT.refit(["degree"]), by="degree"), "no other predictor"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ck.CoursekitError, match=cause):
        call()
