"""What lesson 14 claims about links, kinds of logit, free slopes and models that fail."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import coursekit as ck
from coursekit.explorers.heart.links import NOISE
from coursekit.explorers.heart.ordinal_logits import USED, logits, probabilities
from tests.lessons.attempts import judge

HEART, MINERS = ck.data.heart(), ck.data.miners()
FORMULA = "output ~ sex + ca"
COUNTS = "cbind(y0, y1, y2, y3, y4) ~ sex + ca"
MODELS = {
    "logit": {},
    "probit": {"link": "probit"},
    "cloglog": {"link": "cloglog"},
    "adjacent": {"family": "adjacent"},
    "continuation": {"family": "continuation"},
}
FITS = {name: ck.ordinal(FORMULA, HEART, **options) for name, options in MODELS.items()}
PATIENTS = pd.DataFrame({"sex": np.repeat([0, 1], 4), "ca": np.tile(range(4), 2)})
PI = {name: fit.probabilities(PATIENTS).to_numpy() for name, fit in FITS.items()}
SIZES = FITS["logit"].data.groupby(["sex", "ca"], observed=False).size().to_numpy()


def table(counts):
    return PATIENTS.join(pd.DataFrame(np.round(counts)).add_prefix("y"))


def test_each_density_is_its_links_and_has_the_stated_spread():
    z = np.linspace(-4, 3, 15)
    for link, noise, sd in [
        ("logit", stats.logistic, 1.81),
        ("probit", stats.norm, 1),
        ("cloglog", stats.gumbel_l, 1.28),
    ]:
        fit = FITS[link]
        assert NOISE[link][1](z) == pytest.approx(noise.pdf(z))
        assert noise.cdf(fit.logits(PATIENTS)) == pytest.approx(PI[link].cumsum(axis=1)[:, :4])
        assert round(noise.std(), 2) == sd


def test_probit_moves_the_probabilities_little_and_cloglog_most_for_a_man_with_three_vessels():
    probit, cloglog = (abs(PI[link] - PI["logit"]).max(axis=1) for link in ("probit", "cloglog"))
    assert probit.max() < 0.06 < 0.15 < cloglog.max()
    assert (cloglog > probit).all()
    assert cloglog.argmax() == 7
    _, caption = ck.explore.links().render(link="cloglog", sex="man", ca=3)
    assert f"up to {cloglog[7]:.2f}" in caption.sentence


def test_aic_often_picks_the_wrong_one_of_logit_and_probit_in_a_sample_of_this_size():
    rng = np.random.default_rng(0)
    tables = [table(rng.multinomial(SIZES, PI["logit"])) for _ in range(30)]
    wrong = [ck.ordinal(COUNTS, t, link="probit").aic < ck.ordinal(COUNTS, t).aic for t in tables]
    assert 0.15 < np.mean(wrong) < 0.5


def test_a_cloglog_slope_raises_the_probability_of_being_above_to_a_power():
    above = 1 - PI["cloglog"].cumsum(axis=1)[:, :4]
    assert above[1] == pytest.approx(above[0] ** np.exp(-FITS["cloglog"].coef["ca"]))


def test_links_that_all_fit_the_miners_disagree_a_hundredfold_in_the_tail():
    formula = "cbind(normal, mild, severe) ~ log(years)"
    fits = [ck.ordinal(formula, MINERS, link=link) for link in NOISE]
    risks = [1 - fit.probabilities({"years": 5}).iloc[0, 0] for fit in fits]
    assert max(risks) > 100 * min(risks)
    assert MINERS.iloc[0, 1:].tolist() == [98, 0, 0]
    assert MINERS[["mild", "severe"]].to_numpy().sum() == 82


@pytest.mark.parametrize("family", USED)
def test_a_shared_slope_in_one_kind_of_logit_is_not_shared_in_the_others(family):
    name = family.replace("cumulative", "logit")
    eta = FITS[name].logits(PATIENTS).to_numpy()
    assert probabilities(family, eta[2]) == pytest.approx(PI[name][2])
    assert logits(family, PI[name][2]) == pytest.approx(eta[2])
    _, caption = ck.explore.ordinal_logits().render(family=family, xb=1.0)
    for kind, (_, *changes) in zip(USED, caption.working, strict=True):
        assert all(change.startswith("−") for change in changes)
        assert (len(set(changes)) == 1) == (kind == family)


def test_the_same_linear_predictor_moves_the_adjacent_model_furthest():
    start = np.array([164, 55, 36, 35, 13]) / 303
    moved = {kind: abs(probabilities(kind, logits(kind, start) - 1) - start).sum() for kind in USED}
    assert moved.pop("adjacent") > 1.5 * max(moved.values())


def test_the_first_step_is_the_largest_in_the_multinomial_fit():
    steps = np.diff(ck.multinomial(FORMULA, HEART).coef[["sex[1]", "ca"]], axis=0, prepend=0)
    assert steps.argmax(axis=0).tolist() == [0, 0]


@pytest.mark.parametrize("name", ["logit", "adjacent", "continuation"])
def test_which_slopes_survive_merging_and_sampling_by_category(name):
    def kept(formula, counts):
        slopes = ck.ordinal(formula, table(counts), **MODELS[name]).coef.to_numpy()
        return slopes == pytest.approx(FITS[name].coef.to_numpy(), rel=1e-3)

    counts = 1e6 * PI[name]
    assert kept(COUNTS, counts)
    assert kept("cbind(y0, y1 + y2, y3, y4) ~ sex + ca", counts) == (name == "logit")
    assert kept(COUNTS, 1e6 * counts / counts.sum(axis=0)) == (name == "adjacent")


def test_a_wrong_link_makes_every_slope_grow_and_brant_reject():
    counts = table(100 * SIZES[:, np.newaxis] * PI["cloglog"])
    test = ck.brant(ck.ordinal(COUNTS, counts))
    assert (np.diff(test.slopes, axis=1) > 0).all()
    assert test.p_value < 0.001
    right = ck.ordinal(COUNTS, counts, link="cloglog")
    assert ck.lrt(right, right.refit(nonparallel=True)).p_value > 0.5


def test_one_slope_for_a_degree_fails_and_has_the_wrong_sign_among_moderates():
    shared = ck.ordinal("views ~ degree", ck.data.voters())
    apart = shared.refit(nonparallel=["degree"])
    assert ck.brant(shared).p_value < 0.001
    assert apart.coef.round(1).tolist() == pytest.approx([-0.6] * 3 + [0, 0, -0.6], abs=0.11)
    one, six = (ck.contrast(fit, "degree", "no", "yes").difference for fit in (shared, apart))
    assert six["estimate"].abs().idxmax() == 4
    assert six.loc[4, "upper"] < 0 < one.loc[4, "lower"]
    assert abs(six.loc[[5, 6, 7], "estimate"].sum()) < 0.02


def test_a_difference_in_spread_gives_free_slopes_of_opposite_signs():
    counts = pd.DataFrame({"group": ["a", "b"], "low": [40, 70], "mid": [120, 60], "top": [40, 70]})
    shared = ck.ordinal("cbind(low, mid, top) ~ group", counts)
    assert shared.coef.item() == pytest.approx(0, abs=1e-6)
    assert np.sign(shared.refit(nonparallel=True).coef).tolist() == [-1, 1]


@pytest.fixture(scope="module")
def nine():
    rows = HEART.dropna()
    terms = "thal + ca + cp + slp + sex + oldpeak + restecg + thalachh + trtbps"
    return ck.ordinal(f"output ~ {terms}", rows.assign(restecg=rows["restecg"] != 0))


def test_the_heart_model_needs_no_free_slopes_and_fails_its_test_of_fit_with_any_grouping(nine):
    for term in nine.terms:
        assert ck.lrt(nine, nine.refit(nonparallel=[term]), simulate=0).p_value > 0.05, term
    for groups in (5, 8, 10, 12):
        assert ck.goodness_of_fit(nine, groups=groups).grouped.p_value < 0.05
    assert ck.multinomial(nine.formula, nine.data).separated
    thirteen = ck.ordinal("output ~ .", nine.data)
    assert len(thirteen.terms) == 13
    assert ck.goodness_of_fit(thirteen).grouped.p_value < 0.05


def test_of_the_binary_models_only_that_for_any_disease_passes(nine):
    for split in range(3):
        rows = nine.data.assign(output=nine.data["output"].astype(int) > split)
        p_value = ck.goodness_of_fit(ck.logistic(nine.formula, rows)).grouped.p_value
        assert (p_value > 0.05) == (split == 0)


def test_the_grouped_test_seldom_rejects_the_heart_model_when_it_is_true(nine):
    rng, pi, p_values = np.random.default_rng(0), nine.probabilities(), []
    for _ in range(40):
        drawn = nine.data.assign(output=rng.multinomial(1, pi).argmax(axis=1))
        p_values.append(ck.goodness_of_fit(nine.refit(data=drawn)).grouped.p_value)
    assert np.mean(np.array(p_values) < 0.05) < 0.2


def test_proportional_odds_has_the_lowest_aic():
    rivals = [*FITS.values(), FITS["logit"].refit(nonparallel=["sex"])]
    assert min([*rivals, ck.multinomial(FORMULA, HEART)], key=lambda fit: fit.aic) is FITS["logit"]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("survey.refit(nonparallel=['age', 'degree'])", "Right"),
        ("survey.refit(nonparallel=['degree'])", "still shared"),
        ("survey.refit(nonparallel=['degree', 'tv_news'])", "still shared"),
        ("survey.refit(nonparallel=True)", "can be shared"),
        ("survey.refit(['tv_news'])", "same voters and predictors"),
    ],
)
def test_the_task_of_judgement_goes_by_what_the_fit_does(answer, said, capsys):
    names = {"ck": ck, "voters": ck.data.voters()}
    judge("14", answer, names)
    assert said in capsys.readouterr().out.splitlines()[-1]
