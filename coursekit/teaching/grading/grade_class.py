"""One run of `grade`, from the download to the marks folder."""

from collections.abc import Sequence
from pathlib import Path

from coursekit.course.shipped import shipped_course
from coursekit.exercises.sets import QuestionSet, load_set
from coursekit.folders import SHARED, Files, Folder
from coursekit.teaching.grading.batch import grade_all
from coursekit.teaching.grading.by_hand.decisions import apply_decisions
from coursekit.teaching.grading.by_hand.marking_page import marking_files
from coursekit.teaching.grading.by_hand.rulings import Rulings, carry_out, cases_without_roster
from coursekit.teaching.grading.grades import Grade, sets_due
from coursekit.teaching.grading.intake.download import collect_all
from coursekit.teaching.grading.reports import remarks
from coursekit.teaching.grading.reports.pages import feedback_pages, report_page
from coursekit.teaching.grading.rerun.limits import Limits
from coursekit.teaching.grading.rerun.method import WithReruns
from coursekit.teaching.grading.rerun.runner import Runner
from coursekit.teaching.grading.rerun.sandbox import MB, Sandbox
from coursekit.teaching.grading.roster.class_marks import ClassMarks
from coursekit.teaching.grading.stored.decisions_csv import DecisionsFile
from coursekit.teaching.grading.stored.marks_folder import GRADES, STUDENTS, marks_folder, taken_in
from coursekit.teaching.grading.stored.page_saves import read_edits, saves_of
from coursekit.teaching.grading.stored.reruns import Reruns
from coursekit.teaching.grading.stored.sent_marks import read_sent
from coursekit.teaching.grading.stored.settings import Settings
from coursekit.teaching.grading.stored.tables import grades_csv
from coursekit.teaching.homework.command import distinct_data
from coursekit.teaching.homework.keeping import remarks_on_withdrawn


def grade_class(settings: Settings, out: Path, replace_marks: bool, jobs: int) -> list[str]:
    """Write the marks folder, and return what to tell the lecturer."""
    folder = marks_folder(out)
    chosen = [load_set(source) for source in settings.sets]
    marks = ClassMarks(settings.roster, settings, replace_marks) if settings.roster else None
    if marks and len(chosen) == 1:
        marks.choose_column(chosen)  # A refusal should not wait for the marking.
    grades, files = _automatic_marks(settings, chosen, folder, jobs)
    due = sets_due(grades, chosen)
    if marks:
        marks.choose_column(due)

    decisions, edits = DecisionsFile(out), read_edits(out)
    rulings = Rulings(out, decisions.rows, edits)
    rulings.apply_to(
        grades, marks.roster.students if marks else [], marks.due.name if marks else ""
    )
    filed = [row for row in decisions.rows if row.question]
    rows = apply_decisions(grades, filed, [edit for edit in edits if edit.row.question])
    carry_out(grades, due)
    if marks:
        marks.work_out(grades, rulings, read_sent(out, marks.column.heading))
    cases = marks.cases() if marks else cases_without_roster(grades)
    rows += rulings.with_open_rows(cases if marks else [])
    decisions.amend(folder, rows)

    files |= settings.saved(out) | taken_in(rows, has_roster=bool(marks))
    files |= feedback_pages(grades) | {GRADES: grades_csv(grades)}
    files |= marking_files(grades, cases, saves_of(rows), remarks.command_for(out))
    said = [line for questions in due for line in remarks_on_withdrawn(questions)]
    said += remarks.on_files(grades, rows)
    if marks:
        advice = list(remarks.on_uploading(marks, out))
        roster = {"marks": marks, "advice": advice}
        files |= marks.files(grades, files)
        files["report.html"] = report_page(grades, marks.each_students_work, roster)
        said += ["", *remarks.on_students(marks), *advice, ""]
    else:
        files["report.html"] = report_page(grades, [], {})
    stale = folder.write({SHARED: files})
    said.append(f"The marks are in {out / (STUDENTS if marks else GRADES)}.")
    edited = stale._replace(removed=[name for name in stale.removed if not name.startswith(".")])
    return [*edited.remarks(out), *said, *remarks.next_steps(grades, cases, out)]


def _automatic_marks(
    settings: Settings, chosen: Sequence[QuestionSet], folder: Folder, jobs: int
) -> tuple[list[Grade], Files]:
    """A grade for each file, and what is to be kept of their reruns."""
    uploads = collect_all(settings.downloads, [settings.roster] if settings.roster else [])
    reruns, runner = Reruns(folder), None
    if settings.rerun != "none":
        keys = [shipped_course() / "solutions", *(each.key.parent for each in chosen)]
        private = [*settings.downloads, folder.path, Path.cwd(), Path.home(), *keys]
        data = distinct_data(settings.data, list(chosen))
        sandbox = Sandbox(data, [path.absolute() for path in private])
        runner = Runner(sandbox, Limits(settings.timeout, settings.memory * MB))
    method = WithReruns(reruns, runner, checks_all=settings.rerun == "all")
    grades = grade_all(uploads, chosen, method, jobs if runner else 1)
    return grades, reruns.files
