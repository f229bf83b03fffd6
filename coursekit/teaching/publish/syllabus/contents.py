"""The contents notebook, made to list a lecturer's own course."""

import copy
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from nbformat import NotebookNode, v4

from coursekit.course.sections import read_sections
from coursekit.teaching.publish.syllabus.course import (
    CONTENTS,
    HOMEWORK,
    PRACTICE,
    Course,
    in_order,
    number_of,
)
from coursekit.teaching.publish.syllabus.renumbering import References, spans, title_of

LESSONS, ROUTES = "## The lessons", "## Routes through the course"
# What is true only of the whole shipped course, and the words that take its place.
OF_THE_WHOLE = {
    r"The first \w+ lessons take you [^.]*\. They": "The lessons",
    r"Lessons 3 to 5 also use": "Some lessons also use",
    r"Coming back\?(\*\* Run this cell to see)": r"Your work.\1 any homework,",
    r"(?m)^\*\*New here\?.*|\[routes\]\(#.*?\) · ": "",
    r"(?m)^(To prepare for a written exam, there|\[Interpreting a fit\]\S* asks) .*": "",
}


def own_contents(course: Course, notebook: NotebookNode, out: Collection[str]) -> NotebookNode:
    """`out` has the files that are on the site. Only those get links."""
    assert course.syllabus
    references = References(course, course.folder / "notebooks" / f"{CONTENTS}.ipynb")
    notebook = copy.deepcopy(notebook)
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith(ROUTES)]
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    if not any(cell.source.startswith(LESSONS) for cell in prose):
        prose.insert(1, v4.new_markdown_cell(LESSONS))
        notebook.cells.insert(1, prose[:2][-1])
    for cell in prose:
        text = cell.source
        for words, instead in OF_THE_WHOLE.items():
            text = re.sub(words, instead, text)
        blocks = [block for block in re.split(r"\n{2,}", text) if block.strip()]
        if cell.source.startswith(LESSONS):
            table = next((block for block in blocks if block.startswith("|")), "")
            rest = [references.markdown(block) for block in blocks[1:] if block != table]
            blocks = [blocks[0], _table(course, table, out), *rest, *_loose_sets(course, out)]
        else:
            blocks = [_reworded(block, references) for block in blocks]
        cell.source = "\n\n".join(filter(None, blocks))
        if isinstance(cell.metadata.get("web"), str):
            cell.metadata.web = references.markdown(cell.metadata.web)
    _entitle(notebook, course.syllabus.title, course.syllabus.description)
    return notebook


def _entitle(notebook: NotebookNode, title: str, description: str) -> None:
    prose = (cell for cell in notebook.cells if cell.cell_type == "markdown")
    first = next((cell for cell in prose if cell.source.startswith("# ")), None)
    if first is None:
        first = v4.new_markdown_cell()
        notebook.cells.insert(0, first)
    blocks = first.source.partition("\n")[2].strip().split("\n\n")
    if description:
        blocks[0] = _as_text(description)
    first.source = "\n\n".join([f"# {_as_text(title)}", *blocks]).strip()


def _as_text(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|~$]|&(?=#?\w+;)", lambda it: "\\" + it[0], words)


def _reworded(block: str, references: References) -> str:
    if "--fresh" in block:  # Its "lesson 2" is an example, which goes with the command.
        return block
    header, *rows = map(_cells, block.splitlines())
    columns = [at for at, name in enumerate(header) if name in ("Lesson", "Lessons")]
    if not (block.startswith("|") and columns):
        return references.markdown(block)
    kept = []
    for row in rows[1:]:
        row += [""] * (len(header) - len(row))
        lessons = _lessons_in(row[columns[0]], references)
        if lessons is not None:
            kept.append(list(map(references.markdown, row)))
            kept[-1][columns[0]] = lessons
    return "\n".join(map(_row, [header, *rows[:1], *kept])) if kept else ""


def _lessons_in(cell: str, references: References) -> str | None:
    """None, for a term that the course stops short of. One that it skips may still be used."""
    found = references.numbers(re.sub(r"\]\(.*?\)", "", cell))
    if not (found and any(found)):
        return references.markdown(cell)
    (numbers, omitted), lessons = found, references.course.lessons
    if not numbers:
        furthest = max((in_order(it.stem) for it in lessons if number_of(it.stem)), default=[])
        return "–" if any(in_order(lesson.stem) < furthest for lesson in omitted) else None
    if "](" not in cell:
        return spans(numbers)
    sections = dict(re.findall(r"\]\(([^#)]*)#((?:[^()]|\([^()]*\))*)\)", cell))
    links = [f"[{n}]({_address(lessons[n - 1], sections, references.course)})" for n in numbers]
    return ",&nbsp;".join(links)


def _address(lesson: Path, sections: Mapping[str, str], course: Course) -> str:
    """A lesson's, with the section that was linked to unless that has been cut."""
    address = quote(lesson.name)
    if address not in sections:
        return address
    further = [each.anchor for each in read_sections(lesson) if not each.is_core]
    is_cut = course.cores_only and unquote(sections[address]) in further
    return address if is_cut else f"{address}#{sections[address]}"


def _table(course: Course, written: str, out: Collection[str]) -> str:
    """Each lesson keeps its question and its hours. Its group's heading stays if the order does."""
    stems = [lesson.stem for lesson in course.lessons]
    groups, about, group = {}, {}, ""
    for row in map(_cells, written.splitlines()):
        if len(row) != 5:
            continue
        link = re.search(r"\]\((.*?)\)", row[1])
        if row[1].startswith("**"):
            group = row[1]
        elif link:
            groups[link[1]], about[link[1]] = group, row[2:4]
    rows, group = [["", "Lesson", "Its question", "Hours", "Practice"], ["---"] * 5], ""
    for lesson in course.lessons:
        address, is_out = quote(lesson.name), course.given_as(f"notebooks/{lesson.name}") in out
        if stems == sorted(stems, key=in_order) and groups.get(address, group) != group:
            group = groups[address]
            rows.append(["", group, "", "", ""])
        sets = ", ".join(
            f"[Exercises&nbsp;{course.set_number(name)}](../exercises/{quote(name)}.ipynb)"
            for name in course.sets_of(lesson.stem)
            if course.given_as(f"exercises/{name}.ipynb") in out
        )
        title = title_of(lesson).replace("|", r"\|")
        title = f"[{title}]({address})" if is_out else f"{title} *(to come)*"
        rows.append([course.number(lesson.stem), title, *about.get(address, ["", ""]), sets])
    if not about:
        rows = [[*row[:2], row[4]] for row in rows]
    return "\n".join(map(_row, rows))


def _loose_sets(course: Course, out: Collection[str]) -> Iterator[str]:
    names = [name for name in course.loose_sets if name not in course.extras]
    names = [name for name in names if course.given_as(f"exercises/{name}.ipynb") in out]
    for heading in (HOMEWORK, PRACTICE):
        links = [
            f"- [{title_of(course.sets[name])}](../exercises/{quote(name)}.ipynb)"
            for name in names
            if course.heading_of(name) == heading
        ]
        if links:
            yield f"### {heading}"
            yield "\n".join(links)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.findall(r"\|((?:\\.|\$[^$|]*\$|[^|])*)(?=\|)", row)]


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
