"""The browser, and a running JupyterLab, for any test that asks."""

import gc
import os

import matplotlib
import pytest
from playwright.sync_api import sync_playwright

from tests.browser import launch_chromium
from tests.jupyterlab import PATIENCE, running_lab
from tests.sweeps import seeded_sample

# The tests already fill every core, where idle BLAS threads would spin. Workers inherit this.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# They start hundreds of Pythons, and each would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# They keep much of what they make, such as every variant of every question.
gc.set_threshold(100_000)
# On a desktop, each figure would get a window. Kernels and commands must see to that themselves.
matplotlib.use("agg")


def pytest_addoption(parser):
    parser.addoption("--weekly", action="store_true", help="Run every sweep whole, not a sample.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("weekly"):
        weekly = [item for item in items if item.get_closest_marker("weekly")]
        config.hook.pytest_deselected(items=weekly)
        items[:] = [item for item in items if not item.get_closest_marker("weekly")]
    # The longest tests go first. Left until last, one would keep every other worker idle.
    items.sort(key=lambda item: "real" not in item.fixturenames and "nbval" not in item.name)
    gc.freeze()  # Or each garbage collection would look through every test and its parameters.


@pytest.fixture
def sample(request):
    """Picks so many of a sweep's cases, the same ones in every run. With --weekly, it picks all."""

    def pick(cases, count):
        cases = list(cases)
        is_whole = request.config.getoption("weekly")
        return cases if is_whole else seeded_sample(cases, count, seed=request.node.name)

    return pick


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """A temporary folder that all of pytest's workers see."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def chromium():
    """Without a browser a test is skipped, except in CI, where it fails."""
    with sync_playwright() as playwright:
        if browser := launch_chromium(playwright, whole=True):
            return browser.close()
    reason = "No Chromium or Chrome was found. Install one, or set COURSEKIT_BROWSER to its path."
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


# Playwright holds the thread's event loop while it is open, so it lives only for one module.
@pytest.fixture(scope="module")
def browser(chromium, request):
    whole = request.node.get_closest_marker("drags") is not None
    with sync_playwright() as playwright, launch_chromium(playwright, whole) as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context.new_page()


@pytest.fixture
def lab(page, tmp_path):
    """The real JupyterLab, started by `coursekit lab` on a new folder and open in `page`."""
    with running_lab(page, tmp_path) as lab:
        yield lab
