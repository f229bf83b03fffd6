import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import coursekit as ck
from coursekit.derivations.cumulative import log_probability_between

pytestmark = pytest.mark.filterwarnings("error")


def test_softmax_puts_the_baseline_first():
    assert ck.softmax_from_logits(np.log([2, 5])) == pytest.approx([1 / 8, 2 / 8, 5 / 8])


def test_one_logit_gives_the_sigmoid():
    assert ck.softmax_from_logits(0.7) == pytest.approx(special.expit([-0.7, 0.7]))


def test_softmax_works_on_the_last_axis():
    logits = np.random.default_rng(0).normal(scale=5, size=(4, 6, 3))
    padded = np.pad(logits, [(0, 0), (0, 0), (1, 0)])
    assert ck.softmax_from_logits(logits) == pytest.approx(special.softmax(padded, axis=-1))


@pytest.mark.parametrize(
    ("logits", "expected"),
    [
        ([1000, -1000], [0, 1, 0]),
        ([-1000, -1000], [1, 0, 0]),
        ([1000, 1000], [0, 0.5, 0.5]),
        ([np.inf, 3], [0, 1, 0]),
        ([-np.inf, 0], [0.5, 0, 0.5]),
    ],
)
def test_softmax_is_stable(logits, expected):
    assert ck.softmax_from_logits(logits) == pytest.approx(expected)


def test_category_probabilities_are_differences():
    table = pd.DataFrame([[0.1, 0.4, 0.9], [0.0, 0.0, 1.0]])
    expected = np.array([[0.1, 0.3, 0.5, 0.1], [0, 0, 1, 0]])
    assert ck.category_probabilities(table) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("lower", "upper", "expected"),
    [
        (-1.0, 2.0, np.log(special.expit(2) - special.expit(-1))),
        (999.0, 1000.0, -999 + np.log(1 - np.exp(-1))),
        (-1000.0, -999.0, -999 + np.log(1 - np.exp(-1))),
        (-np.inf, -1000.0, -1000),
        (-np.inf, np.inf, 0),
    ],
)
def test_a_category_keeps_its_digits_in_the_tails(lower, upper, expected):
    assert log_probability_between(np.array(lower), np.array(upper)) == pytest.approx(expected)


def test_likelihood_ratio_test():
    statistic, df, p_value = ck.likelihood_ratio_test(-103.0, -100.0, 2)
    assert (statistic, df) == (6.0, 2)
    assert p_value == pytest.approx(np.exp(-3))


def test_a_tiny_p_value_is_not_rounded_to_zero():
    p_value = ck.likelihood_ratio_test(-400, -100, 12).p_value
    assert np.log(p_value) == pytest.approx(stats.chi2.logsf(600, 12))


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (ck.softmax_from_logits, [["a", "b"]], "must be numbers"),
        (ck.softmax_from_logits, [[np.inf, np.inf]], "share the probability"),
        (ck.category_probabilities, [[0.6, 0.4]], "never fall"),
        (ck.category_probabilities, [[-1.2, 0.4]], "sigmoid"),
        (ck.category_probabilities, [[0.2, 1.4]], "between 0 and 1"),
        (ck.likelihood_ratio_test, [-90, -100, 2], "reduced model first"),
        (ck.likelihood_ratio_test, [199.7, 141.2, 12], "deviances"),
        (ck.likelihood_ratio_test, [-100, np.nan, 2], "finite"),
        (ck.likelihood_ratio_test, [-100, -90, 0], "extra parameters"),
        (ck.likelihood_ratio_test, [-100, -90, 1.5], "extra parameters"),
    ],
)
def test_bad_input_is_refused(function, arguments, cause):
    with pytest.raises(ck.CoursekitError, match=cause):
        function(*arguments)
