"""What lesson 3 tells the student that its explorers, Newton's method and other fits will do."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import coursekit as ck
from coursekit.derivations.likelihood import chain_rule, multinomial_derivatives
from coursekit.derivations.newton import newton
from coursekit.derivations.softmax import with_baseline
from coursekit.explorers.glass.newton_steps import climb, loglik
from tests.lessons.attempts import checker

COUNTS = np.array([70, 76, 29])
GLASS = ck.data.glass()
X = np.column_stack([np.ones(175), GLASS[["Ba", "Mg", "Al"]]])


@pytest.fixture(scope="module")
def fit():
    return ck.multinomial("Type ~ Ba + Mg + Al", GLASS)


def derivatives(theta, X=X, y=None):
    y = GLASS["Type"].cat.codes.to_numpy() if y is None else y
    logits = with_baseline(X @ theta.reshape(-1, X.shape[1]).T)
    return chain_rule(X, multinomial_derivatives(logits, y), np.ones(len(X)))


def test_the_sliders_can_reach_the_maximum():
    top = {"alpha_2": 0.7, "beta_2": 2.8, "alpha_7": -1.5, "beta_7": 8.5}
    assert "almost reached" in ck.explore.beat_the_optimiser().render(**top)[1].sentence


def test_the_explorers_first_step_is_the_one_worked_by_hand():
    path, halvings = climb(COUNTS, np.zeros(2), steps=1)
    assert path[1] == pytest.approx(np.array([18, -123]) / 175)
    assert halvings == 0


def test_a_poor_start_has_its_step_halved():
    assert "halved once" in ck.explore.newton_steps().render(alpha_2=-2, alpha_7=-1)[1].sentence


def test_every_start_climbs_to_the_sample_logits_without_going_down():
    for start in product(np.linspace(-2, 2, 9), np.linspace(-3, 1, 9)):
        path, _ = climb(COUNTS, np.array(start), steps=12)
        assert path[-1] == pytest.approx(np.log(COUNTS[1:] / 70))
        assert np.diff(loglik(COUNTS, path)).min() > -1e-9


def test_the_shortfall_is_the_difference_of_the_two_numbers_on_show():
    explorer, best = ck.explore.beat_the_optimiser(), ck.multinomial("Type ~ Al", GLASS).loglik
    for beta in np.arange(2, 4, 0.1):
        here, shortfall = re.findall(r"\d+\.\d+", explorer.render(beta_7=beta)[1].sentence)
        assert float(here) - float(shortfall) == pytest.approx(-round(best, 2))


def test_measuring_al_from_the_middle_leaves_some_tilt_at_the_maximum_but_much_less():
    def correlations(centre):
        fit = ck.multinomial("Type ~ x", GLASS.assign(x=GLASS["Al"] - centre))
        se = fit.se.to_numpy().ravel()
        return abs(np.asarray(fit.covariance) / np.outer(se, se))[[0, 2], [1, 3]]

    assert ((correlations(1.5) > 0.3) & (correlations(1.5) < 0.7)).all()
    assert (correlations(0) > 0.95).all()


def test_each_error_is_roughly_proportional_to_the_square_of_the_one_before():
    alpha, errors = 0.0, []
    for _ in range(5):
        pi = expit(alpha)
        errors.append(abs(alpha - np.log(29 / 146)))
        alpha += (29 - 175 * pi) / (175 * pi * (1 - pi))
    assert errors[2:] / np.square(errors[1:-1]) == pytest.approx(0.32, abs=0.04)


def test_the_four_invented_cases_lose_their_tilt_when_x_is_centred():
    four, y = np.column_stack([np.ones(4), np.arange(4)]), np.array([0, 1, 0, 1])
    at = derivatives(np.zeros(2), four, y)
    assert at.score == pytest.approx([0, 1])
    assert at.information == pytest.approx(np.array([[1, 1.5], [1.5, 3.5]]))
    for slope in (0, 0.9):
        at = derivatives(np.array([0, slope]), four - [0, 1.5], y)
        assert at.information[0, 1] == pytest.approx(0)


def test_a_step_can_be_too_short_or_too_long():
    top = np.log(COUNTS[1:] / 70)
    assert top[1] < climb(COUNTS, np.zeros(2), steps=1)[0][1, 1] < 0
    assert climb(COUNTS, np.array([1.5, 1]), steps=1)[0][1, 0] < top[0]


def test_four_steps_and_not_three_get_within_a_millionth():
    path, _ = climb(COUNTS, np.array([1.5, 1]), steps=4)
    left = loglik(COUNTS, np.log(COUNTS[1:] / 70)) - loglik(COUNTS, path)
    assert left[4] < 1e-6 < left[3]


def test_the_log_likelihood_is_concave():
    for theta in np.random.default_rng(3).normal(size=(30, 8)):
        assert np.linalg.eigvalsh(derivatives(theta).information).min() > 0


def test_inverting_only_the_diagonal_makes_every_standard_error_too_small(fit):
    alone = np.diag(np.linalg.inv(fit.covariance)) ** -0.5
    assert (alone < fit.se.to_numpy().ravel()).all()


def test_four_copies_halve_the_standard_errors(fit):
    copies = ck.multinomial(fit.formula, pd.concat([GLASS] * 4))
    assert copies.coef.to_numpy() == pytest.approx(fit.coef.to_numpy())
    assert copies.se.to_numpy() == pytest.approx(fit.se.to_numpy() / 2)


def test_a_separate_fit_is_much_less_precise_only_for_the_pair_that_barely_overlaps(fit):
    rng, cumulative = np.random.default_rng(3), fit.probabilities().to_numpy().cumsum(axis=1)
    truth, errors = fit.coef["Al"].to_numpy(), []
    for _ in range(60):
        y = (rng.random((175, 1)) > cumulative).sum(axis=1)
        joint = newton(lambda t, y=y: derivatives(t, X, y), np.zeros(8), 15).theta[[3, 7]]
        separate = []
        for k in (1, 2):
            rows, events = X[np.isin(y, [0, k])], y[np.isin(y, [0, k])] // k
            path = newton(lambda t, X=rows, y=events: derivatives(t, X, y), np.zeros(4), 15)
            separate.append(path.theta[3])
        errors.append(abs([joint, separate] - truth))
    joint, separate = np.median(errors, axis=0)
    assert separate[0] < 1.2 * joint[0]
    assert separate[1] > 2 * joint[1]


def test_the_colleagues_fit_is_mended_by_counting_each_fragment_once():
    told = checker("03", "mended")
    for arguments, said in [
        ("'Type ~ Al + Mg', lab_file.drop_duplicates('fragment')", "Right"),
        ("'Type ~ Mg + Al', lab_file, cluster='fragment'", "Right"),
        ("'Type ~ Mg + Al', lab_file", "still claim more"),
        ("'Type ~ Mg + Al', lab_file.head(176)", "still claim more"),
        ("'Type ~ Mg + Al', glass", "Keep their model"),
        ("'Type ~ Al', lab_file.drop_duplicates()", "Keep their model"),
    ]:
        assert said in told(f"return ck.multinomial({arguments})"), arguments


def test_four_copies_of_half_the_fragments_give_smaller_errors_than_all_of_them():
    copies = ck.multinomial("Type ~ Mg + Al", pd.concat([GLASS.iloc[::2]] * 4))
    assert (copies.se < ck.multinomial("Type ~ Mg + Al", GLASS).se).all(axis=None)


def test_a_student_who_returns_the_wrong_thing_from_newtons_method_is_told_so():
    told = checker("03", "my_binary_newton")
    loop = """
for _ in range(steps):
    pi = expit(X @ theta)
    info = X.T @ (X * (pi * (1 - pi))[:, None])
    theta = theta + np.linalg.solve(info, X.T @ (y - pi))
return """
    assert told(loop + "theta").startswith("Right")
    assert "gave 2 things back" in told(loop + "theta, info")
    assert "It has 4 numbers, and needs 2" in told(loop + "info")
    assert "on line 2" in told("return X @ X")


def test_the_log_likelihood_can_be_written_as_a_double_loop():
    loops = """
    total = 0
    for i in range(len(Y)):
        for k in range(len(Y[i])):
            total += Y[i][k] * np.log(pi[i][k])
    return total
    """
    assert checker("03", "my_loglik")(loops).startswith("Right")
