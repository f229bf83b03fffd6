"""The lessons as pages, the front page, and the links between everything."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.folders import SHARED, Files, Folder
from coursekit.teaching.publish.lessons.lesson import Lesson
from coursekit.teaching.publish.pages.assets import render
from coursekit.teaching.publish.pages.headings import sections, with_styled_headings, words_of
from coursekit.teaching.publish.site.books import bind, with_contents
from coursekit.teaching.publish.site.catalogue import catalogue_of
from coursekit.teaching.publish.site.downloads import DOWNLOADS, saving_script
from coursekit.teaching.publish.site.run_it_yourself import run_it_yourself
from coursekit.teaching.publish.syllabus.course import CONTENTS, Course

BOOKS = {"course.pdf": "lessons", "all-slides.pdf": "slides"}
LINK = re.compile(r'data-to="(?P<targets>[^"]*)"(?: href="[^"]*")?')
PAGER = re.compile(r'(?s)<nav class="pager".*?</nav>')


@dataclass(frozen=True)
class Card:
    """What the front page says of a lesson. It is kept, for builds that leave the lesson alone."""

    stem: str
    number: str
    title: str
    opening: str
    minutes: int
    exercise_data: Sequence[str] = ()
    lecturers_copy: str | None = None  # its digest: "" if there is none, and None from release 0.1
    names: Mapping[str, str] = field(default_factory=dict)  # as order.py gives them

    @staticmethod
    def path(stem: str) -> str:
        return f"assets/lessons/{stem}/entry.json"

    @classmethod
    def of(cls, lesson: Lesson, exercises: Files) -> "Card":
        html = "".join(piece.html for piece in lesson.pieces)
        cells = (re.findall(r"(?s)<p>.*?</p>", piece.html) for piece in lesson.pieces)
        paragraphs = next(filter(None, cells), [])[: 1 if lesson.stem == CONTENTS else 2]
        opening = words_of(lesson.maths.as_mathml(" ".join(paragraphs)))
        minutes = sum(section.minutes for section in sections(html))
        data = [name for name in exercises if not name.endswith((".ipynb", QUESTIONS))]
        return cls(lesson.stem, lesson.number, lesson.title, opening, minutes, data)

    @property
    def label(self) -> str:
        return self.title if self.number in ("", "0") else f"{self.number}. {self.title}"

    def saved(self) -> Files:
        return {self.path(self.stem): json.dumps(vars(self)).encode()}


def cards_in(site: Folder) -> dict[str, Card]:
    """Those of the lessons that earlier builds published."""
    saved = {stem: Card.path(stem) for stem in site.written if site.is_ours(Card.path(stem))}
    return {stem: Card(**json.loads(site.read(name))) for stem, name in saved.items()}


@dataclass(frozen=True)
class SetCard:
    """The same, for homework or any other set that does not go out with a lesson."""

    name: str
    title: str
    files: Sequence[str]  # what goes with its notebook
    names: Mapping[str, str]

    @staticmethod
    def owner(name: str) -> str:
        return f"exercises/{name}"

    @staticmethod
    def path(name: str) -> str:
        return f"assets/sets/{name}.json"

    def saved(self) -> Files:
        return {self.path(self.name): json.dumps(vars(self)).encode()}


def set_cards_in(site: Folder) -> dict[str, SetCard]:
    paths = (SetCard.path(owner.removeprefix(SetCard.owner(""))) for owner in site.written)
    cards = (SetCard(**json.loads(site.read(path))) for path in paths if site.is_ours(path))
    return {card.name: card for card in cards}


def lesson_page(lesson: Lesson, card: Card) -> str:
    pieces = [(piece, with_styled_headings(piece.html)) for piece in lesson.pieces]
    html = "".join(piece.html for piece in lesson.pieces)
    heading = re.search(r"(?s)<h1.*?</h1>", with_styled_headings(html))
    if heading:  # It moves up into the page's banner.
        pieces = [(piece, body.replace(heading[0], "")) for piece, body in pieces]
    page = render(
        "lesson.html",
        lesson=lesson,
        card=card,
        is_lesson=lesson.stem != CONTENTS,
        heading=heading[0] if heading else None,
        pieces=pieces,
        sections=sections(html),
    )
    return lesson.maths.as_html(page)


def whole_site(
    course: Course, built: dict[str, Files], site: Folder, kept: Collection[str]
) -> tuple[dict[str, Files], list[str]]:
    """The files to write, by owner: what is new, what all share, and kept pages' new links.

    With them come any remarks.
    """
    new = {name: content for files in built.values() for name, content in files.items()}
    published = site.files_of(kept) | set(new)

    def read(name: str) -> bytes:
        return new[name] if name in new else site.read(name)

    cards = [
        Card(**json.loads(read(Card.path(stem))))
        for stem in (page.stem for page in course.pages)
        if {Card.path(stem), f"lessons/{stem}.html"} <= published
    ]
    contents = next((card for card in cards if card.stem == CONTENTS), None)
    title = contents.title if contents else "Lessons"
    title = course.syllabus.title if course.syllabus else title
    lessons = [card for card in cards if card is not contents]
    sets: dict[str, list[SetCard]] = {"Homework": [], "More practice": []}
    for name in course.loose_sets:
        if SetCard.path(name) in published:
            card = SetCard(**json.loads(read(SetCard.path(name))))
            sets["Homework" if name in course.homework else "More practice"].append(card)
    front_page = render("index.html", title=title, contents=contents, lessons=lessons, sets=sets)
    shared = {"index.html": front_page.encode(), **_books(title, cards, published, read)}
    downloads = {name: read(name) for name in sorted(published) if name.startswith(DOWNLOADS)}
    for name, content in downloads.items():
        shared |= saving_script(name, content)
    catalogue, remarks = catalogue_of(course, title, downloads, site)
    shared |= catalogue | run_it_yourself()
    published |= set(shared)

    earlier = {
        stem: {n: site.read(n) for n in site.files_of([stem]) if _has_links(n) and site.is_ours(n)}
        for stem in kept
    }
    return {
        owner: {
            name: _with_links(course, name, content.decode(), cards, published).encode()
            if _has_links(name)
            else content
            for name, content in files.items()
        }
        for owner, files in (built | earlier | {SHARED: shared}).items()
    }, remarks


def _books(
    title: str, cards: list[Card], published: set[str], read: Callable[[str], bytes]
) -> Files:
    books = {}
    for book, folder in BOOKS.items():
        is_prose = folder == "lessons"
        wanted = (card for card in cards if is_prose or card.stem != CONTENTS)
        labels = {f"{folder}/{card.stem}.pdf": card.label for card in wanted}
        if not (labels and published.issuperset(labels)):
            continue  # never a book with a lesson missing
        chapters = [(label, read(name)) for name, label in labels.items()]
        if is_prose:  # Slides keep the numbers that the class saw.
            chapters = with_contents(title, chapters)
        books[book] = bind(title, chapters, renumber=is_prose)
    return books


def _given_as(course: Course, address: str) -> str:
    return quote(course.given_as(unquote(address))) if address.endswith(".ipynb") else address


def _has_links(name: str) -> bool:
    return name.startswith(("index.html", "lessons/", "slides/", "practice/")) and name.endswith(
        ".html"
    )


def _with_links(
    course: Course, path: str, html: str, cards: list[Card], published: Collection[str]
) -> str:
    """A page whose links lead to what is published now, and to nothing else.

    A link names its possible targets in `data-to`, best first. This can be done to a page again.
    """
    root = "../" * path.count("/")

    def link(found: re.Match[str]) -> str:
        targets = found["targets"]
        given = (_given_as(course, to) for to in targets.split())
        there = [to for to in given if unquote(to.partition("#")[0]) in published]
        return f'data-to="{targets}"' + (f' href="{root}{there[0]}"' if there else "")

    for before, card, after in zip([None, *cards], cards, [*cards[1:], None], strict=False):
        if path == f"lessons/{card.stem}.html":
            pager = render("pager.html", before=before, after=after)
            html = pager.join(PAGER.split(html))
    return LINK.sub(link, html)
