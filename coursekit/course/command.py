"""The `lab` and `refresh` commands."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from coursekit.course.shipped import shipped_course
from coursekit.course.working_folder import is_working_folder, working_folder_around
from coursekit.errors import CoursekitError
from coursekit.folders import locking_folders

HOME = "~/coursekit-work"
CONTENTS = "notebooks/00-contents.ipynb"
OPEN_FOLDER = "COURSEKIT_OPEN_FOLDER"  # set inside JupyterLab, for its terminals
FolderArgument = Annotated[
    Path | None,
    typer.Argument(help=f"Where your work is kept. By default, the course you are in, or {HOME}."),
]


def lab(
    folder: FolderArgument = None,
    site: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="SITE",
            help="Your lecturer's course: an address, a zip or a folder. It is remembered.",
        ),
    ] = None,
    fresh: Annotated[
        str | None,
        typer.Option(metavar="LESSON", help="Put a clean copy of a lesson beside yours: --fresh 2"),
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The first port to try.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
    start: Annotated[bool, typer.Option(help="Start JupyterLab once the copies are made.")] = True,
) -> None:
    """Open your own copy of the course in JupyterLab. Your work is never overwritten."""
    already_open = os.environ.get(OPEN_FOLDER)
    folder = _folder_meant(folder, site)
    with locking_folders():  # but not for as long as JupyterLab runs
        first_page = _prepare(folder, site, fresh)
    if str(folder) == already_open:
        typer.echo("JupyterLab has this folder open. Look in its file browser, on the left.")
    elif start:
        from coursekit.course.server import serve

        typer.echo("Starting JupyterLab. To stop it, choose File > Shut Down there.")
        os.environ[OPEN_FOLDER] = str(folder)
        serve(folder, first_page, port, browser)


def _folder_meant(named: Path | None, site: str | None = None) -> Path:
    """A student may have gone into their course's folder before they type the usual command."""
    from coursekit.course.lecturers_course import has_lecturers_course

    around = working_folder_around(Path.cwd())
    if around and site and not has_lecturers_course(around):
        around = None  # Its lessons may be the sources of that very site.
    if around and named == Path(around.name) and not Path(around.name).exists():
        return around
    return Path(named or os.environ.get(OPEN_FOLDER) or around or HOME).expanduser().resolve()


def folder_with_work(named: Path | None) -> Path:
    """The folder that `lab` would open or, if that is not there yet, the only course here."""
    usual = _folder_meant(named)
    if named or usual.exists():
        return usual
    here = list(filter(is_working_folder, Path.cwd().glob("*")))
    return here[0] if len(here) == 1 else usual


def _prepare(folder: Path, site: str | None, fresh: str | None) -> Path | None:
    """Make the student's copies, and return the notebook to open."""
    from coursekit.course.copies import FOLDERS, WorkingCopies, shipped_files
    from coursekit.course.lecturers_course import has_lecturers_course, lecturers_copies

    course = shipped_course()
    if folder == course and fresh is None and site is None:
        typer.echo("These are the course's sources, not copies: what you save changes the course.")
        return folder / CONTENTS
    if folder == course or any(folder.is_relative_to(course / name) for name in FOLDERS):
        raise CoursekitError(f"{folder} holds the course's sources. Name a folder of your own.")
    is_shipped = site is None and not has_lecturers_course(folder)
    if is_shipped and not any((each / "notebooks").is_dir() for each in (course, folder)):
        raise CoursekitError(
            "This coursekit came from a course's site, and the lessons are there. "
            "Add --from and the site's address, as its page 'Run it yourself' shows."
        )
    with ExitStack() as until_saved:
        if is_shipped:
            work, news = WorkingCopies(shipped_files(course), folder), list[str]()
        else:
            work, news = until_saved.enter_context(lecturers_copies(folder, site))
        news += work.update()
        clean = [] if fresh is None else work.fresh(fresh)
        if is_shipped:  # A script in a trusted notebook's outputs runs as soon as it is opened.
            work.trust()
        work.save()
    news += [f"Your work is kept in {folder}", *(f"A clean copy is {name}" for name in clean)]
    typer.echo("\n".join(news))
    pages = (folder / name for name in (*clean, *work.corrected, CONTENTS))
    return next(filter(Path.is_file, pages), None)


def refresh(
    notebooks: Annotated[
        list[Path] | None,
        typer.Argument(help="By default, all of notebooks/ and solutions/ in this folder."),
    ] = None,
) -> None:
    """For maintainers: run notebooks and save their outputs."""
    from coursekit.course.refresh import refresh_notebook

    paths = notebooks or sorted(
        path for folder in ("notebooks", "solutions") for path in Path(folder).glob("[!.]*.ipynb")
    )
    if not paths:
        raise CoursekitError(
            "There are no notebooks in notebooks/ or solutions/ here. "
            "Change to the course's folder, or name the notebooks."
        )
    failures = []
    for path in paths:
        try:
            typer.echo(f"{path}: {'refreshed' if refresh_notebook(path) else 'unchanged'}")
        except CoursekitError as failure:
            typer.echo(f"{path}: failed, and left as it was")
            failures.append(str(failure))
    if failures:
        raise CoursekitError("\n".join(failures))
