"""examiner/marks.csv, in which the examiner types each paper's mark for `coursekit total`."""

from collections.abc import Sequence

from coursekit.errors import listing
from coursekit.folders import SHARED, Files, Folder
from coursekit.page import as_cell
from coursekit.teaching.exams.papers import Paper
from coursekit.teaching.writers import csv_bytes

MARKS = "examiner/marks.csv"


def marks_sheet(folder: Folder, papers: Sequence[Paper]) -> tuple[Files, list[str]]:
    """A blank sheet, and any remarks. Once it has been typed in, it is the examiner's."""
    if folder.has(MARKS) and not folder.is_ours(MARKS):
        folder.written.get(SHARED, {}).pop(MARKS, None)
        typed = folder.read(MARKS)
        lacking = [paper.candidate.label for paper in papers if paper.code.encode() not in typed]
        remark = f"{folder.path / MARKS} is as you left it. Add a row for {listing(lacking)}."
        return {}, [remark] if lacking else []
    rows: list[list[object]] = [["code", "student", "name", "mark", "out_of"]]
    for paper in papers:
        who = paper.candidate
        rows.append([paper.code, as_cell(who.id), as_cell(who.name), "", paper.marks])
    return {MARKS: csv_bytes(rows)}, []
