"""The `publish` command."""

from pathlib import Path
from typing import Annotated

import typer

from coursekit.errors import CoursekitError


def publish(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the site goes.")],
    lessons: Annotated[
        list[str] | None,
        typer.Argument(help="Build only these lessons or sets, and keep the rest of DIR."),
    ] = None,
    lecturer: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Also put solutions and filled-in handouts here."),
    ] = None,
    pdf: Annotated[bool, typer.Option(help="Print the PDFs.")] = True,
) -> None:
    """Build slides, handouts and a site from the course in this folder. They need no network."""
    try:
        from coursekit.teaching.publish.build import build
    except ModuleNotFoundError as missing:  # PackageNotFoundError is one too
        raise CoursekitError(
            f"Publishing needs the `publish` extra ({missing}). "
            'In your clone of coursekit, run `pip install ".[publish]"`, '
            "or use `python3 run.py publish`, which installs it."
        ) from missing
    from coursekit.teaching.publish.syllabus.course import find_course

    out = out.expanduser().resolve()
    lecturer = lecturer and lecturer.expanduser().resolve()
    for remark in build(find_course(Path.cwd().resolve()), lessons or [], out, lecturer, pdf):
        typer.echo(f"Note: {remark}")
    typer.echo(f"Published. Open {out / 'index.html'}")
    if lecturer:
        typer.echo(f"The solutions and your copies of the handouts are in {lecturer}")
