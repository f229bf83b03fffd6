"""The files that the marking page saves, and how their edits are taken into decisions.csv."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from coursekit.errors import CoursekitError
from coursekit.page import as_cell
from coursekit.teaching.grading.stored.decisions_csv import Decision, Row, read_row, read_ruling

SAVES = "marking*.json"


class Edit(NamedTuple):
    """A decision from the marking page, and those that its marker saw and meant to replace."""

    name: str  # These sort by time.
    row: Row
    replaces: list[Decision]


def read_edits(folder: Path) -> list[Edit]:
    """All that the marking page has saved here, oldest first."""
    edits = []
    for path in sorted(folder.glob(SAVES)):
        try:
            edits += [_edit(each, str(path)) for each in json.loads(path.read_bytes())["edits"]]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise CoursekitError(
                f"{path} is damaged, or was not saved by the marking page. Move it away, and save "
                "from the page again."
            ) from error
    return sorted(edits, key=lambda edit: edit.name)


def merged(rows: Sequence[Row], edits: Sequence[Edit]) -> list[Row]:
    """An edit replaces only what its marker saw. Anything else stays, for a person to choose."""
    taken_in = saves_of(rows)
    by_subject = defaultdict(list)
    for row in rows:
        by_subject[row.subject].append(row)
    for edit in edits:
        if edit.name in taken_in:
            continue
        taken_in |= edit.row.saves
        replaced = [decision.gist for decision in edit.replaces]
        for row in by_subject[edit.row.subject]:
            if row.decision.gist in replaced:
                row.decision = edit.row.decision
        by_subject[edit.row.subject].append(edit.row)
    return [row for same in by_subject.values() for row in _distinct(same)]


def saves_of(rows: Sequence[Row]) -> set[str]:
    return {name for row in rows for name in row.saves}


def _edit(saved: Mapping[str, Any], where: str) -> Edit:
    cells = {name: as_cell(saved[name]) for name in ("set", "student", "file")}
    cells |= {name: str(saved[name]) for name in ("question", "part", "code", "out_of")}
    cells |= {name: saved.get(name, "") for name in Decision._fields if name != "student"}
    row = read_row(cells, where)
    earlier = [each["name"] for each in saved["replaces"] if each["name"]]
    row.saves = {saved["name"], *earlier}
    return Edit(saved["name"], row, [read_ruling(each, where) for each in saved["replaces"]])


def _distinct(rows: Sequence[Row]) -> list[Row]:
    """One subject's rows, less any that is empty or says what another does."""
    by_gist: dict[Decision, Row] = {}
    for row in rows:
        if row.decision:
            by_gist.setdefault(row.decision.gist, row)
    kept = list(by_gist.values()) or [rows[0]]
    saves = saves_of(rows)
    for row in kept:
        row.saves, row.cells = saves, rows[0].cells | row.cells
    return kept
