"""Grade every file of a download. Nothing in one file can stop the rest."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from tqdm import tqdm

from coursekit.errors import CoursekitError
from coursekit.exercises.sets import QuestionSet
from coursekit.folders.record import digest
from coursekit.teaching.grading.grades import Grade, flag_duplicates
from coursekit.teaching.grading.intake.doubts import from_saved, hold_what_is_left
from coursekit.teaching.grading.intake.download import Upload
from coursekit.teaching.grading.intake.hand_in import HandIn, read_hand_in
from coursekit.teaching.grading.status import Status, Ungradable
from coursekit.teaching.platforms.senders import submission_of

Method = Callable[[str, HandIn], Grade]


def grade_all(
    uploads: Sequence[Upload],
    sets: Sequence[QuestionSet] = (),
    method: Method = from_saved,
    jobs: int = 1,
) -> list[Grade]:
    """One grade for each file, in the same order."""
    pool = ThreadPoolExecutor(jobs)
    try:
        graded = pool.map(lambda upload: _grade(upload, sets, method), uploads)
        grades = list(tqdm(graded, "Grading", len(uploads), leave=False, unit="file", disable=None))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C is obeyed
    flag_duplicates(grades)
    _ignore_enclosures(grades)
    return grades


def _grade(upload: Upload, sets: Sequence[QuestionSet], method: Method) -> Grade:
    try:
        hand_in = read_hand_in(upload, sets)
        grade = method(upload.name, hand_in)
        hold_what_is_left(grade, hand_in)
        grade.work, grade.checked_at = hand_in.digest, hand_in.saved.checked_at
        return grade
    except Ungradable as refusal:
        return _ungraded(upload, refusal.status, str(refusal))
    except CoursekitError:
        raise  # The fault is in the lecturer's key or set-up, and would spoil every row.
    except Exception as error:
        reason = f"Its answers could not be marked ({type(error).__name__}: {error})"
        return _ungraded(upload, Status.UNREADABLE, reason[:300])


def _ungraded(upload: Upload, status: Status, reason: str) -> Grade:
    grade = Grade(upload.name, flags={status: reason}, work=f"{upload.size} bytes")
    with suppress(Ungradable):
        grade.work = digest(upload.read())
    return grade


def _ignore_enclosures(grades: Sequence[Grade]) -> None:
    """A receipt or a data file is no cause for alarm, if its student's notebook came with it."""
    if not any(Status.NOT_A_NOTEBOOK in grade.flags for grade in grades):
        return
    submissions = defaultdict(list)
    for grade in grades:
        submissions[submission_of(grade.file)].append(grade)
    submissions.pop("", None)
    for files in submissions.values():
        students = {grade.student for grade in files if grade.marked and not _is_spare(grade)}
        for grade in files:
            if len(students) == 1 and Status.NOT_A_NOTEBOOK in grade.flags:
                grade.flags = {Status.IGNORED: "It came with a notebook that was marked."}


def _is_spare(grade: Grade) -> bool:
    """Whether it is a copy as it was handed out, which students often zip with their own."""
    return not grade.student and Status.NO_ANSWERS in grade.flags
