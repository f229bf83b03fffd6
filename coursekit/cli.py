"""The `coursekit` command."""

import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event

import psutil
import typer

from coursekit.course.command import lab, refresh
from coursekit.errors import CoursekitError
from coursekit.teaching.export import export
from coursekit.teaching.grading.command import grade, total
from coursekit.teaching.homework.command import exercises
from coursekit.teaching.publish.command import publish

app = typer.Typer(
    help="A course on multiclass logistic regression.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(lab)
app.command()(refresh)
app.command()(exercises)
app.command()(grade)
app.command()(total)
app.command()(export)
app.command()(publish)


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
        pressed.set()
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if pressed.is_set():  # Whatever else has gone wrong follows from that.
            typer.echo("\ncoursekit: Stopped. No file is half-written.", err=True)
            sys.exit(130)
        signal.signal(signal.SIGINT, usual)
