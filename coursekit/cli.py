"""The `coursekit` command."""

import io
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

import psutil
import typer

from coursekit.course.command import FolderArgument, folder_with_work, lab, refresh
from coursekit.errors import CoursekitError
from coursekit.folders import locking_folders
from coursekit.teaching.export import export
from coursekit.teaching.grading.command import grade, total
from coursekit.teaching.homework.command import exercises, preview
from coursekit.teaching.homework.ready_made import homework
from coursekit.teaching.publish.command import publish

STDERR = 2


def progress(folder: FolderArgument = None) -> None:
    """Show what you have finished, which mistakes you repeat, and what to do next."""
    from coursekit.exercises.notebook import overview

    overview.progress(folder_with_work(folder))


app = typer.Typer(
    help="A course on multiclass logistic regression.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(lab)
app.command()(progress)
app.command()(refresh)
app.command()(homework)
app.command()(exercises)
app.command()(preview)
app.command()(grade)
app.command()(total)
app.command()(export)
app.command()(publish)


@app.callback()
def _around_every_command(context: typer.Context) -> None:
    context.with_resource(locking_folders())
    if context.invoked_subcommand != "lab":  # whose kernels draw in the notebook
        context.with_resource(_drawing_off_screen())


@contextmanager
def _drawing_off_screen() -> Iterator[None]:
    """On a desktop, pyplot would open a window for each figure that a key makes."""
    usual = os.environ.get("MPLBACKEND")
    os.environ["MPLBACKEND"] = "agg"
    try:
        yield
    finally:
        del os.environ["MPLBACKEND"]
        if usual:
            os.environ["MPLBACKEND"] = usual


def main() -> None:
    """Run a command. A refusal, a fault of the disk or Ctrl+C is one message, not a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a name that the console lacks
    try:
        with obeying_ctrl_c():
            app()
    except CoursekitError as refusal:
        sys.exit(f"coursekit: {refusal}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"coursekit: {where}{error.strerror or error}.")


@contextmanager
def obeying_ctrl_c() -> Iterator[None]:
    """On Ctrl+C, stop the kernels and browsers too, or the command would wait for their work."""
    pressed = Event()

    def interrupt(*_: object) -> None:
        if pressed.is_set():
            return  # A write is being undone.
        pressed.set()
        os.write(STDERR, b"\ncoursekit: Stopped. No file is half-written.\n")
        # Whatever else goes wrong, in any thread, follows from that.
        os.dup2(os.open(os.devnull, os.O_WRONLY), STDERR)
        _kill_children()
        Thread(target=_kill_latecomers, daemon=True).start()
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if pressed.is_set():
            _kill_children()
            sys.exit(130)
        signal.signal(signal.SIGINT, usual)


def _kill_children() -> None:
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()


def _kill_latecomers() -> None:
    """Another thread may be about to start a kernel."""
    while True:
        time.sleep(0.1)
        _kill_children()
