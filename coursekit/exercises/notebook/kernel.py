"""What the kernel knows of its notebook: the checks that have run, and the cells that hold them.

An answer lives in its cell's output, so it goes when that cell is run again or deleted. The kernel
cannot read outputs. It follows those events, so that it counts what the grader will.
"""

import re
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult

from coursekit.exercises import feedback
from coursekit.exercises.feedback import Message
from coursekit.exercises.saved.cells import CHECK
from coursekit.exercises.saved.records import Record

RUN_ALL = "choose Run ▸ Run All Cells"
PAUSE = 2  # Seconds between two cells, in which somebody could have deleted a third.


@dataclass(frozen=True)
class RunCheck:
    """A check that has run, or that its cell stopped short of."""

    cell: str | None  # None where the front end does not say which cell is running.
    question: int
    parts: Collection[str]  # The names that it was given, blank or not.
    record: Record | None
    may_be_deleted: bool = False  # Whether its cell could have gone without the kernel's knowing.


@dataclass
class Kernel:
    """All that has happened to exercises since Python started."""

    students: dict[str, str] = field(default_factory=dict)  # The ID last given for each set.
    checks: list[RunCheck] = field(default_factory=list)  # Oldest first.
    cell: str | None = None
    idle_since: float | None = None

    def add(self, record: Record, parts: Collection[str]) -> None:
        """Note a check in the cell that is running."""
        self.checks.append(RunCheck(self.cell, record.question, parts, record))

    def attach(self, names: Mapping[str, object]) -> None:
        """Start following the notebook's cells, and define any of these names that it lacks."""
        if (shell := get_ipython()) is None:
            return
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)
        for name, value in names.items():
            shell.user_ns.setdefault(name, value)

    def _before_cell(self, info: ExecutionInfo) -> None:
        self.cell = _cell_of(info)
        gone = {self.cell, *_sent_with_cell().get("deletedCells", [])} - {None}
        self.checks = [check for check in self.checks if check.cell not in gone]
        # JupyterLab says which cells have been deleted. VS Code and Colab do not.
        has_paused = self.idle_since is not None and time.monotonic() - self.idle_since > PAUSE
        if self.cell and has_paused and "deletedCells" not in _sent_with_cell():
            self.checks = [replace(check, may_be_deleted=True) for check in self.checks]

    def _after_cell(self, result: ExecutionResult | None) -> None:
        self.idle_since = time.monotonic()
        if result is None or result.success or not (result.info and _cell_of(result.info)):
            return
        code = result.info.raw_cell or ""
        reached = {check.question for check in self.checks if check.cell == self.cell}
        for number in sorted(set(map(int, CHECK.findall(code))) - reached):
            self.checks.append(RunCheck(self.cell, number, re.findall(r"\w+", code), None))
            Message(feedback.note(_stopped_short(number, result.error_in_exec))).show()
        # Run All clears every output first, and an error would cancel the cells that bring the
        # later answers back. The traceback has been shown, so let them run.
        result.error_before_exec = result.error_in_exec = None


def _sent_with_cell() -> dict[str, Any]:
    """The metadata of the front end's request to run a cell."""
    return dict(getattr(get_ipython(), "parent_header", {}).get("metadata", {}))


def _cell_of(info: ExecutionInfo) -> str | None:
    """Colab names the cell in a place of its own, which IPython does not read."""
    in_colab: str | None = _sent_with_cell().get("colab", {}).get("cell_id")
    return info.cell_id or in_colab


def _stopped_short(number: int, error: BaseException | None) -> str:
    lost = f"This cell stopped before its check, so it holds no answer to question {number}."
    if isinstance(error, NameError):
        return f"{lost} If it worked before a restart, {RUN_ALL}. If not, mend it and run it again."
    return f"{lost} Mend it and run it again. A part that is just `...` is left for later."


KERNEL = Kernel()
