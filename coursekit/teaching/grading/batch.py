"""Grade every file of a download. Nothing in one file can stop the rest."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from tqdm import tqdm

from coursekit.errors import CoursekitError
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.grading.by_hand.identity import fingerprint
from coursekit.teaching.grading.collect import Upload
from coursekit.teaching.grading.grades import Grade, flag_duplicates, named, score_answers
from coursekit.teaching.grading.intake.hand_in import HandIn, read_hand_in
from coursekit.teaching.grading.intake.unrecorded import Aside, with_aside
from coursekit.teaching.grading.status import Status, Ungradable

Method = Callable[[str, HandIn], Grade]

# What the names of one student's files start with: in their own zip, or from each platform.
SUBMISSION = re.compile(
    r"""
    .*_attempt_\d{4}(?:-\d\d){5}                    # Blackboard
    | .*_\d+_assignsubmission_                      # Moodle
    | (?:.*/)?[^/_]+_(?:LATE_)?\d{3,}_(?=\d{3,}_)   # Canvas
    | .*\.zip/
    """,
    re.VERBOSE | re.IGNORECASE,
)


def from_saved(file: str, hand_in: HandIn) -> Grade:
    """Score the answers saved in the notebook, and flag any work that they don't reflect."""
    grade = score_answers(file, hand_in.questions, hand_in.saved)
    advice = "Run all the cells and save the notebook, or have it graded with a rerun."
    if unrun := hand_in.saved.unrun(hand_in.questions):
        reason = f"No answer was saved after the last edit to {named(unrun)}. {advice}"
        grade.leave_open(unrun, Status.NEEDS_RERUN, reason)
    elif hand_in.unrun_extras and not grade.answered:
        reason = f"The notebook was edited, but saved without outputs. {advice}"
        grade.leave_open([q.number for q in grade.marked], Status.NEEDS_RERUN, reason)
    return grade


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


def _ignore_enclosures(grades: Sequence[Grade]) -> None:
    """A receipt or a data file is no cause for alarm, if its student's notebook came with it."""
    submissions = defaultdict(list)
    for grade in grades:
        if start := SUBMISSION.match(grade.file):
            submissions[start[0]].append(grade)
    for files in submissions.values():
        if len({grade.student for grade in files if grade.marked}) == 1:
            for grade in files:
                if Status.NOT_A_NOTEBOOK in grade.flags:
                    grade.flags = {Status.IGNORED: "It came with a notebook that was marked."}


def _for_a_person(grade: Grade, hand_in: HandIn) -> Grade:
    """Add what a marker needs: work that no check recorded, and a way to know the file again."""
    saved, asides = hand_in.saved, hand_in.asides
    for place, question in enumerate(grade.marked):
        aside, unrun = asides.get(question.number, Aside()), question.number in grade.unrun
        grade.marked[place] = with_aside(question, aside, saved.answer_cells, unrun)
    if grade.answered:
        grade.flags.pop(Status.NO_ANSWERS, None)
    answers = {number: record.answers for number, record in sorted(saved.records.items())}
    grade.work = fingerprint([hand_in.code, answers, [each.notes for each in asides.values()]])
    grade.checked_at = saved.checked_at
    return grade


def _grade(upload: Upload, sets: Sequence[QuestionSet], method: Method) -> Grade:
    try:
        hand_in = read_hand_in(upload, sets)
        return _for_a_person(method(upload.name, hand_in), hand_in)
    except Ungradable as refusal:
        return Grade(upload.name, flags={refusal.status: str(refusal)})
    except CoursekitError:
        raise  # The fault is in the lecturer's key or set-up, and would spoil every row.
    except Exception as error:
        reason = f"Its answers could not be marked ({type(error).__name__}: {error})"[:300]
        return Grade(upload.name, flags={Status.UNREADABLE: reason})
