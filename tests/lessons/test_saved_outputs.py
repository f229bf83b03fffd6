"""nbval runs every notebook, and compares what it shows with what was saved."""

import os
import subprocess
import sys

# Build the font cache now, or the first notebook to draw would announce that it is doing so.
import matplotlib.font_manager  # noqa: F401
import pytest

from coursekit.course.execute import NO_PROGRESS_BARS
from coursekit.course.files import read_notebook
from tests.lessons.course import for_each, notebooks_in, scratch_copy


def code_cells(path):
    return [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]


@for_each([p for p in notebooks_in("notebooks", "solutions", "exercises") if code_cells(p)])
def test_nbval(path, tmp_path):
    # A blank exercise set is handed out unrun: it must run, but has nothing to compare.
    blank = path.parent.name == "exercises" and not any(cell.outputs for cell in code_cells(path))
    # nbval makes each cell a test, and xdist would deal them out to different kernels.
    # So each notebook gets a pytest of its own.
    options = ["--nbval-lax" if blank else "--nbval", "--nbval-current-env", "--maxfail=3", "-q"]
    options += ["-p", "nbval.plugin", "--nbval-kernel-startup-timeout=300", "--disable-warnings"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *options, scratch_copy(path, tmp_path)],
        cwd=tmp_path,
        env=os.environ
        | NO_PROGRESS_BARS
        | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if run.returncode:
        pytest.fail(
            f"{run.stdout}{run.stderr}\nIf the new output is right, run `coursekit refresh "
            f"{path.parent.name}/{path.name}`. If it differs from run to run, seed it or round it.",
            pytrace=False,
        )
