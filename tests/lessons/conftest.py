import pytest

from tests.lessons.course import paths_tested
from tests.lessons.runs import run_once


@pytest.fixture(scope="session")
def run_twice(request):
    """The lessons whose second run some test will look at."""
    return paths_tested(request.session, "second_run")


@pytest.fixture
def run(path, shared, run_twice):
    """The lesson as nbval has just run it."""
    return run_once(path, shared, again=path in run_twice)


@pytest.fixture
def second_run(run):
    return run.second_run.strip() or run.failures
