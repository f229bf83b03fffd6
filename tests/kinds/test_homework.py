"""The `homework` command, and the file that it writes."""

import re
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.errors import CoursekitError
from coursekit.exercises.sets import load_set, sets_in
from coursekit.teaching.homework.student_copy import student_files
from tests.kinds import tables

FILE = Path("quiz/hw1.toml")
TOP = 'format = 1\ndata = "people.csv"\nmodel = "party ~ year + region"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables.people().to_csv("people.csv", index=False)


def homework(*options, model="party ~ year + region", data="people.csv"):
    arguments = ["homework", "quiz/hw1", "--data", data, "--model", model, *options]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


def written():
    return tomllib.loads(FILE.read_text(encoding="utf-8"))


def set_of(text):
    Path("hw1.toml").write_text(text, encoding="utf-8")
    return load_set(Path("hw1.toml"))


def numbers(questions):
    return {q.seed: [q.variant(v).prompt.numbers for v in range(5)] for q in questions.questions}


@pytest.mark.parametrize("model", tables.FORMULAS)
def test_the_file_lists_every_kind_for_its_model_and_is_a_set(model):
    order = ["--order", ", ".join(tables.GRADES)] if model == "ordinal" else []
    said = homework(*order, model=tables.FORMULAS[model])
    assert "Rows left out for a gap in 'yearly income ($)': 6." in said
    assert not any(question.files for question in load_set(FILE).questions)
    assert b"Liberal," not in load_set(FILE).code and "fit_in_code is turned off" in said
    FILE.write_bytes(FILE.read_bytes().replace(b"# fit_in_code", b"fit_in_code"))
    listed = written()["questions"]
    assert list(listed) == [kind for each, kind in tables.EVERY_QUESTION if each == model]
    assert load_set(FILE).out_of == sum(options["marks"] for options in listed.values())
    Path("quiz/course.toml").write_text('title = "A module"')
    assert sets_in(Path("quiz")) == [FILE]


def test_what_the_data_rule_out_is_left_out_with_the_reason():
    said = homework(model="party ~ region")
    assert "Left out goodness_of_fit: the model is saturated" in said
    assert "# Left out goodness_of_fit" in FILE.read_text(encoding="utf-8")
    assert "goodness_of_fit" not in written()["questions"]


def test_a_number_with_few_values_may_be_a_code():
    tables.people().assign(zone=tables.people()["year"] % 3).to_csv("people.csv", index=False)
    assert "'zone' is taken as a number" in homework(model="party ~ zone + year")
    assert "taken as a number" not in homework(model="party ~ C(zone) + year + q.1")


def test_deleting_or_moving_a_question_changes_no_others_numbers():
    before = numbers(set_of(TOP + "[questions]\npredict = {}\nwald_test = {}\ninterpret = {}"))
    after = numbers(set_of(TOP + "[questions]\ninterpret = { marks = 9 }\npredict = {}"))
    assert after == {seed: before[seed] for seed in ["hw1/interpret", "hw1/predict"]}


@pytest.mark.parametrize("closed", [True, False])
def test_no_row_goes_out_unless_a_question_needs_it(closed):
    text = TOP + 'title = "people.csv"\n[questions]\nwald_test = { say = "people.csv" }'
    files = student_files(set_of(text), closed)
    assert set(files) == {"hw1.ipynb", "hw1.questions.json" if closed else "hw1.key.py"}
    assert not re.search(rb"Person|Liberal,\d", b"".join(files.values()))


def test_the_question_in_code_hands_out_only_the_models_columns():
    questions = set_of(TOP + "[questions]\nfit_in_code = {}")
    (content,) = questions.questions[0].files.values()
    assert content.decode().splitlines()[0] == "party,year,region"
    assert b"Person" not in content + questions.code


def test_the_open_key_draws_the_same_numbers_with_no_table():
    questions = set_of(TOP + "[questions]\npredict = {}\nconfusion_matrix = {}\nfit_in_code = {}")
    Path("student").mkdir()
    Path("student/hw1.key.py").write_bytes(questions.code)
    Path("people.csv").unlink()
    theirs = load_set(Path("student/hw1.key.py"))
    assert (numbers(theirs), theirs.data_digest) == (numbers(questions), questions.data_digest)


def test_only_an_untouched_file_is_written_again():
    homework()
    homework("--baseline", "Liberal")
    assert written()["baseline"] == "Liberal"

    Path("quiz/hw1.draws.json").write_text("{}")
    with pytest.raises(CoursekitError, match="has been handed out"):
        homework()
    Path("quiz/hw1.draws.json").unlink()

    edited = FILE.read_bytes().replace(b"marks = 3", b"marks = 9")
    FILE.write_bytes(edited)
    with pytest.raises(CoursekitError, match="has been edited"):
        homework()
    assert FILE.read_bytes() == edited


def test_a_readers_question_is_answered_once_and_only_about_the_models_columns():
    table = tables.people().astype({"year": object, "q.1": object})
    table.loc[3, "year"] = table.loc[4, "q.1"] = "refused"
    table.to_csv("people.csv", index=False)
    with pytest.raises(CoursekitError, match=r"(?s)'year' has 'refused' \(line 5\).*--read"):
        homework()
    assert not Path("quiz").exists()
    homework("--read", "missing={'year': ['refused']}")
    assert written()["reading"] == {"missing": {"year": ["refused"]}}
    assert load_set(FILE).questions


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--order", "Liberal,Zero Tax"], "--order: List each category once"),
        (["--baseline", "Green"], "--baseline: No row that is used has the category 'Green'"),
        (["--read", "encodng=utf-8"], "--read: .* Did you mean 'encoding'"),
        (["--model", "party ~ yeer"], "no column 'yeer'. Did you mean 'year'"),
        (["--model", "name ~ year"], "--model: .* looks like an ID"),
    ],
)
def test_a_bad_command_writes_nothing(options, message):
    with pytest.raises(CoursekitError, match=message):
        homework(*options)
    assert not Path("quiz").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOP + "[questions]\npredikt = {}", "line 5: .* Did you mean 'predict'"),
        (TOP + "[questions]\npredict = 4", "line 5: predict must be a table"),
        (TOP + "[questions.predict]\n\nmarks = 2.5", "line 6: marks must be a whole number"),
        (TOP + "[questions]\nwald_test = { marks = 2 }", "line 5: .* from 4, one for each part"),
        (TOP + '[questions]\npredict = {}\ntitle = "x"', r"line 6: .* above \[questions\]"),
        (TOP + '[questions]\npredict = {}\n[words]\nage = "x"', "line 7: .* no variable 'age'"),
        (TOP + "[questions]\npredict = { say = “x” }", r"line 5, .* straight quotes"),
        (TOP + "[questions]\ncumulative_to_categories = {}", "line 5: .* about ordinal models"),
        (TOP + "[questions]", "line 4: It lists no question"),
        (TOP + 'order = ["a"]\n[questions]\npredict = {}', "line 4: No row .* category 'a'"),
        (TOP.replace("= 1", "= 2"), "line 1: A later coursekit"),
        (TOP.replace("people", "gone") + "[questions]\npredict = {}", "line 2: gone.csv"),
        (TOP.replace("~", "~ agge +") + "[questions]\npredict = {}", "line 3: .* no column 'agge'"),
        (TOP.replace("+", "+*") + "[questions]\npredict = {}", "line 3: Cannot read the formula"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(text, message):
    with pytest.raises(CoursekitError, match=rf"hw1\.toml.*{message}"):
        set_of(text)


def test_a_file_saved_by_notepad_is_the_same_set():
    text = TOP + "[questions]\npredict = {}\n"
    clean = numbers(set_of(text))
    Path("hw1.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert numbers(load_set(Path("hw1.toml"))) == clean
