"""How the lecturer's tools write a page, a zip, a CSV file and a PDF."""

import csv
from collections.abc import Collection, Iterable, Mapping
from io import BytesIO, StringIO
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Environment, PackageLoader, StrictUndefined

if TYPE_CHECKING:  # It comes only with the `publish` extra.
    from pypdf import PdfWriter

UNIX = 3  # the system whose permissions a zip's members have


def templates(package: str) -> Environment:
    """The templates in a package's templates/ folder. They escape whatever is not marked safe."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def zip_bytes(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """A zip of these files. It holds no date, so the same files give the same bytes."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)
            member.create_system = UNIX
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return buffer.getvalue()


def csv_bytes(rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    """A CSV file that Excel reads as UTF-8. Pass a student's own text through `as_cell` first."""
    text = StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def pdf_bytes(pages: "PdfWriter", title: str) -> bytes:
    """The pages as a file, with the title that a viewer shows."""
    pages.add_metadata({"/Title": title})
    file = BytesIO()
    pages.write(file)
    return file.getvalue()
