"""The lessons as pages, the front page, and the links between everything."""

import json
import re
from collections.abc import Callable, Collection
from urllib.parse import quote, unquote

from coursekit.folders import SHARED, Files, Folder
from coursekit.teaching.publish.lessons.lesson import Lesson
from coursekit.teaching.publish.pages.assets import render
from coursekit.teaching.publish.pages.headings import sections, with_styled_headings
from coursekit.teaching.publish.site.books import bind, with_contents
from coursekit.teaching.publish.site.cards import SET_CARDS, Card, SetCard, plain_title
from coursekit.teaching.publish.site.catalogue import catalogue_of
from coursekit.teaching.publish.site.downloads import DOWNLOADS, saving_script
from coursekit.teaching.publish.site.run_it_yourself import run_it_yourself
from coursekit.teaching.publish.site.study import study_pages, with_glossary_anchors
from coursekit.teaching.publish.syllabus.course import (
    CONTENTS,
    HOMEWORK,
    PRACTICE,
    Course,
    in_order,
)

BOOKS = {"course.pdf": "lessons", "all-slides.pdf": "slides"}
LINK = re.compile(r'data-to="(?P<targets>[^"]*)"(?: href="[^"]*")?')
PAGER = re.compile(r'(?s)<nav class="pager".*?</nav>')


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
    return lesson.maths.as_html(with_glossary_anchors(page) if lesson.stem == CONTENTS else page)


def whole_site(
    course: Course, built: dict[str, Files], site: Folder, kept: Collection[str]
) -> tuple[dict[str, Files], list[str]]:
    """The files to write, by owner: what is new, what all share, and kept pages' new links.

    With them come any remarks.
    """
    kept = [owner for owner in kept if owner in site.written]
    new = {name: content for files in built.values() for name, content in files.items()}
    published = site.files_of(kept) | set(new)
    is_lecturers = site.audience == "lecturer"

    def read(name: str) -> bytes:
        return new[name] if name in new else site.read(name)

    cards = [
        Card(**json.loads(read(Card.path(page.stem))))
        for page in course.pages
        if {Card.path(page.stem), f"lessons/{page.stem}.html"} <= published
    ]
    set_cards = [
        SetCard(**json.loads(read(name))) for name in published if name.startswith(SET_CARDS)
    ]
    title = _title(course, cards)
    shared = {"index.html": _front_page(course, title, cards, set_cards, is_lecturers)}
    shared |= study_pages(course, cards, published, read)
    if any(name.startswith("lessons/") for name in new):
        shared |= _books(title, cards, published, read)
    else:  # A homework changes no book, and binding is slow.
        shared |= {book: site.read(book) for book in BOOKS if site.is_ours(book)}
    downloads = {name: read(name) for name in sorted(published) if name.startswith(DOWNLOADS)}
    for name, content in downloads.items():
        shared |= saving_script(name, content)
    catalogue, remarks = ({}, []) if is_lecturers else catalogue_of(course, title, downloads, site)
    shared |= catalogue | run_it_yourself()
    published |= set(shared)

    files = built | {owner: _pages_with_links(site, owner) for owner in kept} | {SHARED: shared}
    for own in files.values():
        for name in filter(_has_links, own):
            own[name] = _with_links(course, name, own[name].decode(), cards, published).encode()
    return files, remarks


def _title(course: Course, cards: list[Card]) -> str:
    """It is the same whichever lessons are out, since a student's folder knows its course by it."""
    if course.syllabus:
        return course.syllabus.title
    titles = [card.title for card in cards if card.stem == CONTENTS]
    titles += [plain_title(page) for page in course.pages if page.stem == CONTENTS]
    return next(iter(titles), "Lessons" if course.lessons else "Exercises")


def _front_page(
    course: Course, title: str, cards: list[Card], set_cards: list[SetCard], is_lecturers: bool
) -> bytes:
    by_name = {card.name: card for card in set_cards}
    planned = [name for name in course.loose_sets if name in by_name and name not in course.extras]
    sets: dict[str, list[SetCard]] = {HOMEWORK: [], PRACTICE: []}
    for name in planned:
        sets[course.heading_of(name)].append(by_name.pop(name))
    for name in sorted(by_name, key=in_order):
        sets[by_name[name].extra_under].append(by_name[name])
    return render(
        "index.html",
        title=title,
        contents=next((card for card in cards if card.stem == CONTENTS), None),
        lessons=[card for card in cards if card.stem != CONTENTS],
        sets=sets,
        is_lecturers=is_lecturers,
    ).encode()


def _pages_with_links(site: Folder, owner: str) -> Files:
    names = filter(_has_links, site.files_of([owner]))
    return {name: site.read(name) for name in names if site.is_ours(name)}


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
    places = ("index.html", "search.html", "formulas.html", "lessons/", "slides/", "practice/")
    return name.startswith(places) and name.endswith(".html")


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
