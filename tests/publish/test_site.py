"""The pages and PDFs of a small course, and what is kept out of them."""

import pytest
from pypdf import PdfReader

from coursekit.course.files import read_notebook
from tests.publish.checks import PHONE, broken_links, page_numbers
from tests.publish.courses import contents_of, picture
from tests.sweeps import sampled

pytestmark = pytest.mark.browser


def words_in(pdf):
    return " ".join(page.extract_text() for page in PdfReader(pdf).pages)


def test_a_reader_finds_their_way(tiny, visitor):
    page = visitor.open(tiny.site / "index.html")
    page.get_by_role("link", name="Guide to the course").click()
    page.get_by_role("link", name="lines", exact=True).click()
    page.wait_for_url("**/01-lines.html#A-derivation")
    assert page.get_by_text("numbat").is_visible()
    assert not page.get_by_text("quokka").is_visible()
    page.get_by_text("Answer").click()
    assert page.get_by_text("quokka").is_visible()
    page.get_by_role("link", name="Next").click()
    page.wait_for_url("**/2%20my*")
    page.get_by_role("link", name="All lessons").first.click()
    page.wait_for_url("**/index.html")
    assert broken_links(tiny.site) == []


@pytest.mark.parametrize("name", ["index", "lessons/01-lines", "lessons/2 my café #1"])
@pytest.mark.parametrize("theme", sampled(["light", "dark"], 1))
def test_pages_are_sound_in_both_themes_and_at_both_sizes(tiny, visitor, name, theme):
    visitor.page.emulate_media(color_scheme=theme)
    visitor.open(tiny.site / f"{name}.html")
    assert visitor.barriers() == []
    visitor.page.set_viewport_size(PHONE)
    assert visitor.measure("widerThanScreen") == []
    assert visitor.faults(tiny.site) == {}


def test_a_lecturers_pictures_and_data_come_through(tiny, visitor):
    page = visitor.open(tiny.site / "lessons" / "2 my café #1.html")
    assert [each.get_attribute("alt") for each in page.locator("img").all()] == [
        "A rising line.",
        "Red",
        "Blue",
    ]
    assert {picture("red"), picture("blue")} <= set(contents_of(tiny.site).values())
    assert page.locator("td").all_text_contents() == ["$5 to $10", "$$"]


def test_a_data_file_is_published_only_if_the_lesson_links_to_it(tiny):
    assert [path.name for path in tiny.site.rglob("*.csv")] == ["open.csv"]
    assert "uses private.csv, which is not published" in tiny.said


def test_the_notebook_to_download_has_fresh_outputs_and_no_frames(tiny):
    cells = read_notebook(tiny.site / "notebooks" / "01-lines.ipynb").cells
    assert set(cells[4].outputs[0].data) == {"text/html", "text/plain"}
    assert set(cells[-1].outputs[-1].data) == {"image/png", "text/plain"}
    assert cells[9].outputs[0].text == "shown output\n"


def test_only_the_lecturers_handout_is_filled_in(tiny):
    students = tiny.site / "handouts" / "01-lines.pdf"
    lecturers = words_in(tiny.lecturer / "handouts" / "01-lines-lecturer.pdf")
    unfilled = words_in(students) + students.with_suffix(".html").read_text(encoding="utf-8")
    assert "Work it out" in words_in(students)
    for secret in ("echidna", "quokka", "wombat"):
        assert secret in lecturers
        assert secret not in unfilled


def test_the_site_neither_holds_nor_names_the_lecturers_folder(tiny):
    everything = b"".join(contents_of(tiny.site).values())
    assert b"platypus" not in everything
    assert b"-lecturer" not in everything
    assert b"wombat" not in everything
    assert "wombat" not in words_in(tiny.site / "slides" / "01-lines.pdf")
    assert b"wombat" in (tiny.lecturer / "notebooks" / "01-lines.ipynb").read_bytes()
    assert tiny.course.parent.name.encode() not in everything
    assert {"01-lines.ipynb", "01-lines.key.py"} == set(contents_of(tiny.lecturer / "solutions"))


def test_the_book_holds_every_lesson_with_its_answers(tiny):
    book = PdfReader(tiny.site / "course.pdf")
    assert [mark.title for mark in book.outline][1:] == ["Tiny", "1. Lines & slopes", "2. My own"]
    assert all(word in words_in(tiny.site / "course.pdf") for word in ("numbat", "quokka"))


def test_the_books_pages_are_numbered_straight_through_and_its_contents_give_them(tiny):
    book = PdfReader(tiny.site / "course.pdf")
    assert page_numbers(book) == list(range(1, len(book.pages) + 1))
    contents = " ".join(book.pages[0].extract_text().split())
    for mark in book.outline[1:]:
        assert f"{mark.title} {book.get_destination_page_number(mark) + 1}" in contents
    assert page_numbers(PdfReader(tiny.site / "lessons" / "01-lines.pdf"))[:2] == [1, 2]


@pytest.mark.parametrize(
    ("page", "link", "file"),
    [
        ("index.html", "Notebook", "notebooks/01-lines.ipynb"),
        ("lessons/2 my café #1.html", "Notebook", "notebooks/2 my café #1.ipynb"),
        ("slides/2 my café #1.html", "the data", "notebooks/open.csv"),
    ],
)
def test_a_download_is_saved_from_a_site_on_disk(tiny, visitor, page, link, file):
    tab = visitor.open(tiny.site / page)
    with tab.expect_download() as saved:
        tab.get_by_role("link", name=link, exact=True).first.click()
    assert saved.value.suggested_filename == (tiny.site / file).name
    assert saved.value.path().read_bytes() == (tiny.site / file).read_bytes()
    assert ".html" in tab.url


def test_a_figure_that_is_labelled_with_an_answer_is_not_on_the_students_handout(tiny):
    html = (tiny.site / "handouts" / "01-lines.html").read_text(encoding="utf-8")
    assert ('alt="The sum."' in html, 'alt="Something else."' in html) == (False, True)


def test_other_peoples_files_come_with_their_licences(tiny):
    folders = [path for path in (tiny.site / "assets").iterdir() if path.is_dir()]
    licensed = {folder.name for folder in folders if any(folder.glob("LICENSE*"))}
    assert licensed == {folder.name for folder in folders} - {"lessons", "downloads"}
    assert "Apache License" in (tiny.site / "assets/mathjax/LICENSE").read_text(encoding="utf-8")
