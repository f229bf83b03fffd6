"""Print papers or schemes: one PDF for the whole class, and one for each."""

from collections.abc import Mapping
from io import BytesIO
from itertools import pairwise

from pypdf import PdfReader, PdfWriter

from coursekit.teaching.writers import pdf_bytes


def bind(
    title: str, batches: list[bytes], labels: Mapping[str, str]
) -> tuple[bytes, dict[str, bytes]]:
    """The whole, with a bookmark at each code, and each code's own pages."""
    whole, own = PdfWriter(), {}
    for batch in batches:
        reader = PdfReader(BytesIO(batch))
        # Each one links to its own first page, which is how the browser comes to name that page.
        starts = sorted(
            (reader.get_destination_page_number(place) or 0, name.lstrip("/"))
            for name, place in reader.named_destinations.items()
        )
        for (start, code), (end, _) in pairwise([*starts, (len(reader.pages), "")]):
            single, first = PdfWriter(), len(whole.pages)
            for sheet in reader.pages[start:end]:
                single.add_page(sheet, excluded_keys=["/Annots"])
                whole.add_page(sheet, excluded_keys=["/Annots"])
            whole.add_outline_item(title=labels[code], page_number=first)
            own[code] = pdf_bytes(single, f"{title}: {code}")
    return pdf_bytes(whole, title), own
