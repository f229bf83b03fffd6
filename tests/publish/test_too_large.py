"""Whatever is too large for a slide or a page is all there in the PDF, and can be read."""

from io import BytesIO

import pandas as pd
import pytest
from pypdf import PdfReader

from coursekit.folders import Folder
from coursekit.teaching.publish.lessons.handout import handout
from coursekit.teaching.publish.lessons.slides import deck
from coursekit.teaching.publish.pages.assets import shared_assets
from coursekit.teaching.publish.pages.printing import print_pages
from coursekit.teaching.publish.site.assembly import lesson_page
from coursekit.teaching.publish.site.cards import Card
from tests.publish.checks import PHONE
from tests.publish.courses import showing, text

pytestmark = pytest.mark.browser


def marks(letter, count):
    return [f"{letter}{n}z" for n in range(10, 10 + count)]


def long_sum(letter):
    return " + ".join(rf"1.25\,\text{{{mark}}}" for mark in marks(letter, 25))


def placed_words(page):
    """The text that lies within the page, and the size of its smallest mark, in points."""
    words, sizes = [], []

    def note(text, matrix, at, _, size):
        x = matrix[4] + at[4] * matrix[0]
        y = matrix[5] + at[5] * matrix[3]
        if 0 <= x < page.mediabox.width - 30 and 0 <= y <= page.mediabox.height:
            words.append(text)
            sizes.append(size * abs(matrix[0] * at[0]) if "z" in text else 99)

    page.extract_text(visitor_text=note)
    return "".join("".join(words).split()), min(sizes)


def test_wide_and_tall_blocks_are_whole(read, chromium):
    wide = pd.DataFrame([[f"{mark}-value" for mark in marks("v", 20)]], columns=marks("c", 20))
    tall = pd.DataFrame(
        {"heading": marks("r", 24)}, index=pd.MultiIndex.from_product([["p", "q"], range(12)])
    )
    lesson = read(
        text("## Table"),
        showing("text/html", wide.to_html()),
        text(f"## Equation\n\n$$y = {long_sum('e')}$$\n\nAnd ${long_sum('i')}$."),
        text("## Rows"),
        text(rf"$$\begin{{aligned}} y &= {long_sum('a')} \\ &= 1 \end{{aligned}}$$"),
        text("## List\n\n" + "\n".join(f"1. {mark}" for mark in marks("l", 20))),
        text("## Tall"),
        showing("text/html", tall.to_html(), source="tall_code"),
        text("## Printout"),
        showing("text/plain", "\n".join(marks("p", 30)), source="print_code"),
        text("## Wide printout"),
        showing("text/plain", "  ".join(marks("w", 40))),
        text("## Paragraph\n\n" + " and so on and so on, ".join(marks("t", 99))),
    )
    pages = {
        "slides/a.html": deck(lesson, with_notes=False),
        "handouts/a.html": handout(lesson, filled=False),
        "lessons/a.html": lesson_page(lesson, Card.of(lesson, {})),
    }
    files = shared_assets() | lesson.media.files | {k: v.encode() for k, v in pages.items()}
    printed = print_pages(files, list(pages), pdf=True)
    counts = dict(zip("vcreialpwt", [20, 20, 24, 25, 25, 25, 20, 30, 40, 99], strict=True))
    wanted = [mark for letter, count in counts.items() for mark in marks(letter, count)]
    for name, each in printed.items():
        texts, sizes = zip(*map(placed_words, PdfReader(BytesIO(each.pdf)).pages), strict=True)
        assert [mark for mark in wanted if mark not in "".join(texts)] == [], name
        assert min(sizes) > 6, name
        if name.startswith("slides/"):
            assert any("tall_code" in slide and "r10z" in slide for slide in texts)
            assert any("print_code" in slide and "p10z" in slide for slide in texts)
            assert any("heading" in slide and "r33z" in slide for slide in texts)
            assert any("20.l29z" in slide for slide in texts)


@pytest.mark.browser
def test_on_a_phone_a_working_runs_on_and_a_table_says_that_it_scrolls(read, visitor, tmp_path):
    sums = r", \quad ".join(rf"\pi_{k} = \frac{{2.718}}{{4.086}} = 0.665" for k in range(4))
    lesson = read(
        text(rf"$$\begin{{aligned}} \text{{divide:}} &\quad {sums} \end{{aligned}}$$"),
        showing("text/html", pd.DataFrame([marks("v", 20)]).to_html()),
    )
    html = lesson_page(lesson, Card.of(lesson, {})).encode()
    Folder(tmp_path).write({"": shared_assets() | lesson.media.files | {"lessons/a.html": html}})
    visitor.page.set_viewport_size(PHONE)
    page = visitor.open(tmp_path / "lessons/a.html")
    cue = page.locator(".scroller[tabindex]").evaluate("e => getComputedStyle(e, ':after').content")
    assert "Scroll for the rest" in cue
    assert page.locator(".display").evaluate("box => box.scrollWidth <= box.clientWidth")
