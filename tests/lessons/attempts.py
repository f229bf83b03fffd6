"""What a lesson's check tells a student who makes a given attempt at a task."""

import contextlib
import io
import textwrap

import numpy as np

from coursekit.course.files import read_notebook
from tests.lessons.course import LESSONS, tagged


def checker(lesson, function):
    """Run a lesson up to a task, without its pictures. The result tries a body for the function."""
    path = next(path for path in LESSONS if path.name.startswith(lesson))
    code = [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]
    task = next(cell for cell in code if cell.source.startswith(f"def {function}("))
    names = {}
    with np.printoptions(), contextlib.redirect_stdout(io.StringIO()):
        for cell in code[: code.index(task)]:
            draws = "alt" in cell.metadata or "ck.explore." in cell.source
            if not draws and not tagged(cell, "task"):
                exec(cell.source, names)
    heading = task.source.splitlines()[0]
    check = task.source[task.source.index("ck.check(") :]

    def told(body):
        indented = textwrap.indent(textwrap.dedent(body), "    ")
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(f"{heading}\n{indented}\n{check}", dict(names))
        return printed.getvalue()

    return told
