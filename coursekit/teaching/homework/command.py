"""The `exercises` command."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coursekit.errors import CoursekitError

if TYPE_CHECKING:
    from coursekit.exercises.sets import QuestionSet

PRACTICE = Path("exercises")
Data = Annotated[
    list[Path] | None,
    typer.Option(
        "--data",
        exists=True,
        dir_okay=False,
        help="A file to hand out that the set does not link to or read. May be repeated.",
    ),
]


def exercises(
    solutions: Annotated[
        Path, typer.Argument(exists=True, help="A key or a homework file, or a folder of them.")
    ] = Path("solutions"),
    out: Annotated[Path, typer.Option(help="Where the students' copies go.")] = PRACTICE,
    closed: Annotated[
        bool, typer.Option("--closed", help="Record answers, with no verdicts, hints or solutions.")
    ] = False,
    data: Data = None,
) -> None:
    """Make the students' blank copies of solved exercise sets."""
    from coursekit.exercises.sets import KEY, load_set, sets_in, shipped_sets
    from coursekit.teaching.homework.out_folder import out_folder, write_copies
    from coursekit.teaching.homework.student_copy import after_handing_out, student_files

    if closed and out == PRACTICE:
        raise CoursekitError("A closed copy would replace the practice one. Give it an --out.")
    sources = sets_in(solutions) if solutions.is_dir() else [solutions]
    if not sources:
        raise CoursekitError(f"{solutions} has no sets. Each is a NAME{KEY} or a NAME.toml.")
    sets = list(map(load_set, sources))
    extra = {name: path.read_bytes() for name, path in distinct_data(data, sets).items()}
    files = {each.name: student_files(each, closed, extra) for each in sets}
    stale = write_copies(out_folder(out), files)
    written = [out / name for each in files.values() for name in each]
    remarks = chain(
        stale.remarks(out), *(after_handing_out(each, files[each.name]) for each in sets)
    )
    for line in (*dict.fromkeys(written), *remarks):
        typer.echo(line)
    if closed and any(path.stem in shipped_sets() for path in written):
        typer.echo("The course's own keys are installed with coursekit, so they are no secret.")
    if any(path.name.endswith(KEY) for path in written):
        typer.echo("The key gives the feedback, and students can read it. For a test: --closed.")


def preview(
    name: Annotated[
        str,
        typer.Argument(metavar="SET", help="Your own .toml or .key.py, or one of the course's."),
    ],
    student: Annotated[str, typer.Argument(metavar="ID", help="Any student's ID.")] = "ab1234",
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("preview.html"),
) -> None:
    """Show one student's questions, with the answers, as a web page."""
    from coursekit.exercises.saved.draw import normal_id
    from coursekit.folders import Folder, require_private
    from coursekit.teaching.grading.command import named_set
    from coursekit.teaching.homework.preview import preview_page

    require_private(out, "the answers")
    page = preview_page(named_set(name), normal_id(student))
    folder = Folder(out.parent, ".coursekit/preview.json")
    folder.write({out.name: {out.name: page}}, kept=folder.written)
    typer.echo(f"Open {out} in a browser. It has the answers, so keep it to yourself.")


def distinct_data(data: list[Path] | None, sets: list["QuestionSet"]) -> dict[str, Path]:
    """The --data files by name. They share a folder with a set's own, so no name may come twice."""
    from coursekit.exercises.saved.closed_set import QUESTIONS
    from coursekit.exercises.sets import KEY

    own = {(each.name + end).casefold() for each in sets for end in (".ipynb", KEY, QUESTIONS)}
    seen: dict[str, Path] = {}
    for path in data or []:
        name = path.name.casefold()  # as on a student's Windows or macOS
        if name in own:
            raise CoursekitError(f"--data {path} has the name of one of the set's own files.")
        first = seen.setdefault(name, path)
        if first.name != path.name or not first.samefile(path):
            raise CoursekitError(
                f"--data {first} and --data {path} would have the same name in one folder. "
                "Rename one of them."
            )
    return {path.name: path.absolute() for path in seen.values()}
