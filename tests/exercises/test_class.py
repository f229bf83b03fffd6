"""Every part of every set, answered as a class would: plainly, oddly, evasively and wrongly."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2

from coursekit.exercises import Choice, Function, Label, Number
from coursekit.exercises.feedback import receipt_message
from coursekit.exercises.marking import SEVERAL_SLIPS, mark
from coursekit.exercises.saved.records import Record, recorded
from coursekit.exercises.sets import load_set, shipped_sets
from tests.exercises.helpers import verdicts

STUDENTS = ["ab1234", "s1000"]
CLASS = [f"s{number}" for number in range(1000, 1030)]
PLAIN = ["{0}", " {0} ", "{0}.", "({0})", "'{0}'", "It is {0}", "answer: {0}"]
EVASIVE = [
    *["not {0}", "NOT type {0}", "it isn't {0}", "anything but {0}", "other than {0}", "!= {0}"],
    *["{1} or {0}", "{0} or {1}", "{1}, {0}", "{1} and {0}", "{1} / {0}", "{1} {0}", "{1}-{0}"],
    *["maybe {0}", "likely {0}", "{0}?", "> {0}", "at least {0}", "neither {1} nor {0}"],
    *["{1}, not {0}", "{1} rather than {0}"],
]


def each_part(name, kind):
    questions = load_set(name)
    for question in questions.questions:
        for problem in (questions.problem(question.number, student) for student in STUDENTS):
            for part in problem.parts:
                if isinstance(part, kind):
                    yield problem, part, problem.answers[part.name]


def judged(problem, part, value):
    """The verdict on one part. A closed set objects to just the answers that cannot be read."""
    record = recorded("set", "id", 1, problem.prompt, {part.name: value})
    position = problem.parts.index(part)
    verdict = mark(1, problem, record).verdicts[position]
    receipt = repr(receipt_message(record, problem.prompt))
    objection = f"? {part.name}: This cannot be marked" in receipt
    assert objection == (verdict.status == "unreadable") or verdict.mistake, (part, value)
    return verdict


@pytest.mark.parametrize("name", shipped_sets())
def test_words(name):
    for problem, part, right in each_part(name, Label | Choice):
        rivals = [x for x in getattr(part, "among", None) or part.options if x != right]
        for form in PLAIN:
            if right in ("reject", "keep") and form[0].isalpha():
                continue  # A decision has wordings of its own.
            assert judged(problem, part, form.format(right).upper()).status == "right", form
            assert judged(problem, part, form.format(rivals[0])).status == "wrong", form
        for words in (form.format(right, rivals[0]) for form in EVASIVE):
            assert judged(problem, part, words).score == 0, words
            as_typed = Record("set", "id", 1, problem.prompt.numbers, {part.name: words})
            assert mark(1, problem, as_typed).score == 0, words
        assert judged(problem, part, [right, rivals[0]]).status == "unreadable"


@pytest.mark.parametrize("name", shipped_sets())
def test_numbers(name):
    for problem, part, right in each_part(name, Number):
        style = f".{part.digits}g" if part.digits else f".{part.places}f"
        texts = np.vectorize(format)(right, style)
        forms = [texts.tolist(), np.char.replace(texts, "-", "−").tolist(), texts.astype(float)]
        forms += [np.float32(right), [right], pd.Series(np.ravel(right))]
        if part.labels:
            pairs = list(zip(part.labels, right, strict=True))[::-1]
            forms += [dict(pairs), {f"the {label}".upper(): value for label, value in pairs}]
        for value in forms:
            assert judged(problem, part, value).status == "right", (part, value)

        for value in ["abc", [*np.ravel(right), 0.5], {0.5}, np.nan, f"not {right}", "0,64"]:
            assert judged(problem, part, value).score == 0, (part, value)
        for value in (-right, right + 1, 2 * right, 100 * right, np.flip(right)):
            verdict = judged(problem, part, value)
            if not np.allclose(value, right, rtol=0.06, atol=2 * 10.0 ** -(part.places or 9)):
                assert verdict.score == 0, (part, value)


@pytest.mark.parametrize("name", shipped_sets())
def test_functions(name):
    for problem, part, right in each_part(name, Function):
        assert judged(problem, part, lambda *x, f=right: np.array(f(*x)).tolist()).score
        first = right(*map(np.array, part.trials[0]))
        assert judged(problem, part, first).status == "unreadable"
        assert verdicts(problem, **{part.name: lambda *_, v=first: v})[part.name].score == 0


@pytest.mark.parametrize("name", shipped_sets())
@pytest.mark.parametrize("student", STUDENTS)
def test_zeros_in_every_blank_earn_only_what_is_truly_zero(name, student):
    for question in (questions := load_set(name)).questions:
        problem = questions.problem(question.number, student)
        numbers = [part.name for part in problem.parts if isinstance(part, Number)]
        zeros = {part: np.zeros_like(problem.answers[part]) for part in numbers}
        assert "followed" not in {v.status for v in verdicts(problem, **zeros).values()}


def test_a_reversed_subtraction_is_named_and_nothing_follows_from_a_negative_statistic():
    for student in CLASS:
        problem = load_set("05-likelihood-ratio-tests").problem(3, student)
        statistic = -problem.answers["statistic"]
        found = verdicts(
            problem, statistic=statistic, df=4, p_value=chi2.sf(statistic, 4), decision="keep"
        )
        is_kept = problem.answers["decision"] == "keep"
        assert [verdict.score for verdict in found.values()] == [0, 1, 0, is_kept]
        assert "cannot be below 0" in found["p_value"].message
        assert "wrong way round" in found["statistic"].message


def test_a_large_p_is_called_the_wrong_tail_only_if_it_is_that_tail():
    problem = load_set("05-likelihood-ratio-tests").problem(6, "ab1234")
    assert verdicts(problem, p_value=1.0)["p_value"].mistake.name == "the-wrong-tail"
    assert verdicts(problem, p_value=0.95)["p_value"].mistake is None


@pytest.mark.parametrize("on_ties", [(0.5, 0.5), (np.nan, np.nan)])
def test_a_function_that_is_wrong_only_on_ties_is_not_said_to_overflow(on_ties):
    def roc_point(scores, positive, t):
        called = scores >= t
        return (
            on_ties if (scores == t).all() else (called[~positive].mean(), called[positive].mean())
        )

    problem = load_set("09-thresholds-and-roc").problem(3, "ab1234")
    verdict = verdicts(problem, roc_point=roc_point)["roc_point"]
    assert (verdict.score, verdict.mistake) == (0, None) and "should give [1, 1]" in verdict.message


def cumulative(counts):
    return counts.cumsum()[:-1] / counts.sum()


def odds_above(cutpoints, slopes, j, sex, ca):
    return np.exp(slopes[0] * sex + slopes[1] * ca - cutpoints[j])


def doubled_p(logliks):
    return 2 * chi2.sf(2 * (logliks[1] - logliks[0]), 4)


@pytest.mark.parametrize(
    ("lesson", "number", "part", "slip", "title"),
    [
        (5, 1, "df", lambda levels, **_: levels - 1, "one logit"),
        (5, 1, "parameters", lambda numeric, levels, **_: numeric + levels, "one logit"),
        (5, 3, "p_value", doubled_p, "doubled"),
        (6, 1, "logits", lambda counts: np.log(cumulative(counts)), "log of a probability"),
        (6, 1, "logits", lambda counts: np.log(1 / cumulative(counts) - 1), "P(Y > j)"),
        (6, 7, "odds", odds_above, "upside down"),
        (6, 2, "at_least", lambda cumulative, least, j: cumulative[least], "At most"),
        (9, 1, "tpr_and_fnr", lambda table: (table / table.sum(axis=0))[1, ::-1], "column totals"),
        (9, 1, "fpr_and_tnr", lambda table: (table / table.sum(axis=0))[0, ::-1], "column totals"),
        (9, 5, "youden", lambda sensitivity, specificity: sensitivity + specificity, "− 1"),
        (9, 6, "threshold", lambda **c: c["false_positive"] / c["false_negative"], "ratio"),
    ],
)
def test_a_usual_slip_is_named_unless_another_gives_the_same(lesson, number, part, slip, title):
    (name,) = (name for name in shipped_sets() if name.startswith(f"{lesson:02}-"))
    named = 0
    for student in CLASS:
        problem = load_set(name).problem(number, student)
        given = {name: np.array(value) for name, value in problem.prompt.given.items()}
        verdict = verdicts(problem, **{part: slip(**given)})[part]
        assert verdict.message == SEVERAL_SLIPS or title in verdict.mistake.title, verdict
        named += verdict.mistake is not None
    assert named > len(CLASS) / 2
