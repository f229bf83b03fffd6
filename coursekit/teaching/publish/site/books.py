"""Bind the lessons' PDFs into one, and number its pages."""

from io import BytesIO
from itertools import accumulate

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from coursekit.teaching.publish.pages.assets import render, shared_assets
from coursekit.teaching.publish.pages.printing import print_pages
from coursekit.teaching.writers import pdf_bytes

Chapters = list[tuple[str, bytes]]  # each one's heading and PDF

# A page's number is drawn last, after this PDF comment, so that a book can draw it afresh.
NUMBER_FOLLOWS = b"\nQ\n% page number\n"
FONT = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
# In points. They match the footer in paper.css.
SIZE, DIGIT_WIDTH, RIGHT_MARGIN, BASELINE = 8.5, 4.73, 51, 24


def bind(title: str, chapters: Chapters, renumber: bool) -> bytes:
    """One PDF, with a bookmark for each chapter."""
    book = PdfWriter()
    for heading, pdf in chapters:
        book.append(BytesIO(pdf), outline_item=heading)
    book.page_mode = "/UseOutlines"
    if renumber:
        _number_pages(book)
    return pdf_bytes(book, title)


def with_contents(title: str, chapters: Chapters) -> Chapters:
    """The chapters, after a table of the pages on which they start."""
    headings = [heading for heading, _ in chapters]
    lengths = [_length(pdf) for _, pdf in chapters[:-1]]
    own_length = 1
    while True:
        starts = zip(headings, accumulate(lengths, initial=own_length + 1), strict=True)
        page = render("contents.html", title=title, starts=starts).encode()
        files = shared_assets() | {"contents.html": page}
        pdf = print_pages(files, ["contents.html"], pdf=True)["contents.html"].pdf
        if _length(pdf) == own_length:
            return [("Contents", pdf), *chapters]
        own_length = _length(pdf)


def numbered(pdf: bytes) -> bytes:
    original, copy = PdfReader(BytesIO(pdf)), PdfWriter()
    copy.append(original)
    _number_pages(copy)
    title = original.metadata.title if original.metadata else None
    return pdf_bytes(copy, title or "")


def _number_pages(book: PdfWriter) -> None:
    """From 1, in place of any numbers that they had."""
    for number, page in enumerate(book.pages, start=1):
        _draw_number(page, number)
    book.compress_identical_objects()


def _draw_number(page: PageObject, number: int) -> None:
    contents = page.get_contents()
    assert contents is not None
    drawing, was_numbered, _ = contents.get_data().partition(NUMBER_FOLLOWS)
    right = page.mediabox.width - RIGHT_MARGIN
    left = right - DIGIT_WIDTH * len(str(number))
    stamp = (
        f"1 g {right - 30:.1f} {BASELINE - 6} 34 18 re f "  # over any number that a browser printed
        f"0.34 0.38 0.42 rg BT /PageNumber {SIZE} Tf {left:.1f} {BASELINE} Td ({number}) Tj ET"
    )
    stream = ContentStream(None, None)
    stream.set_data((b"" if was_numbered else b"q\n") + drawing + NUMBER_FOLLOWS + stamp.encode())
    page.replace_contents(stream)
    page.compress_content_streams()
    resources = page["/Resources"]
    assert isinstance(resources, DictionaryObject)
    fonts = resources.setdefault(NameObject("/Font"), DictionaryObject()).get_object()
    font = DictionaryObject({NameObject(key): NameObject(name) for key, name in FONT.items()})
    fonts[NameObject("/PageNumber")] = font


def _length(pdf: bytes) -> int:
    return len(PdfReader(BytesIO(pdf)).pages)
