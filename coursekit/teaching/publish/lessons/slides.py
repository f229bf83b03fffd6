"""A lesson's pieces, grouped into slides. The deck and the handout both start from these."""

import re
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

from coursekit.teaching.publish.lessons.lesson import Lesson, Piece
from coursekit.teaching.publish.pages.assets import render
from coursekit.teaching.publish.pages.headings import sections, with_styled_headings, words_of


@dataclass
class Slide:
    section: str
    pieces: list[Piece] = field(default_factory=list)

    @property
    def kind(self) -> str:
        heading = re.match(r"\s*<(h1|h2)", self.pieces[0].html)
        return {"h1": "title", "h2": "section"}[heading[1]] if heading else "idea"

    @property
    def goes_further(self) -> bool:
        """Whether it is the first after the core."""
        return any(section.goes_further for section in sections(self.pieces[0].html))

    @property
    def notes(self) -> str:
        return "".join(piece.notes for piece in self.pieces)


def slides_of(lesson: Lesson) -> list[Slide]:
    slides: list[Slide] = []
    section = ""
    for piece in lesson.pieces:
        for found in sections(piece.html):
            section = words_of(lesson.maths.as_mathml(found.words))
        if piece.mark == "skip" or not (visible_html(piece) or piece.notes):
            continue
        if piece.mark == "slide" or not slides:
            slides.append(Slide(section))
        slides[-1].pieces.append(piece)
    return slides


def visible_html(piece: Piece) -> str:
    """What a slide or a handout shows of a piece."""
    return ("" if piece.hide_code else piece.code) + with_styled_headings(piece.html)


def with_answers_open(html: str) -> BeautifulSoup:
    """With each folding answer laid open, as a box of the class `answer`."""
    soup = BeautifulSoup(html, "html.parser")
    for details in soup.select("details"):
        details.name, details.attrs = "div", {"class": "answer"}
        summary = details.find("summary")
        if summary:
            summary.name, summary.attrs = "p", {"class": "label"}
    return soup


def deck(lesson: Lesson, with_notes: bool) -> str:
    """The students' deck or, with the speaker's notes, the lecturer's."""
    slides = []
    for slide in slides_of(lesson):
        notes = lesson.maths.as_mathml(slide.notes) if with_notes else ""
        slides.append((slide, "".join(map(_blocks, slide.pieces)), notes))
    return lesson.maths.as_html(render("deck.html", lesson=lesson, slides=slides))


def _blocks(piece: Piece) -> str:
    """A piece as blocks that a slide can be split between. `data-pause` waits for a key press."""
    soup = with_answers_open(visible_html(piece))
    for narrow in soup.select(".drawn > source"):  # A slide is wide, however small its window.
        narrow.decompose()
    for block in list(soup.contents):
        if str(block).strip() and (not isinstance(block, Tag) or block.name in ("span", "img")):
            block.wrap(soup.new_tag("div"))
    blocks = soup.find_all(True, recursive=False)
    waits = piece.mark == "fragment" or piece.by_hand
    first = next((block for block in blocks if not re.fullmatch(r"h\d", block.name)), None)
    start = first if piece.mark == "slide" else next(iter(blocks), None)
    if start and waits:
        start["data-pause"] = ""
    return str(soup)
