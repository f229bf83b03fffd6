"""A student finds their course and its homework from wherever in it they are."""

import shutil
from pathlib import Path

import nbformat
import pytest
from typer.testing import CliRunner

from coursekit import CoursekitError
from coursekit.cli import app
from coursekit.course.command import OPEN_FOLDER
from coursekit.exercises import open_set
from coursekit.exercises.sets import load_set
from tests.course.sites import fetch, publish_quickly, write_module
from tests.exercises.solved_copy import solved_copy

HOMEWORK = """
format = 1
title = "Homework 1"
data = "votes.csv"
model = "vote ~ age"
[questions]
predict = { marks = 5 }
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    root = tmp_path_factory.mktemp("term")
    course = write_module(root / "course")
    rows = [f"{'abc'[(n * n + n // 7 + n // 30) % 3]},{20 + n // 2}" for n in range(90)]
    (course / "votes.csv").write_text("\n".join(["vote,age", *rows]), encoding="utf-8")
    (course / "hw1.toml").write_text(HOMEWORK, encoding="utf-8")
    publish_quickly(course, root / "site", 1, "hw1.toml")
    fetch(root / "my-course", root / "site")
    return root


@pytest.fixture
def work(published, tmp_path, monkeypatch):
    monkeypatch.delenv(OPEN_FOLDER, raising=False)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    return shutil.copytree(published / "my-course", tmp_path / "my-course")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


@pytest.mark.parametrize("place", [".", "notebooks", ".."])
def test_progress_finds_the_course_and_lists_its_homework(work, place, monkeypatch):
    monkeypatch.chdir(work / place)
    assert "Homework that you have not begun here: exercises/hw1.ipynb" in run("progress")


def test_progress_does_not_choose_between_two_courses(work, monkeypatch):
    shutil.copytree(work, work.with_name("another"))
    monkeypatch.chdir(work.parent)
    with pytest.raises(CoursekitError, match="Name the folder"):
        run("progress")


@pytest.mark.parametrize("name", [[], ["my-course"]])
def test_the_weekly_command_makes_no_course_inside_the_course(published, work, name, monkeypatch):
    monkeypatch.chdir(work / "notebooks")
    for site in ([], ["--from", published / "site"]):
        assert f"kept in {work}\n" in run("lab", *name, *site, "--no-start")


def test_a_lecturer_who_tries_their_site_keeps_their_own_lessons(published, work, monkeypatch):
    shutil.rmtree(work / ".coursekit/site")
    monkeypatch.chdir(work)
    said = run("lab", "my-course", "--from", published / "site", "--no-start")
    assert f"kept in {work / 'my-course'}\n" in said


@pytest.mark.parametrize("place", [".", "notebooks"])
def test_a_hand_in_works_wherever_it_is_uploaded(published, work, place, monkeypatch, capsys):
    monkeypatch.chdir(work / place)
    assert open_set("hw1", "ana").count == 1
    assert "Python now works in that folder" in capsys.readouterr().out
    assert Path.cwd() == work / "exercises"
    hand_in = solved_copy(load_set(published / "course/hw1.toml"), "ana")
    nbformat.write(hand_in, work / place / "hw1-ana.ipynb")
    said = " ".join(run("progress").split())
    assert "hw1-ana 1 of 1 answered" in said and "not begun" not in said


def test_a_hand_in_outside_any_course_says_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CoursekitError, match="download the files"):
        open_set("hw1", "ana")
    assert Path.cwd() == tmp_path


def test_a_closed_sets_progress_names_an_answer_that_cannot_be_marked(work, monkeypatch, capsys):
    monkeypatch.chdir(work / "exercises")
    sheet = open_set("hw1", "unreadable")
    sheet.ask(1).check(logits="1 + x", probabilities=[0.2, 0.3, 0.5], predicted=...)
    capsys.readouterr()
    sheet.progress()
    assert "Cannot be marked: logits\n" in capsys.readouterr().out


def test_the_site_does_not_call_marked_homework_practice(published):
    page = (published / "site/practice/hw1.html").read_text(encoding="utf-8")
    assert '<span id="kind">Homework</span>' in page
