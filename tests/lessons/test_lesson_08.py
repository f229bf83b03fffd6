"""What lesson 8 says that its searches and explorers show."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, binomtest, chi2

import coursekit as ck
from coursekit.course.files import read_notebook
from coursekit.explorers.heart.searches import searches
from tests.lessons.course import ROOT, markdown
from tests.lessons.numbers import printed_by

COMPLETE = ck.data.heart().dropna()
EVERY = ck.ordinal("output ~ .", COMPLETE)


@pytest.fixture(scope="module")
def selection_path():
    return ck.explore.selection_path()


@pytest.fixture(scope="module")
def penalty():
    return ck.explore.penalty()


def offers(term):
    """How adding the term would change the ordinal model's AIC, at each step."""
    search = searches()["ordinal"]
    tried = search.candidates[search.candidates["term"] == term].set_index("step")["aic"]
    return tried - search.path["aic"].shift().reindex(tried.index, fill_value=search.fit.aic)


def test_exang_starts_strong_and_is_never_chosen():
    assert offers("exang")[1] < -50
    assert offers("exang").loc[:5].is_monotonic_increasing
    assert "exang" not in searches()["ordinal"].fit.terms


def test_sex_is_worthless_at_step_two_and_wins_step_five():
    assert offers("sex")[2] > 0
    assert searches()["ordinal"].path.loc[5, "term"] == "sex"


@pytest.mark.parametrize(
    ("model", "step", "words"),
    [
        ("ordinal", 1, "thal, which lowers the deviance by 94.44 for a penalty of 4"),
        ("ordinal", 9, "from 556.99 to 556.02"),
        ("ordinal", 10, "the search stops"),
        ("multinomial", 6, "from 584.89 to 584.73"),
        ("multinomial", 7, "Step 7: the best term"),
        ("multinomial", 10, "There is no step 10: this search stopped at step 7"),
    ],
)
def test_the_path_is_told_truly(selection_path, model, step, words):
    assert words in selection_path.render(model=model, step=step)[1].sentence


@pytest.mark.parametrize(
    ("price", "winner"),
    [
        (0.6, "multinomial one with 6 terms"),
        (0.7, "ordinal one with 9 terms"),
        (2.0, "AIC's, the best of these models is the ordinal one with 9 terms"),
        (5.7, "BIC's, the best of these models is the ordinal one with 6 terms"),
    ],
)
def test_the_penalty_picks_the_winner(penalty, price, winner):
    assert winner in penalty.render(price=price)[1].sentence


@pytest.mark.parametrize(
    ("model", "diagonal"), [("ordinal", [150, 16, 4, 16, 2]), ("multinomial", [149, 13, 5, 20, 2])]
)
def test_the_diagonals_that_are_added_by_hand(model, diagonal):
    assert np.diag(ck.confusion(searches()[model].fit)).tolist() == diagonal


def test_one_parameter_makes_the_deviance_too_low_by_two_on_average():
    ill = np.arange(1, 100)
    log_pi, log_rest = np.log(ill / 100), np.log(1 - ill / 100)
    own, new = -2 * (ill * log_pi + (100 - ill) * log_rest), -100 * (log_pi + log_rest)
    means = np.array([own, new]) @ binom.pmf(ill, 100, 0.5)
    assert means == pytest.approx(200 * np.log(2) + np.array([-1, 1]), abs=0.03)


def test_no_selection_predicts_better_with_other_folds_too():
    every, selected = (ck.cross_validate(EVERY, seed=1, select=how) for how in (None, "forward"))
    assert every.log_loss < selected.log_loss
    assert every.accuracy == pytest.approx(0.6, abs=0.03)
    assert 2 * 297 * selected.log_loss > searches()["ordinal"].fit.aic


def test_the_core_quotes_the_deviances_that_the_trial_of_ridge_prints():
    cells = read_notebook(ROOT / "notebooks" / "08-choosing-a-model.ipynb").cells
    (trial,) = (cell for cell in cells if cell.source.startswith("ridge = "))
    ordinal, _, _, ridge, _ = printed_by(trial)
    said = f"gives {ridge:.0f}. That is close to the ordinal model's {ordinal:.0f}."
    assert said in markdown(cells)


def test_always_saying_0_is_right_for_54_in_100():
    assert round(100 * (COMPLETE["output"] == 0).mean()) == 54


def test_nine_terms_fail_the_test_of_fit_more_clearly_than_thirteen():
    nine, thirteen = (ck.goodness_of_fit(fit).p_value for fit in (searches()["ordinal"].fit, EVERY))
    assert nine < 0.01 < thirteen < 0.05


def test_the_rounds_do_not_all_choose_the_same_terms():
    rounds = ck.cross_validate(EVERY, select="forward").by_fold["terms"]
    assert len({frozenset(terms.split(" + ")) for terms in rounds}) > 1


def test_brants_test_rejects_a_true_model_far_too_often_for_a_level_of_four_patients():
    assert (COMPLETE["restecg"] == 1).sum() == 4
    rng, cumulative, statistics = np.random.default_rng(0), EVERY.cumulative().to_numpy(), []
    while len(statistics) < 40:
        table = COMPLETE.assign(output=(rng.random((297, 1)) > cumulative).sum(axis=1))
        rare = table.loc[table["restecg"] == 1, "output"]
        if (rare.min(), rare.max()) == (0, 4):  # Otherwise a split's slope is infinite.
            statistic = ck.brant(EVERY.refit(data=table)).table.loc["restecg", "statistic"]
            statistics += [statistic] if np.isfinite(statistic) else []
    rejected = int((np.array(statistics) > chi2.isf(0.05, 6)).sum())
    assert binomtest(rejected, 40, 0.05, alternative="greater").pvalue < 0.001


def test_the_lost_results_and_not_cholesterol_lower_the_aic():
    lost = COMPLETE.assign(chol=COMPLETE["chol"].iloc[30:])
    larger = ck.ordinal("output ~ sex + cp + chol", lost)
    assert ck.ordinal("output ~ sex + cp", lost).aic > larger.aic + 50
    assert ck.ordinal("output ~ sex + cp", lost.dropna()).aic == pytest.approx(larger.aic, abs=2)


def test_two_multinomial_coefficients_are_infinite_where_the_counts_are_zero():
    infinite = np.isinf(searches()["multinomial"].fit.coef).stack()
    assert list(infinite.index[infinite]) == [(3, "cp[3]"), (4, "cp[2]")]
    counts = pd.crosstab(COMPLETE["output"], COMPLETE["cp"]).stack()
    assert list(counts.index[counts == 0]) == [(3, 3), (4, 2)]


def test_referral_alone_makes_pain_seem_to_protect():
    def slope(ill, well):
        table = pd.DataFrame({"pain": [1, 0], "ill": ill, "well": well})
        return ck.logistic("cbind(ill, well) ~ pain", table).coef["pain"]

    assert slope([50, 500], [150, 9_500]) > 0 > slope([50, 100], [150, 40])
