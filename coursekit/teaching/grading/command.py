"""The `grade` and `total` commands."""

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coursekit.teaching.homework.command import Data, distinct_data

if TYPE_CHECKING:
    from coursekit.exercises.sets import QuestionSet

Encoding = Annotated[
    str | None, typer.Option(help="The roster's, such as cp1250, if it is not plain which it has.")
]


def grade(
    hand_ins: Annotated[Path, typer.Argument(help="A folder or zip of hand-ins, or just one.")],
    out: Annotated[Path, typer.Option(help="The folder for the results.")] = Path("grades"),
    sets: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            help="Accept only this set: one of the course's, or your own NAME.key.py. "
            "May be repeated.",
        ),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(
            help="Canvas's gradebook, Moodle's worksheet or a list of students. It is written "
            "back with the marks, in upload/, beside a zip of feedback."
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The roster's column for these marks, if it is not plain.")
    ] = None,
    replace_marks: Annotated[
        bool, typer.Option("--replace-marks", help="Replace marks that the roster has already.")
    ] = False,
    encoding: Encoding = None,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Run each notebook again, in a sandbox (Linux).")
    ] = False,
    data: Data = None,
    timeout: Annotated[int, typer.Option(min=5, help="Seconds for each cell of a rerun.")] = 30,
    memory: Annotated[int, typer.Option(min=500, help="Megabytes for each rerun.")] = 2000,
    jobs: Annotated[
        int, typer.Option(min=1, help="Reruns at a time.", show_default="the cores, up to 4")
    ] = min(os.cpu_count() or 1, 4),
) -> None:
    """Mark a class: a table of grades, a feedback page for each student, and a report."""
    from coursekit.course.shipped import shipped_course
    from coursekit.errors import CoursekitError
    from coursekit.folders import SHARED
    from coursekit.teaching.grading.batch import grade_all
    from coursekit.teaching.grading.by_hand.decisions import apply_decisions
    from coursekit.teaching.grading.collect import collect
    from coursekit.teaching.grading.reports.pages import result_files
    from coursekit.teaching.grading.roster.returns import Returns
    from coursekit.teaching.grading.stored.marks_folder import results_folder

    if not roster and (column or replace_marks or encoding):
        raise CoursekitError("--column, --replace-marks and --encoding need a --roster.")
    results = results_folder(out)
    chosen = [named_set(name) for name in sets or []]
    returns = Returns(roster, out, column, replace_marks, encoding) if roster else None
    if returns and len(chosen) == 1:
        returns.choose_column(chosen[0])
    uploads = collect(hand_ins, leave_out=[roster] if roster else [])
    if rerun:
        from coursekit.teaching.grading.rerun.limits import Limits
        from coursekit.teaching.grading.rerun.method import Rerun
        from coursekit.teaching.grading.rerun.sandbox import MB, Sandbox

        keys = [shipped_course() / "solutions", *(each.key.parent for each in chosen)]
        private = [hand_ins, out, Path.cwd(), Path.home(), *keys]
        sandbox = Sandbox(distinct_data(data, chosen), [path.absolute() for path in private])
        grades = grade_all(uploads, chosen, Rerun(sandbox, Limits(timeout, memory * MB)), jobs)
    else:
        grades = grade_all(uploads, chosen)
    if returns:
        returns.match(grades, chosen)
    files, remarks = apply_decisions(grades, results)
    if returns:
        returns.weigh()
        files |= result_files(grades, rerun, returns.report(), returns.each_students_work)
        files |= returns.files(grades, files)
        returns.settlements.amend(results, returns.doubtful)
    else:
        files |= result_files(grades, rerun)
    stale = results.write({SHARED: files})

    for remark in (*remarks, *stale.remarks(out)):
        typer.echo(remark)
    for status, count in Counter(grade.status for grade in grades).most_common():
        typer.echo(f"{count:>5}  {status}")
    if returns:
        typer.echo("\n".join(["", *returns.summary(), ""]))
    marks = out / ("students.csv" if returns else "grades.csv")
    typer.echo(f"The marks are in {marks}. Start with {out / 'report.html'}.")


def total(
    folders: Annotated[list[Path], typer.Argument(help="The folders that `grade` wrote.")],
    out: Annotated[Path, typer.Option(help="The file for the totals.")] = Path("totals.csv"),
    weight: Annotated[
        list[str] | None,
        typer.Option(help="Such as week3=2. A folder's weight is 1 by default. May be repeated."),
    ] = None,
    drop: Annotated[int, typer.Option(min=0, help="Drop each student's lowest so many.")] = 0,
    keep: Annotated[
        list[str] | None, typer.Option(help="A folder that is never dropped. May be repeated.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(help="The class as it is now: a row for these students only.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Add up a term's marks: a row for each student, with a weighted percentage."""
    from coursekit.errors import listing
    from coursekit.folders import Folder, require_private
    from coursekit.teaching.grading.roster.term import Term
    from coursekit.teaching.grading.roster.totals import RECORD, rules_for, totals, totals_csv
    from coursekit.teaching.platforms.rosters.reader import read_roster

    rules = rules_for(folders, weight or [], drop, keep or [])
    require_private(out, "the marks")
    folder = Folder(out.parent, RECORD)
    folder.require_room([out.name])
    term = Term(folders, read_roster(roster, encoding).students if roster else [])
    rows = totals(term, rules)
    folder.write({out.name: {out.name: totals_csv(term.pieces, rows)}}, kept=folder.written)

    for piece in term.pieces:
        share = rules.weights[piece.folder] / sum(rules.weights[p.folder] for p in term.pieces)
        states = Counter(piece.result_of(student).state for student in term.students)
        counts = ", ".join(f"{count} {state}" for state, count in states.most_common())
        typer.echo(f"{share:>6.1%}  {piece.name}: {counts}")
    for remark in term.remarks:
        typer.echo(remark)
    if unfinished := [str(row.student) for row in rows if row.percent is None]:
        typer.echo(f"No total yet for {listing(unfinished, 5)}. The notes say why.")
    typer.echo(f"{out} has totals for {len(rows) - len(unfinished)} of {len(rows)} students.")


def named_set(name: str) -> "QuestionSet":
    from coursekit.exercises.sets import load_set

    is_file = name.endswith((".py", ".ipynb", ".toml")) or Path(name).name != name
    return load_set(Path(name) if is_file else name)
