"""Building again, after an edit or a mistake, and on a machine that lacks something."""

import shutil
import sys

import pytest
from pypdf import PdfReader

from tests.publish.checks import broken_links, page_numbers
from tests.publish.courses import EXPLORER, code, contents_of, publish, text, write_lesson
from tests.sweeps import sampled


def coursekit_after(preparation):
    return [sys.executable, "-c", f"{preparation}; from coursekit.cli import main; main()"]


NO_BROWSER = coursekit_after(
    "import coursekit.teaching.publish.pages.printing as p; p.browsers = list"
)


@pytest.fixture
def again(tiny, tmp_path):
    """A copy of the tiny course and of its site."""
    return tuple(shutil.copytree(each, tmp_path / each.name) for each in (tiny.course, tiny.site))


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.browser
def test_one_lesson_joins_an_earlier_build(again):
    course, site = again
    before = contents_of(site)
    write_lesson(course, "01-lines", text("# Not to be built yet"))
    write_lesson(course, "03-new", text("# Brand new\n\nAfter [lines](01-lines.ipynb)."))
    write_lesson(course, "00-contents", text("# Tiny"))
    assert publish(course, "3", "--out", site).returncode == 0

    after = contents_of(site)
    changed = {name for name in before if after.get(name) != before[name]}
    assert {name for name in changed if "01-lines" in name or "café" in name} == {
        "lessons/2 my café #1.html"
    }
    assert 'href="../lessons/03-new.html"' in read(site / "lessons" / "2 my café #1.html")
    assert 'href="../lessons/01-lines.html">lines' in read(site / "slides" / "03-new.html")
    titles = [mark.title for mark in PdfReader(site / "all-slides.pdf").outline]
    assert titles == ["1. Lines & slopes", "2. My own", "3. Brand new"]
    book = PdfReader(site / "course.pdf")
    assert page_numbers(book) == list(range(1, len(book.pages) + 1))
    assert broken_links(site) == []


@pytest.mark.browser
@pytest.mark.parametrize(
    ("cell", "complaint"),
    [
        (code("1 / 0"), "raised ZeroDivisionError"),
        (text(r"$\nosuchmacro$"), "Undefined control sequence"),
        (code(EXPLORER.replace("0, slope]", "0, 1 / (slope - 2)]") + "line('a')"), "ZeroDivision"),
    ],
    ids=["code", "maths", "explorer"],
)
def test_a_fault_is_named_and_the_last_output_stays_whole(again, cell, complaint):
    course, site = again
    before = contents_of(site)
    write_lesson(course, "01-lines", text("# Changed"))
    write_lesson(course, "03-bad", text("# Bad"), cell)
    done = publish(course, "1", "3", "--out", site)
    assert done.returncode == 1
    assert "notebooks/03-bad.ipynb, cell 2" in done.stdout
    assert complaint in done.stdout
    assert "Traceback" not in done.stdout
    assert contents_of(site) == before


@pytest.mark.browser
@pytest.mark.parametrize(
    "lack",
    sampled([{"command": NO_BROWSER}, {"COURSEKIT_BROWSER": sys.executable}], 1),
    ids=["none", "broken"],
)
def test_without_a_browser_the_html_is_written_and_no_pdf_is_stale(again, lack):
    course, site = again
    (site / "slides" / "mine.pdf").write_bytes(b"mine")
    (course / "notebooks" / "2 my café #1.ipynb").unlink()
    write_lesson(course, "01-lines", text("# Changed\n\n### A derivation"))
    done = publish(course, "--out", site, **lack)
    assert done.returncode == 0
    assert "The site has no course.pdf or all-slides.pdf" in done.stdout
    assert "no PDFs" in done.stdout
    assert "COURSEKIT_BROWSER" in done.stdout
    assert "Changed" in read(site / "slides" / "01-lines.html")
    assert 'href="handouts/01-lines.html"' in read(site / "index.html")
    assert [path.name for path in site.rglob("*.pdf")] == ["mine.pdf"]
    assert not list(site.rglob("*café*"))
    assert broken_links(site) == []


def test_someone_elses_site_is_refused_before_any_lesson_runs(tmp_path):
    write_lesson(tmp_path, "01-a", code("1 / 0"))
    (tmp_path / "www").mkdir()
    (tmp_path / "www" / "index.html").write_bytes(b"mine")
    done = publish(tmp_path, "--out", "www")
    assert done.returncode == 1
    assert "'index.html' did not come from" in done.stdout
    assert contents_of(tmp_path / "www") == {"index.html": b"mine"}


def test_without_the_extra_it_says_how_to_install_it(tmp_path):
    lacking = coursekit_after("import sys; sys.modules['py_mini_racer'] = None")
    done = publish(tmp_path, "--out", "site", command=lacking)
    assert done.returncode == 1
    assert 'pip install ".[publish]"' in done.stdout
    assert "Traceback" not in done.stdout
