"""Drive the real JupyterLab, started as a student starts it."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
from playwright.sync_api import Page

PATIENCE = 180  # seconds
COURSEKIT = [sys.executable, "-m", "coursekit_command"]
CURRENT = "window.jupyterapp.shell.currentWidget"
# nbgrader brings these into the tests' environment. A student has none, and they are slow to load.
NBGRADER = ["formgrader", "validate_assignment", "assignment_list", "course_list"]
NOT_A_STUDENTS = ["notebook", *(f"nbgrader.server_extensions.{name}" for name in NBGRADER)]
SETTINGS = {
    "jupyter_lab_config.json": {"LabApp": {"expose_app_in_browser": True}},
    "jupyter_server_config.d/tests.json": {
        "ServerApp": {"jpserver_extensions": dict.fromkeys(NOT_A_STUDENTS, False)}
    },
    "labconfig/page_config.json": {
        "disabledExtensions": {"@jupyter/nbgrader": True, "@jupyter-notebook/lab-extension": True}
    },
}
OPEN = """async path => {
    const panel = await window.jupyterapp.commands.execute("docmanager:open", {path});
    await Promise.all([panel.revealed, panel.context.ready, panel.sessionContext.ready]);
}"""
READY = f"""name => {{
    const panel = {CURRENT}, kernel = panel?.sessionContext?.session?.kernel;
    return panel?.context?.path === name
        && kernel?.connectionStatus === "connected"
        && kernel.status === "idle"
        && window.jupyterapp.commands.isEnabled("notebook:run-cell");
}}"""


@dataclass
class Server:
    url: str
    token: str
    folder: Path

    def ask(self, route, method="GET", token=True):
        headers = {"Authorization": f"token {self.token}"} if token else {}
        request = Request(self.url + route, method=method, headers=headers)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
            return json.loads(response.read() or "null")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)


def jupyter_folders(scratch):
    """Environment variables that keep Jupyter away from the user's own settings and state."""
    kinds = ("config", "data", "runtime")
    return {f"JUPYTER_{kind.upper()}_DIR": str(scratch / f"jupyter-{kind}") for kind in kinds}


@contextmanager
def running_server(scratch, command=COURSEKIT, env=os.environ):
    """`coursekit lab` on a new folder in `scratch`."""
    folder, log = scratch / "my cours\N{LATIN SMALL LETTER E WITH ACUTE}", scratch / "lab.log"
    for name, settings in SETTINGS.items():
        (scratch / "jupyter-config" / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / "jupyter-config" / name).write_text(json.dumps(settings), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, "lab", folder, "--no-browser", f"--port={port}"],
            cwd=scratch,
            env={**env, **jupyter_folders(scratch)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        server = _wait_for_server(process, scratch, folder, log)
        try:
            yield server
        finally:
            server.ask("api/shutdown", "POST")  # which stops its kernels too
            process.wait(PATIENCE)
    finally:
        process.kill()
        process.wait()


def _wait_for_server(process, scratch, folder, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for file in scratch.glob("jupyter-runtime/jpserver-*.json"):
            with suppress(OSError, ValueError):  # not written yet, or not listening yet
                info = json.loads(file.read_text(encoding="utf-8"))
                server = Server(info["url"], info["token"], folder)
                server.ask("api/status")
                return server
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")


@dataclass
class Lab:
    """JupyterLab in a browser page. Notebooks are named from the student's folder."""

    page: Page
    server: Server

    @property
    def folder(self):
        return self.server.folder

    @property
    def notebook(self):
        """A locator for the notebook in front."""
        return self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Notebook")

    def add(self, notebook, name="notebooks/scratch.ipynb"):
        """Put a notebook (a path, a NotebookNode or a list of code cells' text) in the folder."""
        target = self.folder / name
        target.parent.mkdir(exist_ok=True)
        if isinstance(notebook, Path):
            shutil.copyfile(notebook, target)
            return name
        if isinstance(notebook, list):
            cells = [nbformat.v4.new_code_cell(source) for source in notebook]
            notebook = nbformat.v4.new_notebook(cells=cells)
        notebook.metadata.setdefault("kernelspec", {"name": "python3", "display_name": "Python"})
        nbformat.write(notebook, target)
        return name

    def open(self, name):
        """Open a notebook in a newly loaded page with no other tabs, and wait for its kernel."""
        self.page.goto(f"{self.server.url}lab?reset&token={self.server.token}")
        self.page.wait_for_function("window.jupyterapp")
        # Until JupyterLab has restored its layout, it may yet put another tab in front.
        self.page.evaluate("async () => { await window.jupyterapp.restored }")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.switch_to(name)

    def switch_to(self, name):
        """Open a notebook in this page, in front of any others, and wait for its kernel."""
        self.page.evaluate(OPEN, name)
        self.page.wait_for_function(READY, arg=name)

    def command(self, name, **args):
        """Carry out one of JupyterLab's commands, and wait for it."""
        script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, args])

    def run_all(self):
        """Run every cell. A traceback fails the test."""
        self.command("notebook:run-all-cells")
        self._expect_no_error()

    def run_cell(self, index, source=None):
        """Run one cell (counted from 0), first replacing its text if `source` is given."""
        self.page.evaluate(
            f"""([index, source]) => {{
                const notebook = {CURRENT}.content;
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                if (source !== null) notebook.activeCell.model.sharedModel.setSource(source);
            }}""",
            [index, source],
        )
        self.command("notebook:run-cell")
        self._expect_no_error()
        return self.notebook.locator(".jp-Cell").nth(index)

    def save(self):
        """Save the notebook in front, and return its path."""
        self.page.evaluate(f"{CURRENT}.context.save()")
        return self.folder / self.page.evaluate(f"{CURRENT}.context.path")

    def set_theme(self, theme):
        """Switch to "light" or "dark"."""
        name = f"JupyterLab {theme.title()}"
        self.command("apputils:change-theme", theme=name)
        self.page.locator(f'body[data-jp-theme-name="{name}"]').wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def _expect_no_error(self):
        cells = self.page.evaluate(f"{CURRENT}.context.model.toJSON().cells")
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        errors = [f"{o['ename']}: {o['evalue']}" for o in outputs if o["output_type"] == "error"]
        assert not errors, errors


@contextmanager
def running_lab(page, scratch):
    with running_server(scratch) as server:
        yield Lab(page, server)
