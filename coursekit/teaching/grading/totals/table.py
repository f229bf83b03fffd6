"""totals.csv, and what `total` says about it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from coursekit.errors import listing
from coursekit.folders import Folder, require_private
from coursekit.page import as_cell
from coursekit.teaching.grading.status import State
from coursekit.teaching.grading.totals.pieces import Piece
from coursekit.teaching.grading.totals.term import Term
from coursekit.teaching.grading.totals.weighting import Rules, Total, totals
from coursekit.teaching.platforms.rosters.people import Student
from coursekit.teaching.writers import csv_bytes

RECORD = ".coursekit-totals"
NO_PERCENTAGE = {State.EXCUSED: "EX", State.WAITING: "", State.UNSETTLED: ""}


def write_totals(rules: Rules, roster: Sequence[Student], out: Path) -> list[str]:
    """Write the file, and return what to tell the lecturer."""
    require_private(out, "the marks")
    folder = Folder(out.parent, RECORD)
    folder.require_room([out.name])
    term = Term(list(rules.weights), roster)
    rows = totals(term, rules)
    headings = ["student", "name", *(as_cell(each.name) for each in term.pieces), "total", "notes"]
    table = csv_bytes([headings, *(_cells(row, term.pieces) for row in rows)])
    folder.write({out.name: {out.name: table}}, kept=folder.written)

    said = []
    all_weights = sum(rules.weights[piece.folder] for piece in term.pieces)
    for piece in term.pieces:
        states = Counter(piece.result_of(student).state for student in term.students)
        counts = ", ".join(f"{count} {state}" for state, count in states.most_common())
        said.append(f"{rules.weights[piece.folder] / all_weights:>6.1%}  {piece.name}: {counts}")
    said += term.remarks
    unfinished = [str(row.student) for row in rows if row.percent is None]
    if unfinished:
        said.append(f"No total yet for {listing(unfinished, 5)}. The notes say why.")
    return [*said, f"{out} has totals for {len(rows) - len(unfinished)} of {len(rows)} students."]


def _cells(row: Total, pieces: Sequence[Piece]) -> list[str]:
    cells, notes = [as_cell(row.student.id), as_cell(row.student.name)], []
    for piece, result in zip(pieces, row.results, strict=True):
        cells.append(NO_PERCENTAGE.get(result.state, _figure(100 * result.share)))
        if result.state is not State.MARKED:
            notes.append(f"{result.state}: {piece.name}")
        elif result.penalty:
            notes.append(f"late, less {_figure(100 * result.penalty)}: {piece.name}")
    notes += [f"dropped: {pieces[place].name}" for place in row.dropped]
    total = "" if row.percent is None else _figure(row.percent)
    return [*cells, total, as_cell("; ".join(notes))]


def _figure(percent: float) -> str:
    return f"{round(percent, 2):g}"
