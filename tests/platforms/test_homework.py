"""A homework file is a set for every export."""

import shutil
import sys
from pathlib import Path

import nbformat
import pytest

import coursekit as ck
from coursekit.exercises import open_set
from coursekit.exercises.notebook.kernel import KERNEL
from coursekit.exercises.sets import load_set
from tests.exercises.solved_copy import solved_copy
from tests.grading.classroom import coursekit
from tests.grading.test_gradescope import autograded
from tests.platforms.importers import canvas_import, moodle_import

HOMEWORK = """\
format = 1
data = "voters.csv"
model = "party ~ degree"

[questions]
logits_from_table = { marks = 4 }
"""


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    shutil.copy(Path(ck.__file__).parent / "data/voters.csv", folder)
    (folder / "hw.toml").write_text(HOMEWORK, encoding="utf-8")
    return folder / "hw.toml"


def test_as_a_quiz(homework, tmp_path):
    for to in ("moodle", "canvas"):
        coursekit("export", homework, "--to", to, "--out", tmp_path, "--copies", 3)
    ((names, versions),) = moodle_import(tmp_path / "hw.xml").items()
    assert names[-1].endswith("(4 marks)") and len(versions) == 3
    assert sum(group.points for group in canvas_import(tmp_path / "hw.zip")[1]) == 4


def test_on_gradescope(homework, tmp_path):
    coursekit("export", homework, "--to", "gradescope", "--out", tmp_path, "--closed")
    (tmp_path / "in").mkdir()
    nbformat.write(solved_copy(load_set(homework), "ann"), tmp_path / "in/hw.ipynb")
    found = autograded(tmp_path, tmp_path / "in", "hw")
    assert (found["score"], found["extra_data"]["status"]) == (4, "ok")


@pytest.mark.parametrize("options", [[], ["--closed"]], ids=["open", "closed"])
def test_on_nbgrader(homework, tmp_path, monkeypatch, options):
    coursekit("export", homework, "--to", "nbgrader", "--out", tmp_path, *options)
    monkeypatch.chdir(tmp_path / "source/hw")
    monkeypatch.setattr(KERNEL, "checks", [])
    shown = []
    monkeypatch.setattr(sys, "displayhook", shown.append)
    sheet = open_set("hw", "ann")
    sheet.ask(1).check(**load_set(homework).problem(1, "ann").answers)
    (test,) = (cell for cell in nbformat.read("hw.ipynb", 4).cells if cell.id == "test-1")
    exec(test.source, {"sheet": sheet})
    assert shown == [4]
