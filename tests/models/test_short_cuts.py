"""Each quick route gives what the plain one does."""

import pytest
from numpy.testing import assert_allclose

import coursekit as ck
from coursekit.models.solver.bounds import Bounds
from tests.models.tables import every_family, fit, likelihood_of, random_table

pytestmark = pytest.mark.filterwarnings("error")


@every_family
@pytest.mark.parametrize("scale", [1, 30])
def test_the_score_alone(kind, scale):
    likelihood = likelihood_of(fit(kind, "y ~ x + g", random_table(0, kind)))
    theta = likelihood.start()
    theta[-1] += scale if likelihood.layout.shared else scale / 300
    loglik, U, _ = likelihood.derivatives(theta)
    quick = likelihood.with_score(theta)
    assert_allclose(quick[0], loglik, rtol=1e-12)
    assert_allclose(quick[1], U, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize(
    ("kind", "rows", "meets"),
    [("multinomial", 40, False), ("cloglog", 40, False), ("free probit", 30, True)],
)
def test_profile_bounds(kind, rows, meets, monkeypatch):
    model = fit(kind, "y ~ x + z", random_table(1, kind, rows))
    assert ("only meet" in " ".join(repr(model).split())) == meets
    with monkeypatch.context() as only_the_short_cut:
        only_the_short_cut.setattr("coursekit.analysis.profile.Profile", None)
        quick = ck.profile_intervals(model)
    monkeypatch.setattr(Bounds, "farthest", lambda *_: None)
    assert_allclose(quick, ck.profile_intervals(model), atol=1e-6)


@every_family
def test_marginal_effects_are_differences_of_predictions(kind):
    table = random_table(2, kind, 600)
    model = fit(kind, "y ~ x + I(x^2) + z + g" + " + x:g" * (kind != "free probit"), table)
    effects = ck.marginal_effects(model)
    for name in "xz":
        up, down = (table.assign(**{name: table[name] + h}) for h in (1e-4, -1e-4))

        def slope(moved, up=up, down=down):
            return (moved.probabilities(up) - moved.probabilities(down)).mean() / 2e-4

        assert_allclose(effects.effect.loc[name], slope(model), atol=1e-6)
        assert_allclose(effects.se.loc[name], model.delta_se(slope), rtol=1e-3)
