"""A term's marks folders and exams, read as one class with a result for each piece of work."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.teaching.grading.by_hand.rulings import Rulings, is_excused
from coursekit.teaching.grading.status import State
from coursekit.teaching.grading.stored.decisions_csv import DecisionsFile
from coursekit.teaching.grading.stored.marks_folder import GRADES, STUDENTS, require_graded
from coursekit.teaching.grading.stored.tables import (
    EXAM_SHEET,
    Cells,
    read_exam_marks,
    read_grades,
    read_students,
)
from coursekit.teaching.grading.totals.by_file import pieces_in
from coursekit.teaching.grading.totals.pieces import Piece, Result, result_in
from coursekit.teaching.platforms.rosters.people import Directory, Student, id_key

SHORT_NUMBER = 5  # Two lists may use a number of so few digits for different people.


class Term:
    """The class is those on `roster`, or on any folder's roster, or else all who typed an ID."""

    def __init__(self, sources: Sequence[Path], roster: Sequence[Student] = ()) -> None:
        self._students = {student.id: student for student in roster}
        self.remarks: list[str] = []
        listed, by_file, exams = _read(sources)

        pieces = {folder: [self._from_students(folder, rows)] for folder, rows in listed.items()}
        if not self._students:
            typed = (
                _column(listed, "typed") + _column(by_file, "student") + _column(exams, "student")
            )
            for folder in by_file:
                typed += [row.decision.student for row in DecisionsFile(folder).rows]
            distinct = {id_key(text): text for text in typed if text}
            self._students = {text: Student(text) for text in sorted(distinct.values())}
        self.students = [self._students[each.id] for each in roster] or self._everyone
        gone = self._everyone[len(self.students) :]
        if gone:
            self.remarks.append(f"Left out, as not on the roster: {listing(map(str, gone))}.")

        for folder, rows in listed.items():
            if any(map(_is_hidden, rows)):
                self._add_hidden(pieces[folder][0], rows)
            else:
                self._note_absentees(pieces[folder][0])
        for folder, rows in by_file.items():
            pieces[folder], remarks = pieces_in(folder, rows, self._everyone)
            self.remarks += remarks
        for source, rows in exams.items():
            pieces[source] = [self._from_exam(source, rows)]
        self.pieces = [piece for source in sources for piece in pieces[source]]

    @property
    def _everyone(self) -> list[Student]:
        return list(self._students.values())

    def _from_students(self, folder: Path, rows: list[Cells]) -> Piece:
        piece, directory = Piece(folder, str(folder)), Directory(self._everyone)
        piece.has_strays = any(not row["student"] for row in rows)
        for row in filter(_is_named, rows):
            own = _student(row)
            found = _same_person(own, row["typed"], directory)
            known = next(iter(found), own)
            is_taken = known.id in (piece.results if found else self._students)
            if len(found) > 1 or is_taken:
                raise CoursekitError(
                    f"{own}, in {folder}, can't be told from another student. Grade it again "
                    "with a roster that has emails or student numbers."
                )
            ids = dict.fromkeys(filter(None, (*known.ids, *own.ids, row["typed"])))
            self._students[known.id] = replace(known, name=known.name or own.name, ids=tuple(ids))
            piece.results[known.id] = result_in(row)
        if any(row["state"] == State.UNSETTLED for row in rows):
            self.remarks.append(f"Settle the doubts in {folder / 'marking.html'}, and grade again.")
        return piece

    def _note_absentees(self, piece: Piece) -> None:
        absent = [str(each) for each in self.students if each.id not in piece.results]
        if absent:
            self.remarks.append(
                f"Missing, as not on the roster of {piece.name}: {listing(absent)}."
            )

    def _add_hidden(self, piece: Piece, rows: list[Cells]) -> None:
        """Under anonymous marking there is only the typed ID to go by."""
        hidden = [row for row in rows if _is_hidden(row) and row["state"] != State.MISSING]
        directory, strays = Directory(self._everyone), 0
        found = [list(directory.answering_to(row["typed"])) for row in hidden]
        uses = Counter(student for students in found for student in students)
        for row, students in zip(hidden, found, strict=True):
            is_plain = len(students) == 1 and uses[students[0]] == 1
            if is_plain and students[0].id not in piece.results:
                piece.results[students[0].id] = result_in(row)
            else:
                strays += 1
        if strays:
            piece.has_strays = True
            self.remarks.append(
                f"Anonymous hand-ins in {piece.folder} that could be anyone's: {strays}. Grade it "
                "again once the platform shows the names."
            )

    def _from_exam(self, source: Path, rows: list[Cells]) -> Piece:
        """Someone who sat a spare paper has two rows, of which one has a mark."""
        piece, directory = Piece(source, str(source)), Directory(self._everyone)
        unknown = []
        for row in sorted(rows, key=lambda row: row["state"] != State.MARKED):
            found = list(directory.answering_to(row["student"]))
            if len(found) != 1:
                unknown.append(row["student"])
            elif found[0].id not in piece.results:
                piece.results[found[0].id] = result_in(row)
            elif row["state"] == State.MARKED:
                raise CoursekitError(f"{source} has two marks for {found[0]}. Delete one.")
        if unknown:
            self.remarks.append(
                f"In {source}, but not one student of the class: {listing(unknown)}."
            )
        absent = [student for student in self.students if student.id not in piece.results]
        for student in absent if unknown else ():  # One of those may be theirs, mistyped.
            piece.results[student.id] = Result(State.UNSETTLED)
        self._note_absentees(piece)
        return piece


def _read(sources: Sequence[Path]) -> list[dict[Path, list[Cells]]]:
    """The rows of the folders that had a roster, of those that had none, and of the exams."""
    listed, by_file, exams = {}, {}, {}
    for source in sources:
        if source.is_file():
            exams[source] = read_exam_marks(source)
        elif (source / EXAM_SHEET).is_file():
            exams[source] = read_exam_marks(source / EXAM_SHEET)
        elif not (source / GRADES).is_file():
            raise CoursekitError(
                f"{source} has no {GRADES} and no {EXAM_SHEET}. Give the folders that grading "
                "wrote, or a sheet with the columns student, mark and out_of."
            )
        elif (source / STUDENTS).is_file():
            require_graded(source)
            listed[source] = _student_rows(source)
        else:
            require_graded(source)
            by_file[source] = read_grades(source / GRADES)
    return [listed, by_file, exams]


def _student_rows(folder: Path) -> list[Cells]:
    """With anyone who has been excused since the folder was graded."""
    rows = read_students(folder / STUDENTS)
    rulings = Rulings(folder, DecisionsFile(folder).rows).on_students(list(map(_student, rows)))
    for row in rows:
        if is_excused(rulings, _student(row)):
            row["state"] = State.EXCUSED
    return rows


def _same_person(own: Student, typed: str, directory: Directory) -> set[Student]:
    """Moodle numbers its participants afresh for each assignment, so that number is no guide."""
    same_id = {each for each in directory.with_id(own.id) if id_key(each.id) == id_key(own.id)}
    if same_id and own.ids:
        return same_id
    namesakes = directory.called(own.name)
    sharing, sharing_a_long_id = set(), set()
    for each in (*own.ids, typed):
        for form in (each, each.partition("@")[0]):
            is_short = form.isdecimal() and len(form) <= SHORT_NUMBER
            found = directory.with_id(form)
            sharing |= found
            sharing_a_long_id |= {student for student in found if not (is_short and student.name)}
    known_by_name = {student for student in namesakes if not (student.ids and own.ids)}
    return (sharing & namesakes) or sharing_a_long_id or known_by_name


def _column(tables: dict[Path, list[Cells]], heading: str) -> list[str]:
    return [row[heading] for rows in tables.values() for row in rows]


def _student(row: Cells) -> Student:
    return Student(row["student"], row["name"], tuple(row["ids"].split()))


def _is_named(row: Cells) -> bool:
    return bool(row["name"] or row["ids"])


def _is_hidden(row: Cells) -> bool:
    return bool(row["student"]) and not _is_named(row)
