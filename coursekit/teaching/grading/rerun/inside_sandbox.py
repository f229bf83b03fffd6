"""The script that runs inside the sandbox: cells in, one line of JSON out for each.

It imports nothing of coursekit's, so that it starts quickly, and it awards no marks.
"""

import json
import os
import resource
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty
from subprocess import DEVNULL
from typing import Any

from jupyter_client.manager import KernelManager

MOST_TASKS = 256
MOST_OUTPUTS = 100
SECONDS_TO_OBEY = 3
SECONDS_TO_START = 60

# Printing goes nowhere, and exit() ends its own cell rather than a later one.
PRELUDE = """
import os as _os, sys as _sys
_sys.stdout = _sys.stderr = open(_os.devnull, "w", encoding="utf-8")
get_ipython().ask_exit = _sys.exit
"""


class KernelLost(Exception):
    """The kernel died, or would not be interrupted."""


class Launcher(KernelManager):
    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        return [sys.executable, "-P", "-m", "ipykernel_launcher", "-f", self.connection_file]


class StudentKernel:
    """A new kernel, whose cells keep only their errors and their outputs of one MIME type."""

    def __init__(self, mime: str, largest: int) -> None:
        self.mime, self.largest = mime, largest
        self.manager = Launcher(transport="ipc", ip="/dev/shm/kernel")
        self.manager.start_kernel(stdout=DEVNULL, stderr=DEVNULL)
        self.client = self.manager.client()
        self.client.start_channels(hb=False)
        self.client.wait_for_ready(SECONDS_TO_START)
        self.run(PRELUDE, SECONDS_TO_START)

    def run(self, source: str, seconds: float) -> tuple[list[object], str]:
        """A cell's records, and its error if it had one."""
        request = self.client.execute(source, allow_stdin=False, stop_on_error=False)
        records: deque[object] = deque(maxlen=MOST_OUTPUTS)
        error = ""
        try:
            for kind, content in self._outputs(request, seconds):
                if kind == "error":
                    error = f"{content['ename']}: {content['evalue']}"[:200]
                elif kind == "clear_output":
                    records.clear()
                elif self.mime in content.get("data", {}):
                    record = content["data"][self.mime]
                    if len(json.dumps(record)) <= self.largest:
                        records.append(record)
        except TimeoutError:
            error = f"It ran for over {seconds:g} s."
            self._interrupt(request)
        return list(records), error

    def kill(self) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)

    def _interrupt(self, request: str) -> None:
        self.manager.interrupt_kernel()
        try:
            for _ in self._outputs(request, SECONDS_TO_OBEY):
                pass
        except TimeoutError:
            raise KernelLost from None

    def _outputs(self, request: str, seconds: float) -> Iterator[tuple[str, dict[str, Any]]]:
        """The kind and content of each message that a request causes, until it is done."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(Empty):
                message = self.client.get_iopub_msg(timeout=0.2)
                if message["parent_header"].get("msg_id") == request:
                    if message["content"].get("execution_state") == "idle":
                        return
                    yield message["msg_type"], message["content"]
                continue
            if not self.manager.is_alive():
                raise KernelLost
        raise TimeoutError


def run_all(sources: list[str], mime: str, largest: int, seconds: float) -> None:
    """Run each cell. After one that kills the kernel, a new kernel catches up without it."""
    kernel = StudentKernel(mime, largest)
    survived: list[str] = []
    for source in sources:
        try:
            report(*kernel.run(source, seconds))
            survived.append(source)
        except KernelLost:
            report([], "It stopped Python, ran out of memory, or would not be interrupted.")
            kernel = caught_up(kernel, survived, seconds)
    os._exit(0)  # The kernel ends with the sandbox, which is quicker than asking it to.


def caught_up(lost: StudentKernel, sources: list[str], seconds: float) -> StudentKernel:
    """A new kernel that has run these cells, less any that it can't survive."""
    lost.kill()
    kernel = StudentKernel(lost.mime, lost.largest)
    for index, source in enumerate(sources):
        try:
            kernel.run(source, seconds)
        except KernelLost:
            del sources[index]
            return caught_up(kernel, sources, seconds)
    return kernel


def report(records: list[object], error: str) -> None:
    print(json.dumps({"records": records, "error": error}), flush=True)


def main() -> None:
    job = json.load(sys.stdin)
    for kind, most in (
        (resource.RLIMIT_DATA, job["memory"]),
        (resource.RLIMIT_NPROC, MOST_TASKS),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(kind, (most, most))
    for name, content in job["files"].items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(bytes.fromhex(content))
    run_all(job["sources"], job["mime"], job["largest"], job["seconds"])


if __name__ == "__main__":
    main()
