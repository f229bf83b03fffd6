"""Run All with no kernel blanks a finished set on the screen, and must not blank its file."""

import asyncio
import copy
import json
import shutil
import subprocess
import sys

import pytest
from jupyter_server.serverapp import ServerApp
from nbformat import v4

from coursekit.course.files import read_notebook
from coursekit.exercises.saved.notebook import read_saved
from coursekit_jupyter import STILL, WIDGET_VIEW
from tests.jupyterlab import CURRENT, running_lab
from tests.lessons.course import ROOT

SOLVED = ROOT / "solutions/01-odds-and-logits.ipynb"


def answers(path):
    return read_saved(json.loads(path.read_bytes())).records


def blanked(source):
    notebook = read_notebook(source)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.ipynb"


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Saves as a Jupyter server with no options does, once coursekit's settings are installed."""
    settings = tmp_path / "jupyter/jupyter_server_config.d"
    settings.mkdir(parents=True)
    shutil.copy(ROOT / "coursekit/course/jupyter_server.json", settings)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(settings.parent))
    monkeypatch.setattr(ServerApp, "config_file_paths", [str(settings.parent)])
    server = ServerApp(root_dir=str(tmp_path))
    server.init_event_logger()
    server.init_configurables()
    server.find_server_extensions()
    server.init_server_extensions()
    server.load_server_extensions()

    def through_the_server(notebook, path):
        model = {"type": "notebook", "content": copy.deepcopy(notebook)}
        asyncio.run(server.contents_manager.save(model, path.name))

    return through_the_server


def test_a_blanked_set_keeps_the_answers_whose_cells_are_as_they_were(path, save):
    save(read_notebook(SOLVED), path)
    notebook, expected = blanked(SOLVED), answers(SOLVED)
    save(notebook, path)
    assert answers(path) == expected != {}
    first, second = (next(c for c in notebook.cells if f"q{n}.check" in c.source) for n in (1, 2))
    first.source += "\n# another try"
    second.execution_count = 7
    save(notebook, path)
    assert answers(path).keys() == expected.keys() - {1, 2}


def test_a_lessons_outputs_can_be_cleared(path, save):
    lesson = ROOT / "notebooks/01-odds-and-logits.ipynb"
    save(read_notebook(lesson), path)
    save(blanked(lesson), path)
    assert not any(cell.get("outputs") for cell in read_notebook(path).cells)


def test_a_damaged_file_is_saved_over(path, save):
    path.write_bytes(SOLVED.read_bytes()[:-500])
    save(blanked(SOLVED), path)
    assert answers(path) == {}


def test_an_explorer_is_saved_as_its_picture_and_other_widgets_are_left_alone(path, save):
    widget = {WIDGET_VIEW: {"model_id": "1"}}
    explorer, other = {"text/html": f'{STILL}">'}, widget | {"image/png": "AAAA"}
    outputs = [v4.new_output("display_data", shown) for shown in (widget | explorer, other)]
    save(v4.new_notebook(cells=[v4.new_code_cell(outputs=outputs)]), path)
    assert [output.data for output in read_notebook(path).cells[0].outputs] == [explorer, other]


def test_the_extension_does_not_load_the_library():
    script = "import sys, coursekit_jupyter; print({'coursekit', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.browser
@pytest.mark.weekly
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
