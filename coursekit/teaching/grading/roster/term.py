"""A term's marks folders, read as one class with a result for each piece of work."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from coursekit.errors import CoursekitError, listing
from coursekit.folders import Folder
from coursekit.teaching.grading.roster.matching import Claim, identify
from coursekit.teaching.grading.roster.returns import STUDENTS
from coursekit.teaching.grading.roster.settling import Settlements
from coursekit.teaching.grading.roster.standing import SUSPECT, UNREAD, State, main_sets
from coursekit.teaching.grading.status import Status
from coursekit.teaching.grading.stored.decisions_csv import require_graded
from coursekit.teaching.platforms.rosters.cells import number, read_cells
from coursekit.teaching.platforms.rosters.people import Directory, Student, id_key
from coursekit.teaching.platforms.rosters.reader import faults_in

Row = dict[str, str]


class Result(NamedTuple):
    state: State
    share: float = 0  # Of the marks on offer.


@dataclass
class Piece:
    """One set in one marks folder."""

    folder: Path
    name: str
    results: dict[str, Result] = field(default_factory=dict)  # By the student's `id`.
    has_strays: bool = False  # Some work is from nobody known.

    def result_of(self, student: Student) -> Result:
        result = self.results.get(student.id, Result(State.MISSING))
        # Their work may be among the strays, so a 0 could be wrong.
        is_in_doubt = self.has_strays and result.state is State.MISSING
        return Result(State.UNSETTLED) if is_in_doubt else result


class Term:
    """The class is those on `roster`, or on any folder's roster, or else all who typed an ID."""

    def __init__(self, folders: Sequence[Path], roster: Sequence[Student] = ()) -> None:
        self._students = {student.id: student for student in roster}
        self.remarks: list[str] = []
        for folder in filter(Path.is_dir, folders):
            require_graded(folder)
        listed = {each: _student_rows(each) for each in folders if _has_roster(each)}
        by_file = {each: _rows(each / "grades.csv") for each in folders if each not in listed}
        pieces = {folder: [self._from_students(folder, rows)] for folder, rows in listed.items()}
        if not self._students:
            rows = [row for each in (*listed.values(), *by_file.values()) for row in each]
            typed = {id_key(text): text for r in rows if (text := r.get("typed", r["student"]))}
            self._students = {text: Student(text) for text in sorted(typed.values())}
        self.students = [self._students[each.id] for each in roster] or self._everyone
        if gone := self._everyone[len(self.students) :]:
            self.remarks.append(f"Left out, as not on the roster: {listing(map(str, gone))}.")
        for folder, rows in listed.items():
            (piece,) = pieces[folder]
            if any(map(_is_hidden, rows)):
                self._add_hidden(piece, rows)
            elif new := [str(each) for each in self.students if each.id not in piece.results]:
                self.remarks.append(f"Missing, as not on the roster of {folder}: {listing(new)}.")
        pieces |= {folder: self._from_grades(folder, rows) for folder, rows in by_file.items()}
        self.pieces = [piece for folder in folders for piece in pieces[folder]]

    @property
    def _everyone(self) -> list[Student]:
        return list(self._students.values())

    def _from_students(self, folder: Path, rows: list[Row]) -> Piece:
        piece, directory = Piece(folder, str(folder)), Directory(self._everyone)
        piece.has_strays = any(not row["student"] for row in rows)
        for row in filter(_is_named, rows):
            own = _student(row)
            found = _same_person(own, row["typed"], directory)
            known = next(iter(found), own)
            if found - {known} or known.id in (piece.results if found else self._students):
                raise CoursekitError(
                    f"{own}, in {folder}, can't be told from another student. Grade it again "
                    "with a roster that has emails or student numbers."
                )
            ids = dict.fromkeys(filter(None, (*known.ids, *own.ids, row["typed"])))
            self._students[known.id] = replace(known, name=known.name or own.name, ids=tuple(ids))
            piece.results[known.id] = _result(row)
        if piece.has_strays or any(row["state"] == State.UNSETTLED for row in rows):
            self.remarks.append(f"Decide on the files in {folder / 'settle.csv'}, and grade again.")
        return piece

    def _add_hidden(self, piece: Piece, rows: list[Row]) -> None:
        """Under anonymous marking there is only the typed ID to go by."""
        hidden = [r for r in rows if _is_hidden(r) and r["state"] != State.MISSING]
        directory, strays = Directory(self._everyone), 0
        found = [[*directory.answering_to(row["typed"])] for row in hidden]
        uses = Counter(student for each in found for student in each)
        for row, students in zip(hidden, found, strict=True):
            if (
                len(students) == 1
                and uses[students[0]] == 1
                and students[0].id not in piece.results
            ):
                piece.results[students[0].id] = _result(row)
            else:
                strays += 1
        if strays:
            piece.has_strays = True
            self.remarks.append(
                f"Anonymous hand-ins in {piece.folder} that could be anyone's: {strays}. Grade it "
                "again once the platform shows the names."
            )

    def _from_grades(self, folder: Path, rows: list[Row]) -> list[Piece]:
        """A folder that was made with no roster has a row for each file."""
        rows = [row for row in rows if Status.IGNORED not in _flags(row)]
        due = main_sets([(r["set"], id_key(r["student"]) or r["file"]) for r in rows if r["set"]])
        if not due:
            raise CoursekitError(f"No hand-in in {folder} was marked.")
        if others := sorted({row["set"] for row in rows} - {"", *due}):
            self.remarks.append(f"Left out, as few in {folder} handed it in: {listing(others)}.")
        settlements, pieces = Settlements(folder), []
        doubtful: dict[tuple[str, str], Claim] = {}
        for name in due:
            piece = Piece(folder, f"{folder}: {name}" if due[1:] else str(folder))
            own = [row for row in rows if row["set"] == name or row["set"] not in due]
            found = [Claim(row["file"], row["student"], (row["set"], _marks(row))) for row in own]
            identify(found, self._everyone)
            row_of, files = dict(zip(found, own, strict=True)), defaultdict(list)
            claims = settlements.apply(found, self._everyone)
            for claim in claims:
                files[claim.student].append((claim, row_of[claim]))
            piece.has_strays = bool(files.pop(None, None))
            count = max(n for row in own if row["set"] == name for n in [0, *_marks(row)])
            for student, theirs in files.items():
                piece.results[student.id if student else ""] = _from_files(theirs, name, count)
            for student in settlements.excused(self._everyone):
                piece.results[student.id] = Result(State.EXCUSED)
            doubtful |= {(claim.file, claim.typed): claim for claim in claims if claim.doubt}
            pieces.append(piece)
        if doubtful:
            marks = Folder(folder, advice="run the command again")
            settlements.amend(marks, list(doubtful.values()))
            marks.write({})
            self.remarks.append(
                f"Write 'count' or 'ignore' beside each file in {settlements.path}. Then run this "
                "again."
            )
        return pieces


def _from_files(files: list[tuple[Claim, Row]], name: str, questions: int) -> Result:
    """One student's result. Any doubt that comes to light is put on its file's claim."""
    own = [(claim, row) for claim, row in files if row["set"] == name]
    for claim, row in files:
        if row["set"] != name and (not own or UNREAD & _flags(row)):
            claim.doubt = f"It was not marked as {name}: {row['set'] or row['status']}."
        elif row["set"] != name:
            claim.doubt = ""
    own = [each for each in own if each[0].counted] or own
    own = [(claim, row) for claim, row in own if Status.NO_ANSWERS not in _flags(row)] or own
    for claim, row in own:
        if any(_marks(row) != _marks(other) for _, other in own):
            claim.doubt = "They have files with different marks. Grading with --roster joins them."
        elif not row["score"] or len(_marks(row)) < questions:
            return Result(State.WAITING)
        elif not claim.counted and {*SUSPECT, Status.NEEDS_RERUN, Status.STOPPED} & _flags(row):
            claim.doubt = claim.doubt or f"Its marks may be wrong: {row['status']}."
    if any(claim.doubt for claim, _ in files):
        return Result(State.UNSETTLED)
    return Result(State.MARKED, _share(own[0][1]["score"], own[0][1]))


def _same_person(own: Student, typed: str, directory: Directory) -> set[Student]:
    """A platform may number its students afresh for each assignment, so that number is no guide."""
    same = {each for each in directory.with_id(own.id) if id_key(each.id) == id_key(own.id)}
    namesakes = directory.called(own.name)
    forms = [form for each in (*own.ids, typed) for form in (each, each.partition("@")[0])]
    sharing = {(student, form) for form in forms for student in directory.with_id(form)}
    return (
        (same if own.ids else set())
        or {student for student, _ in sharing if student in namesakes}
        # Two lists may use one short number for different people.
        or {s for s, form in sharing if not (form.isdecimal() and not form[5:] and s.name)}
        or {student for student in namesakes if not (student.ids and own.ids)}
    )


def _has_roster(folder: Path) -> bool:
    if not (folder / "grades.csv").is_file():
        raise CoursekitError(f"{folder} has no grades.csv. Give the folders that grading wrote.")
    return (folder / STUDENTS).is_file()


def _student_rows(folder: Path) -> list[Row]:
    """With anyone who has been excused since the folder was graded."""
    rows = _rows(folder / STUDENTS)
    excused = Settlements(folder).excused([_student(row) for row in rows])
    return [row | {"state": State.EXCUSED} if _student(row) in excused else row for row in rows]


def _student(row: Row) -> Student:
    return Student(row["student"], row["name"], tuple(row["ids"].split()))


def _rows(path: Path) -> list[Row]:
    needed = {"student", "out_of"} | (
        {"name", "mark", "state", "typed", "ids"}
        if path.name == STUDENTS
        else {"file", "set", "score", "status"}
    )
    with faults_in(path):
        (_, headings), *lines = read_cells(path).rows.items()
        if lacking := needed - {*headings}:
            raise CoursekitError(f"It has no {listing(sorted(lacking))}, so it is not grading's.")
        rows = []
        for line, cells in lines:
            row = {name: cell.removeprefix("'") for name, cell in zip(headings, cells, strict=True)}
            mark = row.get("mark", row.get("score"))
            if mark and (number(mark) is None or not number(row["out_of"])):
                raise CoursekitError(f"Line {line} has {mark!r} out of {row['out_of']!r}.")
            if row.get("state", State.MISSING) not in {*State} - {"" if mark else State.MARKED}:
                raise CoursekitError(
                    f"Line {line} has the state {row['state']!r} and the mark {mark!r}."
                )
            rows.append(row)
    return rows


def _is_named(row: Row) -> bool:
    return bool(row["name"] or row["ids"])


def _is_hidden(row: Row) -> bool:
    return bool(row["student"]) and not _is_named(row)


def _result(row: Row) -> Result:
    return Result(State(row["state"]), _share(row["mark"], row))


def _share(mark: str, row: Row) -> float:
    return (number(mark) or 0) / (number(row["out_of"]) or 1)


def _flags(row: Row) -> set[str]:
    return {*row["status"].split("; ")}


def _marks(row: Row) -> dict[int, str]:
    return {
        int(k[1:]): mark for k, mark in row.items() if mark and k[:1] == "q" and k[1:].isdecimal()
    }
