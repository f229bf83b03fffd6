"""nbval runs every notebook, and compares what it shows with what was saved."""

import shutil

import pytest

from tests.lessons.course import PAGES, ROOT, for_each
from tests.lessons.runs import has_code, nbval

ADVICE = (
    "If the new output is right, run `coursekit refresh` on that notebook. "
    "If it differs from run to run, seed it or round it."
)


@for_each(list(filter(has_code, PAGES)))
def test_nbval_on_a_lesson(path, run):
    if run.failures:
        pytest.fail(f"{run.failures}\n{ADVICE}", pytrace=False)


# A blank set is handed out unrun: it must run, but has nothing to compare.
@pytest.mark.parametrize(
    ("folder", "how"), [("solutions", "--nbval"), ("exercises", "--nbval-lax")]
)
def test_nbval_on_the_sets(folder, how, tmp_path):
    if failures := nbval(shutil.copytree(ROOT / folder, tmp_path / folder), how):
        pytest.fail(f"{failures}\n{ADVICE}", pytrace=False)
