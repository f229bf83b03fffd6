"""The `grade` and `total` commands."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coursekit.teaching.homework.command import Data

if TYPE_CHECKING:
    from coursekit.exercises.sets import QuestionSet

Encoding = Annotated[
    str | None, typer.Option(help="The roster's, such as cp1250, if it is not plain which it has.")
]


def grade(
    hand_ins: Annotated[
        Path,
        typer.Argument(
            help="A folder or zip of hand-ins, or just one. Or a marks folder, to grade it again "
            "as it was last graded, but for any options that you give."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(help="The marks folder.", show_default="grades")
    ] = None,
    download: Annotated[
        Path | None, typer.Option(help="A newer download, to add to a marks folder's earlier ones.")
    ] = None,
    sets: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            help="Accept only this set: one of the course's, or your own NAME.toml or NAME.key.py. "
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
        bool, typer.Option("--replace-marks", help="Replace marks that were given on the platform.")
    ] = False,
    encoding: Encoding = None,
    due: Annotated[
        str | None, typer.Option(help="Such as 2026-10-09T17:00, by the platform's clock.")
    ] = None,
    late_penalty: Annotated[
        str | None, typer.Option(help="Such as 10% or 10%/day, of the marks on offer.")
    ] = None,
    no_platform_penalty: Annotated[
        bool,
        typer.Option("--no-platform-penalty", help="The platform takes no late penalty itself."),
    ] = False,
    rerun: Annotated[
        bool | None,
        typer.Option(help="Run the notebooks that have unsaved work, in a sandbox (Linux)."),
    ] = None,
    rerun_all: Annotated[
        bool, typer.Option("--rerun-all", help="Run every notebook, to confirm its saved answers.")
    ] = False,
    data: Data = None,
    timeout: Annotated[
        int | None, typer.Option(min=5, help="Seconds for each cell of a rerun.", show_default="30")
    ] = None,
    memory: Annotated[
        int | None, typer.Option(min=500, help="Megabytes for each rerun.", show_default="2000")
    ] = None,
    jobs: Annotated[
        int, typer.Option(min=1, help="Reruns at a time.", show_default="the cores, up to 4")
    ] = min(os.cpu_count() or 1, 4),
) -> None:
    """Mark a class: a table of grades, a feedback page for each student, and a report."""
    from coursekit.teaching.grading.grade_class import grade_class
    from coursekit.teaching.grading.options import settings_for

    given = {
        "download": download,
        "sets": [set_source(name) for name in sets] if sets else None,
        "roster": roster,
        "column": column,
        "encoding": encoding,
        "due": due,
        "late_penalty": late_penalty,
        "no_platform_penalty": no_platform_penalty or None,
        "rerun": "all" if rerun_all else {True: "needed", False: "none", None: None}[rerun],
        "data": data or None,
        "timeout": timeout,
        "memory": memory,
    }
    settings, out, remarks = settings_for(hand_ins, out, given, replace_marks)
    for line in [*remarks, *grade_class(settings, out, replace_marks, jobs)]:
        typer.echo(line)


def total(
    folders: Annotated[
        list[Path],
        typer.Argument(
            help="The folders that `grade` wrote, an exam's folder, or a sheet of marks."
        ),
    ],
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
    from coursekit.teaching.grading.totals.table import write_totals
    from coursekit.teaching.grading.totals.weighting import rules_for
    from coursekit.teaching.platforms.rosters.reader import read_roster

    rules = rules_for(folders, weight or [], drop, keep or [])
    students = read_roster(roster, encoding).students if roster else []
    for line in write_totals(rules, students, out):
        typer.echo(line)


def named_set(name: str) -> "QuestionSet":
    from coursekit.exercises.sets import load_set

    return load_set(set_source(name))


def set_source(name: str) -> str | Path:
    """A set's file, or else the name of one of the course's."""
    is_file = name.endswith((".py", ".ipynb", ".toml")) or Path(name).name != name
    return Path(name) if is_file else name
