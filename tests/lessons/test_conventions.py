"""Every lesson keeps to the conventions that slides, handouts and the site rely on."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from coursekit.course.execute import cell_name
from coursekit.course.files import read_notebook
from tests.lessons import conventions
from tests.lessons.course import LESSONS, PAGES, ROOT, for_each, report

CELL_RULES = [
    conventions.has_clean_outputs,
    conventions.describes_its_figures,
    conventions.has_sound_markdown,
    conventions.makes_sense_on_the_web,
    conventions.imports_only_the_course_libraries,
]


def breaches(path, *rules):
    notebook = read_notebook(path)
    for index, cell in enumerate(notebook.cells):
        for rule in rules:
            yield from (f"{cell_name(path, notebook, index)}: {fault}" for fault in rule(cell))


def prose(cell):
    is_prose = cell.cell_type == "markdown"
    return re.sub(r"(?s)```.*?```|\$\$.*?\$\$", "", cell.source) if is_prose else ""


def anchors(path):
    """The ids that JupyterLab gives a notebook's headings."""
    text = "\n".join(prose(cell) for cell in read_notebook(path).cells)
    headings = re.findall(r"(?m)^#+ +(.+)", text)
    return {re.sub(r"[`*]", "", heading).strip().replace(" ", "-") for heading in headings}


@for_each(PAGES)
def test_cells(path):
    report(breaches(path, *CELL_RULES))


@for_each(LESSONS)
def test_slides(path):
    report(breaches(path, conventions.is_marked_for_slides))
    marks = [conventions.slide_type(cell) for cell in read_notebook(path).cells]
    assert marks[0] == "slide", "Open with the title, as a `slide` cell."


@for_each(LESSONS)
def test_lesson_points_to_its_exercises(path):
    link = f"(../exercises/{path.name})"
    assert any(link in cell.source for cell in read_notebook(path).cells), f"Link to {link}."


@for_each(PAGES)
def test_links_resolve(path):
    def broken_links(cell):
        text = re.sub(r"`[^`]*`|\$[^$]*\$", "", prose(cell))
        for link in re.findall(r"\]\(((?:[^()\s]|\([^()\s]*\))+)\)", text):
            url = urlsplit(link)
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if not any(target.is_relative_to(ROOT / name) for name in ("notebooks", "exercises")):
                yield f"{link} is not in a student's folder, which has notebooks/ and exercises/"
            elif not target.exists():
                yield f"there is no {url.path}"
            elif url.fragment and unquote(url.fragment) not in anchors(target):
                yield f"#{url.fragment} is none of {sorted(anchors(target))}"

    report(breaches(path, broken_links))


FIGURE = new_output("display_data", {"image/png": "", "text/plain": "<Figure size 64x48>"})
WARNING = new_output("stream", name="stderr", text="RuntimeWarning")
TO_DO = new_output("stream", text="To do: replace each ... and run this cell again.")
SLIDE = {"slideshow": {"slide_type": "slide"}}


@pytest.mark.parametrize(
    ("cell", "advice"),
    [
        (new_markdown_cell("Text"), "slide_type"),
        (new_markdown_cell("Text", metadata=SLIDE), "heading"),
        (new_markdown_cell("# Title", metadata=SLIDE), "notes"),
        (new_markdown_cell("<details><summary>Answer</summary>$x$</details>"), "blank line"),
        (new_markdown_cell("$\beta$"), "control character"),
        (new_code_cell("1"), "has not been run"),
        (new_code_cell("1  # NBVAL_SKIP"), "every cell"),
        (new_code_cell("1", outputs=[WARNING]), "warning"),
        (new_code_cell("1", outputs=[FIGURE]), "metadata.alt"),
        (new_code_cell("from sklearn import svm"), "sklearn"),
        (new_markdown_cell("Now run the next cell."), "for a notebook"),
        (new_markdown_cell("Try `fit.coef`."), "for a notebook"),
        (new_markdown_cell("Fine.", metadata={"web": "Press Shift+Enter."}), "for a notebook"),
        (new_code_cell("1  # Run it, or click to read it."), "for a notebook"),
        (new_code_cell("1", outputs=[TO_DO]), "for a notebook"),
    ],
)
def test_a_breach_is_noticed(cell, advice):
    rules = [conventions.is_marked_for_slides, *CELL_RULES]
    assert any(advice in fault for rule in rules for fault in rule(cell))
