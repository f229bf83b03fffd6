"""One student's several files as one piece of work. Each part has its newest answer."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from coursekit.exercises.marking import Marked, Verdict
from coursekit.teaching.grading.grades import Grade, Place, is_blank
from coursekit.teaching.grading.roster.matching import Claim
from coursekit.teaching.platforms.rosters.people import id_key


class Work(NamedTuple):
    claim: Claim
    grade: Grade


def newest_first(works: Sequence[Work]) -> list[Work] | None:
    """Never by marks, or one upload could try every option. None if it matters and isn't known."""
    all_have_times = all(work.grade.checked_at for work in works)

    def rank(work: Work) -> tuple[bool, float, int]:
        time = work.grade.checked_at if all_have_times else 0
        upload = work.claim.sender.upload if work.claim.sender else 0
        return work.claim.counted, time, upload

    for one, other in combinations(works, 2):
        if rank(one) == rank(other) and disagree(one.grade, other.grade):
            return None
    return sorted(works, key=rank, reverse=True)


def disagree(one: Grade, other: Grade) -> bool:
    """Whether both have work on some part, and it is not known to be the same."""
    if not (one.marked and other.marked):
        return True  # One has a mark for the whole.
    for ours, theirs in zip(one.parts(), other.parts(), strict=True):
        is_shared = one.has_work(*ours) and other.has_work(*theirs)
        if is_shared and _content(one, *ours) != _content(other, *theirs):
            return True
    return False


def joined(works: Sequence[Work]) -> tuple[Grade, list[Work]]:
    """The grade for files that are in order, newest first, and those that it draws on."""
    if len(works) == 1:
        return works[0].grade, list(works)
    grades = [work.grade for work in works]
    marked, used = [], set[int]()
    for place in range(len(grades[0].marked)):
        question, sources = _joined_question(grades, place)
        marked.append(question)
        used |= sources
    counted = [works[n] for n in sorted(used) or [0]]
    if len(counted) == 1:
        return counted[0].grade, counted

    files = " and ".join(work.grade.file for work in counted)
    whole = replace(counted[0].grade, file=files, marked=marked, flags={}, held={}, errors=[])
    whole.reviews = {}
    for _, grade in reversed(counted):
        whole.flags |= grade.flags
        whole.errors = [*grade.errors, *whole.errors]
        for status, places in grade.held.items():
            whole.held.setdefault(status, set()).update(places)
        replaced = answered_elsewhere(grade, whole)
        whole.reviews |= {at: each for at, each in grade.reviews.items() if at not in replaced}
    whole.drop_settled_flags()
    return whole, counted


def answered_elsewhere(grade: Grade, whole: Grade) -> set[Place]:
    """The parts of one file for which the student's joined work has another file's answer."""
    places = set()
    for (question, own), (_, counted) in zip(grade.parts(), whole.parts(), strict=False):
        if counted is not own and (not is_blank(counted) or _is_for_a_person(counted)):
            places.add((question.number, own.part))
    return places


def _joined_question(grades: Sequence[Grade], place: int) -> tuple[Marked, set[int]]:
    """One question, and the positions of the files that it draws on."""
    versions = [grade.marked[place] for grade in grades]

    def best_first(files: Sequence[int], parts: slice) -> list[int]:
        """A mark for a blank counts only if no file has an answer."""
        answered, read = [], []
        for n in files:
            verdicts = versions[n].verdicts[parts]
            if any(grades[n].has_work(versions[n], verdict) for verdict in verdicts):
                answered.append(n)
            elif any(map(_is_for_a_person, verdicts)):
                read.append(n)
        return answered + read

    having = best_first(range(len(grades)), slice(None))
    if not having:
        return versions[0], set()
    lead = having[0]
    # Under another ID the question had other numbers, so its parts don't mix with these.
    alike = [n for n in having if id_key(grades[n].student) == id_key(grades[lead].student)]
    verdicts, sources = [], {lead}
    for part in range(len(versions[lead].verdicts)):
        source = next(iter(best_first(alike, slice(part, part + 1))), lead)
        verdicts.append(versions[source].verdicts[part])
        sources.add(source)
    stale = any(versions[n].stale for n in sources)
    return replace(versions[lead], verdicts=tuple(verdicts), stale=stale), sources


def _content(grade: Grade, question: Marked, verdict: Verdict) -> object:
    in_doubt = grade.evidence.get(question.number, "") + question.unrecorded
    return verdict.saved, verdict.status, in_doubt if verdict.doubt else ""


def _is_for_a_person(verdict: Verdict) -> bool:
    """Whether a person has marked it, or has yet to."""
    return verdict.awarded is not None or verdict.waiting
