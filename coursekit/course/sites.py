"""Read a published site from a folder, a zip or an address. Nothing is unpacked or written.

A reader is asked for one listed file at a time, and never returns much more than its listed size.
"""

import ssl
import stat
import time
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from http.client import HTTPException
from io import SEEK_END, BytesIO
from pathlib import Path, PurePosixPath, PureWindowsPath
from threading import Thread
from typing import BinaryIO
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urljoin, urlsplit
from urllib.request import Request, url2pathname, urlopen
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import truststore

from coursekit.course.catalogue import CATALOGUE, MB
from coursekit.errors import CoursekitError, listing

Reader = Callable[[str, int], bytes]  # from a path on the site, and the most bytes to expect

MOST_ZIP_BYTES, MOST_ZIP_FILES = 500 * MB, 50_000
ANSWER_SECONDS = 8
PAGES = ("lessons", "slides", "handouts", "practice")
NO_COURSE = (
    f"It has no {CATALOGUE}. Give the folder, zip or address that `coursekit publish` made. "
    "A site from release 0.1 has to be published again."
)


def is_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def located(source: str) -> str:
    """A site's address, or its full path, which means the same from any folder."""
    source = source.strip()
    if is_address(source):
        return source.partition("#")[0]
    if source.lower().startswith("file:"):  # as a browser shows a site on disk
        url = urlsplit(source)
        server = "" if url.netloc.lower() in ("", "localhost") else f"//{url.netloc}"
        source = server + url2pathname(url.path)
    return str(Path(source).expanduser().resolve())


@contextmanager
def opened(source: str, seconds: float) -> Iterator[Reader]:
    """An address has this many seconds in all."""
    deadline = time.monotonic() + seconds
    path = Path(source)
    try:
        if is_address(source) and not urlsplit(source).path.lower().endswith(".zip"):
            yield _web_reader(source, deadline)
        elif is_address(source):
            with _zip_reader(BytesIO(_download(source, MOST_ZIP_BYTES, deadline))) as reader:
                yield reader
        elif not path.exists():
            raise CoursekitError("There is no such file or folder. An address starts https://.")
        elif path.is_dir() or path.suffix in (".html", ".json"):
            yield _folder_reader(path if path.is_dir() else path.parent)
        else:
            with path.open("rb") as file, _zip_reader(file) as reader:
                yield reader
    except CoursekitError:
        raise
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise CoursekitError("It is not a whole zip file. Download it again.") from error
    except HTTPError as error:
        advice = "If the site asks you to sign in, download its zip in your browser, and give that."
        raise CoursekitError(
            f"The server answered {error.code} for {error.url}. "
            + (advice if error.code in (401, 403) else "Check the address, or try again later.")
        ) from error
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, ssl.SSLCertVerificationError):
            raise CoursekitError(
                "This computer does not trust the server's certificate. Check the address and "
                "your clock, or download the site's zip in your browser, and give that."
            ) from error
        raise CoursekitError(f"{getattr(cause, 'strerror', None) or cause}.") from error


def _the_site(catalogues: list[str]) -> str:
    """The outermost site's folder, with its final slash. A zip may wrap it in others."""
    if not catalogues:
        raise CoursekitError(NO_COURSE)
    depth = min(name.count("/") for name in catalogues)
    roots = sorted(
        {name.removesuffix(CATALOGUE) for name in catalogues if name.count("/") == depth}
    )
    if len(roots) > 1:
        raise CoursekitError(f"It holds several sites: {listing(roots)}. Give one of them.")
    return roots[0]


def _folder_reader(folder: Path) -> Reader:
    if folder.name in PAGES and (folder.parent / CATALOGUE).is_file():
        folder = folder.parent
    found = [*folder.glob(CATALOGUE)] or [*folder.glob(f"*/{CATALOGUE}")]
    root = folder / _the_site([path.relative_to(folder).as_posix() for path in found])

    def read(name: str, most: int) -> bytes:
        path = root / name
        if path.resolve() != root.resolve() / name:
            raise CoursekitError(f"Its {name} is a link, which could lead anywhere.")
        if not path.is_file():
            raise CoursekitError(f"It lacks {name}.")
        with path.open("rb") as file:
            return file.read(most + 1)

    return read


@contextmanager
def _zip_reader(file: BinaryIO) -> Iterator[Reader]:
    too_large = f"A zip may have at most {MOST_ZIP_FILES} files, and {MOST_ZIP_BYTES // MB} MB."
    size = file.seek(0, SEEK_END)
    file.seek(max(size - 66_000, 0))
    # Its last record counts its files. To list millions of them would be slow.
    _, is_zip, end = file.read().rpartition(b"PK\x05\x06")
    if size > MOST_ZIP_BYTES or (is_zip and int.from_bytes(end[6:8], "little") > MOST_ZIP_FILES):
        raise CoursekitError(too_large)
    with ZipFile(file) as archive:
        if len(archive.infolist()) > MOST_ZIP_FILES:
            raise CoursekitError(too_large)
        members = {_member_name(member): member for member in archive.infolist()}
        root = _the_site([name for name in members if PurePosixPath(name).name == CATALOGUE])

        def read(name: str, most: int) -> bytes:
            member = members.get(unicodedata.normalize("NFC", root + name))
            if member is None:
                raise CoursekitError(f"It lacks {name}.")
            # Python puts no bound on what the other methods unpack at a time.
            if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise CoursekitError("It has a password, or unusual packing. Unzip it yourself.")
            with archive.open(member) as content:
                return content.read(most + 1)

        yield read


def _member_name(member: ZipInfo) -> str:
    """Windows may write backslashes. macOS writes UTF-8 without saying so, with accents apart."""
    name = member.filename.replace("\\", "/")
    if PureWindowsPath(name).anchor or ".." in name.split("/"):
        raise CoursekitError(f"It holds {name!r}, which points outside it.")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise CoursekitError(f"Its {name!r} is a link, which could lead anywhere.")
    if not member.flag_bits & 0x800:
        in_utf8 = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\N{REPLACEMENT CHARACTER}" in in_utf8 else in_utf8
    return unicodedata.normalize("NFC", name.removeprefix("./"))


def _web_reader(address: str, deadline: float) -> Reader:
    url = urlsplit(address)
    folder, _, page = url.path.rpartition("/")
    if not page.endswith((".html", ".htm", CATALOGUE)):
        folder = url.path.rstrip("/")
    elif page != "index.html" and folder.rpartition("/")[2] in PAGES and page != CATALOGUE:
        folder = folder.rpartition("/")[0]
    root = url._replace(path=f"{folder}/", query="").geturl()

    def read(name: str, most: int) -> bytes:
        soon = time.monotonic() + ANSWER_SECONDS if name == CATALOGUE else deadline
        return _download(urljoin(root, quote(name)), most, min(soon, deadline))

    return read


def _download(address: str, most: int, deadline: float) -> bytes:
    """In a thread that can be left behind: no timeout covers a slow look-up, or a trickle."""
    url = urlsplit(address)
    request = Request(
        url._replace(path=quote(url.path, safe="/%:@~+,=")).geturl(),
        headers={"Cache-Control": "no-cache", "User-Agent": "coursekit"},
    )
    content: Future[bytes] = Future()

    def fetch() -> None:
        try:
            certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # the system's own
            with urlopen(request, timeout=ANSWER_SECONDS, context=certificates) as response:
                content.set_result(response.read(most + 1))
        except Exception as error:
            content.set_exception(error)

    fetching = Thread(target=fetch, daemon=True)
    fetching.start()
    while fetching.is_alive() and time.monotonic() < deadline:
        fetching.join(0.1)  # Windows notices Ctrl+C only between waits.
    try:
        return content.result(timeout=0)
    except TimeoutError as error:
        raise CoursekitError("The server took too long.") from error
