"""nbval runs each notebook once, and every test that needs a fresh run reads that one.

A lesson's tasks run unfilled, and its quoted expressions follow it. Each solution also runs, on a
copy of the names: just after its task, and again at the end, as for a student who has used Run All.
Last, if a test asks for it, every cell runs a second time.
"""

import os
import subprocess
import sys
from dataclasses import dataclass

# Build the font cache now, or the first notebook to draw would announce that it is doing so.
import matplotlib.font_manager  # noqa: F401
import nbformat
from filelock import FileLock
from nbformat.v4 import new_code_cell

from coursekit.course.execute import NO_PROGRESS_BARS
from coursekit.course.files import read_notebook
from tests.lessons.course import ROOT, scratch_copy, tasks_in

SECOND_RUN = "from tests.lessons.second_run import run_again; run_again({!r}, globals())"


@dataclass
class Run:
    failures: str  # nbval's report, if a cell failed or showed something other than what is saved
    notebook: nbformat.NotebookNode  # with the fresh outputs
    quoted: list[str]  # what each quoted expression printed
    solved: list[tuple[int, str]]  # each task's position, and what its check said of the solution
    second_run: str  # each cell that then gave another result, or "same"


def has_code(path):
    return any(cell.cell_type == "code" for cell in read_notebook(path).cells)


def quotations(notebook):
    """Sorted within each cell, since saving a notebook reorders its metadata."""
    return [
        (index, text, expression)
        for index, cell in enumerate(notebook.cells)
        for text, expression in sorted(cell.metadata.get("quoted", {}).items())
    ]


def run_once(path, shared, again=False):
    """`shared` is a folder that all of pytest's workers see."""
    folder = shared / f"run-{path.stem}"
    report = folder / "failures.txt"
    with FileLock(shared / f"{folder.name}.lock"):
        if not report.exists():
            copy = scratch_copy(path, folder)
            nbformat.write(_with_probes(path, again), copy)
            failures = nbval(copy, "--nbval", "-p", "tests.lessons.nbval_outputs")
            assert (folder / "fresh.ipynb").exists(), failures
            report.write_text(failures, encoding="utf-8")
    notebook = read_notebook(path)
    fresh = read_notebook(folder / "fresh.ipynb").cells
    second_run = _printed(fresh.pop())
    solved = [(cell.metadata.solves, _printed(cell)) for cell in fresh if "solves" in cell.metadata]
    fresh = [cell for cell in fresh if "solves" not in cell.metadata]
    notebook.cells, probes = fresh[: len(notebook.cells)], fresh[len(notebook.cells) :]
    failures = report.read_text(encoding="utf-8")
    return Run(failures, notebook, [*map(_printed, probes)], solved, second_run)


def _printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def _solved(notebook, index, solution):
    """The task's cell, with the solution pasted in above the check."""
    given, check, arguments = notebook.cells[index].source.partition("\nck.check(")
    code = f"{given}\n{solution}{check}{arguments}"
    return new_code_cell(f"exec({code!r}, dict(globals()))", metadata={"solves": index})


def _with_probes(path, again):
    """nbval does not compare the cells that are added here, since they have not been run."""
    notebook = read_notebook(path)
    probes = [new_code_cell(f"print(float({code}))") for _, _, code in quotations(notebook)]
    tasks, cells = tasks_in(notebook), []
    for index, cell in enumerate(notebook.cells):
        cells += [cell, _solved(notebook, index, tasks[index])] if index in tasks else [cell]
    notebook.cells = [*cells, *probes, *(_solved(notebook, *task) for task in tasks.items())]
    notebook.cells.append(new_code_cell(SECOND_RUN.format(str(path)) if again else "pass"))
    return notebook


def nbval(target, *options):
    """What nbval says of a notebook or a folder of them, or nothing if every cell passes.

    It makes each cell a test, and xdist would deal those out to different kernels. So it gets a
    pytest of its own.
    """
    options += ("-p", "nbval.plugin", "--nbval-current-env", "--nbval-kernel-startup-timeout=300")
    options += ("--nbval-sanitize-with", ROOT / "tests/lessons/pictures.cfg")
    options += ("-q", "--color=no", "--disable-warnings", "--assert=plain")
    settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1", "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, target],
        cwd=target.parent if target.is_dir() else target.parents[1],
        env=os.environ | NO_PROGRESS_BARS | settings,
        capture_output=True,
        encoding="utf-8",
    )
    return (done.stdout + done.stderr)[:10_000] if done.returncode else ""
