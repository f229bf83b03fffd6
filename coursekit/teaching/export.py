"""The `export` command."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coursekit.display.formatting import counted
from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.folders import require_private
from coursekit.teaching.grading.command import named_set
from coursekit.teaching.homework.command import Data, distinct_data

if TYPE_CHECKING:
    from coursekit.teaching.platforms.platform import Platform


PAPER = "paper"
QUIZ_COPIES = 20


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
            help="One of the course's, or your own NAME.key.py or NAME.toml. A paper may have "
            "several, and SET:1,3-5 picks its questions.",
        ),
    ],
    to: Annotated[
        str,
        typer.Option(
            help="paper, for an exam; moodle or canvas, for a quiz; nbgrader or gradescope, for "
            "an assignment."
        ),
    ],
    out: Annotated[Path, typer.Option(help="A folder; for nbgrader, the course's own.")],
    closed: Annotated[
        bool, typer.Option("--closed", help="Record answers, with no verdicts, hints or solutions.")
    ] = False,
    data: Data = None,
    copies: Annotated[
        int | None,
        typer.Option(
            min=1,
            help=f"A quiz's versions of each question ({QUIZ_COPIES} by default). Or papers with "
            "no name; with --roster, the spares.",
        ),
    ] = None,
    solutions: Annotated[
        bool,
        typer.Option(
            "--solutions",
            help="Put the worked solutions in a Moodle quiz. Canvas's always has them, hidden.",
        ),
    ] = False,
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
    versions: Annotated[
        int | None, _on_paper(min=1, help="Share so many papers among the whole roster.")
    ] = None,
) -> None:
    """Turn exercise sets into exam papers, or a quiz or an assignment for a platform."""
    from coursekit.teaching.exams.command import Options, export_papers

    options = Options(
        copies, roster, encoding, title, sitting, time, rubric, size, replace, versions
    )
    to = to.casefold()
    platform = None if to == PAPER else _platform_called(to)
    for_assignment = {"closed": closed, "data": data}
    if platform is None:
        unused = for_assignment | {"solutions": solutions}
    elif platform.takes == "quiz":
        unused = for_assignment | vars(options) | {"copies": None}
    else:
        unused = vars(options) | {"solutions": solutions}
    for name, value in unused.items():
        if value:
            raise CoursekitError(f"--{name} does not go with --to {to}.")
    require_private(out, "the answers")

    if platform is None:
        lines = export_papers(names, out, options)
    elif len(names) > 1:
        raise CoursekitError(f"{platform.name} takes one set at a time. Export each in turn.")
    elif platform.takes == "quiz":
        lines = _export_quiz(names[0], platform, out, copies or QUIZ_COPIES, solutions)
    else:
        lines = _export_assignment(names[0], platform, out, closed, data)
    for line in lines:
        typer.echo(line)


def _platform_called(name: str) -> "Platform":
    from coursekit.teaching.platforms import known_platforms

    platforms = {each.name.casefold(): each for each in known_platforms() if each.takes}
    if name not in platforms:
        choices = suggestion(name, sorted([PAPER, *platforms]))
        raise CoursekitError(f"There is no export --to {name}. {choices}")
    return platforms[name]


def _export_quiz(
    name: str, platform: "Platform", out: Path, copies: int, solutions: bool
) -> list[str]:
    from coursekit.teaching.homework.out_folder import out_folder
    from coursekit.teaching.platforms.quizzes.quiz import make_quiz

    quiz = make_quiz(named_set(name).as_written(), copies, solutions)
    files = platform.quiz_files(quiz)
    folder = out_folder(out, platform.name.casefold())
    folder.write({quiz.name: files}, kept=folder.written)
    numbers = listing((question.number for question in quiz.questions), most=100)
    return [
        *(str(out / file) for file in files),
        f"The quiz has question{'s' * (len(quiz.questions) > 1)} {numbers}, for "
        f"{counted(quiz.marks, 'mark')}.",
        *quiz.remarks,
        *platform.import_directions(),
    ]


def _export_assignment(
    name: str, platform: "Platform", out: Path, closed: bool, data: list[Path] | None
) -> list[str]:
    from coursekit.teaching.homework.out_folder import out_folder, write_copies
    from coursekit.teaching.homework.student_copy import after_handing_out

    questions, folder = named_set(name), out_folder(out, platform.name.casefold())
    contents = {file: path.read_bytes() for file, path in distinct_data(data, [questions]).items()}
    files = platform.assignment_files(questions, closed, contents, folder)
    stale = write_copies(folder, {questions.name: files})
    return [
        *(str(out / file) for file in files),
        *stale.remarks(out),
        *after_handing_out(questions, [Path(file).name for file in files]),
        *platform.import_directions(),
    ]
