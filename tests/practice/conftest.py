import pytest
from py_mini_racer import MiniRacer

from coursekit.teaching.publish.practice.page import LOGIC, script


@pytest.fixture(scope="module")
def js():
    """The page's own scripts, without a browser."""
    with MiniRacer() as engine:
        engine.eval(script(LOGIC))
        yield engine
