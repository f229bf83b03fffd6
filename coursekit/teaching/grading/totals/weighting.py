"""A term's total for each student: a weighted mean of percentages, less the lowest."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from coursekit.errors import CoursekitError, listing
from coursekit.teaching.grading.status import State
from coursekit.teaching.grading.totals.pieces import Piece, Result
from coursekit.teaching.grading.totals.term import Term
from coursekit.teaching.platforms.rosters.people import Student


class Rules(NamedTuple):
    weights: dict[Path, float]  # For each set in the folder.
    drop: int
    kept: set[Path]


class Total(NamedTuple):
    student: Student
    results: list[Result]
    percent: float | None
    dropped: list[int]


def rules_for(folders: Sequence[Path], weights: list[str], drop: int, keep: list[str]) -> Rules:
    """From the command's options."""
    places = [folder.resolve() for folder in folders]
    for folder, place in zip(folders, places, strict=True):
        if places.count(place) > 1:
            raise CoursekitError(f"{folder} is given twice. To count it double, use --weight.")

    def folder_called(name: str) -> Path:
        fits = [folder for folder in folders if folder.resolve() == Path(name).resolve()]
        fits = fits or [folder for folder in folders if folder.name == name]
        if len(fits) != 1:
            raise CoursekitError(f"{name!r} is not one of {listing(map(str, folders))}.")
        return fits[0]

    given = dict.fromkeys(folders, 1.0)
    for each in weights:
        name, _, text = each.rpartition("=")
        try:
            weight = float(text)
        except ValueError:
            weight = math.nan
        if not name or not 0 < weight < math.inf:
            raise CoursekitError(
                f"A weight is a folder and a number above 0, such as week3=1.5, not {each!r}."
            )
        given[folder_called(name)] = weight
    return Rules(given, drop, set(map(folder_called, keep)))


def totals(term: Term, rules: Rules) -> list[Total]:
    droppable = sum(piece.folder not in rules.kept for piece in term.pieces)
    if rules.drop and rules.drop >= droppable:
        which = " that --keep does not name" * bool(rules.kept)
        raise CoursekitError(f"Dropping {rules.drop} of {droppable} marks{which} would leave none.")
    return [_total(student, term.pieces, rules) for student in term.students]


def _total(student: Student, pieces: Sequence[Piece], rules: Rules) -> Total:
    """What is dropped or excused leaves its weight to its own kind, so an exam keeps its share."""
    results = [piece.result_of(student) for piece in pieces]
    if any(result.state in (State.WAITING, State.UNSETTLED) for result in results):
        return Total(student, results, None, [])
    weights = [rules.weights[piece.folder] for piece in pieces]
    earned, offered, dropped = 0.0, 0.0, list[int]()
    for is_kept in (False, True):
        kind = [n for n, piece in enumerate(pieces) if (piece.folder in rules.kept) == is_kept]
        counted = [n for n in kind if results[n].state is not State.EXCUSED]
        if not counted:
            continue
        counted.sort(key=lambda n: (results[n].share, -weights[n]))
        cut = 0 if is_kept else min(rules.drop, len(counted) - 1)
        dropped += counted[:cut]
        shares = [results[n].share for n in counted[cut:]]
        mean = fmean(shares, [weights[n] for n in counted[cut:]])
        weight = sum(weights[n] for n in kind)
        earned += weight * mean
        offered += weight
    return Total(student, results, 100 * earned / offered if offered else None, sorted(dropped))
