"""Run a lesson's cells again, in the kernel that has just run it, as a student might."""

import ast
import re
from pathlib import Path
from unittest.mock import patch

from IPython.core.formatters import PlainTextFormatter
from IPython.utils.capture import capture_output
from matplotlib import pyplot

from coursekit.course.files import read_notebook


def run_again(path, names):
    """From the last cell to the first, so that each meets whatever every later one has left."""
    cells = read_notebook(Path(path)).cells
    tasks = [cell for cell in cells if "task" in cell.metadata.get("tags", [])]
    names.update(dict.fromkeys(set().union(*map(invited_names, tasks)), "the student's own"))
    differing = []
    for index, cell in reversed(list(enumerate(cells))):
        if cell.cell_type == "code" and cell not in tasks and "ck.explore." not in cell.source:
            again = _result(cell.source, names)
            if again.split() != _saved(cell).split():
                differing.append(f"cell {index + 1}, run again, gives: {again[:300]}")
    print("\n".join(differing) or "same")


def invited_names(task):
    """A student who tries out their function gives these values of their own."""
    nodes = list(ast.walk(ast.parse(task.source)))
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    return {each.arg for function in functions for each in function.args.args}


def _result(source, names):
    statements = ast.parse(re.sub(r"(?m)^%.*", "", source)).body
    last = statements.pop().value if statements and isinstance(statements[-1], ast.Expr) else None
    try:
        with capture_output() as captured, patch.object(pyplot, "show", lambda: None):
            exec(compile(ast.Module(statements, []), "cell", "exec"), names)
            value = eval(compile(ast.Expression(last), "cell", "eval"), names) if last else None
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    finally:
        pyplot.close("all")
    is_silent = value is None or source.rstrip().endswith(";")
    return captured.stdout + ("" if is_silent else PlainTextFormatter()(value))


def _saved(cell):
    printed = [output.text for output in cell.outputs if output.output_type == "stream"]
    values = [out.data["text/plain"] for out in cell.outputs if out.output_type == "execute_result"]
    return "".join([*printed, *values])
