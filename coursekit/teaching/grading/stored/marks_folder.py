"""The folder that grading writes its results in."""

import re
from pathlib import Path

from coursekit.folders import SHARED, Folder, require_private
from coursekit.folders.record import read_record
from coursekit.teaching.grading.stored.decisions_csv import DECISIONS, SAVES

RECORD = ".coursekit-grades"
# A record can name nothing else, so one that comes in a download can't hide a notebook.
RESULT = re.compile(
    r"grades\.csv|report\.html|feedback/[\w.-]+\.html|marking\.html|plots/\w+\.png"
    r"|students\.csv|upload/grades\.csv|upload/feedback\.zip|\.coursekit-marks"
)


def results_folder(path: Path) -> Folder:
    """The folder, unless the results would replace somebody's own files."""
    require_private(path, "the marks")
    folder = Folder(path, RECORD)
    folder.written = {SHARED: _results(path)}
    folder.require_room(["grades.csv", "report.html", "marking.html", "feedback/any"])
    return folder


def written_in(folder: Path) -> set[Path]:
    """The files that grading and marking have written in this folder, edited since or not."""
    if not (names := _results(folder)):
        return set()
    names |= dict.fromkeys((RECORD, DECISIONS, "settle.csv"), "")
    return {*(folder / name for name in names), *folder.glob(SAVES)}


def _results(folder: Path) -> dict[str, str]:
    listed = read_record(folder, RECORD).written.get(SHARED, {})
    return {name: digest for name, digest in listed.items() if RESULT.fullmatch(name)}
