"""Every lesson and set on a hosted notebook's versions. `nox -s hosted` makes the environment."""

import json
import os
import re
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbformat import v4

from coursekit.course.execute import NO_PROGRESS_BARS
from coursekit.course.files import read_notebook
from coursekit.exercises.sets import load_set, shipped_sets
from coursekit.teaching.publish.site.run_it_yourself import run_it_yourself
from coursekit.teaching.publish.site.wheel import wheel_name
from tests.exercises.solved_copy import solved_copy
from tests.grading.classroom import coursekit, read_grades, without_outputs
from tests.lessons.course import LESSONS, for_each, report

PYTHON = str(Path(os.environ["COURSEKIT_STAND_IN"], "python"))
WIDGET = "application/vnd.jupyter.widget-view+json"


def packages():
    freeze = [PYTHON, "-m", "pip", "list", "--format=freeze"]
    return set(subprocess.check_output(freeze, cwd=Path(PYTHON).parent, text=True).splitlines())


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a notebook in the stand-in's kernel, in an empty folder."""
    jupyter = tmp_path_factory.mktemp("jupyter")
    (jupyter / "kernels/host").mkdir(parents=True)
    argv = [PYTHON, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": argv, "display_name": "Host", "language": "python", "env": NO_PROGRESS_BARS}
    (jupyter / "kernels/host/kernel.json").write_text(json.dumps(spec), encoding="utf-8")

    def run(notebook):
        client = NotebookClient(notebook, kernel_name="host", startup_timeout=300)
        client.coalesce_streams = True
        return client.execute(cwd=tmp_path_factory.mktemp("content"))

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(jupyter))
        patch.setenv("IPYTHONDIR", str(jupyter))
        patch.delenv("PYTHONPATH", raising=False)
        yield run


@pytest.fixture(scope="module", autouse=True)
def set_up(run, tmp_path_factory):
    """Runs the site's cell against the site's wheel. Gives the cell, and the host's packages."""
    site, own = tmp_path_factory.mktemp("site"), packages()
    for name, content in run_it_yourself().items():
        (site / name).write_bytes(content)
    page = BeautifulSoup((site / "run-it-yourself.html").read_bytes(), "html.parser")
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/{wheel_name()}"
        cell = page.find(id="cell").text.replace(wheel_name(), address)
        # With no restart. Drawing builds the font cache, which a lesson would announce.
        first = v4.new_code_cell("import coursekit as ck\nck.explore.softmax()")
        run(v4.new_notebook(cells=[v4.new_code_cell(cell), first]))
        server.shutdown()
    return cell, own


def test_the_cell_replaces_none_of_the_hosts_packages(set_up):
    (_, own), now = set_up, packages()
    assert own <= now
    assert not [line for line in now - own if re.match(r"(?i)(typer|jupyterlab|nbclient)=", line)]


def shown(cell):
    """A cell's outputs as text. pandas 2 and 3 have different names for a column of text."""
    outputs = cell.get("outputs", [])
    texts = [each.get("text") or each.get("evalue") or each.data["text/plain"] for each in outputs]
    return re.sub(r"dtype(: |=')(str|object)", "dtype: text", "\n".join(texts))


@for_each(LESSONS)
def test_a_lesson_shows_what_was_saved_and_its_explorers_are_live(path, run):
    saved, fresh = read_notebook(path), run(without_outputs(read_notebook(path)))
    report(
        f"{cell.source}\n-- shows --\n{shown(cell)}\n-- and not --\n{shown(before)}\n"
        for cell, before in zip(fresh.cells, saved.cells, strict=True)
        if shown(cell) != shown(before)
    )
    explorers = [
        cell
        for cell in fresh.cells
        if cell.cell_type == "code" and re.search(r"(?m)^ck\.explore\.\w+\(", cell.source)
    ]
    assert explorers
    assert all(WIDGET in cell.outputs[-1].data for cell in explorers)


@pytest.fixture(scope="module")
def hand_ins(run):
    """Every set, with the solutions typed in under an ID. They share a kernel, to save time."""
    sets = {name: without_outputs(solved_copy(load_set(name), "AB1234")) for name in shipped_sets()}
    whole = v4.new_notebook()
    whole.cells = [cell for each in sets.values() for cell in each.cells]
    run(whole)
    return sets


@pytest.mark.parametrize("name", shipped_sets())
def test_a_set_gives_an_id_the_same_numbers_and_its_answers_grade(name, hand_ins, set_up, tmp_path):
    def graded(notebook, where):
        nbformat.write(notebook, tmp_path / "ab1234.ipynb")
        coursekit("grade", tmp_path / "ab1234.ipynb", "--out", tmp_path / where)
        (row,) = read_grades(tmp_path / where)
        return {key: row[key] for key in row if re.fullmatch(r"student|score|status|q\d+", key)}

    hand_in = hand_ins[name]
    outputs = [output for cell in hand_in.cells for output in cell.get("outputs", [])]
    assert [each for each in outputs if "ename" in each or each.get("name") == "stderr"] == []
    hand_in.cells.insert(0, v4.new_code_cell(set_up[0]))
    perfect = graded(solved_copy(load_set(name), "AB1234"), "here")
    assert graded(hand_in, "there") == perfect
    assert perfect["status"] in ("ok", "awaits marking")
