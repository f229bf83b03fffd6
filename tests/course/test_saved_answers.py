"""Run All with no kernel blanks a finished set on the screen, and must not blank its file."""

import asyncio
import copy
import json

import pytest

from coursekit.course.files import read_notebook
from coursekit.course.stills import StillPictures
from coursekit.exercises.saved.notebook import read_saved
from tests.jupyterlab import CURRENT, running_lab
from tests.lessons.course import ROOT

SOLVED = ROOT / "solutions/01-odds-and-logits.ipynb"


def answers(path):
    return read_saved(json.loads(path.read_bytes())).records


def save(notebook, path):
    model = {"type": "notebook", "content": copy.deepcopy(notebook)}
    asyncio.run(StillPictures(root_dir=str(path.parent)).save(model, path.name))


def blanked(source):
    notebook = read_notebook(source)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    return tmp_path / "mine.ipynb"


def test_a_blanked_set_keeps_the_answers_whose_cells_are_as_they_were(path):
    save(read_notebook(SOLVED), path)
    notebook, expected = blanked(SOLVED), answers(SOLVED)
    save(notebook, path)
    assert answers(path) == expected != {}
    first, second = (next(c for c in notebook.cells if f"q{n}.check" in c.source) for n in (1, 2))
    first.source += "\n# another try"
    second.execution_count = 7
    save(notebook, path)
    assert answers(path).keys() == expected.keys() - {1, 2}


def test_a_lessons_outputs_can_be_cleared(path):
    lesson = ROOT / "notebooks/01-odds-and-logits.ipynb"
    save(read_notebook(lesson), path)
    save(blanked(lesson), path)
    assert not any(cell.get("outputs") for cell in read_notebook(path).cells)


@pytest.mark.browser
def test_run_all_with_no_kernel(page, tmp_path):
    count_outputs = f"{CURRENT}.context.model.toJSON().cells.flatMap(c => c.outputs ?? []).length"
    with running_lab(page, tmp_path) as lab:
        lab.open(lab.add(SOLVED, "exercises/mine.ipynb"))
        shown = page.evaluate(count_outputs)
        for session in lab.server.ask("api/sessions"):
            lab.server.ask(f"api/sessions/{session['id']}", "DELETE")
        page.evaluate("window.jupyterapp.serviceManager.sessions.refreshRunning()")
        page.get_by_text("No Kernel").first.wait_for()
        page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
        page.wait_for_function(f"{count_outputs} < {shown} / 2")
        assert answers(lab.save()) == answers(SOLVED)
