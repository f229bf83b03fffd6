"""Run the lessons afresh, side by side, and film their explorers."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path

from nbformat import NotebookNode

from coursekit.course.execute import cell_name, execute
from coursekit.course.files import OWN_PROGRESS, read_notebook
from coursekit.errors import CoursekitError
from coursekit.teaching.publish.lessons import kernel_extension
from coursekit_jupyter import STILL

WORKERS = min(os.cpu_count() or 1, 6)


@contextmanager
def running(paths: list[Path]) -> Iterator[Iterator[tuple[Path, NotebookNode]]]:
    """Each notebook with fresh outputs, as it finishes. After a failure no more are started."""
    pool = ThreadPoolExecutor(WORKERS)
    try:
        runs = {pool.submit(_run, path): path for path in paths}
        yield ((runs[run], run.result()) for run in as_completed(runs))
    finally:
        pool.shutdown(cancel_futures=True)


def _run(path: Path) -> NotebookNode:
    notebook = read_notebook(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if any(OWN_PROGRESS not in cell.metadata.get("tags", []) for cell in code):
        notebook = execute(notebook, path, extensions=[kernel_extension.__name__])
    for index, cell in enumerate(notebook.cells):
        fault = next(filter(None, map(_fault_in, cell.get("outputs", []))), None)
        if fault and "raises-exception" not in cell.metadata.get("tags", []):
            raise CoursekitError(f"{cell_name(path, notebook, index)} raised {fault}")
        for shown in (output.get("data", {}) for output in cell.get("outputs", [])):
            if shown.get("text/html", "").startswith(STILL):
                shown.pop("image/png", None)  # It would only weigh down the notebook's download.
    return notebook


def _fault_in(output: NotebookNode) -> str:
    """A value can fail while it is being shown, as a broken explorer does, and the cell go on."""
    if output.output_type == "error":
        return f"{output.ename}: {output.evalue}"
    return str(output.get("data", {}).get(kernel_extension.FAULT, ""))
