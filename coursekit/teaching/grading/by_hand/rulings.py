"""A person's rulings on whole files and on students: whose, what for, and by when."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.sets import QuestionSet
from coursekit.page import as_cell
from coursekit.teaching.grading.grades import Grade, flag_duplicates
from coursekit.teaching.grading.status import UNREAD, State, Status
from coursekit.teaching.grading.stored.codes import file_code, person_code
from coursekit.teaching.grading.stored.decisions_csv import NOT_HERE, OUTDATED, Row
from coursekit.teaching.grading.stored.page_saves import Edit, merged
from coursekit.teaching.grading.stored.settle_csv import SettleFile
from coursekit.teaching.platforms.rosters.people import Directory, Student

TWO_RULINGS = "Two different rulings were saved, and one must be chosen."
# Without a roster, these are what keeps a file from counting for one student.
UNPLACED = (
    *(Status.MISSING_ID, Status.DUPLICATE_ID, Status.UNKNOWN_SET, Status.NOT_A_NOTEBOOK),
    *sorted(UNREAD),
)


class Case(NamedTuple):
    """A file or a student, as it is put to the lecturer."""

    code: str
    student: str  # For a file, the likeliest.
    rulings: Sequence[Row]
    doubt: str
    about: str
    file: str = ""
    needs_mark: bool = False  # Whether a file can count only with a mark from a person.


class Rulings:
    """Those in decisions.csv, and where it has none on a subject, any in settle.csv."""

    def __init__(self, folder: Path, rows: Sequence[Row], edits: Sequence[Edit] = ()) -> None:
        self.rows = [row for row in rows if not row.question]
        self._edits = [edit for edit in edits if not edit.row.question]
        self._settled = SettleFile(folder)

    def apply_to(self, grades: Sequence[Grade], students: Sequence[Student], name: str) -> None:
        """Take in the page's edits, and give each file its rulings. `name` is the set's."""
        for grade in grades:
            grade.ruling_code = file_code(grade.file, grade.student, grade.work)
        codes = {_name(grade.file): grade.ruling_code for grade in grades}
        directory = Directory(students)
        for row in [*self.rows, *(edit.row for edit in self._edits)]:
            if row.text("file"):
                row.code = row.code or codes.get(row.text("file"), "")
            elif students and not row.code and row.decision:
                row.code = person_code(name, student_meant(row, directory).id)
        self.rows = merged(self.rows, self._edits)

        present, by_code = set(codes.values()), defaultdict(list)
        for row in self.rows:
            if row.has_spoken:
                by_code[row.code].append(row)
            if row.text("file"):
                absence = OUTDATED if row.text("file") in codes else NOT_HERE
                row.cells["state"] = "" if row.code in present else absence
        for grade in grades:
            content = grade.work if grade.marked else grade.status
            settled = self._settled.on_file(grade.file, grade.student, content)
            grade.rulings = by_code.get(grade.ruling_code) or settled
            if grade.rulings is settled and grade.ruling.ruling == "count":
                _accept_automatic_marks(grade)

    def on_file(self, file: str, typed: str, content: object) -> list[Row]:
        """For a file that is known only by its row in grades.csv."""
        own = [row for row in self.rows if row.text("file") == _name(file) and row.has_spoken]
        current = [row for row in own if row.cells.get("state") != OUTDATED]
        return current or self._settled.on_file(file, typed, content)

    def on_students(self, students: Sequence[Student]) -> dict[Student, list[Row]]:
        directory = Directory(students)
        rulings = defaultdict(list)
        for row in self.rows:
            has_left = row.code and not _called(row.text("student"), directory)
            if row.has_spoken and not row.text("file") and not has_left:
                rulings[student_meant(row, directory)].append(row)
        settled = {student_meant(row, directory): [row] for row in self._settled.excused}
        return settled | rulings

    def with_open_rows(self, cases: Sequence[Case]) -> list[Row]:
        """The rows to keep: every ruling, and an empty row for each case that needs one."""
        kept = [row for row in self.rows if row.has_spoken]
        for row in kept:
            if row.cells.get("state") in ("", State.UNSETTLED):
                row.cells |= {"state": "", "held_because": ""}
        current = [row for row in [*self.rows, *kept] if row.cells.get("state") != OUTDATED]
        by_file = {row.text("file"): row for row in current if row.text("file")}
        by_code = {row.code: row for row in current}
        for case in cases:
            if not case.doubt:
                continue
            cells = {"student": as_cell(case.student), "file": as_cell(case.file)}
            found = by_code.get(case.code) if case.code else by_file.get(_name(case.file))
            row = found or Row(code=case.code, cells=cells)
            row.cells |= {"state": State.UNSETTLED, "held_because": as_cell(case.doubt)}
            if not row.has_spoken:
                kept.append(row)
        return kept


def carry_out(grades: Sequence[Grade], due: Sequence[QuestionSet]) -> None:
    """Set aside the files to ignore, and put any mark for a whole file in place of its parts'."""
    for grade in grades:
        if grade.ruling.ruling == "ignore":
            grade.flags = {Status.IGNORED: "You have said to ignore it."}
            grade.questions, grade.marked = None, []
        elif grade.ruling.mark is not None:
            _mark_whole(grade, grade.ruling.mark, due)
    flag_duplicates(grades)


def file_case(grade: Grade, student: str, doubt: str, is_marked: bool) -> Case:
    typed = f"Typed ID: {grade.student}. " if grade.student else ""
    about = f"{typed}Status: {grade.status}."
    return Case(grade.ruling_code, student, grade.rulings, doubt, about, grade.file, not is_marked)


def cases_without_roster(grades: Sequence[Grade]) -> list[Case]:
    cases = []
    for grade in filter(is_for_ruling, grades):
        reasons = [grade.flags[status] for status in UNPLACED if status in grade.flags]
        if len(grade.rulings) > 1:
            reasons = [TWO_RULINGS]
        elif grade.ruling.ruling and grade.questions:
            reasons = []
        cases.append(file_case(grade, grade.student, " ".join(reasons), bool(grade.marked)))
    return cases


def is_for_ruling(grade: Grade) -> bool:
    """Whether it is a student's file, and not a by-product."""
    return Status.IGNORED not in grade.flags or bool(grade.rulings)


def is_excused(rulings: Mapping[Student, list[Row]], student: Student) -> bool:
    return [row.decision.ruling for row in rulings.get(student, [])] == ["excuse"]


def student_meant(row: Row, directory: Directory) -> Student:
    text = row.decision.student or row.text("student")
    found = _called(text, directory)
    if len(found) != 1:
        fault = f"could be {listing(sorted(map(str, found)))}" if found else "is not on the roster"
        raise CoursekitError(
            f"{row.where}: the student {text!r} {fault}. Give their ID, or delete the line."
        )
    return next(iter(found))


def _called(text: str, directory: Directory) -> set[Student]:
    """By an ID, a name, or both, as in `Ann Lee (ab123)`."""
    found = directory.answering_to(text)
    if not found and text.endswith(")"):
        return directory.with_id(text[:-1].rpartition("(")[2])
    return found


def _name(file: str) -> str:
    """A file's name as it comes back from its cell."""
    return as_cell(file).removeprefix("'").strip()


def _mark_whole(grade: Grade, mark: float, due: Sequence[QuestionSet]) -> None:
    where = f"{grade.rulings[0].where}: the mark for {grade.file}"
    if len(due) == 1:
        grade.questions = due[0]
    if grade.questions is None:
        raise CoursekitError(f"{where} could be for any set. Grade one at a time, with --set.")
    if mark > grade.questions.out_of:
        raise CoursekitError(f"{where} is {mark}, but the set is out of {grade.questions.out_of}.")
    grade.marked = []
    grade.flags = {Status.MARKED_WHOLE: "A person read the file, and gave it one mark."}


def _accept_automatic_marks(grade: Grade) -> None:
    """In settle.csv, `count` also meant that these two doubts had been looked into."""
    accepted = grade.held.pop(Status.MIXED_IDS, set()) | grade.held.pop(Status.OTHER_NUMBERS, set())
    for question, verdict in list(grade.parts()):
        if (question.number, verdict.part) in accepted:
            by_hand = any(p.by_hand and p.name == verdict.part for p in question.problem.parts)
            is_unread = by_hand and verdict.status != "blank"
            grade.revise(question, replace(verdict, waiting=is_unread, doubt=""))
