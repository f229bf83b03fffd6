"""What a student needs across lessons: the course's outline, the search and the formula sheet.

Each lesson leaves a file of what it adds to these, so that any build can make them whole.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from coursekit.course.sections import sections_of
from coursekit.folders import Files
from coursekit.teaching.publish.lessons.lesson import Lesson
from coursekit.teaching.publish.pages.assets import render
from coursekit.teaching.publish.pages.headings import words_of
from coursekit.teaching.publish.site.cards import Card
from coursekit.teaching.publish.syllabus.course import CONTENTS, Course, in_order

Data = dict[str, Any]
GLOSSARY_ROW = re.compile(r"(?s)<tr>(\s*<td><strong>([^<]+)</strong></td>\s*<td>(.*?)</td>)")
ABOUT_A_SET = re.compile(r'<script type="application/json" id="about">(.*?)</script>')


def study_file(lesson: Lesson, notebook: NotebookNode) -> Files:
    page = quote(f"lessons/{lesson.stem}.html")
    sections = [
        vars(each) | {"title": each.title, "href": f"{page}#{each.fragment}"}
        for each in sections_of(lesson.stem, notebook.cells)
    ]
    added = {
        "sections": sections,
        "glossary": list(_glossary(lesson, page)),
        "passages": _passages(lesson, page),
        "formulas": list(_formulas(lesson, notebook)),
        "stylesheet": lesson.stylesheet.removeprefix("../"),
    }
    return {_path(lesson.stem): json.dumps(added).encode()}


def with_glossary_anchors(html: str) -> str:
    return GLOSSARY_ROW.sub(lambda row: f'<tr id="{_anchor(row[2])}">{row[1]}', html)


def study_pages(
    course: Course, cards: list[Card], published: Collection[str], read: Callable[[str], bytes]
) -> Files:
    lessons = [
        (card, json.loads(read(_path(card.stem))))
        for card in cards
        if _path(card.stem) in published
    ]
    outline: Data = {"lessons": {}, "sections": [], "glossary": []}
    passages = []
    for card, added in lessons:
        page = quote(f"lessons/{card.stem}.html")
        outline["lessons"][card.stem] = {"number": card.number, "title": card.title, "href": page}
        outline["sections"] += added["sections"]
        outline["glossary"] += added["glossary"]
        passages += [each | {"place": card.label} for each in added["passages"]]
    outline["sets"] = _sets(course, published, read)
    files = {"assets/outline.js": f"const OUTLINE = {json.dumps(outline)};\n"}
    if passages:
        files["assets/passages.js"] = f"const PASSAGES = {json.dumps(passages)};\n"
        files["search.html"] = render("search.html")
    with_formulas = [(card, added) for card, added in lessons if added["formulas"]]
    if with_formulas:
        has_notation = any(each["href"].endswith(f"{CONTENTS}.html#Notation") for each in passages)
        files["formulas.html"] = render(
            "formulas.html", lessons=with_formulas, has_notation=has_notation
        )
    return {name: text.encode() for name, text in files.items()}


def _path(stem: str) -> str:
    return f"assets/lessons/{stem}/study.json"


def _anchor(term: str) -> str:
    return "-".join(["term", *re.findall(r"\w+", words_of(term).lower())])


def _glossary(lesson: Lesson, page: str) -> Iterator[Data]:
    html = "".join(piece.html for piece in lesson.pieces) if lesson.stem == CONTENTS else ""
    for _, term, meaning in GLOSSARY_ROW.findall(html.partition('id="Glossary"')[2]):
        words = words_of(lesson.maths.as_mathml(meaning))
        yield {"term": words_of(term), "meaning": words, "href": f"{page}#{_anchor(term)}"}


def _passages(lesson: Lesson, page: str) -> list[Data]:
    """The words and the code under each heading. The glossary's terms are found one by one."""
    html = "".join(piece.code * (not piece.hide_code) + piece.html for piece in lesson.pieces)
    soup = BeautifulSoup(lesson.maths.as_mathml(html), "html.parser")
    for unread in soup.select("script, style, svg, .display, .explorer, .output, .printout"):
        unread.extract()
    passages = [{"heading": lesson.title, "href": page, "text": ""}]
    for block in soup.contents:
        words = " ".join(block.get_text().split())
        if isinstance(block, Tag) and block.name in ("h2", "h3"):
            heading = re.sub(r"^\d+\. | \(\d+ min\)$", "", words)
            href = f"{page}#{quote(str(block.get('id', '')))}"
            passages.append({"heading": heading, "href": href, "text": ""})
        elif words:
            passages[-1]["text"] += f"{words} "
    return [each for each in passages if each["text"] and each["heading"] != "Glossary"]


def _formulas(lesson: Lesson, notebook: NotebookNode) -> Iterator[Data]:
    for piece in lesson.pieces:
        name = notebook.cells[piece.cell - 1].metadata.get("formula")
        if name:
            soup = BeautifulSoup(lesson.maths.as_html(piece.html), "html.parser")
            for equation in soup.select(".maths.display", limit=1):
                yield {"name": str(name), "html": str(equation)}


def _sets(course: Course, published: Collection[str], read: Callable[[str], bytes]) -> list[Data]:
    """What each practice page says of itself, in the order of the lessons."""
    sets = []
    for page in sorted((name for name in published if name.startswith("practice/")), key=in_order):
        about = ABOUT_A_SET.search(read(page).decode())
        stem = page.removeprefix("practice/").removesuffix(".html")
        if about:
            lesson = course.lesson_of(stem)
            sets.append(json.loads(about[1]) | {"href": quote(page), "lesson": lesson})
    places = {lesson.stem: place for place, lesson in enumerate(course.lessons)}
    return sorted(sets, key=lambda each: places.get(each["lesson"], len(places)))
