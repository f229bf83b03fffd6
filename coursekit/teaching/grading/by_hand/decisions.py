"""A person's marks and comments, put to the answers that they were given for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.exercises.marking import Marked, Verdict
from coursekit.exercises.saved.draw import normal_id
from coursekit.folders import Files, Folder
from coursekit.page import as_cell
from coursekit.teaching.grading.by_hand.identity import (
    Match,
    Owner,
    answer_print,
    heirs,
    owners_of,
    who,
)
from coursekit.teaching.grading.grades import Grade, Reading, named
from coursekit.teaching.grading.status import Status
from coursekit.teaching.grading.stored.decisions_csv import (
    DecisionsFile,
    Edit,
    Row,
    read_edits,
    taken_in,
)

NOT_HERE, OUTDATED = "not in this download", "for an earlier answer"
REASONS = {
    Status.AWAITS_MARKING: "A person has yet to mark {}.",
    Status.CHANGED: "The hand-in has changed since a person marked {}, so that needs a new look.",
    Status.MARKED_TWICE: "Two different decisions were saved for {}, and one must be chosen.",
}

Inherited = dict[tuple[int, str], list[tuple[Row, Match]]]  # by question and part


def apply_decisions(grades: Sequence[Grade], folder: Folder) -> tuple[Files, list[str]]:
    """Give the grades their decisions, which the folder's next write saves.

    Returns a file that tells which marks the results have taken in, and remarks.
    """
    file, edits = DecisionsFile(folder.path), read_edits(folder.path)
    everyone = HandIns([grade for grade in grades if grade.marked])
    for row in (*file.rows, *(edit.row for edit in edits)):
        everyone.refile(row)
    rows = _merged(file.rows, edits)

    inherited: dict[Owner, Inherited] = defaultdict(lambda: defaultdict(list))
    saves: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        row.cells["state"] = NOT_HERE
        if row.code:
            saves[_owner(row).who] |= row.saves
            for heir, match in everyone.heirs(row).items():
                inherited[heir][row.question, row.part].append((row, match))
    added: dict[str, Row] = {}
    for grade, owner in everyone.owned:
        grade.saves = saves[owner.who]
        added |= {row.code: row for row in _decide(grade, owner, inherited[owner])}
    # An empty row is kept only while there is an answer for it to be filled in for.
    rows = [
        row
        for row in rows
        if row.decision or row.saves or row.cells["state"] not in (NOT_HERE, OUTDATED)
    ]
    file.amend(folder, [*rows, *added.values()])
    return taken_in(rows), list(_remarks(grades, rows, folder.path))


class HandIns:
    """The hand-ins of one download, by their IDs."""

    def __init__(self, grades: Sequence[Grade]) -> None:
        self.owned = list(zip(grades, owners_of(grades), strict=True))
        self.sets = sorted({grade.questions.name for grade in grades if grade.questions})
        self.anonymous = {who(name, "") for name in self.sets}
        self.by_id: dict[str, dict[Owner, Grade]] = defaultdict(dict)
        for grade, owner in self.owned:
            self.by_id[owner.who][owner] = grade
        self._heirs: dict[Owner, dict[Owner, Match]] = {}

    def heirs(self, row: Row) -> dict[Owner, Match]:
        if (old := _owner(row)) not in self._heirs:
            self._heirs[old] = heirs(old, list(self.by_id[old.who]), old.who in self.anonymous)
        return self._heirs[old]

    def refile(self, row: Row) -> None:
        """Give a row the code that its hand-in has today, if there is no doubt which that is."""
        if not row.code:
            self._file_typed(row)
            return
        old = _owner(row)
        typed = who(row.cells.get("set", ""), row.cells.get("student", ""))
        if row.decision and typed != old.who and typed not in self.anonymous and self.by_id[typed]:
            raise CoursekitError(
                f"{row.where} names {row.cells['student']}, but has another student's code. If "
                "you copied the row, empty its code. If a sort moved only some columns, undo it."
            )
        sure = [heir for heir, match in self.heirs(row).items() if match is Match.SURE]
        if len(sure) == 1:
            row.part = _part_meant(row, self.by_id[old.who][sure[0]])
            row.code = sure[0].code(_answer(row))

    def _file_typed(self, row: Row) -> None:
        """A row that was added in a spreadsheet is for the work as it stands now."""
        name = row.cells.get("set") or (self.sets[0] if len(self.sets) == 1 else "")
        if not row.decision or not self.sets:
            return
        if name not in self.sets:
            raise CoursekitError(f"{row.where}: its set should be one of {listing(self.sets)}.")
        student, file = row.cells.get("student", ""), row.cells.get("file")
        files = self.by_id[who(name, student)]
        found = [each for each in files.items() if file in (None, as_cell(each[1].file))]
        if len(found) != 1:
            names = listing(grade.file for grade in files.values())
            advice = f"Put one of these in its file column: {names}." if files else "Check the ID."
            raise CoursekitError(
                f"{row.where}: {len(found)} hand-ins of {name} fit the ID {student!r}. {advice}"
            )
        ((owner, grade),) = found
        if not 1 <= row.question <= len(grade.marked):
            raise CoursekitError(f"{row.where}: {name} has no question {row.question}.")
        question = grade.marked[row.question - 1]
        parts = {verdict.part: verdict for verdict in question.verdicts}
        row.part = _part_meant(row, grade)
        if row.part not in parts:
            raise CoursekitError(
                f"{row.where}: question {row.question} has no part {row.part!r}. "
                f"{suggestion(row.part, parts)}"
            )
        row.code = owner.code(answer_print(grade, question, parts[row.part]))


def _part_meant(row: Row, grade: Grade) -> str:
    """A spreadsheet may have given it a capital. A question of one part needs none named."""
    parts = [v.part for q in grade.marked if q.number == row.question for v in q.verdicts]
    meant = [part for part in parts if normal_id(row.part).strip(".") in ("", normal_id(part))]
    return meant[0] if len(meant) == 1 else row.part


def _owner(row: Row) -> Owner:
    return Owner(*row.code.split("-")[:-1])


def _answer(row: Row) -> str:
    return row.code.rpartition("-")[2]


def _merged(rows: Sequence[Row], edits: Sequence[Edit]) -> list[Row]:
    """An edit replaces only what its marker saw. Anything else stays, for a person to choose."""
    merged = {name for row in rows for name in row.saves}
    filed = defaultdict(list)
    for row in rows:
        filed[row.code, row.question, row.part].append(row)
    for name, new, replaces in edits:
        if name not in merged:
            merged |= new.saves
            same = filed[new.code, new.question, new.part]
            for row in same:
                if row.decision.gist in [each.gist for each in replaces]:
                    row.decision = new.decision
            same.append(new)
    return [row for same in filed.values() for row in _distinct(same)]


def _distinct(rows: Sequence[Row]) -> list[Row]:
    """One answer's rows, less any that is empty or says what another does."""
    kept: list[Row] = []
    for row in rows:
        if row.decision and row.decision.gist not in [each.decision.gist for each in kept]:
            kept.append(row)
    kept = kept or [rows[0]]
    saves = {name for row in rows for name in row.saves}
    for row in kept:
        row.saves, row.cells = saves, rows[0].cells | row.cells
    return kept


def _decide(grade: Grade, owner: Owner, inherited: Inherited) -> list[Row]:
    """Apply one hand-in's decisions. Returns an empty row for each answer that needs one."""
    added = []
    open_questions: dict[Status, list[int]] = defaultdict(list)
    for place, question in enumerate(grade.marked):
        verdicts = list(question.verdicts)
        for position, verdict in enumerate(question.verdicts):
            rows = inherited.get((question.number, verdict.part), [])
            if verdict.status == "blank" and not question.aside:  # as in the other half of a set
                rows = [(row, match) for row, match in rows if match is not Match.BESIDE]
            if not (rows or verdict.waiting):
                continue
            code = owner.code(answer_print(grade, question, verdict))
            verdicts[position], reading, used = _read(verdict, code, rows)
            grade.readings[question.number, verdict.part] = reading
            if reading.status:
                open_questions[reading.status].append(question.number)
            own = [row for row, _ in rows if row.code == code]
            if reading.status and not own:
                own = [Row(question.number, verdict.part, code)]
                added += own
            for row, _ in rows:
                if row.cells["state"] == NOT_HERE:
                    row.cells["state"] = OUTDATED
            for row in (*own, *used):
                row.cells["state"] = reading.status or ("marked" if row.decision else "")
            for row in own:
                row.cells |= _described(grade, question, verdict)
        if verdicts != list(question.verdicts):
            grade.marked[place] = replace(question, verdicts=tuple(verdicts))
    grade.settle()
    for status, numbers in open_questions.items():
        grade.flags[status] = REASONS[status].format(named(sorted(set(numbers))))
    return added


def _read(
    verdict: Verdict, code: str, rows: Sequence[tuple[Row, Match]]
) -> tuple[Verdict, Reading, list[Row]]:
    """One part's verdict in the light of its rows, and those of them that count."""
    trusted = set(Match) - {Match.DOUBTFUL} if verdict.status == "recorded" else {Match.SURE}
    decided = [(row, match) for row, match in rows if row.decision or row.saves]
    used = [row for row, _ in decided if row.code == code] or [
        row for row, match in decided if match in trusted and code.endswith(_answer(row))
    ]
    decisions = list(dict.fromkeys(row.decision for row in used if row.decision))
    if not used and (earlier := [row.decision for row, _ in rows if row.decision]):
        return replace(verdict, waiting=True), Reading(Status.CHANGED, verdict, earlier), used
    for row in used:
        if (mark := row.decision.mark) is not None and mark > verdict.out_of:
            raise CoursekitError(
                f"{row.where}: the mark for {row.part} in question {row.question} is {mark}, "
                f"but that is out of {verdict.out_of}."
            )
        before = row.cells.get("out_of", "")
        if mark is not None and before and re.sub(r"[.,]0*$", "", before) != str(verdict.out_of):
            raise CoursekitError(
                f"{row.where}: {row.part} in question {row.question} was marked out of {before}, "
                f"and the key now has {verdict.out_of}. Put the key back, or look again at every "
                f"mark for that part, and make its out_of {verdict.out_of}."
            )
    if len(decisions) > 1:
        return (
            replace(verdict, waiting=True),
            Reading(Status.MARKED_TWICE, verdict, decisions),
            used,
        )
    mark, comment = decisions[0] if decisions else (None, "")
    waiting = verdict.waiting and mark is None
    reading = Reading(Status.AWAITS_MARKING if waiting else None, verdict, decisions)
    return replace(verdict, waiting=waiting, awarded=mark, comment=comment), reading, used


def _described(grade: Grade, question: Marked, verdict: Verdict) -> dict[str, str]:
    """The columns that let a person mark in a spreadsheet."""
    match verdict.saved:
        case {"text": str(text)}:
            answer = text
        case {"png": _}:
            answer = "(a plot: see marking.html)"
        case _:
            answer = verdict.answer or question.aside[:20_000]
    name = grade.questions.name if grade.questions else ""
    cells = {"set": name, "student": grade.student, "file": grade.file, "answer": answer[:20_000]}
    return {column: as_cell(text) for column, text in cells.items()} | {
        "out_of": str(verdict.out_of)
    }


def _remarks(grades: Sequence[Grade], rows: Sequence[Row], folder: Path) -> Iterator[str]:
    if lost := [row for row in rows if row.decision and row.cells["state"] == NOT_HERE]:
        students = listing(sorted({row.cells.get("student", "no ID") for row in lost}), 5)
        yield f"Decisions kept for work that is not in this download: {len(lost)} ({students})."
    if waiting := sum(bool(each.status) for grade in grades for each in grade.readings.values()):
        yield f"Answers for you to mark: {waiting}. Open {folder / 'marking.html'}."
