"""The shipped course's decks, pages and PDFs, opened from disk with the network off.

One lesson is published, or all with --weekly. `--weekly -k notebooks/07` publishes just that one.
"""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from coursekit.course.files import read_notebook
from coursekit.exercises.sets import shipped_sets
from tests.lessons.course import LESSONS, PAGES, for_each, tasks_in
from tests.publish.checks import PHONE, broken_links
from tests.sweeps import sampled

pytestmark = pytest.mark.browser

CONTENTS = PAGES[0]
SAMPLE = sampled(LESSONS, 1, seed=5)
LARGEST_FILM = 600_000  # bytes, so that three explorers and the PDFs keep a lesson under 4 MB


@pytest.fixture
def lessons(published):
    return [path for path in published if path != CONTENTS]


def explorers_in(path, on_slides=False):
    cells = read_notebook(path).cells
    return sum(
        output.get("data", {}).get("text/plain", "").startswith("Explorer: ")
        for cell in cells
        if not (on_slides and cell.metadata.slideshow.slide_type == "skip")
        for output in cell.get("outputs", [])
    )


def test_nothing_is_overfull_or_left_out(real):
    progress = ("Running", "Printing", "Published", "Your own copy")
    assert [line for line in real.said.splitlines() if line and not line.startswith(progress)] == []


@pytest.mark.weekly
def test_the_site_weighs_under_4_mb_a_lesson(real):
    files = filter(Path.is_file, real.site.rglob("*"))
    assert sum(file.stat().st_size for file in files) < 4_000_000 * len(LESSONS)


@for_each(SAMPLE)
def test_each_explorer_is_filmed_and_its_film_is_light(real, path):
    scripts = (real.site / "assets" / "lessons" / path.stem).glob("*.js")
    films = [film for film in map(Path.read_bytes, scripts) if film.startswith(b"showFilm(")]
    assert len(films) == explorers_in(path)
    assert max(map(len, films)) <= LARGEST_FILM


def test_every_link_leads_somewhere(real):
    assert broken_links(real.site) == []
    assert broken_links(real.lecturer) == []


@for_each(SAMPLE)
def test_deck(real, visitor, path):
    deck = real.site / "slides" / f"{path.stem}.html"
    page = visitor.open(deck)
    count = page.evaluate("Reveal.getTotalSlides()")
    assert count >= 15 + len(tasks_in(read_notebook(path)))
    assert len(PdfReader(deck.with_suffix(".pdf")).pages) == count
    assert page.locator(".notes:not(:empty)").count() == 0
    unnoted = (real.lecturer / "slides" / deck.name).read_bytes().count(b'class="notes"></aside>')
    assert not unnoted, 'Give each slide speaker\'s "notes", in the metadata of its first cell.'
    assert visitor.measure("overflowing") == [], "Shorten these slides, or split them."
    assert visitor.measure("smallPrint") == [], "Shorten these slides, or split them."
    assert page.locator(".explorer").count() == explorers_in(path, on_slides=True) > 0
    assert visitor.stuck_sliders() == []

    loaded = {Path(url2pathname(urlsplit(url).path)) for url in visitor.requests if url[0] == "f"}
    own = [file for file in loaded if path.stem in (file.stem, file.parent.name)]
    assert len(own) > 2
    assert sum(file.stat().st_size for file in own) < 5_000_000

    visitor.open(deck, "?print-pdf")  # axe-core skips what is hidden, and here nothing is
    assert visitor.barriers() == []
    assert visitor.faults(real.site) == {}


@for_each([CONTENTS, *SAMPLE])
def test_page_on_a_phone(real, visitor, path):
    visitor.page.set_viewport_size(PHONE)
    page = visitor.open(real.site / "lessons" / f"{path.stem}.html")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
    assert page.locator(".explorer").count() == explorers_in(path)
    assert visitor.stuck_sliders() == []
    assert visitor.measure("widerThanScreen") == []
    assert visitor.barriers() == []
    assert visitor.faults(real.site) == {}


def test_front_page(real, visitor, lessons):
    visitor.page.set_viewport_size(PHONE)
    page = visitor.open(real.site / "index.html")
    for kind in ("Slides", "Slides as PDF", "Handout", "Notebook", "Exercises"):
        assert page.get_by_role("link", name=kind, exact=True).count() == len(lessons)
    assert visitor.measure("widerThanScreen") == []
    assert visitor.barriers() == []
    assert visitor.faults(real.site) == {}


@pytest.mark.weekly
def test_the_formula_sheet_fits_two_sides(real, visitor, tmp_path):
    page = visitor.open(real.site / "formulas.html")
    assert page.locator("section").count() == len(LESSONS)
    page.pdf(path=tmp_path / "sheet.pdf", prefer_css_page_size=True)
    assert len(PdfReader(tmp_path / "sheet.pdf").pages) == 2


@for_each(SAMPLE)
def test_handouts(real, visitor, path):
    students = real.site / "handouts" / f"{path.stem}.html"
    lecturers = real.lecturer / "handouts" / f"{path.stem}-lecturer.html"
    page = visitor.open(students)
    spaces = page.locator(".space").count()
    assert spaces > 0
    assert page.locator(".answer, .say").count() == 0
    assert visitor.barriers() == []
    visitor.open(lecturers)
    assert page.locator(".answer:not(.answer .answer)").count() == spaces
    assert visitor.faults(real.site.parent) == {}
    for copy in (students, lecturers):
        assert len(PdfReader(copy.with_suffix(".pdf")).pages) > 1


def decimals_in(html):
    """Those of three figures or more, in words, formulas, pictures' labels and descriptions."""
    labels = re.findall(r'(?:data-labels|alt)="([^"]*)"', html)
    words = " ".join([re.sub(r"<[^>]*>", " ", html), *labels])
    found = re.findall(r"\d+\.\d+", words)
    return {number for number in found if len(number.replace(".", "").lstrip("0")) >= 3}


@for_each(SAMPLE)
def test_no_number_that_is_first_met_in_a_blank_is_on_the_students_handout(real, path):
    students = (real.site / "handouts" / f"{path.stem}.html").read_text(encoding="utf-8")
    filled = (real.lecturer / "handouts" / f"{path.stem}-lecturer.html").read_text(encoding="utf-8")
    blanks = BeautifulSoup(filled, "html.parser").select(".answer:not(.answer .answer)")
    stretches = students.split('<div class="space">')
    assert len(stretches) == len(blanks) + 1
    for at, blank in enumerate(blanks, start=1):
        new = decimals_in(str(blank)) - decimals_in("".join(stretches[:at]))
        assert not new & decimals_in("".join(stretches[at:]))


@pytest.mark.parametrize(("book", "folder"), [("course", "lessons"), ("all-slides", "slides")])
def test_the_whole_course_is_one_pdf(real, published, lessons, book, folder):
    parts = published if book == "course" else lessons
    whole = PdfReader(real.site / f"{book}.pdf")
    lengths = [len(PdfReader(real.site / folder / f"{path.stem}.pdf").pages) for path in parts]
    lengths = [1, *lengths] if book == "course" else lengths  # its table of contents
    assert len(whole.pages) == sum(lengths)
    starts = [whole.get_destination_page_number(mark) for mark in whole.outline]
    assert starts == [sum(lengths[:at]) for at in range(len(lengths))]


def test_solutions_are_in_the_lecturers_folder_alone(real, lessons):
    keys = {key.name.removesuffix(".key.py") for key in real.lecturer.glob("solutions/*.key.py")}
    assert keys >= {path.stem for path in lessons}
    assert keys == set(shipped_sets()) or lessons != LESSONS
    names = [path.relative_to(real.site).as_posix() for path in real.site.rglob("*")]
    assert not [n for n in names if "solution" in n or "lecturer" in n or n.endswith(".key.py")]
