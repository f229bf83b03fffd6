"""Write a zip."""

from collections.abc import Collection, Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

UNIX = 3


def zipped(files: Mapping[str, bytes], programs: Collection[str] = ()) -> bytes:
    """A zip of these files by name, of which `programs` can be run. The same files give the same
    bytes, since every member has one fixed date.
    """
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)
            member.create_system = UNIX
            member.external_attr = (0o100755 if name in programs else 0o100644) << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return buffer.getvalue()
