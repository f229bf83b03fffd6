"""The lessons of each release, as students have saved them, still run."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

CELLS = {
    f"{release.stem}/{lesson}": cells
    for release in sorted(Path(__file__).parent.glob("release-*.json"))
    for lesson, cells in json.loads(release.read_text(encoding="utf-8")).items()
}
# Between them, these lessons' simulations take longer than all the rest.
SIMULATING = ("08-choosing-a-model", "11-separation")
LESSONS = [
    pytest.param(lesson, marks=pytest.mark.weekly if lesson.endswith(SIMULATING) else [])
    for lesson in CELLS
]


@pytest.mark.filterwarnings("error", "ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize("lesson", LESSONS)
def test_every_cell_runs(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    names = {"display": repr}
    with plt.rc_context(), np.printoptions():
        for number, cell in enumerate(CELLS[lesson], start=1):
            exec(compile(cell, f"{lesson}, code cell {number}", "exec"), names)
            plt.close("all")
