"""A set is tried before it goes out, and its author can see any student's copy."""

import pytest
from typer.testing import CliRunner

from coursekit import CoursekitError
from coursekit.cli import app
from tests.exercises.helpers import documented_set

NO_NOTEBOOK = """
from coursekit.exercises import Number, Problem, question

TITLE = "Costs in $ and <b>"

@question("A *small* share", text="It is $x / 1000$.", solution="share = q.x / 1000")
def share(draw):
    x = draw.integer(1, 5)
    parts = [Number("share", "The share of <i>.", x / 1000)]
    return Problem(given={"x": x}, shown=[f"x = {x}"], parts=parts)
"""


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize("closed", [[], ["--closed"]])
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("np.log(odds)", "np.log10(odds)", "disagree.* question 1's `logit`"),
        ("q1.voters - q1.yes", "57", "disagree.* question 1's `against`"),
        ("q1.yes / against", "q1.yes / agains", "stops in question 1, with NameError"),
        ("1. The odds of a yes", "1. Three parties", "“The odds of a yes” in votes.key.py"),
    ],
)
def test_a_solution_and_a_key_that_disagree_stop_the_hand_out(tmp_path, old, new, said, closed):
    solved = documented_set(tmp_path / "quiz")
    edit(solved, old, new)
    with pytest.raises(CoursekitError, match=said):
        run("exercises", solved, "--out", tmp_path / "out", *closed)
    assert not list(tmp_path.glob("out/*.*")) and not list(tmp_path.glob("quiz/*.json"))


def test_a_sound_set_goes_out(tmp_path):
    said = run("exercises", documented_set(tmp_path / "quiz"), "--out", tmp_path / "out")
    assert "votes.ipynb" in said and "versions" not in said and "`odds`" not in said


def test_few_versions_and_guesses_that_pass_are_reported(tmp_path):
    (key := tmp_path / "shares.key.py").write_text(NO_NOTEBOOK, encoding="utf-8")
    said = run("exercises", key, "--out", tmp_path / "out")
    assert "Question 1 has only 5 versions" in said
    assert "`share` would accept 0 in" in said and "the wrong sign in" in said
    blank = (tmp_path / "out/shares.ipynb").read_text(encoding="utf-8")
    assert "It is $x / 1000$." in blank and "q1.x / 1000" not in blank and "<b>" not in blank


def test_the_solution_in_a_key_is_checked_too(tmp_path):
    (key := tmp_path / "shares.key.py").write_text(NO_NOTEBOOK, encoding="utf-8")
    edit(key, "q.x / 1000", "q.x / 100")
    with pytest.raises(CoursekitError, match="disagree"):
        run("exercises", key, "--out", tmp_path / "out")


def test_a_preview_has_one_students_numbers_and_answers_as_text(tmp_path):
    (key := tmp_path / "shares.key.py").write_text(NO_NOTEBOOK, encoding="utf-8")
    page = tmp_path / "preview.html"
    shown = set()
    for student in ("ab1", "ab2", "ab3", "<script>"):
        run("preview", key, student, "--out", page)
        html = page.read_text(encoding="utf-8")
        (x,) = (x for x in range(1, 6) if f"x = {x}" in html)
        assert f">0.00{x}<" in html and "A *small* share" in html
        assert not any(tag in html for tag in ("<b>", "<i>", "<script>"))
        shown.add(x)
    assert len(shown) > 1


def test_a_lecturers_set_among_a_clones_own_is_checked_too(tmp_path, monkeypatch):
    monkeypatch.setattr("coursekit.exercises.sets.shipped_course", lambda: tmp_path)
    solved = documented_set(tmp_path / "solutions")
    run("exercises", solved, "--out", tmp_path / "out")
    edit(
        solved.with_name("votes.key.py"), "lambda odds: np.log(odds)", "lambda odds: -np.log(odds)"
    )
    with pytest.raises(CoursekitError, match="disagree"):
        run("exercises", solved, "--out", tmp_path / "out")
    edit(solved, "np.log(odds)", "-np.log(odds)")
    assert "must answer it again" in run("exercises", solved, "--out", tmp_path / "out")
