"""Every setting of an explorer that a lesson asks for has a frame on the site."""

import re

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

import coursekit as ck
from coursekit.course.execute import cell_name
from coursekit.course.files import read_notebook
from coursekit.explorers.controls import Ticks
from tests.lessons.course import LESSONS, for_each, report

SHOWS_AN_EXPLORER = re.compile(r"ck\.explore\.\w+\(.*\)")
ASKS = re.compile(
    r"^At .*\d|(?i:\b(set|raise|lower|move|slide|drag|go|take|turn|stop|start|begin|hold|choose)\b"
    r"[^,:]*?\b(to|at|choose) (\$[^$]*|[a-z]+ )?\d)"
)


def clinic_fit():
    """Lesson 12's, which it gives to ck.explore.model."""
    clinic = ck.data.read(ck.data.clinic_file(), merge=["Disease"])
    clinic["Disease"] = pd.Categorical(clinic["Disease"], ["None", "Mild", "Severe"], ordered=True)
    clinic = clinic.rename(columns={"ST depression": "ST"})
    return ck.ordinal("Disease ~ ST + Age + Sex + Vessels", clinic)


def words(cell):
    prose = cell.source if cell.cell_type == "markdown" else ""
    return f"{prose}\n{cell.metadata.get('notes', '')}"


def faults(cells, index):
    call, listed = cells[index].source, cells[index].metadata.get("settings", {})
    controls = eval(call, {"ck": ck, "fit": clinic_fit() if "(fit)" in call else None}).controls
    if not listed:
        yield "list in metadata.settings what the lesson asks the student to set"
    for phrase, settings in listed.items():
        if not any(phrase in words(cell) for cell in cells):
            yield f"the lesson no longer says {phrase!r}"
        for name, values in settings.items():
            control = controls[name]
            for value in values if isinstance(values, list) else [values]:
                if (tuple(value) if isinstance(control, Ticks) else value) not in control.stops:
                    yield f"{phrase!r} needs {name} = {value}: add it to that control's frames"
    beside = "\n".join(map(words, cells[index - 1 : index + 2]))
    for sentence in re.split(r"[.?] |\n(?:- )?", beside):
        if ASKS.search(sentence) and not any(phrase in sentence for phrase in listed):
            yield f"metadata.settings has nothing for {sentence!r}"


@for_each(LESSONS)
def test_the_site_can_reach_every_setting_that_the_lesson_asks_for(path):
    notebook = read_notebook(path)
    code = {at: cell.source for at, cell in enumerate(notebook.cells) if cell.cell_type == "code"}
    shown = [at for at, source in code.items() if SHOWS_AN_EXPLORER.search(source)]
    assert shown
    report(
        f"{cell_name(path, notebook, index)}: {fault}"
        for index in shown
        for fault in faults(notebook.cells, index)
    )


@pytest.mark.parametrize(
    ("prose", "settings", "advice"),
    [
        ("Set it to 0.3.", {"Set it to 0.3": {"eta_2": [0, 0.3]}}, "needs eta_2 = 0.3"),
        ("Set it to 1. Then raise it to 2.", {"Set it to 1": {"eta_2": 1}}, "nothing for 'Then"),
        ("Look.", {"Set it to 1": {"eta_2": 1}}, "no longer says"),
        ("Look.", {}, "list in metadata.settings"),
    ],
)
def test_a_fault_is_noticed(prose, settings, advice):
    shown = new_code_cell("ck.explore.softmax()", metadata={"settings": settings})
    (fault,) = faults([new_markdown_cell("Predict."), shown, new_markdown_cell(prose)], 1)
    assert advice in fault
