"""Two builds, each made once in a run however many workers share it."""

import json
import shutil
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from filelock import FileLock
from nbformat import v4

from coursekit.teaching.publish.lessons.lesson import read_lesson
from coursekit.teaching.publish.syllabus.course import Course
from tests.jupyterlab import COURSEKIT, PATIENCE
from tests.lessons.course import PAGES, ROOT
from tests.lessons.runs import has_code, run_once
from tests.publish.checks import Visitor
from tests.publish.courses import publish, text, write_tiny_course

# The command, but for the lessons' kernels: it takes the outputs of nbval's run as they are.
ALREADY_RUN = """\
from coursekit.cli import main
from coursekit.teaching.publish.lessons import running
running.execute = lambda _, path, **__: running.read_notebook(path.parents[2] / path.name)
main()"""


@dataclass
class Build:
    course: Path
    site: Path
    lecturer: Path
    said: str


def build_once(folder, write_course, command=COURSEKIT):
    course, site, lecturer = (folder / part for part in ("my cours\xe9", "the sit\xe9", "answers"))
    outcome = folder / "outcome.json"
    with FileLock(folder.with_suffix(".lock")):
        if not outcome.exists():
            write_course(course)
            done = publish(course, "--out", site, "--lecturer", lecturer, command=command)
            outcome.write_text(json.dumps([done.returncode, done.stdout]), encoding="utf-8")
    status, said = json.loads(outcome.read_text(encoding="utf-8"))
    assert status == 0, said
    return Build(course, site, lecturer, said)


@pytest.fixture(scope="session")
def tiny(chromium, shared):
    return build_once(shared / "tiny-course", write_tiny_course)


@pytest.fixture(scope="session")
def real(chromium, shared):
    """The shipped course, from a folder like the one that `coursekit lab` makes."""
    runs = {path.name: run_once(path, shared) for path in filter(has_code, PAGES)}

    def copy(course):
        for folder in ("notebooks", "exercises"):
            shutil.copytree(ROOT / folder, course / folder)
        for name, run in runs.items():
            nbformat.write(run.notebook, course.parent / name)

    return build_once(shared / "real-course", copy, [sys.executable, "-c", ALREADY_RUN])


# A new window costs Chromium three times as much as a new tab.
@pytest.fixture(scope="module")
def offline_window(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}, offline=True) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.new_page()  # which keeps the window open
        yield context


@pytest.fixture
def read(tmp_path):
    """Reads cells as a lesson, with the outputs that they have."""
    with ExitStack() as open_lessons:

        def lesson(*cells):
            path = tmp_path / "notebooks" / "07-mine.ipynb"
            notebook = v4.new_notebook(cells=[text("# Mine"), *cells])
            course = Course(tmp_path, [path], [])
            return open_lessons.enter_context(read_lesson(course, path, notebook))

        yield lesson


@pytest.fixture
def visitor(offline_window):
    """A browser tab with the network off."""
    yield Visitor(offline_window.new_page())
    for tab in offline_window.pages[1:]:
        tab.close()
