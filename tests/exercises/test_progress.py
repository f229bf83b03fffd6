"""A student's folder says what each question needs, what is finished, and what to do next."""

import shutil
from unittest.mock import patch

import nbformat
import pytest
from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.exercises import open_set
from coursekit.exercises.feedback import Message
from coursekit.exercises.mistakes.logits import BASELINE_LEFT_OUT
from coursekit.exercises.notebook.course_folder import CourseFolder, Slip
from coursekit.exercises.sets import load_set
from tests.exercises.solved_copy import solved_copy
from tests.lessons.course import ROOT
from tests.publish.courses import write_studied_lessons

SOFTMAX = load_set("02-softmax")


@pytest.fixture
def folder(tmp_path):
    write_studied_lessons(tmp_path)
    for name in (".coursekit", "exercises"):
        (tmp_path / name).mkdir()
    for name in ("02-softmax", "03-maximum-likelihood"):
        shutil.copy(ROOT / "exercises" / f"{name}.ipynb", tmp_path / "exercises")
    return tmp_path


def progress(folder):
    said = CliRunner().invoke(app, ["progress", str(folder)], catch_exceptions=False).output
    return " ".join(said.split())


def save(folder, name="02-softmax", answers=None):
    nbformat.write(solved_copy(SOFTMAX, "ana", answers), folder / "exercises" / f"{name}.ipynb")


def test_the_next_step_follows_the_work(folder):
    assert "Read the core of notebooks/02-softmax.ipynb. Then do exercises/" in progress(folder)
    save(folder, answers={1: {"total": -1}, 2: {"logits": [9, 9]}})
    said = progress(folder)
    assert "finished: 0 of 2" in said and "02-softmax 6 of 7 right 0 of 1 right" in said
    assert "Go on with question 1 of exercises/02-softmax.ipynb" in said
    save(folder, "02-softmax-corrected-1", {2: {"logits": [9, 9]}})
    said = progress(folder)
    assert "finished: 1 of 2" in said
    assert "Begin exercises/03-maximum-likelihood.ipynb" in said
    (folder / "exercises/03-maximum-likelihood.ipynb").write_text("{", encoding="utf-8")
    said = progress(folder)
    assert "03-maximum-likelihood.ipynb is not counted" in said
    assert "Go further, with question 2 of" in said


def test_a_mistake_leads_to_its_section_and_is_remembered_once_put_right(folder, monkeypatch):
    monkeypatch.chdir(folder / "exercises")
    shown = []
    with patch.object(Message, "show", lambda message: shown.append(message.bundle())):
        sheet = open_set("02-softmax", student="progress")
        q1 = sheet.ask(1)
        assert "core, as far as “Three odds”, in lesson 2" in shown[-1]["text/plain"]
        right = sheet.problems[0].answers
        for _ in range(2):
            q1.check(odds=right["odds"], total=sum(right["odds"]))
        heading = nbformat.read(folder / "notebooks/02-softmax.ipynb", 4).cells[1]
        link = f'href="../notebooks/02-softmax.ipynb#cell-id={heading.id}"'
        assert link in shown[-1]["text/html"]
        q1.check(**right)
        assert "href" not in shown[-1]["text/html"]
    assert "repeat" not in progress(folder)
    CourseFolder(folder).note({Slip("other", BASELINE_LEFT_OUT.name, BASELINE_LEFT_OUT.title)})
    assert f"{BASELINE_LEFT_OUT.title}, in 2 questions. See “Three odds”" in progress(folder)
