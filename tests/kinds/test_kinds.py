"""Every kind, on every model that it is about."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit.exercises import Draw, Label, Number, kinds
from coursekit.exercises.kinds.common import samples
from coursekit.exercises.kinds.common.effects import Effect
from coursekit.exercises.kinds.common.kind import Unsuitable
from coursekit.exercises.marking import mark
from coursekit.exercises.questions.prompts import digest
from coursekit.exercises.saved.answers import as_saved
from coursekit.exercises.saved.records import Record
from tests.kinds import student, tables

PINS = json.loads((Path(__file__).parent / "pins.json").read_text())
every_question = pytest.mark.parametrize(("model", "kind"), tables.EVERY_QUESTION)


def problems(model, kind):
    """A sample. benchmarks/homework_tables.py answers all 200 versions, on real tables."""
    return [tables.question(model, kind).variant(v) for v in range(4 if "code" in kind else 12)]


def verdicts(problem, answers):
    record = Record("set", "id", 1, problem.prompt.numbers, answers)
    return {verdict.part: verdict for verdict in mark(1, problem, record).verdicts}


@every_question
def test_a_student_with_only_the_prompt_earns_every_mark(model, kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in tables.question(model, kind).files.items():
        Path(name).write_bytes(content)
    for problem in problems(model, kind):
        judged = verdicts(problem, student.answers(kind, problem.prompt))
        assert {verdict.status for verdict in judged.values()} <= {"right", "recorded"}
        assert problem.hints
        assert problem.working


@every_question
def test_a_known_mistake_is_named_and_a_guess_earns_nothing(model, kind):
    for problem in problems(model, kind):
        for part, mistake, value in problem.mistaken():
            verdict = verdicts(problem, {part: as_saved(value)})[part]
            assert verdict.score == 0
            assert verdict.mistake.title == mistake.title
        for part in problem.parts:
            for guess in (0, 0.5, 1) if isinstance(part, Number) and part.places else ():
                value = as_saved(np.full(np.shape(problem.answers[part.name]), guess))
                assert verdicts(problem, {part.name: value})[part.name].score == 0


def pin(model, kind):
    """A digest of the numbers that are set, and of their right answers."""
    drawn = []
    for problem in problems(model, kind):
        computed = [part for part in problem.parts if not part.by_hand]
        answers = [np.ravel(problem.answers[part.name]).tolist() for part in computed]
        drawn.append([problem.prompt.numbers, [f"{x:.4}" for row in answers for x in row]])
    return digest(json.dumps(drawn))


@every_question
def test_nobodys_numbers_ever_change(model, kind):
    # Never renew a released pin: hand-ins would be marked against other numbers.
    assert pin(model, kind) == PINS[f"{model}/{kind}"]


@pytest.mark.parametrize(
    "kind", ["predict", "wald_test", "likelihood_ratio_test", "aic_and_bic", "goodness_of_fit"]
)
def test_versions_differ_and_no_one_word_is_a_good_guess(kind):
    drawn = [tables.question("multinomial", kind).variant(v) for v in range(120)]
    assert len({problem.prompt.numbers for problem in drawn}) >= 100
    labels = [part.name for part in drawn[0].parts if isinstance(part, Label)]
    assert labels
    for name in labels:
        assert max(Counter(problem.answers[name] for problem in drawn).values()) < 0.72 * len(drawn)


def test_a_wide_interval_may_be_worked_with_the_exact_quantile(monkeypatch):
    study = kinds.study(ck.multinomial("party ~ age", ck.data.voters()))
    wide = Effect(study.columns[0], k=0, slope=2.557, se=0.95, step=1)
    monkeypatch.setitem(kinds.odds_ratio.pose.__globals__, "effect", lambda *_: wide)
    problem = kinds.odds_ratio.pose(study, Draw("any"))
    problem.parts[-1].shuffle(Draw("any"))
    for upper, status in [(83.013, "right"), (83.010, "right"), (83.02, "wrong")]:
        answers = {"odds_ratio": 12.897, "interval": [2.004, upper]}
        assert verdicts(problem, answers)["interval"].status == status


def test_a_slip_costs_its_marks_once():
    problem = tables.question("multinomial", "aic_and_bic").variant(0)
    m = np.array([problem.answers["m_smaller"], problem.answers["m_larger"] + 7])
    answers = {"m_larger": m[1], "aic": as_saved(problem.given["deviances"] + 2 * m)}
    judged = verdicts(problem, answers)
    assert (judged["m_larger"].status, judged["aic"].status) == ("wrong", "followed")


@pytest.mark.parametrize("model", tables.FORMULAS)
def test_students_estimates_lie_around_the_real_ones(model):
    fit, draw = tables.fit(model), Draw("around")
    drawn = np.array([samples.estimates(tables.study(model), draw).slopes for _ in range(100)])
    real, se = (np.atleast_2d(table)[:, model != "ordinal" :] for table in (fit.coef, fit.se))
    assert (abs(drawn.mean(axis=0) - real) < 0.3 * se).all()
    assert (abs(drawn.std(axis=0) / se - 0.7) < 0.2).all()


@pytest.mark.parametrize("model", tables.FORMULAS)
def test_an_invented_case_has_the_row_that_the_fit_gives_it(model):
    study, fit = tables.study(model), tables.fit(model)
    for case in study.invented[:5]:
        logits = np.ravel(fit.logits(case.numbers | case.levels))
        if model == "ordinal":
            by_hand = fit.cutpoints - fit.coef @ case.row
        else:
            by_hand = np.atleast_2d(fit.coef) @ [1, *case.row]
        np.testing.assert_allclose(by_hand, logits, atol=1e-5)


@pytest.mark.parametrize(
    "formula",
    ["owns ~ q.1 * year", "party ~ C(code) + bs(year, df=4)", "level ~ I(year > 2005) + huge"],
)
def test_the_solution_in_code_gives_the_keys_answers(formula, tmp_path, monkeypatch):
    people = tables.people()
    table = people.assign(
        owns=people["owns a home"] == "yes",
        code=people["region"].map({"North, rural": "01", "South": "02", "None": "10"}),
        level=people["party"].map({"Farmers' Union": 0.5, "Liberal": 1.0, "Zero Tax": 2.5}),
        huge=people["yearly income ($)"] * 1e6,
    )
    asked = kinds.fit_in_code(kinds.study(ck.multinomial(formula, table)))
    monkeypatch.chdir(tmp_path)
    for name, content in asked.files.items():
        Path(name).write_bytes(content)
    problem = asked.variant(0)
    names = {"q": SimpleNamespace(**problem.given)}
    exec(asked.solution, names)
    worked = dict(names)
    exec(problem.working[0], worked)
    for part, right in problem.answers.items():
        assert names[part] == worked[part] == pytest.approx(right, rel=1e-6, abs=0)


def test_a_study_is_the_same_after_its_journey_as_json():
    study = tables.study("ordinal")
    assert asdict(kinds.Study.from_json(study.as_json())) == asdict(study)


@pytest.mark.parametrize("kind", ["predict", "interpret"])
@pytest.mark.parametrize("marks", [3, 7, 20])
def test_marks_are_shared_among_the_parts(kind, marks):
    asked = kinds.KINDS[kind](tables.study("multinomial"), marks=marks)
    assert asked.marks == marks
    assert min(part.marks for part in asked.variant(0).parts) >= 1


def test_the_lecturers_words_are_said_and_change_no_numbers():
    words = {"year": "the year of\nthe interview."}
    study = kinds.study(tables.fit("binary"), words, case="voter", cases="voters")
    asked = kinds.predict(study, say="From the 2020\nsurvey.", title="Who owns?")
    asked.seed = "binary/predict"
    prompt = asked.variant(3).prompt
    assert (prompt.title, prompt.shown[0]) == ("Who owns?", "From the 2020 survey.")
    assert prompt.shown[1].endswith("Here `year` is the year of the interview.")
    assert prompt.shown[-1].startswith("For one voter, ")
    assert prompt.numbers == tables.question("binary", "predict").variant(3).prompt.numbers


def test_under_separation_the_reason_names_the_coefficient():
    study = kinds.study(ck.multinomial("Species ~ Petal.Length", ck.data.iris()))
    with pytest.raises(Unsuitable, match=r"no finite estimate for .*`Petal.Length`"):
        kinds.odds_ratio.example(study)
    assert kinds.logits_from_table.example(study).flaw() is None


@pytest.mark.parametrize(
    ("formula", "kind", "reason"),
    [
        ("party ~ region", "goodness_of_fit", "saturated"),
        ("party ~ poly(year, 2)", "odds_ratio", "has a curve"),
        ("party ~ year", "cumulative_to_categories", "about ordinal models"),
    ],
)
def test_a_kind_that_the_model_cannot_support_says_why(formula, kind, reason):
    with pytest.raises(Unsuitable, match=reason):
        kinds.KINDS[kind].example(kinds.study(ck.multinomial(formula, tables.people())))


@pytest.mark.parametrize(
    ("fit", "need"),
    [
        (lambda d: ck.multinomial("party ~ 1", d), "at least one predictor"),
        (lambda d: ck.multinomial("party ~ 0 + region", d), "an intercept"),
        (lambda d: ck.multinomial("party ~ year", d, method="firth"), "maximum likelihood"),
        (
            lambda d: ck.ordinal("trust ~ year", d, tables.GRADES, link="probit"),
            "cumulative logits",
        ),
        (lambda d: ck.ordinal("trust ~ year", d, tables.GRADES, nonparallel=True), "proportional"),
        (lambda d: ck.ordinal("trust ~ year", d, tables.GRADES, family="adjacent"), "cumulative"),
        (pd.DataFrame, "from a fit"),
        (
            lambda d: ck.logistic("y ~ year", d.assign(y=pd.Categorical(["1", "1.0"] * 120))),
            "apart",
        ),
    ],
)
def test_a_model_that_the_questions_would_misdescribe_is_refused(fit, need):
    with pytest.raises(ck.CoursekitError, match=need):
        kinds.study(fit(tables.people()))
