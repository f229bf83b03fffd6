"""Answers that students really give to the course's sets, and the marks that they deserve."""

import numpy as np
import pytest
from scipy.stats import chi2

from coursekit.exercises import Label, Number
from coursekit.exercises.marking import mark
from coursekit.exercises.mistakes.likelihood import DECISION_REVERSED
from coursekit.exercises.saved.records import Record
from coursekit.exercises.sets import load_set, shipped_sets
from coursekit.teaching.exams.scheme import entries
from tests.exercises.helpers import verdicts

# Slopes, logits, residuals and the like, and two "probabilities" that are meant to be impossible.
ANY_NUMBER = [
    "adjacent",
    "al",
    "alpha",
    "average",
    "changes",
    "coefficient",
    "continuation",
    "corner",
    "crossing",
    "cumulative",
    "cutpoints",
    "dfbetas",
    "effect",
    "effects",
    "firth_slope",
    "gradient",
    "intercept",
    "intercepts",
    "joint",
    "lasso",
    "left_over",
    "line",
    "logit",
    "logits",
    "other_type",
    "pearson",
    "pi_1",
    "points",
    "rejection",
    "residuals",
    "ridge",
    "score",
    "separate",
    "setosa",
    "slope",
    "slope_interval",
    "slopes",
    "standardised",
    "stepped",
    "tie",
    "tie_1_2",
    "tie_2_7",
    "turn",
    "type_1",
    "type_2",
    "type_7",
    "virginica",
    "x_beta",
    "z",
]


def set_of(number):
    (name,) = (name for name in shipped_sets() if name.startswith(f"{number:02}-"))
    return load_set(name)


def variants(name, number, count=20):
    questions = set_of(name) if isinstance(name, int) else load_set(name)
    return [questions.questions[number - 1].variant(variant) for variant in range(count)]


def every_part():
    for name in shipped_sets():
        for question in load_set(name).questions:
            problem = question.variant(0)
            yield from ((question.seed, part, problem.answers[part.name]) for part in problem.parts)


@pytest.mark.parametrize(
    ("name", "number", "words"),
    [
        (15, 4, "{} the additive model"),
        (14, 7, "{} proportional odds"),
        (5, 3, "{} the smaller model"),
        (5, 3, "{}, since p {} 0.05"),
        ("revision-nominal", 4, "{} independence"),
        ("revision-ordinal", 2, "{} proportional odds"),
        ("revision-ordinal", 3, "{} the model"),
    ],
)
def test_a_decision_in_the_questions_own_words_is_understood(name, number, words):
    for problem in variants(name, number):
        for decision, side in [("reject", "<"), ("keep", ">")]:
            verdict = verdicts(problem, decision=words.format(decision, side))["decision"]
            if decision == problem.answers["decision"]:
                assert verdict.status == "right"
            else:
                assert (verdict.score, verdict.mistake) == (0, DECISION_REVERSED)


def test_a_labelled_answer_is_matched_by_its_labels():
    problem = set_of(15).problem(7, "ab1004")
    wrong, right = ({"blue bus": bus, "car": car} for bus, car in [(0.37, 0.165), (0.165, 0.37)])
    assert verdicts(problem, by_twins=wrong)["by_twins"].status == "wrong"
    assert verdicts(problem, by_twins=right)["by_twins"].status == "right"


def test_every_part_declares_its_labels_its_limits_and_its_null_hypothesis():
    for seed, part, right in every_part():
        if isinstance(part, Label) and "reject" in part.among:
            assert part.null, seed
        if isinstance(part, Number):
            assert len(part.labels) == (right.size if right.ndim else 0), (seed, part.name)
            assert not part.impossibility(right), (seed, part.name)
            assert np.isfinite(part.between).any() or part.name in ANY_NUMBER, (seed, part.name)


def test_no_part_has_two_slips_under_one_title():
    for seed, part, _ in every_part():
        titles = [mistake.title for mistake in part.mistakes]
        assert len(set(titles)) == len(titles), (seed, part.name)


@pytest.mark.parametrize(
    ("student", "number", "name", "answer"),
    [("ab1018", 6, "odds_ratio", 1), ("ab1004", 7, "by_iia", 0.37 * 3 / 4)],
)
def test_a_near_miss_is_wrong_now_but_keeps_the_mark_that_it_was_given(
    student, number, name, answer
):
    problem = set_of(15).problem(number, student)
    assert verdicts(problem, **{name: answer})[name].score == 0
    earlier = Record("set", student, number, problem.prompt.numbers, {name: answer})
    assert mark(number, problem, earlier).verdicts[0].status == "right"


def test_only_the_variants_that_need_more_places_ask_for_them_and_their_working_has_them():
    problems = variants(15, 6, 200)
    sharper = [problem for problem in problems if problem.parts[0].places > 2]
    assert 0 < len(sharper) < 20
    for problem in sharper:
        places, right = problem.parts[0].places, problem.answers["odds_ratio"]
        assert problem.working[-1] == f"To {places} decimals, `odds_ratio` is {right:.{places}f}."


def test_nothing_follows_from_an_impossible_value():
    for problem in variants(14, 1):
        middle = verdicts(problem, gamma=[0.7, 0.315], middle=-0.385)["middle"]
        assert middle.score == 0 and "below 0" in middle.message
    for problem in variants(5, 3):
        decision = verdicts(problem, p_value=9.49, decision="keep")["decision"]
        if problem.answers["decision"] == "reject":
            assert decision.score == 0 and "above 1" in decision.message


def test_swapped_arguments_are_never_told_only_to_use_sf():
    for problem in variants(5, 3, 200):
        swapped = chi2.sf(problem.answers["df"], problem.answers["statistic"])
        message = verdicts(problem, p_value=swapped)["p_value"].message
        assert "statistic comes first" in message or "More than one slip" in message


def test_a_count_that_two_slips_give_is_blamed_on_neither():
    problems = variants(14, 7, 200)
    problem = next(p for p in problems if (p.given["categories"], p.given["levels"]) == (4, 3))
    for df in (3 - 1, (4 - 2) * 3):
        assert verdicts(problem, df=df)["df"].message.startswith(f"More than one slip gives {df}")


def test_the_other_convention_costs_one_mark_when_it_is_kept_to():
    for problem in variants("revision-ordinal", 1):
        (drug, slope), given = problem.given["slopes"], problem.given
        cumulative = 1 / (1 + np.exp(-given["cutpoints"] - drug - slope * given["hours"]))
        own = {
            "odds_ratio": np.exp(-drug),
            "interval": np.exp(-drug + np.array([-1.96, 1.96]) * given["se"]),
            "cumulative": cumulative,
            "probabilities": np.diff([0, *cumulative, 1]),
        }
        statuses = [verdict.status for verdict in verdicts(problem, **own).values()]
        assert statuses[:4] == ["wrong", "followed", "followed", "followed"]
        assert verdicts(problem, cumulative=cumulative)["cumulative"].score == 0
        odds_ratio, *_ = entries(problem)
        (turned,) = (slip for slip in odds_ratio.slips if "upside down" in slip.title)
        assert [later[:3] for later in turned.then] == ["(b)", "(c)", "(d)"]
