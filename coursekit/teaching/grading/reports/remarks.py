"""What `grade` tells the lecturer, in the terminal and at the top of the report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from coursekit.errors import as_typed, listing
from coursekit.teaching.grading.by_hand.rulings import Case
from coursekit.teaching.grading.grades import Grade, named
from coursekit.teaching.grading.roster.class_marks import ClassMarks
from coursekit.teaching.grading.roster.lateness import sent_at
from coursekit.teaching.grading.roster.outcome import Topic
from coursekit.teaching.grading.status import Status
from coursekit.teaching.grading.stored.decisions_csv import NOT_HERE, Row
from coursekit.teaching.grading.stored.marks_folder import (
    STUDENTS,
    UPLOADED_FEEDBACK,
    UPLOADED_MARKS,
)

KEY_CHANGES = (Status.OTHER_NUMBERS, Status.NOT_ASKED)


def on_files(grades: Sequence[Grade], rows: Sequence[Row]) -> Iterator[str]:
    for status, count in Counter(grade.status for grade in grades).most_common():
        yield f"{count:>5}  {status}"
    unknown = Counter(grade.flags.get(Status.UNKNOWN_SET) for grade in grades if not grade.marked)
    marked = sum(bool(grade.marked) for grade in grades)
    for reason, count in unknown.items():
        if reason and count > marked:  # The fault is then in the command, and not in the files.
            yield f"Not marked, in {count} of the files: {reason}"
    files, numbers = defaultdict(set), defaultdict(set)
    for grade in grades:
        for question, verdict in grade.parts():
            if verdict.waiting and grade.held_as((question.number, verdict.part)) in KEY_CHANGES:
                files[verdict.doubt].add(grade.file)
                numbers[verdict.doubt].add(question.number)
    for reason, own in files.items():
        hand_ins = "1 hand-in" if len(own) == 1 else f"{len(own)} hand-ins"
        yield f"Held in {hand_ins}: {named(numbers[reason])}. {reason}"
    if files:
        yield (
            "If they had an earlier version of the set or its data, put that back and grade again. "
            "If you only corrected an answer in a key, give its question answer_corrected=True."
        )
    lost = [row for row in rows if row.decision and row.cells.get("state") == NOT_HERE]
    if lost:
        students = listing(sorted({row.text("student") or "no ID" for row in lost}), 5)
        yield f"Decisions kept for work that is not in this download: {len(lost)} ({students})."


def on_students(marks: ClassMarks) -> Iterator[str]:
    for topic, outcomes in marks.topics.items():
        yield f"{len(outcomes):>5}  {topic}: {listing((str(o.student) for o in outcomes), 5)}"
    if marks.unclaimed:
        files = listing((claim.file for claim in marks.unclaimed), 5)
        yield f"{len(marks.unclaimed):>5}  from nobody known: {files}"


def on_uploading(marks: ClassMarks, out: Path) -> Iterator[str]:
    roster, platform, column = marks.roster, marks.roster.platform, marks.column
    final = [outcome for outcome in marks.outcomes if outcome.grade]
    with_feedback = sum(Topic.NO_FEEDBACK not in outcome.notes for outcome in final)
    yield (
        f"{out / UPLOADED_MARKS} has marks for {len(marks.marks)} of {len(roster.students)} "
        f"students, in {column.heading!r}, out of {column.out_of:g}. {out / UPLOADED_FEEDBACK} "
        f"has feedback for {with_feedback}."
    )
    if platform and final:
        yield from platform.directions(str(out / UPLOADED_MARKS), str(out / UPLOADED_FEEDBACK))
    if platform and marks.is_anonymous:
        yield (
            f"{platform.name} imports no marks while it hides the names. Type them in from "
            f"{out / STUDENTS}, or download both files again once it shows the names."
        )
    if any(Topic.KEPT in outcome.notes for outcome in final):
        yield (
            "A mark that was given or changed on the platform is kept. To replace them all, with "
            "any penalties that they include, add --replace-marks."
        )
    if marks.lacks_ids:
        yield (
            "Most of the typed IDs are not on the roster, so a borrowed one shows only if two "
            "people typed it."
        )
    has_times = any(sent_at(each.student, each.senders) for each in marks.outcomes)
    if marks.policy.percent and not (has_times and marks.policy.due):
        lacking = "There is no --due" if has_times else "The download has no times"
        yield (
            f"{lacking}, so work is late only if the platform calls it so, or if you give its "
            "days late on the marking page."
        )
    ignored = len(marks.claims) - len(marks.kept)
    if ignored:
        yield f"Files that you have said to ignore: {ignored}."


def next_steps(grades: Sequence[Grade], cases: Sequence[Case], out: Path) -> Iterator[str]:
    answers = 0
    for grade in grades:
        waiting = {(q.number, verdict.part) for q, verdict in grade.parts() if verdict.waiting}
        answers += len(waiting - grade.elsewhere)
    counts = {
        "Answers for you to mark": answers,
        "Doubts to settle": sum(bool(c.doubt) for c in cases),
    }
    left = [f"{what}: {count}." for what, count in counts.items() if count]
    if any(Status.NEEDS_RERUN in grade.flags for grade in grades):
        yield "For the work that was not run and saved, add --rerun, or mark it by hand."
    if left:
        yield (
            f"{' '.join(left)} Open {out / 'marking.html'}, save its file in {out}, and run: "
            f"{command_for(out)}"
        )
    else:
        yield f"Nothing is left for you to decide. Read {out / 'report.html'}."


def command_for(out: Path) -> str:
    """The one that grades a marks folder again."""
    return f"coursekit grade {as_typed(out)}"
