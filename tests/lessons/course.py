"""The course's notebooks, as the tests see them."""

import re
import shutil

import pytest

from coursekit.course.shipped import shipped_course

ROOT = shipped_course()


def notebooks_in(*folders):
    return [path for folder in folders for path in sorted((ROOT / folder).glob("[!.]*.ipynb"))]


def for_each(paths):
    """Run a test once for each notebook, named so that `-k 02` picks out one lesson."""
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def paths_tested(session, fixture):
    """The notebooks for which a test of this run uses a fixture."""
    tests = [test for test in session.items if {fixture, "path"} <= set(test.fixturenames)]
    return {test.callspec.params["path"] for test in tests}


def scratch_copy(path, folder):
    """A copy of a notebook among its neighbours, so that running it leaves the sources alone."""
    return shutil.copytree(path.parent, folder / path.parent.name) / path.name


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


def markdown(cells):
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def cores_in(path):
    """Lessons 3 and 15 may have two, with a break between them."""
    return 1 + path.read_text(encoding="utf-8").count("**A good place for a break.**")


def tasks_in(notebook):
    """The position of each coding task, and the code of its solution, which is two cells on."""
    return {
        index: "".join(re.findall(r"(?s)```python\n(.*?)```", notebook.cells[index + 2].source))
        for index, cell in enumerate(notebook.cells)
        if tagged(cell, "task")
    }


def report(problems):
    if problems := list(problems):
        pytest.fail("\n".join(problems), pytrace=False)


PAGES = notebooks_in("notebooks")
LESSONS = [path for path in PAGES if not path.name.startswith("00")]
