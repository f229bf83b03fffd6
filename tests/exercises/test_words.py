"""Answers in words: a plain one is understood, and a negated or hedged one never passes."""

import pytest

from coursekit.exercises import Choice, Draw, Label, Problem
from coursekit.exercises.marking import mark
from coursekit.exercises.saved.records import Record
from coursekit.exercises.sets import load_set
from tests.exercises.helpers import verdicts

REJECTING = [
    *["reject", "Reject.", "REJECT H0", "reject H₀", "we reject the null hypothesis", "rejected"],
    *["reject the smaller model", "I reject it at the 5% level", "H0 is rejected"],
]
KEEPING = [
    *["keep", "keep it", "Keep the smaller model.", "fail to reject", "fail-to-reject", "retain"],
    *["do not reject", "don't reject", "Don’t reject H0", "cannot reject", "we can't reject it"],
    *["accept the null", "not rejected", "no evidence to reject", "We fail to reject the null."],
]
NEITHER = [
    *["keep or reject", "reject or keep", "reject/keep", "maybe reject", "reject?", "do not keep"],
    *["keep the larger model", "reject the full model", "accept the alternative", "yes", "no"],
    *["do not fail to reject", "too weak to reject", "never reject"],
]


def asking(answer, among, asks=""):
    return Problem(parts=[Label("x", asks, answer, among=among)], hints=[], working=[])


def as_released(problem, words):
    """The verdict on words that release 0.1 saved just as they were typed."""
    record = Record("set", "id", 1, problem.prompt.numbers, {"x": words})
    return mark(1, problem, record).verdicts[0]


@pytest.mark.parametrize(("student", "decision"), [("ab1234", "reject"), ("s1000", "keep")])
def test_a_tests_decision_is_understood_in_its_usual_wordings(student, decision):
    problem = load_set("05-likelihood-ratio-tests").problem(3, student)
    assert problem.answers["decision"] == decision
    right, wrong = (REJECTING, KEEPING) if decision == "reject" else (KEEPING, REJECTING)
    for status, wordings in [("right", right), ("wrong", wrong), ("unreadable", NEITHER)]:
        for words in wordings:
            assert verdicts(problem, decision=words)["decision"].status == status, words


@pytest.mark.parametrize(
    ("answer", "among", "words"),
    [
        (2, [1, 2, 7], "type2"),
        (2, [1, 2, 7], "Y = 2"),
        (2, [1, 2, 7], "It's type 2."),
        (-1, [-1, 0, 1], "−1"),
        ("A", "ABCD", "row (a)"),
        ("Petal.Length", ["Petal.Length", "Petal.Width"], "petal length"),
        ("not significant", ["significant", "not significant"], "It is not significant"),
        ("no", ["yes", "no"], "No."),
        ("A-", ["A", "A-", "A+"], "a-"),
        (True, [True, False], True),
        (False, [True, False], "false"),
        ("Labour", ["Labour", "Green"], "the Labour party"),
    ],
)
def test_a_label_may_be_typed_in_many_ways(answer, among, words):
    assert verdicts(asking(answer, among, "Which party?"), x=words)["x"].status == "right"


def test_a_negation_is_not_lost_inside_a_longer_label():
    problem = asking("significant", ["significant", "not significant"])
    assert verdicts(problem, x="it isn't significant")["x"].status == "wrong"


@pytest.mark.parametrize(
    ("answer", "among", "words"),
    [
        (2, [1, 2, 7], "the glass is most likely of type 2"),
        (2, [1, 2, 7], "not type 1 but type 2"),
        (2, [1, 2, 7], "0.62 beats type 1's 0.3, so window type 2"),
        ("versicolor", ["setosa", "versicolor"], "Iris versicolor"),
        ("ca", ["ca", "thal"], "+ ca"),
        ("reject", ["reject", "keep"], "as p < 0.05 I firmly reject"),
        ("keep", ["reject", "keep"], "p is not below 0.05, so keep"),
        ("reject", ["reject", "keep"], "strong evidence to reject"),
        ("keep", ["reject", "keep"], "do not reject, keep"),
        ("keep", ["reject", "keep"], "do not reject"),
    ],
)
def test_right_words_in_an_old_hand_in_are_still_right(answer, among, words):
    assert as_released(asking(answer, among), words).status == "right"


@pytest.mark.parametrize(
    "words",
    [
        *["do not reject", "keep or reject", "too weak to reject", "I would never reject"],
        *["shouldnt reject", "we lack evidence to reject", "it would be a mistake to reject"],
    ],
)
def test_wrong_words_in_an_old_hand_in_do_not_pass(words):
    assert as_released(asking("reject", ["reject", "keep"]), words).score == 0


def test_words_that_were_sent_back_are_kept_for_the_lecturer_and_earn_nothing():
    verdict = verdicts(asking(2, [1, 2, 7]), x="nicht 2")["x"]
    assert (verdict.status, verdict.answer) == ("unreadable", "nicht 2")
    assert "one of 1, 2 and 7" in verdict.message


def test_a_letter_with_another_options_text_is_asked_for_again():
    part = Choice("x", "", "Yes", wrong={"No": "…", "Maybe": "…"})
    part.shuffle(Draw("fixed"))
    problem = Problem(parts=[part], hints=[], working=[])
    letter = problem.answers["x"]
    assert verdicts(problem, x=f"({letter}) Yes")["x"].status == "right"
    assert verdicts(problem, x=f"({letter}) No")["x"].status == "unreadable"


def deciding(asks, **more):
    return Problem(parts=[Label("x", asks, "reject", among=["reject", "keep"], **more)])


ADDITIVE = deciding("At the 5% significance level, do you reject or keep the additive model?")
PROPORTIONAL = deciding('Do you "reject" or "keep" proportional odds for `clinic`?')
INDEPENDENCE = deciding("Do you reject the hypothesis of independence, or keep it?")
DECLARED = deciding("What do you decide?", null=["independence"])


@pytest.mark.parametrize(
    ("problem", "words", "status"),
    [
        (ADDITIVE, "reject the additive model", "right"),
        (ADDITIVE, "We keep the additive model.", "wrong"),
        (ADDITIVE, "the additive model is rejected at the 5% significance level", "right"),
        (ADDITIVE, "keep, since p > 0.05", "wrong"),
        (ADDITIVE, "Reject because p is tiny", "right"),
        (ADDITIVE, "reject (p < 0.05)", "right"),
        (ADDITIVE, "p < 0.05, so reject H0", "right"),
        (PROPORTIONAL, "keep proportional odds", "wrong"),
        (PROPORTIONAL, "reject the proportional odds assumption", "right"),
        (PROPORTIONAL, "reject proportional odds for clinic", "right"),
        (INDEPENDENCE, "reject independence", "right"),
        (DECLARED, "fail to reject independence", "wrong"),
    ],
)
def test_a_decision_is_understood_in_its_questions_own_words(problem, words, status):
    assert verdicts(problem, x=words)["x"].status == status


@pytest.mark.parametrize(
    "words",
    ["reject the interaction", "reject independence", "reject, since I cannot keep it", "nein"],
)
def test_words_that_cannot_be_read_go_to_a_person(words):
    verdict = verdicts(ADDITIVE, x=words)["x"]
    assert verdict.status == "unreadable" and verdict.doubt
