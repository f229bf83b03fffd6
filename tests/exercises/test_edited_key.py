"""A key that is edited after its hand-out, and a closed set's word on the form of an answer.

release-0.1/ holds a key, part of its closed hand-out, and hand-ins, all made by that release. Never
regenerate them: they stand for the work of students past.
"""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from coursekit import CoursekitError
from coursekit.cli import app
from coursekit.exercises import open_set
from coursekit.exercises.marking import mark_set
from coursekit.exercises.questions.prompts import digest
from coursekit.exercises.saved.as_shown import as_shown, shown_on_screen
from coursekit.exercises.saved.closed_set import closed_prompts, closed_questions
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.saved.notebook import read_saved
from coursekit.exercises.saved.records import read_record, recorded
from coursekit.exercises.sets import load_set
from coursekit.teaching.grading.grades import score_answers
from coursekit.teaching.homework.keeping import _afresh
from coursekit.teaching.homework.student_copy import blank_notebook
from tests.exercises.helpers import DOT, documented_set

RELEASED = Path(__file__).with_name("release-0.1")
CLASS = [f"s{number}" for number in range(1000, 1030)]
ODDS = "mistakes={PROBABILITY_FOR_ODDS: yes / voters"
HALF = '"A half": "That would be the probability.",'
WIDER = {ODDS: f"within=0.05, {ODDS}"}
ONLY_SHOWN = {'given={"voters": voters, "yes": yes},': ""}
OTHER_RANGE = {"draw.integer(80, 120)": "draw.integer(130, 170)"}
EDITS = {
    "wider": WIDER,
    "too wide for any draw to be fair": {ODDS: f"within=3, {ODDS}"},
    "fewer places": {ODDS: f"places=1, {ODDS}"},
    "another mistake": {ODDS: f'{ODDS}, Mistake("Guess", "…"): round(yes / no, 1)'},
    "a mistake that is always right": {ODDS: f'{ODDS}, Mistake("Same", "…"): yes / no'},
    "reworded": {"Of {voters} voters, {yes} said yes.": "In 2024, {yes} of {voters} said yes."},
    "an option reworded": {'"Zero"': '"Nought"'},
    "another option": {HALF: f'{HALF} "Infinite": "Only if nobody said no.",'},
    "an option dropped": {HALF: ""},
}


def edited(folder, *edits):
    """The released key in a folder, with these replacements."""
    code = (RELEASED / "votes.key.py").read_text(encoding="utf-8")
    for old, new in (pair for edit in edits for pair in edit.items()):
        assert old in code
        code = code.replace(old, new)
    (folder / "votes.key.py").write_text(code, encoding="utf-8")
    return load_set(folder / "votes.key.py")


def handed_in(questions, student, **answers):
    problem = questions.problem(1, student)
    record = recorded("votes", student, 1, problem.prompt, problem.answers | answers)
    return {1: read_record(json.loads(json.dumps(record.as_json())))}


def graded(name, questions):
    saved = read_saved(json.loads((RELEASED / f"{name}.json").read_text(encoding="utf-8")))
    grade = score_answers(name, questions, saved)
    return grade.score, grade.status


def numbers(questions):
    (question,) = questions.questions
    return digest(" ".join(question.variant(v).prompt.numbers for v in range(VARIANTS)))


def hand_out(folder, out):
    run = CliRunner().invoke(app, ["exercises", str(folder), "--out", str(out)])
    assert run.exit_code == 0, run.output
    return run.output


def test_an_unedited_key_draws_what_it_drew_in_release_0_1(tmp_path):
    assert numbers(edited(tmp_path)) == "a3c9242a"
    assert numbers(edited(tmp_path, WIDER)) == "55bdd768"


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_costs_an_old_hand_in_nothing(tmp_path, edit):
    assert graded("open", edited(tmp_path, edit)) == (4, "ok")
    assert graded("closed", edited(tmp_path, edit)) == (4, "ok")
    assert graded("shown-only", edited(tmp_path, ONLY_SHOWN, edit)) == (4, "ok")


def test_an_old_hand_in_of_the_course_keeps_its_marks():
    assert graded("course", load_set("05-likelihood-ratio-tests")) == (7, "ok")


@pytest.mark.parametrize("style", [{}, ONLY_SHOWN], ids=["given", "only shown"])
@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_costs_a_class_nothing(tmp_path, edit, style):
    before, after = edited(tmp_path, style), edited(tmp_path, style, edit)
    for student in CLASS[:4]:
        (marked,) = mark_set(after, student, handed_in(before, student))
        assert (marked.score, marked.stale) == (4, False)
        assert marked.problem.answers["odds"] == before.problem(1, student).answers["odds"]


def test_taking_a_tolerance_back_costs_a_right_answer_nothing(tmp_path):
    before, after = edited(tmp_path, WIDER), edited(tmp_path)
    assert {mark_set(after, s, handed_in(before, s))[0].score for s in CLASS} == {4}


def test_an_option_may_be_made_right_as_well(tmp_path):
    before = edited(tmp_path)
    after = edited(tmp_path, {'"One": "The odds': '# "', '"Zero",': '"Zero", also="One",'})
    for student in CLASS[:8]:
        for option, score in [("Zero", 4), ("One", 4), ("A half", 3)]:
            (marked,) = mark_set(after, student, handed_in(before, student, tie=option))
            assert (marked.score, marked.stale) == (score, False)


def test_dropping_a_functions_hard_trial_costs_nothing(tmp_path):
    before = load_set("02-softmax")
    key = tmp_path / before.key.name
    code = before.key.read_text(encoding="utf-8")
    key.write_text(code.replace("([1000.0, 999.0],), ", ""), encoding="utf-8")
    problem = before.problem(5, "ab1234")
    record = recorded(before.name, "ab1234", 5, problem.prompt, problem.answers)
    assert mark_set(load_set(key), "ab1234", {5: record})[4].score == 3


@pytest.mark.parametrize("style", [{}, ONLY_SHOWN], ids=["given", "only shown"])
@pytest.mark.parametrize("reworded", [{}, EDITS["reworded"]], ids=["same words", "reworded"])
def test_another_range_is_flagged(tmp_path, style, reworded):
    before, after = edited(tmp_path, style), edited(tmp_path, style, OTHER_RANGE, reworded)
    assert all(mark_set(after, s, handed_in(before, s))[0].stale for s in CLASS)
    assert graded("shown-only" if style else "open", after)[1] == "other numbers"


def test_numbers_that_are_handed_out_stay_through_any_edit(tmp_path):
    quiz = documented_set(tmp_path / "quiz").parent
    first = numbers(edited(quiz))
    hand_out(quiz, tmp_path / "out")
    assert not (tmp_path / "out" / "votes.draws.json").exists()
    assert numbers(edited(quiz, EDITS["another mistake"])) == first
    assert numbers(edited(quiz, WIDER)) == first
    assert "If no student has them yet, delete" in hand_out(quiz, tmp_path / "out")
    assert numbers(load_set(tmp_path / "out" / "votes.key.py")) == first


def test_a_question_with_other_ranges_is_drawn_afresh(tmp_path):
    quiz = documented_set(tmp_path / "quiz").parent
    hand_out(quiz, tmp_path / "out")
    changes = (OTHER_RANGE, {"draw.integer(20, 70)": "draw.integer(20, 99)"}, WIDER)
    assert numbers(edited(quiz, *changes)) == numbers(edited(tmp_path, *changes))


def test_a_damaged_file_of_draws_is_refused(tmp_path):
    (tmp_path / "votes.draws.json").write_text('{"odds_of_yes": {"ranges": "", "starts": "0"}}')
    with pytest.raises(CoursekitError, match=r"votes\.draws\.json is damaged"):
        edited(tmp_path)


@pytest.mark.parametrize("released", [False, True])
def test_a_closed_set_objects_to_an_answers_form_and_to_nothing_else(
    tmp_path, monkeypatch, capsys, released
):
    questions = edited(tmp_path)
    monkeypatch.chdir(tmp_path)
    Path("votes.questions.json").write_text(closed_questions(questions), encoding="utf-8")
    if released:
        shutil.copy(RELEASED / "votes.questions.json", tmp_path)
    q1 = open_set("votes", "s1001").ask(1)

    def receipt(**answers):
        capsys.readouterr()
        q1.check(**answers)
        return " ".join(capsys.readouterr().out.split())

    said = receipt(against=1, odds=(0, 64), logit="abc", tie=0)
    assert "decimal point" in said and "not a number" in said and "one letter" in said
    assert "against: Recorded 1." in said
    assert "cannot" not in receipt(against=1, odds=99, logit="−5", tie="(C)")


def test_a_closed_set_keeps_back_a_length_that_varies(tmp_path):
    questions = edited(tmp_path, {"lambda odds: np.log(odds)": "np.ones(1 + yes % 3)"})
    path = tmp_path / "votes.questions.json"
    path.write_text(closed_questions(questions), encoding="utf-8")
    (prompt,), _ = closed_prompts(path, "ab1234")
    assert [slot.shape for slot in prompt.slots[:3]] == [[], [], None]


def test_the_courses_questions_show_the_figures_that_release_0_1_showed():
    # Otherwise new wording would get a released hand-in flagged for other numbers.
    screens = json.loads((RELEASED / "screens.json").read_text(encoding="utf-8"))
    assert len(screens) == 12
    for name, printed in screens.items():
        for question, screen in zip((questions := load_set(name)).questions, printed, strict=True):
            now = as_shown(questions.problem(question.number, "s0").prompt)
            assert shown_on_screen(screen).fits(now), question.seed


def test_a_blank_function_is_still_blank_after_its_arguments_are_renamed():
    notebook = blank_notebook(questions := load_set("06-cumulative-logits"))
    (cell,) = (cell for cell in notebook.cells if "(cutpoints, xb)" in cell.source)
    cell.source = cell.source.replace("xb", "score")
    assert read_saved(notebook).unrun(questions) == []
    cell.source = cell.source.replace("...", "score")
    assert read_saved(notebook).unrun(questions) == [5]


def right_letters(questions):
    return [questions.questions[0].variant(v).answers["tie"] for v in range(VARIANTS)]


@pytest.mark.parametrize("added", ['"Two": "No.", {}', '{} "Two": "No.", "Three": "No.",'])
def test_an_added_option_moves_no_right_letter(tmp_path, added):
    quiz = documented_set(tmp_path / "quiz").parent
    first = right_letters(edited(quiz))
    assert "come last" not in hand_out(quiz, tmp_path / "out")
    assert right_letters(edited(quiz, {HALF: added.format(HALF)})) == first
    said = hand_out(quiz, tmp_path / "out")
    assert "come last" in said and "answer it again" not in said
    assert right_letters(load_set(tmp_path / "out" / "votes.key.py")) == first


@pytest.mark.parametrize(
    ("edit", "told"),
    [(OTHER_RANGE, True), (EDITS["an option dropped"], True), (EDITS["reworded"], False)],
)
def test_a_lecturer_is_told_when_typed_answers_would_no_longer_be_right(tmp_path, edit, told):
    quiz = documented_set(tmp_path / "quiz").parent
    edited(quiz)
    hand_out(quiz, tmp_path / "out")
    edited(quiz, edit)
    assert ("must answer it again" in hand_out(quiz, tmp_path / "out")) == told


def test_a_closed_set_of_release_0_2_takes_every_kind_of_answer(tmp_path, monkeypatch):
    # That release made this file, for one ID.
    released = RELEASED.with_name("release-0.2")
    shutil.copy(released / "old.questions.json", tmp_path)
    monkeypatch.chdir(tmp_path)
    questions = load_set(released / "old.key.py")
    sheet = open_set("old", "ab1234")
    sheet.ask(1).check(**questions.problem(1, "ab1234").answers | {"bars": DOT})
    (marked,) = mark_set(questions, "ab1234", sheet.records)
    assert [verdict.status for verdict in marked.verdicts] == ["right"] * 5 + ["recorded"] * 2
    assert not (marked.stale or any(verdict.doubt for verdict in marked.verdicts))


def test_nobody_is_told_to_draw_one_of_the_courses_own_sets_afresh(tmp_path):
    own = load_set("02-softmax").key
    assert "must stay" in _afresh(own)
    assert "delete" in _afresh(tmp_path / own.name)
