"""The tables that `total` reads: grades.csv, students.csv, and a sheet of exam marks."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.page import as_cell
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.grading.status import State
from coursekit.teaching.platforms.rosters.cells import number, read_cells
from coursekit.teaching.platforms.rosters.reader import faults_in
from coursekit.teaching.writers import csv_bytes

Cells = dict[str, str]

GRADE_COLUMNS = ("file", "student", "set", "score", "out_of", "status")
STUDENT_COLUMNS = (
    *("student", "name", "set", "mark", "out_of", "state", "notes", "typed", "ids", "files"),
    "penalty",
)
EXAM_SHEET = "examiner/marks.csv"
NOT_SAT = {"absent": State.MISSING, "ex": State.EXCUSED, "excused": State.EXCUSED}


def grades_csv(grades: Sequence[Grade]) -> bytes:
    """One row for each file, with the marks by question at the end."""
    most = max((len(grade.marked) for grade in grades), default=0)
    rows: list[list[object]] = [[*GRADE_COLUMNS, *(f"q{n}" for n in range(1, most + 1))]]
    for grade in grades:
        texts = map(as_cell, (grade.file, grade.student, grade.set_name))
        marks = [None if question.waiting else question.score for question in grade.marked]
        marks += [None] * (most - len(marks))
        rows.append([*texts, grade.score, grade.out_of, grade.status, *marks])
    return csv_bytes(rows)


def students_csv(rows: Iterable[Mapping[str, str]]) -> bytes:
    lines = [list(STUDENT_COLUMNS)]
    for row in rows:
        lines.append([as_cell(row.get(column, "")) for column in STUDENT_COLUMNS])
    return csv_bytes(lines)


def read_grades(path: Path) -> list[Cells]:
    with faults_in(path):
        rows = dict(_rows(path, GRADE_COLUMNS))
        for line, row in rows.items():
            _require_mark(row["score"], row, line)
    return list(rows.values())


def read_students(path: Path) -> list[Cells]:
    with faults_in(path):
        rows = dict(_rows(path, ("student", "name", "mark", "out_of", "state", "typed", "ids")))
        for line, row in rows.items():
            mark, state = row["mark"], row["state"]
            _require_mark(mark, row, line)
            if state not in set(State) or (state == State.MARKED and not mark):
                raise CoursekitError(f"Line {line} has the state {state!r} and the mark {mark!r}.")
    return list(rows.values())


def read_exam_marks(path: Path) -> list[Cells]:
    """Each row with a `state`, as students.csv has. A spare paper that nobody sat is left out."""
    rows = []
    with faults_in(path):
        for line, row in _rows(path, ("student", "mark", "out_of")):
            mark = row["mark"]
            row["student"] = row["student"] or row.get("name", "")
            row["state"] = NOT_SAT.get(mark.casefold(), State.MARKED if mark else State.WAITING)
            if row["state"] == State.MARKED:
                _require_possible(row, line)
            if row["student"]:
                rows.append(row)
    return rows


def marks_by_question(row: Cells) -> dict[int, str]:
    """Those that a row of grades.csv has."""
    marks = {}
    for heading, mark in row.items():
        if mark and heading.startswith("q") and heading[1:].isdecimal():
            marks[int(heading[1:])] = mark
    return marks


def _rows(path: Path, needed: Collection[str]) -> Iterator[tuple[int, Cells]]:
    (_, headings), *lines = read_cells(path).rows.items()
    headings = ["_".join(heading.casefold().split()) for heading in headings]
    lacking = [name for name in needed if name not in headings]
    if lacking:
        raise CoursekitError(f"Its first line should name the columns {listing(lacking)} too.")
    for line, cells in lines:
        texts = [cell.removeprefix("'") for cell in cells]
        yield line, dict(zip(headings, texts, strict=True))


def _require_mark(mark: str, row: Cells, line: int) -> None:
    if mark and (number(mark) is None or not number(row["out_of"])):
        raise CoursekitError(f"Line {line} has {mark!r} out of {row['out_of']!r}.")


def _require_possible(row: Cells, line: int) -> None:
    mark, out_of = number(row["mark"]), number(row["out_of"])
    if mark is None or not out_of or not 0 <= mark <= out_of:
        raise CoursekitError(
            f"Line {line} has {row['mark']!r} out of {row['out_of']!r}. A mark is a number up to "
            "the maximum, or 'absent', or 'EX'."
        )
    if not row["student"]:
        raise CoursekitError(f"Line {line} has a mark, but no student. Say who sat that paper.")
