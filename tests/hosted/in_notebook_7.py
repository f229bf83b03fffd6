"""Explorers and saved answers in Notebook 7, on one's own machine. `nox -s notebook` runs this."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import suppress

import pytest

from coursekit_jupyter import WIDGET_VIEW
from tests.grading.classroom import coursekit
from tests.hosted import steps
from tests.jupyterlab import PATIENCE, Lab, Server, jupyter_folders, wait_until


def answers(server):
    with suppress(OSError):
        return server.ask("api/status")


@pytest.fixture
def lab(page, tmp_path):
    """Notebook 7 on a student's folder, signed in."""
    coursekit("lab", tmp_path / "home", "--no-start")
    settings = tmp_path / "jupyter-config/labconfig/page_config.json"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"disabledExtensions": {"@jupyter/nbgrader": True}}))
    port = steps.free_port()
    server = Server(f"http://127.0.0.1:{port}/", secrets.token_hex(), tmp_path / "home")
    command = [sys.executable, "-m", "notebook", "--JupyterNotebookApp.expose_app_in_browser=True"]
    command += ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", *steps.OFFLINE]
    env = os.environ | jupyter_folders(tmp_path) | {"JUPYTER_TOKEN": server.token}
    with subprocess.Popen(command, cwd=server.folder, env=env) as process:
        try:
            wait_until(lambda: process.poll() is not None or answers(server))
            page.goto(f"{server.url}tree?token={server.token}")
            yield Lab(page, server)
            server.ask("api/shutdown", "POST")  # which stops its kernels too
            process.wait(PATIENCE)
        finally:
            process.kill()


def test_an_explorer_moves_and_an_answer_outlives_its_kernel(lab, tmp_path):
    steps.visit(lab, "notebooks", "notebooks/02-softmax.ipynb")
    steps.move_the_explorer(lab)
    assert WIDGET_VIEW not in lab.save().read_text(encoding="utf-8")

    steps.visit(lab, "notebooks", "exercises/02-softmax.ipynb")
    steps.answer_a_question(lab)
    lab.save()
    steps.run_all_with_no_kernel(lab)
    steps.expect_its_marks(lab.save(), tmp_path / "marks")
