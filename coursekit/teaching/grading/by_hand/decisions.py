"""A person's marks and comments, put to the answers that they were given for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from coursekit.errors import CoursekitError
from coursekit.exercises.marking import Marked, Verdict
from coursekit.page import as_cell
from coursekit.teaching.grading.by_hand.filing import HandIns
from coursekit.teaching.grading.by_hand.same_work import Match, answer_digests
from coursekit.teaching.grading.grades import Grade, Place, Review, is_blank, named
from coursekit.teaching.grading.status import Status
from coursekit.teaching.grading.stored.codes import Identity, split_code
from coursekit.teaching.grading.stored.decisions_csv import NOT_HERE, OUTDATED, Decision, Row
from coursekit.teaching.grading.stored.page_saves import Edit, merged

REASONS = {
    Status.AWAITS_MARKING: "A person has yet to mark {}.",
    Status.CHANGED: "The hand-in has changed since a person marked {}, so that needs a new look.",
    Status.MARKED_TWICE: "Two different decisions were saved for {}, and one must be chosen.",
}
LONGEST_CELL = 20_000

Candidates = dict[Row, Match]  # The rows that may be about one answer.


def apply_decisions(grades: Sequence[Grade], filed: list[Row], edits: list[Edit]) -> list[Row]:
    """Give the grades their decisions. Returns the rows to keep, with one for each open answer."""
    hand_ins = HandIns([grade for grade in grades if grade.marked])
    for row in [*filed, *(edit.row for edit in edits)]:
        hand_ins.refile(row)
    rows = merged(filed, edits)

    candidates: dict[Identity, dict[Place, Candidates]] = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        row.cells["state"] = NOT_HERE
        if row.code:
            for identity, match in hand_ins.matching(row).items():
                candidates[identity][row.question, row.part][row] = match
    added: dict[str, Row] = {}
    for grade, identity in hand_ins.identified:
        for row in _decide(grade, candidates[identity]):
            added[row.code] = row
    # An empty row is kept only while there is an answer for it to be filled in for.
    kept = [row for row in rows if row.has_spoken or row.cells["state"] not in (NOT_HERE, OUTDATED)]
    return [*kept, *added.values()]


def _decide(grade: Grade, candidates: dict[Place, Candidates]) -> list[Row]:
    """Apply one hand-in's decisions. Returns an empty row for each answer that needs one."""
    is_set_aside = grade.ruling.ruling == "ignore" or grade.ruling.mark is not None
    added = []
    for question, verdict in list(grade.parts()):
        place = question.number, verdict.part
        rows = candidates.get(place, {})
        if rows and not grade.has_work(question, verdict):  # as in the other half of a set
            rows = {row: match for row, match in rows.items() if match is not Match.BESIDE}
        if not (rows or verdict.waiting):
            continue
        code = f"{grade.identity}-{answer_digests(grade, question, verdict)[0]}"
        counted = _counted(verdict, code, rows)
        review = _review(verdict, counted, rows, grade.held_as(place))
        grade.reviews[place] = review
        grade.revise(question, _as_decided(review))

        own = [row for row in rows if row.code == code]
        if review.status and not own and not is_set_aside:
            own = [Row(question.number, verdict.part, code)]
            added += own
        for row in rows:
            if row.cells["state"] == NOT_HERE:
                row.cells["state"] = OUTDATED
        for row in [*own, *counted]:
            row.cells["state"] = review.status or ("marked" if row.decision else "")
        for row in own:
            row.cells |= _described(grade, question, verdict)
    _flag_open_parts(grade)
    return added


def _counted(verdict: Verdict, code: str, rows: Candidates) -> list[Row]:
    """The rows for this very answer, or else for the same one in what is surely the same work."""
    decided = [row for row in rows if row.has_spoken]
    own = [row for row in decided if row.code == code]
    trusted = set(Match) - {Match.DOUBTFUL} if verdict.status == "recorded" else {Match.SURE}
    same = [row for row in decided if split_code(row.code)[1] == split_code(code)[1]]
    return own or [row for row in same if rows[row] in trusted]


def _review(verdict: Verdict, counted: list[Row], rows: Candidates, held: Status | None) -> Review:
    earlier = [row.decision for row in rows if row.decision]
    if earlier and not counted:
        return Review(Status.CHANGED, verdict, earlier)
    for row in counted:
        _require_same_scale(row, verdict.out_of)
    decisions = list(dict.fromkeys(row.decision for row in counted if row.decision))
    if len(decisions) > 1:
        return Review(Status.MARKED_TWICE, verdict, decisions)
    has_mark = any(decision.mark is not None for decision in decisions)
    if verdict.waiting and not has_mark:
        return Review(held or Status.AWAITS_MARKING, verdict, decisions)
    return Review(None, verdict, decisions)


def _as_decided(review: Review) -> Verdict:
    if review.status in (Status.CHANGED, Status.MARKED_TWICE):
        return replace(review.automatic, waiting=True)
    decision = review.decisions[0] if review.decisions else Decision()
    is_open = review.status is not None
    return replace(
        review.automatic, waiting=is_open, awarded=decision.mark, comment=decision.comment
    )


def _require_same_scale(row: Row, out_of: int) -> None:
    mark, part = row.decision.mark, f"{row.part} in question {row.question}"
    if mark is None:
        return
    if mark > out_of:
        raise CoursekitError(
            f"{row.where}: the mark for {part} is {mark}, but that is out of {out_of}."
        )
    before = row.cells.get("out_of", "")
    if before and re.sub(r"[.,]0*$", "", before) != str(out_of):
        raise CoursekitError(
            f"{row.where}: {part} was marked out of {before}, and the key now has {out_of}. Put "
            f"the key back, or look again at every mark for that part, and make its out_of "
            f"{out_of}."
        )


def _flag_open_parts(grade: Grade) -> None:
    for status, reason in REASONS.items():
        places = {place for place, review in grade.reviews.items() if review.status is status}
        if places:
            grade.flags[status] = reason.format(named(number for number, _ in places))
            grade.held.setdefault(status, set()).update(places)
    grade.drop_settled_flags()


def _described(grade: Grade, question: Marked, verdict: Verdict) -> dict[str, str]:
    """The columns that let a person mark in a spreadsheet."""
    match verdict.saved:
        case {"text": str(text)}:
            answer = text
        case {"png": _}:
            answer = "(a plot: see marking.html)"
        case _ if is_blank(verdict) or not verdict.answer:
            answer = question.unrecorded or grade.evidence.get(question.number, "")
        case _:
            answer = verdict.answer
    cells = {
        "set": grade.set_name,
        "student": grade.student,
        "file": grade.file,
        "out_of": str(verdict.out_of),
        "held_because": verdict.doubt,
        "answer": answer[:LONGEST_CELL],
    }
    return {column: as_cell(text) for column, text in cells.items()}
