"""Find every file in a learning platform's download, without unpacking or changing any."""

import os
import stat
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from coursekit.errors import CoursekitError
from coursekit.teaching.grading.rerun.sandbox import MB
from coursekit.teaching.grading.status import Status, Ungradable
from coursekit.teaching.grading.stored.marks_folder import written_in
from coursekit.teaching.platforms.senders import sender_of

MOST_FILES = 10_000
MOST_FILES_IN_A_ZIP = 200
LARGEST_FILE = 20 * MB
LARGEST_ARCHIVE = 2000 * MB

BY_PRODUCTS = {
    *(".ipynb_checkpoints", ".virtual_documents", "__pycache__"),
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
}
UTF8_NAME = 0x800  # The flag on a member of a zip.
DAMAGE = (OSError, EOFError, BadZipFile, zlib.error, RuntimeError, ValueError)


@dataclass(frozen=True)
class Upload:
    """One file of the download. Its bytes are fetched only when they are wanted."""

    name: str
    size: int
    fetch: Callable[[], bytes]

    def read(self) -> bytes:
        """The file's bytes, or `Ungradable`."""
        path = PurePosixPath(self.name)
        if BY_PRODUCTS.intersection(path.parts) or path.name.startswith("._"):
            raise Ungradable(Status.IGNORED, "Jupyter or the operating system made this file.")
        if self.size > LARGEST_FILE:
            raise Ungradable(Status.TOO_LARGE, f"The limit is {LARGEST_FILE // MB} MB a file.")
        try:
            return self.fetch()
        except DAMAGE as error:
            raise Ungradable(Status.UNREADABLE, f"The file can't be read: {error}") from error


def collect(source: Path, leave_out: Collection[Path] = ()) -> list[Upload]:
    """The files of a folder or a zip, or a single file, in order of name."""
    if source.is_dir():
        found = _opening_zips(
            _in_folder(source.resolve(), "", {path.resolve() for path in leave_out})
        )
    elif not source.is_file():
        raise CoursekitError(f"There is no folder or zip file at {source}.")
    elif source.suffix.lower() == ".zip":
        found = _opening_zips(iter(_in_download(source)))
    else:
        found = iter([Upload(source.name, source.stat().st_size, source.absolute().read_bytes)])

    uploads, size = [], 0
    for upload in found:
        uploads.append(upload)
        size += upload.size if upload.size <= LARGEST_FILE else 0
        if len(uploads) > MOST_FILES or size > LARGEST_ARCHIVE:
            raise _too_large(source)
    if not uploads:
        raise CoursekitError(f"{source} holds no files. Give the folder or zip of the hand-ins.")
    return sorted(uploads, key=lambda upload: upload.name)


def collect_all(sources: Sequence[Path], leave_out: Collection[Path]) -> list[Upload]:
    """The files of several downloads, which come oldest first."""
    uploads = collect(sources[0], leave_out)
    for count, source in enumerate(sources[1:], start=2):
        earlier = {upload.name: upload for upload in uploads}
        for upload in collect(source, leave_out):
            namesake = earlier.get(upload.name)
            if namesake and _supersedes(upload, namesake):
                uploads.remove(namesake)
            elif namesake:
                upload = replace(upload, name=f"download {count}/{upload.name}")
            uploads.append(upload)
    return sorted(uploads, key=lambda upload: upload.name)


def _supersedes(newer: Upload, older: Upload) -> bool:
    """Two students may each send `hw1.ipynb`, so a name is not enough unless a platform gave it."""
    if sender_of(newer.name):
        return True
    try:
        content = older.read()
    except Ungradable:
        return True
    with suppress(Ungradable):
        return newer.read() == content
    return False


def _too_large(source: Path) -> CoursekitError:
    limit = f"{MOST_FILES:,} files or {LARGEST_ARCHIVE // MB:,} MB"
    return CoursekitError(f"{source} is past the limit of {limit}. Grade it in parts.")


def _in_folder(folder: Path, prefix: str, ours: set[Path]) -> Iterator[Upload]:
    """Walk the folder, leaving out what an earlier grading wrote there."""
    try:
        ours = ours | written_in(folder)
        entries = [(path, path.lstat()) for path in folder.iterdir() if path not in ours]
    except OSError as error:
        yield _refused(prefix or folder.name, Status.UNREADABLE, str(error))
        return
    for path, facts in entries:
        name = prefix + _tidied(os.fsencode(path.name).decode("utf-8", "replace"))
        if stat.S_ISDIR(facts.st_mode):
            yield from _in_folder(path, f"{name}/", ours)
        elif stat.S_ISREG(facts.st_mode):
            yield Upload(name, facts.st_size, path.read_bytes)
        else:
            # A link could lead to the solutions, or to somebody else's work.
            yield _refused(name, Status.UNREADABLE, "Links and devices are not followed.")


def _in_download(path: Path) -> list[Upload]:
    if path.stat().st_size > LARGEST_ARCHIVE:
        raise _too_large(path)
    try:
        return _members(ZipFile(path), "")
    except DAMAGE as error:
        raise CoursekitError(f"{path} is not a whole zip ({error}). Download it again.") from error


def _opening_zips(uploads: Iterator[Upload]) -> Iterator[Upload]:
    """Put its members in the place of each student's own zip. A zip inside that stays shut."""
    for upload in uploads:
        members = _in_students_zip(upload) if upload.name.lower().endswith(".zip") else []
        yield from members or [upload]


def _in_students_zip(upload: Upload) -> list[Upload]:
    try:
        members = _members(ZipFile(BytesIO(upload.read())), f"{upload.name}/")
    except Ungradable:
        return []
    except DAMAGE as error:
        return [_refused(upload.name, Status.UNREADABLE, f"The zip is damaged: {error}")]
    # One student's zip must not take the whole class past its limits.
    if len(members) > MOST_FILES_IN_A_ZIP or sum(each.size for each in members) > LARGEST_FILE:
        limit = f"{MOST_FILES_IN_A_ZIP} files and {LARGEST_FILE // MB} MB"
        return [_refused(upload.name, Status.TOO_LARGE, f"A student's zip may hold {limit}.")]
    return members


def _members(archive: ZipFile, prefix: str) -> list[Upload]:
    return [
        Upload(prefix + name, member.file_size, partial(_unpack, archive, member))
        for member in archive.infolist()
        if not (name := _name_of(member)).endswith("/")
    ]


def _name_of(member: ZipInfo) -> str:
    """macOS and many servers write UTF-8 without saying so, and Python then reads code page 437."""
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            return _tidied(member.filename.encode("cp437").decode("utf-8"))
    return _tidied(member.filename)


def _tidied(name: str) -> str:
    """Some Windows programs write backslashes, and macOS parts an accent from its letter."""
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    # Only these two methods stop at the size asked for, whatever the archive claims.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("its compression is unusual. Unzip it, and grade the folder.")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _refused(name: str, status: Status, reason: str) -> Upload:
    def refuse() -> bytes:
        raise Ungradable(status, reason)

    return Upload(name, 0, refuse)
