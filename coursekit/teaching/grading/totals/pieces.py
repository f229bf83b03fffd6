"""One piece of work in a term, and each student's result on it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from coursekit.teaching.grading.status import State
from coursekit.teaching.grading.stored.tables import Cells
from coursekit.teaching.platforms.rosters.cells import number
from coursekit.teaching.platforms.rosters.people import Student


class Result(NamedTuple):
    state: State
    share: float = 0  # Of the marks on offer.
    penalty: float = 0  # The share that lateness has already cost.


@dataclass
class Piece:
    """One set in one marks folder, or one exam."""

    folder: Path
    name: str
    results: dict[str, Result] = field(default_factory=dict)  # By the student's `id`.
    has_strays: bool = False  # Some work is from nobody known.

    def result_of(self, student: Student) -> Result:
        result = self.results.get(student.id, Result(State.MISSING))
        # Their work may be among the strays, so a 0 could be wrong.
        is_in_doubt = self.has_strays and result.state is State.MISSING
        return Result(State.UNSETTLED) if is_in_doubt else result


def result_in(row: Cells) -> Result:
    """From a row of students.csv."""
    return Result(State(row["state"]), share_in(row, "mark"), share_in(row, "penalty"))


def share_in(row: Cells, column: str) -> float:
    return (number(row.get(column, "")) or 0) / (number(row["out_of"]) or 1)
