"""Two builds, each made once in a run however many workers share it."""

import json
import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock
from nbformat import v4

from coursekit.teaching.publish.lessons.lesson import read_lesson
from coursekit.teaching.publish.syllabus.course import Course
from tests.jupyterlab import PATIENCE
from tests.lessons.course import LESSONS, PAGES, ROOT, paths_tested
from tests.publish.checks import Visitor
from tests.publish.courses import publish, text, write_tiny_course


@dataclass
class Build:
    course: Path
    site: Path
    lecturer: Path
    said: str


def build_once(folder, write_course, names=()):
    course, site, lecturer = (folder / part for part in ("my cours\xe9", "the sit\xe9", "answers"))
    outcome = folder / "outcome.json"
    with FileLock(folder.with_suffix(".lock")):
        if not outcome.exists():
            write_course(course)
            done = publish(course, *names, "--out", site, "--lecturer", lecturer)
            outcome.write_text(json.dumps([done.returncode, done.stdout]), encoding="utf-8")
    status, said = json.loads(outcome.read_text(encoding="utf-8"))
    assert status == 0, said
    return Build(course, site, lecturer, said)


@pytest.fixture(scope="session")
def tiny(chromium, shared):
    return build_once(shared / "tiny-course", write_tiny_course)


@pytest.fixture(scope="session")
def published(request):
    """The shipped pages that this run's tests look at, since each takes long to publish."""
    named = paths_tested(request.session, "real")
    return [path for path in PAGES if path in named or path not in LESSONS] if named else PAGES


@pytest.fixture(scope="session")
def real(chromium, shared, published):
    """The shipped course, from a folder like the one that `coursekit lab` makes."""

    def copy(course):
        for folder in ("notebooks", "exercises"):
            shutil.copytree(ROOT / folder, course / folder)

    names = [] if published == PAGES else [path.stem for path in published]
    return build_once(shared / "real-course", copy, names)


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
