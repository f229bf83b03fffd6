"""The folder that grading writes, and whether its results are still the lecturer's last word."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.folders import SHARED, Files, Folder, require_private
from coursekit.folders.record import digest, file_digest, read_record
from coursekit.teaching.grading.stored.decisions_csv import DECISIONS, DecisionsFile, Row
from coursekit.teaching.grading.stored.page_saves import SAVES, read_edits, saves_of
from coursekit.teaching.grading.stored.settle_csv import SETTLE

RECORD = ".coursekit-grades"
TAKEN_IN = ".coursekit-marks"  # a digest of the decisions that the results were made with
GRADES, STUDENTS = "grades.csv", "students.csv"
UPLOADED_MARKS, UPLOADED_FEEDBACK = "upload/grades.csv", "upload/feedback.zip"
# A record can name nothing else, so one that comes in a download can't hide a notebook.
RESULT = re.compile(
    r"grades\.csv|report\.html|feedback/[\w.-]+\.html|marking\.html|plots/\w+\.png"
    r"|students\.csv|upload/grades\.csv|upload/feedback\.zip|\.coursekit-(marks|settings|sent)"
    r"|\.coursekit-reruns/\w+"
)


def marks_folder(path: Path) -> Folder:
    """The folder, unless the results would replace somebody's own files."""
    require_private(path, "the marks")
    folder = Folder(path, RECORD)
    folder.written = {SHARED: _results(path)}
    folder.require_room([GRADES, "report.html", "marking.html", "feedback/any"])
    return folder


def written_in(folder: Path) -> set[Path]:
    """The files that grading and marking have written in this folder, edited since or not."""
    results = _results(folder)
    if not results:
        return set()
    names = [*results, RECORD, DECISIONS, SETTLE]
    return {*(folder / name for name in names), *folder.glob(SAVES)}


def taken_in(rows: Sequence[Row], has_roster: bool) -> Files:
    """The file that tells which decisions the results reflect. `total` reads the rest itself."""
    marks, rulings = [], []
    for row in rows:
        decision = row.decision
        if decision.mark is not None:
            marks.append((row.code, row.question, row.part, float(decision.mark)))
        ruling = "" if decision.ruling == "excuse" else decision.ruling
        fields = (ruling, decision.student, decision.extended_to, decision.days_late)
        if has_roster and any(fields):
            rulings.append((row.code, *fields))
    decided = [*sorted(marks), *sorted(rulings)]
    return {TAKEN_IN: digest(json.dumps(decided).encode()).encode()} if decided else {}


def require_graded(folder: Path) -> None:
    """Refuse a folder in which a mark was changed in a way that its table does not show."""
    rows, has_roster = DecisionsFile(folder).rows, (folder / STUDENTS).is_file()
    unmerged = {edit.name for edit in read_edits(folder)} - saves_of(rows)
    graded = {path.name: path.read_bytes() for path in folder.glob(TAKEN_IN)}
    if unmerged or graded != taken_in(rows, has_roster):
        raise CoursekitError(
            f"Marks in {folder} have been changed since it was graded. Grade it again first."
        )
    written = _results(folder)
    for name in (UPLOADED_MARKS, GRADES) if has_roster else ():
        if name in written and file_digest(folder / name) not in (None, written[name]):
            raise CoursekitError(
                f"{folder / name} has been edited, and the totals would miss that. Make the change "
                f"in {folder / 'marking.html'} instead, move the edited file away, and grade again."
            )


def _results(folder: Path) -> dict[str, str]:
    listed = read_record(folder, RECORD).written.get(SHARED, {})
    return {name: was for name, was in listed.items() if RESULT.fullmatch(name)}
