"""A marks folder that was made with no roster. It has a row for each file, whose is not known."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.folders import Folder
from coursekit.teaching.grading.by_hand.rulings import Case, Rulings, is_excused
from coursekit.teaching.grading.grades import main_sets
from coursekit.teaching.grading.roster.matching import Claim, follow_rulings, identify
from coursekit.teaching.grading.status import UNREAD, State, Status
from coursekit.teaching.grading.stored.decisions_csv import DecisionsFile
from coursekit.teaching.grading.stored.tables import Cells, marks_by_question
from coursekit.teaching.grading.totals.pieces import Piece, Result, share_in
from coursekit.teaching.platforms.rosters.people import Student, id_key

# Earlier releases gave a score beside these, though it might be short of what the work deserves.
SUSPECT = {
    *(Status.MIXED_IDS, Status.OTHER_NUMBERS, Status.NEEDS_RERUN),
    *(Status.LOWER_ON_RERUN, Status.STOPPED),
}


def pieces_in(
    folder: Path, rows: Sequence[Cells], students: Sequence[Student]
) -> tuple[list[Piece], list[str]]:
    """One for each set that was due, and remarks. Doubts are added to decisions.csv."""
    rows = [row for row in rows if Status.IGNORED not in _flags(row)]
    marked = [row for row in rows if row["set"]]
    due = main_sets((row["set"], id_key(row["student"]) or row["file"]) for row in marked)
    if not due:
        raise CoursekitError(f"No hand-in in {folder} was marked.")
    remarks = []
    others = sorted({row["set"] for row in marked} - set(due))
    if others:
        remarks.append(f"Left out, as few in {folder} handed it in: {listing(others)}.")

    decisions = DecisionsFile(folder)
    rulings = Rulings(folder, decisions.rows)
    pieces, cases = [], {}
    for name in due:
        piece = Piece(folder, f"{folder}: {name}" if len(due) > 1 else str(folder))
        own = [row for row in rows if row["set"] == name or row["set"] not in due]
        for claim in _fill(piece, name, own, students, rulings):
            cases[claim.file] = Case("", str(claim.student or ""), (), claim.doubt, "", claim.file)
        pieces.append(piece)
    if cases:
        answers = [row for row in decisions.rows if row.question]
        marks = Folder(folder, advice="run the command again")
        decisions.amend(marks, [*answers, *rulings.with_open_rows(list(cases.values()))])
        marks.write({})
        remarks.append(
            f"Files in doubt: {listing(cases, 5)}. Settle them in marking.html and grade again, "
            f"or write 'count' or 'ignore' as their ruling in {decisions.path}."
        )
    return pieces, remarks


def _fill(
    piece: Piece, name: str, rows: Sequence[Cells], students: Sequence[Student], rulings: Rulings
) -> list[Claim]:
    """Give a piece its results. Returns the claims that are in doubt."""
    row_of = {}
    for row in rows:
        file, typed = row["file"], row["student"]
        ruled = rulings.on_file(file, typed, (row["set"], marks_by_question(row)))
        row_of[Claim(file, typed, ruled)] = row
    identify(list(row_of), students)
    claims = follow_rulings(list(row_of), students)
    files = defaultdict(list)
    for claim in claims:
        if claim.student:
            files[claim.student].append((claim, row_of[claim]))
        else:
            piece.has_strays = True
    questions = max(max(marks_by_question(row), default=0) for row in rows if row["set"] == name)
    for student, theirs in files.items():
        piece.results[student.id] = _result(theirs, name, questions)
    on_students = rulings.on_students(students)
    for student in on_students:
        if is_excused(on_students, student):
            piece.results[student.id] = Result(State.EXCUSED)
    return [claim for claim in claims if claim.doubt]


def _result(files: list[tuple[Claim, Cells]], name: str, questions: int) -> Result:
    """One student's. Any doubt that comes to light is put on its file's claim."""
    own = [(claim, row) for claim, row in files if row["set"] == name]
    for claim, row in files:
        if row["set"] != name:
            matters = not own or UNREAD & _flags(row)
            fault = row["set"] or row["status"]
            claim.doubt = f"It was not marked as {name}: {fault}." if matters else ""
    own = [(claim, row) for claim, row in own if claim.counted] or own
    own = [(claim, row) for claim, row in own if Status.NO_ANSWERS not in _flags(row)] or own
    for claim, row in own:
        marks = marks_by_question(row)
        has_gaps = len(marks) < questions and Status.MARKED_WHOLE not in _flags(row)
        if any((marks, row["score"]) != (marks_by_question(o), o["score"]) for _, o in own):
            claim.doubt = "They have files with different marks. Grading with --roster joins them."
        elif has_gaps or not row["score"]:
            return Result(State.WAITING)
        elif SUSPECT & _flags(row) and not claim.counted:
            claim.doubt = claim.doubt or f"Its marks may be wrong: {row['status']}."
    if any(claim.doubt for claim, _ in files):
        return Result(State.UNSETTLED)
    return Result(State.MARKED, share_in(own[0][1], "score"))


def _flags(row: Cells) -> set[str]:
    return set(row["status"].split("; "))
