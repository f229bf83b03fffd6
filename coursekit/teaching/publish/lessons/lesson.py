"""A lesson that has been run, as pieces of HTML from which every page is put together."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from py_mini_racer import MiniRacer

from coursekit.course.execute import cell_name
from coursekit.errors import CoursekitError
from coursekit.teaching.publish.lessons.extended_markdown import ExtendedMarkdown
from coursekit.teaching.publish.lessons.kernel_extension import FILM
from coursekit.teaching.publish.lessons.media import Media
from coursekit.teaching.publish.lessons.notes import is_note
from coursekit.teaching.publish.lessons.outputs import outputs_html
from coursekit.teaching.publish.pages.headings import NUMBERED
from coursekit.teaching.publish.pages.maths import Typesetter
from coursekit.teaching.publish.pages.prose import from_markdown, highlighted
from coursekit.teaching.publish.syllabus.course import Course

MARKS = {"slide": "slide", "subslide": "slide", "fragment": "fragment", "skip": "skip", "-": "-"}
HEADINGS = ("h1", "h2", "h3")
# A task's call of ck.check, with any comment that introduces it and the lines between the two.
CHECK = re.compile(r"(?m)^(?:#.*\n(?:(?!.*\.\.\.)\S.*\n)*)?ck\.check\(")
SITE_PAGE = re.compile(r"\.\./((?:run-it-yourself|practice/[^/]+)\.html(?:#.*)?)")


@dataclass(frozen=True)
class Piece:
    """A cell, or the part of an unmarked Markdown cell that lies under one heading."""

    cell: int  # counted from 1
    mark: str  # "slide", "fragment", "-" or "skip"
    html: str = ""  # its prose or its outputs, with place-holders for the formulas
    code: str = ""
    notes: str = ""
    hide_code: bool = False
    by_hand: bool = False
    on_handout: bool = False  # Its writer vouches that it gives no earlier answer away.


@dataclass(frozen=True)
class Lesson:
    stem: str
    number: str
    title: str
    pieces: list[Piece]
    maths: Typesetter
    stylesheet: str  # the address of the rules that its formulas need
    media: Media
    remarks: list[str]


@contextmanager
def read_lesson(course: Course, path: Path, notebook: NotebookNode) -> Iterator[Lesson]:
    """The lesson, whose typesetter keeps running until the block ends."""
    media = Media(course, path)
    markdown = ExtendedMarkdown(notebook.cells)
    pieces: list[Piece] = []
    remarks = []
    with MiniRacer() as engine:
        maths = Typesetter(engine)
        for index, cell in enumerate(notebook.cells):
            name = cell_name(path, notebook, index)
            try:
                pieces += _pieces(for_the_web(cell), index + 1, markdown, maths, media)
            except CoursekitError as fault:
                raise CoursekitError(f"{name} {fault}") from fault
            for collected in (markdown.remarks, media.remarks, maths.remarks):
                remarks += [f"{name} {remark}" for remark in collected]
                collected.clear()
        stylesheet = media.keep(maths.stylesheet().encode(), ".css")
        title = _title(path, pieces, maths)
        yield Lesson(
            path.stem, course.number(path.stem), title, pieces, maths, stylesheet, media, remarks
        )


def for_the_web(cell: NotebookNode) -> NotebookNode:
    """A cell as its reader meets it away from a kernel: reworded, cut short, or empty."""
    tags, wording = cell.metadata.get("tags", []), cell.metadata.get("web")
    if not isinstance(wording, str | None):
        raise CoursekitError('has "web" in its metadata, which must be one string of Markdown.')
    if wording or "notebook-only" in tags:
        reworded: NotebookNode = new_markdown_cell(wording or "")
        reworded.update(metadata=cell.metadata, attachments=cell.get("attachments", {}))
        return reworded
    if "task" in tags and cell.cell_type == "code":  # a question, with nothing to check it
        return NotebookNode(cell, source=_task_alone(cell.source), outputs=[])
    return cell


def _task_alone(code: str) -> str:
    """A task without its check. Whatever follows a function to fill in is there for the check."""
    task = CHECK.split(code)[0].rstrip()
    try:
        statements = ast.parse(task).body
    except SyntaxError:
        return task
    unfinished = [each for each in statements if "..." in ast.unparse(each)]
    if task != code.rstrip() and unfinished and isinstance(unfinished[-1], ast.FunctionDef):
        return "\n".join(task.splitlines()[: unfinished[-1].end_lineno])
    return task


def _pieces(
    cell: NotebookNode, at: int, markdown: ExtendedMarkdown, maths: Typesetter, media: Media
) -> Iterator[Piece]:
    if not cell.source.strip():
        return
    slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
    mark = MARKS.get(slide_type, "-")
    tags = cell.metadata.get("tags", [])
    by_hand, on_handout = "by-hand" in tags, "on-handout" in tags
    said = cell.source if is_note(cell) else str(cell.metadata.get("notes") or "")
    notes = str(from_markdown(markdown.plain(said), maths))
    if is_note(cell):
        if cell.cell_type == "code":
            media.remarks.append("is code marked as notes, so the students' notebook lacks it.")
        yield Piece(at, mark, notes=notes)
    elif cell.cell_type == "raw":
        media.remarks.append("is a raw cell, which is only in the notebook.")
    elif cell.cell_type == "code":
        html = outputs_html(cell, maths, media)
        hide = "hide-input" in tags or any(FILM in out.get("data", {}) for out in cell.outputs)
        code = highlighted(cell.source, "ipython3")
        yield Piece(at, mark, html, code, notes, hide, by_hand, on_handout)
    else:
        soup = from_markdown(markdown.plain(cell.source), maths)
        _link_to_the_site(soup)
        media.gather(soup, cell.get("attachments", {}))
        parts = [(mark, str(soup))] if slide_type in MARKS else _at_headings(soup)
        for mark, html in parts:
            yield Piece(at, mark, html, notes=notes, by_hand=by_hand, on_handout=on_handout)
            notes = ""


def _link_to_the_site(soup: BeautifulSoup) -> None:
    """These pages are made by publishing, so there is no file for a link to find."""
    for link in soup.select("a[href]"):
        page = SITE_PAGE.fullmatch(str(link["href"]))
        if page:
            link.attrs = {"data-to": page[1]}


def _at_headings(soup: BeautifulSoup) -> list[tuple[str, str]]:
    """Where the writer has left no marks, each heading starts a slide."""
    parts = [("-", "")]
    for block in list(soup.contents):
        if isinstance(block, Tag) and block.name in HEADINGS:
            parts.append(("slide", ""))
        mark, html = parts[-1]
        parts[-1] = mark, html + str(block)
    return [(mark, html) for mark, html in parts if html.strip()]


def _title(path: Path, pieces: list[Piece], maths: Typesetter) -> str:
    """The first top heading as text, less any number in front; failing that, the file's name."""
    for piece in pieces:
        heading = re.search(r"(?s)<h1.*?</h1>", piece.html)
        if heading and not piece.by_hand:
            text = BeautifulSoup(maths.as_mathml(heading[0]), "html.parser").get_text()
            return re.sub(f"^{NUMBERED}", "", text.strip())
    return path.stem
