"""What a lesson's check tells a student who makes a given attempt at a task."""

import contextlib
import io
import textwrap

import numpy as np

import coursekit as ck
from coursekit.course.files import read_notebook
from tests.lessons.course import LESSONS, tagged


def checker(lesson, function):
    """Run a lesson up to a task, without its pictures. The result tries a body for the function."""
    code = [cell for cell in _cells_of(lesson) if cell.cell_type == "code"]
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


def judge(lesson, answer, names):
    """Check one answer to a task of judgement. Only the task's own cells run, on these names."""
    cells = _cells_of(lesson)
    task = next(at for at, cell in enumerate(cells) if tagged(cell, "judgement"))
    heading = max(at for at in range(task) if cells[at].cell_type == "markdown")
    for cell in cells[heading + 1 : task]:
        exec(cell.source, names)
    ck.check(lambda: eval(answer, names), that=names["goals"])


def _cells_of(lesson):
    return read_notebook(next(path for path in LESSONS if path.name.startswith(lesson))).cells
