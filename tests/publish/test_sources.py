"""Which notebooks are built, which exercises are handed out, and which browser prints."""

import shutil
import sys

import nbformat
import pytest

from coursekit import CoursekitError
from coursekit.course.files import read_notebook
from coursekit.teaching.publish.pages import printing
from coursekit.teaching.publish.site.downloads import exercise_download
from coursekit.teaching.publish.syllabus.finding import find_course
from tests.lessons.course import ROOT
from tests.publish.courses import text, write_lesson

SET = "exercises/02-softmax.ipynb"


@pytest.fixture
def course(tmp_path):
    lessons = ["00-contents", "02-a", "10-b", "9 c", "9-d", "extra.v2"]
    for stem in [*lessons, "02-a-fresh-1", "02-a-Copy1", "Untitled2", "_draft"]:
        write_lesson(tmp_path, stem, text("# A"))
    return find_course(tmp_path / "notebooks")


def test_lessons_are_in_order_without_drafts_and_copies(course):
    stems = [page.stem for page in course.choose([])]
    assert stems == ["00-contents", "02-a", "9 c", "9-d", "10-b", "extra.v2"]
    assert len(course.passed_over) == 4


@pytest.mark.parametrize("name", ["2", "02", "02-a", "notebooks/02-a.ipynb"])
def test_a_lesson_is_chosen_by_number_or_name(course, name):
    assert [page.stem for page in course.choose([name])] == ["00-contents", "02-a"]


@pytest.mark.parametrize(("name", "message"), [("1", "no lesson"), ("9", "Several lessons")])
def test_an_unknown_or_ambiguous_lesson_is_refused(course, name, message):
    with pytest.raises(CoursekitError, match=f"{message}.*'9-d'"):
        course.choose([name])


def test_a_folder_without_lessons_is_refused(tmp_path):
    with pytest.raises(CoursekitError, match="no lessons"):
        find_course(tmp_path)


@pytest.fixture
def exercises(tmp_path):
    (tmp_path / "exercises").mkdir()
    shutil.copyfile(ROOT / SET, tmp_path / SET)
    return tmp_path / "exercises"


def test_a_blank_set_is_published_but_never_its_key(exercises):
    (exercises / "02-softmax.key.py").touch()
    files, remarks = exercise_download(exercises.parent, "02-softmax")
    assert list(files) == [SET]
    assert "--closed" in remarks[0]


def test_a_closed_set_takes_its_questions_along(exercises):
    (exercises / "02-softmax.questions.json").touch()
    files, remarks = exercise_download(exercises.parent, "02-softmax")
    assert (list(files), remarks) == ([SET, "exercises/02-softmax.questions.json"], [])


def test_a_set_that_the_lecturer_has_worked_in_is_not_published(exercises):
    worked = read_notebook(ROOT / SET)
    answer = next(cell for cell in worked.cells if "answer" in cell.metadata.get("tags", []))
    answer.source = answer.source.replace("...", "0.5")
    nbformat.write(worked, exercises / "02-softmax.ipynb")
    shutil.copyfile(ROOT / "solutions" / "02-softmax.ipynb", exercises / "13-mine.ipynb")
    for stem, expected in [("02-softmax", {SET: (ROOT / SET).read_bytes()}), ("13-mine", {})]:
        files, remarks = exercise_download(exercises.parent, stem)
        assert files == expected
        assert "has been worked in" in remarks[0]


def test_the_setting_alone_is_tried_and_must_be_right(monkeypatch, tmp_path):
    monkeypatch.setenv(printing.BROWSER_SETTING, sys.executable)
    assert printing.browsers() == [{"executable_path": sys.executable}]
    monkeypatch.setenv(printing.BROWSER_SETTING, str(tmp_path / "gone"))
    with pytest.raises(CoursekitError, match="not a program"):
        printing.browsers()


def test_chromium_on_the_path_comes_before_the_browsers_that_playwright_finds(monkeypatch):
    monkeypatch.delenv(printing.BROWSER_SETTING, raising=False)
    monkeypatch.setattr(shutil, "which", {"chromium": "/bin/chromium"}.get)
    first, *channels = printing.browsers()
    assert first == {"executable_path": "/bin/chromium"}
    assert [each["channel"] for each in channels] == ["chrome", "msedge", "chromium"]
