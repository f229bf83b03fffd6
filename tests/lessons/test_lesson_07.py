"""What lesson 7 says that its explorers and R's printouts show."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import chi2, mannwhitneyu, ncx2, norm, rankdata

import coursekit as ck
from coursekit.derivations.brant import joint_covariance
from coursekit.derivations.wald import wald_test
from coursekit.explorers.heart.empirical_logits import PREDICTORS, check

HEART = ck.data.heart()
FIT = ck.ordinal("output ~ sex + ca", HEART)
COPIES = 10_000  # so that expected counts can be whole numbers


@pytest.fixture(scope="module")
def parallel_lines():
    return ck.explore.parallel_lines()


@pytest.fixture(scope="module")
def empirical_logits():
    return ck.explore.empirical_logits()


@pytest.mark.parametrize(
    ("sign", "printed"),
    [
        pytest.param(1, [1.079, 1.151, 1.643, 2.718, 3.642, 5.309], id="polr"),
        pytest.param(-1, [-1.079, -1.151, 1.643, 2.719, 3.642, 5.309], id="VGAM"),
    ],
)
def test_the_printouts_are_our_fit(sign, printed):
    assert [*sign * FIT.coef, *FIT.cutpoints] == pytest.approx(printed, abs=6e-4)


@pytest.mark.parametrize("split", range(4))
@pytest.mark.parametrize("extra", [-0.8, -0.4, -0.3, 0.0, 0.3, 0.4, 0.8])
def test_the_sentence_reports_a_crossing_exactly_when_a_probability_is_negative(
    parallel_lines, split, extra
):
    slopes = np.full(4, FIT.coef["ca"])
    slopes[split] += extra
    crossed = (np.diff(FIT.cutpoints - 3 * slopes) < 0).any()
    _, caption = parallel_lines.render(split=f"Y ≤ {split}", extra=extra)
    assert ("crosses" in caption.sentence) == crossed == ("= −0." in caption.sentence)


@pytest.fixture(scope="module")
def checks():
    return {name: check(name) for name in PREDICTORS}


def test_no_predictor_is_rejected_and_exang_comes_nearest(checks):
    p = {name: chi2.sf(found.statistic, found.df) for name, found in checks.items()}
    assert min(p, key=p.get) == "exang"
    assert p["exang"] > 0.05
    logits = checks["exang"].logits
    assert (np.diff(logits[0] - logits[-1]) < 0).all()


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_every_line_falls(checks, predictor):
    logits = checks[predictor].logits
    assert (logits[0] > logits[-1]).all()


@pytest.mark.parametrize(("copies", "verdict"), [(2, "is not rejected"), (5, "is rejected")])
def test_copies_give_the_test_of_the_copied_rows(empirical_logits, copies, verdict):
    test = ck.brant(ck.ordinal("output ~ ca", pd.concat([HEART] * copies)))
    _, caption = empirical_logits.render(copies=copies)
    assert f"{test.statistic:.1f} on 3 df" in caption.sentence
    assert verdict in caption.sentence


def test_the_counts_that_are_worked_by_hand():
    assert pd.crosstab(HEART["ca"], HEART["output"]).loc[3].tolist() == [3, 3, 4, 5, 5]
    assert pd.crosstab(HEART["sex"], HEART["output"]).loc[1].tolist() == [92, 46, 29, 28, 11]


def expected_counts(cumulative):
    """The same patients, each shared among the severities as these probabilities say."""
    counts = (COPIES * ck.category_probabilities(cumulative)).round()
    return FIT.data[["sex", "ca"]].join(pd.DataFrame(counts, FIT.data.index, list("vwxyz")))


def power(statistic, df):
    """In a large sample, from a test's statistic on the expected counts."""
    return ncx2.sf(chi2.isf(0.05, df), df, statistic / COPIES)


@pytest.fixture(scope="module")
def brants_covariance():
    """The eight slopes, split by split, and their covariance matrix."""
    rows = FIT.data
    fits = [ck.logistic("y ~ sex + ca", rows.assign(y=rows["output"] > j)) for j in range(4)]
    X = np.column_stack([np.ones(len(rows)), rows["sex"], rows["ca"]])
    q = [fit.probabilities()[True].to_numpy() for fit in fits]
    joint = joint_covariance(X, np.ones(len(X)), q, [fit.covariance.to_numpy() for fit in fits])
    slopes = np.arange(12) % 3 > 0
    return np.concatenate([fit.coef for fit in fits])[slopes], joint[slopes][:, slopes]


def test_the_formula_agrees_with_the_jackknife_and_independence_does_not(brants_covariance):
    cells = FIT.data.value_counts(["sex", "ca", "output"]).reset_index().query("count > 0")

    def difference(counts):
        splits = [cells.assign(y=cells["output"] > j, count=counts) for j in (0, 2)]
        b0, b2 = (ck.logistic("y ~ sex + ca", split, weights="count").coef for split in splits)
        return b0["sex[1]"] - b2["sex[1]"]

    counts = 100 * cells["count"].to_numpy()  # The formula is for large samples.
    left_out = np.array([difference(counts - one) for one in np.eye(len(cells), dtype=int)])
    spread = np.sqrt(100 * counts.sum() * np.cov(left_out, fweights=counts))
    _, S = brants_covariance
    independent = S[0, 0] + S[4, 4]
    assert spread == pytest.approx(np.sqrt(independent - 2 * S[0, 4]), rel=0.15)
    assert spread < 0.9 * np.sqrt(independent)


def test_not_transposing_gives_the_figure_that_r_prints(brants_covariance):
    b, S = brants_covariance
    C = np.eye(8)[2:] - np.eye(8)[:-2]
    blocks = S.reshape(4, 2, 4, 2)
    as_in_r = np.block([[blocks[min(j, k), :, max(j, k)] for k in range(4)] for j in range(4)])
    found = [wald_test(C @ b, C @ joint @ C.T).statistic for joint in (S, as_in_r)]
    assert found == pytest.approx([5.5553, 5.5477], abs=5e-5)


def test_one_slope_has_more_power_than_four_when_the_odds_are_proportional():
    table = expected_counts(expit(np.array([0.5, 1.3, 2, 3]) - 0.3 * FIT.data[["ca"]].to_numpy()))
    fits = [model("cbind(v, w, x, y, z) ~ ca", table) for model in (ck.ordinal, ck.multinomial)]
    one, four = (power(fit.null_deviance - fit.deviance, fit.n_params - 4) for fit in fits)
    assert one > four + 0.1


def test_a_moderate_departure_is_usually_missed():
    truth = FIT.refit(nonparallel=["sex"])
    assert np.ptp(truth.coef.iloc[:4]) > 0.5
    table = expected_counts(truth.cumulative().to_numpy())
    test = ck.brant(ck.ordinal("cbind(v, w, x, y, z) ~ sex + ca", table))
    assert power(test.statistic, test.df) < 0.5


def test_the_wilcoxon_test_is_the_models_score_test():
    severity, is_man = HEART["output"].to_numpy(int), (HEART["sex"] == 1).to_numpy()
    cutpoints, n = ck.ordinal("output ~ 1", HEART).cutpoints.to_numpy(), len(HEART)

    def logliks(slope):
        pi = ck.category_probabilities(expit(cutpoints - slope * is_man[:, None]))
        return np.log(pi[np.arange(n), severity])

    score = (logliks(1e-5) - logliks(-1e-5)).sum() / 2e-5
    excess_ranks = (rankdata(severity)[is_man] - (n + 1) / 2).sum()
    assert score == pytest.approx(2 * excess_ranks / n)
    information = n * is_man.var() * (1 - ((np.bincount(severity) / n) ** 3).sum()) / 3
    wilcoxon = mannwhitneyu(severity[is_man], severity[~is_man], use_continuity=False)
    z = norm.isf(wilcoxon.pvalue / 2)
    assert score**2 / information == pytest.approx(z**2 * n / (n - 1))


def test_slopes_of_opposite_signs_make_both_ends_rarer_and_the_shared_slope_small():
    pi = ck.category_probabilities(
        expit(np.array([-1.5, 0, 1.5]) - np.outer([0, 1], [0.6, 0.05, -0.55]))
    )
    assert (pi[1, [0, -1]] < pi[0, [0, -1]]).all()
    table = pd.DataFrame((25_000 * pi).round(), columns=list("abcd")).assign(x=[0, 1])
    assert abs(ck.ordinal("cbind(a, b, c, d) ~ x", table).coef["x"]) < 0.1
