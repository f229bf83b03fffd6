"""Bind the lessons' PDFs into one."""

from collections.abc import Iterable
from io import BytesIO

from pypdf import PdfWriter


def bound(title: str, chapters: Iterable[tuple[str, bytes]]) -> bytes:
    """One PDF, with a bookmark for each chapter."""
    book, file = PdfWriter(), BytesIO()
    for heading, pdf in chapters:
        book.append(BytesIO(pdf), outline_item=heading)
    book.add_metadata({"/Title": title})
    book.page_mode = "/UseOutlines"
    book.write(file)
    return file.getvalue()
