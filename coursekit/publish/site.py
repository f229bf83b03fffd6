"""The lessons as pages, the front page, and the links between everything."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import unquote

from coursekit.publish.course import CONTENTS
from coursekit.publish.headings import dressed, sections, words_of
from coursekit.publish.lesson import Lesson
from coursekit.publish.templating import fill

LINK = re.compile(r'data-to="(?P<targets>[^"]*)"(?: href="[^"]*")?')
PAGER = re.compile(r'(?s)<nav class="pager".*?</nav>')


@dataclass(frozen=True)
class Entry:
    """What the front page says of a lesson. It is kept, for builds that leave the lesson alone."""

    stem: str
    number: str
    title: str
    opening: str
    minutes: int

    @staticmethod
    def path(stem: str) -> str:
        return f"assets/lessons/{stem}/entry.json"

    @classmethod
    def of(cls, lesson: Lesson) -> "Entry":
        html = "".join(piece.html for piece in lesson.pieces)
        cells = (re.findall(r"(?s)<p>.*?</p>", piece.html) for piece in lesson.pieces)
        paragraphs = next(filter(None, cells), [])[: 1 if lesson.stem == CONTENTS else 2]
        opening = words_of(lesson.maths.fill_plainly(" ".join(paragraphs)))
        minutes = sum(section.minutes for section in sections(html))
        return cls(lesson.stem, lesson.number, lesson.title, opening, minutes)

    @property
    def label(self) -> str:
        return self.title if self.number in ("", "0") else f"{self.number}. {self.title}"

    def saved(self) -> bytes:
        return json.dumps(vars(self)).encode()


def lesson_page(lesson: Lesson) -> str:
    pieces = [(piece, dressed(piece.html)) for piece in lesson.pieces]
    html = "".join(piece.html for piece in lesson.pieces)
    heading = re.search(r"(?s)<h1.*?</h1>", dressed(html))
    if heading:  # It moves up into the page's banner.
        pieces = [(piece, body.replace(heading[0], "")) for piece, body in pieces]
    page = fill(
        "lesson.html",
        lesson=lesson,
        is_lesson=lesson.stem != CONTENTS,
        heading=heading[0] if heading else None,
        pieces=pieces,
        sections=sections(html),
    )
    return lesson.maths.fill(page)


def front_page(entries: list[Entry]) -> str:
    contents = next((entry for entry in entries if entry.stem == CONTENTS), None)
    lessons = [entry for entry in entries if entry is not contents]
    return fill("index.html", contents=contents, lessons=lessons)


def linked(path: str, html: str, entries: list[Entry], published: Collection[str]) -> str:
    """A page whose links lead to what is published now, and to nothing else.

    A link names its possible targets in `data-to`, best first. This can be done to a page again.
    """
    root = "../" * path.count("/")

    def link(found: re.Match[str]) -> str:
        targets = found["targets"]
        there = [to for to in targets.split() if unquote(to.partition("#")[0]) in published]
        return f'data-to="{targets}"' + (f' href="{root}{there[0]}"' if there else "")

    for before, entry, after in zip([None, *entries], entries, [*entries[1:], None], strict=False):
        if path == f"lessons/{entry.stem}.html":
            pager = fill("pager.html", before=before, after=after)
            html = pager.join(PAGER.split(html))
    return LINK.sub(link, html)
