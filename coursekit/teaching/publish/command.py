"""The `publish` command."""

from pathlib import Path
from typing import Annotated

import typer

from coursekit.errors import CoursekitError


def publish(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the site goes.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[LESSON or SET]...",
            help="Build only these, and keep the rest of DIR. A set of your own, such as "
            "quiz/hw1.toml, goes out as closed homework. Homework first goes out when you name "
            "it, or with a lesson that links to it.",
        ),
    ] = None,
    lecturer: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Also put your own copy here: decks with notes, filled-in handouts and solutions.",
        ),
    ] = None,
    pdf: Annotated[bool, typer.Option(help="Print the PDFs.")] = True,
    is_open: Annotated[
        bool,
        typer.Option("--open", help="Publish the one named set with its key, for practice."),
    ] = False,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="SET", help="Take off the site a set that you published by its path."),
    ] = None,
) -> None:
    """Build a site of lessons, slides, handouts and homework. It needs no network."""
    try:
        from coursekit.teaching.publish.build import build
    except ModuleNotFoundError as missing:  # PackageNotFoundError is one too
        raise CoursekitError(
            f"Publishing needs the `publish` extra ({missing}). "
            'In your clone of coursekit, run `pip install ".[publish]"`, '
            "or use `python3 run.py publish`, which installs it."
        ) from missing
    from coursekit.teaching.publish.syllabus.course import stem_of
    from coursekit.teaching.publish.syllabus.finding import find_course

    names, removed = names or [], [stem_of(name) for name in remove or []]
    out = out.expanduser().resolve()
    lecturer = lecturer and lecturer.expanduser().resolve()
    course = find_course(Path.cwd().resolve(), names, is_open, may_be_empty=bool(removed))
    for remark in build(course, names, out, lecturer, pdf, removed):
        typer.echo(f"Note: {remark}")
    typer.echo(f"Published. Open {out / 'index.html'}")
    if lecturer:
        typer.echo(f"Your own copy, with notes and solutions, is {lecturer / 'index.html'}")
    elif not removed and any(page in course.lessons for page in course.choose(names)):
        typer.echo("To present with your speaker's notes, add --lecturer FOLDER.")
