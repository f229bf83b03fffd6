"""Quizzes for Moodle and Canvas, scored by stand-ins for their importers."""

import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

from coursekit.errors import CoursekitError
from tests.grading.classroom import coursekit
from tests.platforms.importers import Seen, canvas_import, moodle_import

KEY = Path(__file__).with_name("shop.key.py")
ODD = runpy.run_path(KEY)["ODD"]


def export(source, to, out, copies=4, options=("--solutions",)):
    return coursekit("export", source, "--to", to, "--out", out, "--copies", copies, *options)


def x_in(html):
    return int(re.search(r"x is (\d+)", Seen(html).text)[1])


def place(options, words):
    (found,) = [at for at, text in enumerate(options) if re.sub(r"^\(.\) ", "", text) == words]
    return found


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quiz")
    key = shutil.copy(KEY, folder)
    return folder, {to: export(key, to, folder / "out") for to in ("moodle", "Canvas")}


@pytest.fixture(scope="module")
def moodle(exported):
    return moodle_import(exported[0] / "out/shop.xml")


@pytest.fixture(scope="module")
def canvas(exported):
    return canvas_import(exported[0] / "out/shop.zip")


def test_the_command_says_what_is_left_out_and_why(exported):
    for said in exported[1].values():
        assert "The quiz has questions 1 and 2, for 10 marks." in said
        assert "question 3, 'Code', as its answer is code or a plot" in said
        assert "question 4, 'Again', as it refers to question 3" in said
        assert "question 5, 'Look', as it shows a picture" in said
        assert "Question 2 has only 3 versions." in said


def test_moodle_has_a_category_of_different_versions_for_each_question(moodle):
    assert {names[1:]: [q.kind for q in each] for names, each in moodle.items()} == {
        (): ["description"],
        ("01. Prices / ＜i＞costs＜/i＞ (5 marks)",): ["cloze"] * 4,
        ("02. Choices (3 marks)",): ["cloze"] * 3,
        ("02. Choices, written part 4 (2 marks)",): ["essay"] * 3,
    }
    for questions in list(moodle.values())[1:]:
        assert len({x_in(question.html) for question in questions}) == len(questions)


def test_moodle_scores_numbers_and_names_their_slips(moodle):
    for question in list(moodle.values())[1]:
        x = x_in(question.html)
        y = round(x / 7, 2)
        right = [2 * x, 3 * x, y, round(1000 * x / 7, 1), float(f"{x / 7e6:.3g}")]
        assert question.share(right) == 1
        assert question.share([0] * 5) == 0
        assert question.share([0, *right[1:]]) == pytest.approx(4.5 / 5)
        assert question.share([*right[:2], y + 0.03, *right[3:]]) == pytest.approx(3 / 5)
        first, second, _, many, _ = question.blanks
        assert first.score(x + 2) == second.score(x + 3) == (0, f"You added. {ODD}")
        assert first.score(x * x) == (0, "You squared the first.")
        assert second.score(3 * x) == (1, "")  # That slip leaves this number right.
        assert "sign" in first.score(-2 * x)[1]
        assert many.score(1000 * y)[0] == many.score(-5)[0] == 1  # From a rounded y, and `also`.
        assert f"Twice is {2 * x}. {ODD}" in Seen(question.feedback).text


def test_moodle_gets_no_solutions_unless_they_are_asked_for(moodle, tmp_path):
    export(shutil.copy(KEY, tmp_path), "moodle", tmp_path, options=())
    closed = moodle_import(tmp_path / "shop.xml")
    for name in list(moodle)[1:]:
        assert all(question.feedback for question in moodle[name])
        assert not any(question.feedback for question in closed[name])


def test_moodle_scores_options(moodle):
    for question in list(moodle.values())[2]:
        best, size, even = question.blanks
        assert best.score([place(best.options, ODD)]) == (1, "")
        assert best.score([place(best.options, "=worse")]) == (0, f"No. {ODD}")
        assert best.score([place(best.options, "%100%worst")]) == (0, f"You added. {ODD}")
        assert [size.score([at])[0] for at in (0, 1)] == [1, 0]
        two, three, four = (place(even.options, each) for each in "234")
        assert even.score([two, four]) == (1, "")
        assert even.score([two, three, four]) == (0, "It is odd.")


def test_a_written_part_is_an_essay_with_its_own_model_answer(moodle, canvas):
    for essay in list(moodle.values())[3]:
        guide = Seen(essay.element.findtext("graderinfo/text")).text
        assert f"As {x_in(essay.html)} is. {ODD}" in guide and "[2] Names the units" in guide
        assert essay.element.findtext("defaultgrade") == "2" and "units" not in essay.html
    for item in canvas[1][-1].items:
        assert item.kind == "essay_question" and "units" not in item.html
        assert f"As {x_in(item.html)} is. {ODD}" in Seen(item.feedback).text


def test_only_the_lecturers_maths_is_typeset_and_no_filter_touches_the_words(moodle, canvas):
    question = list(moodle.values())[1][0]
    for html in (question.html, canvas[1][0].items[0].html):
        seen = Seen(html)
        assert seen.maths == [r"\(y = \frac{x}{7}\)"]
        assert "x < 99" in seen.text and "Prices / <i>costs</i>" in seen.text
        assert seen.text.count(ODD) >= 1
    assert Seen(question.html).text.count(ODD) == 2  # The second is a box's label.
    answers = [text for blank in list(moodle.values())[2][0].blanks for _, *text in blank.answers]
    for html in (question.html, question.feedback, *np.ravel(answers)):
        assert not "".join(Seen(html).filtered).strip()


def test_canvas_has_a_group_for_each_part_and_hides_the_solutions(canvas):
    settings, groups = canvas
    assert [group.points for group in groups] == [1, 2, 1, 1, 1, 1, 1, 2]
    assert [len(group.items) for group in groups] == [4] * 4 + [3] * 4
    assert (settings["hide_results"], settings["points_possible"]) == ("always", "10")
    assert "Prices are in dollars." in settings["description"]


def test_each_of_canvas_numbers_can_be_worked_out_from_its_own_item(canvas):
    times, y, many, tiny = (group.items for group in canvas[1][:4])
    for item in times:
        x = x_in(item.html)
        # Only the first number would catch both slips.
        assert f"give only this one: {ODD}" in Seen(item.html).text
        assert [item.score(each)[0] for each in (2 * x, x + 2, x * x, 0)] == [1, 0, 0, 0]
        assert f"Twice is {2 * x}." in item.feedback
    for item in y:
        assert [item.score(x_in(item.html) / 7 + off)[0] for off in (-0.019, 0.021)] == [1, 0]
    for item in many:
        assert "What is y?" in item.html
        assert item.score(1000 * round(x_in(item.html) / 7, 2))[0] == 1
    for item in tiny:
        power = int(re.search(r"multiplied by 10<sup>(\d+)", item.html)[1])
        typed = float(f"{x_in(item.html) / 7e6:.3g}") * 10**power
        assert [item.score(each)[0] for each in (typed, 0, 1.02 * typed)] == [1, 0, 0]


def test_canvas_scores_options(canvas):
    best, size, even = (group.items[0] for group in canvas[1][4:7])
    options = [Seen(option["html"]).text for option in best.options.values()]
    assert best.score([place(options, ODD)]) == (1, "")
    assert best.score([place(options, "=worse")]) == (0, f"No. {ODD}")
    assert [size.score([at])[0] for at in (0, 1)] == [1, 0]
    options = [Seen(option["html"]).text for option in even.options.values()]
    assert even.score([place(options, "2"), place(options, "4")]) == (1, "")
    assert even.score([place(options, "3")]) == (0, "It is odd.")


def test_a_shipped_question_is_answered_from_its_words_alone(tmp_path):
    export("02-softmax", "moodle", tmp_path)
    questions = next(each for names, each in moodle_import(tmp_path / "02-softmax.xml").items()
                     if names[-1].startswith("01."))  # fmt: skip
    assert len(questions) == 4
    for question in questions:
        logits = re.search(r"η₂ = (\S+) and η₇ = (\S+)\.", Seen(question.html).text).groups()
        odds = np.exp([float(each.replace("−", "-")) for each in logits]).round(3)
        total = 1 + odds.sum()
        assert question.share([*odds, total, *(np.r_[1, odds] / total).round(3)]) == 1
        share, advice = question.blanks[2].score(odds.sum())
        assert share == 0 and advice


def test_a_part_stays_in_though_each_of_its_numbers_survives_some_slip(tmp_path):
    assert "question 1," not in export("08-choosing-a-model", "canvas", tmp_path, copies=2)


def test_an_export_can_be_repeated_beside_another_and_replaces_no_edit(tmp_path):
    key = shutil.copy(KEY, tmp_path)
    export(key, "canvas", tmp_path / "out")
    before = (tmp_path / "out/shop.zip").read_bytes()
    export("02-softmax", "canvas", tmp_path / "out", copies=1)
    export(key, "canvas", tmp_path / "out")
    assert (tmp_path / "out/shop.zip").read_bytes() == before
    (tmp_path / "out/02-softmax.zip").write_bytes(b"mine")
    with pytest.raises(CoursekitError, match="Nothing was written"):
        export("02-softmax", "canvas", tmp_path / "out")
    assert not list(tmp_path.glob("*.draws.json"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["12b-a-real-file", "--to", "moodle"], "(?s)No question .* needs the notebook"),
        (["02-softmax", "--to", "moodle", "--copies", 201], "200 versions at most"),
        (["02-softmax", "--to", "canvas", "--closed"], "--closed does not go with"),
        (["02-softmax", "--to", "canvas", "--title", "x"], "--title does not go with"),
        (["02-softmax", "--to", "nbgrader", "--copies", 2], "--copies does not go with"),
        (["02-softmax", "11-separation", "--to", "canvas"], "one set at a time"),
        (["02-softmax", "--to", "moddle"], "Did you mean 'moodle'"),
    ],
)
def test_what_is_refused(tmp_path, arguments, cause):
    with pytest.raises(CoursekitError, match=cause):
        coursekit("export", *arguments, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
