"""The `export` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from coursekit.errors import CoursekitError
from coursekit.folders import require_private
from coursekit.teaching.grading.command import named_set
from coursekit.teaching.homework.command import Data, distinct_data


class Target(StrEnum):
    NBGRADER = "nbgrader"
    GRADESCOPE = "gradescope"
    PAPER = "paper"


class Size(StrEnum):
    A4 = "a4"
    LETTER = "letter"


def _on_paper(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="For --to paper", **settings)


def export(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="SET...",
            help="One of the course's, or your own NAME.key.py. A paper may have several, and "
            "SET:1,3-5 picks its questions.",
        ),
    ],
    to: Annotated[Target, typer.Option(help="The grader that your course uses, or exam papers.")],
    out: Annotated[Path, typer.Option(help="A folder; for nbgrader, the course's own.")],
    closed: Annotated[
        bool, typer.Option("--closed", help="Record answers, with no verdicts, hints or solutions.")
    ] = False,
    data: Data = None,
    copies: Annotated[
        int | None, _on_paper(min=1, help="Papers with no name; with --roster, the spares.")
    ] = None,
    roster: Annotated[
        Path | None, _on_paper(exists=True, dir_okay=False, help="A named paper for each student.")
    ] = None,
    encoding: Annotated[str | None, _on_paper(help="The roster's, if it cannot be told.")] = None,
    title: Annotated[str | None, _on_paper(help="The exam's name.")] = None,
    sitting: Annotated[
        str | None, _on_paper(help='Such as "Resit 2027". Each sitting has its own numbers.')
    ] = None,
    time: Annotated[str | None, _on_paper(help='The time allowed, such as "2 hours".')] = None,
    rubric: Annotated[
        list[str] | None,
        _on_paper(help="An instruction for the front page, or a .txt file. May be repeated."),
    ] = None,
    size: Annotated[Size | None, _on_paper(case_sensitive=False, show_default="a4")] = None,
    replace: Annotated[
        bool, _on_paper("--replace", help="Let the papers that are in --out change.")
    ] = False,
) -> None:
    """Turn exercise sets into exam papers, or an assignment for nbgrader or Gradescope."""
    from coursekit.teaching.exams.command import Options, export_papers

    options = Options(copies, roster, encoding, title, sitting, time, rubric, size, replace)
    unused = {"closed": closed, "data": data} if to is Target.PAPER else vars(options)
    if given := [name for name, value in unused.items() if value]:
        raise CoursekitError(f"--{given[0]} does not go with --to {to}.")
    require_private(out, "the answers")
    if to is Target.PAPER:
        lines = export_papers(names, out, options)
    elif len(names) > 1:
        raise CoursekitError(f"An assignment for {to} is one set. Export each in turn.")
    else:
        lines = _export_assignment(names[0], to, out, closed, data)
    for line in lines:
        typer.echo(line)


def _export_assignment(
    name: str, to: Target, out: Path, closed: bool, data: list[Path] | None
) -> list[str]:
    from coursekit.teaching.homework.out_folder import out_folder, write_copies
    from coursekit.teaching.homework.student_copy import after_handing_out
    from coursekit.teaching.platforms.gradescope.bundle import claim_autograder, gradescope_files
    from coursekit.teaching.platforms.nbgrader import nbgrader_files

    questions, folder = named_set(name), out_folder(out, to)
    contents = {file: path.read_bytes() for file, path in distinct_data(data, [questions]).items()}
    if to is Target.NBGRADER:
        files = nbgrader_files(questions, closed, contents)
    else:
        files = gradescope_files(questions, closed, contents)
        claim_autograder(folder, questions)
    stale = write_copies(folder, {questions.name: files})
    written = (str(out / file) for file in files)
    return [
        *written,
        *stale.remarks(out),
        *after_handing_out(questions, [Path(file).name for file in files]),
    ]
