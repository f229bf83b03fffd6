"""One student's several files as one piece of work. Each part has its newest answer."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from coursekit.exercises.marking import Marked, Verdict
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.grading.roster.matching import Claim
from coursekit.teaching.grading.status import Status
from coursekit.teaching.platforms.rosters.people import id_key

OPEN = {
    *(Status.AWAITS_MARKING, Status.CHANGED, Status.MARKED_TWICE),
    *(Status.NEEDS_RERUN, Status.STOPPED),
}


class Work(NamedTuple):
    claim: Claim
    grade: Grade


def newest_first(works: Sequence[Work]) -> list[Work] | None:
    """Never by marks, or one upload could try every option. None if it matters and isn't known."""
    times = [work.grade.checked_at for work in works]
    uploads = [work.claim.sender.upload if work.claim.sender else 0 for work in works]
    ages = times if all(times) else [0.0] * len(works)
    ranks = [
        (work.claim.counted, age, upload)
        for work, age, upload in zip(works, ages, uploads, strict=True)
    ]
    ranked = sorted(zip(ranks, works, strict=True), key=lambda each: each[0], reverse=True)
    for (rank, one), (other_rank, other) in combinations(ranked, 2):
        if rank == other_rank and disagree(one.grade, other.grade):
            return None
    return [work for _, work in ranked]


def disagree(one: Grade, other: Grade) -> bool:
    """Whether both have work on some part, and it is not known to be the same."""
    for ours, theirs in zip(one.marked, other.marked, strict=True):
        both = _has_work(ours, one) and _has_work(theirs, other)
        if both and ours.number in one.unrun ^ other.unrun:
            return True
        for a, b in zip(ours.verdicts, theirs.verdicts, strict=True):
            is_shared = _is_given(a, ours) and _is_given(b, theirs)
            if is_shared and (a.saved, a.status) != (b.saved, b.status):
                return True
    return False


def joined(works: Sequence[Work]) -> tuple[Grade, list[Work]]:
    """The grade for files that are in order, newest first, and those that it draws on."""
    grades = [work.grade for work in works]
    marked, used, unknown, unrun = [], set(), set(), set()
    for versions in zip(*(grade.marked for grade in grades), strict=True):
        having = [n for n, version in enumerate(versions) if _has_work(version, grades[n])]
        having += [n for n, version in enumerate(versions) if any(map(_is_read, version.verdicts))]
        lead, number = next(iter(having), 0), versions[0].number
        # Under another ID the question had other numbers, so its parts don't mix with these.
        alike = [n for n in having if id_key(grades[n].student) == id_key(grades[lead].student)]
        sources = []
        for own in zip(*(version.verdicts for version in versions), strict=True):
            # A mark for a blank counts only if no file has an answer.
            given = [n for n in alike if _is_given(own[n], versions[n])]
            sources.append([*given, *(n for n in alike if _is_read(own[n])), lead][0])
        verdicts = tuple(versions[n].verdicts[part] for part, n in enumerate(sources))
        marked.append(replace(versions[lead], verdicts=verdicts))
        used |= {lead, *sources} if having else set()
        unknown |= {number} & grades[lead].unknown
        unrun |= {number for n in (lead, *sources) if number in grades[n].unrun}
    counted = [works[n] for n in sorted(used) or [0]]
    if len(counted) == 1:
        return counted[0].grade, counted
    grades = [work.grade for work in counted]
    grade = replace(
        grades[0],
        file=" and ".join(each.file for each in grades),
        marked=marked,
        unknown=unknown,
        unrun=unrun,
        flags={status: why for each in grades[::-1] for status, why in each.flags.items()},
        errors=[error for each in grades for error in each.errors],
    )
    if not grade.unsettled:  # Whatever was open in an older file has been replaced.
        grade.flags = {status: why for status, why in grade.flags.items() if status not in OPEN}
    return grade, counted


def answered_elsewhere(grade: Grade, whole: Grade) -> set[tuple[int, str]]:
    """The parts of one file for which the student's joined work has another file's answer."""
    return {
        (own.number, verdict.part)
        for own, best in zip(grade.marked, whole.marked, strict=True)
        for verdict, other in zip(own.verdicts, best.verdicts, strict=True)
        if _is_given(other, best) and other is not verdict
    }


def _is_read(verdict: Verdict) -> bool:
    """Whether a person has marked it, or has yet to."""
    return verdict.awarded is not None or verdict.waiting


def _is_given(verdict: Verdict, question: Marked) -> bool:
    """An answer, or work that no check recorded but that a person marks."""
    return verdict.status != "blank" or bool(question.aside and _is_read(verdict))


def _has_work(question: Marked, grade: Grade) -> bool:
    is_answered = any(_is_given(verdict, question) for verdict in question.verdicts)
    return is_answered or question.number in grade.unrun
