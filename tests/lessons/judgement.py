"""Try answers of our own on a lesson's task of judgement."""

import numpy as np
import pandas as pd

import coursekit as ck
from coursekit.course.files import read_notebook
from tests.lessons.course import ROOT, tagged


def set_up(lesson, **names):
    """The names left by the code from the colleague's fit to the task, given earlier ones."""
    cells = read_notebook(ROOT / "notebooks" / f"{lesson}.ipynb").cells
    task = next(at for at, cell in enumerate(cells) if tagged(cell, "judgement"))
    heading = next(at for at, cell in enumerate(cells) if cell.source.startswith("### A colleague"))
    names.update(ck=ck, np=np, pd=pd)
    for cell in cells[heading:task]:
        if cell.cell_type == "code":
            exec(cell.source, names)
    return names


def advice(goals, fit):
    """What the first unmet goal says, or "Right"."""
    return next((words for words, is_met in goals.items() if not is_met(fit)), "Right")
