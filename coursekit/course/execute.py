"""Run a notebook from top to bottom in a fresh kernel."""

import asyncio
import copy
import os
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from coursekit.course.kernel import ENCRYPTION, KERNEL_FOLDERS, KERNELSPEC
from coursekit.errors import CoursekitError

CELL_SECONDS = 600
# Whether a progress bar appears depends on the machine's speed, and outputs must not.
NO_PROGRESS_BARS = {"TQDM_DISABLE": "1"}
INLINE_FIGURES = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}


def execute(
    notebook: NotebookNode,
    path: Path,
    cell_seconds: int = CELL_SECONDS,
    extensions: Sequence[str] = (),
) -> NotebookNode:
    """A copy of the notebook with fresh outputs. Nothing is saved.

    It runs in the folder of `path`, which also names it if a cell fails.
    The kernel first loads any IPython `extensions`.
    """
    started: list[int] = []
    run = copy.deepcopy(notebook)
    client = NotebookClient(
        run,
        km=AsyncKernelManager(
            kernel_name=KERNELSPEC["name"],
            kernel_spec_manager=KernelSpecManager(kernel_dirs=KERNEL_FOLDERS),
            transport_encryption=ENCRYPTION,
        ),
        timeout=cell_seconds,
        startup_timeout=CELL_SECONDS,
        extra_arguments=[f"--ext={name}" for name in extensions],
        shutdown_kernel="immediate",  # a graceful one sometimes prints ipykernel's own traceback
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_execute=lambda cell, cell_index: started.append(cell_index),
    )
    running = client.async_execute(
        cwd=str(path.parent), env=os.environ | NO_PROGRESS_BARS | INLINE_FIGURES, cleanup_kc=True
    )
    try:
        # In the main thread, nbclient would take over Ctrl+C and report it as a dead kernel.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(_wait_for, running).result()
    except CellExecutionError as error:
        # The kernel calls it "NoneType" if the cell's value failed while it was being shown.
        failure = _raised(run.cells[started[-1]]) or f"raised {error.ename}: {error.evalue}"
    except CellTimeoutError:
        failure = f"was still running after {cell_seconds} seconds."
    except DeadKernelError:
        failure = "stopped the kernel."
    else:
        for index in started:  # A value can fail in `display`, and the cell go on.
            cell = run.cells[index]
            if _raised(cell) and "raises-exception" not in cell.metadata.get("tags", []):
                raise CoursekitError(f"{cell_name(path, run, index)} {_raised(cell)}")
        return run
    raise CoursekitError(f"{cell_name(path, run, started[-1])} {failure}")


def _wait_for(running: Coroutine[object, object, object]) -> None:
    # Windows' default loop cannot watch a kernel's sockets, and pyzmq would warn of that.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(running)


def _raised(cell: NotebookNode) -> str:
    errors = [output for output in cell.outputs if output.output_type == "error"]
    return f"raised {errors[0].ename}: {errors[0].evalue}" if errors else ""


def cell_name(path: Path, notebook: NotebookNode, index: int) -> str:
    """A cell as a person would find it: by file, position (from 1) and first line."""
    first_line = notebook.cells[index].source.strip().partition("\n")[0]
    return f"{path.parent.name}/{path.name}, cell {index + 1} (`{first_line[:60]}`)"
