"""A set that is only a key or a TOML file goes out closed by its path, or open if declared so."""

import shutil

import pytest

import coursekit as ck
from coursekit import CoursekitError
from coursekit.exercises import open_set
from tests.course.sites import fetch, publish_quickly, write_module, write_syllabus
from tests.course.test_lecturers_course import edit, visible
from tests.grading.classroom import coursekit
from tests.publish.checks import broken_links
from tests.publish.courses import contents_of, text

KEY = """\
from coursekit.exercises import Number, Problem, question

TITLE = "Odds & <ends>"


@question("Doubling", text="Double it, as in [the sheet](sheet.csv).", needs="calculator")
def doubling(draw):
    n = draw.integer(100, 900)  # platypus
    part = Number("twice", "Twice n", 2 * n, places=0)
    return Problem(given={"n": n}, shown=[f"n is {n}."], parts=[part])
"""
CLOSED = {"exercises/hw1.ipynb", "exercises/hw1.questions.json", "exercises/sheet.csv"}
OPEN = {"exercises/hw1.ipynb", "exercises/hw1.key.py", "exercises/sheet.csv"}


@pytest.fixture
def course(tmp_path):
    quiz = tmp_path / "course/quiz"
    quiz.mkdir(parents=True)
    (quiz / "hw1.key.py").write_text(KEY, encoding="utf-8")
    (quiz / "sheet.csv").write_text("n\n1\n", encoding="utf-8")
    return quiz.parent


def sets_in(files):
    return {name for name in files if name.startswith("exercises/")}


def test_one_command_publishes_closed_homework_from_a_bare_folder(course, tmp_path, monkeypatch):
    said = publish_quickly(course, tmp_path / "site", "quiz/hw1.key.py")
    assert "With hw1, students get exercises/sheet.csv." in said
    site = contents_of(tmp_path / "site")
    assert sets_in(site) == CLOSED
    assert not [name for name, file in site.items() if b"platypus" in file]
    assert b"Odds &amp; &lt;ends&gt;" in site["index.html"]
    assert b'href="practice/hw1.html"' in site["index.html"]
    fetch(tmp_path / "work", tmp_path / "site")
    monkeypatch.chdir(tmp_path / "work/exercises")
    assert 100 <= open_set("hw1", "ab123").ask(1).n <= 900


@pytest.mark.parametrize("settings", [None, "lessons = [3, 1]"])
def test_it_builds_no_lesson_and_stays_until_it_is_removed(course, tmp_path, settings):
    site = tmp_path / "site"
    publish_quickly(write_module(course, settings), site, "quiz/hw1")
    assert not (site / "lessons").exists()
    fetch(tmp_path / "work", site)
    publish_quickly(course, site)
    assert sets_in(contents_of(site)) == CLOSED
    assert "Cannot" not in fetch(tmp_path / "work")
    assert b'href="exercises/hw1.ipynb"' in (site / "index.html").read_bytes()
    lessons = contents_of(site / "lessons")
    edit(course / "notebooks/01-odds.ipynb", add=text("Not ready yet."))
    publish_quickly(course, site, "quiz/hw1.key.py")
    publish_quickly(course, site, remove=["hw1"])
    assert not [name for name in contents_of(site) if "hw1" in name or "sheet" in name]
    assert contents_of(site / "lessons") == lessons


def test_listed_homework_waits_until_it_is_named_or_linked_and_then_stays(course, tmp_path):
    site = tmp_path / "site"
    for name in ("hw2", "hw3"):
        shutil.copy(course / "quiz/hw1.key.py", course / f"quiz/{name}.key.py")
    write_module(course, 'homework = ["quiz/hw1", "quiz/hw2", "quiz/hw3"]')
    edit(course / "notebooks/00-contents.ipynb", add=text("[Next month's](../quiz/hw3.ipynb)"))
    said = publish_quickly(course, site)
    assert any(remark.startswith("Not published yet: 'hw1', 'hw2' and 'hw3'") for remark in said)
    assert not [name for name in contents_of(site) if "hw" in name]

    publish_quickly(course, site, "hw1")
    (course / "quiz/hw1.key.py").write_text(KEY.replace("Double it", "Double n"), encoding="utf-8")
    edit(course / "notebooks/02-logits.ipynb", add=text("[Homework](../quiz/hw2.ipynb)"))
    publish_quickly(course, site)
    files = contents_of(site)
    assert b"Double n" in files["exercises/hw1.ipynb"]
    assert "exercises/hw2.ipynb" in files
    assert not [name for name in files if "hw3" in name]


def test_from_another_folder_it_does_not_take_the_lessons_off(course, tmp_path):
    publish_quickly(write_module(tmp_path / "module"), tmp_path / "site")
    before = contents_of(tmp_path / "site")
    with pytest.raises(CoursekitError, match="Run this in that course's folder"):
        publish_quickly(course, tmp_path / "site", "quiz/hw1.key.py")
    assert contents_of(tmp_path / "site") == before


@pytest.mark.parametrize("in_the_file", [False, True])
def test_homework_can_be_opened_after_its_deadline(course, tmp_path, in_the_file):
    site, work = tmp_path / "site", tmp_path / "work"
    for settings, expected in [("", CLOSED), ('open = ["quiz/hw1"]', OPEN)]:
        if in_the_file:
            write_syllabus(course, f'homework = ["quiz/hw1.key.py"]\n{settings}')
            said = publish_quickly(course, site, "hw1")
        else:
            said = publish_quickly(course, site, "quiz/hw1.key.py", is_open=bool(settings))
        assert ("hw1 is open: students can read its key." in said) == bool(settings)
        fetch(work, site)
        assert sets_in(contents_of(site)) == sets_in(visible(work)) == expected
        assert (site / "practice/hw1.html").is_file()


def test_from_a_table_to_closed_homework_in_two_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ck.data.admissions().assign(name="A. Platypus").to_csv("marks.csv", index=False)
    coursekit("homework", "quiz/hw1", "--data", "marks.csv", "--model", "admit ~ gpa")
    homework = tmp_path / "quiz/hw1.toml"
    opening = homework.read_text(encoding="utf-8").partition("[questions]")[0]
    homework.write_text(f"{opening}[questions]\npredict = {{ marks = 5 }}\n", encoding="utf-8")
    coursekit("publish", "quiz/hw1.toml", "--out", "site")
    site = contents_of(tmp_path / "site")
    assert sets_in(site) == {"exercises/hw1.ipynb", "exercises/hw1.questions.json"}
    assert not [name for name, file in site.items() if b"Platypus" in file]
    assert broken_links(tmp_path / "site") == []


def test_a_link_does_not_publish_a_homeworks_file(course, tmp_path):
    (course / "quiz/hw2.toml").write_text('data = "a.csv"\nmodel = "y ~ x"\n', encoding="utf-8")
    edit(write_module(course) / "notebooks/02-logits.ipynb", add=text("[It](../quiz/hw2.toml)"))
    assert "missing or private" in publish_quickly(course, tmp_path / "site", 2)[0]
    assert not list((tmp_path / "site").rglob("hw2*"))


@pytest.mark.parametrize(
    ("name", "out", "is_open", "cause"),
    [
        ("quiz/hw9.toml", "site", False, "There is no quiz/hw9.toml"),
        ("quiz/01-odds.key.py", "site", False, "has another 01-odds already"),
        ("quiz/hw1.key.py", "quiz", False, "holds the course's sources"),
        ("1", "site", True, "--open is for a set"),
    ],
)
def test_a_mistake_is_named(course, name, out, is_open, cause):
    shutil.copy(course / "quiz/hw1.key.py", course / "quiz/01-odds.key.py")
    with pytest.raises(CoursekitError, match=cause):
        publish_quickly(write_module(course), course / out, name, is_open=is_open)


@pytest.mark.parametrize("listed", [[], ["quiz/hw1"]], ids=["by path", "in course.toml"])
def test_last_weeks_answers_do_not_take_this_weeks_with_them(course, tmp_path, listed):
    shutil.copy(course / "quiz/hw1.key.py", course / "quiz/hw2.key.py")
    (course / "course.toml").write_text(f'title = "Odds"\nhomework = {listed}\n', "utf-8")
    both = ["quiz/hw1.key.py", "quiz/hw2.key.py"]
    with pytest.raises(CoursekitError, match="Open one set at a time"):
        publish_quickly(course, tmp_path / "site", *both, is_open=True)
    assert not (tmp_path / "site").exists()
