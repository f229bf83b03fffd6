"""Run a notebook's cells in the sandbox, and hold them to their limits from outside."""

import json
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from coursekit.teaching.grading.rerun.sandbox import MB, Sandbox
from coursekit.teaching.grading.stored.reruns import CellRun

RUNNER = Path(__file__).with_name("inside_sandbox.py").resolve()
LARGEST_CHECK = 200_000
MOST_OUTPUT = 10 * MB
REPEATS = 5  # Room for a written answer or a plot to be checked in so many cells.
MOST_PROCESSES = 32
CELLS_THAT_MAY_LOOP = 20
SECONDS_TO_START = 60


@dataclass(frozen=True)
class Limits:
    """What one hand-in may use."""

    cell_seconds: float = 30
    memory: int = 2000 * MB
    by_hand: int = 0  # The bytes that the set's written answers and plots may add to its records.

    @property
    def notebook_seconds(self) -> float:
        return SECONDS_TO_START + CELLS_THAT_MAY_LOOP * self.cell_seconds


def run_cells(
    sources: Sequence[str], files: Mapping[str, bytes], mime: str, sandbox: Sandbox, limits: Limits
) -> list[CellRun]:
    """One result for each cell, or for fewer if the notebook as a whole passed a limit."""
    job = {
        "sources": sources,
        "files": {name: content.hex() for name, content in files.items()},
        "mime": mime,
        "largest": LARGEST_CHECK + limits.by_hand,
        "seconds": limits.cell_seconds,
        "memory": limits.memory,
    }
    with (
        subprocess.Popen(
            sandbox.python("-P", str(RUNNER)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={},
        ) as process,
        ThreadPoolExecutor(1) as watcher,
    ):
        assert process.stdin and process.stdout
        watcher.submit(_watch, process, limits)
        try:
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.write(json.dumps(job).encode("utf-8"))
            output = process.stdout.read(MOST_OUTPUT + REPEATS * limits.by_hand)
        finally:
            _stop(process)
    return _parsed(output)[: len(sources)]


def _watch(process: subprocess.Popen[bytes], limits: Limits) -> None:
    """The operating system limits each process. This limits all of them together."""
    deadline = time.monotonic() + limits.notebook_seconds
    try:
        while time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
                return
            with suppress(psutil.NoSuchProcess):
                for runner in psutil.Process(process.pid).children():
                    _cull(runner.children(recursive=True), limits)
    finally:
        _stop(process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """In its first instants, the sandbox would outlive bubblewrap if only that were killed."""
    if process.poll() is None:
        with suppress(psutil.NoSuchProcess, ChildProcessError):
            bubblewrap = psutil.Process(process.pid)
            bubblewrap.suspend()
            # Until it has stopped, it may yet be making the child.
            os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            for child in bubblewrap.children():
                child.kill()
    process.kill()


def _cull(processes: list[psutil.Process], limits: Limits) -> None:
    """Sparing the runner lets it go on to the next cell."""
    living = [each for each in processes if each.status() != psutil.STATUS_ZOMBIE]
    memory = sum(each.memory_info().rss for each in living)
    if len(living) > MOST_PROCESSES or memory > limits.memory:
        for each in living:
            with suppress(psutil.NoSuchProcess):
                each.kill()


def _parsed(output: bytes) -> list[CellRun]:
    runs = []
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        for line in output.splitlines():
            cell = json.loads(line)
            runs.append(CellRun(list(cell["records"]), str(cell["error"])[:200]))
    return runs
