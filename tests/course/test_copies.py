"""`coursekit lab` hands out copies, and never loses a student's work."""

import shutil

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_markdown_cell, new_notebook
from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.course.command import OPEN_FOLDER
from coursekit.course.copies import WorkingCopies
from coursekit.course.files import notebook_bytes, read_notebook, without_editor_state
from coursekit.errors import CoursekitError
from tests.jupyterlab import jupyter_folders
from tests.lessons.course import notebooks_in

LESSON, EXERCISES = "notebooks/02-softmax.ipynb", "exercises/02-softmax.ipynb"
CONTENTS = "notebooks/00-contents.ipynb"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = new_notebook(cells=[new_markdown_cell(text)])
    path.write_bytes(notebook_bytes(without_editor_state(notebook)))


def texts(folder):
    paths = folder.glob("*/*.ipynb")
    return {p.relative_to(folder).as_posix(): read_notebook(p).cells[0].source for p in paths}


def lab(*arguments):
    arguments = ["lab", "--no-start", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    course = tmp_path / "release"
    for name in (CONTENTS, LESSON, EXERCISES, "solutions/02-softmax.ipynb"):
        write(course / name, "first")
    write(course / "notebooks/.ipynb_checkpoints/02-softmax-checkpoint.ipynb", "stale")
    monkeypatch.setattr("coursekit.course.command.shipped_course", lambda: course)
    home = dict.fromkeys(["HOME", "USERPROFILE"], str(tmp_path))
    for name, value in (jupyter_folders(tmp_path) | home).items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv(OPEN_FOLDER, raising=False)
    return course


@pytest.fixture
def work(tmp_path, course):
    lab(tmp_path / "mon répertoire")
    return tmp_path / "mon répertoire"


def test_a_student_gets_trusted_lessons_and_exercises_and_no_solutions(work):
    assert texts(work) == dict.fromkeys([CONTENTS, LESSON, EXERCISES], "first")
    assert not (work / "notebooks/.ipynb_checkpoints").exists()
    assert NotebookNotary().check_signature(read_notebook(work / LESSON))


def test_a_sites_wheel_asks_for_the_site_but_opens_work_that_is_there(work, course, tmp_path):
    for folder in ("notebooks", "exercises"):
        shutil.rmtree(course / folder)
    with pytest.raises(CoursekitError, match="Add --from"):
        lab(tmp_path / "new")
    assert not (tmp_path / "new").exists()
    assert "Your work is kept in" in lab(work)
    assert texts(work) == dict.fromkeys([CONTENTS, LESSON, EXERCISES], "first")


def test_the_default_folder_is_the_same_from_anywhere(tmp_path, course, monkeypatch):
    monkeypatch.chdir(course)
    assert str(tmp_path / "coursekit-work") in lab()
    assert LESSON in texts(tmp_path / "coursekit-work")


def test_a_notebook_that_was_deleted_or_renamed_stays_so_until_it_is_asked_for(work, course):
    (work / LESSON).rename(work / "notebooks/mine.ipynb")
    (work / EXERCISES).unlink()
    (work / CONTENTS).unlink()
    write(course / LESSON, "second")
    assert "add --fresh 02-softmax" in lab(work)
    assert "--fresh" not in lab(work)
    assert texts(work) == {"notebooks/mine.ipynb": "first"}
    lab(work, "--fresh", 2)
    assert texts(work) == {"notebooks/mine.ipynb": "first", LESSON: "second", EXERCISES: "first"}


def test_a_new_release_updates_only_what_was_untouched(work, course):
    write(work / LESSON, "mine")
    for name in (LESSON, EXERCISES, "notebooks/03-new.ipynb"):
        write(course / name, "second")
    assert "02-softmax-fresh-1.ipynb" in lab(work)
    assert texts(work) == {
        CONTENTS: "first",
        LESSON: "mine",
        "notebooks/02-softmax-fresh-1.ipynb": "second",
        "notebooks/03-new.ipynb": "second",
        EXERCISES: "second",
    }
    (work / "notebooks/02-softmax-fresh-1.ipynb").unlink()
    assert "fresh" not in lab(work), "a release is offered once"


@pytest.mark.parametrize(
    ("change", "after"), [({}, "second"), ({"metadata": {"tags": ["revise"]}}, "first")]
)
def test_an_autosave_is_not_work_but_the_smallest_change_is(work, course, change, after):
    saved = read_notebook(work / CONTENTS)
    saved.metadata.language_info.update(version="3.11.7", file_extension=".py")
    saved.cells[0].update(change)
    saved.cells[0].metadata["jp-MarkdownHeadingCollapsed"] = True
    nbformat.write(saved, work / CONTENTS)
    lab(work)
    write(course / CONTENTS, "second")
    lab(work)
    assert texts(work)[CONTENTS] == after


def test_every_shipped_notebook_can_be_told_from_its_autosave():
    for path in notebooks_in("notebooks", "exercises"):
        assert notebook_bytes(without_editor_state(read_notebook(path))) == path.read_bytes(), path


def test_inside_jupyterlab_it_uses_the_open_folder_and_starts_no_second_server(work, monkeypatch):
    write(work / LESSON, "mine")
    monkeypatch.setenv(OPEN_FOLDER, str(work))
    monkeypatch.setattr("coursekit.course.server.serve", lambda *_: pytest.fail("It started."))
    CliRunner().invoke(app, ["lab", "--fresh", "2"], catch_exceptions=False)
    assert texts(work)["notebooks/02-softmax-fresh-1.ipynb"] == "first"


@pytest.mark.parametrize("record", ["", "[1]", "{}"])
def test_without_its_record_it_overwrites_nothing(work, course, record):
    write(work / LESSON, "mine")
    write(course / LESSON, "second")
    (work / ".coursekit/copies.json").write_text(record, encoding="utf-8")
    lab(work)
    assert texts(work)[LESSON] == "mine"


@pytest.mark.parametrize("name", ["2", "02", "02-softmax", LESSON])
def test_fresh_copies_go_beside_the_students_own(work, name):
    write(work / LESSON, "mine")
    lab(work, "--fresh", name)
    write(work / "notebooks/02-softmax-fresh-1.ipynb", "mine again")
    lab(work, "--fresh", name)
    lab(work, "--fresh", name)
    lessons = {key: text for key, text in texts(work).items() if key.startswith("notebooks/02")}
    assert lessons == {
        LESSON: "mine",
        "notebooks/02-softmax-fresh-1.ipynb": "mine again",
        "notebooks/02-softmax-fresh-2.ipynb": "first",
    }


@pytest.mark.parametrize(
    ("name", "copied"),
    [
        ("2", ["02-softmax", "02b-regions"]),
        ("2b", ["02b-regions"]),
        ("02-softmax", ["02-softmax"]),
        ("revision-nominal", ["revision-nominal"]),
        ("0", []),
    ],
)
def test_a_set_with_no_lesson_of_its_name_can_be_copied_afresh(work, course, name, copied):
    sets = ["02-softmax", "02b-regions", "20-later", "revision-nominal"]
    for stem in sets:
        write(course / f"exercises/{stem}.ipynb", "first")
    lab(work)
    for stem in sets:
        write(work / f"exercises/{stem}.ipynb", "mine")
    lab(work, "--fresh", name)
    fresh = sorted(path.stem for path in work.glob("exercises/*-fresh-1.ipynb"))
    assert fresh == [f"{stem}-fresh-1" for stem in copied]


def test_the_sources_open_as_they_are(course):
    before = sorted(course.rglob("*"))
    assert "sources" in lab(course)
    assert sorted(course.rglob("*")) == before


def test_refusals(work, course):
    with pytest.raises(CoursekitError, match=r"no lesson '9'.*02-softmax"):
        lab(work, "--fresh", 9)
    with pytest.raises(CoursekitError, match="name another"):
        lab(work / LESSON)
    with pytest.raises(CoursekitError, match="sources"):
        lab(course / "notebooks")


def test_a_student_is_told_to_check_their_answers_when_a_sets_questions_change(tmp_path):
    for questions in (b"old", b"new"):
        copies = WorkingCopies({"exercises/quiz.questions.json": questions}, tmp_path)
        news = copies.update()
        copies.save()
    assert "check any answers" in news[0]
