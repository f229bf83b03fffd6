"""The `coursekit` command."""

import sys

import typer

from coursekit.errors import CoursekitError

app = typer.Typer(
    help="A course on multiclass logistic regression.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    """Run a command. A refusal is one message, not a traceback."""
    try:
        app()
    except CoursekitError as refusal:
        sys.exit(f"coursekit: {refusal}")
