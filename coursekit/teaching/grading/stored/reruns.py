"""What each rerun gave, kept so that it stands for as long as the notebook's code is the same."""

import json
from typing import NamedTuple

from coursekit.folders import SHARED, Files, Folder

RERUNS = ".coursekit-reruns"


class CellRun(NamedTuple):
    """What one cell left: its records, which are still only the student's word, and any error."""

    records: list[object]
    error: str


class Run(NamedTuple):
    cells: list[CellRun]
    conditions: str  # A digest of the questions, data and limits that it had.
    checks_all: bool = False  # Whether it is to confirm the saved answers too.


class Reruns:
    """The runs in a marks folder, by a digest of the code. Those that are not used again go."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.names = {name for name in folder.files_of([SHARED]) if name.startswith(RERUNS)}
        self.files: Files = {}

    def find(self, code: str) -> Run | None:
        name = f"{RERUNS}/{code}"
        if name not in self.names or not self._folder.is_ours(name):
            return None
        cells, conditions, checks_all = json.loads(self._folder.read(name))
        return Run([CellRun(*cell) for cell in cells], conditions, checks_all)

    def keep(self, code: str, run: Run) -> None:
        self.files[f"{RERUNS}/{code}"] = json.dumps(run).encode()
