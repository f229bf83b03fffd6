import pytest

from coursekit.exercises.notebook.kernel import KERNEL


@pytest.fixture(autouse=True)
def new_kernel():
    """Each test starts as Python does, with no set open and nothing checked."""
    KERNEL.__init__()
