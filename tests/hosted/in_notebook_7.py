"""Explorers and saved answers on a Jupyter server that is not ours. `nox -s notebook` runs this.

JupyterHub gives each user just such a server, under a path of their own.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
from contextlib import suppress

import nbformat
import pytest
from playwright.sync_api import expect

from coursekit.exercises.saved.cells import OPEN, answer_number, code_of, with_student
from tests.grading.classroom import coursekit, read_grades
from tests.jupyterlab import CURRENT, PATIENCE, READY, Lab, Server, jupyter_folders, wait_until

expect.set_options(timeout=PATIENCE * 1000)

LESSON, SET = "notebooks/02-softmax.ipynb", "exercises/02-softmax.ipynb"
# Each front end's command, the name of its settings, and where it shows a notebook.
FRONT_ENDS = {"notebook": ("JupyterNotebookApp", "notebooks"), "lab": ("LabApp", "lab/tree")}
ANSWER = """\
odds = np.exp(q1.logits)
total = 1 + odds.sum()
q1.check(odds=odds, total=total, probabilities=np.append(1, odds) / total)"""


def answers(server):
    with suppress(OSError):
        return server.ask("api/status")


@pytest.fixture(params=[("notebook", "/"), ("notebook", "/user/ab123/"), ("lab", "/user/ab123/")])
def visit(request, page, tmp_path, monkeypatch):
    """Opens a notebook. No request may leave the server's own path."""
    (front_end, prefix), token = request.param, secrets.token_hex()
    application, route = FRONT_ENDS[front_end]
    for name, folder in jupyter_folders(tmp_path).items():
        monkeypatch.setenv(name, folder)
    coursekit("lab", tmp_path / "home", "--no-start")
    settings = tmp_path / "jupyter-config/labconfig/page_config.json"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"disabledExtensions": {"@jupyter/nbgrader": True}}))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Server(f"http://127.0.0.1:{port}{prefix}", token, tmp_path / "home")
    options = [f"--ServerApp.base_url={prefix}", f"--{application}.expose_app_in_browser=True"]
    options += ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    module = "jupyterlab" if front_end == "lab" else "notebook"
    requests = []
    page.on("request", lambda each: requests.append(each.url))

    def visit(name):
        # Without `reset`, JupyterLab restores the last visit's tab, and may put it in front.
        page.goto(f"{server.url}{route}/{name}?reset&token={token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await window.jupyterapp.restored }")
        page.wait_for_function(READY, arg=name)
        return Lab(page, server)

    command, env = [sys.executable, "-m", module, *options], {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=server.folder, env=os.environ | env) as process:
        try:
            wait_until(lambda: process.poll() is not None or answers(server))
            yield visit
            server.ask("api/shutdown", "POST")  # which stops its kernels too
            process.wait(PATIENCE)
        finally:
            process.kill()
    assert [url for url in requests if not url.startswith((server.url, "blob:", "data:"))] == []


@pytest.mark.browser
def test_an_explorer_moves_and_an_answer_outlives_its_kernel(visit, tmp_path):
    lab = visit(LESSON)
    cells = nbformat.read(lab.folder / LESSON, as_version=4).cells
    lab.run_cell(next(i for i, cell in enumerate(cells) if "import coursekit" in code_of(cell)))
    cell = lab.run_cell([cell.source for cell in cells].index("ck.explore.softmax()"))
    caption = cell.locator(".ck-caption")
    expect(caption).to_contain_text("π₂ = 2.718 ÷ 4.086 = 0.665")
    cell.get_by_role("slider", name="Logit of type 2").press("ArrowRight")
    expect(caption).to_contain_text("π₂ = 3.004 ÷ 4.372 = 0.687")
    lab.page.screenshot(path=tmp_path / "explorer.png")
    lab.save()

    lab = visit(SET)
    cells = nbformat.read(lab.folder / SET, as_version=4).cells
    opening = next(i for i, cell in enumerate(cells) if OPEN.search(code_of(cell)))
    answer = next(i for i, cell in enumerate(cells) if answer_number(cell) == 1)
    lab.run_cell(opening, with_student(cells[opening].source, "AB123"))
    lab.run_cell(answer - 1)
    expect(lab.run_cell(answer, ANSWER)).to_contain_text("3 of 3 for this question")
    lab.save()
    lab.page.evaluate(f"{CURRENT}.sessionContext.shutdown()")

    lab = visit(SET)
    expect(lab.notebook).to_contain_text("3 of 3 for this question")
    coursekit("grade", lab.save(), "--out", tmp_path / "marks")
    (row,) = read_grades(tmp_path / "marks")
    assert (row["student"], row["score"], row["status"]) == ("ab123", "3", "ok")
