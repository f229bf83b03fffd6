"""Run the lessons afresh, side by side, and film their explorers."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path

from nbformat import NotebookNode

from coursekit.course.execute import cell_name, execute
from coursekit.course.files import read_notebook
from coursekit.errors import CoursekitError
from coursekit.publish import filming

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
    if any(cell.cell_type == "code" for cell in notebook.cells):
        notebook = execute(notebook, path, extensions=[filming.__name__])
    # When a value fails while it is being shown, as a broken explorer does, the kernel goes on.
    for index, cell in enumerate(notebook.cells):
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        if errors and "raises-exception" not in cell.metadata.get("tags", []):
            failure = f"raised {errors[0].ename}: {errors[0].evalue}"
            raise CoursekitError(f"{cell_name(path, notebook, index)} {failure}")
    return notebook
